//! Warplens and `opt` must agree on which modules are valid, and printing must not change a module.

use fastrand::Rng;
use libtest_mimic::Failed;
use std::process::ExitCode;
use warplens_core::Options;
use warplens_core::diagnostic::Severity;
use warplens_core::report::Finding;
use warplens_core::request::{Language, Stage};
use warplens_tests::cases::{self, Case};
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{check, describe, lower};

/// `EDITS=5000 cargo test --test against_opt edits` looks further.
const EDITS_OF_EACH_FILE: u64 = 80;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for case in cases::of(Language::Llvm) {
        if case.name.starts_with("valid/") && case.text.lines().count() > 20 {
            let case = case.clone();
            trials
                .push(trial_with("opt", format!("edits of {}", case.name), move |opt| agrees_after_edits(&opt, &case)));
        }
        trials.push(trial_with("opt", case.name, move |opt| agrees(&opt, &case.text)));
    }
    warplens_tests::run(trials)
}

/// What makes `opt` 22 refuse a module.
fn is_refusal(finding: &Finding) -> bool {
    let is_about_the_ir = ["syntax/", "ir/", "convergence/"].iter().any(|family| finding.code.starts_with(family));
    let is_denied_warning =
        warplens_core::catalog::find(&finding.code).is_some_and(|rule| rule.severity != Severity::Error);
    finding.code == "syntax/newer-spelling" || is_about_the_ir && !is_denied_warning
}

fn agrees(opt: &Tool, text: &str) -> Result<(), Failed> {
    let findings = check(text).diagnostics;
    match (canonical(opt, text), findings.iter().any(is_refusal)) {
        (Err(_), true) => Ok(()),
        (Ok(_), true) => Err(format!("opt accepts it, but Warplens finds {}\nin\n{text}", describe(&findings)).into()),
        (Err(complaint), false) => Err(format!("Warplens accepts it, but opt says {complaint}\nof\n{text}").into()),
        (Ok(before), false) => {
            // Whatever is valid also folds to something valid.
            if let Ok(folded) = lower(text, Stage::Llvm, Options { fold: Some(true), ..Options::default() }) {
                canonical(opt, &folded)
                    .map_err(|complaint| format!("opt says {complaint}\nof the folded\n{folded}"))?;
            }
            let printed = lower(text, Stage::Input, Options::default())?;
            let after = canonical(opt, &printed)
                .map_err(|complaint| format!("opt says {complaint}\nof the printed\n{printed}"))?;
            match before.iter().zip(&after).find(|(old, new)| old != new) {
                None if before.len() == after.len() => Ok(()),
                difference => Err(format!("printing changed the module: {difference:?}").into()),
            }
        }
    }
}

/// The lines that `opt` prints for a valid module, less those that name the file.
fn canonical(opt: &Tool, text: &str) -> Result<Vec<String>, String> {
    let printed = opt.output(&["-S", "-passes=verify"], text)?;
    let lines =
        printed.lines().filter(|line| !line.starts_with("; ModuleID") && !line.starts_with("source_filename = \"/"));
    Ok(lines.map(|line| line.split("; preds = ").next().unwrap_or(line).trim_end().to_owned()).collect())
}

fn agrees_after_edits(opt: &Tool, case: &Case) -> Result<(), Failed> {
    let count = std::env::var("EDITS").map_or(Ok(EDITS_OF_EACH_FILE), |count| count.parse())?;
    let failures: Vec<String> = (0..count)
        .filter_map(|seed| {
            let (text, line) = edited(&case.text, &mut Rng::with_seed(seed));
            let failure = agrees(opt, &text).err()?;
            let reason: Vec<&str> = failure.message().unwrap_or_default().lines().take(2).collect();
            Some(format!("seed {seed}, at `{line}`: {}", reason.join(" ")))
        })
        .collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// The text after one slip inside a function, and the line that had it.
fn edited(text: &str, rng: &mut Rng) -> (String, String) {
    const TYPES: &[&str] = &["i1", "i8", "i32", "i64", "float", "double", "ptr", "void"];
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let code: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].starts_with("  ")).collect();
    let Some(&at) = rng.choice(&code) else { return (text.into(), String::new()) };
    let pieces = |line: &str| -> Vec<String> {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@._".contains(byte);
        line.as_bytes()
            .chunk_by(|a, b| is_name(a) && is_name(b))
            .map(|piece| String::from_utf8_lossy(piece).into())
            .collect()
    };
    let nearby = lines[at.saturating_sub(10)..lines.len().min(at + 10)].iter().flat_map(|line| pieces(line));
    let names: Vec<String> = nearby.filter(|piece| piece.starts_with('%')).collect();
    let mut line = pieces(&lines[at]);
    let mut replace = |rng: &mut Rng, is_target: fn(&str) -> bool, with: &str| {
        if let Some(target) = rng.choice(line.iter_mut().filter(|piece| is_target(piece)).collect::<Vec<_>>()) {
            *target = with.into();
        }
        line.concat()
    };
    let (name, ty) = (rng.choice(names).unwrap_or_default(), TYPES[rng.usize(..TYPES.len())]);
    let (mut shown, kind) = (lines[at].clone(), rng.u8(..7));
    match kind {
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, shown.clone()),
        2 => lines.swap(at, at - 1),
        3 => lines[at] = replace(rng, |piece| piece.starts_with('%'), &name),
        4 | 5 => lines[at] = replace(rng, |piece| TYPES.contains(&piece), ty),
        _ => lines[at] = replace(rng, |piece| piece != " ", ""),
    }
    if kind > 2 {
        shown.clone_from(&lines[at]);
    }
    (lines.join("\n"), format!("{} (slip {kind})", shown.trim()))
}
