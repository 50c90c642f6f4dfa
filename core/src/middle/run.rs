//! The run of a kernel.

use super::checks::Picked;
use super::{Analysis, Caller, outline};
use alloc::vec::Vec;
use warplens_analysis::specialize::target;
use warplens_base::diagnostic::{Family, Span, Work};
use warplens_frontend::Program;
use warplens_gpu::target::Parsed;
use warplens_llvm::ir::Module;
use warplens_protocol::Options;
use warplens_protocol::report::Blocked;
use warplens_protocol::report::run::{Ending, RunView};
use warplens_protocol::request::RunRequest;
use warplens_sim::{Input, Simulation, simulate};

impl Analysis<'_> {
    /// A module with gaps is run too, if its kernel is named and is in it. The gaps are told if it does not finish.
    pub(super) fn run(
        &mut self,
        program: &dyn Program,
        picked: Result<&Picked, Blocked>,
        request: RunRequest,
        caller: Caller,
    ) -> Result<RunView, Blocked> {
        let picked = picked?;
        let outcome = self.may_run(program, picked).map(|()| self.simulate(program, picked, request, caller));
        if outcome.is_err() && request.only_own_findings {
            self.diagnostics.retain(|it| it.is_error() || it.rule.family() == Family::Syntax);
        }
        if !outcome.as_ref().is_ok_and(|run| run.ending == Ending::Finished) {
            self.tell_gaps(&picked.translation);
        }
        outcome
    }

    pub(super) fn may_run(&self, program: &dyn Program, picked: &Picked) -> Result<(), Blocked> {
        self.require(Work::Running)?;
        // The simulator itself says so if the text has no such function.
        let is_translated =
            |name: &str| target::function(&picked.module, name.trim(), self.source.options_span()).is_ok();
        let kernel = self.source.options.run.kernel.as_deref();
        let may_run =
            picked.is_whole() || kernel.is_some_and(|name| is_translated(name) || program.lacks_function(name));
        if may_run { Ok(()) } else { Err(Blocked::NotLowered) }
    }

    fn simulate(&mut self, program: &dyn Program, picked: &Picked, request: RunRequest, caller: Caller) -> RunView {
        let (source, module) = (self.source, picked.lifted.as_ref().unwrap_or(&picked.module));
        let (asked, mut launch) = (&self.request.options.run, source.options.run.clone());
        // The comment's arguments may be for another kernel than the request's, which could not take them away.
        let mut functions = module.definitions().map(|(_, function)| function);
        if let Some(kernel) = functions.find(|it| Some(&*module.function_name(it)) == asked.kernel.as_deref()) {
            launch.args.truncate(kernel.written_parameters().len().max(asked.args.len()));
        }
        let input = Input { launch: &launch, ..self.input_of(picked, caller) };
        let Simulation { view, faults, reached } = simulate(&input, request);
        self.view_diagnostics.extend(faults);
        if request.only_own_findings {
            let functions = outline::of(source, program, Some(&picked.module)).unwrap_or_default();
            self.drop_findings_outside(&reached, functions.iter().map(|it| it.location.bytes).collect());
        }
        view
    }

    /// For a module of the text that says nothing of its chip or its host.
    pub(super) fn input<'b>(&'b self, module: &'b Module, caller: Caller<'b>) -> Input<'b> {
        let (source, chip) = (self.source, self.source.options.chip().and_then(Parsed::known));
        Input {
            module,
            text: source.text,
            lines: source.lines(),
            debug_info: &source.debug_info,
            launch: &source.options.run,
            arrays: &self.request.arrays,
            host: None,
            host_launches: &[],
            chip: chip.unwrap_or(Options::USUAL_CHIP),
            is_chip_named: chip.is_some(),
            acc_lookup: source.options.acc_lookup_name(),
            fallback: source.options_span(),
            watcher: caller.watcher,
        }
    }

    pub(super) fn input_of<'b>(&'b self, picked: &'b Picked, caller: Caller<'b>) -> Input<'b> {
        let chip = picked.translation.chip_under(&self.source.options).and_then(Parsed::known);
        Input {
            host: picked.translation.host.as_ref(),
            host_launches: &picked.translation.host_launches,
            chip: chip.unwrap_or(Options::USUAL_CHIP),
            is_chip_named: chip.is_some(),
            ..self.input(picked.lifted.as_ref().unwrap_or(&picked.module), caller)
        }
    }

    /// What lies in no function, such as a fault of the options, concerns every run.
    fn drop_findings_outside(&mut self, reached: &[Span], functions: Vec<Span>) {
        self.diagnostics.retain(|diagnostic| {
            let is_in = |function: &Span| function.contains(diagnostic.primary.span);
            // A text that is not well formed is never called fine.
            diagnostic.blocks(Work::Lowering) || reached.iter().any(is_in) || !functions.iter().any(is_in)
        });
    }
}
