//! The warnings for what stands under headers and is not read. Each kind is said once, at its first dump.

use super::reader::{Dump, Unread};
use alloc::format;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, counted};
use warplens_llvm::rules::PARTIAL_DUMP;

pub(super) fn warnings(dumps: &[Dump]) -> Vec<Diagnostic> {
    let kinds = [Unread::Diff, Unread::Abridged, Unread::CutOff, Unread::Unknown];
    let of_kind = |kind| {
        let mut all = dumps.iter().filter(|dump| dump.unread == Some(kind));
        Some(warning(kind, all.next()?, 1 + all.count()))
    };
    kinds.into_iter().filter_map(of_kind).collect()
}

fn warning(kind: Unread, first: &Dump, count: usize) -> Diagnostic {
    let other_text = format!("text that is not {}", first.language.title());
    let (what, help) = match kind {
        Unread::Diff => ("a diff", "Use `-print-changed` without `=diff`."),
        Unread::Abridged => (
            "code that MLIR cannot read back",
            "Print it without `--mlir-pretty-debuginfo` and `--mlir-print-skip-regions`.",
        ),
        Unread::CutOff => ("code that is cut off", "What comes before the cut is checked. Paste the rest too."),
        Unread::Unknown => (&*other_text, "Paste the tool's output as it is, with nothing before each line."),
    };
    let message = format!("{what} is not checked, in {}", counted(count, "dump"));
    let label = if count > 1 { "the first of them" } else { "" };
    Diagnostic::new(&PARTIAL_DUMP, first.title, message).label(label).help(help)
}
