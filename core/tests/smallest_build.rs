//! The build that the page fetches first. `cargo xtask test` runs these with `--no-default-features`.

#![cfg(not(feature = "sim"))]

use warplens_core::report::Blocked;
use warplens_core::request::{Before, CompareRequest, Language, RunRequest, Stage, Views};
use warplens_core::{Feature, Report, Request, analyze};

const KERNEL: &str = "define ptx_kernel void @k(ptr %p, i32 %n) {
  %twice = add i32 %n, %n
  store i32 %twice, ptr %p
  ret void
}";

fn ask(text: &str, views: Views) -> Report {
    analyze(text, &Request { views, ..Request::default() })
}

fn listing(stage: Stage) -> Views {
    Views { lowered: Some(stage), ..Views::default() }
}

#[test]
fn typos_and_damage_need_no_more() {
    let quoted: String = KERNEL.lines().map(|line| format!("> {line}\n")).collect();
    for (text, code) in [(quoted, "syntax/pasted"), (KERNEL.replace("%n, %n", "%n, %m"), "ir/undefined-name")] {
        let report = ask(&text, listing(Stage::Llvm));
        assert_eq!((report.missing, &*report.diagnostics[0].code), (None, code));
    }
    assert_eq!(ask(&format!("; llvm.x86.sse2.pause\n{KERNEL}"), Views::default()).missing, None);
}

#[test]
fn the_first_example_needs_no_more() {
    let views = Views { chips: true, ..listing(Stage::Llvm) };
    assert_eq!(ask(include_str!("../../static/examples/warp-sum.ll"), views).missing, None);
}

#[test]
fn it_names_what_it_lacks_and_passes_nothing() {
    let calling = |callee| KERNEL.replace("ret void", &format!("call void {callee}\n  ret void"));
    let folding = CompareRequest { before: Before::Folding, traces: false };
    let cases = [
        (KERNEL.into(), listing(Stage::Ptx), Feature::Emit),
        (KERNEL.into(), Views { resources: true, ..listing(Stage::Input) }, Feature::Emit),
        (format!("{KERNEL}\n@tile = addrspace(3) global [9000 x i8] undef"), listing(Stage::Input), Feature::Emit),
        (format!("{KERNEL}\ndeclare float @llvm.exp.f32(float)"), listing(Stage::Input), Feature::Emit),
        (calling("@llvm.exp.f32(float 1.0)"), listing(Stage::Input), Feature::Emit),
        (KERNEL.replace("%n, %n", "1, 2"), listing(Stage::Input), Feature::Emit),
        (KERNEL.replace("ret void", "sitofp i32 %n to fp128\n  ret void"), listing(Stage::Input), Feature::Emit),
        (format!("{KERNEL}\ndeclare i32 @__nvvm_reflect(ptr)"), listing(Stage::Input), Feature::Emit),
        (format!("{KERNEL}\ndeclare void @f() \"target-cpu\"=\"sm_80\""), listing(Stage::Input), Feature::Emit),
        (format!("{KERNEL}\ndeclare void @f() \"nvvm.maxntid\"=\"32\""), listing(Stage::Input), Feature::Emit),
        (KERNEL.into(), Views { run: Some(RunRequest::default()), ..listing(Stage::Input) }, Feature::Sim),
        (KERNEL.into(), Views { compare: Some(folding), ..listing(Stage::Input) }, Feature::Sim),
        (format!("; warplens: --deny run/\n{KERNEL}"), listing(Stage::Input), Feature::Sim),
        (format!("; *** IR Dump After SinkingPass on k ***\n{KERNEL}"), listing(Stage::Input), Feature::Dumps),
        (calling("@llvm.x86.sse2.pause()"), listing(Stage::Input), Feature::CpuIntrinsics),
        (calling("@\"llvm.\\7886.sse2.pause\"()"), listing(Stage::Input), Feature::CpuIntrinsics),
        (calling("@llvm.x86.sse2.pause(,)"), listing(Stage::Input), Feature::CpuIntrinsics),
        ("func.func @f() { return }".into(), listing(Stage::Input), Feature::Language(Language::Mlir)),
        ("> func.func @f() {\n>   return\n> }".into(), listing(Stage::Input), Feature::Language(Language::Mlir)),
        (calling("asm \"trap;\", \"\"()"), listing(Stage::Input), Feature::Lift),
        (calling("@_Z4waitv()"), listing(Stage::Input), Feature::DebugInfo),
        (KERNEL.replace("ret void", "ret void, !dbg !0"), listing(Stage::Input), Feature::DebugInfo),
        (format!("{KERNEL}\n!0 = !DIExpression()"), listing(Stage::Input), Feature::DebugInfo),
        (format!("; warplens: --specialize k:n=21\n{KERNEL}"), listing(Stage::Input), Feature::Specialize),
        (format!("; warplens: --fold\n{KERNEL}"), listing(Stage::Llvm), Feature::Specialize),
        ("__global__ void k() {}".into(), listing(Stage::Input), Feature::Language(Language::Cuda)),
        (".version 8.0".into(), listing(Stage::Input), Feature::Language(Language::Ptx)),
        ("name: f\nbody: |".into(), listing(Stage::Input), Feature::Language(Language::Mir)),
        ("// -----// IR Dump After CSE (cse) //----- //".into(), listing(Stage::Input), Feature::Dumps),
        ("plugin core;".into(), listing(Stage::Input), Feature::Language(Language::Mim)),
    ];
    for (text, views, feature) in cases {
        let report = ask(&text, views);
        assert_eq!(report.missing, Some(feature), "{text}");
        assert!(report.has_errors() && report.lowered.blocked() == Some(Blocked::Unreadable), "{text}");
    }
}
