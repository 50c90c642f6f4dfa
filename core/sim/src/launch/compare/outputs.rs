//! What a run leaves behind for others to see.

use crate::bits::bytes_of;
use crate::bytes::{Bytes, Word};
use crate::launch::{Launcher, Run};
use crate::library::Scalar;
use crate::machine::observe::{Sought, Thread};
use crate::memory::{Allocation, Memory, Space};
use crate::shape;
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::sorting::Sorting;
use warplens_llvm::ir::{Global, GlobalKind};

/// Stands for the allocation of a variable that a version never names, so that no write is found in it.
const UNTOUCHED: usize = usize::MAX;

/// Pairs an output with the same one of another run.
#[derive(Clone, PartialEq)]
pub(super) enum Key {
    /// Counted over all arguments.
    Buffer(usize),
    /// With its sigil.
    Variable(String),
    /// One scalar of each thread's result.
    Returned(usize),
}

pub(super) struct Output<'a> {
    pub key: Key,
    pub element: Scalar,
    pub bytes: Cow<'a, Bytes>,
    allocation: Option<usize>,
    /// Of a result, for each element.
    threads: Vec<Thread>,
}

impl Output<'_> {
    pub(super) fn word(&self, element: Scalar, index: usize) -> Word {
        self.bytes.read(index * bytes_of(element), bytes_of(element))
    }

    /// Whether a variable ends as it began.
    pub(super) fn is_as_at_start(&self, launcher: &Launcher) -> bool {
        let at_start = self.allocation.and_then(|index| launcher.memory.allocations.get(index));
        at_start.is_none_or(|it| it.bytes.data == self.bytes.data)
    }

    /// What gave an element its value.
    pub(super) fn cause(&self, element: Scalar, index: usize, differing_bits: u64) -> Sought {
        let at = index * bytes_of(element) + differing_bits.trailing_zeros() as usize / 8 % bytes_of(element);
        match self.allocation {
            Some(allocation) => Sought::Write { allocation, at },
            None => Sought::Return(self.threads[at / bytes_of(self.element)]),
        }
    }

    /// As in `%out[3]`. Absent for a result, and for a variable that this version never names.
    pub(super) fn name(&self, launcher: &Launcher, run: &Run, index: usize) -> Option<String> {
        let allocation = self.allocation.filter(|&index| index != UNTOUCHED)?;
        let position = run.arguments.each.iter().position(|argument| argument.buffers() == [allocation]);
        let own = || run.finished.memory.allocations[allocation].name.clone();
        Some(format!("{}[{index}]", position.map_or_else(own, |position| launcher.shown_parameter_name(position))))
    }
}

fn in_memory(memory: &Memory, allocation: usize, key: Key) -> Output<'_> {
    let found = &memory.allocations[allocation];
    Output {
        key,
        element: found.element,
        bytes: Cow::Borrowed(&found.bytes),
        allocation: Some(allocation),
        threads: Vec::new(),
    }
}

fn buffers(run: &Run) -> impl Iterator<Item = usize> {
    run.arguments.each.iter().flat_map(|argument| argument.buffers())
}

/// The variables that code outside the module can read. An optimizer may drop the stores to any other.
fn visible_variables(launcher: &Launcher) -> impl Iterator<Item = String> {
    let module = launcher.input.module;
    let is_visible = |global: &&Global| matches!(global.kind, GlobalKind::Variable(_)) && !global.linkage().is_local();
    module.globals.values().filter(is_visible).map(|global| module.written_global(global.name))
}

/// Of any linkage. Absent unless it lies in global memory and the kernel names it.
pub(super) fn variable<'a>(launcher: &Launcher, run: &'a Run, name: String) -> Option<Output<'a>> {
    let is_it = |allocation: &Allocation| allocation.name == name && allocation.space == Space::Global;
    let allocation = launcher.memory.allocations.iter().position(is_it)?;
    Some(in_memory(&run.finished.memory, allocation, Key::Variable(name)))
}

pub(super) fn outputs<'a>(launcher: &Launcher, run: &'a Run) -> Vec<Output<'a>> {
    let memory = &run.finished.memory;
    let is_global = |index: usize| memory.allocations[index].space == Space::Global;
    let of_arguments = buffers(run).enumerate().filter(|&(_, allocation)| is_global(allocation));
    let mut all: Vec<_> =
        of_arguments.map(|(number, allocation)| in_memory(memory, allocation, Key::Buffer(number))).collect();
    all.extend(visible_variables(launcher).filter_map(|name| variable(launcher, run, name)));

    let leaves = shape::leaves(launcher.input.module, &launcher.sizes, launcher.function().result).unwrap_or_default();
    if leaves.is_empty() || run.finished.observed.is_cut {
        return all;
    }
    let mut results: Vec<_> = run.finished.observed.returned.chunks(leaves.len()).collect();
    results.order_by_key(|result| result[0].0);
    for (position, leaf) in leaves.iter().enumerate() {
        let size = bytes_of(leaf.scalar);
        let mut bytes = Bytes::of(alloc::vec![0; size * results.len()]);
        results.iter().enumerate().for_each(|(index, result)| bytes.write(index * size, size, result[position].1));
        let threads = results.iter().map(|result| result[0].0).collect();
        all.push(Output {
            key: Key::Returned(position),
            element: leaf.scalar,
            bytes: Cow::Owned(bytes),
            allocation: None,
            threads,
        });
    }
    all
}

/// A variable that only one version touches holds in the other what it started with. This adds those to `own`.
pub(super) fn add_untouched<'a>(
    own: &mut Vec<Output<'a>>,
    launcher: &Launcher,
    others: &[Output],
    other: &'a Launcher,
) {
    for output in others {
        if let (Key::Variable(name), Some(allocation)) = (&output.key, output.allocation)
            && own.iter().all(|known| known.key != output.key)
            && visible_variables(launcher).any(|declared| declared == *name)
        {
            own.push(Output {
                allocation: Some(UNTOUCHED),
                ..in_memory(&other.memory, allocation, output.key.clone())
            });
        }
    }
}

/// Where a pointer among the bytes leads, in terms that do not depend on where each version has put its memory.
/// The inner option is absent for a variable or the heap, whose addresses are the compiler's own business.
pub(super) fn pointer_at(run: &Run, bytes: &Bytes, at: usize) -> Option<Option<(usize, u64)>> {
    let (start, memory) = (at - at % 8, &run.finished.memory);
    let address = (start + 8 <= bytes.data.len()).then(|| bytes.read(start, 8).bits)?;
    // A narrow address cannot be told from a number.
    let allocation = memory.near(address).filter(|_| address > u32::MAX.into())?;
    let offset = address.wrapping_sub(memory.allocations[allocation].base);
    let number = buffers(run).position(|buffer| buffer == allocation);
    (offset <= memory.allocations[allocation].length as u64).then_some(number.map(|number| (number, offset)))
}

/// Threads print in any order.
pub(super) fn printed_lines(run: &Run) -> Vec<&str> {
    let mut lines: Vec<&str> = run.finished.view.printed.lines().collect();
    lines.order();
    lines
}
