//! LLVM IR: its data model, reader, verifier and printer.

pub mod chips;
pub mod intrinsics;
pub mod ir;
mod parse;
mod print;
pub mod rules;
pub mod specialize;
mod typing;
mod verify;

pub use parse::{Parsed, parse};
pub use print::{Printed, print};
pub use verify::verify;
