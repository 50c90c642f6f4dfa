//! LLVM's own passes change nothing in random kernels with tokens, and a slip among them is blamed.

use crate::assert_same;
use crate::dumps::{first_broken, search};
use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use warplens_core::report::comparison::Verdict;
use warplens_core::request::Before;
use warplens_tests::describe;
use warplens_tests::programs::random_function;
use warplens_tests::reference::{Tool, trial_with};

const SEEDS: u64 = 6;

pub fn trials() -> Vec<Trial> {
    let of_seed = |seed: u64| {
        [
            trial_with("opt", format!("opt -O3 changes nothing, seed {seed}"), move |opt| optimized(&opt, seed)),
            trial_with("opt", format!("no pass of opt -O2 is blamed for a change, seed {seed}"), move |opt| {
                innocent(&opt, seed)
            }),
            trial_with("opt", format!("a slip among real passes is blamed, seed {seed}"), move |opt| {
                planted(&opt, seed)
            }),
            trial_with("llc", format!("llc changes nothing, seed {seed}"), move |llc| compiled(&llc, seed)),
            Trial::test(format!("folding changes nothing, seed {seed}"), move || folded(seed)),
        ]
    };
    (0..SEEDS).flat_map(of_seed).collect()
}

/// `meet` is the body of the convergent function that the random one calls.
fn module(seed: u64, meet: &str) -> String {
    let function = random_function(&mut Rng::with_seed(seed)).replace("declare void @meet(i32) convergent\n", "");
    format!(
        r#"target triple = "nvptx64-nvidia-cuda"
@seen = addrspace(1) global [64 x i32] zeroinitializer
{function}
define void @meet(i32 %value) convergent noinline {{
  %top = call token @llvm.experimental.convergence.entry()
  %mask = {meet}
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(1) @seen, i32 %t
  %old = load i32, ptr addrspace(1) %own
  %moved = mul i32 %old, 31
  %new = add i32 %moved, %mask
  store i32 %new, ptr addrspace(1) %own
  ret void
}}
define ptx_kernel void @k(ptr %out, ptr %table, i32 %size) convergent {{
  %top = call token @llvm.experimental.convergence.entry()
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = and i32 %size, 3
  %result = call i32 @f(i32 %t, i32 %n, ptr %table) [ "convergencectrl"(token %top) ]
  %slot = getelementptr i32, ptr %out, i32 %t
  store volatile i32 %result, ptr %slot
  ret void
}}
"#
    )
}

fn with_masks(seed: u64) -> String {
    module(seed, r#"call i32 @llvm.nvvm.activemask() [ "convergencectrl"(token %top) ]"#)
}

/// Nothing in it depends on who meets.
fn without_tokens(seed: u64) -> String {
    let text = module(seed, "add i32 %value, 1");
    let lines = text.lines().filter(|line| !line.contains("call token"));
    lines.flat_map(|line| [line.split(" [ \"convergencectrl").next().unwrap_or(line), "\n"]).collect()
}

fn optimized(opt: &Tool, seed: u64) -> Result<(), Failed> {
    let before = without_tokens(seed);
    assert_same(&before, &opt.output(&["-O3", "-S"], &before)?);
    // Some of LLVM 22's passes break the rules of tokens, and its verifier then refuses the result.
    if let Ok(after) = opt.output(&["-O3", "-S", "-verify-each"], &with_masks(seed)) {
        assert_same(&with_masks(seed), &after);
    }
    Ok(())
}

fn compiled(llc: &Tool, seed: u64) -> Result<(), Failed> {
    let before = without_tokens(seed);
    assert_same(&before, &llc.output(&["-mcpu=sm_80", "-o", "-"], &before)?);
    Ok(())
}

fn folded(seed: u64) -> Result<(), Failed> {
    let text = format!("; warplens: --specialize f:n={}\n{}", seed % 4, with_masks(seed));
    assert_eq!(crate::ask(&text, Before::Folding).comparison.take().map(|it| it.verdict), Some(Verdict::Same));
    Ok(())
}

fn innocent(opt: &Tool, seed: u64) -> Result<(), Failed> {
    let flag = ["-print-changed", "-print-after-all"][seed as usize % 2];
    let report = search(&String::from_utf8(opt.run(&["-O2", "-disable-output", flag], &with_masks(seed)).stderr)?);
    assert_eq!(describe(&report.view_findings), "nothing");
    let breaks_a_rule = opt.output(&["-O2", "-disable-output", "-verify-each"], &with_masks(seed)).is_err();
    assert_eq!(first_broken(&report).map(|pass| pass.changes), breaks_a_rule.then_some(0));
    assert!(report.passes.unwrap().searched[0].contains("does what that at line"));
    Ok(())
}

fn planted(opt: &Tool, seed: u64) -> Result<(), Failed> {
    let (mut text, mut passes) = (with_masks(seed), vec!["sroa", "early-cse", "simplifycfg", "gvn", "adce"]);
    passes.insert(seed as usize % passes.len(), "planted");
    let mut log = format!("*** IR Dump At Start ***\n{text}");
    for pass in passes {
        text = match pass {
            "planted" => {
                format!("; ModuleID = 'm'\n{}", text.replace("store volatile i32 %result", "store volatile i32 12345"))
            }
            _ => opt.output(&[&format!("-passes={pass}"), "-S"], &text)?,
        };
        log += &format!("*** IR Dump After {pass} on [module] ***\n{text}");
    }
    assert_eq!(first_broken(&search(&log)).map(|pass| &*pass.name), Some("planted"));
    Ok(())
}
