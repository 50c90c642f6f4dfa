//! Mim, the language of MimIR: its syntax, the check of memory tokens, and the lowering of kernels.

pub mod ast;
pub mod check;
mod diagram;
pub mod flow;
pub mod lower;
pub(crate) mod parse;
pub mod plugins;
mod print;

pub use check::{Checked, check};
pub use diagram::graph_view;
pub use parse::{Parsed, parse};
pub use print::print;
