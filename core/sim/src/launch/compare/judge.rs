//! Holds the later version to the earlier one on one launch.

use super::inputs::{gap_in, is_of_simulator, is_of_value, stopped};
use super::lanes::{Parting, first_parting};
use super::outputs::{Key, Output, add_untouched, outputs, pointer_at, printed_lines, variable};
use super::{Compared, Gap, Sample};
use crate::bits::bytes_of;
use crate::code::{Kind, Strength, Update};
use crate::launch::plan::Plan;
use crate::launch::{Faults, Launcher, Run};
use crate::library::Scalar;
use crate::machine::Fault;
use crate::machine::observe::Watch;
use crate::machine::vary::{Leeway, epsilon};
use crate::rules;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::shortened;
use warplens_llvm::ir::{Flags, Instruction, RmwOp, TypeId};
use warplens_protocol::options::Order;
use warplens_protocol::report::run::Ending;
use warplens_protocol::request::RunRequest;

/// A run that takes far longer than the earlier version's first is given up. `-O0` can take 30 times as long as `-O3`.
const STEPS_OF_ANY_RUN: u64 = 200_000;
const TIMES_THE_FIRST_RUN: u64 = 50;
/// How many runs make other choices than the usual ones.
const VARIATIONS: u64 = 6;
/// A float may be so many times as far off as in any of the earlier version's own runs.
const TIMES_THE_SPREAD: f64 = 4.0;
/// In the last place, what a float may be off by in any case, where its rounding is open.
const UNITS_OF_ROUNDING: f64 = 16.0;
/// Where a rounding tips many integers of an output, so few runs cannot be expected to have tipped each that it can.
const TIPPED_FOR_EACH_MISSED: usize = 32;
const OPEN_CHOICE: &str = "what comes of an open rounding, a frozen value or the clock";

/// Other runs of the earlier version, which are as right as the first.
pub(super) struct Alternatives {
    reordered: Vec<Run>,
    varied: Vec<Run>,
}

pub(super) struct Pair<'a> {
    pub before: &'a Launcher<'a>,
    pub after: &'a Launcher<'a>,
    pub sample: &'a Sample,
}

/// The first element that differs in one output.
pub(super) struct Difference<'a> {
    pub before: Output<'a>,
    pub after: Output<'a>,
    pub index: usize,
    /// How many do.
    pub count: usize,
}

/// How far the earlier version itself goes in one output.
struct Latitude<'a> {
    reordered: Vec<Output<'a>>,
    varied: Vec<Output<'a>>,
    /// The furthest that another order takes any float. Absent if the order makes no difference.
    spread_of_orders: Option<f64>,
    has_open_rounding: bool,
    ignores_sign_of_zero: bool,
}

impl Compared {
    fn allow(&mut self, what: &'static str) {
        if !self.allowed.contains(&what) {
            self.allowed.push(what);
        }
    }
}

impl<'a> Pair<'a> {
    fn plan(&self) -> Plan {
        let (run, given) = (&self.sample.run, self.before.input.launch.max_steps);
        let usual = STEPS_OF_ANY_RUN + TIMES_THE_FIRST_RUN * run.finished.view.totals.steps;
        Plan { max_steps: given.unwrap_or(usual), ..run.plan.clone() }
    }

    /// Adds the changes that it shows.
    pub(super) fn judge(&self, compared: &mut Compared, traces: bool) -> Result<(), Gap> {
        let not_run = |mut faults: Faults| Gap::AfterNotRun(faults.swap_remove(0).into());
        let run = self.after.run_in_each_order(&self.plan(), RunRequest::default()).map_err(not_run)?;
        let (ending, faults) = (run.finished.view.ending, &run.finished.faults);
        let has_finished = ending == Ending::Finished;
        let mut serious = faults.iter().filter(|fault| !is_of_simulator(fault) && !is_of_value(fault));
        let mut fault = serious.find(|fault| !has_finished || !self.is_speculated_load(&run, fault, compared));
        match faults.last() {
            _ if ending == Ending::Stopped => return Err(Gap::AfterNotRun(stopped(self.after).into())),
            Some(last) if fault.is_none() && is_of_simulator(last) => {
                return Err(Gap::AfterNotRun(last.diagnostic.clone().into()));
            }
            last if !has_finished => fault = fault.or(last),
            _ => {}
        }

        let parting = self.parting(&run, compared)?;
        let mut lost = None;
        let difference = if has_finished { self.difference(&run, compared, &mut lost)? } else { None };
        if difference.as_ref().is_some_and(|it| it.after.word(it.before.element, it.index).undefined != 0) {
            fault = fault.or(faults.iter().find(|fault| is_of_value(fault)));
        }
        if fault.is_some() {
            // The earlier version may have it too, in another order.
            self.alternatives()?;
        }
        let mut changes = Vec::from_iter(parting.map(|parting| self.witness_of_lanes(&run, &parting)));
        changes.extend(fault.map(|fault| self.witness_of_fault(&run, fault)));
        match difference {
            Some(difference) => changes.push(self.witness_of_result(&run, &difference)),
            None if has_finished && self.prints_otherwise(&run, compared)? => {
                changes.push(self.witness_of_printing(&run))
            }
            None => {}
        }
        if let Some(lost) = lost.filter(|_| changes.is_empty()) {
            return Err(Gap::AfterNotRun(self.after.refusal(lost).into()));
        }
        if traces {
            changes.iter_mut().for_each(|witness| self.add_traces(&run, witness));
        }
        compared.changes = changes;
        Ok(())
    }

    /// A pass may load what it does not need. If that races, the load gives `undef`, which harms only if it is used.
    fn is_speculated_load(&self, run: &Run, fault: &Fault, compared: &mut Compared) -> bool {
        let is_plain_load = |site: u32| {
            let mut own = self.after.program.ops().filter(|(_, op)| op.site == site);
            own.any(|(_, op)| matches!(&op.kind, Kind::Load { access, .. } if access.strength == Strength::Weak))
        };
        let load = fault.steps.iter().zip(&fault.sites).find(|&(_, &site)| is_plain_load(site));
        let Some((step, _)) = load.filter(|_| fault.diagnostic.rule == &rules::RACE) else { return false };
        let watch = Some(Watch { blinded: Some((step.block.into(), step.step, step.lanes)), ..Watch::default() });
        let Ok(blind) = self.after.start(&Plan { watch, ..run.plan.clone() }, RunRequest::default()) else {
            return false;
        };
        let undefined_bytes = |launcher: &Launcher, run: &Run| -> usize {
            let count =
                |it: &Output| (0..it.bytes.data.len()).filter(|&at| it.bytes.read(at, 1).undefined != 0).count();
            outputs(launcher, run).iter().map(count).sum()
        };
        // A load that comes too early may find nothing written, so that blinding it adds nothing undefined.
        let most_undefined = undefined_bytes(self.after, run).min(undefined_bytes(self.before, &self.sample.run));
        let is_unused = blind.finished.view.ending == Ending::Finished
            && blind.finished.faults.len() == run.finished.faults.len()
            && undefined_bytes(self.after, &blind) <= most_undefined;
        if is_unused {
            compared.allow("a load that races and whose value is not used");
        }
        is_unused
    }

    fn alternatives(&self) -> Result<&'a Alternatives, Gap> {
        let start = |order, variation| {
            let plan = Plan { order, watch: Some(Watch { variation, ..Watch::default() }), ..self.plan() };
            let run = self
                .before
                .start(&plan, RunRequest::default())
                .map_err(|mut all| Gap::BeforeNotRun(all.swap_remove(0).into()))?;
            gap_in(self.before, &run).map_or(Ok(run), Err)
        };
        let find = || {
            let (own, mut reordered) = (self.sample.run.plan.order, Vec::new());
            for order in Order::ALL.into_iter().filter(|&order| order != own) {
                match start(order, None) {
                    // An order may spin far longer, which says nothing against the kernel.
                    Err(Gap::BeforeNotRun(_)) => {}
                    outcome => reordered.push(outcome?),
                }
            }
            let varied = (0..VARIATIONS).map(|variation| start(own, Some(variation))).collect::<Result<_, _>>();
            let varied = varied.map_err(|_| Gap::Open("a rounding or a frozen value decides whether it faults"))?;
            Ok(Alternatives { reordered, varied })
        };
        self.sample.alternatives.get_or_init(find).as_ref().map_err(Gap::clone)
    }

    fn parting(&self, run: &Run, compared: &mut Compared) -> Result<Option<Parting>, Gap> {
        let (earlier, later) = (&self.sample.run.finished.observed, &run.finished.observed);
        compared.lacks_tokens |= earlier.meetings.iter().any(|meeting| !meeting.has_token);
        if earlier.is_cut || later.is_cut {
            compared.allow("which lanes meet, in a run too long to record");
            return Ok(None);
        } else if self.before.program.warp_size != self.after.program.warp_size {
            compared.allow("which lanes meet, in warps of another size");
            return Ok(None);
        }
        let Some(parting) = first_parting(&earlier.meetings, &later.meetings) else { return Ok(None) };
        if earlier.meetings[parting.before].is_open {
            return Err(Gap::Open("an anchor leaves open which lanes meet"));
        }
        let Alternatives { reordered, varied } = self.alternatives()?;
        let parts_too = |other: &Run| first_parting(&earlier.meetings, &other.finished.observed.meetings).is_some();
        if reordered.iter().chain(varied).any(parts_too) {
            return Err(Gap::Open("an order of threads or a rounding decides which lanes meet"));
        }
        Ok(Some(parting))
    }

    fn prints_otherwise(&self, run: &Run, compared: &mut Compared) -> Result<bool, Gap> {
        let lines = printed_lines(&self.sample.run);
        if lines == printed_lines(run) {
            return Ok(false);
        }
        let Alternatives { reordered, varied } = self.alternatives()?;
        let is_open = !self.sample.run.finished.faults.is_empty()
            || reordered.iter().chain(varied).any(|other| printed_lines(other) != lines);
        if is_open {
            compared.allow("printed text that the earlier version leaves open");
        }
        Ok(!is_open)
    }

    /// Words for an output that only the earlier version has, unless nothing is lost with it.
    fn loss_of(&self, output: &Output) -> Option<String> {
        match &output.key {
            Key::Variable(name) if !output.is_as_at_start(self.before) => {
                Some(format!("it has no `{}`, which the earlier version writes", shortened(name)))
            }
            Key::Returned(_) if self.after.function().result == TypeId::VOID => {
                Some("it returns nothing, and the earlier version does".into())
            }
            _ => None,
        }
    }

    /// `lost` gets the first output that cannot be compared.
    fn difference(
        &self,
        run: &'a Run,
        compared: &mut Compared,
        lost: &mut Option<String>,
    ) -> Result<Option<Difference<'a>>, Gap> {
        let (mut earlier, mut later) = (outputs(self.before, &self.sample.run), outputs(self.after, run));
        add_untouched(&mut earlier, self.before, &later, self.after);
        add_untouched(&mut later, self.after, &earlier, self.before);
        for before in earlier {
            let after = match (later.iter().position(|output| output.key == before.key), &before.key) {
                (Some(position), _) => Some(later.swap_remove(position)),
                // Another compiler may give it another linkage.
                (None, Key::Variable(name)) => variable(self.after, run, name.clone()),
                (None, _) => None,
            };
            let Some(after) = after else {
                *lost = lost.take().or_else(|| self.loss_of(&before));
                continue;
            };
            let length = before.bytes.data.len().min(after.bytes.data.len()) / bytes_of(before.element);
            let unequal: Vec<usize> =
                (0..length).filter(|&index| self.is_unequal(run, [&before, &after], index, compared)).collect();
            if unequal.is_empty() {
                continue;
            }
            let latitude = self.latitude(&before)?;
            let is_wrong =
                |&index: &usize| latitude.excuse(&before, &after, index).inspect(|what| compared.allow(what)).is_none();
            let wrong: Vec<usize> = unequal.into_iter().filter(is_wrong).collect();
            let tipped =
                (0..length).filter(|&index| spread(&before, &latitude.varied, index) == Some(f64::INFINITY)).count();
            match wrong.first() {
                Some(_) if wrong.len() * TIPPED_FOR_EACH_MISSED <= tipped => compared.allow(OPEN_CHOICE),
                Some(&index) => return Ok(Some(Difference { before, after, index, count: wrong.len() })),
                None => {}
            }
        }
        Ok(None)
    }

    /// Going by the two runs alone.
    fn is_unequal(&self, run: &Run, [before, after]: [&Output; 2], index: usize, compared: &mut Compared) -> bool {
        let element = before.element;
        let (old, new) = (before.word(element, index), after.word(element, index));
        if ((old.bits ^ new.bits) | new.undefined) & !old.undefined == 0 {
            if old.undefined != 0 {
                compared.allow("values that were undefined");
            }
            return false;
        } else if new.undefined != 0 {
            return true;
        }
        let at = index * bytes_of(element);
        let pointer = pointer_at(&self.sample.run, &before.bytes, at);
        if pointer.is_some() && pointer == pointer_at(run, &after.bytes, at) {
            return false;
        } else if !element.is_float() {
            return true;
        }
        let (old, new, tolerance) = (element.to_double(old.bits), element.to_double(new.bits), &self.before.expected);
        let allowed = tolerance.absolute + tolerance.relative * old.abs();
        let is_tolerated = allowed > 0.0 && old.is_finite() && (new - old).abs() <= allowed;
        if is_tolerated {
            compared.allow("floats, within the tolerance");
        }
        !(is_tolerated || old.is_nan() && new.is_nan())
    }

    fn latitude(&self, output: &Output) -> Result<Latitude<'a>, Gap> {
        let Alternatives { reordered, varied } = self.alternatives()?;
        let same_in = |runs: &'a [Run]| -> Vec<Output<'a>> {
            let all = runs.iter().flat_map(|run| outputs(self.before, run));
            all.filter(|other| other.key == output.key && other.bytes.data.len() == output.bytes.data.len()).collect()
        };
        let (reordered, varied) = (same_in(reordered), same_in(varied));
        let length = output.bytes.data.len() / bytes_of(output.element);
        let spread_of_orders = (0..length).filter_map(|index| spread(output, &reordered, index)).reduce(f64::max);

        let (module, program) = (self.before.input.module, &self.before.program);
        let has = |is_wanted: &dyn Fn(&Instruction) -> bool| {
            program.sites.iter().any(|site| is_wanted(&module.functions[site.function].body.instructions[site.inst]))
        };
        let sums_in_any_order =
            program.has(|kind| matches!(kind, Kind::Atomic { update: Update::Modify(RmwOp::FAdd | RmwOp::FSub), .. }));
        Ok(Latitude {
            reordered,
            varied,
            spread_of_orders,
            has_open_rounding: sums_in_any_order || has(&|inst| Leeway::of(module, inst) != Leeway::None),
            ignores_sign_of_zero: has(&|inst| inst.flags.contains(Flags::NSZ)),
        })
    }
}

/// How far the others are from one element. Absent if they all hold the same, and infinite unless those are finite floats.
fn spread(output: &Output, others: &[Output], index: usize) -> Option<f64> {
    let (element, own) = (output.element, output.word(output.element, index));
    let differing = others.iter().map(|other| other.word(element, index)).filter(|other| other.bits != own.bits);
    differing.map(|other| distance(element, own.bits, other.bits)).reduce(f64::max)
}

fn distance(element: Scalar, a: u64, b: u64) -> f64 {
    let distance = element.is_float().then(|| (element.to_double(a) - element.to_double(b)).abs());
    distance.filter(|distance| distance.is_finite()).unwrap_or(f64::INFINITY)
}

impl Latitude<'_> {
    /// What lets an element differ, if anything does.
    fn excuse(&self, before: &Output, after: &Output, index: usize) -> Option<&'static str> {
        let element = before.element;
        let (old, new) = (before.word(element, index), after.word(element, index));
        if self.reordered.iter().chain(&self.varied).any(|other| other.word(element, index).undefined != 0) {
            return Some("values that were undefined");
        } else if new.undefined != 0 {
            return None;
        }
        let off = distance(element, old.bits, new.bits);
        let is_within = |spread: Option<f64>| spread.is_some_and(|spread| off <= TIMES_THE_SPREAD * spread);
        let is_rounding = || off <= UNITS_OF_ROUNDING * epsilon(element) * element.to_double(old.bits).abs();
        if off == 0.0 && self.ignores_sign_of_zero {
            Some("the sign of zeros")
        } else if is_within(self.spread_of_orders) {
            // Three orders agree on many an element by chance, so the whole output goes by its widest.
            Some("memory that depends on the order of threads")
        } else if is_within(spread(before, &self.varied, index))
            || off.is_normal() && self.has_open_rounding && is_rounding()
        {
            Some(OPEN_CHOICE)
        } else {
            None
        }
    }
}
