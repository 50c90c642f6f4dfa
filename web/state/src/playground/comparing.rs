//! The Compare pane: what the text is compared with, and what came of that.

use super::Playground;
use crate::checker::{Analysis, Failure};
use crate::host::Effect;
use crate::panes::PaneId;
use crate::results::Shared;
use std::rc::Rc;
use warplens_protocol::Report;
use warplens_protocol::request::{Before, CompareRequest, PassRequest};

/// What the reader does in the pane, and the simulator's answer.
pub enum CompareEvent {
    /// Opens or closes the pane.
    Show(bool),
    /// The earlier version, after an edit.
    Edited(Rc<str>),
    /// Compares the text with its own folding, or with the earlier version.
    WithFolding(bool),
    /// The source as it is now becomes the earlier version.
    TakeSource,
    /// The two versions change places.
    Swap,
    /// Asks again, after a failure.
    Retry,
    /// A question, and the answer to it.
    Compared(Box<Analysis>, Result<Box<Report>, Failure>),
}

/// What the text is compared with.
#[derive(Clone, PartialEq)]
pub enum Earlier {
    /// Another text.
    Text(Rc<str>),
    /// Itself before it is folded.
    Unfolded,
    /// In a text of dumps, the code before the chosen pass.
    BeforePass,
}

#[derive(Default)]
pub(super) struct CompareState {
    asked: Option<Analysis>,
    /// With its question. It stays until the next one has come.
    answer: Option<(Analysis, Result<Shared<Report>, Failure>)>,
}

impl Playground {
    /// Present while the pane is open.
    pub fn compared_with(&self) -> Option<Earlier> {
        let document = &self.document;
        document.shows_comparison.then(|| match self.pass_list() {
            Some(_) => Earlier::BeforePass,
            None if document.compares_folding => Earlier::Unfolded,
            None => Earlier::Text(document.earlier_text.clone().unwrap_or_default()),
        })
    }

    /// The last answer, and whether it is of the present texts and launch.
    pub fn comparison(&self) -> Option<(Result<Shared<Report>, Failure>, bool)> {
        // The source was not even checked, so any answer is of another text.
        if let Some(failure) = &self.results.failure {
            return Some((Err(failure.clone()), !self.is_checking()));
        }
        let CompareState { asked, answer } = &self.transient.compare;
        let (question, outcome) = answer.as_ref()?;
        Some((outcome.clone(), asked.as_ref() == Some(question) && self.current_report().is_some()))
    }

    pub(super) fn on_compare_event(&mut self, event: CompareEvent) {
        match event {
            CompareEvent::Show(shows) => {
                // The text as it is now, so that each edit from here on is compared with it.
                if shows && self.pass_list().is_none() && self.document.earlier_text.is_none() {
                    self.document.earlier_text = Some(self.document.text.clone());
                }
                (self.tab, self.expanded) = (if shows { PaneId::Compare } else { PaneId::Source }, None);
                self.change(|document| document.shows_comparison = shows);
            }
            CompareEvent::Edited(text) => {
                self.change(|document| (document.earlier_text, document.pristine) = (Some(text), false));
            }
            CompareEvent::TakeSource => self.change(|document| document.earlier_text = Some(document.text.clone())),
            CompareEvent::WithFolding(folds) => self.change(|document| document.compares_folding = folds),
            CompareEvent::Swap => {
                let mut swapped = self.document.pasted_over(self.document.earlier_text.clone().unwrap_or_default());
                (swapped.earlier_text, swapped.run) = (Some(self.document.text.clone()), self.document.run.clone());
                swapped.untitle();
                self.show(swapped.into());
            }
            CompareEvent::Retry => {
                self.transient.compare.asked = None;
                self.analyze();
            }
            CompareEvent::Compared(question, outcome) if self.transient.compare.asked.as_ref() == Some(&*question) => {
                self.fetched = None;
                self.transient.compare.answer = Some((*question, outcome.map(|report| Shared::new(*report))));
                self.compare_after_check();
            }
            CompareEvent::Compared(..) => {}
        }
    }

    /// Asks if the question has changed, and otherwise puts the answer's changes among the diagnostics.
    pub(super) fn compare_after_check(&mut self) {
        let (Some(earlier), Some(_)) = (self.compared_with(), self.current_report()) else { return };
        let before = match earlier {
            Earlier::Text(text) => Before::Text { text: text.to_string(), language: None, compiled: None },
            Earlier::Unfolded => Before::Folding,
            Earlier::BeforePass => Before::Pass,
        };
        let is_of_pass = before == Before::Pass;
        let mut question = self.run_analysis();
        let views = &mut question.request.views;
        views.compare = Some(CompareRequest { before, traces: true });
        views.pass = PassRequest { index: self.pass_list().and_then(|list| list.chosen), ..PassRequest::default() };

        if self.transient.compare.asked.as_ref() != Some(&question) {
            self.host.perform(Effect::Compare(&question));
            self.transient.compare.asked = Some(question);
        } else if let Some((Ok(report), true)) = self.comparison()
            // The search has blamed the passes already.
            && !is_of_pass
        {
            self.add_findings(&report.view_findings, |_| {});
        }
    }
}
