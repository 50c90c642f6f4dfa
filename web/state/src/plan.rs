//! What to ask the checker. That depends on the user's choices, and on what the last report said of the text.

use crate::layers::Layers;
use crate::results::Shared;
use warplens_base::diagnostic::{Family, Severity};
use warplens_protocol::report::{Finding, FunctionOutline};
use warplens_protocol::request::{GraphRequest, InferFor, Language, Specialization, Stage, Views};
use warplens_protocol::{Options, Report, Request};
use warplens_stored::document::{Document, Side};

/// What is known of the text itself, whatever was asked. All but the layers are from the last report.
#[derive(Clone, Default, PartialEq)]
pub struct TextFacts {
    /// The one that was named, or else guessed.
    pub language: Language,
    /// While the text cannot be read in full, those that it had before.
    pub functions: Shared<Vec<FunctionOutline>>,
    /// Read from the text as it is now.
    pub layers: Layers,
    /// So is this. It matters only in CUDA.
    pub(crate) names_main: bool,
    /// Those of a value or a size that does not fit do not count.
    pub has_errors: bool,
    /// These stop folding, but not the stages before it.
    pub has_token_errors: bool,
}

impl TextFacts {
    pub(crate) fn learn(&mut self, report: &mut Report) {
        let functions = std::mem::take(&mut report.functions);
        let language = report.options.language.unwrap_or_default();
        if !report.incomplete || self.functions.is_empty() || language != self.language {
            self.functions = Shared::new(functions);
        }
        self.language = language;

        // Not those of the views: they depend on the plan, so a plan that went by them might never settle.
        let errors = || report.diagnostics.iter().filter(|finding| finding.is_error());
        self.has_errors = errors().any(|error| error.family() != Family::Specialize);
        self.has_token_errors = errors().any(|error| error.family() == Family::Convergence);
    }

    /// The one that the preset options ask to list. A second chip asks for PTX.
    pub(crate) fn stage(&self) -> Option<Stage> {
        let preset = &self.layers.preset;
        preset.to.or(preset.second_chip().map(|_| Stage::Ptx))
    }

    /// Whether the preset options give a launch, or the text makes its own.
    pub(crate) fn has_launch(&self) -> bool {
        !self.layers.preset.run.is_open() || self.is_program()
    }

    /// Whether it is CUDA with a `main`, which runs unless a kernel is picked.
    pub fn is_program(&self) -> bool {
        self.language == Language::Cuda && self.names_main && self.layers.preset.run.is_open()
    }

    /// Those of the functions that can be launched.
    pub fn kernels(&self) -> impl Iterator<Item = &FunctionOutline> {
        self.functions.iter().filter(|function| function.is_kernel)
    }
}

/// What the reader's choices come to.
pub struct Plan {
    /// Its options are the reader's alone, without the layers under them.
    pub(crate) request: Request,
    /// There is a value or a launch size to put in place.
    pub replaces: bool,
    /// Folding is switched on, though errors may stop it.
    pub folds: bool,
}

impl Plan {
    pub(crate) fn new(document: &Document, text: &TextFacts) -> Self {
        let preset = &text.layers.preset;
        let language = document.language().or(preset.language).unwrap_or(text.language);
        let mut options = chosen_options(document, text, language);
        let is_typed = options.specializes();
        let folds = document.fold.unwrap_or(is_typed || preset.fold == Some(true));
        options.fold =
            if folds && text.has_token_errors { Some(false) } else { document.fold.or(is_typed.then_some(true)) };
        let replaces = text.layers.in_force(options.clone(), &text.functions).specializes();
        let transforms = replaces || folds;

        // An emptied field may leave a stage that replaces nothing, which is not worth showing.
        let is_emptied = !transforms && !options.specialize.is_empty();
        let profile = language.profile();
        let or_base = |stage| match stage {
            _ if !profile.is_lowered() => Stage::Input,
            Stage::Replaced | Stage::Folded | Stage::Llvm if is_emptied => profile.base,
            _ => stage,
        };
        let listed = listed_stage(document, text);
        let is_after = match document.side {
            Some(side) => side == Side::After,
            None => transforms && !profile.has_boundary(),
        };
        // Faults are drawn in the input only.
        let drawn = if !is_after || transforms && text.has_errors {
            Stage::Input
        } else if listed.is_mlir_step() || listed == Stage::Translated {
            listed
        } else {
            or_base(Stage::Llvm)
        };
        let views = views(drawn_function(document, text), drawn, or_base(listed));
        Self { request: Request { options, views, ..Request::default() }, replaces, folds }
    }
}

/// The one that was picked, or else the first with a parameter that is marked for a JIT. Without either, the checker
/// picks one, which in a text with errors is one that has them.
fn drawn_function(document: &Document, text: &TextFacts) -> Option<String> {
    if document.function.is_some() || text.has_errors {
        return document.function.clone();
    }
    text.functions.iter().find(|function| has_marks(function)).map(|function| function.name.clone())
}

/// The stage to ask for: the one that was picked, else that of the preset options, else the last.
pub fn listed_stage(document: &Document, text: &TextFacts) -> Stage {
    document.stage().or(text.stage()).unwrap_or(Stage::Llvm)
}

fn views(function: Option<String>, drawn: Stage, listed: Stage) -> Views {
    let graph = GraphRequest { function, stage: Some(drawn), svg: true, ..GraphRequest::default() };
    Views {
        outline: true,
        lowered: Some(listed),
        emission: true,
        graph: Some(graph),
        chips: true,
        infer_tokens: Some(InferFor::Drawn),
        uniformity: true,
        ..Views::default()
    }
}

/// Without what was typed for a parameter or a kernel that the text no longer has.
fn chosen_options(document: &Document, text: &TextFacts, language: Language) -> Options {
    let specialize = document.values.iter().filter_map(|typed| {
        let (function, parameter) = (typed.function.clone(), typed.position_in(&text.functions)?.to_string());
        Some(Specialization { function, parameter, value: typed.value.trim().into() })
    });
    let [block, grid] = document.sizes_in(&text.functions).map(|sizes| sizes.as_deref().map(Into::into));
    // Only a lowering has a use for it. Elsewhere a change would restart a run for nothing.
    let acc_lookup = document.acc_lookup.as_deref().filter(|_| language.profile().has_lowering_steps());
    Options {
        specialize: specialize.collect(),
        block,
        grid,
        kernel: document.kernel.clone().filter(|name| text.kernels().any(|kernel| kernel.name == *name)),
        acc_lookup: acc_lookup.map(str::trim).filter(|name| !name.is_empty()).map(String::from),
        file_name: Some(document.name_in(language)).filter(|name| !name.is_empty()),
        compare: document.compare.as_deref().map(Into::into),
        ..document.target()
    }
}

/// Whether the source marks one of its parameters for a JIT.
pub fn has_marks(function: &FunctionOutline) -> bool {
    function.parameters.iter().any(|parameter| parameter.is_marked)
}

/// It is about the listing, and no fault of the text.
pub fn is_leftover(finding: &Finding) -> bool {
    finding.family() == Family::Lower && finding.severity == Severity::Note
}
