//! Runs the core off the page's thread.

use gloo_events::EventListener;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use warplens_core::{analyze, catalog};
use warplens_web::{Answer, Question};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    // An exception reaches the page as the worker's `error` event, with the panic's message.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    EventListener::new(&scope(), "message", |event| {
        let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_throw();
        send(&answer(serde_json::from_str(&json).unwrap_throw()));
    })
    .forget();
    send(&Answer::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(answer: &Answer) {
    scope().post_message(&serde_json::to_string(answer).unwrap_throw().into()).unwrap_throw();
}

fn answer(question: Question) -> Answer {
    match question {
        Question::Analyze { text, request } => Answer::Report(Box::new(analyze(&text, &request))),
        Question::Explain { code } => Answer::Explanation(catalog::find(&code).map(|rule| render(rule.page))),
    }
}

/// Headings go below the page's own, and what looks like HTML, such as `<4 x i32>`, stays text.
fn render(markdown: &str) -> String {
    let lower = |level| if level == HeadingLevel::H1 { HeadingLevel::H3 } else { HeadingLevel::H4 };
    let events = Parser::new(markdown).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
