//! A call of each NVVM intrinsic, once for each overload and each value of an immediate that decides its fate.

use super::Probe;
use crate::generate::nvvm::{self, Immediate, Overload};
use anyhow::Result;

pub fn probes() -> Result<Vec<Probe>> {
    let calls = |overload: &Overload| match deciding_immediate(overload) {
        Some(Immediate { position, values: Some(values) }) => {
            values.clone().map(|value| call(overload, Some((*position, value)))).collect()
        }
        _ => vec![call(overload, None)],
    };
    Ok(nvvm::overloads()?.iter().flat_map(calls).collect())
}

fn call(overload: &Overload, variant: Option<(usize, i64)>) -> Probe {
    let Overload { key, results, parameters: types, immediates } = overload;
    let (mut parameters, mut arguments) = (vec!["ptr %out".to_owned()], Vec::new());
    for (position, ty) in types.iter().enumerate() {
        let immediate = immediates.iter().find(|immediate| immediate.position == position);
        let constant = match (variant, immediate) {
            (Some((deciding, value)), _) if deciding == position => Some(value.to_string()),
            (_, Some(Immediate { values: Some(values), .. })) => Some(values.start.to_string()),
            _ => required_constant(key, position).or(immediate.map(|_| "0")).map(str::to_owned),
        };
        let argument = format!("{ty} {}", constant.as_ref().unwrap_or(&format!("%a{position}")));
        parameters.extend(constant.is_none().then(|| argument.clone()));
        arguments.push(argument);
    }
    let result = overload.result();
    let call = format!("call {result} @llvm.nvvm.{key}({})", arguments.join(", "));
    // Without a use, llc would drop the call before it could refuse it.
    let body = if results.is_empty() { call } else { format!("%r = {call}\n  store {result} %r, ptr %out") };
    Probe { key: key.to_owned(), immediate: variant, parameters: parameters.join(", "), body }
}

/// Arguments that have to be one particular constant, though the signature does not say so.
fn required_constant(key: &str, position: usize) -> Option<&'static str> {
    match (key.split('.').next()?, position) {
        ("applypriority" | "discard", 1) => Some("128"),
        ("ldu", 1) => Some("8"),
        ("reflect", 0) => Some("addrspacecast (ptr addrspace(4) @question to ptr)"),
        ("texsurf", 0) if !key.contains("internal") => Some("ptr addrspace(1) @texture"),
        ("texsurf", _) => Some("@texture"),
        _ => None,
    }
}

/// The immediate that picks among instructions with different needs.
fn deciding_immediate(Overload { key: name, parameters: types, immediates, .. }: &Overload) -> Option<&Immediate> {
    let picks = name.starts_with("tensormap.replace.")
        || name.starts_with("cp.async.bulk.tensor.g2s.")
        || (name.starts_with("tcgen05.mma.") && !name.contains("block_scale"));
    immediates.iter().find(|immediate| picks && immediate.values.is_some() && types[immediate.position] == "i32")
}
