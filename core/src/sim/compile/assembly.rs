//! Inline PTX.

use super::{Compiled, Compiler};
use crate::llvm::ir::{InlineAsm, Instruction};
use crate::sim::code::*;

impl Compiler<'_> {
    pub(super) fn assembly(&mut self, _: &InlineAsm, _: &Instruction, _: Register) -> Compiled {
        Err("inline assembly".into())
    }
}
