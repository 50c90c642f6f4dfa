//! Integer arithmetic at any width: computed exactly, then wrapped.

use super::Folder;
use crate::llvm::ir::*;
use num_bigint::{BigInt, Sign};

/// Wider numbers are legal, but multiplying them takes too long.
const MAX_WIDTH: u32 = 4096;

/// Both readings of one pattern of bits.
pub(super) struct Integer {
    pub signed: BigInt,
    pub unsigned: BigInt,
    pub width: u32,
}

fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

impl Folder<'_> {
    pub(super) fn integer(&self, constant: ConstId) -> Option<Integer> {
        let Constant { ty, kind } = &self.module.constants[constant];
        let width = self.module.types.int_width(*ty).filter(|&width| width <= MAX_WIDTH)?;
        let signed = match kind {
            ConstantKind::Int(bits) => sign_extend(*bits, width).into(),
            ConstantKind::WideInt(value) => value.clone(),
            _ => return None,
        };
        let unsigned = if signed.sign() == Sign::Minus { &signed + power_of_two(width) } else { signed.clone() };
        Some(Integer { signed, unsigned, width })
    }

    pub(super) fn wrapped(&mut self, ty: TypeId, value: BigInt) -> Option<ConstId> {
        let width = self.module.types.int_width(ty).filter(|&width| width <= MAX_WIDTH)?;
        Some(self.module.big_int_constant(ty, width, value))
    }

    pub(super) fn integer_arithmetic(&mut self, op: BinaryOp, operands: &[ConstId], ty: TypeId) -> Option<ConstId> {
        use BinaryOp::*;
        let (a, b) = (self.integer(operands[0])?, self.integer(operands[1])?);
        let shift = u32::try_from(&b.unsigned).ok().filter(|&shift| shift < a.width);
        let overflows = b.signed == (-1).into() && a.signed == -power_of_two(a.width - 1);
        let value = match (op, shift) {
            (UDiv | URem | SDiv | SRem, _) if b.signed.sign() == Sign::NoSign => return None,
            (SDiv | SRem, _) if overflows => return None,
            (Shl | LShr | AShr, None) => return Some(self.poison(ty)),
            (Shl, Some(shift)) => a.unsigned << shift,
            (LShr, Some(shift)) => a.unsigned >> shift,
            (AShr, Some(shift)) => a.signed >> shift,
            (Add, _) => a.signed + b.signed,
            (Sub, _) => a.signed - b.signed,
            (Mul, _) => a.signed * b.signed,
            (UDiv, _) => a.unsigned / b.unsigned,
            (URem, _) => a.unsigned % b.unsigned,
            (SDiv, _) => a.signed / b.signed,
            (SRem, _) => a.signed % b.signed,
            (And, _) => a.signed & b.signed,
            (Or, _) => a.signed | b.signed,
            (Xor, _) => a.signed ^ b.signed,
            (FAdd | FSub | FMul | FDiv | FRem, _) => return None,
        };
        self.wrapped(ty, value)
    }

    pub(super) fn compare_integers(&mut self, predicate: IntPredicate, operands: &[ConstId]) -> Option<ConstId> {
        let (a, b) = (self.integer(operands[0])?, self.integer(operands[1])?);
        let order = if predicate.is_signed() { a.signed.cmp(&b.signed) } else { a.unsigned.cmp(&b.unsigned) };
        Some(self.boolean(predicate.holds_for(order)))
    }

    pub(super) fn resize_integer(&mut self, cast: CastOp, operand: ConstId, ty: TypeId) -> Option<ConstId> {
        let value = self.integer(operand)?;
        self.wrapped(ty, if cast == CastOp::SExt { value.signed } else { value.unsigned })
    }

    pub(super) fn integer_intrinsic(&mut self, name: &str, arguments: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let argument = |index: usize| self.integer(*arguments.get(index)?);
        let Integer { signed, unsigned, width } = argument(0)?;
        let bits = || (0..width).map(|index| unsigned.bit(index.into()));
        let value = match name {
            "abs" => signed.magnitude().clone().into(),
            "ctpop" => bits().filter(|&bit| bit).count().into(),
            "ctlz" => bits().rev().take_while(|&bit| !bit).count().into(),
            "cttz" => bits().take_while(|&bit| !bit).count().into(),
            "bitreverse" => bits().fold(BigInt::ZERO, |reversed, bit| (reversed << 1) + u8::from(bit)),
            "bswap" => (0..width / 8)
                .fold(BigInt::ZERO, |swapped, byte| (swapped << 8) + ((&unsigned >> (8 * byte)) & BigInt::from(255))),
            "smin" => signed.min(argument(1)?.signed),
            "smax" => signed.max(argument(1)?.signed),
            "umin" => unsigned.min(argument(1)?.unsigned),
            "umax" => unsigned.max(argument(1)?.unsigned),
            "fshl" | "fshr" => {
                let (joined, shift) =
                    ((unsigned << width) + argument(1)?.unsigned, u32::try_from(argument(2)?.unsigned % width).ok()?);
                joined >> if name == "fshl" { width - shift } else { shift }
            }
            _ => return self.bounded_arithmetic(name, arguments, ty),
        };
        self.wrapped(ty, value)
    }

    /// `sadd.sat`, `umul.with.overflow` and their kin.
    fn bounded_arithmetic(&mut self, name: &str, arguments: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let ((operation, on_overflow), &[left, right]) = (name.split_once('.')?, arguments) else { return None };
        let (a, b) = (self.integer(left)?, self.integer(right)?);
        let (x, y, least) = match operation.split_at_checked(1)?.0 {
            "s" => (a.signed, b.signed, -power_of_two(a.width - 1)),
            "u" => (a.unsigned, b.unsigned, BigInt::ZERO),
            _ => return None,
        };
        let exact = match &operation[1..] {
            "add" => x + y,
            "sub" => x - y,
            "mul" => x * y,
            _ => return None,
        };
        let clamped = exact.clone().clamp(least.clone(), least + power_of_two(a.width) - 1);
        match on_overflow {
            "sat" => self.wrapped(ty, clamped),
            "with.overflow" => {
                let overflowed = self.boolean(clamped != exact);
                let value = self.wrapped(self.module.constants[left].ty, exact)?;
                Some(self.module.aggregate(ty, [value, overflowed].into()))
            }
            _ => None,
        }
    }
}
