//! Turns `func`, `arith`, `index`, `ub`, `cf` and `memref` into the `llvm` dialect.
//!
//! A value that changes its type lives on as a cast from the new one, for the ops that stay. A lowered op takes the
//! new value, or else a cast of the old. The casts that nothing uses go in the end.

mod arith;
mod branches;
mod functions;
mod memrefs;

use super::pass::Pass;
use super::rewriter::{Rewriter, values};
use super::symbols::{Symbols, reference, table_of};
use super::types::{Layout, TypeConverter};
use crate::mlir::ir::*;
use alloc::vec::Vec;
use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashMap;

pub fn llvm_dialect(module: &Module) -> Option<Module> {
    module.walk().find(|&op| lowering(module[op].kind()).is_some())?;
    let mut pass = LlvmDialect {
        out: Rewriter::new(module.clone()),
        types: TypeConverter::default(),
        symbols: Symbols::new(module),
        lowered: SecondaryMap::new(),
        casts: HashMap::new(),
        converted_blocks: branches::convertible_blocks(module),
        functions: HashMap::new(),
    };
    pass.run();
    let mut casts: Vec<_> = pass.casts.into_iter().collect();
    casts.sort_unstable();
    for ((old, _), cast) in casts {
        // The use was met before the definition.
        pass.lowered[old].into_iter().for_each(|new| _ = pass.out.replace(cast, new));
    }
    pass.symbols.finish(&mut pass.out.module);
    pass.out.finish()
}

struct LlvmDialect {
    out: Rewriter,
    types: TypeConverter,
    symbols: Symbols,
    lowered: SecondaryMap<ValueId, Option<ValueId>>,
    /// Of values that were not lowered, or not yet, for each block that uses them.
    casts: HashMap<(ValueId, BlockRef), ValueId>,
    converted_blocks: EntitySet<BlockRef>,
    /// The entries of the functions that are lowered.
    functions: HashMap<BlockRef, OpId>,
}

type Lowering = fn(&mut LlvmDialect, OpId) -> Option<()>;

fn lowering(kind: &str) -> Option<Lowering> {
    Some(match kind.split_once('.')? {
        ("builtin", "unrealized_conversion_cast") => LlvmDialect::unchanged,
        ("arith" | "index" | "ub", _) => LlvmDialect::arithmetic,
        ("cf", "assert") => LlvmDialect::assertion,
        ("cf", _) => LlvmDialect::branch,
        ("func", "func") => LlvmDialect::function,
        ("func", "return") => LlvmDialect::function_return,
        ("func", "call" | "call_indirect") => LlvmDialect::call,
        ("func", "constant") => LlvmDialect::function_address,
        ("memref", "alloc" | "alloca") => LlvmDialect::allocate,
        ("memref", "dealloc") => LlvmDialect::deallocate,
        ("memref", "load" | "store") => LlvmDialect::access,
        ("memref", "dim") => LlvmDialect::dimension,
        ("memref", "cast") => LlvmDialect::unchanged,
        ("memref", "global") => LlvmDialect::global,
        ("memref", "get_global") => LlvmDialect::get_global,
        ("memref", "extract_aligned_pointer_as_index") => LlvmDialect::aligned_pointer,
        _ => return None,
    })
}

impl Pass for LlvmDialect {
    fn out(&mut self) -> &mut Rewriter {
        &mut self.out
    }

    fn lower(&mut self, op: OpId) -> Option<()> {
        let lower = lowering(self.out.module[op].kind())?;
        let Operation { operands, results, successors, .. } = &self.out.module[op];
        // A branch changes those of its operands that it can, to suit the blocks that it leads to.
        if successors.is_empty() {
            let used = [&values(operands)[..], results].concat();
            used.into_iter().try_for_each(|value| self.new_type(value).map(drop))?;
        }
        lower(self, op)
    }

    fn enter(&mut self, block: BlockRef) {
        if let Some(&function) = self.functions.get(&block) {
            self.convert_parameters(function, block);
        } else if self.converted_blocks.contains(block) {
            self.convert_arguments(block);
        }
    }
}

impl LlvmDialect {
    fn new_type(&mut self, value: ValueId) -> Option<TypeId> {
        let ty = self.out.type_of(value);
        self.types.convert(&mut self.out.module, ty)
    }

    fn layout(&mut self, value: ValueId) -> Option<Layout> {
        let ty = self.out.type_of(value);
        self.types.layout(&mut self.out.module, ty)
    }

    fn result(&self, op: OpId) -> Option<ValueId> {
        self.out.module[op].results.first().copied()
    }

    fn attribute(&self, op: OpId, name: &str) -> Option<AttrId> {
        self.out.module.attribute(&self.out.module[op], name)
    }

    /// A value in its new type, if it has one.
    fn get(&mut self, old: ValueId) -> ValueId {
        if let Some(known) = self.lowered[old].or_else(|| self.casts.get(&(old, self.out.block)).copied()) {
            return known;
        }
        let Some(ty) = self.new_type(old).filter(|&ty| ty != self.out.type_of(old)) else { return old };
        let cast = self.out.bridge(old, ty);
        self.casts.insert((old, self.out.block), cast);
        self.out.name_after(cast, old, "llvm")
    }

    fn operands(&mut self, op: OpId) -> Vec<ValueId> {
        values(&self.out.module[op].operands).into_iter().map(|value| self.get(value)).collect()
    }

    /// Says what a value has become.
    fn define(&mut self, old: ValueId, new: ValueId) {
        let name = self.out.module[old].name;
        self.out.module.values[new].name = self.out.module[new].name.or(name);
        self.lowered[old] = Some(new);
        self.out.redefine(old, new);
    }

    /// For a cast between types that become one.
    fn unchanged(&mut self, op: OpId) -> Option<()> {
        let (&[from], &[to]) = (&self.out.module[op].operands[..], &self.out.module[op].results[..]) else {
            return None;
        };
        (self.new_type(from.value)? == self.new_type(to)?).then_some(())?;
        let same = self.get(from.value);
        self.define(to, same);
        Some(())
    }

    /// A reference to a function of the C library. Absent if something else has its name.
    fn library(&mut self, user: OpId, name: &str, parameters: &[TypeId], result: TypeId) -> Option<AttrId> {
        let module = &mut self.out.module;
        let wanted = module.types.intern(Type::Signature { result, parameters: parameters.into(), variadic: false });
        let (table, name) = (table_of(module, user)?, module.symbols.intern(name));
        let function = self.symbols.declare(&mut self.out, table, name, wanted);
        let module = &mut self.out.module;
        let found = module.type_attribute(&module[function], "function_type")?;
        let found = match module[function].kind() {
            "llvm.func" => found,
            "func.func" => self.types.signature(module, found)?,
            _ => return None,
        };
        (found == wanted).then(|| reference(module, name))
    }
}
