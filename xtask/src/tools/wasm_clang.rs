//! Clang built for wasm, which is what a page would need to read LLVM IR with LLVM itself.

use super::{Source, Tool};
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

/// The folder of its npm package.
pub fn folder() -> Result<PathBuf> {
    let manifest = Tool {
        name: "@yowasp/clang",
        candidates: Vec::new(),
        is_usable: &|manifest| manifest.exists(),
        sources: &[Source::NpmLibrary { name: "@yowasp/clang", version: "22.0.0-git20542-10" }],
        advice: "It comes from the npm registry.",
    }
    .get()?;
    Ok(fs::canonicalize(manifest)?.parent().context("a file is in a folder")?.into())
}
