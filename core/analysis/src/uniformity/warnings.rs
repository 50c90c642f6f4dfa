//! Barriers and warp operations that some of their threads may not reach.

use super::builtins::{Mask, Participants};
use super::explain::Link;
use super::flow::ends_thread;
use super::instances::{InstanceId, Instances};
use super::lanes::{Trials, lanes_do};
use super::{UniformityInfo, rules};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use cranelift_entity::{EntityRef, SecondaryMap};
use hashbrown::HashSet;
use warplens_base::diagnostic::{Diagnostic, Span, counted};
use warplens_base::limits::MAX_DIAGNOSTICS;
use warplens_base::sorting::Sorting;
use warplens_flow::convergence::uniformity::{Divergence, NodeId, Outlook};
use warplens_llvm::ir::*;

/// A longer chain of causes keeps this many links at each end.
const LINKS_AT_EACH_END: usize = 4;

/// Who must arrive together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Block,
    /// As `Block`, but a barrier on the other way of a branch will do.
    BlockUnaligned,
    WholeWarps,
    WholeWarp,
    /// The lanes of a mask, here or at the same operation on the other way of a branch.
    Lanes {
        reads_lanes: bool,
    },
}

const NEEDS: [Need; 6] = [
    Need::Block,
    Need::BlockUnaligned,
    Need::WholeWarps,
    Need::WholeWarp,
    Need::Lanes { reads_lanes: true },
    Need::Lanes { reads_lanes: false },
];

/// A call that is, or leads to, an operation that waits.
#[derive(Clone, Copy)]
struct Site {
    call: NodeId,
    need: Need,
    operation: Link,
    mask: u32,
}

impl UniformityInfo<'_> {
    /// Ask before [`Self::completed`], so that no view changes them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (instances, summary, diagnostics) = (&self.instances, self.instances.summary, Vec::new());
        let (passed_up, reported) = (SecondaryMap::new(), HashSet::new());
        let mut checker = Checker { instances, passed_up, reported, diagnostics, trials: Trials::new() };
        for (id, instance) in &instances.all {
            if instance.is_reached && summary.functions[instance.function].synchronizes {
                checker.check(id);
            }
        }
        checker.diagnostics
    }
}

struct Checker<'a> {
    instances: &'a Instances<'a>,
    /// By instance: its first site of each need.
    passed_up: SecondaryMap<InstanceId, Vec<Site>>,
    reported: HashSet<(Span, &'static str)>,
    diagnostics: Vec<Diagnostic>,
    trials: Trials,
}

/// Warnings go by what is evident.
fn link(instance: InstanceId, node: NodeId) -> Link {
    Link { instance, node, outlook: Outlook::Evident }
}

impl Checker<'_> {
    fn sites(&self, id: InstanceId) -> Vec<Site> {
        let (instance, summary, mut sites) = (&self.instances.all[id], self.instances.summary, Vec::new());
        for call in instance.flow.origins.keys() {
            let operation = link(id, call);
            let Some(inst) = self.instances.instruction(operation).filter(|inst| inst.call().is_some()) else {
                continue;
            };
            if let Some(&callee) = instance.callees.get(&call) {
                sites.extend(self.passed_up[callee].iter().map(|&site| Site { call, ..site }));
            }
            let argument = |at: usize| instance.solution.fact(*instance.flow.data.inputs_of(call).get(at)?).constant;
            let (need, mask) = match summary.builtin(inst).participants {
                Some(Participants::Block) => (Need::Block, Some(u32::MAX)),
                // Another such barrier may be where the rest of the block waits.
                Some(Participants::BlockUnaligned) if summary.unaligned_barriers == 1 => {
                    (Need::BlockUnaligned, Some(u32::MAX))
                }
                Some(Participants::Warps) => (Need::WholeWarps, Some(u32::MAX)),
                Some(Participants::Warp) => (Need::WholeWarp, Some(u32::MAX)),
                Some(Participants::Lanes { mask: Mask::Immediate(mask), reads_lanes }) => {
                    (Need::Lanes { reads_lanes }, Some(mask))
                }
                Some(Participants::Lanes { mask: Mask::Operand(at), reads_lanes }) => {
                    (Need::Lanes { reads_lanes }, argument(at).map(|mask| mask as u32))
                }
                Some(Participants::BlockUnaligned) | None => continue,
            };
            // A mask that is computed is taken to be computed for this place.
            if let Some(mask) = mask {
                sites.push(Site { call, need, operation, mask });
            }
        }
        sites
    }

    fn check(&mut self, id: InstanceId) {
        let sites = self.sites(id);
        for need in NEEDS {
            let with_need: Vec<Site> = sites.iter().filter(|site| site.need == need).copied().collect();
            if let Some(first) = with_need.first() {
                let widest = with_need.iter().find(|site| site.mask == u32::MAX).unwrap_or(first);
                self.passed_up[id].push(*widest);
                self.check_need(id, need, &with_need, &[]);
            }
        }
    }

    /// The `harmless` branches are known not to part the threads that come to these sites.
    fn check_need(&mut self, id: InstanceId, need: Need, sites: &[Site], harmless: &[NodeId]) {
        let (instances, flow) = (self.instances, self.instances.all[id].flow);
        let (link, block) = (|node| link(id, node), |node: NodeId| flow.data.nodes[node].block);
        let least = if matches!(need, Need::Block | Need::BlockUnaligned) {
            Divergence::PerWarp
        } else {
            Divergence::PerThread
        };
        let mut branches: Vec<Link> = Vec::new();
        for branch in flow.branches().filter(|branch| !harmless.contains(branch)) {
            let may_leave = need == Need::Lanes { reads_lanes: false };
            branches.extend(self.parting(link(branch), least).filter(|&it| !(may_leave && self.is_early_exit(it))));
        }
        if branches.iter().any(|branch| branch.outlook == Outlook::Sound) {
            // The warp that a trial has split may never come there.
            let may_be_missed = instances.behind_unknown_test(link(branches[0].node));
            branches.retain(|branch| branch.outlook != Outlook::Sound || !may_be_missed(block(branch.node)));
        }
        if branches.is_empty() {
            return;
        }
        let parted_by =
            flow.reconvergence().apart(&flow.data.shape, &branches.iter().map(|it| block(it.node)).collect::<Vec<_>>());
        let mut groups: BTreeMap<usize, Vec<Site>> = BTreeMap::new();
        for &site in sites {
            if let Some(at) = parted_by[block(site.call)] {
                groups.entry(at as usize).or_default().push(site);
            }
        }
        let mut guards: Vec<_> = flow.branches().map(|branch| (block(branch), branch)).collect();
        guards.order();
        for (at, mut group) in groups {
            let branch = branches[at];
            if matches!(need, Need::BlockUnaligned | Need::Lanes { .. }) && self.is_on_both_ways(branch, &group) {
                continue;
            }
            // The sites of one block follow each other, and the same threads come to them.
            let mut latest = None;
            let mut is_whole = |site: &mut Site| {
                let known = latest.filter(|&(other, _)| other == block(site.call)).map(|(_, answer)| answer);
                let answer = known.unwrap_or_else(|| {
                    instances.comes_whole(link(site.call), branch.node, &guards, least, &mut self.trials)
                });
                latest = Some((block(site.call), answer));
                answer
            };
            let whole: Vec<Site> = group.extract_if(.., &mut is_whole).collect();
            // Another branch may still part them. Looking for it takes a walk over the function.
            if !whole.is_empty()
                && let Some(left) = self.trials.left.checked_sub(flow.data.shape.graph.block_count())
            {
                self.trials.left = left;
                self.check_need(id, need, &whole, &[harmless, &[branch.node]].concat());
            }
            // If no lane of the first warp gets there, it shows nothing of the warps that do.
            let absent =
                |site: &Site| Some(instances.absent_lanes(link(site.call), &guards)).filter(|&it| it != u32::MAX);
            let missed = |site: &Site| absent(site).unwrap_or(0) & site.mask;
            group.retain(|site| site.mask == u32::MAX || missed(site) != 0);
            group.order_by_key(|site| instances.span(link(site.call)));
            // One op of another language may be lowered to several.
            group.dedup_by_key(|site| instances.span(link(site.call)));
            if let Some(first) = group.first() {
                self.report(branch, &group, missed(first));
            }
        }
    }

    /// The branch if it parts threads at `least` so far, in the outlook that has its causes. A doubt about a sign or an
    /// overflow can be settled by a trial.
    fn parting(&mut self, branch: Link, least: Divergence) -> Option<Link> {
        let (instances, in_doubt) = (self.instances, Link { outlook: Outlook::Sound, ..branch });
        if instances.divergence(branch) >= least {
            return Some(branch);
        }
        let may_split = instances.divergence(in_doubt) == Divergence::PerThread;
        (may_split && instances.splits_warp_when_tried(branch, &mut self.trials)).then_some(in_doubt)
    }

    /// Whether one way does nothing but end the thread.
    fn is_early_exit(&self, branch: Link) -> bool {
        let (summary, instance) = (self.instances.summary, &self.instances.all[branch.instance]);
        let (module, data) = (summary.module, &instance.flow.data);
        let body = &module.functions[instance.function].body;
        let exits = |&start: &BlockId| {
            // Without optimization, `return` is a jump to the block that returns.
            let jumps = core::iter::successors(Some(start), |&block| match data.shape.graph.successors(block) {
                &[next] if next != data.shape.exit() => Some(next),
                _ => None,
            });
            let run = jumps.take(3).flat_map(|block| body.instructions_in(block)).map(|(_, inst)| inst);
            run.take(8).find(|inst| inst.op != Op::Br && !module.is_debug_info(inst)).is_some_and(|inst| {
                inst.op == Op::Ret && summary.functions[instance.function].is_kernel || ends_thread(module, inst)
            })
        };
        data.shape.graph.successors(data.nodes[branch.node].block).iter().any(exits)
    }

    fn is_on_both_ways(&self, branch: Link, group: &[Site]) -> bool {
        let data = &self.instances.all[branch.instance].flow.data;
        let &[one, other] = data.shape.graph.successors(data.nodes[branch.node].block) else { return false };
        let operations_on = |way: BlockId| -> HashSet<_> {
            let on_way = group.iter().filter(|site| data.shape.dominators.dominates(way, data.nodes[site.call].block));
            on_way
                .filter_map(|site| Some((self.instances.instruction(site.operation)?.operands[0].value, site.mask)))
                .collect()
        };
        let (first, second) = (operations_on(one), operations_on(other));
        let has_own_entry = |way| data.shape.graph.predecessors(way).len() == 1;
        has_own_entry(one) && has_own_entry(other) && !first.is_empty() && first == second
    }

    fn report(&mut self, branch: Link, group: &[Site], missed: u32) {
        let (instances, site) = (self.instances, group[0]);
        let call = link(branch.instance, site.call);
        let is_barrier = !matches!(site.need, Need::WholeWarp | Need::Lanes { .. });
        let (rule, noun) = if is_barrier { (&rules::BARRIER, "barrier") } else { (&rules::WARP_OP, "warp operation") };
        if self.diagnostics.len() > MAX_DIAGNOSTICS || !self.reported.insert((instances.span(call), rule.code)) {
            return;
        }
        let place = match instances.all[branch.instance].callees.get(&site.call) {
            Some(&callee) => {
                let callee = instances.function_name(link(callee, NodeId::new(0)));
                format!("the {noun} that this call of {callee} leads to")
            }
            None => format!("this {noun}"),
        };
        let (who, leaves) = (instances.threads_or_warps(branch), self.is_early_exit(branch));
        let message = match site.need {
            Need::Block | Need::BlockUnaligned => format!("some {who} of the block may not reach {place}"),
            Need::WholeWarps | Need::WholeWarp => format!("some lanes of a warp may not reach {place}"),
            Need::Lanes { .. } => format!("some lanes in the mask may not reach {place}"),
        };
        let label = match site.need {
            Need::Block | Need::BlockUnaligned => "the whole block must get here".into(),
            _ if missed != 0 => format!("{} not get here", lanes_do(missed)),
            Need::Lanes { .. } => "the mask names all 32 lanes".into(),
            Need::WholeWarps | Need::WholeWarp => "the whole warp must get here".into(),
        };
        let help = match site.need {
            Need::Block | Need::BlockUnaligned if leaves => {
                "let every thread get here, and guard the work instead: leaving before a barrier is undefined in CUDA \
                 and OpenCL, even where the hardware does not hang"
            }
            Need::Block | Need::BlockUnaligned => {
                "move the barrier to where the threads have met again, or branch on a value that the whole block shares"
            }
            Need::Lanes { .. } => {
                "move it to where the lanes have met again, or take its mask from a ballot before the branch"
            }
            Need::WholeWarps | Need::WholeWarp => {
                "move it to where the lanes have met again, or branch on a value that the whole warp shares"
            }
        };
        let mut warning = Diagnostic::new(rule, instances.span(call), message).label(label).help(help);
        self.add_chain(&mut warning, branch);
        if site.operation != call {
            warning.add_related(instances.span(site.operation), format!("the {noun} is here"));
        }
        if let Some(next) = group.get(1) {
            let others = counted(group.len() - 1, &format!("later {noun}"));
            warning.add_related(
                instances.span(Link { node: next.call, ..branch }),
                format!("the same holds for {others}"),
            );
        }
        self.diagnostics.push(warning);
    }

    /// From the source to the branch.
    fn add_chain(&self, warning: &mut Diagnostic, branch: Link) {
        let instances = self.instances;
        let chain: Vec<Link> = core::iter::successors(Some(branch), |&link| instances.earlier(link)).collect();
        let left_out = LINKS_AT_EACH_END..chain.len().saturating_sub(LINKS_AT_EACH_END);
        for (index, &link) in chain.iter().enumerate().rev().filter(|(index, _)| !left_out.contains(index)) {
            let earlier = chain.get(index + 1).copied();
            let mut words = instances.words(link, earlier);
            if index + 1 == left_out.start && !left_out.is_empty() {
                words = format!("{} later, {words}", counted(left_out.len(), "step"));
            } else if earlier.is_some_and(|earlier| instances.repeats(link, earlier)) {
                continue;
            }
            warning.add_related(instances.span(link), words);
        }
    }
}
