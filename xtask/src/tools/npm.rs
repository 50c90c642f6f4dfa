//! The npm packages: CodeMirror, the bundler, the linter and Playwright.

use crate::{paths, shell};
use anyhow::{Context, Result};
use std::fs;
use std::process::Command;

pub fn command(arguments: &[&str]) -> Command {
    shell::command("npm", arguments)
}

/// Installs the packages, unless those of this very lock file are there.
pub fn install() -> Result<()> {
    which::which("npm").context("npm is not on PATH: install Node.js 20 or later")?;
    let lock = fs::read(paths::root().join("package-lock.json"))?;
    let installed = paths::root().join("node_modules/.installed-lock.json");
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    shell::run(&mut command(&["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
    Ok(fs::write(installed, lock)?)
}
