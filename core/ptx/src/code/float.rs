//! Arithmetic on floats. A chip that lacks it for halves or bfloats computes in `float`.

use super::{Code, Number, Val};
use alloc::vec::Vec;
use warplens_llvm::ir::{BinaryOp, Flags, FloatPredicate, IntPredicate, Scalar};
use warplens_llvm::math;

const PREDICATE: Scalar = Scalar::Int(1);

pub(super) fn type_name(ty: Scalar) -> &'static str {
    match ty {
        Scalar::Half => "f16",
        Scalar::BFloat => "bf16",
        Scalar::Double => "f64",
        _ => "f32",
    }
}

fn constant(ty: Scalar, value: f64) -> Val {
    Val::of_bits(ty, ty.from_double(value))
}

fn sign_bit(of: Val) -> Val {
    Val::of_bits(of.as_int().ty, 1 << (of.width() - 1))
}

impl Code<'_> {
    /// Whether the chip has this instruction for the type itself.
    fn is_native(&self, opcode: &str, ty: Scalar) -> bool {
        match (ty, opcode.split('.').next().unwrap_or_default()) {
            (Scalar::Half, "add" | "sub" | "mul" | "fma" | "setp") => self.features.has(53, 42),
            (Scalar::Half | Scalar::BFloat, "min" | "max") | (Scalar::BFloat, "fma") => self.features.has(80, 70),
            (Scalar::BFloat, "add" | "sub" | "mul" | "setp") => self.features.has(90, 78),
            _ => ty.bits() > 16,
        }
    }

    pub(super) fn flush(&self, ty: Scalar) -> &'static str {
        if self.flushes && ty == Scalar::Float { ".ftz" } else { "" }
    }

    /// Runs `compute` on the operands as `float`s, if they are narrower and `is_native` is not set.
    fn at_least_float(&mut self, is_native: bool, operands: &[Val], compute: &dyn Fn(&mut Self, &[Val]) -> Val) -> Val {
        if is_native || operands[0].width() > 16 {
            return compute(self, operands);
        }
        let wide: Number = operands.iter().map(|&operand| self.convert_float(operand, Scalar::Float)).collect();
        let result = compute(self, &wide);
        if result.ty == PREDICATE { result } else { self.convert_float(result, operands[0].ty) }
    }

    fn float_op(&mut self, opcode: &str, operands: &[Val]) -> Val {
        self.at_least_float(self.is_native(opcode, operands[0].ty), operands, &|code, operands| {
            let (ty, family) = (operands[0].ty, opcode.split('.').next());
            let (flush, name) = (code.flush(ty), type_name(ty));
            match family {
                Some("cvt") => code.op(ty, format_args!("{opcode}{flush}.{name}.{name}"), operands),
                Some("tanh") => code.op(ty, format_args!("{opcode}.{name}"), operands),
                Some("setp") => code.op(PREDICATE, format_args!("{opcode}{flush}.{name}"), operands),
                _ => code.op(ty, format_args!("{opcode}{flush}.{name}"), operands),
            }
        })
    }

    /// ptxas may fuse a product and a sum that name no rounding.
    pub(crate) fn float_binary(&mut self, op: BinaryOp, left: Val, right: Val, may_fuse: bool) -> Val {
        let opcode = match op {
            BinaryOp::FAdd => "add.rn",
            BinaryOp::FSub => "sub.rn",
            BinaryOp::FMul => "mul.rn",
            BinaryOp::FDiv => return self.float_op("div.rn", &[left, right]),
            _ => return self.remainder(left, right),
        };
        self.float_op(if may_fuse { &opcode[..3] } else { opcode }, &[left, right])
    }

    pub(crate) fn float_compare(&mut self, predicate: FloatPredicate, left: Val, right: Val) -> Val {
        const RELATIONS: [&str; 14] =
            ["eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ", "gtu", "geu", "ltu", "leu", "neu"];
        match (predicate as usize).checked_sub(1).and_then(|index| RELATIONS.get(index)) {
            Some(relation) => self.float_op(&alloc::format!("setp.{relation}"), &[left, right]),
            None => Val::int(1, (predicate == FloatPredicate::True).into()),
        }
    }

    pub(crate) fn negated(&mut self, value: Val) -> Val {
        match value.ty {
            Scalar::Float | Scalar::Double => self.float_op("neg", &[value]),
            ty => self.binary(BinaryOp::Xor, value.as_int(), sign_bit(value)).retyped(ty),
        }
    }

    fn magnitude(&mut self, value: Val) -> Val {
        match value.ty {
            Scalar::Float | Scalar::Double => self.float_op("abs", &[value]),
            ty => self.binary(BinaryOp::And, value.as_int(), Val::int(16, 0x7fff)).retyped(ty),
        }
    }

    fn with_sign_of(&mut self, value: Val, sign: Val) -> Val {
        if value.width() > 16 {
            let name = type_name(value.ty);
            return op!(self, value.ty, "copysign.{name}", sign, value);
        }
        let (size, sign) = (self.magnitude(value), self.binary(BinaryOp::And, sign.as_int(), sign_bit(sign)));
        self.binary(BinaryOp::Or, size.as_int(), sign).retyped(value.ty)
    }

    /// The calls that need no library, because of the constants among their arguments.
    pub(crate) fn math_of_constants(&mut self, name: &str, arguments: &[Val], flags: Flags) -> Option<Val> {
        let (first, number) = (*arguments.first()?, |value: &Val| Some(value.ty.to_double(value.constant()?)));
        let numbers: Option<Vec<f64>> = arguments.iter().map(number).collect();
        if let Some(result) = numbers.and_then(|numbers| math::folded(name, first.ty, &numbers)) {
            return Some(constant(first.ty, result));
        }
        match (name, number(arguments.get(1)?)?) {
            ("powi", exponent) => Some(self.power(first, exponent as i64)),
            ("pow", exponent) if math::is_power_of_roots(first.ty, exponent, flags) => {
                let root = self.float_op("sqrt.rn", &[first]);
                let fourth_root = self.float_op("sqrt.rn", &[root]);
                Some(if exponent == 0.25 { fourth_root } else { self.float_op("mul.rn", &[root, fourth_root]) })
            }
            _ => None,
        }
    }

    /// By squaring, in llc's order.
    fn power(&mut self, base: Val, exponent: i64) -> Val {
        let (one, mut product, mut square, mut rest) = (constant(base.ty, 1.0), None, base, exponent.unsigned_abs());
        while rest > 0 {
            if rest % 2 == 1 {
                product = Some(product.map_or(square, |so_far| self.float_op("mul.rn", &[so_far, square])));
            }
            rest /= 2;
            if rest > 0 {
                square = self.float_op("mul.rn", &[square, square]);
            }
        }
        let product = product.unwrap_or(one);
        if exponent < 0 { self.float_op("div.rn", &[one, product]) } else { product }
    }

    /// The intrinsics of LLVM. `may_approximate` is the flag `afn`, without which llc refuses a sine too.
    pub(crate) fn float_intrinsic(&mut self, name: &str, arguments: &[Val], may_approximate: bool) -> Option<Val> {
        let first = *arguments.first()?;
        let is_narrow = first.ty != Scalar::Double;
        let opcode = match (name, arguments) {
            ("fabs", [_]) => return Some(self.magnitude(first)),
            ("copysign", &[value, sign]) => return Some(self.with_sign_of(value, sign)),
            ("canonicalize", [_]) => return Some(self.float_op("mul.rn", &[first, constant(first.ty, 1.0)])),
            ("round", [_]) => return Some(self.at_least_float(false, arguments, &|code, wide| code.round(wide[0]))),
            ("minimum" | "maximum", &[left, right]) => {
                let extreme = self.float_op(&name[..3], arguments);
                let has_nan = self.float_compare(FloatPredicate::Uno, left, right);
                return Some(self.select(has_nan, constant(left.ty, f64::NAN), extreme));
            }
            ("is.fpclass", [_, classes]) => return Some(self.is_of_class(first, classes.constant()?)),
            ("minnum" | "maxnum" | "minimumnum" | "maximumnum", [_, _]) => &name[..3],
            ("fma" | "fmuladd", [_, _, _]) => "fma.rn",
            ("sqrt", [_]) => "sqrt.rn",
            ("floor", [_]) => "cvt.rmi",
            ("ceil", [_]) => "cvt.rpi",
            ("trunc", [_]) => "cvt.rzi",
            ("rint" | "nearbyint" | "roundeven", [_]) => "cvt.rni",
            ("exp2", [_]) if is_narrow => "ex2.approx",
            ("log2", [_]) if is_narrow && may_approximate => "lg2.approx",
            ("sin", [_]) if is_narrow && may_approximate => "sin.approx",
            ("tanh", [_]) if is_narrow && may_approximate && self.features.require(75, 70, name).is_ok() => {
                "tanh.approx"
            }
            ("cos", [_]) if is_narrow && may_approximate => "cos.approx",
            _ => return None,
        };
        Some(self.float_op(opcode, arguments))
    }

    /// Adding the float just below a half carries a half, and nothing less, to the next whole number.
    fn round(&mut self, value: Val) -> Val {
        let nudge = self.with_sign_of(Val::of_bits(value.ty, value.ty.from_double(0.5) - 1), value);
        let nudged = self.float_op("add.rn", &[value, nudge]);
        self.float_op("cvt.rzi", &[nudged])
    }

    /// As unsigned integers, the floats of each class are one range.
    fn is_of_class(&mut self, value: Val, classes: u64) -> Val {
        let ((infinity, fraction), sign) = (value.ty.fields(), 1 << (value.width() - 1));
        let quiet = infinity + fraction / 2 + 1;
        let starts = [0, 1, fraction + 1, infinity, infinity + 1, quiet, sign];
        let (bits, mut verdict) = (value.as_int(), Val::int(1, 0));
        for (sign, class_numbers) in [(0, [6, 7, 8, 9, 0, 1]), (sign, [5, 4, 3, 2, 0, 1])] {
            for (range, _) in starts.windows(2).zip(class_numbers).filter(|(_, class)| classes >> class & 1 == 1) {
                let offset = self.binary(BinaryOp::Sub, bits, Val::of_bits(bits.ty, sign + range[0]));
                let is_inside = self.compare(IntPredicate::Ult, offset, Val::of_bits(bits.ty, range[1] - range[0]));
                verdict = self.select(is_inside, Val::int(1, 1), verdict);
            }
        }
        verdict
    }
}
