//! Which bytes a whole kernel or copy has read and written, to compare with what else may run at the same time.

use alloc::vec::Vec;
use core::ops::Range;

const BITS: usize = u64::BITS as usize;

/// Offsets in one allocation, with a bit for each.
#[derive(Clone, Default)]
pub(crate) struct ByteSet {
    /// How many empty words are left out before the first.
    skipped: usize,
    words: Vec<u64>,
}

impl ByteSet {
    pub(crate) fn of(bytes: Range<usize>) -> Self {
        let mut set = Self { skipped: bytes.start / BITS, words: Vec::new() };
        set.insert(bytes);
        set
    }

    /// What it takes of the run's memory.
    pub(crate) fn size(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    fn span(&self) -> Range<usize> {
        self.skipped..self.skipped + self.words.len()
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index.wrapping_sub(self.skipped)).copied().unwrap_or(0)
    }

    fn word_mut(&mut self, index: usize) -> &mut u64 {
        if index < self.skipped {
            self.words.splice(..0, core::iter::repeat_n(0, self.skipped - index));
            self.skipped = index;
        } else if index >= self.span().end {
            self.words.resize(index + 1 - self.skipped, 0);
        }
        &mut self.words[index - self.skipped]
    }

    #[inline]
    fn insert(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (end - start).min(BITS - start % BITS);
            *self.word_mut(start / BITS) |= u64::MAX >> (BITS - count) << (start % BITS);
            start += count;
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        other.span().for_each(|index| *self.word_mut(index) |= other.word(index));
    }

    pub(crate) fn covers(&self, other: &Self) -> bool {
        other.span().all(|index| other.word(index) & !self.word(index) == 0)
    }

    pub(crate) fn first_common(&self, other: &Self) -> Option<usize> {
        let mut shared = self.skipped.max(other.skipped)..self.span().end.min(other.span().end);
        shared.find_map(|index| {
            let both = self.word(index) & other.word(index);
            (both != 0).then(|| index * BITS + both.trailing_zeros() as usize)
        })
    }

    pub(crate) fn filtered(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut kept = self.clone();
        for (index, word) in self.span().zip(&mut kept.words).filter(|(_, word)| **word != 0) {
            *word =
                (0..BITS).filter(|bit| *word >> bit & 1 != 0 && is_kept(index * BITS + bit)).map(|bit| 1 << bit).sum();
        }
        kept
    }

    /// Absent if it is empty.
    fn trimmed(mut self) -> Option<Self> {
        let empty = self.words.iter().position(|&word| word != 0)?;
        Some(Self { skipped: self.skipped + empty, words: self.words.split_off(empty) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Manner {
    pub writes: bool,
    /// It is volatile, or an atomic whose scope is the device or more.
    pub is_strong: bool,
}

impl Manner {
    pub(crate) const READ: Self = Self { writes: false, is_strong: false };
    pub(crate) const WRITE: Self = Self { writes: true, is_strong: false };

    pub(crate) fn conflicts_with(self, other: Self) -> bool {
        (self.writes || other.writes) && !(self.is_strong && other.is_strong)
    }
}

/// The accesses of one manner to one allocation.
pub(crate) struct Touch {
    pub allocation: usize,
    pub manner: Manner,
    pub bytes: ByteSet,
    /// Of a write, the bytes that held something else before. Absent if that may be all.
    pub changed: Option<ByteSet>,
}

impl Touch {
    pub(crate) fn new(allocation: usize, manner: Manner, bytes: Range<usize>) -> Self {
        Self { allocation, manner, bytes: ByteSet::of(bytes), changed: None }
    }
}

/// By allocation.
#[derive(Default)]
pub(crate) struct Footprint(Vec<Vec<(Manner, ByteSet)>>);

impl Footprint {
    pub(crate) fn add(&mut self, allocation: usize, manner: Manner, accesses: impl Iterator<Item = Range<usize>>) {
        if self.0.len() <= allocation {
            self.0.resize_with(allocation + 1, Vec::new);
        }
        let sets = &mut self.0[allocation];
        let position = sets.iter().position(|(known, _)| *known == manner).unwrap_or_else(|| {
            sets.push((manner, ByteSet::default()));
            sets.len() - 1
        });
        accesses.for_each(|bytes| sets[position].1.insert(bytes));
    }

    pub(crate) fn into_touches(self) -> impl Iterator<Item = Touch> {
        self.0.into_iter().enumerate().flat_map(|(allocation, sets)| {
            let touch = move |(manner, bytes): (Manner, ByteSet)| {
                Some(Touch { allocation, manner, bytes: bytes.trimmed()?, changed: None })
            };
            sets.into_iter().filter_map(touch)
        })
    }
}
