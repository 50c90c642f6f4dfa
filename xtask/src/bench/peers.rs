//! Checking and emitting, beside the tools of LLVM that do the same.

use super::inputs;
use super::timing::side_by_side;
use crate::shell::{self, command};
use crate::tools::llvm;
use anyhow::Result;
use std::fs;
use std::path::Path;

pub fn run(warplens: &Path) -> Result<()> {
    println!("No function synchronizes");
    compare(warplens, inputs::kernels_without_waits)?;
    println!("Every function synchronizes");
    compare(warplens, inputs::kernels)
}

fn compare(warplens: &Path, generate: fn(usize) -> String) -> Result<()> {
    let (llvm, mlir, folder) = (llvm::bin()?, llvm::mlir_bin()?, tempfile::tempdir()?);
    for lines in [100_000, 50_000, 20_000] {
        fs::write(folder.path().join(format!("{lines}.ll")), generate(lines))?;
    }
    let mut import = command(mlir.join("mlir-translate"), &["--import-llvm", "50000.ll", "-o", "50000.mlir"]);
    shell::run(import.current_dir(&folder))?;
    let pairs = [
        ("check 100000.ll", llvm.join("opt"), "-passes=verify -disable-output 100000.ll"),
        ("check 50000.mlir", mlir.join("mlir-opt"), "50000.mlir --emit-bytecode -o /dev/null"),
        ("lower 20000.ll --to ptx --chip sm_80", llvm.join("llc"), "-O0 -mcpu=sm_80 20000.ll -o -"),
    ];
    println!("{:38}{:>8}{:>6}{:>10}{:>8}{:>6}{:>8}", "warplens", "ms", "MB", "peer", "ms", "MB", "ratio");
    for (own_words, peer, words) in pairs {
        let in_folder = |program: &Path, words: &str| {
            let mut command = command(program, &words.split(' ').collect::<Vec<_>>());
            command.current_dir(&folder);
            command
        };
        let [ours, theirs] = side_by_side([in_folder(warplens, own_words), in_folder(&peer, words)])?;
        let [own_figures, figures] = [&ours, &theirs].map(|it| format!("{:8.0}{:6.0}", it.seconds * 1e3, it.megabytes));
        let name = peer.file_name().unwrap_or_default().to_string_lossy();
        println!("{own_words:38}{own_figures}{name:>10}{figures}{:8.1}", theirs.seconds / ours.seconds);
    }
    Ok(())
}
