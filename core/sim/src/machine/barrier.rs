//! The barriers of a block.

use super::observe::Operation;
use super::races::Knowledge;
use super::{Event, Machine, Outcome, Path};
use crate::bits::{MAX_LANES, Mask, first_lane, lanes_where, like_first};
use crate::code::{Barrier, Kind};
use alloc::format;
use warplens_gpu::{BarrierReduction, WARP_SIZE};
use warplens_llvm::ir::MAX_THREADS_IN_BLOCK;

const COUNT: u64 = 16;
const MAX_WARPS: usize = MAX_THREADS_IN_BLOCK as usize / WARP_SIZE;

/// One barrier, from its first arrival until it completes.
pub(crate) struct BarrierState {
    number: u64,
    first: Arrival,
    /// By warp.
    pub arrived: [Mask; MAX_WARPS],
    /// Those of them that wait.
    waiting: [Mask; MAX_WARPS],
    /// By warp, the step and the site of its last arrival.
    places: [(u32, u32); MAX_WARPS],
    /// The threads that brought a predicate, and those whose predicate is true.
    votes: (u32, u32),
    /// What the arrivals released, if it waits for a count of threads and not for the block.
    knowledge: Knowledge,
}

#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(super) event: Event,
    /// Tells apart the calls of a function that holds the barrier.
    pub context: u64,
    /// The innermost of them.
    pub call: Option<u32>,
    count: Option<u64>,
    /// Every thread of the block must come to this very place.
    is_strict: bool,
}

impl Machine<'_> {
    pub(super) fn barrier(&mut self, barrier: &Barrier) -> Outcome {
        self.check_missing_lanes();
        let (number, count) = self.barrier_operands(barrier)?;
        // Otherwise the barrier gathers the lanes itself, in whichever groups they come.
        if self.setup.program.is_lockstep || self.code_of(self.path.frame).has_tokens {
            self.observe_meeting(Operation::Barrier, self.mask);
        }
        let (id, mask, frame) = (self.warp_id(), self.mask, self.frame());
        let call = frame.caller.map(|(caller, pc)| self.code_of(caller).ops[pc as usize].site);
        let is_strict = barrier.is_aligned && count.is_none();
        let arrival = Arrival { event: self.event(mask), context: frame.context, call, count, is_strict };
        let position = self.barrier_in_use(number, arrival);
        self.check_arrival(position, arrival, barrier.is_aligned)?;
        // In lockstep, hardware counts warps.
        let counted = if self.setup.program.is_lockstep { self.warps[self.warp].alive() } else { mask };
        if counted != mask {
            self.skipped_barrier(arrival, self.threads_of(id.warp, counted & !mask).collect(), false);
        }
        let mut true_votes = 0;
        if let Some((_, predicate, _)) = barrier.reduction {
            self.need_defined(predicate, "this barrier counts it")?;
            true_votes = lanes_where(mask, |lane| self.values(predicate)[lane] != 0).count_ones();
        }
        let state = &mut self.blocks[self.slot].barriers[position];
        state.votes = (state.votes.0 + mask.count_ones(), state.votes.1 + true_votes);
        state.arrived[id.warp] |= counted;
        state.places[id.warp] = (arrival.event.step, self.site);
        if state.first.count.is_some() {
            self.races.order.arrive(&mut state.knowledge, id, mask);
        }
        if barrier.waits {
            state.waiting[id.warp] |= mask;
            self.wait();
        } else {
            self.resume(self.path.frame, self.path.pc + 1, self.path.mask);
            self.offer_turn();
        }
        self.complete_barriers();
        Ok(())
    }

    /// The number and the count. Lanes that name other ones than the first lane does come later, if they may.
    fn barrier_operands(&mut self, barrier: &Barrier) -> Outcome<(u64, Option<u64>)> {
        let mut alike = self.mask;
        for register in barrier.count.into_iter().chain([barrier.number]) {
            self.need_defined(register, "this barrier depends on it")?;
            alike = like_first(alike, self.values(register));
        }
        let others = self.mask & !alike;
        if others != 0 && (barrier.is_aligned || self.setup.program.is_lockstep) {
            return self.bad_barrier("are one warp, and named different barriers or counts", None);
        } else if others != 0 {
            let Path { frame, pc, .. } = self.path;
            self.resume(frame, pc, others);
            (self.mask, self.path.mask) = (alike, self.path.mask & !others);
        }
        let lane = first_lane(alike);
        let (number, count) = (self.values(barrier.number)[lane], barrier.count.map(|it| self.values(it)[lane]));
        if number >= COUNT {
            return self.undefined("a barrier whose number is not from 0 to 15");
        } else if count.is_some_and(|count| count == 0 || count % WARP_SIZE as u64 != 0) {
            return self.undefined("a barrier whose count of threads is not a multiple of 32");
        }
        Ok((number, count))
    }

    /// Its position among the block's.
    fn barrier_in_use(&mut self, number: u64, first: Arrival) -> usize {
        let barriers = &mut self.blocks[self.slot].barriers;
        barriers.iter().position(|state| state.number == number).unwrap_or_else(|| {
            let (none, places, knowledge) = ([0; MAX_WARPS], [(0, 0); MAX_WARPS], Knowledge::default());
            barriers.push(BarrierState {
                number,
                first,
                arrived: none,
                waiting: none,
                places,
                votes: (0, 0),
                knowledge,
            });
            barriers.len() - 1
        })
    }

    /// Compares an arrival with the earlier ones at the same barrier.
    fn check_arrival(&mut self, position: usize, arrival: Arrival, is_aligned: bool) -> Outcome {
        let (state, warp) = (&self.block().barriers[position], arrival.event.warp);
        let (first, (step, site)) = (state.first, state.places[warp]);
        let own = Event { step, site, lanes: state.arrived[warp], ..arrival.event };
        let whole_block = (self.residents.warps_in_block * self.setup.grid.warp_size) as u64;
        let [count, earlier_count] = [arrival, first].map(|it| it.count.unwrap_or(whole_block));
        if count != earlier_count {
            let did = format!("expected {count} threads at a barrier where others expected {earlier_count}");
            return self.bad_barrier(&did, Some(first.event));
        } else if own.lanes & self.mask != 0 && !(self.setup.program.is_lockstep && arrival.is_strict) {
            return self.bad_barrier("arrived at this barrier again before it had completed", Some(own));
        } else if arrival.is_strict && first.is_strict {
            if (first.event.site, first.context) != (self.site, arrival.context) {
                self.different_barriers(first, arrival);
            }
        } else if is_aligned && own.lanes != 0 && own.site != self.site {
            return self.bad_barrier("came to another aligned barrier than the rest of their warp", Some(own));
        }
        Ok(())
    }

    /// As on hardware, a barrier does not wait for threads that have exited.
    pub(super) fn complete_barriers(&mut self) {
        for position in (0..self.block().barriers.len()).rev() {
            let state = &self.block().barriers[position];
            let mut warps = self.warps[self.warps_of(self.slot)].iter().zip(state.arrived);
            let is_complete = match state.first.count {
                None => warps.all(|(warp, arrived)| warp.alive() & !arrived == 0),
                Some(count) => {
                    let whole_warps = warps.filter(|(warp, arrived)| *arrived != 0 && warp.alive() & !arrived == 0);
                    (whole_warps.count() * self.setup.grid.warp_size) as u64 >= count
                }
            };
            if is_complete {
                let state = self.blocks[self.slot].barriers.swap_remove(position);
                self.complete(&state);
            }
        }
    }

    fn complete(&mut self, state: &BarrierState) {
        let (first, warps) = (state.first, self.warps_of(self.slot));
        if first.is_strict && self.warps[warps.clone()].iter().any(|warp| warp.exited != 0) {
            self.skipped_barrier(first, self.exited_threads(), true);
        }
        if first.count.is_none() {
            self.races.synchronize_block(self.slot);
        }
        self.progress.effort += warps.len() as u64;
        for (warp, waiting) in warps.zip(state.waiting) {
            if first.count.is_some() {
                let id = self.id_of(warp);
                self.races.order.depart(&state.knowledge, id, waiting);
            }
            for position in 0..self.warps[warp].paths.len() {
                let path = self.warps[warp].paths[position];
                if let Some(Kind::Barrier(Barrier { reduction: Some((reduction, _, to)), .. })) = self.waits_in(&path) {
                    let (all, true_votes) = state.votes;
                    let result = match reduction {
                        BarrierReduction::Popc => true_votes.into(),
                        BarrierReduction::And => (true_votes == all).into(),
                        BarrierReduction::Or => (true_votes != 0).into(),
                    };
                    self.frames[path.frame].set(*to, path.mask & waiting, &[result; MAX_LANES]);
                }
            }
            self.wake(warp, waiting);
        }
        self.turn.is_busy = true;
    }
}
