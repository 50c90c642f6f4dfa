//! Finds the programs that the tasks need, and fetches those that are missing.

pub mod browser;
pub mod cargo_fuzz;
pub mod docs;
pub mod llvm;
pub mod npm;
pub mod ptxas;
mod source;
pub mod wasm;

use crate::shell;
use anyhow::{Result, bail};
use source::Source;
use std::path::{Path, PathBuf};

struct Tool<'a> {
    name: &'a str,
    /// Where a copy may be already. They are tried before the places of the sources.
    candidates: Vec<PathBuf>,
    is_usable: &'a dyn Fn(&Path) -> bool,
    /// In order of preference.
    sources: &'a [Source<'a>],
    /// What the user can do if no source works.
    advice: &'a str,
}

impl Tool<'_> {
    /// The path of a usable copy. A fetch that was cut short left none, so it is simply done again.
    fn get(&self) -> Result<PathBuf> {
        let fetched_before = self.sources.iter().filter_map(|source| source.program().ok());
        if let Some(found) = self.candidates.iter().cloned().chain(fetched_before).find(|path| (self.is_usable)(path)) {
            return Ok(found);
        }
        for source in self.sources {
            shell::say(format_args!("Fetching {} with {}", self.name, source.name()));
            match source.fetch().and_then(|()| source.program()) {
                Ok(program) if (self.is_usable)(&program) => return Ok(program),
                Ok(program) => shell::say(format_args!("That did not work: {} is not usable", program.display())),
                Err(error) => shell::say(format_args!("That did not work: {error:#}")),
            }
        }
        bail!("{} is missing and could not be fetched. {}", self.name, self.advice)
    }
}

fn on_path(program: &str) -> Vec<PathBuf> {
    which::which_all(program).map(Iterator::collect).unwrap_or_default()
}

/// The user's own choice. One that does not work is an error, since a quiet substitute would mislead.
fn chosen(variable: &str, expected: &str, is_usable: impl Fn(&Path) -> bool) -> Result<Option<PathBuf>> {
    let Some(value) = std::env::var_os(variable).filter(|value| !value.is_empty()) else { return Ok(None) };
    let path = which::which(&value).or_else(|_| std::path::absolute(&value))?;
    if !is_usable(&path) {
        bail!("{variable} is {}, which is not {expected}", path.display());
    }
    Ok(Some(path))
}
