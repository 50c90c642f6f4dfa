//! Mim's kernels become LLVM IR that `opt` and `llc` accept, and that stores the right values under `lli`.

mod arithmetic;
mod program;
mod running;
mod stages;

use libtest_mimic::Trial;
use std::process::ExitCode;
use warplens_core::request::Language;
use warplens_tests::cases::{self, Expected};
use warplens_tests::reference::trial_with;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for &(name, test) in stages::ALL {
        trials.push(Trial::test(name, move || {
            test();
            Ok(())
        }));
    }
    for (name, program, expected) in running::all() {
        trials.push(trial_with("lli", name.into(), move |lli| {
            assert_eq!(program.run(&lli, expected.len())?, expected);
            Ok(())
        }));
    }
    for (size, is_constant) in [(5, false), (8, false), (3, true), (4, true)] {
        let name = format!("arithmetic on Idx {size}{}", if is_constant { ", constant" } else { "" });
        trials.push(trial_with("lli", name, move |lli| arithmetic::is_right(&lli, size, is_constant)));
    }
    for case in cases::of(Language::Mim) {
        if case.name.starts_with("example ") && matches!(&case.expected, Expected::Codes(codes) if codes.is_empty()) {
            trials.push(trial_with("llc", case.name, move |_| Ok(program::accepted(&program::lowered(&case.text)?)?)));
        }
    }
    warplens_tests::run(trials)
}
