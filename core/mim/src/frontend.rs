//! Mim as the middle sees it: the text as it is written, and its launched kernels as LLVM IR.

use crate::ast::File;
use crate::flow::Flow;
use crate::lower::{self, Lowered};
use crate::{Parsed, check, diagram, parse, print};
use alloc::boxed::Box;
use alloc::vec;
use hashbrown::HashSet;
use warplens_analysis::uniformity::UniformityInfo;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_frontend::{Demand, Frontend, Line, Lowering, Program, Reading, Source, Translation};
use warplens_llvm::ir as llvm;
use warplens_protocol::report::uniformity::UniformityView;
use warplens_protocol::report::{Blocked, Finding, GraphView};
use warplens_protocol::request::{GraphRequest, Language, Stage};
use warplens_protocol::rules::LANGUAGE;

/// The language.
pub struct Mim;

impl Frontend for Mim {
    fn read(&self, source: &Source) -> Result<Reading, Box<Diagnostic>> {
        if starts_as_llvm(source.text) {
            let message = "this is to be read as Mim, but it starts as LLVM IR does: nothing was checked";
            let help = "If it is LLVM IR, put `; warplens: --language llvm` on its first line.";
            return Err(Box::new(Diagnostic::new(&LANGUAGE, Span::default(), message).help(help)));
        }
        let Parsed { file, mut diagnostics, incomplete } = parse(source.text);
        let mut checked = check(&file, source.text);
        if diagnostics.iter().any(Diagnostic::is_error) {
            checked.keep_only_tokens_found();
        }
        diagnostics.extend(checked.diagnostics);
        Ok(Reading { program: Box::new(MimProgram { file, flow: checked.flow }), diagnostics, incomplete })
    }

    fn second_module(&self, text: &str, lines: &[Line], _: Option<&[Finding]>) -> Option<usize> {
        second_module(text, lines)
    }
}

struct MimProgram {
    file: File,
    flow: Flow,
}

impl Program for MimProgram {
    /// One term may be many values, one for each of its uses.
    fn mark_divergence(
        &mut self,
        _: &Source,
        _: usize,
        _: &llvm::Module,
        _: &UniformityInfo,
    ) -> Option<UniformityView> {
        None
    }

    fn lower(&mut self, source: &Source, demand: &Demand) -> Lowering {
        if demand.is_broken {
            return Lowering::default();
        }
        let Lowered { module, mut notes, launches } = lower::lower(&self.file, source.text);
        if let Some(note) = notes.pop_if(|note| *note.rule == lower::rules::NO_LAUNCH) {
            return Lowering { notes: vec![(Stage::Llvm, note)], ..Lowering::default() };
        }
        let translation = Translation { module, gaps: notes, host_launches: launches, ..Translation::default() };
        Lowering { translations: vec![translation], picked: Some(0), ..Lowering::default() }
    }

    fn stage_for(&self, wanted: Stage) -> Result<Stage, Blocked> {
        if wanted == Stage::Input { Ok(wanted) } else { Err(Blocked::NotLowered) }
    }

    fn print(&self, source: &Source, _: Stage) -> (Printed, Option<Printed>) {
        (print(&self.file, source.text), None)
    }

    fn draw(&self, source: &Source, _: Stage, findings: &[Finding], request: &GraphRequest) -> Option<GraphView> {
        diagram::graph_view(&self.flow, source.lines(), findings, request)
    }
}

/// Whether the text starts as LLVM IR does and no Mim can.
fn starts_as_llvm(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    // In Mim `;` starts no comment, so a declaration may follow it.
    let is_mim = Language::Mim.profile().starts_line;
    let is_comment = |line: &str| line.strip_prefix(';').is_some_and(|rest| !is_mim(rest.trim_start()));
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//") && !is_comment(line));
    first.is_some_and(|first| Language::of_line(first) == Some(Language::Llvm) && !first.starts_with(';'))
}

/// Names may be defined again in Mim. What shows a second file is an import that is repeated where none may stand.
fn second_module(text: &str, lines: &[Line]) -> Option<usize> {
    let is_import = |line: &Line| ["plugin ", "import "].iter().any(|word| line.code.starts_with(word));
    let first = lines.iter().position(|line| line.has_code() && !is_import(line))?;
    let second = (first..lines.len()).find(|&index| is_import(&lines[index]))?;
    let is_marked = lines[first..second].iter().any(Line::is_split_file_marker);
    let imported: HashSet<&str> = lines[..first].iter().map(|line| line.code.trim_end()).collect();
    let mut imports = lines[second..].iter().take_while(|line| is_import(line));
    let is_repeated = imports.any(|line| imported.contains(line.code.trim_end()));
    if !is_marked && !is_repeated {
        return None;
    }
    let faults = crate::parse(text).diagnostics;
    faults.iter().any(|fault| fault.is_error() && lines[second].span.contains(fault.primary.span)).then_some(second)
}
