//! The functions and constants that lowered code needs in the module round it.

use super::rewriter::Rewriter;
use crate::ir::*;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::intern::Symbol;

pub(super) struct Symbols {
    pub written: SymbolTables,
    added: HashMap<(OpId, Symbol), OpId>,
    /// The next suffix to try for a name that is taken.
    suffixes: HashMap<(OpId, Symbol), u32>,
    /// By their tables. They wait until the walk has filled those again.
    additions: HashMap<OpId, Additions>,
}

#[derive(Default)]
struct Additions {
    /// Each run goes above those before it.
    top: Vec<Vec<OpId>>,
    bottom: Vec<OpId>,
}

/// The module that an op's symbols are looked up in.
///
/// MLIR finds no symbol from inside an unregistered op of one region, and an unknown op in the generic form may be one.
pub(crate) fn table_of(module: &Module, op: OpId) -> Option<OpId> {
    let hides_symbols = |op: &Operation| op.def.is_none() && op.unread.is_none() && op.regions.len() == 1;
    let mut outwards = module.ancestors(op).take_while(|&ancestor| !hides_symbols(&module[ancestor]));
    outwards.find(|&ancestor| module[ancestor].has_trait("symbol-table"))
}

pub(super) fn reference(module: &mut Module, name: Symbol) -> AttrId {
    module.attrs.intern(Attr::SymbolRef([name].into()))
}

impl Symbols {
    pub(crate) fn new(module: &Module) -> Self {
        let (added, suffixes, additions) = Default::default();
        Self { written: SymbolTables::new(module), added, suffixes, additions }
    }

    pub(crate) fn member(&self, table: OpId, name: Symbol) -> Option<OpId> {
        self.written.member(table, name).or_else(|| self.added.get(&(table, name)).copied())
    }

    /// The op that has this name already, or else a new `llvm.func` at the end of the table.
    pub(crate) fn declare(&mut self, out: &mut Rewriter, table: OpId, name: Symbol, signature: TypeId) -> OpId {
        self.member(table, name).unwrap_or_else(|| {
            let function = self.make(out, table, "llvm.func", name, ("function_type", signature));
            out.module.add_region(function, out.cause.span);
            self.additions.entry(table).or_default().bottom.push(function);
            function
        })
    }

    /// A global that has no linkage, no value and no region yet, and a reference to it. A name that is taken gets
    /// a suffix. It is for the caller to [`Symbols::put_on_top`].
    pub(crate) fn variable(&mut self, out: &mut Rewriter, table: OpId, wanted: &str, ty: TypeId) -> (OpId, AttrId) {
        let stem = out.module.symbols.intern(wanted);
        let mut name = stem;
        while self.member(table, name).is_some() {
            let suffix = self.suffixes.entry((table, stem)).or_default();
            name = out.module.symbols.intern(format!("{wanted}.{suffix}"));
            *suffix += 1;
        }
        let global = self.make(out, table, "llvm.mlir.global", name, ("global_type", ty));
        (global, reference(&mut out.module, name))
    }

    /// A [`Symbols::variable`] that is an `internal constant`.
    pub(crate) fn constant(&mut self, out: &mut Rewriter, table: OpId, wanted: &str, ty: TypeId) -> (OpId, AttrId) {
        let (global, reference) = self.variable(out, table, wanted, ty);
        out.module.set_attribute(global, "constant", AttrId::UNIT);
        out.set_linkage(global, "internal");
        (global, reference)
    }

    /// A [`Symbols::constant`] that holds a C string, and its type.
    pub(crate) fn string(
        &mut self,
        out: &mut Rewriter,
        table: OpId,
        wanted: &str,
        text: &[u8],
    ) -> (OpId, AttrId, TypeId) {
        let ty = out.module.types.intern(Type::Array { length: text.len() as u64 + 1, element: TypeId::I8 });
        let (global, reference) = self.constant(out, table, wanted, ty);
        let value = out.module.new_string([text, b"\0"].concat());
        out.module.set_attribute(global, "value", value);
        out.module.add_region(global, out.cause.span);
        (global, reference, ty)
    }

    fn make(&mut self, out: &mut Rewriter, table: OpId, kind: &str, name: Symbol, ty: (&str, TypeId)) -> OpId {
        let sym_name = out.module.attrs.intern(Attr::String(name, None));
        let attributes = [("sym_name", sym_name), (ty.0, out.type_attribute(ty.1))];
        let op = out.make(kind, &[], &[], &attributes);
        out.module.ops[op].location = None;
        self.added.insert((table, name), op);
        op
    }

    pub(crate) fn put_on_top(&mut self, table: OpId, ops: &[OpId]) {
        self.additions.entry(table).or_default().top.push(ops.into());
    }

    pub(crate) fn finish(self, module: &mut Module) {
        for (table, Additions { top, bottom }) in self.additions {
            let Some(block) = module.entry(&module[table], 0) else { continue };
            let present = core::mem::take(&mut module.blocks[block].ops);
            for op in top.into_iter().rev().flatten().chain(present).chain(bottom) {
                module.append(block, op);
            }
        }
    }
}
