//! The chain of causes, in words.

use super::builtins::Returns;
use super::flow::Origin;
use super::instances::{InstanceId, Instances};
use alloc::format;
use alloc::string::String;
use cranelift_entity::EntityRef;
use warplens_base::diagnostic::{Span, shortened};
use warplens_flow::convergence::uniformity::{Cause, Divergence, NodeId, NodeKind, Outlook};
use warplens_llvm::gpu_op::axis_of;
use warplens_llvm::ir::*;

/// One step in a chain of causes: a value or a branch, in one instance of its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub instance: InstanceId,
    pub node: NodeId,
    pub outlook: Outlook,
}

/// A global, as a message quotes it.
pub(super) fn quoted(module: &Module, name: Name) -> String {
    format!("`{}`", shortened(&module.written_global(name)))
}

impl Instances<'_> {
    fn function(&self, link: Link) -> &Function {
        &self.summary.module.functions[self.all[link.instance].function]
    }

    fn origin(&self, link: Link) -> Origin {
        self.all[link.instance].flow.origins[link.node]
    }

    pub(crate) fn divergence(&self, link: Link) -> Divergence {
        self.all[link.instance].solution.fact(link.node).seen(link.outlook)
    }

    /// Whether a warp is known to agree on it, whatever is in doubt.
    fn is_same_across_warp(&self, link: Link) -> bool {
        self.divergence(Link { outlook: Outlook::Sound, ..link }) < Divergence::PerThread
    }

    pub(crate) fn threads_or_warps(&self, link: Link) -> &'static str {
        if self.is_same_across_warp(link) { "warps" } else { "threads" }
    }

    pub(crate) fn instruction(&self, link: Link) -> Option<&Instruction> {
        Some(&self.function(link).body.instructions[self.origin(link).instruction()?])
    }

    pub(crate) fn span(&self, link: Link) -> Span {
        let (function, block) = (self.function(link), self.all[link.instance].flow.data.nodes[link.node].block);
        match self.origin(link) {
            Origin::Parameter(position) => function.parameters[position as usize].span,
            Origin::Given(position) => function.parameters[usize::from(position)].span,
            Origin::Inst(id)
            | Origin::ShufflePart(id, _)
            | Origin::SlotRead(id)
            | Origin::FieldRead(id, _)
            | Origin::FieldCopy(id, _)
            | Origin::Left(id, _) => function.body.instructions[id].span,
            Origin::SlotMerge(_) => function.body.blocks[block].span,
            Origin::Constant(_) | Origin::Result => self.summary.module.globals[function.global].name_span,
        }
    }

    pub(crate) fn function_name(&self, link: Link) -> String {
        quoted(self.summary.module, self.summary.module.globals[self.function(link).global].name)
    }

    /// As the subject of a sentence.
    fn name(&self, link: Link) -> String {
        self.own_name(link).unwrap_or_else(|| "this".into())
    }

    /// In the words of a later link.
    fn earlier_name(&self, link: Link) -> String {
        self.own_name(link).unwrap_or_else(|| "that".into())
    }

    /// Whether both are values of one variable, of which the words would be "`i` may be `i`".
    pub(crate) fn repeats(&self, link: Link, earlier: Link) -> bool {
        self.summary.variables.is_some()
            && link.instance == earlier.instance
            && self.own_name(link).is_some_and(|name| Some(name) == self.own_name(earlier))
    }

    fn own_name(&self, link: Link) -> Option<String> {
        let (module, function) = (self.summary.module, self.function(link));
        let written = |name| {
            let own = module.written_local(function, name);
            let shown = match self.summary.variables {
                Some(variables) => variables.local(module.globals[function.global].span, &own)?,
                None => &own,
            };
            Some(format!("`{}`", shortened(shown)))
        };
        // The lifted parts of assembly without a result have nothing to go by.
        let is_in_text = |&name: &Name| function.written_names.is_empty() || function.written_names.get(name).is_some();
        let local = |value| match value {
            Value::Parameter(position) => written(function.parameters[position as usize].name),
            Value::Inst(id) => function.body.instructions[id].name.filter(is_in_text).and_then(written),
            _ => None,
        };
        let behind = |pointer| local(pointer).map(|pointer| format!("what {pointer} holds"));
        match self.origin(link) {
            Origin::Parameter(position) => local(Value::Parameter(position)),
            Origin::Inst(id) | Origin::ShufflePart(id, _) | Origin::SlotRead(id) | Origin::FieldRead(id, _) => {
                local(Value::Inst(id))
            }
            Origin::SlotMerge(pointer) => behind(pointer),
            Origin::Given(position) => behind(Value::Parameter(position.into())),
            Origin::FieldCopy(..) => Some("a field that is overwritten".into()),
            Origin::Left(..) => Some("a field that a call sets".into()),
            Origin::Result => Some(format!("the result of {}", self.function_name(link))),
            Origin::Constant(_) => None,
        }
    }

    /// The cause, and the instance whose nodes it names.
    fn cause(&self, link: Link) -> (InstanceId, Cause) {
        let instance = &self.all[link.instance];
        let across = match (instance.solution.cause(link.node, link.outlook), self.origin(link)) {
            (Cause::Own, Origin::Parameter(_) | Origin::Given(_)) => instance.caller.and_then(|(caller, call)| {
                Some((caller, self.all[caller].cause_of_argument(call, link.node.index(), link.outlook)?))
            }),
            (Cause::Own, origin) => instance.callees.get(&link.node).and_then(|&callee| {
                let result =
                    Link { instance: callee, node: *self.all[callee].flow.results.get(origin.result())?, ..link };
                (self.divergence(result) >= self.divergence(link)).then_some((callee, Cause::Input(result.node)))
            }),
            _ => None,
        };
        across.unwrap_or((link.instance, instance.solution.cause(link.node, link.outlook)))
    }

    /// The link before this one.
    pub(crate) fn earlier(&self, link: Link) -> Option<Link> {
        self.before(self.telling_part(link))
    }

    /// Whether it is a value that a lowering made up.
    fn is_made_up(&self, link: Link) -> bool {
        let name = self.instruction(link).and_then(|inst| inst.name);
        name.is_some_and(|name| self.function(link).written_names.is_part(name))
    }

    /// An op of another language may be many instructions. This is the one that says why its result differs.
    fn telling_part(&self, link: Link) -> Link {
        if self.function(link).written_names.is_empty() || self.instruction(link).is_none_or(|it| it.name.is_none()) {
            return link;
        }
        self.before(link).filter(|&it| self.is_made_up(it) && self.span(it) == self.span(link)).unwrap_or(link)
    }

    /// Those that only hand a value on, and have no line of their own, are passed over.
    fn before(&self, mut link: Link) -> Option<Link> {
        loop {
            let (instance, cause) = self.cause(link);
            link = Link { instance, node: cause.earlier()?, ..link };
            let is_unwritten = matches!(
                self.origin(link),
                Origin::SlotMerge(_) | Origin::Given(_) | Origin::FieldCopy(..) | Origin::Result
            );
            // The text has no name for a part of an instruction of PTX, though it has for a register's phi.
            let is_part =
                self.instruction(link).is_some_and(|inst| inst.is_implied && inst.name.is_some() && inst.op != Op::Phi);
            if !((is_unwritten || is_part || self.is_made_up(link)) && matches!(self.cause(link).1, Cause::Input(_))) {
                return Some(link);
            }
        }
    }

    /// `earlier` is the link before it.
    pub(crate) fn words(&self, link: Link, earlier: Option<Link>) -> String {
        let Some(earlier) = earlier else { return self.source_words(link) };
        let (name, link) = (self.name(link), self.telling_part(link));
        let (divergence, (instance, cause)) = (self.divergence(link), self.cause(link));
        let is_branch = self.all[link.instance].flow.data.nodes[link.node].kind == NodeKind::Branch;
        let (who, from) = (self.threads_or_warps(link), self.earlier_name(earlier));
        let subject = if is_branch { "this branch" } else { &name };
        match cause {
            Cause::Join(_) => return format!("{name} depends on which way they went"),
            Cause::Exit { value, .. } => {
                let value = self.earlier_name(Link { instance, node: value, ..link });
                return format!("{subject} uses {value}, from a loop that they leave in different rounds");
            }
            Cause::Irreducible(_) => {
                return format!("{subject} is in an irreducible cycle that they may run out of step");
            }
            Cause::Tangle(_) => return format!("{subject} is taken to differ: the paths are too tangled to follow"),
            Cause::Own | Cause::Input(_) => {}
        }
        let narrows = divergence < self.divergence(earlier) && self.is_same_across_warp(link);
        let narrowed = if narrows { ", and is the same across a warp" } else { "" };
        if is_branch {
            return format!("{who} may go different ways on {from}");
        }
        match (self.origin(link), self.instruction(link).map(|inst| &inst.op)) {
            (Origin::Parameter(_), _) => format!("{} is passed {from} as {name}", self.function_name(link)),
            (Origin::SlotRead(_), Some(Op::ExtractValue(_))) => format!("{name} is {from}, taken out again"),
            (origin, _)
                if matches!(origin, Origin::SlotRead(_)) || origin.is_followed(self.all[link.instance].followed) =>
            {
                format!("{name} is {from}, read back from the stack")
            }
            (Origin::Left(..), _) => format!("this call sets a field that depends on {from}"),
            (_, Some(Op::Call(_))) if instance != link.instance => {
                format!("{name} is what {} returns", self.function_name(Link { instance, ..link }))
            }
            (_, Some(Op::Load(_))) => format!("{name} is loaded through {from}"),
            (_, Some(Op::Phi) | None) => format!("{name} may be {from}"),
            _ => format!("{name} is computed from {from}{narrowed}"),
        }
    }

    fn source_words(&self, whole: Link) -> String {
        let (name, link, module) = (self.name(whole), self.telling_part(whole), self.summary.module);
        let Some(inst) = self.instruction(link) else {
            if let Origin::FieldCopy(..) | Origin::Left(..) = self.origin(link) {
                return "it is not known what this writes to the thread's own memory".into();
            }
            return format!("{name} may differ, since not all calls of {} are known", self.function_name(link));
        };
        let returns = match inst.op {
            Op::AtomicRmw(..) | Op::CmpXchg { .. } => Returns::ATOMIC,
            _ => self.summary.builtin(inst).returns,
        };
        let what: String = match (&inst.op, returns) {
            (Op::ExtractValue(_), _) => "whether a shuffle's source lane is in range".into(),
            (Op::Load(_), _) if self.divergence(link) == Divergence::PerWarp => {
                "read from memory that may change".into()
            }
            (Op::Load(_), _) | (_, Returns::Computed) => {
                return format!("{name} may differ: it comes from a thread's own memory");
            }
            (_, Returns::ThreadIndex(axis)) => match axis_of(module, inst, axis) {
                Some(axis @ 0..3) => format!("`threadIdx.{}`", ["x", "y", "z"][axis as usize]),
                _ => "a thread index".into(),
            },
            (_, Returns::GlobalIndex(_)) => "the thread's index in the grid".into(),
            (_, Returns::Lane) => "the thread's lane".into(),
            (_, Returns::Shuffled { .. }) => "another lane's value, and whether that lane is in range".into(),
            (_, Returns::Agreed { .. } | Returns::Peers) => {
                return format!("{name} may differ from warp to warp, since the block's last warp may lack some lanes");
            }
            (_, Returns::FromWave) => return format!("{name} may differ: it is made from other lanes' values"),
            (_, Returns::Always(_, words)) => words.into(),
            _ => {
                let callee = module.callee(inst).map(|callee| quoted(module, module.globals[callee].name));
                let is_llvm = self.function(link).written_names.is_empty();
                let own = if is_llvm { format!("this `{}`", inst.op.keyword()) } else { "this op".into() };
                let callee = callee.unwrap_or(own);
                return format!("{name} may differ, since nothing is known of what {callee} gives");
            }
        };
        let from = if self.is_same_across_warp(link) { "warp to warp" } else { "thread to thread" };
        let is_widened = self.instruction(whole).is_some_and(|inst| matches!(inst.op, Op::Cast(_)))
            && self.cause(whole).1.earlier() == Some(link.node);
        let verb = if whole == link || is_widened { "is" } else { "comes from" };
        format!("{name} {verb} {what}, which differs from {from}")
    }
}
