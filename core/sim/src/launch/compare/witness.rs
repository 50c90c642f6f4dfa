//! The words and the places of a change. A run is repeated to find the step that is wanted.

use super::judge::{Difference, Pair};
use super::lanes::Parting;
use super::outputs::printed_lines;
use super::{Half, Witness, rules};
use crate::bits::{self, Mask, first_lane, lanes_of};
use crate::bytes::Word;
use crate::launch::plan::Plan;
use crate::launch::{Launcher, Run};
use crate::machine::observe::{Operation, Sighting, Sought, Watch};
use crate::machine::{Fault, numbered};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Rule, counted, shortened};
use warplens_protocol::options::Order;
use warplens_protocol::report::run::MarkedStep;
use warplens_protocol::request::{Launch, RunRequest};

const WITHOUT_TOKENS: &str = "No token says who must meet here. Lanes are expected to meet again where the paths of \
    their branch join, which is usual but no promise of LLVM's.";

fn noun(operation: Operation) -> &'static str {
    match operation {
        Operation::ActiveMask => "read of the active mask",
        Operation::Barrier => "barrier",
        Operation::WarpBarrier => "warp barrier",
        Operation::Shuffle => "shuffle",
        Operation::Vote => "vote",
        Operation::Match => "match",
        Operation::Reduction => "reduction",
        Operation::Election => "election",
        Operation::Permutation => "permutation",
    }
}

impl Launcher<'_> {
    fn seek(&self, run: &Run, sought: Sought) -> Option<Sighting> {
        let plan = Plan { watch: Some(Watch { sought: Some(sought), ..Watch::default() }), ..run.plan.clone() };
        self.start(&plan, RunRequest::default()).ok()?.finished.observed.sighting
    }

    /// Without a sighting it stands at the kernel's name.
    fn half(&self, rule: &'static Rule, sighting: Option<Sighting>, value: String, label: String) -> Half {
        let (step, stack) = sighting.map(|it| (it.step, it.stack)).unzip();
        let span = stack.as_ref().map_or(self.name_span(), |stack| stack[0]);
        let diagnostic =
            Diagnostic { call_stacks: Vec::from_iter(stack), ..Diagnostic::new(rule, span, "").label(label) };
        Half { diagnostic, value, step, trace: None }
    }

    fn thread_at(&self, step: &MarkedStep) -> String {
        let thread = step.warp as usize * self.program.warp_size + first_lane(step.lanes);
        format!("thread {thread} of block {}", step.block)
    }

    fn spelled_mask(&self, mask: Mask) -> String {
        format!("{mask:#0width$x}", width = 2 + self.program.warp_size / 4)
    }
}

impl Pair<'_> {
    /// `message` follows the kernel's name, and `help` comes before the launch.
    fn witness(&self, run: &Run, message: String, help: String, before: Half, mut after: Half) -> Witness {
        let kernel = self.after.input.module.function_name(self.after.function());
        after.diagnostic.message = format!("`{}` {message}", shortened(&format!("@{kernel}")));
        let mut flags = self.before.flags(&run.plan);
        if run.plan.order != Order::Forward {
            flags += &format!(" --order {}", run.plan.order.name());
        }
        after.diagnostic.help = Some(format!("{help} To see it, run each version with `{flags}`.").trim_start().into());
        let lane = after.step.as_ref().or(before.step.as_ref()).map(|step| first_lane(step.lanes) as u32);
        let launch = Launch { max_steps: self.before.input.launch.max_steps, ..self.before.describe(&run.plan) };
        Witness { launch, lane, before, after }
    }

    pub(super) fn witness_of_lanes(&self, run: &Run, parting: &Parting) -> Witness {
        let half = |launcher: &Launcher, run: &Run, index: usize, when: &str| {
            let all = run.finished.observed.meetings[index].all;
            let lanes = numbered("lane", &Vec::from_iter(lanes_of(all)));
            let label = format!("{when}, {lanes} {} here", if all.count_ones() == 1 { "is alone" } else { "meet" });
            launcher.half(&rules::LANES, launcher.seek(run, Sought::Meeting(index)), launcher.spelled_mask(all), label)
        };
        let before = half(self.before, &self.sample.run, parting.before, "before");
        let after = half(self.after, run, parting.after, "after");
        let (meeting, lane) = (self.sample.run.finished.observed.meetings[parting.before], parting.lane);
        let message = format!(
            "has other lanes meet at a {}: in warp {} of block {}, lane {lane} is among {}, and was among {}",
            noun(meeting.operation),
            meeting.warp,
            meeting.block,
            after.value,
            before.value
        );
        let help = if meeting.has_token { "The tokens say who must meet here." } else { WITHOUT_TOKENS };
        Witness { lane: Some(lane as u32), ..self.witness(run, message, help.into(), before, after) }
    }

    pub(super) fn witness_of_fault(&self, run: &Run, fault: &Fault) -> Witness {
        let Diagnostic { rule, message, .. } = &fault.diagnostic;
        let before = self.before.half(&rules::FAULT, None, String::new(), "before, it runs without this fault".into());
        let diagnostic = Diagnostic { rule: &rules::FAULT, ..fault.diagnostic.clone() };
        let after = Half { diagnostic, value: rule.code.into(), step: fault.steps.first().cloned(), trace: None };
        let help = format!("The fault is `{}`.", rule.code);
        self.witness(run, format!("has a new fault: {message}"), help, before, after)
    }

    pub(super) fn witness_of_result(&self, run: &Run, difference: &Difference) -> Witness {
        let (Difference { before, after, index, count }, element) = (difference, difference.before.element);
        let (old, new) = (before.word(element, *index), after.word(element, *index));
        let shown =
            |word: Word| if word.undefined == 0 { bits::show(element, word.bits) } else { "an undefined value".into() };
        let differing_bits = (old.bits ^ new.bits) | new.undefined;
        let half = |launcher: &Launcher, run: &Run, cause: Sought, value: String, when: &str| {
            let sighting = launcher.seek(run, cause);
            let label = match &sighting {
                Some(Sighting { step, .. }) => {
                    format!("{when}, {} {} {value} here", launcher.thread_at(step), step.did)
                }
                None => format!("{when}, no thread is seen to write it"),
            };
            launcher.half(&rules::RESULT, sighting, value, label)
        };
        let name = before.name(self.before, &self.sample.run, *index).or_else(|| after.name(self.after, run, *index));
        let before =
            half(self.before, &self.sample.run, before.cause(element, *index, differing_bits), shown(old), "before");
        let after = half(self.after, run, after.cause(element, *index, differing_bits), shown(new), "after");
        let message = match name {
            Some(name) => format!("leaves {} in `{}`, where it left {}", after.value, shortened(&name), before.value),
            None => format!("returns {}, where it returned {}", after.value, before.value),
        };
        let help = if *count > 1 { format!("In all, {} differ.", counted(*count, "element")) } else { String::new() };
        self.witness(run, message, help, before, after)
    }

    pub(super) fn witness_of_printing(&self, run: &Run) -> Witness {
        let (old, new) = (printed_lines(&self.sample.run), printed_lines(run));
        let first = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let half = |launcher: &Launcher, lines: &[&str], when: &str| {
            let line = lines.get(first).map_or("nothing more".into(), |line| format!("{:?}", shortened(line)));
            launcher.half(&rules::RESULT, None, line.clone(), format!("{when}, it prints {line}"))
        };
        let (before, after) = (half(self.before, &old, "before"), half(self.after, &new, "after"));
        let message = format!("prints {}, where it printed {}", after.value, before.value);
        self.witness(run, message, "Lines are compared in any order.".into(), before, after)
    }

    pub(super) fn add_traces(&self, run: &Run, Witness { before, after, .. }: &mut Witness) {
        let [old, new] = [&before.step, &after.step].map(|step| step.as_ref().map(|step| step.block));
        let trace = |launcher: &Launcher, run: &Run, block: Option<u32>| {
            let request = RunRequest { traced_block: block.or(Some(0)), ..RunRequest::default() };
            launcher.start(&Plan { watch: None, ..run.plan.clone() }, request).ok()?.finished.view.trace
        };
        before.trace = trace(self.before, &self.sample.run, old.or(new));
        after.trace = trace(self.after, run, new.or(old));
    }
}
