//! Finds the code blocks of a docs page.
//!
//! It goes by lines, since a CommonMark parser misses the fences inside MkDocs' admonitions and tabs.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum Markup {
    Markdown,
    RestructuredText,
}

/// A line without its margin, and where that starts in the page.
pub type Line<'a> = (usize, &'a str);

pub struct Block<'a> {
    /// What follows the fence or the directive, such as `llvm`.
    pub info: &'a str,
    pub lines: Vec<Line<'a>>,
}

impl Markup {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "md" | "markdown" => Some(Self::Markdown),
            "rst" => Some(Self::RestructuredText),
            _ => None,
        }
    }

    pub fn blocks(self, page: &str) -> Vec<Block<'_>> {
        let lines: Vec<Line> = page.lines().map(|line| (line.as_ptr().addr() - page.as_ptr().addr(), line)).collect();
        let (mut rest, mut blocks) = (&lines[..], Vec::new());
        while let Some(&(_, line)) = rest.split_off_first() {
            blocks.extend(match self {
                Self::Markdown => fenced(line, &mut rest),
                Self::RestructuredText => indented(line, &mut rest),
            });
        }
        blocks
    }
}

fn margin(line: &str, letters: &[char]) -> usize {
    line.len() - line.trim_start_matches(letters).len()
}

fn without((start, line): Line, margin: usize) -> Line {
    (start + margin, &line[margin..])
}

/// MyST's directives that hold code. Any other holds more Markdown.
const CODE_DIRECTIVES: [&str; 3] = ["code-block", "code", "sourcecode"];

fn fenced<'a>(opening: &'a str, rest: &mut &[Line<'a>]) -> Option<Block<'a>> {
    const QUOTING: [char; 3] = [' ', '\t', '>'];
    const BULLETS: &str = "-*+.)0123456789";
    let text = opening.trim_start_matches(|letter| QUOTING.contains(&letter) || BULLETS.contains(letter));
    let mark = text.chars().next().filter(|mark| ['`', '~'].contains(mark))?;
    let (indent, length) = (opening.len() - text.len(), margin(text, &[mark]));
    let mut info = Some(text[length..].trim()).filter(|info| length >= 3 && !(mark == '`' && info.contains('`')))?;
    let mut is_directive = false;
    if let Some((name, argument)) = info.strip_prefix('{').and_then(|info| info.split_once('}')) {
        // MkDocs has `{ .llvm }` for attributes.
        is_directive = name.starts_with(char::is_alphabetic);
        if is_directive && !CODE_DIRECTIVES.contains(&name) {
            return None;
        }
        info = if is_directive { argument.trim() } else { name.trim().trim_start_matches('.') };
    }
    let closes = |line: &str| {
        let text = line.trim_start_matches(QUOTING).trim_end();
        text.len() >= length && text.chars().all(|letter| letter == mark)
    };
    let lines = rest.split_off(..rest.iter().position(|(_, line)| closes(line)).unwrap_or(rest.len()))?;
    rest.split_off_first();
    let lines = lines.iter().map(|&line| without(line, margin(line.1, &QUOTING).min(indent)));
    Some(Block { info, lines: lines.skip_while(|line| is_directive && line.1.starts_with(':')).collect() })
}

/// After `.. code-block:: llvm`, or after a paragraph that ends in `::`.
fn indented<'a>(opening: &'a str, rest: &mut &[Line<'a>]) -> Option<Block<'a>> {
    let indent = |line| margin(line, &[' ', '\t']);
    let info = match opening.trim().strip_prefix(".. ") {
        Some(directive) => directive.split_once("::").filter(|(name, _)| CODE_DIRECTIVES.contains(name))?.1.trim(),
        None => opening.trim_end().ends_with("::").then_some("")?,
    };
    let is_blank = |line: &Line| line.1.trim().is_empty();
    let end = rest.iter().position(|line| !is_blank(line) && indent(line.1) <= indent(opening));
    let with_options = rest.split_off(..end.unwrap_or(rest.len()))?;
    let lines = &with_options[with_options.iter().position(is_blank)?..];
    let common = lines.iter().filter(|line| !is_blank(line)).map(|line| indent(line.1)).min()?;
    Some(Block { info, lines: lines.iter().map(|&line| without(line, common.min(indent(line.1)))).collect() })
}
