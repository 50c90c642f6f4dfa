//! CUDA C++ that a shell has compiled. The middle works on its LLVM IR, and the report stands on the CUDA.

use super::{Caller, analyze_reading, complete_source, features, read_options, refuse};
use warplens_base::diagnostic::{LineIndex, Location, shortened};
use warplens_base::input::unfenced;
use warplens_base::limits;
use warplens_base::sorting::Sorting;
use warplens_cuda::{Joined, Read, in_main_file};
use warplens_protocol::report::run::RunView;
use warplens_protocol::report::{Finding, SourcePlace};
use warplens_protocol::request::Compiled;
use warplens_protocol::{Report, Request};

pub(crate) fn analyze(text: &str, request: &Request, compiled: &Compiled, caller: Caller) -> Report {
    if text.len() + compiled.device.len() + compiled.host.as_ref().map_or(0, |host| host.len()) > limits::MAX_TEXT_BYTES
    {
        return refuse(request, limits::text_too_long());
    }
    let joined = Joined::new(&unfenced(text), compiled);
    let Read { mut reading, origins } = warplens_cuda::read(&joined);
    let to_cuda = LineIndex::new(joined.cuda()).with_origins(origins);
    let (mut source, faults, _) = read_options(&joined.text, request);
    source.take_as_cuda(&to_cuda);
    let renamed = complete_source(&mut source, faults, request, &mut reading);
    let mut report = match analyze_reading(&source, renamed.as_ref().unwrap_or(request), reading, caller) {
        Ok(report) => report,
        Err(feature) => return features::report_missing(text, request, feature),
    };

    for finding in report.diagnostics.iter_mut().chain(&mut report.view_findings) {
        follow_calls(finding, &compiled.file, joined.cuda(), &to_cuda);
    }
    if let Some(run) = report.run.ready_mut() {
        speak_cuda(run, joined.cuda(), &to_cuda);
        let sites = run.trace.iter_mut().flat_map(|trace| &mut trace.sites).map(|site| &mut site.source);
        let branches = run.branches.iter_mut().map(|branch| &mut branch.source);
        for source in sites.chain(branches).chain(run.accesses.iter_mut().map(|access| &mut access.source)) {
            drop_if_evident(source, &compiled.file);
        }
    }
    let changes = report.comparison.ready_mut().into_iter().flat_map(|comparison| &mut comparison.changes);
    for trace in changes.flat_map(|change| [&mut change.before.trace, &mut change.after.trace]).flatten() {
        trace.sites.iter_mut().for_each(|site| drop_if_evident(&mut site.source, &compiled.file));
    }
    for location in report.locations_mut() {
        location.bytes = to_cuda.origin(location.bytes);
    }
    report.diagnostics.order_by_key(|finding| finding.location.bytes.start);
    report
}

/// A place in the text itself says no more than its line does, unless calls lead to it.
fn drop_if_evident(source: &mut Option<SourcePlace>, file: &str) {
    source.take_if(|place| place.file == file && place.chain.is_empty());
}

/// A step quotes its line of CUDA, and has only the values that are variables there.
fn speak_cuda(run: &mut RunView, text: &str, lines: &LineIndex) {
    for site in run.trace.iter_mut().flat_map(|trace| &mut trace.sites) {
        let line = text.get(lines.span_of_lines(site.line, site.line).range());
        (site.text, site.is_block_written) = (shortened(line.unwrap_or_default().trim()).into(), false);
    }
    if let Some(snapshot) = &mut run.snapshot {
        snapshot.values.retain_mut(|value| value.source_name.take().map(|name| value.name = name).is_some());
    }
}

/// A header's function stands at its first call. A finding may know the call that led to it.
fn follow_calls(finding: &mut Finding, file: &str, text: &str, lines: &LineIndex) {
    let follow = |location: &mut Location, source: &mut Option<SourcePlace>| {
        if let Some(span) = source.as_ref().and_then(|place| in_main_file(file, text, lines, place)) {
            *location = lines.locate(span);
        }
        drop_if_evident(source, file);
    };
    follow(&mut finding.location, &mut finding.source);
    for place in &mut finding.related {
        follow(&mut place.location, &mut place.source);
        place.source.take_if(|source| source.file == file);
    }
    // Its edits would be to the LLVM IR.
    finding.fix.take_if(|fix| fix.edits.iter().any(|edit| edit.location.bytes.end as usize > text.len()));
}
