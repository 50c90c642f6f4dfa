//! Turns stack slots that are only loaded and stored into values and phis.
//!
//! After Cytron et al., "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph" (1991).

use super::Folder;
use super::edit::Replacements;
use crate::cfg::{Dominators, FlowGraph};
use crate::llvm::ir::*;
use alloc::vec::Vec;
use cranelift_entity::SecondaryMap;
use hashbrown::{HashMap, HashSet};

struct Slot {
    alloca: InstId,
    /// Of all its loads and stores.
    ty: TypeId,
    stored_in: Vec<BlockId>,
    /// Some block loads it before storing to it.
    crosses_blocks: bool,
}

/// The slots, and which one each of their instructions belongs to: allocas, casts, markers, loads and stores.
#[derive(Default)]
struct Slots {
    all: Vec<Slot>,
    of: SecondaryMap<InstId, Option<usize>>,
}

impl Folder<'_> {
    pub(super) fn promote_stack_slots(&mut self, body: &mut Body) -> bool {
        let slots = self.simple_slots(body);
        if slots.all.is_empty() {
            return false;
        }
        let graph = FlowGraph::new(body);
        let dominators = Dominators::new(&graph);
        let phis = self.place_phis(body, &slots, &graph, &dominators);
        self.rename(body, &slots, &phis, &graph, &dominators).apply(body);
        body.retain(|id, _| slots.of[id].is_none());
        true
    }

    fn simple_slots(&self, body: &Body) -> Slots {
        let is_single =
            |inst: &Instruction| inst.operands.iter().all(|count| self.module.as_unsigned(count.value) == Some(1));
        let allocas = body
            .instructions_in(BlockId::ENTRY)
            .filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. }) && inst.flags.is_empty() && is_single(inst));
        let (mut slots, mut uses) = (Slots::default(), None);
        for (alloca, _) in allocas {
            let Some((members, ty)) = self.accesses(body, uses.get_or_insert_with(|| body.uses()), alloca) else {
                continue;
            };
            members.into_iter().for_each(|member| slots.of[member] = Some(slots.all.len()));
            slots.all.push(Slot { alloca, ty, stored_in: Vec::new(), crosses_blocks: false });
        }
        for (block, id, inst) in body.walk() {
            let Some(slot) = slots.of[id].map(|index| &mut slots.all[index]) else { continue };
            match inst.op {
                _ if slot.stored_in.last() == Some(&block) => {}
                Op::Store(_) => slot.stored_in.push(block),
                Op::Load(_) => slot.crosses_blocks = true,
                _ => {}
            }
        }
        slots
    }

    /// The instructions of a slot and the one type that it is accessed as, unless its address gets out.
    fn accesses(
        &self,
        body: &Body,
        uses: &HashMap<Value, Vec<(InstId, usize)>>,
        alloca: InstId,
    ) -> Option<(Vec<InstId>, TypeId)> {
        let (mut members, mut addresses, mut common) = (Vec::from([alloca]), Vec::from([alloca]), None);
        while let Some(address) = addresses.pop() {
            for &(id, index) in uses.get(&Value::Inst(address)).into_iter().flatten() {
                let inst = &body.instructions[id];
                let is_plain = |access: &Access| access.ordering.is_none() && inst.flags.is_empty();
                let accessed_as = match &inst.op {
                    Op::Load(access) if is_plain(access) => Some(inst.ty),
                    Op::Store(access) if is_plain(access) && index == 1 => Some(inst.operands[0].ty),
                    // AMDGPU code reaches its slots through a cast to the generic space.
                    Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {
                        addresses.push(id);
                        None
                    }
                    _ if self.module.called_intrinsic(inst)?.name.starts_with("lifetime.")
                        && inst.ty == TypeId::VOID =>
                    {
                        None
                    }
                    _ => return None,
                };
                if accessed_as.is_some_and(|ty| *common.get_or_insert(ty) != ty) {
                    return None;
                }
                members.push(id);
            }
        }
        Some((members, common.unwrap_or(TypeId::I8)))
    }

    /// Gives each block's new phis, with their slots. They have no entries yet.
    fn place_phis(
        &mut self,
        body: &mut Body,
        slots: &Slots,
        graph: &FlowGraph,
        dominators: &Dominators,
    ) -> SecondaryMap<BlockId, Vec<(usize, InstId)>> {
        let frontiers = dominance_frontiers(graph, dominators);
        let mut phis: SecondaryMap<BlockId, Vec<(usize, InstId)>> = SecondaryMap::new();
        for (index, slot) in slots.all.iter().enumerate().filter(|(_, slot)| slot.crosses_blocks) {
            let Instruction { name, span, .. } = body.instructions[slot.alloca];
            let name = name.map(|name| self.variable_name(name));
            let (mut pending, mut placed) = (slot.stored_in.clone(), HashSet::new());
            while let Some(block) = pending.pop() {
                for &join in frontiers[block].iter().filter(|&&join| placed.insert(join)) {
                    phis[join].push((
                        index,
                        body.instructions.push(Instruction { name, ..Instruction::new(Op::Phi, slot.ty, span) }),
                    ));
                    pending.push(join);
                }
            }
        }
        for (block, new) in phis.iter() {
            body.blocks[block].instructions.splice(0..0, new.iter().map(|&(_, phi)| phi));
        }
        phis
    }

    /// Clang calls the slot of parameter `n` `n.addr`.
    fn variable_name(&mut self, slot: Name) -> Name {
        let stem = self
            .module
            .name(slot)
            .strip_suffix(".addr")
            .filter(|stem| !stem.is_empty())
            .map(alloc::string::String::from);
        stem.map_or(slot, |stem| Name::Text(self.module.symbols.intern(stem)))
    }

    /// Walks the dominator tree with each slot's current value. Gives the value of each load.
    fn rename(
        &mut self,
        body: &mut Body,
        slots: &Slots,
        phis: &SecondaryMap<BlockId, Vec<(usize, InstId)>>,
        graph: &FlowGraph,
        dominators: &Dominators,
    ) -> Replacements {
        enum Step {
            Enter(BlockId),
            Restore(usize, Value),
        }
        let mut current: Vec<Value> =
            slots.all.iter().map(|slot| Value::Const(self.module.constant(slot.ty, ConstantKind::Undef))).collect();
        let (mut loads, mut steps) = (Replacements::default(), Vec::from([Step::Enter(BlockId::ENTRY)]));
        while let Some(step) = steps.pop() {
            let block = match step {
                Step::Enter(block) => block,
                Step::Restore(slot, value) => {
                    current[slot] = value;
                    continue;
                }
            };
            for &(slot, phi) in &phis[block] {
                steps.push(Step::Restore(slot, core::mem::replace(&mut current[slot], Value::Inst(phi))));
            }
            for (id, inst) in body.instructions_in(block) {
                match (slots.of[id], &inst.op) {
                    (Some(slot), Op::Load(_)) => loads.insert(id, current[slot]),
                    (Some(slot), Op::Store(_)) => {
                        steps.push(Step::Restore(slot, core::mem::replace(&mut current[slot], inst.operands[0].value)))
                    }
                    _ => {}
                }
            }
            for &(slot, phi) in graph.successors(block).iter().flat_map(|&next| &phis[next]) {
                let phi = &mut body.instructions[phi];
                phi.operands.push(Operand { value: current[slot], ty: phi.ty, span: phi.span });
                phi.blocks.push(BlockRef { block, span: phi.span });
            }
            steps.extend(dominators.children(block).iter().rev().map(|&child| Step::Enter(child)));
        }
        loads
    }
}

/// After Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
fn dominance_frontiers(graph: &FlowGraph, dominators: &Dominators) -> SecondaryMap<BlockId, Vec<BlockId>> {
    let mut frontiers: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    for join in graph.blocks() {
        for &predecessor in graph.predecessors(join) {
            let mut runner = Some(predecessor);
            while let Some(block) =
                runner.filter(|&block| runner != dominators.immediate(join) && frontiers[block].last() != Some(&join))
            {
                frontiers[block].push(join);
                runner = dominators.immediate(block);
            }
        }
    }
    frontiers
}
