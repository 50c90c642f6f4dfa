//! Holds parsed MLIR to the rules that `mlir-opt` does.

#[macro_use]
mod context;

mod acc;
mod arith;
mod basic;
mod contraction;
mod declared;
mod dialect_attributes;
mod dlti;
mod dominance;
mod gpu;
mod llvm;
mod memref;
mod nvgpu;
mod nvvm;
mod options;
mod ptr;
mod scf;
mod shapes;
mod structure;
mod symbols;
mod transfers;
mod vector;
mod views;

use super::ir::{Module, SymbolTables};
use alloc::vec::Vec;
use context::{Context, Op, Verdict};
use core::cell::Cell;
use warplens_base::diagnostic::Diagnostic;

/// What MLIR's verifier would refuse in one part of a text.
pub fn verify(module: &Module) -> Vec<Diagnostic> {
    faults_in(module, false).0
}

/// The same for an op that a dump shows without the module round it. Also says whether it names a symbol of that.
pub(crate) fn verify_cut_out(module: &Module) -> (Vec<Diagnostic>, bool) {
    faults_in(module, true)
}

fn faults_in(module: &Module, is_cut_out: bool) -> (Vec<Diagnostic>, bool) {
    let mut faults = Vec::new();
    let sound = declared::sound_ops(module, &mut faults);
    let (symbols, lacks_symbols) = (SymbolTables::new(module), Cell::new(false));
    let context = Context { module, symbols, sound, is_cut_out, lacks_symbols, llvm: Default::default() };
    for op in module.walk().map(|op| context.op(op)) {
        faults.extend(first_fault(&op).err().and_then(|stop| stop.0).map(|fault| *fault));
        structure::check_cut_out_kernel(&op, &mut faults);
        structure::check_endings(&op, &mut faults);
    }
    dialect_attributes::check(&context, &mut faults);
    dominance::check(module, &mut faults);
    (faults, context.lacks_symbols.get())
}

fn first_fault(op: &Op) -> Verdict {
    structure::check(op)?;
    symbols::check(op)?;
    if op.is_sound() {
        scf::check_exit(op)?;
        own_rules(op)?;
    }
    Ok(())
}

/// What MLIR checks in C++, and so no table describes. Each dialect gets the op's name without its prefix.
fn own_rules(op: &Op) -> Verdict {
    let (dialect, name) = op.kind().split_once('.').unwrap_or_default();
    match dialect {
        "builtin" | "func" | "cf" => basic::check(op),
        "arith" | "index" => arith::check(op, name),
        "scf" => scf::check(op, name),
        "memref" => memref::check(op, name),
        "vector" => vector::check(op, name),
        "llvm" => llvm::check(op, name),
        "gpu" => gpu::check(op, name),
        "nvvm" => nvvm::check(op, name),
        "nvgpu" => nvgpu::check(op, name),
        "acc" => acc::check(op, name),
        "ptr" => ptr::check(op, name),
        _ => Ok(()),
    }
}
