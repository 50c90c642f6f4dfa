//! The ops of the `llvm` dialect that are one instruction each.

use super::{Made, Refusal, Translator, needed, refuse};
use crate::ir::{Attr, Elements, Operation, TypeId};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use warplens_llvm::ir::{
    self as llvm, Access, Align, BinaryOp, BlockId, CastOp, ConstantKind, Flags, Op, Ordering, Value,
};

/// Among the constant indices of `llvm.getelementptr`, one that an operand gives.
const GIVEN_INDEX: i64 = i32::MIN as i64;

/// The attributes that are there or not, each of which is one flag.
const UNIT_FLAGS: [(&str, Flags); 7] = [
    ("isExact", Flags::EXACT),
    ("isDisjoint", Flags::DISJOINT),
    ("nonNeg", Flags::NNEG),
    ("volatile_", Flags::VOLATILE),
    ("weak", Flags::WEAK),
    ("inalloca", Flags::INALLOCA),
    ("cleanup", Flags::CLEANUP),
];

impl Translator<'_> {
    /// `targets` are those of the block's terminator.
    pub(super) fn instruction(&mut self, op: &Operation, targets: &[BlockId]) -> Made<()> {
        let made = match op.kind().split_once('.') {
            Some(("nvvm", name)) => self.nvvm(op, name)?,
            Some((_, "call" | "invoke")) => self.call(op, targets)?,
            Some((_, "call_intrinsic")) => self.call_intrinsic(op)?,
            Some((_, "inline_asm")) => self.assembly(op)?,
            Some((_, name)) if name.starts_with("intr.dbg.") || name.ends_with("noalias.scope.decl") => return Ok(()),
            Some((_, name)) if name.starts_with("intr.") => self.intrinsic_op(op, &name["intr.".len()..])?,
            Some((_, name)) if op.has_trait("terminator") => return self.terminator(op, name, targets),
            Some((_, name)) => self.plain(op, name)?,
            None => return Err(Refusal(None)),
        };
        match op.results.first() {
            Some(&result) => self.define(result, made),
            None => self.builder.leave_unnamed(made),
        }
        Ok(())
    }

    /// `void` if it has none.
    pub(super) fn result_type(&self, op: &Operation) -> TypeId {
        op.results.first().map_or(TypeId::VOID, |&result| self.module[result].ty)
    }

    fn terminator(&mut self, op: &Operation, name: &str, targets: &[BlockId]) -> Made<()> {
        let first = op.operands.first().map(|first| self.value(first.value)).transpose()?;
        match (name, first, targets) {
            ("return", value, []) => self.builder.terminate(Op::Ret, value.as_slice(), targets),
            ("unreachable", _, []) => self.builder.terminate(Op::Unreachable, &[], targets),
            ("resume", Some(value), []) => self.builder.terminate(Op::Resume, &[value], targets),
            ("br", _, &[target]) => self.builder.jump(target),
            ("cond_br", Some(condition), [_, _]) => self.builder.terminate(Op::Br, &[condition], targets),
            ("switch", Some(value), [_default, others @ ..]) => {
                let module = self.module;
                let cases = match module.attribute(op, "case_values").map(|cases| &module[cases]) {
                    Some(Attr::Elements(Elements::Dense(cases), _)) => &cases[..],
                    _ => &[],
                };
                if cases.len() != others.len() {
                    return Err(Refusal::of_this_form());
                }
                let mut operands = Vec::from([value]);
                for &case in cases {
                    operands.push(Value::Const(self.literal(case, module.type_of(op.operands[0]))?));
                }
                self.builder.terminate(Op::Switch, &operands, targets);
            }
            _ => return Err(Refusal(None)),
        }
        Ok(())
    }

    fn plain(&mut self, op: &Operation, name: &str) -> Made<Value> {
        let mut operands = self.values(&op.operands)?;
        let result = self.ty(self.result_type(op))?;
        // MLIR puts `_` before the cases that would be keywords in C++.
        let case = |attribute| self.word(op, attribute).trim_start_matches('_');
        let instruction = match (name, &operands[..]) {
            ("icmp", [_, _]) => Op::ICmp(needed(llvm::IntPredicate::from_keyword(case("predicate")))?),
            ("fcmp", [_, _]) => Op::FCmp(needed(llvm::FloatPredicate::from_keyword(case("predicate")))?),
            ("fneg", [_]) => Op::FNeg,
            ("freeze", [_]) => Op::Freeze,
            ("select", [_, _, _]) => Op::Select,
            ("extractelement", [_, _]) => Op::ExtractElement,
            ("insertelement", [_, _, _]) => Op::InsertElement,
            ("extractvalue", [_]) => Op::ExtractValue(self.position(op)?),
            ("insertvalue", [_, _]) => Op::InsertValue(self.position(op)?),
            ("shufflevector", [_, _]) => {
                operands.push(self.shuffle_mask(op, result)?);
                Op::ShuffleVector
            }
            ("getelementptr", _) => {
                let source;
                (source, operands) = self.address_parts(op, &operands)?;
                Op::GetElementPtr(source)
            }
            ("alloca", &[count]) => {
                if self.builder.module.as_unsigned(count) == Some(1) {
                    operands.clear();
                }
                let allocated = self.ty(needed(self.module.type_attribute(op, "elem_type"))?)?;
                Op::Alloca { allocated, align: self.alignment(op)? }
            }
            ("load", [_]) => Op::Load(self.access(op, "ordering")?),
            ("store", [_, _]) => Op::Store(self.access(op, "ordering")?),
            ("fence", []) => Op::Fence(self.atomic_access(op, "ordering")?),
            ("atomicrmw", [_, _]) => {
                Op::AtomicRmw(needed(llvm::RmwOp::from_keyword(case("bin_op")))?, self.atomic_access(op, "ordering")?)
            }
            ("cmpxchg", [_, _, _]) => {
                let on_failure = needed(Ordering::from_keyword(case("failure_ordering")))?;
                Op::CmpXchg { access: self.atomic_access(op, "success_ordering")?, on_failure }
            }
            ("va_arg", [_]) => Op::VaArg,
            ("landingpad", clauses) => Op::LandingPad(clauses.iter().map(|&it| self.clause(it)).collect::<Made<_>>()?),
            (_, [_, _]) => Op::Binary(BinaryOp::from_keyword(name).ok_or(Refusal(None))?),
            (_, [_]) => Op::Cast(CastOp::from_keyword(name).ok_or(Refusal(None))?),
            _ => return Err(Refusal(None)),
        };
        let made = self.builder.insert(instruction, result, &operands, &[]);
        self.builder.add_flags(made, self.flags(op));
        Ok(made)
    }

    fn position(&self, op: &Operation) -> Made<Box<[u32]>> {
        needed(self.module.dense_array(op, "position"))?.iter().map(|&index| needed(index.try_into().ok())).collect()
    }

    fn shuffle_mask(&mut self, op: &Operation, result: llvm::TypeId) -> Made<Value> {
        let (picks, built) = (needed(self.module.dense_array(op, "mask"))?, &mut self.builder.module);
        let lanes = needed(built.types.lanes(result))?;
        let ty = built.types.with_lanes(llvm::TypeId::I32, Some(lanes));
        if lanes.scalable {
            return Ok(Value::Const(built.zero(ty)));
        }
        let poison = built.constant(llvm::TypeId::I32, ConstantKind::Poison);
        let lane = |&pick: &i64| if pick < 0 { poison } else { built.int_constant(llvm::TypeId::I32, pick.into()) };
        let picks = picks.iter().map(lane).collect();
        Ok(Value::Const(built.constant(ty, ConstantKind::Aggregate(picks))))
    }

    /// What an operand of `llvm.landingpad` is: an array filters, and any other constant is caught.
    fn clause(&self, operand: Value) -> Made<llvm::Clause> {
        needed(self.builder.module.as_constant(operand))?;
        match self.builder.module.types[self.builder.type_of(operand)] {
            llvm::Type::Array { .. } => Ok(llvm::Clause::Filter),
            _ => Ok(llvm::Clause::Catch),
        }
    }

    pub(super) fn alignment(&self, op: &Operation) -> Made<Option<Align>> {
        let Some(bytes @ 1..) = self.module.integer(op, "alignment") else { return Ok(None) };
        match u64::try_from(bytes).ok().and_then(Align::checked) {
            Some(align) => Ok(Some(align)),
            None => refuse(format!("an alignment of {bytes} bytes")),
        }
    }

    /// `ordering` is the name of the attribute that holds it.
    fn access(&mut self, op: &Operation, ordering: &str) -> Made<Access> {
        let scope = self.string(op, "syncscope").map(|scope| self.builder.module.symbols.intern(scope));
        Ok(Access { align: self.alignment(op)?, ordering: Ordering::from_keyword(self.word(op, ordering)), scope })
    }

    fn atomic_access(&mut self, op: &Operation, ordering: &str) -> Made<Access> {
        let access = self.access(op, ordering)?;
        needed(access.ordering.is_some().then_some(access))
    }

    pub(super) fn unit_flags(&self, op: &Operation, table: &[(&str, Flags)]) -> Flags {
        table.iter().filter(|(attribute, _)| self.has(op, attribute)).map(|&(_, flag)| flag).collect()
    }

    pub(super) fn flags(&self, op: &Operation) -> Flags {
        if op.attributes.is_empty() {
            return Flags::empty();
        }
        let (module, mut flags) = (self.module, self.unit_flags(op, &UNIT_FLAGS));
        let [overflow, no_wrap] = ["overflowFlags", "noWrapFlags"].map(|name| module.integer(op, name).unwrap_or(0));
        flags.set(Flags::NSW, overflow & 1 != 0);
        flags.set(Flags::NUW, overflow & 2 != 0 || no_wrap & 4 != 0);
        // `inbounds` implies `nusw`, and has its bit too.
        flags.set(Flags::NUSW, no_wrap & 3 == 2);
        flags.set(Flags::INBOUNDS, no_wrap & 3 == 3);
        // Fast-math flags are kept only where LLVM IR has a place for them.
        if (op.kind() == "llvm.fcmp" || module.types.is_llvm_float(module.types.scalar(self.result_type(op))))
            && let Some((cases, bits)) = module.attribute(op, "fastmathFlags").and_then(|it| module.attrs.case(it))
        {
            flags.extend(cases.keywords(bits).into_iter().flatten().filter_map(Flags::from_keyword));
        }
        flags
    }

    /// The element type of an `llvm.getelementptr`, and its base with all indices, given the values of its operands.
    pub(super) fn address_parts(&mut self, op: &Operation, operands: &[Value]) -> Made<(llvm::TypeId, Vec<Value>)> {
        let source = self.ty(needed(self.module.type_attribute(op, "elem_type"))?)?;
        let mut given = operands.iter().copied();
        let mut parts = Vec::from([needed(given.next())?]);
        for &index in needed(self.module.dense_array(op, "rawConstantIndices"))? {
            parts.push(match index {
                GIVEN_INDEX => needed(given.next())?,
                _ => self.builder.int(llvm::TypeId::I32, index.into()),
            });
        }
        Ok((source, parts))
    }
}
