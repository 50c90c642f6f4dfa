//! The graph view of a text in any language: which function to draw, and where its findings go.

use crate::Source;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use warplens_base::diagnostic::{LineIndex, Severity, Span};
use warplens_base::sorting::Sorting;
use warplens_draw::{Diagram, Fault, Lines, Role, Row, TokenId, TokenUse, to_dot, to_svg};
use warplens_flow::cfg::{BlockId, Cfg, CycleId, Cycles, FlowGraph};
use warplens_flow::convergence::{CallId, FaultKind, TokenBody, Tokens};
use warplens_protocol::report::{BlockStructure, CycleStructure, Finding, FunctionStructure, GraphView, file_name};
use warplens_protocol::request::GraphRequest;

/// What a row keeps of a long instruction, in characters.
const LONGEST_QUOTE: usize = 200;
/// The list of diagnostics has the rest.
const MOST_FAULTS_IN_A_ROW: usize = 3;

/// A function with a body.
pub trait Drawable {
    /// Without its sigil.
    fn name(&self) -> &str;
    /// Of the whole definition.
    fn span(&self) -> Span;
    /// Of the functions without an error, the greatest is drawn.
    fn interest(&self) -> impl Ord;
    /// With those of the findings that lie in it.
    fn diagram(&self, findings: &[Finding]) -> Diagram;
    /// The same as data.
    fn structure(&self) -> FunctionStructure;
}

/// `findings` are in the order of the text. There is no view if there is no function.
pub fn view(
    functions: &[impl Drawable],
    source: &Source,
    findings: &[Finding],
    request: &GraphRequest,
) -> Option<GraphView> {
    let has_error = |span| starting_in(findings, span).iter().any(|finding| finding.severity == Severity::Error);
    let function = (functions.iter().find(|function| Some(function.name()) == request.function.as_deref()))
        .or_else(|| functions.iter().find(|function| has_error(function.span())))
        .or_else(|| functions.iter().min_by_key(|&function| Reverse(function.interest())))?;
    let mut view = GraphView { function: function.name().into(), ..GraphView::default() };
    if request.svg || request.dot {
        let mut diagram = function.diagram(findings);
        if cfg!(feature = "debug-info") {
            add_source(&mut diagram, source);
        }
        view.svg = request.svg.then(|| to_svg(&diagram));
        view.dot = request.dot.then(|| to_dot(&diagram));
    }
    if request.structure {
        view.structure = functions.iter().map(Drawable::structure).collect();
    }
    Some(view)
}

/// The source's lines for the blocks, and its names for the functions.
fn add_source(diagram: &mut Diagram, source: &Source) {
    let info = &source.debug_info;
    if let Some(name) = info.name_of_symbol(&diagram.name) {
        diagram.name = name;
    }
    for block in diagram.blocks.values_mut() {
        let span = source.lines().span_of_lines(block.lines.first, block.lines.last);
        block.source = info.places.lines_of(span).map(|(file, first, last)| {
            let file = file_name(file);
            if first == last { format!("{file}:{first}") } else { format!("{file}:{first}–{last}") }
        });
        for row in &mut block.rows {
            // A call is its callee, after the op's name in MLIR.
            let (before, callee) = row.text.split_once('@').unwrap_or_default();
            let (symbol, after) = callee.split_at(callee.find('(').unwrap_or(callee.len()));
            if let Some(name) = info.name_of_symbol(symbol) {
                row.text = format!("{before}{name}{after}");
            }
        }
    }
}

/// What the token rules add to the rows of one function.
pub struct TokenMarks {
    tokens: Tokens,
    /// For [`Diagram::tokens`].
    pub names: PrimaryMap<TokenId, String>,
    token_of: SecondaryMap<CallId, Option<TokenId>>,
}

impl TokenMarks {
    /// Checks the function, and numbers its tokens.
    pub fn new(body: &impl TokenBody) -> Self {
        let (mut names, mut token_of) = (PrimaryMap::new(), SecondaryMap::new());
        for (id, _) in body.calls().iter().filter(|(_, call)| call.kind.defines_token()) {
            token_of[id] = Some(names.push(body.token_name(id)));
        }
        Self { tokens: Tokens::new(body), names, token_of }
    }

    /// The row of a call, with its role and the token that it uses.
    pub fn marked(&self, body: &impl TokenBody, id: CallId, row: Row) -> Row {
        let call = &body.calls()[id];
        let is_heart =
            self.tokens.cycles.innermost(call.block).is_some_and(|cycle| self.tokens.heart(cycle) == Some(id));
        // A misplaced heart is drawn as one too: that is what its fault is about.
        let role = match self.token_of[id] {
            Some(token) if is_heart || self.faults_of(id).any(|kind| kind.cycle().is_some()) => Role::Heart(token),
            Some(token) => Role::Definition(token),
            None => Role::Convergent,
        };
        let is_legal = !self.faults_of(id).any(FaultKind::forbids_use);
        let uses = call.token().and_then(|token| self.token_of[token]).map(|token| TokenUse { token, is_legal });
        Row { role, uses, ..row }
    }

    /// What one row shows of its findings, with the cycles that those of its call are about.
    pub fn faults(&self, findings: &[Finding], call: Option<CallId>) -> Vec<Fault> {
        faults(findings, |finding| {
            let mut kinds = call.into_iter().flat_map(|call| self.faults_of(call));
            kinds.find(|kind| kind.rule().code == finding.code).and_then(FaultKind::cycle)
        })
    }

    fn faults_of(&self, call: CallId) -> impl Iterator<Item = FaultKind> {
        let faults = &self.tokens.faults;
        faults[faults.partition_point(|fault| fault.call < call)..]
            .iter()
            .take_while(move |fault| fault.call == call)
            .map(|fault| fault.kind)
    }
}

/// The blocks and cycles of a function, as data.
pub fn structure(
    function: &str,
    body: &impl Cfg,
    name: impl Fn(BlockId) -> String,
    line: impl Fn(BlockId) -> u32,
) -> FunctionStructure {
    let graph = FlowGraph::new(body);
    let cycles = Cycles::new(&graph);
    let block =
        |id| BlockStructure { name: name(id), line: line(id), successors: body.successors(id).map(&name).collect() };
    let cycle = |id| {
        let mut blocks = cycles.blocks(id).to_vec();
        blocks.order();
        CycleStructure {
            header: name(cycles.header(id)),
            blocks: blocks.into_iter().map(&name).collect(),
            entries: cycles.entries(id, &graph).map(&name).collect(),
            reducible: cycles.is_reducible(id),
        }
    };
    FunctionStructure {
        name: function.into(),
        blocks: graph.blocks().map(block).collect(),
        cycles: cycles.iter().map(cycle).collect(),
        divergent_values: None,
        side: None,
        steps: Vec::new(),
    }
}

/// `findings` are in the order of the text.
pub fn starting_in(findings: &[Finding], span: Span) -> &[Finding] {
    let before = |offset| findings.partition_point(|finding| finding.location.bytes.start < offset);
    findings.get(before(span.start)..before(span.end)).unwrap_or_default()
}

/// What one row shows of its findings.
pub fn faults(findings: &[Finding], cycle_of: impl Fn(&Finding) -> Option<CycleId>) -> Vec<Fault> {
    let fault = |finding: &Finding| {
        let (code, message) = (finding.code.clone(), finding.message.clone());
        Fault { code, severity: finding.severity, message, line: finding.location.line, cycle: cycle_of(finding) }
    };
    let distinct = findings.chunk_by(|a, b| a.code == b.code).map(|same| &same[0]);
    distinct.filter(|finding| finding.severity != Severity::Note).take(MOST_FAULTS_IN_A_ROW).map(fault).collect()
}

/// The first and the last line of a span.
pub fn lines(index: &LineIndex, span: Span) -> Lines {
    let span = index.origin(span);
    Lines { first: index.line(span.start), last: index.line(span.end) }
}

/// The start of a text, on one line.
pub fn condensed(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
    words.skip(1).take(LONGEST_QUOTE).collect()
}
