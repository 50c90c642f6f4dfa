//! What the options and debug info add to the checks of dumps: a picked chip, and places in the source.

use super::{Analysis, findings};
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashSet;
use warplens_analysis::chips::{self, Route};
use warplens_base::diagnostic::{Severity, shortened};
use warplens_debug_info::DebugInfo;
use warplens_frontend::dumps::Dumps;
use warplens_gpu::target::Target;
use warplens_protocol::report::passes::{Effect, PassRun};
use warplens_protocol::request::Language;

/// Each is parsed once more, and kept.
const MAX_DUMPS_WITH_PLACES: usize = 16;

impl Analysis<'_> {
    /// Inlining moves an operation to other functions, so a fault is told once for the whole text.
    pub(super) fn hold_dumps_to_chip(&mut self, dumps: &Dumps, passes: &mut [PassRun]) {
        let Some(target) = Target::resolve(self.source.chip(), self.source.ptx(), &mut self.diagnostics) else {
            return;
        };
        let mut seen = HashSet::new();
        for pieces in dumps.pieces.chunk_by(|a, b| a.dump == b.dump) {
            let changed = pieces.iter().filter(|piece| piece.effect != Effect::Unchanged).find_map(|piece| piece.pass);
            let Some(index) = changed.filter(|_| dumps.dumps[pieces[0].dump].language != Language::Mir) else {
                continue;
            };
            let (reading, mut faults) = (dumps.open(pieces[0].dump), Vec::new());
            if let Some(module) = reading.program.module() {
                chips::check(module, self.source.text, Route::Llc, target, &mut faults);
            } else if let Some(by_language) = reading.program.check_targets(self.source, false) {
                faults = by_language.diagnostics;
            }
            let (pass, run) = (&dumps.passes[index], &mut passes[index]);
            for mut fault in faults {
                let is_error = findings::severity(self.source, &fault) == Severity::Error;
                run.errors += u32::from(is_error);
                if !seen.insert((fault.rule.code, fault.message.clone())) {
                    continue;
                } else if is_error {
                    run.may_be_innocent |= run.new_errors == 0 && (pass.is_input || run.effect != Effect::Changed);
                    run.new_errors += 1;
                    let label = if pass.is_input {
                        "it is there before any pass that is shown".into()
                    } else {
                        format!("it first shows after `{}`", shortened(&run.name))
                    };
                    fault.add_related(dumps.title(pass), label);
                }
                fault.fix = None;
                self.diagnostics.push(fault);
            }
        }
    }

    /// Of the dumps that findings point into. Metadata is numbered anew in each, so only a whole module has any.
    pub(super) fn debug_info_of_dumps(&self, dumps: &Dumps) -> DebugInfo {
        let all = self.diagnostics.iter().chain(&self.view_diagnostics);
        let labels = all.flat_map(|found| [&found.primary].into_iter().chain(&found.related));
        let mut indices = Vec::new();
        for label in labels {
            let Some(index) = dumps.dumps.partition_point(|it| it.title.start <= label.span.start).checked_sub(1)
            else {
                continue;
            };
            let dump = &dumps.dumps[index];
            let has_places = || dump.items.iter().any(|item| self.source.text[item.range()].contains("!DILocation("));
            if indices.len() < MAX_DUMPS_WITH_PLACES
                && !indices.contains(&index)
                && dump.is_module()
                && label.span != dump.title
                && has_places()
            {
                indices.push(index);
            }
        }
        let readings: Vec<_> = indices.into_iter().map(|index| dumps.open(index)).collect();
        DebugInfo::of_modules(&Vec::from_iter(readings.iter().filter_map(|reading| reading.program.module())))
    }
}
