//! What the intrinsics and library functions of a GPU give, and which threads they wait for.

use crate::convergence::uniformity::Spread;
use crate::llvm::chips::other_owner;
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::ir::*;

#[derive(Clone, Copy, Debug)]
pub(super) struct Builtin {
    pub gives: Gives,
    pub gathers: Option<Gathers>,
}

/// From 0 for x. Absent if the first argument says which.
pub(super) type Axis = Option<u8>;

/// Positions are those of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gives {
    /// A function of its arguments, and of the memory that they point to.
    Computed,
    ThreadIndex(Axis),
    GlobalIndex(Axis),
    BlockSize(Axis),
    Lane,
    WarpSize,
    /// An index or a size that the whole block shares.
    Count,
    /// With the words for it, as in "`%x` is …".
    Always(Spread, &'static str),
    /// One value for all the lanes in the mask.
    Agreed {
        mask: Option<usize>,
    },
    /// Another lane's `value`. If the lane is named outright, it is the next argument, and the segments follow.
    Shuffled {
        value: usize,
        is_indexed: bool,
    },
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gathers {
    /// All threads of the block, at this very instruction.
    Block,
    /// All threads of the block, at any barrier of this kind.
    BlockAnywhere,
    /// A barrier for some number of whole warps.
    Warps,
    /// All lanes of the warp, at this very instruction.
    Warp,
    /// The lanes of a mask. Unless it `reads_lanes`, those that have exited do no harm.
    Lanes { mask: Mask, reads_lanes: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mask {
    Argument(usize),
    Written(u32),
}

const LANE_MASK: Gives = Gives::Always(Spread::PerThread, "a mask that depends on the lane");
const FRAGMENT: Gives = Gives::Always(Spread::PerThread, "this lane's part of a matrix");
const WARP_INDEX: Gives = Gives::Always(Spread::PerWarp, "the index of the warp");
const OF_ACTIVE_LANES: Gives = Gives::Always(Spread::PerWarp, "made from the lanes that are active");

impl Builtin {
    pub const UNKNOWN: Self = Self::giving(Gives::Unknown);

    pub const fn giving(gives: Gives) -> Self {
        Self { gives, gathers: None }
    }

    fn gathering(gives: Gives, gathers: Gathers) -> Self {
        Self { gives, gathers: Some(gathers) }
    }

    /// Absent for a function with a body, which speaks for itself.
    pub fn of(module: &Module, global: GlobalId) -> Option<Self> {
        if let Some(intrinsic) = module.globals[global].intrinsic {
            return Some(Self::of_intrinsic(intrinsic));
        }
        let function = module.function(global);
        if function.is_some_and(Function::is_definition) {
            return None;
        }
        Some(match function.is_some_and(|it| module.has_attribute(it.attrs, Attr::NoDivergenceSource)) {
            true => Self::giving(Gives::Computed),
            false => Self::of_library(&module.name(module.globals[global].name)),
        })
    }

    fn of_intrinsic(intrinsic: Intrinsic) -> Self {
        let known = match intrinsic.name.split_once('.') {
            Some(("nvvm", name)) => Self::of_nvvm(name),
            Some(("amdgcn", name)) => Self::of_amdgcn(name),
            _ if other_owner(intrinsic).is_some() => Some(Self::UNKNOWN),
            _ => None,
        };
        let is_pure = !intrinsic.has_side_effects() && !intrinsic.is_convergent();
        known.unwrap_or(match intrinsic.name {
            "threadlocal.address" | "frameaddress" | "returnaddress" | "read_register" => Self::UNKNOWN,
            name if is_pure || name.contains("annotation") => Self::giving(Gives::Computed),
            _ => Self::UNKNOWN,
        })
    }

    fn of_nvvm(name: &str) -> Option<Self> {
        if let Some(register) = name.strip_prefix("read.ptx.sreg.") {
            return Some(Self::giving(special_register(register)));
        }
        let (family, _) = name.split_once('.').unwrap_or((name, ""));
        let has = |part: &str| name.split('.').any(|each| each == part);
        let mask = has("sync").then_some(if family == "redux" { 1 } else { 0 });
        let masked = |gives| {
            let lanes = |at| Gathers::Lanes { mask: Mask::Argument(at), reads_lanes: family == "shfl" };
            Self { gives, gathers: mask.map(lanes) }
        };
        Some(match family {
            "barrier" if has("cta") => {
                let (is_counted, is_aligned) = (has("count"), has("aligned"));
                let spread = if is_counted { Spread::PerWarp } else { Spread::Uniform };
                Self {
                    gives: Gives::Always(spread, "reduced over some warps"),
                    gathers: barrier(is_counted, is_aligned),
                }
            }
            "barrier" => Self { gives: Gives::Unknown, gathers: barrier(true, has("aligned")) },
            "bar" => masked(Gives::Unknown),
            "activemask" => Self::giving(OF_ACTIVE_LANES),
            "elect" => masked(Gives::Always(Spread::PerThread, "true for one lane only")),
            "shfl" if name.ends_with('p') => masked(Gives::Always(Spread::PerThread, "another lane's value")),
            "shfl" => masked(Gives::Shuffled { value: usize::from(has("sync")), is_indexed: has("idx") }),
            "match" if has("any") => masked(Gives::Computed),
            "vote" if mask.is_none() => Self::giving(OF_ACTIVE_LANES),
            "vote" | "redux" | "match" => masked(Gives::Agreed { mask }),
            "mma" | "wmma" | "ldmatrix" | "stmatrix" | "movmatrix" => Self::gathering(FRAGMENT, Gathers::Warp),
            "tcgen05" if ["ld", "st", "wait", "alloc", "dealloc", "relinq"].into_iter().any(has) => {
                Self::gathering(FRAGMENT, Gathers::Warp)
            }
            _ if has("sync") && has("aligned") => Self::gathering(Gives::Unknown, Gathers::Warp),
            _ => return None,
        })
    }

    fn of_amdgcn(name: &str) -> Option<Self> {
        let (stem, last) = name.rsplit_once('.').unwrap_or((name, ""));
        Some(Self::giving(match (name, stem) {
            ("s.barrier" | "s.barrier.signal" | "s.barrier.wait", _) => {
                return Some(Self::gathering(Gives::Unknown, Gathers::Block));
            }
            (_, "workitem.id") => Gives::ThreadIndex(axis(last)),
            (_, "workgroup.id") => Gives::Count,
            (_, "mbcnt") => Gives::Always(Spread::PerThread, "a count of the lanes below this one"),
            ("wave.id", _) => WARP_INDEX,
            ("readfirstlane" | "readlane", _) => Gives::Agreed { mask: None },
            ("ballot" | "icmp" | "fcmp", _) | (_, "wave.reduce") => OF_ACTIVE_LANES,
            ("ps.live" | "live.mask" | "lds.param.load" | "lds.direct.load" | "if.break" | "dead", _) => Gives::Unknown,
            _ if name.starts_with("interp.") => Gives::Unknown,
            _ => return None,
        }))
    }

    /// Of CUDA, HIP and OpenCL.
    fn of_library(name: &str) -> Self {
        Self::giving(match name {
            _ if is_library_barrier(name) => return Self::gathering(Gives::Unknown, Gathers::Block),
            "__ockl_get_local_id" | "_Z12get_local_idj" => Gives::ThreadIndex(None),
            "__ockl_get_global_id" | "_Z13get_global_idj" => Gives::GlobalIndex(None),
            "__ockl_get_local_size" | "_Z14get_local_sizej" => Gives::BlockSize(None),
            "__ockl_get_group_id" | "__ockl_get_num_groups" | "__ockl_get_global_size" => Gives::Count,
            "_Z12get_group_idj" | "_Z14get_num_groupsj" | "_Z15get_global_sizej" | "__nvvm_reflect" => Gives::Count,
            _ if name.starts_with("__nv_") || name.starts_with("__ocml_") => Gives::Computed,
            _ => Gives::Unknown,
        })
    }
}

/// Whether a function of this name, with no body, waits for the whole block.
pub fn is_library_barrier(name: &str) -> bool {
    matches!(name, "_Z7barrierj" | "_Z18work_group_barrierj" | "__syncthreads" | "llvm.cuda.syncthreads")
}

fn axis(name: &str) -> Axis {
    ["x", "y", "z", "w"].into_iter().zip(0..).find(|&(each, _)| each == name).map(|(_, index)| index)
}

/// A barrier that counts its threads and is not aligned asks nothing of any one of them.
pub(super) fn barrier(is_counted: bool, is_aligned: bool) -> Option<Gathers> {
    match (is_counted, is_aligned) {
        (false, true) => Some(Gathers::Block),
        (false, false) => Some(Gathers::BlockAnywhere),
        (true, true) => Some(Gathers::Warps),
        (true, false) => None,
    }
}

/// By its name in PTX, without the `%`.
pub(super) fn special_register(name: &str) -> Gives {
    let (stem, last) = name.split_once('.').unwrap_or((name, ""));
    match stem {
        "tid" if axis(last).is_some() => Gives::ThreadIndex(axis(last)),
        "ntid" if axis(last).is_some() => Gives::BlockSize(axis(last)),
        "laneid" => Gives::Lane,
        "warpsize" => Gives::WarpSize,
        "warpid" => WARP_INDEX,
        "ctaid" | "nctaid" | "clusterid" | "nclusterid" | "nwarpid" | "nsmid" | "gridid" => Gives::Count,
        _ if stem.starts_with("lanemask") => LANE_MASK,
        _ if stem.starts_with("cluster") || stem.starts_with("envreg") || stem.ends_with("smem_size") => Gives::Count,
        _ => Gives::Unknown,
    }
}
