//! What the ranges of thread and block indices say about values computed from them.
//!
//! This is what lets a fixed launch remove the `if (i < n)` at the top of a kernel.

use super::Folder;
use crate::llvm::ir::*;
use core::cmp::Ordering;

/// How many instructions back to look. An index is a few steps from its sources.
const DEPTH: u32 = 6;

/// The least and the greatest value. Both are not negative, so signed and unsigned readings agree.
type Bounds = (u128, u128);

impl Folder<'_> {
    pub(super) fn settled_by_bounds(&mut self, body: &Body, id: InstId) -> Option<ConstId> {
        let inst = &body.instructions[id];
        let value = match inst.op {
            Op::ICmp(predicate) => {
                let (left, right) =
                    (self.bounds(body, &inst.operands[0], DEPTH)?, self.bounds(body, &inst.operands[1], DEPTH)?);
                let possible = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
                let mut outcomes = possible
                    .filter(|order| (left.0.cmp(&right.1)..=left.1.cmp(&right.0)).contains(order))
                    .map(|order| predicate.holds_for(order));
                let first = outcomes.next()?;
                outcomes.all(|other| other == first).then_some(first.into())?
            }
            Op::Call(_) if self.is_removable(inst) => {
                self.declared_bounds(inst).filter(|(least, greatest)| least == greatest)?.0
            }
            _ => return None,
        };
        Some(self.module.int_constant(inst.ty, value as i128))
    }

    fn bounds(&self, body: &Body, operand: &Operand, depth: u32) -> Option<Bounds> {
        let width = self.module.types.int_width(operand.ty).filter(|&width| width <= 64)?;
        let bounds = match operand.value {
            Value::Inst(id) => self.computed_bounds(body, &body.instructions[id], depth.checked_sub(1)?)?,
            constant => self.module.as_unsigned(constant).map(|number| (number, number))?,
        };
        // Past this it may have wrapped, or be negative.
        (bounds.1 < 1 << (width - 1)).then_some(bounds)
    }

    fn computed_bounds(&self, body: &Body, inst: &Instruction, depth: u32) -> Option<Bounds> {
        use BinaryOp::*;
        let operand = |index: usize| self.bounds(body, &inst.operands[index], depth);
        let op = match inst.op {
            Op::Call(_) => return self.declared_bounds(inst),
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => return operand(0),
            Op::Binary(op) => op,
            _ => return None,
        };
        let (left, right) = (operand(0)?, operand(1)?);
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

    fn declared_bounds(&self, inst: &Instruction) -> Option<Bounds> {
        let AttrValue::Range(start, end) = self.module.attribute(inst.call()?.result_attrs, Attr::Range)? else {
            return None;
        };
        let [start, end] = [start, end].map(|bound| self.module.as_unsigned(Value::Const(bound)));
        (start? < end? && self.module.types.is_int(inst.ty)).then_some((start?, end?.wrapping_sub(1)))
    }
}
