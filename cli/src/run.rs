//! `warplens run`: the launch, the files of its buffers, and its progress.

use crate::arguments::Run;
use crate::commands::{FindingInFile, Findings, status};
use crate::source::Source;
use crate::{output, passes, render, run_summary};
use serde::Serialize;
use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::path::{Component, Path};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, mem};
use warplens_core::limits::MAX_RUN_BYTES;
use warplens_core::options::parse_comments;
use warplens_core::report::FunctionOutline;
use warplens_core::report::run::{Ending, Progress, RunView};
use warplens_core::request::{Array, Launch, RunRequest, Views};
use warplens_core::{Options, Report, Request};

const BETWEEN_UPDATES: Duration = Duration::from_millis(500);

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    run: Option<RunView>,
    diagnostics: Vec<FindingInFile>,
}

/// The simulator runs what a chip lacks too, so `chip/` errors are left out.
pub fn run(arguments: &Run) -> io::Result<ExitCode> {
    let source = Source::read_with(&arguments.file, &arguments.common)?;
    let options = Options { run: arguments.launching.launch(), ..source.options(&arguments.common) };
    let arrays = read_arrays(&options.run, &source, &arguments.file)?;
    let run = Some(RunRequest { arrays: !arguments.save.is_empty(), only_own_findings: true, ..RunRequest::default() });
    let views = Views { run, outline: true, ..Views::default() };
    let report = analyze_with_progress(&source, &source.compile(Request { options, views, arrays, compiled: None })?);
    if report.passes.is_some() {
        return Err(passes::not_a_module(&source));
    }
    let findings = Findings::of(&report, false);
    let mut run = report.run.into_ready();
    let has_finished = run.as_ref().is_some_and(|run| run.ending == Ending::Finished);
    let outcome = status(findings.has_errors() || !has_finished);
    let arrays = run.as_mut().map(|run| mem::take(&mut run.arrays)).unwrap_or_default();
    let kernel = run.as_ref().and_then(|run| run.launch.kernel.as_ref());
    let kernel = report.functions.iter().find(|function| Some(&function.name) == kernel);
    if arguments.json {
        output::json(&Answer { run, diagnostics: findings.in_file(&source) })?;
    } else {
        render::findings(&source, &findings.0)?;
        if let Some(run) = run.filter(|run| run.ending != Ending::NotStarted) {
            output::text(&run_summary::render(&run, kernel).map_err(io::Error::other)?)?;
        }
    }
    for (parameter, path) in &arguments.save {
        if has_finished {
            save(&arrays, kernel, parameter, path)?;
        } else {
            output::remark(&format!("{} is not written, since the run did not finish", path.display()))?;
        }
    }
    Ok(outcome)
}

/// A file that the text's own comment names lies beside the text, or below it: the text may be a stranger's.
pub fn read_arrays(asked: &Launch, source: &Source, path: &Path) -> io::Result<Vec<Array>> {
    let launch = asked.clone().over(parse_comments(&source.text).options.run);
    let read = |name: &str| {
        let folder = if asked.file_names().contains(&name) { None } else { path.parent() };
        if folder.is_some() && !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other(format!("the comment in {} names {name}, outside its folder", source.name)));
        }
        let path = folder.map_or(name.into(), |folder| folder.join(name));
        let array = read_file(&path).and_then(|file| warplens_npy::read(name, &file).map_err(io::Error::other));
        array.map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))
    };
    launch.file_names().into_iter().map(read).collect()
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_RUN_BYTES {
        return Err(io::Error::other(format!("it must be a file of at most {} MiB", MAX_RUN_BYTES >> 20)));
    }
    fs::read(path)
}

fn save(arrays: &[Option<Array>], kernel: Option<&FunctionOutline>, parameter: &str, path: &Path) -> io::Result<()> {
    let position = parameter.parse().ok().or_else(|| kernel?.position_of(parameter));
    let by_position = position.and_then(|position: usize| arrays.get(position)?.as_ref());
    let by_name = || arrays.iter().flatten().find(|array| array.name == parameter.trim_start_matches('%'));
    let array =
        by_position.or_else(by_name).ok_or_else(|| io::Error::other(format!("the kernel has no buffer `{parameter}`")));
    let written = array.and_then(warplens_npy::write).and_then(|file| fs::write(path, file));
    written.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

/// On a terminal, a long run keeps one line up to date, and clears it at the end.
pub fn analyze_with_progress(source: &Source, request: &Request) -> Report {
    if source.is_too_long || !io::stderr().is_terminal() {
        return source.analyze(request);
    }
    let (last_update, width) = (Cell::new(Instant::now()), Cell::new(0));
    let show = |line: &str| output::over_line(&format!("{line:0$}", width.replace(line.len())));
    let report =
        warplens_core::analyze_watched(&source.text, request, &|Progress { steps, blocks_done, blocks, .. }| {
            if last_update.get().elapsed() >= BETWEEN_UPDATES {
                last_update.set(Instant::now());
                show(&format!("running: {blocks_done} of {blocks} blocks done, {steps} steps"));
            }
            true
        });
    if width.get() > 0 {
        show("");
    }
    report
}
