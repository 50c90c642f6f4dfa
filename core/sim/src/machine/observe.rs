//! What a comparison needs to know of a run beyond its memory: who met whom, what was returned, and who did what.

use super::locate::Locations;
use super::{Event, Machine, Path};
use crate::bits::{Mask, lanes_of};
use crate::bytes::{UNDEF, Word};
use crate::code::{Exchange, Register};
use crate::memory::Space;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::Span;
use warplens_llvm::ir::{TypeId, Value};
use warplens_protocol::report::run::MarkedStep;

/// Of the meetings, and of the scalars that are returned.
const MAX_OBSERVED: usize = 1 << 20;

/// Asks a run for an [`Observed`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch {
    /// Makes other choices than the usual ones wherever the code leaves one open. Each number makes others.
    pub variation: Option<u64>,
    pub sought: Option<Sought>,
    /// The load at this step of this block gives these lanes `undef`, as one that races does in LLVM.
    pub blinded: Option<(u64, u32, Mask)>,
}

/// What a witness points at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sought {
    /// By its index.
    Meeting(usize),
    /// The last one to this byte.
    Write {
        allocation: usize,
        at: usize,
    },
    Return(Thread),
}

/// Its block, as users count them, and its number there.
pub(crate) type Thread = (u64, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    ActiveMask,
    Barrier,
    WarpBarrier,
    Shuffle,
    Vote,
    Match,
    Reduction,
    Election,
    Permutation,
}

impl Operation {
    pub(super) fn of(exchange: Exchange) -> Self {
        match exchange {
            Exchange::Sync => Self::WarpBarrier,
            Exchange::Shuffle(_) => Self::Shuffle,
            Exchange::Vote(_) => Self::Vote,
            Exchange::MatchAny | Exchange::MatchAll => Self::Match,
            Exchange::Reduce(..) => Self::Reduction,
            Exchange::Elect => Self::Election,
        }
    }
}

/// Lanes of one path at a convergent operation.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub operation: Operation,
    pub block: u64,
    pub warp: u32,
    pub own: Mask,
    /// With those that take part from another call.
    pub all: Mask,
    /// An anchor decides who is here, so any other group would be as right.
    pub is_open: bool,
    /// Tokens say who is here. Without them, only the custom of meeting at post-dominators does.
    pub has_token: bool,
}

/// Where what was sought happened.
pub(crate) struct Sighting {
    pub step: MarkedStep,
    /// The instruction, and then the calls that led to it.
    pub stack: Vec<Span>,
}

#[derive(Default)]
pub(crate) struct Observed {
    /// In the order in which they happened.
    pub meetings: Vec<Meeting>,
    /// The scalars of each thread's result, if the launched function has one.
    pub returned: Vec<(Thread, Word)>,
    /// One of those lists is not whole.
    pub is_cut: bool,
    pub sighting: Option<Sighting>,
    /// By site.
    anchored: HashMap<u32, bool>,
}

impl Machine<'_> {
    fn seeks(&self, sought: Sought) -> bool {
        self.setup.watch.is_some_and(|watch| watch.sought == Some(sought))
    }

    /// The site of a path, and then those of the calls that led to it.
    fn sites_of(&self, path: Path) -> impl Iterator<Item = u32> {
        let places = core::iter::successors(Some((path.frame, path.pc)), |&(frame, _)| self.frames[frame].caller);
        places.map(|(frame, pc)| self.code_of(frame).ops[pc as usize].site)
    }

    fn sight(&mut self, path: Path, lanes: Mask, did: &str) {
        let (site, step) = (self.code_of(path.frame).ops[path.pc as usize].site, self.block().steps);
        let event = Event { site, step: path.waits_since.unwrap_or(step), ..self.event(lanes) };
        let stack = self.sites_of(path).map(|site| self.span_of(site)).collect();
        self.observed.sighting = Some(Sighting { step: self.marked(event, did), stack });
    }

    /// For the lanes at hand, at an operation that waits for no others.
    #[inline]
    pub(super) fn observe_meeting(&mut self, operation: Operation, lanes: Mask) {
        if self.setup.watch.is_some() {
            self.add_meeting(operation, self.path, lanes);
        }
    }

    /// For lanes that have waited for each other, perhaps at different calls.
    pub(super) fn observe_exchange(&mut self, exchange: Exchange, group: Mask) {
        if self.setup.watch.is_none() {
            return;
        }
        for position in 0..self.warps[self.warp].paths.len() {
            let path = self.warps[self.warp].paths[position];
            if path.mask & group != 0 {
                self.add_meeting(Operation::of(exchange), path, group);
            }
        }
    }

    fn add_meeting(&mut self, operation: Operation, path: Path, all: Mask) {
        let site = self.code_of(path.frame).ops[path.pc as usize].site;
        let Some(inst) = self.instruction_at(site) else { return };
        // A token is made as a mask is read, but no thread can see it.
        if inst.ty == TypeId::TOKEN {
            return;
        } else if self.observed.meetings.len() == MAX_OBSERVED {
            self.observed.is_cut = true;
            return;
        }
        if self.seeks(Sought::Meeting(self.observed.meetings.len())) {
            self.sight(path, all, "met");
        }
        let mut anchored = core::mem::take(&mut self.observed.anchored);
        let is_open = self.sites_of(path).any(|site| *anchored.entry(site).or_insert_with(|| self.is_anchored(site)));
        self.observed.anchored = anchored;
        let (block, warp) = (self.setup.grid.number_of(self.block().serial), self.warp_id().warp as u32);
        let has_token = self.code_of(path.frame).has_tokens;
        self.observed.meetings.push(Meeting { operation, block, warp, own: path.mask & all, all, is_open, has_token });
    }

    /// Whether its token comes from an anchor, directly or through the hearts of loops.
    fn is_anchored(&self, site: u32) -> bool {
        let (module, site) = (self.setup.module, self.setup.program.sites[site as usize]);
        let instructions = &module.functions[site.function].body.instructions;
        let definitions =
            core::iter::successors(Some(&instructions[site.inst]), |inst| match module.token_of(inst)?.value {
                Value::Inst(definition) => Some(&instructions[definition]),
                _ => None,
            });
        let mut called = definitions.take(instructions.len()).filter_map(|inst| module.called_intrinsic(inst));
        called.any(|intrinsic| intrinsic.name == "experimental.convergence.anchor")
    }

    #[inline]
    pub(super) fn observe_write(&mut self, locations: &Locations, length: impl Fn(usize) -> u64) {
        let Some(Sought::Write { allocation, at }) = self.setup.watch.and_then(|watch| watch.sought) else { return };
        let covers = |&lane: &usize| (at as u64).wrapping_sub(locations.at[lane].into()) < length(lane);
        let parts = locations.parts.iter().filter(|part| part.space != Space::Local && part.index == allocation);
        if let Some(lane) = parts.flat_map(|part| lanes_of(part.lanes)).filter(covers).last() {
            self.sight(self.path, 1 << lane, "wrote");
        }
    }

    /// For the results of the load at hand, which have these bits.
    #[inline]
    pub(super) fn blind_load(&mut self, bits: u64) {
        let Some((block, step, lanes)) = self.setup.watch.and_then(|watch| watch.blinded) else { return };
        if (block, step) == (self.setup.grid.number_of(self.block().serial), self.block().steps) {
            for lane in lanes_of(lanes & self.mask) {
                self.results.put(lane, Word { bits: self.results.bits[lane], undefined: bits, origin: UNDEF });
            }
        }
    }

    /// Of the function that was launched.
    pub(super) fn observe_return(&mut self, from: &[Register]) {
        if self.setup.watch.is_none() || from.is_empty() {
            return;
        }
        let (block, lanes) = (self.setup.grid.number_of(self.block().serial), self.setup.grid.warp_size);
        for lane in lanes_of(self.mask) {
            let thread = (block, self.warp_id().warp * lanes + lane);
            if self.observed.returned.len() >= MAX_OBSERVED {
                self.observed.is_cut = true;
                return;
            }
            let frame = &self.frames[self.path.frame];
            self.observed.returned.extend(from.iter().map(|&register| (thread, frame.word(register, lane))));
            if self.seeks(Sought::Return(thread)) {
                self.sight(self.path, 1 << lane, "returned");
            }
        }
    }
}
