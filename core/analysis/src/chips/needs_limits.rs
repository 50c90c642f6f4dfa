//! Tells the modules that a build without the feature `limits` can judge. Its code is small, as that build has to be.

use super::instructions;
use warplens_gpu::target::memory::{CONSTANT, SHARED};
use warplens_llvm::ir::{Attr, Instruction, Module, Sizes, TypeId};
use warplens_llvm::reflect::has_constant_step;

/// How the names, attributes and annotations end that only the feature understands.
const ENDINGS: &str = "target-cpu nvvm_reflect nvvm.reflect maxntid maxntidx maxntidy maxntidz reqntid reqntidx reqntidy \
    reqntidz minctasm maxnreg maxclusterrank cluster_max_blocks";
/// Every chip has more than this of each kind of memory, with every PTX version.
const SURELY_FITS: u64 = 4096;

/// False only if the feature would find nothing more in the module, and choose no other PTX version.
pub fn needs_limits(module: &Module) -> bool {
    let sizes = Sizes::new(module);
    // With the most padding that it could need.
    let room =
        |ty: TypeId, align: u64| sizes.of(ty).map_or(0, |size| size.stride().min(SURELY_FITS) + size.align + align);
    let mut variables = 0;
    for (id, global) in &module.globals {
        if matches!(global.address_space, SHARED | CONSTANT) {
            variables += room(global.value_type, global.properties.align.map_or(0, |align| align.bytes()));
        }
        let signature = module.types.signature(global.value_type);
        let parameters = signature.map_or(&[][..], |it| &it.parameters);
        // The name of each function of math is one word, unless it is constrained. One that is not declared has no
        // signature.
        let takes_float = parameters.first().is_some_and(|&first| module.types.is_float(module.types.scalar(first)));
        let is_math = global.intrinsic.is_some_and(|it| {
            it.name.contains(".constrained.") || !it.name.contains('.') && (takes_float || signature.is_none())
        });
        let is_telling = module.function(id).is_some_and(|function| {
            function.parameters.iter().any(|parameter| module.has_attribute(parameter.attrs, Attr::ByVal))
                || has_constant_step(module, function)
        });
        if is_math || is_telling || parameters.iter().map(|&ty| room(ty, 0)).sum::<u64>() > SURELY_FITS {
            return true;
        }
    }
    let is_wide = |ty: TypeId| {
        let scalar = module.types.scalar(ty);
        module.types.primitive_bits(scalar).is_some_and(|bits| bits > 64)
    };
    let computes_wide = |inst: &Instruction| is_wide(inst.ty) || inst.operands.iter().any(|it| is_wide(it.ty));
    instructions(module).any(computes_wide)
        || variables > SURELY_FITS
        || module.symbols.any(|name| ENDINGS.split(' ').any(|end| name.ends_with(end.as_bytes())))
}
