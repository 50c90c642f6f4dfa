//! A lesson as the page knows it. Reading and judging one is the tutor's work, so that a visit without a lesson does
//! not load that.

use crate::store::Opened;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use warplens_protocol::request::Language;
use warplens_stored::document::Document;

/// What the id of a lesson starts with if it was opened from a file.
pub const FILE_PREFIX: &str = "file:";

/// A lesson that has been read.
#[derive(PartialEq)]
pub struct Lesson {
    /// As in the address: a built-in lesson's name, a URL, or `file:` and a name, with a number if an earlier file had it.
    pub id: String,
    /// Its file, which the tutor needs with each question.
    pub source: Rc<str>,
    /// What the tutor made of that.
    pub page: Page,
}

/// What is shown of a lesson. Its prose is HTML that is safe to show.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// With code in backticks.
    pub title: String,
    /// The words of each goal, in the order of the verdicts.
    pub goals: Vec<String>,
    /// That of the start and the solution.
    pub language: Language,
    /// The code that the student begins with.
    pub start: Rc<str>,
    /// Code that meets every goal.
    pub solution: Rc<str>,
    /// The prose before the task.
    pub text: Rc<str>,
    /// The prose that says what to do.
    pub task: Rc<str>,
    /// The prose that is shown on request, one by one.
    pub hints: Vec<Rc<str>>,
    /// The prose of the solution.
    pub explanation: Rc<str>,
}

/// A lesson, and where the student left it.
pub struct Start {
    /// The one to enter.
    pub lesson: Lesson,
    /// How many are shown.
    pub hints: usize,
    /// The student's text, or else the lesson's start.
    pub opened: Opened,
    /// The student has a text, but one that grew from another start than the lesson has now.
    pub has_changed: bool,
    /// Why its URL could not be fetched, if the copy from the last time stands in.
    pub fetch_failure: Option<String>,
}

impl Lesson {
    /// Its start or its solution, as an unedited document.
    pub fn document(&self, text: &Rc<str>) -> Document {
        let stem = if is_built_in(&self.id) { &self.id } else { "lesson" };
        let (name, language) = (format!("{stem}.{}", self.page.language.extension()), self.page.language.name());
        Document { name, text: text.clone(), pristine: true, language: Some(language.into()), ..Document::default() }
    }
}

/// Whether the id is a bare name, as those of the lessons beside the page are.
pub fn is_built_in(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// A link to a lesson is often copied with the punctuation of the sentence round it.
pub(crate) fn without_punctuation(id: &str) -> &str {
    if id.starts_with(FILE_PREFIX) { id } else { id.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']) }
}
