//! The search of a text of dumps for the passes that changed what a kernel does. It runs the simulator, so it follows
//! each check, and its answer is kept while the reader goes from pass to pass.

use super::Playground;
use crate::checker::{Analysis, Failure};
use crate::host::Effect;
use warplens_base::diagnostic::Family;
use warplens_protocol::Report;
use warplens_protocol::report::Finding;
use warplens_protocol::request::PassRequest;

/// How far the search is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    /// There is no answer yet.
    Running,
    /// The worker crashed or hung.
    Failed,
    /// It ended, but some of the code could not be run.
    Partial,
    /// The list of passes has what it found.
    Done,
}

#[derive(Default)]
pub(super) struct SearchState {
    asked: Option<Analysis>,
    answer: Option<Result<Box<Report>, Failure>>,
}

impl Playground {
    /// Of the present list of passes.
    pub fn search(&self) -> Search {
        let is_gap = |finding: &Finding| finding.family() == Family::Unchecked;
        match &self.transient.search.answer {
            None => Search::Running,
            Some(Err(_)) => Search::Failed,
            Some(Ok(report)) if report.view_findings.iter().any(is_gap) => Search::Partial,
            Some(Ok(_)) => Search::Done,
        }
    }

    pub(super) fn receive_search(&mut self, question: Analysis, outcome: Result<Box<Report>, Failure>) {
        if self.transient.search.asked != Some(question) {
            return;
        }
        self.transient.search.answer = Some(outcome);
        self.search_after_check();
    }

    /// Asks if the text or the options have changed, and otherwise puts the answer into the report.
    pub(super) fn search_after_check(&mut self) {
        if self.current_report().is_none_or(|report| report.passes.is_none()) {
            return;
        }
        let mut question = self.run_analysis();
        question.request.views.pass.searches = true;
        if self.transient.search.asked.as_ref() != Some(&question) {
            self.host.perform(Effect::Search(&question));
            self.transient.search = SearchState { asked: Some(question), answer: None };
            return;
        }
        let Some(Ok(found)) = &self.transient.search.answer else { return };
        let (Some(list), findings) = (found.passes.clone(), found.view_findings.clone()) else { return };
        let culprit = list.first_broken;
        self.add_findings(&findings, |report| {
            if let Some(shown) = &mut report.passes {
                (shown.passes, shown.first_broken, shown.searched) = (list.passes, list.first_broken, list.searched);
            }
        });
        if let Some(report) = self.results.report.clone().filter(|_| !findings.is_empty()) {
            self.tell_element(&report);
        }
        let PassRequest { index, line, .. } = self.transient.pass;
        let is_left_to_us = index.is_none() && line.is_none();
        if is_left_to_us && culprit.is_some() && self.pass_list().is_some_and(|list| list.chosen != culprit) {
            self.transient.pass.index = culprit;
            self.analyze();
        }
    }
}
