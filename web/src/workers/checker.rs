//! Runs the core off the page's thread.

use warplens_web::Analysis;

fn main() {
    warplens_web::serve(|question| {
        let Analysis { text, request } = serde_json::from_str(question).expect("the page sends an analysis");
        serde_json::to_string(&warplens_core::analyze(&text, &request)).expect("a report has a JSON form")
    });
}
