//! What a caller asks of `warplens_core::analyze`.

pub use crate::language::Language;
pub use crate::options::{Launch, Options, Specialization};
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;
use serde::{Deserialize, Serialize};

/// Everything that an analysis depends on, beside the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(default)]
pub struct Request {
    /// They override those of the text's own comment.
    pub options: Options,
    /// What to work out beside the diagnostics.
    pub views: Views,
    /// What the values of a launch that start with `@` stand for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arrays: Vec<Array>,
    /// What Clang made of the text, if that is CUDA C++.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiled: Option<Compiled>,
}

/// Clang's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Compiled {
    /// The name that Clang knew the text by.
    pub file: String,
    /// LLVM IR. Empty if Clang failed.
    pub device: String,
    /// The same for the host, if it was compiled.
    pub host: Option<String>,
    /// The standard error of both.
    pub messages: String,
}

/// The contents of a buffer, as a file has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Array {
    /// Of the file. In the report of a run it is that of the parameter, without its sigil.
    pub name: String,
    /// As a list spells it.
    pub element_type: String,
    /// The last size varies fastest.
    pub shape: Vec<u64>,
    /// The elements, little-endian.
    pub bytes: Vec<u8>,
}

/// Diagnostics are always computed; these only when asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(default)]
pub struct Views {
    /// The defined functions and their parameters.
    pub outline: bool,
    /// The stage to list.
    pub lowered: Option<Stage>,
    /// Gives [`Stage::Ptx`] as an emission rather than as a listing. What stops it is then no diagnostic of the text.
    pub emission: bool,
    /// The convergence graph.
    pub graph: Option<GraphRequest>,
    /// Which chips take each operation.
    pub chips: bool,
    /// With `chips`, each kernel's use of each resource.
    pub resources: bool,
    /// An edit that adds convergence tokens.
    pub infer_tokens: Option<InferFor>,
    /// In a text of dumps, what the listing and the graph are of.
    pub pass: PassRequest,
    /// Marks on what differs between threads, with their causes.
    pub uniformity: bool,
    /// A run of the launch in [`Options::run`].
    pub run: Option<RunRequest>,
    /// Runs of the text and of an earlier version, on the launch in [`Options::run`] and on others where that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<CompareRequest>,
}

impl Views {
    /// Whether the text's own module is to be run.
    pub fn simulates(&self) -> bool {
        self.run.is_some() || self.compare.is_some()
    }
}

/// The text is the later version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct CompareRequest {
    /// What it is compared with.
    pub before: Before,
    /// Gives the first witnesses the steps of both sides.
    pub traces: bool,
}

/// The earlier version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Before {
    /// Another text, under the same options.
    Text {
        /// Its own comment fills in what the options and the later version's comment leave open.
        text: String,
        /// Without it, the language is guessed.
        language: Option<Language>,
        /// What Clang made of it, if it is CUDA C++.
        compiled: Option<Compiled>,
    },
    /// The text itself, specialized as the options say. The later version is that, folded.
    Folding,
    /// In a text of dumps, the code as the pass of [`Views::pass`] found it. The later version is that pass's result.
    Pass,
}

/// The functions to infer convergence tokens for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "lowercase")]
pub enum InferFor {
    /// Each one that has no tokens yet.
    All,
    /// The function in the graph.
    Drawn,
    /// Without its sigil.
    Named(String),
}

/// Picks one pass of a text of dumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(default)]
pub struct PassRequest {
    /// Into the report's list of passes.
    pub index: Option<usize>,
    /// Or else a line of the pass's header or result. With neither, the first pass that breaks or else changes the IR is shown.
    pub line: Option<u32>,
    /// Draw the function as the pass found it.
    pub before: bool,
    /// Also look for the passes that changed what a kernel does, or brought a warning of divergence. That runs the
    /// simulator, which is too slow for each keystroke. What it finds is among the report's `view_findings`.
    pub searches: bool,
}

/// What to record of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(default)]
pub struct RunRequest {
    /// In a whole program, the launch that is traced, counted from 0. Without it, that is the first.
    pub traced_launch: Option<u32>,
    /// The thread block whose steps are recorded, counted from 0 with x varying fastest.
    pub traced_block: Option<u32>,
    /// Ends the run just after the recorded step of this index, with a snapshot. Runs repeat exactly.
    /// If there is no such step, the snapshot has only the buffers, as the last block to run left them.
    pub pause_after: Option<u32>,
    /// Gives the arguments' buffers whole, to be saved.
    pub arrays: bool,
    /// Leaves out the report's diagnostics about functions that the kernel never calls.
    pub only_own_findings: bool,
}

/// A point on the way from the input to PTX. Each language has only some.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The parsed IR, printed again.
    #[default]
    Input,
    /// Mim's launched kernels, as LLVM IR.
    Kernels,
    /// With the values and launch sizes in place.
    Replaced,
    /// After folding.
    Folded,
    /// MLIR, with the body of each `gpu.launch` as a kernel.
    Outlined,
    /// MLIR, with `scf` as branches between blocks.
    ControlFlow,
    /// MLIR, with OpenACC's data directives as calls of its runtime.
    HostData,
    /// MLIR, with what can be lowered in the `llvm` dialect.
    LlvmDialect,
    /// One module of MLIR, as LLVM IR.
    Translated,
    /// PTX, as LLVM IR.
    Lifted,
    /// The last of the language's stages that the options ask for. One that does not run means this too. A stage of
    /// MLIR that changes nothing means the one before it.
    Llvm,
    /// [`Stage::Llvm`] as PTX for the chip. It runs only when it is listed, and is drawn as the stage before it.
    Ptx,
}

/// What to draw, and in which formats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(default)]
pub struct GraphRequest {
    /// The function to draw, without its sigil. If it is absent or gone, the most interesting one is drawn.
    pub function: Option<String>,
    /// The stage to draw. The input is drawn if this is absent, or if errors stop that stage.
    pub stage: Option<Stage>,
    /// The drawing, laid out.
    pub svg: bool,
    /// The drawing, for Graphviz to lay out.
    pub dot: bool,
    /// The blocks and cycles of every function, as data.
    pub structure: bool,
}

impl Stage {
    const NAMES: &[(Self, &str)] = &[
        (Self::Input, "input"),
        (Self::Kernels, "kernels"),
        (Self::Outlined, "outlined"),
        (Self::ControlFlow, "control-flow"),
        (Self::HostData, "host-data"),
        (Self::LlvmDialect, "llvm-dialect"),
        (Self::Translated, "translated"),
        (Self::Lifted, "lifted"),
        (Self::Replaced, "replaced"),
        (Self::Folded, "folded"),
        (Self::Llvm, "llvm"),
        (Self::Ptx, "ptx"),
    ];

    /// Whether it is a step of lowering MLIR that still gives MLIR.
    pub fn is_mlir_step(self) -> bool {
        matches!(self, Self::Outlined | Self::ControlFlow | Self::HostData | Self::LlvmDialect)
    }

    /// As in a comment's `--to`.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(stage, _)| stage == self).map_or("", |(_, name)| name)
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Self::NAMES.iter().map(|&(_, name)| name).collect::<Vec<_>>().join("`, `");
        let found = Self::NAMES.iter().find(|&&(_, known)| known == name);
        found.map(|&(stage, _)| stage).ok_or_else(|| alloc::format!("the stages are `{}`", names()))
    }
}
