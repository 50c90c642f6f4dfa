//! The last stage: PTX for the chip.

use super::Run;
use crate::Options;
use crate::diagnostic::Diagnostic;
use crate::llvm::ir::{DataLayout, ItemKind, Module};
use crate::llvm::{self, Printed};
use crate::ptx::{self, Features};
use crate::report::{Counts, StageSummary};
use crate::request::Stage;
use crate::target::{Choice, Target};
use alloc::string::ToString;
use alloc::vec::Vec;

impl Run<'_> {
    pub(super) fn ptx(&mut self, mut module: Module) {
        if self.diagnostics.iter().any(|each| each.is_error() && each.rule.is_selected_by("chip/")) {
            return;
        }
        let (options, mut faults) = (&self.report.options, Vec::new());
        let choice = |text| Choice { text, span: None };
        let chip = options.chip.as_deref().unwrap_or(Options::USUAL_CHIP);
        let Some(target) = Target::resolve(Some(choice(chip)), options.ptx.as_deref().map(choice), &mut faults) else {
            return;
        };
        let version = llvm::chips::check(&module, self.text, target, &mut faults).unwrap_or(target.chip.lowest_ptx());
        // A chip that was chosen has had its warnings.
        faults.retain(|fault| fault.is_error() || options.chip.is_none() && fault.rule.is_selected_by("unchecked/"));
        let is_stopped = faults.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(faults);
        if is_stopped {
            return;
        }
        if module.triple().is_empty() && !module.items.iter().any(|item| matches!(item.kind, ItemKind::DataLayout(_))) {
            module.layout = DataLayout::for_triple("nvptx64");
        }
        let features = Features::new(target.chip, version, target.ptx.is_some());
        match ptx::emit(&module, &features) {
            Ok(printed) => {
                self.report.ptx = Some(features.version().to_string());
                self.report.stages.push(StageSummary { stage: Stage::Ptx, counts: counts(&printed) });
                self.report.lowered = Some(self.listing(Stage::Ptx, printed, None));
            }
            Err(errors) => self.diagnostics.extend(errors),
        }
    }
}

fn counts(ptx: &Printed) -> Counts {
    let mut counts = Counts::default();
    for line in ptx.text.lines() {
        let is_instruction = line.starts_with(' ') && line.ends_with(';') && !line.trim_start().starts_with(['.', '$']);
        counts.instructions += u32::from(is_instruction);
        counts.branches += u32::from(line.trim_start().starts_with('@') && line.contains(" bra "));
        counts.blocks += u32::from(line == "{" || line.starts_with('$'));
    }
    counts
}
