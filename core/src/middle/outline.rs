//! The functions of LLVM IR, their parameters and their sizes.

use alloc::vec::Vec;
use warplens_analysis::specialize::{self, Scope};
use warplens_base::diagnostic::LineIndex;
use warplens_frontend::{Program, Source};
use warplens_llvm::ir::{Module, Op};
use warplens_protocol::report::{Counts, FunctionOutline, ParameterOutline};

/// That of the language, or else that of the module. It is made once.
pub(super) fn of<'a>(
    source: &'a Source,
    program: &dyn Program,
    module: Option<&Module>,
) -> Option<&'a [FunctionOutline]> {
    if let Some(known) = source.outline.get() {
        return Some(known);
    }
    let made = program.outline(source).or_else(|| Some(functions(module?, source.lines())))?;
    Some(source.outline.get_or_init(|| made))
}

pub(super) fn functions(module: &Module, lines: &LineIndex) -> Vec<FunctionOutline> {
    let (kernels, marked) = (module.kernels(), specialize::marked_parameters(module));
    let outline = module.definitions().map(|(id, function)| FunctionOutline {
        name: module.function_name(function).into(),
        source_name: None,
        signature: None,
        is_kernel: kernels.contains(&function.global),
        location: lines.locate(module.globals[function.global].span),
        parameters: (function.parameters.iter().enumerate())
            .map(|(position, parameter)| ParameterOutline {
                name: module.name(parameter.name).into(),
                source_name: None,
                type_name: module.show(parameter.ty),
                example: specialize::example_value(module, parameter.ty),
                takes: specialize::value_kind(module, parameter.ty),
                is_marked: marked.contains(&(id, position)),
                location: lines.locate(parameter.span),
            })
            .collect(),
    });
    outline.collect()
}

pub(super) fn counts(module: &Module, scope: &Scope) -> Counts {
    let mut counts = Counts::default();
    for (_, function) in module.definitions().filter(|&(id, _)| scope.includes(id)) {
        counts.blocks += function.body.blocks.len() as u32;
        for (.., inst) in function.body.walk().filter(|(.., inst)| !module.is_debug_info(inst)) {
            counts.instructions += 1;
            counts.branches +=
                u32::from(matches!(inst.op, Op::Br | Op::Switch | Op::IndirectBr) && inst.blocks.len() > 1);
        }
    }
    counts
}
