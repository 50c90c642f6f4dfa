//! Diagnostics for people, on standard error.

use crate::output::{self, printable};
use crate::source::Source;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};
use std::fmt::Display;
use std::io;
use std::ops::Range;
use warplens_core::diagnostic::{Location, Severity, counted, on_one_line};
use warplens_core::input::Foreign;
use warplens_core::report::{Finding, Place, Repair, Report, SourcePlace, TraceEntry};
use warplens_core::request::Stage;

/// A diagnostic on a longer line gives only its position, since quoting costs the whole line each time.
const MAX_QUOTED_LINE_BYTES: usize = 4096;
/// The fix for a pasted text may touch each of its lines.
const MAX_QUOTED_EDITS: usize = 6;

fn print(groups: &[Group], after: &str) -> io::Result<()> {
    output::styled(&format!("{}{after}\n", Renderer::styled().render(groups)))
}

pub fn failure(error: &impl Display) {
    // There is nowhere left to report a failure to write.
    let _ = print(&[Group::with_title(Level::ERROR.primary_title(on_one_line(error.to_string())))], "");
}

pub fn findings(source: &Source, findings: &[Finding]) -> io::Result<()> {
    findings.iter().try_for_each(|finding| print(&groups(source, finding), "\n"))
}

/// A finding, with the place in an earlier version that it is about.
pub fn change(source: &Source, finding: &Finding, earlier: &Source, place: &Place) -> io::Result<()> {
    let mut all = groups(source, finding);
    let (title, excerpt) =
        (Level::NOTE.secondary_title("the earlier version"), Excerpt::around(earlier, [place.location].into_iter()));
    all.push(if excerpt.has_endless_line() {
        title.element(position(earlier, place.location))
    } else {
        title.element(
            excerpt
                .snippet()
                .annotation(AnnotationKind::Primary.span(excerpt.range(place.location)).label(label_of(place))),
        )
    });
    print(&all, "\n")
}

fn position(source: &Source, Location { line, column, .. }: Location) -> Origin<'_> {
    Origin::path(on_one_line(source.name.clone())).line(line as usize).char_column(column as usize)
}

/// Printed even when all is well, since silence would not say that anything was checked.
pub fn summary<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
    files: usize,
    examples: Option<usize>,
) -> io::Result<()> {
    let count = |severity| findings.clone().filter(|finding| finding.severity == severity).count();
    let (errors, warnings) = (counted(count(Severity::Error), "error"), counted(count(Severity::Warning), "warning"));
    let first = findings.clone().min_by_key(|finding| finding.severity == Severity::Note);
    let hint = first.map(|first| format!(". Try `warplens explain {}`", first.code));
    let examples = examples.map(|count| format!(", with {}", counted(count, "marked example"))).unwrap_or_default();
    output::remark(&format!(
        "{errors} and {warnings} in {}{examples}{}",
        counted(files, "file"),
        hint.unwrap_or_default()
    ))
}

/// What was put in place, and what that bought.
pub fn trace(report: &Report, stage: Stage) -> io::Result<()> {
    for TraceEntry { function, position, subject, value } in &report.trace {
        let position = position.map(|position| format!("argument {position}, ")).unwrap_or_default();
        let function = on_one_line(report.shown_name(function));
        output::remark(&format!("specialized {function}: {position}{subject} = {value}"))?;
    }
    if let Some((first, last)) = report.stages.first().zip(report.stages.iter().find(|each| each.stage == stage)) {
        let (old, new) = (first.counts, last.counts);
        let changes = [
            ("instructions", old.instructions, new.instructions),
            ("branches", old.branches, new.branches),
            ("blocks", old.blocks, new.blocks),
        ];
        output::remark(&changes.map(|(what, old, new)| format!("{what} {old} -> {new}")).join(", "))?;
    }
    Ok(())
}

fn groups<'a>(source: &'a Source, finding: &'a Finding) -> Vec<Group<'a>> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let locations = |places: &'a [Place]| places.iter().map(|place| place.location);
    let excerpt = Excerpt::around(source, locations(&finding.related).chain([finding.location]));
    let (title, help) = (level.primary_title(printable(&finding.message)).id(&finding.code), finding.help.iter());
    let trail = finding.source.iter().flat_map(SourcePlace::trail);
    let origin = trail.map(|(lead, place)| Level::NOTE.message(on_one_line(format!("{lead} {place}"))));
    let help = origin.chain(help.map(|help| Level::HELP.message(printable(help))));
    if excerpt.has_endless_line() || Foreign::of_binary(&source.text).is_some() {
        return vec![title.element(position(source, finding.location)).elements(help)];
    }
    let label = Some(&finding.label).filter(|label| !label.is_empty());
    let primary = AnnotationKind::Primary.span(excerpt.range(finding.location)).label(label);
    let related = finding
        .related
        .iter()
        .map(|place| AnnotationKind::Context.span(excerpt.range(place.location)).label(label_of(place)));
    let snippet = excerpt.snippet().annotation(primary).annotations(related);
    let mut groups = vec![title.element(snippet).elements(help)];
    groups.extend(finding.fix.as_ref().map(|fix| fix_group(source, fix)));
    groups
}

fn label_of(place: &Place) -> String {
    match &place.source {
        Some(source) => on_one_line(format!("{} ({})", place.text, source.brief())),
        None => place.text.clone(),
    }
}

fn fix_group<'a>(source: &'a Source, fix: &'a Repair) -> Group<'a> {
    let shown = &fix.edits[..fix.edits.len().min(MAX_QUOTED_EDITS)];
    let title = match fix.edits.len() - shown.len() {
        0 => fix.title.clone(),
        more => format!("{}, here and in {}", fix.title, counted(more, "more place")),
    };
    let title = Level::HELP.with_name("fix").secondary_title(title);
    let excerpt = Excerpt::around(source, shown.iter().map(|edit| edit.location));
    if excerpt.has_endless_line() {
        return Group::with_title(title);
    }
    let patches = shown.iter().map(|edit| Patch::new(excerpt.range(edit.location), printable(&edit.text)));
    title.element(excerpt.snippet().patches(patches))
}

/// The whole lines that some places lie on. The renderer's time grows with the text that it is given.
struct Excerpt<'a> {
    source: &'a Source,
    bytes: Range<usize>,
    first_line: usize,
}

impl<'a> Excerpt<'a> {
    fn around(source: &'a Source, locations: impl Iterator<Item = Location> + Clone) -> Self {
        let text = &source.text;
        let first = locations.clone().min_by_key(|location| location.bytes.start).unwrap_or_default();
        let last_end = locations.map(|location| location.bytes.range().end).max().unwrap_or(0);
        let start = text[..first.bytes.range().start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[last_end..].find('\n').map_or(text.len(), |length| last_end + length + 1);
        Self { source, bytes: start..end, first_line: first.line as usize }
    }

    fn has_endless_line(&self) -> bool {
        self.source.text[self.bytes.clone()].lines().any(|line| line.len() > MAX_QUOTED_LINE_BYTES)
    }

    /// In the snippet, whose escapes are longer than their characters.
    fn range(&self, location: Location) -> Range<usize> {
        let offset = |at: usize| {
            let before = &self.source.text[self.bytes.start..at];
            // Cut off from its line feed, a carriage return would get an escape that the snippet does not have.
            let whole = if self.source.text[at..].starts_with('\n') { before.strip_suffix('\r') } else { None };
            printable(whole.unwrap_or(before)).len()
        };
        let Range { start, end } = location.bytes.range();
        offset(start)..offset(end)
    }

    fn snippet<T: Clone>(&self) -> Snippet<'a, T> {
        let lines = printable(&self.source.text[self.bytes.clone()]);
        Snippet::source(lines).path(on_one_line(self.source.name.clone())).line_start(self.first_line)
    }
}
