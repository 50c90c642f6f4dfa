//! The source's names in the views.

use super::naming::renamed;
use alloc::format;
use alloc::string::String;
use hashbrown::HashMap;
use warplens_base::diagnostic::cut_short;
use warplens_debug_info::{DebugInfo, demangled, signature};
use warplens_protocol::Report;
use warplens_protocol::report::FunctionOutline;

/// Overloads get their parameters too.
pub(in crate::middle) fn name_functions(info: &DebugInfo, functions: &mut [FunctionOutline]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for function in &mut *functions {
        // A language has named those that it made up.
        if function.source_name.is_none() {
            (function.source_name, function.signature) = (demangled(&function.name), signature(&function.name));
        }
        *uses.entry(function.source_name.as_ref().unwrap_or(&function.name).clone()).or_default() += 1;
        for parameter in &mut function.parameters {
            let name = info.variables.local(parameter.location.bytes, &format!("%{}", parameter.name));
            parameter.source_name = name.map(|name| name.trim_start_matches('&').into());
        }
    }
    for function in functions.iter_mut().filter(|it| it.source_name.as_ref().is_some_and(|name| uses[name] > 1)) {
        function.source_name.clone_from(&function.signature);
    }
}

/// The graph and the trace of a run have theirs from the start.
pub(in crate::middle) fn name_in_views(info: &DebugInfo, report: &mut Report) {
    name_functions(info, &mut report.functions);
    for cause in report.uniformity.ready_mut().into_iter().flat_map(|view| &mut view.causes) {
        cause.text = renamed(info, &cause.text);
    }
    for refusal in report.inference.ready_mut().into_iter().flat_map(|view| &mut view.refusals) {
        refusal.reason.text = renamed(info, &refusal.reason.text);
    }
    for used in report.resources.iter_mut().flat_map(|table| &mut table.uses) {
        used.source_name = used.kernel.as_deref().and_then(demangled);
    }
    for pass in report.passes.iter_mut().flat_map(|list| &mut list.passes) {
        // The unit of a pass over a call graph is in parentheses.
        let symbol = pass.unit.trim_matches(['(', ')', '@']);
        pass.source_unit = demangled(symbol).map(|name| cut_short(&name).into());
    }
    if let Some(run) = report.run.ready_mut() {
        for mark in &mut run.faults {
            mark.message = renamed(info, &mark.message);
        }
    }
}
