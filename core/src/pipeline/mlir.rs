//! The stages for MLIR.

use super::Run;
use crate::mlir;
use crate::request::Stage;

impl Run<'_> {
    pub(super) fn mlir(&mut self) {
        let mlir::Parsed { parts, diagnostics, incomplete } = mlir::parse(self.text);
        self.report.incomplete = incomplete;
        self.diagnostics.extend(diagnostics);
        self.diagnostics.extend(parts.iter().flat_map(mlir::verify));
        self.mlir_targets(&parts);
        if self.request.views.lowered.is_some() && self.may_reach(Stage::Input) {
            self.report.lowered = Some(self.listing(Stage::Input, mlir::print(&parts), None));
        }
    }
}
