//! The instructions on floats, and conversions.

use super::integers;
use super::parse::width;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

pub fn is_float(ty: &str) -> bool {
    ty.contains('f')
}

/// A quad holds every float and integer exactly, and enough of any result for one more rounding to be right.
fn exact(bits: u64, ty: &str) -> Quad {
    let narrow = integers::low(bits, width(ty)).into();
    match ty {
        "f16" => Half::from_bits(narrow).convert(&mut false).value,
        "bf16" => BFloat::from_bits(narrow).convert(&mut false).value,
        "f32" => Single::from_bits(narrow).convert(&mut false).value,
        "f64" => Double::from_bits(narrow).convert(&mut false).value,
        _ => Quad::from_i128(integers::value(bits, ty)).value,
    }
}

fn rounded(value: Quad, ty: &str, round: Round) -> u64 {
    fn to<F: Float>(value: Quad, round: Round) -> u64
    where
        Quad: FloatConvert<F>,
    {
        value.convert_r(round, &mut false).value.to_bits() as u64
    }
    match ty {
        "f16" => to::<Half>(value, round),
        "bf16" => to::<BFloat>(value, round),
        "f32" => to::<Single>(value, round),
        "f64" => to::<Double>(value, round),
        _ => {
            let least = if ty.starts_with('s') { -1 << (width(ty) - 1) } else { 0 };
            value.to_i128_r(128, round, &mut false).value.clamp(least, least + (1 << width(ty)) - 1) as u64
        }
    }
}

/// Absent if a word asks for more than a rounding.
fn rounding(words: &[&str]) -> Option<Round> {
    match words {
        [] | ["rn" | "rni" | "noftz" | "NaN"] => Some(Round::NearestTiesToEven),
        ["rz" | "rzi"] => Some(Round::TowardZero),
        ["rm" | "rmi"] => Some(Round::TowardNegative),
        ["rp" | "rpi"] => Some(Round::TowardPositive),
        _ => None,
    }
}

pub fn convert(words: &[&str], to: &str, from: &str, bits: u64) -> Option<u64> {
    let round = rounding(words)?;
    if !is_float(to) && !is_float(from) {
        return Some(integers::value(integers::value(bits, from) as u64, to) as u64);
    }
    let is_whole = words.first().is_some_and(|word| word.ends_with('i'));
    let value = exact(bits, from);
    Some(rounded(if is_whole { value.round_to_integral(round).value } else { value }, to, round))
}

pub fn compute(name: &str, words: &[&str], ty: &str, sources: [u64; 4]) -> Option<u64> {
    let ([a, b, c], sign) = ([0, 1, 2].map(|index| exact(sources[index], ty)), 1 << (width(ty) - 1));
    let result = match name {
        "add" => (a + b).value,
        "sub" => (a - b).value,
        "mul" => (a * b).value,
        "div" => (a / b).value,
        "rcp" => (Quad::from_i128(1).value / a).value,
        // Rounding to odd keeps a tiny addend from being lost before the result is rounded again.
        "fma" => {
            let sum = a.mul_add_r(b, c, Round::TowardZero);
            Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(rustc_apfloat::Status::INEXACT)))
        }
        "sqrt" => exact(f64::from_bits(rounded(a, "f64", Round::TowardZero)).sqrt().to_bits(), "f64"),
        "min" | "max" if a.is_nan() != b.is_nan() && !words.contains(&"NaN") => {
            if a.is_nan() {
                b
            } else {
                a
            }
        }
        "min" => a.minimum(b),
        "max" => a.maximum(b),
        "neg" => return Some(sources[0] ^ sign),
        "abs" => return Some(sources[0] & !sign),
        "copysign" => return Some(sources[0] & sign | sources[1] & !sign),
        "setp" => {
            let (relation, if_unordered) = words[0].strip_suffix('u').map_or((words[0], false), |it| (it, true));
            let holds = match (relation, a.partial_cmp(&b)) {
                ("nan" | "num", order) => order.is_some() == (relation == "num"),
                (_, None) => if_unordered,
                (_, Some(order)) => {
                    integers::compute("setp", &[relation], "s8", [order as u64, 0, 0, 0], &mut false)? == 1
                }
            };
            return Some(holds.into());
        }
        _ => return None,
    };
    Some(rounded(result, ty, rounding(words)?))
}
