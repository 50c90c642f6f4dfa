//! The instructions that are left when llc has dropped the dead ones.

use super::{Branches, reflects};
use crate::ir::*;
use alloc::vec::Vec;
use cranelift_entity::{EntitySet, SecondaryMap};
use warplens_flow::cfg::FlowGraph;
use warplens_gpu::target::Chip;

/// Those that have an effect on this chip, and all that they are computed from.
pub fn needed(module: &Module, function: &Function, chip: Chip) -> EntitySet<InstId> {
    let (body, is_optimized) = (&function.body, !module.has_attribute(function.attrs, Attr::OptNone));
    let branches = if is_optimized || reflects(module, function) {
        Branches::decided(module, function, chip)
    } else {
        Branches::undecided(function)
    };
    let graph = FlowGraph::new(&branches);
    let mut homes: SecondaryMap<InstId, Option<BlockId>> = SecondaryMap::new();
    body.walk().for_each(|(block, id, _)| homes[id] = Some(block));

    // A store into a slot waits until something else needs the slot.
    let (mut pending, mut stores) = (Vec::new(), SecondaryMap::<InstId, Vec<InstId>>::new());
    for (block, id, inst) in body.walk().filter(|&(block, ..)| graph.is_reachable(block)) {
        match slot_stored_to(body, inst) {
            Some(slot) if is_optimized => stores[slot].push(id),
            _ if !module.is_removable(inst) => pending.push(id),
            _ => {}
        }
        // Without optimization, each block is compiled alone, and hands on all that another one uses.
        if !is_optimized {
            pending.extend(results_in(&inst.operands).filter(|&used| homes[used] != Some(block) || inst.op == Op::Phi));
        }
    }

    let mut needed = EntitySet::new();
    while let Some(id) = pending.pop() {
        let Some(block) = homes[id].filter(|&block| graph.is_reachable(block) && needed.insert(id)) else { continue };
        pending.extend(&stores[id]);
        let inst = &body.instructions[id];
        let is_read = |index: usize| match inst.op {
            Op::Phi => inst.blocks.get(index).is_none_or(|from| {
                graph.is_reachable(from.block) && branches.taken(from.block).is_none_or(|next| next == block)
            }),
            Op::Select => {
                branches.bits(module, inst.operands[0].value).is_none_or(|bit| index != 1 + usize::from(bit != 0))
            }
            _ => true,
        };
        for (index, operand) in inst.operands.iter().enumerate() {
            if let Value::Inst(used) = operand.value
                && is_read(index)
            {
                pending.push(used);
            }
        }
    }
    needed
}

fn results_in(operands: &[Operand]) -> impl Iterator<Item = InstId> {
    operands.iter().filter_map(|operand| if let Value::Inst(id) = operand.value { Some(id) } else { None })
}

fn slot_stored_to(body: &Body, inst: &Instruction) -> Option<InstId> {
    let (Op::Store(_), Value::Inst(slot)) = (&inst.op, inst.operands.get(1)?.value) else { return None };
    (inst.is_simple_access() && matches!(body.instructions[slot].op, Op::Alloca { .. })).then_some(slot)
}
