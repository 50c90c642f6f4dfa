//! The root component. It passes messages to the state in `warplens_state`, and draws that.

mod host;
mod view;

use crate::engine::Engine;
use crate::files::{load_example, read_file};
use crate::glue::{self, Editor, json};
use crate::lessons::loader::{self, Entry};
use crate::panes::PaneId;
use crate::run::is_array;
use crate::store::{Listed, Progress, Store};
use crate::{browser, examples};
use gloo_events::EventListener;
use host::Browser;
use std::rc::Rc;
use warplens_protocol::report::Repair;
use warplens_state::notice::Notice;
use warplens_state::playground::{self as state, Embedding, LessonEvent, Message};
use web_sys::{File, MediaQueryList};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct PlaygroundProps {
    /// The address of the site's files, with its final slash.
    pub base: AttrValue,
    pub home: Home,
}

#[derive(Clone, PartialEq)]
pub enum Home {
    Page(Store),
    Element {
        /// The text to start from.
        text: Rc<str>,
        embedding: Box<Embedding>,
        on_text: Callback<String>,
        on_result: Callback<String>,
    },
}

/// A message for the state, or one of the few that need the browser first.
pub enum Input {
    State(Message),
    Repair(Repair),
    OpenExample(String),
    OpenFile(File),
    OpenLessonFile(File),
    LessonsMenuOpened,
    WantLessonIndex,
    LessonIndexRead(Vec<Entry>),
    ProgressRead(Rc<[Progress]>),
    TextsListed(Rc<[Listed]>),
    SystemThemeChanged,
}

impl From<Message> for Input {
    fn from(message: Message) -> Self {
        Self::State(message)
    }
}

pub struct Playground {
    state: state::Playground,
    host: Rc<Browser>,
    /// These three are for the menus, as they were when each was last opened.
    lesson_index: Option<Rc<[Entry]>>,
    progress: Rc<[Progress]>,
    texts: Option<Rc<[Listed]>>,
    /// The `.npy` files so far, for the run.
    dropped: Vec<File>,
    prefers_dark: Option<MediaQueryList>,
    _listeners: Vec<EventListener>,
}

impl Component for Playground {
    type Message = Input;
    type Properties = PlaygroundProps;

    fn create(context: &Context<Self>) -> Self {
        let (link, PlaygroundProps { base, home }) = (context.link(), context.props());
        let (first, state_home) = match home {
            Home::Page(store) => {
                store.listen(&glue::function(link.callback(|_: Option<u32>| Message::StoreSettled)));
                if store.has_unreadable() {
                    let text =
                        "Some saved work is damaged or from a newer Warplens. It is under Your texts, as it was.";
                    link.send_message(Message::Notify(Some(Notice::warning(text))));
                }
                let preferences = serde_json::from_str(&store.preferences()).unwrap_or_default();
                let first = store.first_text().unwrap_or_else(|| examples::first().into());
                (first, state::Home::Page(Rc::new(store.clone()), preferences))
            }
            Home::Element { text, embedding, .. } => {
                (embedding.document(text.clone()).into(), state::Home::Element(embedding.clone()))
            }
        };
        let on_change = glue::function(link.callback(|edit: glue::Edit| Message::Edited(edit.into())));
        let on_cursor = glue::function(link.callback(Message::CursorMoved));
        let host = Rc::new(Browser {
            link: link.clone(),
            base: base.clone(),
            home: home.clone(),
            editor: Editor::new("Source", &first.document.text, &on_change, &on_cursor),
            engine: Engine::new(base),
        });

        let prefers_dark = browser::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let listen = |target: &web_sys::EventTarget, event, input: fn() -> Input| {
            let link = link.clone();
            EventListener::new(target, event, move |_| link.send_message(input()))
        };
        let mut listeners = vec![listen(&browser::window(), "hashchange", || Message::FollowLink.into())];
        if let Some(query) = &prefers_dark {
            listeners.push(listen(query, "change", || Input::SystemThemeChanged));
        }

        link.send_message(Message::FollowLink);
        link.send_message(Message::Analyze);
        Self {
            state: state::Playground::new(host.clone(), state_home, first),
            host,
            lesson_index: None,
            progress: Rc::default(),
            texts: None,
            dropped: Vec::new(),
            prefers_dark,
            _listeners: listeners,
        }
    }

    fn update(&mut self, context: &Context<Self>, input: Input) -> bool {
        let link = context.link();
        match input {
            Input::State(message) => self.state.update(message),
            Input::Repair(repair) => self.host.editor.repair(&json(&repair)),
            Input::OpenExample(file) => link.send_future(load_example(self.host.base.clone(), file)),
            Input::OpenFile(file) if is_array(&file) => {
                self.dropped.push(file);
                link.send_message(Message::SetTab(PaneId::Run));
            }
            Input::OpenFile(file) => self.host.with_store(|store| read_file(file, store)),
            Input::OpenLessonFile(file) => {
                let load = self.state.begin_lesson_load();
                self.host.with_loader(async move |loader| {
                    Message::Lesson(LessonEvent::Loaded(load, loader.open_file(file).await.map(Box::new)))
                });
            }
            Input::LessonsMenuOpened => {
                link.send_message(Input::WantLessonIndex);
                self.host.with_store(async |store| Input::ProgressRead(store.lessons().all().await));
            }
            Input::WantLessonIndex => {
                if self.lesson_index.as_ref().is_none_or(|entries| entries.is_empty()) {
                    let base = self.host.base.clone();
                    link.send_future(
                        async move { Input::LessonIndexRead(loader::index(&base).await.unwrap_or_default()) },
                    );
                }
            }
            Input::LessonIndexRead(entries) => self.lesson_index = Some(entries.into()),
            Input::ProgressRead(progress) => self.progress = progress,
            Input::TextsListed(texts) => self.texts = Some(texts),
            Input::SystemThemeChanged => {}
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        match &self.state.embedding {
            Some(embedding) => self.element(embedding),
            None => self.page(),
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.host.editor.destroy();
    }
}
