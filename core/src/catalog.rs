//! Every rule that Warplens can report.

use crate::diagnostic::{Rule, closest, shortened};
use crate::{convergence, input, limits, llvm, mim, mlir, pipeline, ptx, sim, target};
use alloc::format;
use alloc::string::String;

/// Only the command line reports this one.
pub use pipeline::rules::STALE_EXAMPLE;

/// Chains the list of this name from each family.
macro_rules! of_all_families {
    ($list:ident) => {
        [
            llvm::rules::$list,
            mlir::rules::$list,
            mlir::lower::rules::$list,
            mim::parse::$list,
            mim::check::rules::$list,
            mim::lower::rules::$list,
            convergence::rules::$list,
            llvm::uniformity::rules::$list,
            mlir::target::rules::$list,
            target::rules::$list,
            target::memory::$list,
            llvm::specialize::rules::$list,
            llvm::fold::rules::$list,
            sim::rules::$list,
            ptx::rules::$list,
            pipeline::rules::$list,
            limits::$list,
            input::rules::$list,
        ]
        .into_iter()
        .flatten()
        .copied()
    };
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    of_all_families!(ALL)
}

impl Rule {
    /// Markdown: a `# title`, the explanation, then `## Fails`, `## Passes` and `## Upstream`.
    pub fn page(&self) -> &'static str {
        rules().zip(of_all_families!(PAGES)).find(|(rule, _)| *rule == self).map_or("", |(_, page)| page)
    }

    pub fn title(&self) -> &'static str {
        self.page().lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Text that breaks the rule.
    pub fn failing_example(&self) -> Option<&'static str> {
        self.code_block_under("\n## Fails\n")
    }

    /// The same text, mended.
    pub fn passing_example(&self) -> Option<&'static str> {
        self.code_block_under("\n## Passes\n")
    }

    fn code_block_under(&self, heading: &str) -> Option<&'static str> {
        let (_, section) = self.page().split_once(heading)?;
        let (_, fenced) = section.split_once("```")?;
        let (_, code) = fenced.split_once('\n')?;
        Some(code.split_once("```")?.0)
    }
}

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
