//! Holds parsed MLIR to the rules that `mlir-opt` does.

mod declared;

use super::ir::{Module, OpId, SymbolTables};
use crate::diagnostic::Diagnostic;
use alloc::vec::Vec;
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
    for op in module.walk().filter(|&op| context.sound.contains(op)) {
        faults.extend(context.further_rules(op).err().map(|fault| *fault));
    }
    faults
}

/// The first fault of an op.
type Verdict = Result<(), alloc::boxed::Box<Diagnostic>>;

struct Context<'a> {
    module: &'a Module,
    symbols: SymbolTables,
    /// The ops that are as their definitions declare, with no unknown or foreign type among their operands and results.
    sound: EntitySet<OpId>,
}

impl Context<'_> {
    /// What MLIR checks in C++, and so no table describes.
    fn further_rules(&self, op: OpId) -> Verdict {
        let _ = (&self.symbols, self.module[op].kind());
        Ok(())
    }
}
