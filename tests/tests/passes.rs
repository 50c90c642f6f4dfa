//! The output of `-print-after-all` and its kin blames the right pass, and no pass of a correct pipeline.

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use std::process::ExitCode;
use warplens_core::report::passes::{Effect, PassList, PassRun};
use warplens_core::request::{GraphRequest, Language, PassRequest, Stage, Views};
use warplens_core::{Report, Request, analyze};
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{cases, check, describe};

/// Nested loops with tokens, a struct, metadata and a callee that is convergent by its declaration.
const KERNEL: &str = r#"
target triple = "nvptx64-nvidia-cuda"
%pair = type { i32, float }
declare void @meet(i32) convergent
define internal i32 @key(ptr %p, i32 %i) {
  %at = getelementptr %pair, ptr %p, i32 %i, i32 0
  %key = load i32, ptr %at, !range !0
  ret i32 %key
}
define ptx_kernel void @k(ptr %p, i32 %n) convergent {
  %top = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %j = phi i32 [ 0, %0 ], [ %j.next, %latch ]
  %row = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %top) ]
  br label %1
1:
  %2 = phi i32 [ 0, %outer ], [ %4, %1 ]
  %cell = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %row) ]
  %3 = call i32 @key(ptr %p, i32 %2)
  call void @meet(i32 %3) nounwind [ "convergencectrl"(token %cell) ]
  %4 = add i32 %2, 1
  %5 = icmp slt i32 %4, %n
  br i1 %5, label %1, label %latch
latch:
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %outer, label %done
done:
  ret void
}
!0 = !{i32 0, i32 9}
"#;

const FOR_AMDGPU: &str = r#"
target triple = "amdgcn-amd-amdhsa"
define i32 @first_lane(i32 %own) convergent {
  %wave = call token @llvm.experimental.convergence.entry()
  %shared = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %own) [ "convergencectrl"(token %wave) ]
  ret i32 %shared
}
"#;

const OPT_FLAGS: &[&[&str]] = &[
    &["-print-after-all"],
    &["-print-before-all"],
    &["-print-before-all", "-print-after-all", "-debug-pass-manager"],
    &["-print-after-all", "-print-module-scope"],
    &["-print-after-all", "-print-loop-func-scope"],
    &["-print-after-all", "-filter-print-funcs=k"],
    &["-print-after-all", "-print-pass-numbers"],
    &["-print-changed"],
    &["-print-changed", "-print-before-changed"],
];

const CLEAN: &str = "define void @f(i32 %x) {\n  %1 = add i32 %x, 1, !a !3\n  ret void\n}\n";
const BROKEN: &str = "define void @f(i32 %x) {\n  %1 = add i32 %1, 1, !a !3\n  ret void\n}\n";

fn main() -> ExitCode {
    let plain: [(&str, fn()); 13] = [
        ("a fault is reported once, at its own line", persisting_fault),
        ("without After headers, the pass before is blamed", before_only),
        ("broken input blames no pass", broken_input),
        ("declarations are borrowed, and attribute groups are not", borrowing),
        ("a loop is checked against tokens from outside", partial_loop),
        ("a pass that deletes its loop is followed by the module", invalidated),
        ("what is not read is said", unread),
        ("no error is dropped for a name in its message", names_in_messages),
        ("only what rests on a missing layout or type is excused", missing_parts),
        ("a dump may start on the line of its header", shared_line),
        ("headers with no LLVM IR under them do not pass", other_language),
        ("the example has a diff and two graphs", views),
        ("mangled dumps get an answer", mangled),
    ];
    let trial = |(name, test): (&str, fn())| Trial::test(name, move || Ok::<(), Failed>(()).inspect(|()| test()));
    let mut trials = Vec::from(plain.map(trial));
    for flags in OPT_FLAGS {
        trials.push(trial_with("opt", format!("opt -O2 {}", flags.join(" ")), move |opt| {
            is_blameless(&opt, &[&["-O2", "-disable-output"], *flags].concat())
        }));
    }
    for scope in ["-print-module-scope=0", "-print-module-scope"] {
        trials.push(trial_with("llc", format!("llc {scope}"), move |llc| {
            let arguments = ["-mcpu=sm_80", "-filetype=null", "-print-after-all", scope];
            is_blameless(&llc, &[&arguments[..], &["-stop-before=nvptx-isel"]].concat())?;
            // Selection for NVPTX drops the token of a call, as llc's own verifier says.
            let (report, list) = listed(&String::from_utf8_lossy(&llc.run(&arguments, KERNEL).stderr));
            assert!(culprit(&list).is_some_and(|name| name.ends_with("(nvptx-isel)")));
            assert!(errors(&report).iter().all(|&(code, _)| code == "convergence/mixed-control"));
            let verified = llc.run(&["-mcpu=sm_80", "-filetype=null", "-verify-machineinstrs"], KERNEL);
            assert!(String::from_utf8_lossy(&verified.stderr).contains("Cannot mix controlled and uncontrolled"));
            Ok(())
        }));
    }
    trials.push(trial_with("llc", "llc for AMDGPU".into(), |llc| {
        let dumps = llc.run(&["-mcpu=gfx900", "-filetype=null", "-print-after-all"], FOR_AMDGPU).stderr;
        let (report, list) = listed(&String::from_utf8_lossy(&dumps));
        assert_eq!((errors(&report), culprit(&list)), (vec![], None));
        let is_unread = |pass: &&PassRun| pass.effect == Effect::NotShown && pass.name.contains("Structurize");
        assert_eq!(list.passes.iter().find(is_unread), None);
        Ok(())
    }));
    for case in cases::of(Language::Llvm) {
        trials.push(trial_with("opt", format!("fragments of {}", case.name), move |opt| fragments(&opt, &case.text)));
    }
    warplens_tests::run(trials)
}

/// Each function and loop of a valid module, with nothing to borrow from, has no error.
fn fragments(opt: &Tool, module: &str) -> Result<(), Failed> {
    if check(module).has_errors() {
        return Ok(());
    }
    let passes = "-passes=function(no-op-function,no-op-function,loop(no-op-loop))";
    let printed =
        opt.run(&[passes, "-disable-output", "-disable-verify", "-print-after=no-op-function,no-op-loop"], module);
    let text = String::from_utf8_lossy(&printed.stderr);
    let report = check(&text);
    assert!(report.passes.is_none() || !report.has_errors(), "{}\nin\n{text}", describe(&report.findings()));
    Ok(())
}

fn is_blameless(tool: &Tool, arguments: &[&str]) -> Result<(), Failed> {
    let (report, list) = listed(&String::from_utf8_lossy(&tool.run(arguments, KERNEL).stderr));
    let remarks = ["unchecked/dump", "unchecked/machine-ir"];
    assert!(report.findings().iter().all(|it| remarks.contains(&&*it.code)), "{}", describe(&report.findings()));
    let count = |effect| list.passes.iter().filter(|pass| pass.effect == effect).count();
    assert!(count(Effect::Changed) > 0 && count(Effect::Unchanged) > 3 * count(Effect::Changed), "{list:?}");
    Ok(())
}

fn listed(text: &str) -> (Report, PassList) {
    let mut report = check(text);
    let list = report.passes.take().unwrap_or_else(|| panic!("no passes in\n{text}"));
    (report, list)
}

fn dumps(moment: &str, unit: &str, bodies: &[&str]) -> String {
    bodies.iter().enumerate().map(|(n, body)| format!("; *** IR Dump {moment} P{n} on {unit} ***\n{body}")).collect()
}

fn culprit(list: &PassList) -> Option<&str> {
    Some(&list.passes[list.first_broken?].name)
}

fn errors(report: &Report) -> Vec<(&str, u32)> {
    let found = report.diagnostics.iter().filter(|finding| !finding.code.starts_with("unchecked/"));
    found.map(|finding| (finding.code.as_str(), finding.location.line)).collect()
}

fn persisting_fault() {
    let renumbered: Vec<String> = (2..200).map(|n| BROKEN.replace("%1", &format!("%{n}"))).collect();
    let metadata_moved = CLEAN.replace("!3", "!14");
    let bodies: Vec<&str> =
        [CLEAN, &metadata_moved, BROKEN, BROKEN].into_iter().chain(renumbered.iter().map(String::as_str)).collect();
    let text = format!("$ opt a.ll\n{}Stack dump:\n  %1 = add i32 %1, 1\n", dumps("After", "f", &bodies));
    for text in [text.replace('\n', "\r\n"), text] {
        let (report, list) = listed(&text);
        assert_eq!((errors(&report), culprit(&list)), (vec![("ir/dominance", 14)], Some("P2")));
        let statuses: Vec<_> = list.passes[1..5].iter().map(|pass| (pass.status(), pass.errors)).collect();
        assert_eq!(statuses, [("unchanged", 0), ("broken", 1), ("unchanged", 1), ("still broken", 1)]);
        assert_eq!(report.findings().len(), 2);
    }
}

fn before_only() {
    let text = dumps("Before", "f", &[CLEAN, CLEAN, BROKEN]);
    assert_eq!(culprit(&listed(&text).1), Some("P1"));
    let views = Views { pass: PassRequest { line: Some(13), ..PassRequest::default() }, ..Views::default() };
    let list = analyze(&text, &Request { views, ..Request::default() }).passes.expect("passes");
    assert_eq!(list.chosen, list.first_broken);
}

fn broken_input() {
    let (_, list) = listed(&dumps("After", "f", &[BROKEN, BROKEN]));
    assert!(list.first_broken == Some(0) && list.passes[0].may_be_innocent);

    // Only the module's dump has the metadata that is at fault.
    let load = "define void @f(ptr %p) {\n  %1 = load i8, ptr %p, !range !3\n  ret void\n}\n";
    let (_, list) = listed(&dumps("After", "f", &[load, &format!("; ModuleID = 'a'\n{load}!3 = !{{}}\n")]));
    assert!(list.first_broken == Some(1) && list.passes[1].may_be_innocent);
}

fn borrowing() {
    let function = |call: &str| {
        format!(
            "; Function Attrs: convergent\ndefine void @f(%t %v) #0 {{\n  %a = call token @llvm.experimental.convergence.entry()\n  \
             call void @plain() #1\n  {call}\n  ret void\n}}\n"
        )
    };
    let module = "; ModuleID = 'a'\n%t = type { i8 }\ndeclare void @plain()\n; Function Attrs: convergent\n\
                  declare void @meet() #1\nattributes #1 = { convergent }\n";
    let (report, list) = listed(&dumps("After", "f", &[module, &function(""), &function("call void @meet()")]));
    assert_eq!((errors(&report), culprit(&list)), (vec![("convergence/mixed-control", 21)], Some("P2")));
    let (report, _) = listed(&dumps("After", "f", &[&function("call void @meet()")]));
    assert!(errors(&report).is_empty() && report.findings()[0].message.contains("`%t`, `@meet` and `@plain`"));
}

fn partial_loop() {
    let body = |token: &str| {
        format!(
            "\n; Preheader:\n7: ; preds = %3\n  %8 = phi i8 [ 0, %3 ]\n  br label %11\n\n; Loop:\n11: ; preds = %11, %7\n  \
             %h = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %top) ]\n  \
             call void @meet(i8 %2) [ \"convergencectrl\"(token {token}) ]\n  br i1 %c, label %11, label %9\n\n\
             ; Exit blocks\n9: ; preds = %11\n  br label %20\n\n9: ; preds = %11\n  br label %20\n"
        )
    };
    let (report, list) = listed(&dumps("After", "loop %11 in function f", &[&body("%h"), &body("%top")]));
    assert_eq!((errors(&report), culprit(&list)), (vec![("convergence/use-in-cycle", 30)], Some("P1")));
    assert_eq!(list.passes[1].unit, "loop %11 in @f");
}

fn invalidated() {
    let deleted =
        format!("; *** IR Dump After Unroll on loop %l in function f (invalidated) ***\n; ModuleID = 'a'\n{BROKEN}");
    assert_eq!(culprit(&listed(&(dumps("After", "f", &[CLEAN]) + &deleted)).1), Some("Unroll"));
}

fn unread() {
    let bodies = [CLEAN, "-  ret i8 0\n+  ret i8 1\n", "> define\n", &CLEAN[..40]];
    let (report, list) = listed(&dumps("After", "f", &bodies));
    assert_eq!((errors(&report), report.findings().len(), list.first_broken), (vec![], 4, None));
    assert!(check("; *** IR Dump After P on [module] ***\ndeclare void @f()\n").passes.is_none());
}

fn names_in_messages() {
    for name in ["%stack", "%ptrmask", "%ptrtoaddr"] {
        let (report, list) = listed(&dumps("After", "f", &[CLEAN, &BROKEN.replace("%1", name)]));
        assert_eq!((errors(&report), culprit(&list)), (vec![("ir/dominance", 8)], Some("P1")), "{name}");
    }
}

fn missing_parts() {
    let codes = |above: &str, code: &str| {
        let function = format!("define void @f(ptr %p, %t %v) {{\n  %r = {code}\n  ret void\n}}\n");
        let (report, _) = listed(&dumps("After", "f", &[above, &function]));
        errors(&report).into_iter().map(|(code, _)| code.to_owned()).collect::<Vec<_>>().join(" ")
    };
    let module = "; ModuleID = 'a'\ntarget datalayout = \"p:64:64\"\n%t = type { i8 }\n";
    let in_doubt = [
        ("ptrtoaddr ptr %p to i32", "ir/cast"),
        ("call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 -4)", "ir/intrinsic"),
        ("extractvalue %t %v, 3", "ir/index"),
        ("freeze %t { i8 1, i8 2 }", "ir/invalid-constant"),
    ];
    for (code, fault) in in_doubt {
        assert_eq!([codes("", code), codes(module, code)], ["", fault], "{code}");
    }
    assert_eq!(codes("", "ptrtoaddr ptr %p to float"), "ir/cast");
    assert_eq!(codes("", "freeze %t null"), "ir/invalid-constant");
}

fn shared_line() {
    let text = |attributes: &str| {
        let body = "  %t = call token @llvm.experimental.convergence.entry()\n  ret void\n}\n";
        format!("*** IR Dump After Walk (walk) ***{attributes}define void @f() #0 {{\n{body}")
    };
    assert_eq!(errors(&listed(&text("; Function Attrs: convergent\n")).0), []);
    assert_eq!(errors(&listed(&text("")).0), [("convergence/entry-in-non-convergent-function", 2)]);
}

fn other_language() {
    let report = check("*** IR Dump After CSE ***\nfunc.func @f() {\n  return %missing : i32\n}\n");
    assert!(report.has_errors() && report.findings().iter().any(|it| it.code == "unchecked/language"));
}

fn example() -> String {
    cases::read(&cases::root().join("static/examples/broken-by-a-pass.ll"))
}

fn with_views(text: &str, pass: PassRequest) -> Report {
    let graph = Some(GraphRequest { svg: true, ..GraphRequest::default() });
    let views = Views { pass, graph, outline: true, lowered: Some(Stage::Llvm), ..Views::default() };
    analyze(text, &Request { views, ..Request::default() })
}

fn views() {
    let text = example();
    let [after, before] =
        [false, true].map(|before| with_views(&text, PassRequest { before, ..PassRequest::default() }));
    assert_eq!(culprit(after.passes.as_ref().expect("passes")), Some("UnifyLoopExitsPass"));
    let has_guard = |report: &Report| {
        report.graph.ready().into_iter().flat_map(|graph| &graph.svg).any(|svg| svg.contains("loop.exit.guard"))
    };
    assert!(has_guard(&after) && !has_guard(&before) && before.graph.ready().is_some());
    let (listing, source): (_, Vec<&str>) = (after.lowered.ready().cloned().expect("a diff"), text.lines().collect());
    for (shown, line) in listing.text.lines().zip(&listing.lines) {
        assert_eq!(Some(shown), line.source_line.map(|line| source[line as usize - 1]));
        assert!(
            !line.changed || shown.contains("guard") || shown.contains("moved") || shown.contains("Guard"),
            "{shown}"
        );
    }
    assert_eq!(listing.removed.len(), 3);
}

fn mangled() {
    let loops = "*** IR Dump After L (l) ***\n; Preheader:\n  br label %loop\n; Loop:\nloop: ; preds = %loop\n  br label %loop\n";
    let text = example()
        + loops
        + loops
        + "*** IR Pass D invalidated ***\n*** IR Dump Before M on [module] ***\n; ModuleID\n"
        + KERNEL;
    for seed in 0..400 {
        let (mut rng, mut lines): (_, Vec<&str>) = (Rng::with_seed(seed), text.lines().collect());
        for _ in 0..rng.usize(1..40) {
            let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
            lines[at] = if rng.bool() { lines[other] } else { &lines[at][..rng.usize(..=lines[at].len())] };
        }
        let pass =
            PassRequest { index: None, line: Some(rng.u32(..lines.len() as u32)), before: rng.bool(), searches: false };
        let report = with_views(&lines.join("\n"), pass);
        assert!(report.findings().iter().all(|finding| finding.location.line as usize <= lines.len()));
    }
}
