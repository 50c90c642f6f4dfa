//! The command that checks a lesson, or an answer to one.

use crate::arguments;
use crate::commands::status;
use crate::render;
use crate::source::Source;
use std::io::{self, Write};
use std::process::ExitCode;
use warplens_core::lesson::{Fault, Lesson, Verdict};

pub fn lesson(arguments: &arguments::Lesson) -> io::Result<ExitCode> {
    let answer = arguments.answer.as_deref().map(Source::read).transpose()?;
    let (out, mut failed) = (&mut anstream::stdout().lock(), false);
    for file in &arguments.files {
        let source = Source::read(file)?;
        let lesson = match Lesson::read(&source.text) {
            Ok(lesson) => lesson,
            Err(Fault { line, message }) => {
                render::failure(&format_args!("{}:{line}: {message}", source.name));
                failed = true;
                continue;
            }
        };
        writeln!(out, "{}: {}", source.name, lesson.title)?;
        let texts: &[(&str, &str, bool)] = match &answer {
            Some(answer) => &[(&answer.name, &answer.text, true)],
            None => &[
                ("the start", &lesson.start, false),
                ("the solution", &lesson.solution, true),
                ("an empty text", "", false),
            ],
        };
        for &(name, text, should_pass) in texts {
            let verdicts = lesson.grade(text);
            let passes = verdicts.iter().all(|verdict| verdict.is_met);
            let outcome = if passes { "passes" } else { "fails" };
            let is_wrong = passes != should_pass;
            let remark = if is_wrong && answer.is_none() { ", but should not" } else { "" };
            writeln!(out, "  {name} {outcome}{remark}")?;
            if is_wrong || !text.is_empty() {
                list(out, &lesson, &verdicts)?;
            }
            failed |= is_wrong;
        }
    }
    Ok(status(failed))
}

fn list(out: &mut impl Write, lesson: &Lesson, verdicts: &[Verdict]) -> io::Result<()> {
    for (goal, Verdict { is_met, why, line }) in lesson.goals.iter().zip(verdicts) {
        writeln!(out, "    [{}] {}", if *is_met { 'x' } else { ' ' }, goal.title)?;
        if !why.is_empty() {
            writeln!(out, "        {why}{}", line.map(|line| format!(" (line {line})")).unwrap_or_default())?;
        }
    }
    Ok(())
}
