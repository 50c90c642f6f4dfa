//! The attributes of functions, calls, parameters and results. Each piece of text ends in a space.

use super::{Made, Translator, needed, quoted};
use crate::llvm::ir::Attr as Keyword;
use crate::mlir::ir::{Attr, AttrId, Operation};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Translator<'_> {
    pub(super) fn convention(&self, op: &Operation) -> String {
        let written = self.module.attribute(op, "CConv").and_then(|attr| self.module.attrs.case(attr));
        match written {
            _ if self.has(op, "nvvm.kernel") => "ptx_kernel ".into(),
            _ if self.has(op, "rocdl.kernel") => "amdgpu_kernel ".into(),
            Some((_, number @ 1..)) => format!("cc {number} "),
            _ => String::new(),
        }
    }

    /// Of a function or a call.
    pub(super) fn function_attributes(&self, op: &Operation) -> String {
        let (module, mut all) = (self.module, String::new());
        let string = |attr| module.attrs.string(attr).map(|text| module.text(text).into_owned());
        for &(name, value) in &op.attributes {
            let name = module.text(name);
            let pair = |value: Option<String>| value.map(|value| keyed(&name.replace('_', "-"), Some(&value)));
            let text = match &*name {
                "convergent" | "no_inline" | "always_inline" | "inline_hint" | "no_unwind" | "will_return" => {
                    Some(name.replace('_', "") + " ")
                }
                "optimize_none" => Some("optnone ".into()),
                "memory_effects" => self.memory_effects(value),
                "target_cpu" | "tune_cpu" | "denormal_fp_math" | "denormal_fp_math_f32" => pair(string(value)),
                "target_features" => {
                    let list = module.attrs.instance(value, "llvm.target_features").and_then(|it| it.get("features"));
                    let features = list.and_then(|list| module.attrs.array(list)).unwrap_or_default();
                    pair(Some(features.iter().filter_map(|&each| string(each)).collect::<Vec<_>>().join(",")))
                }
                "passthrough" => module.attrs.array(value).map(|entries| {
                    let entry = |&entry: &AttrId| match module.attrs.array(entry) {
                        Some(&[key, value]) => Some(keyed(&string(key)?, Some(&string(value)?))),
                        _ => Some(keyed(&string(entry)?, None)),
                    };
                    entries.iter().filter_map(entry).collect()
                }),
                "nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim" => module
                    .attrs
                    .dense_array(value)
                    .map(|sizes| keyed(&name, Some(&sizes.iter().map(i64::to_string).collect::<Vec<_>>().join(",")))),
                "nvvm.minctasm" | "nvvm.maxnreg" | "nvvm.cluster_max_blocks" => {
                    let key = name.replace("cluster_max_blocks", "maxclusterrank");
                    module.attrs.integer(value).map(|number| keyed(&key, Some(&number.to_string())))
                }
                "nvvm.blocksareclusters" => Some(keyed(&name, None)),
                _ => None,
            };
            all.extend(text);
        }
        all
    }

    fn memory_effects(&self, attr: AttrId) -> Option<String> {
        let effects = self.module.attrs.instance(attr, "llvm.memory_effects")?;
        let of = |place| self.module.attrs.keyword(effects.get(place)?);
        let places = [("argMem", "argmem"), ("inaccessibleMem", "inaccessiblemem"), ("errnoMem", "errnomem")];
        let differing = places.into_iter().filter(|(place, _)| of(place) != of("other"));
        let rest: String = differing.filter_map(|(place, word)| Some(format!(", {word}: {}", of(place)?))).collect();
        Some(format!("memory({}{rest}) ", of("other")?))
    }

    /// Of one entry in `arg_attrs` or `res_attrs`.
    pub(super) fn value_attributes(&mut self, op: &Operation, list: &str, position: usize) -> Made {
        let (module, mut all) = (self.module, String::new());
        let entries = module.attribute(op, list).and_then(|list| module.attrs.array(list)?.get(position).copied());
        for &(name, value) in entries.and_then(|entries| module.attrs.dictionary(entries)).unwrap_or_default() {
            let name = module.text(name);
            let word = name.strip_prefix("llvm.").filter(|word| Keyword::from_keyword(word).is_some());
            all += &match (word, &module[value]) {
                _ if name == "nvvm.grid_constant" => keyed(&name, None),
                (Some("nocapture"), _) => "captures(none) ".into(),
                (Some(word), Attr::Unit) => format!("{word} "),
                (Some("align"), Attr::Integer(bytes, _)) => format!("align {bytes} "),
                (Some(word), Attr::Integer(number, _)) => format!("{word}({number}) "),
                (Some(word), Attr::Type(ty)) => format!("{word}({}) ", self.ty(*ty)?),
                (Some("range"), _) => self.range(value)?,
                _ => continue,
            };
        }
        Ok(all)
    }

    pub(super) fn range(&mut self, attr: AttrId) -> Made {
        let range = needed(self.module.attrs.instance(attr, "llvm.constant_range"))?;
        let ty = needed(range.get("type").and_then(|ty| self.module.attrs.as_type(ty)))?;
        let [lower, upper] = ["lower", "upper"].map(|bound| self.literal(needed(range.get(bound))?, ty));
        let (lower, upper) = (lower?, upper?);
        // Equal bounds stand for every value.
        Ok(if lower == upper { String::new() } else { format!("range({} {lower}, {upper}) ", self.ty(ty)?) })
    }
}

/// One of LLVM's own attributes, or else one with a string as its key.
fn keyed(key: &str, value: Option<&str>) -> String {
    match (Keyword::from_keyword(key), value) {
        (Some(_), None) => format!("{key} "),
        (Some(Keyword::AlignStack), Some(bytes)) if bytes.parse::<u32>().is_ok() => format!("{key}({bytes}) "),
        // The others have their values packed into a number, and only inform the optimizer.
        (Some(_), Some(_)) => String::new(),
        (None, None) => format!("{} ", quoted(key.as_bytes())),
        (None, Some(value)) => format!("{}={} ", quoted(key.as_bytes()), quoted(value.as_bytes())),
    }
}
