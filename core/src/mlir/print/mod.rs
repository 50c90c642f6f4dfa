//! Writes MLIR.

use super::ir::{AttrId, Module, OpId, TypeId};
use crate::llvm::Printed;
use alloc::string::String;
use hashbrown::HashMap;

pub fn print(_parts: &[Module]) -> Printed {
    Printed::default()
}

impl Module {
    /// For messages: cut short, and without backticks.
    pub fn show_type(&self, _ty: TypeId) -> String {
        String::new()
    }

    pub fn show_attr(&self, _attr: AttrId) -> String {
        String::new()
    }

    /// The first line of each op in `root`, and each block's name without its `^`, as [`print`] writes them.
    pub fn outline(&self, _root: OpId) -> (HashMap<OpId, String>, HashMap<super::ir::BlockRef, String>) {
        Default::default()
    }
}
