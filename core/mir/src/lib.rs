//! LLVM's Machine IR, in `.mir` files and in llc's dumps. Only its blocks and its convergence tokens are understood.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod complaints;
mod diagram;
mod dumps;
mod frontend;
mod help;
mod ir;
mod opcodes;
mod read;
mod rules;
mod tokens;
mod wording;

pub use dumps::dump_reader;
pub use frontend::Mir;

warplens_base::rule_sets!(pub of rules);
