//! What is kept of each lesson. These types are the stored form, which docs/lessons.md describes.

use crate::browser::window;
use crate::draft::Document;
use crate::glue::json;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use web_sys::Storage;

const KEY: &str = "warplens.lessons";
const VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    pub title: String,
    /// The file of a lesson that is not built in.
    pub source: Option<Rc<str>>,
    pub done: bool,
    /// How many are shown.
    pub hints: usize,
    /// Absent while the text is the lesson's start, so that a new start takes its place.
    pub document: Option<Document>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    lessons: Vec<Record>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    pub records: Rc<Vec<Record>>,
    /// The last change could not be stored, so these records are newer than the store's.
    is_unsaved: bool,
}

fn store() -> Option<Storage> {
    window().local_storage().ok()?
}

impl Progress {
    pub fn of(&self, id: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.id == id)
    }

    /// Takes up what other tabs have stored. Tells whether that was readable; if not, it is set aside.
    pub fn refresh(&mut self) -> bool {
        let found = store().filter(|_| !self.is_unsaved).and_then(|store| Some((store.get_item(KEY).ok()??, store)));
        let Some((stored, store)) = found else { return true };
        match serde_json::from_str(&stored) {
            Ok(Stored { version: VERSION, lessons }) => self.records = lessons.into(),
            _ => {
                store.set_item(&format!("{KEY}.unreadable"), &stored).ok();
                return false;
            }
        }
        true
    }

    /// Changes one lesson's record and no other's, or removes it. Tells whether that was stored.
    pub fn put(&mut self, id: &str, record: Option<Record>) -> bool {
        self.refresh();
        let mut lessons = self.records.to_vec();
        let at = lessons.iter().position(|old| old.id == id).map_or(lessons.len()..lessons.len(), |at| at..at + 1);
        lessons.splice(at, record);
        let stored = Stored { version: VERSION, lessons };
        self.is_unsaved = store().is_none_or(|store| store.set_item(KEY, &json(&stored)).is_err());
        self.records = stored.lessons.into();
        !self.is_unsaved
    }
}
