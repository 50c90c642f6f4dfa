//! What the dumps left unknown. It is said once, at the first dump that lacks anything.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span, counted, listed, shortened};
use warplens_frontend::dumps::Dump;
use warplens_llvm::parse::Gaps;
use warplens_llvm::rules::PARTIAL_DUMP;

const MOST_NAMES: usize = 3;

#[derive(Default)]
pub(super) struct Unchecked {
    first_partial: Option<Span>,
    names: BTreeSet<String>,
    attribute_groups: bool,
    metadata: bool,
    layout: bool,
    loops: bool,
}

impl Unchecked {
    pub(super) fn add_gaps(&mut self, dump: &Dump, gaps: Gaps) {
        self.names.extend(gaps.names);
        self.attribute_groups |= gaps.attribute_groups;
        self.metadata |= gaps.metadata;
        self.layout |= gaps.layout;
        self.loops |= !dump.blocks.is_empty();
        if !self.names.is_empty() || self.attribute_groups || self.metadata || self.layout || self.loops {
            self.first_partial.get_or_insert(dump.title);
        }
    }

    pub(super) fn warning(&self) -> Option<Diagnostic> {
        let mut names: Vec<_> =
            self.names.iter().take(MOST_NAMES).map(|name| format!("`{}`", shortened(name))).collect();
        names.extend((self.names.len() > MOST_NAMES).then(|| counted(self.names.len() - MOST_NAMES, "other name")));
        let kinds = [
            (self.attribute_groups, "the attribute groups of calls"),
            (self.metadata, "metadata"),
            (self.layout, "the data layout"),
            (self.loops, "the code round loops"),
        ];
        let mut lacking: Vec<&str> = kinds.into_iter().filter(|&(lacks, _)| lacks).map(|(_, what)| what).collect();
        lacking.extend(names.iter().map(String::as_str));
        let message = format!("some dumps are checked only in part, since they lack {}", listed(&lacking));
        let help = "With `-print-module-scope`, each dump is a whole module and is checked in full.";
        Some(Diagnostic::new(&PARTIAL_DUMP, self.first_partial?, message).label("the first of them").help(help))
    }
}
