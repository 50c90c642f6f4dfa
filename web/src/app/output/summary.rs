//! What specialization bought, and the trace of what it put in place.

use crate::results::{Output, Shared};
use crate::widgets::Icon;
use warplens_protocol::report::{Counts, FunctionOutline, TraceEntry};
use warplens_protocol::request::Stage;
use yew::prelude::*;

/// A launch gives entries for each function of the module.
const TRACE_LIMIT: usize = 500;
/// A list may have many thousands of elements, and the listing has them all.
const VALUE_LIMIT: usize = 200;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub output: Option<Shared<Output>>,
    pub functions: Shared<Vec<FunctionOutline>>,
    pub is_stale: bool,
    pub is_specialized: bool,
    pub is_fold_stopped: bool,
    /// Absent while there is nothing to reset.
    pub on_reset: Option<Callback<()>>,
    /// Present while the fields are hidden.
    pub on_specialize: Option<Callback<()>>,
}

#[component]
pub fn Summary(props: &SummaryProps) -> Html {
    let is_open = use_state(|| false);
    if props.output.is_none() && props.on_reset.is_none() {
        return Html::default();
    }
    let entries = props.output.as_ref().map_or(&[][..], |output| &output.trace);
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let status = match &props.output {
        None => Html::default(),
        Some(output) if output.emission.is_some() => output.emission.iter().map(super::ptx::counts).collect(),
        Some(output) if output.language.profile().is_lowering_step(output.listing.stage) => {
            counts(output).unwrap_or_default()
        }
        Some(output) if output.language.profile().has_boundary() && output.listing.stage == Stage::Input => {
            html!(<span>{"The text, printed again"}</span>)
        }
        Some(output) if !output.language.profile().is_lowered() => html!(<span>{"The text as it stands"}</span>),
        Some(_) if props.is_fold_stopped => html!(<span>{"Not folded: the tokens have errors"}</span>),
        Some(_) if !props.is_specialized && props.on_specialize.is_none() => {
            html!(<span>{"Give a parameter a value to specialize the code"}</span>)
        }
        Some(output) => counts(output).unwrap_or_default(),
    };
    html! {
        <>
            if *is_open && !entries.is_empty() { {trace(entries, &props.functions, props.is_stale)} }
            <div class={classes!("wl-summary", props.is_stale.then_some("is-stale"))}>
                <p class="wl-effect" role="status" aria-label="Counts">{status}</p>
                <div class="wl-tools">
                    if !entries.is_empty() {
                        <button class="wl-button wl-trace-toggle" aria-expanded={is_open.to_string()} onclick={toggle}>
                            {"Trace"}{Icon::Chevron.html()}
                        </button>
                    }
                    if let Some(on_specialize) = &props.on_specialize {
                        <button class="wl-button" title="Give the parameters values" onclick={on_specialize.reform(drop)}>
                            {"Specialize…"}
                        </button>
                    }
                    if let Some(on_reset) = &props.on_reset {
                        <button class="wl-button" title="Forget the values, the launch and the choice of folding made here"
                            onclick={on_reset.reform(|click: MouseEvent| crate::browser::hand_focus_back(&click))}>{"Reset"}</button>
                    }
                </div>
            </div>
        </>
    }
}

/// From the first stage in the same language to the one that is shown.
fn counts(output: &Output) -> Option<Html> {
    let profile = output.language.profile();
    let is_lowered = profile.is_lowering_step(output.listing.stage);
    let base = if is_lowered { Stage::Input } else { profile.base };
    let before = output.stages.iter().find(|summary| summary.stage == base)?.counts;
    let after = output.stages.iter().find(|summary| summary.stage == output.listing.stage)?.counts;
    let count = |noun: &'static str, of: fn(Counts) -> u32| {
        let (before, after) = (of(before), of(after));
        html! {
            <span>
                {noun}{" "}
                if output.listing.stage != base { {before}{" → "} }
                <b class={classes!((after < before && !is_lowered).then_some("wl-passed"))}>{after}</b>{" "}
            </span>
        }
    };
    Some(html! {
        <>
            {count(if is_lowered { "ops" } else { "instructions" }, |counts| counts.instructions)}
            {count("branches", |counts| counts.branches)}
            {count("blocks", |counts| counts.blocks)}
        </>
    })
}

fn trace(entries: &[TraceEntry], functions: &[FunctionOutline], is_stale: bool) -> Html {
    let row = |entry: &TraceEntry| {
        let mut value: String = entry.value.chars().take(VALUE_LIMIT).collect();
        if value.len() < entry.value.len() {
            value.push('…');
        }
        html! {
            <tr>
                <td>{FunctionOutline::shown_name_among(functions, &entry.function)}</td>
                <td>{entry.position.map_or("–".into(), |position| position.to_string())}</td>
                <td>{&entry.subject}</td>
                <td>{value}</td>
            </tr>
        }
    };
    html! {
        <div class={classes!("wl-trace", is_stale.then_some("is-stale"))} tabindex="0">
            <table aria-label="Trace">
                <thead><tr>{for ["Function", "Position", "What", "Value"].map(|title| html!(<th>{title}</th>))}</tr></thead>
                <tbody>{for entries.iter().take(TRACE_LIMIT).map(row)}</tbody>
            </table>
            if entries.len() > TRACE_LIMIT {
                <p class="wl-detail">{format!("{} more are not shown.", entries.len() - TRACE_LIMIT)}</p>
            }
        </div>
    }
}
