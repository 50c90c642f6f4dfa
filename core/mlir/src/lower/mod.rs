//! Lowers valid MLIR, one stage at a time. A stage gives a new module, or nothing if it would change nothing.
//!
//! An op that a stage cannot lower stays as it is, so the result is always valid.

mod control_flow;
mod descriptor;
mod host_data;
mod index_arithmetic;
mod index_width;
mod inline_ptx;
mod leftovers;
mod llvm_dialect;
mod llvm_ops;
mod outlining;
mod pass;
mod rewriter;
pub(crate) mod rules;
mod symbols;
mod types;

pub(crate) use control_flow::control_flow;
pub(crate) use host_data::host_data;
pub(crate) use host_data::{HostDataOptions, check_host_data};
pub(crate) use index_width::check_index_widths;
pub(crate) use index_width::index_width;
pub(crate) use inline_ptx::{inline_ptx, is_inline_ptx, missing_placeholder};
pub(crate) use leftovers::leftovers;
pub(crate) use llvm_dialect::{is_device_op, llvm_dialect};
pub(crate) use outlining::{constant_size, constant_sizes, host_launches, launched, launched_kernel, outline_kernels};
pub(crate) use symbols::table_of;
pub(crate) use types::address_space;
pub(crate) use types::strides_of;
