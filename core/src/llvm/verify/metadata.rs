//! Attachments that promise something about an instruction, and module flags.

use super::{Verifier, require};
use crate::diagnostic::Span;
use crate::llvm::ir::*;
use crate::llvm::typing::Checked;
use hashbrown::HashSet;

/// The behaviour of a module flag that may share its key with others.
const REQUIRE: u128 = 3;

impl Verifier<'_> {
    pub(super) fn check_attachment(&self, inst: &Instruction, attachment: &Attachment) -> Checked {
        let (module, types) = (self.module, &self.module.types);
        let kind = &module.symbols[attachment.kind];
        let Some(members) = Some(attachment.node).filter(|_| kind != b"dbg").and_then(|node| module.tuple(node)) else {
            return Ok(());
        };
        let (is_load, is_call) = (matches!(inst.op, Op::Load(_)), inst.call().is_some());
        let is_atomic = matches!(inst.op, Op::AtomicRmw(..) | Op::CmpXchg { .. });
        let touches_memory = is_load || is_call || is_atomic || matches!(inst.op, Op::Store(_) | Op::VaArg);
        let loads_pointer = is_load && types.is_pointer(inst.ty);
        let one = |ty: TypeId| match members {
            [only] => module.metadata_constant(*only).filter(|&constant| module.constants[constant].ty == ty),
            _ => None,
        };
        let one_i64 = || one(TypeId::I64).and_then(|constant| module.as_unsigned(Value::Const(constant)));
        let (holds, what) = match kind {
            b"range" => (
                (is_load || is_call) && self.are_ranges(members, types.scalar(inst.ty)),
                "goes on a load or a call, and holds rising pairs of integers of the result's type",
            ),
            b"noalias.addrspace" => (
                touches_memory && self.are_ranges(members, TypeId::I32),
                "goes on a memory access, and holds rising pairs of `i32`",
            ),
            b"nonnull" => (loads_pointer && members.is_empty(), "goes on the load of a pointer, and is empty"),
            b"align" => (
                loads_pointer && one_i64().is_some_and(u128::is_power_of_two),
                "goes on the load of a pointer, and holds one `i64` power of two",
            ),
            b"dereferenceable" | b"dereferenceable_or_null" => (
                (loads_pointer || inst.op == Op::Cast(CastOp::IntToPtr)) && one_i64().is_some(),
                "goes on a load or an `inttoptr` that gives a pointer, and holds one `i64`",
            ),
            b"fpmath" => (
                types.takes_fast_math(inst.ty) && members.len() == 1,
                "goes on a floating-point result, and holds one `float`",
            ),
            b"invariant.group" => (is_load || matches!(inst.op, Op::Store(_)), "goes on a load or a store"),
            b"tbaa" => (touches_memory && !members.is_empty(), "goes on a memory access, and is not empty"),
            b"prof" => (
                self.are_fitting_weights(inst, members),
                "holds one `i32` weight for each way that the instruction can go",
            ),
            _ => return Ok(()),
        };
        require!(
            holds || inst.ty == TypeId::UNKNOWN,
            METADATA,
            inst.span,
            "`!{}` {what}",
            module.symbols.text(attachment.kind)
        );
        Ok(())
    }

    fn are_ranges(&self, bounds: &[MetadataId], ty: TypeId) -> bool {
        let module = self.module;
        let bound =
            |&id: &MetadataId| module.metadata_constant(id).filter(|&constant| module.constants[constant].ty == ty);
        let starts = bounds.iter().step_by(2).filter_map(|start| module.as_signed(Value::Const(bound(start)?)));
        let is_pair = |pair: &[MetadataId]| {
            pair.len() == 2 && bound(&pair[0]).zip(bound(&pair[1])).is_some_and(|(low, high)| low != high)
        };
        module.types.is_int(ty)
            && !bounds.is_empty()
            && bounds.chunks(2).all(is_pair)
            && starts.is_sorted_by(|a, b| a < b)
    }

    fn are_fitting_weights(&self, inst: &Instruction, members: &[MetadataId]) -> bool {
        let module = self.module;
        if members.first().and_then(|&kind| module.metadata_string(kind)) != Some(b"branch_weights") {
            return !members.is_empty();
        }
        let weights = members.iter().filter(|&&member| module.metadata_string(member).is_none()).count();
        match &inst.op {
            Op::Br | Op::Switch | Op::IndirectBr => weights == inst.blocks.len(),
            Op::Select => weights == 2,
            Op::Call(call) if call.kind == CallKind::CallBr => weights == inst.blocks.len(),
            Op::Call(_) => (1..=inst.blocks.len().max(1)).contains(&weights),
            _ => false,
        }
    }

    pub(super) fn check_named_metadata(&self, name: Symbol, nodes: &[MetadataId], span: Span) -> Checked {
        let module = self.module;
        let tuples = nodes.iter().filter_map(|&node| module.tuple(node));
        match &module.symbols[name] {
            b"llvm.ident" | b"llvm.commandline" => {
                let is_text =
                    |members: &[MetadataId]| matches!(members, [only] if module.metadata_string(*only).is_some());
                require!(tuples.clone().all(is_text), METADATA, span, "each of these nodes holds one string");
            }
            b"llvm.module.flags" => {
                let mut keys = HashSet::new();
                for flag in tuples {
                    let behaviour = flag
                        .first()
                        .and_then(|&first| module.as_unsigned(Value::Const(module.metadata_constant(first)?)));
                    let key = flag.get(1).and_then(|&key| module.metadata_string(key));
                    let is_flag = flag.len() == 3 && key.is_some() && matches!(behaviour, Some(1..=8));
                    require!(is_flag, METADATA, span, "a module flag is a behaviour from 1 to 8, a string and a value");
                    require!(
                        behaviour == Some(REQUIRE) || keys.insert(key),
                        METADATA,
                        span,
                        "two module flags have the same key"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }
}
