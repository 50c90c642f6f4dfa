//! The languages of this build.

use warplens_base::diagnostic::{Page, Rule};
use warplens_frontend::Frontend;
use warplens_frontend::dumps::{self, Readers};
use warplens_frontend::help::EditorHelp;
use warplens_llvm_frontend::Llvm;
use warplens_protocol::language::MACHINE_CODE;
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
    "mir" => warplens_mir::Mir,
}

/// Absent if its feature is off.
pub(crate) fn frontend(language: Language) -> Option<&'static dyn Frontend> {
    FRONTENDS.iter().find(|&&(built, _)| built == language).map(|&(_, frontend)| frontend)
}

/// What a [`Guide`](crate::help::Guide) needs for a language. Absent if its feature is off.
pub fn editor_help(language: Language) -> Option<&'static dyn EditorHelp> {
    HELP.iter().copied().find(|help| help.language() == language)
}

/// For the dumps of a tool that is given LLVM IR or MLIR. The error names a language in them that this build lacks.
pub(crate) fn dump_readers(text: &str, language: Language) -> Result<Readers<'_>, Language> {
    let reader = |language| match language {
        Language::Llvm => Ok(warplens_llvm_frontend::dump_reader(text)),
        #[cfg(feature = "mlir")]
        Language::Mlir => Ok(warplens_mlir::dump_reader(text)),
        #[cfg(feature = "mir")]
        Language::Mir => Ok(warplens_mir::dump_reader(text)),
        _ => Err(language),
    };
    let has_machine_code = language == Language::Llvm && text.contains(MACHINE_CODE);
    Ok(Readers { main: reader(language)?, later: has_machine_code.then(|| reader(Language::Mir)).transpose()? })
}

pub(crate) fn guess(text: &str) -> Language {
    // A tool's messages, which can look like anything, may come before its first dump.
    dumps::language_of_headers(text).unwrap_or_else(|| Language::guess(text))
}
