//! What the page and its workers share.
//!
//! A worker first sends its compiled module, which says that it is ready. Then it sends one answer to each question, both
//! being strings, except with a checker and for arrays. Before an answer it may tell of its progress, with a string in an array.
//! They all ship together, so none of this is a stable format.

pub mod checking;
pub mod compiling;
pub mod guiding;
pub mod tutoring;

use borsh::{BorshDeserialize, BorshSerialize};
use gloo_events::EventListener;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use warplens_protocol::Request;
use warplens_protocol::request::Array;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// What the npm package and the tutor send to the checker, as JSON. They get the report as JSON too.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub text: Rc<str>,
    pub request: Request,
    /// Leaves the arguments after a run in the report.
    #[serde(default)]
    pub keeps_args: bool,
}

/// What the page sends to a checker. This and the report go as Borsh, which takes far less code to read than JSON.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct PageQuestion {
    pub text: String,
    pub request: Request,
    /// Stops a run at the first chance after this many steps.
    pub stop_after: Option<u64>,
}

/// What the page asks of the worker for `.npy` files. The answer is the array or the file, or else a reason.
#[derive(BorshSerialize, BorshDeserialize)]
pub enum ArrayQuestion {
    Read { name: String, file: Vec<u8> },
    Write(Array),
}

pub fn to_bytes(message: &impl BorshSerialize) -> JsValue {
    Uint8Array::from(&borsh::to_vec(message).expect("a message holds no NaN")[..]).into()
}

pub fn from_bytes<Message: BorshDeserialize>(message: &JsValue) -> Option<Message> {
    borsh::from_slice(&message.dyn_ref::<Uint8Array>()?.to_vec()).ok()
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn tell_progress(progress: &str) {
    scope().post_message(&js_sys::Array::of1(&progress.into())).unwrap_throw();
}

/// Makes this worker answer questions that are strings.
pub fn serve(answer: fn(&str) -> String) {
    serve_messages(move |question| answer(&question.as_string().unwrap_throw()).into());
}

pub fn serve_messages(answer: impl Fn(JsValue) -> JsValue + 'static) {
    // An exception reaches the page as the worker's `error` event, with the panic's message.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let on_question = move |event: &web_sys::Event| {
        let question = event.unchecked_ref::<MessageEvent>().data();
        scope().post_message(&answer(question)).unwrap_throw();
    };
    EventListener::new(&scope(), "message", on_question).forget();
    scope().post_message(&wasm_bindgen::module()).or_else(|_| scope().post_message(&JsValue::NULL)).unwrap_throw();
}
