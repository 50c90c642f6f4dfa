//! Generated kernels must store the same from our PTX, from llc's PTX and in the simulator, and ptxas must take ours.
//!
//! `PTX_KERNELS` sets how many there are. `cargo xtask gpu` also runs both on a GPU, if that is no older than the chip.

mod arithmetic;
mod executor;
mod kernel;
mod plumbing;

use kernel::{Kernel, SLOT_WORDS, STEPS, THREADS};
use libtest_mimic::Failed;
use std::process::{Command, ExitCode};
use std::{env, fs};
use warplens_core::Options;
use warplens_core::report::run::{Datum, Ending};
use warplens_core::request::{Launch, Stage};
use warplens_core::target::Chip;
use warplens_tests::reference::{LlcAndPtxas, trial_with_ptxas};
use warplens_tests::{describe, lower, simulate};

/// Each has some arithmetic or atomics that the one before it lacks.
const CHIPS: [u32; 6] = [52, 60, 70, 75, 80, 90];
const OUTPUT_WORDS: usize = THREADS as usize * STEPS * SLOT_WORDS;

fn main() -> ExitCode {
    let count: u64 = env::var("PTX_KERNELS").map_or(200, |count| count.parse().expect("a number of kernels"));
    let plain = (0..count).map(|seed| (format!("kernel {seed}"), seed, false));
    let wide = (0..count / 8).map(|seed| (format!("kernel {seed} with wide integers"), seed, true));
    let trial = |(name, seed, is_wide): (String, u64, bool)| {
        let file = format!("{}/{}.ll", env!("CARGO_TARGET_TMPDIR"), name.replace(' ', "-"));
        trial_with_ptxas(name, move |tools| {
            let kernel = Kernel::random(seed, CHIPS[seed as usize % CHIPS.len()], is_wide);
            agree(tools, &kernel).or_else(|failure| {
                fs::write(&file, kernel.text())?;
                Err(format!("{}\nThe kernel is {file}", failure.message().unwrap_or_default()).into())
            })
        })
    };
    warplens_tests::run(plain.chain(wide).map(trial).collect())
}

fn agree(tools: &LlcAndPtxas, kernel: &Kernel) -> Result<(), Failed> {
    let (text, chip) = (kernel.text(), Chip::parse(&format!("sm_{}", kernel.chip)).unwrap());
    let options = Options { chip: Some(chip.to_string()), ptx: Some("8.0".into()), ..Options::default() };
    let ours = lower(&text, Stage::Ptx, options.clone())?;
    tools.assemble(&ours, chip)?;
    let theirs =
        tools.llc.output(&[&format!("-mcpu={chip}"), "-mattr=+ptx80", "-O0", "-o", "-"], &without_tokens(&text))?;

    assert_eq!(executor::signatures(&ours), executor::signatures(&theirs));

    let execute = |ptx, whose| {
        executor::execute(ptx, THREADS, &kernel.input, OUTPUT_WORDS).map_err(|it| format!("{whose}: {it}"))
    };
    let mut results = vec![("our PTX", execute(&ours, "our PTX")?), ("llc's PTX", execute(&theirs, "llc's PTX")?)];
    if !kernel.has_wide_integers {
        results.push(("the simulator", simulated(kernel, options)?));
    }
    let gpu_chip = env::var("GPU_CHIP").map_or(0, |number| number.parse().expect("a chip's number"));
    if let Some(runner) = env::var_os("GPU_RUNNER").filter(|_| kernel.chip <= gpu_chip) {
        results.push(("our PTX on the GPU", on_gpu(Command::new(&runner), &ours, kernel)?));
        results.push(("llc's PTX on the GPU", on_gpu(Command::new(&runner), &theirs, kernel)?));
    }
    let differs = |&word: &usize| results.iter().any(|(_, words)| words[word] != results[0].1[word]);
    let step_of = |word: usize| word / SLOT_WORDS % STEPS;
    let Some(word) = (0..OUTPUT_WORDS).filter(differs).min_by_key(|&word| step_of(word)) else { return Ok(()) };
    let values: Vec<_> = results.iter().map(|(whose, words)| format!("{whose} gives {:#x}", words[word])).collect();
    let (thread, step) = (word / SLOT_WORDS / STEPS, &kernel.steps[step_of(word)]);
    Err(format!("on {chip}, in thread {thread}, {} for\n{step}", values.join(", ")).into())
}

/// llc 22 crashes on them at `-O0`, and at `-O2` some of its passes break their rules. PTX has nothing for them anyway.
fn without_tokens(text: &str) -> String {
    let kept = text.lines().filter(|line| !line.contains("@llvm.experimental.convergence."));
    kept.flat_map(|line| [line.split("[ \"convergencectrl\"").next().unwrap(), "\n"]).collect()
}

fn simulated(kernel: &Kernel, options: Options) -> Result<Vec<u64>, Failed> {
    let input: Vec<_> = kernel.input.iter().map(u64::to_string).collect();
    let args = vec![format!("i64[0;{OUTPUT_WORDS}]"), format!("i64[{}]", input.join(","))];
    let run = Launch {
        kernel: Some("k".into()),
        grid: Some("1".into()),
        block: Some(THREADS.to_string()),
        args,
        ..Launch::default()
    };
    let report = simulate(&kernel.text(), Options { run, ..options });
    let view =
        report.run.filter(|view| view.ending == Ending::Finished).ok_or_else(|| describe(&report.diagnostics))?;
    let word = |datum: &Datum| match datum {
        Datum::Integer(number) => *number as u64,
        Datum::Text(number) => number.parse::<i128>().unwrap() as u64,
        other => panic!("{other:?} is no integer"),
    };
    let Datum::List(words) = &view.args[0] else { return Err("the output is no list".into()) };
    Ok(words.iter().map(word).collect())
}

fn on_gpu(mut runner: Command, ptx: &str, kernel: &Kernel) -> Result<Vec<u64>, Failed> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, ptx)?;
    runner.arg(file.path()).args([THREADS, OUTPUT_WORDS as u64].iter().chain(&kernel.input).map(u64::to_string));
    let output = runner.output()?;
    let words: Vec<u64> =
        String::from_utf8(output.stdout)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    if words.len() == OUTPUT_WORDS { Ok(words) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
