//! LLVM IR in the output of `-print-after-all` and its kin.

mod check;
mod compare;
mod split;
mod unchecked;

use crate::frontend::AsWritten;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use check::{Borrowed, Context};
use hashbrown::HashMap;
use unchecked::Unchecked;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_frontend::dumps::{Dump, DumpReader, Header, LooseBlock};
use warplens_frontend::{Reading, Source};
use warplens_llvm::parse::Fragment;
use warplens_protocol::request::Language;

/// The reader of the LLVM IR in one text of dumps.
pub fn dump_reader(text: &str) -> Box<dyn DumpReader<'_> + '_> {
    Box::new(Reader { text, context: Context::default(), borrowed: HashMap::new(), unchecked: Unchecked::default() })
}

struct Reader<'a> {
    text: &'a str,
    context: Context<'a>,
    /// For each dump, by the start of its title.
    borrowed: HashMap<u32, Borrowed<'a>>,
    unchecked: Unchecked,
}

impl<'a> Reader<'a> {
    fn fragment(&self, dump: &Dump<'a>, function: &str) -> Fragment {
        let nothing = Borrowed::default();
        check::check(self.text, dump, self.borrowed.get(&dump.title.start).unwrap_or(&nothing), function)
    }
}

impl<'a> DumpReader<'a> for Reader<'a> {
    fn language(&self) -> Language {
        Language::Llvm
    }

    fn further_dumps(&self, header: &Header, lines: &[&'a str]) -> Vec<(usize, Header<'a>)> {
        Vec::from_iter(split::output_start(header, lines).map(|start| (start, Header::OUTPUT)))
    }

    fn is_one_module(&self) -> bool {
        warplens_llvm::parse(self.text).diagnostics.iter().all(|fault| !fault.is_error())
    }

    fn read(&mut self, dump: &mut Dump<'a>, lines: &[&'a str]) {
        let outline = split::read(self.text, dump, lines);
        self.borrowed.insert(dump.title.start, self.context.lend(self.text, dump, &outline));
        self.context.learn(dump, &outline);
    }

    fn normalized(&self, line: &'a str) -> String {
        compare::normalized(line)
    }

    fn blocks_in(&self, function: Span) -> Vec<LooseBlock<'a>> {
        split::blocks_in(self.text, function)
    }

    fn open(&self, _: &Source, dump: &Dump<'a>, function: &str) -> Reading {
        let Fragment { module, diagnostics, .. } = self.fragment(dump, function);
        Reading { program: Box::new(AsWritten(Some(module))), diagnostics, incomplete: false }
    }

    fn check(&mut self, _: &Source, dump: &Dump<'a>, function: &str) -> Vec<Diagnostic> {
        let fragment = self.fragment(dump, function);
        self.unchecked.add_gaps(dump, fragment.gaps);
        fragment.diagnostics
    }

    fn notes(&self) -> Vec<Diagnostic> {
        self.unchecked.warning().into_iter().collect()
    }
}
