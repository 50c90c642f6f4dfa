//! The pane of the editor, with the text's name and language.

use crate::glue::CodeView;
use crate::languages::{PROFILES, Profile};
use crate::layout::PaneId;
use crate::widgets::{CodeHost, Icon, Pane, Select, icon_button};
use warplens_core::request::Language;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SourcePaneProps {
    pub editor: CodeView,
    pub name: String,
    /// What the last report took the text for.
    pub in_force: Option<Language>,
    pub chosen: Option<Language>,
    pub on_language: Callback<Option<Language>>,
    pub on_download: Callback<()>,
}

#[component]
pub fn SourcePane(props: &SourcePaneProps) -> Html {
    let guessed = props.in_force.filter(|_| props.chosen.is_none());
    let automatic = guessed.map_or("Automatic".into(), |language| format!("{} (auto)", language.title()));
    let choice = |Profile { language, .. }: &Profile| (language.name().into(), language.title().into());
    let choices: Vec<_> = [(String::new(), automatic)].into_iter().chain(PROFILES.iter().map(choice)).collect();
    let tools = html! {
        <>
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
