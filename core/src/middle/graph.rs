//! The graph of a stage. The input is drawn first, and each later stage that is reached and wanted takes its place.

use super::checks::Picked;
use super::{Analysis, features, findings};
use alloc::vec::Vec;
use warplens_analysis::uniformity::{ModuleDivergence, ModuleSummary, UniformityInfo};
use warplens_base::diagnostic::Severity;
use warplens_frontend::Program;
use warplens_llvm::ir::Module;
use warplens_llvm_frontend::graph_view;
use warplens_protocol::report::{Blocked, GraphView, View};
use warplens_protocol::request::{GraphRequest, Stage};

impl Analysis<'_> {
    /// Faults are drawn in the input only, since it is what they are about.
    pub(super) fn draw_input(&mut self, program: &dyn Program, picked: Option<&Picked>) {
        let Some(request) = &self.request.views.graph else { return };
        // The notes of a lowering are about its listing.
        let of_views = self.view_diagnostics.iter().filter(|each| each.rule.severity != Severity::Note);
        let faults: Vec<_> = self.diagnostics.iter().chain(of_views).cloned().collect();
        let findings = findings::of(self.source, faults);
        let view = match picked {
            Some(Picked { module, divergence: Some(divergence), .. })
                if self.source.language.profile().is_drawn_as_llvm() =>
            {
                graph_view(module, divergence, self.source, &findings, request, Stage::Input)
            }
            _ => program.draw(self.source, Stage::Input, &findings, request),
        };
        self.show_graph(view, Stage::Input);
    }

    pub(super) fn draw_own_stage(&mut self, program: &dyn Program, stage: Stage) {
        let Some(request) = self.request_for_same_function() else { return };
        self.show_graph(program.draw(self.source, stage, &[], &request), stage);
    }

    /// Makes the graph's function go by the name that it has in LLVM IR.
    pub(super) fn follow_function_into_llvm(&mut self, program: &dyn Program) {
        let Some(view) = self.report.graph.ready_mut() else { return };
        match program.llvm_name(&view.function) {
            Some(name) => view.function = name,
            None => self.report.graph = View::Blocked(Blocked::NoFunction),
        }
    }

    pub(super) fn draw_llvm(&mut self, module: &Module, known: Option<ModuleDivergence>, stage: Stage) {
        let Some(request) = self.request_for_same_function() else { return };
        let afresh = || {
            let lifted = features::lift_assembly(module);
            let summary = ModuleSummary::new(lifted.as_ref().unwrap_or(module), &self.source.options, &[]);
            Some(UniformityInfo::new(&summary).completed()?.divergences())
        };
        let divergence = known.or_else(afresh).unwrap_or_default();
        self.show_graph(graph_view(module, &divergence, self.source, &[], &request, stage), stage);
    }

    /// A stage may change which function is the most interesting, but both sides must show the same one.
    fn request_for_same_function(&self) -> Option<GraphRequest> {
        let mut request = self.request.views.graph.clone()?;
        if let Some(earlier) = self.report.graph.ready() {
            request.function = Some(earlier.function.clone());
        }
        Some(request)
    }

    fn show_graph(&mut self, view: Option<GraphView>, stage: Stage) {
        let reason = if self.report.incomplete { Blocked::Unreadable } else { Blocked::NoFunction };
        self.report.graph = view.map(|view| GraphView { stage, ..view }).ok_or(reason).into();
    }
}
