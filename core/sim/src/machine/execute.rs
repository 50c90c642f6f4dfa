//! Does one operation for the path at hand.

use super::faults::Cause;
use super::frame::Taint;
use super::grid::coordinates;
use super::observe::Operation;
use super::{Machine, Outcome, compute, poison, undefined};
use crate::bits::{Lanes, MAX_LANES, Mask, all_lanes, first_lane, lanes_of, lanes_where};
use crate::bytes::{POISON, Word};
use crate::code::{Function, Kind, Op, Register, Special};
use crate::memory::{STACKS, Space};
use smallvec::SmallVec;
use warplens_gpu::WARP_SIZE;
use warplens_llvm::ir::Flags;

impl Machine<'_> {
    /// Says whether the path goes straight on. If not, its lanes have been put where they belong.
    #[inline]
    pub(super) fn execute(&mut self, op: &Op) -> Outcome<bool> {
        (self.site, self.mask) = (op.site, self.path.mask);
        if let Some(guard) = op.guard {
            self.need_defined(guard, "whether this runs depends on it")?;
            self.mask = self.lanes_with(guard);
            if self.mask == 0 {
                return Ok(true);
            }
        }
        if self.starts_products {
            self.follow_accumulators(&op.kind);
        }
        let mask = self.mask;
        match op.kind {
            Kind::Compute { function, to, from, promises } => self.compute(function, to, from, promises)?,
            Kind::Copy { to, from } => self.copy((self.path.frame, to), (self.path.frame, from), mask),
            Kind::Select { to, condition, from } => self.select(to, condition, from),
            Kind::Special { to, register } => {
                // A loop that watches the clock does not stand still.
                self.progress.has_changed_memory |= register == Special::Clock;
                self.special(to, register);
            }
            Kind::ActiveMask(to) => {
                self.observe_meeting(Operation::ActiveMask, self.path.mask);
                self.set(to, &[self.path.mask; MAX_LANES]);
            }
            Kind::Alloca { to, count, stride } => self.alloca(to, count, stride)?,
            Kind::Load { to, ref access } => self.load(to, access)?,
            Kind::Store { ref from, ref access } => self.store(from, access)?,
            Kind::Atomic { update, to, from, ref access } => self.atomic(update, to, from, access)?,
            Kind::CopyBytes { to, from, length } => self.copy_bytes(to, from, length)?,
            Kind::FillBytes { to, byte, length } => self.fill_bytes(to, byte, length)?,
            Kind::StartCopy { to, from, size, length } => self.start_copy(to, from, size, length)?,
            Kind::CommitCopies => self.commit_copies(),
            Kind::AwaitCopies(pending_groups) => self.await_copies(pending_groups)?,
            Kind::StartBulkCopy(ref copy) => self.start_bulk_copy(copy)?,
            Kind::CommitBulkCopies => self.commit_bulk_copies(),
            Kind::AwaitBulkCopies { pending_groups, only_for_reads } => {
                self.await_bulk_copies(pending_groups, only_for_reads)?
            }
            Kind::Permute(ref permute) => self.permute(permute)?,
            Kind::SignalBarrier => self.signal_barrier()?,
            Kind::Mbarrier { barrier, ref operands, to } => self.mbarrier(barrier, operands, to)?,
            Kind::ArriveInCluster { is_relaxed } => self.arrive_in_cluster(is_relaxed)?,
            Kind::MapToRank { to, address, rank } => self.map_to_rank(to, address, rank)?,
            Kind::RankOfAddress { to, address } => {
                self.set(to, &self.in_each_lane(|lane| self.rank_of_address(self.values(address)[lane])));
            }
            Kind::IsIn { to, address, space } => {
                self.set(to, &self.in_each_lane(|lane| self.is_in(self.values(address)[lane], space).into()));
            }
            Kind::Fence(semantics) => self.races.fence(self.warp_id(), mask, semantics),
            Kind::FenceAsyncProxy => self.fence_async_proxy(),
            Kind::External { function, to, ref from } => self.call_external(function, to, from)?,
            Kind::Assume(condition) => {
                self.mask &= !self.lanes_with(condition) & !self.frame().taint(condition).lanes;
                if self.mask != 0 {
                    return self.undefined("an assumption that is false");
                }
            }
            Kind::WholeWarp if mask == all_lanes(WARP_SIZE) => {}
            Kind::OrderLanes => self.races.order.synchronize_lanes(self.warp_id(), mask),
            Kind::Rearrange(ref moved) => self.rearrange(moved),
            Kind::FragmentAddress { to, address, stride, ref matrix } => {
                self.fragment_address(to, address, stride, matrix)?
            }
            Kind::Multiply(ref multiply) => self.multiply(multiply),
            Kind::FenceProducts => self.fence_products(),
            Kind::StartProduct(ref product) => self.start_product(product)?,
            Kind::CommitProducts => self.commit_products(),
            Kind::Nothing => {}
            _ => {
                self.execute_control(&op.kind)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The operations after which the path does not go straight on.
    fn execute_control(&mut self, kind: &Kind) -> Outcome {
        let mask = self.mask;
        match *kind {
            Kind::Jump(edge) => self.take_edge(edge, mask),
            Kind::Branch { condition, edges: [yes, no], join, .. } => {
                self.need_defined(condition, "this branch depends on it")?;
                match self.lanes_with(condition) {
                    0 => self.branch(&[(no, mask)], join),
                    taken if taken == mask || yes == no => self.branch(&[(yes, mask)], join),
                    taken => self.branch(&[(yes, taken), (no, mask & !taken)], join),
                }
            }
            Kind::Switch { value, ref cases, default, join, .. } => {
                self.need_defined(value, "this branch depends on it")?;
                let mut ways: SmallVec<[(u32, Mask); WARP_SIZE]> = SmallVec::new();
                for lane in lanes_of(mask) {
                    let found = cases.binary_search_by_key(&self.values(value)[lane], |&(number, _)| number);
                    let edge = found.map_or(default, |index| cases[index].1);
                    match ways.iter_mut().find(|(other, _)| *other == edge) {
                        Some((_, lanes)) => *lanes |= 1 << lane,
                        None => ways.push((edge, 1 << lane)),
                    }
                }
                self.branch(&ways, join);
            }
            Kind::Converge(token) => self.converge(token),
            Kind::Collective(ref collective) => self.collective(collective)?,
            Kind::Barrier(ref barrier) => self.barrier(barrier)?,
            Kind::WholeWarp => self.wait_for_whole_warp()?,
            Kind::AwaitProducts(pending_groups) => self.await_products(pending_groups),
            Kind::WaitForCluster => self.wait_for_cluster(),
            Kind::Call { callee, ref from, results, .. } => self.call(callee, from, results)?,
            Kind::Return(ref from) => self.return_from_call(from),
            Kind::Exit => self.exit(),
            Kind::Trap => return self.trap("a trap".into()),
            Kind::Unsupported(ref what) => return self.unsupported(what),
            Kind::Unconverted { is_generic } => return self.unconverted_address(is_generic),
            Kind::Unreachable => return self.undefined("`unreachable`"),
            // `execute` does the others itself.
            _ => return self.unsupported("this instruction"),
        }
        Ok(())
    }

    fn lanes_with(&self, register: Register) -> Mask {
        let values = self.values(register).iter().enumerate();
        self.mask & values.fold(0, |lanes, (lane, &value)| lanes | Mask::from(value != 0) << lane)
    }

    pub(super) fn in_each_lane(&self, value: impl Fn(usize) -> u64) -> Lanes {
        let mut values = [0; MAX_LANES];
        lanes_of(self.mask).for_each(|lane| values[lane] = value(lane));
        values
    }

    pub(super) fn set(&mut self, to: Register, values: &Lanes) {
        let mask = self.mask;
        self.frame_mut().set(to, mask, values);
    }

    #[inline]
    fn compute(&mut self, function: Function, to: Register, from: [Register; 4], promises: Option<Flags>) -> Outcome {
        let (mask, frame, results) = (self.mask, &self.frames[self.path.frame], &mut self.results);
        let operands = [frame.values(from[0]), frame.values(from[1]), frame.values(from[2]), frame.values(from[3])];
        let faulty = compute::apply(function, operands, mask, &mut results.bits);
        let tainted = mask & from.iter().fold(0, |lanes, &register| lanes | frame.taint(register).lanes);
        results.clear();
        if tainted != 0 {
            let origin = from.iter().fold(Taint::default(), |all, &it| all.with(frame.taint(it).within(mask))).origin;
            for lane in lanes_of(tainted) {
                let undefined = undefined::result_bits(function, from.map(|register| frame.word(register, lane)));
                results.put(lane, Word { bits: results.bits[lane], undefined, origin });
            }
        }
        if faulty & !tainted != 0 {
            self.mask = faulty & !tainted;
            return self.undefined("a division by zero, or one that overflows");
        }
        if let Some(flags) = promises
            && let lanes @ 1.. = poison::lanes(function, flags, operands, &results.bits, mask & !tainted)
        {
            let lane = first_lane(lanes);
            let reason = poison::reason(function, flags, operands.map(|values| values[lane]), results.bits[lane]);
            let origin = self.note_origin(lanes, Cause::Poison(reason.unwrap_or_default()));
            lanes_of(lanes).for_each(|lane| self.results.undefined[lane] = u64::MAX);
            self.results.taint = self.results.taint.with(Taint { lanes, origin });
        }
        if let Some(variation) = self.variation() {
            self.vary(function, from, variation);
        }
        self.write_results(to);
        Ok(())
    }

    fn variation(&self) -> Option<u64> {
        self.setup.watch?.variation
    }

    fn select(&mut self, to: Register, condition: Register, [yes, no]: [Register; 2]) {
        let (mask, frame, results) = (self.mask, &self.frames[self.path.frame], &mut self.results);
        let [conditions, first, second] = [condition, yes, no].map(|register| frame.values(register));
        for (result, (&condition, (&yes, &no))) in
            results.bits.iter_mut().zip(conditions.iter().zip(first.iter().zip(second)))
        {
            *result = if condition != 0 { yes } else { no };
        }
        results.clear();
        for lane in lanes_of(mask & (frame.taint(condition).lanes | frame.taint(yes).lanes | frame.taint(no).lanes)) {
            let [condition, yes, no] = [condition, yes, no].map(|register| frame.word(register, lane));
            let chosen = if condition.bits != 0 { yes } else { no };
            // A bit in which both agree is sure, as it is in the `zext` that a back end makes this select of.
            let open = (yes.bits ^ no.bits) | yes.undefined | no.undefined;
            let undefined = if yes == no || condition.origin < POISON { open } else { u64::MAX };
            let unsure = Word { undefined, origin: condition.origin, ..chosen };
            results.put(lane, if condition.undefined == 0 { chosen } else { unsure });
        }
        self.write_results(to);
    }

    fn special(&mut self, to: Register, register: Special) {
        let (grid, index, warp) = (self.setup.grid, self.block().index, self.warp_id().warp);
        let thread = |lane: usize| (warp * grid.warp_size + lane) as u64;
        let in_all = |value: u64| [value; MAX_LANES];
        let values = match register {
            Special::Thread(0) if grid.block[1] * grid.block[2] == 1 => self.in_each_lane(thread),
            Special::Thread(axis) => self.in_each_lane(|lane| coordinates(thread(lane), grid.block)[axis].into()),
            Special::Lane => self.in_each_lane(|lane| lane as u64),
            Special::LaneMask(predicate) => self.in_each_lane(|lane| {
                lanes_where(all_lanes(grid.warp_size), |other| predicate.holds_for(other.cmp(&lane)))
            }),
            Special::Block(axis) => in_all(index[axis].into()),
            Special::BlockSize(axis) => in_all(grid.block[axis].into()),
            Special::GridSize(axis) => in_all(grid.sizes[axis].into()),
            Special::Cluster(axis) => in_all((index[axis] / grid.cluster[axis]).into()),
            Special::ClusterCount(axis) => in_all(grid.clusters_along()[axis].into()),
            Special::BlockInCluster(axis) => in_all((index[axis] % grid.cluster[axis]).into()),
            Special::ClusterSize(axis) => in_all(grid.cluster[axis].into()),
            Special::Rank => in_all(self.rank() as u64),
            Special::BlocksInCluster => in_all(grid.blocks_in_cluster() as u64),
            Special::Warp => in_all(warp as u64),
            Special::Dimensions => in_all(grid.dimensions() as u64),
            Special::Clock => in_all(self.totals.steps * self.variation().map_or(1, |variation| variation + 2)),
            Special::DynamicSharedBytes => {
                in_all(self.memory.dynamic_shared.map_or(0, |index| self.memory.allocations[index].length as u64))
            }
        };
        self.set(to, &values);
    }

    fn is_in(&self, address: u64, space: Space) -> bool {
        let found = self.memory.near(address).map(|index| self.memory.allocations[index].space);
        match found {
            Some(found) => found == space,
            None => space == Space::Local && STACKS.contains(&address),
        }
    }
}
