//! The checkers: three builds of the core, which run off the page's thread.
//!
//! Each has all the features of the one before. One that lacks what a question needs answers with the number of the
//! first that has it, so the page never has to tell from a text what it will take.

use crate::{PageQuestion, Question, compiling, from_bytes, serve_messages, tell_progress, to_bytes};
use js_sys::Date;
use std::cell::Cell;
use warplens_protocol::report::run::{Ending, Progress};
use warplens_protocol::request::Language;
use warplens_protocol::{Feature, Report, Request};
use wasm_bindgen::JsValue;

/// The programs, by their numbers. static/index.html gives each its features.
pub const CHECKERS: [&str; 3] = ["checker_basic", "checker_llvm", "checker"];
const PROGRESS_MS: f64 = 150.0;

/// The number of the smallest checker that has a feature.
pub fn checker_with(feature: Feature) -> usize {
    match feature {
        Feature::Language(Language::Llvm) => 0,
        Feature::Language(_) => 2,
        _ => 1,
    }
}

/// Makes this worker answer the page. It runs nothing, and so needs no JSON.
pub fn serve_checks() {
    serve_messages(|question| {
        let PageQuestion { text, request, .. } = from_bytes(&question).expect("the page sends a question");
        answer(&warplens_core::analyze(&text, &request), to_bytes)
    });
}

/// Makes this worker answer the page, the tutor and the npm package.
pub fn serve_checks_and_runs() {
    serve_messages(|message| check_or_run(message).unwrap_or_else(|job_for_clang| job_for_clang));
}

fn check_or_run(message: JsValue) -> Result<JsValue, JsValue> {
    let (question, compiled) = compiling::split(message);
    if let Some(json) = question.as_string() {
        let Question { text, request, keeps_args } = serde_json::from_str(&json).expect("a string is a question");
        let to_json = |report: &Report| serde_json::to_string(report).expect("a report has a JSON form").into();
        let request = compiling::complete(&text, request, compiled)?;
        return Ok(answer(&analyze(&text, &request, None, keeps_args), to_json));
    }
    let PageQuestion { text, request, stop_after } = from_bytes(&question).expect("the page sends a question");
    let request = compiling::complete(&text, request, compiled)?;
    Ok(answer(&analyze(&text, &request, stop_after, false), to_bytes))
}

fn answer(report: &Report, encode: impl Fn(&Report) -> JsValue) -> JsValue {
    match report.missing {
        Some(feature) => (checker_with(feature) as u32).into(),
        None => encode(report),
    }
}

fn analyze(text: &str, request: &Request, stop_after: Option<u64>, keeps_args: bool) -> Report {
    let told = Cell::new(Date::now());
    let watch = |progress: Progress| {
        if Date::now() - told.get() >= PROGRESS_MS {
            told.set(Date::now());
            tell_progress(&serde_json::to_string(&progress).expect("numbers have a JSON form"));
        }
        stop_after.is_none_or(|steps| progress.steps < steps)
    };
    let mut report = warplens_core::analyze_watched(text, request, &watch);
    // These can be large. The page reads buffers from snapshots, and has the trace before it asks for a replay.
    if let Some(run) = report.run.ready_mut() {
        if !keeps_args {
            run.args.clear();
        }
        if run.ending == Ending::Paused {
            run.trace = None;
        }
    }
    report
}
