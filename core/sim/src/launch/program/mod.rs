//! Runs a whole CUDA program: `main` on the host, and each kernel that it launches, in one memory.

mod chip;
mod device;
mod record;

use super::{Launcher, Plan};
use crate::compile::Linkage;
use crate::memory::Memory;
use crate::sides::Sides;
use crate::{Input, Simulation, rules};
use alloc::vec::Vec;
use alloc::{format, vec};
use device::Gpu;
use warplens_base::diagnostic::Diagnostic;
use warplens_base::limits::DEFAULT_PROGRAM_STEPS;
use warplens_llvm::ir::{Module, Sizes};
use warplens_protocol::report::run::RunView;
use warplens_protocol::request::{Launch, RunRequest};

/// Our header defines it. It calls the constructors, `main` and `exit`.
const START: &str = "__warplens_start";
/// What `cudaDeviceReset` calls.
const RESET: &str = "__warplens_reset";

const LOOKED_FOR: [&str; 7] = [
    "bad accesses",
    "undefined values",
    "memory of the wrong side",
    "unfinished copies",
    "races within launches and between streams",
    "misused barriers and masks",
    "hangs",
];

pub(crate) fn run(input: &Input, host: &Module, request: RunRequest) -> Simulation {
    let launch = Launch { kernel: Some("main".into()), ..input.launch.clone() };
    let refused = |faults| Simulation {
        view: RunView { launch: launch.clone(), chip: input.chip.name().into(), ..RunView::default() },
        faults,
        reached: Vec::new(),
    };
    let main = host.global_named("main").map_or(input.fallback, |main| host.globals[main].name_span);
    let Some((start, _)) = host.definitions().find(|(_, function)| host.function_name(function) == START) else {
        let found =
            Diagnostic::new(&rules::UNSUPPORTED, main, "the simulator cannot run `main` with a toolkit's headers");
        return refused(vec![found.help("Leave out `--cuda-path`, or run one kernel with `--kernel`.")]);
    };
    let (sizes, mut memory) = (Sizes::new(input.module), Memory::new(u64::BITS));
    memory.sides = Some(Sides::default());
    let linkage = Linkage::new(input, &sizes, &mut memory);
    let variables = memory.allocations.iter().filter(|_| host.global_named(RESET).is_some());
    let first_values = variables.map(|variable| variable.bytes.clone()).collect();
    let on_host = Input { module: host, ..*input };
    let (program, memory) = linkage.compile_host(&on_host, input.module, start, memory);

    let gpu = Gpu::new(input, sizes, linkage, request, first_values);
    let mut launcher = Launcher::of_compiled(&on_host, Sizes::new(host), start, program, memory);
    launcher.device = Some(&gpu);
    if !launcher.refusals.is_empty() {
        return refused(launcher.refusals);
    }
    let max_steps = launch.max_steps.unwrap_or(DEFAULT_PROGRAM_STEPS);
    let plan = Plan { grid: [1; 3], cluster: [1; 3], block: [1; 3], max_steps, ..launcher.any_plan() };
    let finished = match launcher.start(&plan, RunRequest::default()) {
        Ok(run) => run.finished,
        Err(faults) => return refused(faults),
    };

    let (record, reached) = (gpu.take_record(), [launcher.reached(), gpu.reached()].concat());
    let (mut view, mut faults) = (record.view, record.faults);
    faults.extend(record.unseen_refusals);
    faults.extend(finished.faults.into_iter().map(|fault| fault.diagnostic));
    if let Some((status, call)) = record.exit.filter(|&(status, _)| status != 0) {
        let message = format!("the program ended with the status {status}");
        faults.push(Diagnostic::new(&rules::EXIT_STATUS, call.unwrap_or(main), message));
    }
    let mut program = record.program;
    program.host_steps = finished.view.totals.steps - view.totals.steps;
    program.exit_status = record.exit.map(|(status, _)| status);
    view.ending = finished.view.ending;
    view.looked_for = LOOKED_FOR.map(Into::into).into();
    let view = RunView {
        launch,
        chip: input.chip.name().into(),
        printed: finished.view.printed,
        program: Some(program),
        ..view
    };
    Simulation { view, faults, reached }
}

impl Launcher<'_> {
    /// For a program to fill in its own sizes.
    fn any_plan(&self) -> Plan {
        self.plan(&self.guesses()[0])
    }
}
