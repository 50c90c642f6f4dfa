//! The chip and the PTX version that the options name.

use super::Run;
use crate::diagnostic::Span;
use crate::target::{Choice, Target};

impl Run<'_> {
    pub(super) fn target(&mut self) -> Option<Target> {
        let choice = |value| Choice { text: value, span: span_of_value(self.text, self.options_span, value) };
        let options = &self.report.options;
        Target::resolve(options.chip.as_deref().map(choice), options.ptx.as_deref().map(choice), &mut self.diagnostics)
    }
}

/// Where the `warplens:` comment has this value as a word of its own.
fn span_of_value(text: &str, comment: Span, value: &str) -> Option<Span> {
    let is_separator = |letter: char| letter.is_ascii_whitespace() || letter == '=';
    let mut start = comment.start;
    for word in text.get(comment.range())?.split(is_separator) {
        let span = Span::new(start, start + word.len() as u32);
        if word == value {
            return Some(span);
        }
        start = span.end + 1;
    }
    None
}
