//! The machine code in the output of `llc -print-after-all` and its kin.

use crate::frontend::{MachineProgram, only_tokens};
use crate::ir::Function;
use crate::read::lexer::{tokens, unindexed};
use crate::read::printed::{self, Printed};
use crate::rules::PARTIAL_DUMP;
use crate::{complaints, tokens as token_rules};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_frontend::dumps::{Definition, Dump, DumpReader, Header, Moment, Unread};
use warplens_frontend::{Reading, Source};
use warplens_protocol::language::MACHINE_CODE;
use warplens_protocol::request::Language;

/// With this and the name of a pass, llc's verifier starts its own copy of a function that it rejects. So does
/// `-print-after-isel`.
const BANNER: &str = "# After ";

/// The reader of the machine code in one text of dumps.
pub fn dump_reader(text: &str) -> Box<dyn DumpReader<'_> + '_> {
    Box::new(Reader { text, first: None })
}

struct Reader<'a> {
    text: &'a str,
    /// The title of the first dump that has machine code.
    first: Option<Span>,
}

impl<'a> Reader<'a> {
    /// The functions of a dump, with their faults.
    fn checked(&self, dump: &Dump) -> (Vec<Function>, Vec<Diagnostic>) {
        let (mut functions, mut faults) = (Vec::new(), Vec::new());
        for definition in &dump.functions {
            let lines: Vec<&str> = self.text[definition.span.range()].lines().collect();
            for (function, unread) in printed::find(&lines).map(|function| function.read(self.text)) {
                faults.extend(unread.first().map(not_read));
                faults.extend(token_rules::check(self.text, &function));
                functions.push(function);
            }
        }
        (functions, faults)
    }

    fn is_same_function(&self, old: &Printed<'a, '_>, new: &Printed<'a, '_>) -> bool {
        self.is_same(&self.text[old.span(self.text).range()], &self.text[new.span(self.text).range()])
    }
}

fn is_diff(first_line: &str) -> bool {
    first_line.strip_prefix([' ', '-', '+']).is_some_and(|rest| rest.starts_with(MACHINE_CODE))
}

fn first_line<'a>(lines: &[&'a str]) -> &'a str {
    lines.iter().copied().find(|line| !line.trim().is_empty()).unwrap_or_default()
}

fn header_of(banner: &str) -> Option<Header<'_>> {
    Some(Header { moment: Moment::After, pass: banner.strip_prefix(BANNER)?.trim().trim_end_matches(':'), unit: "" })
}

/// llc prints no faulty syntax, so no pass is to blame for a line that cannot be read.
fn not_read(fault: &Diagnostic) -> Diagnostic {
    let message = format!("some machine code is checked only in part: {}", fault.message);
    Diagnostic::new(&PARTIAL_DUMP, fault.primary.span, message).help("Paste llc's output as it is.")
}

impl<'a> DumpReader<'a> for Reader<'a> {
    fn language(&self) -> Language {
        Language::Mir
    }

    fn claims(&self, first_line: &str) -> bool {
        first_line.starts_with(MACHINE_CODE) || first_line.starts_with(BANNER) || is_diff(first_line)
    }

    /// Each function that the header is not of is a dump of its own, unless the same code has just been shown.
    fn further_dumps(&self, header: &Header, lines: &[&'a str]) -> Vec<(usize, Header<'a>)> {
        let has_own =
            !matches!(header.moment, Moment::Omitted | Moment::Ignored) && first_line(lines).starts_with(MACHINE_CODE);
        let (mut dumps, mut above) = (Vec::new(), None::<Printed>);
        for function in printed::find(lines) {
            if above.map_or(!has_own, |above| !self.is_same_function(&above, &function)) {
                let between = above.map_or(0, |above| above.start)..function.start;
                let banner = between.rev().find_map(|at| Some((at, header_of(lines[at])?)));
                dumps.push(banner.unwrap_or((function.start, Header::INPUT)));
            }
            above = Some(function);
        }
        dumps
    }

    fn read(&mut self, dump: &mut Dump<'a>, lines: &[&'a str]) {
        let shown = printed::find(lines).next();
        match shown {
            Some(function) if function.is_whole => {
                dump.items.push(function.span(self.text));
                dump.functions.push(Definition { module: "", name: function.name, span: function.span(self.text) });
                self.first.get_or_insert(dump.title);
            }
            Some(_) => dump.unread = Some(Unread::CutOff),
            None => dump.unread = is_diff(first_line(lines)).then_some(Unread::Diff),
        }
        dump.complaints = complaints::read(self.text, lines, shown.as_slice());
    }

    /// Comments, slot indices and the numbers of metadata do not count.
    fn normalized(&self, line: &'a str) -> String {
        let words = tokens(unindexed(line)).map(|token| if token.text.starts_with('!') { "!" } else { token.text });
        words.flat_map(|word| [word, " "]).collect()
    }

    fn open(&self, _: &Source, dump: &Dump<'a>, _: &str) -> Reading {
        let (functions, diagnostics) = self.checked(dump);
        Reading { program: Box::new(MachineProgram { functions }), diagnostics, incomplete: false }
    }

    fn check(&mut self, _: &Source, dump: &Dump<'a>, _: &str) -> Vec<Diagnostic> {
        // Most code has no tokens, and a log shows it a hundred times.
        let has_tokens = dump.spans().any(|span| self.text[span.range()].contains(token_rules::PREFIX));
        if has_tokens { self.checked(dump).1 } else { Vec::new() }
    }

    fn notes(&self) -> Vec<Diagnostic> {
        self.first.map(only_tokens).into_iter().collect()
    }
}
