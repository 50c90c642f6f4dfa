//! The `cf` dialect, and the arguments of the blocks that it leads to.

use super::LlvmDialect;
use crate::mlir::ir::*;
use crate::mlir::lower::rewriter::{Cause, values};
use crate::mlir::lower::symbols::table_of;
use alloc::vec::Vec;
use core::mem::take;
use cranelift_entity::EntitySet;

/// The blocks whose arguments may change their types: all but entries, and those that an unknown op leads to.
pub(super) fn convertible_blocks(module: &Module) -> EntitySet<BlockRef> {
    let mut blocks = EntitySet::new();
    let regions = module.walk().flat_map(|op| &module[op].regions);
    regions.flat_map(|&region| module[region].blocks.iter().skip(1)).for_each(|&block| _ = blocks.insert(block));
    let unknown = module.walk().filter(|&op| module[op].def.is_none());
    unknown.flat_map(|op| &module[op].successors).for_each(|&block| _ = blocks.remove(block));
    blocks
}

impl LlvmDialect {
    pub(super) fn convert_arguments(&mut self, block: BlockRef) {
        self.out.cause = Cause { span: self.out.module[block].span, location: None };
        for old in take(&mut self.out.module.blocks[block].arguments) {
            match self.new_type(old).filter(|&ty| ty != self.out.type_of(old)) {
                Some(ty) => {
                    let new = self.new_argument(block, old, ty);
                    self.define(old, new);
                    self.out.changed = true;
                }
                None => self.out.adopt(block, &[old]),
            }
        }
    }

    pub(super) fn new_argument(&mut self, block: BlockRef, old: ValueId, ty: TypeId) -> ValueId {
        self.out.module.add_argument(block, ty, self.out.module[old].span)
    }

    /// It stays a `cf` op if it passes a value that the `llvm` dialect has no type for.
    pub(super) fn branch(&mut self, id: OpId) -> Option<()> {
        let op = self.out.module[id].clone();
        let name = match op.kind() {
            "cf.br" => "llvm.br",
            "cf.cond_br" => "llvm.cond_br",
            "cf.switch" => "llvm.switch",
            _ => return None,
        };
        let counts: Vec<usize> = op.successors.iter().map(|&block| self.out.module[block].arguments.len()).collect();
        let own = op.operands.len().checked_sub(counts.iter().sum())?;
        let passed =
            op.successors.iter().zip(counts).map(|(&block, count)| (self.converted_blocks.contains(block), count));
        let converts: Vec<bool> =
            [(true, own)].into_iter().chain(passed).flat_map(|(is, count)| core::iter::repeat_n(is, count)).collect();
        let mut is_lowered = true;
        for (index, (old, converts)) in values(&op.operands).into_iter().zip(converts).enumerate() {
            let new = if converts { self.get(old) } else { old };
            self.out.module.ops[id].operands[index].value = new;
            is_lowered &= self.new_type(new) == Some(self.out.type_of(new));
        }
        let cases = self.attribute(id, "case_values");
        if let Some(cases) = cases.and_then(|cases| self.types.constant(&mut self.out.module, cases)) {
            self.out.module.set_attribute(id, "case_values", cases);
        }
        is_lowered.then(|| {
            self.out.rename(id, name);
            self.out.append(id);
        })
    }

    /// Prints the message and aborts, which only the host can.
    pub(super) fn assertion(&mut self, op: OpId) -> Option<()> {
        let module = &self.out.module;
        let table = table_of(module, op).filter(|&table| module[table].kind() == "builtin.module")?;
        let message = module.symbols[module.attrs.string(self.attribute(op, "msg")?)?].to_vec();
        self.out.may_branch.then_some(())?;
        let (puts, result) = [TypeId::I32, TypeId::VOID]
            .into_iter()
            .find_map(|result| Some((self.library(op, "puts", &[TypeId::POINTER], result)?, result)))?;
        let abort = self.library(op, "abort", &[], TypeId::VOID)?;
        let (global, message, _) = self.symbols.string(&mut self.out, table, "assert.message", &message);
        self.symbols.put_on_top(table, &[global]);

        let condition = self.operands(op);
        let [failed, held] = ["assert.failed", "assert.held"].map(|name| self.out.new_block(Some(name)));
        self.out.branch("llvm.cond_br", &[&condition], &[held, failed]);
        self.out.start(failed);
        let message = self.out.address_of(message, TypeId::POINTER);
        self.out.call(Some(puts), &[message], result);
        self.out.call(Some(abort), &[], TypeId::VOID);
        self.out.emit("llvm.unreachable", &[], &[], &[]);
        self.out.start(held);
        Some(())
    }
}
