//! What `warplens_core::analyze` answers. Field names are part of the JSON that programs read.

pub mod comparison;
pub mod emission;
pub mod host;
mod locations;
pub mod passes;
pub mod program;
pub mod run;
mod source;
pub mod uniformity;
mod view;

use crate::Feature;
use crate::request::{Options, Stage};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};
pub use source::{SourceLink, SourcePlace, SymbolName, file_name};
pub use view::{Blocked, View};
use warplens_base::diagnostic::{Diagnostic, Family, Fix, Label, LineIndex, Location, Rule, Severity, on_one_line};
use warplens_base::sorting::Sorting;
pub use warplens_gpu::target::{ChipLimit, ChipMatrix, ChipRow, ChipSupport, OperationRow, ResourceTable, UseRow};

/// The answer to one request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Report {
    /// The options in force: the request's, over those of the text's own comment.
    pub options: Options,
    /// The PTX version that the chip was checked with: the one given, else the lowest that works.
    pub ptx: Option<String>,
    /// The chips that the IR itself names, each once, as `"target-cpu"` does. `Options::chip` overrides them.
    #[serde(default)]
    pub own_chips: Vec<String>,
    /// The module of MLIR that was picked for translation, as [`Options::module`] would name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// What is wrong with the text under its options. They are the same whichever views were asked for, unless a run
    /// asks for only its own. In the order of the text, except that `syntax/pasted` comes first.
    pub diagnostics: Vec<Finding>,
    /// What making the views found: the faults of a run, what a lowering left, what the back end refused.
    pub view_findings: Vec<Finding>,
    /// Some of the text could not be read, so the views may lack parts of it.
    pub incomplete: bool,
    /// This build lacks a feature that the request needs, so nothing was checked. One that has it can be asked instead.
    pub missing: Option<Feature>,
    /// Those with a body, if the outline was asked for.
    pub functions: Vec<FunctionOutline>,
    /// A stage that was not reached is listed as the last of the language's own that was, where it has such.
    pub lowered: View<Listing>,
    /// In place of `lowered` for PTX, if the request says so.
    pub emission: View<emission::Emission>,
    /// The stages that ran, in order, if a listing was asked for and nothing stopped it.
    pub stages: Vec<StageSummary>,
    /// One entry for each thing that specialization put in place.
    pub trace: Vec<TraceEntry>,
    /// A stage that was not reached is drawn as the last one that was.
    pub graph: View<GraphView>,
    /// Which chips take each operation.
    pub chips: View<ChipMatrix>,
    /// What the kernels take of each resource, if that was asked for and `chips` is ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ResourceTable>,
    /// Present if the text is the output of `-print-after-all` or the like. The views are then of one pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<passes::PassList>,
    /// Tokens for the functions that have none.
    pub inference: View<Inference>,
    /// What the simulator did.
    pub run: View<run::RunView>,
    /// Whether the text does what an earlier version did.
    #[serde(default)]
    pub comparison: View<comparison::Comparison>,
    /// What differs between threads.
    pub uniformity: View<uniformity::UniformityView>,
}

impl Report {
    /// Those of the text and those of the views together, in the order of the text.
    pub fn findings(&self) -> Vec<Finding> {
        let mut all = [&self.diagnostics[..], &self.view_findings].concat();
        all.order_by_key(|finding| (!finding.is(&crate::rules::PASTED), finding.family().rank(finding.location.bytes)));
        all
    }

    /// A function for people, by its exact name. Its name in the source is known if the outline was asked for.
    pub fn shown_name(&self, name: &str) -> String {
        FunctionOutline::shown_name_among(&self.functions, name)
    }

    /// In the text, or in making a view.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().chain(&self.view_findings).any(Finding::is_error)
    }

    /// For a text that was analysed in spite of an error: no file is made of it until it is mended.
    pub fn withhold_listings(&mut self) {
        let reason = if self.incomplete { Blocked::Unreadable } else { Blocked::Errors };
        self.lowered.block(reason);
        self.emission.block(reason);
        self.stages.clear();
    }
}

impl Finding {
    /// With the severity of its rule.
    pub fn new(diagnostic: Diagnostic, lines: &LineIndex) -> Self {
        let place = |label: Label| Place { location: lines.locate(label.span), text: label.text, source: None };
        let related = |label: Label| place(Label { text: on_one_line(label.text), ..label });
        let repair =
            |fix: Fix| Repair { title: on_one_line(fix.title), edits: fix.edits.into_iter().map(place).collect() };
        Self {
            severity: diagnostic.rule.severity,
            code: diagnostic.rule.code.into(),
            message: on_one_line(diagnostic.message),
            location: lines.locate(diagnostic.primary.span),
            label: on_one_line(diagnostic.primary.text),
            related: diagnostic.related.into_iter().map(related).collect(),
            help: diagnostic.help.map(on_one_line),
            fix: diagnostic.fix.map(repair),
            specialization: None,
            source: None,
            names: Vec::new(),
        }
    }

    /// Whether it is of this rule.
    pub fn is(&self, rule: &Rule) -> bool {
        self.code == rule.code
    }

    /// By its rule, or because the options deny it.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// That of its rule.
    pub fn family(&self) -> Family {
        Family::of(&self.code)
    }

    /// The fault lies in a value or a size that was given, and not in the code.
    pub fn is_bad_value(&self) -> bool {
        crate::rules::BAD_VALUES.iter().any(|rule| self.is(rule))
    }
}

/// A diagnostic, with its places as lines and columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Finding {
    /// That of its rule, unless the options deny it.
    pub severity: Severity,
    /// As in `ir/dominance`. It never changes.
    pub code: String,
    /// Names and bits of IR are in backticks, here and in labels and help.
    pub message: String,
    /// The guilty place.
    #[serde(flatten)]
    pub location: Location,
    /// Words for the guilty place. May be empty.
    pub label: String,
    /// The other places involved.
    pub related: Vec<Place>,
    /// What to do about it.
    pub help: Option<String>,
    /// Present where the repair is mechanical.
    pub fix: Option<Repair>,
    /// The index of the entry in `Report::options.specialize` that this is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub specialization: Option<usize>,
    /// Where the guilty place was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
    /// The exact symbols behind the source's names in its words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<SymbolName>,
}

/// A range of the text, with words for it or text to put there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Place {
    /// Empty for an insertion.
    #[serde(flatten)]
    pub location: Location,
    /// A label, or a replacement.
    pub text: String,
    /// Where a related place was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
}

/// Edits that are applied together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Repair {
    /// For its button.
    pub title: String,
    /// Each location is replaced by its text.
    pub edits: Vec<Place>,
}

impl Repair {
    /// For a repair of this text that was made in the same process, with its edits in order.
    pub fn applied_to(&self, text: &str) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for Place { location, text: new, .. } in &self.edits {
            edited.extend([&text[copied..location.bytes.range().start], new]);
            copied = location.bytes.range().end;
        }
        edited + &text[copied..]
    }
}

/// Tokens for functions that have convergent calls and no tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Inference {
    /// Absent if no function gets any.
    pub repair: Option<Repair>,
    /// Those that do, without their sigils.
    pub functions: Vec<String>,
    /// The functions that need tokens and get none.
    pub refusals: Vec<Refusal>,
}

/// Why a function gets no tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Refusal {
    /// Without its sigil.
    pub function: String,
    /// A clause such as "it has errors", at the place of its cause.
    pub reason: Place,
}

/// A function with a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct FunctionOutline {
    /// Without its sigil.
    pub name: String,
    /// Demangled, and with its parameters if another function has the same. Of a kernel that was outlined, its launch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// Demangled, with its parameters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// A host can launch it.
    pub is_kernel: bool,
    /// The whole definition.
    pub location: Location,
    /// As the source has them, so a memref is one.
    pub parameters: Vec<ParameterOutline>,
}

impl FunctionOutline {
    /// For people: as in the source, or else with its sigil.
    pub fn shown_name(&self) -> String {
        self.source_name.clone().unwrap_or_else(|| format!("@{}", self.name))
    }

    /// The same for the one that has this exact name, or that would.
    pub fn shown_name_among(functions: &[Self], name: &str) -> String {
        functions.iter().find(|function| function.name == name).map_or_else(|| format!("@{name}"), Self::shown_name)
    }

    /// Whether an option may mean this function. It may mean others too.
    pub fn answers_to(&self, typed: &str) -> bool {
        let typed = typed.trim().trim_start_matches('@');
        // Compiler Explorer gives names that are demangled already.
        self.name == typed || source::is_short_for(typed, self.signature.as_ref().unwrap_or(&self.name))
    }

    /// Those that an option may mean. A whole name goes before a shortened one, and then a kernel before any other.
    pub fn all_named<'a>(functions: &'a [Self], typed: &str) -> Vec<&'a Self> {
        let typed = typed.trim().trim_start_matches('@');
        let rank = |it: &Self| (it.name == typed, it.source_name.as_deref() == Some(typed), it.is_kernel);
        let mut named: Vec<&Self> = functions.iter().filter(|function| function.answers_to(typed)).collect();
        let best = named.iter().map(|function| rank(function)).max();
        named.retain(|function| Some(rank(function)) == best);
        named
    }

    /// Of the parameter that an option gives by its position, by its name, or else by its name in the source.
    pub fn position_of(&self, typed: &str) -> Option<usize> {
        if let Ok(position) = typed.parse() {
            return (position < self.parameters.len()).then_some(position);
        }
        let in_source = || self.parameters.iter().position(|it| it.source_name.as_deref() == Some(typed));
        self.parameters.iter().position(|it| it.name == typed.trim_start_matches('%')).or_else(in_source)
    }
}

impl ParameterOutline {
    /// For people: as in the source, or else with its sigil.
    pub fn shown_name(&self) -> String {
        self.source_name.clone().unwrap_or_else(|| format!("%{}", self.name))
    }
}

/// A parameter, and what can be typed for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct ParameterOutline {
    /// Without its sigil.
    pub name: String,
    /// What debug info calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// As the language prints it.
    #[serde(rename = "type")]
    pub type_name: String,
    /// A value that would fit, to show in an empty field. Absent if the parameter cannot be specialized.
    pub example: Option<String>,
    /// Decides which field the page shows.
    pub takes: ValueKind,
    /// The source marks it for a JIT, with `annotate("jit", …)` or a marker call.
    pub is_marked: bool,
    /// Of its declaration.
    pub location: Location,
}

/// What can be typed for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "lowercase")]
pub enum ValueKind {
    /// `true` or `false`.
    Bool,
    /// Decimal or hexadecimal.
    Integer,
    /// As in `1.5`.
    Float,
    /// An address, or a list or `bytes[…]` for it to point to.
    Pointer,
    /// A list of exactly the type's length.
    List,
    /// The parameter cannot be specialized.
    Nothing,
}

/// The size of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct StageSummary {
    /// Never [`Stage::Llvm`].
    pub stage: Stage,
    /// Of the functions that the specialization is about.
    #[serde(flatten)]
    pub counts: Counts,
}

/// Over all functions. Debug info does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Counts {
    /// Or ops, for MLIR.
    pub instructions: u32,
    /// Those that have a choice of targets.
    pub branches: u32,
    /// With those of nested regions.
    pub blocks: u32,
}

/// One thing that specialization put in place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct TraceEntry {
    /// Without its sigil.
    pub function: String,
    /// Of the parameter, from 0. Absent for what a launch size changed.
    pub position: Option<usize>,
    /// What was replaced, as in `%n` or `blockDim.x`.
    pub subject: String,
    /// As LLVM IR, with its type.
    pub value: String,
}

/// Printed IR, with the way back from each line to the user's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Listing {
    /// Which one this is: never [`Stage::Llvm`].
    pub stage: Stage,
    /// Each line ends in a line feed.
    pub text: String,
    /// One for each line of `text`.
    pub lines: Vec<ListingLine>,
    /// The lines of the stage before that this one lacks, in order.
    pub removed: Vec<RemovedLine>,
}

/// A line of the stage before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct RemovedLine {
    /// In a diff it stands just above the line of this index in `Listing::lines`, or at the end.
    pub above: u32,
    /// Without its end.
    pub text: String,
    /// Absent if it came of no line of the text.
    pub source_line: Option<u32>,
}

/// What is known of one line of a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct ListingLine {
    /// Absent if it came of no line of the text.
    pub source_line: Option<u32>,
    /// The stage before does not have this line.
    pub changed: bool,
}

/// The graph, in the forms that were asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct GraphView {
    /// The function that is drawn.
    pub function: String,
    /// The stage that is drawn: never [`Stage::Llvm`].
    pub stage: Stage,
    /// A whole document, which needs no styles.
    pub svg: Option<String>,
    /// For Graphviz.
    pub dot: Option<String>,
    /// Of every function, and not only the one that is drawn.
    pub structure: Vec<FunctionStructure>,
}

/// The graph of one function, as data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct FunctionStructure {
    /// Without its sigil.
    pub name: String,
    /// In the order of the text.
    pub blocks: Vec<BlockStructure>,
    /// Nested cycles are listed flat, parents first.
    pub cycles: Vec<CycleStructure>,
    /// The parameters and results that may differ within a warp, without sigils. Absent if that was not worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub divergent_values: Option<Vec<String>>,
    /// `host` or `device`, for Mim as it is written. That has steps in place of blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// For Mim as it is written, in the order of the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepStructure>,
}

/// Something that takes or gives memory tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct StepStructure {
    /// `entry`, `operation`, `call`, `launch` or `return`.
    pub kind: String,
    /// As its row in the picture has it.
    pub text: String,
    /// Where it starts.
    pub line: u32,
    /// The function that is called or launched, if it is one of those listed.
    pub target: Option<String>,
    /// The tokens that go in.
    pub takes: Vec<TokenStructure>,
    /// The tokens that come out.
    pub gives: Vec<TokenStructure>,
}

/// A memory token of Mim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct TokenStructure {
    /// May be empty.
    pub name: String,
    /// The address space. Absent if it is not a literal.
    pub space: Option<u32>,
    /// It must not be here.
    pub offending: bool,
}

/// A basic block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct BlockStructure {
    /// Without its sigil.
    pub name: String,
    /// Where it starts.
    pub line: u32,
    /// By their names.
    pub successors: Vec<String>,
}

/// A cycle, as LLVM's `CycleInfo` finds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct CycleStructure {
    /// The entry that a depth-first search reaches first.
    pub header: String,
    /// With those of nested cycles.
    pub blocks: Vec<String>,
    /// The blocks that can be reached from outside it.
    pub entries: Vec<String>,
    /// It has one entry.
    pub reducible: bool,
}
