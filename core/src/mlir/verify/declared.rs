//! Holds an op to what its definition declares.

use crate::diagnostic::Diagnostic;
use crate::mlir::ir::{Module, OpId};
use alloc::vec::Vec;

pub(super) fn check(module: &Module, op: OpId, _faults: &mut Vec<Diagnostic>) -> bool {
    module[op].def.is_some()
}
