//! What the page does with links and the Share menu.

use super::Playground;
use crate::host::Effect;
use crate::notice::Notice;
use crate::subject::Subject;
use warplens_stored::document::Document;
use warplens_stored::link;

impl Playground {
    /// Opens the link in the address bar, if there is one.
    pub(super) fn follow_link(&mut self) {
        // The address of an element's page is none of its business.
        if self.embedding.is_some() || self.follow_lesson() {
            return;
        }
        let fragment = self.host.fragment();
        match link::read(&fragment) {
            None => {}
            Some(Err(fault)) => self.notice = Some(Notice::warning(fault.message())),
            Some(Ok(document)) => {
                self.open(document.into(), "the link");
                self.transient.link = Some(fragment);
                self.remember_for_reload();
            }
        }
    }

    /// A reload has to show the text with its edits, and not the link again. Only while nothing else would bring the
    /// text back does the link stay in the address bar.
    pub(super) fn keep_link_in_address(&self, is_needed: bool) {
        let Some(link) = &self.transient.link else { return };
        let is_there = self.host.fragment() == *link;
        if is_needed && !is_there {
            self.host.perform(Effect::ReplaceFragment(link));
        } else if is_there && !is_needed {
            self.host.perform(Effect::ClearFragment);
        }
    }

    /// What the Share menu makes its texts of.
    pub fn subject(&self) -> Subject {
        let results = &self.results;
        // In dumps, Compare is of a pass.
        let earlier_text = self.document.shown_earlier_text().filter(|_| self.pass_list().is_none());
        Subject {
            document: Document { earlier_text, ..self.document.clone() },
            facts: results.text.clone(),
            shows_run: self.shows_run(),
            report: self.current_report().cloned(),
            failure: results.failure.clone(),
        }
    }
}
