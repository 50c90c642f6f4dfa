//! Resources are counted in the LLVM IR. This tells which ops are worth translating for that.

use crate::ir::{Module, Operation, Type};

/// The attributes of a function that become shared memory or launch bounds.
const TELLING: [&str; 7] = [
    "known_block_size",
    "gpu.known_block_size",
    "nvvm.maxntid",
    "nvvm.reqntid",
    "nvvm.minctasm",
    "nvvm.maxnreg",
    "nvvm.cluster_max_blocks",
];
/// So many words of parameters fit on every chip, with room to spare.
const SURELY_FITTING_WORDS: usize = 256;

/// Before lowering and after it.
pub(crate) fn may_pass_a_limit(module: &Module, op: &Operation) -> bool {
    let has = |name| module.attribute(op, name).is_some();
    match op.kind() {
        "memref.global" => true,
        "llvm.mlir.global" => module.integer(op, "addr_space").is_some_and(|space| space != 0),
        "gpu.func" | "llvm.func" | "func.func" => {
            let is_kernel =
                has("gpu.kernel") || has("nvvm.kernel") || module.keyword(op, "CConv") == Some("ptx_kernelcc");
            TELLING.into_iter().any(has)
                || module.integer(op, "workgroup_attributions").is_some_and(|count| count > 0)
                || is_kernel
                    && (has_byval(module, op)
                        || parameter_words(module, op).is_none_or(|words| words > SURELY_FITTING_WORDS))
        }
        _ => false,
    }
}

fn has_byval(module: &Module, function: &Operation) -> bool {
    let arguments = module.attribute(function, "arg_attrs").and_then(|list| module.attrs.array(list));
    let mut dictionaries = arguments.unwrap_or_default().iter().filter_map(|&it| module.attrs.dictionary(it));
    dictionaries.any(|entries| module.entry_of(entries, "llvm.byval").is_some())
}

/// At most. Absent if one of them may be of any size.
fn parameter_words(module: &Module, function: &Operation) -> Option<usize> {
    let Some(entry) = module.entry(function, 0) else { return Some(0) };
    let words = |ty| match module.types[ty] {
        Type::Integer(..=64, _) | Type::Index | Type::Float(_) | Type::Pointer(_) => Some(1),
        // Two pointers and an offset, and a size and a stride for each dimension.
        Type::MemRef { .. } => Some(3 + 2 * module.types.shape(ty)?.len()),
        _ => None,
    };
    module[entry].arguments.iter().map(|&argument| words(module[argument].ty)).sum()
}
