//! Finds where an access lands, and checks that it may go there.

use super::counts::AccessKind;
use super::{Machine, Outcome};
use crate::bits::{MAX_LANES, Mask, first_lane, lanes_of, lanes_where};
use crate::bytes::Bytes;
use crate::code::Pointer;
use crate::footprint::Manner;
use crate::memory::{REMOTE, STACKS, Space, remote_place};
use smallvec::SmallVec;

/// An allocation or a stack slot.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub base: u64,
    pub length: u64,
    pub space: Space,
    /// Of the allocation; for a slot, its site.
    pub index: usize,
    /// Where it starts in its bytes.
    pub start: usize,
}

impl Region {
    pub(crate) fn holds(&self, address: u64, length: u64) -> bool {
        length <= self.length && address.wrapping_sub(self.base) <= self.length - length
    }

    pub(crate) fn location(&self, address: u64) -> Location {
        Location { space: self.space, index: self.index, at: self.start + (address - self.base) as usize }
    }
}

/// Where one lane's access lands.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub space: Space,
    pub index: usize,
    pub at: usize,
}

/// The lanes of an access that land in one region.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub space: Space,
    pub index: usize,
    pub lanes: Mask,
}

/// Where each lane's access lands.
#[derive(Clone)]
pub(crate) struct Locations {
    pub parts: SmallVec<[Part; 2]>,
    /// By lane, in the bytes of its region.
    pub at: [u32; MAX_LANES],
}

impl Locations {
    pub(crate) fn lanes_in(&self, space: Space) -> Mask {
        self.parts.iter().filter(|part| part.space == space).fold(0, |lanes, part| lanes | part.lanes)
    }

    pub(crate) fn of(&self, lane: usize) -> Location {
        let part = self.parts.iter().find(|part| part.lanes >> lane & 1 != 0).unwrap_or(&self.parts[0]);
        Location { space: part.space, index: part.index, at: self.at[lane] as usize }
    }
}

impl Machine<'_> {
    pub(super) fn region_near(&self, frame: usize, address: u64) -> Option<Region> {
        if STACKS.contains(&address) {
            let slot = self.slot_near(frame, address)?;
            let (base, length, index) = (slot.address, slot.length, slot.site as usize);
            return Some(Region { base, length, space: Space::Local, index, start: slot.at });
        }
        let index = self.memory.near(address)?;
        let found = &self.memory.allocations[index];
        let (slot, base) = match remote_place(address) {
            Some((rank, offset)) => (self.slot_of_rank(rank)?, address - offset),
            None => (self.slot, found.base),
        };
        Some(Region { base, length: found.length as u64, space: found.space, index, start: slot * found.stride() })
    }

    /// Of the block whose shared memory it is in.
    pub(super) fn slot_of(&self, Location { index, at, .. }: Location) -> usize {
        at / self.memory.allocations[index].stride()
    }

    #[inline]
    pub(super) fn bytes_in(&self, space: Space, index: usize, lane: usize) -> &Bytes {
        match space {
            Space::Local => &self.warps[self.warp].stacks[lane],
            _ => &self.memory.allocations[index].bytes,
        }
    }

    #[inline]
    pub(super) fn bytes_at(&mut self, location: Location, lane: usize) -> &mut Bytes {
        match location.space {
            Space::Local => &mut self.warps[self.warp].stacks[lane],
            _ => &mut self.memory.allocations[location.index].bytes,
        }
    }

    /// Checks where the lanes at hand are about to go, and counts what that costs.
    #[inline]
    pub(super) fn locate(
        &mut self,
        pointer: Pointer,
        length: impl Fn(usize) -> u64 + Copy,
        kind: AccessKind,
    ) -> Outcome<Locations> {
        self.locate_as(pointer, length, kind, kind == AccessKind::Atomic)
    }

    /// `is_strong` is as in [`Manner`].
    #[inline]
    pub(super) fn locate_as(
        &mut self,
        pointer: Pointer,
        length: impl Fn(usize) -> u64 + Copy,
        kind: AccessKind,
        is_strong: bool,
    ) -> Outcome<Locations> {
        self.need_defined(pointer.register, "this address depends on it")?;
        let (mut locations, mut left) = (Locations { parts: SmallVec::new(), at: [0; MAX_LANES] }, self.mask);
        while left != 0 {
            let region = self.region_for(pointer, first_lane(left), &length, kind)?;
            let (addresses, mut lanes, mut low_bits) = (self.values(pointer.register), 0, 0);
            for lane in lanes_of(left).filter(|&lane| region.holds(addresses[lane], length(lane))) {
                locations.at[lane] = region.location(addresses[lane]).at as u32;
                lanes |= 1 << lane;
                low_bits |= addresses[lane];
            }
            if low_bits & (pointer.align - 1) != 0 {
                let lane = first_lane(lanes_where(lanes, |lane| addresses[lane] & (pointer.align - 1) != 0));
                return self.misaligned(lane, addresses[lane], pointer.align);
            }
            locations.parts.push(Part { space: region.space, index: region.index, lanes });
            left &= !lanes;
        }
        if locations.parts.iter().any(|part| matches!(part.space, Space::Shared | Space::Global)) {
            self.races.tick();
            self.count_access(&locations, pointer.register, length, kind);
            if kind != AccessKind::Load {
                self.observe_write(&locations, length);
            }
        }
        if !self.in_use.is_empty() {
            self.check_in_use(&locations, &length, kind);
        }
        if self.unfenced.is_some() && kind != AccessKind::Load {
            self.note_unfenced(&locations, &length);
        }
        if self.has_transfers() {
            self.check_transfers(pointer.register, &length, kind)?;
        }
        if self.memory.sides.is_some() {
            let manner = Manner { writes: kind != AccessKind::Load, is_strong };
            self.note_in_program(&locations, length, manner)?;
        }
        Ok(locations)
    }

    /// In a whole program, the host and the kernels of other streams may be at the same bytes.
    fn note_in_program(&mut self, locations: &Locations, length: impl Fn(usize) -> u64, manner: Manner) -> Outcome {
        for part in locations.parts.iter().filter(|part| matches!(part.space, Space::Global | Space::Constant)) {
            let (allocation, at) = (&self.memory.allocations[part.index], &locations.at);
            if self.setup.program.is_main {
                let start = allocation.base + u64::from(at[0]);
                self.check_streams(start..start + length(0), manner)?;
            } else if !allocation.is_on_heap {
                let bytes = |lane: usize| at[lane] as usize..at[lane] as usize + length(lane) as usize;
                self.footprint.add(part.index, manner, lanes_of(part.lanes).map(bytes));
            }
        }
        Ok(())
    }

    /// The region that holds one lane's access, if such an access may go there.
    fn region_for(
        &mut self,
        pointer: Pointer,
        lane: usize,
        length: &dyn Fn(usize) -> u64,
        kind: AccessKind,
    ) -> Outcome<Region> {
        let address = self.values(pointer.register)[lane];
        if self.memory.sides.is_some() {
            self.check_side(lane, address, kind)?;
        }
        let region = match self.region_near(self.path.frame, address) {
            Some(region) if region.space == Space::Device => return self.device_address(address, kind),
            Some(region) if region.holds(address, length(lane)) => region,
            _ => {
                let addresses = self.values(pointer.register).to_vec();
                return self.out_of_bounds(&|lane| addresses[lane], length, kind);
            }
        };
        if REMOTE.contains(&address) {
            self.check_remote(lane, address)?;
        }
        match pointer.space {
            Some(space) if !space.admits(region.space) => self.wrong_space(lane, region, space),
            _ if kind != AccessKind::Load && region.space == Space::Constant => self.write_to_constant(lane, region),
            _ => Ok(region),
        }
    }
}
