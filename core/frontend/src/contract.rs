//! What a language has to give, and what it may give.

use crate::{Demand, Line, Lowering, Source};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_analysis::uniformity::UniformityInfo;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Rule, Span};
use warplens_debug_info::DebugInfo;
use warplens_gpu::target::{Matrix, PtxVersion};
use warplens_llvm::ir::Module;
use warplens_protocol::report::uniformity::UniformityView;
use warplens_protocol::report::{Blocked, Counts, Finding, FunctionOutline, GraphView};
use warplens_protocol::request::{GraphRequest, Stage};

/// An input language.
pub trait Frontend {
    /// Parses the text, however broken, and checks it by the language's own rules. The error says that the text is in
    /// another language, or is not enough of a module to be checked.
    fn read(&self, source: &Source) -> Result<Reading, Box<Diagnostic>>;

    /// Where a second module starts, if several were pasted as one text and they clash. `lines` are those that are not
    /// blank. `findings` are those of this very text, if it has been checked.
    fn second_module(&self, _text: &str, _lines: &[Line], _findings: Option<&[Finding]>) -> Option<usize> {
        None
    }
}

/// A text that has been read.
pub struct Reading {
    /// What was understood.
    pub program: Box<dyn Program>,
    /// In any order.
    pub diagnostics: Vec<Diagnostic>,
    /// Some of the text was skipped. One of the diagnostics is then an error.
    pub incomplete: bool,
}

/// A language's IR. Only [`Program::lower`] must be written: with nothing else, the text is outlined, held to the chip,
/// specialized, run and emitted as the LLVM IR that it gives. To list or draw the input itself takes
/// [`Program::stage_for`] with [`Program::print`], or [`Program::draw`].
///
/// A stage that these methods take is one of the language's own, which its `Profile` lists.
pub trait Program {
    /// Holds the text to its chips and to NVVM's address spaces, in the language's own words. Without this the middle
    /// checks the LLVM IR.
    fn check_targets(&self, _source: &Source, _wants_matrix: bool) -> Option<TargetCheck> {
        None
    }

    /// Goes through the language's own stages and on to LLVM IR, whose spans point into the text. It is called once.
    fn lower(&mut self, source: &Source, demand: &Demand) -> Lowering;

    /// Whether the language has a way to obey one of the middle's rules. If not, that is never reported.
    fn can_obey(&self, _rule: &Rule) -> bool {
        true
    }

    /// Puts what differs between the threads of a translation onto the text, and keeps that for [`Program::draw`].
    /// `index` is into [`Lowering::translations`]. By default the text is taken to hold the LLVM IR itself.
    fn mark_divergence(
        &mut self,
        source: &Source,
        _index: usize,
        _module: &Module,
        uniformity: &UniformityInfo,
    ) -> Option<UniformityView> {
        Some(uniformity.view(source.text, source.lines(), None))
    }

    /// The functions with their parameters, if they are not those of the LLVM IR.
    fn outline(&self, _source: &Source) -> Option<Vec<FunctionOutline>> {
        None
    }

    /// Whether the picked module has no function of this name even as it is written, so that no gap in its translation
    /// is to blame.
    fn lacks_function(&self, _name: &str) -> bool {
        false
    }

    /// The stage to show for one that was asked for: itself, or the last before it that changed something. For a stage of
    /// LLVM IR that is the last of its own, which is drawn if the translation failed.
    fn stage_for(&self, _wanted: Stage) -> Result<Stage, Blocked> {
        Err(Blocked::NotLowered)
    }

    /// A stage that [`Program::stage_for`] gave, and the one before it, to tell what changed.
    fn print(&self, _source: &Source, _stage: Stage) -> (Printed, Option<Printed>) {
        (Printed::default(), None)
    }

    /// The size of each stage that was reached and changed something. `left_out` are the places of the names of the
    /// functions that do not count, in the order of the text.
    fn counts(&self, _left_out: &[Span]) -> Vec<(Stage, Counts)> {
        Vec::new()
    }

    /// The input, even if it is broken, or a stage that [`Program::stage_for`] gave. `findings` are in the order of the
    /// text. There is no view if there is no function.
    fn draw(
        &self,
        _source: &Source,
        _stage: Stage,
        _findings: &[Finding],
        _request: &GraphRequest,
    ) -> Option<GraphView> {
        None
    }

    /// What LLVM IR calls the function that a graph of the input names. Absent if that graph is not of a function,
    /// as Mim's may be, and then no later stage is drawn.
    fn llvm_name(&self, _drawn: &str) -> Option<String> {
        None
    }

    /// The LLVM IR, for a language that has it as soon as it is read. It is asked for before [`Program::lower`].
    fn module(&self) -> Option<&Module> {
        None
    }

    /// What the text says of its source, if that is not in the `!dbg` of [`Program::module`]. It is called once.
    fn debug_info(&mut self) -> Option<DebugInfo> {
        None
    }
}

/// What [`Program::check_targets`] found.
#[derive(Default)]
pub struct TargetCheck {
    /// With the faults in the options' own chip and version.
    pub diagnostics: Vec<Diagnostic>,
    /// The chips that the text names, each once, in its order.
    pub own_chips: Vec<String>,
    /// The highest version that any of the code was held to.
    pub ptx: Option<PtxVersion>,
    /// Absent if it was not asked for, or if all the code is for other targets.
    pub matrix: Option<Matrix>,
}
