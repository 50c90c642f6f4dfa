//! What the playground needs of the page round it.

use crate::checker::Analysis;
use crate::results::Drawing;
use std::rc::Rc;
use warplens_base::diagnostic::Location;
use warplens_protocol::report::Finding;
use warplens_protocol::report::uniformity::UniformityView;
use warplens_protocol::request::Language;
use warplens_stored::document::Document;

/// The editor, the workers and the browser. What takes time comes back later, as a [`Message`](crate::playground::Message).
pub trait Host {
    /// Puts another text in the editor, as one step of its history, and gives it as the editor holds it.
    fn replace_text(&self, text: &str) -> Edit;

    /// That of the address bar, without the `#`.
    fn fragment(&self) -> String;

    /// Carries it out at once, or starts it. It must not call the playground before it returns.
    fn perform(&self, effect: Effect);
}

/// The editor's text after a change.
pub struct Edit {
    /// All of it.
    pub text: Rc<str>,
    /// It changes when another text takes the place of the one before, and an undo brings the old number back.
    pub number: u32,
    /// The change went back in the editor's history.
    pub is_undo: bool,
}

/// Something for the host to do.
pub enum Effect<'a> {
    /// Asks the checker, in place of any earlier question that it has not begun. Answered with `Analyzed`.
    Analyze(&'a Analysis),
    /// Has two versions compared, in place of any earlier such question. Answered with `Compared`.
    Compare(&'a Analysis),
    /// Has a text of dumps searched for changes, in place of any earlier search. Answered with `Searched`.
    Search(&'a Analysis),
    /// Tells the page's scripts that a checker has answered.
    AnnounceAnswer,

    /// Moves the editor's cursor.
    Select(Location),
    /// Gives the editor the focus, once it shows.
    FocusEditor,
    /// Picks the editor's highlighting.
    SetLanguage(Language),
    /// Underlines these in the editor, and no others.
    MarkFindings(&'a [&'a Finding]),
    /// Marks in the editor what differs between threads.
    MarkUniformity(Option<&'a UniformityView>),
    /// Empties the editor's history, so that nothing can be undone.
    ForgetHistory,
    /// Locks the editor, or unlocks it.
    SetReadOnly(bool),
    /// Hides these runs of lines in the editor, each given by its first and last.
    FoldLines(&'a [(u32, u32)]),

    /// Tells the element of its new text.
    TellText(&'a str),
    /// Tells the element of an analysis: its diagnostics, and the name of the file that they are about.
    TellResult(&'a [&'a Finding], &'a str),

    /// Adds a step to the browser's history.
    PushFragment(&'a str),
    /// Changes the present step of the browser's history.
    ReplaceFragment(&'a str),
    /// Takes the fragment off the present step of the browser's history.
    ClearFragment,

    /// Saves a file of this name with this text. A failure is answered with `Notify`.
    SaveFile(&'a str, &'a str),
    /// Saves the graph. A failure is answered with `Notify`.
    ExportGraph(&'a Drawing, GraphFormat),

    /// Finds or makes the record of the editor's text of this number. Answered with `Kept`.
    KeepText(u32, &'a Document),
    /// Reads the list of the user's texts, for their menu.
    ListTexts,
    /// Loads the text with this id. Answered with `Open`.
    LoadText(String),
    /// Gives the text with this id this name. Answered with `Renamed`.
    RenameText(String, String),
    /// Deletes the text with this id. Answered with `Deleted`.
    DeleteText(String),
    /// Loads the lesson with this id. Answered with `Loaded` and the same number.
    LoadLesson(u32, String),
    /// Deletes the progress in the lesson with this id. Answered with `Forgotten`.
    ForgetLesson(String),
}

/// How a graph is saved.
#[derive(Clone, Copy, PartialEq)]
pub enum GraphFormat {
    /// As it is shown.
    Svg,
    /// For Graphviz.
    Dot,
}
