//! NVIDIA chips, PTX versions, and what needs which.

mod chip;
mod ptx_version;
pub mod rules;
mod support;

pub use chip::{Chip, Suffix};
pub use ptx_version::PtxVersion;
pub use support::{Support, Versions};
