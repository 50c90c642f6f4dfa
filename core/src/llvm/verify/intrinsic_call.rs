//! Calls to names that start with `llvm.`.

use super::{Scope, Verifier, require};
use crate::diagnostic::{Diagnostic, closest, counted, shortened};
use crate::llvm::intrinsics::{Intrinsic, SignatureFault};
use crate::llvm::ir::*;
use crate::llvm::rules;
use crate::llvm::typing::Checked;
use alloc::boxed::Box;
use alloc::format;

/// Looking for a like name costs a pass over the table.
const MAX_SUGGESTIONS: usize = 8;
/// Targets with many old names, which LLVM upgrades and Warplens does not list.
const CPU_TARGETS: &[&str] = &["llvm.x86.", "llvm.arm.", "llvm.aarch64.", "llvm.riscv.", "llvm.wasm.", "llvm.ppc."];
const INVOKABLE: &[&str] = &[
    "donothing",
    "seh.",
    "experimental.patchpoint",
    "experimental.gc.statepoint",
    "coro.resume",
    "coro.destroy",
    "coro.await.suspend.",
    "wasm.throw",
    "wasm.rethrow",
];

impl Verifier<'_> {
    pub(super) fn check_intrinsic_call(
        &mut self,
        scope: Scope,
        inst: &Instruction,
        call: &Call,
        global: GlobalId,
    ) -> Checked {
        let module = self.module;
        let Some(signature) = module.types.signature(call.signature) else { return Ok(()) };
        let intrinsic = module.globals[global].intrinsic;
        let declared = module.types.signature(module.globals[global].value_type);
        if intrinsic.is_some_and(|intrinsic| intrinsic.is_upgraded(&module.types, declared.unwrap_or(signature))) {
            return Ok(());
        }
        self.compare_with_callee(inst, call, global, &rules::INTRINSIC)?;
        let Some(intrinsic) = intrinsic else { return self.report_unknown_intrinsic(inst, global) };
        if !self.seen.fitting_signatures.contains(&(global, call.signature)) {
            if let Err(fault) = intrinsic.check_signature(&module.types, signature, &|ty| module.show(ty)) {
                // A wrong declaration is one fault, however often it is called.
                let is_news = declared.is_none() || self.seen.faulty_intrinsics.insert(global);
                return if is_news {
                    Err(Box::new(self.describe_signature_fault(inst, global, &fault)))
                } else {
                    Ok(())
                };
            }
            self.seen.fitting_signatures.insert((global, call.signature));
        }
        let may_unwind =
            call.kind != CallKind::Invoke || INVOKABLE.iter().any(|prefix| intrinsic.name.starts_with(prefix));
        require!(may_unwind, INTRINSIC, inst.span, "`llvm.{}` cannot be invoked; use `call`", intrinsic.name);
        self.check_immediates(inst, intrinsic)?;
        self.check_particular_rules(scope, inst, intrinsic.name)
    }

    fn report_unknown_intrinsic(&mut self, inst: &Instruction, global: GlobalId) -> Checked {
        let kind = &self.module.globals[global].kind;
        if matches!(kind, GlobalKind::Invalid) || !self.seen.faulty_intrinsics.insert(global) {
            return Ok(());
        }
        let (name, span) = (self.module.reserved_name(global).unwrap_or_default(), inst.operands[0].span);
        let shown = shortened(name);
        let mut error =
            if matches!(kind, GlobalKind::Undeclared) && !CPU_TARGETS.iter().any(|target| name.starts_with(target)) {
                Diagnostic::new(&rules::UNDEFINED_NAME, span, format!("LLVM 22 has no intrinsic `{shown}`"))
            } else {
                Diagnostic::new(
                    &rules::UNKNOWN_INTRINSIC,
                    span,
                    format!("`{shown}` is not an intrinsic of LLVM 22, so its calls are not checked"),
                )
                .help("It may come from another release or a vendor's fork. LLVM 22 takes it for an external function.")
            };
        if self.seen.faulty_intrinsics.len() <= MAX_SUGGESTIONS
            && let Some(meant) = closest(&name["llvm.".len()..], Intrinsic::names())
        {
            error = error.help(format!("Did you mean `llvm.{meant}`?"));
            if matches!(kind, GlobalKind::Undeclared) {
                error = error.fix(format!("Write `@llvm.{meant}`"), span, format!("@llvm.{meant}"));
            }
        }
        Err(Box::new(error))
    }

    fn describe_signature_fault(&self, inst: &Instruction, global: GlobalId, fault: &SignatureFault) -> Diagnostic {
        let (module, callee) = (self.module, inst.operands[0].span);
        let name = shortened(module.reserved_name(global).unwrap_or_default());
        let (span, message) = match fault {
            SignatureFault::ParameterCount(count) => {
                (callee, format!("`{name}` takes {}, not {}", counted(*count, "argument"), inst.arguments().len()))
            }
            SignatureFault::Variadic(true) => (callee, format!("the type of `{name}` ends with `...`")),
            SignatureFault::Variadic(false) => (callee, format!("the type of `{name}` has no `...`")),
            SignatureFault::Result(wanted) => {
                (callee, format!("`{name}` returns {wanted}, not `{}`", module.show(inst.ty)))
            }
            SignatureFault::Parameter(position, wanted) => {
                let argument = inst.arguments()[*position];
                (argument.span, format!("`{name}` takes {wanted} here, not `{}`", module.show(argument.ty)))
            }
        };
        let error = Diagnostic::new(&rules::INTRINSIC, span, message);
        match module.function(global) {
            Some(_) => error.related(module.globals[global].name_span, "the declaration is wrong too"),
            None => error,
        }
    }

    fn check_immediates(&self, inst: &Instruction, intrinsic: Intrinsic) -> Checked {
        let (module, name) = (self.module, intrinsic.name);
        for immediate in intrinsic.immediates() {
            let argument = inst.arguments()[immediate.position];
            let is_literal = matches!(
                module.as_constant(argument.value),
                Some(ConstantKind::Int(_) | ConstantKind::WideInt(_) | ConstantKind::Float(_) | ConstantKind::Invalid)
            );
            require!(
                is_literal,
                INTRINSIC,
                argument.span,
                "`llvm.{name}` needs a plain number here, which goes into the instruction itself"
            );
            if let Some((range, value)) = immediate.range.zip(module.as_signed(argument.value)) {
                let fits = range.contains(&value)
                    || module.as_unsigned(argument.value).is_some_and(|bits| range.contains(&(bits as i128)));
                require!(
                    fits,
                    INTRINSIC,
                    argument.span,
                    "`llvm.{name}` takes {} to {} here, not {value}",
                    range.start,
                    range.end - 1
                );
            }
        }
        Ok(())
    }

    fn check_particular_rules(&self, scope: Scope, inst: &Instruction, name: &str) -> Checked {
        let (module, types, arguments) = (self.module, &self.module.types, inst.arguments());
        if arguments.iter().any(|argument| argument.ty == TypeId::UNKNOWN || module.is_invalid(argument.value)) {
            return Ok(());
        }
        let number_is = |position: usize, wanted: &str, holds: fn(u128) -> bool| {
            let argument = arguments[position];
            require!(
                module.as_unsigned(argument.value).is_some_and(holds),
                INTRINSIC,
                argument.span,
                "`llvm.{name}` takes {wanted} here"
            );
            Ok(())
        };
        let element_bits = |ty| types.primitive_bits(types.scalar(ty));
        let (holds, what) = match name.strip_prefix("experimental.constrained.").unwrap_or(name) {
            "prefetch" => {
                return [(1, "0 or 1"), (3, "0 or 1")]
                    .iter()
                    .try_for_each(|&(at, wanted)| number_is(at, wanted, |n| n < 2))
                    .and_then(|()| number_is(2, "0 to 3", |n| n < 4));
            }
            "is.fpclass" => return number_is(1, "a mask below 1024", |mask| mask < 1024),
            "nvvm.setmaxnreg.inc.sync.aligned.u32" | "nvvm.setmaxnreg.dec.sync.aligned.u32" => {
                return number_is(0, "a multiple of 8", |count| count % 8 == 0);
            }
            "lifetime.start" | "lifetime.end" => {
                let is_slot = matches!(arguments[0].value, Value::Inst(id) if matches!(scope.body.instructions[id].op, Op::Alloca { .. }));
                (
                    is_slot || module.as_constant(arguments[0].value) == Some(&ConstantKind::Poison),
                    "the result of an `alloca` itself",
                )
            }
            "bswap" => (element_bits(inst.ty).is_some_and(|bits| bits % 16 == 0), "an even number of bytes"),
            "ptrmask" => {
                let index_bits = types
                    .address_space(types.scalar(inst.ty))
                    .map(|space| module.layout.pointer(space).index_width.into());
                (
                    index_bits.is_some() && index_bits == element_bits(arguments[1].ty),
                    "a pointer, and a mask as wide as its index",
                )
            }
            "fptosi.sat" | "fptoui.sat" | "fptosi" | "fptoui" | "sitofp" | "uitofp" | "lrint" | "llrint" | "lround"
            | "llround" => (types.lanes(inst.ty) == types.lanes(arguments[0].ty), "as many lanes as it returns"),
            "scmp" | "ucmp" => (
                element_bits(inst.ty) > Some(1) && types.lanes(inst.ty) == types.lanes(arguments[0].ty),
                "a result of 2 bits or more for each lane",
            ),
            "fptrunc" => (element_bits(arguments[0].ty) > element_bits(inst.ty), "a wider type than it returns"),
            "fpext" => (element_bits(arguments[0].ty) < element_bits(inst.ty), "a narrower type than it returns"),
            reduce if reduce.starts_with("vector.reduce.") => {
                let (wants_floats, vector) = (reduce.starts_with("vector.reduce.f"), arguments[arguments.len() - 1].ty);
                let element = types.scalar(vector);
                if wants_floats {
                    (types.is_float(element), "a vector of floats")
                } else {
                    (types.is_int(element), "a vector of integers")
                }
            }
            _ => return Ok(()),
        };
        require!(holds, INTRINSIC, inst.operands[0].span, "`llvm.{name}` needs {what}");
        Ok(())
    }
}
