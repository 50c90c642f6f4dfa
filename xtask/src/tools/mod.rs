//! Finds the programs that the tasks need.

pub mod llvm;
