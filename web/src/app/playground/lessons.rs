//! Entering and leaving a lesson. While one is open, its text is the playground's document and the user's own waits here.

use super::Playground;
use crate::browser;
use crate::draft::{Document, Draft};
use crate::layout::{PaneId, Spot};
use crate::lessons::progress::{Progress, Record};
use crate::lessons::shelf::{self, Entry};
use crate::lessons::{Event, Lesson, LessonPane, LessonsMenu};
use crate::storage;
use crate::widgets::Notice;
use std::rc::Rc;
use yew::prelude::*;

const ADDRESS_PREFIX: &str = "lesson=";

pub enum Message {
    Asked(Event),
    Indexed(Vec<Entry>),
    /// With the count of loads at its start.
    Loaded(u32, Result<Rc<Lesson>, String>),
    PutBack(Rc<Document>),
    Remember(Rc<Record>),
}

impl From<Message> for super::Message {
    fn from(message: Message) -> Self {
        Self::Lessons(message)
    }
}

impl From<Event> for super::Message {
    fn from(event: Event) -> Self {
        Message::Asked(event).into()
    }
}

#[derive(Default)]
pub struct Course {
    index: Option<Rc<[Entry]>>,
    progress: Progress,
    sitting: Option<Sitting>,
    /// Only the last lesson that was asked for may open.
    loads: u32,
}

struct Sitting {
    lesson: Rc<Lesson>,
    /// Its document is out of date: that is the playground's.
    record: Record,
    is_explained: bool,
    /// The user's own, as it is stored.
    draft: Draft,
    /// Tells this sitting from another of the same lesson.
    key: u32,
}

impl Playground {
    pub(super) fn update_lessons(&mut self, context: &Context<Self>, message: Message) {
        match message {
            Message::Asked(event) => self.on_lesson_event(context, event),
            Message::Indexed(entries) => self.course.index = Some(entries.into()),
            Message::Loaded(load, _) if load != self.course.loads => {}
            Message::Loaded(_, Ok(lesson)) => self.enter_lesson(context, lesson),
            Message::Loaded(_, Err(failure)) => self.notice = Some(Notice::warning(failure)),
            Message::PutBack(document) => {
                self.put_document(context, Document::clone(&document));
                self.notice = None;
            }
            Message::Remember(record) => {
                self.course.progress.put(&record.id, Some(Record::clone(&record)));
                self.notice = None;
            }
        }
    }

    fn on_lesson_event(&mut self, context: &Context<Self>, event: Event) {
        let (link, engine) = (context.link(), self.engine.clone());
        match (event, &mut self.course.sitting) {
            (Event::WantIndex, _) => self.read_course(context),
            (Event::Open(id), _) => {
                let (load, base) = (self.begin_load(context), context.props().base.clone());
                let kept = self.course.progress.of(&id).and_then(|record| record.source.clone());
                link.send_future(async move {
                    Message::Loaded(load, shelf::load(&engine, &base, id, kept).await.map(Rc::new))
                });
            }
            (Event::OpenFile(file), _) => {
                let load = self.begin_load(context);
                link.send_future(
                    async move { Message::Loaded(load, shelf::load_file(&engine, file).await.map(Rc::new)) },
                );
            }
            (Event::Forget(id), sitting) => {
                if sitting.as_ref().is_some_and(|sitting| sitting.lesson.id == id) {
                    self.leave_lesson(context);
                }
                let Some(record) = self.course.progress.of(&id).cloned().map(Rc::new) else { return };
                self.course.progress.put(&id, None);
                let undo = Some(link.callback(move |()| Message::Remember(record.clone())));
                self.notice = Some(Notice { undo, ..Notice::plain("Removed the lesson, with your edits to it.") });
            }
            (Event::Leave, _) => {
                self.leave_lesson(context);
                link.send_message(super::Message::GoToEditor);
            }
            (Event::GoToLine(line), _) => {
                link.send_message(super::Message::Reveal(Spot::start_of(line), PaneId::Diagnostics));
                link.send_message(super::Message::GoToEditor);
            }
            (_, None) => {}
            (Event::Hint, Some(sitting)) => {
                sitting.record.hints += 1;
                self.save_soon(context);
            }
            (Event::Solved, Some(sitting)) => {
                (sitting.record.done, sitting.is_explained) = (true, true);
                self.save_soon(context);
            }
            (Event::ShowSolution, Some(sitting)) => {
                sitting.is_explained = true;
                let solution = sitting.lesson.document(&sitting.lesson.page.solution);
                self.put_with_undo(context, solution, "The editor now has the solution.");
            }
            (Event::Reset, Some(sitting)) => {
                (sitting.record.hints, sitting.is_explained) = (0, false);
                let start = sitting.lesson.document(&sitting.lesson.page.start);
                self.put_with_undo(context, start, "The lesson is back at its start.");
            }
        }
    }

    pub(super) fn is_in_lesson(&self) -> bool {
        self.course.sitting.is_some()
    }

    fn begin_load(&mut self, context: &Context<Self>) -> u32 {
        self.read_course(context);
        self.course.loads += 1;
        self.course.loads
    }

    fn read_course(&mut self, context: &Context<Self>) {
        self.save(context);
        if !self.course.progress.refresh() {
            let text =
                "Your progress in the lessons is damaged or from a newer Warplens. A copy is kept, and you start anew.";
            self.notice = Some(Notice::warning(text));
        }
        if self.course.index.as_ref().is_none_or(|entries| entries.is_empty()) {
            let base = context.props().base.clone();
            context.link().send_future(async move { Message::Indexed(shelf::index(&base).await.unwrap_or_default()) });
        }
    }

    fn enter_lesson(&mut self, context: &Context<Self>, lesson: Rc<Lesson>) {
        self.save(context);
        let draft = self.course.sitting.take().map_or_else(|| self.draft.clone(), |earlier| earlier.draft);
        let mut record = self.course.progress.of(&lesson.id).cloned().unwrap_or_default();
        (record.id, record.title) = (lesson.id.clone(), lesson.page.title.clone());
        record.source = (!shelf::is_built_in(&lesson.id)).then(|| lesson.source.clone());
        let document = record.document.take().unwrap_or_else(|| lesson.document(&lesson.page.start));
        if lesson_in_address().as_ref() != Some(&lesson.id) {
            browser::push_fragment(&format!("{ADDRESS_PREFIX}{}", lesson.id));
        }
        self.is_link_in_address = false;
        self.course.sitting = Some(Sitting { lesson, record, is_explained: false, draft, key: self.course.loads });
        self.switch_document(context, document);
    }

    /// Brings the user's own document back, if a lesson is open.
    pub(super) fn leave_lesson(&mut self, context: &Context<Self>) {
        self.course.loads += 1;
        if self.course.sitting.is_some() {
            self.save(context);
        }
        if self.embedding.is_none() && lesson_in_address().is_some() {
            browser::clear_fragment();
        }
        let Some(sitting) = self.course.sitting.take() else { return };
        self.switch_document(context, sitting.draft.document);
        // Nothing was edited, and another tab may have stored a later draft.
        self.pending_save = None;
    }

    /// No undo may carry a text from one owner to another.
    fn switch_document(&mut self, context: &Context<Self>, document: Document) {
        self.put_document(context, document);
        self.editor.forget_history();
        self.notice.take_if(|notice| !notice.is_warning || notice.undo.is_some());
        (self.expanded, self.tab) = (None, PaneId::Source);
    }

    fn put_document(&mut self, context: &Context<Self>, document: Document) {
        self.draft.document = Document { text: self.editor.replace(&document.text).into(), ..document };
        self.start_afresh(context);
    }

    fn put_with_undo(&mut self, context: &Context<Self>, document: Document, text: &str) {
        if document == self.draft.document {
            return self.save_soon(context);
        }
        let replaced = Rc::new(self.draft.document.clone());
        self.put_document(context, document);
        let undo = Some(context.link().callback(move |()| Message::PutBack(replaced.clone())));
        self.notice = Some(Notice { undo, ..Notice::plain(text) });
    }

    /// Opens or leaves a lesson as the address bar says, and tells whether that names one.
    pub(super) fn follow_lesson(&mut self, context: &Context<Self>) -> bool {
        let Some(id) = lesson_in_address() else {
            self.leave_lesson(context);
            return false;
        };
        match self.course.sitting.as_ref().is_some_and(|sitting| sitting.lesson.id == id) {
            true => self.course.loads += 1,
            false => self.on_lesson_event(context, Event::Open(id)),
        }
        true
    }

    /// Stores the open lesson, and of the draft only a change to its settings. Tells whether that worked.
    pub(super) fn save_lesson(&mut self, key: &str) -> Option<bool> {
        let Sitting { lesson, record, draft, .. } = self.course.sitting.as_mut()?;
        let document = &self.draft.document;
        let is_changed = document.text != lesson.page.start || document.has_choices();
        let record = Record { document: is_changed.then(|| document.clone()), ..record.clone() };
        let own = Draft { document: draft.document.clone(), ..self.draft.clone() };
        let is_draft_saved = std::mem::replace(draft, own) == *draft || storage::save(key, draft);
        Some(self.course.progress.put(&lesson.id, Some(record)) && is_draft_saved)
    }

    pub(super) fn lessons_menu(&self, context: &Context<Self>) -> Html {
        let Course { index, progress, sitting, .. } = &self.course;
        html! {
            <LessonsMenu index={index.clone()} progress={progress.clone()} on_event={context.link().callback(Message::Asked)}
                current={sitting.as_ref().map(|sitting| sitting.lesson.id.clone())} />
        }
    }

    /// The wrappers are always there, so that the panes are not made anew when a lesson opens.
    pub(super) fn beside_lesson(&self, context: &Context<Self>, panes: Html) -> Html {
        let checked = self.results.report.as_ref().filter(|_| self.awaited.is_none());
        let pane = |Sitting { lesson, record, is_explained, key, .. }: &Sitting| {
            html! {
                <LessonPane key={*key} lesson={lesson.clone()} index={self.course.index.clone()} engine={self.engine.clone()}
                    text={self.draft.document.text.clone()} chosen={checked.map(|report| report.options.clone())}
                    hints={record.hints} is_explained={*is_explained} on_event={context.link().callback(Message::Asked)} />
            }
        };
        html! {
            <div class="wl-course">
                <>{for self.course.sitting.iter().map(pane)}</>
                <main class="wl-bench">{panes}</main>
            </div>
        }
    }
}

fn lesson_in_address() -> Option<String> {
    browser::fragment().strip_prefix(ADDRESS_PREFIX).map(String::from)
}
