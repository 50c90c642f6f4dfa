//! LLVM IR: its data model, builder, reader, verifier and printer.
//!
//! Start at [`ir`]. A [`Module`](ir::Module) comes from text by [`parse()`], or from a front end by [`build`].
//! [`verify()`] checks it, and [`print()`] gives text again.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod build;
pub mod gpu_op;
pub mod intrinsics;
pub mod ir;
pub mod math;
pub mod parse;
mod print;
pub mod reflect;
pub mod rules;
pub mod slots;
pub mod typing;
mod verify;

pub use parse::{Parsed, parse};
pub use print::print;
pub use verify::verify;
