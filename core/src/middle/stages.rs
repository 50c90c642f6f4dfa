//! The stages after the checks: the language's own, then LLVM IR as it is specialized and folded, then PTX.

use super::checks::Picked;
use super::listing::listing;
use super::{Analysis, features, outline};
use alloc::vec;
use alloc::vec::Vec;
use warplens_analysis::fold::fold;
use warplens_analysis::specialize::{Scope, specialize};
use warplens_base::diagnostic::{Span, Work};
use warplens_base::sorting::Sorting;
use warplens_frontend::Program;
use warplens_llvm::ir::Module;
use warplens_llvm::print;
use warplens_protocol::Feature;
use warplens_protocol::report::{Blocked, StageSummary, View};
use warplens_protocol::request::Stage;

impl Analysis<'_> {
    pub(super) fn go_through_stages(&mut self, program: &dyn Program, picked: Result<Picked, Blocked>) {
        let picked = picked.and_then(|picked| if picked.is_whole() { Ok(picked) } else { Err(Blocked::NotLowered) });
        let scope = picked.as_ref().map(|picked| Scope::of(&picked.module, &self.source.options)).unwrap_or_default();
        self.show_own_stages(program, picked.as_ref().map_err(|&reason| reason), &scope);
        let Ok(picked) = picked else { return };
        if self.is_own(Stage::Input) && self.drawn_stage().is_some_and(|stage| !self.is_own(stage)) {
            self.follow_function_into_llvm(program);
        }
        if let Err(reason) = self.go_through_llvm_stages(picked, &scope)
            && self.report.lowered.ready().is_none()
        {
            self.block_listing(reason);
        }
    }

    /// Without LLVM IR, the last of the language's own stages is drawn in place of the later ones. They have no listing.
    fn show_own_stages(&mut self, program: &dyn Program, picked: Result<&Picked, Blocked>, scope: &Scope) {
        let unlowered = self.unlowered;
        let own_stage_for = |wanted: Stage| match unlowered {
            Some(reason) => Err(reason),
            None => program.stage_for(wanted),
        };
        if let Some(wanted) = self.drawn_stage()
            && (self.is_own(wanted) || picked.is_err())
            && let Ok(stage) = own_stage_for(wanted)
            && stage != Stage::Input
        {
            self.draw_own_stage(program, stage);
        }

        let Some(wanted) = self.request.views.lowered else { return };
        let stage = own_stage_for(wanted);
        if stage.is_ok() {
            let mut left_out: Vec<Span> = picked.map(|it| scope.names_left_out(&it.module)).unwrap_or_default();
            left_out.order_by_key(|name| name.start);
            let counts = program.counts(&left_out).into_iter();
            self.report.stages = counts.map(|(stage, counts)| StageSummary { stage, counts }).collect();
        }
        if !self.is_own(wanted) {
            if let Err(reason) = picked {
                self.block_listing(stage.err().unwrap_or(reason));
            }
            return;
        }
        match stage {
            Ok(stage) => {
                let (printed, before) = program.print(self.source, stage);
                self.report.lowered = View::Ready(listing(self.source, stage, printed, before));
            }
            Err(reason) => self.block_listing(reason),
        }
    }

    /// Those that the options ask for, in order.
    fn llvm_stages(&self) -> Vec<Stage> {
        let mut stages = vec![self.source.language.profile().base];
        if self.source.options.specializes() {
            stages.push(Stage::Replaced);
        }
        if self.source.options.fold == Some(true) {
            stages.push(Stage::Folded);
        }
        stages
    }

    /// Changes the module in place, and looks at it after each stage. The error says what stopped that.
    fn go_through_llvm_stages(&mut self, mut picked: Picked, scope: &Scope) -> Result<(), Blocked> {
        let (stages, wanted) = (self.llvm_stages(), self.request.views.lowered);
        // A stage that does not run means the last that does.
        let index_of = |wanted: Stage| stages.iter().position(|&stage| stage == wanted).unwrap_or(stages.len() - 1);
        let listed = wanted.filter(|&stage| !self.is_own(stage) && stage != Stage::Ptx).map(index_of);
        let drawn = self.drawn_stage().filter(|&stage| !self.is_own(stage)).map(index_of);

        let (mut before, mut summaries) = (None, Vec::new());
        for (index, &stage) in stages.iter().enumerate() {
            // Folding finds no fault of the text, so it is done only to be seen.
            if stage == Stage::Folded && wanted.is_none() && drawn != Some(index) {
                return Ok(());
            }
            if features::has(Feature::Specialize) {
                self.transform(&mut picked.module, stage, scope)?;
            }
            // The first is drawn in any case, since a later one may yet be stopped.
            if index == 0 && drawn.is_some() && stage != Stage::Input {
                self.draw_llvm(&picked.module, picked.divergence.take(), stage);
            }
            self.require(Work::Lowering)?;
            if index > 0 && drawn == Some(index) {
                self.draw_llvm(&picked.module, None, stage);
            }
            if listed == Some(index) {
                self.report.lowered = View::Ready(listing(self.source, stage, print(&picked.module), before.take()));
            } else if listed == Some(index + 1) {
                before = Some(print(&picked.module));
            }
            if wanted.is_some() {
                summaries.push(StageSummary { stage, counts: outline::counts(&picked.module, scope) });
            }
        }
        self.report.stages.append(&mut summaries);
        #[cfg(feature = "emit")]
        if wanted == Some(Stage::Ptx) {
            self.emit_ptx(picked, scope);
        }
        Ok(())
    }

    fn transform(&mut self, module: &mut Module, stage: Stage, scope: &Scope) -> Result<(), Blocked> {
        match stage {
            Stage::Replaced if self.is_picked_by_view => self.specialize_for_view(module)?,
            Stage::Replaced => self.specialize(module),
            Stage::Folded => {
                self.require(Work::Folding)?;
                self.view_diagnostics.extend(fold(module, self.source.text, scope));
            }
            _ => {}
        }
        Ok(())
    }

    /// The options are about another module, so what they lack in this one is no fault of the text.
    fn specialize_for_view(&mut self, module: &mut Module) -> Result<(), Blocked> {
        if !self.shows_llvm() {
            return Ok(());
        }
        let outcome = specialize(module, &self.source.options, 0, self.source.options_span());
        let fits = !outcome.faults.iter().any(|(_, fault)| fault.blocks(Work::Lowering));
        self.view_diagnostics.extend(outcome.faults.into_iter().map(|(_, fault)| fault));
        self.report.trace = outcome.trace;
        if fits { Ok(()) } else { Err(Blocked::BadValue) }
    }

    pub(super) fn specialize(&mut self, module: &mut Module) {
        let of_request = self.request.options.specialize.len();
        let outcome = specialize(module, &self.source.options, of_request, self.source.options_span());
        (self.specialization_faults, self.report.trace) = (outcome.faults, outcome.trace);
    }
}
