//! The editor of the earlier version.

use crate::glue::{self, CodeView, Editor, json};
use crate::widgets::CodeHost;
use std::rc::Rc;
use warplens_base::diagnostic::Location;
use warplens_protocol::report::Finding;
use warplens_protocol::request::Language;
use warplens_state::host::Edit;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct EarlierEditorProps {
    pub text: Rc<str>,
    pub findings: Vec<Finding>,
    /// The last one that was pointed at.
    pub place: Option<Location>,
    pub on_text: Callback<Rc<str>>,
}

#[component]
pub fn EarlierEditor(EarlierEditorProps { text, findings, place, on_text }: &EarlierEditorProps) -> Html {
    let held = use_mut_ref(|| text.clone());
    let editor = use_memo((), |()| {
        let held = held.clone();
        let on_change = glue::function(on_text.reform(move |edit: glue::Edit| {
            held.replace(Edit::from(edit).text);
            held.borrow().clone()
        }));
        Editor::new("Earlier version", text, &on_change, &glue::function(Callback::<u32>::noop()))
    });
    let own = editor.clone();
    use_effect_with((), move |()| move || own.destroy());
    let own = editor.clone();
    use_effect_with(text.clone(), move |text| {
        if held.replace(text.clone()) != *text {
            own.replace(text);
        }
        own.set_language(Language::guess(text).name());
    });
    let own = editor.clone();
    use_effect_with(findings.clone(), move |findings| own.set_findings(&json(findings)));
    let own = editor.clone();
    use_effect_with(*place, move |place| place.iter().for_each(|place| own.select(&json(place))));
    html!(<div class="wl-earlier"><CodeHost view={CodeView::clone(&editor)} /></div>)
}
