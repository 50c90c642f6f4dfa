//! Mim, the language of MimIR: its syntax, the check of memory tokens, and the lowering of kernels.

pub mod ast;
pub mod flow;
mod parse;
pub mod plugins;

pub use parse::{Parsed, parse};
