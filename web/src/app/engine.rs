//! What the page asks of its workers.

use crate::checker::{Analysis, Failure, Fetched};
use crate::checkers::Checkers;
use crate::widgets::When;
use crate::worker::{Job, Supervisor};
use borsh::BorshDeserialize;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use warplens_protocol::report::run::Progress;
use warplens_protocol::request::Array;
use warplens_protocol::{Feature, Report};
use warplens_web::checking::checker_with;
use warplens_web::{ArrayQuestion, PageQuestion, from_bytes, to_bytes};
use wasm_bindgen::JsValue;
use yew::Callback;

pub type Outcome = Result<Box<Report>, Failure>;

#[derive(Clone, PartialEq)]
pub struct Engine {
    checkers: Checkers,
    runners: Checkers,
    arrays: Supervisor,
    explainer: Supervisor,
    tutor: Supervisor,
    /// Tells this playground's live questions from those of the others on the page.
    asker: u32,
}

/// A live question takes the place of its playground's last one of the same purpose.
#[derive(Clone, Copy)]
pub enum Purpose {
    Check,
    Run,
    Replay,
    Compare,
    Search,
}

impl Purpose {
    const COUNT: u32 = Self::Search as u32 + 1;
}

thread_local! {
    static FIRST: OnceCell<Engine> = const { OnceCell::new() };
    static ASKERS: Cell<u32> = const { Cell::new(0) };
}

impl Engine {
    /// All playgrounds of a page come from one `base`, and share their workers.
    pub fn new(base: &str) -> Self {
        let supervise = |name| Supervisor::new(format!("{base}{name}_loader.js"), None);
        let start = || {
            let checkers = Checkers::new(base);
            let runners = checkers.runners(base);
            let [arrays, explainer, tutor] = ["arrays", "explainer", "tutor"].map(supervise);
            Self { checkers, runners, arrays, explainer, tutor, asker: 0 }
        };
        let asker = ASKERS.replace(ASKERS.get().wrapping_add(Purpose::COUNT));
        Self { asker, ..FIRST.with(|first| first.get_or_init(start).clone()) }
    }

    fn asker(&self, purpose: Purpose) -> u32 {
        self.asker + purpose as u32
    }

    /// Takes the place of any live analysis of this playground that has not begun. That one gets no reply.
    pub fn analyze_live(&self, analysis: Analysis, on_fetched: Callback<Fetched>, reply: Callback<Outcome>) {
        let on_progress = on_fetched.when(fetched);
        let first = first_checker(&analysis);
        self.checkers.ask(
            Job { live_for: Some(self.asker(Purpose::Check)), on_progress, ..analysis_job(analysis, None, reply) },
            first,
        );
    }

    pub fn analyze(&self, analysis: Analysis, reply: Callback<Outcome>) {
        let first = first_checker(&analysis);
        self.checkers.ask(analysis_job(analysis, None, reply), first);
    }

    /// The runner that can be made from the checker's module is tried first, since that needs no download.
    fn ask_a_runner(&self, job: Job) {
        self.runners.ask(job, self.checkers.largest_ready());
    }

    /// Takes the place of this playground's earlier runs and replays, which may then get no reply.
    pub fn run(
        &self,
        analysis: Analysis,
        stop_after: Option<u64>,
        on_progress: Callback<Progress>,
        reply: Callback<Outcome>,
    ) {
        self.withdraw_runs();
        let on_progress = on_progress.when(|progress: String| serde_json::from_str(&progress).ok());
        self.ask_a_runner(Job {
            live_for: Some(self.asker(Purpose::Run)),
            on_progress,
            ..analysis_job(analysis, stop_after, reply)
        });
    }

    /// The earlier version may be the first text to need Clang.
    pub fn compare(&self, analysis: Analysis, on_fetched: Callback<Fetched>, reply: Callback<Outcome>) {
        let (live_for, on_progress) = (Some(self.asker(Purpose::Compare)), on_fetched.when(fetched));
        self.ask_a_runner(Job { live_for, on_progress, ..analysis_job(analysis, None, reply) });
    }

    /// For a live question that needs the simulator, and whose progress is not shown.
    pub fn simulate(&self, purpose: Purpose, analysis: Analysis, reply: Callback<Outcome>) {
        self.ask_a_runner(Job { live_for: Some(self.asker(purpose)), ..analysis_job(analysis, None, reply) });
    }

    /// No later run takes its place.
    pub fn run_once(&self, analysis: Analysis, reply: Callback<Outcome>) {
        self.ask_a_runner(analysis_job(analysis, None, reply));
    }

    pub fn withdraw_runs(&self) {
        self.runners.withdraw(self.asker(Purpose::Run));
        self.runners.withdraw(self.asker(Purpose::Replay));
    }

    /// Replies with the rule's page as HTML, if it can be had.
    pub fn explain(&self, code: String, reply: Callback<Option<String>>) {
        let reply =
            reply.reform(|answer: Result<JsValue, Failure>| answer.ok()?.as_string().filter(|page| !page.is_empty()));
        let question = Rc::new(move || JsValue::from(&code));
        self.explainer.ask(Job { question, live_for: None, on_progress: Callback::noop(), reply });
    }

    pub async fn ask_tutor(&self, question: String) -> Option<String> {
        answer(question.into(), |job| self.tutor.ask(job)).await.as_string()
    }

    pub async fn ask_runner(&self, question: String) -> Option<String> {
        answer(question.into(), |job| self.ask_a_runner(job)).await.as_string()
    }

    pub async fn read_array(&self, name: String, file: Vec<u8>) -> Result<Array, String> {
        self.ask_about_array(ArrayQuestion::Read { name, file }).await
    }

    pub async fn write_array(&self, array: Array) -> Result<Vec<u8>, String> {
        self.ask_about_array(ArrayQuestion::Write(array)).await
    }

    async fn ask_about_array<T: BorshDeserialize>(&self, question: ArrayQuestion) -> Result<T, String> {
        let answer = answer(to_bytes(&question), |job| self.arrays.ask(job)).await;
        from_bytes(&answer).unwrap_or_else(|| Err("the reader of such files gave no answer".into()))
    }
}

/// From a word of progress, if that is of Clang's worker.
fn fetched(progress: String) -> Option<Fetched> {
    let (done, all) = progress.split_once(' ')?;
    Some(Fetched { done: done.parse().ok()?, all: all.parse().ok()? })
}

fn first_checker(analysis: &Analysis) -> usize {
    checker_with(Feature::Language(analysis.request.options.language.unwrap_or_default()))
}

/// Gives `undefined` if the worker fails.
async fn answer(question: JsValue, ask: impl Fn(Job)) -> JsValue {
    let answered = js_sys::Promise::new(&mut |resolve, _| {
        let question = question.clone();
        let reply = Callback::from(move |answer: Result<JsValue, Failure>| {
            resolve.call1(&JsValue::NULL, &answer.unwrap_or_default()).ok();
        });
        let question = Rc::new(move || question.clone());
        ask(Job { question, live_for: None, on_progress: Callback::noop(), reply });
    });
    wasm_bindgen_futures::JsFuture::from(answered).await.unwrap_or_default()
}

fn analysis_job(Analysis { text, request }: Analysis, stop_after: Option<u64>, reply: Callback<Outcome>) -> Job {
    let read = |answer: Result<JsValue, Failure>| {
        from_bytes(&answer?).map(Box::new).ok_or_else(|| Failure::Crashed("Its answer could not be read.".into()))
    };
    let question = move || to_bytes(&PageQuestion { text: text.to_string(), request: request.clone(), stop_after });
    Job { question: Rc::new(question), live_for: None, on_progress: Callback::noop(), reply: reply.reform(read) }
}
