//! Editor help for Machine IR: blocks and virtual registers lead to their definitions, and opcodes have a sentence.

use crate::Mir;
use crate::ir::{Access, Function};
use crate::opcodes::Opcode;
use crate::read;
use alloc::format;
use alloc::string::String;
use hashbrown::HashMap;
use warplens_base::diagnostic::Span;
use warplens_base::sorting::Sorting;
use warplens_frontend::help::glossary::{Meaning, Table};
use warplens_frontend::help::{EditorHelp, Entry, Index, Kind, Name, Search};
use warplens_protocol::request::Language;

const OPCODES: Table = Table(&[include_str!("opcodes.txt")]);
const WORDS: Table = Table(&[include_str!("words.txt")]);

impl EditorHelp for Mir {
    fn language(&self) -> Language {
        Language::Mir
    }

    fn index(&self, text: &str) -> Index {
        let mut index = Index::default();
        for function in &read::parse(text).functions {
            add_function(&mut index, text, function);
        }
        index.entries.order_by_key(|entry| entry.span.start);
        index
    }

    fn words(&self) -> Table {
        WORDS
    }

    fn operation(&self, term: &str) -> Option<Meaning> {
        let sentence = "A convergent instruction: what it does depends on which threads run it together.";
        let by_table = || Opcode::named(term).is_convergent.then(|| Meaning { sentence: sentence.into(), cuda: None });
        OPCODES.find(term).or_else(by_table)
    }

    fn sigils(&self) -> &'static str {
        "%"
    }

    fn propose(&self, search: &mut Search) {
        let (index, at) = (search.index, search.word.start);
        if search.sigil.is_some() {
            for name in index.names.values().filter(|name| (name.scope.start..=name.scope.end).contains(&at)) {
                search.offer(0, name.text.clone(), name.kind, Some(name));
            }
        } else if search.head.is_empty() || search.head.ends_with('=') {
            OPCODES.rows().for_each(|row| search.offer(0, row.key.into(), Kind::Instruction, None));
        }
    }
}

fn add_function(index: &mut Index, text: &str, function: &Function) {
    let mut names = HashMap::new();
    let mut define = |index: &mut Index, span: Span, spelling: String, kind, maker: Option<&str>| {
        let name = Name { maker: maker.map(String::from), ..Name::new(spelling, kind, span, function.span) };
        names.entry(&text[span.range()]).or_insert_with(|| index.names.push(name));
    };
    for block in function.blocks.values() {
        define(index, block.number, format!("%{}", &text[block.number.range()]), Kind::Block, None);
    }
    for (_, inst) in function.walk() {
        for register in inst.registers.iter().filter(|it| it.is_virtual && it.access != Access::Use) {
            define(
                index,
                register.name,
                text[register.name.range()].into(),
                Kind::Value,
                Some(&text[inst.name.range()]),
            );
        }
        index.entries.push(Entry::term(inst.name, Kind::Instruction, &text[inst.name.range()]));
    }
    for block in function.blocks.values() {
        let operands = block
            .instructions
            .iter()
            .flat_map(|inst| inst.registers.iter().map(|register| register.name).chain(inst.targets.iter().copied()));
        for span in operands.chain([block.number]) {
            let entry = names.get(&text[span.range()]).map(|&name| index.mention(span, name));
            index.entries.extend(entry);
        }
    }
}
