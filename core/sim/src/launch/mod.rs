//! Settles what a launch leaves open, and runs it.

mod arguments;
pub mod compare;
mod expected;
mod guess;
mod hints;
mod orders;
mod plan;
mod probes;
pub(crate) mod program;
mod trials;
mod usage;

use super::bytes::Bytes;
use super::code::Program;
use super::machine::grid::{Grid, count};
use super::machine::{self, Device, Finished, Setup};
use super::memory::Memory;
use super::{Input, bits, compile, rules};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use arguments::Arguments;
use core::cell::{Cell, RefCell};
use expected::Expected;
use plan::{Guess, Plan};
use warplens_analysis::specialize::launch::sizes;
use warplens_analysis::specialize::target;
use warplens_base::diagnostic::{Diagnostic, Span, counted, shortened};
use warplens_base::limits::{MAX_BLOCKS_IN_CLUSTER, MAX_SHARED_BYTES, MAX_STEPS};
use warplens_gpu::target::Chip;
use warplens_gpu::target::limits::{LARGEST_BLOCK, check_axes, largest_grid, shared_in_block};
use warplens_llvm::ir::{
    Annotations, BlockLimits, Function, FunctionId, LaunchBound, ParameterGroup, Sizes, spelled_sizes,
};
use warplens_protocol::options::{Dimensions, PRESENT, file_name, split_presence};
use warplens_protocol::report::run::{FaultMark, RunView};
use warplens_protocol::request::{Launch, RunRequest};

/// Making so many bytes of memory ready takes about as long as a step.
const BYTES_PER_STEP: u64 = 16;

type Faults = Vec<Diagnostic>;

/// The sizes that the user, the host's code or the kernel itself has fixed.
#[derive(Default)]
struct Given {
    grid: Option<[u32; 3]>,
    block: Option<[u32; 3]>,
    cluster: Option<[u32; 3]>,
    /// Of dynamic shared memory.
    shared_bytes: Option<u32>,
}

struct Run {
    plan: Plan,
    finished: Finished,
    arguments: Arguments,
    /// Of other launches that were tried.
    notes: Vec<Diagnostic>,
}

pub(crate) struct Launcher<'a> {
    input: &'a Input<'a>,
    sizes: Sizes,
    kernel: FunctionId,
    limits: BlockLimits,
    program: Program,
    /// With the global variables.
    memory: Memory,
    /// As they were written, each with its position in the function.
    parameters: Vec<(usize, Option<&'a ParameterGroup>)>,
    usages: Vec<usage::Usage>,
    given: Given,
    expected: Expected,
    /// What is wrong with the launch. Those parts are guessed, so that there is always a launch to show.
    refusals: Faults,
    /// The allocations that runs have been found to write after reading.
    watched: RefCell<Vec<usize>>,
    /// The arguments, if a whole program gives them.
    bound: Option<Vec<u64>>,
    /// For the host's side of a whole program.
    device: Option<&'a dyn Device>,
    /// Another version of the kernel, whose parameters say what the text of an argument means.
    signature: Option<&'a Launcher<'a>>,
    /// What all its runs have taken, in usual steps.
    spent: Cell<u64>,
}

impl<'a> Launcher<'a> {
    pub(crate) fn new(input: &'a Input<'a>) -> Result<Self, Faults> {
        let module = input.module;
        let kernel = match input.launch.kernel.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
            Some(name) => target::function(module, name, input.fallback)
                .map_err(|fault| vec![Diagnostic { rule: &rules::BAD_LAUNCH, ..*fault }])?,
            None => guess::kernel(module).ok_or_else(|| {
                vec![Diagnostic::new(&rules::BAD_LAUNCH, input.fallback, "no function has a body here")]
            })?,
        };
        let sizes = Sizes::new(module);
        let (program, memory) = compile::compile(input, &sizes, kernel);
        Ok(Self::of_compiled(input, sizes, kernel, program, memory))
    }

    fn of_compiled(input: &'a Input<'a>, sizes: Sizes, kernel: FunctionId, program: Program, memory: Memory) -> Self {
        let (module, annotations) = (input.module, Annotations::new(input.module));
        let mut launcher = Self {
            input,
            sizes,
            kernel,
            limits: BlockLimits::of(module, &annotations, &module.functions[kernel]),
            program,
            memory,
            parameters: module.functions[kernel].written_parameters(),
            usages: usage::usages(module, kernel),
            given: Given::default(),
            expected: Expected::default(),
            refusals: Vec::new(),
            watched: RefCell::default(),
            bound: None,
            device: None,
            signature: None,
            spent: Cell::new(0),
        };
        let mut refusals = Vec::new();
        launcher.given = launcher.read_given(&annotations, &mut refusals);
        launcher.expected = launcher.read_expected(&mut refusals);
        refusals.extend((0..launcher.parameters.len()).filter_map(|position| launcher.file_of_other_type(position)));
        Self { refusals, ..launcher }
    }

    /// NumPy makes 64-bit elements unless it is told otherwise, and a pointer does not say what it wants.
    fn file_of_other_type(&self, position: usize) -> Option<Diagnostic> {
        let name = file_name(self.given_argument(position)?)?;
        let array = self.input.arrays.iter().find(|array| array.name == name)?;
        let own = bits::name_of(self.usages[position].clash_with(arguments::element_named(&array.element_type).ok()?)?);
        let (parameter, given) = (self.shown_parameter_name(position), &array.element_type);
        let message =
            format!("`{}` is accessed as `{own}`, but {} holds `{given}`", shortened(&parameter), shortened(name));
        let span = self.function().parameters[self.parameters[position].0].span;
        Some(Diagnostic::new(&rules::BAD_ARGUMENT, span, message).help("Convert the array, as with NumPy's `astype`."))
    }

    fn function(&self) -> &'a Function {
        &self.input.module.functions[self.kernel]
    }

    /// The definitions that were compiled for the kernel.
    pub(crate) fn reached(&self) -> Vec<Span> {
        let module = self.input.module;
        let sites = self.program.sites.chunk_by(|a, b| a.function == b.function);
        sites.map(|run| module.globals[module.functions[run[0].function].global].span).collect()
    }

    fn name_span(&self) -> Span {
        self.input.module.globals[self.function().global].name_span
    }

    /// With its sigil.
    fn parameter_name(&self, position: usize) -> String {
        match self.parameters[position] {
            (_, Some(memref)) => format!("%{}", memref.name),
            (own, None) => self.input.module.written_local(self.function(), self.function().parameters[own].name),
        }
    }

    /// As a message calls it.
    fn shown_parameter_name(&self, position: usize) -> String {
        let name = self.parameter_name(position);
        self.input
            .debug_info
            .variables
            .local(self.name_span(), &name)
            .map_or(name, |it| it.trim_start_matches('&').into())
    }

    pub(crate) fn other_vendor(&self) -> Option<&'static str> {
        self.input.module.other_vendor(self.function())
    }

    /// Other vendors' chips have other limits, and a host function has no launch.
    fn is_for_nvidia(&self) -> bool {
        !self.program.is_host && self.other_vendor().is_none()
    }

    fn named_chip(&self) -> Option<Chip> {
        (self.input.is_chip_named && self.is_for_nvidia()).then_some(self.input.chip)
    }

    /// The bytes of shared memory that a block may have.
    fn shared_room(&self) -> u64 {
        self.named_chip().map_or(MAX_SHARED_BYTES.into(), shared_in_block)
    }

    fn check_axes(&self, sizes: [u32; 3], largest: [u32; 3]) -> Result<(), String> {
        if self.is_for_nvidia() { check_axes(sizes, largest) } else { Ok(()) }
    }

    fn refusal(&self, message: String) -> Diagnostic {
        Diagnostic::new(&rules::BAD_LAUNCH, self.name_span(), message)
    }

    fn given_argument(&self, position: usize) -> Option<&'a str> {
        let of = |launch: &'a Launch| {
            launch.args.get(position).map(|text| split_presence(text).1).filter(|text| !text.is_empty())
        };
        of(self.input.launch).or_else(|| of(self.by_host()?))
    }

    /// The first launch of the kernel in the text's own host code.
    fn by_host(&self) -> Option<&'a Launch> {
        let name = self.input.module.function_name(self.function());
        self.input.host_launches.iter().find(|it| it.kernel.as_deref() == Some(&name))
    }

    fn is_present(&self, position: usize) -> bool {
        self.input.launch.args.get(position).is_some_and(|text| split_presence(text).0)
    }

    fn read_given(&self, annotations: &Annotations, faults: &mut Faults) -> Given {
        let (module, launch, parameters) = (self.input.module, self.input.launch, self.parameters.len());
        let by_host = self.by_host();
        let mut read =
            |noun: &str, of: fn(&Launch) -> Option<&Dimensions>, check: &dyn Fn([u32; 3]) -> Result<(), String>| {
                let given = of(launch).or_else(|| of(by_host?))?;
                let checked = sizes(given, noun == "block").and_then(|sizes| check(sizes).map(|()| sizes));
                let text = shortened(given.as_str().trim());
                checked.map_err(|why| faults.push(self.refusal(format!("the {noun} cannot be `{text}`: {why}")))).ok()
            };
        let block = read("block", Launch::block, &|sizes| {
            self.check_axes(sizes, LARGEST_BLOCK)?;
            self.limits.check(sizes).map_err(|it| format!("the kernel {it}"))
        });

        let bound = LaunchBound::CLUSTER_SIZE.numbers(module, annotations, self.function()).unwrap_or_default();
        let required = [0, 1, 2].map(|axis| bound.get(axis).map_or(1, |&size| u32::try_from(size).unwrap_or(0)));
        let is_possible = |sizes| (1..=MAX_BLOCKS_IN_CLUSTER.into()).contains(&count(sizes));
        let required = (!bound.is_empty() && is_possible(required)).then_some(required);
        let cluster = read("cluster", Launch::cluster, &|sizes| match required {
            Some(required) if required != sizes => Err(format!("the kernel requires {}", spelled_sizes(required))),
            _ if !is_possible(sizes) => Err(format!("a cluster has at most {MAX_BLOCKS_IN_CLUSTER} blocks")),
            _ => Ok(()),
        });
        let cluster = cluster.or(required);
        let grid = read("grid", Launch::grid, &|sizes| match cluster {
            Some(cluster) if (0..3).any(|axis| sizes[axis] % cluster[axis] != 0) => {
                Err(format!("it must be made of whole clusters of {}", spelled_sizes(cluster)))
            }
            _ => self.check_axes(sizes, largest_grid(self.input.chip)),
        });

        if (parameters..launch.args.len()).any(|position| self.given_argument(position).is_some()) {
            let takes = counted(parameters, "argument");
            faults.push(self.refusal(format!("the kernel takes {takes}, not {}", launch.args.len())));
        }
        if !self.program.is_host && (0..parameters).any(|position| self.is_present(position)) {
            let message = format!("`{PRESENT}` is only for a host function that uses OpenACC");
            faults.push(self.refusal(message));
        }
        if launch.max_steps.is_some_and(|steps| !(1..=MAX_STEPS).contains(&steps)) {
            faults.push(self.refusal(format!("the most steps must be from 1 to {MAX_STEPS}")));
        }
        let block = block.or(self.limits.required);
        // The host's grid is often made for far more data than a guessed buffer holds.
        let threads = grid.map_or(0, count).saturating_mul(block.map_or(1, count));
        let outgrows_guesses =
            launch.grid().is_none() && threads > plan::MAX_GUESSED_LENGTH && self.open_parameters().next().is_some();
        let shared_bytes = launch.shared_bytes.or_else(|| by_host?.shared_bytes);
        Given { grid: grid.filter(|_| !outgrows_guesses), block, cluster, shared_bytes }
    }

    /// A launch that cannot start gives a view of what it would have been, and its errors.
    pub(crate) fn run(&self, request: RunRequest) -> (RunView, Faults) {
        let guesses = self.guesses();
        let first = self.plan(&guesses[0]);
        let outcome = if !self.refusals.is_empty() {
            Err(self.refusals.clone())
        } else if self.has_telling_guesses() {
            trials::run_best(self, &guesses, request)
        } else {
            self.run_in_each_order(&first, request)
        };
        let mut run = match outcome {
            Ok(run) => run,
            Err(faults) => return (self.with_launch(RunView::default(), &first), faults),
        };
        run.notes.extend(self.notes_on_atomics(&run));
        let Run { plan, finished: Finished { mut view, memory, faults, .. }, arguments, notes } = run;
        view.args = arguments.each.iter().map(|argument| argument.after(&memory)).collect();
        if request.arrays {
            let named = arguments.each.iter().enumerate().map(|(position, it)| (self.parameter_name(position), it));
            view.arrays = named.map(|(name, argument)| argument.as_array(&name[1..], &memory)).collect();
        }
        view.looked_for = self.looked_for();
        let mut diagnostics = Vec::new();
        for machine::Fault { diagnostic, steps, .. } in faults {
            if !steps.is_empty() {
                view.faults.push(FaultMark {
                    code: diagnostic.rule.code.into(),
                    message: diagnostic.message.clone(),
                    steps,
                    launch: None,
                });
            }
            diagnostics.push(diagnostic);
        }
        (self.with_launch(view, &plan), [diagnostics, notes].concat())
    }

    fn with_launch(&self, view: RunView, plan: &Plan) -> RunView {
        let (launch, warp_size) = (self.describe(plan), self.program.warp_size as u32);
        RunView { launch, grid: plan.grid, block: plan.block, warp_size, guessed: self.guessed(), ..view }
    }

    fn looked_for(&self) -> Vec<String> {
        let mut kinds = vec!["bad accesses", "undefined values", "unfinished copies"];
        if self.program.is_host {
            kinds.push("data that is not on the device");
        } else {
            kinds.extend(["races in global and shared memory", "misused barriers and masks"]);
        }
        kinds.push("hangs");
        if !self.expected.buffers.is_empty() {
            kinds.push("wrong results");
        }
        kinds.into_iter().map(String::from).collect()
    }

    fn start(&self, plan: &Plan, request: RunRequest) -> Result<Run, Faults> {
        let Input { module, text, lines, debug_info, watcher, arrays, .. } = *self.input;
        let (wanted, room) = (self.memory.shared_bytes() + u64::from(plan.shared_bytes), self.shared_room());
        if wanted > room {
            let on_chip = self.named_chip().map(|chip| format!(" on `{chip}`")).unwrap_or_default();
            let message = format!("a block has at most {} KiB of shared memory{on_chip}", room >> 10);
            return Err(vec![self.refusal(message).label(format!("would have {wanted} bytes"))]);
        }
        let Plan { grid: sizes, cluster, block, order, relaxes_atomics, max_steps, watch, .. } = *plan;
        let grid = Grid { sizes, cluster, block, warp_size: self.program.warp_size, order };
        loop {
            let mut memory = self.memory.clone();
            if let Some(index) = memory.dynamic_shared {
                let dynamic = &mut memory.allocations[index];
                (dynamic.length, dynamic.bytes) = (plan.shared_bytes as usize, Bytes::default());
            }
            let arguments = match self.bound.clone() {
                Some(bits) => Arguments { bits, each: Vec::new(), passed: Vec::new() },
                None => {
                    let of = self.signature.unwrap_or(self);
                    let mut bound =
                        arguments::bind(of.input.module, &of.sizes, of.function(), &plan.args, arrays, &mut memory)?;
                    // PTX has a byte for an `i1`.
                    let own = self.signature.and_then(|_| self.argument_registers()).unwrap_or_default();
                    for (bits, (scalar, _)) in bound.bits.iter_mut().zip(own) {
                        *bits = scalar.truncated(*bits);
                    }
                    bound
                }
            };
            let (program, span, watched) = (&self.program, self.name_span(), self.watched.borrow().clone());
            let setup = Setup {
                module,
                sizes: &self.sizes,
                text,
                lines,
                debug_info,
                program,
                span,
                arguments: &arguments.bits,
                passed: &arguments.passed,
                grid,
                watched: &watched,
                relaxes_atomics,
                max_steps,
                request,
                watch,
                device: self.device,
                watcher,
            };
            match machine::run(setup, memory) {
                Ok(finished) => {
                    let run = Run { plan: plan.clone(), finished, arguments, notes: Vec::new() };
                    let bytes: usize = run.finished.memory.allocations.iter().map(|it| it.length).sum();
                    self.spent.set(self.spent.get() + trials::cost_of(&run) + bytes as u64 / BYTES_PER_STEP);
                    return Ok(run);
                }
                Err(allocation) => self.watched.borrow_mut().push(allocation),
            }
        }
    }
}
