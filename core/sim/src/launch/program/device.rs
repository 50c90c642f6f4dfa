//! Runs each launch of a program as any other is run, on the memory that the program has by then.

use super::super::{Launcher, Plan, Run};
use super::chip;
use super::record::Record;
use crate::bits::ones;
use crate::bytes::{Bytes, DEFINED};
use crate::compile::Linkage;
use crate::footprint::Touch;
use crate::machine::grid::count;
use crate::machine::{Device, KernelFacts, LaunchCall, Launched, Parameter, STUB};
use crate::memory::{Memory, SharedLayout, Space};
use crate::{Input, rules, shape};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::take;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_base::limits::{DEFAULT_STEPS_PER_WARP, MAX_DEFAULT_STEPS};
use warplens_debug_info::demangled;
use warplens_gpu::WARP_SIZE;
use warplens_llvm::ir::{Attr, AttrValue, FunctionId, GlobalKind, Module, Sizes};
use warplens_protocol::options::Order;
use warplens_protocol::report::program::LaunchRow;
use warplens_protocol::report::run::Ending;
use warplens_protocol::request::RunRequest;

struct Kernel<'a> {
    stub: String,
    facts: Rc<KernelFacts>,
    /// It has the memory only while it runs.
    launcher: Launcher<'a>,
    shared: SharedLayout,
    plan: Plan,
}

pub(super) struct Gpu<'a> {
    input: &'a Input<'a>,
    sizes: Sizes,
    linkage: Linkage,
    request: RunRequest,
    /// By allocation, what the device's variables hold at the start. Empty if the program never resets them.
    first_values: Vec<Bytes>,
    kernels: RefCell<Vec<Kernel<'a>>>,
    record: RefCell<Record>,
}

/// A mangled name has the length of each of its parts before that part, and the part before may end in digits too.
fn kernel_of_stub(module: &Module, stub: &str) -> Option<FunctionId> {
    let (before, after) = stub.split_once(STUB)?;
    let mangled = (1..=before.len()).map_while(|digits| {
        let (start, length) = before.split_at_checked(before.len() - digits)?;
        Some(format!("{start}{}{after}", length.parse::<usize>().ok()?.saturating_sub(STUB.len())))
    });
    mangled.chain(before.is_empty().then(|| after.into())).find_map(|name| {
        match module.globals[module.global_named(&name)?].kind {
            GlobalKind::Function(id) if module.functions[id].is_definition() => Some(id),
            _ => None,
        }
    })
}

impl<'a> Gpu<'a> {
    pub(super) fn new(
        input: &'a Input<'a>,
        sizes: Sizes,
        linkage: Linkage,
        request: RunRequest,
        first_values: Vec<Bytes>,
    ) -> Self {
        let mut record = Record::default();
        record.view.warp_size = WARP_SIZE as u32;
        record.view.orders.push(input.launch.order.unwrap_or(Order::Forward));
        Self { input, sizes, linkage, request, first_values, kernels: RefCell::default(), record: record.into() }
    }

    pub(super) fn take_record(&self) -> Record {
        self.record.take()
    }

    pub(super) fn reached(&self) -> Vec<Span> {
        self.kernels.borrow().iter().flat_map(|kernel| kernel.launcher.reached()).collect()
    }

    fn compile(&self, stub: &str, memory: &mut Memory) -> Option<Kernel<'a>> {
        let (module, id) = (self.input.module, kernel_of_stub(self.input.module, stub)?);
        let (program, compiled) = self.linkage.compile_kernel(self.input, &self.sizes, id, take(memory));
        let mut launcher = Launcher::of_compiled(self.input, Sizes::new(module), id, program, compiled);
        let parameter = |(position, it): (usize, &warplens_llvm::ir::Parameter)| {
            let pointee = match module.attribute(it.attrs, Attr::ByVal) {
                Some(AttrValue::Type(pointee)) => Some(pointee),
                _ => None,
            };
            let bytes = self.sizes.of(pointee.unwrap_or(it.ty)).map_or(0, |size| size.stride());
            Parameter { name: launcher.shown_parameter_name(position), bytes, is_struct: pointee.is_some() }
        };
        let facts = Rc::new(KernelFacts {
            id,
            parameters: launcher.function().parameters.iter().enumerate().map(parameter).collect(),
            shared_bytes: launcher.memory.shared_bytes(),
            most_threads: launcher.limits.most_threads,
            releases: launcher.program.releases(),
        });
        let plan = launcher.any_plan();
        *memory = take(&mut launcher.memory);
        Some(Kernel {
            stub: stub.into(),
            facts,
            launcher,
            shared: memory.replace_shared(SharedLayout::default()),
            plan,
        })
    }

    /// Gives the kernel's registers, and the allocations that hold its structs. Absent if there is no room for those.
    fn bind(&self, kernel: &Kernel, arguments: Vec<Bytes>, memory: &mut Memory) -> Option<(Vec<u64>, Vec<usize>)> {
        let (module, mut registers, mut structs) = (self.input.module, Vec::new(), Vec::new());
        for (position, (parameter, bytes)) in kernel.facts.parameters.iter().zip(arguments).enumerate() {
            let ty = kernel.launcher.function().parameters[position].ty;
            if parameter.is_struct {
                let element = shape::element(module, ty);
                let index =
                    memory.allocate(parameter.name.clone(), Space::Constant, element, parameter.bytes, DEFINED)?;
                memory.allocations[index].bytes = bytes;
                registers.push(memory.allocations[index].base);
                structs.push(index);
                continue;
            }
            for leaf in shape::leaves(module, &self.sizes, ty).unwrap_or_default() {
                let bits = bytes.read(leaf.offset as usize, crate::bits::bytes_of(leaf.scalar)).bits
                    & ones(leaf.scalar.bits());
                registers.push(bits);
                // Bytes have no type, until a kernel shows what they hold.
                if let Some(index) =
                    memory.near(bits).filter(|&it| leaf.is_pointer && memory.allocations[it].ty.is_none())
                    && let Some(element) = kernel.launcher.usages[position].element
                {
                    memory.allocations[index].element = element;
                }
            }
        }
        Some((registers, structs))
    }

    /// A launch may be run several times, each on a copy of the memory. What only the host can reach stays out of that.
    fn run(
        &self,
        kernel: &mut Kernel,
        plan: &Plan,
        request: RunRequest,
        memory: &mut Memory,
    ) -> Result<(Run, Vec<Touch>), Vec<Diagnostic>> {
        let sides = memory.sides.clone().unwrap_or_default();
        let mut kept_back = Vec::new();
        for (index, allocation) in memory.allocations.iter_mut().enumerate() {
            if sides.of(index).is_on_device() {
                allocation.bytes.forget_causes();
            } else {
                kept_back.push((index, take(&mut allocation.bytes)));
            }
        }
        let of_host = memory.bytes_beside_allocations();
        memory.replace_shared(kernel.shared.clone());
        kernel.launcher.memory = take(memory);
        let outcome = kernel.launcher.run_in_each_order(plan, request);
        *memory = take(&mut kernel.launcher.memory);
        let outcome = outcome.map(|mut run| {
            let mut after = take(&mut run.finished.memory);
            let with_changes = |touch: Touch| {
                let [old, new] = [&*memory, &after].map(|it| it.allocations.get(touch.allocation).map(|it| &it.bytes));
                let both = old.zip(new).filter(|_| touch.manner.writes);
                Touch { changed: both.map(|(old, new)| touch.bytes.filtered(|at| old.differs(at, new, at))), ..touch }
            };
            let touches = take(&mut run.finished.footprint).into_touches().map(with_changes).collect();
            after.allocations.iter_mut().for_each(|allocation| allocation.bytes.forget_causes());
            *memory = after;
            (run, touches)
        });
        kept_back.into_iter().for_each(|(index, bytes)| memory.allocations[index].bytes = bytes);
        memory.end_launch(of_host);
        outcome
    }
}

impl Device for Gpu<'_> {
    fn kernel(&self, stub: &str, memory: &mut Memory) -> Option<Rc<KernelFacts>> {
        let mut kernels = self.kernels.borrow_mut();
        if kernels.iter().all(|kernel| kernel.stub != stub) {
            kernels.push(self.compile(stub, memory)?);
        }
        kernels.iter().find(|kernel| kernel.stub == stub).map(|kernel| kernel.facts.clone())
    }

    fn launch(&self, mut call: LaunchCall, memory: &mut Memory) -> Launched {
        let (mut kernels, mut record) = (self.kernels.borrow_mut(), self.record.borrow_mut());
        let mut launched =
            Launched { ending: Ending::Finished, effort: memory.allocations.len() as u64, ..Launched::default() };
        let Some(kernel) = kernels.iter_mut().find(|kernel| kernel.facts.id == call.kernel) else { return launched };
        let name: String = self.input.module.function_name(kernel.launcher.function()).into();
        let cluster = call.cluster.or(kernel.launcher.given.cluster);
        let mut row = LaunchRow {
            source_name: demangled(&name),
            kernel: name,
            grid: call.grid,
            block: call.block,
            cluster,
            shared_bytes: call.shared_bytes,
            line: self.input.lines.line(call.span.start),
            ..LaunchRow::default()
        };
        if let Some((error, why)) = chip::refusal(&kernel.launcher, &call, kernel.facts.shared_bytes) {
            if call.hides_error {
                let found = Diagnostic::new(&rules::BAD_LAUNCH, call.span, format!("this launch was refused: {why}"));
                record.add_refusal(found.help("The kernel did not run. `cudaGetLastError()` would have said so."));
            }
            record.add_row(LaunchRow { refusal: Some(why), ..row });
            return Launched { error, ..launched };
        }

        if self.input.launch.max_steps.is_none() {
            let warps = count(call.grid).saturating_mul(count(call.block).div_ceil(WARP_SIZE as u64));
            launched.added_steps =
                warps.saturating_mul(DEFAULT_STEPS_PER_WARP).min(MAX_DEFAULT_STEPS.saturating_sub(call.max_steps));
        }
        let plan = Plan {
            watch: None,
            grid: call.grid,
            cluster: cluster.unwrap_or([1; 3]),
            block: call.block,
            shared_bytes: call.shared_bytes.min(u32::MAX.into()) as u32,
            max_steps: call.steps_left + launched.added_steps,
            ..kernel.plan.clone()
        };
        let is_traced = self.request.traced_launch.unwrap_or(0) == record.program.launch_count;
        let request = if is_traced { self.request } else { RunRequest::default() };
        let no_room = || Diagnostic::new(&rules::LIMIT, call.span, "the run has no memory left for these arguments");
        let outcome = self.bind(kernel, take(&mut call.arguments), memory).ok_or_else(|| [no_room()].into());
        let outcome = outcome.and_then(|(registers, structs)| {
            kernel.launcher.bound = Some(registers);
            let outcome = self.run(kernel, &plan, request, memory);
            structs.into_iter().for_each(|index| memory.release(index));
            outcome
        });
        match outcome {
            Ok((mut run, touches)) => {
                if run.finished.view.ending == Ending::OutOfSteps
                    && let Some(fault) = run.finished.faults.last_mut()
                {
                    fault.diagnostic.message =
                        format!("the program was not over after {} steps", call.max_steps + launched.added_steps);
                }
                record.add_run(&mut run, call.span, is_traced);
                let view = run.finished.view;
                (row.ending, row.steps) = (view.ending, view.totals.steps);
                let effort = launched.effort + memory.allocations.iter().map(|it| it.length as u64 / 256).sum::<u64>();
                launched = Launched {
                    ending: view.ending,
                    steps: row.steps,
                    printed: view.printed,
                    touches,
                    effort,
                    ..launched
                };
            }
            Err(faults) => {
                record.faults.extend(faults);
                launched.ending = Ending::Faulted;
            }
        }
        record.add_row(row);
        launched
    }

    fn describe_chip(&self, fact: u64) -> u64 {
        chip::describe(self.input.chip, fact)
    }

    fn see_errors(&self) {
        self.record.borrow_mut().unseen_refusals.clear();
    }

    fn reset_variables(&self, memory: &mut Memory) {
        memory
            .allocations
            .iter_mut()
            .zip(&self.first_values)
            .for_each(|(variable, first)| variable.bytes.clone_from(first));
    }

    fn exit(&self, status: i32, call: Option<Span>) {
        self.record.borrow_mut().exit = Some((status, call));
    }
}
