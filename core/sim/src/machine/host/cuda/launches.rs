//! Hands a launch, with all memory, to the device, and takes the memory back.

use super::{Operation, STUB};
use crate::bytes::Bytes;
use crate::footprint::Touch;
use crate::machine::counts::AccessKind;
use crate::machine::frame::Taint;
use crate::machine::{Machine, Outcome};
use crate::memory::{Memory, function_at};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Span, shortened};
use warplens_llvm::ir::FunctionId;
use warplens_protocol::report::run::Ending;

/// What runs the kernels of a whole program, and keeps its record.
pub(crate) trait Device {
    /// By the name of its stub. The first time, it is compiled into this memory.
    fn kernel(&self, stub: &str, memory: &mut Memory) -> Option<Rc<KernelFacts>>;
    fn launch(&self, call: LaunchCall, memory: &mut Memory) -> Launched;
    /// By the header's `ChipFact`.
    fn describe_chip(&self, fact: u64) -> u64;
    /// The program has asked for the last error, so it knows of the launches that were refused.
    fn see_errors(&self);
    /// Gives the device's variables their first values again.
    fn reset_variables(&self, memory: &mut Memory);
    /// With the call of `exit`, unless `main` has returned.
    fn exit(&self, status: i32, call: Option<Span>);
}

pub(crate) struct KernelFacts {
    pub id: FunctionId,
    pub parameters: Vec<Parameter>,
    /// Without what is dynamic.
    pub shared_bytes: u64,
    pub most_threads: u32,
    /// As in [`Operation::Kernel`].
    pub releases: bool,
}

pub(crate) struct Parameter {
    pub name: String,
    pub bytes: u64,
    /// The kernel gets its address.
    pub is_struct: bool,
}

pub(crate) struct LaunchCall {
    pub kernel: FunctionId,
    pub span: Span,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// Absent if the launch leaves it to the kernel.
    pub cluster: Option<[u32; 3]>,
    pub shared_bytes: u64,
    /// What `cudaFuncSetAttribute` has allowed of those, if anything.
    pub allowed_shared_bytes: Option<u64>,
    pub arguments: Vec<Bytes>,
    /// It was written with `<<<…>>>`, which gives no result.
    pub hides_error: bool,
    pub steps_left: u64,
    pub max_steps: u64,
}

#[derive(Default)]
pub(crate) struct Launched {
    /// A `cudaError_t`, if the launch was refused.
    pub error: u64,
    pub ending: Ending,
    pub steps: u64,
    /// What its warps add to the program's limit.
    pub added_steps: u64,
    pub effort: u64,
    pub printed: String,
    pub touches: Vec<Touch>,
}

impl Machine<'_> {
    pub(super) fn kernel_of(&mut self, device: &dyn Device, stub: u64) -> Outcome<Rc<KernelFacts>> {
        let code = function_at(stub).and_then(|index| self.setup.program.functions.get(index));
        let name = code.and_then(|code| code.ops.first()).map(|op| self.function_name_at(op.site)).unwrap_or_default();
        match device.kernel(&name, &mut self.memory) {
            Some(kernel) => Ok(kernel),
            None if name.contains(STUB) => self.unsupported("this kernel, which the device's side does not have"),
            None => self.undefined("a launch of something that is no kernel"),
        }
    }

    /// The numbers are the arguments of `__warplens_launch`.
    pub(super) fn launch(&mut self, device: &dyn Device, given: [u64; 14]) -> Outcome<u64> {
        let [stub, list, shared_bytes, allowed, queue, ..] = given;
        let [grid, block, cluster] = [5, 8, 11].map(|first| [0, 1, 2].map(|axis| given[first + axis] as u32));
        let (kernel, site) = (self.kernel_of(device, stub)?, self.own_site().unwrap_or(self.site));
        let arguments =
            (0..).zip(&kernel.parameters).map(|(position, it)| self.argument(list.wrapping_add(8 * position), it));
        let arguments = arguments.collect::<Outcome<_>>()?;
        let caller =
            self.frame().caller.map(|(frame, pc)| self.function_name_at(self.code_of(frame).ops[pc as usize].site));
        self.name_host_slots();
        let call = LaunchCall {
            kernel: kernel.id,
            span: self.span_of(site),
            grid,
            block,
            cluster: (cluster != [0; 3]).then_some(cluster),
            shared_bytes,
            allowed_shared_bytes: (allowed != u64::MAX).then_some(allowed),
            arguments,
            hides_error: caller.is_some_and(|name| name.contains(STUB)),
            steps_left: self.setup.max_steps.saturating_sub(self.totals.steps),
            max_steps: self.setup.max_steps,
        };
        let launched = device.launch(call, &mut self.memory);
        self.totals.steps += launched.steps;
        self.setup.max_steps += launched.added_steps;
        self.hold_device_output(site, &launched.printed);
        if launched.ending != Ending::Finished {
            return Err(launched.ending);
        }
        self.issue(Operation::Kernel { releases: kernel.releases }, queue as i64, launched.touches)?;
        self.spend(launched.effort).map(|()| launched.error)
    }

    /// `entry` holds its address.
    fn argument(&mut self, entry: u64, parameter: &Parameter) -> Outcome<Bytes> {
        let entry = self.locate_on_host(entry, 8, AccessKind::Load)?;
        let address = self.bytes_at(entry, 0).read(entry.at, 8).bits;
        let (source, mut bytes) = (self.locate_on_host(address, parameter.bytes, AccessKind::Load)?, Bytes::default());
        bytes.take_from(self.bytes_at(source, 0), source.at..source.at + parameter.bytes as usize);
        let first = bytes.read(0, bytes.data.len().min(1));
        if !parameter.is_struct && first.undefined != 0 {
            let how = format!("it is given to the kernel as `{}`", shortened(&parameter.name));
            self.site = self.own_site().unwrap_or(self.site);
            self.use_of_undefined(Taint { lanes: 1, origin: first.origin }, &how);
            return Err(Ending::Faulted);
        }
        bytes.forget_causes();
        Ok(bytes)
    }

    /// So that a kernel's fault can name a variable of the host.
    fn name_host_slots(&mut self) {
        let slots = self.warps[self.warp].frames.iter().flat_map(|&frame| &self.frames[frame].slots);
        let named =
            slots.map(|slot| (slot.address, self.name_of(crate::memory::Space::Local, slot.site as usize))).collect();
        self.memory.sides.get_or_insert_default().host_slots = named;
    }
}
