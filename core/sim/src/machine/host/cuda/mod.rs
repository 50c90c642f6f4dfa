//! The host's side of a whole CUDA program: the few functions that our header builds the runtime and the C library on.
//!
//! All take and give scalars, so nothing here depends on the host's ABI. `warplens/primitives.h` declares them. The host
//! is one lane, and a stream is a queue as OpenACC's are.

mod launches;
mod memory;
mod printing;
mod streams;

use crate::code::Register;
use crate::machine::{Machine, Outcome};
use crate::sides::Home;
use alloc::string::String;
pub(crate) use launches::{Device, KernelFacts, LaunchCall, Launched, Parameter};
pub(crate) use streams::{Operation, Work};
use warplens_base::diagnostic::Span;
use warplens_gpu::openacc::NO_QUEUE;
use warplens_protocol::report::run::Ending;

/// In the name of the host's function that launches a kernel, before the kernel's own.
pub(crate) const STUB: &str = "__device_stub__";
/// In place of a queue that is waited for.
const ALL_QUEUES: i64 = -2;

#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Malloc,
    Free,
    Allocate,
    Release,
    Register,
    Describe,
    RefuseSymbol,
    Copy,
    Fill,
    Launch,
    DescribeKernel,
    DescribeChip,
    SeeErrors,
    Wait,
    Forget,
    Reset,
    Clock,
    Write,
    /// With the position of the format.
    Print(usize),
    /// Likewise. A limit may come before it.
    PrintInto(usize),
    Exit,
}

impl Primitive {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "malloc" => Self::Malloc,
            "free" => Self::Free,
            // All forms of `new` and of `delete`.
            _ if name.starts_with("_Znw") || name.starts_with("_Zna") => Self::Malloc,
            _ if name.starts_with("_Zdl") || name.starts_with("_Zda") => Self::Free,
            "printf" => Self::Print(0),
            "fprintf" => Self::Print(1),
            "sprintf" => Self::PrintInto(1),
            "snprintf" => Self::PrintInto(2),
            _ => match name.strip_prefix("__warplens_")? {
                "allocate" => Self::Allocate,
                "release" => Self::Release,
                "register" => Self::Register,
                "describe" => Self::Describe,
                "refuse_symbol" => Self::RefuseSymbol,
                "copy" => Self::Copy,
                "fill" => Self::Fill,
                "launch" => Self::Launch,
                "describe_kernel" => Self::DescribeKernel,
                "describe_chip" => Self::DescribeChip,
                "see_errors" => Self::SeeErrors,
                "wait" => Self::Wait,
                "forget" => Self::Forget,
                "reset" => Self::Reset,
                "clock" => Self::Clock,
                "write" => Self::Write,
                "exit" => Self::Exit,
                _ => return None,
            },
        })
    }
}

impl Machine<'_> {
    pub(crate) fn call_cuda(&mut self, primitive: Primitive, from: &[Register]) -> Outcome<u64> {
        let Some(device) = self.setup.device else { return self.unsupported("this call outside `main`") };
        if !matches!(primitive, Primitive::Print(_) | Primitive::PrintInto(_)) {
            from.iter().try_for_each(|&it| self.need_defined(it, "this call depends on it"))?;
        }
        let given: [u64; 14] = core::array::from_fn(|at| from.get(at).map_or(0, |&it| self.values(it)[0]));
        let [a, b, c, d, e, ..] = given;
        self.progress.has_changed_memory = true;
        match primitive {
            Primitive::Malloc => return self.allocate_for_host(Home::Heap, a, 0),
            Primitive::Free => self.free_for_host(Home::Heap, a, NO_QUEUE)?,
            Primitive::Allocate => return self.allocate_for_host(memory::home_numbered(a), b, c),
            Primitive::Release => self.free_for_host(memory::home_numbered(a), b, c as i64)?,
            Primitive::Register => self.register_host_memory(a, b != 0)?,
            Primitive::Describe => return Ok(self.describe_pointer(a, b)),
            Primitive::RefuseSymbol => return self.no_symbol(),
            Primitive::Copy => self.copy_between_sides(a, b, c, d, e as i64)?,
            Primitive::Fill => self.fill_on_device(a, b as u8, c, d as i64)?,
            Primitive::Launch => return self.launch(device, given),
            Primitive::DescribeKernel => {
                let kernel = self.kernel_of(device, a)?;
                return Ok(if b == 0 { kernel.shared_bytes } else { kernel.most_threads.into() });
            }
            Primitive::DescribeChip => return Ok(device.describe_chip(a)),
            Primitive::SeeErrors => device.see_errors(),
            Primitive::Wait => {
                self.await_streams((a as i64 != ALL_QUEUES).then_some(a as i64), b as i64);
                if b as i64 == NO_QUEUE {
                    self.flush_device_output();
                }
            }
            Primitive::Forget => self.forget_queue(a as i64),
            Primitive::Reset => self.reset_device(device)?,
            Primitive::Clock => return Ok(self.totals.steps),
            Primitive::Write => self.write_out(a, b)?,
            Primitive::Print(format) => return self.print_for_host(from.get(format..).unwrap_or_default()),
            Primitive::PrintInto(format) => {
                return self.print_into(
                    a,
                    if format == 2 { b } else { u64::MAX },
                    from.get(format..).unwrap_or_default(),
                );
            }
            Primitive::Exit => {
                self.report_lost_output();
                device.exit(a as i32, self.own_site().map(|site| self.span_of(site)));
                return Err(Ending::Finished);
            }
        }
        Ok(0)
    }

    /// The innermost of the calls at hand that the user wrote.
    fn own_site(&self) -> Option<u32> {
        let callers = core::iter::successors(self.frame().caller, |&(caller, _)| self.frames[caller].caller);
        let mut sites =
            [self.site].into_iter().chain(callers.map(|(frame, pc)| self.code_of(frame).ops[pc as usize].site));
        let places = &self.setup.debug_info.places;
        sites.find(|&site| {
            places.brief(self.span_of(site)).is_some_and(|place| places.is_own(&place.file))
                && !self.function_name_at(site).contains(STUB)
        })
    }

    fn own_span(&self) -> Span {
        self.span_of(self.own_site().unwrap_or(self.site))
    }

    fn function_name_at(&self, site: u32) -> String {
        let module = self.setup.module;
        let site = self.setup.program.sites.get(site as usize);
        site.map(|site| module.function_name(&module.functions[site.function]).into()).unwrap_or_default()
    }
}
