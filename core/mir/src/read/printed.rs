//! What llc prints of a function in a log, from `# Machine code for function` to `# End machine code`.

use super::Parsed;
use super::body::{self, Form};
use super::lexer::{block_number, unindexed};
use crate::complaints;
use crate::ir::Function;
use crate::rules::UNEXPECTED_TOKEN;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_protocol::language::MACHINE_CODE;

const END: &str = "# End machine code";

/// One function, not yet read.
#[derive(Clone, Copy)]
pub(crate) struct Printed<'a, 'b> {
    pub name: &'a str,
    /// The index of its first line among those of the log.
    pub start: usize,
    /// With its first and its last. There is at least one.
    pub lines: &'b [&'a str],
    /// Its last line is there.
    pub is_whole: bool,
}

/// Each function among the lines of a log.
pub(crate) fn find<'a, 'b>(lines: &'b [&'a str]) -> impl Iterator<Item = Printed<'a, 'b>> {
    let mut next = 0;
    lines.chunk_by(|_, line| !line.starts_with(MACHINE_CODE)).filter_map(move |lines| {
        let start = next;
        next += lines.len();
        let title = lines[0].strip_prefix(MACHINE_CODE)?;
        let end = lines.iter().position(|line| line.starts_with(END));
        let name = title.rsplit_once(':').map_or(title, |(name, _)| name);
        Some(Printed { name, start, lines: &lines[..end.map_or(lines.len(), |end| end + 1)], is_whole: end.is_some() })
    })
}

impl Printed<'_, '_> {
    pub(crate) fn span(&self, text: &str) -> Span {
        Span::of(self.lines[0], text).to(Span::of(self.lines[self.lines.len() - 1], text))
    }

    pub(crate) fn read(&self, text: &str) -> (Function, Vec<Diagnostic>) {
        let title = self.lines[0];
        let mut properties = title[MACHINE_CODE.len() + self.name.len()..].split([':', ',']).map(str::trim);
        let mut function = Function {
            name: Span::of(self.name, text),
            span: self.span(text),
            failed_selection: properties.find(|&it| it == "FailedISel").map(|property| Span::of(property, text)),
            ..Function::default()
        };
        // The frame, the constants and the jump tables come first.
        let inside = &self.lines[1..self.lines.len() - usize::from(self.is_whole)];
        let preamble = inside.iter().take_while(|line| block_number(unindexed(line)).is_none()).count();
        let mut faults = body::read(text, &inside[preamble..], Form::Printed, &mut function);
        if !self.is_whole {
            // What is missing would explain the other faults.
            let message = "this function is cut off before its `# End machine code`";
            faults = alloc::vec![Diagnostic::new(&UNEXPECTED_TOKEN, function.name, message)];
            function.is_broken = true;
        }
        (function, faults)
    }
}

/// A log without the headers of dumps, such as that of a failed `-verify-machineinstrs`.
pub(super) fn read(text: &str, lines: &[&str]) -> Parsed {
    let (mut parsed, printed): (Parsed, Vec<_>) = (Parsed::default(), find(lines).collect());
    for function in &printed {
        let (function, faults) = function.read(text);
        parsed.functions.push(function);
        parsed.diagnostics.extend(faults);
    }
    parsed.diagnostics.extend(complaints::read(text, lines, &printed));
    parsed
}
