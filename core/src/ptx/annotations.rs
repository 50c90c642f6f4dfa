//! What NVVM says of a global, in attributes or in the older `!nvvm.annotations`.

use crate::llvm::ir::*;
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use hashbrown::HashMap;

pub struct Annotations(HashMap<GlobalId, Vec<(String, u64)>>);

pub fn text_attribute<'a>(module: &'a Module, attrs: AttrsId, wanted: &str) -> Option<Cow<'a, str>> {
    module.attributes(attrs).find_map(|attribute| match *attribute {
        Attribute::Text { key, value } if &module.symbols[key] == wanted.as_bytes() => {
            Some(value.map(|value| module.symbols.text(value)).unwrap_or_default())
        }
        _ => None,
    })
}

impl Annotations {
    pub fn new(module: &Module) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        let value = |id| module.metadata_constant(id).map(|it| Value::Const(module.without_pointer_casts(it)));
        for node in module.named_metadata("nvvm.annotations").filter_map(|node| module.tuple(node)) {
            let Some((subject, pairs)) = node.split_first() else { continue };
            let Some(global) = value(*subject).and_then(|subject| module.as_global(subject)) else { continue };
            all.entry(global).or_default().extend(pairs.chunks_exact(2).filter_map(|pair| {
                let key = String::from_utf8_lossy(module.metadata_string(pair[0])?).into_owned();
                Some((key, module.as_unsigned(value(pair[1])?)? as u64))
            }));
        }
        Self(all)
    }

    pub fn values(&self, global: GlobalId, wanted: &str) -> impl Iterator<Item = u64> {
        self.0.get(&global).into_iter().flatten().filter(move |(key, _)| key == wanted).map(|&(_, value)| value)
    }

    pub fn is_texture(&self, global: GlobalId) -> bool {
        ["texture", "surface", "sampler"].iter().any(|key| self.values(global, key).next().is_some())
    }

    /// The directives that follow a kernel's parameters. Chips without clusters ignore what is said of those.
    pub fn launch_bounds(&self, module: &Module, kernel: &Function, has_clusters: bool) -> Result<Vec<String>, String> {
        const BOUNDS: [(&str, &str, &[&str]); 6] = [
            (".maxntid", "maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
            (".reqntid", "reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
            (".minnctapersm", "minctasm", &["minctasm"]),
            (".maxnreg", "maxnreg", &["maxnreg"]),
            (".maxclusterrank", "maxclusterrank", &["maxclusterrank"]),
            (".reqnctapercluster", "cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
        ];
        let mut lines = Vec::new();
        for (directive, name, older) in BOUNDS.into_iter().filter(|(it, ..)| has_clusters || !it.contains("cluster")) {
            let mut sizes: Vec<_> = older.iter().map(|key| self.values(kernel.global, key).last()).collect();
            if let Some(text) = text_attribute(module, kernel.attrs, &format!("nvvm.{name}")) {
                sizes = text.split(',').map(|size| size.trim().parse().ok()).collect();
                if sizes.contains(&None) || sizes.len() > older.len() {
                    return Err(format!("this value of `nvvm.{name}`"));
                }
            }
            let Some(last) = sizes.iter().rposition(Option::is_some) else { continue };
            if name == "cluster_dim" {
                lines.push(".explicitcluster".into());
            }
            // A cluster of size 0 is sized at the launch.
            if sizes[0] != Some(0) {
                let sizes: Vec<_> = sizes[..=last].iter().map(|size| size.unwrap_or(1).to_string()).collect();
                lines.push(format!("{directive} {}", sizes.join(", ")));
            }
        }
        Ok(lines)
    }
}
