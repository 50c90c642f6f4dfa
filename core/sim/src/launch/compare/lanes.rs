//! Whether each lane meets the same others in two runs.

use crate::bits::{has_lane, lanes_of};
use crate::machine::observe::Meeting;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// A lane that meets others in the later run than in the earlier one.
pub(super) struct Parting {
    pub lane: usize,
    /// Indices into the meetings.
    pub before: usize,
    pub after: usize,
}

/// The first in the earlier run.
///
/// No name ties a call to its copy in another version, so a lane's meetings at each kind of operation are compared in
/// their order. One list may lack some of the other's: a dead call may go, and a live one is missed in the results.
pub(super) fn first_parting(before: &[Meeting], after: &[Meeting]) -> Option<Parting> {
    let mut by_warp: BTreeMap<_, [Vec<usize>; 2]> = BTreeMap::new();
    for (side, meetings) in [before, after].into_iter().enumerate() {
        for (index, meeting) in meetings.iter().enumerate() {
            by_warp.entry((meeting.block, meeting.warp, meeting.operation)).or_default()[side].push(index);
        }
    }
    let mut partings = Vec::new();
    for [earlier, later] in by_warp.values() {
        let masks = |meeting: &Meeting| (meeting.own, meeting.all);
        if earlier.iter().map(|&it| masks(&before[it])).eq(later.iter().map(|&it| masks(&after[it]))) {
            continue;
        }
        for lane in lanes_of(earlier.iter().fold(0, |lanes, &index| lanes | before[index].own)) {
            let of_lane = |indices: &[usize], meetings: &[Meeting]| -> Vec<(usize, u64)> {
                let own = indices.iter().filter(|&&index| has_lane(meetings[index].own, lane));
                own.map(|&index| (index, meetings[index].all)).collect()
            };
            let (earlier, later) = (of_lane(earlier, before), of_lane(later, after));
            if !is_within(&earlier, &later) && !is_within(&later, &earlier) {
                let first = earlier.iter().zip(&later).find(|(old, new)| old.1 != new.1);
                partings.extend(first.map(|(old, new)| Parting { lane, before: old.0, after: new.0 }));
            }
        }
    }
    partings.into_iter().min_by_key(|parting| parting.before)
}

/// Whether leaving out some of the whole gives the masks of the part.
fn is_within(part: &[(usize, u64)], whole: &[(usize, u64)]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|(_, mask)| rest.any(|(_, other)| other == mask))
}
