//! OpenACC's asynchronous work: a transfer on a queue is under way until the host waits for that queue.

use super::operands::Section;
use crate::bits::lanes_of;
use crate::bytes::Bytes;
use crate::code::Register;
use crate::machine::counts::AccessKind;
use crate::machine::{Event, Machine, Outcome};
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;
use warplens_gpu::openacc::NO_QUEUE;

/// The queues whose later work comes after some work: its own, and those that have been told to wait for one of these.
#[derive(PartialEq, Eq)]
pub(super) struct Followers(Vec<i64>);

impl Followers {
    pub(super) fn of(queue: i64) -> Self {
        Self([queue].into())
    }

    pub(super) fn contains(&self, queue: i64) -> bool {
        self.0.contains(&queue)
    }

    pub(super) fn remove(&mut self, queue: i64) {
        self.0.retain(|&it| it != queue);
    }

    /// Notes a wait for some queues, or else for all. Says whether the work is over, since the waiter is the host.
    pub(super) fn ends_with_wait(&mut self, awaited: Option<&[i64]>, waiter: i64) -> bool {
        let is_awaited = awaited.is_none_or(|all| all.iter().any(|&queue| self.contains(queue)));
        if is_awaited && !self.contains(waiter) {
            self.0.push(waiter);
        }
        is_awaited && waiter == NO_QUEUE
    }
}

pub(crate) struct Transfer {
    started: Event,
    followers: Followers,
    section: Section,
    to_device: bool,
    /// What the section will hold on the host, until that has landed.
    arriving: Option<Bytes>,
}

impl Transfer {
    /// Two reads of the host's bytes do not disturb each other.
    fn conflicts_with(&self, bytes: &Range<u64>, is_write: bool) -> bool {
        (is_write || !self.to_device) && self.section.overlaps(bytes)
    }
}

impl Machine<'_> {
    pub(crate) fn has_transfers(&self) -> bool {
        !self.host.transfers.is_empty()
    }

    pub(super) fn enqueue(&mut self, section: &Section, to_device: bool, arriving: Option<Bytes>) -> Outcome {
        self.reserve(size_of::<Transfer>() as u64 + arriving.as_ref().map_or(0, |bytes| bytes.data.len() as u64))?;
        let (started, followers) = (self.event(self.mask), Followers::of(self.host.queue));
        self.host.transfers.push(Transfer { started, followers, section: section.clone(), to_device, arriving });
        Ok(())
    }

    /// For the host's own loads and stores.
    pub(crate) fn check_transfers(
        &mut self,
        address: Register,
        length: &dyn Fn(usize) -> u64,
        kind: AccessKind,
    ) -> Outcome {
        for lane in lanes_of(self.mask) {
            let start = self.values(address)[lane];
            self.check_host_bytes(start..start + length(lane), kind != AccessKind::Load, kind.in_the_past())?;
        }
        Ok(())
    }

    pub(super) fn check_host_bytes(&mut self, bytes: Range<u64>, is_write: bool, did: &str) -> Outcome {
        if let Some(index) = self.host.transfers.iter().position(|it| it.conflicts_with(&bytes, is_write)) {
            self.report_transfer(index, bytes.start, did);
        }
        self.spend(self.host.transfers.len() as u64 / 4)
    }

    /// The transfer at hand comes after those of its own queue, and must keep clear of the others.
    pub(super) fn order_transfer(&mut self, section: &Section, to_device: bool) -> Outcome {
        for index in 0..self.host.transfers.len() {
            let earlier = &self.host.transfers[index];
            if section.runs().any(|run| earlier.conflicts_with(&run, !to_device)) {
                if !earlier.followers.contains(self.host.queue) {
                    self.report_transfer(index, section.start, "started to copy");
                }
                self.land_transfer(index);
            }
            self.spend(1 + section.copied_bytes() / section.run.max(1))?;
        }
        Ok(())
    }

    /// A device copy must outlive the transfers of other queues.
    pub(super) fn order_deletion(&mut self, bytes: Range<u64>) {
        let is_cut_off = |it: &Transfer| !it.followers.contains(self.host.queue) && it.section.overlaps(&bytes);
        if let Some(index) = self.host.transfers.iter().position(is_cut_off) {
            self.report_transfer(index, bytes.start, "deleted the device copy of");
        }
    }

    fn report_transfer(&mut self, index: usize, address: u64, did: &str) {
        let Transfer { started, to_device, .. } = self.host.transfers[index];
        let way = if to_device { "from" } else { "to" };
        let did = format!("{did} `{}` while a copy {way} it was under way", self.shown(address));
        self.report_copy(self.event(self.mask), &did, started, "Wait for the copy's queue first.");
    }

    /// Without a list, it is for all queues. With `NO_QUEUE` as the waiter, the host itself waits.
    pub(super) fn await_queues(&mut self, awaited: Option<&[i64]>, waiter: i64) {
        let awaited: Option<Vec<i64>> = awaited.map(|all| all.iter().map(|&queue| self.host.resolve(queue)).collect());
        let waiter = self.host.resolve(waiter);
        self.progress.effort += self.host.transfers.len() as u64;
        for index in 0..self.host.transfers.len() {
            if self.host.transfers[index].followers.ends_with_wait(awaited.as_deref(), waiter) {
                self.land_transfer(index);
            }
        }
        if waiter == NO_QUEUE {
            self.host.transfers.retain(|transfer| !transfer.followers.contains(NO_QUEUE));
        }
    }

    /// The function's caller may be the one that waits.
    pub(crate) fn finish_queues(&mut self) {
        self.await_queues(None, NO_QUEUE);
    }

    /// The stack slot that it was for may be gone.
    fn land_transfer(&mut self, index: usize) {
        let Some(arriving) = self.host.transfers[index].arriving.take() else { return };
        let section = self.host.transfers[index].section.clone();
        let region = self.region_near(self.path.frame, section.start);
        if let Some(region) = region.filter(|region| region.holds(section.start, section.length)) {
            let location = region.location(section.start);
            section.copy(&arriving, 0, self.bytes_at(location, 0), location.at);
        }
    }
}
