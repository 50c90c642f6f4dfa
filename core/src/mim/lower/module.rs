//! Joins the kernels' text into a module whose spans are in the Mim text.

use super::code::{Code, Line, Names};
use super::rules;
use crate::diagnostic::{Diagnostic, Span};
use crate::llvm::ir::{GlobalKind, Module};
use crate::llvm::{self, Parsed};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

const HEADER: [&str; 2] = [
    "target datalayout = \"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"",
    "target triple = \"nvptx64-nvidia-cuda\"",
];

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
            names.fresh(taken, '_');
        }
        Self { names, globals: Vec::new(), kernels: Vec::new(), declarations: Vec::new() }
    }
}

impl Output {
    /// PTX takes no dot in a symbol.
    fn symbol(&mut self, wanted: &str) -> String {
        self.names.fresh(&wanted.replace('.', "_"), '_')
    }

    /// `name_span` is where the kernel is named, and `span` all of it.
    pub fn add(&mut self, name: &str, name_span: Span, span: Span, mut code: Code) {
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
    }

    pub fn finish(self) -> Result<Option<Module>, Box<Diagnostic>> {
        let Some(&(_, first)) = self.kernels.first() else { return Ok(None) };
        let written = self.globals.iter().chain(&self.kernels).map(|(text, span)| (text.as_str(), *span));
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (line, span) in HEADER.into_iter().map(|line| (line, first)).chain(written).chain(self.declarations) {
            origins.push((text.len() as u32, span));
            text.extend([line, "\n"]);
        }
        let origin = |offset| origins[origins.partition_point(|&(start, _)| start <= offset).saturating_sub(1)].1;
        let place = |span: Span| origin(span.start).to(origin(span.end));

        let Parsed { mut module, diagnostics, .. } = llvm::parse(&text);
        // Mim's types are not checked at large, so an ill-typed kernel may get this far.
        if let Some(fault) = diagnostics.into_iter().chain(llvm::verify(&module)).find(Diagnostic::is_error) {
            let message = format!("the kernels are not lowered, since this gives invalid LLVM IR: {}", fault.message);
            return Err(Box::new(Diagnostic::new(&rules::KERNEL_NOT_LOWERED, place(fault.primary.span), message)));
        }
        move_spans(&mut module, |span| *span = place(*span));
        Ok(Some(module))
    }
}

fn move_spans(module: &mut Module, place: impl Fn(&mut Span)) {
    module.items.iter_mut().for_each(|item| place(&mut item.span));
    for global in module.globals.values_mut() {
        place(&mut global.span);
        place(&mut global.name_span);
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.initializer.iter_mut().for_each(|operand| place(&mut operand.span));
        }
    }
    for function in module.functions.values_mut() {
        place(&mut function.parameters_end);
        function.parameters.iter_mut().for_each(|parameter| place(&mut parameter.span));
        function.body.blocks.values_mut().for_each(|block| place(&mut block.span));
        function.body.operands_mut().for_each(|operand| place(&mut operand.span));
        for inst in function.body.instructions.values_mut() {
            place(&mut inst.span);
            inst.blocks.iter_mut().for_each(|target| place(&mut target.span));
        }
    }
}
