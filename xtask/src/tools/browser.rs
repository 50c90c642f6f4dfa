//! Chromium, for the browser tests.

use super::{Source, Tool, chosen, on_path};
use crate::shell::has_version;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The npm packages have to be installed first, for Playwright.
pub fn program() -> Result<PathBuf> {
    let is_usable = |browser: &Path| has_version(browser, "Chrom");
    if let Some(program) = chosen("CHROMIUM", "Chromium or Chrome", is_usable)? {
        return Ok(program);
    }
    Tool {
        name: "Chromium",
        candidates: ["chromium", "chromium-browser", "google-chrome"].map(on_path).concat(),
        is_usable: &is_usable,
        sources: &[Source::Playwright, Source::Debian { package: "chromium", program: "/usr/bin/chromium" }],
        advice: "Install Chromium or Chrome, and set CHROMIUM to it if it is not on PATH.",
    }
    .get()
}
