//! Where lanes that have parted meet again: an order of the blocks for code with tokens, post-dominators for the rest.

use crate::cfg::{BlockId, Cfg, CycleId, Cycles, Dominators, FlowGraph};
use crate::llvm::ir::{Body, Op};
use alloc::vec;
use alloc::vec::Vec;
use cranelift_entity::EntityRef;

struct Edges(Vec<Vec<BlockId>>);

impl Cfg for Edges {
    fn block_count(&self) -> usize {
        self.0.len()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.0[block.index()].iter().copied()
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Block(BlockId),
    /// After the last block of a cycle, where its back edges gather.
    EndOf(CycleId),
}

/// The reachable blocks with each cycle in one piece, such that only the edge from its end to its header leads back.
///
/// A token is used in no cycle that lacks its definition, except by that cycle's heart. So a lane that will yet come to
/// a use with the same token is always at an earlier place, and it is enough to wait for those.
pub fn places(body: &Body, cycles: &Cycles) -> Vec<Place> {
    // Searching the last successor first puts `then` before `else`.
    let mirrored =
        body.blocks.keys().map(|block| body.successors(block).collect::<Vec<_>>().into_iter().rev().collect());
    let level = |cycle: Option<CycleId>| cycle.map_or(0, |cycle| cycle.index() + 1);
    let mut levels: Vec<Vec<Place>> = vec![Vec::new(); cycles.len() + 1];
    for &block in FlowGraph::new(&Edges(mirrored.collect())).reverse_post_order() {
        let (mut place, mut around) = (Place::Block(block), cycles.innermost(block));
        loop {
            levels[level(around)].push(place);
            let Some(new) = around.filter(|_| levels[level(around)].len() == 1) else { break };
            (place, around) = (Place::EndOf(new), cycles.parent(new));
        }
    }
    // From the back, so that a cycle's end comes out first and its contents then take its place.
    let (mut pending, mut reversed) = (core::mem::take(&mut levels[0]), Vec::new());
    while let Some(place) = pending.pop() {
        reversed.push(place);
        if let Place::EndOf(cycle) = place {
            pending.append(&mut levels[level(Some(cycle))]);
        }
    }
    reversed.reverse();
    reversed
}

/// Each block's immediate post-dominator. Paths that end in `unreachable` count only for a block that has no others.
pub fn post_dominators(body: &Body, graph: &FlowGraph) -> Vec<Option<BlockId>> {
    // The reversed graph starts at a common exit, so each block moves up by one.
    let shifted = |block: &BlockId| BlockId::new(block.index() + 1);
    let towards = |end: Op| {
        let ends = graph.blocks().filter(|&block| body.terminator(block).is_some_and(|last| last.op == end));
        let others = graph.blocks().map(|block| graph.predecessors(block).iter().map(shifted).collect());
        let rows = core::iter::once(ends.map(|block| shifted(&block)).collect()).chain(others);
        Dominators::new(&FlowGraph::new(&Edges(rows.collect())))
    };
    let trees = [towards(Op::Ret), towards(Op::Unreachable)];
    let of = |block| trees.iter().find_map(|tree| tree.immediate(shifted(&block)))?.index().checked_sub(1);
    graph.blocks().map(|block| of(block).map(BlockId::new)).collect()
}
