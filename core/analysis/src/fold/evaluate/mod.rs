//! The value of an instruction whose operands are constants.
//!
//! Where LLVM leaves the result open (a NaN's bits, `undef`, division by zero), nothing is folded.
//! Where a flag such as `nsw` would make it `poison`, the wrapped value stands, which `poison` allows.

mod float;
mod integer;
mod memory;

use super::Folder;
use alloc::vec::Vec;
use warplens_llvm::ir::*;

/// Aggregates with more members are not taken apart.
const MAX_MEMBERS: u64 = 1024;

impl Folder<'_> {
    /// `known` has each operand, if it is constant.
    pub(super) fn evaluate(&mut self, inst: &Instruction, known: &[Option<ConstId>]) -> Option<ConstId> {
        if let Some(decided) = self.short_circuit(inst, known) {
            return Some(decided);
        }
        let operands: smallvec::SmallVec<[ConstId; 4]> = known.iter().copied().collect::<Option<_>>()?;
        match &inst.op {
            Op::Freeze => self.is_well_defined(operands[0]).then_some(operands[0]),
            Op::Load(_) if inst.is_simple_access() => self.load(operands[0], inst.ty),
            Op::GetElementPtr(source) => self.element_address(*source, &operands, inst.ty),
            Op::Cast(CastOp::BitCast) => self.reinterpret(operands[0], inst.ty),
            Op::ExtractValue(path) => {
                path.iter().try_fold(operands[0], |whole, &index| self.module.member_of(whole, index.into()))
            }
            Op::InsertValue(path) => self.with_member(operands[0], path, operands[1]),
            Op::ExtractElement => self.module.member_of(operands[0], self.small_index(operands[1])?.into()),
            Op::InsertElement => self.with_member(operands[0], &[self.small_index(operands[2])?], operands[1]),
            Op::ShuffleVector => self.shuffle(&operands, inst.ty),
            Op::Call(_) if self.module.is_removable(inst) && self.module.has_current_signature(inst) => {
                let name = self.module.called_intrinsic(inst)?.name;
                self.each_lane(&operands[1..], inst.ty, |folder, lanes, ty| folder.intrinsic(name, lanes, ty))
            }
            Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => {
                self.each_lane(&operands, inst.ty, |folder, lanes, ty| folder.scalar(&inst.op, lanes, ty))
            }
            _ => None,
        }
    }

    /// Results that do not depend on every operand.
    fn short_circuit(&self, inst: &Instruction, known: &[Option<ConstId>]) -> Option<ConstId> {
        let equal_to = |number| {
            known.iter().flatten().copied().find(|&each| self.module.as_signed(Value::Const(each)) == Some(number))
        };
        match inst.op {
            Op::Binary(BinaryOp::Mul | BinaryOp::And) => equal_to(0),
            Op::Binary(BinaryOp::Or) => equal_to(-1),
            Op::Select => match known[0].and_then(|condition| self.module.as_unsigned(Value::Const(condition))) {
                Some(bit) => known[if bit == 1 { 1 } else { 2 }],
                None if known[1] == known[2] => known[1],
                None => None,
            },
            _ => None,
        }
    }

    /// An operand that is not a vector serves every lane.
    fn each_lane(
        &mut self,
        operands: &[ConstId],
        ty: TypeId,
        apply: impl Fn(&mut Self, &[ConstId], TypeId) -> Option<ConstId>,
    ) -> Option<ConstId> {
        if self.module.types.lanes(ty).is_none() {
            return apply(self, operands, ty);
        }
        self.build(ty, |folder, lane| {
            let in_lane = |&operand: &ConstId| match folder.module.types.lanes(folder.module.constants[operand].ty) {
                Some(_) => folder.module.member_of(operand, lane),
                None => Some(operand),
            };
            let lanes: Vec<ConstId> = operands.iter().map(in_lane).collect::<Option<_>>()?;
            apply(folder, &lanes, folder.module.types.scalar(ty))
        })
    }

    /// An aggregate, from each of its members.
    fn build(&mut self, ty: TypeId, mut member: impl FnMut(&mut Self, u64) -> Option<ConstId>) -> Option<ConstId> {
        let count = self.module.types.member_count(ty).filter(|&count| count <= MAX_MEMBERS)?;
        let members = (0..count).map(|index| member(self, index)).collect::<Option<_>>()?;
        Some(self.module.aggregate(ty, members))
    }

    fn scalar(&mut self, op: &Op, operands: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let is_poison = |&operand: &ConstId| self.module.constants[operand].kind == ConstantKind::Poison;
        match *op {
            Op::Select => Some(operands[if self.module.as_unsigned(Value::Const(operands[0]))? == 1 { 1 } else { 2 }]),
            _ if operands.iter().any(is_poison) => Some(self.poison(ty)),
            Op::FNeg => self.float_intrinsic("fneg", operands, ty),
            Op::FCmp(predicate) => self.compare_floats(predicate, operands),
            Op::Binary(op) if op.is_float() => self.float_arithmetic(op, operands, ty),
            Op::Binary(op) => self.integer_arithmetic(op, operands, ty),
            Op::ICmp(predicate) => {
                self.compare_integers(predicate, operands).or_else(|| self.compare_pointers(predicate, operands))
            }
            Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                self.resize_integer(cast, operands[0], ty)
            }
            Op::Cast(cast @ (CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast)) => {
                self.cast_pointer(cast, operands[0], ty)
            }
            Op::Cast(cast @ (CastOp::SiToFp | CastOp::UiToFp)) => self.integer_to_float(cast, operands[0], ty),
            Op::Cast(cast @ (CastOp::FpTrunc | CastOp::FpExt | CastOp::FpToSi | CastOp::FpToUi)) => {
                self.convert_float(cast, operands[0], ty)
            }
            _ => None,
        }
    }

    fn intrinsic(&mut self, name: &str, arguments: &[ConstId], ty: TypeId) -> Option<ConstId> {
        match name {
            "expect" | "expect.with.probability" => arguments.first().copied(),
            _ if self.module.types.is_float(ty) => self.float_intrinsic(name, arguments, ty),
            _ => self.integer_intrinsic(name, arguments, ty),
        }
    }

    fn poison(&mut self, ty: TypeId) -> ConstId {
        self.module.constant(ty, ConstantKind::Poison)
    }

    fn boolean(&mut self, value: bool) -> ConstId {
        self.module.int_constant(TypeId::I1, value.into())
    }

    fn small_index(&self, index: ConstId) -> Option<u32> {
        self.module.as_unsigned(Value::Const(index))?.try_into().ok()
    }

    /// Whether no part of it can be `undef` or `poison`, so that `freeze` leaves it as it is.
    fn is_well_defined(&self, constant: ConstId) -> bool {
        use ConstantKind::*;
        match &self.module.constants[constant].kind {
            Int(_) | WideInt(_) | Float(_) | Null | Zero | Bytes(_) => true,
            Splat(lane) => self.is_well_defined(*lane),
            Aggregate(members) => members.iter().all(|&member| self.is_well_defined(member)),
            _ => false,
        }
    }

    fn with_member(&mut self, whole: ConstId, path: &[u32], new: ConstId) -> Option<ConstId> {
        let ty = self.module.constants[whole].ty;
        let Some((&changed, rest)) = path.split_first() else { return Some(new) };
        let is_inside = Some(changed.into()) < self.module.types.member_count(ty) && path.len() <= memory::MAX_DEPTH;
        if !is_inside {
            return None;
        }
        self.build(ty, |folder, index| {
            let old = folder.module.member_of(whole, index)?;
            if index == changed.into() { folder.with_member(old, rest, new) } else { Some(old) }
        })
    }

    fn shuffle(&mut self, operands: &[ConstId], ty: TypeId) -> Option<ConstId> {
        let count = self.module.types.member_count(self.module.constants[operands[0]].ty)?;
        self.build(ty, |folder, lane| {
            let pick = folder.module.member_of(operands[2], lane)?;
            match folder.small_index(pick).map(u64::from) {
                Some(pick) => folder.module.member_of(operands[usize::from(pick >= count)], pick % count),
                None => Some(folder.poison(folder.module.types.scalar(ty))),
            }
        })
    }
}
