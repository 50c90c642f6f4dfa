//! A Rust that can build for the browser, and the programs that Trunk runs.

use super::{Source, Tool, on_path};
use crate::shell::{self, has_version, output};
use anyhow::{Context, Result};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Cargo, with the wasm target.
pub fn cargo(arguments: &[&str]) -> Result<Command> {
    let rustc = rustc()?;
    command_with(&rustc.with_file_name("cargo"), arguments, &[rustc])
}

/// Trunk, with all that it needs on its PATH.
pub fn trunk(arguments: &[&str]) -> Result<Command> {
    let rustc = rustc()?;
    let trunk = Tool {
        name: "Trunk",
        candidates: on_path("trunk"),
        is_usable: &|trunk| has_version(trunk, "trunk 0.21."),
        sources: &[
            Source::Conda { packages: &["trunk=0.21.14"], program: "trunk" },
            Source::Cargo { package: "trunk", version: "0.21.14", program: "trunk" },
        ],
        advice: "Install Trunk 0.21.",
    }
    .get()?;
    let wasm_opt = Tool {
        name: "wasm-opt",
        candidates: on_path("wasm-opt"),
        is_usable: &|wasm_opt| binaryen_version(wasm_opt).is_some_and(|version| version >= 121),
        sources: &[
            Source::Conda { packages: &["binaryen=121"], program: "wasm-opt" },
            Source::Npm { package: "binaryen@121", program: "wasm-opt" },
        ],
        advice: "Install Binaryen 121 or later.",
    }
    .get()?;
    let version = wasm_bindgen_version(include_str!("../../../Cargo.lock")).context("Cargo.lock lacks wasm-bindgen")?;
    let wasm_bindgen = Tool {
        name: "wasm-bindgen",
        candidates: on_path("wasm-bindgen"),
        is_usable: &|program| has_version(program, &format!("wasm-bindgen {version}")),
        sources: &[Source::Cargo { package: "wasm-bindgen-cli", version, program: "wasm-bindgen" }],
        advice: "Install the version of wasm-bindgen-cli that Cargo.lock has for wasm-bindgen.",
    }
    .get()?;
    command_with(&trunk, arguments, &[wasm_bindgen, wasm_opt, rustc])
}

fn rustc() -> Result<PathBuf> {
    let has_target = |rustc: &Path| {
        let libraries = output(&mut shell::command(rustc, &["--print", "target-libdir", "--target", TARGET]));
        libraries.is_some_and(|folder| Path::new(&folder).is_dir())
    };
    Tool {
        name: "Rust's wasm target",
        candidates: Vec::new(),
        is_usable: &has_target,
        sources: &[
            Source::Rustup { target: TARGET },
            Source::Conda { packages: &["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"], program: "rustc" },
        ],
        advice: "Install rustup or micromamba, or add the wasm32-unknown-unknown target to your Rust.",
    }
    .get()
}

/// A command that finds these programs before any others of their names.
fn command_with(program: &Path, arguments: &[&str], programs: &[PathBuf]) -> Result<Command> {
    // The folder of a program that is found anyway stays where it is: moved up, it could hide one of the others.
    let is_found = |path: &&PathBuf| path.file_name().and_then(|name| which::which(name).ok()).as_ref() == Some(path);
    let folders = programs.iter().filter(|path| !is_found(path)).filter_map(|path| Some(path.parent()?.to_owned()));
    let inherited = env::var_os("PATH").unwrap_or_default();
    let mut command = shell::command(program, arguments);
    // `cargo xtask` leaves its own cargo in CARGO, which may be one without the target.
    command.env("PATH", env::join_paths(folders.chain(env::split_paths(&inherited)))?).env_remove("CARGO");
    Ok(command)
}

fn binaryen_version(wasm_opt: &Path) -> Option<u32> {
    output(&mut shell::command(wasm_opt, &["--version"]))?.split_whitespace().find_map(|word| word.parse().ok())
}

/// The command has to be of exactly the library's version.
fn wasm_bindgen_version(lock: &str) -> Option<&str> {
    let mut lines = lock.lines().skip_while(|&line| line != r#"name = "wasm-bindgen""#);
    lines.nth(1)?.strip_prefix("version = \"")?.strip_suffix('"')
}
