//! The contract between an input language and the rest of Warplens.
//!
//! A [`Frontend`] reads text into a [`Program`], which lowers itself to LLVM IR. The middle does the rest, in the same
//! way for every language. [`graph`], [`help`] and [`dumps`] are what the languages share of their drawing, their editor
//! help, and their reading of a tool's log.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod contract;
pub mod dumps;
pub mod graph;
pub mod help;
mod line;
mod lowering;
mod source;

pub use contract::{Frontend, Program, Reading, TargetCheck};
pub use line::{Line, start_within_clash};
pub use lowering::{Demand, Lowering, Translation};
pub use source::Source;
