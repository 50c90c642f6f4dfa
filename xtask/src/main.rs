//! The project's commands, run as `cargo xtask COMMAND`.

mod generate;
mod paths;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Write one of the committed tables again, from an installed LLVM 22
    Generate { table: generate::Table },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Generate { table } => table.generate(),
    }
}
