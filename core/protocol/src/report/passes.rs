//! What a text of `-print-after-all` dumps tells of each pass.

use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The passes of a text of dumps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct PassList {
    /// In the order in which they ran.
    pub passes: Vec<PassRun>,
    /// The index of the first that has a new error, or that changed what a kernel does.
    pub first_broken: Option<usize>,
    /// The index of the one that the listing and the graph are of.
    pub chosen: Option<usize>,
    /// The line of the dump that the listing is compared with. Absent if no earlier one has that code.
    pub compared_line: Option<u32>,
    /// Whether the graph can be drawn before and after the chosen pass, and which of them it is.
    pub has_sides: bool,
    /// The graph is of the function as the pass found it.
    pub is_before: bool,
    /// The dumps give whole modules before and after the chosen pass, so [`Before::Pass`](crate::request::Before) can be asked for.
    #[serde(default)]
    pub can_compare: bool,
    /// What the search for changes tried and what it left out, as sentences. Empty if there was none.
    #[serde(default)]
    pub searched: Vec<String>,
}

/// One run of a pass on a module, some functions or a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct PassRun {
    /// As LLVM gives it, or `Input` or `Output`.
    pub name: String,
    /// What it ran on, as in `module`, `@f` or `loop %l in @f`. May be empty.
    pub unit: String,
    /// The unit demangled, if it is a function with such a name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_unit: Option<String>,
    /// Of its header.
    pub line: u32,
    /// What it did to the IR.
    pub effect: Effect,
    /// In its result, with those that it inherited.
    pub errors: u32,
    /// Those that no earlier dump of the same function had.
    pub new_errors: u32,
    /// How many findings under `changed/` it is blamed for.
    #[serde(default)]
    pub changes: u32,
    /// How many warnings under `divergence/` it brought.
    #[serde(default)]
    pub new_warnings: u32,
    /// An earlier pass may be the cause of those, since no dump shows the same code just before this one.
    pub may_be_innocent: bool,
}

/// What a dump shows of its pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// The IR is as it was.
    Unchanged,
    /// The IR differs in more than its numbering.
    Changed,
    /// No earlier dump has this code.
    First,
    /// It differs from its last dump, but passes that did not show all of it have changed it since.
    Unknown,
    /// The loop or function that it ran on is gone.
    Deleted,
    /// No dump that can be read shows its result.
    NotShown,
}

impl PassRun {
    /// The unit, for people.
    pub fn shown_unit(&self) -> &str {
        self.source_unit.as_ref().unwrap_or(&self.unit)
    }

    /// A list may leave it out.
    pub fn is_quiet(&self) -> bool {
        self.new_errors + self.changes + self.new_warnings == 0 && self.effect == Effect::Unchanged
    }

    /// A word or two for a list.
    pub fn status(&self) -> &'static str {
        match self.effect {
            _ if self.new_errors > 0 => "broken",
            _ if self.changes > 0 => "miscompiled",
            _ if self.new_warnings > 0 => "new warning",
            Effect::Unchanged => "unchanged",
            _ if self.errors > 0 => "still broken",
            Effect::Changed => "changed",
            Effect::First => "first dump",
            Effect::Unknown => "maybe changed",
            Effect::Deleted => "deleted",
            Effect::NotShown => "not shown",
        }
    }
}
