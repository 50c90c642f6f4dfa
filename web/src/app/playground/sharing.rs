//! What the page does with links, downloads and the Share menu.

use super::{Home, Message, Playground};
use crate::layout::PaneId;
use crate::results::Output;
use crate::share::{ShareMenu, Subject};
use crate::widgets::Notice;
use crate::{browser, files, graph, languages, link, storage};
use warplens_core::request::Stage;
use yew::prelude::*;

impl Playground {
    /// Opens the link in the address bar, if there is one.
    pub(super) fn follow_link(&mut self, context: &Context<Self>) {
        // The address of an element's page is none of its business.
        let Home::Page(key) = &context.props().home else { return };
        if self.follow_lesson(context) {
            return;
        }
        let mut document = match link::read(&browser::fragment()) {
            None => return,
            Some(Ok(document)) => document,
            Some(Err(fault)) => return self.notice = Some(Notice::warning(fault.message())),
        };
        self.save(context);
        document.text = self.editor.replace(&document.text).into();
        self.notice = self.draft.open_link(document).map(|replaced| Notice {
            undo: Some(context.link().callback(move |()| Message::Restore(replaced.clone()))),
            ..Notice::plain("Opened the link. Your text is kept under Examples.")
        });
        self.start_afresh(context);
        // Looking at a link is no edit, so a new tab still starts from the user's own draft.
        self.pending_save = None;
        self.is_link_in_address = true;
        if storage::save_in_tab(key, &self.draft) {
            self.forget_link();
        }
    }

    /// Once the draft is stored, a reload must show that, with any edits, and not the link again.
    pub(super) fn forget_link(&mut self) {
        if std::mem::take(&mut self.is_link_in_address) {
            browser::clear_fragment();
        }
    }

    pub(super) fn share_menu(&self, context: &Context<Self>) -> Html {
        let (results, link) = (&self.results, context.link());
        html! {
            <ShareMenu subject={self.subject()} on_download={link.callback(Message::Download)}
                has_graph={results.drawing.is_some()} has_output={results.output.as_ref().is_some_and(|output| !output.listing.text.is_empty())} />
        }
    }

    pub(super) fn download(&mut self, context: &Context<Self>, pane: PaneId) {
        let (document, results) = (&self.draft.document, &self.results);
        let failure = match pane {
            PaneId::Source => {
                let name = languages::file_name(&document.name, Stage::Input, results.text.language);
                files::download(&name, &document.text)
            }
            PaneId::Output => results.output.as_ref().and_then(|output| download_output(&document.name, output)),
            PaneId::Diagnostics => {
                let name = format!("{}.diagnostics.txt", languages::stem(&document.name));
                files::download(&name, &self.subject().diagnostics())
            }
            PaneId::Run => None,
            PaneId::Graph => {
                let on_notice = context.link().callback(|notice| Message::Notify(Some(notice)));
                let Some(drawing) = &results.drawing else { return };
                return graph::export(drawing, graph::Format::Svg, &self.engine, on_notice);
            }
        };
        self.notice = failure.or(self.notice.take());
    }

    fn subject(&self) -> Subject {
        let results = &self.results;
        Subject {
            document: self.draft.document.clone(),
            facts: results.text.clone(),
            report: results.report.clone().filter(|_| self.awaited.is_none()),
            failure: results.failure.clone(),
        }
    }
}

/// Two chips give a file each.
fn download_output(name: &str, output: &Output) -> Option<Notice> {
    if let Some(language) = output.listed_language() {
        return files::download(&languages::file_name(name, output.listing.stage, language), &output.listing.text);
    }
    output.emission.iter().flat_map(|emission| &emission.chips).find_map(|chip| {
        files::download(&format!("{}.{}.ptx", languages::stem(name), chip.chip), &chip.listing.as_ref()?.text)
    })
}
