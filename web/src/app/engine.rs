//! The page's side of the worker: one question at a time, and a fresh worker after a crash or a hang.
//!
//! A question that fails is never asked again from here, so no text can cause a loop of restarts.

use crate::glue::json;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use warplens_core::{Report, Request};
use warplens_web::{Answer, Question};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

pub const ANSWER_SECONDS: u32 = 10;
/// Starting includes the download.
const START_SECONDS: u32 = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// With the worker's last words.
    Crashed(String),
    Hung,
    NotStarted,
}

/// A text and what to work out about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    pub text: Rc<str>,
    pub request: Request,
}

enum Task {
    Analyze(Analysis),
    Explain(String),
}

struct Job {
    task: Task,
    /// Follows the typing, so that a newer one makes it pointless.
    live: bool,
    reply: Callback<Result<Answer, Failure>>,
}

struct Running {
    worker: Worker,
    ready: bool,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
struct State {
    url: String,
    running: Option<Running>,
    asked: Option<Job>,
    waiting: VecDeque<Job>,
    watchdog: Option<Timeout>,
}

#[derive(Clone)]
pub struct Engine(Rc<RefCell<State>>);

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Engine {
    pub fn new(url: String) -> Self {
        let engine = Self(Rc::new(RefCell::new(State { url, ..State::default() })));
        engine.start();
        engine
    }

    /// Takes the place of any live analysis that has not begun. That one gets no reply.
    pub fn analyze_live(&self, analysis: Analysis, reply: Callback<Result<Box<Report>, Failure>>) {
        self.0.borrow_mut().waiting.retain(|job| !job.live);
        self.push(Job { task: Task::Analyze(analysis), live: true, reply: reply.reform(expect_report) });
    }

    pub fn analyze(&self, analysis: Analysis, reply: Callback<Result<Box<Report>, Failure>>) {
        self.push(Job { task: Task::Analyze(analysis), live: false, reply: reply.reform(expect_report) });
    }

    /// Replies with the rule's page as HTML, if it can be had.
    pub fn explain(&self, code: String, reply: Callback<Option<String>>) {
        let reply = reply.reform(|answer| if let Ok(Answer::Explanation(page)) = answer { page } else { None });
        self.push(Job { task: Task::Explain(code), live: false, reply });
    }

    fn push(&self, job: Job) {
        self.0.borrow_mut().waiting.push_back(job);
        if self.0.borrow().running.is_none() {
            self.start();
        }
        self.ask_next();
    }

    fn start(&self) {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let created = Worker::new_with_options(&self.0.borrow().url, &options);
        let Ok(worker) = created else { return self.fail(Failure::NotStarted) };

        let weak = Rc::downgrade(&self.0);
        let on_message = EventListener::new(&worker, "message", move |event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            with_engine(&weak, |engine| match serde_json::from_str(&text) {
                Ok(answer) => engine.receive(answer),
                Err(error) => engine.fail(Failure::Crashed(error.to_string())),
            });
        });
        let weak = Rc::downgrade(&self.0);
        let on_error = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message).unwrap_or_default();
            with_engine(&weak, |engine| engine.fail(Failure::Crashed(message)));
        });

        let mut state = self.0.borrow_mut();
        state.running = Some(Running { worker, ready: false, _listeners: [on_message, on_error] });
        state.watchdog = Some(self.watchdog(START_SECONDS));
    }

    fn watchdog(&self, seconds: u32) -> Timeout {
        let weak = Rc::downgrade(&self.0);
        Timeout::new(seconds * 1000, move || with_engine(&weak, |engine| engine.fail(Failure::Hung)))
    }

    fn ask_next(&self) {
        let state = &mut *self.0.borrow_mut();
        let Some(running) = state.running.as_ref().filter(|running| running.ready && state.asked.is_none()) else {
            return;
        };
        let Some(job) = state.waiting.pop_front() else { return };
        let question = match &job.task {
            Task::Analyze(Analysis { text, request }) => {
                Question::Analyze { text: (**text).into(), request: request.clone() }
            }
            Task::Explain(code) => Question::Explain { code: code.into() },
        };
        // If it cannot be sent, no answer comes and the watchdog says so.
        running.worker.post_message(&json(&question).into()).ok();
        state.asked = Some(job);
        state.watchdog = Some(self.watchdog(ANSWER_SECONDS));
    }

    fn receive(&self, answer: Answer) {
        let mut state = self.0.borrow_mut();
        state.watchdog = None;
        if let Some(running) = &mut state.running {
            running.ready = true;
        }
        let answered = state.asked.take();
        drop(state);
        self.ask_next();
        if let Some(job) = answered {
            job.reply.emit(Ok(answer));
        }
    }

    fn fail(&self, failure: Failure) {
        let mut state = self.0.borrow_mut();
        state.running = None;
        state.watchdog = None;
        match state.asked.take() {
            Some(job) => {
                drop(state);
                job.reply.emit(Err(failure));
                self.start();
            }
            // No question caused this, so starting again at once would fail the same way. The next one will try.
            None => {
                let waiting = std::mem::take(&mut state.waiting);
                drop(state);
                for job in waiting {
                    job.reply.emit(Err(Failure::NotStarted));
                }
            }
        }
    }
}

fn with_engine(state: &Weak<RefCell<State>>, action: impl FnOnce(Engine)) {
    if let Some(state) = state.upgrade() {
        action(Engine(state));
    }
}

fn expect_report(answer: Result<Answer, Failure>) -> Result<Box<Report>, Failure> {
    match answer? {
        Answer::Report(report) => Ok(report),
        _ => Err(Failure::Crashed("the worker answered another question".into())),
    }
}
