//! Folds what has become constant, one function at a time.
//!
//! No step hoists, sinks or speculates an instruction, and a branch goes only when its outcome is the same
//! for every thread. So a convergent call keeps the conditions that it had. `docs/specialization.md` has the rest.

mod bounds;
mod branches;
mod dead_code;
mod edit;
mod evaluate;
mod hearts;
mod names;
mod promote;
mod propagate;
pub mod rules;
mod simplify;
mod trip_count;
mod unroll;

use super::ir::*;
use crate::diagnostic::Diagnostic;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashSet;

/// Each round leaves valid IR, so stopping here only leaves some of it unfolded.
const MAX_ROUNDS: usize = 100;
/// How many instructions unrolling may add to a module.
const GROWTH_BUDGET: usize = 200_000;

/// The module must be valid, and `text` is what it was read from. Gives a note for each function left as it was.
pub fn fold(module: &mut Module, text: &str) -> Vec<Diagnostic> {
    module.drop_use_list_orders();
    let (sizes, mut budget) = (Sizes::new(module), GROWTH_BUDGET);
    let with_addressed_blocks = functions_with_addressed_blocks(module);
    let (mut notes, mut originals) = (Vec::new(), Vec::new());
    for id in module.definitions().map(|(id, _)| id).collect::<Vec<_>>() {
        if with_addressed_blocks.contains(&module.functions[id].global) {
            notes.push(not_folded(module, id, "a `blockaddress` names one of its blocks"));
            continue;
        }
        let flushes_denormals = flushes_denormals(module, &module.functions[id]);
        let mut body = module.functions[id].body.clone();
        Folder { module, sizes: &sizes, flushes_denormals, budget: &mut budget }.run(&mut body);
        names::make_unique(module, id, &mut body);
        originals.push((id, core::mem::replace(&mut module.functions[id].body, body)));
    }
    // A token that leaves an unrolled loop through an irreducible cycle keeps its phis, which are not legal.
    let faults =
        super::verify(module).into_iter().chain(super::check_tokens(module, text)).filter(Diagnostic::is_error);
    for fault in faults.collect::<Vec<_>>() {
        let holds_fault = |&(id, _): &(FunctionId, Body)| {
            module.globals[module.functions[id].global].span.contains(fault.primary.span)
        };
        if let Some((id, original)) = originals.iter().position(holds_fault).map(|index| originals.swap_remove(index)) {
            module.functions[id].body = original;
            notes.push(not_folded(module, id, &format!("the result would break the rule `{}`", fault.rule.code)));
        }
    }
    notes
}

fn not_folded(module: &Module, function: FunctionId, reason: &str) -> Diagnostic {
    let global = &module.globals[module.functions[function].global];
    Diagnostic::new(
        &rules::NOT_FOLDED,
        global.name_span,
        format!("`{}` is not folded: {reason}", module.with_sigil('@', global.name)),
    )
}

fn functions_with_addressed_blocks(module: &Module) -> HashSet<GlobalId> {
    let owner = |(_, constant): (_, &Constant)| match constant.kind {
        ConstantKind::BlockAddress { function, .. } => Some(function),
        _ => None,
    };
    module.constants.iter().filter_map(owner).collect()
}

fn flushes_denormals(module: &Module, function: &Function) -> bool {
    module.attributes(function.attrs).any(|attribute| match *attribute {
        Attribute::Text { key, value: Some(mode) } => {
            module.symbols[key].starts_with(b"denormal-fp-math")
                && !matches!(&module.symbols[mode], b"ieee" | b"ieee,ieee")
        }
        Attribute::Known(attr, _) => attr == Attr::DenormalFpEnv,
        _ => false,
    })
}

/// What every step needs beside the body. Each step says whether it changed anything.
struct Folder<'a> {
    module: &'a mut Module,
    sizes: &'a Sizes,
    flushes_denormals: bool,
    budget: &'a mut usize,
}

impl Folder<'_> {
    fn run(&mut self, body: &mut Body) {
        edit::prune(body);
        for round in 1..=MAX_ROUNDS {
            let changes = [
                self.promote_stack_slots(body),
                self.propagate_constants(body),
                self.fold_branches(body),
                self.simplify(body),
                self.remove_dead_code(body),
                self.dissolve_idle_hearts(body),
                self.merge_blocks(body),
                self.skip_empty_blocks(body),
            ];
            // Unrolling leaves stack slots and dead edges for the next rounds to clear.
            if !(changes.contains(&true) || round < MAX_ROUNDS / 2 && self.unroll_loops(body)) {
                break;
            }
        }
    }
}
