//! Every rule that Warplens can report.

use crate::diagnostic::{Rule, closest, shortened};
use crate::{convergence, limits, llvm, mim, mlir, pipeline, ptx, sim, target};
use alloc::format;
use alloc::string::String;

/// Only the command line reports this one.
pub use pipeline::rules::STALE_EXAMPLE;

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let families = [
        llvm::rules::ALL,
        mlir::rules::ALL,
        mlir::lower::rules::ALL,
        mim::parse::ALL,
        mim::check::rules::ALL,
        mim::lower::rules::ALL,
        convergence::rules::ALL,
        llvm::uniformity::rules::ALL,
        mlir::target::rules::ALL,
        target::rules::ALL,
        target::memory::ALL,
        llvm::specialize::rules::ALL,
        llvm::fold::rules::ALL,
        sim::rules::ALL,
        ptx::rules::ALL,
        pipeline::rules::ALL,
        limits::ALL,
    ];
    families.into_iter().flatten().copied()
}

pub fn find(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code == code)
}

/// The text itself if it selects any rule, or else a message.
pub fn code_or_family(text: &str) -> Result<String, String> {
    if rules().any(|rule| rule.is_selected_by(text)) {
        return Ok(text.into());
    }
    let without_family = rules().map(|rule| rule.code).find(|code| code.split('/').nth(1) == Some(text));
    Err(match without_family.or_else(|| closest(text, rules().map(|rule| rule.code))) {
        Some(meant) => format!("there is no code `{}`; did you mean `{meant}`?", shortened(text)),
        None => format!("there is no code `{}`", shortened(text)),
    })
}
