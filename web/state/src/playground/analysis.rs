//! Asks the checker about the text, and takes in its answers.

use super::Playground;
use crate::checker::{Analysis, Failure};
use crate::host::Effect;
use crate::layers::Layers;
use crate::notice::Notice;
use crate::panes::Spot;
use crate::plan::{Plan, is_leftover, listed_stage};
use crate::results::Shared;
use warplens_base::input::has_main;
use warplens_protocol::report::Finding;
use warplens_protocol::{Report, Request};
use warplens_stored::document::Setting;

impl Playground {
    /// Whether the checker's answer to the last change is still awaited.
    pub fn is_checking(&self) -> bool {
        self.awaited.is_some()
    }

    /// The last report, unless it is about to be replaced.
    pub fn current_report(&self) -> Option<&Shared<Report>> {
        if self.is_checking() { None } else { self.results.report.as_ref() }
    }

    /// What the reader's choices come to for the present text.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::new(&self.document, &self.results.text);
        plan.request.views.pass = self.transient.pass;
        plan.request.views.resources = self.lists_resources;
        self.transient.run.drawn_in(plan, &self.results.text)
    }

    /// The question for the checker, from a request with the reader's options alone.
    pub(super) fn analysis_of(&self, Request { options, views, .. }: Request) -> Analysis {
        let text = &self.results.text;
        let request = Request { options: text.layers.to_ask(options, &text.functions), views, ..Request::default() };
        Analysis { text: self.document.text.clone(), request }
    }

    pub(super) fn set(&mut self, setting: Setting) {
        let listed = listed_stage(&self.document, &self.results.text);
        self.transient.run.leave_graph();
        let functions = self.results.text.functions.clone();
        self.change(|document| document.set(setting, listed, &functions));
    }

    pub(super) fn analyze(&mut self) {
        let attribute = self.embedding.as_ref().map(|embedding| embedding.options.clone());
        self.results.text.layers = Layers::read(&self.document.text, attribute.unwrap_or_default());
        self.results.text.names_main = has_main(&self.document.text);
        let analysis = self.analysis_of(self.plan().request);
        self.host.perform(Effect::Analyze(&analysis));
        self.awaited = Some(analysis);
    }

    pub(super) fn receive(&mut self, analysis: Analysis, outcome: Result<Box<Report>, Failure>) {
        if self.awaited.as_ref() != Some(&analysis) {
            if outcome.is_err() && self.notice.is_none() {
                self.notice = Some(Notice::info("The checker failed on an earlier text, and was restarted."));
            }
            return;
        }
        (self.awaited, self.fetched) = (None, None);
        if self.embedding.is_none() {
            self.host.perform(Effect::AnnounceAnswer);
        }
        match outcome {
            Ok(mut report) => {
                if self.results.forget_if_other_program(&report) {
                    self.generation += 1;
                }
                self.results.text.learn(&mut report);
                // The extension is made the choice only if it has to be, so that pasting another language still works.
                let guessed = self.results.text.language;
                if let Some(language) = self.transient.expected_language.take().filter(|&language| language != guessed)
                {
                    return self.set(Setting::Language(Some(language)));
                }
                self.host.perform(Effect::SetLanguage(guessed));
                // The edit changed what there is to ask: it made a value dormant, say, or brought a fault to draw.
                if self.analysis_of(self.plan().request).request != analysis.request {
                    return self.analyze();
                }
                self.mark_findings(&report);
                self.host.perform(Effect::MarkUniformity(report.uniformity.take().as_ref()));
                self.tell_element(&report);
                let is_first = self.results.report.is_none();
                self.results.accept(*report, analysis);
                self.run_after_check(is_first && !self.is_in_lesson());
                self.search_after_check();
                self.compare_after_check();
                self.draw_function_at_cursor();
            }
            Err(failure) => {
                self.host.perform(Effect::MarkFindings(&[]));
                self.host.perform(Effect::MarkUniformity(None));
                self.results.fail(failure);
            }
        }
        if let Some(download) = self.transient.wanted_download.take() {
            self.download(download);
        }
    }

    /// Adds what a later question has found in the present text. `amend` makes any other change to the report.
    pub(super) fn add_findings(&mut self, findings: &[Finding], amend: impl FnOnce(&mut Report)) {
        let Some(report) = self.current_report().filter(|_| self.results.failure.is_none()) else { return };
        let mut report = Report::clone(report);
        let is_new = |finding: &&Finding| !report.diagnostics.contains(finding) && !is_leftover(finding);
        report.view_findings = findings.iter().filter(is_new).cloned().collect();
        (report.diagnostics, report.view_findings) = (report.findings(), Vec::new());
        amend(&mut report);
        self.mark_findings(&report);
        self.results.report = Some(Shared::new(report));
    }

    pub(super) fn mark_findings(&self, report: &Report) {
        let findings = report.findings();
        let findings = findings.iter().filter(|finding| !finding.is_bad_value() && !is_leftover(finding));
        self.host.perform(Effect::MarkFindings(&findings.collect::<Vec<_>>()));
    }

    pub(super) fn point_at(&mut self, spot: Spot) {
        self.spot = Some(spot);
        self.transient.follow_cursor = true;
        self.choose_pass_at(spot);
        self.transient.run.leave_graph();
        self.draw_function_at_cursor();
    }

    fn draw_function_at_cursor(&mut self) {
        if !self.transient.follow_cursor || self.is_checking() || self.results.drawing_gap.is_some() {
            return;
        }
        self.transient.follow_cursor = false;
        let Some(function) = self.spot.and_then(|spot| self.results.function_at(spot.line)) else { return };
        let name = function.name.clone();
        if self.results.drawing.as_ref().is_some_and(|drawing| drawing.view.function == name) {
            self.document.function = Some(name);
        } else {
            self.change(|document| document.function = Some(name));
        }
    }
}
