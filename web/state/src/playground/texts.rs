//! Which text is in the editor, how another takes its place, and how each is kept.
//!
//! A text is kept once it holds something that the user typed. This tab writes only records that it has claimed, and
//! an edit to any other makes a copy, so no tab can overwrite another's work.

use super::{Playground, Transient};
use crate::file_names;
use crate::host::{Edit, Effect};
use crate::notice::{Notice, Undo};
use crate::results::{Output, Results, Shared};
use crate::store::{Opened, Record, Store};
use std::rc::Rc;
use warplens_protocol::request::{Language, Stage};
use warplens_stored::document::Document;

#[derive(Default)]
pub(super) struct TextsState {
    /// The editor's number for the present text.
    number: u32,
    record: Option<Record>,
    /// The present document as it was opened or last saved.
    saved: Document,
    /// The settings of the texts that undo and redo can bring back, by their numbers.
    others: Vec<(u32, Document)>,
    /// The text that was last cut or deleted whole, in case it is pasted back.
    cut: Option<Document>,
    /// The present document as it was before the undos that have led to it.
    before_undos: Option<Document>,
    /// Why something is not saved.
    failure: Option<String>,
}

impl TextsState {
    pub(super) fn new(store: Option<&dyn Store>) -> Self {
        Self { failure: store.and_then(Store::failure), ..Self::default() }
    }

    pub(super) fn is_claimed(&self, id: &str) -> bool {
        self.record.as_ref().is_some_and(|record| record.is_claimed && record.id == id)
    }
}

impl Playground {
    /// The id of the present text in the store, once it is kept.
    pub fn record_id(&self) -> Option<&str> {
        self.texts.record.as_ref().map(|record| record.id.as_str())
    }

    /// Why some of the user's work is not saved.
    pub fn save_failure(&self) -> Option<&str> {
        self.texts.failure.as_deref()
    }

    /// Takes in what the user did in the editor.
    pub(super) fn edit(&mut self, Edit { text, number, is_undo }: Edit) {
        if self.embedding.is_some() {
            self.host.perform(Effect::TellText(&text));
        }
        self.notice.take_if(|notice| !notice.is_warning);
        if number == self.texts.number {
            if !is_undo {
                self.texts.before_undos = None;
            } else if self.texts.before_undos.is_none() {
                self.texts.before_undos = Some(self.document.clone());
            }
            self.forget_pass_unless_small_edit(&text);
            self.document.pin(&self.results.text.functions);
            return self.change(|document| (document.text, document.pristine) = (text, false));
        }

        // Undoing one's way back to an earlier text must not wear away the texts in between.
        if let (Some(whole), Some(record)) = (&self.texts.before_undos, &self.texts.record)
            && is_undo
            && record.is_claimed
        {
            record.save(&Document { pristine: false, ..whole.clone() }, !self.is_in_lesson());
        }
        let cut = std::mem::replace(&mut self.texts.cut, text.is_empty().then(|| self.document.clone()));
        let opened = match (self.texts.others.iter().find(|(other, _)| *other == number), cut) {
            (Some((_, settings)), _) => Document { text, ..settings.clone() }.into(),
            (None, Some(cut)) if cut.text == text => cut.into(),
            (None, _) => self.pasted(text),
        };
        // The diagnostics stay, dimmed, until there are new ones. The user is still at the editor, too.
        let report = self.results.report.take();
        self.switch_text(number, opened);
        self.results.report = report;
    }

    fn pasted(&self, text: Rc<str>) -> Opened {
        let mut document = self.document.pasted_over(text);
        let Some(store) = &self.store else { return document.into() };
        if !self.is_in_lesson() {
            document.untitle();
        }
        // The next keystroke may come before the store could be searched for the same text.
        let record = (!document.is_blank()).then(|| Record::create(store.clone(), &document, !self.is_in_lesson()));
        Opened { document, record }
    }

    /// Puts another text in the editor.
    pub(super) fn show(&mut self, mut opened: Opened) {
        let edit = self.host.replace_text(&opened.document.text);
        opened.document.text = edit.text;
        self.switch_text(edit.number, opened);
    }

    /// As [`Self::show`], with a notice that offers to go back if the text before was the user's own.
    pub(super) fn open(&mut self, opened: Opened, what: &str) {
        let written_for = opened.record.as_ref().and_then(|record| record.lesson.as_ref());
        let mut left = None;
        if written_for.is_none() || written_for != self.lesson().map(|lesson| &lesson.id) {
            left = self.lesson().map(|lesson| lesson.id.clone());
            self.leave_lesson();
        }
        let replaced = self.document.clone();
        // Another tab may have changed or deleted its text since.
        let is_of_other_tab = self.texts.record.as_ref().is_some_and(|record| !record.is_claimed);
        self.show(opened);
        self.notice = None;
        if let Some(id) = left {
            let text = format!("Opened {what}, and left the lesson. Your work in it is kept.");
            self.notice = Some(Notice::with_undo(text, Undo::LeaveLesson(id)));
        } else if !replaced.pristine
            && !replaced.is_blank()
            && !is_of_other_tab
            && !replaced.has_choices_of(&self.document)
        {
            // While a save is failing, the banner tells what that is worth.
            let text = format!("Opened {what}. The text before is under Your texts.");
            self.notice = Some(Notice::with_undo(text, Undo::Restore(Shared::new(replaced))));
        }
    }

    pub(super) fn open_by_name(&mut self, opened: Opened) {
        let name = format!("`{}`", opened.document.name);
        self.open(opened, &name);
    }

    /// Whether the listing is the LLVM IR of the present text, which is in another language.
    pub fn can_edit_output(&self) -> bool {
        let is_lowered =
            |output: &Shared<Output>| output.language != Language::Llvm && output.listed_language() == Language::Llvm;
        self.results.output.as_ref().is_some_and(is_lowered) && self.results.output_gap.is_none()
    }

    pub(super) fn edit_output(&mut self) {
        let Some(output) = self.results.output.clone().filter(|_| self.can_edit_output() && !self.is_checking()) else {
            return;
        };
        let chip = self.results.report.as_ref().and_then(|report| report.options.chip());
        let mut document = Document {
            name: file_names::file_name(&self.document.name, Stage::Llvm, Language::Llvm),
            text: output.listing.text.as_str().into(),
            chip: chip.map(|chip| chip.name().into()),
            // It can be had again, so it is kept only once it is edited.
            pristine: true,
            ..Document::default()
        };
        if self.embedding.is_some() {
            // The element's own language would hold otherwise.
            document.language = Some(Language::Llvm.name().into());
            self.host.perform(Effect::TellText(&document.text));
            self.show(document.into());
        } else {
            self.open_by_name(document.into());
        }
        self.go_to_editor();
    }

    fn switch_text(&mut self, number: u32, opened: Opened) {
        let left = Document { text: Rc::default(), ..self.document.clone() };
        self.texts.others.retain(|(other, _)| *other != number);
        self.texts.others.push((self.texts.number, left));
        self.texts.number = number;
        self.keep_link_in_address(false);
        (self.transient, self.spot) = (Transient::default(), None);
        self.texts.before_undos = None;
        // The last good views are of another text.
        let language = self.results.text.language;
        self.results = Results::default();
        self.results.text.language = language;
        self.make_current(opened);
        self.generation += 1;
        self.analyze();
    }

    /// Makes the document the present one, and sees to it that it is kept if it is the user's own.
    pub(super) fn make_current(&mut self, Opened { document, record }: Opened) {
        (self.texts.saved, self.texts.record) = (document.clone(), record);
        self.document = document.clone();
        // Until the checker has told, this names the downloads.
        self.results.text.language = document.named_language().unwrap_or(self.results.text.language);
        self.remember_for_reload();
        if self.store.is_some() && self.texts.record.is_none() && !document.pristine && !document.is_blank() {
            self.host.perform(Effect::KeepText(self.texts.number, &document));
        }
    }

    pub(super) fn save(&mut self) {
        let Some(store) = &self.store else { return };
        if self.document == self.texts.saved {
            return;
        }
        // The answer to a lesson may be a chip, but trying one on the solution is no answer.
        let is_answering = self.lesson().is_some_and(|lesson| lesson.page.solution != self.document.text);
        let is_work = !self.document.has_work_of(&self.texts.saved)
            || is_answering && !self.document.has_choices_of(&self.texts.saved);
        let resumes = !self.is_in_lesson();
        match &self.texts.record {
            Some(record) if record.is_claimed && is_work => {
                record.save(&self.document, resumes);
                self.note_answer(&**store);
            }
            Some(record) if record.is_claimed => record.save_settings(&self.document),
            _ if is_work && !self.document.is_blank() => {
                self.document.pristine = false;
                self.texts.record = Some(Record::create(store.clone(), &self.document, resumes));
                self.remember_for_reload();
            }
            _ if self.is_in_lesson() => {}
            _ => _ = store.show_unkept(&self.document),
        }
        self.texts.saved = self.document.clone();
    }

    /// Notes where the present text is, for a reload or for its lesson.
    pub(super) fn remember_for_reload(&self) {
        let Some(store) = &self.store else { return };
        if self.is_in_lesson() {
            return self.note_answer(&**store);
        }
        let is_noted = match self.record_id() {
            Some(id) if self.texts.failure.is_none() => store.show_record(id),
            // While the store fails, the tab's own storage may still have room.
            _ => store.show_unkept(&self.document),
        };
        self.keep_link_in_address(!is_noted);
    }

    pub(super) fn adopt_record(&mut self, number: u32, record: Record) {
        // The user has gone on to another text, or an edit has made a record first.
        if number != self.texts.number || self.texts.record.is_some() {
            return;
        }
        if record.is_claimed {
            record.save_settings(&self.document);
        }
        self.texts.record = Some(record);
        self.remember_for_reload();
    }

    pub(super) fn note_store_failure(&mut self) {
        let Some(store) = &self.store else { return };
        let earlier = std::mem::replace(&mut self.texts.failure, store.failure());
        // A lesson notes its place by a write, whose failure would lead here again.
        if (earlier.is_some() || self.texts.failure.is_some()) && !self.is_in_lesson() {
            self.remember_for_reload();
        }
    }
}
