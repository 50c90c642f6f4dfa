//! The relatives of the error function that CUDA has and C lacks.

use core::f64::consts::{FRAC_2_SQRT_PI, SQRT_2};

/// Newton's method doubles the digits in each round, once it is near.
const ROUNDS: usize = 12;

/// `exp(x²) · erfc(x)`
pub(super) fn erfcx(x: f64) -> f64 {
    if x < 10.0 {
        // What the square loses in rounding would be magnified.
        let square = x * x;
        let lost = if square.is_finite() { libm::fma(x, x, -square) } else { 0.0 };
        return libm::exp(square) * libm::erfc(x) * (1.0 + lost);
    }
    // Laplace's continued fraction, since the two factors soon leave the range of a double.
    0.5 * FRAC_2_SQRT_PI / (1..=20).rev().fold(x, |rest, term| x + 0.5 * f64::from(term) / rest)
}

pub(super) fn erfinv(y: f64) -> f64 {
    if y.abs() > 0.5 {
        return erfcinv(1.0 - y.abs()).copysign(y);
    }
    (0..ROUNDS).fold(y, |x, _| x - (libm::erf(x) - y) * libm::exp(x * x) / FRAC_2_SQRT_PI).copysign(y)
}

pub(super) fn erfcinv(y: f64) -> f64 {
    match y {
        0.0 => f64::INFINITY,
        0.5..=1.5 => erfinv(1.0 - y),
        1.5.. => -erfcinv(2.0 - y),
        // The logarithm of `erfc` is nearly a parabola, and never underflows.
        _ => (0..ROUNDS).fold(libm::sqrt(-libm::log(y)), |x, _| {
            x + (libm::log(erfcx(x)) - x * x - libm::log(y)) * erfcx(x) / FRAC_2_SQRT_PI
        }),
    }
}

pub(super) fn normcdfinv(p: f64) -> f64 {
    0.0 - SQRT_2 * erfcinv(2.0 * p)
}
