//! Functions: their headers, their names for values, and block arguments as phis.

use super::constants::is_constant;
use super::{Made, Refusal, Translator, needed, refuse};
use crate::ir::*;
use alloc::string::String;
use alloc::vec::Vec;
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};
use warplens_base::intern::Symbol;
use warplens_flow::cfg::FlowGraph;
use warplens_llvm::build::{Header, Local, Names};
use warplens_llvm::ir::{self as llvm, ConstantKind, Linkage, Properties, Value};

pub(super) const CAST: &str = "builtin.unrealized_conversion_cast";

/// What the blocks of a function have become.
#[derive(Default)]
struct Blocks<'a> {
    labels: HashMap<BlockRef, llvm::BlockId>,
    /// For each block, the edges of its terminator.
    edges: HashMap<BlockRef, Vec<Edge<'a>>>,
    /// Each argument of a block is a variable, which the blocks before it assign.
    variables: HashMap<ValueId, Local>,
}

struct Edge<'a> {
    target: BlockRef,
    passed: &'a [Operand],
    /// A phi has one value for each block before it, so a second edge from there needs a block of its own.
    detour: Option<llvm::BlockId>,
}

fn is_left(op: &Operation) -> bool {
    !op.kind().starts_with("llvm.") && !op.kind().starts_with("nvvm.")
}

impl<'a> Translator<'a> {
    pub(super) fn function(&mut self, op: &'a Operation) -> Made<()> {
        let (module, global) = (self.module, self.own_global(op)?);
        if let Some(&region) = op.regions.first()
            && !module[region].blocks.is_empty()
            && self.is_all_lowered(region)
        {
            let header = self.definition(op, region);
            let definition = self.builder.finish_body();
            self.values.clear();
            if let Some(header) = header? {
                self.builder.add_function(global, header, definition);
                return Ok(());
            }
        }
        let header = self.header(op, &[]);
        let parameters = self.builder.finish_body();
        let mut header = Header { span: op.name_span, ..header? };
        header.properties.linkage = (self.word(op, "linkage") == "extern_weak").then_some(Linkage::ExternWeak);
        self.builder.add_function(global, header, parameters);
        Ok(())
    }

    /// Only a type keeps a function from being lowered. The ops that were left in its body are named too.
    pub(super) fn function_that_was_left(&mut self, op: &Operation) -> Made<()> {
        let ops = op.regions.iter().flat_map(|&region| self.module.ops_in(region)).map(|op| &self.module[op]);
        let is_effect = |op: &Operation| matches!(op.kind(), CAST | "func.return" | "gpu.return");
        for left in ops.filter(|op| is_left(op) && !is_effect(op)).collect::<Vec<_>>() {
            self.note(left, Refusal(None));
        }
        refuse("a type of its arguments or results")
    }

    /// Names the ops of other dialects. A cast is only the effect of another op that was left, if there is one.
    fn is_all_lowered(&mut self, region: RegionId) -> bool {
        let left: Vec<_> = self.module.ops_in(region).map(|op| &self.module[op]).filter(|op| is_left(op)).collect();
        let has_cause = left.iter().any(|op| op.kind() != CAST);
        for op in &left {
            if !has_cause || op.kind() != CAST {
                self.note(op, Refusal(None));
            }
        }
        left.is_empty()
    }

    /// What a declaration and a definition have in common. Adds the parameters, which stand for `arguments`.
    fn header(&mut self, op: &Operation, arguments: &[ValueId]) -> Made<Header> {
        let module = self.module;
        let Type::Signature { result, parameters, variadic } =
            &module[needed(module.type_attribute(op, "function_type"))?]
        else {
            return needed(None);
        };
        self.builder.span = op.span;
        let (result_attrs, result) = (self.result_attributes(op)?, self.ty(*result)?);
        for (position, &ty) in parameters.iter().enumerate() {
            let (ty, attributes) = (self.ty(ty)?, self.value_attributes(op, "arg_attrs", position)?);
            let (attrs, argument) = (self.builder.attributes(&attributes), arguments.get(position).copied());
            let span = argument.map_or(op.name_span, |argument| module[argument].span);
            let parameter = self.builder.at(span).add_parameter(ty, attrs);
            self.builder.span = op.span;
            if let Some(argument) = argument {
                self.define(argument, parameter);
            }
        }
        let unnamed_addr = llvm::UnnamedAddr::from_keyword(self.word(op, "unnamed_addr"));
        Ok(Header {
            result: Some(result),
            result_attrs,
            variadic: *variadic,
            convention: self.convention(op),
            attrs: self.function_attributes(op),
            properties: Properties { unnamed_addr, ..Properties::default() },
            personality: None,
            name_span: op.name_span,
            span: op.span,
        })
    }

    /// Writes the body, and gives the header if all its ops are translated. Blocks that nothing leads to are left out.
    fn definition(&mut self, op: &Operation, region: RegionId) -> Made<Option<Header>> {
        let module = self.module;
        let graph = FlowGraph::new(&RegionFlow::new(module, region));
        let reachable = graph.blocks().filter(|&block| graph.is_reachable(block));
        let order: Vec<BlockRef> = reachable.map(|block| module[region].blocks[block.index()]).collect();
        self.name_values(&order);

        let personality = if self.has(op, "personality") { Some(self.symbol(op, "personality")?) } else { None };
        let personality =
            personality.map(|it| self.builder.module.constant(llvm::TypeId::PTR, ConstantKind::Global(it)));
        let (entry, properties) = (*needed(order.first())?, self.properties(op)?);
        let header = Header { personality, properties, ..self.header(op, &module[entry].arguments)? };

        let (mut blocks, mut is_whole) = (self.new_blocks(&order), true);
        for block in order {
            let label = blocks.labels[&block];
            self.builder.at(module[block].span).start_block(label);
            if block != entry {
                for &argument in &module[block].arguments {
                    let variable = self.variable_for(argument, &mut blocks)?;
                    let phi = self.builder.read_on_entry(label, variable);
                    self.define(argument, phi);
                }
            }
            is_whole &= self.ops_of(block, &mut blocks);
        }
        Ok(is_whole.then_some(header))
    }

    /// The names that were written are given out first. Other results are called after their ops.
    fn name_values(&mut self, blocks: &[BlockRef]) {
        let (module, mut names) = (self.module, Names::default());
        for is_named in [true, false] {
            for block in blocks.iter().map(|&block| &module[block]) {
                let ops = block.ops.iter().map(|&op| &module[op]).filter(|op| !is_constant(op));
                let results = ops.flat_map(|op| op.results.iter().map(|&result| (result, hint(op))));
                for (value, hint) in block.arguments.iter().map(|&argument| (argument, "arg")).chain(results) {
                    if module[value].name.is_some() == is_named {
                        self.locals.insert(value, names.fresh(&self.llvm_name(module[value].name, hint), "."));
                    }
                }
            }
        }
    }

    /// A name that is a number gets a letter before it, since LLVM's numbers must rise.
    fn llvm_name(&self, name: Option<Symbol>, otherwise: &str) -> String {
        let name = name.map_or(otherwise.into(), |name| self.module.text(name));
        let letter = if name.starts_with(|first: char| first.is_ascii_digit()) { "v" } else { "" };
        [letter, &name].concat()
    }

    fn new_blocks(&mut self, order: &[BlockRef]) -> Blocks<'a> {
        let (module, mut blocks) = (self.module, Blocks::default());
        for (index, &block) in order.iter().enumerate() {
            let name = self.llvm_name(module[block].name, if index == 0 { "entry" } else { "block" });
            blocks.labels.insert(block, self.builder.at(module[block].span).new_block(&name));
        }
        for &block in order {
            let Some(last) = module[block].ops.last().map(|&last| &module[last]) else { continue };
            let mut seen = HashSet::new();
            for (&target, passed) in last.successors.iter().zip(module.successor_operands(last)) {
                let is_repeated = !seen.insert(target);
                let detour = (is_repeated && !passed.is_empty()).then(|| self.builder.at(last.span).new_block("edge"));
                blocks.edges.entry(block).or_default().push(Edge { target, passed, detour });
            }
        }
        blocks
    }

    /// Says whether all are translated.
    fn ops_of(&mut self, block: BlockRef, blocks: &mut Blocks) -> bool {
        let (module, mut is_whole) = (self.module, true);
        for op in module[block].ops.iter().map(|&op| &module[op]).filter(|op| !is_constant(op)) {
            self.builder.span = op.span;
            let made =
                if op.successors.is_empty() { self.instruction(op, &[]) } else { self.branch(op, block, blocks) };
            if let Err(refusal) = made {
                self.note(op, refusal);
                is_whole = false;
            }
        }
        is_whole
    }

    /// The terminator of `block`, with what it passes to its successors.
    fn branch(&mut self, op: &Operation, block: BlockRef, blocks: &mut Blocks) -> Made<()> {
        let edges = blocks.edges.remove(&block).unwrap_or_default();
        let targets: Vec<_> = edges.iter().map(|edge| edge.detour.unwrap_or(blocks.labels[&edge.target])).collect();
        self.instruction(op, &targets)?;
        for edge in edges.iter().filter(|edge| edge.detour.is_none()) {
            self.pass_arguments(edge, blocks)?;
        }
        for edge in &edges {
            let Some(detour) = edge.detour else { continue };
            self.builder.start_block(detour);
            self.pass_arguments(edge, blocks)?;
            self.builder.jump(blocks.labels[&edge.target]);
        }
        Ok(())
    }

    fn pass_arguments(&mut self, edge: &Edge, blocks: &mut Blocks) -> Made<()> {
        let module = self.module;
        for (position, &argument) in module[edge.target].arguments.iter().enumerate() {
            let value = self.value(needed(edge.passed.get(position))?.value)?;
            let variable = self.variable_for(argument, blocks)?;
            self.builder.assign(variable, value);
        }
        Ok(())
    }

    fn variable_for(&mut self, argument: ValueId, blocks: &mut Blocks) -> Made<Local> {
        let ty = self.ty(self.module[argument].ty)?;
        let span = self.module[argument].span;
        Ok(*blocks.variables.entry(argument).or_insert_with(|| self.builder.new_variable(ty, span)))
    }

    /// Says what a block's argument or an op's result has become.
    pub(super) fn define(&mut self, value: ValueId, made: Value) {
        if let Some(name) = self.locals.get(&value) {
            self.builder.set_name(made, name);
        }
        if let Some(forward_reference) = self.values.insert(value, made) {
            self.builder.replace(forward_reference, made);
        }
    }

    pub(super) fn values(&mut self, operands: &[Operand]) -> Made<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand.value)).collect()
    }

    pub(super) fn value(&mut self, value: ValueId) -> Made<Value> {
        let module = self.module;
        let ty = self.ty(module[value].ty)?;
        if self.locals.contains_key(&value) {
            // Blocks are translated in the order of the text, where a use can come before its definition.
            return Ok(*self.values.entry(value).or_insert_with(|| self.builder.forward_reference(ty)));
        }
        if let Some(&(known, cost)) = self.constants.get(&value) {
            self.spend(cost)?;
            return Ok(Value::Const(known));
        }
        let op = module.defining_op(value).map(|op| &module[op]).filter(|op| is_constant(op));
        let before = self.budget;
        let constant = self.constant(needed(op)?, module[value].ty)?;
        self.constants.insert(value, (constant, before - self.budget));
        Ok(Value::Const(constant))
    }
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
