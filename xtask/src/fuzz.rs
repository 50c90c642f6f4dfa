//! Runs a target of `fuzz/`, with a corpus that starts from the project's own cases.

use crate::paths;
use crate::shell::{command, run};
use crate::tools::cargo_fuzz;
use anyhow::Result;
use clap::ValueEnum;
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};

/// Longer input is slower, and seldom finds more.
const MAX_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Llvm,
    Mlir,
    Mim,
    Ptx,
    Mir,
    Pipeline,
    Link,
}

impl Target {
    fn name(self) -> &'static str {
        ["llvm", "mlir", "mim", "ptx", "mir", "pipeline", "link"][self as usize]
    }

    fn starts_from(self, file: &Path) -> bool {
        let extensions: &[&str] = match self {
            Self::Llvm => &["ll"],
            Self::Mlir => &["mlir"],
            Self::Mim => &["mim"],
            Self::Ptx => &["ptx"],
            Self::Mir => &["mir"],
            Self::Pipeline => &["ll", "mlir", "mim", "ptx", "mir"],
            Self::Link => &["json", "txt"],
        };
        extensions.iter().any(|&wanted| file.extension().is_some_and(|extension| extension == wanted))
    }
}

pub fn fuzz(target: Target, minutes: u32) -> Result<()> {
    let folder = paths::root().join("target/fuzz");
    let [corpus, found] = ["corpus", "found"].map(|kind| folder.join(kind).join(target.name()));
    fs::create_dir_all(&found)?;
    seed(target, &corpus)?;
    // The core has no unsafe code, so a sanitizer would add nothing but the need for a nightly Rust.
    let mut fuzzer = command(cargo_fuzz::program()?, &["run", "--sanitizer", "none", "--codegen-units", "16"]);
    fuzzer.arg("--target-dir").arg(&folder).arg(target.name()).arg(corpus).env("CARGO_PROFILE_RELEASE_LTO", "off");
    fuzzer.args(["--", "-timeout=10", &format!("-max_len={MAX_BYTES}"), &format!("-max_total_time={}", minutes * 60)]);
    run(fuzzer.arg(format!("-artifact_prefix={}/", found.display())))
}

fn seed(target: Target, corpus: &Path) -> Result<()> {
    fs::create_dir_all(corpus)?;
    let between_modules = Regex::new("(?m)^(;|//) -----\n")?;
    let mut files = Vec::new();
    for folder in ["tests/files", "tests/browser", "static/examples", "fuzz/kept"] {
        list(&paths::root().join(folder), &mut files)?;
    }
    for (number, file) in files.iter().filter(|file| target.starts_from(file)).enumerate() {
        for (part, text) in between_modules.split(&String::from_utf8_lossy(&fs::read(file)?)).enumerate() {
            fs::write(corpus.join(format!("seed-{number}-{part}")), text)?;
        }
    }
    Ok(())
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            inner if inner.is_dir() => list(&inner, files)?,
            file => files.push(file),
        }
    }
    Ok(())
}
