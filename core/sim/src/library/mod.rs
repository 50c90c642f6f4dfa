//! Intrinsics and libdevice functions whose result depends only on their scalar arguments.
//!
//! What IEEE 754 fixes to the bit is exact, in each rounding mode. The rest, `approx` and `fast` forms too, is computed
//! as a double and rounded, so it may differ from a GPU's in the last places. Where LLVM gives `poison`, as for
//! `ctlz(0, true)`, the result is that of the form without it.

mod float;
mod gauss;
mod integer;
mod names;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
pub(crate) use float::nan_as_integer;
use float::{Exact, FloatFunction};
use integer::IntegerFunction;
use names::Modes;
pub(crate) use warplens_llvm::ir::Scalar;

/// Values are their bits, zero-extended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pure {
    operation: Operation,
    /// Of the first argument.
    from: Scalar,
    to: Scalar,
    /// Of the last argument.
    last: Scalar,
    modes: Modes,
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Integer(IntegerFunction),
    Float(FloatFunction),
    Exact(Exact),
    /// A float that does not fit an integer gives the nearest one.
    Convert {
        is_signed: bool,
    },
}

impl Pure {
    /// `name` is without its sigil. For an overload on vectors, pass the element types and apply it to each element.
    pub(crate) fn find(name: &str, result: Scalar, parameters: &[Scalar]) -> Option<Self> {
        let (&from, &last) = (parameters.first()?, parameters.last()?);
        let pure = |operation, modes| Self { operation, from, to: result, last, modes };
        let (word, modes) = names::read(name, from)?;
        if let Some((is_signed, modes)) = names::conversion(word, modes) {
            // Older LLVM holds a half in an `i16`.
            let as_half = |ty, is_half| if is_half && ty == Scalar::Int(16) { Scalar::Half } else { ty };
            let from = as_half(from, word.starts_with('h') || word == "convert.from.fp16");
            let to = as_half(result, word.ends_with("2h") || word.ends_with("half") || word == "convert.to.fp16");
            let fits = parameters.len() == 1 && (from.is_float() || to.is_float());
            return fits.then_some(Self { from, to, ..pure(Operation::Convert { is_signed }, modes) });
        }
        let on_bits = || integer::find(word, modes.is_unsigned, result, parameters).map(Operation::Integer);
        let exact = || Exact::find(word, result, parameters).map(Operation::Exact);
        let on_floats = || FloatFunction::find(word, result, parameters).map(Operation::Float);
        Some(pure(on_bits().or_else(exact).or_else(on_floats)?, modes))
    }

    /// For a function of libdevice as PTX declares it, with bits in place of floats.
    pub(crate) fn find_untyped(name: &str, result: Scalar, parameters: &[Scalar]) -> Option<Self> {
        const WITH_EXPONENT: [&str; 3] = ["__nv_ldexp", "__nv_scalbn", "__nv_powi"];
        let as_float = |ty: Scalar| [Scalar::Float, Scalar::Double].into_iter().find(|float| float.bits() == ty.bits());
        let mut typed: Vec<Scalar> = parameters.iter().map(|&ty| as_float(ty)).collect::<Option<_>>()?;
        if let [_, exponent] = &mut typed[..]
            && WITH_EXPONENT.iter().any(|stem| name.starts_with(stem))
        {
            *exponent = parameters[1];
        }
        let found = [as_float(result)?, result].into_iter().find_map(|result| Self::find(name, result, &typed))?;
        // A conversion takes any types, so they could be the wrong ones.
        (name.starts_with("__nv_") && !matches!(found.operation, Operation::Convert { .. })).then_some(found)
    }

    /// Of its first argument, and of its result.
    pub(crate) fn types(self) -> (Scalar, Scalar) {
        (self.from, self.to)
    }

    pub(crate) fn is_multiply_add(self) -> bool {
        matches!(self.operation, Operation::Exact(Exact::MultiplyAdd))
    }

    /// Arguments that the function lacks are ignored.
    pub(crate) fn apply(self, arguments: [u64; 4]) -> u64 {
        let result = if self.modes.flushes { self.apply_flushing(arguments) } else { self.apply_unflushed(arguments) };
        if self.modes.saturates && self.to.is_float() {
            self.to.from_double(float::saturate(self.to.to_double(result)))
        } else {
            result
        }
    }

    fn apply_unflushed(self, arguments: [u64; 4]) -> u64 {
        let Self { operation, from, to, last, modes } = self;
        to.truncated(match operation {
            Operation::Integer(function) => function(from.bits(), arguments),
            Operation::Float(function) => function.apply(from, to, last, arguments),
            Operation::Exact(exact) => exact.apply(from, modes.round, arguments),
            Operation::Convert { .. } if modes.zeroes_nan && from.to_double(arguments[0]).is_nan() => 0,
            Operation::Convert { is_signed } => float::convert(from, to, is_signed, modes.round, arguments[0]),
        })
    }

    fn apply_flushing(self, arguments: [u64; 4]) -> u64 {
        let Self { operation, from, to, .. } = self;
        let is_conversion = matches!(operation, Operation::Convert { .. });
        let flushed = |ty: Scalar, bits| if is_conversion && ty != Scalar::Float { bits } else { ty.flushed(bits) };
        let [a, b, c, d] = arguments.map(|bits| flushed(from, bits));
        let result = self.apply_unflushed([a, b, c, d]);
        let can_round_up = is_conversion
            || matches!(operation, Operation::Exact(Exact::Multiply | Exact::Divide | Exact::MultiplyAdd));
        let size = |bits: u64| bits & to.truncated(u64::MAX) >> 1;
        let least_normal = to.fields().1 + 1;
        // A GPU rounds to the full precision before it flushes. Twice the result shows what that gives.
        if can_round_up && to.is_float() && size(result) == least_normal {
            let twice = |bits| from.from_double(2.0 * from.to_double(bits));
            if size(self.apply_unflushed([twice(a), b, twice(c), d])) < 2 * least_normal && flushed(to, 1) == 0 {
                return result - least_normal;
            }
        }
        flushed(to, result)
    }
}
