//! Shuffles, votes and the other operations of several lanes.

use super::faults::Cause;
use super::frame::{Results, Taint};
use super::{Event, Machine, Outcome, Path, compute};
use crate::bits::{Lanes, MAX_LANES, Mask, all_lanes, first_lane, has_lane, lanes_of, lanes_where, like_first};
use crate::bytes::Word;
use crate::code::{Collective, Exchange, Kind};
use warplens_gpu::{ShuffleMode, VoteMode, WARP_SIZE};

/// What the lanes that wait in one kind of operation have brought to it, perhaps at different calls.
struct Participants {
    lanes: Mask,
    members: Lanes,
    values: Results,
    /// Of a shuffle, the lane or the distance, and the bounds.
    aims: [Lanes; 2],
    /// The lanes whose value comes from a flag.
    with_flags: Mask,
}

impl<'a> Machine<'a> {
    pub(super) fn collective(&mut self, collective: &Collective) -> Outcome {
        self.check_missing_lanes();
        if let Some(members) = collective.members {
            self.need_defined(members, "this mask depends on it")?;
            let masks = self.values(members);
            let strays = lanes_where(self.mask, |lane| masks[lane] >> lane & 1 == 0);
            if strays != 0 {
                return self.not_in_mask(strays, masks[first_lane(strays)]);
            }
        }
        self.need_defined(collective.from[1], "which lane this reads depends on it")?;
        self.wait();
        let waits_for_members = !self.setup.program.is_lockstep && !self.code_of(self.path.frame).has_tokens;
        if collective.members.is_some() && waits_for_members {
            self.finish_collectives();
        } else {
            self.exchange(collective.exchange, Some(self.mask));
        }
        Ok(())
    }

    /// For a part of a warp, at an operation that is `.sync.aligned`.
    pub(super) fn wait_for_whole_warp(&mut self) -> Outcome {
        let (Path { frame, pc, .. }, all) = (self.path, all_lanes(WARP_SIZE));
        if self.setup.program.is_lockstep || self.code_of(frame).has_tokens || self.warps[self.warp].alive() != all {
            return self.without_whole_warp(self.event(self.mask));
        }
        self.wait();
        let paths = self.warps[self.warp].paths.iter();
        let here = paths.filter(|path| path.waits_since.is_some() && (path.frame, path.pc) == (frame, pc));
        if here.fold(0, |lanes, path| lanes | path.mask) == all {
            self.wake(self.warp, all);
        }
        Ok(())
    }

    /// The lanes at hand wait in their operation, and those that its guard leaves out go on.
    pub(super) fn wait(&mut self) {
        let Path { mask, frame, pc, .. } = self.path;
        if mask != self.mask {
            self.resume(frame, pc + 1, mask & !self.mask);
        }
        let waits_since = Some(self.block().steps);
        self.warps[self.warp].paths.push(Path { mask: self.mask, frame, pc, waits_since });
    }

    pub(super) fn waits_in(&self, path: &Path) -> Option<&'a Kind> {
        path.waits_since.map(|_| &self.code_of(path.frame).ops[path.pc as usize].kind)
    }

    /// Where and when these lanes of the warp at hand began to wait. Another lane's exit may be what lets them go on.
    fn began_to_wait(&self, lanes: Mask) -> Event {
        let mut event = self.event(lanes);
        if let Some(path) = self.warps[self.warp].paths.iter().find(|path| has_lane(path.mask, first_lane(lanes))) {
            event.site = self.code_of(path.frame).ops[path.pc as usize].site;
            event.step = path.waits_since.unwrap_or(event.step);
        }
        event
    }

    fn collective_of(&self, path: &Path) -> Option<&'a Collective> {
        match self.waits_in(path)? {
            Kind::Collective(collective) => Some(collective),
            _ => None,
        }
    }

    /// Runs those for which every lane in the mask has come or has exited.
    pub(super) fn finish_collectives(&mut self) {
        let mut tried = 0;
        loop {
            let mut untried = self.warps[self.warp].paths.iter().filter(|path| path.mask & !tried != 0);
            let next = untried.find_map(|path| Some((path.mask, self.collective_of(path)?.exchange)));
            let Some((mask, kind)) = next else { return };
            tried |= mask | self.exchange(kind, None);
        }
    }

    fn participants(&self, kind: Exchange, among: Mask) -> Participants {
        let mut participants = Participants {
            lanes: 0,
            members: [0; MAX_LANES],
            values: Results::default(),
            aims: [[0; MAX_LANES]; 2],
            with_flags: 0,
        };
        for path in self.warps[self.warp].paths.iter().filter(|path| path.mask & among != 0) {
            let Some(collective) = self.collective_of(path).filter(|it| it.exchange == kind) else { continue };
            let (frame, [value, offset, bounds]) = (&self.frames[path.frame], collective.from);
            for lane in lanes_of(path.mask) {
                participants.members[lane] = collective.members.map_or(path.mask, |it| frame.values(it)[lane]);
                participants.values.put(lane, frame.word(value, lane));
                participants.aims[0][lane] = frame.values(offset)[lane];
                participants.aims[1][lane] = frame.values(bounds)[lane];
            }
            participants.lanes |= path.mask;
            participants.with_flags |= if collective.shares_flag { path.mask } else { 0 };
        }
        participants
    }

    /// If `at_once` is given, just those lanes run it, whoever is missing. Gives all that waited in this kind.
    fn exchange(&mut self, kind: Exchange, at_once: Option<Mask>) -> Mask {
        let (participants, alive) =
            (self.participants(kind, at_once.unwrap_or(Mask::MAX)), self.warps[self.warp].alive());
        let (mut left, mut done, mut predicates) = (participants.lanes, 0, [0; MAX_LANES]);
        self.results.clear();
        while left != 0 {
            let group = like_first(left, &participants.members);
            let missing = participants.members[first_lane(group)] & alive & !group;
            left &= !group;
            if missing == 0 || at_once.is_some() {
                self.note_missing_lanes(missing, group);
                self.observe_exchange(kind, group);
                self.compute_results(kind, &participants, group, &mut predicates);
                if participants.with_flags & group != 0 {
                    self.races.order.share_acquired(self.warp_id(), group);
                }
                done |= group;
            }
        }
        for position in 0..self.warps[self.warp].paths.len() {
            let path = self.warps[self.warp].paths[position];
            let Some(collective) = self.collective_of(&path).filter(|_| path.mask & done != 0) else { continue };
            if let Some(to) = collective.to[0] {
                self.frames[path.frame].write(to, path.mask & done, &self.results);
            }
            if let Some(to) = collective.to[1] {
                self.frames[path.frame].set(to, path.mask & done, &predicates);
            }
        }
        self.wake(self.warp, done);
        self.progress.effort += 8;
        participants.lanes
    }

    fn compute_results(&mut self, kind: Exchange, participants: &Participants, group: Mask, predicates: &mut Lanes) {
        let Results { bits: values, taint, .. } = &participants.values;
        let (ballot, is_same) = (lanes_where(group, |lane| values[lane] != 0), like_first(group, values) == group);
        let tainted = taint.lanes & group;
        let for_all = match kind {
            Exchange::Sync => return self.races.order.synchronize_lanes(self.warp_id(), group),
            Exchange::Shuffle(mode) => return self.shuffle(mode, participants, group, predicates),
            Exchange::Vote(VoteMode::All) => (ballot == group).into(),
            Exchange::Vote(VoteMode::Any) => (ballot != 0).into(),
            Exchange::Vote(VoteMode::Uniform) => is_same.into(),
            Exchange::Vote(VoteMode::Ballot) => ballot,
            Exchange::MatchAll if is_same => group,
            Exchange::Elect => first_lane(group) as u64,
            Exchange::Reduce(op, scalar) => {
                lanes_of(group).map(|lane| values[lane]).reduce(|a, b| compute::combine(op, scalar, a, b)).unwrap_or(0)
            }
            Exchange::MatchAll | Exchange::MatchAny => 0,
        };
        let undefined = match kind {
            Exchange::Vote(VoteMode::Ballot) => tainted,
            _ if tainted != 0 => u64::MAX,
            _ => 0,
        };
        for lane in lanes_of(group) {
            let (bits, predicate) = match kind {
                Exchange::MatchAny => (lanes_where(group, |it| values[it] == values[lane]), false),
                Exchange::Elect => (for_all, lane == first_lane(group)),
                _ => (for_all, is_same),
            };
            self.results.put(lane, Word { bits, undefined, origin: taint.origin });
            predicates[lane] = predicate.into();
        }
    }

    fn shuffle(&mut self, mode: ShuffleMode, participants: &Participants, group: Mask, predicates: &mut Lanes) {
        let (Results { bits, undefined, taint }, [offsets, bounds]) = (&participants.values, &participants.aims);
        let (mut strays, mut sources) = (0, [0; MAX_LANES]);
        for lane in lanes_of(group) {
            let (source, is_in_range) = shuffle_source(mode, lane, offsets[lane], bounds[lane]);
            let undefined = if has_lane(taint.lanes, source) { undefined[source] } else { 0 };
            self.results.put(lane, Word { bits: bits[source], undefined, origin: taint.origin });
            (predicates[lane], sources[lane]) = (is_in_range.into(), source as u8);
            strays |= Mask::from(!has_lane(group, source)) << lane;
        }
        if strays != 0 {
            let origin = self.note_origin_at(self.began_to_wait(strays), Cause::AbsentLanes(sources.into()));
            lanes_of(strays).for_each(|lane| (self.results.bits[lane], self.results.undefined[lane]) = (0, u64::MAX));
            self.results.taint = Taint { lanes: strays, origin }.with(self.results.taint);
        }
    }
}

/// The lane that a shuffle reads, and whether the one it aimed at lies in range. If not, a lane reads itself.
/// `bounds` holds the last lane of a segment in its low bits, and from bit 8 on the bits that number the segment.
fn shuffle_source(mode: ShuffleMode, lane: usize, offset: u64, bounds: u64) -> (usize, bool) {
    let (own, offset, segment) = (lane as i64, offset as i64 & 31, bounds as i64 >> 8 & 31);
    let edge = own & segment | bounds as i64 & 31 & !segment;
    let aim = match mode {
        ShuffleMode::Up => own - offset,
        ShuffleMode::Down => own + offset,
        ShuffleMode::Butterfly => own ^ offset,
        ShuffleMode::Index => own & segment | offset & !segment,
    };
    let is_in_range = if mode == ShuffleMode::Up { aim >= edge } else { aim <= edge };
    (if is_in_range { aim as usize } else { lane }, is_in_range)
}
