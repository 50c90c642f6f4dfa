//! The comparison of the text with an earlier version.
//!
//! An earlier version that is another text gets an analysis of its own, inside that of the later one. The two modules are
//! compared there, where both exist, and each analysis then puts the places in its own text into the source's terms.

mod kernels;
mod scope;

use super::checks::Picked;
use super::{Analysis, Caller, features};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
pub(super) use kernels::{Outcome, compare_all, launched_kernels};
pub(super) use scope::{COMPARED, WITHOUT_TOKENS};
use warplens_analysis::fold::fold;
use warplens_analysis::specialize::{Scope, specialize};
use warplens_base::diagnostic::{Family, Work};
use warplens_base::input::has_main;
use warplens_frontend::Program;
use warplens_protocol::report::comparison::Comparison;
use warplens_protocol::report::{Blocked, Finding, Place};
use warplens_protocol::request::{Before, CompareRequest, Compiled, Language, Launch, RunRequest, Views};
use warplens_protocol::{Options, Report, Request};
use warplens_sim::Input;

/// What the later version's analysis lends to that of the earlier one.
pub(crate) struct Later<'a> {
    input: Input<'a>,
    traces: bool,
    /// It has none of the earlier version's diagnostics left.
    outcome: &'a RefCell<Option<Outcome>>,
}

impl Analysis<'_> {
    pub(super) fn compare(
        &mut self,
        program: &dyn Program,
        picked: Result<&Picked, Blocked>,
        request: &CompareRequest,
        caller: Caller,
    ) -> Result<Comparison, Blocked> {
        let picked = self.runnable(program, picked)?;
        let mut outcome = match &request.before {
            Before::Text { text, language, compiled } => {
                let outcome = RefCell::new(None);
                let later = Later { input: self.input_of(picked, caller), traces: request.traces, outcome: &outcome };
                let earlier = self.request_for_earlier(*language, compiled.clone());
                let report = crate::analyze_for(Caller { later: Some(&later), ..caller }, text, &earlier);
                self.report.missing = report.missing;
                with_findings_of_earlier(outcome.into_inner().unwrap_or_default(), &report)
            }
            Before::Folding => self.compare_folded(picked, request.traces, caller)?.in_one_text(),
            Before::Pass => return Err(Blocked::NotApplicable),
        };
        self.view_diagnostics.append(&mut outcome.in_later);
        self.tell_of_main(&mut outcome.comparison);
        Ok(outcome.comparison)
    }

    /// A change in the host code of a program would otherwise seem to have been looked for.
    fn tell_of_main(&self, Comparison { tried, launches, .. }: &mut Comparison) {
        let is_program = self.source.language == Language::Cuda && has_main(self.source.text);
        if is_program && !launches.is_empty() && !tried.iter().any(|sentence| sentence == scope::WITHOUT_MAIN) {
            tried.push(scope::WITHOUT_MAIN.into());
        }
    }

    /// A kernel that a gap has taken away would pass for one that was never there, so the gaps are told.
    fn runnable<'p>(
        &mut self,
        program: &dyn Program,
        picked: Result<&'p Picked, Blocked>,
    ) -> Result<&'p Picked, Blocked> {
        let picked = picked?;
        self.tell_gaps(&picked.translation);
        self.may_run(program, picked).map(|()| picked)
    }

    /// It asks for a run, so that its language lowers all that one needs.
    fn request_for_earlier(&self, language: Option<Language>, compiled: Option<Compiled>) -> Request {
        let in_force = &self.source.options;
        let options = Options {
            language,
            chip: in_force.chip.clone(),
            run: in_force.run.clone(),
            ..self.request.options.clone()
        };
        let views = Views { run: Some(RunRequest::default()), ..Views::default() };
        Request { options, views, arrays: self.request.arrays.clone(), compiled }
    }

    pub(super) fn compare_as_earlier(
        &mut self,
        program: &dyn Program,
        picked: Result<&Picked, Blocked>,
        later: &Later,
    ) {
        let Ok(picked) = self.runnable(program, picked) else { return };
        let caller = Caller { watcher: later.input.watcher, later: None };
        let mut outcome = compare_all(self.input_of(picked, caller), later.input, &|_| true, later.traces);
        self.view_diagnostics.append(&mut outcome.in_earlier);
        self.tell_of_main(&mut outcome.comparison);
        later.outcome.replace(Some(outcome));
    }

    fn compare_folded(&self, picked: &Picked, traces: bool, caller: Caller) -> Result<Outcome, Blocked> {
        self.require(Work::Folding)?;
        let (options, mut replaced) = (&self.source.options, picked.module.clone());
        let scope = Scope::of(&replaced, options);
        let faults =
            specialize(&mut replaced, options, self.request.options.specialize.len(), self.source.options_span())
                .faults;
        if faults.iter().any(|(_, fault)| fault.blocks(Work::Lowering)) {
            return Err(Blocked::BadValue);
        }
        let mut folded = replaced.clone();
        fold(&mut folded, self.source.text, &scope);
        let [replaced, folded] = [replaced, folded].map(|module| match picked.lifted {
            Some(_) => features::lift_assembly(&module).unwrap_or(module),
            None => module,
        });
        // The code is right only for the sizes that were put into it.
        let fixed = Launch { grid: options.grid.clone(), block: options.block.clone(), ..Launch::default() };
        let launch = options.run.clone().over(Launch { kernel: options.kernel.clone(), ..fixed });
        let input = Input { launch: &launch, ..self.input_of(picked, caller) };
        Ok(compare_all(Input { module: &replaced, ..input }, Input { module: &folded, ..input }, &|_| true, traces))
    }
}

fn place_of(finding: &Finding) -> Place {
    Place { location: finding.location, text: finding.label.clone(), source: finding.source.clone() }
}

fn is_change(finding: &&Finding) -> bool {
    finding.family() == Family::Changed
}

fn with_findings_of_earlier(mut outcome: Outcome, report: &Report) -> Outcome {
    let comparison = &mut outcome.comparison;
    for (change, mark) in comparison.changes.iter_mut().zip(report.view_findings.iter().filter(is_change)) {
        change.before.place = place_of(mark);
    }
    // The simulator runs what a chip lacks too.
    let errors = report.diagnostics.iter().filter(|finding| finding.is_error() && finding.family() != Family::Chip);
    comparison.before_findings =
        errors.chain(report.view_findings.iter().filter(|it| !is_change(it))).cloned().collect();
    if comparison.tried.is_empty() {
        let why = if report.passes.is_some() { "holds the dumps of passes" } else { "cannot be run" };
        comparison.tried.push(String::from("Nothing was compared, since the earlier version ") + why + ".");
    }
    outcome
}

/// Gives each change the words and the places of its finding, once those are final. Both lists are in the same order.
pub(crate) fn with_places(mut report: Report, request: &Request) -> Report {
    let is_one_text = !matches!(request.views.compare, Some(CompareRequest { before: Before::Text { .. }, .. }));
    let findings: Vec<&Finding> = report.view_findings.iter().filter(is_change).collect();
    let changes = report.comparison.ready_mut().into_iter().flat_map(|comparison| &mut comparison.changes);
    for (change, finding) in changes.zip(findings) {
        change.message.clone_from(&finding.message);
        change.after.place = place_of(finding);
        if let Some(place) = finding.related.first().filter(|_| is_one_text) {
            change.before.place = place.clone();
        }
    }
    report
}
