//! Calls: of functions, of the library, and of the intrinsics that belong to no one target.

use super::{Compiled, Compiler, arithmetic, element};
use crate::code::*;
use crate::library::{Pure, Scalar};
use crate::machine::external;
use alloc::format;
use alloc::vec::Vec;
use warplens_base::diagnostic::shortened;
use warplens_gpu::openacc::{self, Entry, WaitRoutine};
use warplens_llvm::gpu_op::gpu_op;
use warplens_llvm::ir::{BinaryOp, GlobalKind, Instruction, MaskedAccess, Operand};

/// They only inform the optimizer.
const HINTS: [&str; 12] = [
    "lifetime.",
    "invariant.start",
    "invariant.end",
    "experimental.noalias.scope.decl",
    "donothing",
    "sideeffect",
    "prefetch",
    "var.annotation",
    "pseudoprobe",
    "fake.use",
    "stacksave",
    "stackrestore",
];
/// They give their first argument.
const IDENTITIES: [&str; 7] = [
    "expect",
    "ssa.copy",
    "launder.invariant.group",
    "strip.invariant.group",
    "ptr.annotation",
    "annotation",
    "arithmetic.fence",
];

impl Compiler<'_> {
    pub(super) fn call(&mut self, inst: &Instruction, to: Register, is_result_used: bool) -> Compiled {
        let module = self.module;
        if let Some(assembly) = module.inline_asm(inst) {
            return self.assembly(assembly, inst, to);
        }
        let declared = module.callee(inst).filter(|&global| {
            !matches!(module.globals[global].kind, GlobalKind::Alias(_) | GlobalKind::Variable(_))
                && !module.function(global).is_some_and(|function| function.is_definition())
        });
        let Some(callee) = declared else {
            let fixed =
                inst.call().and_then(|call| module.types.signature(call.signature)).map(|it| it.parameters.len());
            let arguments = &inst.arguments()[..fixed.unwrap_or(0).min(inst.arguments().len())];
            let (callee, from) = (self.register(&inst.operands[0])?, self.all_registers(arguments)?.into());
            let results = self.leaves(inst.ty)?.len() as u32;
            self.emit(Kind::Call { callee, from, to, results });
            return Ok(());
        };
        let declared = &module.globals[callee];
        let name = module.name(declared.name);
        if self.program.is_main && declared.intrinsic.is_none() && name != "__assert_fail" {
            return self.call_from_main(&name, inst, to);
        } else if self.program.is_main && name.starts_with("llvm.va_start") {
            return Err("a function of your own that takes `...`: make it a template with a parameter pack".into());
        }
        let is_known = match (gpu_op(module, callee), declared.intrinsic) {
            (Some(op), _) => self.gpu_call(op, inst, to, is_result_used)?,
            (None, Some(intrinsic)) => self.general_intrinsic(intrinsic.name, inst, to)?,
            (None, None) => {
                self.runtime_function(&name, inst, to)?
                    || self.nvvm_ir_call(inst, to)?
                    || self.opencl_call(&name, inst, to, is_result_used)?
            }
        };
        if is_known {
            return Ok(());
        }
        let function = self.library(&name, inst);
        if function.is_none() && self.program.is_host && declared.intrinsic.is_none() && !openacc::is_reserved(&name) {
            return self.unknown_function(inst, to);
        }
        let origin = if declared.intrinsic.is_some() { "" } else { ", which is not defined here" };
        let function =
            function.ok_or_else(|| format!("`{}`{origin}", shortened(&module.written_global(declared.name))))?;
        self.elementwise(Function::Library(function), to, inst, inst.arguments())
    }

    pub(super) fn library(&self, name: &str, inst: &Instruction) -> Option<Pure> {
        let parameters: Vec<Scalar> =
            inst.arguments().iter().map(|it| self.scalar(it.ty).ok()).collect::<Option<_>>()?;
        let result = self.scalar(inst.ty).ok()?;
        let is_untyped = parameters.iter().chain([&result]).all(|scalar| !scalar.is_float());
        Pure::find(name, result, &parameters)
            .or_else(|| Pure::find_untyped(name, result, &parameters).filter(|_| is_untyped))
    }

    fn runtime_function(&mut self, name: &str, inst: &Instruction, to: Register) -> Compiled<bool> {
        let entry = Entry::named(name, self.acc_lookup).map(External::OpenAcc);
        let of_host = entry.or(WaitRoutine::named(name).map(External::AwaitQueues));
        let Some(function) = of_host.filter(|_| self.program.is_host).or_else(|| external::named(name)) else {
            return Ok(false);
        };
        let (from, result) = (self.all_registers(inst.arguments())?.into(), self.fresh(1));
        self.emit(Kind::External { function, to: result, from });
        self.results(inst, to, result, 1).map(|()| true)
    }

    /// Only its pointers matter, and it gives zeros.
    fn unknown_function(&mut self, inst: &Instruction, to: Register) -> Compiled {
        let of_pointer = |it: &Operand| if self.module.types.is_pointer(it.ty) { self.register(it) } else { Ok(ZERO) };
        let from = inst.arguments().iter().map(of_pointer).collect::<Compiled<_>>()?;
        let (unused, count) = (self.fresh(1), self.leaves(inst.ty)?.len());
        self.emit(Kind::External { function: External::Unknown, to: unused, from });
        self.copy(to, &alloc::vec![ZERO; count]);
        Ok(())
    }

    /// Copies as many of an operation's results as the call has. A declaration may have any signature.
    pub(super) fn results(&mut self, inst: &Instruction, to: Register, from: Register, count: usize) -> Compiled {
        for ((to, from), leaf) in (to..).zip(from..).zip(self.leaves(inst.ty)?.iter().take(count)) {
            self.compute(Function::Insert { from_bit: 0, to_bit: 0, width: leaf.scalar.bits() }, to, &[ZERO, from]);
        }
        Ok(())
    }

    /// The first register of each of the first arguments, and zero for those that are missing.
    pub(super) fn leading(&mut self, arguments: &[Operand]) -> Compiled<[Register; 4]> {
        let mut registers = [ZERO; 4];
        for (register, argument) in registers.iter_mut().zip(arguments) {
            *register = element(&self.registers(argument)?, 0);
        }
        Ok(registers)
    }

    /// Says whether it knows the name.
    fn general_intrinsic(&mut self, name: &str, inst: &Instruction, to: Register) -> Compiled<bool> {
        let arguments = inst.arguments();
        let is_among = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
        if is_among(&HINTS) {
            return self.results(inst, to, ZERO, 1).map(|()| true);
        } else if is_among(&IDENTITIES) {
            let (from, count) = (self.all_registers(arguments)?, self.leaves(inst.ty)?.len());
            self.copy(to, &from[..count.min(from.len())]);
            return Ok(true);
        } else if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce_vector(operation, inst, to);
        } else if let Some(masked) = MaskedAccess::of(name, arguments) {
            return self.masked(&masked, &arguments[masked.pointer], to).map(|()| true);
        } else if let Some(word @ ("sin" | "cos" | "fract" | "fmed3")) = name.strip_prefix("amdgcn.") {
            return Ok(self.wave_math(word, inst, to).is_some());
        } else if let Some(operation) = name.strip_suffix(".with.overflow") {
            return self.with_overflow(operation, inst, to).map(|()| true);
        }
        let [a, b, c, _] = self.leading(arguments)?;
        let kind = match name {
            "memcpy" | "memcpy.inline" | "memmove" => Kind::CopyBytes {
                to: self.pointer_argument(inst, 0)?,
                from: self.pointer_argument(inst, 1)?,
                length: c,
            },
            "memset" | "memset.inline" => Kind::FillBytes { to: self.pointer_argument(inst, 0)?, byte: b, length: c },
            "threadlocal.address" => Kind::Copy { to, from: a },
            "assume" => Kind::Assume(a),
            "trap" | "debugtrap" | "ubsantrap" => Kind::Trap,
            "is.constant" => Kind::Copy { to, from: ZERO },
            "readcyclecounter" | "readsteadycounter" | "amdgcn.s.memtime" | "amdgcn.s.memrealtime" => {
                Kind::Special { to, register: Special::Clock }
            }
            "ptrmask" => return self.elementwise(Function::Int(BinaryOp::And, 64), to, inst, arguments).map(|()| true),
            _ => return Ok(false),
        };
        self.emit(kind);
        Ok(true)
    }

    fn with_overflow(&mut self, operation: &str, inst: &Instruction, to: Register) -> Compiled {
        let (op, [a, b]) = (BinaryOp::from_keyword(&operation[1..]), inst.arguments()) else {
            return Err("this call".into());
        };
        let (op, is_signed, width) =
            (op.unwrap_or(BinaryOp::Add), operation.starts_with('s'), self.scalar(a.ty)?.bits());
        let (a, b) = (self.registers(a)?, self.registers(b)?);
        for (to, (&a_element, &b_element)) in (to..).zip(a.iter().zip(&b)) {
            self.compute(Function::Int(op, width), to, &[a_element, b_element]);
            self.compute(Function::Overflows { op, is_signed, width }, to + a.len() as u32, &[a_element, b_element]);
        }
        Ok(())
    }

    /// In order, from the start value if there is one.
    fn reduce_vector(&mut self, operation: &str, inst: &Instruction, to: Register) -> Compiled<bool> {
        let scalar = self.scalar(inst.ty)?;
        let pairwise = match operation {
            "fmax" | "fmin" => format!("llvm.{}num", &operation[1..]),
            _ => format!("llvm.{}", operation.trim_start_matches('f')),
        };
        let from_library = || Pure::find(&pairwise, scalar, &[scalar; 2]).map(Function::Library);
        let function = BinaryOp::from_keyword(operation).map(|op| arithmetic::binary(op, scalar)).or_else(from_library);
        let (Some(function), [first, rest @ ..]) = (function, &self.all_registers(inst.arguments())?[..]) else {
            return Ok(false);
        };
        self.copy(to, &[*first]);
        rest.iter().for_each(|&next| self.compute(function, to, &[to, next]));
        Ok(true)
    }
}
