//! The families of rules, and the work that their errors block.

use super::{Basis, Diagnostic, Span};

/// The part of a code before its slash, for those that the middle or a client treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Text that does not parse.
    Syntax,
    /// Ill-typed or ill-formed IR.
    Ir,
    /// Input past a stated limit.
    Limit,
    /// The rules of tokens.
    Convergence,
    /// Valid IR that a chip or a PTX version lacks.
    Chip,
    /// Values and sizes that cannot be put in place.
    Specialize,
    /// What a lowering refused or left.
    Lower,
    /// What the simulator saw.
    Run,
    /// What the simulator saw differ between two versions.
    Changed,
    /// What could not be judged.
    Unchecked,
    /// Any other, such as a language's own.
    Other,
}

impl Family {
    /// Of a code, or of a family's name.
    pub fn of(code: &str) -> Self {
        match code.split('/').next().unwrap_or(code) {
            "syntax" => Self::Syntax,
            "ir" => Self::Ir,
            "limit" => Self::Limit,
            "convergence" => Self::Convergence,
            "chip" => Self::Chip,
            "specialize" => Self::Specialize,
            "lower" => Self::Lower,
            "run" => Self::Run,
            "changed" => Self::Changed,
            "unchecked" => Self::Unchecked,
            _ => Self::Other,
        }
    }

    /// What findings are sorted by: their place. Those of a run come last and keep their order, with the worst first.
    pub fn rank(self, place: Span) -> u32 {
        if self.is_simulated() { u32::MAX } else { place.start }
    }

    /// Whether its findings come of runs, and so know the calls that led to their places.
    pub fn is_simulated(self) -> bool {
        matches!(self, Self::Run | Self::Changed)
    }
}

/// Work that relies on some of the checks having passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Printing a stage, and going on to the next.
    Lowering,
    /// It relies on the tokens too.
    Folding,
    /// It relies on the types and the tokens, and stops by itself at what is not defined.
    Running,
    /// The analysis of the function that has the error.
    Uniformity,
    /// Giving tokens to the function that has the error.
    TokenInference,
}

impl Diagnostic {
    /// Whether the work would give a wrong answer, or none, on a text that has this. No `chip/` error blocks any: only
    /// the back end needs the chip's approval.
    pub fn blocks(&self, work: Work) -> bool {
        if !self.is_error() {
            return false;
        }
        let family = self.rule.family();
        let is_well_formed = matches!(family, Family::Chip | Family::Convergence);
        match work {
            Work::Lowering => !is_well_formed && self.basis != Basis::MissingContext,
            Work::Folding => family != Family::Chip && self.basis != Basis::MissingContext,
            Work::Running => {
                family != Family::Chip && !matches!(self.basis, Basis::MissingDefinition | Basis::MissingContext)
            }
            Work::Uniformity => !is_well_formed && !self.is_about_missing_part(),
            Work::TokenInference => matches!(family, Family::Syntax | Family::Ir | Family::Limit),
        }
    }
}
