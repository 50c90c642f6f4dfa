//! The state of one playground, and the messages that change it.

mod analysis;
mod comparing;
mod downloads;
mod embedded;
mod lessons;
mod passes;
mod running;
mod searching;
mod sharing;
mod texts;
mod your_texts;

use crate::checker::{Analysis, Failure, Fetched};
use crate::host::{Edit, Effect, Host};
use crate::notice::{Notice, Undo};
use crate::panes::{PaneId, Spot};
use crate::results::Results;
use crate::store::{Opened, Record, Store};
pub use comparing::{CompareEvent, Earlier};
pub use downloads::Download;
pub use embedded::{Attributes, ElementEvent, Embedding};
pub use lessons::{LessonEvent, OpenLesson};
pub use passes::PassEvent;
pub use running::{Focus, RunEvent, is_of_run};
pub use searching::Search;
use std::rc::Rc;
use warplens_base::diagnostic::Location;
use warplens_protocol::request::{Language, PassRequest};
use warplens_protocol::{PtxVersion, Report};
use warplens_stored::document::{Document, Setting};
use warplens_stored::preferences::{Preference, Preferences};
use warplens_stored::split_name;
pub use your_texts::TextsEvent;

/// Where a playground lives.
pub enum Home {
    /// On its own page, which keeps the user's work.
    Page(Rc<dyn Store>, Preferences),
    /// In a `<warplens-playground>`, which stores nothing.
    Element(Box<Embedding>),
}

/// What the user did, or the answer to an [`Effect`].
pub enum Message {
    /// The user changed the editor's text.
    Edited(Edit),
    /// The user moved the editor's cursor to this line.
    CursorMoved(u32),
    /// Another pane points at a place in the text.
    Reveal(Location, PaneId),
    /// Brings the editor to the front, with the focus.
    GoToEditor,
    /// Asks the checker, at the start or after a failure.
    Analyze,
    /// A question, and the checker's answer to it.
    Analyzed(Box<Analysis>, Result<Box<Report>, Failure>),
    /// The awaited answer needs Clang, which is being downloaded.
    Fetched(Fetched),
    /// Puts the listing in the editor.
    EditOutput,
    /// Puts another text in the editor.
    Open(Box<Opened>),
    /// As `Open`, for a file, whose extension tells its language if the text does not.
    OpenFile(Box<Opened>),
    /// Opens the link or the lesson in the address bar, if there is one.
    FollowLink,
    /// The store has found or made the record of the editor's text of this number.
    Kept(u32, Record),
    /// A write to the store has ended, well or badly.
    StoreSettled,
    /// Saves a pane as a file.
    Download(Download),
    /// Picks the PTX version, or leaves it to the text.
    SetPtx(Option<PtxVersion>),
    /// The matrix was opened, which shows the resources of the kernels.
    ListResources,
    /// Picks the function to draw.
    SetFunction(String),
    /// Changes how the document is specialized or shown.
    Set(Setting),
    /// Changes how the page looks.
    Prefer(Preference),
    /// Brings a pane to the front of its tabs.
    SetTab(PaneId),
    /// Gives one pane all the room, or none.
    Expand(Option<PaneId>),
    /// Shows a notice, or dismisses it.
    Notify(Option<Notice>),
    /// Takes back what the notice tells of.
    Undo,
    /// From the menu "Your texts".
    Texts(TextsEvent),
    /// From the element.
    Element(ElementEvent),
    /// From the menu of lessons, or a lesson's pane.
    Lesson(LessonEvent),
    /// From the list of passes, or the buttons over the graph.
    Pass(PassEvent),
    /// From the Run pane.
    Run(RunEvent),
    /// From the Compare pane.
    Compare(CompareEvent),
    /// A search of dumps, and its answer.
    Searched(Box<Analysis>, Result<Box<Report>, Failure>),
}

/// The public fields are what the page draws. Only [`Playground::update`] should change them.
pub struct Playground {
    host: Rc<dyn Host>,
    /// An element has none.
    store: Option<Rc<dyn Store>>,
    /// Present in an element.
    pub embedding: Option<Embedding>,
    /// The editor's text, and what was chosen for it.
    pub document: Document,
    /// An element has the usual ones.
    pub preferences: Preferences,
    /// What the checker has said.
    pub results: Results,
    /// The line that all panes highlight.
    pub spot: Option<Spot>,
    /// Counts the documents opened, so that the graph starts afresh with each.
    pub generation: u32,
    /// The pane in front, where they are tabs.
    pub tab: PaneId,
    /// The pane that has all the room.
    pub expanded: Option<PaneId>,
    /// What the toast says.
    pub notice: Option<Notice>,
    /// Present from the start of Clang until the next answer.
    pub fetched: Option<Fetched>,
    /// The question whose answer is awaited. Any other answer is stale.
    awaited: Option<Analysis>,
    /// Only once they have been looked at, since the smallest checker cannot count them.
    lists_resources: bool,
    transient: Transient,
    texts: texts::TextsState,
    /// Their rows stay in the menu until the list is read again, so that a double click cannot delete the next one too.
    deleted: Vec<your_texts::Deleted>,
    lessons: lessons::LessonState,
}

/// What lasts only while the editor holds one text, and is not stored with it.
#[derive(Default)]
struct Transient {
    pass: PassRequest,
    run: running::RunState,
    compare: comparing::CompareState,
    search: searching::SearchState,
    /// The user moved the cursor while the places of the functions were out of date.
    follow_cursor: bool,
    /// What the extension of a file that was just opened says.
    expected_language: Option<Language>,
    /// It was asked for while the text was being checked.
    wanted_download: Option<Download>,
    /// The fragment of the link that the text came from.
    link: Option<String>,
}

impl Playground {
    /// The editor has to hold the text of `first` already. Nothing is checked before [`Message::Analyze`].
    pub fn new(host: Rc<dyn Host>, home: Home, first: Opened) -> Self {
        let (store, preferences, embedding) = match home {
            Home::Page(store, preferences) => (Some(store), preferences, None),
            Home::Element(embedding) => (None, Preferences::default(), Some(*embedding)),
        };
        host.perform(Effect::SetLanguage(first.document.named_language().unwrap_or_default()));
        let mut playground = Self {
            host,
            notice: embedding.as_ref().and_then(Embedding::options_fault),
            texts: texts::TextsState::new(store.as_deref()),
            store,
            embedding,
            document: Document::default(),
            preferences,
            results: Results::default(),
            spot: None,
            generation: 0,
            tab: PaneId::Source,
            expanded: None,
            fetched: None,
            awaited: None,
            lists_resources: false,
            transient: Transient::default(),
            deleted: Vec::new(),
            lessons: lessons::LessonState::default(),
        };
        playground.make_current(first);
        playground.set_up_editor();
        playground
    }

    /// Changes the state, and has the host do what follows from that.
    pub fn update(&mut self, message: Message) {
        match message {
            Message::Edited(edit) => self.edit(edit),
            Message::CursorMoved(line) => self.point_at(Spot { line, origin: PaneId::Source }),
            Message::Reveal(location, origin) => self.reveal(location, origin),
            Message::GoToEditor => self.go_to_editor(),
            Message::Analyze => self.analyze(),
            Message::Analyzed(analysis, outcome) => self.receive(*analysis, outcome),
            Message::Fetched(fetched) => self.fetched = Some(fetched),
            Message::EditOutput => self.edit_output(),
            Message::Open(opened) => self.open_by_name(*opened),
            Message::OpenFile(opened) => {
                let expected = split_name(&opened.document.name).1;
                self.open_by_name(*opened);
                self.transient.expected_language = expected;
            }
            Message::FollowLink => self.follow_link(),
            Message::Kept(number, record) => self.adopt_record(number, record),
            Message::StoreSettled => self.note_store_failure(),
            Message::Download(download) => self.download(download),
            Message::SetPtx(ptx) => self.change(|document| document.ptx = ptx.map(|version| version.to_string())),
            Message::ListResources if self.lists_resources => {}
            Message::ListResources => {
                self.lists_resources = true;
                self.analyze();
            }
            Message::SetFunction(name) => self.pick_function(name),
            Message::Set(setting) => self.set(setting),
            Message::Prefer(preference) => {
                let (name, json) = self.preferences.set(preference);
                if let Some(store) = &self.store {
                    store.prefer(name, &json);
                }
            }
            Message::SetTab(tab) => self.set_tab(tab),
            Message::Expand(pane) => self.expanded = pane,
            Message::Notify(notice) => self.notice = notice,
            Message::Undo => self.undo(),
            Message::Texts(event) => self.on_texts_event(event),
            Message::Element(event) => self.on_element_event(event),
            Message::Lesson(event) => self.on_lesson_event(event),
            Message::Pass(event) => self.on_pass_event(event),
            Message::Run(event) => self.on_run_event(event),
            Message::Compare(event) => self.on_compare_event(event),
            Message::Searched(question, outcome) => self.receive_search(*question, outcome),
        }
    }

    fn change(&mut self, edit: impl FnOnce(&mut Document)) {
        edit(&mut self.document);
        self.analyze();
        self.save();
    }

    fn reveal(&mut self, location: Location, origin: PaneId) {
        self.host.perform(Effect::Select(location));
        self.point_at(Spot { line: location.line, origin });
    }

    fn go_to_editor(&mut self) {
        self.expanded = None;
        if self.embedding.is_none() {
            self.tab = PaneId::Source;
        }
        self.host.perform(Effect::FocusEditor);
    }

    fn pick_function(&mut self, name: String) {
        if let Some(function) = self.results.text.functions.iter().find(|function| function.name == name) {
            self.host.perform(Effect::Select(function.location));
            self.spot = Some(Spot { line: function.location.line, origin: PaneId::Graph });
        }
        self.transient.run.leave_graph();
        self.change(|document| document.function = Some(name));
    }

    fn undo(&mut self) {
        match self.notice.take().and_then(|notice| notice.undo) {
            Some(Undo::Restore(document)) => self.show(Document::clone(&document).into()),
            Some(Undo::DeleteText(id)) => self.put_back_text(id),
            Some(Undo::ForgetLesson(put_back)) => put_back(),
            Some(Undo::LeaveLesson(id)) => self.on_lesson_event(LessonEvent::Open(id)),
            None => {}
        }
    }
}
