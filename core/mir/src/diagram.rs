//! The graph of a machine function: its convergent instructions, its branches and its faults.

use crate::ir::{Function, Instruction};
use crate::tokens::{Calls, PREFIX};
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_draw::{Block, Diagram, Edge, Row};
use warplens_flow::cfg::BlockId;
use warplens_flow::convergence::{CallKind, TokenBody};
use warplens_frontend::Source;
use warplens_frontend::graph::{self, Drawable, TokenMarks, condensed, starting_in};
use warplens_protocol::report::{Finding, FunctionStructure, GraphView};
use warplens_protocol::request::GraphRequest;

/// `findings` are in the order of the text.
pub(crate) fn graph_view(
    functions: &[Function],
    source: &Source,
    findings: &[Finding],
    request: &GraphRequest,
) -> Option<GraphView> {
    let with_body = functions.iter().filter(|function| !function.blocks.is_empty());
    let subjects: Vec<_> =
        with_body.map(|function| Subject { function, text: source.text, index: source.lines() }).collect();
    graph::view(&subjects, source, findings, request)
}

/// Blocks that were pasted alone have no name.
pub(crate) fn name_of<'a>(function: &Function, text: &'a str) -> &'a str {
    if function.name.range().is_empty() { "function" } else { &text[function.name.range()] }
}

struct Subject<'a> {
    function: &'a Function,
    text: &'a str,
    index: &'a LineIndex<'a>,
}

impl Drawable for Subject<'_> {
    fn name(&self) -> &str {
        name_of(self.function, self.text)
    }

    fn span(&self) -> Span {
        self.function.span
    }

    /// The one with most tokens, and then most blocks.
    fn interest(&self) -> impl Ord {
        let tokens = self.function.walk().filter(|(_, inst)| self.text(inst.name).starts_with(PREFIX)).count();
        (tokens, self.function.blocks.len())
    }

    fn diagram(&self, findings: &[Finding]) -> Diagram {
        let calls = Calls::new(self.text, self.function);
        let marks = TokenMarks::new(&calls);
        let call_at: HashMap<u32, _> = calls.calls().iter().map(|(id, call)| (call.span.start, id)).collect();
        let row = |inst: &Instruction| {
            let call = call_at.get(&inst.span.start).copied();
            let faults = marks.faults(starting_in(findings, inst.span), call);
            let is_choice = inst.opcode.is_branch != inst.opcode.ends_path;
            if call.is_none() && faults.is_empty() && !is_choice {
                return None;
            }
            let row = Row { text: self.caption(inst), lines: self.lines(inst.span), faults, ..Row::default() };
            Some(match call.filter(|&call| calls.calls()[call].kind != CallKind::NonConvergent) {
                Some(call) => marks.marked(&calls, call, row),
                None => row,
            })
        };
        let blocks = self.function.blocks.keys().map(|id| self.block(id, findings, &row)).collect();
        Diagram { name: self.name().into(), blocks, tokens: marks.names }
    }

    fn structure(&self) -> FunctionStructure {
        let number = |block: BlockId| self.function.blocks[block].number;
        let line = |block| self.index.line(number(block).start);
        graph::structure(self.name(), self.function, |block| self.text(number(block)).into(), line)
    }
}

impl Subject<'_> {
    /// `row` gives nothing for an instruction that is not shown.
    fn block(&self, id: BlockId, findings: &[Finding], row: &dyn Fn(&Instruction) -> Option<Row>) -> Block {
        let block = &self.function.blocks[id];
        let mut rows: Vec<Row> = block.instructions.iter().filter_map(row).collect();
        let (name, hidden) = (condensed(self.text(block.title)), block.instructions.len() - rows.len());
        let head = Span::new(block.title.start, block.instructions.first().map_or(block.title.end, |it| it.span.start));
        let faults = graph::faults(starting_in(findings, head), |_| None);
        if !faults.is_empty() {
            rows.insert(0, Row { text: name.clone() + ":", lines: self.lines(block.title), faults, ..Row::default() });
        }
        let lines = self.lines(block.instructions.last().map_or(block.title, |last| block.title.to(last.span)));
        let edges = block.successors.iter().map(|&to| Edge { to, label: String::new() }).collect();
        let mut card = Block { name, lines, rows, hidden, edges, ..Block::default() };
        card.fold_runs();
        card
    }

    /// The opcode, or what it stands for where it says little itself.
    fn caption(&self, inst: &Instruction) -> String {
        let (opcode, operands) = (self.text(inst.name), self.text(Span::new(inst.name.end, inst.span.end)));
        let intrinsic = operands.split_once("intrinsic(@llvm.").and_then(|(_, rest)| rest.split_once(')'));
        match (opcode.strip_prefix(PREFIX), intrinsic) {
            (Some(kind), _) => condensed(kind).to_lowercase(),
            (_, Some((name, _))) => condensed(name),
            _ => condensed(opcode),
        }
    }

    fn text(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    fn lines(&self, span: Span) -> warplens_draw::Lines {
        graph::lines(self.index, span)
    }
}
