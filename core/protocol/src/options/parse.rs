//! From words to options.

use super::Options;
use super::flags::{DENY, FLAGS, FOLD, RUN, RUN_FLAGS};
use crate::rules;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;
use warplens_base::diagnostic::{Diagnostic, Span, shortened};

/// What a comment with options starts with.
pub(super) const MARK: &str = "warplens:";

/// Options, and where they stand in the text that they were read from.
#[derive(Default)]
pub struct ParsedOptions<'a> {
    /// Without those that are at fault.
    pub options: Options,
    /// The comment that names the chip, or else the first. A fault that has no place of its own is shown there.
    pub span: Span,
    /// A warning for each option that cannot be used, in the order of the text.
    pub faults: Vec<Diagnostic>,
    values: Vec<Value<'a>>,
}

struct Value<'a> {
    flag: &'a str,
    flag_span: Span,
    text: &'a str,
    span: Span,
}

/// Reads one line of flags, such as `--chip sm_80 run --block=64`.
pub fn parse(line: &str) -> ParsedOptions<'_> {
    let mut parsed = ParsedOptions { span: Span::of(line, line), ..ParsedOptions::default() };
    parsed.read_line(line, line);
    parsed
}

/// Reads every `warplens:` comment that comes before the first line of code.
pub fn parse_comments(text: &str) -> ParsedOptions<'_> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let mut parsed = ParsedOptions::default();
    for comment in lines.take_while(|line| is_comment(line)) {
        let Some(line) = comment.trim_start_matches([';', '/', '#']).trim_start().strip_prefix(MARK) else { continue };
        if parsed.span == Span::default() || line.contains("--chip") {
            parsed.span = Span::of(comment, text);
        }
        parsed.read_line(line, text);
    }
    parsed
}

/// In any language, since the options may be what names it.
pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with(';') || line.starts_with("//") || line.starts_with("# ") || line.trim_end() == "#"
}

impl<'a> ParsedOptions<'a> {
    /// Where the comment at [`Self::span`] gives this value.
    pub fn span_of(&self, value: &str) -> Option<Span> {
        let is_in_comment = |span: Span| self.span.start <= span.start && span.end <= self.span.end;
        self.values.iter().find(|given| given.text == value && is_in_comment(given.span)).map(|given| given.span)
    }

    /// Makes a fault of each value of `--deny` that `check` refuses. The parser does not know the rules, so that the
    /// page need not link them.
    pub fn check_denied<T>(&mut self, check: impl Fn(&str) -> Result<T, String>) {
        self.options.deny.clear();
        for value in self.values.iter().filter(|value| value.flag == DENY) {
            match check(value.text) {
                Ok(_) => self.options.deny.push(value.text.into()),
                Err(message) => {
                    let fault = Diagnostic::new(&rules::OPTIONS, value.flag_span.to(value.span), message);
                    let at = self.faults.partition_point(|other| other.primary.span.start < value.span.start);
                    self.faults.insert(at, fault);
                }
            }
        }
    }

    /// `line` is a part of `text`.
    fn read_line(&mut self, line: &'a str, text: &str) {
        // A further comment may follow the options.
        let mut words = line.split_whitespace().take_while(|&word| word != ";" && word != "//").peekable();
        let mut is_after_run = false;
        // Arguments go by position, so those of a later line replace those of an earlier one.
        let earlier = take(&mut self.options.run);
        while let Some(word) = words.next() {
            if word == RUN {
                is_after_run = true;
                continue;
            }
            let (flag, value) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(value)),
                None if word == FOLD => (word, None),
                None => (word, words.next_if(|next| !next.starts_with("--"))),
            };
            let (flag_span, span) = (Span::of(word, text), Span::of(value.unwrap_or(word), text));
            if let Err(message) = apply(&mut self.options, flag, value, is_after_run) {
                self.faults.push(Diagnostic::new(&rules::OPTIONS, flag_span.to(span), message));
            } else if let Some(text) = value {
                self.values.push(Value { flag, flag_span, text, span });
            }
        }
        self.options.run = take(&mut self.options.run).over(earlier);
    }
}

fn apply(options: &mut Options, name: &str, value: Option<&str>, is_after_run: bool) -> Result<(), String> {
    if name == FOLD {
        options.fold = Some(true);
        return Ok(());
    }
    let run_flags = if is_after_run { RUN_FLAGS.as_slice() } else { &[] };
    let Some(flag) = run_flags.iter().chain(&FLAGS).find(|flag| flag.name == name) else {
        return Err(format!("`{}` is not an option, and is ignored", shortened(name)));
    };
    (flag.read)(options, value.ok_or_else(|| format!("`{name}` needs a value"))?)
}
