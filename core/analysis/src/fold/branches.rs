//! Branches that always go one way, and the blocks that are left over.

use super::Folder;
use super::edit;
use super::propagate::LatticeValue;
use cranelift_entity::SecondaryMap;
use warplens_flow::cfg::FlowGraph;
use warplens_llvm::ir::*;

impl Folder<'_> {
    pub(super) fn fold_branches(&mut self, body: &mut Body) -> bool {
        let mut changed = false;
        for block in body.blocks.keys() {
            let Some(last) = edit::terminator_mut(body, block) else { continue };
            if !matches!(last.op, Op::Br | Op::Switch) || last.operands.is_empty() {
                continue;
            }
            let targets = self.possible_targets(last, |value| LatticeValue::of(value, |_| LatticeValue::Overdefined));
            if let Some(&only) = targets.first()
                && targets.iter().all(|other| other.block == only.block)
            {
                (last.op, last.blocks) = (Op::Br, [only].into());
                last.operands.clear();
                last.attachments
                    .retain(|attachment| matches!(&self.module.symbols[attachment.kind], b"dbg" | b"llvm.loop"));
                changed = true;
            }
        }
        if changed {
            edit::prune(body);
        }
        changed
    }

    /// Appends a block to its only predecessor, if that has no other successor.
    pub(super) fn merge_blocks(&mut self, body: &mut Body) -> bool {
        let graph = FlowGraph::new(body);
        let mut merged_into: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        for &block in graph.reverse_post_order() {
            while let Some(next) = jump_target(body, block)
                && graph.predecessors(next).len() == 1
                && self.can_follow(body, next)
            {
                let tail = core::mem::take(&mut body.blocks[next].instructions);
                body.blocks[block].instructions.pop();
                body.blocks[block].instructions.extend(tail);
                merged_into[next] = Some(block);
            }
        }
        if merged_into.values().all(Option::is_none) {
            return false;
        }
        for mention in body.instructions.values_mut().flat_map(|inst| &mut inst.blocks) {
            mention.block = merged_into[mention.block].unwrap_or(mention.block);
        }
        edit::arrange(body, graph.blocks().filter(|&block| merged_into[block].is_none()));
        true
    }

    /// Phis and loop intrinsics must stay at the top of a block.
    fn can_follow(&self, body: &Body, block: BlockId) -> bool {
        body.instructions_in(block).all(|(_, inst)| inst.op != Op::Phi && self.parent_token(inst).is_none())
    }

    /// Sends branches past blocks that only jump on.
    ///
    /// Such a block may be where threads meet again, so a function with convergent calls keeps them.
    pub(super) fn skip_empty_blocks(&mut self, body: &mut Body) -> bool {
        if body.walk().any(|(.., inst)| self.module.is_convergent(inst)) {
            return false;
        }
        let mut shortcuts: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        // In post-order, a whole chain of them is passed at once.
        for &block in FlowGraph::new(body).reverse_post_order().iter().rev() {
            let is_bare = |(_, inst): (_, &Instruction)| {
                inst.op == Op::Br && inst.attachments.iter().all(|each| &self.module.symbols[each.kind] == b"dbg")
            };
            if let Some(next) = jump_target(body, block)
                && body.instructions_in(block).all(is_bare)
            {
                let end = shortcuts[next].unwrap_or(next);
                if end != block && edit::phis(body, end).next().is_none() {
                    shortcuts[block] = Some(end);
                }
            }
        }
        let mut changed = false;
        for block in body.blocks.keys() {
            let branch = edit::terminator_mut(body, block).filter(|last| matches!(last.op, Op::Br | Op::Switch));
            for target in branch.into_iter().flat_map(|branch| &mut branch.blocks) {
                if let Some(next) = shortcuts[target.block] {
                    (target.block, changed) = (next, true);
                }
            }
        }
        if changed {
            edit::prune(body);
        }
        changed
    }
}

fn jump_target(body: &Body, block: BlockId) -> Option<BlockId> {
    body.terminator(block).filter(|last| last.op == Op::Br && last.operands.is_empty()).map(|jump| jump.blocks[0].block)
}
