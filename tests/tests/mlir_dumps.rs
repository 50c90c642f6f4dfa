//! The output of `--mlir-print-ir-after-all` and its kin blames the right pass, and no pass of a correct pipeline.

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use std::process::ExitCode;
use warplens_core::report::passes::{PassList, PassRun};
use warplens_core::request::{PassRequest, Stage};
use warplens_core::{Options, Report, analyze};
use warplens_tests::properties::page_request;
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{check, describe};

/// Calls and launches across functions, an attribute that gets an alias, and two kernels of one name.
const PROGRAM: &str = r#"
module attributes {gpu.container_module} {
  memref.global "private" @table : memref<4xf32>
  func.func private @outside(index)
  func.func @main(%n: index) attributes {test.map = affine_map<(d0) -> (d0 + 1)>} {
    %one = arith.constant 1 : index
    %table = memref.get_global @table : memref<4xf32>
    call @outside(%n) : (index) -> ()
    gpu.launch_func @first::@k blocks in (%one, %one, %one) threads in (%n, %one, %one) args(%table : memref<4xf32>)
    return
  }
  gpu.module @first {
    gpu.func @k(%out: memref<4xf32>) kernel {
      %i = gpu.thread_id x
      %again = gpu.thread_id x
      %value = memref.load %out[%again] : memref<4xf32>
      memref.store %value, %out[%i] : memref<4xf32>
      gpu.return
    }
  }
  gpu.module @second {
    gpu.func @k() kernel {
      gpu.barrier
      gpu.return
    }
  }
}
"#;

/// Only the first `cse` on `@first::@k` has anything to do.
const PIPELINE: &str = "--pass-pipeline=builtin.module(symbol-privatize{exclude=main,first,second},func.func(cse),\
                        gpu.module(gpu.func(cse),cse),cse)";

const FLAGS: &[&[&str]] = &[
    &["--mlir-print-ir-after-all"],
    &["--mlir-print-ir-before-all"],
    &["--mlir-print-ir-before-all", "--mlir-print-ir-after-all"],
    &["--mlir-print-ir-after-all", "--mlir-print-ir-module-scope"],
    &["--mlir-print-ir-after-all", "--mlir-print-op-generic"],
    &["--mlir-print-ir-after-all", "--mlir-print-debuginfo"],
    &["--mlir-print-ir-before=symbol-privatize", "--mlir-print-ir-after-all", "--mlir-print-ir-after-change"],
];

fn main() -> ExitCode {
    let plain: [(&str, fn()); 5] = [
        ("the pass that brings a fault is blamed, with its diff and graphs", blame),
        ("a symbol is missed only where its module is shown", symbols),
        ("an alias counts as what it stands for", aliases),
        ("a picked chip holds", chip),
        ("mangled dumps get an answer", mangled),
    ];
    let trial = |(name, test): (&str, fn())| Trial::test(name, move || Ok::<(), Failed>(()).inspect(|()| test()));
    let mut trials = Vec::from(plain.map(trial));
    for flags in FLAGS {
        trials.push(trial_with("mlir-opt", flags.join(" "), move |tool| is_blameless(&tool, flags)));
    }
    for flag in ["--mlir-print-ir-after-failure", "--mlir-print-ir-after-all"] {
        trials.push(trial_with("mlir-opt", format!("a failure with {flag}"), move |tool| failure(&tool, flag)));
    }
    for flag in ["--mlir-pretty-debuginfo", "--mlir-print-skip-regions"] {
        trials.push(trial_with("mlir-opt", flag.to_owned(), move |tool| abridged(&tool, flag)));
    }
    warplens_tests::run(trials)
}

/// No pass is to blame for how the code is printed.
fn abridged(tool: &Tool, flag: &str) -> Result<(), Failed> {
    let output = tool.run(&[PIPELINE, "--mlir-print-ir-after-all", "--mlir-print-debuginfo", flag], PROGRAM);
    let (report, list) = listed(&String::from_utf8(output.stderr)?);
    assert_eq!(list.first_broken, None, "{}", describe(&report.findings()));
    assert!(report.findings().iter().any(|it| it.message.contains("cannot read back")));
    Ok(())
}

fn is_blameless(tool: &Tool, flags: &[&str]) -> Result<(), Failed> {
    let output = tool.run(&[&[PIPELINE, "--mlir-disable-threading"], flags].concat(), PROGRAM);
    let (report, list) = listed(&String::from_utf8([output.stderr, output.stdout].concat())?);
    assert!(report.findings().iter().all(|it| it.code == "unchecked/dump"), "{}", describe(&report.findings()));
    let changed: Vec<_> = list.passes.iter().filter(|pass| pass.status() == "changed").collect();
    assert_eq!(changed.iter().map(|it| (&*it.name, &*it.unit)).collect::<Vec<_>>(), [("CSE (cse)", "@k")], "{list:?}");
    Ok(())
}

/// The op has no lowering, so the pass gives up.
fn failure(tool: &Tool, flag: &str) -> Result<(), Failed> {
    let text = "gpu.module @m {\n  gpu.func @k(%t: tensor<4xf32>) kernel {\n    gpu.return\n  }\n}\n";
    let output = tool.run(&["--pass-pipeline=builtin.module(cse,gpu.module(convert-gpu-to-nvvm))", flag], text);
    let (report, list) = listed(&String::from_utf8(output.stderr)?);
    let pass = &list.passes[list.first_broken.ok_or("no pass is blamed")?];
    assert_eq!((&*pass.name, &*pass.unit, pass.may_be_innocent), ("ConvertGpuOpsToNVVMOps", "@m", false));
    assert!(report.findings().iter().any(|it| it.code == "pass/failed" && it.message.contains("legalize")));
    Ok(())
}

fn listed(text: &str) -> (Report, PassList) {
    let mut report = check(text);
    let list = report.passes.take().unwrap_or_else(|| panic!("no passes in\n{text}"));
    (report, list)
}

fn dumps(bodies: &[&str]) -> String {
    bodies.iter().enumerate().map(|(n, it)| format!("// -----// IR Dump After P{n} (p) //----- //\n{it}\n\n")).collect()
}

fn statuses(text: &str) -> Vec<&'static str> {
    listed(text).1.passes.iter().map(PassRun::status).collect()
}

fn function(result: &str) -> String {
    format!("func.func @f(%a: i32, %b: i64) -> i32 {{\n  return {result}\n}}")
}

fn in_module(op: &str) -> String {
    format!("module {{\n  {}\n}}", op.replace('\n', "\n  "))
}

fn blame() {
    let (clean, broken) = (function("%a : i32"), function("%b : i64"));
    let text = dumps(&[&in_module(&clean), &clean, &broken, &in_module(&broken)]);
    assert_eq!(statuses(&text), ["first dump", "unchanged", "broken", "unchanged"]);
    let report = analyze(&text, &page_request(Options::default(), Stage::Input));
    assert_eq!(report.diagnostics.iter().map(|it| it.location.line).collect::<Vec<_>>(), [15]);
    assert_eq!(report.lowered.ready().expect("a diff").removed[0].text.trim(), "return %a : i32");
    assert!(report.graph.ready().is_some_and(|graph| graph.function == "f"));
    assert!(report.passes.is_some_and(|list| list.has_sides));
    let (report, list) = listed(&text.lines().map(|line| format!("    {line}\n")).collect::<String>());
    assert_eq!((&*report.diagnostics[0].code, list.first_broken), ("syntax/pasted", Some(2)));
    assert!(check(&dumps(&[&clean])).passes.is_none());
}

fn symbols() {
    let caller = "func.func @f() {\n  call @gone() : () -> ()\n  return\n}";
    let in_gpu_module = in_module(caller).replace("module", "gpu.module @m");
    let codes = |op: &str| check(&dumps(&[op, op])).diagnostics.into_iter().map(|it| it.code).collect::<Vec<_>>();
    assert_eq!([codes(caller), codes(&in_module(caller))], [["unchecked/dump"], ["ir/symbol"]]);
    assert_eq!(codes(&in_gpu_module), ["ir/symbol"]);
}

fn aliases() {
    let with = |map: &str| format!("func.func @f() attributes {{a.b = {map}}} {{\n  return\n}}");
    let aliased = |name: &str, map: &str| format!("{name} = {map}\n{}", in_module(&with(name)));
    let (one, two) = ("affine_map<() -> (1)>", "affine_map<() -> (2)>");
    let text = dumps(&[&aliased("#map", one), &with(one), &aliased("#map1", one), &aliased("#map1", two)]);
    assert_eq!(statuses(&text), ["first dump", "unchanged", "unchanged", "changed"]);
}

fn chip() {
    let module = |op: &str| format!("gpu.module @m {{\n  gpu.func @k() kernel {{\n    {op}\n    gpu.return\n  }}\n}}");
    let text = dumps(&[&module("nvvm.barrier0"), &module("nvvm.cluster.arrive")]);
    let broken = |chip: &str| listed(&format!("// warplens: --chip {chip}\n{text}")).1.first_broken;
    assert_eq!([broken("sm_80"), broken("sm_90")], [Some(1), None]);
}

fn mangled() {
    let failed =
        "a.mlir:1:1: error: no\n// -----// IR Dump After Q Failed (q) ('func.func' operation: @f) //----- //\n";
    let text = dumps(&[PROGRAM, &function("%a : i32"), &format!("#l = loc(\"a\")\n{PROGRAM}")]) + failed + PROGRAM;
    for seed in 0..400 {
        let (mut rng, mut lines): (_, Vec<String>) = (Rng::with_seed(seed), text.lines().map(String::from).collect());
        for _ in 0..rng.usize(1..20) {
            let (at, other) = (rng.usize(..lines.len()), lines[rng.usize(..lines.len())].clone());
            let kept: String = lines[at].chars().take(rng.usize(..60)).collect();
            lines[at] = if rng.bool() { other } else { kept + ["", "é", "\"", "{", " loc(", "#"][rng.usize(..6)] };
        }
        let mut request = page_request(Options::default(), Stage::Input);
        request.views.pass =
            PassRequest { index: None, line: Some(rng.u32(..lines.len() as u32)), before: rng.bool(), searches: false };
        let report = analyze(&lines.join("\n"), &request);
        assert!(report.findings().iter().all(|finding| finding.location.line as usize <= lines.len()));
    }
}
