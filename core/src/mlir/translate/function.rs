//! Functions: their headers, their names for values, and block arguments as phis.

use super::constants::is_constant;
use super::{Made, Refusal, Translator, needed, quoted};
use crate::cfg::FlowGraph;
use crate::intern::Symbol;
use crate::llvm::assemble::Names;
use crate::mlir::ir::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};

const CAST: &str = "builtin.unrealized_conversion_cast";

/// The edges of a function's blocks.
#[derive(Default)]
struct Edges<'a> {
    labels: HashMap<BlockRef, String>,
    /// For each block, where it is entered from and what is passed.
    incoming: HashMap<BlockRef, Vec<(String, &'a [Operand])>>,
    /// For each block, the labels that its terminator names.
    targets: HashMap<BlockRef, Vec<String>>,
    /// A phi has one value for each block before it, so a second edge from there needs a block of its own.
    detours: HashMap<BlockRef, Vec<(String, BlockRef)>>,
}

impl<'a> Translator<'a> {
    pub(super) fn function(&mut self, op: &'a Operation) -> Made<()> {
        self.names = Names::default();
        let (module, start) = (self.module, self.lines.len());
        if let Some(&region) = op.regions.first().filter(|&&region| !module[region].blocks.is_empty()) {
            if self.is_all_lowered(region) && self.definition(op, region)? {
                return Ok(());
            }
            self.lines.truncate(start);
        }
        self.span = op.span;
        let is_weak = self.word(op, "linkage") == "extern_weak";
        self.header(op, if is_weak { "declare extern_weak " } else { "declare " }, &[], "")
    }

    /// Names the ops of other dialects. A cast is only the effect of another op that was left, if there is one.
    fn is_all_lowered(&mut self, region: RegionId) -> bool {
        let is_left = |op: &&Operation| !op.kind().starts_with("llvm.") && !op.kind().starts_with("nvvm.");
        let left: Vec<_> = self.module.ops_in(region).map(|op| &self.module[op]).filter(is_left).collect();
        let has_cause = left.iter().any(|op| op.kind() != CAST);
        left.iter().filter(|op| !has_cause || op.kind() != CAST).for_each(|op| self.note(op, Refusal(None)));
        left.is_empty()
    }

    fn header(&mut self, op: &Operation, start: &str, arguments: &[ValueId], end: &str) -> Made<()> {
        let module = self.module;
        let Type::Signature { result, parameters, variadic } =
            &module[needed(module.type_attribute(op, "function_type"))?]
        else {
            return needed(None);
        };
        let (convention, attributes) = (self.convention(op), self.value_attributes(op, "res_attrs", 0)?);
        let (result, name) = (self.ty(*result)?, self.own_name(op)?);
        self.lines.push((format!("{start}{convention}{attributes}{result} {name}("), op.name_span));
        for (position, &ty) in parameters.iter().enumerate() {
            let (ty, attributes) = (self.ty(ty)?, self.value_attributes(op, "arg_attrs", position)?);
            let (name, span) = match arguments.get(position) {
                Some(&argument) => (self.value(argument)?, module[argument].span),
                None => (String::new(), op.name_span),
            };
            let comma = if position + 1 < parameters.len() || *variadic { "," } else { "" };
            self.lines.push((format!("{ty} {attributes}{name}{comma}"), span));
        }
        let (dots, unnamed) = (if *variadic { "..." } else { "" }, self.word(op, "unnamed_addr"));
        self.lines.push((format!("{dots}) {unnamed} {}{end}", self.function_attributes(op)), op.name_span));
        Ok(())
    }

    /// Says whether all its ops are translated. Blocks that nothing leads to are left out.
    fn definition(&mut self, op: &Operation, region: RegionId) -> Made<bool> {
        let module = self.module;
        let graph = FlowGraph::new(&RegionFlow::new(module, region));
        let reachable = graph.blocks().filter(|&block| graph.is_reachable(block));
        let blocks: Vec<BlockRef> = reachable.map(|block| module[region].blocks[block.index()]).collect();
        self.name_values(&blocks);
        let mut edges = self.edges(&blocks);

        let mut end = self.placement(op, " ");
        if self.has(op, "personality") {
            end += &format!(" personality ptr {}", self.symbol(op, "personality")?);
        }
        let entry = *needed(blocks.first())?;
        self.header(op, &format!("define {}", self.linkage(op)), &module[entry].arguments, &(end + " {"))?;
        let mut is_whole = true;
        for block in blocks {
            self.span = module[block].span;
            self.write(format!("{}:", &edges.labels[&block][1..]));
            if let Some(incoming) = edges.incoming.get(&block) {
                self.phis(block, incoming)?;
            }
            let targets = edges.targets.remove(&block).unwrap_or_default();
            for op in module[block].ops.iter().map(|&op| &module[op]).filter(|op| !is_constant(op)) {
                self.span = op.span;
                if let Err(refusal) = self.instruction(op, &targets) {
                    self.note(op, refusal);
                    is_whole = false;
                }
            }
            for (label, target) in edges.detours.remove(&block).unwrap_or_default() {
                self.write(format!("{}:\nbr label {}", &label[1..], edges.labels[&target]));
            }
        }
        self.lines.push(("}".into(), op.span));
        Ok(is_whole)
    }

    /// A name that is a number gets a letter before it, since LLVM's numbers must rise.
    fn fresh_name(&mut self, name: Option<Symbol>, otherwise: &str) -> String {
        let name = name.map_or(otherwise.into(), |name| self.module.text(name));
        let letter = if name.starts_with(|first: char| first.is_ascii_digit()) { "v" } else { "" };
        self.names.fresh(&format!("{letter}{name}"), ".")
    }

    /// With its `%`.
    pub(super) fn fresh(&mut self, name: Option<Symbol>, otherwise: &str) -> String {
        local(&self.fresh_name(name, otherwise))
    }

    /// The names that were written are given out first. Other results are called after their ops.
    fn name_values(&mut self, blocks: &[BlockRef]) {
        let module = self.module;
        for is_named in [true, false] {
            for block in blocks.iter().map(|&block| &module[block]) {
                let ops = block.ops.iter().map(|&op| &module[op]).filter(|op| !is_constant(op));
                let results = ops.flat_map(|op| op.results.iter().map(|&result| (result, hint(op))));
                for (value, hint) in block.arguments.iter().map(|&argument| (argument, "arg")).chain(results) {
                    if module[value].name.is_some() == is_named {
                        let name = self.fresh_name(module[value].name, hint);
                        self.locals.insert(value, name);
                    }
                }
            }
        }
    }

    fn edges(&mut self, blocks: &[BlockRef]) -> Edges<'a> {
        let (module, mut edges) = (self.module, Edges::default());
        for (index, &block) in blocks.iter().enumerate() {
            edges.labels.insert(block, self.fresh(module[block].name, if index == 0 { "entry" } else { "block" }));
        }
        for &block in blocks {
            let Some(last) = module[block].ops.last().map(|&last| &module[last]) else { continue };
            let mut seen = HashSet::new();
            for (&target, passed) in last.successors.iter().zip(module.successor_operands(last)) {
                let (mut from, mut to) = (edges.labels[&block].clone(), edges.labels.get(&target).cloned());
                if !passed.is_empty() && !seen.insert(target) {
                    from = self.fresh(None, "edge");
                    to = Some(from.clone());
                    edges.detours.entry(block).or_default().push((from.clone(), target));
                }
                edges.targets.entry(block).or_default().extend(to);
                edges.incoming.entry(target).or_default().push((from, passed));
            }
        }
        edges
    }

    fn phis(&mut self, block: BlockRef, incoming: &[(String, &[Operand])]) -> Made<()> {
        let module = self.module;
        for (position, &argument) in module[block].arguments.iter().enumerate() {
            let mut entries = Vec::new();
            for (from, passed) in incoming {
                entries.push(format!("[{}, {from}]", self.value(needed(passed.get(position))?.value)?));
            }
            let (name, ty) = (self.value(argument)?, self.ty(module[argument].ty)?);
            self.lines.push((format!("{name} = phi {ty} {}", entries.join(", ")), module[argument].span));
        }
        Ok(())
    }

    /// Without its type.
    pub(super) fn value(&mut self, value: ValueId) -> Made {
        let module = self.module;
        if let Some(name) = self.locals.get(&value) {
            return Ok(local(name));
        }
        let text = match self.constants.get(&value) {
            Some(known) if self.budget > 0 => known.clone(),
            _ => {
                self.spend(String::new())?;
                let op = module.defining_op(value).map(|op| &module[op]).filter(|op| is_constant(op));
                let text = self.constant(needed(op)?, module[value].ty)?;
                self.constants.insert(value, text.clone());
                text
            }
        };
        self.spend(text)
    }
}

fn local(name: &str) -> String {
    format!("%{}", quoted(name.as_bytes()))
}

fn hint(op: &Operation) -> &'static str {
    match op.kind() {
        "llvm.getelementptr" => "address",
        kind => ["llvm.intr.", "llvm.", "nvvm.read.ptx.sreg.", "nvvm."]
            .iter()
            .find_map(|it| kind.strip_prefix(it))
            .unwrap_or(kind),
    }
}
