//! Launches that are made to break a kernel which its guessed launch did not.

use super::plan::Data;
use super::{Guess, Launcher};
use crate::machine::grid::count;
use alloc::vec::Vec;

/// By so much a size falls short of a whole block, which leaves room for vectors of any width.
const RAGGED_EDGE: u64 = 16;

pub(super) struct Probe {
    pub guess: Guess,
    /// Its buffers may grow, since their sizes are not what it is about.
    pub may_grow: bool,
    /// What is special about it, as sentences.
    pub why: &'static str,
}

impl Launcher<'_> {
    pub(super) fn probes(&self, guess: &Guess) -> Vec<Probe> {
        if self.program.is_host {
            return Vec::new();
        }
        [self.ragged_edge(guess), self.repeated_data(guess), self.more_blocks(guess)].into_iter().flatten().collect()
    }

    /// Sizes that fill whole blocks hide a missing bounds check, and a barrier behind one.
    fn ragged_edge(&self, guess: &Guess) -> Option<Probe> {
        let (integers, width) = (self.guessed_integers(), u64::from(guess.block[0]));
        let edge = RAGGED_EDGE.min(width / 2);
        if integers == 0 || edge == 0 || guess.size < width || !guess.size.is_multiple_of(width) {
            return None;
        }
        let mut ragged = Guess { size: guess.size - edge, ..guess.clone() };
        let threads = count(guess.grid).saturating_mul(count(guess.block));
        for (length, &needed) in ragged.lengths.iter_mut().zip(&guess.needed) {
            // A kernel's only integer is most likely the length of its buffers, also of one that it read one too many of.
            if integers == 1 && threads == guess.size && needed <= guess.size + 1 {
                *length = ragged.size;
            } else if threads == guess.size.pow(2) && needed <= threads {
                *length = ragged.size.pow(2);
            }
        }
        let why = "That size is no multiple of the block, and the buffers are just that large. If the kernel is not meant \
            for that, all is well.";
        Some(Probe { guess: ragged, may_grow: false, why })
    }

    /// Data that counts up never sends two threads to one place, as real keys and indices do.
    fn repeated_data(&self, guess: &Guess) -> Option<Probe> {
        let why = "All its input is the same number. If no two threads can be given the same, all is well.";
        let is_read = self.open_parameters().any(|position| self.usages[position].counts_up());
        is_read.then(|| Probe { guess: Guess { data: Data::Repeated, ..guess.clone() }, may_grow: true, why })
    }

    /// Two blocks are each other's only neighbour.
    fn more_blocks(&self, guess: &Guess) -> Option<Probe> {
        if self.given.grid.is_some() || self.given_length().is_some() || guess.is_small || guess.grid[0] == 1 {
            return None;
        }
        let grid = guess.grid.map(|blocks| if blocks > 1 { 2 * blocks } else { 1 });
        let guess = Guess { shared_bytes: guess.shared_bytes, ..self.guess_for(grid, guess.block, None) };
        Some(Probe { guess, may_grow: true, why: "That has more blocks than the launch that was run." })
    }
}
