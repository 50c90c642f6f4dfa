//! Arenas that give equal values the same id, so that comparing ids compares the values.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};
use core::ops::Index;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::{DefaultHashBuilder, HashTable};

/// Holds each distinct `T` once. Index it with an id to get the value back.
#[derive(Clone)]
pub struct Interner<Id: EntityRef, T> {
    values: PrimaryMap<Id, T>,
    ids: HashTable<Id>,
    hasher: DefaultHashBuilder,
}

impl<Id: EntityRef, T> Default for Interner<Id, T> {
    fn default() -> Self {
        Self { values: PrimaryMap::new(), ids: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }
}

impl<Id: EntityRef, T: Hash + Eq> Interner<Id, T> {
    /// The id of an equal value, or else a new one.
    pub fn intern(&mut self, value: T) -> Id {
        let Self { values, ids, hasher } = self;
        let hash = hasher.hash_one(&value);
        if let Some(&id) = ids.find(hash, |&id| values[id] == value) {
            return id;
        }
        let id = values.push(value);
        ids.insert_unique(hash, id, |&id| hasher.hash_one(&values[id]));
        id
    }

    /// The id of an equal value, without adding one.
    pub fn find(&self, value: &T) -> Option<Id> {
        self.ids.find(self.hasher.hash_one(value), |&id| self.values[id] == *value).copied()
    }

    /// In the order of creation, so the parts of a value come before it.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.values.iter()
    }
}

impl<Id: EntityRef, T> Index<Id> for Interner<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.values[id]
    }
}

/// An interned string of bytes. Escapes let names and strings hold any byte, so it need not be UTF-8.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

/// An [`Interner`] for strings, which keeps all their bytes in one buffer.
#[derive(Clone, Default)]
pub struct Symbols {
    bytes: Vec<u8>,
    ranges: PrimaryMap<Symbol, (u32, u32)>,
    ids: HashTable<Symbol>,
    hasher: DefaultHashBuilder,
}

impl Symbols {
    /// The symbol of an equal string, or else a new one.
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Symbol {
        let text = text.as_ref();
        let hash = self.hasher.hash_one(text);
        if let Some(&symbol) = self.ids.find(hash, |&symbol| &self[symbol] == text) {
            return symbol;
        }
        let Self { bytes, ranges, ids, hasher } = self;
        let symbol = ranges.push((bytes.len() as u32, (bytes.len() + text.len()) as u32));
        bytes.extend_from_slice(text);
        ids.insert_unique(hash, symbol, |&old| hasher.hash_one(&bytes[ranges[old].0 as usize..ranges[old].1 as usize]));
        symbol
    }

    /// The symbol of an equal string, without adding one.
    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        let text = text.as_ref();
        self.ids.find(self.hasher.hash_one(text), |&symbol| &self[symbol] == text).copied()
    }

    /// Every symbol's index is below this.
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// Whether any of the texts passes a test.
    pub fn any(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        self.ranges.keys().any(|symbol| test(&self[symbol]))
    }

    /// For showing: bytes that are not UTF-8 become U+FFFD. Indexing gives the exact bytes.
    pub fn text(&self, symbol: Symbol) -> Cow<'_, str> {
        // The strict check is much faster on ASCII.
        str::from_utf8(&self[symbol]).map_or_else(|_| String::from_utf8_lossy(&self[symbol]), Cow::Borrowed)
    }
}

impl Index<Symbol> for Symbols {
    type Output = [u8];

    fn index(&self, symbol: Symbol) -> &[u8] {
        let (start, end) = self.ranges[symbol];
        &self.bytes[start as usize..end as usize]
    }
}
