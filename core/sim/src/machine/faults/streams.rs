//! The words for a race with a kernel or a copy that nobody has waited for.

use crate::bits::bytes_of;
use crate::footprint::Manner;
use crate::machine::host::cuda::{Operation, Work};
use crate::machine::{Event, Machine};
use crate::rules;
use alloc::format;
use alloc::string::String;
use warplens_base::diagnostic::Diagnostic;

fn noun(operation: Operation) -> &'static str {
    match operation {
        Operation::Kernel { .. } => "kernel",
        Operation::Copy => "copy",
        Operation::Fill => "`cudaMemset`",
        Operation::Free => "`cudaFreeAsync`",
    }
}

fn did(manner: Manner) -> &'static str {
    if manner.writes { "wrote" } else { "read" }
}

fn doing(manner: Manner) -> &'static str {
    if manner.writes { "writing" } else { "reading" }
}

fn was_issued(operation: Operation) -> String {
    let how = if matches!(operation, Operation::Kernel { .. }) { "launched" } else { "started" };
    format!("that {} was {how} here", noun(operation))
}

impl Machine<'_> {
    /// `earlier` is the index of the work, and `at` the offset in its allocation.
    pub(crate) fn race_with_host(&mut self, earlier: usize, own: Manner, at: usize) {
        let &Work { operation, issued, ref touch, .. } = self.work(earlier);
        let (place, theirs) = (self.element_of(touch.allocation, at), doing(touch.manner));
        let (rule, help) = match operation {
            Operation::Kernel { .. } => {
                (&rules::RACE, "A launch returns at once. Call `cudaDeviceSynchronize()` first.")
            }
            _ => {
                (&rules::UNFINISHED_COPY, "The call returns at once. Call `cudaStreamSynchronize` on its stream first.")
            }
        };
        if self.first_report(rule, issued.site) {
            let message = format!("the host {} {place} while a {} may still be {theirs} it", did(own), noun(operation));
            let found = Diagnostic::new(rule, self.span_of(self.site), message)
                .related(self.span_of(issued.site), was_issued(operation))
                .help(help);
            self.report(found, &[(self.event(self.mask), did(own))]);
        }
    }

    pub(crate) fn race_of_streams(&mut self, earlier: usize, later: (Operation, Event, Manner), at: usize) {
        let (&Work { operation, issued, ref touch, .. }, (own, event, manner)) = (self.work(earlier), later);
        let (place, theirs) = (self.element_of(touch.allocation, at), doing(touch.manner));
        if self.first_report(&rules::RACE, event.site) {
            let verb = if own == Operation::Free { "freed" } else { did(manner) };
            let message = format!(
                "this {} {verb} {place} while a {} of another stream may still be {theirs} it",
                noun(own),
                noun(operation)
            );
            let mut found = Diagnostic::new(&rules::RACE, self.span_of(event.site), message).help(
                "Put both into one stream, or record an event after the first and give it to `cudaStreamWaitEvent` before \
                 the second.",
            );
            if issued.site != event.site {
                found.add_related(self.span_of(issued.site), was_issued(operation));
            }
            self.report(found, &[]);
        }
    }

    fn element_of(&self, allocation: usize, at: usize) -> String {
        let found = &self.memory.allocations[allocation];
        match (self.object_at(found.base), bytes_of(found.element)) {
            // Until a kernel has shown the type, there are only bytes.
            (name, 1) => format!("byte {at} of `{name}`"),
            (name, size) => format!("`{name}[{}]`", at / size),
        }
    }
}
