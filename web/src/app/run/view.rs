//! Puts the parts of the pane together.

use super::details::Detail;
use super::form::Form;
use super::timeline::Timeline;
use super::track::warp_count;
use super::{Message, Obstacle, Ran, RunPane, block_count, counts, program};
use crate::panes::PaneId;
use crate::widgets::{Pane, Select, When};
use warplens_state::playground::RunEvent;
use web_sys::HtmlInputElement;
use yew::prelude::*;

impl RunPane {
    pub(super) fn pane(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        if !props.is_open {
            return html!(<Pane id={PaneId::Run}>{Html::default()}</Pane>);
        }
        let detail = self.ran.as_ref().map(|ran| self.scope(context, ran)).unwrap_or_default();
        let is_host = self.ran.as_ref().is_some_and(|ran| ran.view.host.is_some());
        let shows_program = self.shows_program();
        let is_stale = !self.is_current(props);
        let has_form = self.filled.kernel.is_some() || matches!(self.obstacle, Some(Obstacle::Launch));
        html! {
            <Pane id={PaneId::Run} {detail}>
                if has_form {
                    <Form filled={self.filled.clone()} typed={props.typed.clone()} functions={props.functions.clone()}
                        is_program={props.is_program}
                        on_typed={props.on_event.reform(RunEvent::Typed)} on_file={link.callback(Message::ReadFile)} />
                }
                {self.verdict(context)}
                if let Some(ran) = &self.ran {
                    <div class={classes!("wl-run", is_stale.then_some("is-stale"), is_host.then_some("is-host"), shows_program.then_some("is-program"))} aria-busy={self.is_running.to_string()}>
                        if let (Some(track), false) = (&self.track, shows_program) {
                            <Timeline track={track.clone()} position={self.position} together={self.together()} is_held={is_stale}
                                on_position={link.callback(Message::Go)} on_export={link.callback(Message::Export)} />
                        } else if ran.view.program.is_none() {
                            <p class="wl-placeholder">{"No step of these threads was recorded."}</p>
                        }
                        if props.is_expanded && !is_host && !shows_program {
                            <div class="wl-run-aside">{counts::tables(&ran.view, &props.on_event)}</div>
                        }
                        {self.details(context, ran)}
                    </div>
                }
            </Pane>
        }
    }

    /// A program's output and launches have the room of the timeline, until a launch is stepped through.
    pub(super) fn shows_program(&self) -> bool {
        let is_program = self.ran.as_ref().is_some_and(|ran| ran.view.program.is_some());
        is_program && (self.detail == Detail::Program || self.track.is_none())
    }

    /// Which threads the timeline is of.
    fn scope(&self, context: &Context<Self>, ran: &Ran) -> Html {
        let link = context.link();
        let (blocks, warps) = (block_count(&ran.view), ran.trace.as_deref().map_or(1, warp_count));
        let on_block = link.callback(Message::SetBlock).when(move |event: InputEvent| {
            event.target_unchecked_into::<HtmlInputElement>().value().parse().ok().filter(|&block| block < blocks)
        });
        let choices = (0..warps).map(|warp| (warp.to_string(), format!("warp {warp}")));
        let choices: Vec<_> = choices.chain([("all".into(), "all warps".into())]).collect();
        let chosen = if self.shows_all_warps { "all".into() } else { self.warp.to_string() };
        let model = match ran.view.host {
            Some(_) => "A model of OpenACC. Functions without a body do not run.".into(),
            None => format!("A model of what {} allows, not of a GPU's timing.", ran.view.chip),
        };
        let model = html!(<p class="wl-model" role="note">{model}</p>);
        if self.shows_program() {
            return model;
        }
        html! {
            <>
                {program::picker(&ran.view, &link.callback(Message::SetLaunch))}
                if blocks > 1 {
                    <label class="wl-traced">
                        {"thread block"}
                        <input type="number" min="0" max={(blocks - 1).to_string()} value={self.traced.block.to_string()}
                            oninput={on_block} />
                    </label>
                }
                if warps > 1 {
                    <Select label="Warp" {choices} {chosen}
                        on_pick={link.callback(|warp: String| Message::SetWarp(warp.parse().ok()))} />
                }
                if ran.view.program.is_none() { {model} }
            </>
        }
    }
}
