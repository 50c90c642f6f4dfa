//! The words of one line of a body.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An opcode, a flag or a number.
    Word,
    /// `%7` or `%name`.
    Virtual,
    /// `$exec`.
    Physical,
    /// `%bb.3`.
    Block,
    /// A string without its closing quote, or a comment without its end.
    Unclosed,
    /// A mark, a string, a symbol, or a place such as `%stack.0`.
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// What has the sigil of a virtual register and is none.
const PLACES: [&str; 7] = ["%stack.", "%fixed-stack.", "%const.", "%jump-table.", "%subreg.", "%ir.", "%ir-block."];

/// The line without its indentation, and without the slot index that a dump may put first, as in `16B`.
pub(crate) fn unindexed(line: &str) -> &str {
    let line = line.trim();
    let after_digits = line.trim_start_matches(|it: char| it.is_ascii_digit());
    match after_digits.strip_prefix('B') {
        Some(rest) if after_digits.len() < line.len() && rest.starts_with(char::is_whitespace) => rest.trim_start(),
        _ => line,
    }
}

/// Up to the comment, if there is one.
pub(crate) fn tokens(mut line: &str) -> impl Iterator<Item = Token<'_>> {
    core::iter::from_fn(move || {
        line = line.trim_start();
        while let Some((_, rest)) = line.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
            line = rest.trim_start();
        }
        let (kind, length) = first_token(line)?;
        let (text, rest) = line.split_at(length);
        line = rest;
        Some(Token { kind, text })
    })
}

fn first_token(line: &str) -> Option<(Kind, usize)> {
    let end_from = |start: usize, marks: &str| {
        let length = line[start..].find(|it: char| !it.is_ascii_alphanumeric() && !marks.contains(it));
        length.map_or(line.len(), |length| start + length)
    };
    Some(match line.chars().next()? {
        ';' => return None,
        // A constant of LLVM IR stands between backquotes.
        quote @ ('"' | '`') => {
            line[1..].find(quote).map_or((Kind::Unclosed, line.len()), |length| (Kind::Other, length + 2))
        }
        '/' if line.starts_with("/*") => (Kind::Unclosed, line.len()),
        '%' if line.starts_with("%bb.") => (Kind::Block, 1 + block_number(&line[1..]).map_or(3, str::len)),
        '%' if PLACES.iter().any(|place| line.starts_with(place)) => (Kind::Other, end_from(1, "_-.$")),
        '%' if end_from(1, "_-$") > 1 => (Kind::Virtual, end_from(1, "_-$")),
        '$' => (Kind::Physical, end_from(1, "_")),
        '@' | '&' | '!' => (Kind::Other, end_from(1, "_-.$")),
        ':' if line.starts_with("::") => (Kind::Other, 2),
        first if first.is_ascii_alphanumeric() || first == '_' => (Kind::Word, end_from(0, "_-")),
        other => (Kind::Other, other.len_utf8()),
    })
}

/// The `bb.3` that a text starts with.
pub(crate) fn block_number(text: &str) -> Option<&str> {
    let digits = text.strip_prefix("bb.")?.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &text[..3 + digits])
}
