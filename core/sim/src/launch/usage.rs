//! What a kernel does with its pointers, which says what their buffers should hold.

use super::Guess;
use super::arguments::element_named;
use super::plan::Data;
use crate::bits::name_of;
use crate::library::Scalar;
use crate::shape;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use hashbrown::{HashMap, HashSet};
use warplens_llvm::ir::*;

/// How a kernel uses what a pointer parameter points to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub element: Option<Scalar>,
    /// Its accesses have several types, as those to a struct do.
    is_mixed: bool,
    pub is_read: bool,
    /// By an atomic or a volatile access, as counters, flags and locks are.
    is_synchronized: bool,
}

/// For each parameter as it was written. Follows addresses through arithmetic, calls and the stack slots of `-O0`.
pub(crate) fn usages(module: &Module, kernel: FunctionId) -> Vec<Usage> {
    let mut uses = HashMap::new();
    // Many parameters may each lead to all the code, so the work is bounded.
    let mut budget = 1 << 20;
    let mut of_parameter = |position: usize| {
        // A struct that is passed by value holds its pointers as a stack slot does.
        let is_by_value = module.has_attribute(module.functions[kernel].parameters[position].attrs, Attr::ByVal);
        let (mut usage, start) = (Usage::default(), (kernel, Value::Parameter(position as u32), is_by_value));
        let (mut pending, mut seen): (_, HashSet<_>) = (vec![start], [start].into());
        while let Some((id, value, is_slot)) = pending.pop().filter(|_| budget > 0) {
            let body = &module.functions[id].body;
            let all_uses = &*uses.entry(id).or_insert_with(|| Uses::new(body));
            let users = all_uses.of(value);
            budget -= users.len() as i64 + 1;
            for &(user, operand) in users {
                let (inst, result) = (&body.instructions[user], Value::Inst(user));
                let defined = module.callee(inst).and_then(|global| match module.globals[global].kind {
                    GlobalKind::Function(callee) if module.functions[callee].is_definition() => Some(callee),
                    _ => None,
                });
                let next = match (&inst.op, operand, defined) {
                    (Op::GetElementPtr(_), 0, _) | (Op::Cast(_) | Op::Phi | Op::Select, ..) => {
                        Some((id, result, is_slot))
                    }
                    // Lifted PTX computes its addresses as integers.
                    (Op::Binary(BinaryOp::Add), ..) | (Op::Binary(BinaryOp::Sub), 0, _) => Some((id, result, is_slot)),
                    (Op::Load(_), ..) if is_slot => Some((id, result, false)),
                    (Op::Store(_), 0, _) => {
                        body.stack_slot_under(inst.operands[1].value).map(|it| (id, Value::Inst(it), true))
                    }
                    (Op::Call(_), 1.., Some(callee)) => Some((callee, Value::Parameter(operand as u32 - 1), is_slot)),
                    _ if is_slot => None,
                    _ => {
                        usage.add(module, inst, float_behind(module, body, all_uses, user));
                        None
                    }
                };
                pending.extend(next.filter(|&next| seen.insert(next)));
                if let Op::GetElementPtr(source) = inst.op
                    && !is_slot
                    && module.types.is_float(source)
                {
                    usage.element = shape::scalar(module, source);
                }
            }
        }
        usage
    };
    let of_written = |(position, memref): (usize, Option<&ParameterGroup>)| {
        let usage = of_parameter(position);
        let named = memref.and_then(|memref| element_named(memref.element.as_ref()?).ok());
        Usage { element: named.or(usage.element), ..usage }
    };
    module.functions[kernel].written_parameters().into_iter().map(of_written).collect()
}

/// How far a loaded or a stored value is followed through casts and vectors.
const FARTHEST_CAST: usize = 3;

/// PTX moves floats as bits. This is the float that a load's result becomes, or that a store's operand was.
fn float_behind(module: &Module, body: &Body, uses: &Uses, access: InstId) -> Option<TypeId> {
    let is_store = matches!(body.instructions[access].op, Op::Store(_));
    let next = |&id: &InstId| {
        let inst = &body.instructions[id];
        let next = match inst.operands.get(usize::from(inst.op == Op::InsertElement))?.value {
            Value::Inst(source) if is_store => source,
            _ if is_store => return None,
            _ => uses.of(Value::Inst(id)).first()?.0,
        };
        let only_moves =
            |op: &Op| matches!(op, Op::Cast(CastOp::BitCast) | Op::ExtractElement | Op::InsertElement | Op::Phi);
        (only_moves(&body.instructions[next].op) || is_store && inst.op == Op::Cast(CastOp::BitCast)).then_some(next)
    };
    let mut chain = core::iter::successors(Some(access), next).take(1 + FARTHEST_CAST).map(|id| &body.instructions[id]);
    chain.find(|inst| module.types.is_float(module.types.scalar(inst.ty))).map(|inst| inst.ty)
}

impl Usage {
    /// `float` is what the access moves, if that is not its own type.
    fn add(&mut self, module: &Module, inst: &Instruction, float: Option<TypeId>) {
        let (accessed, is_read, is_atomic) = match &inst.op {
            Op::Load(access) => (float.unwrap_or(inst.ty), true, access.ordering.is_some()),
            Op::Store(access) => (float.unwrap_or(inst.operands[0].ty), false, access.ordering.is_some()),
            Op::AtomicRmw(..) | Op::CmpXchg { .. } => (inst.operands[1].ty, true, true),
            Op::Call(_) => {
                let is_atomic = module.called_intrinsic(inst).is_some_and(|called| called.name.contains("atomic"));
                (inst.ty, inst.ty != TypeId::VOID, is_atomic)
            }
            _ => return,
        };
        self.is_read |= is_read || inst.call().is_some() && module.inline_asm(inst).is_none();
        self.is_synchronized |= is_atomic || inst.flags.contains(Flags::VOLATILE);
        if accessed != TypeId::VOID && !module.types.is_pointer(accessed) {
            self.is_mixed |= self.element.is_some_and(|earlier| earlier != shape::element(module, accessed));
            // An optimizer copies floats as integers, but never the other way round.
            self.element = self.element.filter(|it| it.is_float()).or(Some(shape::element(module, accessed)));
        }
    }

    pub(crate) fn element(self) -> Scalar {
        self.element.unwrap_or(Scalar::Int(32))
    }

    /// What is read counts up, so that no two threads see the same.
    pub(crate) fn counts_up(self) -> bool {
        self.is_read && !self.is_synchronized
    }

    /// The type that the kernel's accesses have, if they agree and a file of this type cannot be meant for them.
    pub(crate) fn clash_with(self, given: Scalar) -> Option<Scalar> {
        let own = self.element.filter(|own| !self.is_mixed && own.bits() > 8 && given.bits() > 8)?;
        // An optimizer copies floats as integers, and several elements at once. NumPy has `bf16` only as its bits.
        let clashes = if own.is_float() && own != Scalar::BFloat { given != own } else { given.bits() > own.bits() };
        clashes.then_some(own)
    }

    /// The position of its parameter gives it other random numbers than its neighbours have.
    pub(super) fn buffer(self, position: usize, length: u64, guess: &Guess) -> String {
        let element = self.element();
        if let Some(constant) = guess.constant_for(element).filter(|_| self.counts_up()) {
            return format!("{}[{constant};{length}]", name_of(element));
        } else if matches!(guess.data, Data::Small | Data::Wide) && !self.is_synchronized && element.bits() >= 8 {
            let (shift, most) =
                (position as i64 % 16, if element.is_float() { 100 } else { i64::MAX >> (64 - element.bits()) });
            let range = if guess.data == Data::Small { 0..8 + shift } else { -most + shift..most };
            return format!("{}[random({range:?});{length}]", name_of(element));
        }
        let (name, counts_far_enough) =
            (name_of(element), length <= 1 << (element.bits().min(32) - element.is_float() as u32));
        match self.counts_up() {
            true if counts_far_enough && guess.data == Data::Counting => format!("{name}[0..{length}]"),
            true => format!("{name}[1;{length}]"),
            false if self.is_synchronized && guess.raises_flags => format!("{name}[1;{length}]"),
            false => format!("{name}[0;{length}]"),
        }
    }
}
