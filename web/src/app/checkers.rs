//! Takes a question to the smallest checker that can answer it, and to Clang if that checker asks for it.

use crate::checker::{COMPILE_SECONDS, Failure};
use crate::worker::{Job, Supervisor};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use warplens_protocol::Feature;
use warplens_web::checking::{CHECKERS, checker_with};
use warplens_web::compiling;
use wasm_bindgen::JsValue;
use yew::Callback;

/// A worker for each build of the checker. None starts before it is asked, and the smaller end once a larger has answered.
#[derive(Clone, PartialEq)]
pub struct Checkers {
    /// By the numbers of [`CHECKERS`]. The smallest cannot run, so runners have none for it.
    workers: [Option<Supervisor>; CHECKERS.len()],
    /// The checkers and the runners share it.
    clang: Supervisor,
    /// For each asker, how often its live questions have been replaced or withdrawn.
    turns: Rc<RefCell<BTreeMap<u32, u32>>>,
}

impl Checkers {
    pub fn new(base: &str) -> Self {
        let workers = CHECKERS.map(|name| Some(Supervisor::new(format!("{base}{name}_loader.js"), None)));
        let clang = Supervisor::new(format!("{base}clang_worker.js"), None).waiting_up_to(COMPILE_SECONDS);
        Self { workers, clang, turns: Rc::default() }
    }

    /// Second instances, for the simulator, so that a long run does not hold up the typing.
    pub fn runners(&self, base: &str) -> Self {
        let runner = |number: usize| {
            let url = format!("{base}{}_runner.js", CHECKERS[number]);
            (number >= checker_with(Feature::Sim)).then(|| Supervisor::new(url, self.workers[number].clone()))
        };
        Self { workers: std::array::from_fn(runner), clang: self.clang.clone(), turns: Rc::default() }
    }

    /// The number of the largest that is running, or else of the smallest.
    pub fn largest_ready(&self) -> usize {
        self.workers.iter().rposition(|worker| worker.as_ref().is_some_and(Supervisor::is_ready)).unwrap_or(0)
    }

    /// No checker of a lower number than `first` is tried.
    pub fn ask(&self, job: Job, first: usize) {
        if let Some(asker) = job.live_for {
            self.withdraw(asker);
        }
        self.ask_from(job, first.max(self.largest_ready()));
    }

    pub fn withdraw(&self, asker: u32) {
        *self.turns.borrow_mut().entry(asker).or_default() += 1;
        self.workers.iter().flatten().chain([&self.clang]).for_each(|worker| worker.withdraw(asker));
    }

    fn turn_of(&self, job: &Job) -> Option<u32> {
        self.turns.borrow().get(&job.live_for?).copied()
    }

    fn ask_from(&self, job: Job, first: usize) {
        let mut candidates = self.workers.iter().enumerate().skip(first);
        let Some((number, worker)) = candidates.find_map(|(number, worker)| Some((number, worker.as_ref()?))) else {
            return job.reply.emit(Err(Failure::NotStarted));
        };
        let (this, asked, turn) = (self.clone(), job.clone(), self.turn_of(&job));
        let reply = Callback::from(move |answer: Result<JsValue, Failure>| match answer {
            Ok(referral) if referral.as_f64().is_some() || compiling::is_job(&referral) => {
                // Passing on a question that a newer one has replaced would push that one out.
                if this.turn_of(&asked) != turn {
                    return;
                }
                match referral.as_f64() {
                    Some(needed) => this.ask_from(asked.clone(), (needed as usize).max(number + 1)),
                    None => this.compile_for(asked.clone(), referral, number),
                }
            }
            answer => {
                if answer.is_ok() {
                    this.workers[..number].iter().flatten().for_each(Supervisor::stop_when_idle);
                }
                asked.reply.emit(answer);
            }
        });
        worker.ask(Job { reply, ..job });
    }

    /// Has Clang do what the checker of this number wants, and then asks that checker again.
    fn compile_for(&self, job: Job, wanted: JsValue, number: usize) {
        let (this, asked, turn) = (self.clone(), job.clone(), self.turn_of(&job));
        let reply = Callback::from(move |answer: Result<JsValue, Failure>| match answer {
            _ if this.turn_of(&asked) != turn => {}
            Ok(compiled) => {
                let first = asked.question.clone();
                let question = Rc::new(move || js_sys::Array::of2(&first(), &compiled).into());
                this.ask_from(Job { question, ..asked.clone() }, number);
            }
            Err(Failure::NotStarted) => asked.reply.emit(Err(Failure::NoClang)),
            Err(Failure::Hung) => asked.reply.emit(Err(Failure::ClangHung)),
            Err(failure) => asked.reply.emit(Err(failure)),
        });
        self.clang.ask(Job { question: Rc::new(move || wanted.clone()), reply, ..job });
    }
}
