//! Machine IR gets the verdict of llc's verifier, in files and in logs, and is never called fine.

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use std::process::ExitCode;
use warplens_core::report::Blocked;
use warplens_core::report::passes::{Effect, PassRun};
use warplens_core::request::{Language, PassRequest, Stage};
use warplens_core::{Options, Report, analyze};
use warplens_tests::properties::{self, page_request};
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{cases, check, check_as, describe, edits, simulate};

const AMDGPU: [&str; 2] = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"];
const VERIFY: [&str; 5] = ["-x=mir", "-run-pass=none", "-verify-machineinstrs", "-filetype=null", "-o=-"];
const NOTE: &str = "unchecked/machine-ir";

const LOOP: &str = r#"
define void @f(i32 %own, i32 inreg %n, ptr addrspace(1) %out) convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %"each round"
"each round":
  %i = phi i32 [ 0, %entry ], [ %next, %"each round" ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %own) [ "convergencectrl"(token %round) ]
  store volatile i32 %first, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %"each round", label %done
done:
  ret void
}
"#;

fn main() -> ExitCode {
    let plain: [(&str, fn()); 11] = [
        ("a text without faults says what was not checked", never_fine),
        ("a run and a listing say why there is none", not_lowered),
        ("messages have the terms of Machine IR", terms),
        ("the graph has the tokens and the fault", graph),
        ("the pass that brings a fault is blamed, and has a diff", blame),
        ("a complaint is at its instruction, and counts for the pass that it names", complaints),
        ("a complaint is shown without its function too", lone_complaints),
        ("each function under one header is checked", several_functions),
        ("a bundle is read with its place in the source", bundles),
        ("a diff of machine code is called one", diff),
        ("half-typed and mangled text gets an answer", mangled),
    ];
    let trial = |(name, test): (&str, fn())| Trial::test(name, move || Ok::<(), Failed>(()).inspect(|()| test()));
    let mut trials = Vec::from(plain.map(trial));
    // llc reads no log, and is asked only about AMDGPU.
    let is_for_llc = |case: &cases::Case| {
        !["other-targets", "bad-machine-code", "machine-tokens fails"].iter().any(|it| case.name.contains(it))
    };
    for case in cases::of(Language::Mir).into_iter().filter(is_for_llc) {
        trials.push(trial_with("llc", format!("llc on {}", case.name), move |llc| {
            let theirs = llc.run(&[&AMDGPU[..], &VERIFY].concat(), &case.text);
            assert_eq!(check_as(Language::Mir, &case.text).has_errors(), !theirs.status.success(), "{theirs:?}");
            if case.name.starts_with("example ") { edits::hold(&case, |text| agrees(&llc, text)) } else { Ok(()) }
        }));
    }
    for flags in [&["-stop-after=finalize-isel"][..], &["-global-isel", "-stop-after=irtranslator", "-simplify-mir"]] {
        trials.push(trial_with("llc", format!("llc {}", flags.join(" ")), move |llc| {
            let text = String::from_utf8(llc.run(&[&AMDGPU, flags, &["-o=-"]].concat(), LOOP).stdout)?;
            assert_eq!(codes(&check(&text)), [NOTE], "{text}");
            let without_heart = text.replace("CONVERGENCECTRL_LOOP", "COPY");
            assert!(codes(&check(&without_heart)).contains(&"mir/not-convergent"));
            Ok(())
        }));
    }
    for flag in ["-print-after-all", "-print-before-all", "-print-changed"] {
        trials.push(trial_with("llc", format!("llc {flag}"), move |llc| real_log(&llc, flag)));
    }
    warplens_tests::run(trials)
}

/// Where llc takes a text, so do we, and where it first complains of tokens, we have an error.
fn agrees(llc: &Tool, text: &str) -> Result<(), Failed> {
    let (theirs, ours) = (llc.run(&[&AMDGPU[..], &VERIFY].concat(), text), check_as(Language::Mir, text));
    let said = String::from_utf8_lossy(&theirs.stderr);
    let complaint = said.lines().find(|line| line.starts_with("*** Bad")).unwrap_or_default().to_lowercase();
    let is_of_tokens = ["convergen", "intrinsic"].iter().any(|word| complaint.contains(word));
    if theirs.status.success() && ours.has_errors() || is_of_tokens && !ours.has_errors() {
        return Err(format!("llc says `{complaint}`, and we say {}", describe(&ours.findings())).into());
    }
    Ok(())
}

/// LLVM 22 compiles tokens, but its verifier rejects them once they are in physical registers.
fn real_log(llc: &Tool, flag: &str) -> Result<(), Failed> {
    let log = |more: &[&str]| {
        let output = llc.run(&[&AMDGPU, &["-filetype=null", flag][..], more].concat(), LOOP);
        check(&String::from_utf8_lossy(&output.stderr))
    };
    let report = log(&[]);
    assert!(!report.has_errors() && codes(&report).contains(&NOTE), "{}", describe(&report.findings()));
    let has = |name: &str| report.passes.iter().flat_map(|list| &list.passes).any(|pass| pass.name.contains(name));
    // llc reports the changes of machine passes only.
    assert!(has("finalize-isel") && (has("codegenprepare") || flag == "-print-changed"));

    let report = log(&["-verify-machineinstrs"]);
    assert!(
        culprit(&report).is_some_and(|pass| pass.name.starts_with("Virtual Register Rewriter")),
        "{:?}",
        culprit(&report)
    );
    assert!(report.findings().iter().filter(|it| it.is_error()).all(|it| it.code == "mir/bad-machine-code"));
    Ok(())
}

fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().chain(&report.view_findings).map(|finding| finding.code.as_str()).collect()
}

fn culprit(report: &Report) -> Option<&PassRun> {
    let list = report.passes.as_ref()?;
    list.passes.get(list.first_broken?)
}

fn example() -> String {
    cases::read(&cases::root().join("static/examples/machine-loop.mir"))
}

fn printed(token: &str) -> String {
    format!(
        "# Machine code for function f: IsSSA\n\n0B\tbb.0:\n\t  successors: %bb.1; %bb.1(100.00%)\n\
         16B\t  %0:sreg_64 = CONVERGENCECTRL_ENTRY\n\n32B\tbb.1:\n\t; predecessors: %bb.0, %bb.1\n\t  successors: %bb.1\n\
         48B\t  %1:sreg_64 = CONVERGENCECTRL_LOOP %0:sreg_64\n64B\t  S_NOP 0\n80B\t  S_NOP 0\n\
         96B\t  S_BARRIER implicit {token}:sreg_64\n112B\t  S_BRANCH %bb.1\n\n# End machine code for function f.\n\n"
    )
}

fn log(tokens: &[&str]) -> String {
    let machine =
        tokens.iter().enumerate().map(|(n, it)| format!("# *** IR Dump After M{n} (m) ***:\n{}", printed(it)));
    "*** IR Dump After P (p) ***\ndefine void @f() {\n  ret void\n}\n".to_owned() + &machine.collect::<String>()
}

const COMPLAINT: &str = "*** Bad machine code: Too slow ***\n- function:    f\n- basic block: %bb.1  (0x1) [32B;128B)\n\
                         - instruction: 80B\tS_NOP 0\nLLVM ERROR: Found 1 machine code errors.\n";

fn never_fine() {
    for text in [example(), printed("%1"), log(&["%1", "%1"]), "bb.0:\n  NO_SUCH_OPCODE".into()] {
        assert_eq!(codes(&check(&text)), [NOTE], "{text}");
    }
    assert!(check_as(Language::Mir, "define void @f() {\n  ret void\n}\n").has_errors());
}

fn not_lowered() {
    let report = simulate(&example(), Options::default());
    assert_eq!((report.run.blocked(), codes(&report)), (Some(Blocked::NotLowered), vec![NOTE, "lower/machine-ir"]));
    let refusal = warplens_tests::lower(&example(), Stage::Ptx, Options::default());
    assert!(refusal.is_err_and(|findings| findings.contains("lower/machine-ir")));
}

fn terms() {
    let mut all: Vec<String> = cases::of(Language::Mir).into_iter().map(|case| case.text).collect();
    all.extend(
        ["CONVERGENCECTRL_LOOP", "CONVERGENCECTRL_ENTRY"].map(|it| format!("bb.0:\nbb.1:\n  S_BARRIER\n  %0 = {it}")),
    );
    let findings = all.iter().flat_map(|text| check_as(Language::Mir, text).diagnostics);
    for finding in findings.filter(|finding| finding.code.starts_with("convergence/")) {
        let words = format!("{finding:?}");
        assert!(["call", "Call", "bundle", "intrinsic"].iter().all(|word| !words.contains(word)), "{words}");
    }
}

fn graph() {
    let text = example().replace("implicit %round", "implicit %entry");
    let graph = analyze(&text, &page_request(Options::default(), Stage::Input)).graph.into_ready().expect("a graph");
    let svg = graph.svg.expect("a picture");
    assert!(
        ["%round", "V_READFIRSTLANE_B32", "use in cycle"].iter().all(|it| svg.contains(it)) && !svg.contains("COPY")
    );
    let function = &graph.structure[0];
    assert_eq!(function.blocks[1].successors, ["bb.1", "bb.2"]);
    assert_eq!((function.cycles.len(), function.cycles[0].header.as_str()), (1, "bb.1"));
}

fn blame() {
    let text = log(&["%1", "%1", "%0", "%0"]).replacen("96B", "104B", 1);
    let report = analyze(&text, &page_request(Options::default(), Stage::Input));
    let statuses: Vec<_> = report.passes.iter().flat_map(|list| &list.passes).map(PassRun::status).collect();
    assert_eq!(statuses, ["first dump", "changed", "unchanged", "broken", "unchanged"]);
    assert_eq!(codes(&report), [NOTE, "convergence/use-in-cycle"]);
    let listing = report.lowered.ready().expect("a diff");
    assert_eq!((listing.removed.len(), listing.lines.iter().filter(|line| line.changed).count()), (1, 1));
    assert!(report.graph.ready().and_then(|graph| graph.svg.as_ref()).is_some_and(|svg| svg.contains("use in cycle")));
}

fn complaints() {
    let is_at_second_nop = |text: &str, report: &Report| {
        let complaint = report.diagnostics.iter().find(|it| it.code == "mir/bad-machine-code").expect("a complaint");
        text.lines().nth(complaint.location.line as usize - 1) == Some("80B\t  S_NOP 0")
    };
    let same = format!("{}# After M\n{}{COMPLAINT}", log(&["%1"]), printed("%1"));
    let changed = format!("{}# After Unlisted\n{}{COMPLAINT}", log(&["%1"]), printed("%1").replace("IsSSA", "NoPHIs"));
    let alone = format!("# After M\n{}{COMPLAINT}", printed("%1"));
    for (text, name) in [(same, Some("M0 (m)")), (changed, Some("Unlisted")), (alone, None)] {
        let report = check(&text);
        assert!(is_at_second_nop(&text, &report), "{}", describe(&report.findings()));
        assert_eq!(culprit(&report).map(|pass| (&*pass.name, pass.effect)), name.map(|name| (name, Effect::Changed)));
    }
}

fn lone_complaints() {
    for text in [COMPLAINT.into(), example() + COMPLAINT] {
        let report = check(&text);
        let others: Vec<_> = codes(&report).into_iter().filter(|&code| code != NOTE).collect();
        assert_eq!(others, ["mir/bad-machine-code"], "{text}");
    }
}

fn several_functions() {
    let (good, bad) = (printed("%1"), printed("%0").replace("function f", "function g"));
    for (banner, name) in [("# After Selection:\n", "Selection"), ("", "Input")] {
        let report = check(&format!("{}{banner}{good}{banner}{bad}", log(&[])));
        assert_eq!(codes(&report), [NOTE, "convergence/use-in-cycle"]);
        assert_eq!(culprit(&report).map(|pass| (&*pass.name, &*pass.unit)), Some((name, "@g")));
    }
}

fn bundles() {
    let head = "BUNDLE implicit %1 :: (load (s32) from `ptr getelementptr ({ i32 }, ptr @g, i64 1)`); a.c:2:3";
    let text =
        printed("%1").replace("S_BARRIER implicit %1:sreg_64", &format!("{head} {{\n S_BARRIER implicit %1\n }}"));
    assert_eq!(codes(&check(&text)), [NOTE]);
    let report = check(&(text.clone() + &COMPLAINT.replace("80B\tS_NOP 0", &format!("96B\t{head}"))));
    let complaint = report.diagnostics.iter().find(|it| it.is_error()).expect("a complaint");
    assert_eq!(&text[complaint.location.bytes.range()], head);
}

fn diff() {
    let lines: String = printed("%1").lines().map(|line| format!(" {line}\n")).collect();
    let report = check(&format!("*** IR Dump After M (m) on f ***\n{lines}"));
    assert!(report.diagnostics.iter().any(|it| it.message.starts_with("a diff")), "{}", describe(&report.findings()));
}

fn mangled() {
    let log = format!("{}# After M\n{}{COMPLAINT}", log(&["%1", "%0"]), printed("%1"));
    for text in [example(), printed("%0") + COMPLAINT, log] {
        (0..text.len()).step_by(3).for_each(|length| properties::mir(&text.as_bytes()[..length]));
        for seed in 0..200 {
            let (mut rng, mut lines): (_, Vec<String>) =
                (Rng::with_seed(seed), text.lines().map(String::from).collect());
            for _ in 0..rng.usize(1..12) {
                let (at, other) = (rng.usize(..lines.len()), lines[rng.usize(..lines.len())].clone());
                let kept: String = lines[at].chars().take(rng.usize(..60)).collect();
                lines[at] = if rng.bool() { other } else { kept + ["", "é", "\"", "{", "%", "/*"][rng.usize(..6)] };
            }
            properties::pipeline(lines.join("\n").as_bytes());
            let mut request = page_request(Options::default(), Stage::Input);
            request.views.pass =
                PassRequest { index: Some(rng.usize(..4)), line: None, before: rng.bool(), searches: false };
            assert!(!analyze(&lines.join("\n"), &request).diagnostics.is_empty());
        }
    }
}
