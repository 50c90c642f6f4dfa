//! Gives the warps their turns, round after round.

use super::watchdog::Livelock;
use super::{Machine, Outcome, Path};
use crate::bits::{Mask, mix};
use alloc::vec::Vec;
use core::ops::Range;
use warplens_protocol::options::Order;
use warplens_protocol::report::run::Ending;

/// A path is preempted after this many back edges, so that no loop keeps the others from running.
const BACK_EDGES_PER_TURN: u32 = 64;
/// Rounds in which paths poll, before that counts as spinning though something still changes.
const POLLING_ROUNDS: u32 = 256;

/// What has happened in the turn of the warp at hand, and in the round.
#[derive(Default)]
pub(crate) struct Turn {
    pub back_edges: u32,
    /// The path has read a flag that holds what it held before.
    pub is_polling: bool,
    /// The path lets the others go first after the operation at hand.
    pub is_preempted: bool,
    /// In this round, some path did more than wait and poll.
    pub is_busy: bool,
    /// In this round, some path polled in vain.
    has_polled: bool,
    /// Of the shuffled order.
    seed: u64,
    warps: Vec<usize>,
}

impl Machine<'_> {
    pub(super) fn run_grid(&mut self) -> Outcome {
        let (mut idle_rounds, mut polling_rounds) = (0, 0);
        loop {
            self.start_clusters()?;
            if self.residents.running.is_empty() {
                return Ok(());
            }
            (self.turn.is_busy, self.turn.has_polled) = (false, false);
            let has_ended = self.run_round()?;
            idle_rounds = if self.turn.is_busy { 0 } else { idle_rounds + 1 };
            polling_rounds = if has_ended { 0 } else { polling_rounds + u32::from(self.turn.has_polled) };
            match self.check_livelock() {
                Livelock::Suspected if self.yield_at_joins(0..self.warps.len(), false) => {}
                Livelock::Suspected | Livelock::Confirmed if self.widen() => {}
                Livelock::Suspected | Livelock::Confirmed => return self.endless_loop(),
                Livelock::NotSeen if idle_rounds % POLLING_ROUNDS == POLLING_ROUNDS - 1 => {
                    self.yield_at_joins(0..self.warps.len(), false);
                }
                Livelock::NotSeen => {}
            }
            if polling_rounds == POLLING_ROUNDS {
                polling_rounds = 0;
                self.widen();
            }
        }
    }

    /// Says whether a cluster has ended.
    fn run_round(&mut self) -> Outcome<bool> {
        let (count, mut kept) = (self.residents.running.len(), 0);
        for position in 0..count {
            let cluster = self.residents.running[position];
            if self.run_cluster(cluster)? {
                self.residents.running[kept] = cluster;
                kept += 1;
            } else {
                self.residents.retire(cluster);
                self.progress.has_changed_memory = true;
            }
        }
        self.residents.running.truncate(kept);
        Ok(kept < count)
    }

    /// Gives each warp a turn, and says whether any is left.
    fn run_cluster(&mut self, cluster: usize) -> Outcome<bool> {
        let (warps, effort_before) = (self.warps_of_cluster(cluster), self.progress.effort);
        self.line_up(warps.clone());
        while let Some(warp) = self.turn.warps.pop() {
            self.turn_to(warp);
            self.run_warp()?;
        }
        if self.warps[warps.clone()].iter().all(|warp| warp.alive() == 0) {
            return Ok(false);
        }
        // Only a thread of the cluster can end a wait at one of its barriers.
        if self.progress.effort == effort_before && !self.yield_at_joins(warps, true) {
            return self.deadlock(cluster);
        }
        Ok(true)
    }

    /// The last in the line goes first.
    fn line_up(&mut self, warps: Range<usize>) {
        let turn = &mut self.turn;
        turn.warps.extend(warps);
        match self.setup.grid.order {
            Order::Forward => turn.warps.reverse(),
            Order::Backward => {}
            Order::Shuffled => {
                for last in 1..turn.warps.len() {
                    turn.seed = mix(turn.seed, 1);
                    turn.warps.swap(last, (turn.seed >> 32) as usize % (last + 1));
                }
            }
        }
    }

    /// Lets lanes leave a join without the others, and says whether any did. From sm_70 on, each thread is sure to make
    /// forward progress. In lockstep they go on only if no other lane of the warp is left.
    fn yield_at_joins(&mut self, warps: Range<usize>, is_stuck: bool) -> bool {
        let mut any = false;
        for warp in warps {
            if !self.setup.program.is_lockstep || is_stuck && self.warps[warp].paths.is_empty() {
                self.turn_to(warp);
                any |= self.yield_at_join();
            }
        }
        any
    }

    /// Each path runs until it waits, polls in vain, or is preempted.
    fn run_warp(&mut self) -> Outcome {
        let mut had_turn = 0;
        (self.turn.back_edges, self.turn.is_polling) = (0, false);
        while let Some(path) = self.next_path(had_turn) {
            let back_edges = self.turn.back_edges;
            self.run_path(path)?;
            let turn = &mut self.turn;
            let has_looped =
                turn.back_edges > back_edges && (turn.is_polling || turn.back_edges >= BACK_EDGES_PER_TURN);
            if has_looped || turn.is_preempted {
                turn.is_busy |= !turn.is_polling;
                turn.has_polled |= turn.is_polling;
                (turn.back_edges, turn.is_polling, turn.is_preempted) = (0, false, false);
                had_turn |= path.mask;
            }
        }
        Ok(())
    }

    fn next_path(&mut self, had_turn: Mask) -> Option<Path> {
        let paths = &mut self.warps[self.warp].paths;
        let position = paths.iter().rposition(|path| path.waits_since.is_none() && path.mask & had_turn == 0)?;
        // In lockstep the paths are a stack, of which only the top can run.
        if self.setup.program.is_lockstep && position + 1 != paths.len() {
            return None;
        }
        Some(paths.remove(position))
    }

    /// After an operation that other threads can see, a shuffled run lets them go first.
    pub(super) fn offer_turn(&mut self) {
        self.turn.is_preempted = self.setup.grid.order == Order::Shuffled && !self.turn.is_polling;
    }

    fn run_path(&mut self, path: Path) -> Outcome {
        self.path = path;
        let (lanes, is_traced) = (u64::from(path.mask.count_ones()), self.is_traced());
        for op in &self.code_of(path.frame).ops[path.pc as usize..] {
            if self.progress.effort >= self.progress.next_report || self.totals.steps >= self.setup.max_steps {
                self.site = op.site;
                self.check_limits()?;
            }
            self.progress.effort += 1;
            let outcome = self.execute(op);
            if op.ends_site || outcome.is_err() {
                self.counts.visit(op.site, lanes);
            }
            if op.is_step || outcome.is_err() {
                self.totals.steps += 1;
                self.totals.lane_steps += lanes;
                let block = &mut self.blocks[self.slot];
                block.steps += 1;
                self.totals.block_steps = self.totals.block_steps.max(block.steps.into());
                if is_traced && self.record_step(op.site) {
                    outcome?;
                    return Err(Ending::Paused);
                }
            }
            if !outcome? {
                break;
            }
            self.path.pc += 1;
            if self.turn.is_preempted && op.is_step {
                self.resume(path.frame, self.path.pc, path.mask);
                break;
            }
        }
        Ok(())
    }
}
