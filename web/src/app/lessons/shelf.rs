//! Where lessons come from: files beside the page, a URL, or a file of the user's. A failure is a message to show.

use super::{Lesson, consult};
use crate::browser::{self, fetch_text};
use crate::engine::Engine;
use serde::Deserialize;
use std::rc::Rc;
use warplens_core::diagnostic::shortened;
use warplens_core::lesson::MAX_BYTES;
use warplens_web::tutoring::{Page, Topic};
use wasm_bindgen::prelude::*;
use web_sys::File;

const FILE_PREFIX: &str = "file:";

#[derive(PartialEq, Deserialize)]
pub struct Entry {
    pub name: String,
    pub title: String,
}

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchLesson, catch)]
    async fn fetch_lesson(address: &str, most_bytes: usize) -> Result<JsValue, JsValue>;
}

pub fn is_built_in(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

pub async fn index(base: &str) -> Option<Vec<Entry>> {
    serde_json::from_str(&fetch_text(&format!("{base}lessons/index.json")).await?).ok()
}

/// `kept` is the copy from the last time, which stands in for what cannot be fetched.
pub async fn load(engine: &Engine, base: &str, id: String, kept: Option<Rc<str>>) -> Result<Lesson, String> {
    let shown = shortened(&id);
    let fetched = if is_built_in(&id) {
        let missing =
            || format!("There is no lesson `{shown}`, or it could not be loaded. Lessons lists those that there are.");
        fetch_text(&format!("{base}lessons/{id}.txt")).await.ok_or_else(missing)
    } else if id.starts_with(FILE_PREFIX) {
        Err(format!(
            "`{shown}` was opened from a file in another browser. Ask for the file, and open it under Lessons."
        ))
    } else {
        let text = |value: JsValue| value.as_string().unwrap_or_default();
        let failure = |why| format!("The lesson could not be fetched: {}", text(why));
        fetch_lesson(&id, MAX_BYTES).await.map(text).map_err(failure)
    };
    read(engine, id, fetched.map(Rc::from).or_else(|failure| kept.ok_or(failure))?).await
}

pub async fn load_file(engine: &Engine, file: File) -> Result<Lesson, String> {
    let name = file.name();
    if file.size() > MAX_BYTES as f64 {
        return Err(format!("`{name}` is over {} KiB, which is the most for a lesson.", MAX_BYTES / 1024));
    }
    let source = browser::read_text(&file).await.ok_or_else(|| format!("`{name}` could not be read."))?;
    read(engine, format!("{FILE_PREFIX}{}", js_sys::encode_uri_component(&name)), source.into()).await
}

async fn read(engine: &Engine, id: String, source: Rc<str>) -> Result<Lesson, String> {
    let answer = consult(engine, &source, Topic::Page).await.unwrap_or_default();
    match serde_json::from_str::<Result<Page, String>>(&answer) {
        Ok(Ok(page)) => Ok(Lesson { id, source, page }),
        Ok(Err(fault)) => Err(format!("The lesson cannot be opened. At {fault}.")),
        Err(_) => Err("The lesson could not be loaded. Check your connection and try again.".into()),
    }
}
