//! A call of each NVVM intrinsic, once for each overload and each value of an immediate that decides its fate.

use super::Probe;
use crate::generate::tblgen;
use anyhow::{Context, Result};
use serde_json::Value;
use std::ops::Range;

/// A type as IR spells it, and as it is spelled in the name of an overload.
#[derive(Clone)]
struct Type {
    text: String,
    suffix: String,
}

struct Immediate {
    position: usize,
    values: Option<Range<i64>>,
}

pub fn probes() -> Result<Vec<Probe>> {
    let records = tblgen::records("llvm/IR/Intrinsics.td")?;
    let mut probes = Vec::new();
    for id in list(&records["!instanceof"]["Intrinsic"]).filter_map(Value::as_str) {
        let Some(spelled) = id.strip_prefix("int_nvvm_") else { continue };
        let record = &records[id];
        let own_name = record["LLVMName"].as_str().and_then(|name| name.strip_prefix("llvm.nvvm."));
        let name = own_name.map_or_else(|| spelled.replace('_', "."), str::to_owned);
        probes.extend(calls(&records, record, &name).with_context(|| format!("the record of {id} is not understood"))?);
    }
    Ok(probes)
}

fn calls(records: &Value, record: &Value, name: &str) -> Option<Vec<Probe>> {
    let (results, parameters) = (referred(records, &record["RetTypes"]), referred(records, &record["ParamTypes"]));
    let immediates = immediates(&referred(records, &record["IntrProperties"]))?;
    let mut overloads = vec![Vec::new()];
    for choices in results.iter().chain(&parameters).filter_map(|ty| overload_choices(name, ty)) {
        let extended = |chosen: &Vec<Type>| {
            choices.iter().map(|choice| [chosen.clone(), vec![choice.clone()]].concat()).collect::<Vec<_>>()
        };
        overloads = overloads.iter().flat_map(extended).collect();
    }

    let mut probes = Vec::new();
    for overload in &overloads {
        let mut chosen = overload.iter();
        let types = results.iter().chain(&parameters).map(|ty| match ty["Number"].as_u64() {
            Some(same_as) => Some(overload.get(same_as as usize)?.text.clone()),
            None if ty["isAny"] == 1 => Some(chosen.next()?.text.clone()),
            None => Some(fixed_type(ty)?.text),
        });
        let types: Vec<String> = types.collect::<Option<_>>()?;
        let (results, parameters) = types.split_at(results.len());
        let key = overload.iter().fold(name.to_owned(), |key, ty| format!("{key}.{}", ty.suffix));
        let variants = match deciding_immediate(name, &immediates, parameters) {
            Some(deciding) => deciding.values.clone()?.map(|value| Some((deciding.position, value))).collect(),
            None => vec![None],
        };
        probes.extend(variants.into_iter().map(|variant| call(&key, results, parameters, &immediates, variant)));
    }
    Some(probes)
}

fn call(
    key: &str,
    results: &[String],
    types: &[String],
    immediates: &[Immediate],
    variant: Option<(usize, i64)>,
) -> Probe {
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
    let result = match results {
        [] => "void".to_owned(),
        [only] => only.clone(),
        several => format!("{{ {} }}", several.join(", ")),
    };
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
fn deciding_immediate<'a>(name: &str, immediates: &'a [Immediate], types: &[String]) -> Option<&'a Immediate> {
    let picks = name.starts_with("tensormap.replace.")
        || name.starts_with("cp.async.bulk.tensor.g2s.")
        || (name.starts_with("tcgen05.mma.") && !name.contains("block_scale"));
    immediates.iter().find(|immediate| picks && immediate.values.is_some() && types[immediate.position] == "i32")
}

fn immediates(properties: &[&Value]) -> Option<Vec<Immediate>> {
    let of_class =
        |class| properties.iter().filter(move |property| list(&property["!superclasses"]).any(|is| is == class));
    let mut immediates = Vec::new();
    for property in of_class("ImmArg") {
        let range = of_class("Range").find(|range| range["ArgNo"] == property["ArgNo"]);
        let values = range.and_then(|range| Some(range["Lower"].as_i64()?..range["Upper"].as_i64()?));
        // The result has number 0.
        immediates.push(Immediate { position: property["ArgNo"].as_u64()? as usize - 1, values });
    }
    immediates.sort_by_key(|immediate| immediate.position);
    Some(immediates)
}

fn overload_choices(name: &str, ty: &Value) -> Option<Vec<Type>> {
    match ty["VT"]["def"].as_str()? {
        "pAny" if name == "prefetch.tensormap" => Some([0, 4, 101].map(pointer).into()),
        "pAny" => Some([0, 1, 3].map(pointer).into()),
        "iAny" => ["i16", "i32", "i64"].map(value_type).into_iter().collect(),
        "fAny" => ["f16", "v2f16", "bf16", "v2bf16", "f32", "f64"].map(value_type).into_iter().collect(),
        _ => None,
    }
}

fn fixed_type(ty: &Value) -> Option<Type> {
    match ty["VT"]["def"].as_str()? {
        "iPTR" => Some(pointer(ty["Sig"][1].as_u64().unwrap_or(0))),
        name => value_type(name),
    }
}

fn pointer(space: u64) -> Type {
    Type { text: format!("ptr addrspace({space})"), suffix: format!("p{space}") }
}

fn value_type(name: &str) -> Option<Type> {
    let text = match name {
        "f16" => "half".to_owned(),
        "bf16" => "bfloat".to_owned(),
        "f32" => "float".to_owned(),
        "f64" => "double".to_owned(),
        "MetadataVT" => "metadata".to_owned(),
        integer if integer.starts_with('i') => integer.to_owned(),
        vector => {
            let shape = vector.strip_prefix('v')?;
            let (length, element) = shape.split_at(shape.find(char::is_alphabetic)?);
            format!("<{length} x {}>", value_type(element)?.text)
        }
    };
    Some(Type { text, suffix: name.to_owned() })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn referred<'a>(records: &'a Value, references: &Value) -> Vec<&'a Value> {
    list(references).filter_map(|reference| records.get(reference["def"].as_str()?)).collect()
}
