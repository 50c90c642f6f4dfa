//! The contents of memory, and which of its bits are undefined.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Why bits are undefined. Those without a name here stand for an operation that the machine has noted.
pub(crate) type Origin = u8;
pub(crate) const DEFINED: Origin = 0;
pub(crate) const UNWRITTEN: Origin = 1;
/// The constant `undef`.
pub(crate) const UNDEF: Origin = 2;
/// The constant `poison`. All origins from here on are poison, which no mask can hide.
pub(crate) const POISON: Origin = 128;

/// One scalar of one lane.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub bits: u64,
    /// The bits that could be anything.
    pub undefined: u64,
    pub origin: Origin,
}

impl Word {
    pub(crate) fn defined(bits: u64) -> Self {
        Self { bits, undefined: 0, origin: DEFINED }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Bytes {
    pub data: Vec<u8>,
    /// For each byte, its undefined bits and their origin. Empty while all are defined, as most large buffers stay.
    undefined: Vec<u8>,
    origins: Vec<Origin>,
}

impl Bytes {
    pub(crate) fn of(data: Vec<u8>) -> Self {
        Self { data, ..Self::default() }
    }

    pub(crate) fn new(length: usize, origin: Origin) -> Self {
        let mut bytes = Self::of(vec![0; length]);
        bytes.mark(0..length, origin);
        bytes
    }

    fn track_undefined(&mut self) {
        self.undefined.resize(self.data.len(), 0);
        self.origins.resize(self.data.len(), DEFINED);
    }

    /// Makes whole bytes defined, or undefined for this reason.
    pub(crate) fn mark(&mut self, range: Range<usize>, origin: Origin) {
        if origin != DEFINED || !self.undefined.is_empty() {
            self.track_undefined();
            self.undefined[range.clone()].fill(if origin == DEFINED { 0 } else { u8::MAX });
            self.origins[range].fill(origin);
        }
    }

    /// Makes these bytes as if nobody had written them. There is room for them afterwards.
    pub(crate) fn renew(&mut self, range: Range<usize>) {
        self.data.resize(self.data.len().max(range.end), 0);
        self.data[range.clone()].fill(0);
        self.mark(range, UNWRITTEN);
    }

    /// For bytes that go to another machine, which has not noted the same operations.
    pub(crate) fn forget_causes(&mut self) {
        for origin in self.origins.iter_mut().filter(|origin| **origin > UNDEF) {
            *origin = if *origin >= POISON { POISON } else { UNWRITTEN };
        }
    }

    /// Whether any bit of the byte is defined.
    pub(crate) fn is_written(&self, at: usize) -> bool {
        self.undefined.get(at) != Some(&u8::MAX)
    }

    #[inline]
    pub(crate) fn read(&self, at: usize, length: usize) -> Word {
        let bits = number_in(&self.data[at..at + length]);
        match self.undefined.get(at..at + length).map_or(0, number_in) {
            0 => Word::defined(bits),
            undefined => Word { bits, undefined, origin: self.origins[at + undefined.trailing_zeros() as usize / 8] },
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, at: usize, length: usize, word: Word) {
        put_number(&mut self.data[at..at + length], word.bits);
        if word.undefined != 0 {
            self.track_undefined();
            self.origins[at..at + length].fill(word.origin);
        }
        if let Some(undefined) = self.undefined.get_mut(at..at + length) {
            put_number(undefined, word.undefined);
        }
    }

    /// Becomes a copy of a part of `source`.
    pub(crate) fn take_from(&mut self, source: &Self, range: Range<usize>) {
        self.data.resize(range.len(), 0);
        self.undefined.clear();
        self.origins.clear();
        self.copy_from(0, source, range);
    }

    pub(crate) fn copy_from(&mut self, at: usize, source: &Self, range: Range<usize>) {
        let target = at..at + range.len();
        self.data[target.clone()].copy_from_slice(&source.data[range.clone()]);
        match source.undefined.get(range.clone()).filter(|masks| masks.iter().any(|&mask| mask != 0)) {
            Some(masks) => {
                self.track_undefined();
                self.undefined[target.clone()].copy_from_slice(masks);
                self.origins[target].copy_from_slice(&source.origins[range]);
            }
            None => self.mark(target, DEFINED),
        }
    }

    /// Whether this byte is not that of the other.
    pub(crate) fn differs(&self, at: usize, other: &Self, other_at: usize) -> bool {
        self.data.get(at) != other.data.get(other_at) || self.is_written(at) != other.is_written(other_at)
    }

    /// Whether a copy of all of `other` to this place would change nothing.
    pub(crate) fn holds(&self, at: usize, other: &Self) -> bool {
        self.data[at..].starts_with(&other.data)
            && (0..other.data.len()).all(|offset| self.is_written(at + offset) == other.is_written(offset))
    }
}

/// Little-endian. The usual lengths are spelled out, which saves a loop or a call for each lane.
#[inline]
fn number_in(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

#[inline]
fn put_number(bytes: &mut [u8], bits: u64) {
    match bytes.len() {
        4 => bytes.copy_from_slice(&(bits as u32).to_le_bytes()),
        8 => bytes.copy_from_slice(&bits.to_le_bytes()),
        length => bytes.copy_from_slice(&bits.to_le_bytes()[..length]),
    }
}
