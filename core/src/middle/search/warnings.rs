//! Finds the passes after which a kernel has a kind of warning of divergence that it did not have.

use super::super::compare::launched_kernels;
use super::Search;
use super::states::States;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use warplens_analysis::uniformity::{ModuleSummary, UniformityInfo};
use warplens_base::diagnostic::Diagnostic;
use warplens_frontend::Source;
use warplens_protocol::report::passes::Effect;
use warplens_protocol::request::Launch;

/// All states are looked at if they have no more together. Otherwise some are, at even distances.
const BYTES_OF_ALL_STATES: u64 = 2 << 20;
/// No bisection begins after so many.
const MOST_BYTES: u64 = 32 << 20;

/// Inlining and unrolling copy a warning, so only its kernel and its code tell a new one.
type Kind = (String, &'static str);

struct Warnings {
    kernels: Vec<String>,
    /// The first of each kind.
    all: Vec<(Kind, Diagnostic)>,
}

impl Warnings {
    fn find(&self, kind: &Kind) -> Option<&Diagnostic> {
        self.all.iter().find(|(known, _)| known == kind).map(|(_, warning)| warning)
    }
}

struct Checker<'a, 'text> {
    states: &'a States<'a, 'text>,
    source: &'a Source<'text>,
    checked: HashMap<usize, Option<Rc<Warnings>>>,
    bytes: u64,
}

impl Checker<'_, '_> {
    /// Absent if the dumps do not give the module.
    fn at(&mut self, dump: usize) -> Option<Rc<Warnings>> {
        if !self.checked.contains_key(&dump) {
            let warnings = self.check(dump).map(Rc::new);
            self.checked.insert(dump, warnings);
        }
        self.checked[&dump].clone()
    }

    fn check(&mut self, dump: usize) -> Option<Warnings> {
        let state = self.states.get(dump).ok()?;
        self.bytes += state.bytes;
        let summary = ModuleSummary::new(state.runnable(), &self.source.options, &[]);
        let mut found = summary.check_assembly(&state.module, self.source.text);
        found.extend(UniformityInfo::new(&summary).warnings());
        found.retain(|warning| warning.rule.is_selected_by("divergence/"));
        let mut warnings = Warnings { kernels: launched_kernels(&state.module, &Launch::default()), all: Vec::new() };
        for kernel in warnings.kernels.clone().into_iter().filter(|_| !found.is_empty()) {
            let spans: Vec<_> =
                state.reached_from(&kernel).iter().map(|it| state.module.globals[it.global].span).collect();
            for warning in found.iter().filter(|warning| spans.iter().any(|span| span.contains(warning.primary.span))) {
                let kind = (kernel.clone(), warning.rule.code);
                if warnings.find(&kind).is_none() {
                    warnings.all.push((kind, warning.clone()));
                }
            }
        }
        Some(warnings)
    }

    /// Of states whose first lacks the warning and whose last has it, two neighbours of which that holds too.
    fn bisect(&mut self, states: &[usize], kind: &Kind) -> (usize, usize) {
        let (mut good, mut bad, mut open) =
            (states[0], states[states.len() - 1], Vec::from(&states[1..states.len() - 1]));
        while !open.is_empty() {
            let middle = open.len() / 2;
            match self.at(open[middle]).map(|warnings| warnings.find(kind).is_some()) {
                Some(true) => bad = open.drain(middle..).next().unwrap_or(bad),
                Some(false) => good = open.drain(..=middle).next_back().unwrap_or(good),
                None => drop(open.remove(middle)),
            }
        }
        (good, bad)
    }
}

impl<'text> Search<'_, 'text> {
    pub(super) fn find_warnings(&mut self, source: &Source<'text>) {
        let states = self.states;
        let mut checker = Checker { states, source, checked: HashMap::new(), bytes: 0 };
        for run in states.runs().filter(|run| run.len() > 1) {
            let size = [run[0], run[run.len() - 1]]
                .into_iter()
                .filter_map(|dump| states.get(dump).ok())
                .map(|it| it.bytes)
                .max();
            let stride = (size.unwrap_or(BYTES_OF_ALL_STATES) * states.all.len() as u64).div_ceil(BYTES_OF_ALL_STATES);
            let (mut earlier, mut seen): (Option<(usize, Rc<Warnings>)>, HashSet<Kind>) = (None, HashSet::new());
            for position in (0..run.len() - 1).step_by(stride.max(1) as usize).chain([run.len() - 1]) {
                let Some(now) = checker.at(run[position]) else { continue };
                for (kind, _) in now.all.iter().filter(|(kind, _)| seen.insert(kind.clone())) {
                    let Some((start, _)) = earlier.as_ref().filter(|(_, old)| old.kernels.contains(&kind.0)) else {
                        continue;
                    };
                    if checker.bytes > MOST_BYTES {
                        return self.sentences.push("The search for new warnings of divergence was cut short.".into());
                    }
                    let (good, bad) = checker.bisect(&run[*start..=position], kind);
                    // A function that is shown for the first time may have had it all along.
                    if states.news(bad).any(|piece| piece.effect != Effect::First) {
                        let warning = checker.at(bad).and_then(|warnings| warnings.find(kind).cloned());
                        self.blame(good, bad, Vec::from_iter(warning));
                    }
                }
                earlier = Some((position, now));
            }
        }
    }
}
