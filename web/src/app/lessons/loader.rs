//! Where lessons come from: files beside the page, a URL, or a file of the user's. A failure is a message to show.

use super::consult;
use crate::browser::{self, fetch_text};
use crate::engine::Engine;
use crate::store::{Progress, Store};
use serde::Deserialize;
use std::rc::Rc;
use warplens_base::diagnostic::shortened;
use warplens_state::lesson::{FILE_PREFIX, Lesson, Page, Start, is_built_in};
use warplens_web::tutoring::{MAX_BYTES, Topic};
use wasm_bindgen::prelude::*;
use web_sys::File;
use yew::AttrValue;

#[derive(PartialEq, Deserialize)]
pub struct Entry {
    /// The title of its track. The lessons of one track stand together.
    pub track: String,
    pub name: String,
    pub title: String,
}

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchLesson, catch)]
    async fn fetch_lesson(address: &str, most_bytes: usize) -> Result<JsValue, JsValue>;
}

pub async fn index(base: &str) -> Option<Vec<Entry>> {
    serde_json::from_str(&fetch_text(&format!("{base}lessons/index.json")).await?).ok()
}

pub struct Loader {
    pub engine: Engine,
    pub base: AttrValue,
    pub store: Store,
}

impl Loader {
    /// The copy from the last time stands in for what cannot be fetched.
    pub async fn open(&self, id: String) -> Result<Start, String> {
        let shown = shortened(&id);
        let fetched = if is_built_in(&id) {
            let missing = || {
                format!("There is no lesson `{shown}`, or it could not be loaded. Lessons lists those that there are.")
            };
            fetch_text(&format!("{}lessons/{id}.txt", self.base)).await.ok_or_else(missing)
        } else if id.starts_with(FILE_PREFIX) {
            Err(format!(
                "`{shown}` was opened from a file in another browser. Ask for the file, and open it under Lessons."
            ))
        } else {
            let text = |value: JsValue| value.as_string().unwrap_or_default();
            let failure = |why| format!("The lesson could not be fetched: {}", text(why));
            fetch_lesson(&id, MAX_BYTES).await.map(text).map_err(failure)
        };
        // A file is never fetched, so its copy is as new as can be.
        let fetch_failure = fetched.as_ref().err().filter(|_| !id.starts_with(FILE_PREFIX)).cloned();
        let source: Rc<str> = match fetched {
            Ok(source) => source.into(),
            Err(failure) => self.progress(&id).await.and_then(|progress| progress.source()).ok_or(failure)?.into(),
        };
        let page = self.read(&source).await?;
        Ok(Start { fetch_failure, ..self.start(Lesson { id, source, page }).await })
    }

    pub async fn open_file(&self, file: File) -> Result<Start, String> {
        let name = file.name();
        if file.size() > MAX_BYTES as f64 {
            return Err(format!("`{name}` is over {} KiB, which is the most for a lesson.", MAX_BYTES / 1024));
        }
        let source: Rc<str> =
            browser::read_text(&file).await.ok_or_else(|| format!("`{name}` could not be read."))?.into();
        let page = self.read(&source).await?;
        let id = self.id_of_file(&name, &page).await;
        Ok(self.start(Lesson { id, source, page }).await)
    }

    /// Many files are called `lesson.md`. One with the title, the start and the goals of a known one is that lesson,
    /// perhaps with its prose mended. Any other gets a number.
    async fn id_of_file(&self, name: &str, page: &Page) -> String {
        let first = format!("{FILE_PREFIX}{}", js_sys::encode_uri_component(name));
        let known = self.store.lessons().all().await;
        for progress in known.iter() {
            let (id, Some(source)) = (progress.id(), progress.source()) else { continue };
            if id.split('/').next() != Some(&first) {
                continue;
            }
            let is_same = |old: Page| (&old.title, &old.start, &old.goals) == (&page.title, &page.start, &page.goals);
            if self.read(&source.into()).await.is_ok_and(is_same) {
                return id;
            }
        }
        let (mut id, mut number) = (first.clone(), 1);
        while known.iter().any(|progress| progress.id() == id) {
            number += 1;
            id = format!("{first}/{number}");
        }
        id
    }

    async fn start(&self, lesson: Lesson) -> Start {
        let progress = self.progress(&lesson.id).await;
        let (mut answer, mut has_changed) = (None, false);
        if let Some((progress, text)) = progress.as_ref().and_then(|progress| Some((progress, progress.text()?))) {
            // Version 1 did not tell an unedited start from the solution.
            let is_present = |old: &Rc<str>| *old == lesson.page.start || *old == lesson.page.solution;
            has_changed = self.old_start(progress).await.is_some_and(|old| !is_present(&old));
            if has_changed {
                self.store.lessons().set_answer(&lesson.id, None, "");
            } else {
                answer = self.store.load(&text).await;
            }
        }
        if !is_built_in(&lesson.id) {
            self.store.lessons().set_file(&lesson.id, &lesson.page.title, &lesson.source);
        }
        let opened = answer.unwrap_or_else(|| lesson.document(&lesson.page.start).into());
        Start {
            lesson,
            hints: progress.map_or(0, |progress| progress.hints()),
            opened,
            has_changed,
            fetch_failure: None,
        }
    }

    /// Progress that was migrated from version 1 tells it only by its copy of the file.
    async fn old_start(&self, progress: &Progress) -> Option<Rc<str>> {
        match progress.start() {
            Some(start) => Some(start.into()),
            None => Some(self.read(&progress.source()?.into()).await.ok()?.start),
        }
    }

    async fn progress(&self, id: &str) -> Option<Progress> {
        self.store.lessons().all().await.iter().find(|progress| progress.id() == id).cloned()
    }

    async fn read(&self, source: &Rc<str>) -> Result<Page, String> {
        let answer = consult(&self.engine, source, Topic::Page).await.unwrap_or_default();
        match serde_json::from_str::<Result<Page, String>>(&answer) {
            Ok(page) => page.map_err(|fault| format!("The lesson cannot be opened. At {fault}.")),
            Err(_) => Err("The lesson could not be loaded. Check your connection and try again.".into()),
        }
    }
}
