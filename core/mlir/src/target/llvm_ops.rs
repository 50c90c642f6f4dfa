//! The ops that stand for LLVM's own instructions: calls of intrinsics, inline assembly, and uses of memory.

use super::lowering::View;
use super::math::{self, Liveness};
use crate::ir::{Attr, Operand, Type, TypeId};
use crate::lower::missing_placeholder;
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use warplens_analysis::chips::{self, Call, Obstacle};
use warplens_base::diagnostic::Span;
use warplens_gpu::target::access::{self, Access, Kind};
use warplens_gpu::target::memory::GENERIC;
use warplens_gpu::target::{Operations, assembly};
use warplens_llvm::intrinsics::Intrinsic;

/// Whether the op is one of these.
pub(crate) fn require(operations: &mut dyn Operations, op: View, text: &str, liveness: &mut Liveness) -> bool {
    let kind = op.op.kind();
    if let Some((written, obstacle)) = math_obstacle(op) {
        if !liveness.is_dead(op) {
            obstacle.tell(operations, op.op.name_span, &written);
        }
        return true;
    }
    match kind {
        "llvm.inline_asm" | "nvvm.inline_ptx" => {
            let assembly = string(op, "asm_string").or_else(|| string(op, "ptxCode")).unwrap_or_default();
            let whole = op.op.name_span.to(op.op.span);
            assembly::require(operations, &assembly::mentions(&assembly), whole, text);
            let missing = match string(op, "constraints") {
                Some(constraints) => assembly::missing_operand(&assembly, assembly::operand_count(&constraints)),
                None => missing_placeholder(op, &assembly),
            };
            missing.iter().for_each(|name| assembly::refuse_operand(operations, name, whole, text));
        }
        "llvm.call_intrinsic" | "llvm.call" | "func.call" => _ = require_call(operations, op),
        _ if kind.starts_with("llvm.") => _ = require_access(operations, op, op.op.span),
        _ => return false,
    }
    true
}

/// With the name that the text has for it.
fn math_obstacle(op: View<'_>) -> Option<(Cow<'_, str>, Obstacle)> {
    let kind = op.op.kind();
    if let "llvm.call_intrinsic" | "llvm.call" | "func.call" = kind {
        let name = string(op, "intrin").or_else(|| string(op, "callee"))?;
        let obstacle = math::of_call(op, Intrinsic::named(name.strip_prefix("llvm.")?)?.name)?;
        return Some((name, obstacle));
    }
    let obstacle = match kind.strip_prefix("llvm.")?.strip_prefix("intr.") {
        Some(name) => math::of_call(op, name),
        None => math::of_instruction(op),
    };
    Some((kind.into(), obstacle?))
}

fn string<'a>(op: View<'a>, name: &str) -> Option<Cow<'a, str>> {
    match &op.module[op.module.attribute(op.op, name)?] {
        Attr::String(text, _) => Some(op.module.text(*text)),
        Attr::SymbolRef(path) => Some(op.module.text(*path.last()?)),
        _ => None,
    }
}

fn require_call(operations: &mut dyn Operations, op: View) -> Option<()> {
    let name = string(op, "intrin").or_else(|| string(op, "callee"))?;
    let Some(intrinsic) = Intrinsic::named(name.strip_prefix("llvm.")?) else {
        if !name.starts_with("llvm.nvvm.") {
            return None;
        }
        operations.require(op.op.span, &name, None);
        return Some(());
    };
    if let Some(owner) = chips::other_owner(intrinsic) {
        operations.refuse(op.op.span, &name, &format!("which belongs to `{owner}`"));
    } else if intrinsic.name.starts_with("nvvm.") {
        let first = op.op.operands.first().and_then(|&first| suffix(op, op.module.type_of(first)));
        let call = Call { name: &name, intrinsic, first, result: op.result_type().and_then(|ty| suffix(op, ty)) };
        let support = call.support(|position| op.op.operands.get(position).map_or(Some(0), |&each| constant(op, each)));
        // What is left of the old names becomes plain instructions.
        if support.is_some() || !intrinsic.has_old_name {
            operations.require(op.op.span, &name, support.as_ref());
        }
    }
    Some(())
}

fn constant(View { module, .. }: View, operand: Operand) -> Option<u128> {
    let source = &module[module.defining_op(operand.value)?];
    match source.kind() {
        "llvm.mlir.zero" => Some(0),
        "llvm.mlir.constant" | "arith.constant" => module.integer(source, "value")?.try_into().ok(),
        _ => None,
    }
}

/// Nothing is asked of other ops, and of ill-typed ones.
fn require_access(operations: &mut dyn Operations, op: View, span: Span) -> Option<()> {
    let (kind, space, ty) = match op.op.kind() {
        "llvm.atomicrmw" => {
            (Kind::ReadModifyWrite(op.keyword("bin_op")?.trim_start_matches('_')), op.space("ptr")?, op.type_of("val")?)
        }
        "llvm.cmpxchg" => {
            (Kind::CompareExchange(op.keyword("failure_ordering")?), op.space("ptr")?, op.type_of("val")?)
        }
        "llvm.load" => (Kind::Load, op.space("addr")?, op.result_type()?),
        "llvm.store" => (Kind::Store, op.space("addr")?, op.type_of("value")?),
        "llvm.fence" => (Kind::Fence, GENERIC, TypeId::VOID),
        "llvm.addrspacecast" => (Kind::Cast(op.space_of(op.result_type()?)?), op.space("arg")?, TypeId::VOID),
        _ => return None,
    };
    let ordering =
        op.keyword("ordering").or_else(|| op.keyword("success_ordering")).filter(|&each| each != "not_atomic");
    if op.module.types.is_opaque(ty) || access::is_on_every_chip(kind, space, ordering) {
        return None;
    }
    let (suffix, type_name) = (suffix(op, ty).unwrap_or_default(), op.module.show_type(ty));
    let scope = string(op, "syncscope").unwrap_or_default();
    Access { kind, space, suffix, type_name, ordering, scope: &scope }.require(operations, span);
    Some(())
}

/// How a type is spelled in the name of an overload.
fn suffix(op: View, ty: TypeId) -> Option<String> {
    let types = &op.module.types;
    let element = match types[types.scalar(ty)] {
        Type::Pointer(space) => format!("p{space}"),
        Type::Integer(width, _) => format!("i{width}"),
        Type::Float(kind) => kind.keyword.into(),
        _ => return None,
    };
    match types.shape(ty) {
        None => Some(element),
        Some([lanes]) if !types.is_scalable(ty) => Some(format!("v{lanes}{element}")),
        Some(_) => None,
    }
}
