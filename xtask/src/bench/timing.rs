//! The time and the peak memory of whole processes.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;
use wait4::Wait4;

const ROUNDS: usize = 5;

pub struct Timing {
    pub seconds: f64,
    pub megabytes: f64,
    pub printed: String,
}

/// Of each command, the run with the median time. They take turns, so that a change in the machine's load meets them all.
pub fn side_by_side<const COUNT: usize>(mut commands: [Command; COUNT]) -> Result<[Timing; COUNT]> {
    let (folder, mut runs) = (tempfile::tempdir()?, [const { Vec::new() }; COUNT]);
    let (output, errors) = (|index: usize| folder.path().join(index.to_string()), folder.path().join("errors"));
    for _ in 0..ROUNDS {
        for (index, (command, runs)) in commands.iter_mut().zip(&mut runs).enumerate() {
            command.stdout(File::create(output(index))?).stderr(File::create(&errors)?);
            let start = Instant::now();
            let used = command.spawn().with_context(|| format!("could not start {command:?}"))?.wait4()?;
            runs.push((start.elapsed().as_secs_f64(), used.rusage.maxrss as f64 / 1e6));
            ensure!(used.status.success(), "{command:?} failed: {}", fs::read_to_string(&errors)?);
        }
    }
    Ok(std::array::from_fn(|index| {
        runs[index].sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, megabytes) = runs[index][ROUNDS / 2];
        // A child's peak counts from this process's, so what is long is not read.
        let is_short = fs::metadata(output(index)).is_ok_and(|file| file.len() < 1 << 16);
        let printed = is_short.then(|| fs::read_to_string(output(index)).ok()).flatten().unwrap_or_default();
        Timing { seconds, megabytes, printed }
    }))
}
