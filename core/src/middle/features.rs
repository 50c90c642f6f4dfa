//! What a build that lacks a feature answers: the feature's name, and never a verdict.

use super::{Analysis, read_options};
use crate::languages;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_analysis::chips::needs_limits;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_llvm::intrinsics::is_for_cpu;
use warplens_llvm::ir::{ConstantKind, Module};
use warplens_protocol::request::{Language, Stage, Views};
use warplens_protocol::{Feature, Options, Report, Request, rules};

#[inline]
pub(super) fn require(feature: Feature) -> Result<(), Feature> {
    if has(feature) { Ok(()) } else { Err(feature) }
}

/// It is always inlined, so that the linker drops the code behind a feature that is off.
#[inline(always)]
pub(super) fn has(feature: Feature) -> bool {
    match feature {
        Feature::CpuIntrinsics => cfg!(feature = "cpu-intrinsics"),
        Feature::DebugInfo => cfg!(feature = "debug-info"),
        Feature::Dumps => cfg!(feature = "dumps"),
        Feature::Emit => cfg!(feature = "emit"),
        Feature::Lift => cfg!(feature = "lift"),
        Feature::Sim => cfg!(feature = "sim"),
        Feature::Specialize => cfg!(feature = "specialize"),
        Feature::Language(language) => languages::frontend(language).is_some(),
    }
}

/// `names_unknown_code` says that a code is denied which this build does not have. Only one that has all the rules can
/// tell that there is no such code.
pub(super) fn require_for_request(views: &Views, names_unknown_code: bool) -> Result<(), Feature> {
    if views.simulates() || names_unknown_code {
        require(Feature::Sim)?;
    }
    if views.lowered == Some(Stage::Ptx) || views.resources || names_unknown_code {
        require(Feature::Emit)?;
    }
    if names_unknown_code {
        Language::ALL.into_iter().try_for_each(|language| require(Feature::Language(language)))?;
    }
    Ok(())
}

pub(super) fn require_for_options(options: &Options) -> Result<(), Feature> {
    if options.specializes() || options.fold == Some(true) { require(Feature::Specialize) } else { Ok(()) }
}

/// Inlined for the same reason as [`has`].
#[inline(always)]
pub(super) fn require_for_dumps(views: &Views) -> Result<(), Feature> {
    require(Feature::Dumps)?;
    if views.pass.searches { require(Feature::Sim) } else { Ok(()) }
}

/// Without their reader, the nodes of debug info would be taken for errors.
pub(super) fn require_for_text(text: &str) -> Result<(), Feature> {
    let starts_node = |rest: &str| rest.starts_with("DI") || rest.starts_with("GenericDINode");
    let lacks_reader = !has(Feature::DebugInfo) && text.split('!').skip(1).any(starts_node);
    if lacks_reader { Err(Feature::DebugInfo) } else { Ok(()) }
}

#[cfg(feature = "lift")]
pub(super) use warplens_lift::lift_assembly;

/// [`require_for_module`] lets no module with inline assembly come here.
#[cfg(not(feature = "lift"))]
pub(super) fn lift_assembly(_: &Module) -> Option<Module> {
    None
}

/// Without their table, a CPU's intrinsics have been taken for unknown ones. Every name that was read counts, since
/// that of a broken call may be in a message too.
pub(super) fn require_for_module(module: &Module) -> Result<(), Feature> {
    let has_assembly =
        || module.constants.iter().any(|(_, constant)| matches!(constant.kind, ConstantKind::InlineAsm(_)));
    if let Err(feature) = require(Feature::Lift)
        && has_assembly()
    {
        return Err(feature);
    }
    let may_be_mangled = |name: &[u8]| name.starts_with(b"_Z") || name.starts_with(b"_R");
    if !has(Feature::DebugInfo) && (module.has_debug_info() || module.symbols.any(may_be_mangled)) {
        return Err(Feature::DebugInfo);
    }
    if !has(Feature::Emit) && needs_limits(module) {
        return Err(Feature::Emit);
    }
    let Err(feature) = require(Feature::CpuIntrinsics) else { return Ok(()) };
    let is_of_cpu =
        |name: &[u8]| name.strip_prefix(b"llvm.").is_some_and(|rest| is_for_cpu(&String::from_utf8_lossy(rest)));
    if module.symbols.any(is_of_cpu) { Err(feature) } else { Ok(()) }
}

pub(super) fn report_missing(text: &str, request: &Request, feature: Feature) -> Report {
    let message = format!("this build of Warplens lacks the feature `{}`: nothing was checked", feature.name());
    let (source, ..) = read_options(text, request);
    let mut analysis = Analysis::new(&source, request, Vec::new());
    analysis.give_up(Diagnostic::new(&rules::LANGUAGE, Span::default(), message));
    Report { missing: Some(feature), ..analysis.finish() }
}
