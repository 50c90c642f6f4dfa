//! What the page asks of its two workers.

use crate::glue::json;
use crate::worker::{Failure, Job, Supervisor};
use warplens_core::Report;
use warplens_web::Analysis;
use yew::Callback;

pub type Outcome = Result<Box<Report>, Failure>;

#[derive(Clone, PartialEq)]
pub struct Engine {
    checker: Supervisor,
    explainer: Supervisor,
}

impl Engine {
    pub fn new(base: &str) -> Self {
        let supervise = |name| Supervisor::new(format!("{base}{name}_loader.js"));
        Self { checker: supervise("checker"), explainer: supervise("explainer") }
    }

    /// Takes the place of any live analysis that has not begun. That one gets no reply.
    pub fn analyze_live(&self, analysis: Analysis, reply: Callback<Outcome>) {
        self.checker.ask(Job { live: true, ..analysis_job(analysis, reply) });
    }

    pub fn analyze(&self, analysis: Analysis, reply: Callback<Outcome>) {
        self.checker.ask(analysis_job(analysis, reply));
    }

    /// Replies with the rule's page as HTML, if it can be had.
    pub fn explain(&self, code: String, reply: Callback<Option<String>>) {
        let reply = reply.reform(|answer: Result<String, Failure>| answer.ok().filter(|page| !page.is_empty()));
        self.explainer.ask(Job { question: Box::new(move || code.clone()), live: false, reply });
    }
}

fn analysis_job(analysis: Analysis, reply: Callback<Outcome>) -> Job {
    let read = |answer: Result<String, Failure>| {
        serde_json::from_str(&answer?).map_err(|error| Failure::Crashed(error.to_string()))
    };
    Job { question: Box::new(move || json(&analysis)), live: false, reply: reply.reform(read) }
}
