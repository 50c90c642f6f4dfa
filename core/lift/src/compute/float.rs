//! Arithmetic on scalar floats.

use crate::instruction::Operation;
use crate::lifter::Lifter;
use alloc::format;
use warplens_gpu::Mnemonic;
use warplens_llvm::ir::{BinaryOp, Flags, FloatKind, FloatPredicate, Op, Scalar, Value};

/// The words by which NVVM and PTX say how a result is rounded.
const ROUNDINGS: [&str; 6] = ["rn", "rz", "rm", "rp", "approx", "full"];

impl Lifter<'_> {
    pub(super) fn of_floats(&mut self, operation: &Operation) -> Option<Value> {
        let (name, width) = (operation.name, operation.types[0].width);
        // ptxas takes these, but the ISA does not say what they do.
        let is_directed = ["rz", "rm", "rp"].iter().any(|word| name.has(word));
        if width == 16 && is_directed || width == 64 && name.has("ftz") && !name.has("approx") {
            return None;
        }
        let result = match self.as_nvvm_intrinsic(operation) {
            Some(result) => result,
            None => {
                let sources = operation.sources.iter().map(|&source| self.flushed_if(name, source)).collect();
                let result = self.rounded_to_nearest(&Operation { sources, ..*operation })?;
                self.flushed_if(name, result)
            }
        };
        Some(self.clamped(name, result))
    }

    /// The forms of `float` and `double` that LLVM's own instructions cannot say.
    fn as_nvvm_intrinsic(&mut self, operation: &Operation) -> Option<Value> {
        let (name, mut sources) = (operation.name, operation.sources.clone());
        let (ty, width) = (self.type_of(sources[0]), operation.types[0].width);
        let rounding = ROUNDINGS.into_iter().find(|word| name.has(word)).unwrap_or("rn");
        let ftz = if name.has("ftz") { ".ftz" } else { "" };
        let stem = match name.opcode() {
            "ex2" => return Some(self.overloaded(&format!("nvvm.ex2.approx{ftz}"), &sources)),
            "add" | "sub" | "mul" | "fma" if width == 16 && !ftz.is_empty() => {
                return self.flushing_halves(name, &sources);
            }
            _ if width < 32 || rounding == "rn" && ftz.is_empty() => return None,
            // NVVM has it only with flushing.
            "rcp" if rounding == "approx" && ftz.is_empty() => return None,
            "div" if rounding == "full" => return Some(self.intrinsic(&format!("nvvm.div.full{ftz}"), ty, &sources)),
            "sub" => {
                sources[1] = self.builder.compute(Op::FNeg, &[sources[1]]);
                "add"
            }
            "mad" => "fma",
            opcode @ ("add" | "mul" | "fma" | "div" | "rcp" | "sqrt" | "rsqrt" | "sin" | "cos" | "lg2") => opcode,
            _ => return None,
        };
        Some(self.intrinsic(
            &format!("nvvm.{stem}.{rounding}{ftz}.{}", if width == 32 { "f" } else { "d" }),
            ty,
            &sources,
        ))
    }

    /// NVVM has only `fma` for them. Flushing afterwards would differ from it just below the least normal number.
    fn flushing_halves(&mut self, name: Mnemonic, sources: &[Value]) -> Option<Value> {
        let ty = self.type_of(sources[0]);
        let operands = match (name.opcode(), sources) {
            ("add", &[a, b]) => [b, self.float(ty, 1.0), a],
            ("sub", &[a, b]) => [b, self.float(ty, -1.0), a],
            ("mul", &[a, b]) => [a, b, self.float(ty, -0.0)],
            _ => sources.try_into().ok()?,
        };
        Some(self.intrinsic("nvvm.fma.rn.ftz.f16", ty, &operands))
    }

    fn rounded_to_nearest(&mut self, operation: &Operation) -> Option<Value> {
        let name = operation.name;
        Some(match (name.opcode(), &operation.sources[..]) {
            (opcode @ ("add" | "sub" | "mul" | "div"), &[a, b]) => {
                let result = self.binary(BinaryOp::from_keyword(&format!("f{opcode}"))?, a, b);
                // Without a rounding, ptxas may fuse it.
                if opcode != "div" && !name.has("rn") {
                    self.builder.add_flags(result, Flags::CONTRACT);
                }
                result
            }
            ("fma" | "mad", sources) => self.overloaded("fma", sources),
            ("rcp", &[a]) => {
                let one = self.float(self.type_of(a), 1.0);
                self.binary(BinaryOp::FDiv, one, a)
            }
            ("sqrt", sources) => self.overloaded("sqrt", sources),
            ("tanh", sources) => {
                let result = self.overloaded("tanh", sources);
                self.builder.add_flags(result, Flags::AFN);
                result
            }
            ("abs", sources) => self.overloaded("fabs", sources),
            ("neg", sources) => self.builder.compute(Op::FNeg, sources),
            // PTX has the sign first.
            ("copysign", &[sign, magnitude]) => self.overloaded("copysign", &[magnitude, sign]),
            ("min" | "max", &[a, b]) if name.has("xorsign") => {
                let extreme = self.extreme_float(name, a, b);
                let [a_bits, b_bits] = [a, b].map(|operand| self.as_bits(operand));
                let sign = self.binary(BinaryOp::Xor, a_bits, b_bits);
                let sign = self.coerce(sign, self.type_of(a), false);
                self.overloaded("copysign", &[extreme, sign])
            }
            ("min" | "max", &[first, ref others @ ..]) => {
                others.iter().fold(first, |so_far, &next| self.extreme_float(name, so_far, next))
            }
            _ => return None,
        })
    }

    fn extreme_float(&mut self, name: Mnemonic, a: Value, b: Value) -> Value {
        let operands = [a, b].map(|it| if name.has("abs") { self.overloaded("fabs", &[it]) } else { it });
        self.overloaded(&format!("{}{}", name.opcode(), if name.has("NaN") { "imum" } else { "num" }), &operands)
    }

    /// With `.ftz`, a subnormal number becomes a zero of its sign.
    pub(super) fn flushed_if(&mut self, name: Mnemonic, value: Value) -> Value {
        let ty = self.type_of(value);
        let kind =
            self.builder.module.types.float_kind(ty).filter(|&kind| name.has("ftz") && kind != FloatKind::Double);
        let Some((_, fraction)) = kind.and_then(Scalar::of_float).map(Scalar::fields) else { return value };
        let (least_normal, zero) = (self.constant(ty, i128::from(fraction) + 1), self.constant(ty, 0));
        let (size, zero) = (self.overloaded("fabs", &[value]), self.overloaded("copysign", &[zero, value]));
        let is_subnormal = self.compare_floats(FloatPredicate::Olt, size, least_normal);
        self.select(is_subnormal, zero, value)
    }

    /// `.sat` holds a result between 0 and 1, and makes a NaN 0. `.relu` only takes away what is negative.
    pub(super) fn clamped(&mut self, name: Mnemonic, value: Value) -> Value {
        let ty = self.type_of(value);
        if name.has("sat") {
            let (zero, one) = (self.float(ty, 0.0), self.float(ty, 1.0));
            let (is_positive, bounded) =
                (self.compare_floats(FloatPredicate::Ogt, value, zero), self.overloaded("minnum", &[value, one]));
            self.select(is_positive, bounded, zero)
        } else if name.has("relu") {
            let zero = self.float(ty, 0.0);
            self.overloaded("maximum", &[value, zero])
        } else {
            value
        }
    }
}
