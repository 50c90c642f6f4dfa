//! Which kernels the host launches, and with which sizes and arguments, where those are constants.

use super::captures::is_constant;
use crate::ir::{Attr, Module, Operation, Type, ValueId};
use crate::units::Unit;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use warplens_base::intern::Symbol;
use warplens_llvm::ir::spelled_sizes;
use warplens_protocol::request::Launch;

/// Absent if no constant gives it, or if it is negative.
pub(crate) fn constant_size(module: &Module, value: ValueId) -> Option<u32> {
    let constant = Some(&module[module.defining_op(value)?]).filter(|op| is_constant(op))?;
    i32::try_from(module.integer(constant, "value")?).ok()?.try_into().ok()
}

/// As `--arg` takes it.
fn constant_argument(module: &Module, value: ValueId) -> Option<String> {
    let constant = Some(&module[module.defining_op(value)?]).filter(|op| is_constant(op))?;
    match (&module[module.attribute(constant, "value")?], &module[module[value].ty]) {
        (Attr::Integer(number, _), Type::Integer(1, _)) => Some((*number != 0).to_string()),
        (Attr::Integer(number, _), Type::Integer(..=64, _) | Type::Index) => Some(number.to_string()),
        (&Attr::Float(bits, ty), Type::Float(kind)) if ty == module[value].ty && kind.format().is_some() => {
            // A `float` has the fewest digits that tell it from the other `float`s.
            let number = kind.decode(bits).filter(|number| number.is_finite())?;
            Some(if kind.bits > 32 { format!("{number:?}") } else { format!("{:?}", number as f32) })
        }
        _ => None,
    }
}

/// `level` is the start of the names of three operands, such as `blockSize`.
pub(crate) fn constant_sizes(module: &Module, launch: &Operation, level: &str) -> Option<[u32; 3]> {
    let size = |axis: char| {
        let value = launch.operand(&format!("{level}{axis}"))?.value;
        constant_size(module, value).filter(|&size| size > 0)
    };
    Some([size('X')?, size('Y')?, size('Z')?])
}

/// The names of the module and of the kernel, if the op is a `gpu.launch_func`.
pub(crate) fn launched(module: &Module, op: &Operation) -> Option<[Symbol; 2]> {
    match &module[module.attribute(op, "kernel")?] {
        Attr::SymbolRef(path) if op.kind() == "gpu.launch_func" => path[..].try_into().ok(),
        _ => None,
    }
}

/// Without its module and its sigil.
pub(crate) fn launched_kernel(module: &Module, op: &Operation) -> Option<String> {
    launched(module, op).map(|[_, kernel]| module.text(kernel).into())
}

/// Each `gpu.launch_func` of a kernel of this module.
pub(crate) fn host_launches(unit: Unit) -> Vec<Launch> {
    let module = unit.module;
    let of_op = |op: &Operation| {
        let [container, kernel] = launched(module, op)?;
        if module.symbol_name(&module[unit.op]) != Some(container) {
            return None;
        }
        let [grid, block, cluster] = ["gridSize", "blockSize", "clusterSize"]
            .map(|level| Some(spelled_sizes(constant_sizes(module, op, level)?).as_str().into()));
        // A launch that asks for no dynamic shared memory gets none.
        let shared_bytes = op.operand("dynamicSharedMemorySize").map_or(Some(0), |it| constant_size(module, it.value));
        Some(Launch {
            kernel: Some(module.text(kernel).into()),
            grid,
            block,
            cluster,
            shared_bytes,
            args: op
                .group("kernelOperands")
                .iter()
                .map(|it| constant_argument(module, it.value).unwrap_or_default())
                .collect(),
            ..Launch::default()
        })
    };
    let around = module.parent(unit.op).into_iter().flat_map(|host| module.walk_from(host));
    around.map(|op| &module[op]).filter_map(of_op).collect()
}
