//! Runs the file tests, the examples of each rule's page, and the playground's examples.

use libtest_mimic::{Failed, Trial};
use std::process::ExitCode;
use warplens_core::report::{Finding, Repair};
use warplens_core::request::{PassRequest, Stage, Views};
use warplens_core::{Request, analyze, catalog};
use warplens_tests::cases::{self, Case, Expected};
use warplens_tests::{check, check_and_lower, describe, simulate};

fn main() -> ExitCode {
    let mut trials: Vec<Trial> =
        cases::all().into_iter().map(|case| Trial::test(case.name.clone(), move || holds(&case))).collect();
    trials.push(Trial::test("every rule has a whole page, and every page a rule", pages_are_whole));
    trials.push(Trial::test("every example is in the menu, and every token rule has one", examples_are_complete));
    warplens_tests::run(trials)
}

fn holds(case: &Case) -> Result<(), Failed> {
    // The page has no extension to go by.
    if case.name.starts_with("example ") && check(&case.text).options.language != Some(case.language) {
        return Err(format!("it is not taken for {}", case.language.title()).into());
    }
    let findings = findings_in(&case.text, case);
    if !case.expected.is_met_by(&findings) {
        return Err(format!("found {}\nin\n{}", describe(&findings), case.text).into());
    }
    for (finding, fix) in findings.iter().filter_map(|finding| Some((finding, finding.fix.as_ref()?))) {
        let after = findings_in(&repaired(&case.text, fix), case);
        let same = |all: &[Finding]| all.iter().filter(|other| other.message == finding.message).count();
        let breaks_syntax = after
            .iter()
            .any(|new| new.code.starts_with("syntax/") && findings.iter().all(|old| old.message != new.message));
        if same(&after) >= same(&findings) || breaks_syntax {
            return Err(format!("the fix \"{}\" leaves {}", fix.title, describe(&after)).into());
        }
    }
    Ok(())
}

/// Much valid MLIR and Mim cannot be lowered, so what only lowering finds counts in the cases that are about it.
fn findings_in(text: &str, case: &Case) -> Vec<Finding> {
    const OF_LOWERING: [&str; 3] = ["acc/clause-without-construct", "acc/runtime-clash", "lower/"];
    let is_about_lowering = ["example host-data"].iter().chain(&OF_LOWERING).any(|it| case.name.contains(it));
    if text.contains("*** IR Dump") && !case.name.contains("unchecked/dump") {
        let views = Views { pass: PassRequest { searches: true, ..PassRequest::default() }, ..Views::default() };
        return analyze(text, &Request { options: case.options(), views, ..Request::default() }).findings();
    }
    if text.contains("warplens: run") {
        // What can be seen without a run is for other cases to hold.
        let mut findings = simulate(text, case.options()).findings();
        findings.retain(|finding| !finding.code.starts_with("divergence/") || !case.name.contains("run/"));
        return findings;
    }
    if case.name.contains("ptx/") {
        let views = Views { lowered: Some(Stage::Ptx), ..Views::default() };
        return analyze(text, &Request { options: case.options(), views, ..Request::default() }).findings();
    }
    let mut findings = check_and_lower(text, case.options()).findings();
    findings.retain(|finding| is_about_lowering || !OF_LOWERING.iter().any(|it| finding.code.starts_with(it)));
    // Every text of Machine IR gets this note. Its own page and the examples hold that.
    let is_about_note = case.name.starts_with("example ") || case.name.contains("unchecked/machine-ir");
    findings.retain(|finding| is_about_note || finding.code != "unchecked/machine-ir");
    findings
}

fn repaired(text: &str, fix: &Repair) -> String {
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| edit.location.bytes);
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.location.bytes.range(), &edit.text));
    text
}

fn pages_are_whole() -> Result<(), Failed> {
    for rule in catalog::rules() {
        assert!(
            catalog::page(rule).0.starts_with("# ") && catalog::page(rule).0.contains("\n## Upstream\n"),
            "{}",
            rule.code
        );
        // Text past a limit is too long for a page. `hard_input.rs` has it.
        let has_examples =
            catalog::page(rule).failing_example().is_some() && catalog::page(rule).passing_example().is_some();
        assert!(has_examples || rule.code.starts_with("limit/"), "{} lacks an example", rule.code);
    }
    let core = cases::root().join("core");
    let folders = cases::entries(&core).into_iter().chain([core]).map(|folder| folder.join("rules"));
    let families = folders.filter(|folder| folder.is_dir()).flat_map(|folder| cases::entries(&folder));
    let pages = families.flat_map(|family| cases::entries(&family)).count();
    assert_eq!(pages, catalog::rules().count());
    Ok(())
}

fn examples_are_complete() -> Result<(), Failed> {
    let listed = cases::examples();
    let files = cases::entries(&cases::root().join("static/examples"));
    assert_eq!(listed.len(), files.iter().filter(|path| !path.ends_with("index.json")).count());
    for rule in catalog::rules().filter(|rule| rule.code.starts_with("convergence/")) {
        let shows = |case: &Case| matches!(&case.expected, Expected::Codes(codes) if codes.iter().any(|code| code == rule.code));
        assert!(listed.iter().any(shows), "no example shows {}", rule.code);
    }
    Ok(())
}
