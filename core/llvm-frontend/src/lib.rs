//! LLVM IR as an input language, and the dumps of LLVM's passes.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod diagram;
mod dumps;
mod frontend;
mod help;
mod in_cuda;
mod several;

pub use diagram::graph_view;
pub use dumps::dump_reader;
pub use frontend::Llvm;
