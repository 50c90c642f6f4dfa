//! Every rule that Warplens can report.

use crate::diagnostic::Rule;
use crate::{convergence, llvm, target};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [llvm::rules::ALL, convergence::rules::ALL, target::rules::ALL].into_iter().flatten().copied()
}

pub fn find(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code == code)
}
