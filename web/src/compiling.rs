//! A checker's part in compiling CUDA. It answers with what Clang is to do, and is asked again with what came of that.
//! web/clang/job.ts has the other side.

use warplens_protocol::Request;
use wasm_bindgen::{JsCast, JsValue};

/// A question that is asked again comes in an array, with the JSON of Clang's answer. Two versions take two rounds.
pub fn split(message: JsValue) -> (JsValue, Vec<String>) {
    let Some(pair) = message.dyn_ref::<js_sys::Array>() else { return (message, Vec::new()) };
    let (question, mut answers) = split(pair.get(0));
    answers.extend(pair.get(1).as_string());
    (question, answers)
}

/// Whether a checker's answer is a job for Clang. Its other answers are bytes, strings and numbers.
pub fn is_job(answer: &JsValue) -> bool {
    answer.is_object() && !answer.is_instance_of::<js_sys::Uint8Array>()
}

/// The request with Clang's answers in it. The error is the job that has to be done first.
#[cfg(feature = "all-languages")]
pub fn complete(text: &str, mut request: Request, answers: Vec<String>) -> Result<Request, JsValue> {
    use warplens_core::request::{Before, Language};

    let mut answers = answers.into_iter();
    let mut compile = |text: &str, request: &Request| {
        let is_refused = text.len() > warplens_core::limits::MAX_TEXT_BYTES;
        if is_refused || warplens_core::language_of(text, request) != Language::Cuda {
            return Ok(None);
        }
        let json = answers.next().ok_or_else(|| job(text, request))?;
        Ok::<_, JsValue>(Some(serde_json::from_str(&json).expect("Clang's worker sends JSON")))
    };
    request.compiled = compile(text, &request)?;
    if let Some(Before::Text { text, language, compiled }) = request.views.compare.as_mut().map(|it| &mut it.before) {
        let options = warplens_protocol::Options { language: *language, ..request.options.clone() };
        *compiled = compile(text, &Request { options, ..Request::default() })?;
    }
    Ok(request)
}

#[cfg(feature = "all-languages")]
fn job(text: &str, request: &Request) -> JsValue {
    use warplens_core::cuda::Job;

    let text = warplens_core::text_for_clang(text, request);
    let job = Job::new(&text, request);
    let json = serde_json::json!({
        "text": job.text,
        "chip": job.chip_for_clang(),
        "ptxFeature": Job::PTX_FEATURE,
        "compilesHost": job.compiles_host,
        "flags": ([Job::FLAGS, &[Job::TOOLKIT_FLAG]].concat()),
    });
    js_sys::JSON::parse(&json.to_string()).expect("it is JSON")
}

/// A checker without CUDA names the one that has it.
#[cfg(not(feature = "all-languages"))]
pub fn complete(_: &str, request: Request, _: Vec<String>) -> Result<Request, JsValue> {
    Ok(request)
}
