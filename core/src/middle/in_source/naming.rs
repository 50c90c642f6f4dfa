//! Puts the source's names into words that were written with those of the text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Family, Label, cut_short, is_mangled};
use warplens_debug_info::DebugInfo;
use warplens_frontend::Source;
use warplens_protocol::report::SymbolName;

/// Gives the symbols that it no longer spells out.
pub(super) fn rename(source: &Source, diagnostic: &mut Diagnostic) -> Vec<SymbolName> {
    let mut namer = Namer { info: &source.debug_info, names: Vec::new() };
    let Diagnostic { rule, message, primary, related, help, fix, .. } = diagnostic;
    if let Some(fix) = fix {
        fix.title = with_exact_symbols(&fix.title);
    }
    let labels = [primary].into_iter().chain(related);
    if matches!(rule.family(), Family::Syntax | Family::Ir) {
        // It is the text that is wrong, and whoever mends it needs the exact name.
        *message = in_backticks(message, |code| namer.beside(code));
        for words in labels.map(|label| &mut label.text).chain(help) {
            *words = with_exact_symbols(words);
        }
        return namer.names;
    }
    for label in labels {
        // The simulator names the variables of a run itself, since they may be of another function.
        if !rule.family().is_simulated() {
            label.text = with_locals(source, label);
        }
        label.text = namer.words(&label.text);
    }
    for words in [message].into_iter().chain(help) {
        *words = namer.words(words);
    }
    namer.names
}

/// As [`rename`] has the message of a run or a warning.
pub(super) fn renamed(info: &DebugInfo, words: &str) -> String {
    Namer { info, names: Vec::new() }.words(words)
}

struct Namer<'a> {
    info: &'a DebugInfo,
    names: Vec<SymbolName>,
}

impl Namer<'_> {
    fn words(&mut self, words: &str) -> String {
        let info = self.info;
        let mut name =
            |symbol: &str| self.name(symbol).or_else(|| Some(cut_short(&info.name_in_message(symbol)?).into()));
        in_backticks(words, |code| format!("`{}`", each_symbol(code, &mut name)))
    }

    fn beside(&mut self, code: &str) -> String {
        match self.name(code.strip_prefix('@').unwrap_or(code)) {
            Some(name) => format!("`{}` (`{name}`)", cut_short(code)),
            None => format!("`{}`", each_symbol(code, |_| None)),
        }
    }

    fn name(&mut self, symbol: &str) -> Option<String> {
        let source_name = String::from(cut_short(&self.info.name_of_symbol(symbol)?));
        if self.names.iter().all(|known| known.name != symbol) {
            self.names.push(SymbolName { name: symbol.into(), source_name: source_name.clone() });
        }
        Some(source_name)
    }
}

/// `shortened` has left the mangled ones whole.
fn with_exact_symbols(words: &str) -> String {
    in_backticks(words, |code| format!("`{}`", each_symbol(code, |_| None)))
}

/// A value of the label's own instruction gets its variable beside it, as in "`%6` (`tid`)".
fn with_locals(source: &Source, label: &Label) -> String {
    let own = source.text.get(label.span.range()).unwrap_or_default();
    let is_own = |code: &str| own.match_indices(code).any(|(at, _)| !own[at + code.len()..].starts_with(is_in_name));
    // What follows the name of a function may be about that function's values.
    let mut has_named_function = false;
    in_backticks(&label.text, |code| {
        has_named_function |= code.starts_with('@');
        match source.debug_info.variables.local(label.span, code) {
            Some(name) if code[1..].split('.').next() == Some(name) => format!("`{}`", cut_short(name)),
            Some(name) if !has_named_function && is_own(code) => format!("`{code}` (`{}`)", cut_short(name)),
            _ => format!("`{code}`"),
        }
    })
}

/// Each stretch in backticks is replaced, together with its backticks.
fn in_backticks(words: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let (mut out, mut rest) = (String::new(), words);
    while let Some((before, opened)) = rest.split_once('`')
        && let Some((code, after)) = opened.split_once('`')
    {
        out.extend([before, &replace(code)]);
        rest = after;
    }
    out + rest
}

/// A symbol has an `@` or is mangled. One that gets no new name stays, and is cut short.
fn each_symbol(code: &str, mut name: impl FnMut(&str) -> Option<String>) -> String {
    let mut out = String::new();
    for piece in code.split_inclusive(|character| !is_in_name(character) && character != '@') {
        let word = piece.trim_end_matches(|character| !is_in_name(character));
        let symbol = word.strip_prefix('@').or(is_mangled(word).then_some(word));
        match symbol {
            Some(symbol) => {
                out += &name(symbol).unwrap_or_else(|| cut_short(word).into());
                out += &piece[word.len()..];
            }
            None => out += piece,
        }
    }
    out
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}
