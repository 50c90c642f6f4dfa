//! Math that PTX has no instruction for. NVPTX has neither a C library nor the compiler's own, so llc fails on it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::Span;
use warplens_gpu::target::{Operations, Support, table};
use warplens_llvm::ir::*;
use warplens_llvm::math::{folded, is_folded, is_power_of_roots};

/// No instruction computes on a wider float, or converts between a float and a wider integer.
const WIDEST: u32 = 64;
/// Where size counts, llc multiplies a power out only if the exponent's bits and its ones are no more than these.
const MOST_PRODUCTS: u32 = 7;
/// So many instructions are followed back to find that an argument is computed from constants.
const DEEPEST_CONSTANT: u32 = 5;

/// What is known of an argument.
#[derive(Clone, PartialEq)]
pub enum Argument {
    /// It depends on the run.
    Varying,
    /// It is computed from constants.
    Constant,
    /// A constant with these lanes, or with one number for all.
    Numbers(Vec<f64>),
}

impl Argument {
    fn numbers(&self) -> Option<&[f64]> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }
}

/// What the attributes of a function tell llc to go for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// As it does by default.
    Speed,
    /// `optsize` or `minsize`.
    Size,
    /// `optnone`.
    Nothing,
}

/// What keeps math from some chips.
pub enum Obstacle {
    /// The others lack an instruction.
    OnlyOn(Support),
    /// No chip has it. The reason follows a comma.
    Nowhere(String),
}

impl Obstacle {
    /// `written` is the operation as the user wrote it.
    pub fn tell(&self, operations: &mut dyn Operations, span: Span, written: &str) {
        match self {
            Self::OnlyOn(support) => operations.require(span, written, Some(support)),
            Self::Nowhere(reason) => operations.refuse(span, written, reason),
        }
    }

    /// Of arithmetic, a comparison or a conversion of floats, by the widest float and the widest integer in its types.
    pub fn of_widths(float: u32, integer: u32) -> Option<Self> {
        let what = match (float > WIDEST, integer > WIDEST) {
            (true, _) => "on floats of",
            (_, true) => "between a float and an integer of",
            _ => return None,
        };
        Some(Self::Nowhere(format!("{what} more than {WIDEST} bits")))
    }
}

/// A call of one of LLVM's own intrinsics, in any IR.
pub struct MathCall<'a> {
    /// As in `exp`.
    pub name: &'a str,
    /// As [`MathCall::deciding_float`] picks it.
    pub float: FloatKind,
    /// Those of fast math.
    pub flags: Flags,
    /// That of the function that it is in.
    pub goal: Goal,
    /// Worked out only if they can make a difference.
    pub arguments: &'a dyn Fn() -> Vec<Argument>,
}

impl MathCall<'_> {
    /// Among the types of the arguments and then the result, or of their lanes: a wide one, or else the last.
    pub fn deciding_float(floats: impl Iterator<Item = FloatKind>) -> Option<FloatKind> {
        floats.max_by_key(|float| float.bits() > WIDEST)
    }

    /// An intrinsic that is not math has none.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let suffix = match self.float {
            FloatKind::Half => "f16",
            FloatKind::BFloat => "bf16",
            FloatKind::Float => "f32",
            FloatKind::Double => "f64",
            FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => "f128",
        };
        let row = |name: &str, flag: &str| table::math(&format!("{name}.{suffix}{flag}"));
        let exact = row(self.name, "").filter(|&support| support != Support::everywhere())?;
        let approximate = row(self.name, ".afn").filter(|&support| support != Support::NOWHERE);
        let support = approximate.filter(|_| self.flags.contains(Flags::AFN)).unwrap_or(exact);
        if support == Support::everywhere() || self.is_replaced() {
            return None;
        } else if support != Support::NOWHERE {
            return Some(Obstacle::OnlyOn(support));
        }
        let plain = self.name.trim_start_matches("experimental.constrained.");
        Obstacle::of_widths(self.float.bits(), 0).or_else(|| {
            Some(Obstacle::Nowhere(if row(plain, "") == Some(Support::NOWHERE) {
                let letter = if self.float == FloatKind::Double { "" } else { "f" };
                let or_else = if approximate.is_some() { ", or the flag `afn` for an approximation" } else { "" };
                format!("which needs libdevice's `__nv_{plain}{letter}`{or_else}")
            } else {
                "which llc builds only without the constraints".into()
            }))
        })
    }

    /// Whether llc works it out, or turns it into products or roots.
    fn is_replaced(&self) -> bool {
        let (name, arguments) = (self.name, (self.arguments)());
        let is_constant = self.goal != Goal::Nothing && !arguments.contains(&Argument::Varying);
        let Some(ty) = Scalar::of_float(self.float) else { return is_constant };
        let exponents = arguments.get(1).and_then(Argument::numbers);
        let is_expanded = match (name, self.goal) {
            ("powi", Goal::Size) => exponents.is_some_and(|all| all.iter().all(|&it| takes_few_products(it))),
            ("powi", _) => arguments.get(1).is_some_and(|exponent| *exponent != Argument::Varying),
            ("pow", Goal::Speed | Goal::Nothing) => {
                exponents.is_some_and(|all| all.iter().all(|&it| is_power_of_roots(ty, it, self.flags)))
            }
            _ => false,
        };
        is_expanded || is_constant && is_folded(name, ty) && stays_in_range(name, ty, &arguments)
    }
}

fn takes_few_products(exponent: f64) -> bool {
    let size = exponent.abs() as u32;
    size.count_ones() + u32::BITS - size.leading_zeros() <= MOST_PRODUCTS
}

/// Arguments whose values are not known are taken to.
fn stays_in_range(name: &str, ty: Scalar, arguments: &[Argument]) -> bool {
    let Some(all) = arguments.iter().map(Argument::numbers).collect::<Option<Vec<_>>>() else { return true };
    let in_lane = |lane: usize| Vec::from_iter(all.iter().filter_map(|it| it.get(lane).or(it.first())).copied());
    (0..all.iter().map(|it| it.len()).max().unwrap_or(0)).all(|lane| folded(name, ty, &in_lane(lane)).is_some())
}

/// Of an instruction of LLVM IR.
pub(super) fn obstacle(module: &Module, function: &Function, inst: &Instruction) -> Option<Obstacle> {
    use CastOp::*;
    let types = &module.types;
    let scalars = || inst.operands.iter().map(|it| it.ty).chain([inst.ty]).map(|ty| types.scalar(ty));
    let floats = || scalars().filter_map(|ty| types.float_kind(ty));
    match inst.op {
        Op::Binary(op) if op.is_float() => {}
        Op::FCmp(FloatPredicate::True | FloatPredicate::False) => return None,
        Op::FCmp(_) | Op::Cast(FpExt | FpTrunc | FpToSi | FpToUi | SiToFp | UiToFp) => {}
        Op::Call(_) => {
            let name = module.called_intrinsic(inst).filter(|it| !it.name.starts_with("nvvm."))?.name;
            let float = MathCall::deciding_float(floats())?;
            if !matches!(name, "fptosi.sat" | "fptoui.sat") {
                let arguments =
                    || inst.arguments().iter().map(|it| argument(module, &function.body, it.value)).collect();
                let goal = goal(module, function);
                return MathCall { name, float, flags: inst.flags, goal, arguments: &arguments }.obstacle();
            }
        }
        _ => return None,
    }
    let integer = scalars().filter_map(|ty| types.int_width(ty)).max().unwrap_or(0);
    let obstacle = Obstacle::of_widths(floats().map(FloatKind::bits).max()?, integer)?;
    (!is_computed_from_constants(module, &function.body, inst, DEEPEST_CONSTANT)).then_some(obstacle)
}

fn goal(module: &Module, function: &Function) -> Goal {
    let has = |attribute| module.has_attribute(function.attrs, attribute);
    match (has(Attr::OptNone), has(Attr::OptSize) || has(Attr::MinSize)) {
        (true, _) => Goal::Nothing,
        (_, true) => Goal::Size,
        _ => Goal::Speed,
    }
}

fn argument(module: &Module, body: &Body, value: Value) -> Argument {
    let number = |constant: &ConstId| match module.constants[*constant] {
        Constant { ty, kind: ConstantKind::Float(bits) } => {
            Some(Scalar::of_float(module.types.float_kind(ty)?)?.to_double(bits as u64))
        }
        Constant { kind: ConstantKind::Zero, .. } => Some(0.0),
        _ => Some(module.as_signed(Value::Const(*constant))? as f64),
    };
    let numbers = match (value, module.as_constant(value)) {
        (_, Some(ConstantKind::Aggregate(lanes))) => lanes.iter().map(number).collect(),
        (_, Some(ConstantKind::Splat(lane))) => number(lane).map(|it| [it].into()),
        (_, Some(ConstantKind::Undef)) => return Argument::Varying,
        (Value::Const(constant), _) => number(&constant).map(|it| [it].into()),
        (Value::Inst(id), _) if is_computed_from_constants(module, body, &body.instructions[id], DEEPEST_CONSTANT) => {
            None
        }
        _ => return Argument::Varying,
    };
    numbers.map_or(Argument::Constant, Argument::Numbers)
}

fn is_computed_from_constants(module: &Module, body: &Body, inst: &Instruction, depth: u32) -> bool {
    let is_pure = match inst.op {
        Op::Call(_) => {
            module.is_removable(inst) && inst.arguments().first().is_some_and(|it| !module.types.is_pointer(it.ty))
        }
        Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => true,
        _ => false,
    };
    let is_constant = |operand: &Operand| match operand.value {
        Value::Inst(id) => depth > 0 && is_computed_from_constants(module, body, &body.instructions[id], depth - 1),
        value => matches!(value, Value::Const(_)),
    };
    is_pure && inst.operands.len() <= 4 && inst.operands.iter().all(is_constant)
}
