//! What functions are compiled to: flat operations on registers that hold one scalar for each lane of a warp.
//!
//! A vector or an aggregate takes one register for each scalar in it, so one instruction may be many operations.

use super::bytes::Word;
use super::lane_patterns::Pattern;
use super::library::{Pure, Scalar};
use super::machine::Primitive;
use super::memory::Space;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_flow::cfg::CycleId;
use warplens_gpu::openacc::{Entry, WaitRoutine};
use warplens_gpu::{BarrierReduction, Mbarrier, Product, Scope, Semantics, ShuffleMode, StoredMatrix, VoteMode};
use warplens_llvm::ir::{
    BinaryOp, BlockId, CastOp, Flags, FloatPredicate, FunctionId, InstId, IntPredicate, RmwOp, Value,
};

pub(crate) type Register = u32;
/// Holds 0 in every function.
pub(crate) const ZERO: Register = 0;
/// Where the lanes that have returned from a call reconverge.
pub(crate) const RETURN: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Program {
    /// The kernel comes first.
    pub functions: Vec<Code>,
    pub sites: Vec<Site>,
    /// It is a host function, and may call OpenACC and other libraries.
    pub is_host: bool,
    /// It is the host's side of a whole CUDA program.
    pub is_main: bool,
    pub warp_size: usize,
    /// A warp has one program counter, as on AMDGPU and before sm_70.
    pub is_lockstep: bool,
}

impl Program {
    /// Each with the index of its function.
    pub(crate) fn ops(&self) -> impl Iterator<Item = (usize, &Op)> {
        self.functions.iter().enumerate().flat_map(|(index, code)| code.ops.iter().map(move |op| (index, op)))
    }

    pub(crate) fn has(&self, is_wanted: impl Fn(&Kind) -> bool) -> bool {
        self.ops().any(|(_, op)| is_wanted(&op.kind))
    }

    pub(crate) fn reads(&self, wanted: Special) -> bool {
        self.has(|kind| matches!(*kind, Kind::Special { register, .. } if register == wanted))
    }

    /// Whether a thread can learn, without a race, how far another has got.
    pub(crate) fn observes(&self) -> bool {
        self.has(|kind| match kind {
            Kind::Load { access, .. } => !matches!(access.strength, Strength::Weak | Strength::Volatile),
            Kind::Atomic { access, .. } => access.is_result_used,
            _ => false,
        })
    }

    /// Whether a thread can hand what it has written to one that sees a flag.
    pub(crate) fn releases(&self) -> bool {
        self.has(|kind| match kind {
            Kind::Fence(semantics) => semantics.releases && semantics.scope >= Scope::Device,
            Kind::Store { access, .. } | Kind::Atomic { access, .. } => {
                matches!(access.strength, Strength::Atomic(semantics) if semantics.releases && semantics.scope >= Scope::Device)
            }
            _ => false,
        })
    }

    pub(crate) fn reaches_other_blocks(&self) -> bool {
        self.has(|kind| matches!(kind, Kind::MapToRank { .. }))
    }

    pub(crate) fn starts_products(&self) -> bool {
        self.has(|kind| matches!(kind, Kind::StartProduct(_)))
    }

    /// Whether a `wgmma` or a bulk copy may read shared memory.
    pub(crate) fn reads_through_async_proxy(&self) -> bool {
        self.starts_products()
            || self.has(|kind| matches!(kind, Kind::StartBulkCopy(copy) if copy.from.space == Some(Space::Shared)))
    }

    /// Whether one order of turns can hide a fault that another shows. With barriers alone, any order shows each race.
    pub(crate) fn depends_on_order(&self) -> bool {
        let goes_ahead =
            |kind: &Kind| matches!(kind, Kind::Mbarrier { .. } | Kind::Barrier(Barrier { count: Some(_), .. }));
        !self.is_host && (self.observes() || self.reaches_other_blocks() || self.has(goes_ahead))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub function: FunctionId,
    pub block: BlockId,
    pub inst: InstId,
    /// The innermost that holds it.
    pub cycle: Option<CycleId>,
}

#[derive(Default)]
pub(crate) struct Code {
    pub ops: Vec<Op>,
    pub edges: Vec<Edge>,
    pub registers: u32,
    pub constants: Vec<(Register, Word)>,
    /// They take the registers after [`ZERO`].
    pub parameter_registers: u32,
    /// How many registers its result takes.
    pub results: u32,
    /// The first register of each parameter and result.
    pub first_registers: HashMap<Value, Register>,
    /// Then the operations are in an order where running the earliest lanes first keeps the tokens' promises.
    pub has_tokens: bool,
}

pub(crate) struct Op {
    pub kind: Kind,
    pub site: u32,
    /// Only the lanes where this register is set take part.
    pub guard: Option<Register>,
    /// It is the last of its instruction.
    pub ends_site: bool,
    /// And that counts as a step, which a part of lifted PTX does not.
    pub is_step: bool,
}

#[derive(Default)]
pub(crate) struct Edge {
    pub target: u32,
    /// For the phis, as destination and source, in an order that overwrites no source.
    pub moves: Vec<(Register, Register)>,
}

/// One scalar of a value.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub scalar: Scalar,
    /// In bytes, where the value is in memory.
    pub offset: u32,
    pub is_pointer: bool,
}

pub(crate) enum Kind {
    Compute {
        function: Function,
        to: Register,
        from: [Register; 4],
        /// Present if the result can be poison, with the flags of its instruction.
        promises: Option<Flags>,
    },
    Copy {
        to: Register,
        from: Register,
    },
    Select {
        to: Register,
        condition: Register,
        from: [Register; 2],
    },
    Special {
        to: Register,
        register: Special,
    },
    Alloca {
        to: Register,
        count: Register,
        stride: u64,
    },
    Load {
        to: Register,
        access: Access,
    },
    Store {
        from: Box<[Register]>,
        access: Access,
    },
    /// With the old value in `to`, and after it whether a comparison held.
    Atomic {
        update: Update,
        to: Register,
        from: [Register; 2],
        access: Access,
    },
    CopyBytes {
        to: Pointer,
        from: Pointer,
        length: Register,
    },
    FillBytes {
        to: Pointer,
        byte: Register,
        length: Register,
    },
    /// `cp.async`: writes `size` bytes, of which the first `length` are read and the rest are zeros.
    StartCopy {
        to: Pointer,
        from: Pointer,
        size: Register,
        length: Register,
    },
    CommitCopies,
    /// With how many of the latest groups may stay under way.
    AwaitCopies(Option<Register>),
    StartBulkCopy(Box<BulkCopy>),
    CommitBulkCopies,
    AwaitBulkCopies {
        pending_groups: Register,
        only_for_reads: bool,
    },
    /// The barrier names its operands by their positions.
    Mbarrier {
        barrier: Mbarrier,
        operands: Box<[Register]>,
        to: Option<Register>,
    },
    MapToRank {
        to: Register,
        address: Register,
        rank: Register,
    },
    RankOfAddress {
        to: Register,
        address: Register,
    },
    ArriveInCluster {
        is_relaxed: bool,
    },
    WaitForCluster,
    /// The first half of AMDGPU's barrier in two steps. The second is that of the cluster, which must be one block.
    SignalBarrier,
    IsIn {
        to: Register,
        address: Register,
        space: Space,
    },
    Fence(Semantics),
    FenceAsyncProxy,
    Assume(Register),
    External {
        function: External,
        to: Register,
        from: Box<[Register]>,
    },
    /// Waits for the lanes that may come here, and splits them by the instance of the token that they hold.
    Converge(Register),
    /// Gives the lanes that are here. That also serves as a token: two lanes hold the same instance just if it is equal.
    ActiveMask(Register),
    Collective(Collective),
    Permute(Permute),
    Barrier(Barrier),
    /// Waits until all lanes of the warp are here.
    WholeWarp,
    /// Orders the accesses of the lanes that are here, as `bar.warp.sync` does.
    OrderLanes,
    Rearrange(Box<Rearrange>),
    /// Gives the address of each lane's first element. The stride is in elements.
    FragmentAddress {
        to: Register,
        address: Register,
        stride: Register,
        matrix: StoredMatrix,
    },
    Multiply(Box<Multiply>),
    FenceProducts,
    StartProduct(Box<AsyncProduct>),
    CommitProducts,
    /// With how many of the latest groups may stay under way.
    AwaitProducts(Register),
    Jump(u32),
    /// Each with the edges that it may take, and where the lanes reconverge if there are no tokens.
    Branch {
        condition: Register,
        edges: [u32; 2],
        join: Option<u32>,
        leaves_loop: bool,
    },
    Switch {
        value: Register,
        cases: Box<[(u64, u32)]>,
        default: u32,
        join: Option<u32>,
        leaves_loop: bool,
    },
    /// `callee` holds an address.
    Call {
        callee: Register,
        from: Box<[Register]>,
        to: Register,
        results: u32,
    },
    Return(Box<[Register]>),
    Exit,
    Trap,
    Unreachable,
    /// The access that follows has a generic address for one in shared memory, or the other way round.
    Unconverted {
        is_generic: bool,
    },
    /// With its name, to follow "cannot run".
    Unsupported(String),
    Nothing,
}

/// Of the same lane's operands alone. Widths are in bits.
#[derive(Clone, Copy)]
pub(crate) enum Function {
    Int(BinaryOp, u32),
    Float(BinaryOp, Scalar),
    CompareInts(IntPredicate, u32),
    CompareFloats(FloatPredicate, Scalar),
    Convert(CastOp, Scalar, Scalar),
    /// A pointer, plus a signed index times a stride. The operands are those three.
    Offset {
        index_width: u32,
        width: u32,
    },
    /// The first operand, with `width` bits of the second one put in.
    Insert {
        from_bit: u32,
        to_bit: u32,
        width: u32,
    },
    Overflows {
        op: BinaryOp,
        is_signed: bool,
        width: u32,
    },
    /// One half of the result for integers of 65 to 128 bits, which take two registers each.
    Wide {
        op: BinaryOp,
        width: u32,
        is_high: bool,
    },
    CompareWide(IntPredicate, u32),
    /// The operand, taken as defined.
    Freeze,
    /// A denormal float becomes zero.
    Flush {
        scalar: Scalar,
        keeps_sign: bool,
    },
    Library(Pure),
}

/// An address, with what the code promises of it.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub register: Register,
    pub align: u64,
    /// Absent for a generic one.
    pub space: Option<Space>,
}

impl Pointer {
    pub(crate) fn generic(register: Register) -> Self {
        Self { register, align: 1, space: None }
    }
}

#[derive(Clone)]
pub(crate) struct Access {
    pub pointer: Pointer,
    pub leaves: Rc<[Leaf]>,
    pub bytes: u32,
    pub strength: Strength,
    /// One of Clang's atomics whose result is unused acquires nothing, as with PTX's `red`.
    pub is_result_used: bool,
    /// Of a store, what it may leave undefined in global memory.
    pub padding: Padding,
}

/// An optimizer copies a struct as integers, with its padding and the spare bits of its bit fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Padding {
    /// What is stored was computed.
    None,
    /// It is an integer as it was loaded.
    SomeBits,
    /// And it has no `!tbaa` in a module where data has one.
    AllBits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strength {
    Weak,
    Volatile,
    /// A volatile load that decides a branch, or any load whose value a compare-and-swap expects.
    Tested,
    /// A volatile load that decides when a loop ends.
    Polled,
    Atomic(Semantics),
}

#[derive(Clone, Copy)]
pub(crate) enum Update {
    Modify(RmwOp),
    CompareAndSwap { acquires_on_failure: bool },
}

/// With the axis, where there is one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Cluster(usize),
    ClusterCount(usize),
    BlockInCluster(usize),
    ClusterSize(usize),
    Rank,
    BlocksInCluster,
    Lane,
    Warp,
    /// The lanes whose number compares so with this one's.
    LaneMask(IntPredicate),
    Clock,
    DynamicSharedBytes,
    /// How many axes the launch uses.
    Dimensions,
}

#[derive(Clone, Copy)]
pub(crate) enum External {
    Print,
    FailAssertion,
    Allocate,
    Free,
    OpenAcc(Entry),
    AwaitQueues(WaitRoutine),
    Cuda(Primitive),
    /// Any other that a host function calls. It has a register for each argument.
    Unknown,
}

/// An operation of several lanes of a warp.
#[derive(Clone, Copy)]
pub(crate) struct Collective {
    pub exchange: Exchange,
    /// The mask of a `.sync` form.
    pub members: Option<Register>,
    pub from: [Register; 3],
    /// For the result and for a predicate.
    pub to: [Option<Register>; 2],
    /// Its value comes from a flag, so the lanes learn what those that read the flag have acquired.
    pub shares_flag: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exchange {
    Sync,
    Shuffle(ShuffleMode),
    Vote(VoteMode),
    MatchAny,
    MatchAll,
    Reduce(RmwOp, Scalar),
    Elect,
}

#[derive(Clone, Copy)]
pub(crate) struct Barrier {
    pub number: Register,
    /// How many threads it waits for, if not the whole block.
    pub count: Option<Register>,
    /// All threads must come to the same instruction, as for `__syncthreads`.
    pub is_aligned: bool,
    pub waits: bool,
    /// With the predicate and the result.
    pub reduction: Option<(BarrierReduction, Register, Register)>,
}

/// `cp.async.bulk` and `cp.reduce.async.bulk`
pub(crate) struct BulkCopy {
    pub to: Pointer,
    pub from: Pointer,
    pub size: Register,
    /// The `mbarrier` that counts its bytes. Without one, it belongs to its thread's next group.
    pub barrier: Option<Register>,
    pub reduction: Option<(RmwOp, Scalar)>,
}

/// Each lane of a wave takes the value of another. It does not wait for any.
#[derive(Clone, Copy)]
pub(crate) struct Permute {
    pub pattern: Pattern,
    pub to: Register,
    pub value: Register,
    /// What the pattern makes of it says which lane is read.
    pub selector: Register,
    /// What a lane takes if that one is not active. Without it, that is undefined.
    pub fallback: Option<Register>,
}

/// Moves the halves of registers of 32 bits among the lanes of a warp.
pub(crate) struct Rearrange {
    pub to: Vec<Register>,
    pub from: Vec<Register>,
    /// For each half of `to`, by register and then by lane, the half of `from` that it gets, counted in the same way.
    pub sources: Vec<u16>,
}

/// `mma`, with the registers of each fragment.
pub(crate) struct Multiply {
    pub product: Product,
    pub a: Vec<Register>,
    pub b: Vec<Register>,
    pub c: Vec<Register>,
    pub d: Vec<Register>,
}

/// One warp's part of a `wgmma.mma_async`.
pub(crate) struct AsyncProduct {
    pub product: Product,
    /// A and B, each with whether it is negated.
    pub factors: [(Factor, bool); 2],
    pub c: Vec<Register>,
    pub d: Vec<Register>,
    /// Whether C counts.
    pub adds: Register,
    /// The load by which each lane reads 16 bytes of a factor, into two registers from `chunk` on.
    pub access: Access,
    pub chunk: Register,
}

pub(crate) enum Factor {
    Registers(Vec<Register>),
    Shared { descriptor: Register, is_transposed: bool },
}

impl Factor {
    pub(crate) fn descriptor(&self) -> Option<Register> {
        if let Self::Shared { descriptor, .. } = *self { Some(descriptor) } else { None }
    }
}
