//! A message that stays until it is dismissed or no longer matters.

use crate::results::Shared;
use crate::store::PutBack;
use warplens_stored::document::Document;

/// The page shows one at a time.
#[derive(Clone, PartialEq)]
pub struct Notice {
    /// With code in backticks.
    pub text: String,
    /// A warning stays when the text is edited.
    pub is_warning: bool,
    pub(crate) undo: Option<Undo>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Undo {
    /// Shows the document that another took the place of.
    Restore(Shared<Document>),
    /// With the id of the text.
    DeleteText(String),
    ForgetLesson(PutBack),
    /// With the id of the lesson that another text closed.
    LeaveLesson(String),
}

impl Notice {
    pub(crate) fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_warning: false, undo: None }
    }

    /// Tells of something that went wrong.
    pub fn warning(text: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::info(text) }
    }

    pub(crate) fn with_undo(text: impl Into<String>, undo: Undo) -> Self {
        Self { undo: Some(undo), ..Self::info(text) }
    }

    /// Whether what it tells of can be taken back, by [`Message::Undo`](crate::playground::Message::Undo).
    pub fn offers_undo(&self) -> bool {
        self.undo.is_some()
    }
}
