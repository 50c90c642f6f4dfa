//! Runs other programs, and tells the user what is going on.

use crate::paths;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn say(message: impl Display) {
    eprintln!("==> {message}");
}

/// A command that runs in the root of the checkout.
pub fn command(program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(paths::root());
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy);
    let line = words.collect::<Vec<_>>().join(" ");
    say(format_args!("Running `{line}`"));
    let status = command.status().with_context(|| format!("could not start `{}`", command.get_program().display()))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.stderr(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Whether a program runs and has this text in its version.
pub fn has_version(program: &Path, version: &str) -> bool {
    output(&mut command(program, &["--version"])).is_some_and(|printed| printed.contains(version))
}
