//! Attributes whose names start with a dialect's, which any op may carry, and the rules of attributes' own values.

use super::context::{Context, Known, Op, Stop, Verdict};
use super::{dlti, llvm};
use crate::ir::{Attr, AttrId, TypeId};
use alloc::vec::Vec;
use cranelift_entity::EntitySet;
use warplens_base::diagnostic::Diagnostic;
use warplens_llvm::ir::DataLayout;

pub(super) fn check(context: &Context, faults: &mut Vec<Diagnostic>) {
    let mut seen = EntitySet::new();
    for op in context.module.walk().map(|id| context.op(id)) {
        let with_dialect = op.attributes.iter().filter(|&&(name, _)| op.module.symbols[name].contains(&b'.'));
        let named = with_dialect.map(|&(name, value)| on_op(&op, &op.module.text(name), value));
        let verdicts = named.chain([values(&op, &mut seen), signature(&op, false), signature(&op, true)]);
        faults.extend(verdicts.filter_map(|verdict| verdict.err()?.0).next().map(|fault| *fault));
    }
}

fn on_op(op: &Op, name: &str, value: AttrId) -> Verdict {
    let attr = &op.module[value];
    let sizes = if let Attr::DenseArray(TypeId::I32, sizes) = attr { sizes.len() } else { 0 };
    let stands_on = |kind| {
        need!(op, op.def.is_none() || op.kind() == kind, ATTRIBUTE: "cannot have `{}`, which is for `{}`", name,
            kind);
        Ok(())
    };
    let (fits, wanted) = match name {
        _ if value == AttrId::UNKNOWN => return Ok(()),
        "gpu.container_module" if value == AttrId::UNIT => return stands_on("builtin.module"),
        "nvvm.kernel" => return stands_on("llvm.func"),
        "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size" => {
            (sizes == 3, "an `array<i32: …>` of 3 sizes")
        }
        "nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim" => {
            ((1..=3).contains(&sizes), "an `array<i32: …>` of 1 to 3 sizes")
        }
        "nvvm.minctasm" | "nvvm.maxnreg" | "nvvm.cluster_max_blocks" => {
            (matches!(attr, Attr::Integer(..)), "an integer")
        }
        "nvvm.blocksareclusters" => {
            (op.has("nvvm.reqntid") && op.has("nvvm.cluster_dim"), "beside `nvvm.reqntid` and `nvvm.cluster_dim`")
        }
        "llvm.data_layout" => {
            match op.module.attrs.string(value).map(|text| DataLayout::parse(&op.module.text(text))) {
                Some(Err(why)) => fail!(op, DATA_LAYOUT: "has a faulty `llvm.data_layout`: {}", why),
                layout => (layout.is_some(), "a string"),
            }
        }
        _ if name.starts_with("dlti.") => return dlti::on_op(op, name, value),
        _ => return Ok(()),
    };
    need!(op, fits, ATTRIBUTE: "needs `{}` to be {}", name, wanted);
    Ok(())
}

/// The attributes of a function's arguments, or of its results.
fn signature(op: &Op, is_result: bool) -> Verdict {
    if !op.has_trait("function") {
        return Err(Stop(None));
    }
    let (inputs, results) = super::symbols::signature(op)?;
    let (types, lists) = if is_result { (results, op.array("res_attrs")) } else { (inputs, op.array("arg_attrs")) };
    for (&ty, &list) in types.iter().zip(lists) {
        let entries = op.module.attrs.dictionary(list).known()?;
        for &(name, value) in entries {
            let name = op.module.text(name);
            if let Some(name) = name.strip_prefix("llvm.") {
                llvm::parameters::check(op, name, value, ty, is_result)?;
            } else if name == "nvvm.grid_constant" && !is_result {
                let fits = value == AttrId::UNIT
                    && op.has("nvvm.kernel")
                    && op.module.entry_of(entries, "llvm.byval").is_some();
                need!(op, fits,
                    ATTRIBUTE: "can have `nvvm.grid_constant` only as a flag on a kernel's `llvm.byval` argument");
            }
        }
    }
    Ok(())
}

/// Each attribute is judged once, at the first op that holds it.
fn values(op: &Op, seen: &mut EntitySet<AttrId>) -> Verdict {
    let mut pending: Vec<_> = op.attributes.iter().map(|&(_, value)| value).collect();
    while let Some(attr) = pending.pop() {
        if !seen.insert(attr) {
            continue;
        }
        match &op.module[attr] {
            Attr::Array(items) => pending.extend(items),
            Attr::Dictionary(entries) => pending.extend(entries.iter().map(|&(_, value)| value)),
            Attr::Dialect(instance) => {
                if let Some(wanted) = unmet_need(op, instance.name, attr) {
                    fail!(op, ATTRIBUTE: "has a `#{}` that needs {}", instance.name, wanted);
                }
                pending.extend(instance.parameters.iter().map(|&(_, value)| value));
            }
            _ => {}
        }
    }
    Ok(())
}

fn unmet_need(op: &Op, name: &str, attr: AttrId) -> Option<&'static str> {
    let (attrs, get) = (&op.module.attrs, |name| op.parameter(attr, name).filter(|&value| value != AttrId::UNKNOWN));
    let text = |attr| attrs.string(attr).map(|text| op.module.text(text));
    let (fits, wanted) = match name {
        "llvm.alias_scope" => (
            matches!(op.module[get("id")?], Attr::String(..) | Attr::Distinct(..)),
            "a string or `distinct[…]` as its `id`",
        ),
        "llvm.target_features" => {
            let mut features = attrs.array(get("features")?)?.iter().filter_map(|&feature| text(feature));
            (
                features.all(|each| each.starts_with(['+', '-']) && !each.contains(',')),
                "one feature in each string, after a `+` or `-`",
            )
        }
        "llvm.mlir.module_flag" => {
            let (value, is) = (get("value")?, |attr, name| attrs.instance(attr, name).is_some());
            match &*text(get("key")?)? {
                "CG Profile" => (
                    attrs
                        .array(value)
                        .is_some_and(|entries| entries.iter().all(|&entry| is(entry, "llvm.cgprofile_entry"))),
                    "a list of `#llvm.cgprofile_entry` for this key",
                ),
                "ProfileSummary" => (is(value, "llvm.profile_summary"), "an `#llvm.profile_summary` for this key"),
                _ => (
                    matches!(op.module[value], Attr::Integer(..) | Attr::String(..)),
                    "an integer or a string as its value",
                ),
            }
        }
        "ptr.spec" => {
            let bits = |name| attrs.integer(get(name)?);
            let are_bytes = ["size", "abi", "preferred", "index"]
                .into_iter()
                .filter_map(bits)
                .all(|bits| bits % 8 == 0 || bits == u32::MAX.into());
            (are_bytes && bits("abi")? <= bits("preferred")?, "multiples of 8, and `preferred` no less than `abi`")
        }
        "gpu.kernel_metadata" => (!text(get("name")?)?.is_empty(), "a name"),
        "gpu.object" | "gpu.select_object" => match &op.module[get("target")?] {
            Attr::Integer(position, _) if name != "gpu.object" => (*position >= 0, "a position that is not negative"),
            Attr::Dialect(target) => (target.name == "nvvm.target", "a GPU's target"),
            target => (matches!(target, Attr::Foreign(..)), "a GPU's target"),
        },
        _ => return dlti::unmet_need(op, name, attr),
    };
    (!fits).then_some(wanted)
}
