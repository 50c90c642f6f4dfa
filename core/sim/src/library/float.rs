//! Functions of floats.

use super::{Scalar, gauss};
use core::f64::consts::{FRAC_1_SQRT_2, PI};
use rustc_apfloat::{Float, FloatConvert, Round, ieee};
use warplens_base::integer::signed;
use warplens_llvm::ir::{ROUND, with_float_type};

/// Those that IEEE 754 fixes to the bit in each rounding mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exact {
    Add,
    Subtract,
    Multiply,
    Divide,
    Reciprocal,
    MultiplyAdd,
    Root,
}

impl Exact {
    pub(crate) fn find(word: &str, result: Scalar, parameters: &[Scalar]) -> Option<Self> {
        let exact = match (word, parameters.len()) {
            ("add", 2) => Self::Add,
            ("sub", 2) => Self::Subtract,
            ("mul", 2) => Self::Multiply,
            ("div" | "fdivide", 2) => Self::Divide,
            ("rcp", 1) => Self::Reciprocal,
            // NVPTX fuses `fmuladd`.
            ("fma" | "fmuladd", 3) => Self::MultiplyAdd,
            ("sqrt", 1) => Self::Root,
            _ => return None,
        };
        (result.is_float() && parameters.iter().all(|&each| each == result)).then_some(exact)
    }

    pub(crate) fn apply(self, ty: Scalar, round: Round, [a, b, c, _]: [u64; 4]) -> u64 {
        let single = |bits| f32::from_bits(bits as u32);
        match (self, ty.float_kind()) {
            (Self::Root, _) | (_, None) => root(ty, round, a),
            // The inner loop of most kernels.
            (Self::MultiplyAdd, _) if (ty, round) == (Scalar::Float, ROUND) => {
                libm::fmaf(single(a), single(b), single(c)).to_bits().into()
            }
            (_, Some(kind)) => {
                let [a, b, c] = if self == Self::Reciprocal { [ty.from_double(1.0), a, 0] } else { [a, b, c] };
                with_float_type!(kind, F => {
                    let [x, y, z] = [a, b, c].map(|bits| F::from_bits(bits.into()));
                    let result = match self {
                        Self::Add => x.add_r(y, round),
                        Self::Subtract => x.sub_r(y, round),
                        Self::Multiply => x.mul_r(y, round),
                        Self::MultiplyAdd => x.mul_add_r(y, z, round),
                        Self::Divide | Self::Reciprocal => x.div_r(y, round),
                        Self::Root => return root(ty, round, a),
                    };
                    result.value.to_bits() as u64
                }, pair => 0)
            }
        }
    }
}

/// A double has over twice the digits of the narrower types, so rounding its root again gives the nearest.
fn root(ty: Scalar, round: Round, bits: u64) -> u64 {
    let value = ty.to_double(bits);
    let nearest = ty.from_double(libm::sqrt(value));
    if round == ROUND || !(value.is_finite() && value > 0.0) {
        return nearest;
    }
    // A quad holds the square of a double exactly.
    let found = quad(ty, nearest);
    let square = (found * found).value;
    match round {
        Round::TowardPositive => nearest + u64::from(square < quad(ty, bits)),
        _ => nearest - u64::from(square > quad(ty, bits)),
    }
}

fn quad(ty: Scalar, bits: u64) -> ieee::Quad {
    ieee::Double::from_bits(ty.to_double(bits).to_bits().into()).convert(&mut false).value
}

/// What PTX's `cvt` gives.
pub(crate) fn nan_as_integer(from: Scalar, to: Scalar) -> u64 {
    if from == Scalar::Double || to.bits() == 64 { 1 << (to.bits() - 1) } else { 0 }
}

pub(super) fn convert(from: Scalar, to: Scalar, is_signed: bool, round: Round, bits: u64) -> u64 {
    match (from, to) {
        _ if !from.to_double(bits).is_nan() => {}
        (_, Scalar::Int(_)) => return nan_as_integer(from, to),
        // A half in an `i16` shows which NaN it is.
        (Scalar::Float, Scalar::Half) => return 0x7fff,
        _ => {}
    }
    let exact = match from {
        Scalar::Int(width) if is_signed => ieee::Quad::from_i128(signed(bits, width).into()).value,
        Scalar::Int(_) => ieee::Quad::from_u128(bits.into()).value,
        _ => quad(from, bits),
    };
    let Some(kind) = to.float_kind() else {
        let whole = exact.to_i128_r(128, round, &mut false).value;
        let least = if is_signed { -1 << (to.bits() - 1) } else { 0 };
        return whole.clamp(least, least + (1 << to.bits()) - 1) as u64;
    };
    with_float_type!(kind, F => {
        let rounded: F = exact.convert_r(round, &mut false).value;
        rounded.to_bits() as u64
    }, pair => 0)
}

/// A NaN gives 0.
pub(super) fn saturate(value: f64) -> f64 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum FloatFunction {
    Unary(fn(f64) -> f64),
    /// The second argument may be an integer.
    Binary(fn(f64, f64) -> f64),
    /// `llvm.is.fpclass`.
    IsOfClass,
}

impl FloatFunction {
    pub(crate) fn find(word: &str, result: Scalar, parameters: &[Scalar]) -> Option<Self> {
        match *parameters {
            [ty, ..] if !ty.is_float() => None,
            [ty] if ty == result => unary(word).map(Self::Unary),
            [_] if !result.is_float() => test(word).map(Self::Unary),
            [_, Scalar::Int(_)] if word == "is.fpclass" => Some(Self::IsOfClass),
            [Scalar::Float, Scalar::Float] if (word, result) == ("nextafter", Scalar::Float) => {
                Some(Self::Binary(|x, y| libm::nextafterf(x as f32, y as f32).into()))
            }
            [Scalar::Double, Scalar::Double] if (word, result) == ("nextafter", Scalar::Double) => {
                Some(Self::Binary(libm::nextafter))
            }
            [ty, second] if ty == result && (second == ty || !second.is_float()) => binary(word).map(Self::Binary),
            _ => None,
        }
    }

    pub(crate) fn apply(self, from: Scalar, to: Scalar, last: Scalar, [a, b, ..]: [u64; 4]) -> u64 {
        match self {
            Self::Unary(function) => to.from_double(function(from.to_double(a))),
            Self::Binary(function) => to.from_double(function(from.to_double(a), last.to_double(b))),
            Self::IsOfClass => b >> class(from, a) & 1,
        }
    }
}

/// The two kinds of NaN come first, and then the rest from negative to positive infinity.
fn class(ty: Scalar, bits: u64) -> u32 {
    let (exponent, fraction) = ty.fields();
    let size = match (bits & exponent, bits & fraction) {
        (0, 0) => 0,
        (0, _) => 1,
        (set, _) if set != exponent => 2,
        (_, 0) => 3,
        (_, payload) => return u32::from(payload > fraction >> 1),
    };
    if bits >> (ty.bits() - 1) == 1 { 5 - size } else { 6 + size }
}

fn test(word: &str) -> Option<fn(f64) -> f64> {
    Some(match word {
        "isnan" => |x| x.is_nan().into(),
        "isinf" => |x| x.is_infinite().into(),
        "finite" | "isfinite" => |x| x.is_finite().into(),
        "ilogb" => |x| libm::ilogb(x).into(),
        _ => return None,
    })
}

fn unary(word: &str) -> Option<fn(f64) -> f64> {
    Some(match word {
        "floor" => libm::floor,
        "ceil" => libm::ceil,
        "trunc" => libm::trunc,
        "round" => libm::round,
        "rint" | "nearbyint" | "roundeven" => libm::rint,
        "saturate" => saturate,
        "rsqrt" => |x| 1.0 / libm::sqrt(x),
        "cbrt" => libm::cbrt,
        "rcbrt" => |x| 1.0 / libm::cbrt(x),
        "exp" => libm::exp,
        "exp2" | "ex2" => libm::exp2,
        "exp10" => libm::exp10,
        "expm1" => libm::expm1,
        "log" => libm::log,
        "log2" | "lg2" => libm::log2,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "sin" => libm::sin,
        "cos" => libm::cos,
        "tan" => libm::tan,
        "sinpi" => |x| sin_pi(libm::remainder(x, 2.0)),
        "cospi" => |x| sin_pi(0.5 - libm::remainder(x, 2.0).abs()),
        "asin" => libm::asin,
        "acos" => libm::acos,
        "atan" => libm::atan,
        "sinh" => libm::sinh,
        "cosh" => libm::cosh,
        "tanh" => libm::tanh,
        "asinh" => libm::asinh,
        "acosh" => libm::acosh,
        "atanh" => libm::atanh,
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "erfcx" => gauss::erfcx,
        "erfinv" => gauss::erfinv,
        "erfcinv" => gauss::erfcinv,
        "lgamma" => libm::lgamma,
        "tgamma" => libm::tgamma,
        "logb" => |x| if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log2(x.abs()) },
        "normcdfinv" => gauss::normcdfinv,
        "normcdf" => |x| 0.5 * libm::erfc(-x * FRAC_1_SQRT_2),
        _ => return None,
    })
}

/// For `x` from -1 to 1. It is folded into the middle half, so that whole numbers give exactly 0.
fn sin_pi(x: f64) -> f64 {
    libm::sin(PI * x.abs().min(1.0 - x.abs())).copysign(x)
}

fn binary(word: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match word {
        "minnum" | "minimumnum" | "fmin" => libm::fminimum_num,
        "maxnum" | "maximumnum" | "fmax" => libm::fmaximum_num,
        "minimum" => libm::fminimum,
        "maximum" => libm::fmaximum,
        "pow" | "powi" => libm::pow,
        "atan2" => libm::atan2,
        "hypot" => libm::hypot,
        "rhypot" => |x, y| 1.0 / libm::hypot(x, y),
        "fmod" => libm::fmod,
        "remainder" => libm::remainder,
        "fdim" => libm::fdim,
        "ldexp" | "scalbn" => |x, exponent| libm::ldexp(x, exponent as i32),
        _ => return None,
    })
}
