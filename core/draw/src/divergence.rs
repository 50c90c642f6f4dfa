//! The words that mark divergence in a block. They say what they mean, so the picture needs no legend.

use super::Block;
use super::text::{self, LONGEST_TOKEN};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_flow::convergence::uniformity::Divergence;

pub(crate) const JOIN_BADGE: &str = "rejoin";
pub(crate) const JOIN_MEANING: &str = "threads that a branch parted meet again here";
/// In characters, with the spaces between them.
const ROOM_FOR_NAMES: usize = 20;
const MOST_NAMES_IN_TITLE: usize = 40;

/// A branch's badge, and what it means.
pub(crate) fn split_badge(divergence: Divergence) -> Option<(&'static str, &'static str)> {
    match divergence {
        Divergence::Uniform => None,
        Divergence::PerWarp => Some(("may split block", "warps may go different ways, but each stays together")),
        Divergence::PerThread => Some(("may split warp", "the threads of one warp may go different ways")),
    }
}

pub(crate) struct ValueLine {
    /// With as many names as fit.
    pub text: String,
    pub title: String,
}

/// One for each kind of divergence that some value of the block has.
pub(crate) fn value_lines(block: &Block) -> Vec<ValueLine> {
    let line = |(divergence, unit): (Divergence, &str)| {
        let values = block.divergent.iter().filter(|(_, each)| *each == divergence);
        let names: Vec<String> = values.map(|(name, _)| text::clipped(name, LONGEST_TOKEN)).collect();
        if names.is_empty() {
            return None;
        }
        let listed = |count: usize| match names.len().saturating_sub(count) {
            0 => names.join(" "),
            more => format!("{} +{more}", names[..count].join(" ")),
        };
        let ends = names.iter().scan(0, |end, name| {
            *end += name.chars().count() + 1;
            Some(*end)
        });
        let fitting = ends.take_while(|&end| end <= ROOM_FOR_NAMES + 1).count();
        Some(ValueLine {
            text: format!("per {unit}: {}", listed(fitting)),
            title: format!("May differ from {unit} to {unit}: {}", listed(MOST_NAMES_IN_TITLE)),
        })
    };
    [(Divergence::PerThread, "thread"), (Divergence::PerWarp, "warp")].into_iter().filter_map(line).collect()
}
