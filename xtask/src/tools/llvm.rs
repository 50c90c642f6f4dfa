//! LLVM 22, the reference for the differential tests and the source of the generated tables.

use super::{Source, Tool, chosen, on_path};
use crate::shell::has_version;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// The folder with `opt` and `llc`. Debian's also has `llvm-tblgen`, and with llvm-22-dev the headers in `../include`.
pub fn bin() -> Result<PathBuf> {
    let is_usable = |opt: &Path| has_version(opt, "LLVM version 22.");
    if let Some(folder) = chosen("LLVM_BIN", "a folder with LLVM 22's opt", |folder| is_usable(&folder.join("opt")))? {
        return Ok(folder);
    }
    let debian = "/usr/lib/llvm-22/bin/opt";
    let opt = Tool {
        name: "LLVM 22",
        candidates: [vec![debian.into()], on_path("opt-22"), on_path("opt")].concat(),
        is_usable: &is_usable,
        sources: &[
            Source::Conda { packages: &["llvm-tools=22"], program: "opt" },
            Source::Debian { package: "llvm-22", program: debian },
        ],
        advice: "Install micromamba, or install LLVM 22 and set LLVM_BIN to the folder with its `opt`.",
    }
    .get()?;
    // What is on PATH is often a link into the folder that has the other programs.
    let mut folder = fs::canonicalize(opt)?;
    folder.pop();
    Ok(folder)
}
