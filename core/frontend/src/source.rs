//! The text that is analysed, with the options in force.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::cell::OnceCell;
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_debug_info::DebugInfo;
use warplens_gpu::target::{Chip, Choice, PtxVersion};
use warplens_protocol::Options;
use warplens_protocol::options::ParsedOptions;
use warplens_protocol::report::FunctionOutline;
use warplens_protocol::request::Language;

/// What every stage may look at. It does not change once the text has been read.
pub struct Source<'a> {
    /// What all spans point into.
    pub text: &'a str,
    /// The request's, over those of the text's own comment.
    pub options: Options,
    /// As named, or else as guessed.
    pub language: Language,
    /// Neither the request nor the comment names the language.
    pub is_language_guessed: bool,
    /// What the text says of the source that it was compiled from.
    pub debug_info: DebugInfo,
    /// The text's functions, once the middle has needed them.
    pub outline: OnceCell<Vec<FunctionOutline>>,
    comment: ParsedOptions<'a>,
    /// They stand in for `lines`.
    to_cuda: Option<&'a LineIndex<'a>>,
    /// A clean check never needs it.
    lines: OnceCell<LineIndex<'a>>,
}

impl<'a> Source<'a> {
    /// `guess` is asked only if the options name no language.
    pub fn new(text: &'a str, mut options: Options, comment: ParsedOptions<'a>, guess: fn(&str) -> Language) -> Self {
        let is_language_guessed = options.language.is_none();
        let language = *options.language.get_or_insert_with(|| guess(text));
        Self {
            text,
            options,
            language,
            is_language_guessed,
            debug_info: DebugInfo::default(),
            outline: OnceCell::new(),
            comment,
            to_cuda: None,
            lines: OnceCell::new(),
        }
    }

    /// Turns offsets into lines and columns.
    pub fn lines(&self) -> &LineIndex<'a> {
        self.to_cuda.unwrap_or_else(|| self.lines.get_or_init(|| LineIndex::new(self.text)))
    }

    /// For a text that is CUDA followed by its LLVM IR. The lines lead from the one to the other.
    pub fn take_as_cuda(&mut self, lines: &'a LineIndex<'a>) {
        (self.language, self.options.language) = (Language::Cuda, Some(Language::Cuda));
        self.to_cuda = Some(lines);
    }

    /// The text's `warplens:` comment, or else its start: where a fault in the options is shown.
    pub fn options_span(&self) -> Span {
        self.comment.span
    }

    /// The chip that the options name, with its place if the comment gives it.
    pub fn chip(&self) -> Option<Choice<'_, Chip>> {
        self.options.chip().map(|value| Choice { value, span: self.comment.span_of(value.name()) })
    }

    /// The PTX version, likewise.
    pub fn ptx(&self) -> Option<Choice<'_, PtxVersion>> {
        self.options.ptx.as_ref().map(|value| Choice { value, span: self.comment.span_of(&value.to_string()) })
    }
}
