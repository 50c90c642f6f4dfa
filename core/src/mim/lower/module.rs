//! Joins the kernels' text into a module whose spans are in the Mim text.

use super::code::Code;
use super::rules;
use crate::diagnostic::{Diagnostic, Span};
use crate::llvm::assemble::{Line, NVPTX_LAYOUT, NVPTX_TRIPLE, Names, assemble};
use crate::llvm::ir::Module;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub struct Output {
    names: Names,
    globals: Vec<Line>,
    kernels: Vec<Line>,
    declarations: Vec<(&'static str, Span)>,
}

impl Default for Output {
    fn default() -> Self {
        let mut names = Names::default();
        for taken in ["malloc", "free"] {
            names.fresh(taken, "_");
        }
        Self { names, globals: Vec::new(), kernels: Vec::new(), declarations: Vec::new() }
    }
}

impl Output {
    /// PTX takes no dot in a symbol.
    fn symbol(&mut self, wanted: &str) -> String {
        self.names.fresh(&wanted.replace('.', "_"), "_")
    }

    /// `name_span` is where the kernel is named, and `span` all of it. Gives its symbol.
    pub fn add(&mut self, name: &str, name_span: Span, span: Span, mut code: Code) -> String {
        let symbol = self.symbol(name);
        let [globals, parameters, body] = code.finish(|variable| self.symbol(&format!("{symbol}_{variable}")));
        self.kernels.push((format!("define ptx_kernel void @{symbol}("), name_span));
        for (position, (text, span)) in parameters.into_iter().enumerate() {
            self.kernels.push((if position == 0 { text } else { format!(", {text}") }, span));
        }
        self.kernels.push((if code.is_convergent { ") convergent {" } else { ") {" }.into(), name_span));
        self.kernels.extend(body);
        self.kernels.push(("}".into(), span));
        self.globals.extend(globals);
        for declaration in code.declarations {
            if self.declarations.iter().all(|known| known.0 != declaration.0) {
                self.declarations.push(declaration);
            }
        }
        symbol
    }

    pub fn finish(self) -> Result<Option<Module>, Box<Diagnostic>> {
        let Some(&(_, first)) = self.kernels.first() else { return Ok(None) };
        let header = [format!("target datalayout = \"{NVPTX_LAYOUT}\""), format!("target triple = \"{NVPTX_TRIPLE}\"")];
        let declarations = self.declarations.into_iter().map(|(text, span)| (text.into(), span));
        let lines = header.map(|line| (line, first)).into_iter().chain(self.globals).chain(self.kernels);
        // Mim's types are not checked at large, so an ill-typed kernel may get this far.
        assemble(&lines.chain(declarations).collect::<Vec<_>>()).map(Some).map_err(|(fault, span)| {
            let message = format!("the kernels are not lowered, since this gives invalid LLVM IR: {fault}");
            Box::new(Diagnostic::new(&rules::KERNEL_NOT_LOWERED, span, message))
        })
    }
}
