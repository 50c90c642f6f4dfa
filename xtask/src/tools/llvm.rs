//! LLVM 22, the reference for the differential tests and the source of the generated tables.

use crate::paths;
use anyhow::{Context, Result};
use std::path::PathBuf;

/// The folder with `opt`, `llc` and `llvm-tblgen`. Headers and `.td` files are in `../include`.
pub fn bin() -> Result<PathBuf> {
    let chosen = std::env::var_os("LLVM_BIN").map(PathBuf::from);
    let usual = [paths::cache()?.join("llvm/bin"), PathBuf::from("/usr/lib/llvm-22/bin")];
    let found = chosen.into_iter().chain(usual).find(|folder| folder.join("opt").exists());
    found.context("LLVM 22 was not found: set LLVM_BIN to the folder with its `opt`")
}
