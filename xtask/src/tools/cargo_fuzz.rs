//! The command that builds and runs the targets of `fuzz/`.

use super::{Source, Tool, on_path};
use crate::shell::has_version;
use anyhow::Result;
use std::path::PathBuf;

pub fn program() -> Result<PathBuf> {
    Tool {
        name: "cargo-fuzz",
        candidates: on_path("cargo-fuzz"),
        is_usable: &|program| has_version(program, "cargo-fuzz 0.13."),
        sources: &[Source::Cargo { package: "cargo-fuzz", version: "0.13.1", program: "cargo-fuzz" }],
        advice: "Install cargo-fuzz 0.13.",
    }
    .get()
}
