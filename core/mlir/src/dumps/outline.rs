//! Finds the code in a dump, and its modules and functions. It goes by lines and their indentation, as MLIR prints
//! them, so that it works for ops of any dialect and for code that no longer parses.

use core::ops::Range;
use warplens_base::diagnostic::Span;
use warplens_frontend::dumps::{Definition, Dump, ShownModule};
use warplens_protocol::language::first_word;
use warplens_protocol::request::Language;

/// Where one printed op lies among some lines.
pub(super) struct Extent {
    /// The op itself.
    pub op: Range<usize>,
    /// With the aliases above and below it, and its resources.
    pub all: Range<usize>,
    /// Its last line is there.
    pub is_whole: bool,
}

/// Of the op that the lines start with. Absent if they start with other text.
pub(super) fn extent(lines: &[&str]) -> Option<Extent> {
    let is_blank = |line: &str| line.trim().is_empty() || line.starts_with("//");
    let first = lines.iter().position(|line| !is_blank(line))?;
    let start = first + lines[first..].iter().position(|line| !is_blank(line) && alias(line).is_none())?;
    let (name, rest) = first_word(lines[start].trim_start_matches('"'));
    // A message starts with the name of its file, which has a dot too.
    if lines[start].starts_with(' ') || rest.starts_with(':') || name.is_empty() {
        return None;
    }
    if !(Language::Mlir.profile().starts_line)(lines[start]) {
        return None;
    }
    let Some(op_end) = end_of_op(lines, start) else {
        return Some(Extent { op: start..lines.len(), all: first..lines.len(), is_whole: false });
    };
    let mut end = op_end + lines[op_end..].iter().take_while(|line| alias(line).is_some()).count();
    let next = end + lines[end..].iter().take_while(|line| line.trim().is_empty()).count();
    if lines.get(next).is_some_and(|line| line.starts_with("{-#")) {
        end = lines[next..].iter().position(|line| line.starts_with("#-}")).map_or(end, |length| next + length + 1);
    }
    Some(Extent { op: start..op_end, all: first..end, is_whole: true })
}

/// The tool's own result may follow the last dump. A message may quote a module too.
pub(super) fn output_start(lines: &[&str]) -> Option<usize> {
    let end = extent(lines)?.all.end;
    let next = extent(&lines[end..])?;
    is_builtin_module(lines[end + next.op.start]).then_some(end + next.all.start)
}

/// Whether a region is left out of the line, or it ends in a bare location such as `a.mlir:2:3`.
pub(super) fn is_abridged(line: &str) -> bool {
    let line = line.trim_end();
    let numbers = line.rsplitn(3, ':').take(2).filter(|part| part.parse::<u32>().is_ok()).count();
    let has_location = (numbers == 2 || line.ends_with(" [unknown]")) && !line.contains("//");
    has_location || line.contains("{...}") && line.split('"').step_by(2).any(|code| code.contains("{...}"))
}

/// The name and the value of a line such as `#map = affine_map<…>`.
pub(super) fn alias(line: &str) -> Option<(&str, &str)> {
    line.split_once(" = ").filter(|(name, _)| name.starts_with(['#', '!']) && !name.contains(' '))
}

fn opens_region(line: &str) -> bool {
    line.trim_end().ends_with('{')
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The index of the line after it.
fn end_of_op(lines: &[&str], start: usize) -> Option<usize> {
    if !opens_region(lines[start]) {
        return Some(start + 1);
    }
    let depth = indentation(lines[start]);
    let closes = |line: &&str| indentation(line) == depth && line[depth..].starts_with('}') && !opens_region(line);
    Some(start + lines[start..].iter().position(closes)? + 1)
}

/// As in `gpu.module`.
pub(super) fn op_name(line: &str) -> &str {
    first_word(line.trim_start().trim_start_matches('"')).0
}

pub(super) fn is_builtin_module(line: &str) -> bool {
    matches!(op_name(line), "module" | "builtin.module")
}

pub(super) fn is_module(line: &str) -> bool {
    is_builtin_module(line) || op_name(line).ends_with(".module")
}

/// The symbol that an op defines, without its sigil and quotes. `op` are its lines.
pub(super) fn symbol<'a>(op: &[&'a str]) -> Option<&'a str> {
    let quoted = |rest: &'a str| rest.split('"').next();
    let first = op.first()?.trim_start();
    if first.starts_with('"') {
        // In the generic form, an attribute that is no property follows the regions.
        return [first, op.last()?].into_iter().find_map(|line| quoted(line.split_once("sym_name = \"")?.1));
    }
    let (before, rest) = first.split_once('@')?;
    let bare = || rest.split(|it: char| !it.is_ascii_alphanumeric() && !"_.$-".contains(it)).next();
    if before.contains('{') { None } else { rest.strip_prefix('"').map_or_else(bare, quoted) }
}

/// Adds a module, and what it holds, to a dump. `lines` are all of its op.
///
/// A module directly in it is followed by its own name. What lies deeper counts as one function.
pub(super) fn add_module<'a>(text: &'a str, lines: &[&'a str], name: &'a str, dump: &mut Dump<'a>) {
    let span = |lines: &[&str]| lines.iter().map(|line| Span::of(line, text)).reduce(Span::to).unwrap_or_default();
    let (mut rest, mut next) = (alloc::vec![span(&lines[..1])], 1);
    while next < lines.len() {
        let op = &lines[next..end_of_op(lines, next).unwrap_or(lines.len())];
        next += op.len();
        let is_member = indentation(op[0]) > indentation(lines[0]);
        match symbol(op).filter(|symbol| is_member && !symbol.is_empty()) {
            Some(inner) if name.is_empty() && is_module(op[0]) => add_module(text, op, inner, dump),
            Some(function) if op.len() > 1 || op_name(op[0]).ends_with("func") => {
                dump.functions.push(Definition { module: name, name: function, span: span(op) });
            }
            _ => rest.push(span(op)),
        }
    }
    dump.modules.push(ShownModule { name, rest });
}
