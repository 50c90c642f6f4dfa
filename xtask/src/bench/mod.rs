//! Benchmarks. Each times whole processes beside a peer in one run, so that the ratio holds on any machine.

mod simulator;

use crate::{paths, shell};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Benchmark {
    /// The simulator, beside `lli -force-interpreter`
    Simulator,
}

pub fn run(only: Option<Benchmark>) -> Result<()> {
    shell::run(&mut shell::command("cargo", &["build", "--release", "--package", "warplens"]))?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    let warplens = paths::root().join(target).join("release/warplens");
    for &benchmark in Benchmark::value_variants().iter().filter(|&&each| only.is_none_or(|only| only == each)) {
        match benchmark {
            Benchmark::Simulator => simulator::run(&warplens)?,
        }
    }
    Ok(())
}

struct Timing {
    /// The median.
    seconds: f64,
    printed: String,
}

/// The commands take turns, so that a change in the machine's load meets them all.
fn side_by_side<const COUNT: usize>(mut commands: [Command; COUNT]) -> Result<[Timing; COUNT]> {
    let mut runs = [const { Vec::new() }; COUNT];
    for _ in 0..ROUNDS {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            let start = Instant::now();
            let output = command.output().with_context(|| format!("could not start {command:?}"))?;
            let seconds = start.elapsed().as_secs_f64();
            ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
            runs.push(Timing { seconds, printed: String::from_utf8(output.stdout)? });
        }
    }
    Ok(runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(ROUNDS / 2)
    }))
}
