//! Unrolling, inlining and templates copy a line of the source many times. Its fault is told once.

use super::place_of;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Family, Span, counted};
use warplens_debug_info::DebugInfo;

/// The file, line and column of a place, and of each call round it.
type Chain = Vec<(String, u32, u32)>;

/// What two diagnostics share if they are one.
#[derive(PartialEq, Eq, Hash)]
struct Sameness {
    code: &'static str,
    /// Empty for a run, whose messages name the threads that happened to come first.
    message: String,
    /// Sorted, since either access of a race may be the later one.
    places: Vec<Chain>,
}

/// Keeps the first of each kind, with a label at the second.
pub(in crate::middle) fn merge(info: &DebugInfo, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if info.places.is_empty() {
        return diagnostics;
    }
    let mut kept: Vec<(Diagnostic, Vec<Span>)> = Vec::new();
    let mut first_of: HashMap<Sameness, usize> = HashMap::new();
    for diagnostic in diagnostics {
        let index = sameness(info, &diagnostic).map(|key| *first_of.entry(key).or_insert(kept.len()));
        match index.and_then(|index| kept.get_mut(index)) {
            Some((_, copies)) => copies.push(diagnostic.primary.span),
            None => kept.push((diagnostic, Vec::new())),
        }
    }
    let with_copies = |(diagnostic, copies): (Diagnostic, Vec<Span>)| match copies[..] {
        [] => diagnostic,
        [only] => diagnostic.related(only, "also here, from the same source"),
        [first, ..] => {
            let others = counted(copies.len() - 1, "more place");
            diagnostic.related(first, format!("also here and in {others}, from the same source"))
        }
    };
    kept.into_iter().map(with_copies).collect()
}

/// Absent for a fault that must be mended in the text, at each of its places.
fn sameness(info: &DebugInfo, diagnostic: &Diagnostic) -> Option<Sameness> {
    let family = diagnostic.rule.family();
    if matches!(family, Family::Syntax | Family::Ir | Family::Convergence | Family::Specialize | Family::Limit)
        // Each change has a witness of its own.
        || family == Family::Changed
        || diagnostic.fix.is_some()
    {
        return None;
    }
    let chain = |span: Span| -> Option<Chain> {
        let mut place = place_of(info, diagnostic, span)?;
        let links = core::mem::take(&mut place.chain).into_iter().map(|link| link.place);
        Some(links.chain([place]).map(|it| (it.file, it.line, it.column)).collect())
    };
    let mut places = Vec::from([chain(diagnostic.primary.span)?]);
    if family != Family::Run {
        return Some(Sameness { code: diagnostic.rule.code, message: diagnostic.message.clone(), places });
    }
    for label in &diagnostic.related {
        places.push(chain(label.span)?);
    }
    places.sort();
    places.dedup();
    Some(Sameness { code: diagnostic.rule.code, message: String::new(), places })
}
