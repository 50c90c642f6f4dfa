//! The kinds of damage, and what is said of them.

use super::draft::Draft;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Fix, Span, listed};
use warplens_protocol::rules;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Prompt,
    Message,
    LineNumbers,
    Indentation,
    Diff,
    Quotes,
    Marks,
    Invisible,
    Demangled,
    Modules,
}

struct Words {
    /// It follows "this text has".
    name: &'static str,
    label: &'static str,
    fix: &'static str,
    advice: &'static str,
}

impl Cause {
    fn words(self) -> Words {
        let (name, label, fix, advice) = match self {
            Self::Prompt => ("a shell prompt", "a prompt", "Remove the prompt", ""),
            Self::Message => ("a compiler's messages", "not IR", "Remove the messages", ""),
            Self::LineNumbers => ("line numbers in its margin", "a line number", "Remove the line numbers", ""),
            Self::Indentation => ("indented dumps", "the tool prints no blanks here", "Remove the indentation", ""),
            Self::Diff => ("the prefixes of a diff", "part of a diff", "Keep the new side, without prefixes", ""),
            Self::Quotes => ("typographic quotes", "not a straight quote", "Write straight quotes", ""),
            Self::Marks => ("typographic dashes, dots or arrows", "not ASCII", "Write them in ASCII", ""),
            Self::Invisible => ("invisible characters", "", "Remove the invisible characters", ""),
            Self::Demangled => (
                "demangled names",
                "a demangled name",
                "Put the names in quotes, and remove any comdats",
                "To keep the real names, copy the IR again with demangling turned off. ",
            ),
            Self::Modules => (
                "several modules",
                "the second module starts here",
                "Turn all but the first module into comments",
                "Only the first module was checked: give each a text of its own, as `split-file` does. ",
            ),
        };
        Words { name, label, fix, advice }
    }

    /// `found` is the text at the place.
    fn label(self, found: &str) -> String {
        match (self, found.chars().next()) {
            (Self::Invisible, Some(character)) => format!("U+{:04X}", u32::from(character)),
            _ => self.words().label.into(),
        }
    }
}

/// One for all the causes, with one fix. Absent if there is no cause.
pub(super) fn diagnostic(causes: &[(Cause, Span)], draft: &Draft) -> Option<Diagnostic> {
    let (&(first, place), others) = causes.split_first()?;
    let label = |cause: Cause, place: Span| cause.label(&draft.original()[place.range()]);
    let names: Vec<&str> = causes.iter().map(|(cause, _)| cause.words().name).collect();
    let advice: String = causes.iter().map(|(cause, _)| cause.words().advice).collect();
    let mut diagnostic = Diagnostic::new(&rules::PASTED, place, format!("this text has {}", listed(&names)))
        .label(label(first, place))
        .help(advice + "The rest was read as the fix would leave it.");
    for &(cause, place) in others {
        diagnostic.add_related(place, label(cause, place));
    }
    let title = if others.is_empty() { first.words().fix } else { "Clean up the pasted text" };
    diagnostic.fix = Some(Fix { title: title.into(), edits: draft.changes() });
    Some(diagnostic)
}
