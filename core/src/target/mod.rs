//! NVIDIA chips, PTX versions, and what needs which.

pub mod assembly;
mod check;
mod chip;
mod ptx_version;
pub mod rules;
mod support;
pub mod table;

pub use check::{Checker, Choice, Target};
pub use chip::{Chip, Suffix};
pub use ptx_version::PtxVersion;
pub use support::{Support, Versions};
