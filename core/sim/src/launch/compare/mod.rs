//! Runs two versions of a kernel on the same launches, and finds where the later one does what the earlier one may not.
//!
//! One run shows only one of the things that a version may do. So a difference counts only if the earlier version is
//! well defined on that launch, and if it does not differ in the same place from itself when it is run with other orders
//! and roundings.

mod inputs;
mod judge;
mod lanes;
mod outputs;
pub mod rules;
mod witness;

pub use super::guess::kernels;
use super::{Launcher, Run};
use crate::bits::bytes_of;
use crate::library::Scalar;
use crate::{Input, shape};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};
use warplens_base::diagnostic::Diagnostic;
use warplens_llvm::ir::Attr;
use warplens_protocol::report::run::{MarkedStep, Trace};
use warplens_protocol::request::Launch;

/// The runs of the earlier version of one kernel, to which any number of later ones can be held.
pub struct Baseline<'a> {
    /// Absent if there is no such kernel.
    launcher: Option<Launcher<'a>>,
    samples: Vec<Sample>,
    /// For the launches that gave no sample.
    gaps: Vec<Gap>,
    /// What the runs of later versions have taken.
    spent_on_later: Cell<u64>,
}

/// A launch on which the earlier version is well defined.
struct Sample {
    run: Run,
    /// They are worked out when a later version first differs.
    alternatives: OnceCell<Result<judge::Alternatives, Gap>>,
}

/// Why a launch says nothing.
#[derive(Clone)]
pub enum Gap {
    /// The earlier version has this fault, so any behaviour refines it.
    Undefined(Box<Diagnostic>),
    /// The earlier version leaves open what differs. The words say what leaves it open.
    Open(&'static str),
    /// The simulator cannot run the earlier version.
    BeforeNotRun(Box<Diagnostic>),
    /// Or the later one.
    AfterNotRun(Box<Diagnostic>),
}

/// What came of one kernel.
#[derive(Default)]
pub struct Compared {
    /// Those that were compared. The last one shows the changes, if there are any.
    pub launches: Vec<Launch>,
    /// That they were run for, or the vendor.
    pub chip: &'static str,
    /// The parts of them that nobody gave.
    pub guessed: Vec<String>,
    /// For each launch that was left out.
    pub gaps: Vec<Gap>,
    /// At most one of each kind.
    pub changes: Vec<Witness>,
    /// What differed and may, or could not be compared, as in `the rounding of floats`.
    pub allowed: Vec<&'static str>,
    /// Lanes met at an operation that has no token.
    pub lacks_tokens: bool,
}

/// What shows one change.
pub struct Witness {
    /// It leaves nothing open.
    pub launch: Launch,
    /// In the warp of a half's step.
    pub lane: Option<u32>,
    /// Its diagnostic only marks the place.
    pub before: Half,
    /// Its diagnostic is the finding.
    pub after: Half,
}

/// What one version did.
pub struct Half {
    /// In that version's text.
    pub diagnostic: Diagnostic,
    /// A value, a mask or the code of a fault.
    pub value: String,
    /// Absent if it did nothing to point at.
    pub step: Option<MarkedStep>,
    /// Only if traces are asked for.
    pub trace: Option<Trace>,
}

impl<'a> Baseline<'a> {
    /// The guessed launches take about so many steps in all.
    pub fn new(input: &'a Input<'a>, steps: u64) -> Self {
        let refused =
            |faults: Vec<Diagnostic>| (Vec::new(), faults.into_iter().map(Box::new).map(Gap::BeforeNotRun).collect());
        let (launcher, (samples, gaps)) = match Launcher::new(input) {
            Ok(launcher) => {
                let found = inputs::samples(&launcher, steps).unwrap_or_else(refused);
                (Some(launcher), found)
            }
            Err(faults) => (None, refused(faults)),
        };
        Self { launcher, samples, gaps, spent_on_later: Cell::new(0) }
    }

    /// Whether any launch is left to compare on.
    pub fn has_samples(&self) -> bool {
        !self.samples.is_empty()
    }

    /// The steps that all runs so far have taken, of both versions.
    pub fn spent(&self) -> u64 {
        self.launcher.as_ref().map_or(0, |launcher| launcher.spent.get()) + self.spent_on_later.get()
    }

    /// It stops at the first launch that shows a change. Of the later version's launch, only the kernel and the order count.
    pub fn compare(&self, after: &Input, traces: bool) -> Compared {
        let mut compared = Compared { gaps: self.gaps.clone(), ..Compared::default() };
        let Some(earlier) = &self.launcher else { return compared };
        (compared.chip, compared.guessed) =
            (earlier.other_vendor().unwrap_or(earlier.input.chip.name()), earlier.guessed());
        let launch = Launch { kernel: after.launch.kernel.clone(), order: after.launch.order, ..Launch::default() };
        let after = Input { launch: &launch, ..*after };
        let later = match earlier.for_other_version(&after) {
            Ok(later) => later,
            Err(faults) => {
                compared.gaps.extend(faults.into_iter().map(Box::new).map(Gap::AfterNotRun));
                return compared;
            }
        };
        for sample in &self.samples {
            match (judge::Pair { before: earlier, after: &later, sample }).judge(&mut compared, traces) {
                Ok(()) => compared.launches.push(earlier.describe(&sample.run.plan)),
                Err(gap) => compared.gaps.push(gap),
            }
            if !compared.changes.is_empty() {
                break;
            }
        }
        self.spent_on_later.set(self.spent_on_later.get() + later.spent.get());
        compared
    }
}

impl Launcher<'_> {
    /// Languages spell one signature in different ways: PTX has integers for pointers and floats, and bytes for structs.
    /// Where the registers agree, both get the same bits.
    fn for_other_version<'b>(&'b self, after: &'b Input<'b>) -> Result<Launcher<'b>, Vec<Diagnostic>> {
        let (earlier, later) = (self, Launcher::new(after)?);
        let layout = earlier.argument_layout();
        if layout.is_some() && layout == later.argument_layout() {
            Ok(Launcher { signature: Some(earlier), ..later })
        } else if earlier.parameters.len() == later.parameters.len() {
            Ok(later)
        } else {
            Err(alloc::vec![later.refusal("the two versions take different parameters".into())])
        }
    }

    /// For each register of the arguments, its bytes and whether it points to a copy.
    fn argument_layout(&self) -> Option<Vec<(usize, bool)>> {
        Some(
            self.argument_registers()?
                .into_iter()
                .map(|(scalar, is_by_value)| (bytes_of(scalar), is_by_value))
                .collect(),
        )
    }

    /// The same with their types. Absent if the simulator has no values of one.
    pub(super) fn argument_registers(&self) -> Option<Vec<(Scalar, bool)>> {
        let (module, mut registers) = (self.input.module, Vec::new());
        for parameter in &self.function().parameters {
            let is_by_value = module.has_attribute(parameter.attrs, Attr::ByVal);
            let leaves = shape::leaves(module, &self.sizes, parameter.ty)?;
            registers.extend(leaves.iter().map(|leaf| (leaf.scalar, is_by_value)));
        }
        Some(registers)
    }
}
