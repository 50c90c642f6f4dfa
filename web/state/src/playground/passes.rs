//! Choosing among the passes of a text of dumps, and inferring tokens.

use super::Playground;
use crate::host::Effect;
use crate::notice::Notice;
use crate::panes::{PaneId, Spot};
use warplens_protocol::report::passes::PassList;
use warplens_protocol::report::{Inference, Refusal};
use warplens_protocol::request::PassRequest;

/// A larger change of the text's length is taken for the paste of another run.
const LARGEST_EDIT_BYTES: usize = 200;

/// What the reader asks of a text of dumps, or of the offer to infer tokens.
pub enum PassEvent {
    /// Shows the pass with this index.
    Pick(usize),
    /// Draws the function as the pass found it, or as it left it.
    ShowBefore(bool),
    /// Tells why a function gets no tokens.
    Refused(Refusal),
}

impl Playground {
    /// Present if the text is the output of `-print-after-all` or the like.
    pub fn pass_list(&self) -> Option<&PassList> {
        self.results.report.as_ref()?.passes.as_ref()
    }

    pub(super) fn on_pass_event(&mut self, event: PassEvent) {
        match event {
            PassEvent::Pick(index) => {
                let Some(line) = self.pass_list().and_then(|list| Some(list.passes.get(index)?.line)) else { return };
                self.host.perform(Effect::Select(Spot::start_of(line)));
                (self.spot, self.transient.pass.index, self.transient.pass.line) = (None, Some(index), None);
                // The fault is in its result.
                self.transient.pass.before &= self.pass_list().is_some_and(|list| list.first_broken != Some(index));
                // The pass decides which function is worth drawing.
                self.document.function = None;
            }
            PassEvent::ShowBefore(before) => self.transient.pass.before = before,
            PassEvent::Refused(Refusal { function, reason }) => {
                self.host.perform(Effect::Select(reason.location));
                self.notice = Some(Notice::info(format!("`@{function}` gets no tokens: {}.", reason.text)));
                return;
            }
        }
        self.analyze();
    }

    pub(super) fn forget_pass_unless_small_edit(&mut self, text: &str) {
        if text.len().abs_diff(self.document.text.len()) > LARGEST_EDIT_BYTES {
            self.transient.pass = PassRequest::default();
        }
    }

    /// The diff and the graph also point into earlier dumps, and a paste leaves the cursor in the last, so those do not count.
    pub(super) fn choose_pass_at(&mut self, spot: Spot) {
        let is_edit =
            self.awaited.as_ref().zip(self.results.checked.as_ref()).is_some_and(|(new, old)| new.text != *old);
        if is_edit || !matches!(spot.origin, PaneId::Source | PaneId::Diagnostics) {
            return;
        }
        let Some(list) = self.pass_list() else { return };
        let section = |line| list.passes.partition_point(|pass| pass.line <= line);
        if self.transient.pass.line.map(section) != Some(section(spot.line)) {
            (self.transient.pass.index, self.transient.pass.line) = (None, Some(spot.line));
            self.analyze();
        }
    }

    /// The index of the pass that was picked, until the report for it has come.
    pub fn awaited_pass(&self) -> Option<usize> {
        if self.is_checking() { self.transient.pass.index } else { None }
    }

    /// What inferring tokens would do, if the text can be edited and the graph is of it.
    pub fn offered_inference(&self) -> Option<&Inference> {
        let is_read_only = self.embedding.as_ref().is_some_and(|embedding| embedding.is_read_only());
        if is_read_only || self.results.drawing_gap.is_some() {
            return None;
        }
        self.results.report.as_ref()?.inference.ready()
    }
}
