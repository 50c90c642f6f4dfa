//! NVIDIA chips, PTX versions, and what needs which.

pub mod rules;
