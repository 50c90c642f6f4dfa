//! How the lanes of a warp diverge and reconverge.
//!
//! Without tokens, a divergent branch sets up a join at its immediate post-dominator. With tokens, lanes stop at
//! each block and at each use of a token until no others of the call are at an earlier place.

use super::frame::Join;
use super::{Machine, Outcome, Path};
use crate::bits::{Mask, first_lane, lanes_where, like_first};
use crate::code::{Code, Kind, RETURN, Register};
use crate::memory::function_at;
use alloc::vec;
use alloc::vec::Vec;
use warplens_protocol::options::Order;

impl<'a> Machine<'a> {
    pub(super) fn code_of(&self, frame: usize) -> &'a Code {
        &self.setup.program.functions[self.frames[frame].function]
    }

    pub(super) fn resume(&mut self, frame: usize, pc: u32, mask: Mask) {
        let (mut frame, mut pc) = (frame, pc);
        if let Some((caller, call)) = self.frames[frame].caller
            && pc == RETURN
        {
            self.leave(frame, mask);
            (frame, pc) = (caller, call + 1);
        }
        self.warps[self.warp].paths.push(Path { mask, frame, pc, waits_since: None });
    }

    fn leave(&mut self, index: usize, mask: Mask) {
        let frame = &mut self.frames[index];
        frame.inside &= !mask;
        frame.joins.iter_mut().for_each(|join| join.expected &= !mask);
        if frame.inside == 0 {
            self.close_frame(index);
        }
    }

    /// Lanes of the frame at hand come to the start of a block, or return.
    fn arrive(&mut self, pc: u32, mut mask: Mask) {
        let index = self.path.frame;
        if self.code_of(index).has_tokens {
            return if mask == self.frame().inside { self.resume(index, pc, mask) } else { self.park(pc, mask) };
        }
        let all = mask;
        for join in self.frames[index].joins.iter_mut().rev().filter(|join| join.pc == pc) {
            join.arrived |= mask & join.expected;
            mask &= !join.expected;
        }
        if mask != 0 {
            self.resume(index, pc, mask);
        }
        if mask != all {
            self.complete_joins(index);
        }
    }

    fn park(&mut self, pc: u32, mask: Mask) {
        let joins = &mut self.frame_mut().joins;
        match joins.iter_mut().find(|join| join.pc == pc) {
            Some(join) => join.arrived |= mask,
            None => joins.push(Join { pc, expected: 0, arrived: mask }),
        }
        self.complete_joins(self.path.frame);
    }

    /// Sends on the lanes that have nobody left to wait for.
    fn complete_joins(&mut self, index: usize) {
        if self.code_of(index).has_tokens {
            let frame = &self.frames[index];
            let earliest = (0..frame.joins.len()).min_by_key(|&position| frame.joins[position].pc);
            if let Some(earliest) = earliest
                && parked(&frame.joins, 0) == frame.inside
            {
                let Join { pc, arrived, .. } = self.frames[index].joins.remove(earliest);
                self.resume(index, pc, arrived);
            }
            return;
        }
        while let Some(whole) = self.frames[index].joins.iter().rposition(|it| it.arrived == it.expected) {
            let Join { pc, arrived, .. } = self.frames[index].joins.remove(whole);
            if arrived != 0 {
                self.resume(index, pc, arrived);
            }
        }
    }

    /// Lets the lanes that wait at the innermost join go on alone. Says whether there were any.
    pub(super) fn yield_at_join(&mut self) -> bool {
        for index in self.warps[self.warp].frames.clone().into_iter().rev() {
            let (code, joins) = (self.code_of(index), &self.frames[index].joins);
            let mut waiting: Vec<usize> = (0..joins.len()).rev().filter(|&it| joins[it].arrived != 0).collect();
            if code.has_tokens {
                waiting.sort_unstable_by_key(|&position| joins[position].pc);
            }
            let Some(position) = waiting.into_iter().find(|&it| !self.is_bound_by_token(index, joins[it])) else {
                continue;
            };
            let joins = &mut self.frames[index].joins;
            let Join { pc, expected, arrived } = joins[position];
            joins[position] = Join { pc, expected: expected & !arrived, arrived: 0 };
            joins.retain(|join| join.expected | join.arrived != 0);
            match code.ops.get(pc as usize).map(|op| &op.kind) {
                Some(&Kind::Converge(token)) => self.split_by_token(index, pc, arrived, token),
                _ => self.resume(index, pc, arrived),
            }
            return true;
        }
        false
    }

    /// Whether these lanes stand at the use of a token that other lanes hold and may still bring here.
    fn is_bound_by_token(&self, index: usize, join: Join) -> bool {
        let (code, frame, warp) = (self.code_of(index), &self.frames[index], &self.warps[self.warp]);
        let Some(&Kind::Converge(token)) = code.ops.get(join.pc as usize).map(|op| &op.kind) else { return false };
        let tokens = frame.values(token);
        let holds_same = |lane: usize| {
            tokens[lane] & join.arrived != 0 && tokens[first_lane(tokens[lane] & join.arrived)] == tokens[lane]
        };
        let others = lanes_where(frame.inside & !join.arrived, holds_same);
        let running = warp.paths.iter().filter(|path| path.frame == index).map(|path| (path.pc, path.mask));
        let calling = warp.frames.iter().map(|&callee| &self.frames[callee]).filter_map(|callee| {
            callee.caller.filter(|&(caller, _)| caller == index).map(|(_, pc)| (pc, callee.inside))
        });
        let places = running.chain(calling).chain(frame.joins.iter().map(|it| (it.pc, it.arrived)));
        reaches(code, places.filter(|&(_, mask)| mask & others != 0).map(|(pc, _)| pc).collect(), join.pc, token)
    }

    pub(super) fn converge(&mut self, token: Register) {
        let (Path { mask, frame: index, pc, .. }, frame) = (self.path, self.frame());
        if mask | parked(&frame.joins, pc + 1) == frame.inside {
            self.split_by_token(index, pc, mask, token)
        } else {
            self.park(pc, mask)
        }
    }

    fn split_by_token(&mut self, frame: usize, pc: u32, mut mask: Mask, token: Register) {
        let first_new = self.warps[self.warp].paths.len();
        while mask != 0 {
            let same = like_first(mask, self.frames[frame].values(token));
            self.warps[self.warp].paths.insert(first_new, Path { mask: same, frame, pc: pc + 1, waits_since: None });
            mask &= !same;
        }
    }

    pub(super) fn take_edge(&mut self, edge: u32, mask: Mask) {
        let edge = &self.code_of(self.path.frame).edges[edge as usize];
        let frame = self.path.frame;
        edge.moves.iter().for_each(|&(to, from)| self.copy((frame, to), (frame, from), mask));
        self.progress.effort += edge.moves.len() as u64;
        if edge.target <= self.path.pc {
            self.turn.back_edges += 1;
            self.progress.last_loop = (self.event(mask), self.warp);
        }
        self.arrive(edge.target, mask);
    }

    /// `ways` holds each edge that is taken, with its lanes. The first runs first, unless the order is backward.
    pub(super) fn branch(&mut self, ways: &[(u32, Mask)], join: Option<u32>) {
        let mask = self.mask;
        self.count_branch(ways.len() > 1);
        if let Some(pc) = join
            && ways.len() > 1
        {
            let joins = &mut self.frame_mut().joins;
            let expected = joins.iter().filter(|it| it.pc == pc).fold(0, |lanes, it| lanes | it.expected);
            if mask & !expected != 0 {
                joins.push(Join { pc, expected: mask & !expected, arrived: 0 });
            }
        }
        if self.setup.grid.order == Order::Backward && !self.setup.program.is_lockstep {
            ways.iter().for_each(|&(edge, mask)| self.take_edge(edge, mask));
        } else {
            ways.iter().rev().for_each(|&(edge, mask)| self.take_edge(edge, mask));
        }
    }

    /// Lanes that hold different addresses call one after another.
    pub(super) fn call(&mut self, callee: Register, from: &[Register], results: u32) -> Outcome {
        self.need_defined(callee, "it is called here")?;
        let (path, mut left) = (self.path, self.mask);
        while left != 0 {
            self.mask = like_first(left, self.values(callee));
            left &= !self.mask;
            let functions = &self.setup.program.functions;
            let function = function_at(self.values(callee)[first_lane(self.mask)]).filter(|&it| it < functions.len());
            let Some(function) = function else { return self.undefined("a call through a pointer to no function") };
            if (functions[function].parameter_registers as usize, functions[function].results) != (from.len(), results)
            {
                return self.undefined("a call of a function that has another type");
            }
            let (index, mask) = (self.open_frame(function, Some((path.frame, path.pc)))?, self.mask);
            self.pass(path.frame, from, index, 1);
            if !functions[function].has_tokens {
                self.frames[index].joins.push(Join { pc: RETURN, expected: mask, arrived: 0 });
            }
            self.resume(index, 0, mask);
        }
        Ok(())
    }

    fn pass(&mut self, source: usize, from: &[Register], target: usize, to: Register) {
        for (to, &from) in (to..).zip(from) {
            self.copy((target, to), (source, from), self.mask);
        }
        self.progress.effort += from.len() as u64;
    }

    pub(super) fn return_from_call(&mut self, from: &[Register]) {
        let Some((caller, call)) = self.frame().caller else {
            self.observe_return(from);
            return self.exit();
        };
        if let Kind::Call { to, .. } = self.code_of(caller).ops[call as usize].kind {
            self.pass(self.path.frame, from, caller, to);
        }
        self.arrive(RETURN, self.mask);
    }

    pub(super) fn exit(&mut self) {
        let (mask, mut next) = (self.mask, Some(self.path.frame));
        self.warps[self.warp].exited |= mask;
        if mask != self.path.mask {
            self.resume(self.path.frame, self.path.pc + 1, self.path.mask & !mask);
        }
        while let Some(index) = next {
            self.leave(index, mask);
            self.complete_joins(index);
            next = self.frames[index].caller.map(|(caller, _)| caller);
        }
        self.finish_collectives();
        self.complete_barriers();
        self.complete_cluster_barrier();
        if self.warps[self.warps_of(self.slot)].iter().all(|warp| warp.alive() == 0) {
            self.abandon_copies();
            self.abandon_bulk_copies();
            self.abandon_products();
            self.forget_unfenced();
            if let Some(visit) = self.races.late_visit(self.slot) {
                self.exited_too_early(visit);
            }
        }
    }

    /// Sends on those of the waiting lanes that are done. The ones that are at the same place are together again.
    pub(super) fn wake(&mut self, warp: usize, done: Mask) {
        let paths = &mut self.warps[warp].paths;
        for position in 0..paths.len() {
            let Path { mask, frame, pc, waits_since } = paths[position];
            if waits_since.is_some() && mask & done != 0 {
                paths[position].mask &= !done;
                match paths.iter_mut().find(|it| it.waits_since.is_none() && (it.frame, it.pc) == (frame, pc + 1)) {
                    Some(other) if !self.setup.program.functions[self.frames[frame].function].has_tokens => {
                        other.mask |= mask & done
                    }
                    _ => paths.push(Path { mask: mask & done, frame, pc: pc + 1, waits_since: None }),
                }
            }
        }
        paths.retain(|path| path.mask != 0);
    }
}

/// The lanes that are parked at `first` or later.
fn parked(joins: &[Join], first: u32) -> Mask {
    joins.iter().filter(|join| join.pc >= first).fold(0, |lanes, join| lanes | join.arrived)
}

/// Whether `goal` lies ahead of any of the places, with no new definition of the token on the way.
fn reaches(code: &Code, mut pending: Vec<u32>, goal: u32, token: Register) -> bool {
    let mut seen = vec![false; code.ops.len()];
    let target = |&edge: &u32| code.edges[edge as usize].target;
    while let Some(pc) = pending.pop() {
        if pc == goal {
            return true;
        }
        match seen.get_mut(pc as usize) {
            Some(seen) if !*seen => *seen = true,
            _ => continue,
        }
        match &code.ops[pc as usize].kind {
            Kind::Jump(edge) => pending.push(target(edge)),
            Kind::Branch { edges, .. } => pending.extend(edges.iter().map(target)),
            Kind::Switch { cases, default, .. } => {
                pending.extend(cases.iter().map(|(_, it)| it).chain([default]).map(target))
            }
            Kind::Return(_) | Kind::Unreachable | Kind::Unsupported(_) => {}
            Kind::ActiveMask(defined) if *defined == token => {}
            _ => pending.push(pc + 1),
        }
    }
    false
}
