//! Holds the examples of a docs page to the diagnostics that they say they give.

mod blocks;

use crate::source::Source;
use blocks::Block;
pub use blocks::Markup;
use std::io;
use warplens_core::diagnostic::{Expectation, LineIndex, Location, Severity, Span, expectations};
use warplens_core::report::Finding;
use warplens_core::request::Language;
use warplens_core::{Options, Request, analyze, catalog};

const COMMENT_MARKS: [char; 2] = [';', '/'];

pub struct Outcome {
    pub examples: usize,
    /// What was not expected, and what was and did not come. All are errors, at their places in the page.
    pub findings: Vec<Finding>,
}

pub fn check(source: &Source, markup: Markup, options: &Options) -> io::Result<Outcome> {
    let page = &source.text;
    let index = LineIndex::new(page);
    let examples: Vec<_> = markup.blocks(page).into_iter().filter(is_marked).collect();
    let mut findings = Vec::new();
    for block in &examples {
        findings.extend(check_example(source, block, &index, options)?);
    }
    findings.sort_by_key(|finding| finding.location.bytes.start);
    Ok(Outcome { examples: examples.len(), findings })
}

/// By a `warplens:` comment before its first line of code.
fn is_marked(block: &Block) -> bool {
    let lines = block.lines.iter().map(|line| line.1.trim()).filter(|line| !line.is_empty());
    let mut comments = lines.take_while(|line| line.starts_with(COMMENT_MARKS));
    comments.any(|comment| comment.trim_start_matches(COMMENT_MARKS).trim_start().starts_with("warplens:"))
}

fn check_example(source: &Source, block: &Block, page: &LineIndex, options: &Options) -> io::Result<Vec<Finding>> {
    let text: String = block.lines.iter().flat_map(|line| [line.1, "\n"]).collect();
    let named = block.info.split([' ', ',', '{']).next().and_then(Language::of_extension);
    let options = Options { language: named.or(options.language), ..options.clone() };
    let request = Request { options, views: crate::passes::searching(), ..Request::default() };
    let mut found = analyze(&text, &source.compile_part(&text, request)?).findings();

    let mut missing = Vec::new();
    for (&(start, line), number) in block.lines.iter().zip(1..) {
        for Expectation { comment, severity, code } in expectations(line) {
            let is_it = |each: &Finding| each.location.line == number && each.severity == severity && each.code == code;
            match found.iter().position(is_it) {
                Some(position) => drop(found.remove(position)),
                None => {
                    let start = (start + comment.as_ptr().addr() - line.as_ptr().addr()) as u32;
                    missing.push(stale(page.locate(Span::new(start, start + comment.len() as u32)), severity, code));
                }
            }
        }
    }
    found.retain(|finding| finding.severity != Severity::Note);
    Ok(found.into_iter().map(|finding| unexpected(finding, block, page)).chain(missing).collect())
}

fn stale(location: Location, severity: Severity, code: &str) -> Finding {
    Finding {
        severity: Severity::Error,
        code: warplens_core::rules::STALE_EXAMPLE.code.into(),
        message: format!("this line does not give the {} `{code}` that it expects", severity.name()),
        location,
        label: String::new(),
        related: Vec::new(),
        help: catalog::code_or_family(code).err(),
        fix: None,
        specialization: None,
        source: None,
        names: Vec::new(),
    }
}

/// A warning counts as an error too, since the page's text does not know of it.
fn unexpected(mut finding: Finding, block: &Block, page: &LineIndex) -> Finding {
    let offset = |line: u32, column: u32| match block.lines.get(line as usize - 1) {
        Some(&(start, text)) => start + text.char_indices().nth(column as usize - 1).map_or(text.len(), |(at, _)| at),
        None => block.lines.last().map_or(0, |&(start, text)| start + text.len()),
    } as u32;
    let places = finding.related.iter_mut().chain(finding.fix.iter_mut().flat_map(|fix| &mut fix.edits));
    for at in places.map(|place| &mut place.location).chain([&mut finding.location]) {
        *at = page.locate(Span::new(offset(at.line, at.column), offset(at.end_line, at.end_column)));
    }
    let advice = format!(
        "If the example is meant to show this, put `{}: {}` in a comment on its line.",
        finding.severity.name(),
        finding.code
    );
    let help = Some(finding.help.map_or(advice.clone(), |help| format!("{help} {advice}")));
    Finding { severity: Severity::Error, help, ..finding }
}
