//! Entering, solving and leaving a lesson.

use super::{ADD, Page};
use warplens_state::lesson::{self, Lesson, Start};
use warplens_state::notice::Notice;
use warplens_state::playground::{LessonEvent, Message};
use warplens_stored::document::{Document, Setting};

const MINE: &str = "; mine";

fn start(id: &str) -> Start {
    let (start, solution) = ("; start".into(), "; solution".into());
    let page = lesson::Page { start, solution, hints: vec!["Try.".into()], ..Default::default() };
    let lesson = Lesson { id: id.into(), source: "".into(), page };
    let opened = lesson.document(&lesson.page.start).into();
    Start { opened, lesson, hints: 0, has_changed: false, fetch_failure: None }
}

impl Page {
    fn tell(&mut self, event: LessonEvent) {
        self.send(Message::Lesson(event));
    }

    /// Gives the event that ends the load.
    fn ask_for(&mut self, id: &str, outcome: Result<Start, String>) -> LessonEvent {
        self.tell(LessonEvent::Open(id.into()));
        LessonEvent::Loaded(self.browser.lesson_load.take().unwrap(), outcome.map(Box::new))
    }

    fn load(&mut self, outcome: Result<Start, String>) {
        let loaded = self.ask_for("tokens", outcome);
        self.tell(loaded);
    }

    fn in_lesson() -> Self {
        let mut page = Self::with(ADD);
        page.load(Ok(start("tokens")));
        page
    }
}

#[test]
fn a_lesson_keeps_the_answer_and_gives_the_own_text_back() {
    let mut page = Page::in_lesson();
    assert_eq!((&*page.document.text, &**page.browser.fragment.borrow()), ("; start", "lesson=tokens"));
    page.edit(MINE);
    page.tell(LessonEvent::Hint);
    page.tell(LessonEvent::ShowSolution);
    page.set(Setting::Chip(Some("sm_80".into())));
    assert_eq!(&*page.browser.records.borrow()[&page.browser.answers.borrow()["tokens"]].text, MINE);
    page.tell(LessonEvent::Leave);
    assert_eq!((&*page.document.text, &**page.browser.fragment.borrow(), page.notice()), (ADD, "", None));
}

#[test]
fn only_the_last_lesson_that_was_asked_for_opens() {
    let mut page = Page::with(ADD);
    let (first, second) = (page.ask_for("first", Ok(start("first"))), page.ask_for("second", Ok(start("second"))));
    page.tell(second);
    page.tell(first);
    assert_eq!(page.open_lesson().unwrap().lesson.id, "second");
}

#[test]
fn the_solution_comes_after_the_hints_and_counts_only_if_it_is_typed() {
    let mut page = Page::in_lesson();
    page.tell(LessonEvent::ShowSolution);
    assert_eq!(&*page.document.text, "; start");
    page.tell(LessonEvent::Hint);
    page.tell(LessonEvent::ShowSolution);
    page.tell(LessonEvent::Solved);
    assert!(page.shows_solution() && page.browser.done.borrow().is_empty());

    page.tell(LessonEvent::Reset);
    page.edit("; solution");
    page.tell(LessonEvent::Solved);
    assert!(!page.shows_solution() && page.browser.done.borrow().contains("tokens"));
}

#[test]
fn who_has_solved_a_lesson_needs_no_hint_to_see_the_solution() {
    let mut page = Page::in_lesson();
    page.edit(MINE);
    page.tell(LessonEvent::Solved);
    page.tell(LessonEvent::ShowSolution);
    assert!(page.shows_solution());
}

#[test]
fn a_warning_about_one_load_ends_with_the_next_but_no_other_does() {
    let mut page = Page::with(ADD);
    page.load(Err("It is no lesson.".into()));
    assert_eq!(page.notice(), Some("It is no lesson."));
    page.load(Ok(Start { fetch_failure: Some("It is gone.".into()), ..start("tokens") }));
    assert_eq!(page.notice(), Some("It is gone. What you see is the copy from the last time."));
    page.load(Ok(start("tokens")));
    assert_eq!(page.notice(), None);
    page.send(Message::Notify(Some(Notice::warning("A draft is damaged."))));
    page.load(Ok(start("tokens")));
    assert_eq!(page.notice(), Some("A draft is damaged."));
}

#[test]
fn a_text_that_closes_the_lesson_says_so_and_offers_the_way_back() {
    let mut page = Page::in_lesson();
    let example = Document { name: "race.ll".into(), text: ADD.into(), pristine: true, ..Document::default() };
    page.send(Message::Open(Box::new(example.into())));
    assert_eq!(page.notice(), Some("Opened `race.ll`, and left the lesson. Your work in it is kept."));
    page.send(Message::Undo);
    assert!(page.browser.lesson_load.get().is_some());
}
