//! Holds a module's NVVM intrinsics, inline assembly, uses of address spaces, math and resources to a chip.

mod bounds;
mod dead_code;
mod math;
mod memory;
mod needs_limits;
mod own;
mod resources;
mod variables;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use cranelift_entity::{EntitySet, SecondaryMap};
use dead_code::{DeadCode, Guarded};
pub use math::{Argument, Goal, MathCall, Obstacle};
pub use needs_limits::needs_limits;
pub use own::OwnTarget;
pub use resources::{check_resources, list_resources};
use warplens_base::diagnostic::{Diagnostic, Span, shortened};
use warplens_flow::cfg::Cfg;
use warplens_gpu::target::{
    Checker, Matrix, Operations, PtxVersion, Support, Target, Versions, assembly, rules, table,
};
use warplens_llvm::intrinsics::Intrinsic;
use warplens_llvm::ir::{
    BlockId, ConstantKind, Function, GlobalId, InstId, Instruction, ItemKind, Linkage, Module, Op, Operand, TypeId,
    Value,
};

/// How the names of other back ends' intrinsics start.
const OTHER_TARGETS: &[&str] = &[
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// How a module becomes PTX. That decides where its variables lie, and what is left out on the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// What the chip checks speak of.
    Llc,
    /// Our own back end, which says by itself what math it lacks.
    Warplens,
    /// It was lifted from the PTX that ptxas gets.
    Written,
}

/// Gives the PTX version that the module was held to, unless the module is for another target.
pub fn check(
    module: &Module,
    text: &str,
    route: Route,
    target: Target,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<PtxVersion> {
    if let Some((span, name)) = other_target(module) {
        let message =
            format!("this module is for `{}`, so it is not checked against `{}`", shortened(&name), target.chip);
        diagnostics.push(Diagnostic::new(&rules::OTHER_TARGET, span, message));
        return None;
    }
    let mut checker = Checker::new(target, diagnostics);
    let dead = cfg!(feature = "limits").then(|| DeadCode::on(module, route, target.chip));
    list_operations(module, text, route, dead.as_slice(), &mut checker);
    if let Some(dead) = &dead {
        resources::hold(module, route, dead, &mut checker);
    }
    Some(checker.finish())
}

/// Of the operations alone: [`list_resources`] adds the rest. Absent if the module is for another target.
pub fn matrix(module: &Module, text: &str) -> Option<Matrix> {
    if other_target(module).is_some() {
        return None;
    }
    let mut matrix = Matrix::default();
    let dead = if cfg!(feature = "limits") { DeadCode::on_each_chip(module, Route::Llc) } else { Vec::new() };
    list_operations(module, text, Route::Llc, &dead, &mut matrix);
    Some(matrix)
}

fn list_operations(module: &Module, text: &str, route: Route, dead: &[DeadCode], operations: &mut dyn Operations) {
    // Unrolled code repeats an assembly string many times, so each is read once.
    let mut assemblies = Vec::new();
    for (id, constant) in module.constants.iter() {
        if cfg!(feature = "assembly")
            && let ConstantKind::InlineAsm(asm) = &constant.kind
        {
            let (written, constraints) = (module.symbols.text(asm.text), module.symbols.text(asm.constraints));
            let missing = assembly::missing_operand(&written, assembly::operand_count(&constraints));
            assemblies.push((id, assembly::mentions(&written), missing));
        }
    }
    let mut supports = Supports::new();
    let mut require = |operations: &mut dyn Operations, function: &Function, inst: &Instruction| {
        if module.inline_asm(inst).is_some()
            && let Value::Const(callee) = inst.operands[0].value
            && let Ok(index) = assemblies.binary_search_by_key(&callee, |(id, ..)| *id)
        {
            let (_, mentions, missing) = &assemblies[index];
            assembly::require(operations, mentions, inst.operands[0].span, text);
            missing.iter().for_each(|name| assembly::refuse_operand(operations, name, inst.operands[0].span, text));
        } else if let Some(owner) = foreign_owner(module, inst) {
            operations.refuse(inst.operands[0].span, callee_name(module, inst), &format!("which belongs to `{owner}`"));
        } else if is_dynamic_alloca(module, inst) {
            operations.require(inst.span, "alloca of a size that varies", Some(&dynamic_alloca_support()));
        } else if let Some(intrinsic) = module.called_intrinsic(inst).filter(|it| it.name.starts_with("nvvm.")) {
            require_intrinsic(operations, module, inst, intrinsic, &mut supports);
        } else if cfg!(feature = "limits")
            && route == Route::Llc
            && let Some(obstacle) = math::obstacle(module, function, inst)
        {
            match inst.call() {
                Some(_) => obstacle.tell(operations, inst.operands[0].span, callee_name(module, inst)),
                None => obstacle.tell(operations, inst.span, inst.op.keyword()),
            }
        } else {
            memory::require(operations, module, inst);
        }
    };
    for function in compiled(module, route) {
        for (block, id, inst) in reachable(function) {
            if cfg!(feature = "limits") && dead.iter().any(|case| case.has(function, block, id)) {
                let live = dead.iter().filter(|case| !case.has(function, block, id)).map(|case| case.chips);
                if let Some(live_on) = live.reduce(|all, one| all.union(&one)) {
                    require(&mut Guarded::new(operations, &live_on), function, inst);
                }
            } else {
                require(operations, function, inst);
            }
        }
    }
}

/// llc only declares a function that is `available_externally`.
fn compiled(module: &Module, route: Route) -> impl Iterator<Item = &Function> {
    let is_dropped = move |function: &Function| {
        route == Route::Llc && module.globals[function.global].linkage() == Linkage::AvailableExternally
    };
    module.definitions().map(|(_, function)| function).filter(move |function| !is_dropped(function))
}

/// llc drops the blocks that nothing leads to, as clang leaves them at `-O0` where it has decided a branch.
fn reachable(function: &Function) -> impl Iterator<Item = (BlockId, InstId, &Instruction)> {
    let (body, mut reached, mut pending) = (&function.body, EntitySet::new(), Vec::new());
    pending.extend(body.blocks.keys().next());
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(body.successors(block));
        }
    }
    body.walk().filter(move |&(block, ..)| reached.contains(block))
}

fn is_dynamic_alloca(module: &Module, inst: &Instruction) -> bool {
    matches!(inst.op, Op::Alloca { .. }) && inst.operands.iter().any(|count| module.as_unsigned(count.value).is_none())
}

/// PTX has had `alloca` since 7.3, from sm_52 on.
fn dynamic_alloca_support() -> Support {
    Support::from_fn(|chip| {
        if chip.number() < 52 {
            return None;
        }
        let all = Versions::of(chip);
        all.intersect(Versions { lowest: PtxVersion::parse("7.3")?, ..all })
    })
}

fn instructions(module: &Module) -> impl Iterator<Item = &Instruction> {
    module.definitions().flat_map(|(_, function)| function.body.walk()).map(|(_, _, inst)| inst)
}

fn callee_name<'a>(module: &'a Module, inst: &Instruction) -> &'a str {
    module.callee(inst).and_then(|callee| module.reserved_name(callee)).unwrap_or_default()
}

fn foreign_owner(module: &Module, inst: &Instruction) -> Option<&'static str> {
    other_owner(module.called_intrinsic(inst)?)
}

/// The back end that an intrinsic belongs to, if that is not NVPTX.
pub fn other_owner(intrinsic: Intrinsic) -> Option<&'static str> {
    intrinsic.name.split('.').next().filter(|owner| OTHER_TARGETS.contains(owner))
}

/// The triple; or, since tests often leave that to the command line, the first intrinsic that gives the target away.
fn other_target(module: &Module) -> Option<(Span, String)> {
    let triple = module.triple();
    if triple.is_empty() {
        return instructions(module)
            .find_map(|inst| Some((foreign_owner(module, inst)?, inst)))
            .map(|(owner, inst)| (inst.operands[0].span, owner.into()));
    }
    let item = module.items.iter().rfind(|item| matches!(item.kind, ItemKind::Triple(_)))?;
    (!triple.starts_with("nvptx")).then(|| (item.span, triple.into()))
}

/// For each callee, the row of the table that its last call had, with the types of its first argument and its result.
/// One that an immediate decides is not kept.
type Supports = SecondaryMap<GlobalId, Option<((Option<TypeId>, TypeId), Option<Support>)>>;

fn require_intrinsic(
    operations: &mut dyn Operations,
    module: &Module,
    inst: &Instruction,
    intrinsic: Intrinsic,
    supports: &mut Supports,
) {
    let Some(callee) = module.callee(inst) else { return };
    let types = (inst.arguments().first().map(|first| first.ty), inst.ty);
    let support = supports[callee].filter(|last| last.0 == types).map(|last| last.1).unwrap_or_else(|| {
        let has_immediate = Cell::new(false);
        let support = Call::of(module, inst, intrinsic).support(|position| {
            has_immediate.set(true);
            // An immediate that an older signature lacks is upgraded to 0.
            inst.arguments().get(position).map_or(Some(0), |argument: &Operand| module.as_unsigned(argument.value))
        });
        if !has_immediate.get() {
            supports[callee] = Some((types, support));
        }
        support
    });
    // What is left of the old names becomes plain instructions. A malformed call has had its diagnostic.
    if support.is_some() || (!intrinsic.has_old_name && is_well_formed(module, inst, intrinsic)) {
        operations.require(inst.operands[0].span, callee_name(module, inst), support.as_ref());
    }
}

/// A call of an NVVM intrinsic, in any IR.
pub struct Call<'a> {
    /// The callee as it was written, with `llvm.` and any suffixes.
    pub name: &'a str,
    /// What that name stands for.
    pub intrinsic: Intrinsic,
    /// The type of the first argument, as the name of an overload spells it.
    pub first: Option<String>,
    /// The type of the result, spelled in the same way.
    pub result: Option<String>,
}

impl<'a> Call<'a> {
    /// For a call in LLVM IR. `intrinsic` is what it calls.
    pub fn of(module: &'a Module, inst: &Instruction, intrinsic: Intrinsic) -> Self {
        let first = inst.arguments().first().and_then(|first| module.types.suffix(first.ty));
        Self { name: callee_name(module, inst), intrinsic, first, result: module.types.suffix(inst.ty) }
    }

    /// The chips and PTX versions that have it, if the table knows it. `immediate` gives an argument's value.
    pub fn support(&self, immediate: impl Fn(usize) -> Option<u128>) -> Option<Support> {
        self.find(|name| table::intrinsic(name, &immediate))
    }

    /// Its row in a table that is keyed by what follows `llvm.nvvm.`, with the types of an overload.
    pub fn find<T>(&self, measured: impl Fn(&str) -> Option<T>) -> Option<T> {
        let name = self.intrinsic.name.strip_prefix("nvvm.")?;
        match self.name {
            // These may still have the integer types that they had before `bfloat`.
            "llvm.nvvm.abs.bf16" => measured("fabs.bf16"),
            "llvm.nvvm.abs.bf16x2" => measured("fabs.v2bf16"),
            // The types decide, since LLVM ignores a written suffix. NVVM overloads its first argument, and maybe its result.
            _ if self.intrinsic.is_overloaded() => {
                let first = self.first.as_ref()?;
                let with_result = || measured(&format!("{name}.{}.{first}", self.result.as_ref()?));
                measured(&format!("{name}.{first}")).or_else(with_result)
            }
            _ => measured(name),
        }
    }
}

fn is_well_formed(module: &Module, inst: &Instruction, intrinsic: Intrinsic) -> bool {
    module.has_current_signature(inst)
        && inst.arguments().iter().all(|argument| argument.ty != TypeId::UNKNOWN)
        && intrinsic.immediates().all(|immediate| {
            let value = inst.arguments().get(immediate.position).and_then(|argument| module.as_signed(argument.value));
            value.is_some_and(|value| immediate.range.is_none_or(|range| range.contains(&value)))
        })
}
