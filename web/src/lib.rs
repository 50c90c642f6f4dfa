//! What the page and its worker say to each other, as JSON text.
//!
//! The worker says [`Answer::Ready`] once, then gives one answer to each question.
//! The page asks one question at a time. Both ship together, so this is not a stable format.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use warplens_core::{Report, Request};

#[derive(Debug, Serialize, Deserialize)]
pub enum Question<'a> {
    Analyze { text: Cow<'a, str>, request: Request },
    Explain { code: Cow<'a, str> },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Ready,
    Report(Box<Report>),
    /// A rule's page as HTML, if there is such a rule.
    Explanation(Option<String>),
}
