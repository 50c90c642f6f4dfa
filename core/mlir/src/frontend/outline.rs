//! The functions of MLIR, their parameters and their sizes.

use crate::diagram::{Function, functions, is_function};
use crate::ir::Module;
use crate::translate;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_debug_info::demangled;
use warplens_protocol::report::{Counts, FunctionOutline, ParameterOutline};

pub(super) fn of_function(function: Function, lines: &LineIndex) -> FunctionOutline {
    let (module, op) = (function.module, &function.module[function.op]);
    // The arguments past its inputs are a `gpu.func`'s buffers.
    let signature = module.type_attribute(op, "function_type").and_then(|ty| module.types.signature(ty));
    let arguments = module.entry(op, 0).into_iter().flat_map(|entry| &module[entry].arguments);
    let parameters = arguments.take(signature.map_or(0, |(inputs, _)| inputs.len())).map(|&value| {
        let (takes, example) = translate::value_taken(module, function.op, value);
        ParameterOutline {
            name: module[value].name.map(|name| module.text(name)).unwrap_or_default().into(),
            source_name: None,
            type_name: module.show_type(module[value].ty),
            example,
            takes,
            is_marked: false,
            location: lines.locate(module[value].span),
        }
    });
    FunctionOutline {
        source_name: None,
        signature: None,
        is_kernel: function.is_kernel(),
        name: function.name,
        location: lines.locate(op.span),
        parameters: parameters.collect(),
    }
}

/// What people read for the kernel of each `gpu.launch`, by its place, unless the text gives the kernel a name.
pub(super) fn names_of_launches(written: &[Module], lines: &LineIndex) -> HashMap<Span, String> {
    let mut names = HashMap::new();
    for Function { module, op, .. } in functions(written) {
        let launches: Vec<_> =
            module.walk_from(op).map(|op| &module[op]).filter(|op| op.kind() == "gpu.launch").collect();
        let symbol = module.symbol_name(&module[op]).map(|name| module.text(name)).unwrap_or_default();
        for launch in launches.iter().filter(|launch| module.attribute(launch, "function").is_none()) {
            let mut name = format!("gpu.launch in {}", demangled(&symbol).unwrap_or_else(|| format!("@{symbol}")));
            if launches.len() > 1 {
                name += &format!(", line {}", lines.line(launch.name_span.start));
            }
            names.insert(launch.span, name);
        }
    }
    names
}

/// `left_out` are the places of the names of the functions that do not count, in the order of the text.
pub(super) fn counts(parts: &[Module], left_out: &[Span]) -> Counts {
    let mut counts = Counts::default();
    for Function { module, op, .. } in functions(parts) {
        // One that is nested in another has been counted with it.
        if module.ancestors(op).any(|outer| is_function(&module[outer])) {
            continue;
        }
        let next_name = left_out.get(left_out.partition_point(|name| name.start < module[op].span.start));
        if next_name.is_some_and(|name| name.start < module[op].span.end) {
            continue;
        }
        for (index, op) in module.walk_from(op).map(|op| &module[op]).enumerate() {
            let chooses = op.successors.len() > 1 || is_choice(op.kind());
            counts.instructions += u32::from(index > 0);
            counts.branches += u32::from(chooses);
            counts.blocks += op.regions.iter().map(|&region| module[region].blocks.len() as u32).sum::<u32>();
        }
    }
    counts
}

/// Whether an op picks which of its regions runs next, as a branch picks a block.
pub(crate) fn is_choice(kind: &str) -> bool {
    matches!(kind, "scf.if" | "scf.index_switch" | "scf.for" | "scf.while" | "scf.parallel" | "scf.forall")
}
