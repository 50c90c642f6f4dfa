//! The code that llc drops before it picks instructions for a chip.

use super::math::obstacle;
use super::{Route, compiled};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashSet;
use warplens_base::diagnostic::Span;
use warplens_flow::cfg::FlowGraph;
use warplens_gpu::GpuOp;
use warplens_gpu::target::{Chip, Operations, Support, Versions};
use warplens_llvm::gpu_op::thread_op;
use warplens_llvm::ir::{BlockId, Function, GlobalId, InstId, Module};
use warplens_llvm::reflect::{Branches, has_constant_step, needed, reflects};

/// What some chips never get.
pub(super) struct DeadCode {
    pub chips: Support,
    blocks: HashSet<(GlobalId, BlockId)>,
    /// Of the math that some chip lacks, what nothing needs.
    math: HashSet<(GlobalId, InstId)>,
}

/// The parts of a module that are worth a closer look, whatever the chip.
struct Suspects<'a> {
    module: &'a Module,
    /// Whether the chip can make a difference.
    reflects: bool,
    /// Some of their branches may be decided.
    functions: Vec<&'a Function>,
    math: Vec<(&'a Function, Vec<InstId>)>,
}

impl<'a> Suspects<'a> {
    fn of(module: &'a Module, route: Route) -> Self {
        let may_reflect = module.globals.keys().any(|id| thread_op(module, id) == Some(GpuOp::Reflect));
        let mut suspects = Self { module, reflects: may_reflect, functions: Vec::new(), math: Vec::new() };
        for function in compiled(module, route) {
            if may_reflect && reflects(module, function) || route == Route::Llc && has_constant_step(module, function) {
                suspects.functions.push(function);
            }
            if route == Route::Llc {
                let lacked = function.body.walk().filter(|(.., inst)| obstacle(module, function, inst).is_some());
                suspects.math.push((function, lacked.map(|(_, id, _)| id).collect()));
            }
        }
        suspects.math.retain(|(_, lacked)| !lacked.is_empty());
        suspects
    }

    /// As if all other chips were alike.
    fn dead_on(&self, chip: Chip) -> DeadCode {
        let mut dead = DeadCode { chips: Support::everywhere(), blocks: HashSet::new(), math: HashSet::new() };
        for function in &self.functions {
            let graph = FlowGraph::new(&Branches::decided(self.module, function, chip));
            dead.blocks.extend(graph.blocks().filter(|&it| !graph.is_reachable(it)).map(|it| (function.global, it)));
        }
        for (function, lacked) in &self.math {
            let needed = needed(self.module, function, chip);
            dead.math.extend(lacked.iter().filter(|&&id| !needed.contains(id)).map(|&id| (function.global, id)));
        }
        dead
    }
}

impl DeadCode {
    /// For a check of one chip, to which all others are alike.
    pub(super) fn on(module: &Module, route: Route, chip: Chip) -> Self {
        Suspects::of(module, route).dead_on(chip)
    }

    /// Each chip is in one of them.
    pub(super) fn on_each_chip(module: &Module, route: Route) -> Vec<Self> {
        let (suspects, mut cases) = (Suspects::of(module, route), Vec::<Self>::new());
        if !suspects.reflects {
            return [suspects.dead_on(Chip::SM_75)].into();
        }
        for chip in Chip::all() {
            let dead = suspects.dead_on(chip);
            let is_same = |case: &Self| case.blocks == dead.blocks && case.math == dead.math;
            let index = cases.iter().position(is_same).unwrap_or(cases.len());
            if index == cases.len() {
                cases.push(Self { chips: Support::NOWHERE, ..dead });
            }
            cases[index].chips.set(chip, Some(Versions::of(chip)));
        }
        cases
    }

    pub(super) fn has(&self, function: &Function, block: BlockId, inst: InstId) -> bool {
        self.blocks.contains(&(function.global, block)) || self.math.contains(&(function.global, inst))
    }
}

/// Hands on the operations of code that only some chips get. They are no obstacle to the others.
pub(super) struct Guarded<'a> {
    operations: &'a mut dyn Operations,
    spared: Support,
}

impl<'a> Guarded<'a> {
    pub(super) fn new(operations: &'a mut dyn Operations, live_on: &Support) -> Self {
        Self { operations, spared: Support::from_fn(|chip| live_on.on(chip).is_none().then(|| Versions::of(chip))) }
    }

    /// Its row lists the spared chips too, and must not read as if they had the operation.
    fn row_name(&self, name: &str) -> String {
        if self.spared == Support::NOWHERE { name.into() } else { format!("{name}, if reached") }
    }
}

impl Operations for Guarded<'_> {
    fn require(&mut self, span: Span, name: &str, support: Option<&Support>) {
        let support = support.map(|&it| if it == Support::NOWHERE { it } else { it.union(&self.spared) });
        self.operations.require(span, &self.row_name(name), support.as_ref());
    }

    fn refuse(&mut self, span: Span, name: &str, reason: &str) {
        match self.spared {
            Support::NOWHERE => self.operations.refuse(span, name, reason),
            spared => self.operations.require(span, &self.row_name(name), Some(&spared)),
        }
    }
}
