//! Entering and leaving a lesson. While one is open, its text is the playground's document and the user's own waits here.

use super::Playground;
use crate::host::Effect;
use crate::lesson::{Lesson, Start, without_punctuation};
use crate::notice::{Notice, Undo};
use crate::panes::{PaneId, Spot};
use crate::results::Shared;
use crate::store::{PutBack, Store};
use std::rc::Rc;
use warplens_stored::document::Document;

const ADDRESS_PREFIX: &str = "lesson=";

/// What the student asks for, and the host's answers.
pub enum LessonEvent {
    /// Enters the lesson with this id.
    Open(String),
    /// The load of this number has ended. A failure is a message to show.
    Loaded(u32, Result<Box<Start>, String>),
    /// Deletes the progress in the lesson with this id.
    Forget(String),
    /// That is done.
    Forgotten(PutBack),
    /// Goes back to the user's own text.
    Leave,
    /// Shows one more hint.
    Hint,
    /// Puts the solution in the editor, once that is offered.
    ShowSolution,
    /// Puts the start in the editor, and hides the hints.
    Reset,
    /// Every goal is met.
    Solved,
    /// Moves the cursor to the line that a goal blames.
    GoToLine(u32),
}

#[derive(Default)]
pub(super) struct LessonState {
    open: Option<OpenLesson>,
    /// What the editor held before the first lesson, with the id of its record.
    own: (Document, Option<String>),
    /// Only the last lesson that was asked for may open.
    loads: u32,
    /// The last warning about a load. It is out of date once a lesson is entered or left.
    warning: Option<Notice>,
}

/// A lesson while it is open.
pub struct OpenLesson {
    /// Its text and its goals.
    pub lesson: Rc<Lesson>,
    /// How many are shown.
    pub hints: usize,
    /// The prose of the solution is shown.
    pub is_explained: bool,
    /// Differs each time that a lesson is entered, so that its pane starts afresh.
    pub key: u32,
}

impl OpenLesson {
    /// The solution comes after the last hint, or after the student's own.
    pub fn offers_solution(&self) -> bool {
        self.is_explained || self.hints >= self.lesson.page.hints.len()
    }
}

impl Playground {
    pub(super) fn on_lesson_event(&mut self, event: LessonEvent) {
        let Some(store) = self.store.clone() else { return };
        let shows_solution = self.shows_solution();
        match (event, &mut self.lessons.open) {
            (LessonEvent::Open(id), _) => {
                let load = self.begin_lesson_load();
                self.host.perform(Effect::LoadLesson(load, id));
            }
            (LessonEvent::Loaded(load, _), _) if load != self.lessons.loads => {}
            (LessonEvent::Loaded(_, Ok(start)), _) => self.enter_lesson(*start),
            (LessonEvent::Loaded(_, Err(failure)), _) => self.warn_of_load(failure),
            (LessonEvent::Forget(id), open) => {
                if open.as_ref().is_some_and(|open| open.lesson.id == id) {
                    self.leave_lesson();
                }
                self.host.perform(Effect::ForgetLesson(id));
            }
            (LessonEvent::Forgotten(put_back), _) => {
                self.notice = Some(Notice::with_undo("Removed the lesson.", Undo::ForgetLesson(put_back)));
            }
            (LessonEvent::Leave, _) => {
                self.leave_lesson();
                self.go_to_editor();
            }
            (LessonEvent::GoToLine(line), _) => {
                self.reveal(Spot::start_of(line), PaneId::Diagnostics);
                self.go_to_editor();
            }
            (LessonEvent::Hint | LessonEvent::Solved | LessonEvent::ShowSolution | LessonEvent::Reset, None) => {}
            (LessonEvent::Hint, Some(open)) => {
                open.hints += 1;
                store.show_hints(&open.lesson.id, open.hints);
            }
            (LessonEvent::Solved, Some(_)) if shows_solution => {}
            (LessonEvent::Solved, Some(open)) => {
                open.is_explained = true;
                store.set_done(&open.lesson.id);
            }
            (LessonEvent::ShowSolution, Some(open)) if !open.offers_solution() => {}
            // The lesson goes on opening at the student's own text, unless they edit the solution.
            (LessonEvent::ShowSolution, Some(open)) => {
                open.is_explained = true;
                let solution = open.lesson.document(&open.lesson.page.solution);
                self.put_with_undo(solution, "The editor now has the solution.");
            }
            (LessonEvent::Reset, Some(OpenLesson { lesson, hints, is_explained, .. })) => {
                (*hints, *is_explained) = (0, false);
                store.restart_lesson(&lesson.id);
                let start = lesson.document(&lesson.page.start);
                self.put_with_undo(start, "The lesson is back at its start.");
            }
        }
    }

    /// The lesson that is open.
    pub fn open_lesson(&self) -> Option<&OpenLesson> {
        self.lessons.open.as_ref()
    }

    /// Whether the editor holds the lesson's solution as the page put it there. The same text, typed, is the student's.
    pub fn shows_solution(&self) -> bool {
        let Some(Lesson { page, .. }) = self.lesson() else { return false };
        self.document.pristine && self.document.text == page.solution && page.solution != page.start
    }

    pub(super) fn is_in_lesson(&self) -> bool {
        self.lessons.open.is_some()
    }

    pub(super) fn lesson(&self) -> Option<&Lesson> {
        Some(&self.lessons.open.as_ref()?.lesson)
    }

    /// The text that waits for the end of the lesson, if it has this id.
    pub(super) fn waiting_text(&mut self, id: &str) -> Option<&mut Document> {
        let (document, own_id) = &mut self.lessons.own;
        (own_id.as_deref() == Some(id)).then_some(document)
    }

    /// Makes the present text the one that its lesson opens at, if it is the student's own.
    pub(super) fn note_answer(&self, store: &dyn Store) {
        if let (Some(OpenLesson { lesson, .. }), Some(id)) = (&self.lessons.open, self.record_id()) {
            store.set_answer(&lesson.id, id, &lesson.page.start);
        }
    }

    /// Gives the number for [`LessonEvent::Loaded`]. Any earlier load is then ignored.
    pub fn begin_lesson_load(&mut self) -> u32 {
        self.lessons.loads += 1;
        self.lessons.loads
    }

    fn enter_lesson(&mut self, Start { lesson, hints, opened, has_changed, fetch_failure }: Start) {
        if !self.is_in_lesson() {
            self.lessons.own = (self.document.clone(), self.record_id().map(String::from));
        }
        if self.lesson_in_address().as_ref() != Some(&lesson.id) {
            self.host.perform(Effect::PushFragment(&format!("{ADDRESS_PREFIX}{}", lesson.id)));
        }
        let key = self.lessons.loads;
        self.lessons.open = Some(OpenLesson { lesson: lesson.into(), hints, is_explained: false, key });
        self.show(opened);
        self.forget_other_text();
        if has_changed {
            let text = "This lesson has a new start. What you made of the old one is under Your texts.";
            self.notice = Some(Notice::info(text));
        }
        if let Some(failure) = fetch_failure {
            self.warn_of_load(format!("{failure} What you see is the copy from the last time."));
        }
    }

    fn warn_of_load(&mut self, text: String) {
        self.notice = Some(Notice::warning(text));
        self.lessons.warning.clone_from(&self.notice);
    }

    /// Brings the user's own document back, if a lesson is open.
    pub(super) fn leave_lesson(&mut self) {
        self.lessons.loads += 1;
        if self.embedding.is_none() && self.lesson_in_address().is_some() {
            self.host.perform(Effect::ClearFragment);
        }
        if self.lessons.open.take().is_some() {
            let (own, _) = std::mem::take(&mut self.lessons.own);
            self.show(own.into());
            self.forget_other_text();
        }
    }

    /// No undo may carry a text into a lesson or out of it.
    fn forget_other_text(&mut self) {
        self.host.perform(Effect::ForgetHistory);
        let of_load = self.lessons.warning.take();
        self.notice.take_if(|notice| !notice.is_warning || notice.undo.is_some() || Some(&*notice) == of_load.as_ref());
        (self.expanded, self.tab) = (None, PaneId::Source);
    }

    fn put_with_undo(&mut self, document: Document, text: &str) {
        if document == self.document {
            return;
        }
        let replaced = self.document.clone();
        self.show(document.into());
        let kept = if replaced.pristine || replaced.is_blank() { "" } else { " Yours is under Your texts." };
        self.notice = Some(Notice::with_undo(format!("{text}{kept}"), Undo::Restore(Shared::new(replaced))));
    }

    /// Opens or leaves a lesson as the address bar says, and tells whether that names one.
    pub(super) fn follow_lesson(&mut self) -> bool {
        let Some(id) = self.lesson_in_address() else {
            self.leave_lesson();
            return false;
        };
        if self.lesson().is_some_and(|lesson| lesson.id == id) {
            self.lessons.loads += 1;
        } else {
            self.on_lesson_event(LessonEvent::Open(id));
        }
        true
    }

    fn lesson_in_address(&self) -> Option<String> {
        self.host.fragment().strip_prefix(ADDRESS_PREFIX).map(|id| without_punctuation(id).into())
    }
}
