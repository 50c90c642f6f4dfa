//! Searches a text of dumps for the passes that changed what a kernel does, or that brought a warning of divergence.
//!
//! Both need whole modules, which are costly to piece together. So both look at a few states, and bisect between those.

mod changes;
mod states;
mod warnings;

use super::compare::compare_all;
use super::{Analysis, Caller};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use states::{State, States, is_news};
use warplens_analysis::chips::OwnTarget;
use warplens_base::diagnostic::{Diagnostic, Family, listed, shortened};
use warplens_frontend::dumps::{Dumps, Pass};
use warplens_protocol::report::Blocked;
use warplens_protocol::report::comparison::Comparison;
use warplens_protocol::report::passes::{Effect, PassList, PassRun};
use warplens_protocol::request::{Before, CompareRequest};
use warplens_sim::Input;

/// Of the passes that may be to blame in place of the one that is named.
const MAX_NAMED_SUSPECTS: usize = 4;

struct Search<'a, 'text> {
    states: &'a States<'a, 'text>,
    passes: &'a mut [PassRun],
    diagnostics: Vec<Diagnostic>,
    sentences: Vec<String>,
}

impl<'text> Analysis<'text> {
    /// Marks the passes, and says what was tried.
    pub(super) fn search_dumps(&mut self, dumps: &Dumps<'text>, passes: &mut [PassRun], caller: Caller) -> Vec<String> {
        if !self.request.views.pass.searches {
            return Vec::new();
        }
        let states = States::new(dumps, self.source.text);
        let mut search = Search { states: &states, passes, diagnostics: Vec::new(), sentences: Vec::new() };
        search.find_changes(self, caller);
        search.find_warnings(self.source);
        self.view_diagnostics.append(&mut search.diagnostics);
        search.sentences
    }

    /// Says whether the pass can be opened as a comparison, and makes that if it is asked for.
    pub(super) fn compare_pass(&mut self, dumps: &Dumps, pass: &Pass, list: &mut PassList, caller: Caller) {
        let mut pieces = pass.pieces.iter().map(|&piece| &dumps.pieces[piece]);
        list.can_compare = pass.pieces.iter().all(|&piece| dumps.errors[piece].all == 0)
            && pieces.any(|piece| is_news(dumps, piece) && piece.old_dump.is_some());
        if let Some(CompareRequest { before: Before::Pass, traces }) = self.request.views.compare {
            self.report.comparison = self.comparison_of(dumps, pass, traces, caller).into();
        }
    }

    /// Of the kernels that call what the pass has changed.
    fn comparison_of(
        &mut self,
        dumps: &Dumps,
        pass: &Pass,
        traces: bool,
        caller: Caller,
    ) -> Result<Comparison, Blocked> {
        let states = States::new(dumps, self.source.text);
        let news: Vec<_> = pass.pieces.iter().map(|&at| &dumps.pieces[at]).filter(|it| is_news(dumps, it)).collect();
        let (first, last) = news.first().zip(news.last()).ok_or(Blocked::NotApplicable)?;
        let earlier = states.all.iter().rfind(|&&dump| dump < first.dump).ok_or(Blocked::NotApplicable)?;
        let (Ok(before), Ok(after)) = (states.get(*earlier), states.get(last.dump)) else {
            return Err(Blocked::Errors);
        };
        let is_changed = |state: &State, kernel: &str| {
            let mut names = state.reached_from(kernel).into_iter().map(|it| state.module.function_name(it));
            names.any(|name| news.iter().any(|piece| piece.function.is_none_or(|changed| changed == name)))
        };
        let is_wanted = |kernel: &str| is_changed(&before, kernel) && !after.has_stale_call(kernel);
        let (before, after) = (self.input_at(&before, caller), self.input_at(&after, caller));
        let mut outcome = compare_all(before, after, &is_wanted, traces).in_one_text();
        // They go first, as their changes do. The search may have found them too.
        let is_told = |old: &Diagnostic| {
            outcome
                .in_later
                .iter()
                .any(|new| (new.rule, &new.message) == (old.rule, &old.message) && new.primary.span == old.primary.span)
        };
        self.view_diagnostics.retain(|old| !is_told(old));
        self.view_diagnostics.splice(..0, outcome.in_later.drain(..));
        Ok(outcome.comparison)
    }

    fn input_at<'b>(&'b self, state: &'b State, caller: Caller<'b>) -> Input<'b> {
        let input = self.input(state.runnable(), caller);
        let own = || OwnTarget::of(&state.module, "")?.chip.known();
        match self.source.options.chip.is_none().then(own).flatten() {
            Some(chip) => Input { chip, is_chip_named: true, ..input },
            None => input,
        }
    }
}

impl Search<'_, '_> {
    /// `good` is the last state that is known to lack these findings, and `bad` the first that has them.
    fn blame(&mut self, good: usize, bad: usize, findings: Vec<Diagnostic>) {
        let dumps = self.states.dumps;
        let Some(culprit) = self.states.news(bad).find_map(|piece| piece.pass) else { return };
        // Loop passes, and those whose result could not be run.
        let between =
            dumps.pieces.iter().filter(|it| good < it.dump && it.dump < bad && it.effect != Effect::Unchanged);
        let mut suspects: Vec<String> = Vec::new();
        for pass in between.filter_map(|piece| piece.pass).filter(|&pass| pass != culprit) {
            let name = format!("`{}`", shortened(&self.passes[pass].name));
            if !suspects.contains(&name) {
                suspects.push(name);
            }
        }
        if suspects.len() > MAX_NAMED_SUSPECTS {
            suspects.splice(MAX_NAMED_SUSPECTS.., ["others".into()]);
        }
        let (pass, run) = (&dumps.passes[culprit], &mut self.passes[culprit]);
        let suspects: Vec<&str> = suspects.iter().map(String::as_str).collect();
        let label = match (shortened(&run.name), &suspects[..]) {
            _ if pass.is_input => "it comes from a pass that is not shown".into(),
            (name, []) => format!("it first shows after `{name}`"),
            (name, _) => format!("it first shows after `{name}`, but no module is seen after {}", listed(&suspects)),
        };
        for mut finding in findings {
            if finding.rule.family() == Family::Changed {
                run.changes += 1;
                run.may_be_innocent |= run.new_errors == 0 && (pass.is_input || !suspects.is_empty());
            } else {
                run.new_warnings += 1;
            }
            finding.fix = None;
            self.diagnostics.push(finding.related(dumps.title(pass), label.clone()));
        }
    }
}
