//! A Markdown fence round the whole text.

use crate::diagnostic::Span;
use alloc::borrow::Cow;

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// With spaces in place of the fences, so that every place in the code stays where it is.
pub fn unfenced(text: &str) -> Cow<'_, str> {
    let inside = text.trim_matches(is_blank);
    let Some(mark) = ["```", "~~~"].into_iter().find(|mark| inside.starts_with(mark)) else { return text.into() };
    let (opening, rest) = inside.split_once('\n').unwrap_or((inside, ""));
    let closing = rest.rsplit('\n').next().map(|line| line.trim_start_matches(is_blank));
    let closing = closing.filter(|line| line.starts_with(mark) && line.chars().all(|it| mark.contains(it)));
    let mut blanked = Cow::from(text);
    for fence in [opening].into_iter().chain(closing) {
        blanked.to_mut().replace_range(Span::of(fence, text).range(), &" ".repeat(fence.len()));
    }
    blanked
}
