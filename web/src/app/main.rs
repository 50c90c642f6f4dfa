//! The playground. It holds no analysis: that is the checker's.
//!
//! [`playground`] owns the state, and every other component gets properties and calls back.
//! Nothing here uses an id or a global style, so that several playgrounds can share a page.

mod browser;
mod diagnostics;
mod draft;
mod engine;
mod examples;
mod files;
mod glue;
mod graph;
mod languages;
mod layout;
mod link;
mod output;
mod plan;
mod playground;
mod results;
mod share;
mod source;
mod storage;
mod toolbar;
mod widgets;
mod worker;

use playground::{Playground, PlaygroundProps};
use wasm_bindgen::UnwrapThrowExt;

fn main() {
    let document = browser::document();
    let host = document.query_selector("[data-warplens]").ok().flatten().expect_throw("the page has no host element");
    host.set_text_content(None);
    let props = PlaygroundProps { base: "./".into(), storage_key: "warplens.draft".into() };
    yew::Renderer::<Playground>::with_root_and_props(host, props).render();
}
