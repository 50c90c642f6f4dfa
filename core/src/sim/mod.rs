//! The warp simulator.

pub mod library;
