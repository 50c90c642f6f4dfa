//! Runs compiled code: blocks side by side, their warps in turns, and the lanes of a path all at once.

mod access;
mod async_copies;
mod barrier;
mod bulk_copies;
mod cluster;
mod collective;
mod compute;
mod copies;
mod counts;
mod execute;
pub(super) mod external;
mod faults;
mod frame;
pub(super) mod grid;
mod host;
mod in_use;
mod launch_tables;
mod locate;
mod matrix;
mod mbarrier;
pub(super) mod observe;
mod paths;
mod permute;
mod poison;
mod proxy;
mod races;
mod record;
mod residents;
mod schedule;
mod undefined;
pub(super) mod vary;
mod watchdog;

use super::bits::{Mask, lanes_of};
use super::bytes::Bytes;
use super::code::{Program, Register};
use super::footprint::Footprint;
use super::memory::Memory;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
pub(super) use faults::{Fault, numbered};
use frame::{Frame, Results};
use grid::{Grid, Serial};
pub(super) use host::cuda::{Device, KernelFacts, LaunchCall, Launched, Parameter, Primitive, STUB};
use races::WarpId;
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_debug_info::DebugInfo;
use warplens_llvm::ir::{Module, Sizes};
use warplens_protocol::report::run::{Ending, Progress, RunView, Totals};
use warplens_protocol::request::RunRequest;

/// The error is why the run ends. Its diagnostic has been reported.
type Outcome<T = ()> = Result<T, Ending>;

pub(crate) struct Setup<'a> {
    pub module: &'a Module,
    pub sizes: &'a Sizes,
    pub text: &'a str,
    pub lines: &'a LineIndex<'a>,
    pub debug_info: &'a DebugInfo,
    pub program: &'a Program,
    /// The kernel's name.
    pub span: Span,
    pub arguments: &'a [u64],
    /// The buffers that they point to.
    pub passed: &'a [PassedBuffer],
    pub grid: Grid,
    /// The allocations whose reads are recorded from the start, since they are known to be written.
    pub watched: &'a [usize],
    /// Takes the atomics that Clang made `seq_cst` as relaxed, which they are in CUDA.
    pub relaxes_atomics: bool,
    pub max_steps: u64,
    pub request: RunRequest,
    /// Only for a comparison.
    pub watch: Option<observe::Watch>,
    /// What runs the kernels that a whole program launches.
    pub device: Option<&'a dyn Device>,
    pub watcher: &'a dyn Fn(Progress) -> bool,
}

pub(crate) struct PassedBuffer {
    pub allocation: usize,
    /// Of its parameter.
    pub span: Span,
    /// The allocation on OpenACC's device, if the caller has put it there.
    pub device_copy: Option<usize>,
}

/// Some lanes of one warp, at one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Event {
    block: Serial,
    /// In the trace of its block.
    step: u32,
    /// In its block.
    warp: usize,
    lanes: Mask,
    site: u32,
}

/// Lanes of one warp that are together.
#[derive(Clone, Copy, Default)]
struct Path {
    mask: Mask,
    frame: usize,
    /// The operation that it runs next, or waits in.
    pc: u32,
    /// The step at which it began to wait, if it does.
    waits_since: Option<u32>,
}

#[derive(Default)]
struct Warp {
    /// Each lane that has not exited is on one of these, or at a join of a frame. The last one runs first.
    paths: Vec<Path>,
    /// Callers before those they call.
    frames: Vec<usize>,
    /// By lane. Empty until a frame has a slot.
    stacks: Vec<Bytes>,
    lanes: Mask,
    exited: Mask,
    polls: watchdog::Polls,
    copies: Vec<async_copies::AsyncCopy>,
    products: matrix::WarpProducts,
    in_cluster: cluster::Arrivals,
    /// Lanes that a mask named in vain, which is a fault unless they just exit. With those that ran the operation.
    missing_lanes: Option<(Mask, Event)>,
}

impl Warp {
    fn alive(&self) -> Mask {
        self.lanes & !self.exited
    }
}

/// One that has started.
#[derive(Default)]
struct Block {
    serial: Serial,
    /// Its `blockIdx`.
    index: [u32; 3],
    /// How many its warps have taken.
    steps: u32,
    /// Those that are in use.
    barriers: Vec<barrier::BarrierState>,
    mbarriers: mbarrier::Mbarriers,
    /// Those under way that its threads or its `mbarrier`s can wait for.
    bulk_copies: Vec<bulk_copies::Transfer>,
    /// Empty until one of them starts a `wgmma`.
    warpgroups: Vec<matrix::Warpgroup>,
}

struct Machine<'a> {
    setup: Setup<'a>,
    memory: Memory,
    frames: Vec<Frame>,
    /// For each function, the frames that are free.
    spare_frames: Vec<Vec<usize>>,
    /// A block runs in a slot, which a later one takes over. The blocks of a cluster have neighbouring slots.
    blocks: Vec<Block>,
    /// Of each slot, one after another.
    warps: Vec<Warp>,
    /// Of each cluster's slots.
    clusters: Vec<cluster::ClusterState>,
    residents: residents::Residents,
    in_flight: async_copies::InFlight,
    in_use: in_use::InUse,
    /// Absent if nothing reads through the async proxy.
    unfenced: Option<proxy::Unfenced>,
    /// The program has a `wgmma`.
    starts_products: bool,
    races: races::RaceDetector,
    /// The allocation for which the run must start again.
    unwatched: Option<usize>,
    progress: watchdog::Watchdog,
    turn: schedule::Turn,

    slot: usize,
    /// Among all warps.
    warp: usize,
    path: Path,
    site: u32,
    /// The lanes of the path that take part in the operation at hand.
    mask: Mask,
    /// Of the operation at hand, on their way to a register.
    results: Results,
    /// The bytes of a copy, on their way.
    scratch: Bytes,
    numbers: matrix::Numbers,

    totals: Totals,
    counts: counts::Counts,
    recorder: record::Recorder,
    observed: observe::Observed,
    faults: faults::Faults,
    printed: Vec<u8>,
    /// What kernels have printed since the host last waited, with the first of their launches.
    held_output: Option<(u32, String)>,
    host: host::Runtime,
    /// Only of a kernel in a whole program.
    footprint: Footprint,
}

pub(crate) struct Finished {
    /// But for what was launched, the arguments and the faults.
    pub view: RunView,
    pub memory: Memory,
    pub faults: Vec<Fault>,
    /// By site, how many lanes ran it.
    pub visits: Vec<u64>,
    /// Roughly in operations, of which a step has one or many.
    pub effort: u64,
    /// Empty unless the run was watched.
    pub observed: observe::Observed,
    pub footprint: Footprint,
}

/// The error is an allocation that must be among those watched.
pub(crate) fn run(setup: Setup, mut memory: Memory) -> Result<Finished, usize> {
    launch_tables::fill(&mut memory, &setup.grid);
    let mut machine = Machine {
        frames: Vec::new(),
        spare_frames: vec![Vec::new(); setup.program.functions.len()],
        blocks: Vec::new(),
        warps: Vec::new(),
        clusters: Vec::new(),
        residents: residents::Residents::new(&setup.grid),
        in_flight: async_copies::InFlight::default(),
        in_use: in_use::InUse::default(),
        unfenced: setup.program.reads_through_async_proxy().then(proxy::Unfenced::default),
        starts_products: setup.program.starts_products(),
        races: races::RaceDetector::new(setup.program, setup.grid),
        unwatched: None,
        progress: watchdog::Watchdog::default(),
        turn: schedule::Turn::default(),
        slot: 0,
        warp: 0,
        path: Path::default(),
        site: 0,
        mask: 0,
        results: Results::default(),
        scratch: Bytes::default(),
        numbers: matrix::Numbers::default(),
        totals: Totals::default(),
        counts: counts::Counts::new(setup.program.sites.len()),
        recorder: record::Recorder::default(),
        observed: observe::Observed::default(),
        faults: faults::Faults::default(),
        printed: Vec::new(),
        held_output: None,
        host: host::Runtime::default(),
        footprint: Footprint::default(),
        setup,
        memory,
    };
    machine.setup.watched.iter().for_each(|&allocation| machine.races.watch(allocation));
    machine.map_arguments();
    let ending = machine.run_grid().err().unwrap_or(Ending::Finished);
    if let Some(allocation) = machine.unwatched {
        return Err(allocation);
    }
    if ending == Ending::Finished {
        machine.finish_queues();
    }
    machine.flush_device_output();
    machine.report_races();
    machine.record_end();
    let (branches, accesses) = machine.counted();
    let host = machine.host_view();
    let Machine { totals, recorder, faults, printed, memory, counts, progress, observed, footprint, .. } = machine;
    let record::Recorder { trace, snapshot, .. } = recorder;
    let printed = String::from_utf8_lossy(&printed).into();
    let view = RunView { ending, totals, branches, accesses, printed, trace, snapshot, host, ..RunView::default() };
    Ok(Finished {
        view,
        memory,
        faults: faults.found,
        visits: counts.visits,
        effort: progress.effort,
        observed,
        footprint,
    })
}

impl Machine<'_> {
    fn frame(&self) -> &Frame {
        &self.frames[self.path.frame]
    }

    fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.path.frame]
    }

    fn values(&self, register: Register) -> &[u64] {
        self.frame().values(register)
    }

    fn block(&self) -> &Block {
        &self.blocks[self.slot]
    }

    fn warps_of(&self, slot: usize) -> Range<usize> {
        let count = self.residents.warps_in_block;
        slot * count..(slot + 1) * count
    }

    fn id_of(&self, warp: usize) -> WarpId {
        let count = self.residents.warps_in_block;
        WarpId { slot: warp / count, warp: warp % count }
    }

    fn warp_id(&self) -> WarpId {
        WarpId { slot: self.slot, warp: self.warp - self.warps_of(self.slot).start }
    }

    /// Makes it the warp at hand.
    fn turn_to(&mut self, warp: usize) {
        (self.slot, self.warp) = (self.id_of(warp).slot, warp);
    }

    /// These lanes of the warp at hand, now.
    fn event(&self, lanes: Mask) -> Event {
        let block = self.block();
        Event { block: block.serial, step: block.steps, warp: self.warp_id().warp, lanes, site: self.site }
    }

    /// Their numbers in the block, for a warp's number there.
    fn threads_of(&self, warp: usize, lanes: Mask) -> impl Iterator<Item = usize> + use<> {
        let first = warp * self.setup.grid.warp_size;
        lanes_of(lanes).map(move |lane| first + lane)
    }

    /// Of the block at hand.
    fn exited_threads(&self) -> Vec<usize> {
        let warps = self.warps[self.warps_of(self.slot)].iter().enumerate();
        warps.flat_map(|(index, warp)| self.threads_of(index, warp.exited)).collect()
    }
}
