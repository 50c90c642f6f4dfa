//! Speaks of the source that the text was compiled from: its places, and its names for functions and variables.
//!
//! The checks and the simulator know only the text. What they found is put into the source's terms here, at the end.

mod merging;
mod naming;
mod options;
mod views;

pub(super) use merging::merge;
pub(super) use options::resolve_names;
pub(super) use views::{name_functions, name_in_views};

use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Family, Label, Span};
use warplens_base::limits::MAX_SOURCE_CHAIN;
use warplens_debug_info::DebugInfo;
use warplens_frontend::Source;
use warplens_protocol::report::{Finding, SourcePlace};

/// With its source places, and in the source's names.
pub(super) fn finding(source: &Source, mut diagnostic: Diagnostic) -> Finding {
    let info = &source.debug_info;
    let primary = place_of(info, &diagnostic, diagnostic.primary.span);
    let related: Vec<_> = diagnostic.related.iter().map(|label| place_of(info, &diagnostic, label.span)).collect();
    let names = naming::rename(source, &mut diagnostic);
    let mut finding = Finding { source: primary, names, ..Finding::new(diagnostic, source.lines()) };
    for (place, in_source) in finding.related.iter_mut().zip(related) {
        place.source = in_source;
    }
    finding
}

/// Of one of the diagnostic's places.
fn place_of(info: &DebugInfo, diagnostic: &Diagnostic, span: Span) -> Option<SourcePlace> {
    if info.places.is_empty() {
        return None;
    }
    if diagnostic.rule.family().is_simulated() {
        let stack = diagnostic.call_stacks.iter().find(|stack| stack.first() == Some(&span));
        return info.places.of(stack.map_or(&[span], |stack| stack));
    }
    // Without a run, a call is known if the diagnostic points at it, or if there is no other.
    let mut stack = Vec::from([span]);
    while let Some(&last) = stack.last()
        && stack.len() < MAX_SOURCE_CHAIN
    {
        let calls = info.calls.leading_to(last);
        let call_at = |label: &Label| {
            let begun = calls.partition_point(|call| call.start <= label.span.start);
            calls[..begun].last().filter(|call| call.contains(label.span))
        };
        let named = [&diagnostic.primary].into_iter().chain(&diagnostic.related).find_map(call_at);
        let is_in_header =
            || stack.iter().filter_map(|&it| info.places.brief(it)).all(|it| !info.places.is_own(&it.file));
        // What a chip refuses, it refuses for every caller.
        let any_will_do = calls.len() == 1 || (diagnostic.rule.family() == Family::Chip && is_in_header());
        match named.or(calls.first().filter(|_| any_will_do)) {
            Some(call) if !stack.contains(call) => stack.push(*call),
            _ => break,
        }
    }
    info.places.of(&stack)
}
