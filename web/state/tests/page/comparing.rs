//! The Compare pane, and the search of dumps for a change.

use crate::Page;
use warplens_core::analyze;
use warplens_protocol::report::comparison::Verdict;
use warplens_state::checker::Failure;
use warplens_state::playground::{CompareEvent, Earlier, Message, PassEvent, Search};
use warplens_stored::link;

const HALF: &str = "define ptx_kernel void @half(ptr %p) {
  %n = load i32, ptr %p
  %half = udiv i32 %n, 2
  store i32 %half, ptr %p
  ret void
}
; warplens: run --block 1
";
const DUMPS: &str = include_str!("../../../../static/examples/division-as-a-shift.ll");

impl Page {
    /// Answers the questions that wait for the simulator.
    fn simulate(&mut self) {
        if let Some(asked) = self.browser.search.take() {
            let report = analyze(&asked.text, &asked.request);
            self.send(Message::Searched(asked.into(), Ok(report.into())));
        }
        if let Some(asked) = self.browser.comparison.take() {
            let report = analyze(&asked.text, &asked.request);
            self.send(Message::Compare(CompareEvent::Compared(asked.into(), Ok(report.into()))));
        }
    }

    fn compare(&mut self, event: CompareEvent) {
        self.send(Message::Compare(event));
        self.simulate();
    }

    /// Absent while it is of other texts.
    fn verdict(&self) -> Option<Verdict> {
        let (report, is_current) = self.comparison()?;
        Some(report.ok().filter(|_| is_current)?.comparison.ready()?.verdict)
    }
}

#[test]
fn an_edit_is_compared_with_the_text_as_it_was_and_no_verdict_outlives_its_texts() {
    let mut page = Page::with(HALF);
    page.compare(CompareEvent::Show(true));
    assert_eq!(page.verdict(), Some(Verdict::Same));

    page.edit(&HALF.replace("udiv", "add"));
    assert_eq!(page.verdict(), None);
    page.simulate();
    assert_eq!(page.verdict(), Some(Verdict::Changed));
    assert_eq!(*page.browser.marked.borrow(), ["changed/result"]);

    page.compare(CompareEvent::Show(false));
    assert!(page.browser.marked.borrow().is_empty());
    assert_eq!(page.browser.records.borrow()["0"].earlier_text.as_deref(), Some(HALF));
}

#[test]
fn a_swap_loses_neither_version() {
    let (mut page, other) = (Page::with(HALF), HALF.replace("udiv i32 %n, 2", "lshr i32 %n, 1"));
    page.compare(CompareEvent::Show(true));
    page.compare(CompareEvent::Edited(other.as_str().into()));
    page.compare(CompareEvent::Swap);
    assert_eq!(*page.document.text, other);
    assert!(page.compared_with() == Some(Earlier::Text(HALF.into())));
    assert_eq!(page.verdict(), Some(Verdict::Same));
}

#[test]
fn dumps_are_searched_once_for_all_their_passes() {
    let mut page = Page::with(DUMPS);
    assert_eq!((page.search(), page.pass_list().unwrap().first_broken), (Search::Running, None));
    page.simulate();
    let culprit = page.pass_list().unwrap().first_broken;
    assert!(culprit.is_some() && page.pass_list().unwrap().chosen == culprit);

    page.send(Message::Pass(PassEvent::Pick(culprit.unwrap())));
    page.compare(CompareEvent::Show(true));
    assert_eq!((page.verdict(), page.browser.searches.get()), (Some(Verdict::Changed), 1));
    assert_eq!(*page.browser.marked.borrow(), ["changed/result"]);

    page.edit(&format!("{DUMPS}\n"));
    assert_eq!((page.search(), page.pass_list().unwrap().first_broken), (Search::Running, None));
}

#[test]
fn a_check_that_fails_takes_the_verdict_away() {
    let mut page = Page::with(HALF);
    page.compare(CompareEvent::Show(true));
    page.state.update(page.edited("__global__ void k() {}"));
    let asked = page.browser.question.take().unwrap();
    page.send(Message::Analyzed(asked.into(), Err(Failure::NoClang)));
    assert!(matches!(page.comparison(), Some((Err(Failure::NoClang), true))));
}

#[test]
fn an_earlier_version_that_is_out_of_sight_is_in_no_link_and_no_pasted_text() {
    let in_link = |page: &Page| link::read(&page.subject().link("").unwrap()[1..]).unwrap().unwrap().earlier_text;
    let mut page = Page::with(HALF);
    page.compare(CompareEvent::Show(true));
    assert_eq!(in_link(&page).as_deref(), Some(HALF));
    page.compare(CompareEvent::Show(false));
    assert_eq!(in_link(&page), None);
    page.paste("; another");
    assert_eq!(page.document.earlier_text, None);
}
