//! The graph view of a module: which function to draw, and which of its instructions matter.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use warplens_analysis::tokens::{Callees, FunctionCalls};
use warplens_analysis::uniformity::{FunctionDivergence, ModuleDivergence};
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_debug_info::DebugInfo;
use warplens_draw as graph;
use warplens_draw::{Diagram, Edge, Fault, Lines, Row};
use warplens_flow::convergence::uniformity::Divergence;
use warplens_flow::convergence::{CallId, TokenBody};
use warplens_frontend::Source;
use warplens_frontend::graph::{self as view, Drawable, TokenMarks, condensed, starting_in};
use warplens_llvm::ir::*;
use warplens_protocol::report::{Finding, FunctionStructure, GraphView};
use warplens_protocol::request::{GraphRequest, Language, Stage};

/// Dropped from the names of callees, to save room. The first that fits is taken.
const FAMILIAR_PREFIXES: [&str; 5] =
    ["llvm.experimental.convergence.", "llvm.nvvm.", "llvm.amdgcn.", "llvm.spv.", "llvm."];

/// `findings` are in the order of the text. There is no view if no function has a body.
pub fn graph_view<'a>(
    module: &'a Module,
    divergences: &'a ModuleDivergence,
    source: &Source,
    findings: &[Finding],
    request: &GraphRequest,
    stage: Stage,
) -> Option<GraphView> {
    let (text, index) = (source.text, source.lines());
    let (callees, kernels) = (&Callees::new(module), module.kernels());
    let subject = |(id, function): (_, &'a Function)| Subject {
        callees,
        function,
        divergences: divergences[id].as_ref(),
        name: module.function_name(function).into(),
        is_kernel: kernels.contains(&function.global),
        text,
        index,
        cuda: (source.language == Language::Cuda && stage == Stage::Input).then_some(&source.debug_info),
    };
    view::view(&module.definitions().map(subject).collect::<Vec<_>>(), source, findings, request)
}

struct Subject<'a> {
    callees: &'a Callees<'a>,
    function: &'a Function,
    divergences: Option<&'a FunctionDivergence>,
    name: String,
    is_kernel: bool,
    text: &'a str,
    index: &'a LineIndex<'a>,
    /// If it is drawn as the CUDA that it came from.
    cuda: Option<&'a DebugInfo>,
}

impl Drawable for Subject<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn span(&self) -> Span {
        self.callees.module.globals[self.function.global].span
    }

    /// A kernel before any other, and then the one with most tokens and blocks.
    fn interest(&self) -> impl Ord {
        let calls = FunctionCalls::new(self.callees, self.function, self.text);
        let tokens = calls.calls().values().filter(|call| call.kind.defines_token()).count();
        (self.is_kernel, tokens, self.function.body.blocks.len())
    }

    fn diagram(&self, findings: &[Finding]) -> Diagram {
        let calls = FunctionCalls::new(self.callees, self.function, self.text);
        let mut diagram =
            Drawer::new(&calls, self.callees.module, self.text, self.index, self.divergences).diagram(findings);
        if let Some(info) = self.cuda.filter(|_| cfg!(feature = "cuda")) {
            crate::in_cuda::reword(&mut diagram, self.span(), info, self.text, self.index);
        }
        diagram
    }

    fn structure(&self) -> FunctionStructure {
        let body = &self.function.body;
        let name = |block: BlockId| self.callees.module.name(body.blocks[block].name).into();
        let structure = view::structure(&self.name, body, name, |block| self.index.line(body.blocks[block].span.start));
        let divergent = |divergences: &FunctionDivergence| {
            let parameters =
                self.function.parameters.iter().map(|it| Some(it.name)).zip(divergences.parameters.iter().copied());
            let results = body.walk().map(|(_, id, inst)| (inst.name, divergences.instructions[id]));
            let names = parameters
                .chain(results)
                .filter(|&(_, divergence)| divergence == Divergence::PerThread)
                .filter_map(|(name, _)| name);
            names.map(|name| self.callees.module.name(name).into()).collect()
        };
        FunctionStructure { divergent_values: self.divergences.map(divergent), ..structure }
    }
}

struct Drawer<'a> {
    module: &'a Module,
    text: &'a str,
    index: &'a LineIndex<'a>,
    calls: &'a FunctionCalls<'a>,
    divergences: Option<&'a FunctionDivergence>,
    marks: TokenMarks,
}

impl<'a> Drawer<'a> {
    fn new(
        calls: &'a FunctionCalls<'a>,
        module: &'a Module,
        text: &'a str,
        index: &'a LineIndex<'a>,
        divergences: Option<&'a FunctionDivergence>,
    ) -> Self {
        Self { module, text, index, calls, divergences, marks: TokenMarks::new(calls) }
    }

    fn diagram(self, findings: &[Finding]) -> Diagram {
        let function = self.calls.function;
        let starts = function.body.blocks.values().skip(1).map(|block| block.span.start);
        let ends = starts.chain([self.module.globals[function.global].span.end]);
        let blocks =
            function.body.blocks.keys().zip(ends).map(|(block, end)| self.block(block, end, findings)).collect();
        Diagram { name: self.module.function_name(function).into(), blocks, tokens: self.marks.names }
    }

    /// A finding belongs to the last label or instruction that starts at or before it.
    fn block(&self, id: BlockId, end: u32, findings: &[Finding]) -> graph::Block {
        let body = &self.calls.function.body;
        let (label, name) = (body.blocks[id].span, String::from(self.module.name(body.blocks[id].name)));
        let mut starts = body.instructions_in(id).map(|(_, inst)| inst.span.start).chain([end]);
        let mut findings_from = |start| starting_in(findings, Span::new(start, starts.next().unwrap_or(end)));
        let last = body.instructions_in(id).next_back().map_or(label, |(_, inst)| inst.span);
        let (mut rows, mut hidden) = (vec![], 0);
        let faults = self.marks.faults(findings_from(label.start), None);
        if !faults.is_empty() {
            rows.push(Row { text: format!("{name}:"), lines: self.lines(label), faults, ..Row::default() });
        }
        for (inst_id, inst) in body.instructions_in(id) {
            let call = self.calls.call_of[inst_id];
            let faults = self.marks.faults(findings_from(inst.span.start), call);
            let is_jump = inst.op == Op::Br && inst.operands.is_empty();
            if call.is_some() || !faults.is_empty() || (inst.op.is_terminator() && !is_jump) {
                let splits = self
                    .divergences
                    .map(|all| if inst.name.is_none() { all.instructions[inst_id] } else { Divergence::Uniform });
                rows.push(Row { splits: splits.unwrap_or_default(), ..self.row(inst, call, faults) });
            } else if !is_jump && !inst.is_implied && !matches!(inst.op, Op::DebugRecord(_)) {
                hidden += 1;
            }
        }
        let edges = body.terminator(id).map_or_else(Vec::new, |inst| self.edges(inst));
        let mut block =
            graph::Block { name, lines: self.lines(label.to(last)), rows, hidden, edges, ..self.divergence(id) };
        block.fold_runs();
        block
    }

    /// A block with nothing but its marks. The parameters count among the entry's values.
    fn divergence(&self, id: BlockId) -> graph::Block {
        let (function, Some(divergences)) = (self.calls.function, self.divergences) else {
            return graph::Block::default();
        };
        let parameters = if id == BlockId::ENTRY { &function.parameters[..] } else { &[] };
        let parameters = parameters.iter().zip(&divergences.parameters);
        let results =
            function.body.instructions_in(id).filter_map(|(id, inst)| Some((inst.name?, divergences.instructions[id])));
        let values = parameters.map(|(parameter, &divergence)| (parameter.name, divergence)).chain(results);
        let divergent = values
            .filter(|&(_, divergence)| divergence > Divergence::Uniform)
            .map(|(name, divergence)| (self.module.local(name), divergence));
        graph::Block { divergent: divergent.collect(), is_join: divergences.is_join[id], ..graph::Block::default() }
    }

    fn row(&self, inst: &Instruction, id: Option<CallId>, faults: Vec<Fault>) -> Row {
        let text = match inst.op {
            Op::Call(_) => self.callee(inst),
            _ if !faults.is_empty() || matches!(inst.op, Op::Invalid { .. }) => self.quote(inst.span),
            Op::Br | Op::Switch | Op::IndirectBr => {
                format!("{} {}", inst.op.keyword(), inst.operands.first().map_or_else(String::new, |on| self.value(on)))
            }
            _ => inst.op.keyword().into(),
        };
        let row = Row { text, lines: self.lines(inst.span), faults, ..Row::default() };
        let Some(id) = id else { return row };
        self.marks.marked(self.calls, id, row)
    }

    fn callee(&self, inst: &Instruction) -> String {
        if let Some(asm) = self.module.inline_asm(inst) {
            return format!("asm {}", condensed(&self.module.symbols.text(asm.text)));
        }
        let name = self.module.callee(inst).and_then(|global| self.module.reserved_name(global));
        let short = name.and_then(|name| FAMILIAR_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)));
        short.map_or_else(|| self.value(&inst.operands[0]), condensed)
    }

    fn edges(&self, inst: &Instruction) -> Vec<Edge> {
        let label = |position: usize| match (&inst.op, position) {
            (Op::Br, _) if inst.blocks.len() == 2 => (position == 0).to_string(),
            (Op::Switch, 0) => "default".into(),
            (Op::Switch, _) => inst.operands.get(position).map_or_else(String::new, |case| self.value(case)),
            (Op::Call(call), 1) if call.kind == CallKind::Invoke => "unwind".into(),
            _ => String::new(),
        };
        inst.blocks
            .iter()
            .enumerate()
            .map(|(position, target)| Edge { to: target.block, label: label(position) })
            .collect()
    }

    /// From the IR, since a later stage may have replaced what the text says.
    fn value(&self, operand: &Operand) -> String {
        if self.module.is_invalid(operand.value) {
            return self.quote(operand.span);
        }
        self.module.show_value(self.calls.function, operand.value)
    }

    fn quote(&self, span: Span) -> String {
        condensed(self.text.get(span.range()).unwrap_or_default())
    }

    fn lines(&self, span: Span) -> Lines {
        view::lines(self.index, span)
    }
}
