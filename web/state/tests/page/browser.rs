//! A host and a store that only take notes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use warplens_state::checker::Analysis;
use warplens_state::host::{Edit, Effect, Host};
use warplens_state::store::Store;
use warplens_stored::document::Document;

#[derive(Default)]
pub struct Browser {
    pub text_number: Cell<u32>,
    /// The last one, until it is answered.
    pub question: RefCell<Option<Analysis>>,
    /// The same for the simulator, and how many of those there have been.
    pub comparison: RefCell<Option<Analysis>>,
    pub search: RefCell<Option<Analysis>>,
    pub searches: Cell<u32>,
    pub fragment: RefCell<String>,
    /// The codes of the findings in the editor.
    pub marked: RefCell<Vec<String>>,
    /// The name and the text of each.
    pub files: RefCell<Vec<(String, String)>>,
    pub lesson_load: Cell<Option<u32>>,
    pub records: RefCell<BTreeMap<String, Document>>,
    pub claims: RefCell<BTreeSet<String>>,
    /// The id of each lesson's record.
    pub answers: RefCell<BTreeMap<String, String>>,
    /// The lessons that are marked as done.
    pub done: RefCell<BTreeSet<String>>,
    /// Nothing can be noted for a reload.
    pub is_full: Cell<bool>,
}

impl Browser {
    /// In the order in which they were made.
    pub fn kept_texts(&self) -> Vec<String> {
        self.records.borrow().values().map(|document| document.text.to_string()).collect()
    }
}

impl Host for Browser {
    fn replace_text(&self, text: &str) -> Edit {
        self.text_number.set(self.text_number.get() + 1);
        Edit { text: text.into(), number: self.text_number.get(), is_undo: false }
    }

    fn fragment(&self) -> String {
        self.fragment.borrow().clone()
    }

    fn perform(&self, effect: Effect) {
        match effect {
            Effect::Analyze(analysis) => *self.question.borrow_mut() = Some(analysis.clone()),
            Effect::Compare(analysis) => *self.comparison.borrow_mut() = Some(analysis.clone()),
            Effect::Search(analysis) => {
                self.searches.set(self.searches.get() + 1);
                *self.search.borrow_mut() = Some(analysis.clone());
            }
            Effect::MarkFindings(findings) => {
                *self.marked.borrow_mut() = findings.iter().map(|finding| finding.code.clone()).collect();
            }
            Effect::PushFragment(new) | Effect::ReplaceFragment(new) => *self.fragment.borrow_mut() = new.into(),
            Effect::ClearFragment => self.fragment.borrow_mut().clear(),
            Effect::SaveFile(name, text) => self.files.borrow_mut().push((name.into(), text.into())),
            Effect::LoadLesson(load, _) => self.lesson_load.set(Some(load)),
            _ => {}
        }
    }
}

impl Store for Browser {
    fn failure(&self) -> Option<String> {
        self.is_full.get().then(|| "The store is full.".into())
    }

    fn prefer(&self, _: &str, _: &str) {}

    fn show_record(&self, _: &str) -> bool {
        !self.is_full.get()
    }

    fn show_unkept(&self, _: &Document) -> bool {
        !self.is_full.get()
    }

    fn create(&self) -> String {
        let id = self.records.borrow().len().to_string();
        self.claims.borrow_mut().insert(id.clone());
        id
    }

    fn release(&self, id: &str) {
        assert!(self.claims.borrow_mut().remove(id), "{id} is not claimed");
    }

    fn save(&self, id: &str, document: &Document, _: bool) {
        assert!(self.claims.borrow().contains(id), "{id} is not claimed");
        self.records.borrow_mut().insert(id.into(), document.clone());
    }

    fn save_settings(&self, id: &str, document: &Document) {
        let text = self.records.borrow()[id].text.clone();
        self.save(id, &Document { text, ..document.clone() }, false);
    }

    fn set_answer(&self, lesson: &str, id: &str, _: &str) {
        self.answers.borrow_mut().insert(lesson.into(), id.into());
    }

    fn set_done(&self, lesson: &str) {
        self.done.borrow_mut().insert(lesson.into());
    }

    fn show_hints(&self, _: &str, _: usize) {}

    fn restart_lesson(&self, lesson: &str) {
        self.answers.borrow_mut().remove(lesson);
    }
}
