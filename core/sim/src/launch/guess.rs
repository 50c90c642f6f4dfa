//! First guesses at what a launch leaves open, from the code alone.

use super::hints::Hints;
use super::plan::Data;
use crate::code::{Kind, Program, Special};
use crate::library::Scalar;
use crate::memory::Memory;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use hashbrown::HashSet;
use warplens_llvm::ir::*;

const USUAL_BLOCK: [u32; 3] = [64, 1, 1];
/// What is tried when no likely block suits, along one axis and as the side of a square.
const OTHER_ROWS: [u32; 10] = [128, 256, 512, 1024, 96, 192, 16, 8, 4, 2];
const OTHER_SIDES: [u32; 4] = [16, 32, 4, 2];

/// The first kernel; else the first function that nothing calls, or the first of all.
pub(crate) fn kernel(module: &Module) -> Option<FunctionId> {
    kernels(module).first().copied()
}

/// The kernels; else the functions that nothing calls, or all.
pub fn kernels(module: &Module) -> Vec<FunctionId> {
    let kernels = module.kernels();
    let bodies = module.definitions().flat_map(|(_, function)| function.body.walk());
    let called: HashSet<GlobalId> = bodies.filter_map(|(.., inst)| module.callee(inst)).collect();
    let rank = |function: &Function| (!kernels.contains(&function.global), called.contains(&function.global));
    let best = module.definitions().map(|(_, function)| rank(function)).min();
    module.definitions().filter(|(_, function)| Some(rank(function)) == best).map(|(id, _)| id).collect()
}

/// For each axis, whether the code reads this register along it.
fn axes(program: &Program, register: fn(usize) -> Special) -> [bool; 3] {
    [0, 1, 2].map(|axis| program.reads(register(axis)))
}

/// The axes along which blocks are told apart. Cooperative groups read all three only to number the blocks, which
/// takes the sizes of the first two.
fn block_axes(program: &Program) -> [bool; 3] {
    match (axes(program, Special::Block), axes(program, Special::GridSize)) {
        ([true, true, true], [true, true, _]) => [true, false, false],
        (read, _) => read,
    }
}

/// Two clusters along each axis that the code tells apart.
pub(crate) fn grid(program: &Program, cluster: [u32; 3]) -> [u32; 3] {
    let (blocks, clusters) = (block_axes(program), axes(program, Special::Cluster));
    [0, 1, 2].map(|axis| cluster[axis] * (1 + u32::from(blocks[axis] || clusters[axis])))
}

/// Sizes for the block: at least one that is likely, the likeliest first, and then others.
pub(crate) fn blocks(
    module: &Module,
    limits: &BlockLimits,
    program: &Program,
    memory: &Memory,
) -> (Vec<[u32; 3]>, Vec<[u32; 3]>) {
    if program.is_host {
        return (vec![[1; 3]], Vec::new());
    }
    let (shapes, hints) = (shared_shapes(module, memory), Hints::new(program));
    // An array of 32 most often holds a value for each warp.
    let longest = shapes.iter().flatten().copied().filter(|length| (64..=1024).contains(length)).max();
    let rows = longest.map(|length| [1 << length.ilog2(), 1, 1]).into_iter().chain([USUAL_BLOCK, [32, 1, 1]]);
    let tiles = shapes.iter().filter_map(|shape| Some(*shape.first()?.min(shape.get(1)?)));
    let flat_tiles = shapes.iter().filter_map(|shape| side_of_flat_tile(*shape.first()?));
    let sides = tiles.chain(flat_tiles).filter(|side| (2..=32).contains(side));
    let has_tiles = sides.clone().count() > 0 && program.reads(Special::Thread(1));
    let (row, square) = (|length| [length, 1, 1], |side| [side, side, 1]);
    let lengths = shapes.iter().flatten().copied().filter(|length| (2..=MAX_THREADS_IN_BLOCK).contains(length));
    let (mut all, mut others): (Vec<_>, Vec<_>) = match (axes(program, Special::Thread), block_axes(program)) {
        ([_, _, true], [_, _, true]) => (vec![[4, 4, 4]], vec![[8, 8, 1], [8, 8, 8], USUAL_BLOCK, row(256), [2, 2, 2]]),
        // Cooperative groups read all three axes, only to number the threads.
        ([_, true, false], _) | ([_, true, _], [_, true, _]) => {
            let oblong = [[32, 8, 1], [32, 4, 1], USUAL_BLOCK, row(256)];
            (sides.chain([8]).map(square).collect(), OTHER_SIDES.map(square).into_iter().chain(oblong).collect())
        }
        ([false, false, false], _) if !tells_lanes_apart(program) => (vec![USUAL_BLOCK], vec![[1; 3]]),
        _ => (rows.collect(), lengths.take(4).chain(OTHER_ROWS).map(row).collect()),
    };
    let is_deep = axes(program, Special::Thread)[2];
    if let Some(width) = hints.width {
        let mut fitting = blocks_of_width(width, is_deep, limits);
        fitting.retain(|&sizes| limits.check(sizes).is_ok());
        // The width may as well be that of a padded tile, which no block has.
        if width.is_power_of_two() {
            all.splice(..0, fitting)
        } else {
            others.splice(..0, fitting)
        };
    } else if is_deep && !axes(program, Special::BlockSize)[1] {
        // It cannot be numbering its threads, so it has a use for all three axes.
        others.splice(..0, blocks_of_width(8, is_deep, limits));
    }
    if hints.asserted != [None; 3] {
        let likeliest = [all[0][0], all[0][1], if is_deep { 4 } else { 1 }];
        all.insert(0, [0, 1, 2].map(|axis| hints.asserted[axis].unwrap_or(likeliest[axis])));
    }
    others.retain(|&sizes| limits.check(sizes).is_ok());
    all.retain(|&sizes| limits.check(sizes).is_ok());
    if let Some(bound) = limits.largest {
        // Generated code is often written for just its bound.
        // An array that is longer than that says nothing of the block either.
        let is_telling = |shape: &Vec<u32>| shape.iter().all(|&length| length <= limits.most_threads);
        let knows_better = has_tiles || hints.width.is_some() || shapes.iter().any(is_telling);
        all.insert(all.len().min(knows_better.into()), bound);
    } else if all.is_empty() {
        all.push([limits.most_threads, 1, 1]);
    }
    all.dedup();
    (all, others)
}

/// For each shared array that the kernel uses, its lengths from the outermost on.
fn shared_shapes(module: &Module, memory: &Memory) -> Vec<Vec<u32>> {
    let is_used =
        |global: &&Global| memory.shared().any(|it| memory.allocations[it].name == module.written_global(global.name));
    let arrays = module.globals.values().filter(|global| global.address_space == 3).filter(is_used).take(64);
    let lengths = |global: &Global| {
        let nested = core::iter::successors(Some(global.value_type), |&ty| module.types.member(ty, 0));
        let of_array =
            |ty| if let Type::Array { length, .. } = module.types[ty] { u32::try_from(length).ok() } else { None };
        let mut lengths: Vec<u32> = nested.take(3).map_while(of_array).collect();
        // PTX declares all arrays as bytes. Only the alignment is left of the element, and a wide one is of vectors.
        if let [bytes] = &mut lengths[..]
            && module.types.member(global.value_type, 0).and_then(|ty| module.types.int_width(ty)) == Some(8)
        {
            let align = global.properties.align.map_or(1, Align::bytes);
            *bytes /= if align <= 8 { align as u32 } else { 4 };
        }
        lengths
    };
    arrays.map(lengths).collect()
}

/// Of a square, whose rows may have one more element against bank conflicts.
fn side_of_flat_tile(length: u32) -> Option<u32> {
    let side = length.isqrt();
    (length >= 64 && [side * side, side * (side + 1)].contains(&length)).then_some(side)
}

/// The likeliest first. A launch bound says only how many threads there are, and not how they lie.
fn blocks_of_width(width: u32, is_deep: bool, limits: &BlockLimits) -> Vec<[u32; 3]> {
    if is_deep {
        return vec![[width, 4, 2], [width, 4, 4], [width, 2, 2]];
    }
    let filling = limits.largest.map(|_| limits.most_threads / width).filter(|&height| height > 0);
    filling.into_iter().chain([width, 8]).map(|height| [width, height, 1]).collect()
}

fn tells_lanes_apart(program: &Program) -> bool {
    program.has(|kind| matches!(kind, Kind::Special { register: Special::Lane | Special::LaneMask(_), .. }))
}

/// `size` is for an integer, which most often says how much data there is.
pub(super) fn scalar(scalar: Scalar, size: u64, data: Data, position: usize) -> String {
    match (scalar, data) {
        (Scalar::Int(1), _) => (data != Data::Small).to_string(),
        (Scalar::Int(width), _) => size.min((1 << (width - 1)) - 1).to_string(),
        (_, Data::Counting | Data::Repeated) => "2.0".into(),
        (_, Data::Small) => format!("0.{}7", position + 1),
        (_, Data::Wide) => format!("-{position}.3"),
    }
}
