//! The stages for LLVM IR.

use super::Run;
use crate::llvm::ir::Module;
use crate::llvm::{self, Printed, specialize};
use crate::report::{FunctionOutline, Listing, ListingLine, ParameterOutline};
use crate::request::Stage;
use alloc::string::ToString;
use alloc::vec::Vec;
use hashbrown::HashSet;

impl Run<'_> {
    pub(super) fn llvm(&mut self) {
        let llvm::Parsed { module, diagnostics, incomplete } = llvm::parse(self.text);
        self.report.incomplete = incomplete;
        self.diagnostics.extend(diagnostics);
        self.diagnostics.extend(llvm::verify(&module));
        if let Some(target) = self.target() {
            let version = llvm::chips::check(&module, self.text, target, &mut self.diagnostics);
            self.report.ptx = version.map(|version| version.to_string());
        }
        self.diagnostics.extend(llvm::check_tokens(&module, self.text));
        if let Some(request) = &self.views.graph {
            let findings =
                self.findings(self.diagnostics.iter().map(|diagnostic| (None, diagnostic.clone())).collect());
            self.report.graph = llvm::graph_view(&module, self.text, self.lines(), &findings, request);
        }
        if self.views.outline {
            self.report.functions = self.outline(&module);
        }
        if self.may_lower() {
            self.lower(module);
        }
    }

    fn outline(&self, module: &Module) -> Vec<FunctionOutline> {
        let kernels = module.kernels();
        let outline = module.definitions().map(|(_, function)| FunctionOutline {
            name: module.function_name(function).into(),
            is_kernel: kernels.contains(&function.global),
            location: self.lines().locate(module.globals[function.global].span),
            parameters: (function.parameters.iter())
                .map(|parameter| ParameterOutline {
                    name: module.name(parameter.name).into(),
                    type_name: module.show(parameter.ty),
                    example: specialize::example_value(module, parameter.ty),
                    location: self.lines().locate(parameter.span),
                })
                .collect(),
        });
        outline.collect()
    }

    fn lower(&mut self, mut module: Module) {
        let input = self.views.lowered.map(|_| llvm::print(&module));
        let requests = &self.report.options.specialize;
        if self.views.lowered == Some(Stage::Input) || requests.is_empty() {
            self.report.lowered = input.map(|printed| self.listing(printed, None));
            return;
        }
        self.specialization_faults = specialize::arguments(&mut module, requests, self.options_span).faults;
        if !self.specialization_faults.iter().any(|(_, fault)| fault.is_error()) {
            self.report.lowered = input.map(|before| self.listing(llvm::print(&module), Some(&before)));
        }
    }

    /// A line has changed unless `before` has the same text from the same place.
    fn listing(&self, printed: Printed, before: Option<&Printed>) -> Listing {
        let old: Option<HashSet<_>> = before.map(|before| before.text.lines().zip(&before.origins).collect());
        let lines = printed.text.lines().zip(&printed.origins).map(|line @ (text, origin)| ListingLine {
            source_line: origin.map(|span| self.lines().line(span.start)),
            changed: !text.is_empty() && old.as_ref().is_some_and(|old| !old.contains(&line)),
        });
        Listing { lines: lines.collect(), text: printed.text }
    }
}
