//! What stands in the margin: line numbers, as `cat -n`, `grep -n`, editors and web pages show them, or blanks.

use super::{Cause, Damage, Edit, Line, Sheet};
use alloc::vec::Vec;
use warplens_base::diagnostic::Span;
use warplens_base::input::is_blank;
use warplens_base::sorting::Sorting;
use warplens_frontend::dumps::has_header;

/// What may follow a number at once. `grep` puts `:` after a match and `-` after the lines round it.
const ATTACHED_SEPARATORS: [char; 4] = [':', '-', '.', ')'];
const BARS: [char; 2] = ['|', '│'];

struct Numbered<'a> {
    line: Line<'a>,
    digits: &'a str,
    number: u64,
    /// What follows the digits.
    rest: &'a str,
}

impl<'a> Numbered<'a> {
    fn read(line: Line<'a>) -> Option<Self> {
        let text = after_file_name(line.text).unwrap_or(line.text).trim_start_matches(is_blank);
        let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        Some(Self { line, digits, number: digits.parse().ok()?, rest })
    }

    fn stands_alone(&self) -> bool {
        self.rest.chars().all(is_blank)
    }
}

/// For several files, `grep -n` writes `k.ll:12:` before a match, and `k.ll-13-` before the lines round it.
fn after_file_name(line: &str) -> Option<&str> {
    let word = line.split(is_blank).next()?;
    let extension = word.find('.')?;
    word[extension..].match_indices([':', '-']).find_map(|(at, separator)| {
        let rest = &line[extension + at + 1..];
        let after_digits = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        (after_digits.len() < rest.len() && after_digits.starts_with(separator)).then_some(rest)
    })
}

/// A report or a mail may indent all that it quotes. That does no harm to IR, but dumps are cut up by their margin.
pub(super) fn indented_dumps(sheet: &Sheet) -> Option<Damage> {
    let mut dumps =
        sheet.lines().skip_while(|line| !line.text.contains("*** IR ") && !line.text.contains("// IR Dump "));
    let header = dumps.next()?.text;
    let unindented = header.trim_start_matches([' ', '\t']);
    let indent = &header[..header.len() - unindented.len()];
    // The tool's own margin shows where a function closes.
    let is_at_margin = |line: Line| line.text.starts_with('}');
    if indent.is_empty() || !has_header(unindented) || dumps.any(is_at_margin) {
        return None;
    }
    let indented = sheet.lines().filter(|line| line.text.starts_with(indent));
    Damage::undone_by(Cause::Indentation, indented.map(|line| Edit::delete(line.start(indent.len()))).collect())
}

/// No text in any of the languages starts with a number. Blocks of LLVM IR have numbers too, but few lines are labels.
pub(super) fn line_numbers(sheet: &Sheet) -> Option<Damage> {
    let lines = sheet.pasted_lines();
    let first = Numbered::read(lines.clone().next()?)?;
    let numbered: Vec<Numbered> = lines.clone().filter_map(Numbered::read).collect();
    // `grep` puts this between the stretches that it shows.
    let gaps: Vec<Line> = lines.clone().filter(|line| line.text == "--").collect();
    let line_count = lines.count() - gaps.len();
    let mut edits = match on_lines_of_their_own(&numbered) {
        Some(edits) => edits,
        None if is_margin(&numbered, line_count) => beside_the_code(&numbered),
        None => return None,
    };
    edits.extend(gaps.iter().map(|gap| Edit::drop_line(gap.span)));
    edits.order_by_key(|edit| edit.span);
    Some(Damage { cause: Cause::LineNumbers, place: Span::of(first.digits, sheet.text), edits })
}

fn is_margin(numbered: &[Numbered], line_count: usize) -> bool {
    let rises = numbered.windows(2).filter(|pair| pair[0].number < pair[1].number).count();
    let is_single = line_count == 1 && !numbered[0].stands_alone();
    is_single || 2 * (rises + 1) > line_count && rises > 0
}

/// A browser copies a column of numbers above the code, or each number above its line.
fn on_lines_of_their_own(numbered: &[Numbered]) -> Option<Vec<Edit>> {
    let (mut edits, mut expected) = (Vec::new(), numbered.first()?.number);
    for each in numbered {
        if each.stands_alone() && each.number == expected {
            edits.push(Edit::drop_line(each.line.span));
            expected = expected.saturating_add(1);
        }
    }
    // An empty line with a margin looks the same, but then most numbers have code beside them.
    let has_margin = numbered.windows(2).any(|pair| {
        pair[0].stands_alone()
            && pair[1].number == expected
            && pair[1].rest.starts_with(is_blank)
            && !pair[1].stands_alone()
    });
    (edits.len() >= 2 && !has_margin).then_some(edits)
}

fn beside_the_code(numbered: &[Numbered]) -> Vec<Edit> {
    let is_usual = |has_it: fn(&str) -> bool| 2 * numbered.iter().filter(|it| has_it(it.rest)).count() > numbered.len();
    let has_separator = is_usual(|rest| rest.starts_with(ATTACHED_SEPARATORS));
    let has_bar = is_usual(|rest| rest.trim_start().starts_with(BARS));
    let mut rests = Vec::new();
    for &Numbered { rest, .. } in numbered {
        let after_separator = if has_separator {
            rest.strip_prefix(ATTACHED_SEPARATORS)
        } else if has_bar {
            rest.trim_start().strip_prefix(BARS)
        } else {
            None
        };
        rests.push(after_separator.unwrap_or(rest));
    }
    // The blanks that all lines have are the margin's, and any more are the code's own indentation.
    let gap = rests.iter().filter_map(|rest| rest.chars().position(|it| !is_blank(it))).min().unwrap_or(0);
    let without_margin = |(each, rest): (&Numbered, &str)| {
        let kept = rest.char_indices().nth(gap).map_or(0, |(at, _)| rest.len() - at);
        Edit::delete(each.line.start(each.line.text.len() - kept))
    };
    numbered.iter().zip(rests).map(without_margin).collect()
}
