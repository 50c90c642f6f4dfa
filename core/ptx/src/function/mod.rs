//! The body of one function.

mod access;
mod assembly;
mod atomic;
mod call;
mod constant;
mod control;
mod expression;
mod intrinsic;
mod nvvm;
mod parameters;

use super::abi::Slot;
use super::code::{Code, Val};
use super::stack::Origins;
use super::{Context, Emitted};
use alloc::string::String;
use alloc::vec::Vec;
use control::Flow;
use cranelift_entity::{EntitySet, SecondaryMap};
use warplens_base::Printed;
use warplens_llvm::ir::*;
use warplens_llvm::reflect::{Branches, needed};

/// A value, with its type.
#[derive(Clone)]
struct Typed {
    ty: TypeId,
    parts: Vec<Val>,
}

struct Emitter<'a, 'c> {
    context: &'c mut Context<'a>,
    module: &'a Module,
    function: &'a Function,
    code: Code<'a>,
    /// What `__nvvm_reflect` keeps from the chip is not emitted, since the chip may lack it.
    branches: Branches<'a>,
    flow: Flow,
    /// If the function is variadic, the last is the address of the further arguments.
    parameters: Vec<Vec<Val>>,
    result: Option<Slot>,
    /// Absent after a refusal, and then its uses are passed over.
    values: SecondaryMap<InstId, Option<Vec<Val>>>,
    /// Worked out once an atomic asks.
    origins: Option<Origins<'a>>,
    /// Worked out once something is refused.
    needed: Option<EntitySet<InstId>>,
}

/// The refusal that only follows from another.
const ALREADY_REFUSED: &str = "";

pub(super) fn emit<'a>(context: &mut Context<'a>, function: &'a Function, out: &mut Printed) {
    let (module, global) = (context.module, &context.module.globals[function.global]);
    context.defined.insert(function.global);
    out.push_line(format_args!(""), None);
    if let Err(what) = context.header(function, "", out) {
        return context.refuse(global.name_span, &what);
    }
    let flushes = module.denormal_mode(function, FloatKind::Float).results == Denormals::SignedZero;
    let mut code = Code::new(context.features, flushes);
    for asm in function.body.walk().filter_map(|(.., inst)| module.inline_asm(inst)) {
        code.registers.avoid_names_in(&module.symbols.text(asm.text));
    }
    let branches = Branches::on(module, function, context.features.chip);
    let (flow, parameters, values) = (Flow::new(module, &function.body, &branches), Vec::new(), SecondaryMap::new());
    let mut emitter = Emitter {
        context,
        module,
        function,
        code,
        branches,
        flow,
        parameters,
        result: None,
        values,
        origins: None,
        needed: None,
    };
    match emitter.read_parameters() {
        Ok(()) => emitter.blocks(),
        Err(what) => emitter.context.refuse(global.name_span, &what),
    }
    let code = emitter.code;
    context.lines_left = context.lines_left.saturating_sub(code.line_count());
    out.push_line(format_args!("{{"), Some(global.name_span));
    code.finish(out);
    out.push_line(format_args!("}}"), None);
}

impl Emitter<'_, '_> {
    fn blocks(&mut self) {
        let (body, order) = (&self.function.body, core::mem::take(&mut self.flow.order));
        for (position, &block) in order.iter().enumerate() {
            self.code.origin = Some(body.blocks[block].span);
            if position > 0 {
                self.code.place_label(&self.flow.labels[block]);
            }
            for (id, inst) in body.instructions_in(block).filter(|(_, inst)| !self.module.is_debug_info(inst)) {
                if self.code.line_count() >= self.context.lines_left {
                    let is_first = self.context.errors.iter().all(|error| error.rule != &warplens_base::limits::SIZE);
                    if is_first {
                        self.context.errors.push(warplens_base::limits::too_much_ptx(inst.span));
                    }
                    return;
                }
                self.code.origin = Some(inst.span);
                let emitted = match inst.op {
                    Op::Phi => self.phi(id).map(drop),
                    _ if inst.op.is_terminator() => self.terminator(block, inst, order.get(position + 1).copied()),
                    Op::Call(_) => {
                        self.define(id, inst, position == 0).or_else(|what| self.drop_if_dead(id, inst, what))
                    }
                    _ => self.define(id, inst, position == 0),
                };
                if let Some(what) = emitted.err().filter(|what| what != ALREADY_REFUSED) {
                    self.context.refuse(inst.span, &what);
                }
            }
        }
    }

    fn define(&mut self, id: InstId, inst: &Instruction, is_in_entry: bool) -> Emitted<()> {
        let first_new = self.code.registers.count();
        let parts = match &inst.op {
            Op::Call(call) => self.call(inst, call)?,
            &Op::Alloca { allocated, align } => self.allocate(inst, allocated, align, is_in_entry)?,
            Op::Load(_) | Op::Store(_) | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => {
                self.access(inst)?
            }
            op => {
                let operands = self.operands(&inst.operands)?;
                self.compute(op, inst.flags, &operands, inst.ty)?
            }
        };
        self.name(&parts, inst.name, first_new);
        self.values[id] = Some(parts);
        Ok(())
    }

    /// llc drops a dead call of math, so that needs no library. Zeros stand for its result.
    fn drop_if_dead(&mut self, id: InstId, inst: &Instruction, refusal: String) -> Emitted<()> {
        let (module, function, chip) = (self.module, self.function, self.context.features.chip);
        let is_needed = self.needed.get_or_insert_with(|| needed(module, function, chip)).contains(id);
        match self.context.shape(inst.ty) {
            Ok(shape) if !is_needed => {
                self.values[id] = Some(shape.parts.iter().map(|&it| Val::of_bits(it, 0)).collect())
            }
            _ => return Err(refusal),
        }
        Ok(())
    }

    fn name(&mut self, parts: &[Val], name: Option<Name>, first_new: u32) {
        if let Some(Name::Text(name)) = name {
            self.code.registers.name(parts, &self.module.symbols.text(name), first_new);
        }
    }

    fn fresh(&mut self, ty: TypeId) -> Emitted<Vec<Val>> {
        Ok(self.context.shape(ty)?.parts.iter().map(|&part| self.code.registers.fresh(part)).collect())
    }

    fn parts(&mut self, operand: &Operand) -> Emitted<Vec<Val>> {
        match operand.value {
            Value::Parameter(position) => Ok(self.parameters[position as usize].clone()),
            Value::Inst(id) => self.values[id].clone().ok_or_else(|| ALREADY_REFUSED.into()),
            Value::Const(constant) => self.constant(constant),
            Value::Metadata(_) | Value::LocalMetadata(_) => Ok(Vec::new()),
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> Emitted<Vec<Typed>> {
        operands.iter().map(|operand| Ok(Typed { ty: operand.ty, parts: self.parts(operand)? })).collect()
    }

    /// A pointer, or a number of at most 64 bits.
    fn single(&mut self, operand: &Operand) -> Emitted<Val> {
        match self.parts(operand)?[..] {
            [only] => Ok(only),
            _ => Err(alloc::format!("this use of `{}`", self.module.show(operand.ty))),
        }
    }

    fn space_of(&self, ty: TypeId) -> u32 {
        self.module.types.address_space(self.module.types.scalar(ty)).unwrap_or(0)
    }
}
