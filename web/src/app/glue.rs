//! The CodeMirror views of web/glue/.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Worker};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = highlightBlocks)]
    pub fn highlight_blocks(page: &Element);

    #[wasm_bindgen(js_name = startWorker, catch)]
    pub fn start_worker(address: &str) -> Result<Worker, JsValue>;

    #[derive(Clone, PartialEq)]
    pub type CodeView;
    #[wasm_bindgen(method)]
    pub fn attach(this: &CodeView, parent: &Element);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &CodeView, name: &str);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeView);

    /// The editor's text after a change.
    pub type Edit;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Edit) -> String;
    #[wasm_bindgen(method, getter)]
    fn number(this: &Edit) -> u32;
    #[wasm_bindgen(method, getter, js_name = isUndo)]
    fn is_undo(this: &Edit) -> bool;

    #[wasm_bindgen(extends = CodeView)]
    #[derive(Clone, PartialEq)]
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(label: &str, text: &str, on_change: &JsValue, on_cursor: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str) -> Edit;
    #[wasm_bindgen(method, js_name = onExplain)]
    pub fn on_explain(this: &Editor, show_rule: &JsValue);
    #[wasm_bindgen(method, js_name = forgetHistory)]
    pub fn forget_history(this: &Editor);
    #[wasm_bindgen(method, js_name = setFindings)]
    pub fn set_findings(this: &Editor, findings: &str);
    #[wasm_bindgen(method, js_name = setUniformity)]
    pub fn set_uniformity(this: &Editor, marks: &str);
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, location: &str);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn repair(this: &Editor, repair: &str);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(this: &Editor, read_only: bool);
    #[wasm_bindgen(method)]
    pub fn fold(this: &Editor, runs: &str);

    #[wasm_bindgen(extends = CodeView)]
    pub type ListingView;
    #[wasm_bindgen(constructor)]
    pub fn new(label: &str, on_pick: &JsValue) -> ListingView;
    #[wasm_bindgen(method)]
    pub fn show(this: &ListingView, text: &str, sources: &[u32], added: &[u32], removed: &str);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &ListingView, source_line: u32) -> Option<u32>;
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &ListingView, line: u32);
    #[wasm_bindgen(method, js_name = startAt)]
    pub fn start_at(this: &ListingView, line: u32);

    /// Of a [`CodeView`] it has only `attach` and `destroy`.
    #[wasm_bindgen(extends = CodeView)]
    pub type ComparisonView;
    #[wasm_bindgen(constructor)]
    pub fn new(on_pick: &JsValue) -> ComparisonView;
    #[wasm_bindgen(method)]
    pub fn show(this: &ComparisonView, listings_and_rows: &str);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &ComparisonView, source_line: u32, scrolls: bool);
    #[wasm_bindgen(method, js_name = startAt)]
    pub fn start_at(this: &ComparisonView, line: u32);
}

impl From<Edit> for warplens_state::host::Edit {
    fn from(edit: Edit) -> Self {
        Self { text: edit.text().into(), number: edit.number(), is_undo: edit.is_undo() }
    }
}

/// Structured arguments cross as JSON text.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect_throw("plain data always has a JSON form")
}

/// A JavaScript function that lives as long as JavaScript holds it.
pub fn function<T: wasm_bindgen::convert::FromWasmAbi + 'static>(callback: yew::Callback<T>) -> JsValue {
    Closure::<dyn Fn(T)>::new(move |argument| callback.emit(argument)).into_js_value()
}
