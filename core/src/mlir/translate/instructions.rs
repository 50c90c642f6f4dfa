//! The ops of the `llvm` dialect that are one instruction each.

use super::{Made, Refusal, Translator, needed, quoted};
use crate::llvm::ir::{BinaryOp, CastOp};
use crate::mlir::ir::*;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// Among the constant indices of `llvm.getelementptr`, one that an operand gives.
const GIVEN_INDEX: i64 = i32::MIN as i64;

impl Translator<'_> {
    /// `targets` are the labels of the block's terminator.
    pub(super) fn instruction(&mut self, op: &Operation, targets: &[String]) -> Made<()> {
        let text = match op.kind().split_once('.') {
            Some(("nvvm", name)) => self.nvvm(op, name)?,
            Some((_, "call" | "invoke")) => self.call(op, targets)?,
            Some((_, "call_intrinsic")) => self.call_intrinsic(op)?,
            Some((_, "inline_asm")) => self.assembly(op)?,
            Some((_, name)) if name.starts_with("intr.dbg.") || name.ends_with("noalias.scope.decl") => return Ok(()),
            Some((_, name)) if name.starts_with("intr.") => self.intrinsic_op(op, &name["intr.".len()..])?,
            Some((_, name)) if op.has_trait("terminator") => self.terminator(op, name, targets)?,
            Some((_, name)) => self.plain(op, name)?,
            None => return Err(Refusal(None)),
        };
        let name = op.results.first().map(|&result| self.value(result)).transpose()?;
        self.write(name.map_or(String::new(), |name| name + " = ") + &text);
        Ok(())
    }

    pub(super) fn typed(&mut self, operand: Operand) -> Made {
        Ok(format!("{} {}", self.ty(self.module.type_of(operand))?, self.value(operand.value)?))
    }

    pub(super) fn all_typed(&mut self, operands: &[Operand]) -> Made<Vec<String>> {
        operands.iter().map(|&operand| self.typed(operand)).collect()
    }

    /// `void` if it has none.
    pub(super) fn result_type(&self, op: &Operation) -> TypeId {
        op.results.first().map_or(TypeId::VOID, |&result| self.module[result].ty)
    }

    fn terminator(&mut self, op: &Operation, name: &str, targets: &[String]) -> Made {
        let first = op.operands.first().map(|&first| self.typed(first)).transpose()?;
        Ok(match (name, first, targets) {
            ("return", value, _) => format!("ret {}", value.as_deref().unwrap_or("void")),
            ("unreachable", ..) => name.into(),
            ("resume", Some(value), _) => format!("resume {value}"),
            ("br", _, [to]) => format!("br label {to}"),
            ("cond_br", Some(condition), [yes, no]) => format!("br {condition}, label {yes}, label {no}"),
            ("switch", Some(value), [default, others @ ..]) => {
                let (module, mut text) = (self.module, format!("switch {value}, label {default} ["));
                let cases = match module.attribute(op, "case_values").map(|cases| &module[cases]) {
                    Some(Attr::Elements(Elements::Dense(cases), _)) => &cases[..],
                    _ => &[],
                };
                needed((cases.len() == others.len()).then_some(()))?;
                let ty = module.type_of(op.operands[0]);
                for (&case, target) in cases.iter().zip(others) {
                    text += &format!(" {} {}, label {target}", self.ty(ty)?, self.literal(case, ty)?);
                }
                text + " ]"
            }
            _ => return Err(Refusal(None)),
        })
    }

    fn plain(&mut self, op: &Operation, name: &str) -> Made {
        let (module, typed, flags) = (self.module, self.all_typed(&op.operands)?, self.flags(op));
        let (all, result) = (typed.join(", "), self.ty(self.result_type(op))?);
        let numbers = |attribute| needed(module.dense_array(op, attribute));
        let volatile = self.flag(op, "volatile_", "volatile ");
        let atomic = if self.ordering(op, "ordering").is_empty() { "" } else { "atomic " };
        let alignment = module.integer(op, "alignment").filter(|&bytes| bytes > 0).map(|it| format!(", align {it}"));
        let alignment = alignment.unwrap_or_default();
        let scope = self.string(op, "syncscope").map(|scope| format!(" syncscope({})", quoted(scope)));
        let access = format!("{}{}{alignment}", scope.as_deref().unwrap_or_default(), self.ordering(op, "ordering"));
        Ok(match (name, &op.operands[..]) {
            ("icmp" | "fcmp", &[_, right]) => {
                let predicate = self.word(op, "predicate").trim_start_matches('_');
                format!("{name} {flags}{predicate} {}, {}", typed[0], self.value(right.value)?)
            }
            (_, &[_, right]) if BinaryOp::from_keyword(name).is_some() => {
                format!("{name} {flags}{}, {}", typed[0], self.value(right.value)?)
            }
            _ if CastOp::from_keyword(name).is_some() => format!("{name} {flags}{all} to {result}"),
            ("fneg" | "freeze" | "select" | "extractelement" | "insertelement", _) => format!("{name} {flags}{all}"),
            ("extractvalue" | "insertvalue", _) => {
                let position: Vec<_> = numbers("position")?.iter().map(i64::to_string).collect();
                format!("{name} {all}, {}", position.join(", "))
            }
            ("shufflevector", _) if module.types.is_scalable(self.result_type(op)) => {
                format!("{name} {all}, <vscale x {} x i32> zeroinitializer", numbers("mask")?.len())
            }
            ("shufflevector", _) => {
                let lane = |&lane: &i64| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
                let mask: Vec<String> = numbers("mask")?.iter().map(lane).collect();
                format!("{name} {all}, <{} x i32> <{}>", mask.len(), mask.join(", "))
            }
            ("getelementptr", _) => format!("{name} {}{}", self.address_flags(op), self.address_parts(op, typed)?),
            ("alloca", _) => {
                let ty = self.ty(needed(module.type_attribute(op, "elem_type"))?)?;
                let count = if all.ends_with(" 1") { String::new() } else { format!(", {all}") };
                let space = result.strip_prefix("ptr ").map(|space| format!(", {space}")).unwrap_or_default();
                format!("alloca {}{ty}{count}{alignment}{space}", self.flag(op, "inalloca", "inalloca "))
            }
            ("load", _) => format!("load {atomic}{volatile}{result}, {all}{access}"),
            ("store", _) => format!("store {atomic}{volatile}{all}{access}"),
            ("fence", _) => format!("fence{access}"),
            ("atomicrmw", _) => {
                format!("{name} {volatile}{} {all}{access}", self.word(op, "bin_op").trim_start_matches('_'))
            }
            ("cmpxchg", _) => {
                let orderings = self.ordering(op, "success_ordering") + &self.ordering(op, "failure_ordering");
                let (weak, scope) = (self.flag(op, "weak", "weak "), scope.unwrap_or_default());
                format!("{name} {weak}{volatile}{all}{scope}{orderings}{alignment}")
            }
            ("va_arg", _) => format!("{name} {all}, {result}"),
            ("landingpad", _) => {
                let clause = |it: &String| format!(" {} {it}", if it.starts_with('[') { "filter" } else { "catch" });
                let clauses: String = typed.iter().map(clause).collect();
                format!("{name} {result}{}{clauses}", self.flag(op, "cleanup", " cleanup"))
            }
            _ => return Err(Refusal(None)),
        })
    }

    fn ordering(&self, op: &Operation, attribute: &str) -> String {
        let ordering = self.module.keyword(op, attribute).filter(|&ordering| ordering != "not_atomic");
        ordering.map(|ordering| format!(" {ordering}")).unwrap_or_default()
    }

    /// Each with a space after it. Fast-math flags are kept only where LLVM IR has a place for them.
    pub(super) fn flags(&self, op: &Operation) -> String {
        let (module, mut words) = (self.module, Vec::new());
        let overflow = module.integer(op, "overflowFlags").unwrap_or(0);
        words.extend([(2, "nuw"), (1, "nsw")].into_iter().filter(|(bit, _)| overflow & bit != 0).map(|it| it.1));
        let units = [("isExact", "exact"), ("isDisjoint", "disjoint"), ("nonNeg", "nneg")];
        words.extend(units.into_iter().filter(|(attribute, _)| self.has(op, attribute)).map(|it| it.1));
        let is_float =
            op.kind() == "llvm.fcmp" || module.types.is_llvm_float(module.types.scalar(self.result_type(op)));
        let fast = module.attribute(op, "fastmathFlags").and_then(|flags| module.attrs.case(flags));
        words.extend(fast.filter(|it| is_float && it.1 != 0).and_then(|it| it.0.keywords(it.1)).into_iter().flatten());
        words.into_iter().flat_map(|word| [word, " "]).collect()
    }

    pub(super) fn address_flags(&self, op: &Operation) -> String {
        let bits = self.module.integer(op, "noWrapFlags").unwrap_or(0);
        let signed = ["", "", "nusw ", "inbounds "][(bits & 3) as usize];
        format!("{signed}{}", if bits & 4 == 0 { "" } else { "nuw " })
    }

    /// The element type, the base and the indices of an `llvm.getelementptr`, given its operands with their types.
    pub(super) fn address_parts(&mut self, op: &Operation, operands: Vec<String>) -> Made {
        let mut given = operands.into_iter();
        let mut parts =
            [self.ty(needed(self.module.type_attribute(op, "elem_type"))?)?, needed(given.next())?].to_vec();
        for &index in needed(self.module.dense_array(op, "rawConstantIndices"))? {
            parts.push(if index == GIVEN_INDEX { needed(given.next())? } else { format!("i32 {index}") });
        }
        Ok(parts.join(", "))
    }
}
