//! Reads MLIR.

use super::ir::Module;
use crate::diagnostic::Diagnostic;
use alloc::vec::Vec;

pub struct Parsed {
    /// One for each `// -----` part. Their spans are all in the whole text.
    pub parts: Vec<Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// Some of the text could not be read.
    pub incomplete: bool,
}

pub fn parse(_text: &str) -> Parsed {
    Parsed { parts: Vec::new(), diagnostics: Vec::new(), incomplete: true }
}
