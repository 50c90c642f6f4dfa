//! The project's commands, run as `cargo xtask COMMAND`.

mod bench;
mod crates;
mod fuzz;
mod generate;
mod paths;
mod shell;
mod tasks;
mod tools;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build the playground, serve it on localhost, and build it again when a file changes
    Serve {
        /// [default: the first free one from 8080]
        #[arg(long)]
        port: Option<u16>,
        /// Do not open the browser
        #[arg(long)]
        no_open: bool,
    },
    /// Write the site to dist/, and the npm package to target/npm/
    Build,
    /// Run the Rust tests and the browser tests
    Test,
    /// Run rustfmt, clippy, the no_std check, a check of the packaged crates, and the linter and type checker of the TypeScript
    Lint,
    /// Time the command line and the page beside LLVM's tools
    Bench {
        /// [default: all]
        only: Option<bench::Benchmark>,
    },
    /// Look for input that makes a parser, the pipeline or the reader of links fail
    Fuzz {
        target: fuzz::Target,
        #[arg(long, default_value_t = 15)]
        minutes: u32,
    },
    /// Run the generated kernels on this machine's GPU, from our PTX and from llc's
    Gpu,
    /// Write one of the committed tables again, from an installed LLVM 22
    Generate { table: generate::Table },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Serve { port, no_open } => tasks::serve(port, !no_open),
        Task::Build => tasks::build(),
        Task::Test => tasks::test(),
        Task::Fuzz { target, minutes } => fuzz::fuzz(target, minutes),
        Task::Gpu => tasks::test_on_gpu(),
        Task::Lint => tasks::lint(),
        Task::Bench { only } => bench::run(only),
        Task::Generate { table } => table.generate(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
