//! MLIR as the middle sees it: the stages that lower it, and its modules as LLVM IR.

mod divergence;
mod outline;
mod places;
mod several;
mod stages;
mod translations;

pub(crate) use outline::is_choice;

use crate::diagram::{self, DivergenceMarks};
use crate::rules::FOREIGN_OP;
use crate::target::{self, Overrides};
use crate::{Parsed, lower, parse, print, table, verify};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashSet;
use stages::Stages;
use translations::TranslatedUnit;
use warplens_analysis::uniformity::UniformityInfo;
use warplens_analysis::uniformity::rules::ASM_NOT_CONVERGENT;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Rule, Span, Work};
use warplens_debug_info::DebugInfo;
use warplens_frontend::{Demand, Frontend, Line, Lowering, Program, Reading, Source, TargetCheck};
use warplens_llvm::ir as llvm;
use warplens_protocol::language::first_word;
use warplens_protocol::report::uniformity::UniformityView;
use warplens_protocol::report::{Blocked, Counts, Finding, FunctionOutline, GraphView};
use warplens_protocol::request::{GraphRequest, Language, Stage};
use warplens_protocol::rules::LANGUAGE;

/// The language.
pub struct Mlir;

impl Frontend for Mlir {
    fn read(&self, source: &Source) -> Result<Reading, Box<Diagnostic>> {
        let Parsed { parts, mut diagnostics, mut incomplete } = parse(source.text);
        diagnostics.extend(parts.iter().flat_map(verify));
        diagnostics.extend(parts.iter().flat_map(|module| lower::check_host_data(module, source.text)));
        if let Some(doubt) = doubt_the_guess(source, &diagnostics) {
            diagnostics.push(doubt);
            incomplete = true;
        }
        let mut stages = Stages::new(parts);
        // This comes before the other stages, since options may name the kernels that it makes.
        if !diagnostics.iter().any(|each| each.blocks(Work::Lowering)) {
            stages.outline_kernels();
        }
        Ok(Reading { program: program_of(stages), diagnostics, incomplete })
    }

    fn second_module(&self, text: &str, lines: &[Line], findings: Option<&[Finding]>) -> Option<usize> {
        // The search verifies the text anew, which a mere typo should not cost.
        let is_clash = |finding: &Finding| several::CLASHES.iter().any(|rule| finding.is(rule));
        if findings.is_some_and(|findings| !findings.iter().any(is_clash)) {
            return None;
        }
        several::second_module(text, lines)
    }
}

/// Of code that has been checked, and is only to be shown.
pub(crate) fn reading_of(Parsed { parts, diagnostics, incomplete }: Parsed) -> Reading {
    Reading { program: program_of(Stages::new(parts)), diagnostics, incomplete }
}

fn program_of(stages: Stages) -> Box<dyn Program> {
    Box::new(MlirProgram { stages, translated: Vec::new(), picked: None, marks: DivergenceMarks::default() })
}

struct MlirProgram {
    stages: Stages,
    /// One for each translation that the middle was given.
    translated: Vec<TranslatedUnit>,
    /// Into `translated`.
    picked: Option<usize>,
    marks: DivergenceMarks,
}

impl Program for MlirProgram {
    fn check_targets(&self, source: &Source, wants_matrix: bool) -> Option<TargetCheck> {
        let overrides = Overrides { chip: source.chip(), ptx: source.ptx(), no_chip: source.options.is_chip_off() };
        Some(target::check(self.stages.written(), source.text, overrides, wants_matrix))
    }

    fn lower(&mut self, source: &Source, demand: &Demand) -> Lowering {
        if demand.is_broken { Lowering::default() } else { self.lower_and_translate(source, demand) }
    }

    /// `llvm.inline_asm` has no way to say that it is convergent.
    fn can_obey(&self, rule: &Rule) -> bool {
        *rule != ASM_NOT_CONVERGENT
    }

    fn mark_divergence(
        &mut self,
        source: &Source,
        index: usize,
        module: &llvm::Module,
        uniformity: &UniformityInfo,
    ) -> Option<UniformityView> {
        Some(divergence::mark(source, &self.stages, &self.translated[index], module, uniformity, &mut self.marks))
    }

    fn outline(&self, source: &Source) -> Option<Vec<FunctionOutline>> {
        let mut functions = diagram::functions(self.stages.outlined());
        // Outlining copies what a kernel calls. The text has each function once.
        let mut places = HashSet::new();
        functions.retain(|function| places.insert(function.module[function.op].span));
        let mut kernels = outline::names_of_launches(self.stages.written(), source.lines());
        let named = |function: diagram::Function| FunctionOutline {
            source_name: kernels.remove(&function.module[function.op].span),
            ..outline::of_function(function, source.lines())
        };
        Some(functions.into_iter().map(named).collect())
    }

    fn debug_info(&mut self) -> Option<DebugInfo> {
        Some(DebugInfo { places: places::read(self.stages.written()), ..DebugInfo::default() })
    }

    fn lacks_function(&self, name: &str) -> bool {
        self.picked.is_some_and(|index| !self.translated[index].id.of(self.stages.outlined()).defines(name))
    }

    fn stage_for(&self, wanted: Stage) -> Result<Stage, Blocked> {
        self.stages.standing_for(wanted).ok_or(Blocked::Errors)
    }

    fn print(&self, _: &Source, stage: Stage) -> (Printed, Option<Printed>) {
        (print(self.stages.at(stage)), self.stages.before(stage).map(print))
    }

    fn counts(&self, left_out: &[Span]) -> Vec<(Stage, Counts)> {
        self.stages.all().map(|(stage, parts)| (stage, outline::counts(parts, left_out))).collect()
    }

    fn draw(&self, source: &Source, stage: Stage, findings: &[Finding], request: &GraphRequest) -> Option<GraphView> {
        let unmarked = DivergenceMarks::default();
        let marks = if stage == Stage::Input { &self.marks } else { &unmarked };
        // The kernel of a `gpu.launch` can be drawn alone, as a run of it asks.
        let has_it = |parts| diagram::functions(parts).iter().any(|it| Some(&it.name) == request.function.as_ref());
        let is_outlined = stage == Stage::Input
            && self.stages.standing_for(Stage::Outlined) == Some(Stage::Outlined)
            && !has_it(self.stages.written())
            && has_it(self.stages.outlined());
        diagram::graph_view(
            self.stages.at(if is_outlined { Stage::Outlined } else { stage }),
            marks,
            source,
            findings,
            request,
        )
    }

    /// Of two functions with one name, the graph calls the second `f#2`.
    fn llvm_name(&self, drawn: &str) -> Option<String> {
        let name = drawn.split('#').next()?;
        Some(self.first_kernel_of(name).unwrap_or_else(|| name.into()))
    }
}

/// An error, if the text would pass only because it was taken for ops that are not known.
fn doubt_the_guess(source: &Source, diagnostics: &[Diagnostic]) -> Option<Diagnostic> {
    let unknown_op = diagnostics.iter().find(|each| *each.rule == FOREIGN_OP)?;
    if !source.is_language_guessed || source.text.lines().map(str::trim).any(is_surely_mlir) {
        return None;
    }
    let message = "this was taken for MLIR, but none of its ops is known: nothing was checked";
    let help = "If it is MLIR, put `// warplens: --language mlir` on its first line.";
    Some(Diagnostic::new(&LANGUAGE, unknown_op.primary.span, message).help(help))
}

/// Any word with a dot in it reads as an op of an unknown dialect. This asks for more than that.
fn is_surely_mlir(line: &str) -> bool {
    let (name, _) = first_word(line);
    let has_more = name.is_empty() || name == "module" || line.contains(" @") || table::has_dialect_of(name);
    (Language::Mlir.profile().starts_line)(line) && has_more
}
