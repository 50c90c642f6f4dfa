//! Gathers what the launches of a program have done.

use super::super::Run;
use crate::machine::Fault;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_base::limits::MAX_HOST_EVENTS;
use warplens_base::sorting::Sorting;
use warplens_protocol::report::program::{LaunchRow, ProgramView};
use warplens_protocol::report::run::{FaultMark, RunView};

#[derive(Default)]
pub(super) struct Record {
    /// The counts of all launches, and the trace of one.
    pub view: RunView,
    pub program: ProgramView,
    pub faults: Vec<Diagnostic>,
    /// Since the program last asked for an error.
    pub unseen_refusals: Vec<Diagnostic>,
    /// The status, and the call of `exit`.
    pub exit: Option<(i32, Option<Span>)>,
}

fn place_of(diagnostic: &Diagnostic) -> (&'static str, Span, Option<&Vec<Span>>) {
    (diagnostic.rule.code, diagnostic.primary.span, diagnostic.call_stacks.first())
}

impl Record {
    pub(super) fn add_row(&mut self, row: LaunchRow) {
        self.program.launch_count += 1;
        if self.program.launches.len() < MAX_HOST_EVENTS {
            self.program.launches.push(row);
        }
    }

    pub(super) fn add_refusal(&mut self, refusal: Diagnostic) {
        if self.unseen_refusals.iter().all(|known| place_of(known) != place_of(&refusal)) {
            self.unseen_refusals.push(refusal);
        }
    }

    /// Before its row. A fault is told for the first launch that has it.
    pub(super) fn add_run(&mut self, run: &mut Run, launch: Span, is_traced: bool) {
        let (own, all, number) = (&mut run.finished.view, &mut self.view, self.program.launch_count);
        for Fault { diagnostic, steps, .. } in core::mem::take(&mut run.finished.faults) {
            if self.faults.iter().any(|known| place_of(known) == place_of(&diagnostic)) {
                continue;
            }
            if !steps.is_empty() {
                let (code, message) = (diagnostic.rule.code.into(), diagnostic.message.clone());
                all.faults.push(FaultMark { code, message, steps, launch: Some(number) });
            }
            self.faults.push(diagnostic.related(launch, "in the kernel that was launched here"));
        }
        if is_traced {
            (all.trace, all.snapshot, all.grid, all.block) =
                (own.trace.take(), own.snapshot.take(), run.plan.grid, run.plan.block);
            self.program.traced_launch = Some(number);
        }
        for order in core::mem::take(&mut own.orders) {
            if !all.orders.contains(&order) {
                all.orders.push(order);
            }
        }
        add_counts(all, own);
    }
}

/// Those of one place in the source become one.
fn add_counts(all: &mut RunView, own: &mut RunView) {
    all.totals.steps += own.totals.steps;
    all.totals.lane_steps += own.totals.lane_steps;
    all.totals.block_steps = all.totals.block_steps.max(own.totals.block_steps);
    all.totals.branches += own.totals.branches;
    all.totals.divergent_branches += own.totals.divergent_branches;
    for branch in core::mem::take(&mut own.branches) {
        match all.branches.iter_mut().find(|it| (it.line, &it.source) == (branch.line, &branch.source)) {
            Some(sum) => (sum.taken, sum.divergent) = (sum.taken + branch.taken, sum.divergent + branch.divergent),
            None => all.branches.push(branch),
        }
    }
    for access in core::mem::take(&mut own.accesses) {
        let place = (access.line, &access.source, &access.kind, &access.space);
        match all.accesses.iter_mut().find(|it| (it.line, &it.source, &it.kind, &it.space) == place) {
            Some(sum) => {
                sum.requests += access.requests;
                sum.transactions += access.transactions;
                sum.ideal += access.ideal;
                sum.worst = sum.worst.max(access.worst);
            }
            None => all.accesses.push(access),
        }
    }
    all.branches.order_by_key(|branch| branch.line);
    all.accesses.order_by_key(|access| access.line);
}
