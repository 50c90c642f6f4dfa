//! Atomics, casts, loads and stores, by the address spaces that they name.

use super::suffix;
use crate::llvm::ir::*;
use crate::target::{Operations, Support, memory, table};
use alloc::format;
use alloc::string::String;

pub(super) fn require(operations: &mut dyn Operations, module: &Module, inst: &Instruction) {
    let Some(Form { key, simplest, shown, space }) = form(module, inst) else { return };
    let is_refused = |key: &str| table::memory(key) == Some(Support::NOWHERE);
    match table::memory(&key) {
        _ if is_refused(&simplest) => operations.refuse(inst.span, &shown, memory::why_refused(space)),
        Some(Support::NOWHERE) => {
            operations.refuse(inst.span, &shown, "since llc or ptxas refuses this form for all of them")
        }
        support => operations.require(inst.span, &shown, support.as_ref()),
    }
}

struct Form {
    key: String,
    /// The key of the same instruction on `i32`. If no chip takes that, the address space is to blame.
    simplest: String,
    shown: String,
    space: u32,
}

/// Absent for other instructions, for ill-typed ones, and for plain access to the spaces that every chip has.
fn form(module: &Module, inst: &Instruction) -> Option<Form> {
    let (types, keyword) = (&module.types, inst.op.keyword());
    let space_of = |index: usize| types.address_space(types.scalar(inst.operands[index].ty));
    let atomic = |op: &str, simplest: &str| {
        let (space, ty) = (space_of(0)?, Some(inst.operands[1].ty).filter(|&ty| ty != TypeId::UNKNOWN)?);
        let key = format!("{op}.{}.p{space}", suffix(types, ty).unwrap_or_default());
        let shown = format!("{} {} in addrspace({space})", op.replace('.', " "), module.show(ty));
        Some(Form { key, simplest: format!("{simplest}.i32.p{space}"), shown, space })
    };
    let plain = |key: String, shown, space| Some(Form { simplest: key.clone(), key, shown, space });
    match inst.op {
        Op::AtomicRmw(op, _) => atomic(&format!("atomicrmw.{}", op.keyword()), "atomicrmw.add"),
        Op::CmpXchg { .. } => atomic(keyword, keyword),
        Op::Load(_) | Op::Store(_) => {
            let space = space_of(inst.operands.len() - 1)
                .filter(|space| ![memory::GENERIC, memory::GLOBAL, memory::SHARED].contains(space))?;
            plain(format!("{keyword}.p{space}"), format!("{keyword} in addrspace({space})"), space)
        }
        Op::Cast(CastOp::AddrSpaceCast) => {
            let (from, to) =
                (space_of(0)?, types.address_space(types.scalar(inst.ty)).filter(|&to| Some(to) != space_of(0))?);
            plain(
                format!("{keyword}.p{from}.p{to}"),
                format!("{keyword} from addrspace({from}) to addrspace({to})"),
                from.max(to),
            )
        }
        _ => None,
    }
}
