//! Finds the IR in a dump. It goes by lines, as LLVM prints them.

use alloc::vec::Vec;
use hashbrown::HashSet;
use warplens_base::diagnostic::Span;
use warplens_frontend::dumps::{Definition, Dump, Header, LooseBlock, Moment, ShownModule, Unread, bare};
use warplens_llvm::parse::{is_name_byte, token_texts};

/// What later dumps may borrow from one.
#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The lines of its items that are outside definitions, less comments.
    pub others: Vec<&'a str>,
    /// The name of each function, with its sigil, and the line of its `define`.
    pub headers: Vec<(&'a str, &'a str)>,
    is_module: bool,
}

/// A module that starts after some code is no part of the dump.
pub(super) fn output_start(header: &Header, lines: &[&str]) -> Option<usize> {
    let code = match header.moment {
        Moment::Start => return None,
        Moment::Omitted | Moment::Ignored => 0,
        _ => lines.iter().position(|line| line.starts_with(['}', '#']) || label_of(line).is_some())?,
    };
    Some(code + lines[code..].iter().position(|line| line.starts_with("; ModuleID"))?)
}

pub(super) fn blocks_in(text: &str, function: Span) -> Vec<LooseBlock<'_>> {
    let mut blocks: Vec<LooseBlock> = Vec::new();
    for line in text[function.range()].lines() {
        let span = Span::of(line, text);
        match (label_of(line), blocks.last_mut()) {
            (Some(label), _) => blocks.push(LooseBlock { label, span, is_in_loop: false }),
            _ if !line.starts_with(' ') => {}
            (None, Some(block)) => block.span = block.span.to(span),
            (None, None) => blocks.push(LooseBlock { label: "", span, is_in_loop: false }),
        }
    }
    blocks
}

/// With its colon.
fn label_of(line: &str) -> Option<&str> {
    let length = match line.strip_prefix('"') {
        Some(rest) => rest.find('"')? + 2,
        None => line.bytes().position(|byte| !is_name_byte(byte)).filter(|&length| length > 0)?,
    };
    let rest = line[length..].strip_prefix(':')?.trim_start();
    (rest.is_empty() || rest.starts_with(';')).then(|| &line[..=length])
}

pub(super) fn function_named_in(line: &str) -> Option<&str> {
    token_texts(line).find(|token| token.starts_with('@'))
}

fn is_item(line: &str) -> bool {
    const WORDS: [&str; 7] = [
        "declare ",
        "attributes #",
        "target triple",
        "target datalayout",
        "source_filename ",
        "module asm ",
        "uselistorder",
    ];
    let is_definition = line.starts_with(['@', '%', '$', '!', '^']) && token_texts(line).take(3).any(|it| it == "=");
    is_definition && !line.starts_with("$ ") || WORDS.iter().any(|word| line.starts_with(word))
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().is_empty() || line.starts_with(';')
}

/// The tools' own messages start with a capital, or at the margin.
fn is_instruction(line: &str) -> bool {
    line.starts_with("  ") && !line.trim_start().starts_with(|first: char| first.is_ascii_uppercase() || first == '[')
}

pub(super) fn read<'a>(text: &'a str, dump: &mut Dump<'a>, lines: &[&'a str]) -> Outline<'a> {
    let mut outline = Outline::default();
    let first = lines.iter().copied().find(|line| !line.trim().is_empty()).unwrap_or_default();
    match dump.header.moment {
        Moment::Before | Moment::After if is_diff(first) => dump.unread = Some(Unread::Diff),
        Moment::Before | Moment::After if starts_loose_blocks(first) => read_loop(text, dump, lines),
        _ => read_items(text, dump, &mut outline, lines),
    }
    // A call graph has a node for the callers outside its module.
    let is_empty = is_blank_or_comment(first) || first.starts_with("Printing <null> Function");
    if dump.header.moment == Moment::After && !dump.has_code() && !is_empty {
        dump.unread.get_or_insert(Unread::Unknown);
    }
    if outline.is_module {
        // Metadata and attribute groups are numbered anew in each dump.
        let rest = outline.others.iter().filter(|line| !line.starts_with(['!', 'a']));
        dump.modules.push(ShownModule { name: "", rest: rest.map(|line| Span::of(line, text)).collect() });
    }
    dump.may_change_module = true;
    outline
}

fn read_items<'a>(text: &'a str, dump: &mut Dump<'a>, outline: &mut Outline<'a>, lines: &[&'a str]) {
    // After a message, only a new function is taken up: the verifier's complaints quote IR too.
    let (mut is_interrupted, mut is_joined) = (false, false);
    let (mut names, mut next) = (HashSet::new(), 0);
    while let Some(&line) = lines.get(next) {
        let mut span = Span::of(line, text);
        let above = next.checked_sub(1).map(|above| lines[above]);
        next += 1;
        if let Some(name) = line.starts_with("define ").then(|| function_named_in(line)).flatten() {
            let mut body = lines[next - 1..].iter();
            let Some(length) = body.position(|line| line.starts_with('}') || is_whole_function(line)) else {
                dump.unread = Some(Unread::CutOff);
                return;
            };
            next += length;
            span = span.to(Span::of(lines[next - 1], text));
            if !names.insert(name) && is_interrupted {
                is_joined = false;
                continue;
            }
            let comment = above.filter(|above| above.starts_with(warplens_llvm::parse::ATTRIBUTES_COMMENT));
            span = comment.map_or(span, |comment| Span::of(comment, text).to(span));
            dump.functions.push(Definition { module: "", name: bare(name), span });
            outline.headers.push((name, line));
        } else if is_blank_or_comment(line) {
            outline.is_module |= line.starts_with("; ModuleID");
            continue;
        } else if is_item(line) && !is_interrupted {
            outline.others.push(line);
        } else {
            (is_interrupted, is_joined) = (!dump.items.is_empty(), false);
            continue;
        }
        match dump.items.last_mut() {
            Some(last) if is_joined => *last = last.to(span),
            _ => dump.items.push(span),
        }
        is_joined = true;
    }
    outline.is_module |= dump.header.moment == Moment::Start && dump.has_code();
}

fn read_loop<'a>(text: &'a str, dump: &mut Dump<'a>, lines: &[&'a str]) {
    let (mut is_in_loop, mut is_exit, mut all) = (true, false, Vec::<(LooseBlock, bool)>::new());
    for &line in lines {
        let span = Span::of(line, text);
        match (line.trim_end(), label_of(line), all.last_mut()) {
            ("; Preheader:", ..) => is_in_loop = false,
            ("; Loop:", ..) => is_in_loop = true,
            ("; Exit blocks", ..) => (is_in_loop, is_exit) = (false, true),
            _ if is_blank_or_comment(line) => {}
            (_, Some(label), _) => all.push((LooseBlock { label, span, is_in_loop }, is_exit)),
            _ if !is_instruction(line) => break,
            (.., Some((block, _))) => block.span = block.span.to(span),
            (.., None) => all.push((LooseBlock { label: "", span, is_in_loop }, is_exit)),
        }
    }
    if all.pop_if(|(last, _)| !is_terminated(&text[last.span.range()])).is_some() {
        dump.unread = Some(Unread::CutOff);
    }
    // An exit is printed once for each edge to it. One that has other predecessors may not follow the loop at all.
    let inner = all.iter().filter(|(block, _)| block.is_in_loop);
    let inner: HashSet<&str> = inner.map(|(block, _)| block.label.trim_end_matches(':')).collect();
    let follows_loop = |block: &LooseBlock| {
        let listed = text[block.span.range()].lines().next().and_then(|line| line.split_once("; preds = %"));
        listed.is_some_and(|(_, list)| list.trim_end().split(", %").all(|from| inner.contains(from)))
    };
    let mut seen = HashSet::new();
    all.retain(|(block, is_exit)| seen.insert(block.label) && (!is_exit || follows_loop(block)));
    dump.blocks = all.into_iter().map(|(block, _)| block).collect();
}

/// Those of a loop, or of a region, which may start with an entry block that has no label.
fn starts_loose_blocks(first: &str) -> bool {
    first.starts_with("; Preheader:") || label_of(first).is_some() || is_instruction(first)
}

fn is_diff(first: &str) -> bool {
    first.starts_with("*** IR for function") || first.starts_with(['+', '-', '\u{1b}']) || {
        let rest = first.strip_prefix(' ').unwrap_or_default();
        label_of(rest).is_some() || rest.starts_with("  ")
    }
}

fn is_whole_function(line: &str) -> bool {
    line.starts_with("define ") && line.trim_end().ends_with('}')
}

fn is_terminated(block: &str) -> bool {
    const LAST_WORDS: [&str; 9] =
        ["br", "ret", "unreachable", "]", "to", "resume", "indirectbr", "cleanupret", "catchret"];
    let last = block.lines().next_back().unwrap_or_default();
    token_texts(last).next().is_some_and(|word| LAST_WORDS.contains(&word)) || last.contains(" label ")
}
