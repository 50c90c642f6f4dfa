//! Reads MLIR. It always gives a module: an op that cannot be read stays in it, without a definition.

mod affine;
mod attributes;
mod cursor;
mod elements;
mod foreign;
mod form;
mod generic;
mod inference;
mod instance;
pub(crate) mod lexer;
mod lists;
mod llvm_types;
mod location;
mod numbers;
mod operation;
mod region;
mod scope;
mod top_level;
mod types;
mod unread;

use super::ir::Module;
use alloc::vec::Vec;
use core::ops::Range;
use warplens_base::diagnostic::{Diagnostic, Span};

pub(super) use cursor::{Parse, Parser};
pub(super) use form::Reader;
pub(super) use lexer::{Token, is_word};
pub(super) use region::Argument;
pub(super) use scope::Use;

/// What was understood of a text.
pub struct Parsed {
    /// One for each `// -----` part. Their spans are all in the whole text.
    pub parts: Vec<Module>,
    /// Faults of syntax and of names.
    pub diagnostics: Vec<Diagnostic>,
    /// Some of the text could not be read.
    pub(crate) incomplete: bool,
}

pub(crate) const PART_MARKER: &str = "// -----";

/// Where each part ends, and the next one starts.
pub(crate) fn part_ends(text: &str) -> Vec<usize> {
    let starts_line = |at: usize| text[..at].trim_end_matches([' ', '\t', '\u{a0}']).ends_with('\n') || at == 0;
    // A longer rule of dashes is a comment, as it is to `mlir-opt`.
    let ends_marker = |at: usize| !text[at + PART_MARKER.len()..].starts_with('-');
    // The search for one byte is the fast one.
    let slashes = text.match_indices('/').map(|(at, _)| at);
    let markers = slashes.filter(|&at| text[at..].starts_with(PART_MARKER) && starts_line(at) && ends_marker(at));
    markers.chain([text.len()]).collect()
}

/// It always gives a module, however broken the text.
pub fn parse(text: &str) -> Parsed {
    let mut start = 0;
    parse_parts(text, part_ends(text).into_iter().map(|end| core::mem::replace(&mut start, end)..end))
}

/// One stretch of a text, as one part.
pub(crate) fn parse_span(text: &str, span: Span) -> Parsed {
    parse_parts(text, core::iter::once(span.range()))
}

fn parse_parts(text: &str, parts: impl Iterator<Item = Range<usize>>) -> Parsed {
    let mut parsed = Parsed { parts: Vec::new(), diagnostics: Vec::new(), incomplete: false };
    for part in parts {
        let mut parser = Parser::new(&text[..part.end], part.start);
        parser.top_level();
        parsed.incomplete |= parser.incomplete;
        parsed.diagnostics.append(&mut parser.diagnostics);
        parsed.parts.push(parser.module);
    }
    Parsed { diagnostics: foreign::merge_by_dialect(parsed.diagnostics, text), ..parsed }
}
