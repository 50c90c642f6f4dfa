//! Reads Machine IR, by lines. It comes in three forms: a YAML file, what llc prints of a function, and bare blocks.

mod body;
mod instruction;
pub(crate) mod lexer;
pub(crate) mod printed;
mod yaml;

use crate::complaints;
use crate::ir::Function;
use alloc::vec::Vec;
use body::Form;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_protocol::language::{BAD_MACHINE_CODE, MACHINE_CODE};

/// What was understood of a text.
#[derive(Default)]
pub(crate) struct Parsed {
    pub functions: Vec<Function>,
    /// The LLVM IR at the top of a file.
    pub module: Option<Span>,
    /// Faults of syntax and of names, and the complaints of llc.
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn parse(text: &str) -> Parsed {
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    if lines.iter().any(|line| line.starts_with(MACHINE_CODE)) {
        return printed::read(text, &lines);
    }
    // A report of a bug may quote complaints alone, or below the file that drew them.
    let code = lines.iter().take_while(|line| !line.starts_with(BAD_MACHINE_CODE)).count();
    let mut parsed = read_written(text, &lines[..code]);
    parsed.diagnostics.extend(complaints::read(text, &lines[code..], &[]));
    parsed
}

fn read_written(text: &str, lines: &[&str]) -> Parsed {
    let code = &lines[lines.iter().take_while(|line| is_blank_or_comment(line)).count()..];
    let (Some(first), Some(last)) = (code.first(), code.last()) else { return Parsed::default() };
    if lexer::block_number(lexer::unindexed(first)).is_none() {
        return yaml::read(text, code);
    }
    let span = Span::of(first, text).to(Span::of(last, text));
    let mut function = Function { name: Span::empty_at(span.start), span, ..Function::default() };
    let body: Vec<&str> = code.iter().copied().filter(|line| !is_blank_or_comment(line) && *line != "...").collect();
    let diagnostics = body::read(text, &body, Form::Written, &mut function);
    Parsed { functions: alloc::vec![function], module: None, diagnostics }
}

/// A comment of YAML, or one of a body.
pub(crate) fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().is_empty() || line.trim_start().starts_with(['#', ';'])
}
