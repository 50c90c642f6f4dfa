//! The constant that a typed value becomes for a parameter's type.

use crate::limits::MAX_LITERAL_DIGITS;
use crate::llvm::ir::*;
use alloc::format;
use alloc::string::String;
use num_bigint::BigInt;

/// A value that would fit, to show in an empty field.
pub fn example_value(module: &Module, ty: TypeId) -> Option<String> {
    let example = match module.types[ty] {
        Type::Int(1) => "true",
        Type::Int(..8) => "1",
        Type::Int(_) => "32",
        Type::Float(_) => "1.5",
        _ => return None,
    };
    Some(example.into())
}

/// The error is the reason, to follow "cannot be …:".
pub(super) fn for_parameter(module: &mut Module, ty: TypeId, text: &str) -> Result<ConstId, String> {
    if text.len() > MAX_LITERAL_DIGITS {
        return Err("it is too long".into());
    }
    match module.types[ty] {
        Type::Int(width) => Ok(module.big_int_constant(ty, width, integer(text, width)?)),
        Type::Float(kind) => {
            Ok(module.constant(ty, ConstantKind::Float(kind.parse(text).ok_or("write a number, such as `1.5`")?)))
        }
        _ => Err("only a number can be given a value".into()),
    }
}

/// Integers have no sign in LLVM, so both the signed and the unsigned range fit.
fn integer(text: &str, width: u32) -> Result<BigInt, String> {
    let (is_negative, unsigned) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (digits, radix) = match (text, unsigned.strip_prefix("0x")) {
        ("true", _) if width == 1 => ("1", 10),
        ("false", _) if width == 1 => ("0", 10),
        (_, Some(digits)) => (digits, 16),
        (_, None) => (unsigned, 10),
    };
    let wanted =
        if width == 1 { "write `true` or `false`" } else { "write a whole number, such as `7`, `-3` or `0x1000`" };
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| !digits.starts_with('-')).ok_or(wanted)?;
    let needed = if is_negative && magnitude.bits() > 0 { (&magnitude - 1u8).bits() + 1 } else { magnitude.bits() };
    match width {
        _ if needed <= width.into() => Ok(if is_negative { -magnitude } else { magnitude }),
        1 => Err(wanted.into()),
        ..=64 => Err(format!("it holds {} to {}", -1i128 << (width - 1), (1u128 << width) - 1)),
        _ => Err(format!("that needs {needed} bits")),
    }
}
