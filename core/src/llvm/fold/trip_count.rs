//! Finds how often a loop runs by running it on what is constant. That needs no pattern for its counter.

use super::Folder;
use super::edit;
use super::propagate::Knowledge;
use crate::llvm::ir::*;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

pub(super) struct Trips {
    /// How often the header runs at most.
    pub count: usize,
    /// Some thread may leave before the last trip.
    pub may_leave_early: bool,
}

impl Folder<'_> {
    /// `blocks` are those of a reducible cycle, in reverse post-order, so the header is first.
    pub(super) fn count_trips(&mut self, body: &Body, blocks: &[BlockId], most: usize) -> Option<Trips> {
        let header = blocks[0];
        let positions: HashMap<BlockId, usize> = blocks.iter().copied().zip(0..).collect();
        let header_values = |folder: &mut Self,
                             values: &HashMap<InstId, Knowledge>,
                             comes_from: &dyn Fn(BlockId) -> bool|
         -> Vec<_> {
            edit::phis(body, header).map(|(id, phi)| (id, folder.transfer(phi, known_in(values), comes_from))).collect()
        };
        let mut start = header_values(self, &HashMap::new(), &|from| !positions.contains_key(&from));
        let mut may_leave_early = false;
        for count in 1..=most {
            let mut values: HashMap<InstId, Knowledge> = start.iter().copied().collect();
            let edges = self.run_trip(body, blocks, &positions, &mut values)?;
            if edges.iter().all(|&(_, to)| to != header) {
                return Some(Trips { count, may_leave_early });
            }
            may_leave_early |= edges.iter().any(|(_, to)| !positions.contains_key(to));
            let next = header_values(self, &values, &|from| edges.contains(&(from, header)));
            if core::mem::replace(&mut start, next) == start {
                break;
            }
        }
        None
    }

    /// The edges that one trip may take. There is no answer if an inner cycle can be entered from below.
    fn run_trip(
        &mut self,
        body: &Body,
        blocks: &[BlockId],
        positions: &HashMap<BlockId, usize>,
        values: &mut HashMap<InstId, Knowledge>,
    ) -> Option<HashSet<(BlockId, BlockId)>> {
        let (mut edges, mut reached) = (HashSet::new(), HashSet::<_>::from([blocks[0]]));
        for (position, &block) in blocks.iter().enumerate() {
            if !reached.contains(&block) {
                continue;
            }
            for (id, inst) in body.instructions_in(block).filter(|(_, inst)| position > 0 || inst.op != Op::Phi) {
                let heads_inner_cycle =
                    inst.op == Op::Phi && inst.blocks.iter().any(|from| positions.get(&from.block) >= Some(&position));
                let value = match heads_inner_cycle {
                    true => Knowledge::Varies,
                    false => self.transfer(inst, known_in(values), |from| edges.contains(&(from, block))),
                };
                values.insert(id, value);
                for target in self.possible_targets(inst, known_in(values)) {
                    edges.insert((block, target.block));
                    if reached.insert(target.block)
                        && positions.get(&target.block).is_some_and(|&earlier| earlier < position)
                    {
                        return None;
                    }
                }
            }
        }
        Some(edges)
    }
}

/// What comes from outside the loop is not constant, or it would have been replaced.
fn known_in(values: &HashMap<InstId, Knowledge>) -> impl Fn(Value) -> Knowledge {
    |value| Knowledge::of(value, |id| values.get(&id).copied().unwrap_or(Knowledge::Varies))
}
