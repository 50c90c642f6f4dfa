//! Whether two versions of a kernel do the same. Each change is among the report's `view_findings` too, under `changed/`.

use super::run::{MarkedStep, Trace};
use super::{Finding, Place};
use crate::request::Launch;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The text beside an earlier version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Comparison {
    /// The worst of all kernels.
    pub verdict: Verdict,
    /// What the verdict rests on, as sentences: what was compared, what was allowed to differ, and what was left out.
    pub tried: Vec<String>,
    /// Those on which both versions were run.
    pub launches: Vec<Launch>,
    /// For each kernel, at most one of each kind, with the likeliest cause first.
    pub changes: Vec<Change>,
    /// What keeps an earlier version that is another text from being compared, at its places in that text.
    pub before_findings: Vec<Finding>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// No launch that was tried shows a change.
    Same,
    /// The earlier version promises nothing on any launch that was tried, so any later one is a legal refinement.
    Unconstrained,
    /// A version could not be run.
    #[default]
    Unknown,
    /// There is a witness.
    Changed,
}

/// One change, with its witness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Change {
    /// Of the finding.
    pub code: String,
    /// Of the finding.
    pub message: String,
    /// It leaves nothing open, so a run of either version repeats its side.
    pub launch: Launch,
    /// The lane that shows it, in the warp of a side's step. Absent if neither side has a step.
    pub lane: Option<u32>,
    /// What the earlier version did.
    pub before: Side,
    /// What the later version did.
    pub after: Side,
}

/// One version's half of a witness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Side {
    /// In that version's text, with words for it. It is the kernel's name if there is no step.
    pub place: Place,
    /// The value in memory, the mask of the lanes that met, or the code of the fault. Empty for a run without that fault.
    pub value: String,
    /// Where the versions part. For `changed/lanes`, its lanes are the mask. Absent if this side did nothing to point at.
    pub step: Option<MarkedStep>,
    /// Of the block of that step, or else of the other side's, if the request asks for traces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}
