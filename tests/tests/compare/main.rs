//! Two versions of a kernel differ just where the later one does what the earlier one may not.

mod changes;
mod dumps;
mod refinements;
mod seeded;

use libtest_mimic::Trial;
use std::process::ExitCode;
use warplens_core::report::comparison::{Comparison, Verdict};
use warplens_core::request::{Before, CompareRequest, Views};
use warplens_core::{Report, Request, analyze};
use warplens_tests::describe;

type Plain = (&'static str, fn());

fn main() -> ExitCode {
    let trial = |&(name, test): &Plain| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let plain = [changes::ALL, refinements::ALL, dumps::ALL].into_iter().flatten().map(trial);
    warplens_tests::run(plain.chain(seeded::trials()).collect())
}

/// `@k(out, in)`, in which `%t` is the thread, and `%slot` and `%source` are its elements of 32 bits.
fn kernel(body: &str) -> String {
    format!(
        "define ptx_kernel void @k(ptr %out, ptr %in) convergent {{
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %out, i32 %t
  %source = getelementptr i32, ptr %in, i32 %t
{body}
  ret void
}}
"
    )
}

fn ask(text: &str, before: Before) -> Report {
    let views = Views { compare: Some(CompareRequest { before, traces: true }), ..Views::default() };
    analyze(text, &Request { views, ..Request::default() })
}

fn report(before: &str, after: &str) -> Report {
    ask(after, Before::Text { text: before.into(), language: None, compiled: None })
}

fn compare(before: &str, after: &str) -> Comparison {
    let mut report = report(before, after);
    report.comparison.take().unwrap_or_else(|| panic!("{}", describe(&report.findings())))
}

fn codes(comparison: &Comparison) -> Vec<&str> {
    comparison.changes.iter().map(|change| &*change.code).collect()
}

#[track_caller]
fn assert_same(before: &str, after: &str) -> Comparison {
    let comparison = compare(before, after);
    let messages: Vec<_> = comparison.changes.iter().map(|change| &change.message).collect();
    assert_eq!(
        comparison.verdict,
        Verdict::Same,
        "{messages:?} {:?} {}",
        comparison.tried,
        describe(&comparison.before_findings)
    );
    comparison
}

/// Of the first one that has these words.
fn line_of(text: &str, words: &str) -> u32 {
    text.lines().position(|line| line.contains(words)).expect("such a line") as u32 + 1
}
