//! Seeded functions must print the same whether Warplens or `mlir-opt` lowers them.
//!
//! They are put together from the patterns of `patterns.txt`, each of which defines the `i64` value `%r~`:
//!
//! | Mark | Becomes |
//! |---|---|
//! | `~` | a number that no other use of a pattern has |
//! | `$v` | any `i64` in scope |
//! | `$T`, `$F` | an integer type of 8 to 32 bits and a float type, the same throughout |
//! | `«a\|b»` | one of these |
//! | `@begin %x~`, `@end` | further patterns, and a scope that has their results and these values |

use fastrand::Rng;
use libtest_mimic::Failed;
use warplens_tests::reference::Tool;

const RUNTIME: &str = r#"
@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
declare void @run(i64, i64, i64)
define void @show(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}
define i32 @main() {
  call void @run(i64 3, i64 -77, i64 81985529216486895)
  call void @run(i64 -9223372036854775807, i64 2147483648, i64 130)
  ret i32 0
}"#;

const PASSES: [&str; 4] =
    ["--convert-scf-to-cf", "--arith-expand", "--convert-to-llvm", "--reconcile-unrealized-casts"];

struct Function {
    rng: Rng,
    text: String,
    scope: Vec<String>,
    patterns: Vec<&'static str>,
}

pub fn agrees(opt: &Tool, seed: u64) -> Result<(), Failed> {
    let mut patterns = include_str!("patterns.txt").split("\n\n");
    let (text, scope) = (patterns.next().unwrap_or_default().into(), ["%x", "%y", "%z"].map(String::from).into());
    let mut function = Function { rng: Rng::with_seed(seed), text, scope, patterns: patterns.collect() };
    (0..16).for_each(|_| function.statement(2));
    let text = function.text + "\nreturn\n}\n";

    let theirs = opt.output(&PASSES, &text).map_err(|complaint| format!("mlir-opt says {complaint}\nof\n{text}"))?;
    let ours = super::lower_validly(opt, &text)?;
    super::same_lines(&super::run(&ours, RUNTIME)?, &super::run(&theirs, RUNTIME)?, &text)
}

impl Function {
    fn pick<'a>(&mut self, choices: &'a str) -> &'a str {
        self.rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap_or_default()
    }

    fn statement(&mut self, depth: u32) {
        let (id, pattern) = (self.text.len().to_string(), self.patterns[self.rng.usize(..self.patterns.len())]);
        let pattern =
            pattern.replace('~', &id).replace("$T", self.pick("i8|i16|i32")).replace("$F", self.pick("f32|f64"));
        let mut outer = Vec::new();
        for line in pattern.lines().map(str::trim) {
            if let Some(values) = line.strip_prefix("@begin") {
                outer.push(self.scope.len());
                self.scope.extend(values.split_whitespace().map(String::from));
                (0..self.rng.u32(..=depth)).for_each(|_| self.statement(depth - 1));
            } else if line == "@end" {
                self.scope.truncate(outer.pop().expect("a `@begin`"));
            } else {
                self.line(line.into());
            }
        }
        self.line(format!("func.call @show(%r{id}) : (i64) -> ()"));
        self.scope.push(format!("%r{id}"));
    }

    fn line(&mut self, mut line: String) {
        while let Some((before, (choices, after))) =
            line.split_once('«').and_then(|(before, rest)| Some((before, rest.split_once('»')?)))
        {
            line = format!("{before}{}{after}", self.pick(choices));
        }
        while line.contains("$v") {
            // The newest values are those of the innermost region.
            let oldest = if self.rng.bool() { self.scope.len() - 2 } else { 0 };
            line = line.replacen("$v", &self.scope[self.rng.usize(oldest..self.scope.len())], 1);
        }
        self.text += &format!("\n{line}");
    }
}
