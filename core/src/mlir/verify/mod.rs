//! Holds parsed MLIR to the rules that `mlir-opt` does.

#[macro_use]
mod context;
mod declared;

use super::ir::{Module, SymbolTables};
use crate::diagnostic::Diagnostic;
use alloc::vec::Vec;
use context::{Context, Op, Verdict};
use cranelift_entity::EntitySet;

pub fn verify(module: &Module) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let mut sound = EntitySet::new();
    for op in module.walk() {
        if declared::check(module, op, &mut faults) {
            sound.insert(op);
        }
    }
    let context = Context { module, symbols: SymbolTables::new(module), sound };
    for op in module.walk().map(|op| context.op(op)).filter(Op::is_sound) {
        faults.extend(own_rules(&op).err().and_then(|stop| stop.0).map(|fault| *fault));
    }
    faults
}

/// What MLIR checks in C++, and so no table describes. Each dialect gets the op's name without its prefix.
fn own_rules(op: &Op) -> Verdict {
    let (dialect, name) = op.kind().split_once('.').unwrap_or_default();
    match dialect {
        "builtin" => Ok(()),

        _ => Ok(()),
    }
}
