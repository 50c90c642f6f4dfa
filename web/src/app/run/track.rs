//! The steps that the timeline shows: those of one warp of a thread block, or of all its warps.

use std::ops::Range;
use std::rc::Rc;
use warplens_protocol::report::run::{FaultMark, Mask, Site, Step, Trace};
use warplens_state::playground::Focus;

/// The first is for a whole warp.
pub const HUES: usize = 6;

pub struct Track {
    pub trace: Rc<Trace>,
    /// Absent for all.
    pub warp: Option<u32>,
    /// Never empty. A position on the timeline is an index into these.
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
}

/// A step at which a fault happened, or that is involved in one.
pub struct Fault {
    pub position: usize,
    pub lanes: Mask,
    pub code: String,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Among the steps of the whole thread block.
    pub index: u32,
    pub step: Step,
    /// Stands for the lanes that are together.
    pub hue: usize,
}

impl Track {
    pub fn new<'a>(
        trace: Rc<Trace>,
        warp: Option<u32>,
        marks: impl IntoIterator<Item = &'a FaultMark>,
    ) -> Option<Self> {
        let mut track = Self { trace: trace.clone(), warp, entries: Vec::new(), faults: Vec::new() };
        // A new group takes the hue that has been out of use longest, so that groups near each other differ.
        let mut recent: Vec<(Mask, usize)> = (1..HUES).map(|hue| (0, hue)).collect();
        for (&step, index) in trace.steps.iter().zip(0..).filter(|(step, _)| warp.is_none_or(|it| it == step.warp)) {
            let mut hue = 0;
            if step.active != track.present(step.warp) {
                (_, hue) = recent.remove(recent.iter().position(|&(mask, _)| mask == step.active).unwrap_or(0));
                recent.push((step.active, hue));
            }
            track.entries.push(Entry { index, step, hue });
        }
        for FaultMark { code, steps, .. } in marks {
            for marked in steps.iter().filter(|it| it.block == trace.block && (it.step as usize) < trace.steps.len()) {
                // An instruction that waits halfway, as inline assembly may, counts only once it is done.
                let is_it = |entry: &Entry| entry.index >= marked.step && entry.step.warp == marked.warp;
                let position = track.entries.iter().position(is_it);
                track.faults.extend(position.map(|position| Fault {
                    position,
                    lanes: marked.lanes,
                    code: code.clone(),
                }));
            }
        }
        (!track.entries.is_empty()).then_some(track)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn warps(&self) -> Range<u32> {
        self.warp.map_or(0..warp_count(&self.trace), |warp| warp..warp + 1)
    }

    /// The lanes that have a thread.
    pub fn present(&self, warp: u32) -> Mask {
        let count = self.trace.threads.saturating_sub(warp * self.trace.warp_size).min(self.trace.warp_size);
        Mask::MAX.checked_shr(Mask::BITS - count).unwrap_or(0)
    }

    pub fn elsewhere(&self, step: Step) -> Mask {
        self.present(step.warp) & !(step.active | step.waiting | step.exited)
    }

    /// At each of these rising positions, the lanes of a warp that wait while another runs.
    pub fn waiting(&self, warp: u32, positions: impl Iterator<Item = usize>) -> impl Iterator<Item = Mask> {
        let mut waits = self.trace.waits.iter().filter(move |wait| wait.warp == warp).peekable();
        positions.map(move |position| {
            let index = self.entries[position].index;
            while waits.next_if(|wait| wait.steps.end <= index).is_some() {}
            waits.peek().filter(|wait| wait.steps.contains(&index)).map_or(0, |wait| wait.lanes)
        })
    }

    pub fn site(&self, position: usize) -> &Site {
        &self.trace.sites[self.entries[position].step.site as usize]
    }

    /// Of the last step that is not after the thread block's step of this index.
    pub fn position_of(&self, index: u32) -> usize {
        self.entries.partition_point(|entry| entry.index <= index).saturating_sub(1)
    }

    pub fn focus(&self, position: usize) -> Focus {
        let (Site { function, block, line, .. }, step) = (self.site(position).clone(), self.entries[position].step);
        Focus { function, block, line, active: step.active, present: self.present(step.warp) }
    }

    /// Whether other lanes run this step than the one before.
    fn is_change(&self, position: usize) -> bool {
        let group = |position: usize| (self.entries[position].step.warp, self.entries[position].step.active);
        position == 0 || group(position) != group(position - 1)
    }

    pub fn next_change(&self, position: usize) -> usize {
        (position + 1..self.len()).find(|&next| self.is_change(next)).unwrap_or(self.len() - 1)
    }

    pub fn previous_change(&self, position: usize) -> usize {
        (0..position).rfind(|&earlier| self.is_change(earlier)).unwrap_or(0)
    }

    /// Splits steps into stretches, in each of which the same lanes pass through one block once.
    pub fn stretches(&self, steps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = steps.start;
        std::iter::from_fn(move || {
            let first = (start < steps.end).then_some(start)?;
            let (head, site) = (self.entries[first].step, self.site(first));
            let goes_on = |position: usize| {
                let (step, other) = (self.entries[position].step, self.site(position));
                step.site != head.site
                    && Step { site: head.site, ..step } == head
                    && (&other.block, &other.function) == (&site.block, &site.function)
            };
            start = (first + 1..steps.end).find(|&position| !goes_on(position)).unwrap_or(steps.end);
            Some(first..start)
        })
    }
}

pub fn warp_count(trace: &Trace) -> u32 {
    trace.threads.div_ceil(trace.warp_size)
}
