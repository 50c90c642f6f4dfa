//! The permutations of AMDGPU, in which the active lanes of a wave read each other at once.

use super::faults::Cause;
use super::observe::Operation;
use super::{Machine, Outcome};
use crate::bits::{MAX_LANES, Mask, first_lane, has_lane, lanes_of};
use crate::bytes::Word;
use crate::code::Permute;
use crate::lane_patterns::{Pattern, dpp_source, dpp8_source, swizzle_source};

impl Machine<'_> {
    pub(super) fn permute(&mut self, &Permute { pattern, to, value, selector, fallback }: &Permute) -> Outcome {
        self.need_defined(selector, "which lane this reads depends on it")?;
        self.observe_meeting(Operation::Permutation, self.mask);
        let (mask, lanes, frame) = (self.mask, self.setup.grid.warp_size, &self.frames[self.path.frame]);
        let (selectors, mut strays, mut sources) = (frame.values(selector), 0 as Mask, [0; MAX_LANES]);
        self.results.clear();
        for lane in lanes_of(mask) {
            let source = match pattern {
                Pattern::First => Some(first_lane(mask)),
                Pattern::Lane => Some(selectors[lane] as usize % lanes),
                Pattern::Scatter => lanes_of(mask).filter(|&other| selectors[other] as usize % lanes == lane).last(),
                Pattern::Swizzle => swizzle_source(selectors[lane], lane),
                Pattern::Dpp => dpp_source(selectors[lane], lane, lanes).flatten(),
                Pattern::Dpp8 => Some(dpp8_source(selectors[lane], lane)),
            };
            match (source.filter(|&source| has_lane(mask, source)), fallback) {
                (Some(source), _) => self.results.put(lane, frame.word(value, source)),
                (None, Some(fallback)) => self.results.put(lane, frame.word(fallback, lane)),
                (None, None) => (strays, sources[lane]) = (strays | 1 << lane, source.unwrap_or(lane) as u8),
            }
        }
        if strays != 0 {
            let origin = self.note_origin(strays, Cause::AbsentLanes(sources.into()));
            lanes_of(strays).for_each(|lane| self.results.put(lane, Word { bits: 0, undefined: u64::MAX, origin }));
        }
        self.write_results(to);
        Ok(())
    }
}
