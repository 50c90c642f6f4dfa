//! The command that checks a lesson, or an answer to one.

use crate::arguments;
use crate::commands::{refuse_as_too_long, status};
use crate::source::Source;
use crate::{output, render};
use std::io;
use std::process::ExitCode;
use warplens_lessons::{Fault, Lesson, Trial, Verdict};

pub fn lesson(arguments: &arguments::Lesson) -> io::Result<ExitCode> {
    let answer = arguments.answer.as_deref().map(Source::read).transpose()?;
    if let Some(answer) = &answer
        && answer.is_too_long
    {
        return refuse_as_too_long(answer);
    }
    let mut failed = false;
    for file in &arguments.files {
        let source = Source::read(file)?;
        if source.is_too_long {
            return refuse_as_too_long(&source);
        }
        let lesson = match Lesson::read(&source.text) {
            Ok(lesson) => lesson,
            Err(Fault { line, message }) => {
                render::failure(&format_args!("{}:{line}: {message}", source.name));
                failed = true;
                continue;
            }
        };
        output::text(&format!("{}: {}\n", source.name, lesson.title))?;
        if answer.is_none() {
            for Fault { line, message } in &lesson.remarks {
                output::text(&format!("  warning at line {line}: {message}\n"))?;
            }
        }
        let texts: &[(&str, &str, bool)] = match &answer {
            Some(answer) => &[(&answer.name, &answer.text, true)],
            None => &[
                ("the start", &lesson.start, false),
                ("the solution", &lesson.solution, true),
                ("an empty text", "", false),
            ],
        };
        for &(name, text, should_pass) in texts {
            let verdicts = lesson.grade(text, |Trial { text, request }| {
                source.compile_part(&text, request).map(|request| warplens_core::analyze(&text, &request))
            })?;
            let passes = verdicts.iter().all(|verdict| verdict.is_met);
            let outcome = if passes { "passes" } else { "fails" };
            let is_wrong = passes != should_pass;
            let remark = if is_wrong && answer.is_none() { ", but should not" } else { "" };
            output::text(&format!("  {name} {outcome}{remark}\n"))?;
            if is_wrong || !text.is_empty() {
                list(&lesson, &verdicts)?;
            }
            failed |= is_wrong;
        }
    }
    Ok(status(failed))
}

fn list(lesson: &Lesson, verdicts: &[Verdict]) -> io::Result<()> {
    for (goal, Verdict { is_met, why, line }) in lesson.goals.iter().zip(verdicts) {
        output::text(&format!("    [{}] {}\n", if *is_met { 'x' } else { ' ' }, goal.title))?;
        if !why.is_empty() {
            let place = line.map(|line| format!(" (line {line})")).unwrap_or_default();
            output::text(&format!("        {why}{place}\n"))?;
        }
    }
    Ok(())
}
