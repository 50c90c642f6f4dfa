//! Chromium and Firefox, for the browser tests.

use super::{Source, Tool, chosen, on_path};
use crate::shell::has_version;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The npm packages have to be installed first, for Playwright.
pub fn chromium() -> Result<PathBuf> {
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

/// An ordinary Firefox, not Playwright's own build of it.
pub fn firefox() -> Result<PathBuf> {
    let is_usable = |browser: &Path| has_version(browser, "Firefox");
    if let Some(program) = chosen("FIREFOX", "Firefox", is_usable)? {
        return Ok(program);
    }
    Tool {
        name: "Firefox",
        candidates: ["firefox", "firefox-esr"].map(on_path).concat(),
        is_usable: &is_usable,
        sources: &[
            Source::Conda { packages: &["firefox=157"], program: "firefox" },
            Source::Debian { package: "firefox-esr", program: "/usr/bin/firefox-esr" },
        ],
        advice: "Install Firefox, and set FIREFOX to it if it is not on PATH.",
    }
    .get()
}
