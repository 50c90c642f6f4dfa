//! Loads, stores and atomics.

use super::counts::AccessKind;
use super::faults::Cause;
use super::locate::{Location, Locations, Part};
use super::races::{AccessClass, Accesses, Unwatched};
use super::{Machine, Outcome, compute};
use crate::bits::{MAX_LANES, Mask, bytes_of, lanes_of, lanes_where, ones};
use crate::bytes::{POISON, UNDEF, UNWRITTEN, Word};
use crate::code::{Access, Leaf, Padding, Register, Strength, Update};
use crate::memory::Space;
use alloc::vec::Vec;
use warplens_gpu::{Scope, Semantics};
use warplens_llvm::ir::RmwOp;
use warplens_protocol::options::Order;
use warplens_protocol::report::run::Ending;

/// What PTX takes a volatile access for.
const VOLATILE: Semantics = Semantics::relaxed(Scope::System);

fn semantics_of(strength: Strength) -> Semantics {
    if let Strength::Atomic(semantics) = strength { semantics } else { VOLATILE }
}

impl Machine<'_> {
    fn locate_access(&mut self, access: &Access, kind: AccessKind) -> Outcome<Locations> {
        self.progress.effort += access.leaves.len() as u64;
        let is_strong = access.strength != Strength::Weak && semantics_of(access.strength).scope >= Scope::Device;
        let locations = self.locate_as(access.pointer, |_| access.bytes.into(), kind, is_strong)?;
        self.check_copies(&locations, |_| access.bytes as usize, kind);
        Ok(locations)
    }

    /// The accesses of one part, for the search for races. Absent for memory that no other thread can write.
    pub(super) fn accesses<'b>(
        &self,
        part: Part,
        at: &'b [u32; MAX_LANES],
        length: usize,
        class: AccessClass,
    ) -> Option<Accesses<'b>> {
        let is_watched = matches!(part.space, Space::Shared | Space::Global) && part.lanes != 0 && length != 0;
        is_watched.then(|| Accesses {
            warp: self.warp_id(),
            event: self.event(part.lanes),
            class,
            scope: Scope::Device,
            allocation: part.index,
            is_shared: part.space == Space::Shared,
            at,
            length,
            silent: 0,
        })
    }

    pub(super) fn check_races(&mut self, accesses: &Accesses) -> Outcome {
        if let Err(Unwatched(allocation)) = self.races.check(accesses) {
            self.unwatched = Some(allocation);
            return Err(Ending::Stopped);
        }
        self.progress.effort += self.races.take_effort();
        Ok(())
    }

    /// For one lane's plain access.
    pub(super) fn check_race(
        &mut self,
        location: Location,
        lane: usize,
        length: usize,
        class: AccessClass,
        is_silent: bool,
    ) -> Outcome {
        let mut at = [0; MAX_LANES];
        at[lane] = location.at as u32;
        let part = Part { space: location.space, index: location.index, lanes: 1 << lane };
        let Some(accesses) = self.accesses(part, &at, length, class) else { return Ok(()) };
        self.progress.effort += length as u64 / 64;
        self.check_races(&Accesses { silent: Mask::from(is_silent) << lane, ..accesses })?;
        self.spend(0)
    }

    /// Puts what was read into a register. A read of what nobody wrote is noted, to be blamed if it is ever used.
    fn write_loaded(&mut self, to: Register, locations: &Locations) {
        let taint = self.results.taint;
        if taint.lanes != 0 && taint.origin == UNWRITTEN {
            self.results.taint.origin = self.note_origin(taint.lanes, Cause::Unwritten(locations.clone().into()));
        }
        self.write_results(to);
    }

    pub(super) fn load(&mut self, to: Register, access: &Access) -> Outcome {
        let locations = self.locate_access(access, AccessKind::Load)?;
        for (to, leaf) in (to..).zip(access.leaves.iter()) {
            let (length, kept) = (bytes_of(leaf.scalar), ones(leaf.scalar.bits()));
            self.results.clear();
            for part in &locations.parts {
                for lane in lanes_of(part.lanes) {
                    let at = (locations.at[lane] + leaf.offset) as usize;
                    let word = self.bytes_in(part.space, part.index, lane).read(at, length);
                    self.results.put(lane, Word { bits: word.bits & kept, undefined: word.undefined & kept, ..word });
                }
            }
            self.blind_load(kept);
            self.write_loaded(to, &locations);
        }
        let class = match access.strength {
            Strength::Weak => AccessClass::Read,
            Strength::Volatile => AccessClass::VolatileRead,
            Strength::Tested => AccessClass::Test,
            Strength::Polled => AccessClass::Poll,
            Strength::Atomic(_) => AccessClass::AtomicRead,
        };
        let semantics = semantics_of(access.strength);
        for &part in &locations.parts {
            let Some(accesses) = self.accesses(part, &locations.at, access.bytes as usize, class) else { continue };
            self.check_races(&Accesses { scope: semantics.scope, ..accesses })?;
            match class {
                AccessClass::Read => {}
                // Data is no flag: it tells only that the write which it read is over.
                AccessClass::VolatileRead => self.races.observe(&accesses, Semantics::relaxed(Scope::Thread)),
                _ => self.races.observe(&accesses, semantics),
            }
        }
        if class != AccessClass::Read
            && access.is_result_used
            && access.bytes > 0
            && locations.lanes_in(Space::Local) == 0
        {
            self.note_poll(access.pointer.register, to);
            self.offer_turn();
        }
        Ok(())
    }

    pub(super) fn store(&mut self, from: &[Register], access: &Access) -> Outcome {
        let locations = self.locate_access(access, AccessKind::Store)?;
        self.check_stored(from, access, &locations);
        let mut changed = 0;
        for (&from, leaf) in from.iter().zip(access.leaves.iter()) {
            let length = bytes_of(leaf.scalar);
            for &Part { space, index, lanes } in &locations.parts {
                for lane in lanes_of(lanes) {
                    let (word, at) = (self.frame().word(from, lane), (locations.at[lane] + leaf.offset) as usize);
                    let bytes = self.bytes_at(Location { space, index, at }, lane);
                    if space != Space::Local {
                        let old = bytes.read(at, length);
                        changed |=
                            Mask::from((old.bits, old.undefined == 0) != (word.bits, word.undefined == 0)) << lane;
                    }
                    bytes.write(at, length, word);
                }
            }
        }
        self.progress.has_changed_memory |= changed != 0;
        let fenced = match access.strength {
            Strength::Volatile => self.races.fenced_lanes(self.warp_id(), self.mask),
            _ => 0,
        };
        let class = match access.strength {
            Strength::Weak => AccessClass::Write,
            Strength::Atomic(_) => AccessClass::AtomicWrite,
            Strength::Volatile | Strength::Tested | Strength::Polled => AccessClass::VolatileWrite,
        };
        let semantics = semantics_of(access.strength);
        for part in &locations.parts {
            for (lanes, class) in [(part.lanes & !fenced, class), (part.lanes & fenced, AccessClass::FencedWrite)] {
                let part = Part { lanes, ..*part };
                let Some(accesses) = self.accesses(part, &locations.at, access.bytes as usize, class) else { continue };
                self.check_races(&Accesses { scope: semantics.scope, silent: !changed, ..accesses })?;
                if class != AccessClass::Write {
                    self.races.publish(&accesses, semantics, false);
                    self.offer_turn();
                }
            }
        }
        Ok(())
    }

    /// What reaches global memory is a result, so it must be defined. The padding of a struct need not be.
    fn check_stored(&mut self, from: &[Register], access: &Access, locations: &Locations) {
        let frame = self.frame();
        let tainted = from.iter().fold(0, |lanes, &register| lanes | frame.taint(register).lanes);
        if tainted == 0 || self.setup.program.is_main {
            return;
        }
        let scalars = || from.iter().copied().zip(access.leaves.iter());
        let is_whole = |word: Word, leaf: &Leaf| !word.undefined & ones(leaf.scalar.bits()) == 0;
        let is_faulty = |register: Register, leaf: &Leaf, lane: usize| {
            let (word, Location { space, index, at }) = (frame.word(register, lane), locations.of(lane));
            let length = bytes_of(leaf.scalar);
            if access.padding == Padding::AllBits {
                false
            } else if !is_whole(word, leaf) {
                // A store to a bit field keeps its neighbours as they are.
                let old = self.bytes_in(space, index, lane).read(at + leaf.offset as usize, length);
                let may_be_struct = access.padding == Padding::SomeBits || access.pointer.align < length as u64;
                !may_be_struct && word.undefined & !old.undefined != 0
            } else if matches!(word.origin, UNDEF | POISON) {
                // A compiler writes these for the members that have no meaning.
                scalars().all(|(register, leaf)| is_whole(frame.word(register, lane), leaf))
            } else {
                true
            }
        };
        let faulty = scalars().find_map(|(register, leaf)| {
            let taint = frame.taint(register).within(locations.lanes_in(Space::Global));
            let lanes = lanes_where(taint.lanes, |lane| is_faulty(register, leaf, lane));
            (lanes != 0).then(|| taint.within(lanes))
        });
        if let Some(taint) = faulty {
            self.use_of_undefined(taint, "it is stored to global memory here");
        }
    }

    /// The lanes run it one after another.
    pub(super) fn atomic(&mut self, update: Update, to: Register, from: [Register; 2], access: &Access) -> Outcome {
        let locations = self.locate_access(access, AccessKind::Atomic)?;
        from.into_iter().try_for_each(|register| self.need_defined(register, "this atomic operation uses it"))?;
        let (scalar, mut matches) = (access.leaves[0].scalar, [0; MAX_LANES]);
        let mut lanes: Vec<usize> = lanes_of(self.mask).collect();
        if self.setup.grid.order == Order::Backward {
            lanes.reverse();
        }
        self.results.clear();
        for lane in lanes {
            let (location, length) = (locations.of(lane), bytes_of(scalar));
            let [operand, replacement] = from.map(|register| self.values(register)[lane]);
            let old = self.bytes_at(location, lane).read(location.at, length);
            let mut semantics = semantics_of(access.strength);
            if self.setup.relaxes_atomics && semantics == Semantics::SEQUENTIAL {
                semantics = Semantics::relaxed(semantics.scope);
            }
            let new = match update {
                Update::Modify(RmwOp::Xchg) => Some(Word::defined(operand)),
                Update::Modify(op) => {
                    // A bit that is cleared or set is defined, whatever it was.
                    let kept = match op {
                        RmwOp::And => operand,
                        RmwOp::Or => !operand,
                        _ => u64::MAX,
                    };
                    let bits = compute::combine(op, scalar, old.bits, operand);
                    Some(Word { bits, undefined: old.undefined & kept, ..old })
                }
                Update::CompareAndSwap { .. } if old.bits == operand => Some(Word { bits: replacement, ..old }),
                Update::CompareAndSwap { acquires_on_failure } => {
                    semantics.acquires = acquires_on_failure && semantics.acquires;
                    None
                }
            };
            if let Some(new) = new {
                self.bytes_at(location, lane).write(location.at, length, new);
                self.progress.has_changed_memory |= new.bits != old.bits;
            }
            self.results.put(lane, old);
            matches[lane] = (old.bits == operand).into();

            let part = Part { space: location.space, index: location.index, lanes: 1 << lane };
            let class = match (update, new) {
                (_, None) => AccessClass::AtomicRead,
                (Update::Modify(op), Some(new)) if op != RmwOp::Xchg && new.bits != old.bits => {
                    AccessClass::AtomicArithmetic
                }
                (_, Some(_)) => AccessClass::AtomicWrite,
            };
            let Some(accesses) = self.accesses(part, &locations.at, length, class) else { continue };
            self.check_races(&Accesses { scope: semantics.scope, ..accesses })?;
            if access.is_result_used {
                self.races.observe(&accesses, semantics);
            }
            if new.is_some() {
                self.races.publish(&accesses, semantics, true);
            }
        }
        self.write_loaded(to, &locations);
        if let Update::CompareAndSwap { .. } = update {
            self.results.bits = matches;
            self.results.undefined.fill(1);
            self.write_results(to + 1);
        }
        if access.is_result_used {
            self.note_poll(access.pointer.register, to);
        }
        self.offer_turn();
        Ok(())
    }
}
