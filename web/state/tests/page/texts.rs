//! What is kept of the user's texts, through pastes and links.

use super::{ADD, Page};
use std::cell::Cell;
use std::rc::Rc;
use warplens_state::host::Edit;
use warplens_state::playground::{Message, TextsEvent};
use warplens_state::results::Shared;
use warplens_state::store::{Opened, Record};
use warplens_stored::document::{Document, Setting};
use warplens_stored::link;

const MINE: &str = "; mine";

fn document(text: &str) -> Document {
    Document { text: text.into(), ..Document::untitled() }
}

#[test]
fn an_example_is_kept_once_something_is_typed() {
    let mut page = Page::with(ADD);
    page.set(Setting::Chip(Some("sm_80".into())));
    assert!(page.browser.kept_texts().is_empty());
    page.type_value("f", "7");
    assert_eq!(page.browser.kept_texts(), [ADD]);
}

#[test]
fn a_paste_begins_a_new_text_and_undo_brings_the_settings_back() {
    let mut page = Page::with(ADD);
    page.type_value("f", "40");
    page.paste(MINE);
    assert_eq!(page.browser.kept_texts(), [ADD, MINE]);
    assert_eq!((&*page.document.name, page.document.values.len()), ("untitled", 0));
    assert_eq!(page.browser.claims.borrow().len(), 1);
    page.send(Message::Edited(Edit { text: ADD.into(), number: 0, is_undo: true }));
    page.assert_lists("ret i32 42");
}

#[test]
fn an_edit_to_the_text_of_another_tab_goes_into_a_copy() {
    let mut page = Page::with("");
    page.browser.records.borrow_mut().insert("0".into(), document(ADD));
    let record = Record { store: page.browser.clone(), id: "0".into(), is_claimed: false, lesson: None };
    page.send(Message::Open(Opened { document: document(ADD), record: Some(record) }.into()));
    page.edit(MINE);
    assert_eq!(page.browser.kept_texts(), [ADD, MINE]);
}

#[test]
fn a_link_can_be_undone_and_stays_in_the_address_only_if_nothing_else_has_it() {
    for is_full in [false, true] {
        let mut page = Page::with(ADD);
        page.edit(MINE);
        page.browser.is_full.set(is_full);
        page.browser.fragment.replace(link::fragment(&document(ADD)));
        page.send(Message::FollowLink);
        assert_eq!((&*page.document.text, page.browser.fragment.borrow().is_empty()), (ADD, !is_full));
        page.send(Message::Undo);
        assert_eq!((&*page.document.text, page.browser.fragment.borrow().is_empty()), (MINE, true));
    }
}

#[test]
fn deleting_the_text_that_is_shown_empties_the_editor_and_can_be_undone() {
    let mut page = Page::with(ADD);
    page.edit(MINE);
    let (id, is_back) = (page.record_id().unwrap().to_owned(), Rc::new(Cell::new(false)));
    let told = is_back.clone();
    page.send(Message::Texts(TextsEvent::Deleted(id.clone(), Shared::new(Box::new(move || told.set(true))))));
    assert_eq!((page.document.is_blank(), page.deleted_texts()), (true, vec![id]));
    page.send(Message::Undo);
    assert!(is_back.get() && page.deleted_texts().is_empty());
}
