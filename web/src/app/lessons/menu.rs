//! The menu of lessons, with how far each has come.

use super::loader::Entry;
use crate::store::Progress;
use crate::widgets::{FileButton, Icon, Menu, When, icon_button, prose};
use std::rc::Rc;
use warplens_state::playground::LessonEvent;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct LessonsMenuProps {
    /// Absent while it is loaded, and empty if that failed.
    pub index: Option<Rc<[Entry]>>,
    pub progress: Rc<[Progress]>,
    pub current: Option<String>,
    pub on_open: Callback<()>,
    pub on_event: Callback<LessonEvent>,
    pub on_file: Callback<File>,
}

#[component]
pub fn LessonsMenu(
    LessonsMenuProps { index, progress, current, on_open, on_event, on_file }: &LessonsMenuProps,
) -> Html {
    let address = use_node_ref();
    let progress_of = |id: &str| progress.iter().find(|progress| progress.id() == id);
    let is_done = |id: &str| progress_of(id).is_some_and(Progress::done);
    let row = |id: &str, mark: String, title: &str| {
        let is_started = progress_of(id).and_then(Progress::text).is_some();
        let opened = id.to_owned();
        html! {
            <button class="wl-item" aria-current={(current.as_deref() == Some(id)).then_some("true")}
                onclick={on_event.reform(move |_| LessonEvent::Open(opened.clone()))}>
                <span class="wl-lesson-mark" aria-hidden="true">{if is_done(id) { Icon::Passed.html() } else { mark.into() }}</span>
                <span>{prose(title)}</span>{" "}
                <small>{if is_done(id) { "Done" } else if is_started { "Started" } else { "" }}</small>
            </button>
        }
    };
    let track = |entries: &[Entry]| {
        let title = &entries[0].track;
        let done = entries.iter().filter(|entry| is_done(&entry.name)).count();
        html! {
            <div role="group" aria-label={title.clone()}>
                <h2>{title}{" "}<span>{format!("{done} of {} done", entries.len())}</span></h2>
                {for (1..).zip(entries).map(|(number, it): (u32, _)| row(&it.name, number.to_string(), &it.title))}
            </div>
        }
    };
    let own = |progress: &Progress| {
        let (id, title) = (progress.id(), progress.title()?);
        let forgotten = id.clone();
        let forget = on_event.reform(move |_| LessonEvent::Forget(forgotten.clone()));
        Some(html! {
            <div class="wl-own-lesson">{row(&id, "·".into(), &title)}{icon_button(Icon::Close, "Remove", forget)}</div>
        })
    };
    let on_address = {
        let address = address.clone();
        on_event.when(move |_| {
            let typed = address.cast::<HtmlInputElement>()?.value();
            (!typed.trim().is_empty()).then(|| LessonEvent::Open(typed.trim().into()))
        })
    };
    let face = html! { <>{Icon::Book.html()}<span class="wl-roomy">{"Lessons"}</span></> };
    html! {
        <Menu label="Lessons" class="wl-lessons" {face} {on_open}>
            {match index.as_deref() {
                None => html!(<p class="wl-menu-note">{"Loading…"}</p>),
                Some([]) => html!(<p class="wl-menu-note">{"The lessons could not be loaded."}</p>),
                Some(entries) => entries.chunk_by(|a, b| a.track == b.track).map(track).collect(),
            }}
            <div role="group" aria-label="Your own lessons">
                <h2>{"Your own lessons"}</h2>
                {for progress.iter().filter_map(own)}
                // Enter in the field clicks the form's first button.
                <form class="wl-lesson-form" onsubmit={|event: SubmitEvent| event.prevent_default()}>
                    <input type="text" inputmode="url" aria-label="Address of a lesson" placeholder="https://…/lesson.md"
                        ref={address} onkeydown={|event: KeyboardEvent| if event.key().starts_with("Arrow") { event.stop_propagation() }} />
                    <button class="wl-button wl-outlined" onclick={on_address}>{"Open"}</button>
                    <FileButton class="wl-outlined" accept=".md" {on_file}>{"File…"}</FileButton>
                </form>
            </div>
        </Menu>
    }
}
