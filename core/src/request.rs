//! What a caller asks of [`analyze`](crate::analyze).

use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub options: Options,
    pub views: Views,
}

/// Each of these overrides the same option in the text's own `warplens:` comment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub language: Option<Language>,
    /// As in `sm_90a`.
    pub chip: Option<String>,
    /// As in `8.0`.
    pub ptx: Option<String>,
    /// Codes, or families such as `convergence/`, to report as errors.
    pub deny: Vec<String>,
    pub specialize: Vec<Specialization>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Llvm,
    Mlir,
    Mim,
}

/// A value for one parameter, all as typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Specialization {
    pub function: String,
    /// A position from 0, or a name.
    pub parameter: String,
    pub value: String,
}

/// Diagnostics are always computed; these only when asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Views {
    /// The defined functions and their parameters.
    pub outline: bool,
    pub lowered: Option<Stage>,
    pub graph: Option<GraphRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The parsed IR, printed again.
    Input,
    /// LLVM IR, after specialization.
    Llvm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphRequest {
    /// The function to draw, without its sigil. If it is absent or gone, the most interesting one is drawn.
    pub function: Option<String>,
    pub svg: bool,
    pub dot: bool,
    /// The blocks and cycles of every function, as data.
    pub structure: bool,
}
