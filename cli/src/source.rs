//! Reading a file as text, however it was saved.

use crate::arguments::Common;
use std::io::{self, Read};
use std::path::Path;
use warplens_core::request::Language;
use warplens_core::{Options, input};

pub struct Source {
    /// As it is shown in diagnostics.
    pub name: String,
    pub text: String,
    pub language: Option<Language>,
}

impl Source {
    pub fn read(path: &Path) -> io::Result<Self> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let bytes = if is_stdin { read_stdin() } else { std::fs::read(path) };
        let bytes = bytes.map_err(|error| io::Error::other(format!("cannot read {name}: {error}")))?;
        let language = path.extension().and_then(|extension| Language::of_extension(extension.to_str()?));
        Ok(Self { name, text: input::decode(bytes), language })
    }

    pub fn options(&self, common: &Common) -> Options {
        Options {
            language: common.language.or(self.language),
            chip: common.chip.clone(),
            ptx: common.ptx.clone(),
            deny: common.deny.clone(),
            module: common.module.clone(),
            acc_lookup: common.acc_lookup.clone(),
            file_name: Some(self.name.clone()),
            ..Options::default()
        }
    }
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}
