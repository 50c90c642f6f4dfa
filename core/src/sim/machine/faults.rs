//! The words for what went wrong. Each fault is reported once for each place.

use super::access::{Region, Spot};
use super::barrier::Arrival;
use super::counts::Verb;
use super::frame::Taint;
use super::races::{Stamp, Touch};
use super::{Machine, Outcome};
use crate::diagnostic::{Diagnostic, Rule, Span, counted, shortened};
use crate::limits::{MAX_RUN_BYTES, MAX_STEPS};
use crate::llvm::ir::Instruction;
use crate::report::run::{Ending, WARP_SIZE};
use crate::sim::bits::{Lanes, first_lane, lanes_of, lanes_where};
use crate::sim::code::{Kind, Register};
use crate::sim::memory::{Origin, Space, UNWRITTEN};
use crate::sim::rules;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// More runs of threads than this are left out of a message.
const MAX_LISTED_RUNS: usize = 4;

#[derive(Clone, Copy)]
pub enum Cause {
    Unwritten(Spot),
    AbsentLane(usize),
}

/// A read that gave an undefined value, as it was the last time.
#[derive(Clone, Copy)]
struct Read {
    site: u32,
    thread: usize,
    cause: Cause,
}

#[derive(Default)]
pub struct Faults {
    pub diagnostics: Vec<Diagnostic>,
    pub overrun: Option<(usize, u64)>,
    /// For each origin after `UNWRITTEN`.
    reads: Vec<Read>,
    /// By site, a bit for each rule that was reported there.
    reported: Vec<u32>,
}

impl<'a> Machine<'a> {
    pub(super) fn instruction_at(&self, site: u32) -> Option<&'a Instruction> {
        let site = self.setup.program.sites.get(site as usize)?;
        Some(&self.setup.module.functions[site.function].body.instructions[site.inst])
    }

    pub(super) fn span_of(&self, site: u32) -> Span {
        self.instruction_at(site).map_or(self.setup.span, |inst| inst.span)
    }

    fn is_news(&mut self, rule: &Rule, site: u32) -> bool {
        let bit = 1 << rules::ALL.iter().position(|&other| core::ptr::eq(other, rule)).unwrap_or(0);
        let reported = &mut self.faults.reported;
        reported.resize(reported.len().max(site as usize + 1), 0);
        let old = reported[site as usize];
        reported[site as usize] |= bit;
        old & bit == 0
    }

    /// Sorted numbers, as in `threads 0–15, 32 of block 1`.
    fn named(&self, threads: &[usize]) -> String {
        let runs: Vec<&[usize]> = threads.chunk_by(|a, b| a + 1 == *b).collect();
        let listed = runs.iter().take(MAX_LISTED_RUNS).map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => format!("{}", run[0]),
        });
        let unlisted: usize = runs.iter().skip(MAX_LISTED_RUNS).map(|run| run.len()).sum();
        let more = if unlisted > 0 { format!(" and {unlisted} more") } else { String::new() };
        format!("thread{} {}{more}", if threads.len() == 1 { "" } else { "s" }, listed.collect::<Vec<_>>().join(", "))
    }

    fn lanes_named(&self, mask: u32) -> String {
        self.named(&lanes_of(mask).map(|lane| self.thread(lane)).collect::<Vec<_>>())
    }

    /// Names the block too, if there are several.
    fn finding(&self, rule: &'static Rule, site: u32, message: String) -> Diagnostic {
        let block = if self.setup.grid == [1; 3] { String::new() } else { format!("in block {}, ", self.block) };
        Diagnostic::new(rule, self.span_of(site), block + &message)
    }

    fn end<T>(&mut self, ending: Ending, diagnostic: Diagnostic) -> Outcome<T> {
        self.faults.diagnostics.push(diagnostic);
        Err(ending)
    }

    fn stop<T>(&mut self, rule: &'static Rule, message: String) -> Outcome<T> {
        self.end(Ending::Faulted, self.finding(rule, self.site, message))
    }

    /// The lanes at hand, and a verb in the past.
    fn they(&self, did: &str) -> String {
        format!("{} {did}", self.lanes_named(self.mask))
    }

    pub(super) fn undefined<T>(&mut self, what: &str) -> Outcome<T> {
        self.stop(&rules::UNDEFINED_BEHAVIOR, format!("{} {what}", self.they("came to")))
    }

    pub(super) fn trap<T>(&mut self, what: String) -> Outcome<T> {
        self.stop(&rules::TRAP, format!("{} {what}", self.they("came to")))
    }

    pub(super) fn unsupported<T>(&mut self, what: &str) -> Outcome<T> {
        let found =
            Diagnostic::new(&rules::UNSUPPORTED, self.span_of(self.site), format!("the simulator cannot run {what}"));
        self.end(Ending::Faulted, found.label(self.they("came here")))
    }

    pub(super) fn past_limit<T>(&mut self, message: String) -> Outcome<T> {
        self.stop(&rules::LIMIT, message)
    }

    pub(super) fn reserve(&mut self, bytes: u64) -> Outcome {
        match self.memory.reserve(bytes) {
            true => Ok(()),
            false => self.past_limit(format!("the run needs more than {} MiB of memory", MAX_RUN_BYTES >> 20)),
        }
    }

    pub(super) fn out_of_steps<T>(&mut self) -> Outcome<T> {
        let message = format!("the run was not over after {}", counted(self.totals.steps as usize, "step"));
        let help = format!("Launch fewer threads, or allow more with `--max-steps`, up to {MAX_STEPS}.");
        let found = self
            .finding(&rules::LIMIT, self.site, message)
            .label(format!("{} had got here", self.lanes_named(self.path.mask)));
        self.end(Ending::OutOfSteps, found.help(help))
    }

    pub(super) fn name_of(&self, space: Space, index: usize) -> String {
        match space {
            Space::Local => match self.instruction_at(index as u32) {
                Some(Instruction { op: crate::llvm::ir::Op::Alloca { .. }, name: Some(name), .. }) => {
                    self.setup.module.local(*name)
                }
                _ => "byval".into(),
            },
            _ => self.memory.allocations[index].name.clone(),
        }
    }

    /// An element of an allocation, or a whole stack slot.
    fn place(&self, Spot { space, index, at }: Spot) -> String {
        let name = shortened(&self.name_of(space, index)).into_owned();
        match space {
            Space::Local => format!("`{name}`"),
            _ => format!("`{name}[{}]`", at / crate::sim::bits::bytes_of(self.memory.allocations[index].element)),
        }
    }

    pub(super) fn out_of_bounds<T>(&mut self, addresses: &Lanes, lengths: &Lanes, verb: Verb) -> Outcome<T> {
        let near = |lane: usize| self.region_near(self.path.frame, addresses[lane]);
        let offset = |lane: usize, region: Region| addresses[lane].wrapping_sub(region.base);
        let end = |lane: usize, region: Region| offset(lane, region).saturating_add(lengths[lane]);
        let strays = lanes_where(self.mask, |lane| near(lane).is_none_or(|region| end(lane, region) > region.length));
        let (lane, who) = (first_lane(strays), self.lanes_named(strays));
        let did = match verb {
            Verb::Load => "read",
            _ => "wrote",
        };
        let found = match near(lane) {
            Some(region) => {
                let (name, start) = (self.name_of(region.space, region.index), offset(lane, region) as i64);
                let (side, size) =
                    (if start < 0 { "before the start" } else { "past the end" }, region.length as usize);
                let message =
                    format!("{who} {did} {side} of `{}`, which has {}", shortened(&name), counted(size, "byte"));
                let label = format!(
                    "{} {did} {} at offset {start}",
                    self.lanes_named(1 << lane),
                    counted(lengths[lane] as usize, "byte")
                );
                if start >= 0 && region.space != Space::Local {
                    let same = lanes_of(strays).filter(|&it| near(it).is_some_and(|it| it.base == region.base));
                    self.faults.overrun = same.map(|lane| end(lane, region)).max().map(|end| (region.index, end));
                }
                self.finding(&rules::OUT_OF_BOUNDS, self.site, message).label(label)
            }
            None if addresses[lane] == 0 => {
                self.finding(&rules::OUT_OF_BOUNDS, self.site, format!("{who} {did} through a null pointer"))
            }
            None => {
                let message = format!("{who} {did} where no memory is, such as at {:#x}", addresses[lane]);
                self.finding(&rules::OUT_OF_BOUNDS, self.site, message)
            }
        };
        self.end(Ending::Faulted, found)
    }

    pub(super) fn misaligned<T>(&mut self, lane: usize, address: u64, align: u32) -> Outcome<T> {
        let (who, address) = (self.lanes_named(1 << lane), self.show_pointer(self.path.frame, address));
        self.stop(
            &rules::MISALIGNED,
            format!("{who} accessed `{}`, which is not aligned to {align} bytes", shortened(&address)),
        )
    }

    pub(super) fn write_to_constant<T>(&mut self, lane: usize, region: Region) -> Outcome<T> {
        let (who, name) = (self.lanes_named(1 << lane), self.name_of(region.space, region.index));
        self.stop(&rules::WRITE_TO_CONSTANT, format!("{who} wrote to `{}`, which is constant", shortened(&name)))
    }

    pub(super) fn note_origin(&mut self, lane: usize, cause: Cause) -> Origin {
        let (read, reads) = (Read { site: self.site, thread: self.thread(lane), cause }, &mut self.faults.reads);
        let position = reads.iter().rposition(|earlier| earlier.site == read.site).unwrap_or(reads.len());
        let Ok(origin) = Origin::try_from(position + usize::from(UNWRITTEN) + 1) else { return UNWRITTEN };
        match reads.get_mut(position) {
            Some(earlier) => *earlier = read,
            None => reads.push(read),
        }
        origin
    }

    /// Ends the run if this register is undefined in a lane at hand, since all that follows would be made up.
    #[inline]
    pub(super) fn need_defined(&mut self, register: Register, how: &str) -> Outcome {
        let taint = self.frame().taint(register).within(self.mask);
        if taint.lanes == 0 {
            return Ok(());
        }
        self.use_of_undefined(taint, how);
        Err(Ending::Faulted)
    }

    pub(super) fn use_of_undefined(&mut self, taint: Taint, how: &str) {
        let read = self.faults.reads.get(usize::from(taint.origin).wrapping_sub(usize::from(UNWRITTEN) + 1)).copied();
        let rule = match read {
            Some(Read { cause: Cause::AbsentLane(_), .. }) => &rules::ABSENT_LANE,
            _ => &rules::UNINITIALIZED,
        };
        let site = read.map_or(self.site, |read| read.site);
        if !self.is_news(rule, site) {
            return;
        }
        let who = self.lanes_named(taint.lanes);
        let (message, label) = match read {
            Some(Read { thread, cause: Cause::AbsentLane(source), .. }) => (
                format!("{who} used a value from a lane that took no part in this shuffle"),
                format!("lane {} read lane {source}", thread % WARP_SIZE),
            ),
            Some(Read { thread, cause: Cause::Unwritten(spot), .. }) => (
                format!(
                    "{who} used a value from `{}` that was never written",
                    shortened(&self.name_of(spot.space, spot.index))
                ),
                format!("thread {thread} read {}", self.place(spot)),
            ),
            None => (format!("{who} used a value that was never written"), how.into()),
        };
        let mut found = self.finding(rule, site, message).label(label);
        if site != self.site {
            found.add_related(self.span_of(self.site), how);
        }
        self.faults.diagnostics.push(found);
    }

    pub(super) fn race(&mut self, spot: Spot, lane: usize, touch: Touch, earlier: Stamp) {
        if !self.is_news(&rules::RACE, self.site) {
            return;
        }
        let did = |is_write| if is_write { "wrote" } else { "read" };
        let (thread, other, theirs) = (self.thread(lane), usize::from(earlier.thread), did(earlier.is_write));
        let message = format!(
            "thread {thread} {} {}, which thread {other} {theirs} with nothing to order them",
            did(touch.is_write),
            self.place(spot)
        );
        let mut found = self.finding(&rules::RACE, self.site, message).help(match other / WARP_SIZE == self.warp {
            _ if earlier.site == self.site && touch.is_write => "Give each thread a place of its own, or use an atomic.",
            true => "From sm_70 on, the lanes of a warp need not run in step. Put `__syncwarp()` or a barrier between the two.",
            false => "Put a barrier between the two.",
        });
        if earlier.site != self.site {
            found.add_related(self.span_of(earlier.site), format!("thread {other} {theirs} it here"));
        }
        self.faults.diagnostics.push(found);
    }

    fn at_barrier(&self, arrival: Arrival, message: String) -> Diagnostic {
        let mut found = self
            .finding(&rules::SKIPPED_BARRIER, arrival.site, message)
            .label(format!("thread {} came here", arrival.thread));
        arrival.call.inspect(|&call| found.add_related(self.span_of(call), "through this call"));
        found.help("All threads of a block must come to the same barrier. What happens otherwise is undefined.")
    }

    pub(super) fn skipped_barrier(&mut self, arrival: Arrival, absent: Vec<usize>, have_exited: bool) {
        if self.is_news(&rules::SKIPPED_BARRIER, arrival.site) {
            let did = if have_exited { "exited without coming to" } else { "took a path round" };
            self.faults
                .diagnostics
                .push(self.at_barrier(arrival, format!("{} {did} this barrier", self.named(&absent))));
        }
    }

    pub(super) fn different_barriers(&mut self, first: Arrival, other: Arrival) {
        if self.is_news(&rules::SKIPPED_BARRIER, first.site) {
            let place = other.call.filter(|_| other.site == first.site).unwrap_or(other.site);
            let found = self.at_barrier(first, self.they("waited at another barrier instead of this one"));
            self.faults
                .diagnostics
                .push(found.related(self.span_of(place), format!("thread {} came here", other.thread)));
        }
    }

    pub(super) fn not_in_mask<T>(&mut self, strays: u32, mask: u32) -> Outcome<T> {
        self.stop(
            &rules::BAD_MASK,
            format!("{} ran this without being in its mask, {mask:#010x}", self.lanes_named(strays)),
        )
    }

    /// A mask names lanes that are not here. From sm_70 on that is fine if all they still do is exit.
    pub(super) fn miss(&mut self, missing: u32, present: u32) {
        if missing != 0 && self.setup.is_lockstep {
            self.missing_lanes(missing, self.site, present);
        } else if missing != 0 {
            self.check_missed();
            self.warps[self.warp].missed.get_or_insert((missing, self.site, present));
        }
    }

    pub(super) fn check_missed(&mut self) {
        let (mask, warp) = (self.mask, &mut self.warps[self.warp]);
        let exited = warp.exited;
        if let Some((missing, site, present)) =
            warp.missed.take_if(|(missing, ..)| *missing & mask != 0 || *missing & !exited == 0)
            && missing & mask != 0
        {
            self.missing_lanes(missing, site, present);
        }
    }

    fn missing_lanes(&mut self, missing: u32, site: u32, present: u32) {
        if self.is_news(&rules::BAD_MASK, site) {
            let message = format!(
                "the mask names {}, which did not run this together with {}",
                self.lanes_named(missing),
                self.lanes_named(present)
            );
            self.faults.diagnostics.push(self.finding(&rules::BAD_MASK, site, message).help(
                match self.setup.is_lockstep {
                    true => "Before sm_70, a warp operation does not wait for lanes on another path.",
                    false => {
                        "The token decides which threads run an operation together, so the mask must name just those."
                    }
                },
            ));
        }
    }

    /// Each place where threads stand, with those threads and what it is. Those that wait to meet others come last.
    fn standings(&self) -> Vec<(u32, Vec<usize>, Option<&'a Kind>)> {
        let mut all: Vec<(u32, Vec<usize>, Option<&Kind>)> = Vec::new();
        let mut add = |warp: usize, frame: usize, pc: u32, mask: u32, is_path: bool| {
            let ops = &self.code_of(frame).ops;
            let Some(op) = ops.get(pc as usize).or(ops.last()).filter(|_| mask != 0) else { return };
            let position = all
                .iter()
                .position(|&(site, _, kind)| (site, kind.is_some()) == (op.site, is_path))
                .unwrap_or_else(|| {
                    all.push((op.site, Vec::new(), is_path.then_some(&op.kind)));
                    all.len() - 1
                });
            all[position].1.extend(lanes_of(mask).map(|lane| warp * WARP_SIZE + lane));
        };
        for (index, warp) in self.warps.iter().enumerate() {
            warp.paths.iter().rev().for_each(|path| add(index, path.frame, path.pc, path.mask, true));
        }
        for (index, warp) in self.warps.iter().enumerate() {
            for &frame in &warp.frames {
                self.frames[frame]
                    .meetings
                    .iter()
                    .for_each(|meeting| add(index, frame, meeting.pc, meeting.arrived, false));
            }
        }
        all.iter_mut().for_each(|(_, threads, _)| threads.sort_unstable());
        all
    }

    pub(super) fn deadlock<T>(&mut self) -> Outcome<T> {
        let standings = self.standings();
        let (site, threads, kind) = standings.first().cloned().unwrap_or((self.site, Vec::new(), None));
        let what = if let Some(Kind::Barrier(_)) = kind {
            "a barrier that can never open"
        } else {
            "lanes that can never come"
        };
        let mut found = self.finding(&rules::DEADLOCK, site, format!("{} waited for {what}", self.named(&threads)));
        for (site, threads, _) in standings.iter().skip(1) {
            found.add_related(self.span_of(*site), format!("{} waited here", self.named(threads)));
        }
        let exited = self
            .warps
            .iter()
            .enumerate()
            .flat_map(|(index, warp)| lanes_of(warp.exited).map(move |lane| index * WARP_SIZE + lane));
        let exited: Vec<usize> = exited.collect();
        self.end(
            Ending::Hung,
            if exited.is_empty() { found } else { found.label(format!("{} had exited", self.named(&exited))) },
        )
    }

    pub(super) fn endless_loop<T>(&mut self) -> Outcome<T> {
        let is_waiting = |kind: &Option<&Kind>| matches!(kind, None | Some(Kind::Barrier(_) | Kind::Collective(_)));
        let (waiting, looping): (Vec<_>, Vec<_>) =
            self.standings().into_iter().partition(|(.., kind)| is_waiting(kind));
        let who = looping.first().map_or("the threads".into(), |(_, threads, _)| self.named(threads));
        let mut found = self.finding(
            &rules::ENDLESS_LOOP,
            self.progress.loop_site,
            format!("{who} would go round this loop for ever"),
        );
        for (site, threads, _) in looping.iter().skip(1).chain(&waiting) {
            found.add_related(self.span_of(*site), format!("{} stood here", self.named(threads)));
        }
        let is_starved =
            self.warps.iter().any(|warp| warp.paths.last().is_some_and(|it| !it.is_waiting && it.mask != warp.alive()));
        let help = match (self.setup.is_lockstep && is_starved, self.setup.grid == [1; 3]) {
            (true, _) => {
                "Before sm_70 a warp runs in lockstep: its other lanes cannot move until these leave the loop."
            }
            (false, true) => "Nothing changes from one round to the next.",
            (false, false) => {
                "Nothing changes from one round to the next. Blocks run one after another, so none can wait for a later one."
            }
        };
        self.end(Ending::Hung, found.help(help))
    }
}
