//! The `warplens` command: a thin shell round [`warplens_core::analyze`].

mod arguments;
mod chip_table;
mod commands;
mod compare;
mod docs;
mod infer;
mod lesson;
mod output;
mod passes;
mod render;
mod run;
mod run_summary;
mod source;

use arguments::Command;
use clap::Parser;
use std::process::ExitCode;

/// With the system's allocator, a quarter of the time on a large file went to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Clap uses the same status for wrong usage.
const COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    let outcome = match command() {
        Command::Check(arguments) => commands::check(&arguments),
        Command::Lower(arguments) => commands::lower(&arguments),
        Command::Graph(arguments) => commands::graph(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Chips(arguments) => commands::chips(&arguments),
        Command::Passes(arguments) => passes::passes(&arguments),
        Command::InferTokens(arguments) => infer::infer_tokens(&arguments),
        Command::Lesson(arguments) => lesson::lesson(&arguments),
        Command::Explain { code } => commands::explain(code.as_deref()),
    };
    match outcome {
        Ok(status) => status,
        Err(error) => {
            render::failure(&error);
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

/// Clap quotes a wrong argument as it is, so its complaint is made from a printable copy of them.
fn command() -> Command {
    Command::try_parse().unwrap_or_else(|complaint| {
        let printable = std::env::args_os().map(|word| output::printable(&word.to_string_lossy()).into_owned());
        Command::try_parse_from(printable).err().unwrap_or(complaint).exit()
    })
}
