//! Lessons: a text, starting code, and goals that are judged by outcome. docs/lessons.md describes the file.
//!
//! Judging has two halves, [`Lesson::trials`] and [`Lesson::verdicts`], so that the page can have the analyses between
//! them done by a worker that it already has.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod goals;
mod judge;
mod patch;
mod read;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use goals::Check;
use serde::{Deserialize, Serialize};
use warplens_protocol::options::parse_comments;
use warplens_protocol::request::Language;
use warplens_protocol::{Report, Request};

/// The newest format that can be read.
pub const VERSION: u32 = 1;
/// The longest file that is read as a lesson.
pub const MAX_BYTES: usize = 256 * 1024;

/// Its prose is Markdown, as its author wrote it.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// Its first heading.
    pub title: String,
    /// The prose before the first section.
    pub text: String,
    /// The prose that says what to do.
    pub task: String,
    /// They are shown on request, one by one.
    pub hints: Vec<String>,
    /// The whole section of the solution, with its listing.
    pub explanation: String,
    /// That of the start and the solution.
    pub language: Language,
    /// The code that the student begins with.
    pub start: String,
    /// Code that meets every goal, with a diff applied to the start.
    pub solution: String,
    /// The lesson is solved when all are met.
    pub goals: Vec<Goal>,
    /// What was probably meant otherwise than it is read. It is for the author, and the lesson opens all the same.
    pub remarks: Vec<Fault>,
    free: Free,
}

/// The options that are the student's to choose.
#[derive(Clone, Copy, Debug, Default)]
struct Free {
    chip: bool,
    specialize: bool,
}

/// One thing that the student has to achieve, which is met if all its checks pass.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The words that the student sees.
    pub title: String,
    checks: Vec<Check>,
}

/// One analysis that the goals need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The student's or the solution, with its `warplens:` comment disabled.
    pub text: String,
    /// With the options of a check, and the views that it looks at.
    pub request: Request,
}

/// How one goal stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// All its checks pass.
    pub is_met: bool,
    /// What was found, with names in backticks. It may be empty for a goal that is met.
    pub why: String,
    /// The line of the student's text that is to blame.
    pub line: Option<u32>,
}

/// What is wrong at one line of a lesson's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// In the lesson's file, from 1.
    pub line: usize,
    /// With names in backticks.
    pub message: String,
}

impl Fault {
    fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl Lesson {
    /// One verdict for each goal, with the free options as the text's own comment has them. The caller does
    /// the analyses, since those of CUDA need a Clang.
    pub fn grade<Failure>(
        &self,
        text: &str,
        analyze: impl FnMut(Trial) -> Result<Report, Failure>,
    ) -> Result<Vec<Verdict>, Failure> {
        let chosen = parse_comments(text).options;
        let reports: Vec<Report> = self.trials(text, &chosen).into_iter().map(analyze).collect::<Result<_, _>>()?;
        Ok(self.verdicts(&chosen, &reports))
    }
}
