//! The branches that `__nvvm_reflect` or a constant decides. llc drops their other sides before it picks any instruction.

use super::{is_reflect, reflect};
use crate::intrinsics::integer::{integer_result, result_with_overflow};
use crate::ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use warplens_base::integer::Integer;
use warplens_flow::cfg::{Cfg, FlowGraph};
use warplens_gpu::target::Chip;

/// A function's graph on one chip.
pub struct Branches<'a> {
    body: &'a Body,
    taken: SecondaryMap<BlockId, Option<BlockId>>,
    values: SecondaryMap<InstId, Option<u128>>,
}

/// Whether llc finds something to work out that has only constants in it. It does not look if it is not to optimize.
pub fn has_constant_step(module: &Module, function: &Function) -> bool {
    let is_step = |inst: &Instruction| {
        let read = match inst.op {
            Op::Br | Op::Switch | Op::Select => inst.operands.get(..1),
            Op::ICmp(_) | Op::Binary(_) => inst.operands.get(..2),
            _ => None,
        };
        read.is_some_and(|operands| operands.iter().all(|it| matches!(it.value, Value::Const(_))))
    };
    function.body.walk().any(|(.., inst)| is_step(inst)) && !module.has_attribute(function.attrs, Attr::OptNone)
}

/// Whether the function calls `__nvvm_reflect` itself.
pub fn reflects(module: &Module, function: &Function) -> bool {
    function.body.walk().any(|(.., inst)| is_reflect(module, inst))
}

impl<'a> Branches<'a> {
    /// Nothing is decided in a function that does not ask.
    pub fn on(module: &Module, function: &'a Function, chip: Chip) -> Self {
        if reflects(module, function) { Self::decided(module, function, chip) } else { Self::undecided(function) }
    }

    /// As they are written.
    pub fn undecided(function: &'a Function) -> Self {
        Self { body: &function.body, taken: SecondaryMap::new(), values: SecondaryMap::new() }
    }

    /// Also in a function that does not ask.
    pub fn decided(module: &Module, function: &'a Function, chip: Chip) -> Self {
        let (body, mut branches) = (&function.body, Self::undecided(function));
        if body.has_broken_edges || body.has_holes {
            return branches;
        }
        let graph = FlowGraph::new(body);
        let mut known = Known {
            module,
            function,
            chip,
            uses: Uses::new(body),
            values: SecondaryMap::new(),
            stored: EntitySet::new(),
        };
        let mut is_dead: SecondaryMap<BlockId, bool> = SecondaryMap::new();
        // An edge from a later block counts as live, so one pass is enough.
        for &block in graph.reverse_post_order() {
            let comes_from = |from: BlockId| {
                graph.is_reachable(from) && !is_dead[from] && branches.taken[from].is_none_or(|to| to == block)
            };
            if block != BlockId::ENTRY && !graph.predecessors(block).iter().any(|&from| comes_from(from)) {
                is_dead[block] = true;
                continue;
            }
            for (id, inst) in body.instructions_in(block) {
                known.values[id] = known.evaluate(id, inst, &comes_from);
            }
            branches.taken[block] = body.terminator(block).and_then(|last| known.target(last));
        }
        Self { values: known.values, ..branches }
    }

    /// The bits of an integer, if they are known.
    pub(super) fn bits(&self, module: &Module, value: Value) -> Option<u128> {
        if let Value::Inst(id) = value { self.values[id] } else { module.as_unsigned(value) }
    }

    /// Where the block goes on to, if its condition is known.
    pub fn taken(&self, block: BlockId) -> Option<BlockId> {
        self.taken[block]
    }
}

impl Cfg for Branches<'_> {
    fn block_count(&self) -> usize {
        self.body.block_count()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.body.successors(block).filter(move |&next| self.taken[block].is_none_or(|taken| taken == next))
    }
}

/// The integers that follow from the answers. A stack slot has the one value that is stored in it.
struct Known<'a> {
    module: &'a Module,
    function: &'a Function,
    chip: Chip,
    uses: Uses,
    values: SecondaryMap<InstId, Option<u128>>,
    /// The slots that a store has been met for. A later one cannot be the only one.
    stored: EntitySet<InstId>,
}

impl Known<'_> {
    fn integer(&self, ty: TypeId, bits: u128) -> Option<Integer<u128>> {
        let width = self.module.types.int_width(ty).filter(|&width| width <= u128::BITS)?;
        Some(Integer::new(bits, width))
    }

    fn of(&self, operand: &Operand) -> Option<Integer<u128>> {
        let bits = match operand.value {
            Value::Inst(id) => self.values[id],
            value => self.module.as_unsigned(value),
        };
        self.integer(operand.ty, bits?)
    }

    /// A constant, or a known integer that was converted.
    fn float(&self, operand: &Operand) -> Option<f64> {
        let ty = Scalar::of_float(self.module.types.float_kind(operand.ty)?)?;
        let Value::Inst(id) = operand.value else {
            let &ConstantKind::Float(bits) = self.module.as_constant(operand.value)? else { return None };
            return Some(ty.to_double(bits as u64));
        };
        let inst = &self.function.body.instructions[id];
        let exact = match (&inst.op, self.of(inst.operands.first()?)?) {
            (Op::Cast(CastOp::SiToFp), integer) => integer.signed() as f64,
            (Op::Cast(CastOp::UiToFp), integer) => integer.unsigned() as f64,
            _ => return None,
        };
        Some(ty.to_double(ty.from_double(exact)))
    }

    fn evaluate(&mut self, id: InstId, inst: &Instruction, comes_from: &dyn Fn(BlockId) -> bool) -> Option<u128> {
        if let (Op::Store(_), [stored, Operand { value: Value::Inst(slot), .. }]) = (&inst.op, &inst.operands[..]) {
            let bits = self.of(stored)?.unsigned();
            if self.stored.insert(*slot) && self.is_only_store(id, *slot, stored.ty) {
                self.values[*slot] = Some(bits);
            }
            return None;
        }
        let (operand, width) = (|index: usize| self.of(inst.operands.get(index)?), self.integer(inst.ty, 0)?.width());
        let result = match inst.op {
            Op::Call(_) if is_reflect(self.module, inst) => {
                Integer::new(reflect(self.module, self.function, inst, self.chip)?, width)
            }
            Op::Call(_) => integer_result(self.module.called_intrinsic(inst)?.name, &|index| operand(index + 1))?,
            Op::ExtractValue(ref path) => {
                let Value::Inst(call) = inst.operands.first()?.value else { return None };
                let call = &self.function.body.instructions[call];
                let (name, [left, right]) = (self.module.called_intrinsic(call)?.name, call.arguments()) else {
                    return None;
                };
                let (value, overflowed) = result_with_overflow(name, &self.of(left)?, &self.of(right)?)?;
                if path[..] == [0] { value } else { Integer::new(overflowed.into(), width) }
            }
            Op::FCmp(predicate) => {
                let order = self.float(inst.operands.first()?)?.partial_cmp(&self.float(inst.operands.get(1)?)?);
                Integer::new(predicate.holds_for(order).into(), width)
            }
            Op::Load(_) => match inst.operands.first()?.value {
                Value::Inst(slot) => Integer::new(self.values[slot]?, width),
                _ => return None,
            },
            Op::Binary(op) => match (op, operand(0), operand(1)) {
                (_, Some(left), Some(right)) => left.binary(op.on_integers()?, &right).ok()?,
                (BinaryOp::And, left, right) => left.or(right).filter(Integer::is_zero)?,
                (BinaryOp::Or, left, right) => left.or(right).filter(|one| one.signed() == -1)?,
                _ => return None,
            },
            Op::ICmp(predicate) => Integer::new(predicate.holds_between(&operand(0)?, &operand(1)?).into(), width),
            Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                operand(0)?.resize(width, cast == CastOp::SExt)
            }
            Op::Freeze => operand(0)?,
            Op::Select => match operand(0) {
                Some(condition) => operand(if condition.is_zero() { 2 } else { 1 })?,
                None => common(&mut (1..=2).map(operand))?,
            },
            Op::Phi => {
                let live = inst.blocks.iter().enumerate().filter(|(_, from)| comes_from(from.block));
                common(&mut live.map(|(index, _)| operand(index)))?
            }
            _ => return None,
        };
        Some(result.unsigned())
    }

    /// llc puts such a slot in a register, unless the function is `optnone`.
    fn is_only_store(&self, store: InstId, slot: InstId, ty: TypeId) -> bool {
        let instructions = &self.function.body.instructions;
        let leaves_it = |&(user, _): &(InstId, usize)| {
            let inst = &instructions[user];
            user == store && inst.is_simple_access()
                || matches!(inst.op, Op::Load(_)) && inst.is_simple_access() && inst.ty == ty
                || self.module.called_intrinsic(inst).is_some_and(|it| it.name.starts_with("lifetime."))
        };
        matches!(instructions[slot].op, Op::Alloca { .. })
            && !self.module.has_attribute(self.function.attrs, Attr::OptNone)
            && self.uses.of(Value::Inst(slot)).iter().all(leaves_it)
    }

    fn target(&self, last: &Instruction) -> Option<BlockId> {
        let (condition, cases) = last.operands.split_first()?;
        let condition = self.of(condition)?.unsigned();
        let index = match last.op {
            Op::Br => usize::from(condition == 0),
            Op::Switch => {
                let case = cases.iter().position(|case| self.module.as_unsigned(case.value) == Some(condition));
                case.map_or(0, |case| case + 1)
            }
            _ => return None,
        };
        Some(last.blocks.get(index)?.block)
    }
}

/// The value that all have.
fn common(values: &mut dyn Iterator<Item = Option<Integer<u128>>>) -> Option<Integer<u128>> {
    let first = values.next()??;
    for value in values {
        value.filter(|value| value.unsigned() == first.unsigned())?;
    }
    Some(first)
}
