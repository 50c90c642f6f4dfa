//! How much of each resource a chip gives a kernel.

use super::{Chip, Operations, PtxVersion, Suffix, Support, Versions, rules};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_base::sorted_table::find;
use warplens_base::sorting::Sorting;

const LIMITS: &str = include_str!("generated/limits.txt");

/// The sizes of the largest block along each axis, from the CUDA guide.
pub const LARGEST_BLOCK: [u32; 3] = [1024, 1024, 64];
/// An error points at so many of the largest variables or parameters.
const PARTS_SHOWN: usize = 4;

/// The sizes of the largest grid along each axis, from the CUDA guide.
pub fn largest_grid(chip: Chip) -> [u32; 3] {
    [if chip.number() < 30 { 65_535 } else { i32::MAX as u32 }, 65_535, 65_535]
}

/// Of a block or a grid. The error says along which axis it is too large.
pub fn check_axes(sizes: [u32; 3], largest: [u32; 3]) -> Result<(), String> {
    match (0..3).find(|&axis| sizes[axis] > largest[axis]) {
        Some(axis) => Err(format!("its size along {} is at most {}", ["x", "y", "z"][axis], largest[axis])),
        None => Ok(()),
    }
}

/// The bytes of static and dynamic shared memory together that a launch can give a block.
pub fn shared_in_block(chip: Chip) -> u64 {
    // ptxas lets an `a` chip have all of it as static memory. The figures for older chips are the CUDA guide's.
    let whole = Chip::all().find(|other| other.number() == chip.number() && other.suffix() == Suffix::Architecture);
    let kibibytes = match chip.number() {
        70 | 72 => 96,
        75 => 64,
        80 | 87 => 163,
        86 | 88 | 89 => 99,
        _ => 48,
    };
    whole.and_then(|whole| Resource::Shared.most(whole)).unwrap_or(kibibytes << 10)
}

/// Something that ptxas has a limit for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// The shared variables of a kernel and of all that it calls.
    Shared,
    /// The constant variables of a module.
    Constant,
    /// Those of a kernel.
    Parameters,
    /// What a kernel's launch bounds ask of one multiprocessor, in whole warps.
    Threads,
    /// Likewise, by `.minnctapersm`.
    Blocks,
    /// Of one thread, by `.maxnreg`.
    Registers,
}

impl Resource {
    /// In the order that they are shown in.
    pub const ALL: [Self; 6] =
        [Self::Shared, Self::Constant, Self::Parameters, Self::Threads, Self::Blocks, Self::Registers];

    /// Its name in the table and in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Constant => "constant",
            Self::Parameters => "parameters",
            Self::Threads => "threads",
            Self::Blocks => "blocks",
            Self::Registers => "registers",
        }
    }

    /// What follows an amount.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Shared => "bytes of static shared memory",
            Self::Constant => "bytes of constant memory",
            Self::Parameters => "bytes of parameters",
            Self::Threads => "threads on a multiprocessor",
            Self::Blocks => "blocks on a multiprocessor",
            Self::Registers => "registers for a thread",
        }
    }

    /// ptxas does not refuse a launch bound that is too high, but ignores it.
    pub fn is_launch_bound(self) -> bool {
        matches!(self, Self::Threads | Self::Blocks | Self::Registers)
    }

    /// With the newest PTX version. Absent if it could not be measured.
    pub fn most(self, chip: Chip) -> Option<u64> {
        self.limits(chip).last().map(|(_, most)| most)
    }

    /// Each limit with the version that brought it, oldest first.
    fn limits(self, chip: Chip) -> impl Iterator<Item = (PtxVersion, u64)> {
        find(LIMITS, chip.name()).unwrap_or_default().split(' ').filter_map(move |word| {
            let (version, most) = word.strip_prefix(self.key())?.split_once('=')?;
            let version = version.strip_prefix('@').map_or(Some(chip.lowest_ptx()), PtxVersion::parse)?;
            Some((version, most.parse().ok()?))
        })
    }
}

/// How much of one resource a kernel takes, or a whole module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// What it takes.
    pub resource: Resource,
    /// With any padding.
    pub amount: u64,
    /// Absent if it is the module's.
    pub kernel: Option<String>,
    /// The name of the kernel, or of the module's largest variable.
    pub span: Span,
    /// The variables or the parameters, each with its bytes.
    pub parts: Vec<(Span, u64)>,
}

impl Use {
    /// As in `49152 bytes of static shared memory`.
    pub(super) fn describe(&self) -> String {
        format!("{} {}", self.amount, self.resource.unit())
    }

    /// The versions with which the chip has room for it.
    pub(super) fn versions_on(&self, chip: Chip) -> Option<Versions> {
        let (lowest, _) = self.resource.limits(chip).find(|&(_, most)| self.amount <= most)?;
        Some(Versions { lowest, highest: PtxVersion::NEWEST })
    }

    fn support(&self) -> Support {
        Support::from_fn(|chip| self.versions_on(chip))
    }

    /// Gives it to a matrix as if it were an operation, unless it cannot stop a build.
    pub fn list(&self, operations: &mut dyn Operations) {
        match self.support() {
            _ if self.resource.is_launch_bound() => {}
            Support::NOWHERE => operations.refuse(self.span, &self.describe(), "which is too much"),
            support => operations.require(self.span, &self.describe(), Some(&support)),
        }
    }

    /// What to say if it is more than the chip has with any version.
    pub(super) fn excess_on(&self, chip: Chip) -> Option<Diagnostic> {
        let most = self.resource.most(chip).filter(|&most| self.amount > most)?;
        let (rule, subject) = match self.resource {
            Resource::Constant => (&rules::OVER_LIMIT, "this module has"),
            Resource::Shared | Resource::Parameters => (&rules::OVER_LIMIT, "this kernel has"),
            _ => (&rules::LAUNCH_BOUNDS, "the launch bounds ask for"),
        };
        let message = format!("{subject} {}, but `{chip}` allows {most}", self.describe());
        let mut excess = Diagnostic::new(rule, self.span, message).help(self.advice(chip));
        let mut parts = self.parts.clone();
        parts.order_by_key(|&(_, bytes)| u64::MAX - bytes);
        for (span, bytes) in parts.into_iter().take(PARTS_SHOWN) {
            let label = format!("takes {bytes} bytes");
            excess = if span == self.span { excess.label(label) } else { excess.related(span, label) };
        }
        Some(excess)
    }

    fn advice(&self, chip: Chip) -> String {
        let room = shared_in_block(chip);
        let advice = match self.resource {
            Resource::Shared if self.amount <= room => {
                &format!("Make some of it dynamic: a launch can give a block up to {room} bytes on `{chip}`.")
            }
            Resource::Shared => &format!("Use less: even with dynamic memory, a block has {room} bytes on `{chip}`."),
            Resource::Constant => "Move a table to global memory. A variable counts even if nothing uses it.",
            Resource::Parameters => "Put the data in global memory, and pass a pointer to it.",
            Resource::Threads => {
                "ptxas ignores them. It counts whole warps, for each block that `minnctapersm` asks for."
            }
            Resource::Blocks | Resource::Registers => "ptxas ignores this bound.",
        };
        match self.support() {
            Support::NOWHERE => advice.into(),
            support => format!("{advice} Chips with room for it: {}.", support.describe_chips()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_chip_has_its_limits() {
        for (chip, resource) in Chip::all().flat_map(|chip| Resource::ALL.map(|resource| (chip, resource))) {
            let is_measured = chip >= Chip::SM_75 || !resource.is_launch_bound();
            assert_eq!(resource.most(chip).is_some(), is_measured, "{chip} {resource:?}");
        }
    }

    #[test]
    fn a_block_has_what_the_cuda_guide_says() {
        let kibibytes = |name| shared_in_block(Chip::parse(name).unwrap()) >> 10;
        assert_eq!(["sm_61", "sm_80", "sm_90", "sm_100f", "sm_120"].map(kibibytes), [48, 163, 227, 227, 99]);
    }
}
