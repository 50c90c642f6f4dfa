//! What the page and its workers share.
//!
//! Every message is a string. A worker sends an empty one when it is ready, and then one answer to each question.
//! They all ship together, so none of this is a stable format.

use gloo_events::EventListener;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use warplens_core::Request;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// A text and what to work out about it: the checker's question, as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub text: Rc<str>,
    pub request: Request,
}

/// Makes this worker answer the page's questions.
pub fn serve(answer: fn(&str) -> String) {
    // An exception reaches the page as the worker's `error` event, with the panic's message.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let scope = || js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>();
    let send = move |text: &str| scope().post_message(&text.into()).unwrap_throw();
    let on_question = move |event: &web_sys::Event| {
        send(&answer(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_throw()));
    };
    EventListener::new(&scope(), "message", on_question).forget();
    send("");
}
