//! What the page asks of its two workers.

use crate::glue::json;
use crate::worker::{Failure, Job, Supervisor};
use std::cell::{Cell, OnceCell};
use warplens_core::Report;
use warplens_web::Analysis;
use yew::Callback;

pub type Outcome = Result<Box<Report>, Failure>;

#[derive(Clone, PartialEq)]
pub struct Engine {
    checker: Supervisor,
    explainer: Supervisor,
    /// Tells this playground's live questions from those of the others on the page.
    asker: u32,
}

thread_local! {
    static WORKERS: OnceCell<(Supervisor, Supervisor)> = const { OnceCell::new() };
    static ASKERS: Cell<u32> = const { Cell::new(0) };
}

impl Engine {
    /// All playgrounds of a page come from one `base`, and share their workers.
    pub fn new(base: &str) -> Self {
        let supervise = |name| Supervisor::new(format!("{base}{name}_loader.js"));
        let start = || (supervise("checker"), supervise("explainer"));
        let (checker, explainer) = WORKERS.with(|workers| workers.get_or_init(start).clone());
        Self { checker, explainer, asker: ASKERS.replace(ASKERS.get().wrapping_add(1)) }
    }

    /// Takes the place of any live analysis of this playground that has not begun. That one gets no reply.
    pub fn analyze_live(&self, analysis: Analysis, reply: Callback<Outcome>) {
        self.checker.ask(Job { live_for: Some(self.asker), ..analysis_job(analysis, reply) });
    }

    pub fn analyze(&self, analysis: Analysis, reply: Callback<Outcome>) {
        self.checker.ask(analysis_job(analysis, reply));
    }

    /// Replies with the rule's page as HTML, if it can be had.
    pub fn explain(&self, code: String, reply: Callback<Option<String>>) {
        let reply = reply.reform(|answer: Result<String, Failure>| answer.ok().filter(|page| !page.is_empty()));
        self.explainer.ask(Job { question: Box::new(move || code.clone()), live_for: None, reply });
    }
}

fn analysis_job(analysis: Analysis, reply: Callback<Outcome>) -> Job {
    let read = |answer: Result<String, Failure>| {
        serde_json::from_str(&answer?).map_err(|error| Failure::Crashed(error.to_string()))
    };
    Job { question: Box::new(move || json(&analysis)), live_for: None, reply: reply.reform(read) }
}
