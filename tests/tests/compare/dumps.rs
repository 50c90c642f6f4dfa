//! The search across the dumps of passes.

use crate::{Plain, kernel, line_of};
use warplens_core::report::comparison::Verdict;
use warplens_core::report::passes::PassRun;
use warplens_core::request::{Before, CompareRequest, PassRequest, Views};
use warplens_core::{Report, Request, analyze};
use warplens_tests::{check, describe};

pub const ALL: &[Plain] = &[
    ("bisection finds the pass, wherever it is", bisection),
    ("the search is left out unless it is asked for", only_on_request),
    ("a module is pieced together from the dumps of its functions", pieced),
    ("a loop pass that may be to blame is named", loop_pass),
    ("a kernel that a pass deletes is told", deleted_kernel),
    ("a pass opens as a comparison", opened),
    ("a pass that brings a warning of divergence is marked", new_warning),
    ("a picked chip holds for dumps", picked_chip),
    ("findings in dumps have the source's places and names", in_source),
    ("two runs of a tool in one log are not compared", two_runs),
    ("the search says when it is cut short", cut_short),
];

fn searching() -> Views {
    Views { pass: PassRequest { searches: true, ..PassRequest::default() }, ..Views::default() }
}

pub fn search(log: &str) -> Report {
    analyze(log, &Request { views: searching(), ..Request::default() })
}

pub fn first_broken(report: &Report) -> Option<&PassRun> {
    let list = report.passes.as_ref()?;
    Some(&list.passes[list.first_broken?])
}

fn after(pass: &str, unit: &str, code: &str) -> String {
    format!("*** IR Dump After {pass} on {unit} ***\n{code}")
}

/// Each pass renames a value, and from `slip` on the result is another.
fn log_with_slip(passes: usize, slip: usize) -> String {
    let version =
        |pass| kernel(&format!("%v{pass} = add i32 %t, {}\nstore i32 %v{pass}, ptr %slot", usize::from(pass >= slip)));
    (0..passes).map(|pass| after(&format!("P{pass}"), "k", &version(pass))).collect()
}

fn bisection() {
    for slip in 1..9 {
        let log = log_with_slip(9, slip);
        let report = search(&log);
        let pass = first_broken(&report).unwrap();
        assert_eq!((&pass.name, pass.changes, pass.may_be_innocent), (&format!("P{slip}"), 1, false));
        let [finding] = &report.view_findings[..] else { panic!("{}", describe(&report.findings())) };
        let stores = [slip, slip - 1].map(|pass| line_of(&log, &format!("store i32 %v{pass}")));
        assert_eq!([finding.location.line, finding.related[0].location.line], stores);
    }
    let report = search(&log_with_slip(9, 9));
    assert_eq!((first_broken(&report), describe(&report.findings())), (None, "nothing".into()));
    assert!(report.passes.unwrap().searched[0].starts_with("`@k`: tried 3 launches"));
}

fn only_on_request() {
    let log = log_with_slip(3, 1);
    let report = check(&log);
    assert_eq!((first_broken(&report), &report.diagnostics), (None, &search(&log).diagnostics));
}

fn pieced() {
    let helper = |op: &str, group: u32| {
        format!(
            "define internal float @f(i32 %t) #{group} {{\n  %x = load float, ptr @tiny\n  %y = {op}\n  ret float %y\n}}\n"
        )
    };
    let rest = kernel("%v = call float @f(i32 %t)\nstore float %v, ptr %slot")
        + "attributes #0 = { nounwind }\nattributes #1 = { \"denormal-fp-math\"=\"preserve-sign\" }\n";
    let module = format!(
        "; ModuleID = 'm'\n@tiny = constant float 0x36A0000000000000\n{}{rest}",
        helper("fmul float %x, 2.0", 1)
    );
    // The group has another number in a function's own dump. With the wrong one, the result would not be flushed.
    let functions =
        after("Fine", "f", &helper("fadd float %x, %x", 0)) + &after("Slip", "f", &helper("fadd float %x, 1.0", 0));
    assert_eq!(first_broken(&search(&(after("First", "[module]", &module) + &functions))).unwrap().name, "Slip");

    let without_module = search(&functions);
    let warning = without_module.view_findings.first().filter(|it| it.code == "unchecked/comparison").unwrap();
    assert!(first_broken(&without_module).is_none() && warning.message.contains("@tiny"), "{}", warning.message);
}

fn loop_pass() {
    let body = |step: u32| {
        format!(
            "loop: ; preds = %loop, %entry\n  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n  %next = add i32 %i, {step}\n  %more = icmp ult i32 %next, 5\n  br i1 %more, label %loop, label %done\n"
        )
    };
    let whole = |step| kernel(&format!("  br label %loop\n\n{}\ndone:\n  store i32 %next, ptr %slot", body(step)));
    let log = after("First", "k", &whole(1))
        + &after(
            "OfLoop",
            "loop %loop in function k",
            &format!("; Preheader:\nentry:\n  br label %loop\n\n; Loop:\n{}", body(2)),
        )
        + &after("Next", "k", &whole(2));
    let report = search(&log);
    let pass = first_broken(&report).unwrap();
    assert_eq!((&*pass.name, pass.may_be_innocent), ("Next", true));
    assert!(report.view_findings[0].related.iter().any(|place| place.text.contains("`OfLoop`")));
}

fn deleted_kernel() {
    let module = |functions: &str| format!("; ModuleID = 'm'\n{}{functions}", kernel(""));
    let searched = |function: &str| {
        let log = after("First", "[module]", &module(function)) + &after("Prune", "[module]", &module(""));
        describe(&search(&log).findings())
    };
    let found = searched(&kernel("").replace("@k", "@lost"));
    assert!(found.contains("unchecked/comparison") && found.contains("`@lost`"), "{found}");
    assert_eq!(searched("define void @dead() {\n  ret void\n}\n"), "nothing");
}

fn opened() {
    let log = log_with_slip(4, 2);
    let open = |index| {
        let compare = Some(CompareRequest { before: Before::Pass, traces: true });
        let views = Views { compare, pass: PassRequest { index, ..searching().pass }, ..Views::default() };
        analyze(&log, &Request { views, ..Request::default() })
    };
    let report = open(None);
    let change = &report.comparison.ready().unwrap().changes[0];
    let lines = [&change.before, &change.after].map(|side| side.place.location.line);
    assert_eq!(lines, [line_of(&log, "store i32 %v1"), line_of(&log, "store i32 %v2")]);
    assert!(change.before.trace.is_some() && report.view_findings.len() == 1 && report.passes.unwrap().can_compare);
    assert_eq!(open(Some(3)).comparison.ready().unwrap().verdict, Verdict::Same);
    let first = open(Some(0));
    assert!(first.comparison.blocked().is_some() && !first.passes.unwrap().can_compare);
}

/// No launch that is tried has the input with which threads would part.
fn new_warning() {
    let version = |from: &str, name: &str| {
        let barrier = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
        kernel(&format!(
            "%{name} = load i32, ptr {from}\n%go = icmp ne i32 %{name}, 123456\nbr i1 %go, label %a, label %b\na:\n{barrier}\nbr label %b\nb:"
        ))
    };
    let dumps = [("A", "%in"), ("B", "%in"), ("C", "%source"), ("D", "%source")];
    let report = search(&dumps.map(|(pass, from)| after(pass, "k", &version(from, pass))).concat());
    let statuses: Vec<_> = report.passes.as_ref().unwrap().passes.iter().map(PassRun::status).collect();
    assert_eq!(statuses, ["first dump", "changed", "new warning", "changed"]);
    assert!(first_broken(&report).is_none() && report.view_findings[0].code.starts_with("divergence/"));
}

fn picked_chip() {
    let log =
        after("A", "k", &kernel("")) + &after("B", "k", &kernel("call i32 @llvm.nvvm.redux.sync.add(i32 %t, i32 -1)"));
    let on = |chip: &str| check(&format!("; warplens: --chip {chip}\n{log}"));
    assert_eq!(describe(&on("sm_80").findings()), "nothing");
    let report = on("sm_75");
    assert_eq!((&*first_broken(&report).unwrap().name, &*report.diagnostics[0].code), ("B", "chip/unsupported"));
}

fn in_source() {
    let module = |value: u32, line: u32| {
        let function = kernel(&format!("store i32 {value}, ptr %slot, !dbg !4"))
            .replace("@k", "@_Z4fillPiS_")
            .replace(" {", " !dbg !3 {");
        format!(
            "; ModuleID = 'm'\n{function}!llvm.dbg.cu = !{{!0}}\n!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: \"fill.cu\", directory: \"/\")
!2 = !{{i32 2, !\"Debug Info Version\", i32 3}}
!3 = distinct !DISubprogram(name: \"fill\", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: {line}, column: 3, scope: !3)\n"
        )
    };
    let report = search(&(after("A", "[module]", &module(1, 7)) + &after("B", "[module]", &module(2, 9))));
    let finding = &report.view_findings[0];
    assert!(finding.message.starts_with("`fill` leaves 2"), "{}", finding.message);
    assert_eq!(
        [&finding.source, &finding.related[0].source].map(|it| it.as_ref().unwrap().brief()),
        ["fill.cu:9", "fill.cu:7"]
    );
}

fn two_runs() {
    let run = |value: u32| {
        let version = |name: &str| kernel(&format!("%{name} = add i32 %t, {value}\nstore i32 %{name}, ptr %slot"));
        format!("*** IR Dump At Start ***\n{}{}", version("a"), after("Rename", "k", &version("b")))
    };
    assert_eq!(describe(&search(&(run(1) + &run(2))).findings()), "nothing");
}

/// Large buffers use up the search's share without many steps.
fn cut_short() {
    let far = |number, name: &str| {
        kernel(&format!("%{name} = getelementptr i64, ptr %slot, i32 500000\nstore i32 1, ptr %{name}"))
            .replace("@k", &format!("@k{number}"))
    };
    let module =
        |name| String::from("; ModuleID = 'm'\n") + &String::from_iter((0..40).map(|number| far(number, name)));
    let report = search(&(after("A", "[module]", &module("a")) + &after("B", "[module]", &module("b"))));
    assert!(report.view_findings.iter().any(|it| it.message.contains("cut short")), "{}", describe(&report.findings()));
    assert!(first_broken(&report).is_none());
}
