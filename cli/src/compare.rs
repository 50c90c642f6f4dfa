//! `warplens compare`: two files, or one before and after folding.

use crate::arguments::Compare;
use crate::commands::{FindingInFile, Findings, refuse_as_too_long, status};
use crate::run::{analyze_with_progress, read_arrays};
use crate::source::Source;
use crate::{output, passes, render};
use serde::Serialize;
use std::io;
use std::mem::take;
use std::process::ExitCode;
use warplens_core::diagnostic::Family;
use warplens_core::report::Finding;
use warplens_core::report::comparison::{Change, Comparison, Verdict};
use warplens_core::request::{Before, CompareRequest, Launch, Views};
use warplens_core::{Options, Request};

#[derive(Serialize)]
struct Answer {
    verdict: Verdict,
    tried: Vec<String>,
    launches: Vec<Launch>,
    changes: Vec<Change>,
    diagnostics: Vec<FindingInFile>,
}

/// It fails if there is a change, and also if a kernel could not be compared.
pub fn compare(arguments: &Compare) -> io::Result<ExitCode> {
    let before = Source::read_with(&arguments.before, &arguments.common)?;
    let other = arguments.after.as_ref().map(|path| Source::read_with(path, &arguments.common)).transpose()?;
    let after = other.as_ref().unwrap_or(&before);
    if before.is_too_long {
        return refuse_as_too_long(&before);
    }
    let mut report = analyze_with_progress(after, &request(arguments, &before, after)?);
    if report.passes.is_some() {
        return Err(passes::not_a_module(after));
    }
    // Warnings about one version are for `check`.
    report.diagnostics.retain(Finding::is_error);
    let in_after = Findings::of(&report, false);
    let mut comparison = report.comparison.take().unwrap_or_default();
    let in_before = Findings(take(&mut comparison.before_findings));
    let outcome = status(in_before.has_errors() || in_after.has_errors() || comparison.verdict >= Verdict::Unknown);
    if arguments.json {
        let Comparison { verdict, tried, launches, changes, .. } = comparison;
        let diagnostics = in_before.in_file(&before).into_iter().chain(in_after.in_file(after)).collect();
        return output::json(&Answer { verdict, tried, launches, changes, diagnostics }).map(|()| outcome);
    }
    render::findings(&before, &in_before.0)?;
    let mut changes = comparison.changes.iter().filter(|_| other.is_some());
    for finding in in_after.0 {
        match (finding.family() == Family::Changed).then(|| changes.next()).flatten() {
            Some(change) => render::change(after, &finding, &before, &change.before.place)?,
            None => render::findings(after, &[finding])?,
        }
    }
    let verdict = match comparison.verdict {
        Verdict::Same => "same: no launch that was tried shows a change",
        Verdict::Unconstrained => "no change found, but the earlier version of a kernel promises nothing",
        Verdict::Unknown => "unknown: not all could be compared",
        Verdict::Changed => "changed",
    };
    let sentences: String = comparison.tried.iter().map(|sentence| format!("  {sentence}\n")).collect();
    output::text(&format!("{verdict}\n{sentences}")).map(|()| outcome)
}

/// For the later version.
fn request(arguments: &Compare, before: &Source, after: &Source) -> io::Result<Request> {
    let launch = arguments.launching.launch();
    let options_of = |source: &Source| Options { run: launch.clone(), ..source.options(&arguments.common) };
    let (mut options, mut arrays) = (options_of(after), Vec::new());
    let earlier = if let Some(path) = &arguments.after {
        arrays = read_arrays(&launch, after, path)?;
        let Request { options, compiled, .. } =
            before.compile(Request { options: options_of(before), ..Request::default() })?;
        Before::Text { text: before.text.clone(), language: options.language, compiled }
    } else {
        let Launch { kernel, grid, block, .. } = launch.clone();
        options = Options { specialize: arguments.specialize.clone(), kernel, grid, block, ..options };
        Before::Folding
    };
    arrays.extend(read_arrays(&launch, before, &arguments.before)?);
    let views = Views { compare: Some(CompareRequest { before: earlier, traces: false }), ..Views::default() };
    after.compile(Request { options, views, arrays, compiled: None })
}
