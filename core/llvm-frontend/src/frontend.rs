//! LLVM IR has no stages of its own: the module that is read is the one that the middle takes.

use crate::several;
use alloc::boxed::Box;
use alloc::vec;
use warplens_base::diagnostic::Diagnostic;
use warplens_frontend::{Demand, Frontend, Line, Lowering, Program, Reading, Source, Translation};
use warplens_llvm::ir::Module;
use warplens_llvm::{Parsed, parse, verify};
use warplens_protocol::report::Finding;

/// The language.
pub struct Llvm;

impl Frontend for Llvm {
    fn read(&self, source: &Source) -> Result<Reading, Box<Diagnostic>> {
        let Parsed { module, mut diagnostics, incomplete } = parse(source.text);
        diagnostics.extend(verify(&module));
        Ok(Reading { program: Box::new(AsWritten(Some(module))), diagnostics, incomplete })
    }

    fn second_module(&self, text: &str, lines: &[Line], _: Option<&[Finding]>) -> Option<usize> {
        several::second_module(text, lines)
    }
}

/// Empty once the middle has the module.
pub(crate) struct AsWritten(pub Option<Module>);

impl Program for AsWritten {
    /// A broken module is handed on too, so that its other faults are found and its graph is drawn.
    fn lower(&mut self, _: &Source, _: &Demand) -> Lowering {
        let translation = Translation { module: self.0.take(), ..Translation::default() };
        Lowering { translations: vec![translation], picked: Some(0), ..Lowering::default() }
    }

    fn module(&self) -> Option<&Module> {
        self.0.as_ref()
    }
}
