//! Constants: attributes, the ops that stand for one, and the regions that work out an initializer.

use super::{Made, Translator, needed, quoted, refuse};
use crate::limits::MAX_NESTING;
use crate::llvm::ir::{FloatKind as Format, sign_extend, widen_float};
use crate::mlir::ir::*;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use hashbrown::HashMap;

const ZERO: &str = "zeroinitializer";

/// What an `llvm.insertvalue` puts where.
type Insertion<'a> = (&'a [i64], ValueId);

/// Whether an op gives no instruction, since its result is spelled wherever it is used.
pub(super) fn is_constant(op: &Operation) -> bool {
    let name = op.kind().strip_prefix("llvm.mlir.");
    matches!(name, Some("constant" | "undef" | "poison" | "zero" | "none" | "addressof"))
}

impl<'a> Translator<'a> {
    pub(super) fn constant(&mut self, op: &Operation, ty: TypeId) -> Made {
        match op.kind() {
            "llvm.mlir.constant" => self.literal(needed(self.module.attribute(op, "value"))?, ty),
            "llvm.mlir.addressof" => self.symbol(op, "global_name"),
            "llvm.mlir.zero" => Ok(ZERO.into()),
            kind => Ok(kind.trim_start_matches("llvm.mlir.").into()),
        }
    }

    pub(super) fn symbol(&mut self, op: &Operation, attribute: &str) -> Made {
        let Attr::SymbolRef(path) = &self.module[needed(self.module.attribute(op, attribute))?] else {
            return needed(None);
        };
        self.spend(format!("@{}", quoted(&self.module.symbols[*needed(path.last())?])))
    }

    /// `ty` decides what the attribute means: its own type may be a tensor, or `index`.
    pub(super) fn literal(&mut self, attr: AttrId, ty: TypeId) -> Made {
        let module = self.module;
        let text = match (&module[attr], &module[ty]) {
            (Attr::Integer(value, _), &Type::Integer(width @ 1.., _)) => integer(*value, width),
            (Attr::WideInteger(value, own), Type::Integer(..)) if module.types.bits(*own) == module.types.bits(ty) => {
                value.to_string()
            }
            (Attr::Float(bits, own), Type::Float(kind)) => {
                let Type::Float(written) = module[*own] else { return needed(None) };
                let bits = if written == *kind { *bits } else { kind.encode(needed(written.decode(*bits))?) };
                float(bits, needed(kind.format())?)
            }
            (Attr::String(text, _), Type::Array { .. }) => format!("c{}", quoted(&module.symbols[*text])),
            (Attr::Dialect(instance), _) if instance.name == "llvm.zero" => ZERO.into(),
            (Attr::Dialect(instance), _) if matches!(instance.name, "llvm.undef" | "llvm.poison") => {
                instance.name["llvm.".len()..].into()
            }
            (Attr::Array(members), _) if self.member_count(ty) == Some(members.len() as u64) => {
                self.aggregate(ty, &mut |this, index, member| this.literal(members[index as usize], member))?
            }
            (Attr::Elements(elements, own), _) => return self.elements(elements, *own, ty),
            _ => return refuse(format!("this value of `{}`", module.show_type(ty))),
        };
        self.spend(text)
    }

    fn elements(&mut self, elements: &Elements, own: TypeId, ty: TypeId) -> Made {
        let module = self.module;
        let innermost = core::iter::successors(Some(ty), |&ty| match module[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => None,
        });
        let scalar = needed(innermost.last())?;
        let scalars = match elements {
            Elements::Dense(all) => all.iter().map(|&each| self.literal(each, scalar)).collect::<Made<Vec<_>>>()?,
            Elements::Verbatim(_) if module.types.bits(module.types.scalar(own)) != module.types.bits(scalar) => {
                return needed(None);
            }
            Elements::Verbatim(text) => match hexadecimal(&module.text(*text), &module[scalar]) {
                Some(scalars) => scalars,
                None => return refuse("elements that are sparse or in a resource"),
            },
        };
        if scalars.iter().all(|text| text.bytes().all(|letter| b"0xHRKL".contains(&letter))) {
            return Ok(ZERO.into());
        }
        let mut next = 0;
        let text = self.nest(ty, scalar, &scalars, &mut next)?;
        needed((scalars.len() == 1 || next == scalars.len()).then_some(text))
    }

    /// Arrays and vectors round scalars in row-major order, or round one for all.
    fn nest(&mut self, ty: TypeId, scalar: TypeId, scalars: &[String], next: &mut usize) -> Made {
        match (&self.module[ty], scalars) {
            (_, [only]) if ty == scalar => self.spend(only.clone()),
            _ if ty == scalar => needed(scalars.get(core::mem::replace(next, *next + 1)).cloned()),
            (Type::Vector { .. }, [only]) => Ok(format!("splat ({} {only})", self.ty(scalar)?)),
            _ => self.aggregate(ty, &mut |this, _, member| this.nest(member, scalar, scalars, next)),
        }
    }

    fn member_count(&self, ty: TypeId) -> Option<u64> {
        match &self.module[ty] {
            Type::Array { length, .. } => Some(*length),
            Type::Vector { .. } => self.module.types.element_count(ty)?.try_into().ok(),
            _ => Some(self.module.types.fields(ty)?.len() as u64),
        }
    }

    fn aggregate(&mut self, ty: TypeId, member: &mut dyn FnMut(&mut Self, i64, TypeId) -> Made) -> Made {
        let (types, mut members) = (&self.module.types, Vec::new());
        for index in 0..i64::try_from(needed(self.member_count(ty))?).unwrap_or(i64::MAX) {
            let member_type = needed(types.element(ty).or_else(|| types.member(ty, &[index])))?;
            members.push(format!("{} {}", self.ty(member_type)?, member(self, index, member_type)?));
        }
        let members = members.join(", ");
        Ok(match &types[ty] {
            Type::Array { .. } => format!("[{members}]"),
            Type::Vector { .. } => format!("<{members}>"),
            _ if types.body(ty).is_some_and(|body| body.packed) => format!("<{{ {members} }}>"),
            _ => format!("{{ {members} }}"),
        })
    }

    /// A value in an initializer's region, as one expression.
    pub(super) fn evaluate(&mut self, value: ValueId, depth: u32) -> Made {
        let (module, ty) = (self.module, self.module[value].ty);
        let op = &module[needed(module.defining_op(value))?];
        let name = op.kind().trim_start_matches("llvm.");
        let mut typed = |operand: &Operand| {
            Ok(format!("{} {}", self.ty(module.type_of(*operand))?, self.evaluate(operand.value, depth + 1)?))
        };
        Ok(match name {
            _ if depth > MAX_NESTING / 4 => return refuse("an initializer that is nested so deeply"),
            _ if is_constant(op) => self.constant(op, ty)?,
            "insertvalue" => self.inserted(Some(value), "", ty, Vec::new(), depth)?,
            "bitcast" | "addrspacecast" | "ptrtoint" | "inttoptr" | "trunc" => {
                format!("{name} ({} to {})", typed(needed(op.operands.first())?)?, self.ty(ty)?)
            }
            "add" | "sub" | "xor" => {
                format!("{name} ({})", op.operands.iter().map(typed).collect::<Made<Vec<_>>>()?.join(", "))
            }
            "getelementptr" => {
                let operands = op.operands.iter().map(typed).collect::<Made<_>>()?;
                format!("{name} {}({})", self.address_flags(op), self.address_parts(op, operands)?)
            }
            _ => return refuse(format!("`{}` in an initializer", module.text(op.name))),
        })
    }

    /// `value`, or else `filling`, after some insertions, the last of which comes first.
    fn inserted(
        &mut self,
        mut value: Option<ValueId>,
        filling: &str,
        ty: TypeId,
        mut insertions: Vec<Insertion<'a>>,
        depth: u32,
    ) -> Made {
        let module = self.module;
        let insertion = |value| Some(&module[module.defining_op(value?)?]).filter(|op| op.kind() == "llvm.insertvalue");
        while let Some(op) = insertion(value) {
            self.spend(String::new())?;
            insertions.push((needed(module.dense_array(op, "position"))?, needed(op.operand("value"))?.value));
            value = op.operand("container").map(|container| container.value);
        }
        let filling = value.map_or_else(|| Ok(filling.into()), |value| self.evaluate(value, depth + 1))?;
        if insertions.is_empty() {
            return Ok(filling);
        }
        needed(matches!(&*filling, "undef" | "poison" | ZERO).then_some(()))?;
        let mut by_member: HashMap<i64, (Option<ValueId>, Vec<Insertion>)> = HashMap::new();
        for (position, value) in insertions {
            let (first, rest) = needed(position.split_first())?;
            match by_member.entry(*first).or_default() {
                (Some(_), _) => {}
                (whole, _) if rest.is_empty() => *whole = Some(value),
                (_, parts) => parts.push((rest, value)),
            }
        }
        self.aggregate(ty, &mut |this, index, member| {
            let (whole, parts) = by_member.remove(&index).unwrap_or_default();
            this.inserted(whole, &filling, member, parts, depth + 1)
        })
    }
}

fn integer(value: i128, width: u32) -> String {
    if width == 1 { value & 1 } else { sign_extend(value as u128, width.min(128)) }.to_string()
}

fn float(bits: u128, format: Format) -> String {
    match format {
        Format::Half => format!("0xH{bits:04X}"),
        Format::BFloat => format!("0xR{bits:04X}"),
        Format::Float => format!("0x{:016X}", widen_float(bits as u32)),
        Format::Double => format!("0x{bits:016X}"),
        Format::X86Fp80 => format!("0xK{bits:020X}"),
        Format::Fp128 | Format::PpcFp128 => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
    }
}

/// The scalars of `dense<"0x…">`, each of which has its lowest byte first.
fn hexadecimal(written: &str, scalar: &Type) -> Option<Vec<String>> {
    let digits = written.split_once("\"0x").filter(|_| !written.starts_with("sparse"))?.1.split('"').next()?;
    let width = match scalar {
        Type::Integer(width @ 2..=128, _) => *width,
        Type::Float(kind) => kind.bits,
        _ => return None,
    };
    let scalar = |digits: &[u8]| {
        let bits = u128::from_str_radix(core::str::from_utf8(digits).ok()?, 16).ok()?;
        let bits = bits.swap_bytes() >> (128 - 4 * digits.len());
        Some(if let Type::Float(kind) = scalar { float(bits, kind.format()?) } else { integer(bits as i128, width) })
    };
    digits.as_bytes().chunks(2 * width.div_ceil(8) as usize).map(scalar).collect()
}
