//! What the ranges of thread and block indices say about values computed from them.
//!
//! This is what lets a fixed launch remove the `if (i < n)` at the top of a kernel, and count a grid-stride loop.

use super::Folder;
use core::cmp::Ordering;
use cranelift_entity::SecondaryMap;
use warplens_llvm::ir::*;

/// The least and the greatest value. Both are not negative, so signed and unsigned readings agree.
pub(super) type Bounds = (u128, u128);
/// Of each instruction that has any.
pub(super) type AllBounds = SecondaryMap<InstId, Option<Bounds>>;
/// Gives the bounds of an instruction's result, as far as they have been worked out.
pub(super) type Lookup<'a> = &'a dyn Fn(InstId) -> Option<Bounds>;

impl Folder<'_> {
    /// In reverse post-order only what comes round a cycle is not yet known, so one pass is enough.
    pub(super) fn all_bounds(&self, body: &Body, reverse_post_order: &[BlockId]) -> AllBounds {
        let mut all = AllBounds::new();
        for (id, inst) in reverse_post_order.iter().flat_map(|&block| body.instructions_in(block)) {
            all[id] = self.bounds_of(inst, &|used| all[used], &|_| true);
        }
        all
    }

    /// A phi takes only the entries for which `is_live_from` holds.
    pub(super) fn bounds_of(
        &self,
        inst: &Instruction,
        lookup: Lookup,
        is_live_from: &dyn Fn(BlockId) -> bool,
    ) -> Option<Bounds> {
        let operand = |index: usize| self.operand_bounds(&inst.operands[index], lookup);
        let bounds = match inst.op {
            Op::Call(_) => self.call_bounds(inst, lookup)?,
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => operand(0)?,
            Op::Binary(op) => binary_bounds(op, operand(0)?, operand(1)?)?,
            Op::Select => union(operand(1)?, operand(2)?),
            Op::Phi => {
                let mut live = (0..inst.blocks.len()).filter(|&index| is_live_from(inst.blocks[index].block));
                let first = operand(live.next()?)?;
                live.try_fold(first, |so_far, index| Some(union(so_far, operand(index)?)))?
            }
            _ => return None,
        };
        self.if_non_negative(inst.ty, bounds)
    }

    pub(super) fn constant_bounds(&self, constant: ConstId) -> Option<Bounds> {
        let number = self.module.as_unsigned(Value::Const(constant))?;
        self.if_non_negative(self.module.constants[constant].ty, (number, number))
    }

    /// The one value that a comparison or a read of an index can have.
    pub(super) fn settled_by_bounds(&mut self, inst: &Instruction, lookup: Lookup) -> Option<ConstId> {
        let value = match inst.op {
            Op::ICmp(predicate) => {
                let left = self.operand_bounds(&inst.operands[0], lookup)?;
                let right = self.operand_bounds(&inst.operands[1], lookup)?;
                let possible = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
                let mut outcomes = possible
                    .filter(|order| (left.0.cmp(&right.1)..=left.1.cmp(&right.0)).contains(order))
                    .map(|order| predicate.holds_for(order));
                let first = outcomes.next()?;
                if outcomes.any(|other| other != first) {
                    return None;
                }
                first.into()
            }
            Op::Call(_) if self.module.is_removable(inst) => {
                self.declared_bounds(inst).filter(|(least, greatest)| least == greatest)?.0
            }
            _ => return None,
        };
        Some(self.module.int_constant(inst.ty, value as i128))
    }

    fn operand_bounds(&self, operand: &Operand, lookup: Lookup) -> Option<Bounds> {
        match operand.value {
            Value::Inst(id) => lookup(id),
            Value::Const(constant) => self.constant_bounds(constant),
            Value::Parameter(_) | Value::Metadata(_) | Value::LocalMetadata(_) => None,
        }
    }

    /// Past the signed range of its type, a value may have wrapped, or be negative.
    fn if_non_negative(&self, ty: TypeId, bounds: Bounds) -> Option<Bounds> {
        let width = self.module.types.int_width(ty)?;
        (width <= 64 && bounds.1 < 1 << (width - 1)).then_some(bounds)
    }

    fn call_bounds(&self, inst: &Instruction, lookup: Lookup) -> Option<Bounds> {
        let pick = match self.module.called_intrinsic(inst).map(|called| called.name) {
            Some("smin" | "umin") => u128::min,
            Some("smax" | "umax") => u128::max,
            _ => return self.declared_bounds(inst),
        };
        let [left, right] = inst.arguments() else { return None };
        let (left, right) = (self.operand_bounds(left, lookup)?, self.operand_bounds(right, lookup)?);
        Some((pick(left.0, right.0), pick(left.1, right.1)))
    }

    fn declared_bounds(&self, inst: &Instruction) -> Option<Bounds> {
        let AttrValue::Range(start, end) = self.module.attribute(inst.call()?.result_attrs, Attr::Range)? else {
            return None;
        };
        let [start, end] = [start, end].map(|bound| self.module.as_unsigned(Value::Const(bound)));
        let (start, end) = (start?, end?);
        (start < end && self.module.types.is_int(inst.ty)).then(|| (start, end - 1))
    }
}

fn union(one: Bounds, other: Bounds) -> Bounds {
    (one.0.min(other.0), one.1.max(other.1))
}

fn binary_bounds(op: BinaryOp, left: Bounds, right: Bounds) -> Option<Bounds> {
    use BinaryOp::*;
    Some(match op {
        Add => (left.0 + right.0, left.1 + right.1),
        Sub => (left.0.checked_sub(right.1)?, left.1 - right.0),
        Mul => (left.0 * right.0, left.1 * right.1),
        Shl if right.1 < 64 => (left.0 << right.0, left.1 << right.1),
        LShr | AShr if right.1 < 64 => (left.0 >> right.1, left.1 >> right.0),
        UDiv | SDiv if right.0 > 0 => (left.0 / right.1, left.1 / right.0),
        URem | SRem if right.0 > 0 => (0, left.1.min(right.1 - 1)),
        And => (0, left.1.min(right.1)),
        Or => (left.0.max(right.0), left.1 + right.1),
        _ => return None,
    })
}
