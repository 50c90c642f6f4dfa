//! The pane of the lowered output: the parameters that can be given values, and the listing.

mod listing;
mod parameters;

use crate::draft::Value;
use crate::layout::{PaneId, Spot};
use crate::results::{Gap, Shared};
use crate::widgets::{Pane, placeholder, stale_banner};
use listing::ListingBox;
use parameters::Parameters;
use warplens_core::Report;
use warplens_core::diagnostic::Location;
use warplens_core::report::{FunctionOutline, Listing};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct OutputPaneProps {
    pub listing: Option<Shared<Listing>>,
    pub gap: Option<Gap>,
    pub report: Option<Shared<Report>>,
    pub functions: Shared<Vec<FunctionOutline>>,
    /// The function in the graph.
    pub current: Option<String>,
    pub values: Vec<Value>,
    pub spot: Option<Spot>,
    pub on_reveal: Callback<Location>,
    pub on_value: Callback<Value>,
    pub on_clear: Callback<()>,
}

#[component]
pub fn OutputPane(props: &OutputPaneProps) -> Html {
    let listing = props.listing.as_ref().filter(|listing| !listing.text.trim().is_empty());
    let changed = listing.map_or(0, |listing| listing.lines.iter().filter(|line| line.changed).count());
    let detail = html! {
        <span class="wl-detail" role="status">
            {match changed {
                0 if listing.is_none() || props.gap.is_some() => String::new(),
                0 => "Give a parameter a value to specialize it".into(),
                1 => "± 1 line changed".into(),
                _ => format!("± {changed} lines changed"),
            }}
        </span>
    };
    let tools = html! {
        if !props.values.is_empty() {
            <button class="wl-button" onclick={props.on_clear.reform(drop)}>{"Clear values"}</button>
        }
    };
    html! {
        <Pane id={PaneId::Output} {detail} {tools}>
            <Parameters functions={props.functions.clone()} current={props.current.clone()}
                values={props.values.clone()} report={props.report.clone()} on_value={&props.on_value} />
            if let Some(listing) = listing {
                <div class={classes!("wl-view", props.gap.map(|_| "is-stale"))}>
                    <ListingBox listing={listing.clone()} spot={props.spot}
                        on_line={props.on_reveal.reform(Spot::start_of)} />
                    {stale_banner(props.gap)}
                </div>
            } else {
                {placeholder(props.gap, "output", "The module is printed here, with any parameter values in place.")}
            }
        </Pane>
    }
}
