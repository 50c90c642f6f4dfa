//! What the fuzzer holds, on every case and on each input with which it once found a fault.

use libtest_mimic::Trial;
use std::process::ExitCode;
use warplens_core::request::Language;
use warplens_tests::{cases, properties};

fn property(target: &str) -> fn(&[u8]) {
    match target {
        "llvm" => properties::llvm,
        "mlir" => properties::mlir,
        "mim" => properties::mim,
        "ptx" => properties::ptx,
        "mir" => properties::mir,
        "pipeline" => properties::pipeline,
        "link" => properties::link,
        _ => panic!("there is no target `{target}`"),
    }
}

fn trial(target: &str, name: &str, bytes: Vec<u8>) -> Trial {
    let holds = property(target);
    Trial::test(format!("{target}: {name}"), move || {
        holds(&bytes);
        Ok(())
    })
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for case in cases::all() {
        for target in [Language::name(case.language), "pipeline"] {
            trials.push(trial(target, &case.name, case.text.clone().into()));
        }
    }
    let name = |path: &std::path::Path| path.file_name().unwrap().to_string_lossy().into_owned();
    for folder in cases::entries(&cases::root().join("fuzz/kept")) {
        for file in cases::entries(&folder) {
            trials.push(trial(&name(&folder), &name(&file), std::fs::read(&file).unwrap()));
        }
    }
    warplens_tests::run(trials)
}
