//! How the run is going or how it ended, with its faults.

use super::counts::{line_link, percent, source_note};
use super::{Message, Obstacle, Ran, RunPane, counted, grouped};
use crate::checker::Failure;
use crate::explanation::CodeLink;
use crate::widgets::{Icon, prose};
use warplens_base::diagnostic::Severity;
use warplens_protocol::report::Finding;
use warplens_protocol::report::run::{Ending, Progress};
use warplens_protocol::request::Language;
use warplens_state::playground::RunEvent;
use yew::prelude::*;

impl RunPane {
    pub(super) fn verdict(&self, context: &Context<Self>) -> Html {
        let (link, on_event) = (context.link(), &context.props().on_event);
        let button = |label: &str, message: fn() -> Message| html!(<button class="wl-button wl-outlined" onclick={link.callback(move |_| message())}>{label}</button>);
        let (words, action) = match (self.progress, &self.obstacle, &self.ran) {
            (Some(progress), ..) => (running(progress), button("Stop", || Message::Stop)),
            (_, Some(obstacle), ran) => {
                let is_failure = matches!(obstacle, Obstacle::Failed(_));
                let retry = if is_failure { button("Try again", || Message::Retry) } else { Html::default() };
                (stopped_by(obstacle, ran.is_some()), retry)
            }
            (_, _, Some(ran)) => {
                let is_stopped = ran.view.ending == Ending::Stopped;
                let retry = if is_stopped { button("Run again", || Message::Retry) } else { Html::default() };
                (ending(ran, &self.faults), retry)
            }
            _ => (html!(<span>{"Starting…"}</span>), Html::default()),
        };
        let fault = |finding @ Finding { severity, code, message, location, .. }: &Finding| {
            html! {
                <li>
                    <span class={format!("wl-{}", severity.name())} role="img" aria-label={severity.name()}>
                        {Icon::from(*severity).html()}
                    </span>
                    <span>{prose(message)}{" "}{line_link(*location, &on_event.reform(RunEvent::Revealed))}
                        {source_note(finding.source.as_ref())}{" "}<CodeLink code={code.clone()} />
                        {self.steps_of(context, finding)}</span>
                </li>
            }
        };
        html! {
            <div class="wl-run-verdict">
                <div>
                    <p role="status" aria-label="Outcome" aria-live={if self.progress.is_some() { "off" } else { "polite" }}>
                        {words}
                    </p>
                    {action}
                </div>
                if self.progress.is_none() && !self.faults.is_empty() {
                    <ul aria-label="Faults">{for self.faults.iter().map(fault)}</ul>
                }
                if let (None, None, Some(ran)) = (self.progress, &self.obstacle, &self.ran) {
                    <small role="note" aria-label="What was looked for">{ran.view.scope().join(" ")}</small>
                }
            </div>
        }
    }
}

fn running(Progress { steps, max_steps, blocks_done, blocks }: Progress) -> Html {
    // The run ends with its last block or at its last allowed step, whichever comes first.
    let done = percent(steps, max_steps).max(percent(blocks_done, blocks));
    html! {
        <>
            <b>{"Running"}</b>
            <progress aria-label="Progress" max="100" value={done.to_string()} />
            <span>{format!("{}, {} of {} done", counted(steps, "step"), grouped(blocks_done), counted(blocks, "block"))}</span>
        </>
    }
}

fn headline(class: &'static str, icon: Icon, words: &str) -> Html {
    html!(<b {class}>{icon.html()}{words}</b>)
}

fn ending(Ran { view, trace, .. }: &Ran, faults: &[Finding]) -> Html {
    let is_doubtful = !faults.is_empty() && faults.iter().all(|fault| fault.severity == Severity::Note);
    let headline = match view.ending {
        Ending::Finished if faults.is_empty() => headline("wl-passed", Icon::Passed, "Finished"),
        Ending::Finished if is_doubtful => headline("", Icon::Note, "Finished, with doubts"),
        Ending::Faulted | Ending::Hung if is_doubtful => {
            headline("wl-warning", Icon::Warning, "Did not finish with the guessed launch")
        }
        Ending::Finished => headline("wl-warning", Icon::Warning, "Finished, with faults"),
        Ending::Faulted | Ending::NotStarted => headline("wl-error", Icon::Error, "Ended by a fault"),
        Ending::Hung => headline("wl-error", Icon::Error, "Hangs"),
        Ending::OutOfSteps => headline("wl-warning", Icon::Warning, "Out of steps"),
        Ending::Stopped | Ending::Paused => headline("", Icon::Pause, "Stopped"),
    };
    let totals = view.totals;
    let first = if view.ending == Ending::Stopped { "the first " } else { "" };
    html! {
        <>
            {headline}{" "}
            <span>{first}{counted(totals.steps, "step")}</span>{" "}
            if let Some(host) = &view.host {
                <span>{counted(host.mapped.len() as u64, "object")}{" left on the device"}</span>
            } else {
                <span>{(view.utilization() * 100.0).round() as u32}{"% lane utilization"}</span>{" "}
            }
            if totals.branches > 0 && view.host.is_none() {
                <span>{format!("{} of {} branches diverged", grouped(totals.divergent_branches), grouped(totals.branches))}</span>
            }
            if let Some(trace) = trace.as_ref().filter(|trace| trace.is_cut) {
                {" "}<span>{format!("the timeline ends after {}", grouped(trace.steps.len() as u64))}</span>
            }
        </>
    }
}

fn stopped_by(obstacle: &Obstacle, shows_earlier: bool) -> Html {
    let reason = match obstacle {
        Obstacle::Errors => "The text has errors.".into(),
        Obstacle::Dumps => "Dumps of passes are not run. Copy one module into a text of its own.".into(),
        Obstacle::Launch => "The launch does not fit.".into(),
        Obstacle::NothingToRun(Language::Llvm) => "Define a function, and its threads are run here.".into(),
        Obstacle::NothingToRun(language) => {
            format!("The simulator runs LLVM IR, and no kernel of this {} was lowered to that.", language.title())
        }
        Obstacle::Failed(Failure::Crashed(words)) => {
            format!("The simulator crashed, which is a bug in Warplens: {words}")
        }
        Obstacle::Failed(Failure::Hung) => "The simulator gave no answer.".into(),
        Obstacle::Failed(Failure::NotStarted) => "The simulator could not be started. Check your connection.".into(),
        Obstacle::Failed(of_clang) => format!("{}.", of_clang.title()),
    };
    let earlier = if shows_earlier { " An earlier run is shown." } else { "" };
    html!(<>{headline("", Icon::Pause, "Not run")}{" "}<span>{reason}{earlier}</span></>)
}
