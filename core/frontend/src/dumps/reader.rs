//! What a language gives so that its dumps can be read, and what it finds in each.

use super::header::Header;
use crate::{Reading, Source};
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_protocol::request::Language;

/// One language's part in reading one text of dumps. It sees its dumps in order, and may remember them.
///
/// Each `&str` that it is given is a part of that text.
pub trait DumpReader<'a> {
    /// That of the code that it reads.
    fn language(&self) -> Language;

    /// Whether the code that starts with this line is for it, and not for the log's main reader.
    fn claims(&self, _first_line: &str) -> bool {
        false
    }

    /// Where each dump that has no header starts among the lines under one, in order, and a header for it. The tool's
    /// own result is such a dump.
    fn further_dumps(&self, _header: &Header, _lines: &[&'a str]) -> Vec<(usize, Header<'a>)> {
        Vec::new()
    }

    /// Whether the whole text is one well-formed module, to which a header is only a comment.
    fn is_one_module(&self) -> bool {
        false
    }

    /// Fills in a dump from the lines under its header.
    fn read(&mut self, dump: &mut Dump<'a>, lines: &[&'a str]);

    /// What counts of a line when dumps are compared. It is empty if nothing does.
    fn normalized(&self, line: &'a str) -> String;

    /// Whether two stretches of code say the same.
    fn is_same(&self, old: &'a str, new: &'a str) -> bool {
        let counting = |code: &'a str| code.lines().map(|line| self.normalized(line)).filter(|line| !line.is_empty());
        old == new || counting(old).eq(counting(new))
    }

    /// The blocks of a function, for a language in which a dump may show only some.
    fn blocks_in(&self, _function: Span) -> Vec<LooseBlock<'a>> {
        Vec::new()
    }

    /// The code of a dump, with all its faults, in the order of the text. `function` is the one that a loop is in.
    fn open(&self, source: &Source, dump: &Dump<'a>, function: &str) -> Reading;

    /// Only the faults. What the dump left unknown is remembered for [`DumpReader::notes`].
    fn check(&mut self, source: &Source, dump: &Dump<'a>, function: &str) -> Vec<Diagnostic>;

    /// What could not be checked, once all dumps have been.
    fn notes(&self) -> Vec<Diagnostic>;
}

/// A header and what stands under it.
pub struct Dump<'a> {
    /// That of its reader.
    pub language: Language,
    /// Code that has none gets one whose moment is the start.
    pub header: Header<'a>,
    /// The header's line, or else the first.
    pub title: Span,
    /// The stretches of top-level code, without the tool's other output.
    pub items: Vec<Span>,
    /// In the order of the text.
    pub functions: Vec<Definition<'a>>,
    /// The modules that it shows whole, each after those that it holds.
    pub modules: Vec<ShownModule<'a>>,
    /// Of a loop: its preheader, its own blocks and its exits.
    pub blocks: Vec<LooseBlock<'a>>,
    /// Its pass may have changed the module round it too, as LLVM's do when they add a declaration.
    pub may_change_module: bool,
    /// What the tool itself says is wrong with this code.
    pub complaints: Vec<Diagnostic>,
    /// Why some of it is not read.
    pub unread: Option<Unread>,
}

/// A function with a body.
pub struct Definition<'a> {
    /// The name of the inner module that holds it, or nothing.
    pub module: &'a str,
    /// As written, without its sigil and quotes.
    pub name: &'a str,
    /// Whole lines.
    pub span: Span,
}

/// A module that a dump shows whole.
pub struct ShownModule<'a> {
    /// Empty for the outermost.
    pub name: &'a str,
    /// Its lines outside functions and inner modules, as far as they count in a comparison.
    pub rest: Vec<Span>,
}

/// A block that is shown without its function.
#[derive(Clone, Copy)]
pub struct LooseBlock<'a> {
    /// Empty for an entry block without a name.
    pub label: &'a str,
    /// From its label to its terminator.
    pub span: Span,
    /// It is neither a preheader nor an exit.
    pub is_in_loop: bool,
}

/// What stands under a header in place of code that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    /// That of `-print-changed=diff`.
    Diff,
    /// MLIR that is printed only for people to read.
    Abridged,
    /// The code ends too soon.
    CutOff,
    /// Any other text.
    Unknown,
}

impl<'a> Dump<'a> {
    pub(super) fn empty(language: Language, header: Header<'a>, title: Span) -> Self {
        Self {
            language,
            header,
            title,
            items: Vec::new(),
            functions: Vec::new(),
            modules: Vec::new(),
            blocks: Vec::new(),
            may_change_module: false,
            complaints: Vec::new(),
            unread: None,
        }
    }

    /// Whether any of it can be read.
    pub fn has_code(&self) -> bool {
        !self.items.is_empty() || !self.blocks.is_empty()
    }

    /// Whether it shows the outermost module whole.
    pub fn is_module(&self) -> bool {
        self.modules.last().is_some_and(|module| module.name.is_empty())
    }

    /// All of its code, in order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.items.iter().copied().chain(self.blocks.iter().map(|block| block.span))
    }
}

/// A symbol without its sigil and quotes.
pub fn bare(name: &str) -> &str {
    name.trim_start_matches('@').trim_matches('"')
}
