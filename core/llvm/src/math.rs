//! The calls of math intrinsics that llc does without a library, by their constants.

use crate::ir::{Flags, Scalar};

/// What llc works out for constant arguments. It computes in a `double`, and gives up if that overflows or underflows.
pub fn folded(name: &str, ty: Scalar, arguments: &[f64]) -> Option<f64> {
    if !is_folded(name, ty) {
        return None;
    }
    let (result, is_zero_exact) = match (name, arguments) {
        ("pow", &[x, y]) if !x.is_finite() || !y.is_finite() => return Some(libm::pow(x, y)),
        ("pow", &[x, y]) => (libm::pow(x, y), x == 0.0),
        (_, &[x]) if !x.is_finite() => return None,
        ("log", &[x]) => return Some(libm::log(x)),
        ("log2", &[x]) => return Some(libm::log2(x)),
        ("log10", &[x]) => return Some(libm::log10(x)),
        ("exp", &[x]) => (libm::exp(x), false),
        ("exp2", &[x]) => (libm::exp2(x), false),
        ("exp10", &[x]) => (libm::exp10(x), false),
        ("sin" | "sincos", &[x]) => (libm::sin(x), true),
        ("cos", &[x]) => (libm::cos(x), true),
        ("sinh", &[x]) => (libm::sinh(x), true),
        ("cosh", &[x]) => (libm::cosh(x), true),
        ("atan", &[x]) => (libm::atan(x), true),
        _ => return None,
    };
    (result.is_normal() || result == 0.0 && is_zero_exact).then_some(result)
}

/// Whether [`folded`] gives a result for some arguments.
pub fn is_folded(name: &str, ty: Scalar) -> bool {
    const NAMES: &str = "atan cos cosh exp exp10 exp2 log log10 log2 pow sin sincos sinh";
    ty != Scalar::BFloat && NAMES.split(' ').any(|known| known == name)
}

/// Whether `pow` with this exponent becomes square roots. Those differ from it at minus zero and at minus infinity.
pub fn is_power_of_roots(ty: Scalar, exponent: f64, flags: Flags) -> bool {
    matches!(ty, Scalar::Float | Scalar::Double)
        && flags.contains(Flags::AFN | Flags::NINF)
        && (exponent == 0.75 || exponent == 0.25 && flags.contains(Flags::NSZ))
}
