//! A printed stage, with its differences from the stage before.

use alloc::vec::Vec;
use hashbrown::HashMap;
use smallvec::SmallVec;
use warplens_base::Printed;
use warplens_base::diagnostic::Span;
use warplens_frontend::Source;
use warplens_protocol::report::{Listing, ListingLine, RemovedLine};
use warplens_protocol::request::Stage;

/// Two lines are the same if they came from the same place and have the same text, however it is indented.
pub(super) type Line<'a> = (&'a str, Option<Span>);

/// Gives the indices of the lines that the old and the new text share, in order.
type Pairing<'p> = &'p dyn for<'a> Fn(&[Line<'a>], &[Line<'a>]) -> Vec<(usize, usize)>;

fn lines_of(printed: &Printed) -> Vec<Line<'_>> {
    printed.text.lines().zip(printed.origins.iter().copied()).collect()
}

pub(super) fn listing(source: &Source, stage: Stage, printed: Printed, before: Option<Printed>) -> Listing {
    listing_by(&common_lines, source, stage, printed, before)
}

pub(super) fn listing_by(
    pair: Pairing,
    source: &Source,
    stage: Stage,
    printed: Printed,
    before: Option<Printed>,
) -> Listing {
    let source_line = |origin: Option<Span>| origin.map(|span| source.lines().line(span.start));
    let new = lines_of(&printed);
    let changed = |text: &str| before.is_some() && !text.is_empty();
    let mut lines: Vec<_> = new
        .iter()
        .map(|&(text, origin)| ListingLine { source_line: source_line(origin), changed: changed(text) })
        .collect();

    let old = before.as_ref().map(lines_of).unwrap_or_default();
    let (mut removed, mut next_old, mut next_new) = (Vec::new(), 0, 0);
    for (old_index, new_index) in pair(&old, &new).into_iter().chain([(old.len(), new.len())]) {
        let gone = old[next_old..old_index].iter().filter(|(text, _)| !text.is_empty());
        removed.extend(gone.map(|&(text, origin)| RemovedLine {
            above: next_new as u32,
            text: text.into(),
            source_line: source_line(origin),
        }));
        if let Some(line) = lines.get_mut(new_index) {
            line.changed = false;
        }
        (next_old, next_new) = (old_index + 1, new_index + 1);
    }
    Listing { stage, lines, removed, text: printed.text }
}

/// The longest run of lines that both have in the same order, as pairs of indices.
///
/// Origins make the old lines nearly unique, and equal ones are paired in their order, so this is a longest rising
/// subsequence. A general diff takes quadratic time when most lines change, as they do in folding.
pub(super) fn common_lines<'a>(old: &[Line<'a>], new: &[Line<'a>]) -> Vec<(usize, usize)> {
    let mut indices_in_old: HashMap<Line, SmallVec<[usize; 1]>> = HashMap::new();
    for (index, &(text, origin)) in old.iter().enumerate().rev().filter(|(_, (_, origin))| origin.is_some()) {
        indices_in_old.entry((text.trim_start(), origin)).or_default().push(index);
    }
    let mut next_in_old = |(text, origin): Line<'a>| indices_in_old.get_mut(&(text.trim_start(), origin))?.pop();
    let pairs: Vec<(usize, usize)> =
        new.iter().zip(0..).filter_map(|(&line, index)| Some((next_in_old(line)?, index))).collect();
    // `ends[n]` is the pair that ends the best run of length `n + 1`.
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
    for (pair, &(old_index, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < old_index);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) if pairs[*end].0 > old_index => *end = pair,
            Some(_) => {}
            None => ends.push(pair),
        }
    }
    let mut run: Vec<_> =
        core::iter::successors(ends.last().copied(), |&pair| previous[pair]).map(|pair| pairs[pair]).collect();
    run.reverse();
    run
}
