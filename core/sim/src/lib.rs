//! The warp simulator: a model of what LLVM and PTX allow the threads of a kernel to do, and not of a GPU's timing.
//!
//! [`launch`] settles sizes and arguments, [`compile`] turns the IR into the operations of [`code`], and [`machine`] runs
//! them. The module must be free of errors.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod bits;
mod bytes;
mod code;
mod compile;
mod flow;
mod footprint;
mod lane_patterns;
mod launch;
mod library;
mod machine;
mod memory;
mod printf;
pub mod rules;
mod shape;
mod sides;

use alloc::vec::Vec;
use launch::Launcher;
pub use launch::compare;
use warplens_base::diagnostic::{Diagnostic, LineIndex, Span};
use warplens_debug_info::DebugInfo;
use warplens_gpu::target::Chip;
use warplens_llvm::ir::Module;
use warplens_protocol::report::run::{Progress, RunView};
use warplens_protocol::request::{Array, Launch, RunRequest};

/// A module, and how to launch one of its functions.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// It has passed the verifier.
    pub module: &'a Module,
    /// What the module's spans point into.
    pub text: &'a str,
    /// Of `text`.
    pub lines: &'a LineIndex<'a>,
    /// Gives variables their names in the source, and steps their places there.
    pub debug_info: &'a DebugInfo,
    /// What the user gave. The rest is guessed.
    pub launch: &'a Launch,
    /// The files that its values name.
    pub arrays: &'a [Array],
    /// The host's side of a whole program. Its `main` is run, and launches the kernels of `module`.
    pub host: Option<&'a Module>,
    /// Their sizes come before any guess.
    pub host_launches: &'a [Launch],
    /// Decides whether a warp runs in lockstep, and what `__nvvm_reflect` answers.
    pub chip: Chip,
    /// The text or an option names that chip, so a block gets no more shared memory than it has.
    pub is_chip_named: bool,
    /// The function that gives OpenACC's device addresses.
    pub acc_lookup: &'a str,
    /// Where a launch that names no function is blamed.
    pub fallback: Span,
    /// Is told of progress now and then, and stops the run by answering `false`.
    pub watcher: &'a dyn Fn(Progress) -> bool,
}

/// What came of a launch.
pub struct Simulation {
    /// Empty if the launch cannot start.
    pub view: RunView,
    /// Of the launch or of the run.
    pub faults: Vec<Diagnostic>,
    /// The kernel, and each function that it may call.
    pub reached: Vec<Span>,
}

/// Runs the launch until it ends, faults or pauses.
pub fn simulate(input: &Input, request: RunRequest) -> Simulation {
    if let Some(host) = input.host {
        return launch::program::run(input, host, request);
    }
    let ((view, faults), reached, vendor) = match Launcher::new(input) {
        Ok(launcher) => (launcher.run(request), launcher.reached(), launcher.other_vendor()),
        Err(faults) => ((RunView { launch: input.launch.clone(), ..RunView::default() }, faults), Vec::new(), None),
    };
    Simulation { view: RunView { chip: vendor.unwrap_or(input.chip.name()).into(), ..view }, faults, reached }
}
