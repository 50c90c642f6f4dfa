//! The constant that a typed value becomes. The parameter's type decides.

use super::literal::{self, List, element_name};
use crate::diagnostic::counted;
use crate::llvm::ir::*;
use crate::report::ValueKind;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Nothing is known of an object's type, so it gets the most that any ordinary type needs.
const OBJECT_ALIGNMENT: Align = Align(4);

pub(super) struct Replacement {
    pub constant: ConstId,
    /// The contents of the new global, if the constant points to one.
    pub pointee: Option<ConstId>,
    /// The offset, the sizes and the strides, if it points to the elements of a memref.
    pub numbers: Vec<i64>,
}

pub fn value_kind(module: &Module, ty: TypeId) -> ValueKind {
    match module.types[ty] {
        Type::Int(1) => ValueKind::Bool,
        Type::Int(_) => ValueKind::Integer,
        Type::Float(_) => ValueKind::Float,
        Type::Pointer(_) => ValueKind::Pointer,
        _ if list_shape(module, ty).is_some() => ValueKind::List,
        _ => ValueKind::Nothing,
    }
}

/// A value that would fit, to show in an empty field.
pub fn example_value(module: &Module, ty: TypeId) -> Option<String> {
    let example = match value_kind(module, ty) {
        ValueKind::Bool => "true",
        ValueKind::Integer if module.types.int_width(ty) < Some(8) => "1",
        ValueKind::Integer => "32",
        ValueKind::Float => "1.5",
        ValueKind::Pointer => "f32[1,2,3]",
        _ => return list_shape(module, ty).map(|(_, name, count)| format!("{name}[1;{count}]")),
    };
    Some(example.into())
}

/// The element, its name and the length of an array or a vector of numbers.
fn list_shape(module: &Module, ty: TypeId) -> Option<(TypeId, String, u64)> {
    let (Type::Array { element, .. } | Type::Vector { element, .. }) = module.types[ty] else { return None };
    Some((element, element_name(&module.types, element)?, module.types.member_count(ty).filter(|&count| count > 0)?))
}

/// The error is a reason, to follow "cannot be …:".
pub(super) fn for_parameter(
    module: &mut Module,
    function: FunctionId,
    parameter: &Parameter,
    text: &str,
) -> Result<Replacement, String> {
    let ty = parameter.ty;
    let constant = match value_kind(module, ty) {
        ValueKind::Pointer if module.has_attribute(parameter.attrs, Attr::SwiftError) => {
            return Err("it is `swifterror`".into());
        }
        ValueKind::Pointer if text.contains('[') => return pointer_to(module, function, parameter, text),
        ValueKind::Pointer => address(module, ty, text)?,
        ValueKind::List => by_value(module, ty, text)?,
        _ => literal::scalar(module, ty, text)?,
    };
    Ok(Replacement { constant, pointee: None, numbers: Vec::new() })
}

fn address(module: &mut Module, ty: TypeId, text: &str) -> Result<ConstId, String> {
    let width = module.layout.pointer(module.types.address_space(ty).unwrap_or(0)).width.min(64);
    let number = literal::integer(if text == "null" { "0" } else { text }, width)
        .ok()
        .and_then(|number| u64::try_from(number).ok());
    let wanted = || {
        format!(
            "write an address of {width} bits such as `0x1000`, `null`, a list such as `i32[1,2,3]`, or `bytes[00ff]`"
        )
    };
    Ok(match number.ok_or_else(wanted)? {
        0 => module.zero(ty),
        number => {
            let number = module.int_constant(TypeId::I64, number.into());
            module.cast_expression(CastOp::IntToPtr, number, ty)
        }
    })
}

/// In memory, and in an array of `i8`, a `bool` takes a byte.
fn with_bools_as_bytes(module: &mut Module, list: List) -> List {
    if list.element != TypeId::I1 {
        return list;
    }
    let as_byte =
        |&bit: &ConstId| module.int_constant(TypeId::I8, module.as_unsigned(Value::Const(bit)).unwrap_or(0) as i128);
    List { element: TypeId::I8, members: list.members.iter().map(as_byte).collect(), ..list }
}

fn by_value(module: &mut Module, ty: TypeId, text: &str) -> Result<ConstId, String> {
    let mut list = literal::list(module, text)?;
    let Some((element, name, count)) = list_shape(module, ty) else { return Err("it takes no list".into()) };
    if element == TypeId::I8 {
        list = with_bools_as_bytes(module, list);
    }
    if list.element != element {
        return Err(format!("its elements are `{}`, so write `{name}[…]`", module.show(element)));
    } else if list.members.len() as u64 != count {
        return Err(format!("it needs {}, not {}", counted(count as usize, "element"), list.members.len()));
    }
    Ok(module.aggregate(ty, list.members))
}

fn pointer_to(
    module: &mut Module,
    function: FunctionId,
    parameter: &Parameter,
    text: &str,
) -> Result<Replacement, String> {
    let list = literal::list(module, text)?;
    let List { element, members, is_object } = with_bools_as_bytes(module, list);
    let ty = module.types.intern(Type::Array { length: members.len() as u64, element });
    let sizes = Sizes::new(module);
    let (given, natural_align) = sizes.of(ty).map_or((0, 1), |size| (size.stored, size.align));
    let (mut promised_size, mut promised_align) = (0, 1);
    for attribute in module.attributes(parameter.attrs) {
        match *attribute {
            Attribute::Known(Attr::ByVal | Attr::ByRef, AttrValue::Type(pointee)) => {
                promised_size = sizes.of(pointee).map_or(0, Size::stride)
            }
            Attribute::Known(Attr::Dereferenceable, AttrValue::Number(bytes)) => {
                promised_size = promised_size.max(bytes)
            }
            Attribute::Known(Attr::Align, AttrValue::Number(bytes)) => promised_align = bytes,
            _ => {}
        }
    }
    if given < promised_size {
        return Err(format!("it points to {}, but only {given} are given", counted(promised_size as usize, "byte")));
    }
    // The code may rely on the alignment that the parameter promises.
    let promised = Some(Align(promised_align.trailing_zeros() as u8));
    let align = match is_object {
        true if promised_align <= OBJECT_ALIGNMENT.bytes() => Some(OBJECT_ALIGNMENT),
        _ => promised.filter(|_| promised_align > natural_align),
    };
    let pointee = module.aggregate(ty, members);
    let global = add_global(module, function, parameter, pointee, align);
    let space = module.globals[global].address_space;
    let own_type = module.types.intern(Type::Pointer(space));
    let address = module.constant(own_type, ConstantKind::Global(global));
    let constant = if own_type == parameter.ty {
        address
    } else {
        module.cast_expression(CastOp::AddrSpaceCast, address, parameter.ty)
    };
    Ok(Replacement { constant, pointee: Some(pointee), numbers: Vec::new() })
}

/// A private constant, just above the function.
fn add_global(
    module: &mut Module,
    function: FunctionId,
    parameter: &Parameter,
    contents: ConstId,
    align: Option<Align>,
) -> GlobalId {
    let (owner, span, ty) = (module.functions[function].global, parameter.span, module.constants[contents].ty);
    let name =
        module.fresh_name(&format!("{}.{}", module.name(module.globals[owner].name), module.name(parameter.name)));
    let initializer = Some(Operand { value: Value::Const(contents), ty, span });
    let id = module.globals.push(Global {
        kind: GlobalKind::Variable(Variable { is_constant: true, initializer, ..Variable::default() }),
        value_type: ty,
        address_space: module.layout.globals_space,
        properties: Properties { linkage: Some(Linkage::Private), align, ..Properties::default() },
        ..Global::undeclared(name, span)
    });
    module.globals_by_name.insert(name, id);
    let position =
        module.items.iter().position(|item| matches!(item.kind, ItemKind::Global(global) if global == owner));
    module.items.insert(position.unwrap_or(module.items.len()), Item { kind: ItemKind::Global(id), span });
    id
}
