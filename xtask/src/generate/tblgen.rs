//! Reads LLVM's installed `.td` files.

use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;

/// Every record of a file under LLVM's include folder, by name.
pub fn records(file: &str) -> Result<Value> {
    let bin = tools::llvm::bin()?;
    let include = bin.join("../include");
    ensure!(include.join(file).exists(), "{file} is not in {}: install LLVM 22's headers", include.display());
    let mut tblgen = Command::new(bin.join("llvm-tblgen"));
    let output = tblgen.arg("--dump-json").arg("-I").arg(&include).arg(include.join(file)).output();
    let output = output.context("could not run llvm-tblgen")?;
    ensure!(output.status.success(), "llvm-tblgen failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}
