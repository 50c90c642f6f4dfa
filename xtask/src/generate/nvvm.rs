//! The signature of each NVVM intrinsic, once for each overload.

use super::tblgen;
use anyhow::{Context, Result};
use serde_json::Value;
use std::ops::Range;

pub struct Overload {
    /// What follows `llvm.nvvm.`, with the types of the overload.
    pub key: String,
    pub results: Vec<String>,
    pub parameters: Vec<String>,
    pub immediates: Vec<Immediate>,
}

#[derive(Clone)]
pub struct Immediate {
    pub position: usize,
    pub values: Option<Range<i64>>,
}

/// A type as IR spells it, and as it is spelled in the name of an overload.
#[derive(Clone)]
struct Type {
    text: String,
    suffix: String,
}

impl Overload {
    pub fn result(&self) -> String {
        match &self.results[..] {
            [] => "void".to_owned(),
            [only] => only.clone(),
            several => format!("{{ {} }}", several.join(", ")),
        }
    }
}

pub fn overloads() -> Result<Vec<Overload>> {
    let records = tblgen::records("llvm/IR/Intrinsics.td")?;
    let mut all = Vec::new();
    for id in list(&records["!instanceof"]["Intrinsic"]).filter_map(Value::as_str) {
        let Some(spelled) = id.strip_prefix("int_nvvm_") else { continue };
        let record = &records[id];
        let own_name = record["LLVMName"].as_str().and_then(|name| name.strip_prefix("llvm.nvvm."));
        let name = own_name.map_or_else(|| spelled.replace('_', "."), str::to_owned);
        all.extend(
            overloads_of(&records, record, &name).with_context(|| format!("the record of {id} is not understood"))?,
        );
    }
    Ok(all)
}

fn overloads_of(records: &Value, record: &Value, name: &str) -> Option<Vec<Overload>> {
    let (results, parameters) = (referred(records, &record["RetTypes"]), referred(records, &record["ParamTypes"]));
    let immediates = immediates(&referred(records, &record["IntrProperties"]))?;
    let mut overloads = vec![Vec::new()];
    for choices in results.iter().chain(&parameters).filter_map(|ty| overload_choices(name, ty)) {
        let extended = |chosen: &Vec<Type>| {
            choices.iter().map(|choice| [chosen.clone(), vec![choice.clone()]].concat()).collect::<Vec<_>>()
        };
        overloads = overloads.iter().flat_map(extended).collect();
    }

    let mut all = Vec::new();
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
        all.push(Overload {
            key,
            results: results.into(),
            parameters: parameters.into(),
            immediates: immediates.clone(),
        });
    }
    Some(all)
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
