//! The way from a fault to its steps on the timeline.

use super::{Message, RunPane, Traced, lanes};
use warplens_base::limits::MAX_TRACED_STEPS;
use warplens_protocol::report::Finding;
use warplens_protocol::report::run::{FaultMark, MarkedStep};
use yew::prelude::*;

/// One of the steps of one of the faults, by their indices.
#[derive(Clone, Copy, PartialEq)]
pub struct Sought {
    fault: usize,
    step: usize,
}

impl RunPane {
    fn marks(&self) -> &[FaultMark] {
        self.ran.as_ref().map_or(&[], |ran| &ran.view.faults)
    }

    /// The step that was asked for, and another of its fault in the same block.
    fn sought_steps(&self) -> Option<(&MarkedStep, Option<&MarkedStep>)> {
        let Sought { fault, step } = self.sought?;
        let steps = &self.marks().get(fault)?.steps;
        let own = steps.get(step)?;
        Some((own, steps.iter().find(|other| other.block == own.block && *other != own)))
    }

    /// Says whether the step is on the timeline now. If not, its block has to be traced first.
    pub(super) fn go_to_sought(&mut self) -> bool {
        let Some((own, other)) = self.sought_steps() else { return false };
        let (block, index, warp) = (own.block, own.step, own.warp);
        let launch = self.sought.and_then(|sought| self.marks()[sought.fault].launch);
        let shows_all_warps = other.is_some_and(|other| other.warp != warp);
        (self.traced, self.warp, self.shows_all_warps) =
            (Traced { launch: launch.unwrap_or(0), block }, warp, shows_all_warps);
        let Some(ran) = &self.ran else { return false };
        let traced_launch = ran.view.program.as_ref().and_then(|program| program.traced_launch);
        if traced_launch != launch || ran.trace.as_ref().is_none_or(|trace| trace.block != block) {
            return false;
        }
        self.lay_track();
        self.position = self.track.as_ref().map_or(0, |track| track.position_of(index));
        true
    }

    /// The positions that must be in view together.
    pub(super) fn together(&self) -> Option<[usize; 2]> {
        let (track, (own, other)) = (self.track.as_ref()?, self.sought_steps()?);
        (track.trace.block == own.block).then_some([own, other?].map(|marked| track.position_of(marked.step)))
    }

    /// A button for each step of the finding, with its lanes drawn.
    pub(super) fn steps_of(&self, context: &Context<Self>, finding: &Finding) -> Html {
        let is_its = |(_, mark): &(usize, &FaultMark)| {
            (&mark.code, &mark.message, mark.steps[0].line) == (&finding.code, &finding.message, finding.location.line)
        };
        let (Some(ran), Some((fault, mark))) = (&self.ran, self.marks().iter().enumerate().find(is_its)) else {
            return Html::default();
        };
        let button = |(step, marked): (usize, &MarkedStep)| {
            let sought = Sought { fault, step };
            let is_only_block = ran.view.grid == [1; 3] && mark.launch.is_none();
            let launch = mark.launch.map(|launch| format!("launch {}, ", launch + 1)).unwrap_or_default();
            let block = if is_only_block { String::new() } else { format!("block {}, ", marked.block) };
            let words = format!("{launch}{block}warp {}, {} {}", marked.warp, lanes::named(marked.lanes), marked.did);
            let is_past_trace = marked.step as usize >= MAX_TRACED_STEPS;
            let bars: String = lanes::of(marked.lanes).map(|lane| format!("M{} 0v8", 1 + 2 * lane)).collect();
            html! {
                <button class="wl-marked-step" disabled={is_past_trace} aria-current={(self.sought == Some(sought)).then_some("step")}
                    onclick={context.link().callback(move |_| Message::Seek(sought))}>
                    <svg aria-hidden="true" width={(2 * ran.view.warp_size).to_string()} height="8"><path d={bars} /></svg>
                    {format!("{} at line {}", words.trim_end(), marked.line)}
                    if is_past_trace { {", after the timeline ends"} }
                </button>
            }
        };
        html!(<span class="wl-marked-steps">{for mark.steps.iter().enumerate().map(button)}</span>)
    }
}
