//! The values of constants, and the global variables and functions that they name.

use super::program::TYPE_INFO;
use super::{Compiled, Compiler};
use crate::bits::{bytes_of, ones};
use crate::bytes::{DEFINED, POISON, UNDEF, Word};
use crate::memory::{self, Space};
use crate::shape;
use alloc::vec::Vec;
use alloc::{format, vec};
use warplens_base::diagnostic::shortened;
use warplens_base::limits::{MAX_NESTING, MAX_SCALARS_IN_VALUE};
use warplens_llvm::ir::*;

impl Compiler<'_> {
    pub(super) fn reach(&mut self, id: FunctionId) -> u64 {
        *self.addresses.entry(self.module.functions[id].global).or_insert_with(|| {
            self.reached.push(id);
            memory::address_of_function(self.reached.len() - 1)
        })
    }

    pub(super) fn stride(&self, ty: TypeId) -> Compiled<u64> {
        self.sizes.of(ty).filter(|size| !size.scalable).map(Size::stride).ok_or_else(|| self.of_type(ty))
    }

    /// Each scalar in it.
    pub(super) fn constant(&mut self, id: ConstId) -> Compiled<Vec<Word>> {
        self.evaluate(id, 0)
    }

    fn evaluate(&mut self, id: ConstId, depth: u32) -> Compiled<Vec<Word>> {
        let module = self.module;
        let Constant { ty, kind } = &module.constants[id];
        let leaves = self.leaves(*ty)?;
        let unknown = || format!("the constant `{}`", shortened(&module.show_constant(id)));
        let mut inner = |id| if depth < MAX_NESTING { self.evaluate(id, depth + 1) } else { Err(unknown()) };
        Ok(match kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => {
                [*bits as u64, (bits >> 64) as u64].map(Word::defined)[..leaves.len()].into()
            }
            ConstantKind::Null | ConstantKind::None | ConstantKind::Zero => vec![Word::defined(0); leaves.len()],
            ConstantKind::Undef | ConstantKind::Poison => {
                let origin = if matches!(kind, ConstantKind::Undef) { UNDEF } else { POISON };
                leaves.iter().map(|leaf| Word { bits: 0, undefined: ones(leaf.scalar.bits()), origin }).collect()
            }
            ConstantKind::Aggregate(members) => {
                members.iter().map(|&id| inner(id)).collect::<Compiled<Vec<_>>>()?.concat()
            }
            ConstantKind::Bytes(bytes) => {
                module.symbols[*bytes].iter().map(|&byte| Word::defined(byte.into())).collect()
            }
            ConstantKind::Splat(lane) => inner(*lane)?.into_iter().cycle().take(leaves.len()).collect(),
            ConstantKind::Global(global) | ConstantKind::DsoLocalEquivalent(global) | ConstantKind::NoCfi(global) => {
                match module.globals[*global].kind {
                    GlobalKind::Alias(Operand { value: Value::Const(target), .. }) => inner(target)?,
                    _ => vec![Word::defined(self.address_of(*global)?)],
                }
            }
            ConstantKind::Expression(expression) if leaves.len() == 1 => {
                let operands = expression.operands.iter().map(|&id| inner(id)).collect::<Compiled<Vec<_>>>()?.concat();
                let operands: Vec<u64> = operands.iter().map(|word| word.bits).collect();
                let bits = match (expression.op, &operands[..]) {
                    (ExpressionOp::Cast(_), &[only]) => only,
                    (ExpressionOp::Binary(BinaryOp::Add), &[a, b]) => a.wrapping_add(b),
                    (ExpressionOp::Binary(BinaryOp::Sub), &[a, b]) => a.wrapping_sub(b),
                    (ExpressionOp::Binary(BinaryOp::Xor), &[a, b]) => a ^ b,
                    (ExpressionOp::GetElementPtr { source, .. }, &[base, ..]) => {
                        let indices: Vec<Value> = expression.operands[1..].iter().map(|&id| Value::Const(id)).collect();
                        let (offset, scaled) = self.offsets(source, &indices)?;
                        if !scaled.is_empty() {
                            return Err(unknown());
                        }
                        base.wrapping_add(offset)
                    }
                    _ => return Err(unknown()),
                };
                vec![Word::defined(bits & ones(leaves[0].scalar.bits()))]
            }
            _ => return Err(unknown()),
        })
    }

    /// What the constant indices of a `getelementptr` add, and the position and the stride of each other one.
    pub(super) fn offsets(&self, mut ty: TypeId, indices: &[Value]) -> Compiled<(u64, Vec<(usize, u64)>)> {
        let (module, mut offset, mut scaled) = (self.module, 0u64, Vec::new());
        for (position, &index) in indices.iter().enumerate() {
            let known = match module.as_constant(index) {
                Some(&ConstantKind::Splat(lane)) => module.as_signed(Value::Const(lane)),
                Some(ConstantKind::Zero) => Some(0),
                _ => module.as_signed(index),
            };
            let mut fields = None;
            if position > 0 {
                fields = module.types.fields(ty);
                ty = module.types.member(ty, known.unwrap_or(0) as u64).ok_or_else(|| self.of_type(ty))?;
            }
            let added = match (fields, known) {
                (Some(fields), Some(field)) => self.sizes.field_offsets(fields).nth(field as usize).unwrap_or(0),
                (None, Some(index)) => self.stride(ty)?.wrapping_mul(index as u64),
                (_, None) => {
                    scaled.push((position, self.stride(ty)?));
                    0
                }
            };
            offset = offset.wrapping_add(added);
        }
        Ok((offset, scaled))
    }

    /// A variable that is only declared holds zeros, as if the host had cleared it.
    pub(super) fn address_of(&mut self, id: GlobalId) -> Compiled<u64> {
        if let Some(&address) = self.addresses.get(&id) {
            return self.unusable.get(&address).cloned().map_or(Ok(address), Err);
        }
        let (module, global) = (self.module, &self.module.globals[id]);
        let name = module.written_global(global.name);
        let variable = match &global.kind {
            GlobalKind::Variable(variable)
                if self.program.is_main && variable.initializer.is_none() && !Self::may_be_declared(&name) =>
            {
                return Err(format!("`{}`, which is not defined here", shortened(&name)));
            }
            GlobalKind::Variable(variable)
                if self.program.is_main && variable.initializer.is_none() && name.starts_with(TYPE_INFO) =>
            {
                return self.type_info(id, name);
            }
            GlobalKind::Variable(variable) if !name.starts_with("@__spirv_") => variable,
            &GlobalKind::Function(function) if module.functions[function].is_definition() => {
                return Ok(self.reach(function));
            }
            _ => return Err(format!("`{}`, which is not defined here", shortened(&name))),
        };
        let space = match global.address_space {
            3 => Space::Shared,
            4 => Space::Constant,
            _ if variable.is_constant => Space::Constant,
            _ => Space::Global,
        };
        let length = self.stride(global.value_type)?;
        let is_dynamic = space == Space::Shared && length == 0;
        let too_large = format!("with `{}`, for which it has no room", shortened(&name));
        let index = match self.memory.dynamic_shared {
            Some(index) if is_dynamic => index,
            _ => {
                let element = shape::element(module, global.value_type);
                self.memory.allocate(name, space, element, length, DEFINED).ok_or(too_large)?
            }
        };
        if is_dynamic {
            self.memory.dynamic_shared = Some(index);
        } else {
            self.memory.allocations[index].ty = Some(global.value_type);
        }
        if space == Space::Shared && !is_dynamic {
            self.memory.pack_shared(index, global.properties.align.map_or(1, Align::bytes));
        }
        if let Some(Operand { value: Value::Const(contents), .. }) = variable.initializer
            && space != Space::Shared
        {
            self.unwritten.push((index, contents));
        }
        self.addresses.insert(id, self.memory.allocations[index].base);
        Ok(self.memory.allocations[index].base)
    }

    /// Variables can point to each other without end, so this comes after their addresses are given out.
    /// If one cannot be written, neither it nor those that may lead to it can be used.
    pub(super) fn write_initializers(&mut self) -> Compiled {
        let (mut written, mut outcome) = (Vec::new(), Ok(()));
        while let Some((index, contents)) = self.unwritten.pop() {
            outcome = outcome.and(self.write_initializer(index, contents));
            written.push(self.memory.allocations[index].base);
        }
        outcome.inspect_err(|what| self.unusable.extend(written.into_iter().map(|base| (base, what.clone()))))
    }

    fn write_initializer(&mut self, index: usize, contents: ConstId) -> Compiled {
        let module = self.module;
        let mut pending = vec![(contents, 0)];
        while let Some((id, at)) = pending.pop() {
            let Constant { ty, kind } = &module.constants[id];
            match kind {
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
                ConstantKind::Bytes(bytes) => {
                    let bytes = &module.symbols[*bytes];
                    self.memory.allocations[index].bytes.data[at..at + bytes.len()].copy_from_slice(bytes);
                }
                ConstantKind::Aggregate(members) if module.types.lanes(*ty).is_none() => {
                    let places = shape::members(module, self.sizes, *ty, members.len().max(MAX_SCALARS_IN_VALUE));
                    let offsets = places.into_iter().flatten().map(|(_, offset)| at + offset as usize);
                    pending.extend(members.iter().copied().zip(offsets));
                }
                _ => {
                    for (leaf, word) in self.stored_leaves(*ty)?.iter().zip(self.constant(id)?) {
                        let bytes = &mut self.memory.allocations[index].bytes;
                        bytes.write(at + leaf.offset as usize, bytes_of(leaf.scalar), Word::defined(word.bits));
                    }
                }
            }
        }
        Ok(())
    }
}
