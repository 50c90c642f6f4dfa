//! A `.mir` file: a stream of YAML documents. The first may be LLVM IR, and each other is a function.
//!
//! Only the outermost keys are looked at. What is indented under any but `body` is passed over.

use super::body::{self, Form};
use super::lexer::block_number;
use super::{Parsed, is_blank_or_comment};
use crate::ir::Function;
use crate::rules::{REDEFINED_NAME, UNEXPECTED_TOKEN};
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Span, shortened};

pub(super) fn read(text: &str, lines: &[&str]) -> Parsed {
    let (mut parsed, mut names) = (Parsed::default(), HashMap::new());
    for document in lines.chunk_by(|above, line| !above.starts_with("...") && !line.starts_with("---")) {
        let is_content = |line: &&str| !line.starts_with("---") && !line.starts_with("...") && !line.starts_with('#');
        let content: Vec<&str> = document.iter().copied().filter(is_content).collect();
        let Some(span) = content.iter().map(|line| Span::of(line, text)).reduce(Span::to) else { continue };
        if document[0].strip_prefix("---").is_some_and(|rest| rest.trim_start().starts_with('|')) {
            read_module(text, &content, &mut parsed);
        } else if !content.iter().all(|line| is_blank_or_comment(line)) {
            let function = read_function(text, &content, span, &mut parsed.diagnostics);
            let name = &text[function.name.range()];
            let first = *names.entry(name).or_insert(function.name);
            if first != function.name && !name.is_empty() {
                let message = format!("`{}` is defined twice", shortened(name));
                let fault = Diagnostic::new(&REDEFINED_NAME, function.name, message);
                parsed.diagnostics.push(fault.related(first, "first defined here"));
            }
            parsed.functions.push(function);
        }
    }
    parsed
}

fn read_module(text: &str, lines: &[&str], parsed: &mut Parsed) {
    let (module, rest) = lines.split_at(lines.iter().take_while(|line| is_indented(line)).count());
    let span = module.iter().map(|line| Span::of(line, text)).reduce(Span::to);
    if let Some(span) = span.filter(|_| parsed.module.is_some() || !parsed.functions.is_empty()) {
        parsed.diagnostics.push(fault(Span::empty_at(span.start), "only the first document may be LLVM IR"));
    } else {
        parsed.module = span;
    }
    let message = "the LLVM IR is indented, and `...` ends it";
    parsed.diagnostics.extend(rest.first().map(|line| fault(Span::of(line, text), message)));
}

fn read_function(text: &str, lines: &[&str], span: Span, faults: &mut Vec<Diagnostic>) -> Function {
    let mut function = Function { name: Span::empty_at(span.start), span, ..Function::default() };
    let (mut stray, mut body) = (None, None);
    let lines = at_margin(lines);
    for entry in lines.chunk_by(|_, line| is_indented(line) || line.starts_with("- ") || line.starts_with([']', '}'])) {
        let (line, pair) = (entry[0], key_and_value(entry[0]));
        // Under a misspelt or misplaced `body`, they would be passed over unchecked.
        let block = entry.iter().find(|line| block_number(line.trim_start()).is_some());
        if let Some(block) = block.filter(|_| pair.is_some_and(|(key, _)| key != "body")) {
            faults.push(fault(Span::of(block.trim(), text), "this block is not under the `body: |` of its function"));
        }
        match pair {
            Some((key @ "body", _)) if body.is_some() => {
                faults.push(fault(Span::of(key, text), "a second `body`: `---` goes between two functions"));
            }
            Some(("name", name)) => function.name = Span::of(name.trim_matches(['\'', '"']), text),
            Some(("body", value)) if value.starts_with('|') => body = Some(&entry[1..]),
            Some(("body", "''" | "\"\"")) => {}
            Some(("body", _)) => {
                faults.push(fault(Span::of(line, text), "expected `body: |`, and the blocks below it"))
            }
            Some((key @ "failedISel", "true")) => function.failed_selection = Some(Span::of(key, text)),
            Some(_) => {}
            None => stray = stray.or(entry.iter().find(|line| !is_blank_or_comment(line))),
        }
    }
    faults.extend(body::read(text, without_last_comments(body.unwrap_or_default()), Form::Written, &mut function));
    if let Some(line) = stray {
        let fault = fault(Span::of(line.trim(), text), "expected a key of a machine function, such as `name:`");
        faults.push(fault.help("Keys stand below each other, and the lines under `body: |` are indented."));
        function.is_broken = true;
    } else if function.name.range().is_empty() {
        faults.push(fault(function.name, "this machine function has no `name:`"));
    }
    function
}

/// The lines less the indentation that they share, and without the comments that are then at the margin.
fn at_margin<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let code = lines.iter().filter(|line| !is_blank_or_comment(line));
    let margin = code.map(|line| indentation(line)).min().unwrap_or(0);
    lines.iter().map(|line| &line[margin.min(indentation(line))..]).filter(|line| !line.starts_with('#')).collect()
}

/// A comment of YAML ends a body if it is indented less than the body's first line.
fn without_last_comments<'a, 'b>(body: &'b [&'a str]) -> &'b [&'a str] {
    let depth = body.iter().find(|line| !line.trim().is_empty()).map_or(0, |line| indentation(line));
    let is_outside = |line: &&str| indentation(line) < depth && line.trim_start().starts_with('#');
    let code = body.iter().rposition(|line| !is_blank_or_comment(line)).map_or(0, |last| last + 1);
    &body[..body[code..].iter().position(is_outside).map_or(body.len(), |length| code + length)]
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_indented(line: &str) -> bool {
    line.is_empty() || line.starts_with(char::is_whitespace)
}

/// The value is without its comment.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['\'', '"']);
    let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_key.then(|| (key, value.split_once(" #").map_or(value, |(value, _)| value).trim()))
}

fn fault(span: Span, message: &str) -> Diagnostic {
    Diagnostic::new(&UNEXPECTED_TOKEN, span, message)
}
