//! Values as people type them. An error is a reason, to follow "cannot be …:".

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;
use num_bigint::BigInt;
use warplens_base::diagnostic::{counted, shortened};
use warplens_base::integer::truncate;
use warplens_base::limits::{MAX_ELEMENTS_IN_ALL_LISTS, MAX_LIST_ELEMENTS, MAX_LITERAL_DIGITS};
use warplens_llvm::ir::*;

/// `i32[1,2,3]`, `f32[0;128]`, `i32[0..128]`, `f32[random(-4..4);128]` or `bytes[00ff]`.
///
/// A few characters can stand for billions of elements, so none is made until [`List::bits`].
pub struct List<'a> {
    /// The type before the bracket. For `bytes` it is `i8`.
    pub element: Type,
    /// In elements.
    pub length: usize,
    members: Members<'a>,
}

enum Members<'a> {
    Listed(&'a str),
    Repeated(&'a str),
    Counted(Range<i64>),
    Random(Range<i64>),
    Hexadecimal(&'a str),
}

/// How a list spells its element type.
pub(super) fn element_name(element: &Type) -> Option<String> {
    Some(match *element {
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

fn read_range(text: &str) -> Result<Range<i64>, &'static str> {
    let ends = text.split_once("..").map(|(first, end)| (first.trim().parse(), end.trim().parse()));
    let Some((Ok(first), Ok(end))) = ends else { return Err("write a whole number on each side of the `..`") };
    Ok(first..end)
}

impl<'a> List<'a> {
    /// Checks the form and the length, but not yet the elements.
    pub fn read(text: &'a str) -> Result<Self, String> {
        let parts = text.strip_suffix(']').and_then(|open| open.split_once('['));
        let (name, inside) = parts.ok_or("write a list, such as `i32[1,2,3]` or `f32[0;128]`")?;
        let (name, inside) = (name.trim(), inside.trim());
        let element = element_named(name)
            .ok_or("a list starts with `bool`, `i8`, `i16`, `i32`, `i64`, `f16`, `bf16`, `f32`, `f64` or `bytes`")?;
        let (members, length) = if inside.is_empty() {
            (Members::Listed(inside), 0)
        } else if name == "bytes" {
            let digits = inside.chars().filter(|letter| !letter.is_whitespace()).count();
            (Members::Hexadecimal(inside), digits.div_ceil(2) as u64)
        } else if let Some((repeated, count)) = inside.split_once(';') {
            let range = repeated.trim().strip_prefix("random(").and_then(|rest| rest.strip_suffix(')'));
            let members = match range {
                Some(range) => Members::Random(read_range(range)?),
                None => Members::Repeated(repeated),
            };
            (members, count.trim().parse().map_err(|_| "a count must follow the `;`")?)
        } else if inside.contains("..") {
            let range = read_range(inside)?;
            (Members::Counted(range.clone()), range.end.max(range.start).abs_diff(range.start))
        } else {
            let listed = inside.trim_end_matches(',');
            (Members::Listed(listed), listed.split(',').count() as u64)
        };
        match usize::try_from(length) {
            Ok(0) => Err("the list is empty".into()),
            Ok(length @ ..=MAX_LIST_ELEMENTS) => Ok(Self { element, length, members }),
            _ => Err(format!("a list has at most {}", counted(MAX_LIST_ELEMENTS, "element"))),
        }
    }

    /// Whether it was given as `bytes[…]`.
    pub(crate) fn is_object(&self) -> bool {
        matches!(self.members, Members::Hexadecimal(_))
    }

    /// The bits of each element.
    pub fn bits(&self) -> Result<Vec<u128>, String> {
        match &self.members {
            Members::Listed(text) => text.split(',').map(|member| self.member(member)).collect(),
            Members::Repeated(text) => Ok(vec![self.member(text)?; self.length]),
            Members::Hexadecimal(text) => Ok(hex_bytes(text)?.into_iter().map(u128::from).collect()),
            Members::Counted(range) => {
                self.check_range(range)?;
                range.clone().map(|number| self.whole_member(number)).collect()
            }
            Members::Random(range) => {
                self.check_range(range)?;
                (0..self.length as u64).map(|index| self.random_member(range, index)).collect()
            }
        }
    }

    /// If both ends fit the type, so does all between them.
    fn check_range(&self, range: &Range<i64>) -> Result<(), String> {
        if range.is_empty() {
            return Err("the range is empty".into());
        }
        self.member(&range.start.to_string())?;
        self.member(&(range.end - 1).to_string()).map(drop)
    }

    /// The same range always gives the same numbers, and another range gives others. A float gets a fraction.
    fn random_member(&self, range: &Range<i64>, index: u64) -> Result<u128, String> {
        let stir = |hash: u64, word: u64| (hash ^ hash >> 29 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let noise = [range.start as u64, range.end as u64, index, 1, 2].into_iter().fold(1, stir);
        let scaled = u128::from(noise) * u128::from(range.end.abs_diff(range.start));
        let whole = range.start.wrapping_add((scaled >> 64) as i64);
        match self.element {
            Type::Float(kind) => {
                let fraction = scaled as u64 as f64 / u64::MAX as f64;
                Ok(kind.round_double((whole as f64 + fraction).to_bits()).0)
            }
            _ => self.whole_member(whole),
        }
    }

    fn member(&self, text: &str) -> Result<u128, String> {
        let text = text.trim();
        bits(&self.element, text).map_err(|reason| format!("as to `{}`, {reason}", shortened(text)))
    }

    /// For a number that fits. This is far quicker than reading its digits.
    fn whole_member(&self, number: i64) -> Result<u128, String> {
        let is_exact_as_double = number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
        match self.element {
            Type::Int(width) => Ok(truncate(number as u128, width)),
            Type::Float(kind) if is_exact_as_double => Ok(kind.round_double((number as f64).to_bits()).0),
            _ => self.member(&number.to_string()),
        }
    }
}

/// The index of the first value with which the lists pass their common limit, and the reason to refuse it.
pub fn first_past_limit<'a>(values: impl Iterator<Item = &'a str>) -> Option<(usize, String)> {
    let mut total = 0;
    for (index, value) in values.enumerate() {
        // A list may follow the sizes of a memref, or be one of several in braces.
        for piece in value.split_inclusive(']') {
            let Some(bracket) = piece.find('[') else { continue };
            let name_start = piece[..bracket].rfind(['x', ',', '{']).map_or(0, |before| before + 1);
            total += List::read(&piece[name_start..]).map_or(0, |list| list.length);
            if total > MAX_ELEMENTS_IN_ALL_LISTS {
                let most = counted(MAX_ELEMENTS_IN_ALL_LISTS, "element");
                return Some((index, format!("all lists together have at most {most}")));
            }
        }
    }
    None
}

fn hex_bytes(text: &str) -> Result<Vec<u8>, String> {
    let digits: Option<Vec<u32>> = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or("write two hexadecimal digits for each byte, such as `bytes[00ff]`")?;
    Ok(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect())
}

/// An integer of any width, or a float.
pub(super) fn scalar(module: &mut Module, ty: TypeId, text: &str) -> Result<ConstId, String> {
    if let Type::Int(width) = module.types[ty] {
        return Ok(module.big_int_constant(ty, width, integer_or_bool(text, width)?));
    }
    let bits = bits(&module.types[ty], text)?;
    Ok(module.constant(ty, ConstantKind::Float(bits)))
}

/// Of an integer of at most 128 bits, or of a float.
pub fn bits(ty: &Type, text: &str) -> Result<u128, String> {
    match *ty {
        Type::Int(width @ ..=128) => {
            let number = integer_or_bool(text, width)?;
            let in_twos_complement = u128::try_from(&number).or_else(|_| i128::try_from(&number).map(|it| it as u128));
            Ok(truncate(in_twos_complement.map_err(|_| "that needs more than 128 bits")?, width))
        }
        Type::Float(kind) => float(text, kind),
        _ => Err("there is no way to write a value of this type".into()),
    }
}

/// Front ends often pass a `bool` as an `i8` or an `i32`.
fn integer_or_bool(text: &str, width: u32) -> Result<BigInt, String> {
    match text {
        "true" => Ok(1.into()),
        "false" => Ok(0.into()),
        _ => integer(text, width),
    }
}

/// Integers have no sign in LLVM, so both the signed and the unsigned range fit.
pub(super) fn integer(text: &str, width: u32) -> Result<BigInt, String> {
    let (is_negative, unsigned) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (digits, radix) = unsigned.strip_prefix("0x").map_or((unsigned, 10), |digits| (digits, 16));
    let wanted =
        if width == 1 { "write `true` or `false`" } else { "write a whole number, such as `7`, `-3` or `0x1000`" };
    if digits.starts_with('-') || digits.len() > MAX_LITERAL_DIGITS {
        return Err(wanted.into());
    }
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix).ok_or(wanted)?;
    let needed = if is_negative && magnitude.bits() > 0 { (&magnitude - 1u8).bits() + 1 } else { magnitude.bits() };
    if needed <= width.into() {
        return Ok(if is_negative { -magnitude } else { magnitude });
    }
    match width {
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
    const WANTED: &str = "write a decimal number, such as `1.5`, `-2e-3`, `inf` or `nan`";
    let double: f64 = numeral.parse().map_err(|_| WANTED)?;
    let is_infinity_or_nan = !numeral.contains(|c: char| c.is_ascii_digit());
    if is_infinity_or_nan {
        return Ok(kind.round_double(double.to_bits()).0);
    }
    if numeral.len() > MAX_LITERAL_DIGITS {
        return Err(WANTED.into());
    }
    let bits = kind.parse(numeral).ok_or(WANTED)?;
    if kind.is_infinite(bits) { Err(format!("it is too large for `{}`", kind.keyword())) } else { Ok(bits) }
}
