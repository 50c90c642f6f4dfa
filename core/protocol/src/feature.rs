//! The parts of the core that a build may leave out.

use crate::language::Language;
use serde::{Deserialize, Serialize};

/// One of the Cargo features of `warplens-core`. Each only adds to what a build can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// The signatures of the intrinsics of x86, Arm and the other CPUs.
    CpuIntrinsics,
    /// The places and names of the source: `!dbg`, and mangled names.
    DebugInfo,
    /// The reader of `-print-after-all`.
    Dumps,
    /// The back end, and what it has to know: the limits of the chips, and a module's own chip.
    Emit,
    /// The lifter of inline PTX.
    Lift,
    /// The simulator.
    Sim,
    /// Specialization and folding.
    Specialize,
    /// A language other than LLVM IR.
    Language(Language),
}

impl Feature {
    /// As in `Cargo.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::CpuIntrinsics => "cpu-intrinsics",
            Self::DebugInfo => "debug-info",
            Self::Dumps => "dumps",
            Self::Emit => "emit",
            Self::Lift => "lift",
            Self::Sim => "sim",
            Self::Specialize => "specialize",
            Self::Language(language) => language.name(),
        }
    }
}
