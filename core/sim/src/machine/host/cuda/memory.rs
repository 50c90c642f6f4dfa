//! Allocations of either side, and the copies between them.

use super::{Device, Operation};
use crate::bytes::{Bytes, UNWRITTEN};
use crate::footprint::{Manner, Touch};
use crate::library::Scalar;
use crate::machine::counts::AccessKind;
use crate::machine::locate::Location;
use crate::machine::{Machine, Outcome};
use crate::memory::Space;
use crate::sides::{Home, Residence};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::limits::MAX_RUN_BYTES;
use warplens_gpu::openacc::NO_QUEUE;
use warplens_llvm::ir::Value;

/// By their numbers in the header, which are those of `cudaMemoryType`.
const HOMES: [Home; 4] = [Home::Heap, Home::Pinned, Home::Device, Home::Managed];
/// By `cudaMemcpyKind`, whether the source and the target are on the device. `cudaMemcpyDefault` follows.
const DIRECTIONS: [(&str, [bool; 2]); 4] = [
    ("cudaMemcpyHostToHost", [false, false]),
    ("cudaMemcpyHostToDevice", [false, true]),
    ("cudaMemcpyDeviceToHost", [true, false]),
    ("cudaMemcpyDeviceToDevice", [true, true]),
];
const POINTER_BYTES: u64 = 8;

pub(super) fn home_numbered(number: u64) -> Home {
    HOMES.get(number as usize).copied().unwrap_or(Home::Heap)
}

impl Machine<'_> {
    /// `pointer` is where the program will keep the address, if it has said so.
    pub(super) fn allocate_for_host(&mut self, home: Home, length: u64, pointer: u64) -> Outcome<u64> {
        let made = self.own_span();
        let name = self.name_of_pointer(pointer).or_else(|| self.name_of_result());
        let name = name.unwrap_or_else(|| format!("(allocated on line {})", self.setup.lines.line(made.start)));
        let Some(index) = self.memory.allocate(name, Space::Global, Scalar::Int(8), length, UNWRITTEN) else {
            return self.past_limit(format!("the run needs more than {} MiB of memory", MAX_RUN_BYTES >> 20));
        };
        *self.memory.sides.get_or_insert_default().of_mut(index) =
            Residence { made: Some(made), ..Residence::of(home) };
        self.spend(length / 256)?;
        Ok(self.memory.allocations[index].base)
    }

    fn name_of_pointer(&self, address: u64) -> Option<String> {
        let region = self.region_near(self.path.frame, address).filter(|it| it.length == POINTER_BYTES)?;
        self.source_name_of(region.space, region.index).or_else(|| Some(self.name_of(region.space, region.index)))
    }

    /// The variable that gets the result of the user's call, or else the object that it is a method of.
    fn name_of_result(&self) -> Option<String> {
        let site = self.own_site()?;
        let (module, call) = (self.setup.module, self.instruction_at(site)?);
        let variable = |name| self.setup.debug_info.variables.local(call.span, &module.local(name));
        let of_object = || {
            let Value::Inst(object) = call.arguments().first()?.value else { return None };
            let body = &module.functions[self.setup.program.sites[site as usize].function].body;
            variable(body.instructions[object].name?)?.strip_prefix('&')
        };
        call.name.and_then(variable).or_else(of_object).map(String::from)
    }

    /// `cudaFree` frees managed memory too.
    pub(super) fn free_for_host(&mut self, by: Home, address: u64, queue: i64) -> Outcome {
        if address == 0 {
            return Ok(());
        }
        let found = self.memory.near(address).filter(|&index| self.memory.allocations[index].base == address);
        let residence = self.residence_at(address);
        let fits = residence.is_some_and(|it| {
            it.made.is_some() && it.freed.is_none() && (it.home == by || (by, it.home) == (Home::Device, Home::Managed))
        });
        let Some(index) = found.filter(|_| fits) else { return self.bad_free(by, address, found.is_some()) };
        if queue != NO_QUEUE {
            let all = Touch::new(index, Manner::WRITE, 0..self.memory.allocations[index].length);
            self.issue(Operation::Free, queue, [all].into())?;
        }
        let freed = Some(self.own_span());
        self.memory.release(index);
        self.memory.sides.get_or_insert_default().of_mut(index).freed = freed;
        Ok(())
    }

    /// Frees all that the runtime and the kernels have allocated.
    pub(super) fn reset_device(&mut self, device: &dyn Device) -> Outcome {
        let freed = Some(self.own_span());
        for index in 0..self.memory.allocations.len() {
            let is_of_kernel = core::mem::take(&mut self.memory.allocations[index].is_on_heap);
            let residence = self.memory.sides.get_or_insert_default().of_mut(index);
            residence.is_registered = false;
            if is_of_kernel || residence.made.is_some() && residence.freed.is_none() && residence.is_on_device() {
                (residence.freed, residence.was_reset) = (freed, true);
                self.memory.release(index);
            }
        }
        device.reset_variables(&mut self.memory);
        self.spend(self.memory.allocations.iter().map(|it| 1 + it.length as u64 / 256).sum())
    }

    /// All of the allocation is pinned, or no longer.
    pub(super) fn register_host_memory(&mut self, address: u64, is_registered: bool) -> Outcome {
        self.check_side(0, address, AccessKind::Load)?;
        let Some(index) = self.memory.near(address) else {
            return self.unsupported("`cudaHostRegister` of anything but allocated memory and global variables");
        };
        self.memory.sides.get_or_insert_default().of_mut(index).is_registered = is_registered;
        Ok(())
    }

    /// By the header's `Fact`: the kind of memory, the bytes from here to its end, or the address of a symbol.
    pub(super) fn describe_pointer(&self, address: u64, fact: u64) -> u64 {
        let Some(residence) = self.residence_at(address) else { return 0 };
        let region = self.region_near(self.path.frame, address);
        let offset = region.map_or(0, |region| address.wrapping_sub(region.base));
        match (fact, residence.home) {
            (0, _) if residence.is_registered => 1,
            (0, Home::Kernel) => 2,
            (0, home) => HOMES.iter().position(|&it| it == home).unwrap_or(0) as u64,
            (1, _) => region.map_or(0, |region| region.length.saturating_sub(offset)),
            (_, Home::Symbol(Some(variable))) => variable.wrapping_add(offset),
            (_, Home::Managed) if residence.made.is_none() => address,
            _ => 0,
        }
    }

    /// Checks that all of the bytes exist, on whichever side.
    pub(super) fn locate_for_runtime(&mut self, address: u64, length: u64, kind: AccessKind) -> Outcome<Location> {
        self.check_not_freed(address, kind)?;
        self.spend(length.min(MAX_RUN_BYTES) / 256)?;
        match self.region_near(self.path.frame, address).filter(|region| region.holds(address, length)) {
            Some(region) => Ok(region.location(address)),
            None => self.out_of_bounds(&|_| address, &|_| length, kind),
        }
    }

    /// The bytes move at once. Others must still keep clear of them, unless they are in memory that is not pinned.
    pub(super) fn copy_between_sides(
        &mut self,
        to: u64,
        from: u64,
        length: u64,
        direction: u64,
        queue: i64,
    ) -> Outcome {
        if length == 0 {
            return Ok(());
        }
        for (end, (address, role)) in [(from, "source"), (to, "target")].into_iter().enumerate() {
            let Some(residence) = self.residence_at(address) else { continue };
            let (name, fits) = match DIRECTIONS.get(direction as usize) {
                Some(&(name, sides)) => {
                    (name, if sides[end] { residence.is_on_device() } else { residence.is_on_host() })
                }
                None => ("cudaMemcpyDefault", residence.is_on_device() || residence.is_on_host()),
            };
            if !fits {
                return self.wrong_side(&format!("the {role} of `{name}`"), address, residence);
            }
        }
        let source = self.locate_for_runtime(from, length, AccessKind::Load)?;
        let target = self.locate_for_runtime(to, length, AccessKind::Store)?;
        if target.space == Space::Constant && self.residence_at(to).is_some_and(Residence::is_on_host) {
            return self.undefined("a copy into a constant");
        }
        let mut moved = Bytes::default();
        moved.take_from(self.bytes_at(source, 0), source.at..source.at + length as usize);
        let read = self
            .is_in_reach_of_streams(from)
            .then(|| Touch::new(source.index, Manner::READ, source.at..source.at + length as usize));
        let written = self.write_for_runtime(to, target, &moved);
        self.issue(Operation::Copy, queue, read.into_iter().chain(written).collect())
    }

    fn is_in_reach_of_streams(&self, address: u64) -> bool {
        self.residence_at(address).is_some_and(Residence::is_on_device)
    }

    fn write_for_runtime(&mut self, to: u64, target: Location, new: &Bytes) -> Option<Touch> {
        let length = new.data.len();
        let touch = self.is_in_reach_of_streams(to).then(|| {
            let all = Touch::new(target.index, Manner::WRITE, target.at..target.at + length);
            let old = self.bytes_in(target.space, target.index, 0);
            let changed = self
                .is_being_written(target.index)
                .then(|| all.bytes.filtered(|at| old.differs(at, new, at - target.at)));
            Touch { changed, ..all }
        });
        self.bytes_at(target, 0).copy_from(target.at, new, 0..length);
        touch
    }

    pub(super) fn fill_on_device(&mut self, to: u64, byte: u8, length: u64, queue: i64) -> Outcome {
        if length == 0 {
            return Ok(());
        }
        if let Some(residence) = self.residence_at(to).filter(|it| !it.is_on_device()) {
            return self.wrong_side("the target of `cudaMemset`", to, residence);
        }
        let (target, length) = (self.locate_for_runtime(to, length, AccessKind::Store)?, length as usize);
        let written = self.write_for_runtime(to, target, &Bytes::of(alloc::vec![byte; length]));
        self.issue(Operation::Fill, queue, Vec::from_iter(written))
    }
}
