//! What the one middle promises of every language.

use warplens_core::report::{Blocked, View};
use warplens_core::request::{Language, RunRequest, Stage};
use warplens_core::{Options, Report, Request, analyze};
use warplens_tests::cases;
use warplens_tests::properties::page_request;

const KERNEL: &str = "define ptx_kernel void @k(i32 %n) {\n  ret void\n}";

fn every_view(options: Options, stage: Stage) -> Request {
    let mut request = page_request(options, stage);
    request.options.run.max_steps = Some(500);
    request.views.run = Some(RunRequest::default());
    request
}

fn with_every_view(text: &str) -> Report {
    analyze(text, &every_view(Options::default(), Stage::Llvm))
}

#[test]
fn diagnostics_do_not_depend_on_the_views_and_no_view_goes_unanswered() {
    for case in cases::all() {
        let checked = analyze(&case.text, &Request { options: case.options(), ..Request::default() });
        assert_eq!(checked.view_findings, [], "{}", case.name);
        for stage in [Stage::Input, Stage::Ptx] {
            let report = analyze(&case.text, &every_view(case.options(), stage));
            assert_eq!(report.diagnostics, checked.diagnostics, "{}", case.name);
            let unanswered = [
                report.lowered == View::NotAsked && report.emission == View::NotAsked,
                report.graph == View::NotAsked,
                report.chips == View::NotAsked,
                report.inference == View::NotAsked,
                report.uniformity == View::NotAsked,
                report.run == View::NotAsked,
            ];
            assert_eq!(unanswered, [false; 6], "{}", case.name);
        }
    }
}

#[test]
fn a_view_that_is_blocked_says_why() {
    let listing = |text: &str| with_every_view(text).lowered.blocked();
    assert_eq!(listing(KERNEL), None);
    assert_eq!(listing(&KERNEL.replace("ret void", "ret i32 1")), Some(Blocked::Errors));
    assert_eq!(listing(&KERNEL.replace("ret void", "rte void")), Some(Blocked::Unreadable));
    assert_eq!(listing("#include <cuda.h>"), Some(Blocked::Unreadable));
    assert_eq!(listing(&format!("; warplens: --specialize k:n=1.5\n{KERNEL}")), Some(Blocked::BadValue));
    assert_eq!(listing("plugin core;"), Some(Blocked::NotLowered));
    assert_eq!(with_every_view("declare void @f()").graph.blocked(), Some(Blocked::NoFunction));
    let for_a_cpu = with_every_view("target triple = \"x86_64\"\ndefine void @f() {\n  ret void\n}");
    assert_eq!([for_a_cpu.chips.blocked(), for_a_cpu.uniformity.blocked()], [Some(Blocked::OtherTarget); 2]);
    assert_eq!(with_every_view("func.func @f() { return }").inference.blocked(), Some(Blocked::NotApplicable));
}

#[test]
fn the_faults_of_a_run_are_errors_of_the_report_but_not_of_the_text() {
    let report = with_every_view("define ptx_kernel void @k() {\n  store i32 1, ptr null\n  ret void\n}");
    assert!(report.has_errors() && report.diagnostics.is_empty());
    assert!(report.view_findings[0].code.starts_with("run/"));
    assert!(report.lowered.ready().is_some());
}

const TWO_MODULES: &str = "module attributes {gpu.container_module} {
gpu.module @first { gpu.func @a(%n: i32) kernel { gpu.return } }
gpu.module @second { gpu.func @b(%n: i32) kernel { gpu.return } }
}";

#[test]
fn a_run_of_one_module_leaves_the_values_for_another_as_they_are() {
    for (value, errors) in [("1", 0), ("1.5", 1)] {
        let text = format!("// warplens: --specialize a:0={value}\n{TWO_MODULES}");
        let mut request = Request::default();
        request.options.run.kernel = Some("b".into());
        let checked = analyze(&text, &request);
        request.views.run = Some(RunRequest::default());
        let report = analyze(&text, &request);
        assert_eq!((&report.diagnostics, report.diagnostics.len()), (&checked.diagnostics, errors));
        assert_eq!(report.view_findings, []);
        assert_eq!(report.run.ready().is_some(), errors == 0);
    }
}

#[test]
fn a_wrong_module_does_not_hide_the_stages_before_translation() {
    let text = format!("// warplens: --module third\n{TWO_MODULES}");
    let report = analyze(&text, &page_request(Options::default(), Stage::Input));
    assert!(report.has_errors() && report.lowered.ready().is_some());
}

#[test]
fn a_plain_check_of_mlir_finds_a_wrong_token() {
    let text = "gpu.module @m {
  llvm.func @g()
  llvm.func @f(%c: i32) {
    llvm.call @g() [\"convergencectrl\"(%c : i32)] : () -> ()
    llvm.return
  }
}";
    let checked = analyze(text, &Request::default());
    assert!(checked.has_errors());
    assert_eq!(checked.diagnostics, with_every_view(text).diagnostics);
}

#[test]
fn each_language_but_machine_ir_ends_in_ptx_by_way_of_llvm_ir() {
    for profile in Language::ALL.map(Language::profile) {
        let stages: Vec<Stage> = profile.steps.iter().map(|step| step.stage).collect();
        assert_eq!(stages[0], Stage::Input);
        if profile.language == Language::Mir {
            assert!(stages.len() == 1 && !profile.is_lowered());
            continue;
        }
        assert!(stages.ends_with(&[profile.base, Stage::Replaced, Stage::Folded, Stage::Ptx]));
    }
}
