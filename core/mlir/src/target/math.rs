//! The math of the `llvm` dialect that PTX has no instruction for.

use super::lowering::View;
use crate::ir::{Attr, AttrId, Elements, Module, OpId, Operand, Operation, Type, ValueId};
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use warplens_analysis::chips::{Argument, Goal, MathCall, Obstacle};
use warplens_llvm::intrinsics::Intrinsic;
use warplens_llvm::ir::Flags;

const ON_FLOATS: &str = "fadd fsub fmul fdiv frem fcmp fpext fptrunc fptosi fptoui sitofp uitofp";
/// With those, the ops that only give their result and that a float may go through.
const HANDING_ON: &str =
    "fneg select bitcast freeze extractvalue insertvalue extractelement insertelement shufflevector";

fn is_among(names: &str, op: &Operation) -> bool {
    op.kind().strip_prefix("llvm.").is_some_and(|name| names.split(' ').any(|known| known == name))
}

/// Of a call of one of LLVM's own intrinsics, whose name is as in `exp`.
pub(super) fn of_call(View { module, op }: View, name: &str) -> Option<Obstacle> {
    let floats = scalars(module, op).filter_map(|ty| if let Type::Float(kind) = ty { kind.format() } else { None });
    let float = MathCall::deciding_float(floats)?;
    let mut flags = Flags::empty();
    if let Some((cases, bits)) = module.attribute(op, "fastmathFlags").and_then(|flags| module.attrs.case(flags)) {
        flags.extend(cases.keywords(bits).into_iter().flatten().filter_map(Flags::from_keyword));
    }
    let arguments = || op.operands.iter().map(|operand| argument(module, operand)).collect();
    MathCall { name, float, flags, goal: goal(module, op), arguments: &arguments }.obstacle()
}

/// Of an op that stands for an instruction.
pub(super) fn of_instruction(View { module, op }: View) -> Option<Obstacle> {
    let float = scalars(module, op).filter_map(|ty| if let Type::Float(kind) = ty { Some(kind.bits) } else { None });
    let integer =
        scalars(module, op).filter_map(|ty| if let Type::Integer(width, _) = ty { Some(*width) } else { None });
    let obstacle = Obstacle::of_widths(float.max()?, integer.max().unwrap_or(0))?;
    let varies = op.operands.iter().any(|operand| argument(module, operand) == Argument::Varying);
    (varies && is_among(ON_FLOATS, op)).then_some(obstacle)
}

fn scalars<'a>(module: &'a Module, op: &'a Operation) -> impl Iterator<Item = &'a Type> {
    let values = op.operands.iter().map(|operand| operand.value).chain(op.results.iter().copied());
    values.map(|value| &module[module.types.scalar(module[value].ty)])
}

fn function_of(module: &Module, op: &Operation) -> Option<OpId> {
    let parent = module[module[op.block?].region?].parent;
    [parent].into_iter().chain(module.ancestors(parent)).find(|&outer| module[outer].has_trait("function"))
}

fn goal(module: &Module, op: &Operation) -> Goal {
    let Some(function) = function_of(module, op).map(|function| &module[function]) else { return Goal::Speed };
    let passed = module.attribute(function, "passthrough").and_then(|list| module.attrs.array(list));
    let mut words = passed.unwrap_or_default().iter().filter_map(|&word| module.attrs.string(word));
    if module.attribute(function, "optimize_none").is_some() {
        Goal::Nothing
    } else if words.any(|word| matches!(&*module.text(word), "optsize" | "minsize")) {
        Goal::Size
    } else {
        Goal::Speed
    }
}

fn argument(module: &Module, operand: &Operand) -> Argument {
    let source = module.defining_op(operand.value).map(|source| &module[source]);
    let value = match source.map(|source| (source.kind(), source)) {
        Some(("llvm.mlir.zero", _)) => return Argument::Numbers([0.0].into()),
        Some(("llvm.mlir.constant" | "arith.constant", source)) => module.attribute(source, "value"),
        _ => return Argument::Varying,
    };
    let number = |&attr: &AttrId| match module[attr] {
        Attr::Integer(number, _) => Some(number as f64),
        Attr::Float(bits, ty) => {
            if let Type::Float(kind) = module[ty] {
                kind.decode(bits)
            } else {
                None
            }
        }
        _ => None,
    };
    let numbers = value.and_then(|value| match &module[value] {
        Attr::Elements(Elements::Dense(lanes), _) => lanes.iter().map(number).collect(),
        _ => number(&value).map(|it| [it].into()),
    });
    numbers.map_or(Argument::Constant, Argument::Numbers)
}

/// Finds the math that llc drops as dead code. It has the needed values of each function that was asked about.
#[derive(Default)]
pub(super) struct Liveness(HashMap<OpId, HashSet<ValueId>>);

impl Liveness {
    pub(super) fn is_dead(&mut self, View { module, op }: View) -> bool {
        let Some(function) = function_of(module, op).filter(|_| is_pure(module, op)) else { return false };
        let needed = self.0.entry(function).or_insert_with(|| needed_values(module, function));
        !op.results.iter().any(|result| needed.contains(result))
    }
}

fn is_pure(module: &Module, op: &Operation) -> bool {
    let called = || module.attrs.string(module.attribute(op, "intrin")?).map(|name| module.text(name));
    let is_pure_intrinsic = |name: Option<&str>| {
        name.and_then(Intrinsic::named).is_some_and(|it| !it.has_side_effects() && !it.is_convergent())
    };
    is_among(ON_FLOATS, op)
        || is_among(HANDING_ON, op)
        || is_pure_intrinsic(op.kind().strip_prefix("llvm.intr."))
        || called().is_some_and(|name| is_pure_intrinsic(name.strip_prefix("llvm.")))
}

fn needed_values(module: &Module, function: OpId) -> HashSet<ValueId> {
    let with_effects = module.walk_from(function).map(|op| &module[op]).filter(|op| !is_pure(module, op));
    let (mut needed, mut pending) = (HashSet::new(), Vec::from_iter(with_effects));
    while let Some(op) = pending.pop() {
        let new = op.operands.iter().filter(|operand| needed.insert(operand.value));
        pending.extend(new.filter_map(|operand| module.defining_op(operand.value)).map(|source| &module[source]));
    }
    needed
}
