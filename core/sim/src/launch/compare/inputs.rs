//! The launches that two versions are compared on.

use super::{Gap, Sample};
use crate::launch::plan::{Data, Guess, Plan};
use crate::launch::{Faults, Launcher, Run, trials};
use crate::machine::Fault;
use crate::machine::observe::Watch;
use crate::rules;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::OnceCell;
use warplens_base::diagnostic::Diagnostic;
use warplens_llvm::ir::{IntPredicate, Op};
use warplens_protocol::report::run::Ending;
use warplens_protocol::request::RunRequest;

/// Of the guessed buffers, for one launch.
const MAX_GROWTHS: usize = 8;
/// Other data may make a loop far longer, and is then given up.
const STEPS_OF_ANY_INPUT: u64 = 100_000;
const TIMES_THE_FIRST_INPUT: u64 = 4;
/// No vector, tile or unrolled loop divides it.
const ODD_SIZE: u64 = 7;
/// Of the constants that the code tests for. Each costs a launch.
const MAX_TESTED_CONSTANTS: usize = 4;

pub(super) fn samples(launcher: &Launcher, steps: u64) -> Result<(Vec<Sample>, Vec<Gap>), Faults> {
    if !launcher.refusals.is_empty() {
        return Err(launcher.refusals.clone());
    }
    let guesses = launcher.guesses();
    let is_guessed = launcher.has_telling_guesses();
    let first = if is_guessed { trials::cleanest(launcher, &guesses, steps / 2)? } else { guesses[0].clone() };
    let is_size_given = !is_guessed || launcher.input.launch.max_steps.is_some();
    let (mut samples, mut gaps, mut tried) = (Vec::new(), Vec::new(), Vec::new());
    let mut max_steps = if is_size_given { u64::MAX } else { steps / 2 };
    for mut guess in variants(launcher, first) {
        let args = launcher.plan(&guess).args;
        if tried.contains(&args) {
            continue;
        } else if !tried.is_empty() && launcher.spent.get() > if samples.is_empty() { 2 * steps } else { steps } {
            break;
        }
        let run = run_growing(launcher, &mut guess, max_steps)?;
        if tried.is_empty() {
            max_steps = max_steps.min(STEPS_OF_ANY_INPUT + TIMES_THE_FIRST_INPUT * run.finished.view.totals.steps);
        }
        tried.push(args);
        match gap_in(launcher, &run) {
            Some(gap) if run.finished.view.ending == Ending::Stopped => return Ok((Vec::new(), vec![gap])),
            Some(gap) => gaps.push(gap),
            None => samples.push(Sample { run, alternatives: OnceCell::new() }),
        }
    }
    Ok((samples, gaps))
}

/// The guess itself, and then others with the same grid and block. What was given stays as it is in all of them.
fn variants(launcher: &Launcher, first: Guess) -> Vec<Guess> {
    let with = |data, size, last_size| Guess { data, size, last_size, ..first.clone() };
    let (size, last) = (first.size, first.last_size);
    let mut all = vec![
        first.clone(),
        with(Data::Small, size, last),
        with(Data::Wide, size, last),
        // A ragged edge, and integers that differ from each other.
        with(Data::Small, size - size / 4 - u64::from(size > 4), last.or(Some(size / 2 + 1))),
        with(Data::Wide, ODD_SIZE, None),
        with(Data::Repeated, 1, None),
        with(Data::Counting, 0, None),
    ];
    let constants = [-(ODD_SIZE as i64)].into_iter().chain(tested_constants(launcher));
    all.extend(constants.map(|constant| Guess { constant: Some(constant), ..with(Data::Small, size, last) }));
    all
}

/// Those of `==`, `!=` and `switch`. They guard paths that random numbers never take.
fn tested_constants(launcher: &Launcher) -> Vec<i64> {
    let (module, mut constants) = (launcher.input.module, Vec::new());
    let all = launcher.program.sites.iter().map(|site| &module.functions[site.function].body.instructions[site.inst]);
    let tests = all.filter(|inst| matches!(inst.op, Op::Switch | Op::ICmp(IntPredicate::Eq | IntPredicate::Ne)));
    let operands =
        tests.flat_map(|inst| inst.operands.iter()).filter(|operand| module.types.int_width(operand.ty) > Some(1));
    for constant in operands.filter_map(|operand| i64::try_from(module.as_signed(operand.value)?).ok()) {
        // The other launches have 0 and 1.
        if constants.len() < MAX_TESTED_CONSTANTS && !matches!(constant, 0 | 1) && !constants.contains(&constant) {
            constants.push(constant);
        }
    }
    constants
}

fn run_growing(launcher: &Launcher, guess: &mut Guess, max_steps: u64) -> Result<Run, Faults> {
    let start = |guess: &Guess| {
        let plan = launcher.plan(guess);
        let watched = Plan { watch: Some(Watch::default()), max_steps: plan.max_steps.min(max_steps), ..plan.clone() };
        let mut run = launcher.run_in_each_order(&watched, RunRequest::default())?;
        run.plan.max_steps = plan.max_steps;
        Ok::<Run, Faults>(run)
    };
    let (spent_before, mut run) = (launcher.spent.get(), start(guess)?);
    for _ in 0..MAX_GROWTHS {
        if launcher.spent.get() - spent_before > max_steps || !launcher.grow(guess, &run) {
            break;
        }
        run = start(guess)?;
    }
    Ok(run)
}

/// For a run that the watcher has ended.
pub(super) fn stopped(launcher: &Launcher) -> Diagnostic {
    Diagnostic::new(&rules::LIMIT, launcher.name_span(), "the run was stopped")
}

/// It says what the simulator cannot do, and nothing of the kernel.
pub(super) fn is_of_simulator(fault: &Fault) -> bool {
    [&rules::UNSUPPORTED, &rules::LIMIT].contains(&fault.diagnostic.rule)
}

/// In a run that finished, it only says that some bits in memory are undefined, which the memory says too.
pub(super) fn is_of_value(fault: &Fault) -> bool {
    [&rules::UNINITIALIZED, &rules::ABSENT_LANE, &rules::UNDEFINED_BEHAVIOR].contains(&fault.diagnostic.rule)
}

/// For a run of the earlier version.
pub(super) fn gap_in(launcher: &Launcher, run: &Run) -> Option<Gap> {
    let (ending, faults) = (run.finished.view.ending, &run.finished.faults);
    let fault = match ending {
        Ending::Stopped => return Some(Gap::BeforeNotRun(stopped(launcher).into())),
        Ending::Finished => faults.iter().find(|fault| !is_of_value(fault))?,
        _ => faults.iter().find(|fault| !is_of_simulator(fault) && !is_of_value(fault)).or(faults.last())?,
    };
    let gap = if is_of_simulator(fault) { Gap::BeforeNotRun } else { Gap::Undefined };
    Some(gap(fault.diagnostic.clone().into()))
}
