//! LLVM's own intrinsics.

use super::{Emitter, Typed};
use crate::Emitted;
use crate::code::{Content, LOCAL, Number, Range, Val, put};
use alloc::format;
use alloc::vec::Vec;
use warplens_gpu::GpuOp;
use warplens_llvm::ir::*;

/// They only tell the optimizer something. Tokens do too: ptxas decides where threads meet.
#[rustfmt::skip]
const HINTS: &[&str] = &[
    "lifetime.start", "lifetime.end", "assume", "donothing", "sideeffect", "experimental.noalias.scope.decl", "va_end",
    "invariant.start", "invariant.end", "var.annotation", "prefetch", "pseudoprobe", "fake.use", "codeview.annotation",
    "experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop",
];
#[rustfmt::skip]
const IDENTITIES: &[&str] = &[
    "expect", "expect.with.probability", "ssa.copy", "launder.invariant.group", "strip.invariant.group", "annotation",
    "ptr.annotation", "arithmetic.fence",
];

impl Emitter<'_, '_> {
    /// Absent if it is none that can be emitted.
    pub(super) fn intrinsic(&mut self, inst: &Instruction, op: Option<GpuOp>) -> Emitted<Option<Vec<Val>>> {
        let Some(intrinsic) = self.module.called_intrinsic(inst) else { return Ok(None) };
        let (name, shape) = (intrinsic.name, self.context.shape(inst.ty)?);
        let constant = |value| Ok(Some(shape.parts.iter().map(|&part| Val::of_bits(part, value)).collect()));
        match name {
            _ if HINTS.contains(&name) => return constant(0),
            _ if IDENTITIES.contains(&name) => {
                return inst.arguments().first().map(|first| self.parts(first)).transpose();
            }
            "is.constant" => return constant(0),
            "objectsize" => {
                let wants_least =
                    inst.arguments().get(1).and_then(|flag| self.module.as_unsigned(flag.value)) == Some(1);
                return constant(if wants_least { 0 } else { u64::MAX });
            }
            _ => {}
        }
        if let Some(masked) = MaskedAccess::of(name, inst.arguments()) {
            return self.masked(inst, &masked).map(Some);
        }
        let arguments = self.operands(inst.arguments())?;
        if name.starts_with("nvvm.") {
            return self.nvvm(inst, intrinsic, op, &arguments);
        }
        match self.with_effect(inst, name, &arguments)? {
            None if shape.parts.is_empty() => Ok(None),
            None => self.pure(name, inst.flags, &arguments, inst.ty).map(Some),
            done => Ok(done),
        }
    }

    fn with_effect(&mut self, inst: &Instruction, name: &str, arguments: &[Typed]) -> Emitted<Option<Vec<Val>>> {
        let firsts: Vec<Val> = arguments.iter().filter_map(|argument| argument.parts.first().copied()).collect();
        match (name.trim_end_matches(".inline"), &firsts[..]) {
            ("trap", []) | ("ubsantrap", [_]) => put!(self.code, "trap;"),
            ("debugtrap", []) => put!(self.code, "brkpt;"),
            ("readcyclecounter" | "readsteadycounter", []) => {
                let (time, clock) = (
                    self.code.registers.fresh(Scalar::Int(64)),
                    if name.contains("cycle") { "clock64" } else { "globaltimer" },
                );
                put!(self.code, "mov.u64 {time}, %{clock};");
                return Ok(Some([time].into()));
            }
            (kind @ ("memcpy" | "memmove" | "memset"), &[_, second, length, .., is_volatile]) => {
                let range = |position: usize| {
                    let (space, align) = (self.space_of(arguments[position].ty), self.alignment_of(inst, position));
                    Range { pointer: firsts[position], space, align, is_volatile: is_volatile.constant() != Some(0) }
                };
                let content = match kind {
                    "memset" => Content::Byte(second),
                    _ => Content::Copy { source: range(1), may_overlap: kind == "memmove" },
                };
                let to = range(0);
                self.code.transfer(to, content, length)?;
            }
            ("stacksave" | "stackrestore", _) => {
                self.context.features.require(52, 73, "a stack that grows")?;
                if let [saved] = arguments {
                    let top = self.code.cast_space(saved.parts[0], self.space_of(saved.ty), LOCAL, 64)?;
                    let top = self.code.in_register(top);
                    put!(self.code, "stackrestore.u64 {top};");
                } else {
                    let (top, width) =
                        (self.code.registers.fresh(Scalar::Int(64)), self.context.shape(inst.ty)?.parts[0].bits());
                    put!(self.code, "stacksave.u64 {top};");
                    return Ok(Some([self.code.cast_space(top, LOCAL, self.space_of(inst.ty), width)?].into()));
                }
            }
            ("va_start", &[list]) => {
                let list = self.code.place(list, self.space_of(arguments[0].ty), 8, false)?;
                let further = self.parameters.get(self.function.parameters.len()).ok_or("`va_start` here")?[0];
                self.code.store_one(&list, further);
            }
            ("va_copy", &[to, from]) => {
                let space = self.space_of(arguments[0].ty);
                let (to, from) = (self.code.place(to, space, 8, false)?, self.code.place(from, space, 8, false)?);
                self.code.copy_bytes(&to, &from, 8);
            }
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    }

    pub(super) fn pure(&mut self, name: &str, flags: Flags, arguments: &[Typed], ty: TypeId) -> Emitted<Vec<Val>> {
        if let Some((kind, (vector, start))) =
            name.split_once("vector.reduce.").map(|(_, kind)| kind).zip(arguments.split_last())
        {
            let kind = match kind {
                "fmin" | "fmax" => format!("{}num", &kind[1..]),
                "fminimum" | "fmaximum" => kind[1..].into(),
                _ => kind.into(),
            };
            let mut lanes = start.iter().map(|start| &start.parts[..]).chain(self.lanes(vector));
            let first: Number = lanes.next().unwrap_or_default().into();
            let step = |total: Number, lane: &[Val]| match BinaryOp::from_keyword(&kind) {
                Some(op) => Ok(self.code.arithmetic(op, &total, lane)),
                None => self.on_numbers(&kind, flags, &[&total, lane], &[lane[0].ty]),
            };
            return lanes.try_fold(first, step).map(Number::into_vec);
        }
        self.each_lane(arguments, ty, &|emitter, lanes, result| emitter.on_numbers(name, flags, lanes, result))
    }

    fn on_numbers(&mut self, name: &str, flags: Flags, lanes: &[&[Val]], result: &[Scalar]) -> Emitted<Number> {
        let (code, numbers) = (&mut self.code, lanes.concat());
        let has_one_each =
            numbers.len() == lanes.len() && result.len() == 1 + usize::from(name.ends_with(".with.overflow"));
        let (first, width) = match (numbers.first(), result.first()) {
            (Some(&first), Some(ty)) if has_one_each => (first, ty.bits()),
            _ => return Err(format!("`@llvm.{name}` of this type")),
        };
        let one = match name {
            "fptosi.sat" | "fptoui.sat" => Some(code.float_to_integer(first, width, name.contains("si"), true)),
            "lrint" | "llrint" | "lround" | "llround" => {
                let whole = code.float_intrinsic(name.trim_start_matches('l'), &numbers, false);
                whole.map(|whole| code.float_to_integer(whole, width, true, false))
            }
            "convert.to.fp16" => Some(code.convert_float(first, Scalar::Half).as_int()),
            "convert.from.fp16" => Some(code.convert_float(first.retyped(Scalar::Half), result[0])),
            "ptrmask" if numbers[1].width() == width => Some(code.binary(BinaryOp::And, first, numbers[1])),
            _ if first.ty.is_float() => {
                let exact = code.math_of_constants(name, &numbers, flags);
                exact.or_else(|| code.float_intrinsic(name, &numbers, flags.contains(Flags::AFN)))
            }
            _ => return code.integer_intrinsic(name, &numbers, width).ok_or_else(|| format!("`@llvm.{name}`")),
        };
        Ok([one.ok_or_else(|| format!("`@llvm.{name}`, which needs a function of libdevice"))?].into_iter().collect())
    }
}
