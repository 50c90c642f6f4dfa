//! One pass over a module, which finds the functions that are worth analysing.

use super::assembly::Assembly;
use super::builtins::{Builtin, Participants, Returns};
use super::flow::Flow;
use super::instances::DEEPEST_CALL;
use alloc::vec::Vec;
use core::cell::{OnceCell, RefCell};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Work};
use warplens_base::sorting::Sorting;
use warplens_debug_info::Variables;
use warplens_llvm::gpu_op::{axis_of, nvvm_ir_op};
use warplens_llvm::ir::*;
use warplens_protocol::Options;

/// The call graph and the builtins of a module, from which [`UniformityInfo`](super::UniformityInfo) starts.
pub struct ModuleSummary<'a> {
    pub(super) module: &'a Module,
    pub(super) options: &'a Options,
    /// Present if the reader sees the source, and not the IR.
    pub(super) variables: Option<&'a Variables>,
    pub(super) annotations: Annotations,
    pub(super) functions: PrimaryMap<FunctionId, FunctionSummary>,
    builtins: PrimaryMap<GlobalId, Option<Builtin>>,
    pub(super) assemblies: HashMap<ConstId, Assembly>,
    /// Some function reads the y or z index.
    pub(super) reads_rows: bool,
    /// How many barriers of the whole block are not `.aligned`, so that threads may meet from different places.
    pub(super) unaligned_barriers: usize,
    sizes: OnceCell<Sizes>,
    /// The functions whose flows are being built, each for a call in the one before.
    building: RefCell<Vec<FunctionId>>,
}

#[derive(Default)]
pub(super) struct FunctionSummary {
    /// It has a body with no error in it.
    pub is_valid: bool,
    pub is_kernel: bool,
    /// It or a function that it calls waits for other threads.
    pub synchronizes: bool,
    /// It or a function that it calls reads the y or z index.
    pub reads_rows: bool,
    pub callers: Vec<FunctionId>,
    flow: OnceCell<Flow>,
}

impl<'a> ModuleSummary<'a> {
    /// For a reader who sees only the source: explanations name its variables, and no other value.
    pub fn speak_of(&mut self, variables: &'a Variables) {
        self.variables = Some(variables);
    }

    /// Functions in which `found` has an error are left out, unless the error is about chips or tokens.
    pub fn new(module: &'a Module, options: &'a Options, found: &[Diagnostic]) -> Self {
        let errors = found.iter().filter(|each| each.blocks(Work::Uniformity));
        let mut errors: Vec<u32> = errors.map(|error| error.primary.span.start).collect();
        errors.order();
        let kernels = module.kernels();
        let summarized = |function: &Function| {
            let (span, body) = (module.globals[function.global].span, &function.body);
            let next_error = errors.get(errors.partition_point(|&start| start < span.start));
            let is_broken = body.has_holes || body.has_broken_edges || next_error.is_some_and(|&at| at < span.end);
            let is_valid = function.is_definition() && !is_broken;
            FunctionSummary { is_valid, is_kernel: kernels.contains(&function.global), ..FunctionSummary::default() }
        };
        let assembly = |(id, constant): (_, &Constant)| match &constant.kind {
            ConstantKind::InlineAsm(asm) if cfg!(feature = "assembly") => Some((id, Assembly::new(module, asm))),
            _ => None,
        };
        let mut summary = Self {
            module,
            options,
            variables: None,
            annotations: Annotations::new(module),
            functions: module.functions.values().map(summarized).collect(),
            builtins: module.globals.keys().map(|global| Builtin::of(module, global)).collect(),
            assemblies: module.constants.iter().filter_map(assembly).collect(),
            reads_rows: false,
            unaligned_barriers: 0,
            sizes: OnceCell::new(),
            building: RefCell::default(),
        };
        for (id, function) in module.definitions() {
            summary.read_calls(id, function);
        }
        summary.propagate_to_callers(|function| &mut function.synchronizes);
        summary.propagate_to_callers(|function| &mut function.reads_rows);
        summary
    }

    fn read_calls(&mut self, id: FunctionId, function: &Function) {
        for (.., inst) in function.body.walk().filter(|(.., inst)| inst.call().is_some()) {
            if let Some(callee) = self.defined_callee(inst) {
                self.functions[callee].callers.push(id);
                continue;
            }
            let Builtin { returns, participants } = self.builtin(inst);
            let reads_rows = match returns {
                Returns::ThreadIndex(axis) | Returns::GlobalIndex(axis) => axis_of(self.module, inst, axis) != Some(0),
                _ => false,
            };
            self.functions[id].synchronizes |= participants.is_some();
            self.functions[id].reads_rows |= reads_rows;
            self.reads_rows |= reads_rows;
            self.unaligned_barriers += usize::from(participants == Some(Participants::BlockUnaligned));
        }
    }

    fn propagate_to_callers(&mut self, flag: fn(&mut FunctionSummary) -> &mut bool) {
        let mut pending: Vec<_> = self.functions.iter_mut().filter_map(|(id, it)| flag(it).then_some(id)).collect();
        while let Some(callee) = pending.pop() {
            for caller in self.functions[callee].callers.clone() {
                let is_set = flag(&mut self.functions[caller]);
                if !*is_set {
                    *is_set = true;
                    pending.push(caller);
                }
            }
        }
    }

    /// Whether the module shows that threads will run it.
    pub(super) fn is_for_gpu(&self) -> bool {
        let is_source = |builtin: &Builtin| {
            matches!(builtin.returns, Returns::ThreadIndex(_) | Returns::GlobalIndex(_) | Returns::Lane)
        };
        ["nvptx", "amdgcn"].iter().any(|name| self.module.triple().starts_with(name))
            || self.functions.values().any(|function| function.is_kernel || function.synchronizes)
            || self.builtins.values().flatten().any(is_source)
    }

    /// The functions that something other than a direct call names.
    pub(super) fn address_taken(&self) -> SecondaryMap<GlobalId, bool> {
        let (module, mut is_address_taken) = (self.module, SecondaryMap::new());
        let mut note = |value| {
            if let Some(global) = module.as_global(value) {
                is_address_taken[global] = true;
            }
        };
        for (.., inst) in module.definitions().flat_map(|(_, function)| function.body.walk()) {
            for operand in inst.operands.iter().skip(usize::from(inst.call().is_some())) {
                note(operand.value);
            }
        }
        for (_, constant) in module.constants.iter() {
            let parts = match &constant.kind {
                ConstantKind::Aggregate(members) => members,
                ConstantKind::Expression(expression) => &expression.operands,
                _ => continue,
            };
            for &part in parts {
                note(Value::Const(part));
            }
        }
        for global in module.globals.values() {
            if let GlobalKind::Alias(target) | GlobalKind::Variable(Variable { initializer: Some(target), .. }) =
                &global.kind
            {
                note(target.value);
            }
        }
        is_address_taken
    }

    pub(super) fn defined_callee(&self, inst: &Instruction) -> Option<FunctionId> {
        let global = self.module.callee(inst).filter(|&global| self.builtins[global].is_none())?;
        let GlobalKind::Function(id) = self.module.globals[global].kind else { return None };
        Some(id)
    }

    pub(super) fn assembly(&self, inst: &Instruction) -> Option<&Assembly> {
        let Value::Const(callee) = inst.called_operand()? else { return None };
        self.assemblies.get(&callee)
    }

    /// What a call does, if not by a body in this module.
    pub(super) fn builtin(&self, inst: &Instruction) -> Builtin {
        let known = match self.module.callee(inst) {
            Some(global) => match self.builtins[global] {
                Some(Builtin { returns: Returns::Unknown, participants: None }) => {
                    nvvm_ir_op(self.module, inst).map(Builtin::doing)
                }
                known => known,
            },
            None => self.assembly(inst).map(|assembly| assembly.builtin),
        };
        known.unwrap_or(Builtin::UNKNOWN)
    }

    pub(super) fn flow(&self, id: FunctionId) -> &Flow {
        self.functions[id].flow.get_or_init(|| {
            self.building.borrow_mut().push(id);
            let flow = Flow::new(self, id);
            self.building.borrow_mut().pop();
            flow
        })
    }

    /// For the flow of a caller. Absent if the call is recursive or too deep.
    pub(super) fn flow_of_callee(&self, id: FunctionId) -> Option<&Flow> {
        let is_in_reach = self.building.borrow().len() < DEEPEST_CALL && !self.building.borrow().contains(&id);
        (self.functions[id].is_valid && is_in_reach).then(|| self.flow(id))
    }

    pub(super) fn sizes(&self) -> &Sizes {
        self.sizes.get_or_init(|| Sizes::new(self.module))
    }
}
