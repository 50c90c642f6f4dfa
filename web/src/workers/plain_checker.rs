//! Stands in for the checker until more is asked than to check, draw and list LLVM IR. It is a third of its size.

use warplens_web::Question;

fn main() {
    warplens_web::serve(|question| {
        let Question { text, request, .. } = serde_json::from_str(question).expect("the page sends a question");
        warplens_web::to_bytes(&warplens_core::analyze_plain(&text, &request))
    });
}
