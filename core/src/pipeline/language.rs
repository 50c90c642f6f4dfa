//! Telling the languages apart.

use super::rules;
use crate::diagnostic::{Diagnostic, Span};
use crate::request::Language;
use alloc::format;

/// The first line that only one language could start with decides.
pub(super) fn guess(text: &str) -> Language {
    const SIGNS: &[(Language, &[&str])] = &[
        (
            Language::Llvm,
            &[";", "define ", "declare ", "target ", "source_filename", "module asm", "attributes #", "@"],
        ),
        (
            Language::Mlir,
            &["module ", "module{", "func.func", "gpu.module", "gpu.func", "llvm.func", "\"builtin.module\""],
        ),
        (Language::Mim, &["plugin ", "import ", "fun ", "con ", "lam ", "let "]),
    ];
    let language_of = |line: &str| SIGNS.iter().find(|(_, starts)| starts.iter().any(|start| line.starts_with(start)));
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
    lines.find_map(language_of).map_or(Language::Llvm, |&(language, _)| language)
}

pub(super) fn unsupported(language: Language) -> Diagnostic {
    let message =
        format!("this is taken for {}, which Warplens does not read yet: nothing was checked", language.title());
    Diagnostic::new(&rules::LANGUAGE, Span::default(), message)
        .help("If it is LLVM IR, put `; warplens: --language llvm` on its first line.")
}
