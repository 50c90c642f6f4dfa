//! What inline assembly gives and waits for, and the warning for assembly that waits but is not `convergent`.

use super::builtins::{Builtin, Gathers, Gives, Mask, barrier, special_register};
use super::{Survey, rules};
use crate::convergence::uniformity::Spread;
use crate::diagnostic::{Diagnostic, Span, counted};
use crate::llvm::ir::*;
use crate::target::assembly::statements;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Opcodes whose result depends only on their operands.
const ARITHMETIC: &str = "abs add addc and bfe bfi bfind brev clz cnot copysign cos cvt cvta div dp2a dp4a ex2 fma lg2 \
    lop3 mad mad24 madc max min mov mul mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp shf shl shr sin slct \
    sqrt sub subc tanh testp xor";

pub(super) struct Assembly {
    pub builtin: Builtin,
    /// The opcode of the first instruction in it that involves other threads.
    pub collective: Option<String>,
}

impl Assembly {
    pub fn new(module: &Module, asm: &InlineAsm) -> Self {
        let constraints = module.symbols.text(asm.constraints);
        let results = constraints.split(',').filter(|each| each.starts_with('=') && !each.contains('*')).count();
        let text = module.symbols.text(asm.text);
        // AMDGPU's instructions end with their lines.
        let all = if text.contains("s_barrier") { statements(&text.replace('\n', ";")) } else { statements(&text) };
        let collectives: Vec<_> =
            all.iter().filter_map(|(name, operands)| Some((name, collective(name, operands, results)?))).collect();
        let gathers = collectives.iter().find_map(|&(_, gathers)| gathers);
        let collective = collectives.first().map(|(name, _)| opcode(name).into());
        Self { builtin: Builtin { gives: gives(&all), gathers }, collective }
    }
}

fn opcode(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn gives(all: &[(String, Vec<String>)]) -> Gives {
    let operands = || all.iter().flat_map(|(_, operands)| operands);
    let mut registers = operands().filter_map(|operand| operand.strip_prefix('%'));
    match (all, registers.next()) {
        ([(name, _)], Some(register)) if opcode(name) == "mov" => special_register(register.trim_start_matches('%')),
        _ if all.iter().any(|(name, _)| opcode(name) == "elect") => {
            Gives::Always(Spread::PerThread, "true for one lane only")
        }
        (_, None) if all.iter().all(|(name, _)| ARITHMETIC.split(' ').any(|pure| pure == opcode(name))) => {
            Gives::Computed
        }
        _ => Gives::Unknown,
    }
}

/// Absent if the instruction is one thread's own affair. Else it holds whom it waits for, if that is known.
fn collective(name: &str, operands: &[String], results: usize) -> Option<Option<Gathers>> {
    let has = |part: &str| name.split('.').any(|each| each == part);
    let lanes = || {
        let mask = mask(operands.last().filter(|_| has("sync"))?, results)?;
        Some(Gathers::Lanes { mask, reads_lanes: opcode(name) == "shfl" })
    };
    Some(match opcode(name) {
        "bar" if has("warp") => lanes(),
        "bar" | "barrier" => {
            let is_counted = has("cluster") || operands.len() > if has("red") { 3 } else { 1 };
            barrier(is_counted, opcode(name) == "bar" || has("aligned"))
        }
        "shfl" | "vote" | "match" | "redux" | "elect" => lanes(),
        "activemask" => None,
        "s_barrier" | "s_barrier_signal" | "s_barrier_wait" => Some(Gathers::Block),
        _ if has("sync") && has("aligned") => Some(Gathers::Warp),
        _ => return None,
    })
}

/// `$N` counts the results before the arguments.
fn mask(operand: &str, results: usize) -> Option<Mask> {
    if let Some(number) = operand.strip_prefix('$') {
        let number: usize = number.trim_matches(['{', '}']).parse().ok()?;
        return number.checked_sub(results).map(Mask::Argument);
    }
    let literal = operand.trim_end_matches(['U', 'u']);
    let hex = literal.strip_prefix("0x").or(literal.strip_prefix("0X"));
    let value = hex.map_or_else(|| literal.parse(), |digits| i64::from_str_radix(digits, 16));
    Some(Mask::Written(value.ok()? as u32))
}

impl Survey<'_> {
    /// One warning for each opcode in a function, since unrolling may repeat a call hundreds of times.
    pub(super) fn check_assembly(&self, function: &Function, text: &str, diagnostics: &mut Vec<Diagnostic>) {
        let mut by_opcode: BTreeMap<&str, Vec<&Instruction>> = BTreeMap::new();
        let mut has_bundles = false;
        for (inst, call) in function.body.walk().filter_map(|(.., inst)| Some((inst, inst.call()?))) {
            has_bundles |= !call.bundles.is_empty();
            if let Some(opcode) = self.assembly(inst).and_then(|assembly| assembly.collective.as_deref())
                && !self.module.has_attribute(call.attrs, Attr::Convergent)
            {
                by_opcode.entry(opcode).or_default().push(inst);
            }
        }
        for (opcode, calls) in by_opcode {
            let message = format!("this assembly runs `{opcode}` with other threads, but the call is not `convergent`");
            let mut warning = Diagnostic::new(&rules::ASM_NOT_CONVERGENT, calls[0].span, message)
                .label("the optimizer may copy or move this into a divergent branch")
                .help(match has_bundles {
                    true => "mark the call `convergent`, and give it a token if the function uses them",
                    false => "mark the call `convergent`, and the function too; `sideeffect` is not enough",
                });
            if let Some(next) = calls.get(1) {
                warning
                    .add_related(next.span, format!("the same holds for {}", counted(calls.len() - 1, "later call")));
            }
            // A module that was lowered from another language has spans in that text.
            let is_plain = |inst: &&Instruction| {
                let written = text.get(inst.operands[0].span.range());
                !inst.op.is_terminator() && written.is_some_and(|written| written.starts_with("asm"))
            };
            if !has_bundles && calls.iter().all(is_plain) {
                let ends: Vec<_> = calls.iter().map(|inst| Span::empty_at(inst.span.end)).collect();
                let title = if calls.len() == 1 { "Mark the call `convergent`" } else { "Mark the calls `convergent`" };
                warning = warning.fix_all(title, &ends, " convergent");
            }
            diagnostics.push(warning);
        }
    }
}
