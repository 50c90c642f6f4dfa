//! Convergence tokens, for any IR.

pub mod rules;
