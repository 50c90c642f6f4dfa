//! Values as people type them. An error is a reason, to follow "cannot be …:".

use crate::diagnostic::{counted, shortened};
use crate::limits::{MAX_LIST_ELEMENTS, MAX_LITERAL_DIGITS};
use crate::llvm::ir::*;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use num_bigint::BigInt;

/// `i32[1,2,3]`, `f32[0;128]`, `i32[0..128]` or `bytes[00ff]`.
pub struct List {
    pub element: TypeId,
    pub members: Vec<ConstId>,
    /// It was given as `bytes[…]`.
    pub is_object: bool,
}

/// How a list spells its element type.
pub(super) fn element_name(types: &Types, element: TypeId) -> Option<String> {
    Some(match types[element] {
        Type::Int(1) => "bool".into(),
        Type::Int(width) => format!("i{width}"),
        Type::Float(FloatKind::BFloat) => "bf16".into(),
        Type::Float(kind) if kind.bits() <= 64 => format!("f{}", kind.bits()),
        _ => return None,
    })
}

fn element_named(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::Int(1),
        "bytes" => Type::Int(8),
        "f16" => Type::Float(FloatKind::Half),
        "bf16" => Type::Float(FloatKind::BFloat),
        "f32" => Type::Float(FloatKind::Float),
        "f64" => Type::Float(FloatKind::Double),
        _ => Type::Int(name.strip_prefix('i')?.parse().ok().filter(|width| (1..=128).contains(width))?),
    })
}

pub fn list(module: &mut Module, text: &str) -> Result<List, String> {
    let parts = text.strip_suffix(']').and_then(|open| open.split_once('['));
    let (name, inside) = parts.ok_or("write a list, such as `i32[1,2,3]` or `f32[0;128]`")?;
    let (name, inside) = (name.trim(), inside.trim());
    let element = element_named(name)
        .ok_or("a list starts with `bool`, `i8`, `i16`, `i32`, `i64`, `f16`, `bf16`, `f32`, `f64` or `bytes`")?;
    let (element, is_object) = (module.types.intern(element), name == "bytes");
    let mut member = |text: &str| {
        scalar(module, element, text.trim()).map_err(|reason| format!("as to `{}`, {reason}", shortened(text.trim())))
    };
    let members = match inside.split_once(';') {
        _ if inside.is_empty() => Vec::new(),
        _ if is_object => {
            hex_bytes(inside)?.into_iter().map(|byte| module.int_constant(element, byte.into())).collect()
        }
        Some((repeated, count)) => {
            let count: usize = count.trim().parse().map_err(|_| "a count must follow the `;`")?;
            vec![member(repeated)?; count.min(MAX_LIST_ELEMENTS + 1)]
        }
        None if inside.contains("..") => {
            let bounds =
                inside.split_once("..").and_then(|(first, end)| first.trim().parse().ok().zip(end.trim().parse().ok()));
            let (first, end): (i64, i64) = bounds.ok_or("write a whole number on each side of the `..`")?;
            (first..end)
                .take(MAX_LIST_ELEMENTS + 1)
                .map(|number| member(&format!("{number}")))
                .collect::<Result<_, _>>()?
        }
        None => inside.trim_end_matches(',').split(',').map(member).collect::<Result<_, _>>()?,
    };
    match members.len() {
        0 => Err("the list is empty".into()),
        1..=MAX_LIST_ELEMENTS => Ok(List { element, members, is_object }),
        _ => Err(format!("a list has at most {}", counted(MAX_LIST_ELEMENTS, "element"))),
    }
}

fn hex_bytes(text: &str) -> Result<Vec<u8>, String> {
    let digits: Option<Vec<u32>> = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or("write two hexadecimal digits for each byte, such as `bytes[00ff]`")?;
    Ok(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect())
}

/// An integer or a float.
pub fn scalar(module: &mut Module, ty: TypeId, text: &str) -> Result<ConstId, String> {
    match module.types[ty] {
        Type::Int(width) => Ok(module.big_int_constant(ty, width, integer(text, width)?)),
        Type::Float(kind) => Ok(module.constant(ty, ConstantKind::Float(float(text, kind)?))),
        _ => Err("there is no way to write a value of this type".into()),
    }
}

/// Integers have no sign in LLVM, so both the signed and the unsigned range fit.
pub(super) fn integer(text: &str, width: u32) -> Result<BigInt, String> {
    let (is_negative, unsigned) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (digits, radix) = match (text, unsigned.strip_prefix("0x")) {
        ("true", _) if width == 1 => ("1", 10),
        ("false", _) if width == 1 => ("0", 10),
        (_, Some(digits)) => (digits, 16),
        (_, None) => (unsigned, 10),
    };
    let wanted =
        if width == 1 { "write `true` or `false`" } else { "write a whole number, such as `7`, `-3` or `0x1000`" };
    let digits = Some(digits).filter(|digits| !digits.starts_with('-') && digits.len() <= MAX_LITERAL_DIGITS);
    let magnitude = digits.and_then(|digits| BigInt::parse_bytes(digits.as_bytes(), radix)).ok_or(wanted)?;
    let needed = if is_negative && magnitude.bits() > 0 { (&magnitude - 1u8).bits() + 1 } else { magnitude.bits() };
    match width {
        _ if needed <= width.into() => Ok(if is_negative { -magnitude } else { magnitude }),
        1 => Err(wanted.into()),
        ..=64 => Err(format!("it must be from {} to {}", -1i128 << (width - 1), (1u128 << width) - 1)),
        _ => Err(format!("that needs {needed} bits")),
    }
}

/// Rounded once, straight to the type, so a `long double` keeps all its digits.
fn float(text: &str, kind: FloatKind) -> Result<u128, String> {
    // C's `1.5f` is how people who come from CUDA write it.
    let numeral =
        text.strip_suffix('f').filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit() || c == '.')).unwrap_or(text);
    let is_number = numeral.len() <= MAX_LITERAL_DIGITS && numeral.parse::<f64>().is_ok();
    let bits = match numeral.parse::<f64>() {
        Ok(special) if !numeral.contains(|c: char| c.is_ascii_digit()) => {
            return Ok(kind.round_double(special.to_bits()).0);
        }
        _ => kind
            .parse(numeral)
            .filter(|_| is_number)
            .ok_or("write a decimal number, such as `1.5`, `-2e-3`, `inf` or `nan`")?,
    };
    if kind.is_infinite(bits) { Err(format!("it is too large for `{}`", kind.keyword())) } else { Ok(bits) }
}
