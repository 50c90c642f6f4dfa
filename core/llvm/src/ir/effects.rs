//! What an instruction does besides giving its result.

use super::{Attr, Instruction, Module, Op, Tail};

impl Module {
    /// Whether it does nothing but give its result. A convergent call also affects other threads.
    pub fn is_removable(&self, inst: &Instruction) -> bool {
        if inst.op.is_terminator() || inst.op.is_exception_pad() || self.is_debug_info(inst) {
            return false;
        }
        match &inst.op {
            Op::Load(_) => inst.is_simple_access(),
            Op::Store(_) | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => false,
            Op::Call(call) if !call.bundles.is_empty() || call.tail == Some(Tail::Must) || self.is_convergent(inst) => {
                false
            }
            Op::Call(_) => self.called_intrinsic(inst).is_some_and(|called| match (called.name, inst.arguments()) {
                ("assume", [condition]) => self.as_unsigned(condition.value) == Some(1),
                _ => !called.has_side_effects(),
            }),
            _ => true,
        }
    }

    /// Whether it is a call that must keep the threads that it has.
    pub fn is_convergent(&self, inst: &Instruction) -> bool {
        let Some(call) = inst.call() else { return false };
        match self.called_intrinsic(inst) {
            // An intrinsic has its own attributes, whatever its declaration says.
            Some(called) => called.is_convergent() || self.has_attribute(call.attrs, Attr::Convergent),
            None => self.call_has_attribute(inst, Attr::Convergent),
        }
    }
}
