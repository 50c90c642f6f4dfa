//! Specialized and folded code must do under `lli` what the original does, and so must the simulator.

mod functions;
mod operations;

use std::process::ExitCode;
use warplens_tests::reference::trial_with;

/// `SEEDS=2000 cargo test --test against_lli` looks further.
const SEEDS: u64 = 60;

fn main() -> ExitCode {
    let seeds = std::env::var("SEEDS").map_or(SEEDS, |count| count.parse().expect("a number"));
    let functions =
        (0..seeds).map(|seed| trial_with("lli", format!("function {seed}"), move |lli| functions::agree(&lli, seed)));
    let operations = (0..seeds / 10)
        .map(|seed| trial_with("lli", format!("operations {seed}"), move |lli| operations::agree(&lli, seed)));
    let simulated = (0..seeds)
        .map(|seed| trial_with("lli", format!("simulated {seed}"), move |lli| functions::simulated(&lli, seed)));
    warplens_tests::run(functions.chain(simulated).chain(operations).collect())
}
