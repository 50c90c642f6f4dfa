//! A rule is a stable code, a severity, and a page under `core/rules/`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The real tools reject this.
    Error,
    /// They accept it, and it is probably wrong.
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    /// Markdown: a `# title`, the explanation, then `## Fails`, `## Passes` and `## Upstream`.
    pub page: &'static str,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Rule {
    pub fn title(&self) -> &'static str {
        self.page.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// By its code, or by its family with or without the slash.
    pub fn is_selected_by(&self, selector: &str) -> bool {
        self.code == selector || self.code.split('/').next() == Some(selector.trim_end_matches('/'))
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
        let (_, section) = self.page.split_once(heading)?;
        let (_, fenced) = section.split_once("```")?;
        let (_, code) = fenced.split_once('\n')?;
        Some(code.split_once("```")?.0)
    }
}

/// Declares a family's rules, and `ALL` to list them. The page of `a/b` is `core/rules/a/b.md`.
macro_rules! rules {
    ($($name:ident: $severity:ident = $code:literal;)*) => {
        $(pub static $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
            code: $code,
            severity: $crate::diagnostic::Severity::$severity,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $code, ".md")),
        };)*
        pub static ALL: &[&$crate::diagnostic::Rule] = &[$(&$name),*];
    };
}
pub(crate) use rules;
