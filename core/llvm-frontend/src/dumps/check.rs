//! Checks one dump, with what earlier dumps told of its module.

use super::split::{Outline, function_named_in};
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use warplens_analysis::check_tokens;
use warplens_base::diagnostic::{Basis, Diagnostic, Span};
use warplens_base::sorting::Sorting;
use warplens_flow::convergence::rules::{NOT_WELL_NESTED, TOKEN_ON_NON_CONVERGENT_CALL};
use warplens_frontend::dumps::Dump;
use warplens_llvm::parse::{Fragment, Part, parse_fragment, token_texts};
use warplens_llvm::rules::NUMBERING;
use warplens_llvm::verify;

/// A dump borrows at most this many bytes, and as many again for each of its own, so that time stays linear.
const BORROWING_BASE: usize = 8192;
const BORROWING_FACTOR: usize = 4;

/// The latest line that defines each type and function. Groups and metadata are numbered anew in each dump, so they
/// are not here.
#[derive(Default)]
pub(super) struct Context<'a> {
    target: Vec<&'a str>,
    /// By name, with its sigil.
    lines: HashMap<&'a str, &'a str>,
}

/// What a dump has from earlier ones.
#[derive(Default)]
pub(super) struct Borrowed<'a> {
    /// In the order in which they are read.
    lines: Vec<&'a str>,
    /// The target is among them, or in the dump itself.
    has_target: bool,
}

impl<'a> Context<'a> {
    pub(super) fn learn(&mut self, dump: &Dump<'a>, outline: &Outline<'a>) {
        if dump.is_module() {
            self.target = outline.others.iter().copied().filter(|line| line.starts_with("target ")).take(2).collect();
            self.lines = HashMap::new();
        }
        for &line in &outline.others {
            let name = match line.as_bytes().first() {
                Some(b'%') => token_texts(line).next(),
                Some(b'd') => function_named_in(line),
                _ => None,
            };
            self.lines.extend(name.map(|name| (name, line)));
        }
        self.lines.extend(outline.headers.iter().copied());
    }

    pub(super) fn lend(&self, text: &'a str, dump: &Dump<'a>, outline: &Outline<'a>) -> Borrowed<'a> {
        if dump.is_module() {
            return Borrowed { lines: Vec::new(), has_target: true };
        }
        let mut open: Vec<&str> = dump.spans().map(|span| &text[span.range()]).collect();
        let mut room = BORROWING_BASE + BORROWING_FACTOR * open.iter().map(|part| part.len()).sum::<usize>();
        let mut defined = Self::default();
        defined.learn(dump, outline);
        let (mut seen, mut borrowed): (HashSet<&str>, _) = (defined.lines.into_keys().collect(), Vec::new());
        while let Some(part) = open.pop() {
            for name in token_texts(part).filter(|token| token.starts_with(['@', '%'])) {
                if let Some(&line) = self.lines.get(name).filter(|line| line.len() <= room && seen.insert(name)) {
                    room -= line.len();
                    borrowed.push(line);
                    open.push(line);
                }
            }
        }
        if !outline.others.iter().any(|line| line.starts_with("target ")) {
            borrowed.extend(self.target.iter().filter(|line| line.len() <= BORROWING_BASE));
        }
        borrowed.order_by_key(|line| (line.starts_with('d'), line.as_ptr()));
        let has_target = borrowed.iter().chain(&outline.others).any(|line| line.starts_with("target "));
        Borrowed { lines: borrowed, has_target }
    }
}

/// `function` is the one that a loop is in. The diagnostics are those about the dump's own lines, in their order.
pub(super) fn check(text: &str, dump: &Dump, borrowed: &Borrowed, function: &str) -> Fragment {
    let blocks: Vec<Span> = dump.blocks.iter().map(|block| block.span).collect();
    let lent = borrowed.lines.iter().map(|line| match line.starts_with('d') {
        true => Part::Header(Span::of(line, text)),
        false => Part::Items(Span::of(line, text)),
    });
    let own = dump.items.iter().map(|&span| Part::Items(span));
    let parts: Vec<Part> = lent.chain(own).chain([Part::Blocks { function, blocks: &blocks }]).collect();
    let mut fragment = parse_fragment(text, &parts);
    let Fragment { module, diagnostics, gaps } = &mut fragment;
    diagnostics.extend(verify(module));
    diagnostics.extend(check_tokens(module, text));

    // The width of a pointer's index, and the space of the stack, are in the data layout.
    let has_layout = borrowed.has_target;
    gaps.layout = !has_layout && diagnostics.iter().any(|fault| fault.basis == Basis::DataLayout);
    let is_sound = |fault: &Diagnostic| match fault.rule {
        _ if fault.primary.span.start < dump.title.start => false,
        _ if fault.basis == Basis::DataLayout => has_layout,
        // A stand-in for what is not shown has no text.
        _ if !blocks.is_empty() && fault.primary.span.range().is_empty() => false,
        rule if *rule == TOKEN_ON_NON_CONVERGENT_CALL => !gaps.attribute_groups && gaps.names.is_empty(),
        rule if *rule == NOT_WELL_NESTED => gaps.outer_tokens < 2,
        // A numbered function is read after those that it calls.
        rule if *rule == NUMBERING => dump.is_module() || text[fault.primary.span.range()].starts_with('%'),
        _ => true,
    };
    diagnostics.retain(is_sound);
    diagnostics.order_by_key(|fault| fault.primary.span.start);
    for fault in diagnostics {
        fault.related.retain(|place| blocks.is_empty() || !place.span.range().is_empty());
    }
    fragment
}
