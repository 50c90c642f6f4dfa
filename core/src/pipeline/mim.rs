//! The stages for Mim.

use super::Run;
use crate::mim;

impl Run<'_> {
    pub(super) fn mim(&mut self) {
        if let Some(other) = super::language::mistaken_for_mim(self.text) {
            return self.diagnostics.push(other);
        }
        let mim::Parsed { file: _file, diagnostics, incomplete } = mim::parse(self.text);
        self.report.incomplete = incomplete;
        self.diagnostics.extend(diagnostics);
    }
}
