//! The languages of this build.

use warplens_base::diagnostic::{Page, Rule};
use warplens_frontend::Frontend;
use warplens_frontend::dumps::{self, Readers};
use warplens_frontend::help::EditorHelp;
use warplens_llvm_frontend::Llvm;
use warplens_protocol::request::Language;

/// Each line has a feature, its crate, and the type there that is named as the [`Language`] is. The four lists stand
/// apart so that a program links only what it uses: a checker has no help and no pages.
macro_rules! languages {
    ($($feature:literal => $home:ident::$name:ident,)*) => {
        const FRONTENDS: &[(Language, &dyn Frontend)] =
            &[(Language::Llvm, &Llvm), $(#[cfg(feature = $feature)] (Language::$name, &$home::$name),)*];
        const HELP: &[&dyn EditorHelp] = &[&Llvm, $(#[cfg(feature = $feature)] &$home::$name,)*];
        pub(crate) static RULES: &[&[&[&Rule]]] = &[$(#[cfg(feature = $feature)] $home::RULES,)*];
        pub(crate) static PAGES: &[&[&[Page]]] = &[$(#[cfg(feature = $feature)] $home::PAGES,)*];
    };
}

languages! {
    "mlir" => warplens_mlir::Mlir,
    "mim" => warplens_mim::Mim,
    "ptx" => warplens_ptx_frontend::Ptx,
    "cuda" => warplens_cuda::Cuda,
}

/// Absent if its feature is off.
pub(crate) fn frontend(language: Language) -> Option<&'static dyn Frontend> {
    FRONTENDS.iter().find(|&&(built, _)| built == language).map(|&(_, frontend)| frontend)
}

/// What a [`Guide`](crate::help::Guide) needs for a language. Absent if its feature is off.
pub fn editor_help(language: Language) -> Option<&'static dyn EditorHelp> {
    HELP.iter().copied().find(|help| help.language() == language)
}

/// For a text of dumps.
pub(crate) fn dump_readers(text: &str) -> Readers<'_> {
    Readers { main: warplens_llvm_frontend::dump_reader(text), later: None }
}

pub(crate) fn guess(text: &str) -> Language {
    // A tool's messages, which can look like anything, may come before its first dump.
    if dumps::has_header(text) { Language::Llvm } else { Language::guess(text) }
}
