//! A checker's part in compiling CUDA. It answers with what Clang is to do, and is asked again with what came of that.
//! web/clang/job.ts has the other side.

use warplens_protocol::Request;
use wasm_bindgen::{JsCast, JsValue};

/// A question that is asked again comes in an array, with the JSON of Clang's answer.
pub fn split(message: JsValue) -> (JsValue, Option<String>) {
    match message.dyn_ref::<js_sys::Array>() {
        Some(pair) => (pair.get(0), pair.get(1).as_string()),
        None => (message, None),
    }
}

/// Whether a checker's answer is a job for Clang. Its other answers are bytes, strings and numbers.
pub fn is_job(answer: &JsValue) -> bool {
    answer.is_object() && !answer.is_instance_of::<js_sys::Uint8Array>()
}

/// The request with Clang's answer in it. The error is the job that has to be done first.
#[cfg(feature = "all-languages")]
pub fn complete(text: &str, request: Request, compiled: Option<String>) -> Result<Request, JsValue> {
    use warplens_core::cuda::Job;
    use warplens_core::request::Language;

    if let Some(json) = compiled {
        return Ok(Request {
            compiled: Some(serde_json::from_str(&json).expect("Clang's worker sends JSON")),
            ..request
        });
    }
    let is_refused = text.len() > warplens_core::limits::MAX_TEXT_BYTES;
    if is_refused || warplens_core::language_of(text, &request) != Language::Cuda {
        return Ok(request);
    }
    let job = Job::new(text, &request);
    let json = serde_json::json!({
        "text": job.text,
        "chip": job.chip_for_clang(),
        "ptxFeature": Job::PTX_FEATURE,
        "compilesHost": job.compiles_host,
        "flags": ([Job::FLAGS, &[Job::TOOLKIT_FLAG]].concat()),
    });
    Err(js_sys::JSON::parse(&json.to_string()).expect("it is JSON"))
}

/// A checker without CUDA names the one that has it.
#[cfg(not(feature = "all-languages"))]
pub fn complete(_: &str, request: Request, _: Option<String>) -> Result<Request, JsValue> {
    Ok(request)
}
