//! MLIR: its data model, reader, verifier, printer and lowerings.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod diagram;
mod directives;
mod dumps;
mod frontend;
mod gpu_op;
mod help;
pub mod ir;
mod lower;
mod parse;
mod print;
mod rules;
pub mod table;
mod target;
mod translate;
mod units;
mod verify;

pub use dumps::dump_reader;
pub use frontend::Mlir;
pub use help::OPS as GLOSSARY;
pub use parse::{Parsed, parse};
pub use print::print;
pub use verify::verify;

warplens_base::rule_sets!(pub of rules, lower::rules, target::rules);
