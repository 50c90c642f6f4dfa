//! Benchmarks. Each times whole processes beside a peer in one run, so that the ratio holds on any machine.

mod growth;
mod inputs;
mod peers;
mod simulator;
mod timing;

use crate::tools::{browser, npm};
use crate::{paths, shell, tasks};
use anyhow::Result;
use clap::ValueEnum;
use std::path::PathBuf;
use std::{env, fs};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Benchmark {
    /// `check` and PTX, beside opt, mlir-opt and llc
    Peers,
    /// Each stage on ten times the input
    Growth,
    /// The simulator, beside `lli -force-interpreter`
    Simulator,
    /// The page in Chromium, beside LLVM built for wasm
    Page,
}

pub fn run(only: Option<Benchmark>) -> Result<()> {
    for &benchmark in Benchmark::value_variants().iter().filter(|&&each| only.is_none_or(|only| only == each)) {
        match benchmark {
            Benchmark::Peers => peers::run(&command_line()?)?,
            Benchmark::Growth => growth::run(&command_line()?)?,
            Benchmark::Simulator => simulator::run(&command_line()?)?,
            Benchmark::Page => page()?,
        }
    }
    Ok(())
}

/// Built for release, unless `WARPLENS` names another build to measure.
fn command_line() -> Result<PathBuf> {
    if let Some(given) = env::var_os("WARPLENS") {
        return Ok(given.into());
    }
    shell::run(&mut shell::command("cargo", &["build", "--release", "--package", "warplens"]))?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    Ok(paths::root().join(target).join("release/warplens"))
}

fn page() -> Result<()> {
    tasks::build()?;
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("small.ll"), inputs::kernels(300))?;
    fs::write(folder.path().join("large.ll"), inputs::long_function(2000))?;
    let mut bench = npm::command(&["run", "--silent", "bench"]);
    bench.env("CHROMIUM", browser::chromium()?);
    shell::run(bench.env("INPUTS", folder.path()))
}
