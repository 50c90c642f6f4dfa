//! The page's side of a worker: one question at a time, and a fresh worker after a crash or a hang.
//!
//! A question that fails is never asked again from here, so no text can cause a loop of restarts.

use crate::checker::{ANSWER_SECONDS, Failure};
use crate::glue::start_worker;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

/// Starting includes the download. The time begins anew with each word of its progress.
const START_SECONDS: u32 = 60;

#[derive(Clone)]
pub struct Job {
    /// Called only when the job's turn comes.
    pub question: Rc<dyn Fn() -> JsValue>,
    /// Follows the typing in this playground, so that a newer job for the same one makes it pointless.
    pub live_for: Option<u32>,
    pub on_progress: Callback<String>,
    pub reply: Callback<Result<JsValue, Failure>>,
}

struct Running {
    worker: Worker,
    ready: bool,
    _listeners: [EventListener; 3],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
struct State {
    url: String,
    answer_seconds: u32,
    /// The worker is a second instance of this one's, and is sent its module.
    twin: Option<Supervisor>,
    /// As the worker compiled it.
    module: JsValue,
    running: Option<Running>,
    asked: Option<Job>,
    /// Nobody waits for the answer to `asked` any more.
    is_withdrawn: bool,
    waiting: VecDeque<Job>,
    stops_when_idle: bool,
    watchdog: Option<Timeout>,
}

#[derive(Clone)]
pub struct Supervisor(Rc<RefCell<State>>);

impl PartialEq for Supervisor {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Supervisor {
    /// The worker is not started until the first question.
    pub fn new(url: String, twin: Option<Self>) -> Self {
        Self(Rc::new(RefCell::new(State { url, twin, answer_seconds: ANSWER_SECONDS, ..State::default() })))
    }

    /// For a worker whose answers may take longer than a checker's.
    pub fn waiting_up_to(self, seconds: u32) -> Self {
        self.0.borrow_mut().answer_seconds = seconds;
        self
    }

    /// Drops the live jobs that have not begun. One that has is ended if it takes long enough to tell of its progress.
    pub fn withdraw(&self, live_for: u32) {
        let state = &mut *self.0.borrow_mut();
        state.waiting.retain(|job| job.live_for != Some(live_for));
        state.is_withdrawn |= state.asked.as_ref().is_some_and(|job| job.live_for == Some(live_for));
    }

    pub fn is_ready(&self) -> bool {
        self.0.borrow().running.as_ref().is_some_and(|running| running.ready)
    }

    /// Ends the worker once it has answered what it was asked. A later question starts it again.
    pub fn stop_when_idle(&self) {
        self.0.borrow_mut().stops_when_idle = true;
        self.ask_next();
    }

    pub fn ask(&self, job: Job) {
        job.live_for.inspect(|&live_for| self.withdraw(live_for));
        self.0.borrow_mut().stops_when_idle = false;
        self.0.borrow_mut().waiting.push_back(job);
        if self.0.borrow().running.is_none() {
            self.start();
        }
        self.ask_next();
    }

    fn start(&self) {
        let created = start_worker(&self.0.borrow().url);
        let Ok(worker) = created else { return self.fail(Failure::NotStarted) };

        let weak = Rc::downgrade(&self.0);
        let on_message = EventListener::new(&worker, "message", move |event| {
            if_alive(&weak, |this| this.receive(event.unchecked_ref::<MessageEvent>().data()));
        });
        // Only a module can fail to arrive, where a browser does not let it leave its worker.
        let weak = Rc::downgrade(&self.0);
        let on_loss = EventListener::new(&worker, "messageerror", move |_| {
            if_alive(&weak, |this| this.receive(JsValue::NULL));
        });
        let weak = Rc::downgrade(&self.0);
        let on_error = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message).unwrap_or_default();
            if_alive(&weak, |this| this.fail(Failure::Crashed(message)));
        });

        let mut state = self.0.borrow_mut();
        if let Some(twin) = &state.twin {
            worker.post_message(&twin.0.borrow().module).or_else(|_| worker.post_message(&JsValue::NULL)).ok();
        }
        state.running = Some(Running { worker, ready: false, _listeners: [on_message, on_loss, on_error] });
        state.watchdog = Some(self.watchdog(START_SECONDS));
    }

    fn watchdog(&self, seconds: u32) -> Timeout {
        let weak = Rc::downgrade(&self.0);
        Timeout::new(seconds * 1000, move || if_alive(&weak, |this| this.fail(Failure::Hung)))
    }

    fn ask_next(&self) {
        let state = &mut *self.0.borrow_mut();
        let Some(running) = state.running.as_ref().filter(|running| running.ready && state.asked.is_none()) else {
            return;
        };
        let Some(job) = state.waiting.pop_front() else {
            if state.stops_when_idle {
                state.running = None;
            }
            return;
        };
        // If it cannot be sent, no answer comes and the watchdog says so.
        running.worker.post_message(&(job.question)()).ok();
        (state.asked, state.is_withdrawn) = (Some(job), false);
        state.watchdog = Some(self.watchdog(state.answer_seconds));
    }

    fn receive(&self, message: JsValue) {
        if let Some(progress) = message.dyn_ref::<js_sys::Array>() {
            return self.receive_progress(progress.get(0).as_string().unwrap_or_default());
        }
        let mut state = self.0.borrow_mut();
        state.watchdog = None;
        if state.running.as_mut().is_some_and(|running| !std::mem::replace(&mut running.ready, true)) {
            state.module = message.clone();
        }
        let answered = state.asked.take();
        drop(state);
        self.ask_next();
        if let Some(job) = answered {
            job.reply.emit(Ok(message));
        }
    }

    fn receive_progress(&self, progress: String) {
        let mut state = self.0.borrow_mut();
        if state.asked.is_none() {
            // It is still starting, which holds up all that wait.
            state.watchdog = Some(self.watchdog(START_SECONDS));
            let waiting = state.waiting.clone();
            drop(state);
            return waiting.iter().for_each(|job| job.on_progress.emit(progress.clone()));
        }
        // A busy worker reads no messages, so only a new one can take the next question.
        if state.is_withdrawn {
            (state.running, state.asked, state.watchdog) = (None, None, None);
            let is_needed = !state.waiting.is_empty();
            drop(state);
            return if is_needed {
                self.start()
            };
        }
        state.watchdog = Some(self.watchdog(state.answer_seconds));
        let on_progress = state.asked.as_ref().map(|job| job.on_progress.clone());
        drop(state);
        on_progress.inspect(|on_progress| on_progress.emit(progress));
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

fn if_alive(state: &Weak<RefCell<State>>, action: impl FnOnce(Supervisor)) {
    if let Some(state) = state.upgrade() {
        action(Supervisor(state));
    }
}
