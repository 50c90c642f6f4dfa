//! LLVM IR: its data model, reader, verifier and printer.

pub mod ir;
pub mod rules;
