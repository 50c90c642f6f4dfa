//! Reads the operands of a data directive out of the arrays that the runtime is given.

use crate::bytes::{Bytes, Word};
use crate::machine::counts::AccessKind;
use crate::machine::locate::Location;
use crate::machine::{Machine, Outcome};
use crate::memory::Space;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use warplens_base::diagnostic::shortened;
use warplens_base::sorting::Sorting;
use warplens_gpu::openacc::{BOUNDS_DESCRIPTOR, map};

/// The addresses of arrays with a slot for each operand.
pub(crate) struct Arrays {
    pub bases: u64,
    pub pointers: u64,
    pub sizes: u64,
    pub kinds: u64,
    pub names: u64,
    pub descriptors: u64,
}

pub(crate) struct Operand {
    pub name: String,
    /// Bits of [`map`].
    pub kind: u64,
    /// The address of a pointer to it, if that is to be attached.
    pub base: Option<u64>,
    pub section: Section,
}

/// Bytes of the host. All from the first to the last are mapped, but the gaps between its runs are not copied.
#[derive(Clone)]
pub(crate) struct Section {
    pub start: u64,
    pub length: u64,
    /// The bytes in a run.
    pub run: u64,
    /// The count and the stride of each dimension that has gaps.
    repeats: Vec<(u64, u64)>,
}

impl Section {
    fn whole(start: u64, length: u64) -> Self {
        Self { start, length, run: length, repeats: Vec::new() }
    }

    /// Each dimension is a lower bound, an upper bound and a stride in bytes.
    fn of_array(mut start: u64, element: u64, dimensions: &[[i64; 3]]) -> Self {
        let (mut length, mut repeats) = (element, Vec::new());
        for &[lower, upper, stride] in dimensions {
            if upper < lower {
                return Self::whole(start, 0);
            }
            start = start.wrapping_add_signed(stride.wrapping_mul(if stride < 0 { upper } else { lower }));
            let (steps, stride) = (upper.abs_diff(lower), stride.unsigned_abs());
            length = length.saturating_add(steps.saturating_mul(stride));
            if steps > 0 && stride > 0 {
                repeats.push((steps.saturating_add(1), stride));
            }
        }
        repeats.order_by_key(|&(_, stride)| stride);
        let mut section = Self { start, length, run: element, repeats: Vec::new() };
        for (count, stride) in repeats {
            if stride == section.run {
                section.run = section.run.saturating_mul(count);
            } else {
                section.repeats.push((count, stride));
            }
        }
        // Runs that overlap could be any number.
        if element == 0 || section.copied_bytes() >= length { Self::whole(start, length) } else { section }
    }

    pub(crate) fn end(&self) -> u64 {
        self.start.saturating_add(self.length)
    }

    pub(crate) fn copied_bytes(&self) -> u64 {
        self.repeats.iter().fold(self.run, |bytes, &(count, _)| bytes.saturating_mul(count))
    }

    /// Where each run begins, counted from the first.
    fn offsets(&self) -> impl Iterator<Item = u64> {
        let offset = |number: u64| {
            let add = |(offset, rest), &(count, stride): &(u64, u64)| (offset + rest % count * stride, rest / count);
            self.repeats.iter().fold((0, number), add).0
        };
        (0..self.copied_bytes() / self.run.max(1)).map(offset)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<u64>> {
        self.offsets().map(|offset| self.start + offset..self.start + offset + self.run)
    }

    pub(crate) fn overlaps(&self, bytes: &Range<u64>) -> bool {
        let meets = |own: Range<u64>| own.start < bytes.end && bytes.start < own.end;
        meets(self.start..self.end()) && self.runs().any(meets)
    }

    /// Copies its runs between two places that it starts at.
    pub(crate) fn copy(&self, from: &Bytes, from_at: usize, to: &mut Bytes, to_at: usize) {
        for offset in self.offsets().map(|offset| offset as usize) {
            to.copy_from(to_at + offset, from, from_at + offset..from_at + offset + self.run as usize);
        }
    }
}

impl Machine<'_> {
    pub(super) fn pointer_bytes(&self) -> u64 {
        u64::from(self.setup.module.layout.pointer(0).width / 8).clamp(1, 8)
    }

    /// Where bytes of the host lie, if the runtime may do this with them.
    pub(super) fn host_location(
        &mut self,
        lane: usize,
        address: u64,
        length: u64,
        access_kind: AccessKind,
    ) -> Outcome<Location> {
        match self.region_near(self.path.frame, address) {
            Some(region) if region.space == Space::Device => self.device_address(address, access_kind),
            Some(region) if region.holds(address, length) => match (region.space, access_kind) {
                (Space::Constant, AccessKind::Store) => self.write_to_constant(lane, region),
                _ => Ok(region.location(address)),
            },
            _ => {
                self.mask = 1 << lane;
                self.out_of_bounds(&|_| address, &|_| length, access_kind)
            }
        }
    }

    pub(super) fn word(&mut self, lane: usize, address: u64, length: u64) -> Outcome<u64> {
        let location = self.host_location(lane, address, length, AccessKind::Load)?;
        self.spend(1)?;
        match self.bytes_at(location, lane).read(location.at, length as usize) {
            Word { bits, undefined: 0, .. } => Ok(bits),
            _ => self.undefined("a call of the OpenACC runtime with an operand that was never written"),
        }
    }

    pub(super) fn operand(&mut self, lane: usize, arrays: &Arrays, position: u64) -> Outcome<Operand> {
        let width = self.pointer_bytes();
        let mut slot = |array: u64, size: u64, is_optional: bool| match array {
            0 if is_optional => Ok(0),
            _ => self.word(lane, array.wrapping_add(position.wrapping_mul(size)), size),
        };
        let (pointer, size) = (slot(arrays.pointers, width, false)?, slot(arrays.sizes, 8, false)?);
        let (kind, base) = (slot(arrays.kinds, 8, false)?, slot(arrays.bases, width, true)?);
        let (name, descriptor) = (slot(arrays.names, width, true)?, slot(arrays.descriptors, width, true)?);
        let section = match (pointer, size, descriptor) {
            (0, ..) => Section::whole(0, 0),
            (_, 0, 1..) => self.section(lane, pointer, descriptor)?,
            // Without a size, the first byte tells whether it is there.
            (_, 0, 0) if kind & map::PRESENT != 0 => Section::whole(pointer, 1),
            _ => Section::whole(pointer, size),
        };
        let name = self.text_at(lane, name).filter(|name| !name.is_empty());
        self.spend(16 + name.as_ref().map_or(0, |name| name.len() as u64 / 16))?;
        let name = name.map_or_else(|| self.shown(pointer), |name| shortened(&name).into());
        Ok(Operand { name, kind, base: (kind & map::POINTEE != 0 && base != 0).then_some(base), section })
    }

    fn section(&mut self, lane: usize, pointer: u64, descriptor: u64) -> Outcome<Section> {
        if self.word(lane, descriptor, 4)? != BOUNDS_DESCRIPTOR {
            return self.unsupported("an OpenACC descriptor that is not one of bounds");
        }
        let (rank, element) = (self.word(lane, descriptor + 8, 1)?, self.word(lane, descriptor + 16, 8)?);
        let (width, mut dimensions) = (self.pointer_bytes(), alloc::vec![[0; 3]; rank as usize]);
        for (column, field) in [0, 1, 3].into_iter().enumerate() {
            let array = self.word(lane, descriptor + 24 + field * width, width)?;
            for (index, dimension) in (0..).zip(&mut dimensions) {
                dimension[column] = self.word(lane, array.wrapping_add(8 * index), 8)? as i64;
            }
        }
        Ok(Section::of_array(pointer, element, &dimensions))
    }
}
