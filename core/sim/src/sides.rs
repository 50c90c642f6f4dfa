//! In a whole CUDA program, which side each allocation belongs to.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use warplens_base::diagnostic::Span;

/// The upper half of the stacks' addresses, so that no thread takes a variable of the host for one of its own.
pub(crate) const HOST_STACK: Range<u64> = 5 << 29..3 << 30;

/// Where an allocation came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Home {
    /// A variable of the device, or what a kernel has allocated.
    #[default]
    Kernel,
    /// A variable of the host, on its stack or not.
    Host,
    /// `malloc` or `new`, on the host.
    Heap,
    Pinned,
    Managed,
    /// `cudaMalloc`
    Device,
    /// What the host has in place of a variable of the device. With the address of that, if any kernel can use it.
    Symbol(Option<u64>),
}

impl Home {
    /// To follow "is".
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Kernel | Self::Device => "device memory",
            Self::Host | Self::Heap => "host memory",
            Self::Pinned => "pinned host memory",
            Self::Managed => "managed memory",
            Self::Symbol(_) => "only the host's name for a variable of the device",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Residence {
    pub home: Home,
    /// By `cudaHostRegister`.
    pub is_registered: bool,
    /// The calls that allocated it and that freed it.
    pub made: Option<Span>,
    pub freed: Option<Span>,
    /// It was `cudaDeviceReset` that freed it.
    pub was_reset: bool,
}

impl Residence {
    pub(crate) fn of(home: Home) -> Self {
        Self { home, ..Self::default() }
    }

    pub(crate) fn is_on_both_sides(self) -> bool {
        self.is_registered || matches!(self.home, Home::Pinned | Home::Managed)
    }

    pub(crate) fn is_on_host(self) -> bool {
        self.is_on_both_sides() || matches!(self.home, Home::Host | Home::Heap)
    }

    pub(crate) fn is_on_device(self) -> bool {
        self.is_on_both_sides() || matches!(self.home, Home::Kernel | Home::Device)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Sides {
    /// By allocation.
    residences: Vec<Residence>,
    /// The host's stack slots as of the last launch, by address, with their names.
    pub host_slots: Vec<(u64, String)>,
}

impl Sides {
    pub(crate) fn of(&self, allocation: usize) -> Residence {
        self.residences.get(allocation).copied().unwrap_or_default()
    }

    pub(crate) fn of_mut(&mut self, allocation: usize) -> &mut Residence {
        self.residences.resize(self.residences.len().max(allocation + 1), Residence::default());
        &mut self.residences[allocation]
    }
}
