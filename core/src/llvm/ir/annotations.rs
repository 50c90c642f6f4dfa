//! What the older `!nvvm.annotations` say of each global.

use super::{GlobalId, Module, Value};
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

pub struct Annotations(HashMap<GlobalId, Vec<(String, u64)>>);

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
}
