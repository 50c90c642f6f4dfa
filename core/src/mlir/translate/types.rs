//! How LLVM IR spells types, in the text and in the names of intrinsics.

use super::{Made, Translator, needed, quoted, refuse};
use crate::mlir::ir::{Sign, StructBody, Type, TypeId};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl Translator<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) -> Made {
        let text = match self.types.get(&ty) {
            Some(known) if self.budget > 0 => known.clone(),
            _ => {
                self.spend(String::new())?;
                let text = self.spell(ty)?;
                self.types.insert(ty, text.clone());
                text
            }
        };
        self.spend(text)
    }

    pub(super) fn type_list(&mut self, types: &[TypeId]) -> Made<Vec<String>> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    fn spell(&mut self, ty: TypeId) -> Made {
        let module = self.module;
        Ok(match &module[ty] {
            Type::Integer(width @ 1.., Sign::Signless) => format!("i{width}"),
            Type::Float(kind) if kind.format().is_some() => needed(kind.format())?.keyword().into(),
            Type::Pointer(0) => "ptr".into(),
            Type::Pointer(space) => format!("ptr addrspace({space})"),
            Type::Array { length, element } => format!("[{length} x {}]", self.ty(*element)?),
            Type::Vector { shape, scalable, element } if shape.len() == 1 => {
                let factor = if scalable.contains(&true) { "vscale x " } else { "" };
                format!("<{factor}{} x {}>", shape[0], self.ty(*element)?)
            }
            Type::Struct(body) => self.fields(body)?,
            Type::NamedStruct(name) => {
                let name = format!("%{}", quoted(&module.symbols[*name]));
                let body = module.types.body(ty).map_or(Ok("opaque".into()), |body| self.fields(body))?;
                self.head.push((format!("{name} = type {body}"), self.span));
                name
            }
            Type::Signature { result, parameters, variadic } => {
                let mut parameters = self.type_list(parameters)?;
                parameters.extend(variadic.then(|| "...".into()));
                format!("{} ({})", self.ty(*result)?, parameters.join(", "))
            }
            Type::Target { name, types, integers } => {
                let mut parts = self.type_list(types)?;
                parts.insert(0, quoted(&module.symbols[*name]));
                parts.extend(integers.iter().map(|integer| format!("{integer}")));
                format!("target({})", parts.join(", "))
            }
            Type::Dialect(instance) if instance.name.starts_with("llvm.") => instance.name["llvm.".len()..].into(),
            _ => return refuse(format!("the type `{}`", module.show_type(ty))),
        })
    }

    fn fields(&mut self, body: &StructBody) -> Made {
        let fields = self.type_list(&body.fields)?.join(", ");
        Ok(if body.packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") })
    }

    /// As a part of an overloaded intrinsic's name.
    pub(super) fn suffix(&self, ty: TypeId) -> Made {
        Ok(match &self.module[ty] {
            Type::Integer(width, _) => format!("i{width}"),
            Type::Float(kind) => kind.keyword.into(),
            Type::Pointer(space) => format!("p{space}"),
            Type::Vector { shape, scalable, element } if shape.len() == 1 => {
                format!("{}v{}{}", if scalable.contains(&true) { "nx" } else { "" }, shape[0], self.suffix(*element)?)
            }
            _ => return refuse(format!("an overload on `{}`", self.module.show_type(ty))),
        })
    }
}
