//! Checks what `opt -passes=verify` checks, beyond what the parser has settled.
//!
//! Left out on purpose: the inner structure of debug info (LLVM drops bad debug info with a warning), of
//! TBAA and of alias scopes; funclet nesting; and the rules of garbage-collection, coroutine and
//! CPU-specific intrinsics beyond their signatures. Convergence tokens have a module of their own.

mod attributes;
mod call;
mod control_flow;
mod exceptions;
mod globals;
mod inline_asm;
mod instruction;
mod intrinsic_call;
mod memory;
mod metadata;

use super::ir::*;
use super::typing::Checked;
use crate::cfg::{Dominators, FlowGraph};
use crate::diagnostic::Diagnostic;
use alloc::vec::Vec;
use hashbrown::HashSet;

pub fn verify(module: &Module) -> Vec<Diagnostic> {
    let mut verifier = Verifier { module, sizes: Sizes::new(module), diagnostics: Vec::new(), seen: Seen::default() };
    verifier.check_items();
    for (_, function) in module.definitions() {
        let graph = FlowGraph::new(&function.body);
        let scope = Scope { function, body: &function.body, dominators: &Dominators::new(&graph), graph: &graph };
        for (block, _, inst) in function.body.walk() {
            let checked = verifier.check_instruction(scope, block, inst);
            verifier.note(checked);
        }
        verifier.check_control_flow(scope);
    }
    verifier.diagnostics
}

struct Verifier<'a> {
    module: &'a Module,
    sizes: Sizes,
    diagnostics: Vec<Diagnostic>,
    seen: Seen,
}

/// What need not be checked or reported again.
#[derive(Default)]
struct Seen {
    /// An intrinsic, and a signature that fits it.
    fitting_signatures: HashSet<(GlobalId, TypeId)>,
    /// Intrinsics whose name or declaration has been reported.
    faulty_intrinsics: HashSet<GlobalId>,
    /// An attribute list, and a type that it suits.
    fitting_attributes: HashSet<(AttrsId, TypeId)>,
}

/// The function being checked.
#[derive(Clone, Copy)]
struct Scope<'a> {
    function: &'a Function,
    body: &'a Body,
    graph: &'a FlowGraph,
    dominators: &'a Dominators,
}

impl Verifier<'_> {
    fn note(&mut self, checked: Checked) {
        self.diagnostics.extend(checked.err().map(|error| *error));
    }
}

/// Fails with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $rule:ident, $span:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return $crate::llvm::typing::fail(&$crate::llvm::rules::$rule, $span, alloc::format!($($message)*));
        }
    };
}
use require;
