//! What ten times the input costs, in each stage and for each shape.

use super::inputs;
use super::timing::side_by_side;
use crate::shell::command;
use anyhow::Result;
use std::fs;
use std::path::Path;

type Generator = fn(usize) -> String;

/// With the smaller size, at which the start of the process is a small part of the time, and the one for layout, which
/// refuses a function of more than 10,000 blocks, or one whose picture grows much faster than its text.
const SHAPES: [(&str, Generator, usize, usize); 4] = [
    ("many functions", inputs::kernels, 10_000, 10_000),
    ("one long function", inputs::long_function, 2000, 990),
    ("a loop nest", inputs::loop_nest, 1000, 490),
    ("a wide switch", inputs::wide_switch, 2000, 400),
];

const STAGES: [(&str, &[&str]); 6] = [
    ("check", &["check", "--chip", "sm_80"]),
    ("print", &["lower", "--to", "input"]),
    ("fold", &["lower", "--to", "llvm", "--specialize", "kernel:n=32", "--fold"]),
    ("PTX", &["lower", "--to", "ptx"]),
    ("layout", &["graph", "--format", "svg"]),
    ("run", &["run", "--grid", "1", "--block", "32"]),
];

pub fn run(warplens: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let files = ["small.ll", "large.ll"].map(|name| folder.path().join(name));
    println!("{:20}{:8}{:>10}{:>10}{:>8}{:>8}", "shape", "stage", "small ms", "large ms", "time", "memory");
    for (shape, generate, size, drawn_size) in SHAPES {
        for (stage, arguments) in STAGES {
            let size = if stage == "layout" { drawn_size } else { size };
            fs::write(&files[0], generate(size))?;
            fs::write(&files[1], generate(size * 10))?;
            let [small, large] = side_by_side(files.each_ref().map(|file| {
                let mut command = command(warplens, arguments);
                command.arg(file);
                command
            }))?;
            if large.printed.contains("Too large to draw") {
                println!("{shape:20}{stage:8}  the larger is not drawn");
                continue;
            }
            let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
            println!(
                "{shape:20}{stage:8}{:10.0}{:10.0}{time:8.1}{memory:8.1}",
                small.seconds * 1e3,
                large.seconds * 1e3
            );
        }
    }
    Ok(())
}
