//! The playground. It holds no analysis: that is the checker's.
//!
//! [`playground`] holds the state of `warplens_state`, and every other component gets properties and calls back.
//! Nothing here uses an id or a global style, so that several playgrounds can share a page.

mod browser;
mod checkers;
mod compare;
mod diagnostics;
mod element;
mod engine;
mod examples;
mod explanation;
mod files;
mod glue;
mod graph;
mod layout;
mod lessons;
mod output;
mod playground;
mod run;
mod share;
mod source;
mod store;
mod toolbar;
mod widgets;
mod worker;

use playground::{Home, Playground, PlaygroundProps};
use warplens_state::{checker, file_names, panes, plan, results, subject};
use warplens_stored::{document, link, preferences, typed};
use wasm_bindgen::prelude::*;

/// Loading starts nothing: the script that loads the app calls [`start_page`] or makes an [`element::Embedded`].
fn main() {}

/// The window gets the event `warplens-answered` at each answer of a checker.
#[wasm_bindgen(js_name = startPage)]
pub fn start_page(store: store::Store) {
    let document = browser::document();
    let host = document.query_selector("[data-warplens]").ok().flatten().expect_throw("the page has no host element");
    host.set_text_content(None);
    let props = PlaygroundProps { base: "./".into(), home: Home::Page(store) };
    yew::Renderer::<Playground>::with_root_and_props(host, props).render();
}
