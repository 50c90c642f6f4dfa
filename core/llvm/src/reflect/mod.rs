//! `__nvvm_reflect`, by which libdevice asks what it is compiled for.

mod branches;
mod needed;

use super::gpu_op::{gpu_op, thread_op};
use super::ir::*;
pub use branches::{Branches, has_constant_step, reflects};
pub use needed::needed;
use warplens_base::limits::MAX_NESTING;
use warplens_gpu::target::Chip;
use warplens_gpu::{GpuOp, MemoryOp};

const FLUSH_FLAG: &[u8] = b"nvvm-reflect-ftz";

/// What a call in `function` gives. Absent unless it asks with a constant string.
pub fn reflect(module: &Module, function: &Function, call: &Instruction, chip: Chip) -> Option<u128> {
    let question = question(module, function, call)?;
    Some(match question.strip_suffix(b"\0").unwrap_or(question) {
        b"__CUDA_ARCH" => 10 * u128::from(chip.number()),
        b"__CUDA_FTZ" => module_flag(module, FLUSH_FLAG).unwrap_or(0),
        _ => 0,
    })
}

fn is_reflect(module: &Module, inst: &Instruction) -> bool {
    module.callee(inst).is_some_and(|callee| thread_op(module, callee) == Some(GpuOp::Reflect))
}

fn question<'a>(module: &'a Module, function: &Function, call: &Instruction) -> Option<&'a [u8]> {
    let mut value = call.arguments().first()?.value;
    // A string is reached through casts, and through `getelementptr`s that add nothing.
    let is_zero = |index: Value| module.as_unsigned(index) == Some(0);
    for _ in 0..MAX_NESTING {
        value = match (value, module.as_constant(value)) {
            (Value::Inst(id), _) => {
                let inst = &function.body.instructions[id];
                match inst.op {
                    Op::Cast(_) => inst.operands[0].value,
                    Op::GetElementPtr(_) if inst.operands[1..].iter().all(|it| is_zero(it.value)) => {
                        inst.operands[0].value
                    }
                    Op::Call(_) if converts_address(module, inst) => inst.arguments().first()?.value,
                    _ => return None,
                }
            }
            (_, Some(ConstantKind::Expression(expression))) => {
                let (&first, indices) = expression.operands.split_first()?;
                if !indices.iter().all(|&index| is_zero(Value::Const(index))) {
                    return None;
                }
                Value::Const(first)
            }
            _ => return string_in(module, module.as_global(value)?),
        };
    }
    None
}

fn converts_address(module: &Module, call: &Instruction) -> bool {
    let op = module.callee(call).and_then(|callee| gpu_op(module, callee));
    matches!(op, Some(GpuOp::Memory(MemoryOp::ConvertAddress { .. })))
}

fn string_in(module: &Module, global: GlobalId) -> Option<&[u8]> {
    let GlobalKind::Variable(variable) = &module.globals[global].kind else { return None };
    let ConstantKind::Bytes(bytes) = module.as_constant(variable.initializer?.value)? else { return None };
    Some(&module.symbols[*bytes])
}

/// Clang gives all CUDA this flag, even where it is 0.
pub fn is_from_cuda(module: &Module) -> bool {
    module_flag(module, FLUSH_FLAG).is_some()
}

/// The number that `!llvm.module.flags` has for this key.
pub fn module_flag(module: &Module, wanted: &[u8]) -> Option<u128> {
    module.named_metadata("llvm.module.flags").find_map(|flag| match *module.tuple(flag)? {
        [_, key, value] if module.metadata_string(key)? == wanted => {
            module.as_unsigned(Value::Const(module.metadata_constant(value)?))
        }
        _ => None,
    })
}
