//! What can be looked at under the timeline.

use super::counts::{self, line_link, source_note, table};
use super::inspect::{Buffers, Values};
use super::track::Track;
use super::{Message, Ran, RunPane, grouped, host, lanes, program};
use crate::panes::Spot;
use crate::widgets::{Segment, segments};
use std::ops::Range;
use warplens_base::diagnostic::Location;
use warplens_protocol::report::run::RunView;
use warplens_state::playground::RunEvent;
use yew::prelude::*;

/// The table of steps has a page of this many.
const LISTED_STEPS: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    Program,
    Device,
    #[default]
    Values,
    Memory,
    End,
    Counts,
    Steps,
    Printed,
}

impl Detail {
    const ALL: [(Self, &str, &str); 8] = [
        (Self::Program, "Program", "What the program printed, and the kernels that it launched"),
        (Self::Device, "OpenACC", "What is on the device just after this step, and what each directive and call did"),
        (Self::Values, "Values", "Each value in each lane, just after this step"),
        (Self::Memory, "Memory", "The buffers, just after this step"),
        (Self::End, "At the end", "The buffers, after the whole run"),
        (Self::Counts, "Counts", "Bank conflicts, coalescing and divergent branches, over the whole run"),
        (Self::Steps, "Steps", "The timeline as a table"),
        (Self::Printed, "Printed", "What printf wrote"),
    ];

    pub fn needs_snapshot(self) -> bool {
        matches!(self, Self::Device | Self::Values | Self::Memory)
    }

    /// What to show when the reader goes to a step.
    pub fn with_timeline(self) -> Self {
        if self == Self::Program { Self::default() } else { self }
    }

    /// What to show of a run of another function than before.
    pub fn first_for(self, view: &RunView) -> Self {
        match self {
            _ if view.program.is_some() => Self::Program,
            _ if view.host.is_some() => Self::Device,
            Self::Program | Self::Device => Self::default(),
            _ => self,
        }
    }
}

impl RunPane {
    pub(super) fn details(&self, context: &Context<Self>, ran: &Ran) -> Html {
        let (props, link) = (context.props(), context.link());
        let is_offered = |detail| match detail {
            Detail::Program => ran.view.program.is_some(),
            _ if ran.view.program.is_some() && self.track.is_none() => false,
            Detail::Device => ran.view.host.is_some(),
            Detail::Counts => !props.is_expanded && ran.view.host.is_none(),
            Detail::Printed => !ran.view.printed.is_empty() && ran.view.program.is_none(),
            _ => true,
        };
        let shown = match self.detail {
            _ if self.shows_program() => Detail::Program,
            detail if is_offered(detail) => detail,
            _ => Detail::End,
        };
        let choices =
            Detail::ALL.into_iter().filter(|&(detail, ..)| is_offered(detail)).map(|(detail, label, title)| {
                let onclick = Some(link.callback(move |_| Message::SetDetail(detail)));
                Segment { label, title, chosen: detail == shown, onclick }
            });
        let on_reveal = props.on_event.reform(RunEvent::Revealed);
        let snapshot = self.snapshot.clone().zip(self.track.as_ref());
        let body = match shown {
            Detail::Program => Some(program::tables(&ran.view, &link.callback(Message::SetLaunch), &on_reveal)),
            Detail::Device => ran.view.host.as_ref().zip(self.track.as_ref()).map(|(view, track)| {
                let mapped = self.snapshot.as_ref().map(|snapshot| &snapshot.mapped[..]);
                host::tables(view, mapped, track, self.position, &link.callback(Message::Go), &on_reveal)
            }),
            Detail::Values => snapshot.and_then(|(snapshot, track)| {
                // While a replay is on its way, the values are still those of an earlier step.
                let step = *track.trace.steps.get(snapshot.step as usize)?;
                let line = track.trace.sites[step.site as usize].line;
                Some(html!(<Values {snapshot} {line} active={step.active} present={track.present(step.warp)} {on_reveal} />))
            }),
            Detail::Memory => snapshot.map(|(snapshot, _)| html!(<Buffers {snapshot} />)),
            Detail::End => ran.end.clone().map(|snapshot| html!(<><Buffers {snapshot} />{self.save_buttons(context)}</>)),
            Detail::Counts => Some(counts::tables(&ran.view, &props.on_event)),
            Detail::Steps => {
                self.track.as_ref().map(|track| steps(track, self.position, &link.callback(Message::Go), &on_reveal))
            }
            Detail::Printed => Some(html!(<pre>{&ran.view.printed}</pre>)),
        };
        let is_behind = shown.needs_snapshot() && self.snapshot.as_ref().map(|it| it.step) != self.replayed;
        html! {
            <div class="wl-details">
                {segments("Detail", choices)}
                <div class={classes!("wl-detail-body", is_behind.then_some("is-stale"))} tabindex="0" role="group"
                    aria-label="Detail of the run" aria-busy={is_behind.to_string()}>{body}</div>
            </div>
        }
    }
}

fn steps(track: &Track, position: usize, on_go: &Callback<usize>, on_reveal: &Callback<Location>) -> Html {
    let start = position - position % LISTED_STEPS;
    let end = (start + LISTED_STEPS).min(track.len());
    let go =
        |to: usize, words: String| html!(<button class="wl-link" onclick={on_go.reform(move |_| to)}>{words}</button>);
    let row = |stretch: Range<usize>| {
        let (step, site) = (track.entries[stretch.start].step, track.site(stretch.start));
        let [first, last] = [stretch.start + 1, stretch.end].map(|number| grouped(number as u64));
        let masks = [step.active, track.elsewhere(step), step.waiting, step.exited];
        html! {
            <tr aria-current={stretch.contains(&position).then_some("step")}>
                <th scope="row">{go(stretch.start, if stretch.len() == 1 { first } else { format!("{first}–{last}") })}</th>
                <td>{step.warp}</td>
                <td>
                    if site.is_block_written { <code>{&site.block}</code>{" "} }
                    {line_link(Spot::start_of(site.line), on_reveal)}{source_note(site.source.as_ref())}
                </td>
                {for masks.map(|mask| html!(<td>{lanes::listed(mask)}</td>))}
            </tr>
        }
    };
    let columns = ["Steps", "Warp", "Block", "Active", "On another path", "Waiting", "Exited"];
    html! {
        <>
            {table("Steps", &columns, track.stretches(start..end).map(row).collect())}
            <p class="wl-run-more">
                if start > 0 { {go(start - 1, "Earlier steps".into())} }
                if end < track.len() { {go(end, "Later steps".into())} }
            </p>
        </>
    }
}
