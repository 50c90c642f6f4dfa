//! Every rule that this build can report.

use crate::languages;
use alloc::format;
use alloc::string::String;
use warplens_base::diagnostic::{Page, Rule, closest, shortened};

/// Those that belong to no one language. LLVM's are among them, since all are lowered to it.
mod shared {
    warplens_base::rule_sets! {
        pub(super) of
        warplens_llvm::rules,
        warplens_flow::convergence::rules,
        warplens_analysis::uniformity::rules,
        warplens_gpu::target::rules,
        warplens_gpu::target::memory,
        warplens_analysis::specialize::rules,
        warplens_analysis::fold::rules,
        #[cfg(feature = "sim")]
        warplens_sim::rules,
        #[cfg(feature = "sim")]
        warplens_sim::compare::rules,
        #[cfg(feature = "emit")]
        warplens_ptx::rules,
        warplens_protocol::rules,
        warplens_base::limits,
        warplens_base::input::rules,
        crate::rules,
    }
}

/// In no useful order.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&shared::RULES].into_iter().chain(languages::RULES).copied().flatten().copied().flatten().copied()
}

/// Empty for a rule that is not of this build.
pub fn page(rule: &Rule) -> Page {
    let pages = [&shared::PAGES].into_iter().chain(languages::PAGES).copied().flatten().copied().flatten();
    rules().zip(pages).find(|&(listed, _)| listed == rule).map_or(Page(""), |(_, &page)| page)
}

/// By its whole code.
pub fn find(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code == code)
}

/// The text itself if it selects any rule, or else a message.
pub fn code_or_family(text: &str) -> Result<String, String> {
    if rules().any(|rule| rule.is_selected_by(text)) {
        return Ok(text.into());
    }
    let without_family = rules().map(|rule| rule.code).find(|code| code.split('/').nth(1) == Some(text));
    Err(match without_family.or_else(|| closest(text, rules().map(|rule| rule.code))) {
        Some(meant) => format!("there is no code `{}`; did you mean `{meant}`?", shortened(text)),
        None => format!("there is no code `{}`", shortened(text)),
    })
}
