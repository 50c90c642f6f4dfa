//! Finds the first state in which a kernel no longer does what it did at the start.

use super::super::compare::{COMPARED, Outcome, WITHOUT_TOKENS, launched_kernels};
use super::super::{Analysis, Caller};
use super::Search;
use super::states::{State, States};
use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use hashbrown::HashSet;
use warplens_base::diagnostic::{Diagnostic, counted, shortened};
use warplens_llvm::ir::Module;
use warplens_protocol::request::Launch;
use warplens_sim::Input;
use warplens_sim::compare::rules::NOT_COMPARED;
use warplens_sim::compare::{Baseline, Compared, Gap};

/// For one text. No further kernel is begun after that, and no bisection goes on after twice as many.
const STEPS_OF_ALL_KERNELS: u64 = 20_000_000;
/// For the first state of one kernel, which gets an equal share within these bounds.
const LEAST_STEPS: u64 = 1_000_000;
const MOST_STEPS: u64 = 6_000_000;
/// Parsing so many bytes, or compiling them for a run, takes about as long as a step.
const BYTES_PER_STEP: u64 = 8;

/// The runs of one kernel.
struct Runner<'a, 'text> {
    analysis: &'a Analysis<'text>,
    states: &'a States<'a, 'text>,
    caller: Caller<'a>,
    kernel: &'a str,
    launch: Launch,
    steps: u64,
    /// On all kernels.
    spent: &'a Cell<u64>,
}

/// How far a kernel is known to be right.
struct Progress {
    /// States. The last one that does what the first does, and the first that is known not to.
    first: usize,
    good: usize,
    bad: Option<usize>,
    outcome: Outcome,
}

fn spent_in_all(spent: &Cell<u64>, states: &States) -> u64 {
    spent.get() + states.bytes_read.get() / BYTES_PER_STEP
}

impl<'text> Search<'_, 'text> {
    pub(super) fn find_changes(&mut self, analysis: &Analysis<'text>, caller: Caller) {
        let (states, spent, mut left_out, mut has_compared) = (self.states, Cell::new(0), 0, false);
        let (options, mut gaps) = (&analysis.source.options, Vec::new());
        for run in states.runs().filter(|run| run.len() > 1) {
            // What comes after a broken rule says nothing.
            let is_broken =
                |&dump: &usize| states.news(dump).any(|it| it.pass.is_some_and(|pass| self.has_errors(pass)));
            let run = &run[..run.iter().position(is_broken).unwrap_or(run.len())];
            let [_, .., last] = *run else { continue };
            let mut kernels = match states.get(last).or_else(|why| states.get(run[0]).map_err(|_| why)) {
                Ok(state) => launched_kernels(&state.module, &options.run),
                Err(why) => {
                    gaps.push(not_run(states, last, "no kernel is run", &why));
                    continue;
                }
            };
            if options.run.kernel.is_none()
                && options.run.args.is_empty()
                && let (Ok(start), Ok(end)) = (states.get(run[0]), states.get(last))
            {
                kernels.extend(lost_kernels(&start.module, &end.module));
            }
            let steps = (STEPS_OF_ALL_KERNELS / 2 / kernels.len().max(1) as u64).clamp(LEAST_STEPS, MOST_STEPS);
            for kernel in &kernels {
                if spent_in_all(&spent, states) > STEPS_OF_ALL_KERNELS {
                    left_out += 1;
                    continue;
                }
                let launch = Launch { kernel: Some(kernel.clone()), ..options.run.clone() };
                let runner = Runner { analysis, states, caller, kernel, launch, steps, spent: &spent };
                let Some(Progress { first, good, bad, outcome }) = runner.search(run) else { continue };
                let Outcome { comparison, in_later, .. } = outcome.in_one_text();
                has_compared |= !comparison.launches.is_empty();
                let line = |dump: usize| analysis.source.lines().line(states.dumps.dumps[dump].title.start);
                for mut sentence in comparison.tried {
                    if sentence != WITHOUT_TOKENS && good > first {
                        sentence +=
                            &format!(" The dump at line {} does what that at line {} does.", line(good), line(first));
                    }
                    if !self.sentences.contains(&sentence) {
                        self.sentences.push(sentence);
                    }
                }
                match bad {
                    Some(bad) => self.blame(good, bad, in_later),
                    None => gaps.extend(in_later),
                }
            }
        }
        self.sentences.sort_by_key(|sentence| sentence == WITHOUT_TOKENS);
        self.sentences.extend(has_compared.then(|| COMPARED.into()));
        // The sentences have them all.
        self.diagnostics.extend(gaps.into_iter().min_by_key(|gap| gap.rule.severity));
        if left_out > 0 {
            let message = format!("the search for changes was cut short, with {} left", counted(left_out, "kernel"));
            self.sentences.push(format!("T{}.", &message[1..]));
            let warning = Diagnostic::new(&NOT_COMPARED, analysis.source.options_span(), message);
            self.diagnostics.push(warning.help("Name one with `--kernel`, or `; warplens: run --kernel` in the text."));
        }
    }

    fn has_errors(&self, pass: usize) -> bool {
        let dumps = self.states.dumps;
        dumps.passes[pass].pieces.iter().any(|&piece| dumps.errors[piece].all > 0)
    }
}

/// Those that a pass has deleted, which would otherwise go without a word. Any other function may be dead.
fn lost_kernels(start: &Module, end: &Module) -> Vec<String> {
    let (marked, kept) =
        (start.kernels(), HashSet::<_>::from_iter(end.definitions().map(|(_, it)| end.function_name(it))));
    let lost =
        start.definitions().filter(|(_, it)| !kept.contains(&start.function_name(it)) && marked.contains(&it.global));
    lost.map(|(_, it)| start.function_name(it).into()).collect()
}

fn not_run(states: &States, dump: usize, what: &str, why: &str) -> Diagnostic {
    let message = format!("{what} after this dump, since {why}");
    Diagnostic::new(&NOT_COMPARED, states.dumps.dumps[dump].title, message).help(WHOLE_MODULES)
}

const WHOLE_MODULES: &str = "With `-print-module-scope`, each dump is a whole module.";

impl Runner<'_, '_> {
    fn state(&self, dump: usize) -> Result<Rc<State>, Box<Diagnostic>> {
        let refusal = |why: &str| Box::new(not_run(self.states, dump, "there is no whole module", why));
        let state = self.states.get(dump).map_err(|why| refusal(&why))?;
        self.spent.set(self.spent.get() + state.bytes / BYTES_PER_STEP / 4);
        if state.has_stale_call(self.kernel) { Err(refusal("a caller is not shown as it now is")) } else { Ok(state) }
    }

    fn input<'b>(&'b self, state: &'b State) -> Input<'b> {
        Input { launch: &self.launch, ..self.analysis.input_at(state, self.caller) }
    }

    fn is_exhausted(&self, baseline: u64) -> bool {
        spent_in_all(self.spent, self.states) + baseline > 2 * STEPS_OF_ALL_KERNELS
    }

    /// Absent if the kernel is in only one state.
    fn search(&self, run: &[usize]) -> Option<Progress> {
        let has_kernel = |&dump: &usize| self.states.news(dump).any(|piece| piece.function == Some(self.kernel));
        let run = &run[run.iter().position(has_kernel).unwrap_or(0)..];
        // The first dumps may lack a function that it calls, so later and later ones are tried.
        let (mut start, mut first_failure) = (0, None);
        while start + 1 < run.len() && !self.is_exhausted(0) {
            match self.search_from(run[start], &run[start + 1..]) {
                Ok(progress) => return Some(progress),
                Err((progress, may_pass)) => {
                    first_failure.get_or_insert(*progress);
                    start = if may_pass { 2 * start + 1 } else { run.len() };
                }
            }
        }
        first_failure
    }

    /// The error is for a first state that cannot be run. It says whether a later one might.
    fn search_from(&self, first: usize, later: &[usize]) -> Result<Progress, (Box<Progress>, bool)> {
        let failure = |outcome, may_pass| Err((Progress { first, good: first, bad: None, outcome }.into(), may_pass));
        let state = match self.state(first) {
            Ok(state) => state,
            Err(fault) => {
                let message =
                    format!("`{}` is not compared: {}", shortened(&format!("@{}", self.kernel)), fault.message);
                return failure(
                    Outcome { in_later: Vec::from([Diagnostic { message, ..*fault }]), ..Outcome::new() },
                    true,
                );
            }
        };
        let input = self.input(&state);
        let baseline = Baseline::new(&input, self.steps);
        let progress = if baseline.has_samples() {
            Ok(self.bisect(&baseline, &input, first, later.into()))
        } else {
            let compared = baseline.compare(&input, false);
            let is_lacking =
                |gap: &Gap| matches!(gap, Gap::BeforeNotRun(it) if it.rule == &warplens_sim::rules::UNSUPPORTED);
            let may_pass = compared.gaps.iter().any(is_lacking);
            failure(Outcome::of(&input, compared), may_pass)
        };
        self.spent.set(self.spent.get() + baseline.spent());
        progress
    }

    /// It tries the last state first. One that cannot be run is passed over, and so are all after it until a change
    /// has been seen: a back end's last passes leave what only it can read.
    fn bisect(&self, baseline: &Baseline, input: &Input, first: usize, mut open: Vec<usize>) -> Progress {
        let (mut good, mut same, mut unknown) = (first, None, None);
        let (mut changed, mut next): (Option<(usize, Compared)>, _) = (None, open.len() - 1);
        while let Some(&dump) = open.get(next).filter(|_| !self.is_exhausted(baseline.spent())) {
            let compared = match self.state(dump) {
                Ok(state) => baseline.compare(&self.input(&state), false),
                Err(fault) => Compared { gaps: Vec::from([Gap::AfterNotRun(fault)]), ..Compared::default() },
            };
            let is_unknown =
                compared.launches.is_empty() && compared.gaps.iter().any(|it| matches!(it, Gap::AfterNotRun(_)));
            if !compared.changes.is_empty() {
                changed = Some((dump, compared));
                open.truncate(next);
            } else if !is_unknown {
                (good, same) = (dump, Some(compared));
                open.drain(..=next);
            } else if changed.is_some() {
                open.remove(next);
            } else {
                unknown = Some(compared);
                open.truncate(next);
            }
            next = open.len() / 2;
        }
        if let Some((bad, compared)) = changed {
            let compared = (good != first).then(|| self.between(good, bad, &compared)).flatten().unwrap_or(compared);
            return Progress { first, good, bad: Some(bad), outcome: Outcome::of(input, compared) };
        }
        if !open.is_empty() {
            let fault = not_run(self.states, good, "nothing is run", "the search was cut short").into();
            unknown = Some(Compared { gaps: Vec::from([Gap::AfterNotRun(fault)]), ..Compared::default() });
        }
        let mut outcome = Outcome::of(input, same.unwrap_or_default());
        if let Some(unknown) = unknown {
            let mut rest = Outcome::of(input, unknown);
            for warning in &mut rest.in_later {
                warning.message = format!("in the last dumps, {}", warning.message);
            }
            outcome.in_later = rest.in_later;
        }
        Progress { first, good, bad: None, outcome }
    }

    /// The same change, with its earlier places in the dump just before the pass.
    fn between(&self, good: usize, bad: usize, found: &Compared) -> Option<Compared> {
        let (before, after) = (self.state(good).ok()?, self.state(bad).ok()?);
        let input = Input { launch: &found.changes.first()?.launch, ..self.input(&before) };
        let baseline = Baseline::new(&input, self.steps);
        let compared = baseline.compare(&self.input(&after), false);
        self.spent.set(self.spent.get() + baseline.spent());
        let (launches, guessed): (_, Vec<String>) = (found.launches.clone(), found.guessed.clone());
        (!compared.changes.is_empty()).then_some(Compared { launches, guessed, ..compared })
    }
}
