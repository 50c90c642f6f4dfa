//! The docs tools that the recipes of docs/embedding.md are tested with.

use super::{Source, Tool, chosen, on_path};
use crate::shell::{command, has_version, output};
use anyhow::Result;
use std::path::{Path, PathBuf};

const PYTHON_PACKAGES: &[&str] = &["sphinx==9.0.4", "furo==2025.12.19", "myst-parser==5.2.1", "mkdocs-material==9.8.3"];

pub fn mdbook() -> Result<PathBuf> {
    if let Some(program) = chosen("MDBOOK", "mdBook", |mdbook| has_version(mdbook, "mdbook"))? {
        return Ok(program);
    }
    Tool {
        name: "mdBook",
        candidates: on_path("mdbook"),
        is_usable: &|mdbook| has_version(mdbook, "mdbook v0.5.2"),
        sources: &[
            Source::Conda { packages: &["mdbook=0.5.2"], program: "mdbook" },
            Source::Cargo { package: "mdbook", version: "0.5.2", program: "mdbook" },
        ],
        advice: "Install mdBook, and set MDBOOK to it.",
    }
    .get()
}

/// A Python with Sphinx, Furo, MyST and Material for MkDocs.
pub fn python() -> Result<PathBuf> {
    if let Some(program) = chosen("DOCS_PYTHON", "a Python with the docs tools", |python| versions(python).is_some())? {
        return Ok(program);
    }
    Tool {
        name: "Python with Sphinx and MkDocs",
        candidates: on_path("python3"),
        is_usable: &|python| versions(python).is_some_and(|versions| versions == PYTHON_PACKAGES.join(" ")),
        sources: &[
            Source::Venv { packages: PYTHON_PACKAGES },
            Source::Conda { packages: PYTHON_PACKAGES, program: "python" },
        ],
        advice: "Install Python 3.11 or later, or set DOCS_PYTHON to one that has the docs tools.",
    }
    .get()
}

/// Spelled as in `PYTHON_PACKAGES`. Gives nothing if one of those is missing.
fn versions(python: &Path) -> Option<String> {
    let script = "import sys, importlib.metadata as m; print(*(f'{n}=={m.version(n)}' for n in sys.argv[1:]))";
    output(command(python, &["-c", script]).args(PYTHON_PACKAGES.iter().filter_map(|pin| pin.split("==").next())))
}
