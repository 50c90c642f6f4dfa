//! What a host function calls: a model of OpenACC's runtime, with one device whose memory is apart from the host's, and
//! a stand-in for all other functions that are only declared.

mod arguments;
pub(super) mod cuda;
mod directives;
mod log;
mod operands;
mod queues;
mod table;

use super::{Machine, Outcome};
use crate::bytes::DEFINED;
use crate::code::Register;
use crate::memory::Space;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
pub(super) use table::Present;
use table::Table;
use warplens_gpu::openacc::{DEFAULT_QUEUE, Entry, NO_QUEUE, WaitRoutine, map};
use warplens_protocol::report::host::{Action, HostView, Side};

/// More queues than this are left out of the words for a wait.
const MAX_LISTED_QUEUES: usize = 8;

#[derive(Default)]
pub(crate) struct Runtime {
    table: Table,
    /// But for what is mapped.
    log: HostView,
    /// Those that are under way, the oldest first.
    transfers: Vec<queues::Transfer>,
    /// The same for the streams of CUDA.
    work: Vec<cuda::Work>,
    /// Of the directive at hand.
    queue: i64,
    /// What `acc.set` has made it.
    default_queue: Option<i64>,
}

impl Runtime {
    fn resolve(&self, queue: i64) -> i64 {
        if queue == DEFAULT_QUEUE { self.default_queue.unwrap_or(queue) } else { queue }
    }
}

impl Machine<'_> {
    pub(super) fn call_openacc(&mut self, lane: usize, entry: Entry, from: &[Register]) -> Outcome<u64> {
        from.iter().try_for_each(|&it| self.need_defined(it, "this call of the OpenACC runtime depends on it"))?;
        let given: [u64; 12] = core::array::from_fn(|at| from.get(at).map_or(0, |&it| self.values(it)[lane]));
        self.progress.has_changed_memory = true;
        let action = match entry {
            Entry::Begin => Action::Data,
            Entry::End => Action::EndData,
            Entry::Enter => Action::EnterData,
            Entry::Exit => Action::ExitData,
            Entry::Update => Action::Update,
            Entry::LookUp => return self.look_up(given[3], given[2] & map::IF_PRESENT != 0),
            Entry::Wait => return self.wait_for_queues(lane, given[4], given[5], given[6]).map(|()| 0),
            Entry::Shutdown => {
                self.finish_queues();
                core::mem::take(&mut self.host.table).iter().for_each(|it| self.memory.release(it.allocation));
                self.log(Action::Shutdown, "", "deletes all device copies".into(), Vec::new());
                return Ok(0);
            }
            Entry::SetQueue => {
                self.host.default_queue = Some(given[1] as i64);
                return Ok(0);
            }
            Entry::Init | Entry::SetDeviceNumber | Entry::SetDeviceType => return Ok(0),
        };
        let [_, _, _, count, bases, pointers, sizes, kinds, names, _, descriptors, queue] = given;
        self.host.queue = self.host.resolve(queue as i64);
        let arrays = operands::Arrays { bases, pointers, sizes, kinds, names, descriptors };
        for position in 0..count {
            let position = if matches!(entry, Entry::End | Entry::Exit) { count - 1 - position } else { position };
            let operand = self.operand(lane, &arrays, position)?;
            let effect = self.apply(lane, action, &operand)?;
            self.log(action, &operand.name, effect + &on_queue(queue), Vec::new());
        }
        Ok(0)
    }

    fn look_up(&mut self, host: u64, if_present: bool) -> Outcome<u64> {
        let (address, name, effect) = match self.host.table.holding(host) {
            Some(present) => (self.device_address_in(present, host), present.name.clone(), "is present"),
            None if host == 0 => (0, self.shown(host), "is left as it is"),
            None if if_present => (host, self.shown(host), "is not present, which if_present allows"),
            None => return self.absent(Action::UseDevice, &self.shown(host), host),
        };
        self.log(Action::UseDevice, &name, effect.into(), [self.address(None, address)].into());
        Ok(address)
    }

    fn wait_for_queues(&mut self, lane: usize, count: u64, list: u64, queue: u64) -> Outcome {
        let awaited = (0..count).map(|index| Ok(self.word(lane, list.wrapping_add(8 * index), 8)? as i64));
        let awaited = awaited.collect::<Outcome<Vec<i64>>>()?;
        self.await_queues((count > 0).then_some(&awaited), queue as i64);
        let listed = awaited.iter().take(MAX_LISTED_QUEUES).map(i64::to_string).collect::<Vec<_>>().join(", ");
        let effect = match count {
            0 => "for all queues".into(),
            1 => format!("for queue {listed}"),
            _ => format!("for queues {listed}{}", if awaited.len() > MAX_LISTED_QUEUES { ", …" } else { "" }),
        };
        self.log(Action::Wait, "", effect + &on_queue(queue), Vec::new());
        Ok(())
    }

    pub(super) fn call_wait_routine(&mut self, WaitRoutine { names_queue, is_async }: WaitRoutine, queues: [i64; 2]) {
        let waiter = if is_async { queues[usize::from(names_queue)] } else { NO_QUEUE };
        self.await_queues(names_queue.then_some(&queues[..1]), waiter);
        let effect = if names_queue { format!("for queue {}", queues[0]) } else { "for all queues".into() };
        self.log(Action::Wait, "", effect + &on_queue(waiter as u64), Vec::new());
    }

    /// Nothing is known of what it does. It may write through its pointers, so what they lead to counts as written.
    pub(super) fn call_unknown(&mut self, lane: usize, from: &[Register]) -> Outcome {
        let (module, Some(call)) = (self.setup.module, self.instruction_at(self.site)) else { return Ok(()) };
        let name = module.callee(call).map(|it| module.written_global(module.globals[it].name)).unwrap_or_default();
        let mut addresses = Vec::new();
        self.progress.has_changed_memory = true;
        for ((position, argument), &register) in (0..).zip(call.arguments()).zip(from) {
            if !module.types.is_pointer(argument.ty) {
                continue;
            }
            self.need_defined(register, "this call is given it as an address")?;
            let bits = self.values(register)[lane];
            let address = self.address(Some(position), bits);
            if address.side == Side::Deleted {
                self.deleted_address(&name, &address.pointer);
            }
            addresses.push(address);
            self.check_host_bytes(bits..bits.saturating_add(1), false, "passed on")?;
            self.escape(lane, bits)?;
        }
        let effect = if call.ty == warplens_llvm::ir::TypeId::VOID { "" } else { "is taken to give 0" };
        self.log(Action::Call, &name, effect.into(), addresses);
        Ok(())
    }

    fn escape(&mut self, lane: usize, address: u64) -> Outcome {
        let Some(region) = self.region_near(self.path.frame, address).filter(|it| it.space != Space::Constant) else {
            return Ok(());
        };
        let host = match region.space {
            Space::Device => self.host.table.with_copy(region.index).map_or(0..0, |it| it.start..it.end()),
            _ => region.base..region.base + region.length,
        };
        if region.space == Space::Device {
            self.check_host_bytes(host.clone(), true, "passed on the device copy of")?;
        }
        let mut touched = 0;
        for present in self.host.table.overlapping_mut(host) {
            present.has_escaped = true;
            touched += 1;
        }
        let bytes = self.bytes_at(region.location(region.base), lane);
        bytes.mark(region.start..region.start + region.length as usize, DEFINED);
        self.spend(touched + region.length / 64)
    }
}

fn on_queue(queue: u64) -> String {
    match queue as i64 {
        NO_QUEUE => String::new(),
        DEFAULT_QUEUE => ", on the default queue".into(),
        number => format!(", on queue {number}"),
    }
}
