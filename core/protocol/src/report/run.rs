//! What the simulator did. Its faults are among the report's `view_findings`, under `run/`.

use super::SourcePlace;
use super::host::{HostView, Mapping};
use super::program::ProgramView;
use crate::options::Order;
use crate::request::{Array, Launch};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use serde::{Deserialize, Serialize};

/// A bit for each lane of a warp, with lane 0 in the lowest.
pub type Mask = u64;

/// One run of a kernel, or of a host function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct RunView {
    /// What was run, with nothing left open, so that a form can show it.
    pub launch: Launch,
    /// Decides how lanes are scheduled. It is `AMDGPU` or `SPIR-V` for a kernel that is not for NVIDIA's chips.
    pub chip: String,
    /// In blocks.
    pub grid: [u32; 3],
    /// In threads.
    pub block: [u32; 3],
    /// In lanes.
    pub warp_size: u32,
    /// The parts of the launch that nobody gave, such as `block` or `%n`.
    pub guessed: Vec<String>,
    /// Those that were run. The last is the one that showed a fault, if any did.
    pub orders: Vec<Order>,
    /// The kinds of fault that the run would have reported, in words.
    pub looked_for: Vec<String>,
    /// Where each fault of this run happened.
    pub faults: Vec<FaultMark>,
    /// Each argument as it is after the run.
    pub args: Vec<Datum>,
    /// By position, the arguments that are buffers, if the request asks for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrays: Vec<Option<Array>>,
    /// Why it stopped.
    pub ending: Ending,
    /// Over all blocks.
    pub totals: Totals,
    /// Those with a choice that ran, in the order of the text.
    pub branches: Vec<BranchCount>,
    /// Those of shared and global memory that ran, in the order of the text.
    pub accesses: Vec<AccessCount>,
    /// What `printf` wrote.
    pub printed: String,
    /// Of the block that the request names.
    pub trace: Option<Trace>,
    /// Present if the request asks for a pause.
    pub snapshot: Option<Snapshot>,
    /// Only of a host function.
    pub host: Option<HostView>,
    /// Only of a whole CUDA program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<ProgramView>,
}

impl RunView {
    /// The share of a warp's lanes that an instruction used, from 0 to 1.
    pub fn utilization(&self) -> f64 {
        self.totals.lane_steps as f64 / (self.totals.steps * u64::from(self.warp_size)).max(1) as f64
    }

    /// What the verdict rests on, as sentences.
    pub fn scope(&self) -> Vec<String> {
        let mut sentences = Vec::from([format!("Looked for {}.", self.looked_for.join(", "))]);
        if self.orders != [Order::Forward] {
            let names: Vec<&str> = self.orders.iter().map(|order| order.name()).collect();
            sentences.push(format!("Order of warps and blocks: {}.", names.join(", then ")));
        }
        if !self.guessed.is_empty() {
            sentences.push(format!("Guessed: {}.", self.guessed.join(", ")));
        }
        sentences
    }
}

/// Ties a finding to the steps at which it happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct FaultMark {
    /// Of the finding.
    pub code: String,
    /// Of the finding.
    pub message: String,
    /// The step that the finding points at, and then the others that are involved, such as the earlier access of a race.
    pub steps: Vec<MarkedStep>,
    /// In a whole program, the launch that those are of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launch: Option<u32>,
}

/// Some lanes, at one step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct MarkedStep {
    /// As in [`Trace::block`].
    pub block: u32,
    /// An index into the steps of that block's trace.
    pub step: u32,
    /// Within the block.
    pub warp: u32,
    /// Those that are involved.
    pub lanes: Mask,
    /// Of the instruction.
    pub line: u32,
    /// What they did, as a verb in the past. It may be empty.
    pub did: String,
}

/// What a JSON number cannot hold exactly is text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(untagged)]
pub enum Datum {
    /// An `i1`.
    Bool(bool),
    /// Signed.
    Integer(i64),
    /// Finite.
    Float(f64),
    /// NaN, an infinity, an integer past 53 bits, or a pointer that is no buffer.
    Text(String),
    /// A buffer, a vector or the fields of a struct.
    List(Vec<Datum>),
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// A size or an argument does not fit.
    #[default]
    NotStarted,
    /// Every thread returned. There may still be faults, such as a race.
    Finished,
    /// At a fault that it could not go on from.
    Faulted,
    /// Threads wait for something that will never come, or spin in a loop that changes nothing.
    Hung,
    /// It used up `max_steps`.
    OutOfSteps,
    /// By the watcher.
    Stopped,
    /// As the request asked.
    Paused,
}

/// The counts of a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Totals {
    /// Instructions issued by warps. Phis, debug info and token definitions are none.
    pub steps: u64,
    /// The same, counted once for each active lane.
    pub lane_steps: u64,
    /// The most steps that one block took.
    pub block_steps: u64,
    /// Branches with a choice that warps ran.
    pub branches: u64,
    /// Those that sent a warp's lanes different ways.
    pub divergent_branches: u64,
}

/// How one branch went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct BranchCount {
    /// Of the branch.
    pub line: u32,
    /// Where it was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
    /// How often a warp ran it.
    pub taken: u64,
    /// How often that split the warp's lanes.
    pub divergent: u64,
}

/// What one load, store or atomic cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct AccessCount {
    /// Of the instruction.
    pub line: u32,
    /// Where it was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
    /// `load`, `store` or `atomic`.
    pub kind: String,
    /// `shared` or `global`.
    pub space: String,
    /// How often a warp issued it.
    pub requests: u64,
    /// Passes over the 32 banks of shared memory, or 32-byte sectors of global memory.
    pub transactions: u64,
    /// The fewest that could move the same bytes.
    pub ideal: u64,
    /// The most that one request took.
    pub worst: u32,
}

/// The steps of one thread block, in the order that they ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Trace {
    /// Counted from 0, with x varying fastest.
    pub block: u32,
    /// How many the block has.
    pub threads: u32,
    /// In lanes.
    pub warp_size: u32,
    /// The instructions that the steps refer to.
    pub sites: Vec<Site>,
    /// In the order in which they ran.
    pub steps: Vec<Step>,
    /// In the order that they began.
    #[serde(default)]
    pub waits: Vec<Wait>,
    /// The block ran more steps than are kept.
    pub is_cut: bool,
}

/// Lanes that wait while other warps run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Wait {
    /// Within its block.
    pub warp: u32,
    /// A bit for each lane that is active.
    pub lanes: Mask,
    /// Indices into `Trace::steps`.
    pub steps: Range<u32>,
}

/// An instruction that ran. Names are without sigils.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Site {
    /// Without its sigil.
    pub function: String,
    /// The function demangled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_function: Option<String>,
    /// Its label.
    pub block: String,
    /// False if a lowering made that label up, so that it is not to be shown.
    pub is_block_written: bool,
    /// Of the instruction.
    pub line: u32,
    /// Where it was compiled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourcePlace>,
    /// Its start, on one line. For CUDA, that of its line there.
    pub text: String,
}

/// In each mask, bit 0 is lane 0. A lane that exists and is in none of them is on another path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Step {
    /// An index into `Trace::sites`.
    pub site: u32,
    /// Within its block.
    pub warp: u32,
    /// A bit for each lane that ran the step.
    pub active: Mask,
    /// At a barrier or a warp operation.
    pub waiting: Mask,
    /// A bit for each lane that has returned.
    pub exited: Mask,
}

/// The state just after one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Snapshot {
    /// Into the trace.
    pub step: u32,
    /// The parameters and results of the step's function, in the order of the text, for the step's warp.
    pub values: Vec<LaneValues>,
    /// The arguments' buffers, the global variables, and the traced block's shared memory.
    pub buffers: Vec<Buffer>,
    /// What OpenACC has on the device.
    #[serde(default)]
    pub mapped: Vec<Mapping>,
}

/// One value, in each lane of a warp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct LaneValues {
    /// With its sigil. For CUDA it is the variable's own.
    pub name: String,
    /// What debug info calls it. A stack slot is the address of its variable: `&sum`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// As LLVM IR prints it.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Of its definition.
    pub line: u32,
    /// Absent where the lane has not computed it. A pointer reads as in `%out+12`.
    pub lanes: Vec<Option<String>>,
}

/// Memory as it stands at a snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Buffer {
    /// With its sigil.
    pub name: String,
    /// What the source calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// `global`, `shared` or `constant`, or `device` for a copy that OpenACC made.
    pub space: String,
    /// As a list spells it.
    pub element_type: String,
    /// In elements, however many are shown.
    pub length: u64,
    /// The first ones. Absent where nothing was written yet.
    pub elements: Vec<Option<String>>,
}

/// How far a run is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Progress {
    /// Issued so far.
    pub steps: u64,
    /// At which it will stop.
    pub max_steps: u64,
    /// Those whose threads have all returned.
    pub blocks_done: u64,
    /// In the whole grid.
    pub blocks: u64,
}
