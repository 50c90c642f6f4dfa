//! Machine IR as the middle sees it: a text that is checked, listed and drawn, and that gives no LLVM IR.

use crate::ir::Function;
use crate::read::{self, Parsed};
use crate::rules::{NOT_LOWERED, ONLY_TOKENS, UNEXPECTED_TOKEN};
use crate::{diagram, tokens};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use warplens_analysis::check_tokens;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_frontend::{Demand, Frontend, Lowering, Program, Reading, Source};
use warplens_protocol::report::{Blocked, Finding, FunctionOutline, GraphView};
use warplens_protocol::request::{GraphRequest, Stage};

/// The language.
pub struct Mir;

impl Frontend for Mir {
    fn read(&self, source: &Source) -> Result<Reading, Box<Diagnostic>> {
        let Parsed { functions, module, mut diagnostics } = read::parse(source.text);
        let mut incomplete = diagnostics.iter().any(|fault| *fault.rule == UNEXPECTED_TOKEN);
        if let Some(module) = module {
            incomplete |= check_module(source.text, module, &mut diagnostics);
        }
        diagnostics.extend(functions.iter().flat_map(|function| tokens::check(source.text, function)));
        diagnostics.push(only_tokens(functions.first().map_or_else(Span::default, |function| function.name)));
        Ok(Reading { program: Box::new(MachineProgram { functions }), diagnostics, incomplete })
    }
}

/// Holds the LLVM IR at the top of a file to the verifier and the token rules. Says whether some of it was skipped.
fn check_module(text: &str, span: Span, faults: &mut Vec<Diagnostic>) -> bool {
    // Blanks stand for what comes before it, so that its spans are those of the file.
    let text = " ".repeat(span.range().start) + &text[span.range()];
    let warplens_llvm::Parsed { module, diagnostics, incomplete } = warplens_llvm::parse(&text);
    let found = diagnostics.into_iter().chain(warplens_llvm::verify(&module)).chain(check_tokens(&module, &text));
    // A fix may add a line at the margin, which would end the YAML block.
    faults.extend(found.map(|fault| Diagnostic { fix: None, ..fault }));
    incomplete
}

/// Every text of Machine IR gets this, so that a lack of errors is not taken for more than it is.
pub(crate) fn only_tokens(span: Span) -> Diagnostic {
    Diagnostic::new(&ONLY_TOKENS, span, "of Machine IR, only the convergence tokens are checked").help(
        "Opcodes, operands, register classes, liveness and the chip are not. `llc -verify-machineinstrs` checks those.",
    )
}

pub(crate) struct MachineProgram {
    pub functions: Vec<Function>,
}

impl Program for MachineProgram {
    fn lower(&mut self, source: &Source, _: &Demand) -> Lowering {
        let message = "Machine IR is only checked and drawn: it is not specialized, run, compared or turned into PTX";
        let help = "What its instructions compute is not known here. Use the LLVM IR that llc made it from.";
        let note = Diagnostic::new(&NOT_LOWERED, source.options_span(), message).help(help);
        if source.options.specializes() {
            Lowering { diagnostics: vec![note], ..Lowering::default() }
        } else {
            Lowering { notes: vec![(Stage::Llvm, note)], ..Lowering::default() }
        }
    }

    fn outline(&self, source: &Source) -> Option<Vec<FunctionOutline>> {
        let outline = self.functions.iter().map(|function| FunctionOutline {
            name: diagram::name_of(function, source.text).into(),
            source_name: None,
            signature: None,
            is_kernel: false,
            location: source.lines().locate(function.span),
            parameters: Vec::new(),
        });
        Some(outline.collect())
    }

    fn stage_for(&self, wanted: Stage) -> Result<Stage, Blocked> {
        if wanted == Stage::Input { Ok(wanted) } else { Err(Blocked::NotLowered) }
    }

    /// Most of a line is not understood, so each is given as it stands.
    fn print(&self, source: &Source, _: Stage) -> (Printed, Option<Printed>) {
        let mut printed = Printed::default();
        for line in source.text.lines().filter(|line| !line.trim_start().starts_with(';')) {
            printed.text.extend([line.trim_end(), "\n"]);
            printed.origins.push(Some(Span::of(line, source.text)));
        }
        (printed, None)
    }

    fn draw(&self, source: &Source, _: Stage, findings: &[Finding], request: &GraphRequest) -> Option<GraphView> {
        diagram::graph_view(&self.functions, source, findings, request)
    }
}
