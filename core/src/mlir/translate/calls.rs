//! Calls: of functions, of intrinsics and of inline assembly.

use super::{Made, Refusal, Translator, needed, quoted, refuse};
use crate::diagnostic::shortened;
use crate::llvm::intrinsics::Intrinsic;
use crate::mlir::ir::*;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// Of an intrinsic.
#[derive(Clone)]
pub(super) struct Argument {
    pub ty: TypeId,
    /// Its attributes, if it has any, and its value.
    pub text: String,
}

impl Argument {
    pub fn number(ty: TypeId, value: impl Into<i128>) -> Self {
        Self { ty, text: value.into().to_string() }
    }
}

impl Translator<'_> {
    pub(super) fn call(&mut self, op: &Operation, targets: &[String]) -> Made {
        let (module, mut operands) = (self.module, op.group("callee_operands"));
        let callee = match self.has(op, "callee") {
            true => self.symbol(op, "callee")?,
            false => self.value(needed(operands.split_off_first())?.value)?,
        };
        let mut arguments = Vec::new();
        for argument in self.arguments(op, operands)? {
            arguments.push(format!("{} {}", self.ty(argument.ty)?, argument.text));
        }
        let ty = self.ty(module.type_attribute(op, "var_callee_type").unwrap_or(self.result_type(op)))?;
        let call = format!(
            "{}{}{}{ty} {callee}({}) {}{}",
            self.flags(op),
            self.convention(op),
            self.value_attributes(op, "res_attrs", 0)?,
            arguments.join(", "),
            self.function_attributes(op),
            self.bundles(op)?,
        );
        Ok(match (op.kind(), targets) {
            ("llvm.invoke", [normal, unwind]) => format!("invoke {call} to label {normal} unwind label {unwind}"),
            _ => format!("{} call {call}", self.word(op, "TailCallKind").trim_start_matches("none")),
        })
    }

    fn bundles(&mut self, op: &Operation) -> Made {
        let (module, mut rest, mut bundles) = (self.module, op.group("op_bundle_operands"), Vec::new());
        let tags = module.attribute(op, "op_bundle_tags").and_then(|tags| module.attrs.array(tags)).unwrap_or_default();
        for (&tag, &size) in tags.iter().zip(module.dense_array(op, "op_bundle_sizes").unwrap_or_default()) {
            let operands = needed(usize::try_from(size).ok().and_then(|size| rest.split_off(..size)))?;
            let tag = quoted(&module.symbols[needed(module.attrs.string(tag))?]);
            bundles.push(format!("{tag}({})", self.all_typed(operands)?.join(", ")));
        }
        Ok(if bundles.is_empty() { String::new() } else { format!("[{}]", bundles.join(", ")) })
    }

    /// With what the op's `arg_attrs` say of them.
    pub(super) fn arguments(&mut self, op: &Operation, operands: &[Operand]) -> Made<Vec<Argument>> {
        let argument = |(position, operand): (usize, &Operand)| {
            let text = self.value_attributes(op, "arg_attrs", position)? + &self.value(operand.value)?;
            Ok(Argument { ty: self.module.type_of(*operand), text })
        };
        operands.iter().enumerate().map(argument).collect()
    }

    pub(super) fn assembly(&mut self, op: &Operation) -> Made {
        let mut arguments = Vec::new();
        for (position, operand) in op.operands.iter().enumerate() {
            let (module, ty) = (self.module, self.ty(self.module.type_of(*operand))?);
            let all = module.attribute(op, "operand_attrs").and_then(|all| module.attrs.array(all)?.get(position));
            let entries = all.and_then(|&entries| module.attrs.dictionary(entries)).unwrap_or_default();
            let pointee = module.entry_of(entries, "elementtype").and_then(|ty| module.attrs.as_type(ty));
            let pointee = pointee.map(|ty| self.ty(ty)).transpose()?.map(|ty| format!("elementtype({ty}) "));
            arguments.push(format!("{ty} {}{}", pointee.unwrap_or_default(), self.value(operand.value)?));
        }
        let [text, constraints] =
            ["asm_string", "constraints"].map(|name| quoted(self.string(op, name).unwrap_or_default()));
        Ok(format!(
            "call {} asm {}{}{}{text}, {constraints}({})",
            self.ty(self.result_type(op))?,
            self.flag(op, "has_side_effects", "sideeffect "),
            self.flag(op, "is_align_stack", "alignstack "),
            if self.word(op, "asm_dialect") == "intel" { "inteldialect " } else { "" },
            arguments.join(", "),
        ))
    }

    pub(super) fn call_intrinsic(&mut self, op: &Operation) -> Made {
        let name = String::from_utf8_lossy(needed(self.string(op, "intrin"))?);
        let (arguments, attributes) =
            (self.arguments(op, op.group("args"))?, self.value_attributes(op, "res_attrs", 0)?);
        let call = self.intrinsic(needed(name.strip_prefix("llvm."))?, &self.results(op), &arguments)?;
        Ok(format!("call {}{attributes}{call} {}", self.flags(op), self.bundles(op)?))
    }

    /// An op of `llvm.intr`. Its required attributes are the immediates that follow its operands.
    pub(super) fn intrinsic_op(&mut self, op: &Operation, name: &str) -> Made {
        let module = self.module;
        let operands = &op.operands[..op.operands.len() - op.group("op_bundle_operands").len()];
        let mut arguments = self.arguments(op, operands)?;
        if name.starts_with("experimental.constrained.") {
            return Err(Refusal(None));
        } else if let Some(bytes) = module.integer(op, "alignment").filter(|_| name.starts_with("masked.")) {
            let address = needed(arguments.get_mut(usize::from(op.results.is_empty())))?;
            address.text = format!("align {} {}", bytes.max(1), address.text);
            let lacks_filling = !op.results.is_empty() && arguments.len() == 2;
            arguments.extend(lacks_filling.then(|| Argument { ty: self.result_type(op), text: "poison".into() }));
        } else {
            for attr in op.def.iter().flat_map(|def| &def.attributes).filter_map(|it| module.attribute(op, it.name)) {
                if let Attr::Integer(_, ty) | Attr::Float(_, ty) = module[attr] {
                    arguments.push(Argument { ty, text: self.literal(attr, ty)? });
                }
            }
        }
        let count = arguments.len();
        let name = match name {
            "vastart" => "va_start",
            "vaend" => "va_end",
            "vacopy" => "va_copy",
            "invariant.start" | "invariant.end" if count >= 2 => {
                arguments.swap(count - 2, count - 1);
                name
            }
            _ => name,
        };
        Ok(format!(
            "call {}{} {}",
            self.flags(op),
            self.intrinsic(name, &self.results(op), &arguments)?,
            self.bundles(op)?
        ))
    }

    /// An intrinsic gives several results as a struct.
    pub(super) fn results(&self, op: &Operation) -> Vec<TypeId> {
        match (self.result_type(op), &self.module[self.result_type(op)]) {
            (TypeId::VOID, _) => Vec::new(),
            (_, Type::Struct(body)) if body.fields.len() > 1 => body.fields.clone(),
            (ty, _) => [ty].into(),
        }
    }

    /// Declares it, and gives the call from its type on. `name` is without `llvm.`, and may lack its suffixes.
    pub(super) fn intrinsic(&mut self, name: &str, results: &[TypeId], arguments: &[Argument]) -> Made {
        let Some(intrinsic) = Intrinsic::named(name) else {
            return refuse(format!("`llvm.{}`, which LLVM 22 lacks", shortened(name)));
        };
        let parameters: Vec<TypeId> = arguments.iter().map(|argument| argument.ty).collect();
        let mut name = format!("llvm.{}", if intrinsic.has_old_name { name } else { intrinsic.name });
        for (is_overloaded, &ty) in intrinsic.overloads().zip(results.iter().chain(&parameters)) {
            if is_overloaded && !intrinsic.has_old_name {
                name = format!("{name}.{}", self.suffix(ty)?);
            }
        }
        let result = match &self.type_list(results)?[..] {
            [] => "void".into(),
            [only] => only.clone(),
            all => format!("{{ {} }}", all.join(", ")),
        };
        let (parameters, callee) = (self.type_list(&parameters)?, format!("{result} @{}", quoted(name.as_bytes())));
        if self.declared.insert(name) {
            self.intrinsics.push((format!("declare {callee}({})", parameters.join(", ")), self.span));
        }
        let arguments: Vec<_> = parameters.iter().zip(arguments).map(|(ty, it)| format!("{ty} {}", it.text)).collect();
        Ok(format!("{callee}({})", arguments.join(", ")))
    }
}
