//! The words for what went wrong. Each fault is reported once for each place.

mod call_stacks;
mod device;
mod memory;
mod products;
mod races;
mod sides;
mod streams;
mod values;
mod waiting;

use super::{Event, Machine, Outcome};
use crate::bits::Mask;
use crate::rules;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
pub(super) use values::Cause;
use values::Notes;
use warplens_base::diagnostic::{Diagnostic, Rule, Span, counted};
use warplens_base::limits::{MAX_RUN_BYTES, MAX_STEPS};
use warplens_llvm::ir::{FunctionId, Instruction};
use warplens_protocol::report::run::{Ending, MarkedStep};

/// More runs of threads than this are left out of a message.
const MAX_LISTED_RUNS: usize = 4;

#[derive(Clone)]
pub(crate) struct Fault {
    pub diagnostic: Diagnostic,
    /// Where it happened, and then what else is involved.
    pub steps: Vec<MarkedStep>,
    /// Of those steps.
    pub sites: Vec<u32>,
    /// The allocation that an access strayed from, that was read unwritten, or that has a race.
    pub allocation: Option<usize>,
    /// The size that would have held an access past its end.
    pub needed_bytes: Option<u64>,
    /// An instruction is missing, whatever the values and the addresses are.
    pub is_omission: bool,
}

#[derive(Default)]
pub(crate) struct Faults {
    pub found: Vec<Fault>,
    notes: Notes,
    /// Each with its callee. They are kept only for a text that has places in its source.
    calls: Vec<(Event, FunctionId)>,
    /// By site, a bit for each rule that was reported there.
    reported: Vec<u32>,
}

/// Sorted numbers, as in `lanes 0–15, 31`.
pub(crate) fn numbered(noun: &str, numbers: &[usize]) -> String {
    let runs: Vec<&[usize]> = numbers.chunk_by(|a, b| a + 1 == *b).collect();
    let listed = runs.iter().take(MAX_LISTED_RUNS).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => format!("{}", run[0]),
    });
    let unlisted: usize = runs.iter().skip(MAX_LISTED_RUNS).map(|run| run.len()).sum();
    let more = if unlisted > 0 { format!(" and {unlisted} more") } else { String::new() };
    format!("{noun}{} {}{more}", if numbers.len() == 1 { "" } else { "s" }, listed.collect::<Vec<_>>().join(", "))
}

impl<'a> Machine<'a> {
    pub(super) fn instruction_at(&self, site: u32) -> Option<&'a Instruction> {
        let site = self.setup.program.sites.get(site as usize)?;
        Some(&self.setup.module.functions[site.function].body.instructions[site.inst])
    }

    pub(super) fn span_of(&self, site: u32) -> Span {
        self.instruction_at(site).map_or(self.setup.span, |inst| inst.span)
    }

    /// Notes that the rule is reported at this site, and says whether that is the first time.
    fn first_report(&mut self, rule: &Rule, site: u32) -> bool {
        let bit = 1 << rules::ALL.iter().position(|&other| core::ptr::eq(other, rule)).unwrap_or(0);
        let reported = &mut self.faults.reported;
        reported.resize(reported.len().max(site as usize + 1), 0);
        let old = reported[site as usize];
        reported[site as usize] |= bit;
        old & bit == 0
    }

    /// Sorted numbers, as in `threads 0–15, 32 of block 1`.
    fn named(&self, threads: &[usize]) -> String {
        if self.setup.program.is_main {
            return "the host".into();
        }
        numbered("thread", threads)
    }

    fn who(&self, event: Event) -> String {
        self.named(&self.threads_of(event.warp, event.lanes).collect::<Vec<_>>())
    }

    fn lanes_named(&self, mask: Mask) -> String {
        self.who(self.event(mask))
    }

    /// Names the block at hand too, if there are several.
    fn finding(&self, rule: &'static Rule, site: u32, message: String) -> Diagnostic {
        Diagnostic::new(rule, self.span_of(site), self.in_block(self.event(0)) + &message)
    }

    fn in_block(&self, event: Event) -> String {
        let grid = self.setup.grid;
        if grid.blocks() == 1 { String::new() } else { format!("in block {}, ", grid.number_of(event.block)) }
    }

    pub(super) fn marked(&self, Event { block, step, warp, lanes, site }: Event, did: &str) -> MarkedStep {
        MarkedStep {
            block: self.setup.grid.number_of(block).min(u32::MAX.into()) as u32,
            step,
            warp: warp as u32,
            lanes,
            line: self.setup.lines.line(self.span_of(site).start),
            did: did.into(),
        }
    }

    /// Each event comes with what its lanes did.
    fn report(&mut self, mut diagnostic: Diagnostic, events: &[(Event, &str)]) -> &mut Fault {
        if !self.setup.debug_info.places.is_empty() {
            diagnostic.call_stacks = events.iter().map(|&(event, _)| self.call_stack(event)).collect();
        }
        let mark = |&(event, did): &(Event, &str)| self.marked(event, did);
        let (steps, sites) = (events.iter().map(mark).collect(), events.iter().map(|(event, _)| event.site).collect());
        let (position, found) = (self.faults.found.len(), &mut self.faults.found);
        found.push(Fault { diagnostic, steps, sites, allocation: None, needed_bytes: None, is_omission: false });
        &mut found[position]
    }

    /// For a fault of the lanes at hand.
    fn end<T>(&mut self, ending: Ending, diagnostic: Diagnostic) -> Outcome<T> {
        self.report(diagnostic, &[(self.event(self.mask), "")]);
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

    pub(super) fn undefined_in<T>(&mut self, lane: usize, what: &str) -> Outcome<T> {
        self.mask = 1 << lane;
        self.undefined(what)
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
        if self.memory.reserve(bytes) {
            Ok(())
        } else {
            self.past_limit(format!("the run needs more than {} MiB of memory", MAX_RUN_BYTES >> 20))
        }
    }

    pub(super) fn out_of_steps<T>(&mut self) -> Outcome<T> {
        let message = format!("the run was not over after {}", counted(self.totals.steps as usize, "step"));
        let help = format!("Launch fewer threads, or allow more with `--max-steps`, up to {MAX_STEPS}.");
        let found = self
            .finding(&rules::LIMIT, self.site, message)
            .label(format!("{} had got here", self.lanes_named(self.path.mask)));
        self.report(found.help(help), &[]);
        Err(Ending::OutOfSteps)
    }
}
