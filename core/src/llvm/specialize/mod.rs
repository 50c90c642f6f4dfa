//! Replaces parameters with the values that they have at run time, as a JIT such as Proteus does.
//!
//! The signature and the callers stay as they are, so the parameter is simply no longer read.

mod constant;
pub mod rules;

use super::ir::*;
use crate::diagnostic::{Diagnostic, Span, closest, counted, shortened};
use crate::request::Specialization;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
pub use constant::example_value;
use hashbrown::HashSet;

#[derive(Default)]
pub struct Outcome {
    /// With the index of the request that each is about.
    pub faults: Vec<(usize, Diagnostic)>,
}

/// A request with an error is left out. `fallback` is where a request that names nothing in the text is blamed.
pub fn arguments(module: &mut Module, requests: &[Specialization], fallback: Span) -> Outcome {
    let mut outcome = Outcome::default();
    let mut taken = HashSet::new();
    for (index, request) in requests.iter().enumerate() {
        let done = find_parameter(module, request, fallback).and_then(|(function, position)| {
            let Parameter { ty, name, span, .. } = module.functions[function].parameters[position];
            let subject = format!("`{} {}`", module.show(ty), module.local(name));
            if !taken.insert((function, position)) {
                return Err(Diagnostic::new(&rules::GIVEN_TWICE, span, format!("{subject} is given a value twice")));
            }
            let constant = constant::for_parameter(module, ty, request.value.trim()).map_err(|reason| {
                Diagnostic::new(
                    &rules::BAD_VALUE,
                    span,
                    format!("{subject} cannot be `{}`: {reason}", shortened(&request.value)),
                )
            })?;
            let uses = module.functions[function]
                .body
                .operands_mut()
                .filter(|operand| operand.value == Value::Parameter(position as u32));
            uses.for_each(|operand| operand.value = Value::Const(constant));
            Ok(())
        });
        outcome.faults.extend(done.err().map(|fault| (index, fault)));
    }
    outcome
}

fn find_function(module: &Module, name: &str, fallback: Span) -> Result<FunctionId, Diagnostic> {
    let named = |name: &str| module.definitions().find(|(_, function)| module.function_name(function) == name);
    if let Some((id, _)) = named(name).or_else(|| named(name.strip_prefix('@')?)) {
        return Ok(id);
    }
    let error = Diagnostic::new(
        &rules::NO_SUCH_FUNCTION,
        fallback,
        format!("no function `@{}` has a body here", shortened(name)),
    );
    let names: Vec<String> = module.definitions().map(|(_, function)| module.function_name(function).into()).collect();
    // C++ names are mangled, and people type the plain one.
    let mangled = names.iter().find(|other| other.contains(&format!("{}{name}", name.len())));
    Err(match mangled.map(String::as_str).or_else(|| closest(name, names.iter().map(String::as_str))) {
        Some(meant) => error.help(format!("Did you mean `{}`?", shortened(meant))),
        None => error,
    })
}

/// A number is a position, even where parameters are named by numbers.
fn find_parameter(
    module: &Module,
    request: &Specialization,
    fallback: Span,
) -> Result<(FunctionId, usize), Diagnostic> {
    let id = find_function(module, &request.function, fallback)?;
    let (function, wanted) = (&module.functions[id], request.parameter.as_str());
    let position = match wanted.parse::<usize>() {
        Ok(position) => Some(position).filter(|&position| position < function.parameters.len()),
        Err(_) => function.parameters.iter().position(|each| module.name(each.name) == wanted.trim_start_matches('%')),
    };
    position.map(|position| (id, position)).ok_or_else(|| {
        let global = &module.globals[function.global];
        let message = format!("`{}` has no parameter `{}`", module.with_sigil('@', global.name), shortened(wanted));
        Diagnostic::new(&rules::NO_SUCH_PARAMETER, global.name_span, message).help(format!(
            "It has {}. Positions count from 0, and a name works too.",
            counted(function.parameters.len(), "parameter")
        ))
    })
}
