//! Intrinsics and libdevice functions whose result depends only on their scalar arguments.
//!
//! What IEEE 754 fixes to the bit is exact, in each rounding mode. The rest, `approx` and `fast` forms too, is computed
//! as a double and rounded, so it may differ from a GPU's in the last places. Where LLVM gives `poison`, as for
//! `ctlz(0, true)`, the result is that of the form without it.

mod float;
mod integer;
mod names;
#[cfg(test)]
mod tests;

pub use crate::llvm::ir::Scalar;
use float::{Exact, FloatFunction};
use integer::IntegerFunction;
use names::Modes;

/// Values are their bits, zero-extended.
#[derive(Clone, Copy, Debug)]
pub struct Pure {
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
    /// A float that does not fit an integer gives the nearest one, and a NaN gives 0.
    Convert {
        is_signed: bool,
    },
}

impl Pure {
    /// `name` is without its sigil. For an overload on vectors, pass the element types and apply it to each element.
    pub fn find(name: &str, result: Scalar, parameters: &[Scalar]) -> Option<Self> {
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

    /// Arguments that the function lacks are ignored.
    pub fn apply(self, arguments: [u64; 4]) -> u64 {
        let Self { operation, from, to, last, modes } = self;
        let arguments = if modes.flushes { arguments.map(|bits| from.flushed(bits)) } else { arguments };
        let result = match operation {
            Operation::Integer(function) => function(from.bits(), arguments),
            Operation::Float(function) => function.apply(from, to, last, arguments),
            Operation::Exact(exact) => exact.apply(from, modes.round, arguments),
            Operation::Convert { is_signed } => float::convert(from, to, is_signed, modes.round, arguments[0]),
        };
        let result = to.truncated(if modes.flushes { to.flushed(result) } else { result });
        match modes.saturates && to.is_float() {
            true => to.from_double(float::saturate(to.to_double(result))),
            false => result,
        }
    }
}
