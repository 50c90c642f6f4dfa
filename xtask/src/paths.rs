//! Where the checkout and the cache are.

use anyhow::{Context, Result};
use std::path::{self, Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where fetched tools are kept. It is outside the checkout, so that clones share it.
pub fn cache() -> Result<PathBuf> {
    match std::env::var_os("WARPLENS_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(path::absolute(folder)?),
        None => Ok(dirs::cache_dir().context("there is no cache folder: set WARPLENS_CACHE")?.join("warplens")),
    }
}
