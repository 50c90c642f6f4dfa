//! What the command line says of a text of dumps.

use crate::arguments::Passes;
use crate::commands::{print_json, refuse_as_too_long, status};
use crate::source::Source;
use crate::{output, render};
use serde::Serialize;
use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;
use warplens_core::diagnostic::{Severity, counted};
use warplens_core::report::Listing;
use warplens_core::report::passes::{PassList, PassRun};
use warplens_core::request::{PassRequest, Stage, Views};
use warplens_core::{Options, Request};

#[derive(Serialize)]
pub struct Verdict {
    file: String,
    passes: usize,
    first_broken: Option<PassRun>,
    /// What the search for changes tried.
    searched: Vec<String>,
    /// There is an error that no pass is to blame for, such as that no dump could be read.
    #[serde(skip)]
    has_errors: bool,
}

impl Verdict {
    pub fn new(source: &Source, mut list: PassList, has_errors: bool) -> Self {
        let passes = list.passes.len();
        Self {
            file: source.name.clone(),
            passes,
            has_errors,
            searched: list.searched,
            first_broken: list.first_broken.map(|at| list.passes.swap_remove(at)),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.searched.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        let Some(pass) = &self.first_broken else {
            let finding = if self.has_errors { "no pass is blamed" } else { "no error found" };
            return write!(out, "{}: {finding} in the dumps of {}", self.file, counted(self.passes, "pass run"));
        };
        let doubt = if pass.may_be_innocent { ", or an earlier one that the dumps do not show in full" } else { "" };
        let unit = if pass.unit.is_empty() { String::new() } else { format!(" on {}", pass.shown_unit()) };
        write!(out, "{}:{}: first broken pass: {}{unit}{doubt}", self.file, pass.line, pass.name)
    }
}

/// The command line always looks for the pass that changed what a kernel does.
pub fn searching() -> Views {
    Views { pass: PassRequest { searches: true, ..PassRequest::default() }, ..Views::default() }
}

pub fn not_a_module(source: &Source) -> io::Error {
    io::Error::other(format!("{} holds the dumps of passes, not one module: try `warplens passes`", source.name))
}

pub fn passes(arguments: &Passes) -> io::Result<ExitCode> {
    let source = Source::read(&arguments.file)?;
    if source.is_too_long {
        return refuse_as_too_long(&source);
    }
    let pass = PassRequest { line: arguments.diff, ..searching().pass };
    let views = Views { pass, lowered: arguments.diff.map(|_| Stage::Input), ..Views::default() };
    let options = Options { chip: arguments.chip.clone(), ..Options::default() };
    let report = source.analyze(&Request { options, views, ..Request::default() });
    let has_errors = report.has_errors();
    let outcome = status(has_errors);
    let no_dumps = || io::Error::other(format!("{} is not the output of `-print-after-all`", source.name));
    let list = report.passes.ok_or_else(no_dumps)?;
    if arguments.json {
        return print_json("passes", &list.passes).map(|()| outcome);
    }
    // An error that is no pass's has no other line to show in.
    if list.first_broken.is_none() && has_errors {
        render::findings(&source, &report.diagnostics)?;
    } else {
        // A note says what the verdict does not cover, such as most of machine code.
        let notes: Vec<_> = report.diagnostics.into_iter().filter(|it| it.severity == Severity::Note).collect();
        render::findings(&source, &notes)?;
    }
    if let Some(line) = arguments.diff {
        let listing = report
            .lowered
            .into_ready()
            .ok_or_else(|| io::Error::other(format!("the pass at line {line} shows no IR")))?;
        return output::text(&diff(&listing)).map(|()| outcome);
    }
    let shown = list.passes.iter().filter(|pass| arguments.all || !pass.is_quiet());
    let row =
        |pass: &PassRun| format!("{:>7}  {:13}  {}  {}\n", pass.line, pass.status(), pass.name, pass.shown_unit());
    output::text(&shown.map(row).collect::<String>())?;
    output::remark(&Verdict::new(&source, list, has_errors).to_string())?;
    Ok(outcome)
}

fn diff(listing: &Listing) -> String {
    let (mut out, mut removed) = (String::new(), listing.removed.iter().peekable());
    for ((text, line), index) in listing.text.lines().zip(&listing.lines).zip(0..) {
        while let Some(gone) = removed.next_if(|gone| gone.above <= index) {
            out.extend(["-", &gone.text, "\n"]);
        }
        out.extend([if line.changed { "+" } else { " " }, text, "\n"]);
    }
    out.extend(removed.flat_map(|gone| ["-", &gone.text, "\n"]));
    out
}
