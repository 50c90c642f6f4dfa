//! How the other panes follow Run, and what it is asked to run.

use super::Playground;
use crate::checker::Analysis;
use crate::host::Effect;
use crate::notice::Notice;
use crate::panes::{PaneId, Spot};
use crate::plan::{Plan, TextFacts};
use crate::results::Shared;
use warplens_base::diagnostic::Family;
use warplens_base::diagnostic::Location;
use warplens_protocol::Report;
use warplens_protocol::report::Finding;
use warplens_protocol::report::run::Mask;
use warplens_protocol::request::{Stage, Views};
use warplens_stored::typed::TypedLaunch;

/// The step that the other panes show.
#[derive(Clone, PartialEq)]
pub struct Focus {
    /// The function that the warp is in, without its sigil.
    pub function: String,
    /// The basic block that it is in.
    pub block: String,
    /// That of the instruction, in the editor's text.
    pub line: u32,
    /// The mask of the lanes that run it.
    pub active: Mask,
    /// The mask of the lanes that have a thread.
    pub present: Mask,
}

/// What the Run pane tells the playground.
pub enum RunEvent {
    /// The fields of the launch, after an edit.
    Typed(TypedLaunch),
    /// A run has ended, with the faults that it met, and with what it looked for if it finished.
    Ran(Box<Analysis>, Vec<Finding>, Option<String>),
    /// The step is another, but not by the user's doing, so the cursor stays where it is.
    Placed(Option<Focus>),
    /// The user went to another step.
    Stepped(Focus),
    /// The user pointed at a place in the text.
    Revealed(Location),
    /// Something went wrong.
    Warned(Notice),
}

/// Whether the simulator found it.
pub fn is_of_run(finding: &Finding) -> bool {
    finding.family() == Family::Run
}

#[derive(Default)]
pub(super) struct RunState {
    focus: Option<Focus>,
    /// The function that stepping has led the graph to.
    drawn: Option<String>,
    /// With the run that met them.
    faults: Option<(Analysis, Vec<Finding>)>,
    /// What that run looked for, if it finished.
    scope: Option<String>,
}

impl RunState {
    /// Lets the user's own choice decide what is drawn, until the next step.
    pub(super) fn leave_graph(&mut self) {
        self.drawn = None;
    }

    pub(super) fn drawn_in(&self, mut plan: Plan, text: &TextFacts) -> Plan {
        if let (Some(function), Some(graph)) = (&self.drawn, &mut plan.request.views.graph) {
            graph.function = Some(function.clone());
            // The picture of host and device has no blocks to put the lanes on.
            if text.language.profile().has_boundary() && graph.stage == Some(Stage::Input) {
                graph.stage = Some(Stage::Kernels);
            }
        }
        plan
    }
}

impl Playground {
    /// The step of the run that the graph shows.
    pub fn run_focus(&self) -> Option<&Focus> {
        self.transient.run.focus.as_ref()
    }

    /// What a finished run of the present text and launch looked for.
    pub fn run_scope(&self) -> Option<&str> {
        let RunState { faults: Some((ran, _)), scope: Some(scope), .. } = &self.transient.run else { return None };
        (*ran == self.run_analysis()).then_some(scope)
    }

    /// Whether Run has the place of the output.
    pub fn shows_run(&self) -> bool {
        match self.embedded_panes() {
            Some(panes) if !PaneId::OUTPUT_OR_RUN.iter().all(|pane| panes.contains(pane)) => {
                panes.contains(&PaneId::Run)
            }
            _ => {
                self.document.shows_run.unwrap_or(self.results.text.has_launch() && self.results.text.stage().is_none())
            }
        }
    }

    pub(super) fn set_tab(&mut self, tab: PaneId) {
        self.tab = tab;
        if PaneId::OUTPUT_OR_RUN.contains(&tab) {
            self.document.shows_run = Some(tab == PaneId::Run);
            self.save();
        }
    }

    /// The question that Run is to ask, without its views.
    pub fn run_analysis(&self) -> Analysis {
        let mut request = self.plan().request;
        request.options.run = self.document.run.for_text(&self.results.text.functions).launch();
        request.views = Views::default();
        self.analysis_of(request)
    }

    pub(super) fn on_run_event(&mut self, event: RunEvent) {
        match event {
            RunEvent::Typed(launch) => {
                // Mending the comment's launch away must not take the pane from under what was typed.
                (self.document.run, self.document.shows_run) = (launch, Some(true));
                self.document.pin(&self.results.text.functions);
                self.save();
                // Compare has the same fields, and the changes on the old launch have to go.
                if self.document.shows_comparison {
                    self.analyze();
                }
            }
            RunEvent::Ran(analysis, faults, scope) => {
                (self.transient.run.faults, self.transient.run.scope) = (Some((*analysis, faults)), scope);
                self.show_run_faults();
            }
            RunEvent::Placed(focus) => {
                if focus.is_none() && self.transient.run.drawn.is_some() {
                    self.transient.run.leave_graph();
                    self.analyze();
                }
                self.transient.run.focus = focus;
            }
            RunEvent::Stepped(focus) => {
                self.host.perform(Effect::Select(Spot::start_of(focus.line)));
                (self.spot, self.transient.follow_cursor) =
                    (Some(Spot { line: focus.line, origin: PaneId::Run }), false);
                let before = self.plan().request;
                (self.transient.run.drawn, self.transient.run.focus) = (Some(focus.function.clone()), Some(focus));
                if self.plan().request != before {
                    self.analyze();
                }
            }
            RunEvent::Revealed(location) => self.reveal(location, PaneId::Run),
            RunEvent::Warned(notice) => self.notice = Some(notice),
        }
    }

    pub(super) fn run_after_check(&mut self, is_first: bool) {
        if is_first && self.shows_run() {
            self.tab = PaneId::Run;
        } else if is_first && self.results.text.stage().is_some() {
            self.tab = PaneId::Output;
        }
        self.show_run_faults();
    }

    /// Puts them among the checker's findings, for as long as the text and the launch are those that were run.
    fn show_run_faults(&mut self) {
        let Some(report) = self.current_report() else { return };
        let current = self.transient.run.faults.as_ref().filter(|(ran, _)| *ran == self.run_analysis());
        let faults = current.map_or(&[][..], |(_, faults)| faults);
        if report.diagnostics.iter().filter(|finding| is_of_run(finding)).eq(faults) {
            return;
        }
        let mut report = Report::clone(report);
        report.diagnostics.retain(|finding| !is_of_run(finding));
        for fault in faults {
            let at = report
                .diagnostics
                .iter()
                .rposition(|other| other.location.line <= fault.location.line)
                .map_or(0, |at| at + 1);
            report.diagnostics.insert(at, fault.clone());
        }
        self.mark_findings(&report);
        self.results.report = Some(Shared::new(report));
    }
}
