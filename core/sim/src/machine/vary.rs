//! Makes other choices where the code leaves one open: how a float is rounded, which NaN it is, and what `freeze` gives.
//!
//! What differs between such runs of one version may differ in another version too.

use super::Machine;
use crate::bits::{lanes_of, mix, ones};
use crate::code::{Function, Register};
use crate::library::Scalar;
use warplens_llvm::ir::{BinaryOp, CastOp, Flags, Instruction, Module};

/// In the last place. It is more than one rounding can make, so that a few runs reach as far as any order of them.
const UNITS_OF_ERROR: f64 = 4.0;
/// Parts of the names of functions that promise no exact result.
const APPROXIMATE: [&str; 5] = ["approx", "div.full", "powi", "__nv_fast_", "amdgcn.r"];

/// How far a float may be from the one that was computed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leeway {
    None,
    /// A product may or may not be rounded before it is used.
    Contraction,
    /// It may be reassociated or approximated.
    Any,
}

impl Leeway {
    pub(crate) fn of(module: &Module, inst: &Instruction) -> Self {
        let callee = module.callee(inst).map(|callee| module.name(module.globals[callee].name)).unwrap_or_default();
        if inst.flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::AFN)
            || APPROXIMATE.iter().any(|word| callee.contains(word))
        {
            Self::Any
        } else if inst.flags.contains(Flags::CONTRACT) || callee.starts_with("llvm.fmuladd") {
            Self::Contraction
        } else {
            Self::None
        }
    }
}

impl Machine<'_> {
    /// Changes the results of the operation at hand. Equal operands still give equal results.
    pub(super) fn vary(&mut self, function: Function, from: [Register; 4], variation: u64) {
        let (module, Some(inst)) = (self.setup.module, self.instruction_at(self.site)) else { return };
        let (frame, results) = (&self.frames[self.path.frame], &mut self.results.bits);
        let noise = |bits: u64| match variation {
            0 => u64::MAX,
            1 => 0,
            _ => mix(mix(variation, bits), variation).rotate_left(32),
        };
        let (operand, result) = match function {
            Function::Freeze => {
                let width = crate::shape::element(module, inst.ty).bits();
                for lane in lanes_of(self.mask) {
                    results[lane] ^= frame.word(from[0], lane).undefined & ones(width) & noise(lane as u64);
                }
                return;
            }
            Function::Float(_, scalar) => (scalar, scalar),
            Function::Convert(CastOp::FpTrunc | CastOp::FpExt, from, to) => (from, to),
            Function::Library(pure) if pure.types().1.is_float() => pure.types(),
            _ => return,
        };
        let leeway = Leeway::of(module, inst);
        for lane in lanes_of(self.mask) {
            let (value, goes_up) = (result.to_double(results[lane]), noise(results[lane]) & 1 != 0);
            if value.is_nan() {
                results[lane] =
                    if variation.is_multiple_of(2) { ones(result.bits()) } else { result.from_double(f64::NAN) };
            } else if value.is_finite() && operand.is_float() {
                let [a, b] = [from[0], from[1]].map(|register| operand.to_double(frame.values(register)[lane]));
                if let Some(size) = size_of_rounded(function, leeway, result, [a, b], value) {
                    let error = UNITS_OF_ERROR * (epsilon(result) * size).max(result.to_double(1));
                    results[lane] = result.from_double(if goes_up { value + error } else { value - error });
                }
            }
        }
    }
}

/// The distance from 1 to the next float.
pub(crate) fn epsilon(scalar: Scalar) -> f64 {
    1.0 / (scalar.fields().1 + 1) as f64
}

/// Of the largest number that may be rounded in another way. Contraction changes nothing that is exact.
fn size_of_rounded(function: Function, leeway: Leeway, scalar: Scalar, [a, b]: [f64; 2], result: f64) -> Option<f64> {
    let is_product_rounded = || libm::fma(a, b, -scalar.to_double(scalar.from_double(a * b))) != 0.0;
    let is_sum_rounded = |b: f64| result - a != b || result - b != a;
    match (leeway, function) {
        (Leeway::None, _) => None,
        (Leeway::Any, Function::Float(BinaryOp::FAdd | BinaryOp::FSub, _)) => Some(a.abs().max(b.abs())),
        (Leeway::Any, _) => Some(result.abs()),
        (_, Function::Convert(..)) => (a != result).then_some(result.abs()),
        (_, Function::Float(BinaryOp::FAdd, _)) => is_sum_rounded(b).then_some(result.abs()),
        (_, Function::Float(BinaryOp::FSub, _)) => is_sum_rounded(-b).then_some(result.abs()),
        (_, Function::Float(BinaryOp::FMul, _)) => is_product_rounded().then_some(result.abs()),
        (_, Function::Library(pure)) if pure.is_multiply_add() => {
            is_product_rounded().then_some(result.abs().max((a * b).abs()))
        }
        _ => None,
    }
}
