//! The menu of examples.

use crate::examples::{self, Example, Group};
use crate::file_names::split_name;
use crate::widgets::{Icon, Menu, Segment, prose, segments};
use warplens_protocol::language::Profile;
use warplens_protocol::request::Language;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ExamplesMenuProps {
    pub base: AttrValue,
    /// The menu opens on its examples.
    pub language: Language,
    pub on_example: Callback<String>,
}

enum Index {
    Loading,
    Failed,
    Loaded(Vec<Group>),
}

#[component]
pub fn ExamplesMenu(props: &ExamplesMenuProps) -> Html {
    let index = use_state(|| Index::Loading);
    let picked = use_state_eq(|| None);
    let language = picked.unwrap_or(props.language.profile().language);
    let on_open = {
        let (index, base, picked) = (index.clone(), props.base.clone(), picked.clone());
        move |()| {
            picked.set(None);
            if !matches!(*index, Index::Loaded(_)) {
                let (index, base) = (index.clone(), base.clone());
                wasm_bindgen_futures::spawn_local(async move {
                    index.set(examples::index(&base).await.map_or(Index::Failed, Index::Loaded));
                });
            }
        }
    };
    let example = |Example { file, title }: &Example| {
        let file = file.clone();
        html! {
            <button class="wl-item" onclick={props.on_example.reform(move |_| file.clone())}>
                <span>{prose(title)}</span>
            </button>
        }
    };
    let in_language = |Group { group: title, examples }: &Group| {
        let mut shown = examples.iter().filter(|example| split_name(&example.file).1 == Some(language)).peekable();
        shown.peek().is_some().then(|| group(title, shown.map(example).collect()))
    };
    let tab = |profile: &'static Profile| {
        let picked = picked.clone();
        let onclick = Callback::from(move |event: MouseEvent| {
            // The menu stays open.
            event.stop_propagation();
            picked.set(Some(profile.language));
        });
        Segment {
            label: profile.language.title(),
            title: "",
            chosen: profile.language == language,
            onclick: Some(onclick),
        }
    };
    html! {
        <Menu label="Examples" class="wl-examples" face={html!(<>{"Examples"}{Icon::Chevron.html()}</>)} {on_open}>
            {segments("Language of the examples", Language::ALL.into_iter().map(Language::profile).map(tab))}
            <div class="wl-groups">
                {match &*index {
                    Index::Loading => html!(<p class="wl-menu-note">{"Loading…"}</p>),
                    Index::Failed => html!(<p class="wl-menu-note">{"The examples could not be loaded."}</p>),
                    Index::Loaded(groups) => groups.iter().filter_map(in_language).collect(),
                }}
            </div>
        </Menu>
    }
}

fn group(title: &str, items: Html) -> Html {
    html! { <div role="group" aria-label={title.to_owned()}><h2>{title}</h2>{items}</div> }
}
