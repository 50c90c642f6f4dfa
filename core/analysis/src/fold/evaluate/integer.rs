//! The instructions and intrinsics that compute on integers, at any width.

use super::Folder;
use num_bigint::BigInt;
use warplens_base::integer::{Integer, Undefined};
use warplens_llvm::intrinsics::integer::{integer_result, result_with_overflow};
use warplens_llvm::ir::*;

/// Wider numbers are legal, but multiplying them takes too long.
const MAX_WIDTH: u32 = 4096;

impl Folder<'_> {
    pub(super) fn integer(&self, constant: ConstId) -> Option<Integer<BigInt>> {
        let Constant { ty, kind } = &self.module.constants[constant];
        let width = self.module.types.int_width(*ty).filter(|&width| width <= MAX_WIDTH)?;
        match kind {
            &ConstantKind::Int(bits) => Some(Integer::new(bits.into(), width)),
            ConstantKind::WideInt(value) => Some(Integer::new(value.clone(), width)),
            _ => None,
        }
    }

    pub(super) fn wrapped(&mut self, ty: TypeId, value: BigInt) -> Option<ConstId> {
        let width = self.module.types.int_width(ty).filter(|&width| width <= MAX_WIDTH)?;
        Some(self.module.big_int_constant(ty, width, value))
    }

    pub(super) fn integer_arithmetic(&mut self, op: BinaryOp, operands: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let (a, b) = (self.integer(operands[0])?, self.integer(operands[1])?);
        match a.binary(op.on_integers()?, &b) {
            Ok(result) => self.wrapped(ty, result.signed()),
            Err(Undefined::ShiftTooFar) => Some(self.poison(ty)),
            Err(Undefined::DivisionByZero | Undefined::DivisionOverflow) => None,
        }
    }

    pub(super) fn compare_integers(&mut self, predicate: IntPredicate, operands: &[ConstId]) -> Option<ConstId> {
        let (a, b) = (self.integer(operands[0])?, self.integer(operands[1])?);
        Some(self.boolean(predicate.holds_between(&a, &b)))
    }

    pub(super) fn resize_integer(&mut self, cast: CastOp, operand: ConstId, ty: TypeId) -> Option<ConstId> {
        let value = self.integer(operand)?;
        self.wrapped(ty, if cast == CastOp::SExt { value.signed() } else { value.unsigned() })
    }

    pub(super) fn integer_intrinsic(&mut self, name: &str, arguments: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let argument = |index: usize| self.integer(*arguments.get(index)?);
        if let Some(result) = integer_result(name, &argument) {
            return self.wrapped(ty, result.signed());
        }
        let (value, overflowed) = result_with_overflow(name, &argument(0)?, &argument(1)?)?;
        let overflowed = self.boolean(overflowed);
        let value = self.wrapped(self.module.constants[arguments[0]].ty, value.signed())?;
        Some(self.module.aggregate(ty, [value, overflowed].into()))
    }
}
