//! Holds the sizes of a launch to a chip, where constants give them.

use crate::ir::{Module, Operation};
use crate::lower::{constant_size, constant_sizes};
use alloc::format;
use warplens_base::diagnostic::Diagnostic;
use warplens_gpu::target::limits::{LARGEST_BLOCK, check_axes, largest_grid, shared_in_block};
use warplens_gpu::target::{Chip, rules};
use warplens_llvm::ir::{MAX_THREADS_IN_BLOCK, spelled_sizes};

pub(super) fn check(module: &Module, launch: &Operation, chip: Chip) -> impl Iterator<Item = Diagnostic> {
    let block = constant_sizes(module, launch, "blockSize").and_then(|sizes| {
        let threads: u128 = sizes.into_iter().map(u128::from).product();
        let too_many =
            (threads > MAX_THREADS_IN_BLOCK.into()).then(|| format!("it has at most {MAX_THREADS_IN_BLOCK} threads"));
        let why = too_many.or(check_axes(sizes, LARGEST_BLOCK).err())?;
        Some(("blockSizeX", format!("on `{chip}`, a block cannot be {}: {why}", spelled_sizes(sizes))))
    });
    let grid = constant_sizes(module, launch, "gridSize").and_then(|sizes| {
        let why = check_axes(sizes, largest_grid(chip)).err()?;
        Some(("gridSizeX", format!("on `{chip}`, a grid cannot be {}: {why}", spelled_sizes(sizes))))
    });
    let shared = launch.operand("dynamicSharedMemorySize").and_then(|operand| {
        let (bytes, room) = (constant_size(module, operand.value)?, shared_in_block(chip));
        let message = format!("this launch asks for {bytes} bytes of shared memory, but `{chip}` allows {room}");
        (u64::from(bytes) > room).then_some(("dynamicSharedMemorySize", message))
    });
    [block, grid, shared].into_iter().flatten().map(|(operand, message)| {
        let span = launch.operand(operand).map_or(launch.name_span, |operand| operand.span);
        Diagnostic::new(&rules::OVER_LIMIT, span, message)
            .help("The kernel builds, but the driver refuses to launch it.")
    })
}
