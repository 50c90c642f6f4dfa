//! The output of `-print-after-all` and its kin: which pass changed what, and which one broke the IR.
//!
//! This is the part that knows no language. Each has a [`DumpReader`] for the code under the headers.

mod header;
mod history;
mod reader;
mod split;
mod unread;

use crate::{Reading, Source};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use hashbrown::{HashMap, HashSet};
pub use header::{Header, Moment, has_header, language_of_headers};
pub use history::{Pass, Piece};
pub use reader::{Definition, Dump, DumpReader, LooseBlock, ShownModule, Unread, bare};
use warplens_base::diagnostic::{Diagnostic, Family, Span};
use warplens_protocol::report::passes::Effect;
use warplens_protocol::request::Language;

/// The readers of the languages that one log may hold.
pub struct Readers<'a> {
    /// For the language that the tool is given.
    pub main: Box<dyn DumpReader<'a> + 'a>,
    /// For one that the tool turns it into.
    pub later: Option<Box<dyn DumpReader<'a> + 'a>>,
}

impl<'a> Readers<'a> {
    fn of(&self, language: Language) -> &(dyn DumpReader<'a> + 'a) {
        self.later.as_deref().filter(|reader| reader.language() == language).unwrap_or(&*self.main)
    }

    fn of_mut(&mut self, language: Language) -> &mut (dyn DumpReader<'a> + 'a) {
        self.later.as_deref_mut().filter(|reader| reader.language() == language).unwrap_or(&mut *self.main)
    }

    fn claiming(&mut self, first_line: &str) -> &mut (dyn DumpReader<'a> + 'a) {
        self.later.as_deref_mut().filter(|reader| reader.claims(first_line)).unwrap_or(&mut *self.main)
    }
}

/// A text of dumps, read and checked.
pub struct Dumps<'a> {
    source: &'a Source<'a>,
    readers: Readers<'a>,
    /// In the order of the text.
    pub dumps: Vec<Dump<'a>>,
    /// In the order in which they ran.
    pub passes: Vec<Pass>,
    /// In the order of the text.
    pub pieces: Vec<Piece<'a>>,
    /// For each piece.
    pub errors: Vec<Errors>,
    /// Each fault once, at the first dump that has it.
    pub diagnostics: Vec<Diagnostic>,
}

/// How many errors a piece has.
#[derive(Clone, Copy, Default)]
pub struct Errors {
    /// With those that it inherited.
    pub all: u32,
    /// Those that no earlier dump of the function had.
    pub new: u32,
}

/// A function, a code, and the message without its digits, since values are renumbered from dump to dump.
type FaultKey<'a> = (Option<&'a str>, &'static str, String);

impl<'a> Dumps<'a> {
    /// Absent for ordinary IR. That includes a valid module under one header that is a comment.
    pub fn read(
        source: &'a Source<'a>,
        mut readers: Readers<'a>,
        is_error: &dyn Fn(&Diagnostic) -> bool,
    ) -> Option<Self> {
        let dumps = split::split(source.text, &mut readers);
        let headers = dumps.iter().filter(|dump| dump.header.moment != Moment::Start).count();
        if headers <= 1 && dumps.iter().all(|dump| dump.complaints.is_empty()) && readers.main.is_one_module() {
            return None;
        }
        let history::History { pieces, passes } = history::follow(source.text, &dumps, &readers);
        let (errors, diagnostics) = (alloc::vec![Errors::default(); pieces.len()], unread::warnings(&dumps));
        let mut all = Self { source, readers, dumps, passes, pieces, errors, diagnostics };
        all.check_each(is_error);
        Some(all)
    }

    fn check_each(&mut self, is_error: &dyn Fn(&Diagnostic) -> bool) {
        let mut seen = HashSet::new();
        // For each text of a dump, the errors that its pieces have. Loops of two functions may read the same.
        let mut checked: HashMap<(Option<&str>, &str), Vec<u32>> = HashMap::new();
        for index in 0..self.dumps.len() {
            let (dump, pieces) = (&self.dumps[index], self.pieces_of(index));
            let (complaints, own) = (dump.complaints.clone(), pieces.clone().take(dump.functions.len().max(1)));
            if pieces.is_empty() {
                self.diagnostics.extend(complaints);
                continue;
            }
            let Some(code) = dump.spans().reduce(Span::to) else { continue };
            let function = self.pieces[pieces.start].function;
            let key = (function, &self.source.text[code.range()]);
            if let Some(counts) = checked.get(&key) {
                own.zip(counts).for_each(|(piece, &count)| self.errors[piece].all = count);
            } else {
                let faults = self.readers.of_mut(dump.language).check(self.source, dump, function.unwrap_or_default());
                self.report(pieces.clone(), faults, &mut seen, is_error);
                checked.insert(key, own.map(|piece| self.errors[piece].all).collect());
            }
            self.report(pieces, complaints, &mut seen, is_error);
        }
        self.diagnostics.extend(self.readers.main.notes());
        self.diagnostics.extend(self.readers.later.iter().flat_map(|reader| reader.notes()));
    }

    /// Whether no dump holds code that can be read, so that nothing at all is checked.
    pub fn are_foreign(&self) -> bool {
        self.dumps.iter().all(|dump| !dump.has_code())
    }

    fn pieces_of(&self, dump: usize) -> Range<usize> {
        let first_from = |dump| self.pieces.partition_point(|piece| piece.dump < dump);
        first_from(dump)..first_from(dump + 1)
    }

    /// The code of one dump, with all its faults, new or not.
    pub fn open(&self, index: usize) -> Reading {
        let (dump, first) = (&self.dumps[index], self.pieces[self.pieces_of(index)].first());
        let function = first.and_then(|piece| piece.function).unwrap_or_default();
        let mut reading = self.readers.of(dump.language).open(self.source, dump, function);
        reading.diagnostics.extend(dump.complaints.iter().cloned());
        reading
    }

    /// What counts of a line of code when dumps are compared. It is empty if nothing does.
    pub fn normalized(&self, line: Span) -> String {
        let dump = self.dumps.partition_point(|dump| dump.title.start <= line.start).saturating_sub(1);
        self.readers.of(self.dumps[dump].language).normalized(&self.source.text[line.range()])
    }

    fn report(
        &mut self,
        pieces: Range<usize>,
        faults: Vec<Diagnostic>,
        seen: &mut HashSet<FaultKey<'a>>,
        is_error: &dyn Fn(&Diagnostic) -> bool,
    ) {
        let (functions, mut keys) = (&self.dumps[self.pieces[pieces.start].dump].functions, Vec::new());
        for fault in faults {
            // A dump is a record of what a pass did, and editing it mends nothing.
            let fault = Diagnostic { fix: None, ..fault };
            let at = fault.primary.span.start;
            let position = functions.partition_point(|function| function.span.end < at);
            let is_inside = functions.get(position).is_some_and(|function| function.span.start <= at);
            let piece = if is_inside { pieces.start + position } else { pieces.end - 1 };
            let wording = fault.message.chars().filter(|letter| !letter.is_ascii_digit()).collect();
            // What is not known of one function, such as a dialect, is not known of the next either.
            let function = self.pieces[piece].function.filter(|_| fault.rule.family() != Family::Unchecked);
            let key = (function, fault.rule.code, wording);
            self.errors[piece].all += u32::from(is_error(&fault));
            if !seen.contains(&key) {
                self.errors[piece].new += u32::from(is_error(&fault));
                self.diagnostics.push(self.with_culprit(fault, &self.pieces[piece]));
                keys.push(key);
            }
        }
        seen.extend(keys);
    }

    fn with_culprit(&self, fault: Diagnostic, piece: &Piece) -> Diagnostic {
        let Some(pass) = piece.pass.map(|pass| &self.passes[pass]) else { return fault };
        if fault.primary.span == self.title(pass) {
            return fault;
        }
        let name = warplens_base::diagnostic::shortened(self.name(pass));
        let text = match piece {
            _ if pass.is_input && piece.old_dump.is_none() => "it is there before any pass that is shown".into(),
            _ if pass.is_input => "it comes from a pass that is not shown".into(),
            Piece { effect: Effect::Unchanged, .. } => {
                format!("it first shows after `{name}`, which left this code as it was: earlier dumps showed less")
            }
            Piece { effect: Effect::First, .. } => {
                format!("it is there after `{name}`, and no earlier dump has this code")
            }
            Piece { follows_loop_changes: true, .. } => {
                format!("it first shows after `{name}`, but may come from a loop pass, whose dump is partial")
            }
            _ => format!("it first shows after `{name}`"),
        };
        fault.related(self.title(pass), text)
    }

    /// As its header has it.
    pub fn name(&self, pass: &Pass) -> &'a str {
        match self.dumps[pass.dump].header {
            header if header.moment == Moment::Start && !header.pass.is_empty() => header.pass,
            _ if pass.is_input => "Input",
            header => header.pass,
        }
    }

    /// The pass whose header or result is at a place. The test says whether a span starts at or above it.
    pub fn pass_at(&self, is_reached: &dyn Fn(Span) -> bool) -> usize {
        let dump = self.dumps.partition_point(|dump| is_reached(dump.title)).saturating_sub(1);
        // The code under a `Before` header is the result of an earlier pass.
        let mut pieces = self.pieces[self.pieces_of(dump)].iter().filter(|piece| piece.function.is_some());
        let piece = pieces.rfind(|piece| piece.spans.first().is_some_and(|&span| is_reached(span)));
        let by_header = || self.passes.partition_point(|pass| pass.dump <= dump).saturating_sub(1);
        piece.and_then(|piece| piece.pass).unwrap_or_else(by_header)
    }

    /// Whether the tool itself says that it failed.
    pub fn has_failed(&self, pass: &Pass) -> bool {
        self.dumps[pass.dump].header.moment == Moment::Failed
    }

    /// The line of its header.
    pub fn title(&self, pass: &Pass) -> Span {
        self.dumps[pass.dump].title
    }

    /// What it ran on, as in `module`, `@f` or `loop %l in @f`. May be empty.
    pub fn unit(&self, pass: &Pass) -> String {
        let dump = &self.dumps[pass.dump];
        let shown = self.pieces[self.pieces_of(pass.dump)].first().and_then(|piece| piece.function);
        match (dump.header.unit, shown) {
            ("[module]", _) => "module".into(),
            ("", _) if dump.is_module() => "module".into(),
            ("", _) if !dump.modules.is_empty() => format!("@{}", dump.modules[0].name),
            ("", None) => String::new(),
            ("", Some(function)) if dump.blocks.is_empty() => format!("@{function}"),
            ("", Some(function)) => format!("loop in @{function}"),
            (unit, _) if unit.starts_with("loop ") => {
                unit.replacen(" %<unnamed loop>", "", 1).replacen(" in function ", " in @", 1)
            }
            (unit, _) => format!("@{}", unit.trim_matches(['(', ')']).replace(", ", ", @")),
        }
    }

    /// What it did, over all its pieces.
    pub fn effect(&self, pass: &Pass) -> Effect {
        let dump = &self.dumps[pass.dump];
        let has = |effect| pass.pieces.iter().any(|&piece| self.pieces[piece].effect == effect);
        match dump.header.moment {
            Moment::Omitted => Effect::Unchanged,
            Moment::Deleted if pass.pieces.is_empty() => Effect::Deleted,
            _ if pass.pieces.is_empty() => Effect::NotShown,
            _ if has(Effect::Changed) => Effect::Changed,
            _ if has(Effect::Unknown) => Effect::Unknown,
            _ if has(Effect::First) => Effect::First,
            _ => Effect::Unchanged,
        }
    }
}
