//! The intrinsics of NVPTX, and the few of AMDGPU that mean the same.

use super::{Compiled, Compiler};
use crate::llvm::ir::{BinaryOp, ConstantKind, GlobalKind, Instruction, IntPredicate, RmwOp, Value};
use crate::report::run::WARP_SIZE;
use crate::sim::code::*;
use crate::sim::memory::Space;
use alloc::vec::Vec;

/// What a special register holds.
pub(super) enum Reading {
    Varies(Special),
    Fixed(u64),
}

/// By its name in PTX, without the `%`. Each block is a cluster of its own, on the only multiprocessor.
pub(super) fn special_register(name: &str) -> Option<Reading> {
    let (stem, last) = name.rsplit_once(['.', '_']).unwrap_or((name, ""));
    let axis = ["x", "y", "z"].iter().position(|&axis| axis == last);
    Some(Reading::Varies(match (stem, axis) {
        ("tid", Some(axis)) => Special::Thread(axis),
        ("ntid", Some(axis)) => Special::BlockSize(axis),
        ("ctaid" | "clusterid", Some(axis)) => Special::Block(axis),
        ("nctaid" | "nclusterid", Some(axis)) => Special::GridSize(axis),
        ("laneid", _) => Special::Lane,
        ("warpid", _) => Special::Warp,
        ("lanemask", _) if last == "eq" => Special::LaneMask(IntPredicate::Eq),
        ("lanemask", _) => Special::LaneMask(IntPredicate::from_keyword(&["u", last].concat())?),
        ("clock" | "clock64" | "globaltimer", _) => Special::Clock,
        ("dynamic_smem", _) => Special::DynamicSharedBytes,
        ("warpsize" | "WARP", _) => return Some(Reading::Fixed(WARP_SIZE as u64)),
        ("nwarpid", _) => return Some(Reading::Fixed(64)),
        ("nsmid" | "gridid" | "cluster.nctaid" | "cluster_nctaid", _) => return Some(Reading::Fixed(1)),
        ("cluster", _) => return Some(Reading::Fixed((last == "nctarank").into())),
        ("smid" | "tid" | "ntid" | "ctaid" | "nctaid" | "cluster.ctaid" | "cluster_ctaid", _) => {
            return Some(Reading::Fixed(0));
        }
        _ => return None,
    }))
}

/// By the words of an intrinsic's or a PTX instruction's name.
pub(super) fn exchange(words: &[&str]) -> Option<Exchange> {
    let mode = words.iter().skip(1).copied().find(|&word| word != "sync").unwrap_or_default();
    Some(match (*words.first()?, mode) {
        ("bar", "warp") => Exchange::Sync,
        ("shfl", "idx") => Exchange::ShuffleIndex,
        ("shfl", "up") => Exchange::ShuffleUp,
        ("shfl", "down") => Exchange::ShuffleDown,
        ("shfl", "bfly") => Exchange::ShuffleButterfly,
        ("vote", "all") => Exchange::All,
        ("vote", "any") => Exchange::Any,
        ("vote", "uni") => Exchange::Uniform,
        ("vote", "ballot") => Exchange::Ballot,
        ("match", "any") => Exchange::MatchAny,
        ("match", "all") => Exchange::MatchAll,
        ("elect", _) => Exchange::Elect,
        ("redux", "fmax") if words.contains(&"NaN") => Exchange::Reduce(RmwOp::FMaximum),
        ("redux", "fmin") if words.contains(&"NaN") => Exchange::Reduce(RmwOp::FMinimum),
        ("redux", "max") if words.contains(&"u32") => Exchange::Reduce(RmwOp::UMax),
        ("redux", "min") if words.contains(&"u32") => Exchange::Reduce(RmwOp::UMin),
        ("redux", _) => Exchange::Reduce(RmwOp::from_keyword(mode)?),
        _ => return None,
    })
}

impl Compiler<'_> {
    /// Says whether it knows the name, which is without `llvm.`.
    pub(super) fn gpu_intrinsic(
        &mut self,
        name: &str,
        inst: &Instruction,
        to: Register,
        is_heeded: bool,
    ) -> Compiled<bool> {
        let name = match name.split_once('.') {
            Some(("nvvm", name)) => name,
            Some(("amdgcn", name)) => return self.amdgpu_intrinsic(name, inst, to),
            _ => return Ok(false),
        };
        if let Some(reading) = name.strip_prefix("read.ptx.sreg.").and_then(special_register) {
            return self.read_special(reading, inst, to);
        }
        let (words, arguments): (Vec<&str>, _) = (name.split('.').collect(), inst.arguments());
        let [a, b, c, d] = self.leading(arguments)?;
        if let Some(exchange) = exchange(&words) {
            let (members, mut from) = match words[0] {
                "redux" => (Some(b), [a, ZERO, ZERO]),
                _ if words.contains(&"sync") => (Some(a), [b, c, d]),
                _ => (None, [a, b, c]),
            };
            if words.contains(&"abs") {
                let magnitude = self.number(i32::MAX as u64);
                from[0] = self.computed(Function::Int(BinaryOp::And, 32), &[from[0], magnitude]);
            }
            let count = self.leaves(inst.ty)?.len();
            let to = [(count > 0).then_some(to), (count > 1).then_some(to + 1)];
            self.emit(Kind::Collective(Collective { exchange, members, from, to }));
            return Ok(true);
        }
        let kind = match words[..] {
            ["barrier", "cta", action, ref rest @ ..] => return self.barrier(action, rest, inst, to).map(|()| true),
            ["activemask"] => Kind::ActiveMask(to),
            ["exit"] => Kind::Exit,
            ["membar" | "fence", ..] => Kind::Fence,
            ["nanosleep" | "prefetch" | "prefetchu" | "griddepcontrol" | "setmaxnreg", ..] => Kind::Nothing,
            ["cp", "async", "commit" | "wait", ..] => Kind::Nothing,
            ["cp", "async", "ca" | "cg", "shared", "global", size, ref rest @ ..] => {
                let length = self.number(size.parse().unwrap_or(0));
                self.copy_padded(a, b, length, if rest.is_empty() { length } else { c });
                return Ok(true);
            }
            ["reflect"] => return self.reflect(inst, to),
            ["ptr", _, "to", ..] => return self.results(inst, to, a, 1).map(|()| true),
            ["isspacep", space, ..] => {
                let spaces = [Space::Global, Space::Shared, Space::Constant, Space::Local];
                let Some(space) = spaces.into_iter().find(|it| it.name().starts_with(space)) else { return Ok(false) };
                Kind::IsIn { to, address: a, space }
            }
            ["ldg" | "ldu", "global", ..] => {
                let leaves = self.stored_leaves(inst.ty)?;
                Kind::Load { to, access: self.access(a, leaves) }
            }
            ["atomic", "load", operation, ..] | ["atomic", operation, ..] => {
                let is_float = self.module.types.is_float(inst.ty);
                let Some(update) = update(operation, is_float) else { return Ok(false) };
                let Some(value) = arguments.get(1).filter(|value| value.ty == inst.ty) else { return Ok(false) };
                let results = self.fresh(2 * self.sizes.of(value.ty).map_or(1, |size| size.stored.min(2048) as usize));
                self.atomic(update, arguments, results, is_heeded)?;
                return self.results(inst, to, results, usize::MAX).map(|()| true);
            }
            _ => return Ok(false),
        };
        self.emit(kind);
        Ok(true)
    }

    /// `cp.async`, done at once.
    pub(super) fn copy_padded(&mut self, to: Register, from: Register, length: Register, copied: Register) {
        if copied != length {
            self.emit(Kind::FillBytes { to, byte: ZERO, length });
        }
        self.emit(Kind::CopyBytes { to, from, length: copied });
    }

    fn read_special(&mut self, reading: Reading, inst: &Instruction, to: Register) -> Compiled<bool> {
        let from = self.special(reading);
        self.results(inst, to, from, 1).map(|()| true)
    }

    pub(super) fn special(&mut self, reading: Reading) -> Register {
        match reading {
            Reading::Fixed(bits) => self.number(bits),
            Reading::Varies(register) => {
                let to = self.fresh(1);
                self.emit(Kind::Special { to, register });
                to
            }
        }
    }

    /// The older spellings leave out the barrier's number, and take and give predicates as `i32`.
    fn barrier(&mut self, action: &str, words: &[&str], inst: &Instruction, to: Register) -> Compiled {
        let tally = match words.first() {
            Some(&"popc") => Some(Tally::Count),
            Some(&"and") => Some(Tally::All),
            Some(&"or") => Some(Tally::Any),
            _ => None,
        };
        let mut from = self.all_registers(inst.arguments())?;
        let has_result = self.leaves(inst.ty)?.len() == 1;
        let tally = tally.filter(|_| has_result).and_then(|tally| Some((tally, from.pop()?, to)));
        let (number, count) = (from.first().copied().unwrap_or(ZERO), from.get(1).copied());
        let (is_aligned, waits) = (words.contains(&"aligned"), action != "arrive");
        self.emit(Kind::Barrier(Barrier { number, count, is_aligned, waits, tally }));
        Ok(())
    }

    fn amdgpu_intrinsic(&mut self, name: &str, inst: &Instruction, to: Register) -> Compiled<bool> {
        let in_ptx =
            name.replace("workitem.id", "tid").replace("workgroup.id", "ctaid").replace("wavefrontsize", "warpsize");
        if let Some(reading) = special_register(&in_ptx) {
            return self.read_special(reading, inst, to);
        }
        match name {
            "s.barrier" => self.barrier("sync", &["aligned"], inst, to)?,
            "wave.barrier" | "s.waitcnt" | "s.sleep" | "sched.barrier" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The functions that are no intrinsics, but that the compiler or HIP's library supplies.
    pub(super) fn gpu_function(&mut self, name: &str, inst: &Instruction, to: Register) -> Compiled<bool> {
        let axis =
            inst.arguments().first().and_then(|axis| self.module.as_unsigned(axis.value)).filter(|&axis| axis < 3);
        let register = match (name, axis.map(|axis| axis as usize)) {
            ("__nvvm_reflect", _) => return self.reflect(inst, to),
            ("__ockl_get_local_id", Some(axis)) => Special::Thread(axis),
            ("__ockl_get_local_size", Some(axis)) => Special::BlockSize(axis),
            ("__ockl_get_group_id", Some(axis)) => Special::Block(axis),
            ("__ockl_get_num_groups", Some(axis)) => Special::GridSize(axis),
            _ => return Ok(false),
        };
        self.read_special(Reading::Varies(register), inst, to)
    }

    /// Of the questions, only the one for the chip has an answer other than 0.
    fn reflect(&mut self, inst: &Instruction, to: Register) -> Compiled<bool> {
        let module = self.module;
        let question = || {
            let Value::Const(mut pointer) = inst.arguments().first()?.value else { return None };
            while let ConstantKind::Expression(expression) = &module.constants[pointer].kind {
                pointer = *expression.operands.first()?;
            }
            let GlobalKind::Variable(variable) = &module.globals[module.as_global(Value::Const(pointer))?].kind else {
                return None;
            };
            let ConstantKind::Bytes(text) = module.as_constant(variable.initializer?.value)? else { return None };
            Some(&module.symbols[*text])
        };
        let Some(question) = question() else { return Ok(false) };
        let answer = if question == b"__CUDA_ARCH\0" { self.chip.number() * 10 } else { 0 };
        self.read_special(Reading::Fixed(answer.into()), inst, to)
    }
}

/// By its name in PTX.
pub(super) fn update(operation: &str, is_float: bool) -> Option<Update> {
    Some(Update::Modify(match operation {
        "cas" => return Some(Update::CompareAndSwap),
        "exch" => RmwOp::Xchg,
        "inc" => RmwOp::UIncWrap,
        "dec" => RmwOp::UDecWrap,
        "add" if is_float => RmwOp::FAdd,
        _ => RmwOp::from_keyword(operation)?,
    }))
}
