//! Answers a rule's code with its page as HTML, or with nothing if there is no such rule.
//!
//! It is a worker of its own so that the Markdown library is downloaded only when a page is asked for.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use warplens_core::catalog;

fn main() {
    warplens_web::serve(|code| catalog::find(code).map(|rule| render(rule.page)).unwrap_or_default());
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
