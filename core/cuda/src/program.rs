//! CUDA as the middle sees it: Clang's messages, and the LLVM IR of each side.

use crate::origins::MainFile;
use crate::{Joined, messages, rules, tidy};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use warplens_base::Printed;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_debug_info::DebugInfo;
use warplens_frontend::{Demand, Lowering, Program, Reading, Source, Translation};
use warplens_llvm::ir::Module;
use warplens_llvm::{parse, verify};
use warplens_protocol::report::Blocked;
use warplens_protocol::request::Stage;

/// What came of a [`Joined`] text.
pub struct Read {
    /// As of any language.
    pub reading: Reading,
    /// For `LineIndex::with_origins`.
    pub origins: Vec<(u32, Span)>,
}

#[derive(Default)]
struct CudaProgram {
    /// Absent if Clang gave none, or once the middle has it.
    device: Option<Module>,
    host: Option<Module>,
    debug_info: DebugInfo,
    /// Where the user's text lies.
    cuda: Span,
}

/// There is no LLVM IR if Clang has found an error.
pub fn read(joined: &Joined) -> Read {
    let cuda = MainFile::new(&joined.compiled.file, joined.cuda());
    let mut diagnostics = messages::read(&cuda, &joined.compiled.messages);
    let (mut program, mut origins) = (CudaProgram { cuda: joined.cuda, ..CudaProgram::default() }, Vec::new());
    let is_compiled = |diagnostics: &[Diagnostic]| !diagnostics.iter().any(Diagnostic::is_error);
    if is_compiled(&diagnostics) {
        program.device = Some(module_at(joined, joined.device, &mut diagnostics));
        let host = joined.host.map(|span| module_at(joined, span, &mut diagnostics));
        program.host = host.filter(|host| host.definitions().any(|(_, it)| host.function_name(it) == "main"));

        let modules: Vec<&Module> = program.device.iter().chain(&program.host).collect();
        program.debug_info = DebugInfo { is_source_shown: true, ..DebugInfo::of_modules(&modules) };
        origins = cuda.origins(&program.debug_info, &modules);
    }
    let incomplete = !is_compiled(&diagnostics);
    for module in program.device.iter_mut().chain(&mut program.host).filter(|_| !incomplete) {
        tidy::tidy(module, &mut program.debug_info.variables);
    }
    // What lies before the first function, such as the triple, is of the whole file.
    origins.insert(0, (joined.device.start, Span::default()));
    Read { reading: Reading { program: Box::new(program), diagnostics, incomplete }, origins }
}

fn module_at(joined: &Joined, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Module {
    if span.range().is_empty() {
        diagnostics.push(Diagnostic::new(&rules::ERROR, Span::default(), "Clang stopped without a result or a reason"));
    }
    // The blanks give the spans their place in the joined text.
    let parsed = parse(&(" ".repeat(span.start as usize - 1) + "\n" + &joined.text[span.range()]));
    diagnostics
        .extend(parsed.diagnostics.into_iter().chain(verify(&parsed.module)).map(|it| Diagnostic { fix: None, ..it }));
    parsed.module
}

impl Program for CudaProgram {
    fn lower(&mut self, _: &Source, demand: &Demand) -> Lowering {
        if demand.is_broken {
            return Lowering::default();
        }
        let translation = Translation { module: self.device.take(), host: self.host.take(), ..Translation::default() };
        Lowering { translations: vec![translation], picked: Some(0), ..Lowering::default() }
    }

    fn stage_for(&self, wanted: Stage) -> Result<Stage, Blocked> {
        if wanted == Stage::Input { Ok(wanted) } else { Err(Blocked::NotLowered) }
    }

    /// As it was written.
    fn print(&self, source: &Source, _: Stage) -> (Printed, Option<Printed>) {
        let mut printed = Printed::default();
        for line in source.text[self.cuda.range()].lines() {
            printed.push_line(format_args!("{line}"), Some(Span::of(line, source.text)));
        }
        (printed, None)
    }

    fn module(&self) -> Option<&Module> {
        self.device.as_ref()
    }

    fn debug_info(&mut self) -> Option<DebugInfo> {
        Some(core::mem::take(&mut self.debug_info))
    }

    fn llvm_name(&self, drawn: &str) -> Option<String> {
        Some(drawn.into())
    }
}
