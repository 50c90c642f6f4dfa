//! The pane of the editor, with the text's name and language.

use crate::document::Document;
use crate::glue::CodeView;
use crate::link;
use crate::panes::PaneId;
use crate::widgets::{CodeHost, Icon, Pane, Select, When, icon_button};
use warplens_protocol::request::Language;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SourcePaneProps {
    pub editor: CodeView,
    pub name: String,
    /// What the last report took the text for.
    pub in_force: Option<Language>,
    pub chosen: Option<Language>,
    pub on_language: Callback<Option<Language>>,
    pub is_compared: bool,
    pub on_compare: Callback<()>,
    pub on_download: Callback<()>,
}

#[component]
pub fn SourcePane(props: &SourcePaneProps) -> Html {
    let guessed = if props.chosen.is_none() { props.in_force } else { None };
    let automatic = guessed.map_or("Automatic".into(), |language| format!("{} (auto)", language.title()));
    let choice = |language: Language| (language.name().into(), language.title().into());
    let choices: Vec<_> = [(String::new(), automatic)].into_iter().chain(Language::ALL.map(choice)).collect();
    let tools = html! {
        <>
            <button class="wl-button" title="Run this text beside another version of it"
                aria-pressed={props.is_compared.to_string()} onclick={props.on_compare.reform(drop)}>{"Compare"}</button>
            <Select label="Language" {choices} chosen={props.chosen.map_or("", Language::name)}
                on_pick={props.on_language.reform(|name: String| name.parse().ok())} />
            {icon_button(Icon::Download, "Download the text", props.on_download.reform(drop))}
        </>
    };
    html! {
        <Pane id={PaneId::Source} detail={html! { <span class="wl-file-name">{&props.name}</span> }} {tools}>
            <CodeHost view={props.editor.clone()} />
        </Pane>
    }
}

#[derive(PartialEq, Properties)]
pub struct EmbeddedSourceProps {
    pub editor: CodeView,
    pub language: Option<Language>,
    pub chips: String,
    pub status: Html,
    pub readonly: bool,
    pub is_changed: bool,
    /// Where the playground is, and what it is to open.
    pub base: AttrValue,
    pub document: Document,
    pub on_reset: Callback<()>,
}

/// In an element, this header stands in for the toolbar.
#[component]
pub fn EmbeddedSource(props: &EmbeddedSourceProps) -> Html {
    let fragment = use_memo(props.document.clone(), link::fragment);
    let is_changed = props.is_changed;
    let detail = html! {
        <>
            <span class="wl-detail">{props.language.map_or("", Language::title)}</span>
            if !props.chips.is_empty() { <span class="wl-detail wl-chip-names">{&props.chips}</span> }
            {props.status.clone()}
        </>
    };
    let tools = html! {
        <>
            if is_changed || !props.readonly {
                <button class="wl-button wl-reset" aria-disabled={(!is_changed).to_string()}
                    onclick={props.on_reset.when(move |_| is_changed.then_some(()))}>
                    {Icon::Reset.html()}{"Reset"}
                </button>
            }
            <a class="wl-button" href={format!("{}#{fragment}", props.base)} target="_blank" rel="noopener">
                {"Open in the playground"}{Icon::Leave.html()}
            </a>
        </>
    };
    html! { <Pane id={PaneId::Source} {detail} {tools}><CodeHost view={props.editor.clone()} /></Pane> }
}
