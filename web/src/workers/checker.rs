//! Runs the core off the page's thread.

use js_sys::Date;
use std::cell::Cell;
use warplens_core::report::run::{Ending, Progress};
use warplens_web::Question;

const PROGRESS_MS: f64 = 150.0;

fn main() {
    warplens_web::serve(|question| {
        let Question { text, request, stop_after, keeps_args, wants_bytes } =
            serde_json::from_str(question).expect("the page sends a question");
        let told = Cell::new(Date::now());
        let watch = |progress: Progress| {
            if Date::now() - told.get() >= PROGRESS_MS {
                told.set(Date::now());
                warplens_web::tell_progress(&serde_json::to_string(&progress).expect("numbers have a JSON form"));
            }
            stop_after.is_none_or(|steps| progress.steps < steps)
        };
        let mut report = warplens_core::analyze_watched(&text, &request, &watch);
        // These can be large. The page reads buffers from snapshots, and has the trace before it asks for a replay.
        if let Some(run) = &mut report.run {
            run.args.retain(|_| keeps_args);
            run.trace.take_if(|_| run.ending == Ending::Paused);
        }
        match wants_bytes {
            true => warplens_web::to_bytes(&report),
            false => serde_json::to_string(&report).expect("a report has a JSON form").into(),
        }
    });
}
