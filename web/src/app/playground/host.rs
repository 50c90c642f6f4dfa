//! Carries out what the state asks of the editor, the workers and the browser.

use super::{Home, Input, Playground};
use crate::engine::{Engine, Purpose};
use crate::glue::{Editor, json};
use crate::lessons::loader::Loader;
use crate::store::Store;
use crate::{browser, graph};
use gloo_timers::callback::Timeout;
use serde::Serialize;
use warplens_protocol::report::Finding;
use warplens_state::host::{Edit, Effect, Host};
use warplens_state::notice::Notice;
use warplens_state::playground::{CompareEvent, LessonEvent, Message, TextsEvent};
use yew::AttrValue;
use yew::html::Scope;

const IN_OTHER_TAB: &str = "That text is open in another tab. Close it there first.";

pub struct Browser {
    pub link: Scope<Playground>,
    pub base: AttrValue,
    pub home: Home,
    pub editor: Editor,
    pub engine: Engine,
}

/// As in `check --json`.
#[derive(Serialize)]
struct FindingInFile<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    file: &'a str,
}

fn warn(text: impl Into<String>) -> Message {
    Message::Notify(Some(Notice::warning(text)))
}

impl Browser {
    /// Sends the playground what the task ends with. An element has no store, and starts no such task.
    pub fn with_store<F: Future<Output: Into<Input>> + 'static>(&self, task: impl FnOnce(Store) -> F) {
        if let Home::Page(store) = &self.home {
            self.link.send_future(task(store.clone()));
        }
    }

    /// Starts the loading of a lesson, whose pane needs the index too.
    pub fn with_loader<F: Future<Output = Message> + 'static>(&self, task: impl FnOnce(Loader) -> F) {
        self.link.send_message(Input::WantLessonIndex);
        self.with_store(|store| task(Loader { engine: self.engine.clone(), base: self.base.clone(), store }));
    }
}

impl Host for Browser {
    fn replace_text(&self, text: &str) -> Edit {
        self.editor.replace(text).into()
    }

    fn fragment(&self) -> String {
        browser::fragment()
    }

    fn perform(&self, effect: Effect) {
        let Self { link, editor, engine, .. } = self;
        match effect {
            Effect::Analyze(analysis) => {
                let asked = analysis.clone();
                let reply = link.callback(move |outcome| Message::Analyzed(asked.clone().into(), outcome));
                engine.analyze_live(analysis.clone(), link.callback(Message::Fetched), reply);
            }
            Effect::Compare(analysis) => {
                let asked = analysis.clone();
                let compared = move |outcome| Message::Compare(CompareEvent::Compared(asked.clone().into(), outcome));
                engine.compare(analysis.clone(), link.callback(Message::Fetched), link.callback(compared));
            }
            Effect::Search(analysis) => {
                let asked = analysis.clone();
                let reply = link.callback(move |outcome| Message::Searched(asked.clone().into(), outcome));
                engine.simulate(Purpose::Search, analysis.clone(), reply);
            }
            Effect::AnnounceAnswer => browser::announce("warplens-answered"),

            Effect::Select(location) => editor.select(&json(&location)),
            Effect::FocusEditor => {
                // The editor cannot take the focus until it shows.
                let editor = editor.clone();
                Timeout::new(0, move || editor.focus()).forget();
            }
            Effect::SetLanguage(language) => editor.set_language(language.name()),
            Effect::MarkFindings(findings) => editor.set_findings(&json(&findings)),
            Effect::MarkUniformity(marks) => editor.set_uniformity(&json(&marks)),
            Effect::ForgetHistory => editor.forget_history(),
            Effect::SetReadOnly(is_read_only) => editor.set_read_only(is_read_only),
            Effect::FoldLines(runs) => editor.fold(&json(&runs)),

            Effect::TellText(text) => {
                if let Home::Element { on_text, .. } = &self.home {
                    on_text.emit(text.into());
                }
            }
            Effect::TellResult(findings, file) => {
                if let Home::Element { on_result, .. } = &self.home {
                    let findings: Vec<_> = findings.iter().map(|finding| FindingInFile { finding, file }).collect();
                    on_result.emit(json(&findings));
                }
            }

            Effect::PushFragment(fragment) => browser::push_fragment(fragment),
            Effect::ReplaceFragment(fragment) => browser::replace_fragment(fragment),
            Effect::ClearFragment => browser::clear_fragment(),

            Effect::SaveFile(name, text) => {
                if browser::download(name, "application/octet-stream", text).is_err() {
                    link.send_message(warn(format!("`{name}` could not be saved.")));
                }
            }
            Effect::ExportGraph(drawing, format) => {
                graph::export(drawing, format, engine, link.callback(|notice| Message::Notify(Some(notice))));
            }

            Effect::KeepText(number, document) => {
                let document = document.clone();
                self.with_store(async move |store| Message::Kept(number, store.keep(&document, false).await));
            }
            Effect::ListTexts => self.with_store(async |store| Input::TextsListed(store.texts().list().await)),
            Effect::LoadText(id) => self.with_store(async move |store| match store.load(&id).await {
                Some(opened) => Message::Open(opened.into()),
                None => warn("That text could not be read. It may have been deleted in another tab."),
            }),
            Effect::RenameText(id, name) => self.with_store(async move |store| {
                let is_done = store.texts().rename(&id, &name).await;
                if is_done { Message::Texts(TextsEvent::Renamed(id, name)) } else { warn(IN_OTHER_TAB) }
            }),
            Effect::DeleteText(id) => self.with_store(async move |store| match store.texts().remove(&id).await {
                Some(put_back) => Message::Texts(TextsEvent::Deleted(id, put_back)),
                None => warn(IN_OTHER_TAB),
            }),
            Effect::LoadLesson(load, id) => self.with_loader(async move |loader| {
                Message::Lesson(LessonEvent::Loaded(load, loader.open(id).await.map(Box::new)))
            }),
            Effect::ForgetLesson(id) => self.with_store(async move |store| {
                Message::Lesson(LessonEvent::Forgotten(store.lessons().forget(&id).await))
            }),
        }
    }
}
