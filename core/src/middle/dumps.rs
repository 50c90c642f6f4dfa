//! A text of dumps: the list of passes, and the diff and the graph of one of them.

use super::listing::{Line, common_lines, listing_by};
use super::{Analysis, Caller, findings, outline, read_options};
use crate::languages;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::replace;
use hashbrown::HashSet;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Severity, Span};
use warplens_debug_info::DebugInfo;
use warplens_frontend::Reading;
use warplens_frontend::dumps::{Dumps, Pass, Piece, Readers};
use warplens_llvm as llvm;
use warplens_llvm_frontend::graph_view;
use warplens_protocol::report::passes::{Effect, PassList, PassRun};
use warplens_protocol::report::{Blocked, Listing, ListingLine, RemovedLine, View};
use warplens_protocol::request::{GraphRequest, Language, Stage};
use warplens_protocol::rules::LANGUAGE;
use warplens_protocol::{Feature, Report, Request};

/// Absent if the text is not one of dumps. `language` is that of its headers. The error names what this build lacks.
pub(super) fn analyze(
    text: &str,
    language: Language,
    request: &Request,
    caller: Caller,
) -> Result<Option<Report>, Feature> {
    let (source, faults, _) = read_options(text, request);
    let readers = languages::dump_readers(text, language).map_err(Feature::Language)?;
    let mut analysis = Analysis::new(&source, request, faults);
    let Some(debug_info) = analysis.analyze_dumps(readers, caller) else { return Ok(None) };
    // Which dumps' debug info is wanted is known only now.
    let (mut with_places, ..) = read_options(text, request);
    with_places.debug_info = debug_info;
    Ok(Some(Analysis { source: &with_places, ..analysis }.finish()))
}

impl<'a> Analysis<'a> {
    /// Gives the debug info that its findings need. Absent if the text is not one of dumps.
    fn analyze_dumps(&mut self, readers: Readers<'a>, caller: Caller) -> Option<DebugInfo> {
        let mut dumps =
            Dumps::read(self.source, readers, &|fault| findings::severity(self.source, fault) == Severity::Error)?;
        self.diagnostics.append(&mut dumps.diagnostics);
        if dumps.are_foreign() {
            self.diagnostics.push(mistaken_for_dumps());
            self.report.incomplete = true;
        }
        self.block_all_views(Blocked::NotApplicable);
        self.report.graph.block(Blocked::NoFunction);
        self.report.lowered.block(Blocked::NoFunction);
        self.note_unused_options();
        let mut passes: Vec<PassRun> = dumps.passes.iter().map(|pass| self.pass_run(&dumps, pass)).collect();
        self.hold_dumps_to_chip(&dumps, &mut passes);
        let searched = self.search_dumps(&dumps, &mut passes, caller);
        let first_broken = passes.iter().position(|pass| pass.new_errors + pass.changes > 0);
        let asked = self.request.views.pass;
        let at_line = || asked.line.map(|line| dumps.pass_at(&|span| self.source.lines().line(span.start) <= line));
        let asked = asked.index.filter(|&index| index < passes.len()).or_else(at_line);
        let first_with = |effect| passes.iter().position(|pass| pass.effect == effect);
        let chosen =
            asked.or(first_broken).or_else(|| first_with(Effect::Changed)).or_else(|| first_with(Effect::First));
        let mut list = PassList {
            chosen: chosen.filter(|&index| index < passes.len()),
            passes,
            first_broken,
            searched,
            ..PassList::default()
        };
        if let Some(pass) = list.chosen.map(|index| &dumps.passes[index]) {
            self.show_pass(&dumps, pass, &mut list);
            self.compare_pass(&dumps, pass, &mut list, caller);
        }
        self.report.passes = Some(list);
        Some(self.debug_info_of_dumps(&dumps))
    }

    /// A build without the simulator gets no request for either.
    #[cfg(not(feature = "sim"))]
    fn search_dumps(&mut self, _: &Dumps, _: &mut [PassRun], _: Caller) -> Vec<String> {
        Vec::new()
    }

    #[cfg(not(feature = "sim"))]
    fn compare_pass(&mut self, _: &Dumps, _: &Pass, _: &mut PassList, _: Caller) {}

    fn note_unused_options(&mut self) {
        let options = &self.report.options;
        if options.specializes() || options.fold == Some(true) {
            let message = "dumps are not specialized or folded";
            let note = Diagnostic::new(&llvm::rules::PARTIAL_DUMP, self.source.options_span(), message);
            self.diagnostics.push(note.help("Copy one module into a text of its own for that."));
        }
    }

    fn pass_run(&self, dumps: &Dumps, pass: &Pass) -> PassRun {
        let errors = || pass.pieces.iter().map(|&piece| dumps.errors[piece]);
        let mut broken = pass.pieces.iter().filter(|&&piece| dumps.errors[piece].new > 0).peekable();
        PassRun {
            name: dumps.name(pass).into(),
            unit: dumps.unit(pass),
            source_unit: None,
            line: self.source.lines().line(dumps.title(pass).start),
            effect: dumps.effect(pass),
            errors: errors().map(|errors| errors.all).sum(),
            new_errors: errors().map(|errors| errors.new).sum(),
            changes: 0,
            new_warnings: 0,
            may_be_innocent: broken.peek().is_some()
                && !dumps.has_failed(pass)
                && (pass.is_input || broken.all(|&piece| dumps.pieces[piece].effect != Effect::Changed)),
        }
    }

    fn show_pass(&mut self, dumps: &Dumps, pass: &Pass, list: &mut PassList) {
        let views = &self.request.views;
        let is_telling =
            |&piece: &usize| dumps.pieces[piece].effect != Effect::Unchanged || dumps.errors[piece].new > 0;
        let any_tells = pass.pieces.iter().any(is_telling);
        let shown: Vec<usize> = pass.pieces.iter().copied().filter(|piece| !any_tells || is_telling(piece)).collect();
        let pieces = || shown.iter().map(|&piece| &dumps.pieces[piece]);
        if views.lowered.is_some() && !shown.is_empty() {
            let mut listing = Listing::default();
            pieces().for_each(|piece| append(&mut listing, self.compared(dumps, piece)));
            self.report.lowered = View::Ready(listing);
        }
        let old_start = pieces().find_map(|piece| piece.old_spans.first());
        list.compared_line = old_start.map(|span| self.source.lines().line(span.start));

        let Some(request) = &views.graph else { return };
        let drawable =
            || shown.iter().map(|&at| (&dumps.pieces[at], dumps.errors[at])).filter(|(it, _)| it.function.is_some());
        let piece = (drawable().find(|(piece, _)| piece.function == request.function.as_deref()))
            .or_else(|| drawable().find(|(_, errors)| errors.new > 0))
            .or_else(|| drawable().find(|(piece, _)| !piece.spans.is_empty()))
            .or_else(|| drawable().next());
        let Some((piece, _)) = piece else { return };
        list.has_sides = piece.old_dump.is_some() && !piece.spans.is_empty();
        let before = if views.pass.before || piece.spans.is_empty() { piece.old_dump } else { None };
        list.is_before = before.is_some();
        let Reading { program, diagnostics: faults, .. } = dumps.open(before.unwrap_or(piece.dump));
        if views.outline {
            let names: HashSet<&str> = drawable().filter_map(|(piece, _)| piece.function).collect();
            let of_module = || Some(outline::functions(program.module()?, self.source.lines()));
            self.report.functions = program.outline(self.source).or_else(of_module).unwrap_or_default();
            self.report.functions.retain(|function| names.contains(function.name.as_str()));
        }
        let findings = findings::of(self.source, faults);
        let request = GraphRequest { function: piece.function.map(String::from), ..request.clone() };
        let view = match program.module() {
            Some(module) => graph_view(module, &Default::default(), self.source, &findings, &request, Stage::Input),
            None => program.draw(self.source, Stage::Input, &findings, &request),
        };
        self.report.graph = view.ok_or(Blocked::NoFunction).into();
    }

    fn compared(&self, dumps: &Dumps, piece: &Piece) -> Listing {
        let lines = |spans: &[Span]| {
            let mut printed = Printed { text: String::new(), origins: Vec::new() };
            for line in spans.iter().flat_map(|span| self.source.text[span.range()].lines()) {
                printed.text.extend([line, "\n"]);
                printed.origins.push(Some(Span::of(line, self.source.text)));
            }
            printed
        };
        let before = piece.old_dump.map(|_| lines(&piece.old_spans));
        listing_by(&|old, new| same_lines(dumps, old, new), self.source, Stage::Input, lines(&piece.spans), before)
    }
}

fn mistaken_for_dumps() -> Diagnostic {
    let message = "this has the headers of dumps, but no code that can be read under them: nothing was checked";
    Diagnostic::new(&LANGUAGE, Span::default(), message).help(
        "Paste the dumps whole, and not as diffs. If the code is not that of the tool whose headers these are, remove \
         them, or name the language with `--language`.",
    )
}

fn append(whole: &mut Listing, part: Listing) {
    if !whole.lines.is_empty() {
        whole.text.push('\n');
        whole.lines.push(ListingLine::default());
    }
    let offset = whole.lines.len() as u32;
    whole.removed.extend(part.removed.into_iter().map(|line| RemovedLine { above: line.above + offset, ..line }));
    whole.text += &part.text;
    whole.lines.extend(part.lines);
}

/// Equal lines are paired in their order, which may cross. So each run of pairs is then grown at both ends.
fn same_lines(dumps: &Dumps, old: &[Line], new: &[Line]) -> Vec<(usize, usize)> {
    let normalized = |&(_, place): &Line| place.map(|place| dumps.normalized(place)).unwrap_or_default();
    let normalized_lines = |lines: &[Line]| lines.iter().map(normalized).collect::<Vec<_>>();
    let (old, new) = (normalized_lines(old), normalized_lines(new));
    fn keyed(lines: &[String]) -> Vec<Line<'_>> {
        lines.iter().map(|line| (line.as_str(), (!line.is_empty()).then(Span::default))).collect()
    }
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for end in common_lines(&keyed(&old), &keyed(&new)).into_iter().chain([(old.len(), new.len())]) {
        let start = replace(&mut next, (end.0 + 1, end.1 + 1));
        let is_equal = |&(in_old, in_new): &(usize, usize)| old[in_old] == new[in_new];
        let head = (start.0..end.0).zip(start.1..end.1).take_while(is_equal).count();
        let tail = (start.0 + head..end.0).rev().zip((start.1 + head..end.1).rev()).take_while(is_equal).count();
        pairs.extend((start.0..).zip(start.1..).take(head));
        pairs.extend((end.0 - tail..).zip(end.1 - tail..).take(tail + 1));
    }
    pairs.pop();
    pairs
}
