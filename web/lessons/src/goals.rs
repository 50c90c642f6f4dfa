//! Reads the goals: each is a line of words for the student, over its indented checks.

use super::read::Line;
use super::{Fault, Goal};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::shortened;
use warplens_core::catalog;
use warplens_protocol::Options;
use warplens_protocol::options::{self, ParsedOptions};
use warplens_protocol::request::Stage;

/// Each may cost an analysis at every keystroke.
const MAX_CHECKS: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Check {
    pub options: Options,
    /// How those differ from the start's, as written. Empty if they do not.
    pub with: String,
    pub test: Test,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    NoErrors,
    NoWarnings,
    /// A code or a family.
    No(String),
    Reports(String),
    /// The first elements of an argument after the run. With none, all must be as the solution leaves them.
    Result(usize, Option<Vec<f64>>),
    /// What each call of a function without a body is given at one position, as the run shows that pointer.
    Call {
        function: String,
        position: u32,
        pointer: String,
    },
    /// The first pass of a text of dumps that breaks the IR, or changes what a kernel does.
    Blames(String),
    Bound(Measure, Relation, f64),
    Has {
        stage: Stage,
        pattern: String,
        times: Times,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Times {
    AtLeastOnce,
    Exactly(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Utilization,
    Steps,
    BlockSteps,
    DivergentBranches,
    BankConflicts,
    Sectors,
    GlobalLoads,
    Instructions,
    Branches,
    Dumps,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Relation {
    AtMost,
    AtLeast,
    Exactly,
}

const MEASURES: [(&str, Measure); 10] = [
    ("utilization", Measure::Utilization),
    ("steps", Measure::Steps),
    ("block-steps", Measure::BlockSteps),
    ("divergent-branches", Measure::DivergentBranches),
    ("bank-conflicts", Measure::BankConflicts),
    ("sectors", Measure::Sectors),
    ("global-loads", Measure::GlobalLoads),
    ("instructions", Measure::Instructions),
    ("branches", Measure::Branches),
    ("dumps", Measure::Dumps),
];

/// Those whose listing a check can search.
const STAGES: [Stage; 4] = [Stage::Input, Stage::LlvmDialect, Stage::Llvm, Stage::Ptx];

/// The options, or else their first fault.
pub(super) fn checked(mut parsed: ParsedOptions) -> Result<Options, String> {
    parsed.check_denied(catalog::code_or_family);
    match parsed.faults.into_iter().next() {
        Some(fault) => Err(fault.message),
        None => Ok(parsed.options),
    }
}

pub(super) fn read(lines: &[Line], heading: usize, start: &Options) -> Result<Vec<Goal>, Fault> {
    let (mut goals, mut count) = (Vec::<(usize, Goal)>::new(), 0);
    let (mut options, mut with) = (start.clone(), String::new());
    for line in lines.iter().filter(|line| !line.text.trim().is_empty()) {
        let (text, fault) = (line.text.trim(), |message: String| Fault::at(line.number, message));
        if !line.text.starts_with([' ', '\t']) {
            goals.push((line.number, Goal { title: text.into(), checks: Vec::new() }));
            (options, with) = (start.clone(), String::new());
        } else if let Some(flags) = text.strip_prefix("with ") {
            options = checked(options::parse(flags)).map_err(fault)?.over(start.clone());
            // A list of data may be longer than the student's pane.
            with = flags.trim().trim_start_matches("run ").split(' ').map(shortened).collect::<Vec<_>>().join(" ");
        } else {
            let (_, goal) =
                goals.last_mut().ok_or_else(|| fault("a check needs the words of its goal above it".into()))?;
            goal.checks.push(Check { options: options.clone(), with: with.clone(), test: test(text).map_err(fault)? });
            count += 1;
            if count > MAX_CHECKS {
                return Err(fault(format!("a lesson may have at most {MAX_CHECKS} checks")));
            }
        }
    }
    match goals.iter().find(|(_, goal)| goal.checks.is_empty()) {
        Some(&(line, _)) => Err(Fault::at(line, "this goal has no check indented below it")),
        None if goals.is_empty() => Err(Fault::at(heading, "there are no goals")),
        None => Ok(goals.into_iter().map(|(_, goal)| goal).collect()),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn number(word: &str) -> Result<f64, String> {
    let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a number", shortened(word)))
}

fn test(text: &str) -> Result<Test, String> {
    let (word, rest) = first_word(text);
    if let Some(&(_, measure)) = MEASURES.iter().find(|(name, _)| *name == word) {
        let (relation, bound) = match first_word(rest) {
            ("<=", bound) => (Relation::AtMost, bound),
            (">=", bound) => (Relation::AtLeast, bound),
            ("=", bound) => (Relation::Exactly, bound),
            _ => return Err(format!("write it as `{word} <= 10`, or with `>=` or `=`")),
        };
        return Ok(Test::Bound(measure, relation, number(bound.trim_end_matches('%'))?));
    }
    if let Some(stage) = STAGES.into_iter().find(|stage| stage.name() == word) {
        let usage = || format!("after `{word}` comes `has`, `has` and a count, or `lacks`, and then text in backticks");
        let (verb, pattern) = rest.strip_suffix('`').and_then(|rest| rest.split_once('`')).ok_or_else(usage)?;
        if pattern.trim().is_empty() {
            return Err(usage());
        }
        let times = match first_word(verb.trim()) {
            ("has", "") => Times::AtLeastOnce,
            ("has", count) => Times::Exactly(count.parse().map_err(|_| usage())?),
            ("lacks", "") => Times::Exactly(0),
            _ => return Err(usage()),
        };
        return Ok(Test::Has { stage, pattern: pattern.into(), times });
    }
    match (word, rest) {
        ("no", "errors") => Ok(Test::NoErrors),
        ("no", "warnings") => Ok(Test::NoWarnings),
        ("no", code) => catalog::code_or_family(code).map(Test::No),
        ("reports", code) => catalog::code_or_family(code).map(Test::Reports),
        ("blames", "") => Err("write it as `blames InstCombinePass`".into()),
        ("blames", pass) => Ok(Test::Blames(pass.into())),
        ("result", rest) => {
            let usage = "write it as `result 0 = 1 2 3` or `result 0 = solution`";
            let (position, values) =
                rest.split_once('=').filter(|(_, values)| !values.trim().is_empty()).ok_or(usage)?;
            let listed = || values.split([' ', ',']).filter(|word| !word.is_empty()).map(number).collect();
            let values = (values.trim() != "solution").then(listed).transpose()?;
            Ok(Test::Result(position.trim().parse().map_err(|_| usage)?, values))
        }
        ("call", rest) => {
            let usage = "write it as `call @f 0 = device(%x)` or `call @f 0 = %x`";
            let [function, position, "=", pointer] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(usage.into());
            };
            let position = position.parse().map_err(|_| usage)?;
            Ok(Test::Call { function: function.into(), position, pointer: pointer.into() })
        }
        _ => Err(format!("`{}` is no check", shortened(word))),
    }
}
