//! The blocks of one function, and the edges between them. A file and a dump write them alike.

use super::instruction;
use super::lexer::{self, Kind, Token, block_number, unindexed};
use crate::ir::{Block, Function, Instruction};
use crate::rules::{REDEFINED_NAME, UNDEFINED_NAME, UNEXPECTED_TOKEN};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use cranelift_entity::{EntityRef, SecondaryMap};
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::{Diagnostic, Rule, Span, shortened};
use warplens_flow::cfg::BlockId;

/// Whether llc is meant to read a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// As in a dump. A block without `successors:` has none.
    Printed,
    /// As in a file. Such a block leads to those that it names, and to the next unless its last instruction ends the path.
    Written,
}

/// Gives `function` the blocks that stand in `lines`.
pub(super) fn read(text: &str, lines: &[&str], form: Form, function: &mut Function) -> Vec<Diagnostic> {
    let (numbers, listed) = (HashMap::new(), SecondaryMap::new());
    let mut reader = Reader { text, form, function, numbers, listed, bundle: None, faults: Vec::new() };
    for line in lines {
        reader.line(unindexed(line));
    }
    let is_for_gpu = reader.function.walk().any(|(_, inst)| inst.opcode.is_of_gpu);
    reader.function.is_for_gpu = is_for_gpu;
    for block in reader.function.blocks.keys() {
        reader.link(block);
    }
    reader.function.is_broken = !reader.faults.is_empty();
    reader.faults
}

struct Reader<'a> {
    text: &'a str,
    form: Form,
    function: &'a mut Function,
    numbers: HashMap<&'a str, BlockId>,
    /// What the `successors:` of each block names.
    listed: SecondaryMap<BlockId, Option<Vec<Span>>>,
    /// The position in the last block of the instruction whose `{` is open.
    bundle: Option<usize>,
    faults: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) {
        let mut code = line;
        if let Some(number) = block_number(line) {
            self.start_block(number, line);
            let parts = line.split_once(": ").filter(|(head, _)| self.form == Form::Written && !head.contains(';'));
            code = parts.map_or("", |(_, rest)| rest);
        }
        // An instruction may follow a brace on its line.
        let tokens: Vec<Token> = lexer::tokens(code).collect();
        for part in tokens.split_inclusive(|token| matches!(token.text, "{" | "}")) {
            let brace = part.last().map(|last| last.text).filter(|last| matches!(*last, "{" | "}"));
            self.statement(&part[..part.len() - usize::from(brace.is_some())], line);
            match brace {
                Some("{") => self.open_bundle(),
                Some(_) => self.bundle = None,
                None => {}
            }
        }
        // llc prints the brace after the comment that gives the place in the source.
        if self.form == Form::Printed && code.ends_with(" {") {
            self.open_bundle();
        }
    }

    fn open_bundle(&mut self) {
        self.bundle =
            self.function.blocks.values().next_back().and_then(|block| block.instructions.len().checked_sub(1));
    }

    fn statement(&mut self, tokens: &[Token], line: &str) {
        let Some(first) = tokens.first() else { return };
        let Some(block) = self.function.blocks.keys().next_back() else {
            if self.faults.is_empty() {
                self.fault(&UNEXPECTED_TOKEN, line, "expected the label of a block, such as `bb.0:`".into());
            }
            return;
        };
        match first.text {
            "liveins" | "Irreducible" => {}
            "successors" => {
                let named = tokens.iter().filter(|token| token.kind == Kind::Block);
                self.listed[block].get_or_insert_default().extend(named.map(|it| Span::of(&it.text[1..], self.text)));
            }
            _ => self.add_instruction(block, tokens),
        }
    }

    fn start_block(&mut self, number: &'a str, line: &'a str) {
        // The name is that of a block of the IR, without quotes, so it may hold anything.
        let head = line.split_once(':').map_or(line, |(head, _)| head);
        if head.len() == line.len() {
            self.fault(&UNEXPECTED_TOKEN, line, "the label of a block ends with `:`".into());
        }
        let title = Span::of(head.split_once(" (").map_or(head, |(title, _)| title), self.text);
        let (instructions, successors) = (Vec::new(), Vec::new());
        let id =
            self.function.blocks.push(Block { number: Span::of(number, self.text), title, instructions, successors });
        self.bundle = None;
        let first = *self.numbers.entry(number).or_insert(id);
        if first != id {
            let message = format!("`{}` is defined twice", shortened(number));
            let fault = Diagnostic::new(&REDEFINED_NAME, Span::of(number, self.text), message);
            self.faults.push(fault.related(self.function.blocks[first].number, "first defined here"));
        }
    }

    fn add_instruction(&mut self, block: BlockId, tokens: &[Token]) {
        let inst = match instruction::read(self.text, tokens) {
            Ok(inst) => inst,
            Err(fault) => return self.faults.push(*fault),
        };
        let instructions = &mut self.function.blocks[block].instructions;
        if let Some(bundle) = self.bundle {
            instructions[bundle].is_convergent |= inst.is_convergent;
        }
        instructions.push(Instruction { is_in_bundle: self.bundle.is_some(), ..inst });
    }

    fn link(&mut self, id: BlockId) {
        let (text, instructions) = (self.text, &self.function.blocks[id].instructions);
        let mut operands = Vec::new();
        for inst in instructions {
            let is_phi = matches!(&text[inst.name.range()], "PHI" | "G_PHI");
            operands.extend(inst.targets.iter().map(|&target| (target, is_phi)));
        }
        let named = operands.into_iter().filter_map(|(target, is_phi)| self.block_named(target).filter(|_| !is_phi));
        let named: Vec<BlockId> = named.collect();
        let mut successors: Vec<BlockId> = match (self.listed[id].take(), self.form) {
            (Some(listed), _) => listed.into_iter().filter_map(|target| self.block_named(target)).collect(),
            (None, Form::Printed) => Vec::new(),
            (None, Form::Written) => named.into_iter().chain(self.fallthrough(id)).collect(),
        };
        let mut seen = HashSet::new();
        successors.retain(|&block| seen.insert(block));
        self.function.blocks[id].successors = successors;
    }

    fn fallthrough(&mut self, id: BlockId) -> Option<BlockId> {
        let next = Some(BlockId::new(id.index() + 1)).filter(|&next| self.function.blocks.is_valid(next))?;
        let instructions = &self.function.blocks[id].instructions;
        let counts = |inst: &Instruction| !inst.is_in_bundle && !self.text[inst.name.range()].starts_with("DBG_");
        // A bundle ends the path if any of its members does.
        let last = &instructions[instructions.iter().rposition(counts).unwrap_or(0)..];
        let is_foreign = last.iter().any(|inst| self.function.is_foreign(inst));
        let ends_path = last.iter().any(|inst| inst.opcode.ends_path);
        self.function.has_unknown_edges |= is_foreign;
        (!ends_path && !is_foreign).then_some(next)
    }

    fn block_named(&mut self, number: Span) -> Option<BlockId> {
        let name = &self.text[number.range()];
        let found = self.numbers.get(name).copied();
        if found.is_none() {
            self.fault(&UNDEFINED_NAME, name, format!("`{}` is not defined in this function", shortened(name)));
        }
        found
    }

    fn fault(&mut self, rule: &'static Rule, place: &str, message: String) {
        self.faults.push(Diagnostic::new(rule, Span::of(place, self.text), message));
    }
}
