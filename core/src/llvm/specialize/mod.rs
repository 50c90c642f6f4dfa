//! Replaces parameters and launch sizes with the values that they have at run time, as a JIT such as Proteus does.
//!
//! Signatures and callers stay as they are, so a parameter is simply no longer read. Nothing is folded here.

mod constant;
pub(crate) mod launch;
pub(crate) mod literal;
mod marks;
mod memref;
pub mod rules;
pub(crate) mod target;
mod writes;

use super::ir::*;
use super::typing::fail;
use crate::Options;
use crate::diagnostic::{Diagnostic, Span, shortened};
use crate::report::TraceEntry;
use alloc::format;
use alloc::vec::Vec;
use constant::Replacement;
pub use constant::{example_value, value_kind};
use hashbrown::HashMap;
pub use marks::marked_parameters;

#[derive(Default)]
pub struct Outcome {
    /// With the index of the entry in `Options::specialize`, for a fault in one.
    pub faults: Vec<(Option<usize>, Diagnostic)>,
    pub trace: Vec<TraceEntry>,
}

pub fn is_asked_for(options: &Options) -> bool {
    options.specialize.iter().any(|request| !request.value.trim().is_empty())
        || options.block.is_some()
        || options.grid.is_some()
}

/// A request with an error is left out. `fallback` is where one that names nothing in the text is blamed.
///
/// The first `overriding` requests are the caller's own. They win over the rest, which come from the text.
pub fn specialize(module: &mut Module, options: &Options, overriding: usize, fallback: Span) -> Outcome {
    let mut outcome = Outcome::default();
    let mut taken_by: HashMap<(FunctionId, usize), usize> = HashMap::new();
    let mut replacements = Vec::new();
    module.drop_use_list_orders();
    for (index, request) in options.specialize.iter().enumerate() {
        let value = request.value.trim();
        let found = target::parameter(module, request, fallback).and_then(|(function, position)| {
            let first = *taken_by.entry((function, position)).or_insert(index);
            if value.is_empty() || first < overriding && index >= overriding {
                return Ok(None);
            }
            let parameter = module.functions[function].parameters[position].clone();
            let memref = memref_at(&module.functions[function], position).cloned();
            let plain = || format!("{} {}", module.show(parameter.ty), module.local(parameter.name));
            let subject = format!("`{}`", memref.as_ref().map_or_else(plain, Memref::subject));
            if first != index {
                return fail(&rules::GIVEN_TWICE, parameter.span, format!("{subject} is given a value twice"));
            }
            let replacement =
                memref.map_or(Ok((value, Vec::new())), |it| it.read(value)).and_then(|(value, numbers)| {
                    Ok(Replacement { numbers, ..constant::for_parameter(module, function, &parameter, value)? })
                });
            match replacement {
                Ok(replacement) => Ok(Some((index, function, position, replacement))),
                Err(reason) => fail(
                    &rules::BAD_VALUE,
                    parameter.span,
                    format!("{subject} cannot be `{}`: {reason}", shortened(value)),
                ),
            }
        });
        match found {
            Ok(found) => replacements.extend(found),
            Err(_) if value.is_empty() => {}
            Err(fault) => outcome.faults.push((Some(index), *fault)),
        }
    }
    replacements.iter().for_each(|&(_, function, ..)| marks::remove_marker_calls(module, function));
    // Writes are traced from the parameters, and through calls, so all tracing comes before any replacing.
    for &(index, function, position, _) in replacements.iter().filter(|(.., replacement)| replacement.pointee.is_some())
    {
        outcome
            .faults
            .extend(writes::through_parameter(module, function, position).map(|warning| (Some(index), warning)));
    }
    for (_, function, position, replacement) in replacements {
        outcome.trace.push(replace(module, function, position, replacement));
    }
    launch::specialize(module, options, fallback, &mut outcome);
    outcome
}

/// The memref whose elements the parameter at this position points to.
fn memref_at(function: &Function, position: usize) -> Option<&Memref> {
    function.memrefs.iter().find(|memref| memref.first + 1 == position)
}

fn replace(
    module: &mut Module,
    id: FunctionId,
    position: usize,
    Replacement { constant, pointee, numbers }: Replacement,
) -> TraceEntry {
    // A memref has its other pointer before this one, and its numbers after it.
    let mut constants = alloc::vec![constant; 1 + usize::from(!numbers.is_empty())];
    let first = position + 1 - constants.len();
    constants.extend(numbers.into_iter().map(|number| module.int_constant(TypeId::I64, number.into())));
    for operand in module.functions[id].body.operands_mut() {
        if let Value::Parameter(used) = operand.value
            && let Some(&constant) = (used as usize).checked_sub(first).and_then(|index| constants.get(index))
        {
            operand.value = Value::Const(constant);
        }
    }
    let function = &module.functions[id];
    let value = match pointee {
        Some(pointee) => format!("{}, which holds {}", module.show_constant(constant), module.show_constant(pointee)),
        None => module.show_constant(constant),
    };
    let plain = || module.local(function.parameters[position].name);
    let subject = memref_at(function, position).map_or_else(plain, |memref| format!("%{}", memref.name));
    let position = function.written_parameters().iter().position(|&(own, _)| own == position);
    TraceEntry { function: module.function_name(function).into(), position, subject, value }
}
