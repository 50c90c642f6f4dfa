//! The checks that every language gets: chips, address spaces, tokens and divergence.

use super::{Analysis, features};
use crate::rules::NOT_SPECIALIZED;
use alloc::vec::Vec;
use warplens_analysis::uniformity::{ModuleDivergence, ModuleSummary, UniformityInfo};
use warplens_analysis::{check_tokens, note_missing_groups};
use warplens_base::diagnostic::{Diagnostic, Work};
use warplens_base::limits::MAX_DIAGNOSTICS;
use warplens_frontend::{Lowering, Program, Translation};
use warplens_llvm::ir::Module;
use warplens_protocol::Feature;
use warplens_protocol::report::uniformity::UniformityView;
use warplens_protocol::report::{Blocked, View};
use warplens_protocol::request::{Language, Stage};

/// The module of LLVM IR that is run, and that the later stages take.
pub(super) struct Picked {
    pub module: Module,
    /// The same with its inline PTX lifted, if it has any. It is for the simulator, and is never shown.
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
    pub lifted: Option<Module>,
    /// The rest of what the language said of it.
    pub translation: Translation,
    /// Absent if the checks had no need to work it out.
    pub divergence: Option<ModuleDivergence>,
}

impl Picked {
    pub(super) fn is_whole(&self) -> bool {
        self.translation.gaps.is_empty()
    }
}

impl Analysis<'_> {
    /// Lowers the program and checks what comes of it. The inner error says why no module is picked.
    pub(super) fn check(&mut self, program: &mut dyn Program) -> Result<Result<Picked, Blocked>, Feature> {
        let views = &self.request.views;
        let mut targets = self.start_target_check(program);

        self.unlowered = self.require(Work::Lowering).err();
        let mut lowering = program.lower(self.source, &self.demand());
        // Where the matrix is made from the LLVM IR, it needs all of that.
        let wants_matrix = views.chips && !targets.is_checked_by_language;
        let needs_llvm = self.shows_llvm() || wants_matrix;
        let reason = self.take_remarks(&mut lowering, needs_llvm);
        if views.uniformity {
            let has_llvm = lowering.translations.iter().any(|translation| translation.module.is_some());
            let has_no_gpu_code = lowering.translations.is_empty() && reason == Blocked::NotLowered;
            self.report.uniformity =
                View::Blocked(if has_llvm || has_no_gpu_code { Blocked::OtherTarget } else { reason });
        }

        let mut picked = Err(reason);
        for (index, mut translation) in lowering.translations.into_iter().enumerate() {
            let (module, is_picked) = (translation.module.take(), lowering.picked == Some(index));
            self.check_target(&mut targets, module.as_ref(), &mut translation);
            let (mut divergence, mut lifted) = (None, None);
            if let Some(module) = &module {
                features::require_for_module(module)?;
                if !translation.is_lifted {
                    lifted = features::lift_assembly(module);
                }
                if !translation.is_for_other_machine {
                    divergence = self.check_convergence(program, index, module, lifted.as_ref(), is_picked);
                }
            }
            if lowering.passed_over == Some(index) {
                self.check_values(module, &translation);
            } else if is_picked {
                self.take_gaps(&translation, module.is_some(), needs_llvm);
                picked = module.map(|module| Picked { module, lifted, translation, divergence }).ok_or(reason);
            }
        }
        if wants_matrix && !picked.as_ref().is_ok_and(Picked::is_whole) {
            self.report.chips = View::Blocked(reason);
        } else if views.chips {
            self.show_matrix(targets);
        }
        Ok(picked)
    }

    /// Files what a lowering found on its way. The answer is the reason to give if it has no module.
    fn take_remarks(&mut self, lowering: &mut Lowering, needs_llvm: bool) -> Blocked {
        let views = &self.request.views;
        self.diagnostics.append(&mut lowering.diagnostics);
        let mut reason = self.require(Work::Lowering).err().unwrap_or(Blocked::NotLowered);
        if let Some((stage, errors)) = lowering.failure.take()
            && self.take_failure(stage, errors)
        {
            reason = Blocked::Errors;
        }
        for (stage, note) in lowering.notes.drain(..) {
            let is_asked_for =
                if stage == Stage::Llvm { needs_llvm || views.simulates() } else { views.lowered == Some(stage) };
            if is_asked_for {
                self.view_diagnostics.push(note);
            }
        }
        reason
    }

    /// Of the module that the options specialize, when a view has picked another.
    fn check_values(&mut self, module: Option<Module>, translation: &Translation) {
        self.note_unspecialized(translation);
        self.is_picked_by_view = true;
        if let Some(mut module) = module
            && translation.gaps.is_empty()
            && features::has(Feature::Specialize)
            && self.require(Work::Lowering).is_ok()
        {
            self.specialize(&mut module);
        }
    }

    /// A stage that fails matters only if the options or a view lead through it. Says whether it does.
    fn take_failure(&mut self, stage: Stage, errors: Vec<Diagnostic>) -> bool {
        let own_stages = self.source.language.profile().own_stages();
        let is_before = |shown: Stage| own_stages.iter().take_while(|&&own| own != stage).any(|&own| own == shown);
        if self.options_pick_module() {
            self.diagnostics.extend(errors);
        } else if self.request.views.simulates() || !self.shown_stages().all(is_before) {
            self.view_diagnostics.extend(errors);
        } else {
            return false;
        }
        true
    }

    /// Of the picked module. A run tells them itself, if they stop it.
    fn take_gaps(&mut self, translation: &Translation, has_module: bool, needs_llvm: bool) {
        self.report.module.clone_from(&translation.name);
        if needs_llvm || self.request.views.simulates() && !has_module {
            self.tell_gaps(translation);
        }
        if !self.is_picked_by_view {
            self.note_unspecialized(translation);
        }
    }

    fn note_unspecialized(&mut self, translation: &Translation) {
        if !translation.gaps.is_empty() && self.source.options.specializes() {
            let message = "this module is not translated to LLVM IR, so nothing in it is specialized";
            self.diagnostics.push(Diagnostic::new(&NOT_SPECIALIZED, self.source.options_span(), message));
        }
    }

    /// Once, however many views they stop.
    pub(super) fn tell_gaps(&mut self, translation: &Translation) {
        if !core::mem::replace(&mut self.has_told_gaps, true) {
            self.view_diagnostics.extend(translation.gaps.iter().cloned());
        }
    }

    /// Gives what a graph of the module shows, if it is the picked one and that has been worked out.
    fn check_convergence(
        &mut self,
        program: &mut dyn Program,
        index: usize,
        module: &Module,
        lifted: Option<&Module>,
        is_picked: bool,
    ) -> Option<ModuleDivergence> {
        let (source, views) = (self.source, &self.request.views);
        for mut fault in check_tokens(module, source.text) {
            if source.language != Language::Llvm {
                // Its edits are LLVM IR.
                fault.fix = None;
            }
            self.diagnostics.push(fault);
        }
        // This comes last, since it leaves out the functions that have errors.
        let mut summary = ModuleSummary::new(lifted.unwrap_or(module), &source.options, &self.diagnostics);
        if cfg!(feature = "cuda") && source.language == Language::Cuda {
            summary.speak_of(&source.debug_info.variables);
        }
        let uniformity = UniformityInfo::new(&summary);
        let warnings = summary.check_assembly(module, source.text).into_iter().chain(uniformity.warnings());
        let mut warnings: Vec<_> = warnings.filter(|it| program.can_obey(it.rule)).collect();
        if index > 0 {
            // A function that two kernels of MLIR call is in the module of each.
            let is_told =
                |new: &Diagnostic, old: &Diagnostic| (new.primary.span, new.rule) == (old.primary.span, old.rule);
            warnings.retain(|new| !self.diagnostics.iter().take(MAX_DIAGNOSTICS).any(|old| is_told(new, old)));
        }
        self.diagnostics.append(&mut warnings);
        note_missing_groups(module, &mut self.diagnostics);

        if !views.uniformity && views.graph.is_none() {
            return None;
        }
        let Some(uniformity) = uniformity.completed() else { return Some(ModuleDivergence::default()) };
        if views.uniformity || self.is_own(Stage::Input) {
            let marks = program.mark_divergence(source, index, module, &uniformity);
            if views.uniformity {
                self.add_marks(marks);
            }
        }
        (is_picked && views.graph.is_some()).then(|| uniformity.divergences())
    }

    fn add_marks(&mut self, marks: Option<UniformityView>) {
        match (self.report.uniformity.ready_mut(), marks) {
            (Some(all), Some(marks)) => all.append(marks),
            (_, marks) => self.report.uniformity = marks.ok_or(Blocked::NotApplicable).into(),
        }
    }
}
