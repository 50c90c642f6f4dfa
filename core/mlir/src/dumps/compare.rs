//! What counts of a line when dumps are compared.
//!
//! A whole module is printed with aliases and a nested op without, and aliases are numbered anew in each dump. So each
//! is replaced by what it stands for. Locations do not count.

use super::outline;
use alloc::format;
use alloc::string::String;
use hashbrown::HashMap;

/// Aliases may hold aliases, and so stand for far more than the text. A longer one goes by its name.
const LONGEST_VALUE: usize = 1024;

/// The values of one dump's aliases, by their names with sigils.
#[derive(Default)]
pub(super) struct Aliases<'a>(HashMap<&'a str, String>);

impl<'a> Aliases<'a> {
    pub(super) fn defined_in(lines: &[&'a str]) -> Self {
        let mut aliases = Self::default();
        for (name, value) in lines.iter().filter_map(|line| outline::alias(line)) {
            let value = aliases.normalized(value);
            if value.len() <= LONGEST_VALUE {
                aliases.0.insert(name, value);
            }
        }
        aliases
    }

    pub(super) fn normalized(&self, line: &str) -> String {
        let (mut kept, mut rest) = (String::with_capacity(line.len()), line.trim());
        while let Some(at) = rest.find(['#', '!', '"', '/', '(']) {
            kept += &rest[..at];
            rest = &rest[at..];
            let length = match rest.as_bytes()[0] {
                b'/' if rest.starts_with("//") => return kept.trim_end().into(),
                b'(' if kept.ends_with(" loc") => {
                    kept.truncate(kept.len() - " loc".len());
                    rest = &rest[parenthesized(rest)..];
                    continue;
                }
                b'"' => quoted(rest),
                b'#' | b'!' => 1 + name_length(&rest[1..]),
                _ => 1,
            };
            kept += self.0.get(&rest[..length]).map_or(&rest[..length], String::as_str);
            rest = &rest[length..];
        }
        kept + rest
    }
}

/// Whether two stretches of normalized lines differ at most in the names of their values. The generic form numbers
/// those through all that is printed, so a function has other numbers in its module than alone.
pub(super) fn is_same(old: impl Iterator<Item = String>, new: impl Iterator<Item = String>) -> bool {
    renumbered(old).eq(renumbered(new))
}

/// Each value goes by the order in which it first appears.
fn renumbered(lines: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut numbers: HashMap<String, usize> = HashMap::new();
    lines.map(move |line| {
        let mut kept = String::with_capacity(line.len());
        for (index, stretch) in line.split('"').enumerate() {
            let is_string = index % 2 == 1;
            let mut parts = stretch.split(|letter| letter == '%' && !is_string);
            kept.extend(parts.next());
            for part in parts {
                let (name, rest) = part.split_at(name_length(part));
                let next = numbers.len();
                kept += &format!("%{}{rest}", numbers.entry_ref(name).or_insert(next));
            }
            kept.push('"');
        }
        kept
    })
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|it| it.is_ascii_alphanumeric() || b"_.$-".contains(it)).count()
}

/// The length of the string that a text starts with. MLIR prints a quote inside one as `\22`.
fn quoted(text: &str) -> usize {
    text[1..].find('"').map_or(text.len(), |length| length + 2)
}

/// The length up to and with the parenthesis that closes the first.
fn parenthesized(text: &str) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted && depth == 1 => return at + 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
