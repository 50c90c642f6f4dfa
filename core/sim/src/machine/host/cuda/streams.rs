//! The kernels and copies that the host has not waited for, and the races that they have with it and with each other.
//!
//! Each is done when it is issued. What it touched is kept, with the queues that have been told to come after it.

use super::super::queues::Followers;
use crate::footprint::{Manner, Touch};
use crate::machine::{Event, Machine, Outcome};
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;
use warplens_base::limits::MAX_RACE_BYTES;
use warplens_gpu::openacc::NO_QUEUE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    /// With a fence or a release, it can hand its data to whoever sees a flag of its.
    Kernel {
        releases: bool,
    },
    Copy,
    Fill,
    Free,
}

/// One touch of an operation.
pub(crate) struct Work {
    pub(crate) operation: Operation,
    pub(crate) issued: Event,
    pub(crate) touch: Touch,
    queue: i64,
    followers: Followers,
}

impl Work {
    /// Where it races with a later touch that nothing orders after it. As in a kernel, two may store the same value.
    fn first_conflict(&self, later: &Touch) -> Option<usize> {
        if self.touch.allocation != later.allocation || !self.touch.manner.conflicts_with(later.manner) {
            return None;
        }
        self.touch
            .bytes
            .first_common(later.changed.as_ref().filter(|_| self.touch.manner.writes).unwrap_or(&later.bytes))
    }

    fn raises_flag_of(&self, later: &Touch) -> bool {
        self.operation == Operation::Kernel { releases: true }
            && self.touch.manner == Manner { writes: true, is_strong: true }
            && later.manner.is_strong
            && self.touch.allocation == later.allocation
            && self.touch.bytes.first_common(&later.bytes).is_some()
    }
}

impl Machine<'_> {
    /// With `NO_QUEUE` as the waiter, the host itself waits.
    pub(super) fn await_streams(&mut self, awaited: Option<i64>, waiter: i64) {
        self.progress.effort += self.host.work.len() as u64;
        let awaited = awaited.as_ref().map(core::slice::from_ref);
        self.host.work.retain_mut(|work| !work.followers.ends_with_wait(awaited, waiter));
    }

    /// An event that is recorded again stands only for the later place.
    pub(super) fn forget_queue(&mut self, queue: i64) {
        self.progress.effort += self.host.work.len() as u64;
        self.host.work.iter_mut().for_each(|work| work.followers.remove(queue));
    }

    pub(super) fn issue(&mut self, operation: Operation, queue: i64, touches: Vec<Touch>) -> Outcome {
        let issued = Event { site: self.own_site().unwrap_or(self.site), ..self.event(self.mask) };
        touches.iter().for_each(|touch| self.follow_flags(touch, queue));
        for touch in &touches {
            if let Some((earlier, at)) = self.first_race(touch, queue) {
                self.race_of_streams(earlier, (operation, issued, touch.manner), at);
            }
            self.spend(self.host.work.len() as u64 + touch.bytes.size() / 32)?;
        }
        for touch in touches {
            self.keep(Work { operation, issued, touch, queue, followers: Followers::of(queue) });
        }
        if self.host.work.iter().map(|work| work.touch.bytes.size()).sum::<u64>() > MAX_RACE_BYTES {
            return self.past_limit(format!("the search for races needs more than {} MiB", MAX_RACE_BYTES >> 20));
        }
        Ok(())
    }

    /// Whoever looks at a kernel's flag is taken to have waited for it, since a footprint does not tell what came first.
    fn follow_flags(&mut self, touch: &Touch, waiter: i64) {
        let raised = self.host.work.iter().filter(|work| work.raises_flag_of(touch));
        for queue in raised.map(|work| work.queue).collect::<Vec<_>>() {
            self.await_streams(Some(queue), waiter);
        }
    }

    /// Gives the index of the earlier work, and the offset.
    fn first_race(&self, touch: &Touch, queue: i64) -> Option<(usize, usize)> {
        let mut unordered = self.host.work.iter().enumerate().rev().filter(|(_, work)| !work.followers.contains(queue));
        unordered.find_map(|(index, work)| Some((index, work.first_conflict(touch)?)))
    }

    /// A loop that repeats an operation adds nothing.
    fn keep(&mut self, mut new: Work) {
        new.touch.changed = None;
        let kind = |work: &Work| (work.touch.allocation, work.touch.manner, work.operation);
        self.host.work.retain(|old| {
            !(kind(old) == kind(&new) && old.followers.contains(new.queue) && new.touch.bytes.covers(&old.touch.bytes))
        });
        let is_same = |old: &&mut Work| {
            (kind(old), old.issued.site, &old.followers) == (kind(&new), new.issued.site, &new.followers)
        };
        match self.host.work.iter_mut().find(is_same) {
            Some(old) => old.touch.bytes.add(&new.touch.bytes),
            None => self.host.work.push(new),
        }
    }

    /// For an access of the host itself.
    pub(crate) fn check_streams(&mut self, bytes: Range<u64>, manner: Manner) -> Outcome {
        let is_within_reach =
            !self.host.work.is_empty() && self.residence_at(bytes.start).is_some_and(|it| it.is_on_both_sides());
        let Some(allocation) = self.memory.near(bytes.start).filter(|_| is_within_reach) else { return Ok(()) };
        let base = self.memory.allocations[allocation].base;
        let touch = Touch::new(allocation, manner, (bytes.start - base) as usize..(bytes.end - base) as usize);
        self.follow_flags(&touch, NO_QUEUE);
        if let Some((earlier, at)) = self.first_race(&touch, NO_QUEUE) {
            self.race_with_host(earlier, manner, at);
        }
        self.spend(self.host.work.len() as u64 / 4)
    }

    pub(super) fn is_being_written(&self, allocation: usize) -> bool {
        self.host.work.iter().any(|work| work.touch.allocation == allocation && work.touch.manner.writes)
    }

    pub(crate) fn work(&self, index: usize) -> &Work {
        &self.host.work[index]
    }
}
