//! Which analyses the goals need, and what their reports say of each goal.

use super::goals::{Check, Measure, Relation, Test, Times};
use super::{Lesson, Trial, Verdict};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use warplens_base::diagnostic::{Family, Severity, counted};
use warplens_protocol::options::ChipOption;
use warplens_protocol::report::host::Action;
use warplens_protocol::report::passes::{Effect, PassList};
use warplens_protocol::report::run::{Datum, Ending, RunView};
use warplens_protocol::report::{Finding, ParameterOutline};
use warplens_protocol::request::{Language, RunRequest, Stage};
use warplens_protocol::{Options, Report, Request};

/// The goals are judged at each keystroke, and a loop that is half typed may not end.
const MAX_STEPS: u64 = 200_000;
/// Sums of floats may be taken in another order than the solution's.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Student,
    Solution,
}

/// What was measured, or else why a check fails.
type Outcome = Result<String, Miss>;

struct Miss {
    why: String,
    line: Option<u32>,
    /// The text itself is at fault, whatever the options.
    is_broken: bool,
}

impl Miss {
    fn new(why: impl Into<String>, line: Option<u32>) -> Self {
        Self { why: why.into(), line, is_broken: false }
    }

    fn of(finding: &Finding) -> Self {
        let is_broken = breaks_text(finding);
        let why = if is_broken { "the text has an error".into() } else { finding.message.clone() };
        Self { why, line: Some(finding.location.line), is_broken }
    }
}

impl Lesson {
    /// `chosen` is what is in force for the student. Only what the lesson leaves free is taken from it.
    pub fn trials(&self, text: &str, chosen: &Options) -> Vec<Trial> {
        let trial = |(author, request)| {
            let text = if author == Author::Solution { &self.solution } else { text };
            // The text's own comment has no say, and every place stays where it is.
            Trial { text: text.replace("warplens:", "warplens "), request }
        };
        self.requests(chosen).into_iter().map(trial).collect()
    }

    /// One for each goal, from the reports of [`Self::trials`] in their order.
    pub fn verdicts(&self, chosen: &Options, reports: &[Report]) -> Vec<Verdict> {
        let requests = self.requests(chosen);
        let judge = |check: &Check| {
            let request = self.request(check, chosen);
            let report = |author| reports.get(requests.iter().position(|it| it.0 == author && it.1 == request)?);
            let student = report(Author::Student).ok_or_else(|| Miss::new("this could not be checked", None))?;
            check.test.judge(student, report(Author::Solution)).map_err(|miss| match check.with.as_str() {
                with if with.is_empty() || miss.is_broken => miss,
                with => Miss { why: format!("with `{with}`, {}", miss.why), ..miss },
            })
        };
        let verdict = |checks: &[Check]| match checks.iter().map(judge).collect::<Result<Vec<_>, _>>() {
            Ok(found) => {
                let measured = found.into_iter().find(|found| !found.is_empty());
                Verdict { is_met: true, why: measured.map(sentence).unwrap_or_default(), line: None }
            }
            Err(Miss { why, line, .. }) => Verdict { is_met: false, why: sentence(why), line },
        };
        self.goals.iter().map(|goal| verdict(&goal.checks)).collect()
    }

    /// Each once.
    fn requests(&self, chosen: &Options) -> Vec<(Author, Request)> {
        let mut all = Vec::new();
        for check in self.goals.iter().flat_map(|goal| &goal.checks) {
            let compared = matches!(check.test, Test::Result(_, None)).then_some(Author::Solution);
            for author in [Author::Student].into_iter().chain(compared) {
                let wanted = (author, self.request(check, chosen));
                if !all.contains(&wanted) {
                    all.push(wanted);
                }
            }
        }
        all
    }

    fn request(&self, check: &Check, chosen: &Options) -> Request {
        let mut request = Request { options: check.options.clone(), ..Request::default() };
        let Request { options, views, .. } = &mut request;
        if self.free.chip {
            // Turning the chip off must not hide the target that the text names.
            (options.chip, options.ptx) = (chosen.chip().cloned().map(ChipOption::Named), chosen.ptx.clone());
        }
        if self.free.specialize {
            options.specialize.clone_from(&chosen.specialize);
            (options.block, options.grid) = (chosen.block.clone(), chosen.grid.clone());
        }
        match &check.test {
            Test::Has { stage, .. } => views.lowered = Some(*stage),
            Test::Bound(Measure::Instructions | Measure::Branches, ..) => views.lowered = Some(Stage::Llvm),
            Test::Blames(_) | Test::Bound(Measure::Dumps, ..) => views.pass.searches = true,
            Test::No(code) | Test::Reports(code) if is_change(code) => views.pass.searches = true,
            Test::No(code) | Test::Reports(code) if Family::of(code) != Family::Run => {}
            Test::NoErrors | Test::NoWarnings => {}
            _ => {
                (views.run, views.outline) = (Some(RunRequest::default()), true);
                options.run.max_steps.get_or_insert(MAX_STEPS);
            }
        }
        request
    }
}

impl Test {
    fn judge(&self, report: &Report, solution: Option<&Report>) -> Outcome {
        // Nothing is known of what could not be read. But a pass may be blamed for just that.
        if !matches!(self, Self::Blames(_) | Self::Bound(Measure::Dumps, ..)) {
            forbid(report, breaks_text)?;
        }
        match self {
            Self::NoErrors => forbid(report, Finding::is_error),
            Self::NoWarnings => forbid(report, |finding| finding.severity != Severity::Note),
            Self::No(code) if Family::of(code) == Family::Run => {
                // Where the launch is left open, the fault may have become a note.
                let is_doubt =
                    |finding: &Finding| finding.family() == Family::Run && finding.severity == Severity::Note;
                forbid(report, |finding| is_selected(finding, code) || is_doubt(finding))?;
                finished(report).map(|_| String::new())
            }
            Self::No(code) if is_change(code) => {
                forbid(report, |finding| is_selected(finding, code) || finding.code == "unchecked/comparison")?;
                dumps(report).map(|_| String::new())
            }
            Self::No(code) => forbid(report, |finding| is_selected(finding, code)),
            Self::Reports(code) => match forbid(report, |finding| is_selected(finding, code)) {
                Ok(_) => Err(Miss::new(format!("there is no `{code}`"), None)),
                Err(_) => Ok(String::new()),
            },
            Self::Result(position, listed) => result(report, *position, listed.as_deref(), solution),
            Self::Call { function, position, pointer } => call(report, function, *position, pointer),
            Self::Blames(pass) => blames(report, pass),
            &Self::Bound(measure, relation, bound) => {
                let (value, found, line) = measured(report, measure)?;
                let unit = if measure == Measure::Utilization { "%" } else { "" };
                let (holds, words) = match relation {
                    Relation::AtMost => (value <= bound, "at most "),
                    Relation::AtLeast => (value >= bound, "at least "),
                    Relation::Exactly => (value == bound, ""),
                };
                let miss = || Miss::new(format!("{found}; the goal is {words}{bound}{unit}"), line);
                if holds { Ok(found) } else { Err(miss()) }
            }
            Self::Has { stage, pattern, times } => has(report, *stage, pattern, *times),
        }
    }
}

fn is_selected(finding: &Finding, selector: &str) -> bool {
    finding.code == selector || finding.code.split('/').next() == Some(selector.trim_end_matches('/'))
}

/// Only the search through a text of dumps reports these.
fn is_change(selector: &str) -> bool {
    selector.split('/').next() == Some("changed")
}

fn breaks_text(finding: &Finding) -> bool {
    let is_unreadable = matches!(finding.family(), Family::Syntax | Family::Ir | Family::Limit);
    finding.is_error() && (is_unreadable || is_selected(finding, "cuda/"))
}

/// Fails at the first such finding.
fn forbid(report: &Report, is_guilty: impl Fn(&Finding) -> bool) -> Outcome {
    report.findings().iter().find(|finding| is_guilty(finding)).map_or(Ok(String::new()), |it| Err(Miss::of(it)))
}

/// Why a view is missing.
fn stopped(report: &Report, otherwise: &str) -> Miss {
    forbid(report, Finding::is_error)
        .and_then(|_| forbid(report, |it| it.family() == Family::Lower))
        .err()
        .unwrap_or(Miss::new(otherwise, None))
}

fn finished(report: &Report) -> Result<&RunView, Miss> {
    let run = report.run.ready().filter(|run| run.ending == Ending::Finished);
    run.ok_or_else(|| stopped(report, "there is no kernel to run"))
}

fn elements(argument: &Datum) -> &[Datum] {
    if let Datum::List(elements) = argument { elements } else { core::slice::from_ref(argument) }
}

fn result(report: &Report, position: usize, listed: Option<&[f64]>, solution: Option<&Report>) -> Outcome {
    let argument = |run: &RunView| run.args.get(position).map(|argument| elements(argument).to_vec());
    let found = argument(finished(report)?).unwrap_or_default();
    let wanted = match listed {
        Some(numbers) => numbers.iter().copied().map(Datum::Float).collect(),
        None => (solution.and_then(|report| argument(finished(report).ok()?)))
            .ok_or_else(|| Miss::new("the lesson's own solution gives no result to compare with", None))?,
    };
    let differs = |(index, wanted): &(usize, &Datum)| !found.get(*index).is_some_and(|found| agree(found, wanted));
    let Some((index, wanted)) = wanted.iter().enumerate().find(differs) else { return Ok(String::new()) };
    let found = found.get(index).map_or("missing".into(), shown);
    let kernel = finished(report)?.launch.kernel.as_ref();
    let parameter =
        report.functions.iter().find(|it| Some(&it.name) == kernel).and_then(|it| it.parameters.get(position));
    let name = match parameter {
        Some(ParameterOutline { source_name: Some(name), .. }) => format!("`{name}`"),
        Some(parameter) => format!("`%{}`", parameter.name),
        None => format!("argument {position}"),
    };
    Err(Miss::new(format!("element {index} of {name} is {found}, and should be {}", shown(wanted)), None))
}

fn call(report: &Report, function: &str, position: u32, pointer: &str) -> Outcome {
    let events = finished(report)?.host.iter().flat_map(|host| &host.events);
    let mut calls = events.filter(|event| event.action == Action::Call && event.subject == function).peekable();
    calls.peek().ok_or_else(|| Miss::new(format!("`{function}` is not called"), None))?;
    for call in calls {
        let found = match call.addresses.iter().find(|address| address.argument == Some(position)) {
            Some(address) if address.pointer == pointer => continue,
            Some(address) => format!("the {} `{}`", address.side.words(), address.pointer),
            None => "no address".into(),
        };
        return Err(Miss::new(format!("argument {position} is {found}"), Some(call.line)));
    }
    Ok(String::new())
}

fn dumps(report: &Report) -> Result<&PassList, Miss> {
    report.passes.as_ref().ok_or_else(|| Miss::new("the text is no log of dumps", None))
}

/// A miss does not give the guilty pass away.
fn blames(report: &Report, name: &str) -> Outcome {
    let list = dumps(report)?;
    match list.first_broken.and_then(|index| list.passes.get(index)) {
        Some(pass) if pass.name == name => Ok(String::new()),
        Some(pass) => Err(Miss::new(format!("the log blames `{}`, which is innocent", pass.name), Some(pass.line))),
        None => Err(Miss::new("the log blames no pass", None)),
    }
}

fn agree(found: &Datum, wanted: &Datum) -> bool {
    match (found, wanted) {
        (Datum::Float(found), Datum::Float(wanted)) => (found - wanted).abs() <= TOLERANCE * wanted.abs(),
        (&Datum::Integer(found), &Datum::Float(wanted)) => found as f64 == wanted,
        (&Datum::Bool(found), &Datum::Float(wanted)) => f64::from(found) == wanted,
        _ => found == wanted,
    }
}

fn shown(datum: &Datum) -> String {
    match datum {
        Datum::Bool(value) => value.to_string(),
        Datum::Integer(value) => value.to_string(),
        Datum::Float(value) => value.to_string(),
        Datum::Text(text) => text.clone(),
        Datum::List(_) => "a list".into(),
    }
}

/// The value, a clause that gives it, and the line that adds most to it.
fn measured(report: &Report, measure: Measure) -> Result<(f64, String, Option<u32>), Miss> {
    let counts = || report.stages.last().map(|last| last.counts).ok_or_else(|| stopped(report, "there is no code"));
    let accesses = |space| finished(report).map(|run| run.accesses.iter().filter(move |access| access.space == space));
    let sum = |parts: Vec<(u64, u32)>| {
        let worst = parts.iter().filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count);
        (parts.iter().map(|(count, _)| count).sum(), worst.map(|&(_, line)| line))
    };
    let ((count, line), words): ((u64, _), _) = match measure {
        Measure::Utilization => {
            // As the page rounds it.
            let percent = libm::round(finished(report)?.utilization() * 100.0);
            return Ok((percent, format!("utilization is {percent}%"), None));
        }
        Measure::Steps => ((finished(report)?.totals.steps, None), "steps"),
        Measure::BlockSteps => ((finished(report)?.totals.block_steps, None), "steps of the busiest block"),
        Measure::DivergentBranches => {
            (sum(finished(report)?.branches.iter().map(|it| (it.divergent, it.line)).collect()), "splits of a warp")
        }
        Measure::BankConflicts => {
            let extra = accesses("shared")?.map(|it| (it.transactions.saturating_sub(it.ideal), it.line));
            (sum(extra.collect()), "extra passes over the banks")
        }
        Measure::Sectors => (sum(accesses("global")?.map(|it| (it.transactions, it.line)).collect()), "sectors moved"),
        Measure::GlobalLoads => {
            let loads = accesses("global")?.filter(|it| it.kind != "store").map(|it| (it.requests, it.line));
            (sum(loads.collect()), "loads from global memory")
        }
        Measure::Instructions => ((counts()?.instructions.into(), None), "instructions"),
        Measure::Branches => ((counts()?.branches.into(), None), "branches"),
        Measure::Dumps => {
            let shown = dumps(report)?.passes.iter().filter(|pass| pass.effect != Effect::NotShown);
            ((shown.count() as u64, None), "dumps")
        }
    };
    Ok((count as f64, format!("{words}: {count}"), line))
}

fn has(report: &Report, stage: Stage, pattern: &str, times: Times) -> Outcome {
    let listing = report.lowered.ready().ok_or_else(|| stopped(report, "there is no code"))?;
    // Other languages are printed again, which drops their comments.
    let is_as_written = stage == Stage::Input && report.options.language == Some(Language::Cuda);
    let text = if is_as_written { &without_comments(&listing.text) } else { &listing.text };
    let lines = text.lines().zip(&listing.lines);
    let found: Vec<_> =
        lines.filter(|(text, _)| matches_pattern(text, pattern)).map(|(_, line)| line.source_line).collect();
    let place = match stage {
        Stage::Input => "the code",
        Stage::Ptx => "the PTX",
        _ => "the lowered code",
    };
    let why = match (times, found.len()) {
        (Times::AtLeastOnce, 1..) => return Ok(String::new()),
        (Times::Exactly(wanted), count) if wanted == count => return Ok(String::new()),
        (_, 0) => format!("{place} has no `{pattern}`"),
        (Times::Exactly(wanted @ 1..), count) => {
            format!("{place} has `{pattern}` on {}, not {wanted}", counted(count, "line"))
        }
        _ => format!("{place} has `{pattern}`"),
    };
    Err(Miss::new(why, found.into_iter().flatten().next()))
}

/// C++ with every line still in its place.
fn without_comments(mut rest: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = rest.split_once('/') {
        code += before;
        if after.starts_with('/') {
            rest = after.trim_start_matches(|c| c != '\n');
        } else if let Some(inside) = after.strip_prefix('*') {
            let (comment, after) = inside.split_once("*/").unwrap_or((inside, ""));
            code.extend(comment.matches('\n'));
            rest = after;
        } else {
            code.push('/');
            rest = after;
        }
    }
    code + rest
}

/// A `*` in the pattern stands for any text.
fn matches_pattern(line: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

fn sentence(mut clause: String) -> String {
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    clause + "."
}
