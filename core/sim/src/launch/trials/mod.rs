//! Tries out guesses for what a launch leaves open, runs the best, and words the faults that may be a guess's own.

mod blame;
mod search;

use super::probes::Probe;
use super::{Faults, Guess, Launcher, Plan, Run};
use crate::machine::Fault;
use crate::rules;
use alloc::format;
use alloc::vec::Vec;
use blame::{is_beyond_guesses, is_same};
use core::cell::OnceCell;
use hashbrown::HashSet;
use warplens_base::diagnostic::Diagnostic;
use warplens_protocol::report::run::Ending;
use warplens_protocol::request::RunRequest;

/// A trial that has a fault by then is not run any further.
const STEPS_OF_A_GLANCE: u64 = 50_000;
const STEPS_OF_ONE_TRIAL: u64 = 400_000;
/// With the runs that only find out how large its buffers must be.
const STEPS_OF_ONE_GUESS: u64 = 600_000;
const STEPS_OF_ALL_TRIALS: u64 = 3_000_000;
/// What a usual step may take. One that takes more, as those on matrices do, counts as several.
const USUAL_EFFORT: u64 = 4;
/// With those that only find out how large a buffer must be.
const MAX_STARTS: usize = 160;
/// The last run may reach further into a buffer than its trial did.
const MAX_LATE_GROWTHS: usize = 8;

struct Trial {
    guess: Guess,
    plan: Plan,
    ending: Ending,
    /// But for running out of steps.
    faults: Vec<Fault>,
    steps: u64,
    /// As [`cost_of`] gives it.
    cost: u64,
    visits: Vec<u64>,
    /// The allocations whose sizes belong to the launch, and so may be too small for this one alone.
    doubtful_buffers: Vec<usize>,
}

impl Trial {
    fn is_clean(&self) -> bool {
        self.ending == Ending::Finished && self.faults.is_empty()
    }

    /// Whether so many lanes came to each place of a fault.
    fn has_run(&self, fault: &Fault, lanes: u64) -> bool {
        fault.sites.iter().all(|&site| self.visits.get(site as usize).is_some_and(|&visits| visits >= lanes))
    }

    fn is_only_long(&self) -> bool {
        self.ending == Ending::OutOfSteps && self.faults.is_empty()
    }
}

pub(super) struct Trials<'a> {
    launcher: &'a Launcher<'a>,
    done: Vec<Trial>,
    steps_left: u64,
    starts: usize,
    steered_sites: OnceCell<HashSet<u32>>,
    /// The allocations of the arguments that the kernel never reads.
    outputs: Vec<usize>,
    /// The last run has fewer steps than usual.
    is_cut_short: bool,
}

/// In usual steps.
pub(super) fn cost_of(run: &Run) -> u64 {
    run.finished.view.totals.steps.max(run.finished.effort / USUAL_EFFORT)
}

/// How many steps a budget of usual ones pays for, if `steps` of them had this cost.
fn affordable(budget: u64, steps: u64, cost: u64) -> u64 {
    budget.saturating_mul(steps) / cost.max(1)
}

/// Runs the launch that suits the kernel best. Faults that may be a guess's own become notes.
pub(super) fn run_best(launcher: &Launcher, guesses: &[Guess], request: RunRequest) -> Result<Run, Faults> {
    let mut trials = Trials::new(launcher, STEPS_OF_ALL_TRIALS);
    let mut guess = trials.search(guesses)?;
    let mut run = trials.run_in_full(&mut guess, request)?;
    if let Some(other) = trials.stand_in_for(&guess, &run) {
        guess = other;
        run = trials.run_in_full(&mut guess, request)?;
    }
    trials.judge(&guess, &mut run);
    Ok(run)
}

/// For a comparison, which has no use for a fault: the first guess that finishes without one, if any does.
pub(super) fn cleanest(launcher: &Launcher, guesses: &[Guess], steps: u64) -> Result<Guess, Faults> {
    let mut trials = Trials::new(launcher, steps.min(STEPS_OF_ALL_TRIALS));
    let best = trials.search(guesses)?;
    Ok(trials.done.into_iter().find(Trial::is_clean).map_or(best, |trial| trial.guess))
}

impl<'a> Trials<'a> {
    fn new(launcher: &'a Launcher<'a>, steps_left: u64) -> Self {
        Self {
            launcher,
            done: Vec::new(),
            steps_left,
            starts: 0,
            steered_sites: OnceCell::new(),
            outputs: Vec::new(),
            is_cut_short: false,
        }
    }

    fn run_in_full(&mut self, guess: &mut Guess, request: RunRequest) -> Result<Run, Faults> {
        let (launcher, usual_steps) = (self.launcher, self.launcher.plan(guess).max_steps);
        let trial = self.done.iter().find(|trial| trial.guess == *guess && trial.ending == Ending::OutOfSteps);
        let is_in_vain = trial.is_some_and(|trial| self.is_in_vain(trial));
        let max_steps = match trial {
            Some(trial) if is_in_vain => trial.steps,
            Some(trial) if !self.is_asked_for() => affordable(usual_steps, trial.steps, trial.cost),
            _ => usual_steps,
        };
        self.is_cut_short = max_steps < usual_steps;
        let start = |guess: &Guess| launcher.run_in_each_order(&Plan { max_steps, ..launcher.plan(guess) }, request);
        let mut run = start(guess)?;
        let mut cost = cost_of(&run);
        for _ in 0..MAX_LATE_GROWTHS {
            if is_in_vain || cost > STEPS_OF_ALL_TRIALS && !self.is_asked_for() || !launcher.grow(guess, &run) {
                break;
            }
            run = start(guess)?;
            cost += cost_of(&run);
        }
        Ok(run)
    }

    /// Lets its buffers grow, if they may. Absent once the trials have used up their share.
    fn try_out(&mut self, mut guess: Guess, may_grow: bool) -> Result<Option<Trial>, Faults> {
        let (mut allowed, steps_before) = (STEPS_OF_A_GLANCE, self.steps_left);
        while self.starts < MAX_STARTS && self.steps_left > 0 {
            let plan = self.launcher.plan(&guess);
            let max_steps = self.steps_left.min(allowed).min(plan.max_steps);
            let run = self.launcher.start(&Plan { max_steps, ..plan.clone() }, RunRequest::default())?;
            self.starts += 1;
            let arguments = run.arguments.each.iter().zip(&self.launcher.usages);
            self.outputs = arguments.filter(|(_, usage)| !usage.is_read).flat_map(|(it, _)| it.buffers()).collect();
            let (steps, cost) = (run.finished.view.totals.steps, cost_of(&run));
            self.steps_left = self.steps_left.saturating_sub(cost);
            let may_go_on = steps_before - self.steps_left < STEPS_OF_ONE_GUESS && self.steps_left > 0;
            if may_grow && may_go_on && self.launcher.grow(&mut guess, &run) {
                continue;
            }
            let is_only_long = run.finished.view.ending == Ending::OutOfSteps && run.finished.faults.len() == 1;
            let longer = affordable(STEPS_OF_ONE_TRIAL, steps, cost).min(plan.max_steps);
            if is_only_long && may_go_on && allowed == STEPS_OF_A_GLANCE && longer > allowed {
                allowed = longer;
                continue;
            }
            let doubtful_buffers = self.doubtful_buffers(&run);
            let (ending, mut faults, visits) = (run.finished.view.ending, run.finished.faults, run.finished.visits);
            faults.retain(|fault| ending != Ending::OutOfSteps || fault.diagnostic.rule != &rules::LIMIT);
            return Ok(Some(Trial { guess, plan, ending, faults, steps, cost, visits, doubtful_buffers }));
        }
        Ok(None)
    }

    fn doubtful_buffers(&self, run: &Run) -> Vec<usize> {
        let (launcher, mut buffers) = (self.launcher, Vec::new());
        for (position, argument) in run.arguments.each.iter().enumerate() {
            if launcher.guesses_threads() || launcher.given_argument(position).is_none() {
                buffers.extend(argument.buffers());
            }
        }
        if launcher.guesses_threads() || launcher.is_shared_size_open() {
            buffers.extend(launcher.memory.dynamic_shared);
        }
        buffers
    }

    /// Turns the run's doubtful faults into notes, and adds notes for what other launches showed.
    fn judge(&mut self, guess: &Guess, run: &mut Run) {
        let (doubtful_buffers, shown) = (self.doubtful_buffers(run), run.finished.faults.clone());
        for fault in
            run.finished.faults.iter_mut().filter(|fault| !self.is_own(fault, guess, &run.plan, &doubtful_buffers))
        {
            fault.diagnostic = self.note(fault, &run.plan, "That may be the guess's fault, or the kernel's.");
        }
        // The first launch was the likeliest, so what a later one avoided is worth knowing.
        if let Some(first) = self.done.first() {
            let is_gone = |fault: &&Fault| !is_beyond_guesses(fault) && !shown.iter().any(|it| is_same(it, fault));
            let why = "The launch that was run instead does not have this fault.";
            // One of each kind will do, where an unrolled loop may have dozens.
            let mut kinds = HashSet::new();
            let gone = first.faults.iter().filter(is_gone).filter(|fault| kinds.insert(fault.diagnostic.rule.code));
            run.notes.extend(gone.map(|fault| self.note(fault, &first.plan, why)));
        }
        if run.finished.view.ending == Ending::Finished && shown.is_empty() && run.notes.is_empty() {
            run.notes =
                self.launcher.probes(guess).into_iter().find_map(|probe| self.try_probe(probe)).unwrap_or_default();
        }
    }

    /// Absent if it shows nothing.
    fn try_probe(&mut self, Probe { guess, may_grow, why }: Probe) -> Option<Vec<Diagnostic>> {
        (self.steps_left, self.starts) = (STEPS_OF_ONE_TRIAL, 0);
        let trial = self.try_out(guess, may_grow).ok()??;
        let faults = trial.faults.iter().filter(|fault| !is_beyond_guesses(fault));
        let notes: Vec<Diagnostic> = faults.map(|fault| self.note(fault, &trial.plan, why)).collect();
        (!notes.is_empty()).then_some(notes)
    }

    fn note(&self, fault: &Fault, plan: &Plan, why: &str) -> Diagnostic {
        let Diagnostic { rule, message, .. } = &fault.diagnostic;
        let help = format!("{why} To see it as `{}`, launch it with `{}`.", rule.code, self.launcher.flags(plan));
        let message = format!("with a guessed launch, {message}");
        Diagnostic { rule: &rules::GUESSED_LAUNCH, message, help: Some(help), ..fault.diagnostic.clone() }
    }
}
