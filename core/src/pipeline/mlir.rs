//! The stages for MLIR.

use super::{Run, rules};
use crate::diagnostic::Diagnostic;
use crate::llvm::specialize;
use crate::mlir::ir::Module;
use crate::mlir::{self, lower};
use crate::report::{Counts, FunctionOutline, ParameterOutline, StageSummary, ValueKind};
use crate::request::Stage;
use alloc::vec::Vec;

const STAGES: [Stage; 4] = [Stage::Input, Stage::ControlFlow, Stage::HostData, Stage::LlvmDialect];

/// A stage that MLIR does not have means its last.
fn rank(stage: Stage) -> usize {
    STAGES.iter().position(|&each| each == stage).unwrap_or(STAGES.len() - 1)
}

/// The input, or a stage that changed something.
struct Step {
    stage: Stage,
    parts: Vec<Module>,
}

impl Run<'_> {
    pub(super) fn mlir(&mut self) {
        let mlir::Parsed { parts, diagnostics, incomplete } = mlir::parse(self.text);
        self.report.incomplete = incomplete;
        self.diagnostics.extend(diagnostics);
        self.diagnostics.extend(parts.iter().flat_map(mlir::verify));
        self.mlir_targets(&parts);
        self.diagnostics.extend(parts.iter().flat_map(|module| lower::check_host_data(module, self.text)));
        if specialize::is_asked_for(&self.report.options) || self.report.options.fold == Some(true) {
            let message = "only LLVM IR can be specialized and folded, so those options are ignored for this MLIR";
            self.diagnostics.push(Diagnostic::new(&rules::NOT_SPECIALIZED, self.options_span, message));
        }
        if self.request.views.outline {
            self.report.functions = mlir::functions(&parts).into_iter().map(|each| self.mlir_outline(each)).collect();
        }
        self.mlir_stages(parts);
    }

    /// The faults that only lowering finds count only if their stage is asked for.
    fn mlir_stages(&mut self, parts: Vec<Module>) {
        let listed = self.request.views.lowered.map(rank);
        let drawn = self.request.views.graph.as_ref().map(|request| request.stage.map_or(0, rank));
        let Some(wanted) = listed.max(drawn) else { return };

        let mut steps = alloc::vec![Step { stage: Stage::Input, parts }];
        // How many of the stages ran. A listing comes with the counts of all, so it needs the later ones too.
        let mut reached = usize::from(self.may_reach(Stage::Input));
        while let Some(&stage) = STAGES.get(reached).filter(|_| reached > 0 && (listed.is_some() || reached <= wanted))
        {
            match self.lower_mlir(stage, &steps[steps.len() - 1].parts) {
                Ok(changed) => steps.extend(changed.map(|parts| Step { stage, parts })),
                Err(errors) => {
                    self.diagnostics.extend(errors.into_iter().filter(|_| reached <= wanted));
                    break;
                }
            }
            reached += 1;
        }
        let up_to = |last: usize| (last < reached).then(|| steps.partition_point(|step| rank(step.stage) <= last));
        let up_to = |last: Option<usize>| up_to(last?).and_then(|count| steps[..count].split_last());

        self.draw(mlir::graph_view, &steps[0].parts[..], Stage::Input);
        if let Some((step, [_, ..])) = up_to(drawn) {
            self.draw(mlir::graph_view, &step.parts[..], step.stage);
        }
        if let Some((step, earlier)) = up_to(listed) {
            let before = earlier.last().map(|before| mlir::print(&before.parts));
            self.report.lowered = Some(self.listing(step.stage, mlir::print(&step.parts), before));
            let summary = |step: &Step| StageSummary { stage: step.stage, counts: counts(&step.parts) };
            self.report.stages = steps.iter().map(summary).collect();
            if listed == Some(rank(Stage::LlvmDialect)) {
                self.diagnostics.extend(lower::leftovers(&step.parts));
            }
        }
    }

    /// All the parts, if the stage changes any.
    fn lower_mlir(&self, stage: Stage, parts: &[Module]) -> Result<Option<Vec<Module>>, Vec<Diagnostic>> {
        let (options, mut errors) = (&self.report.options, Vec::new());
        let options = lower::HostDataOptions {
            lookup: options.acc_lookup_name(),
            file_name: options.file_name.as_deref(),
            lines: self.lines(),
        };
        let lower = |module| match stage {
            Stage::ControlFlow => lower::control_flow(module),
            Stage::HostData => lower::host_data(module, &options, &mut errors),
            _ => lower::llvm_dialect(module),
        };
        let lowered: Vec<Option<Module>> = parts.iter().map(lower).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        let or_same = |(new, old): (Option<Module>, &Module)| new.unwrap_or_else(|| old.clone());
        Ok(lowered.iter().any(Option::is_some).then(|| lowered.into_iter().zip(parts).map(or_same).collect()))
    }

    fn mlir_outline(&self, function: mlir::Function) -> FunctionOutline {
        let (module, op) = (function.module, &function.module[function.op]);
        // The arguments past its inputs are a `gpu.func`'s buffers.
        let signature = module.type_attribute(op, "function_type").and_then(|ty| module.types.signature(ty));
        let arguments = module.entry(op, 0).into_iter().flat_map(|entry| &module[entry].arguments);
        let parameters =
            arguments.take(signature.map_or(0, |(inputs, _)| inputs.len())).map(|&value| ParameterOutline {
                name: module[value].name.map(|name| module.text(name)).unwrap_or_default().into(),
                type_name: module.show_type(module[value].ty),
                example: None,
                takes: ValueKind::Nothing,
                is_marked: false,
                location: self.lines().locate(module[value].span),
            });
        FunctionOutline {
            is_kernel: function.is_kernel(),
            name: function.name,
            location: self.lines().locate(op.span),
            parameters: parameters.collect(),
        }
    }
}

fn counts(parts: &[Module]) -> Counts {
    let (mut counts, mut end_of_last) = (Counts::default(), 0);
    for mlir::Function { module, op, .. } in mlir::functions(parts) {
        // One that is nested in another has been counted with it.
        if module[op].span.start < end_of_last {
            continue;
        }
        end_of_last = module[op].span.end;
        for (index, op) in module.walk_from(op).map(|op| &module[op]).enumerate() {
            let chooses = op.successors.len() > 1 || is_choice(op.kind());
            counts.instructions += u32::from(index > 0);
            counts.branches += u32::from(chooses);
            counts.blocks += op.regions.iter().map(|&region| module[region].blocks.len() as u32).sum::<u32>();
        }
    }
    counts
}

/// Whether an op picks which of its regions runs next, as a branch picks a block.
fn is_choice(kind: &str) -> bool {
    matches!(kind, "scf.if" | "scf.index_switch" | "scf.for" | "scf.while" | "scf.parallel" | "scf.forall")
}
