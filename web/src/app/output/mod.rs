//! The pane of the lowered output: the fields that specialize the code, the listing of a stage, and what that bought.

mod comparison;
pub mod field;
mod launch;
mod leftovers;
mod listing;
mod lowering;
mod parameters;
mod passes;
mod ptx;
mod stages;
mod summary;

use crate::document::{Document, Setting};
use crate::panes::{PaneId, Spot};
use crate::plan::{TextFacts, listed_stage};
use crate::results::{Gap, Output, Shared};
use crate::widgets::{Pane, download_button, placeholder, stale_banner, switch};
use listing::ListingBox;
use parameters::Parameters;
pub use passes::PassesPane;
use summary::Summary;
use warplens_base::diagnostic::Location;
use warplens_protocol::Report;
use warplens_protocol::report::Finding;
use warplens_protocol::request::Stage;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct OutputPaneProps {
    pub output: Option<Shared<Output>>,
    pub gap: Option<Gap>,
    pub leftovers: Shared<Vec<Finding>>,
    pub report: Option<Shared<Report>>,
    pub text: TextFacts,
    pub document: Document,
    pub generation: u32,
    /// The function in the graph.
    pub current: Option<String>,
    pub replaces: bool,
    pub folds: bool,
    pub shows_diff: bool,
    pub spot: Option<Spot>,
    pub on_reveal: Callback<Location>,
    pub on_set: Callback<Setting>,
    pub on_diff: Callback<bool>,
    /// Present if the listing can go into the editor.
    pub on_edit: Option<Callback<()>>,
    pub on_download: Callback<()>,
}

#[component]
pub fn OutputPane(props: &OutputPaneProps) -> Html {
    let has_text = |output: &&Shared<Output>| !output.listing.text.trim().is_empty();
    let output = props.output.as_ref().filter(|output| has_text(output) || output.emission.is_some());
    let emitted = output.and_then(|output| Some((output, output.emission.as_ref()?)));
    let profile = props.text.language.profile();
    let is_specialized = props.replaces || props.folds;
    let takes_values =
        is_specialized || !profile.is_lowering_step(output.map_or(Stage::Input, |output| output.listing.stage));
    // MLIR's long types and pipeline would leave its listing no room, so there the fields wait to be asked for.
    let asked_in = use_state(|| None);
    let is_asked = !profile.has_lowering_steps() || is_specialized || props.document.overrides_text();
    let is_asked = is_asked || *asked_in == Some(props.generation);
    let generation = props.generation;
    let on_specialize = (takes_values && !is_asked).then(|| Callback::from(move |()| asked_in.set(Some(generation))));
    let is_stopped = props.output.is_none() && !props.leftovers.is_empty();
    let detail = match output {
        Some(output) => stages::picker(props, output.listing.stage),
        None if (is_stopped || props.gap == Some(Gap::Errors))
            && listed_stage(&props.document, &props.text) == Stage::Ptx =>
        {
            stages::picker(props, Stage::Ptx)
        }
        None if is_stopped => stages::picker(props, profile.base),
        None => Html::default(),
    };
    let tools = html! {
        <>
            if takes_values {
                {switch("Fold", "Work out what has become constant, and drop the code that cannot run", props.folds,
                    &props.on_set.reform(Setting::Fold))}
            }
            if emitted.is_none() {
                {switch("Diff", "Show the lines added and removed since the stage before", props.shows_diff, &props.on_diff)}
            }
            if let Some(on_edit) = &props.on_edit {
                <button class="wl-button" title="Put this LLVM IR in the editor" onclick={on_edit.reform(drop)}>
                    {"Edit this IR"}
                </button>
            }
            if output.filter(has_text).is_some() {
                {download_button("Download the output", None, props.gap.is_some(), props.on_download.reform(drop))}
            }
        </>
    };
    let on_reset = props.document.overrides_text().then(|| props.on_set.reform(|()| Setting::Reset));
    html! {
        <Pane id={PaneId::Output} {detail} {tools}>
            {lowering::lookup_field(props)}
            if takes_values && is_asked {
                <Parameters text={props.text.clone()} document={props.document.clone()} current={props.current.clone()}
                    generation={props.generation} report={props.report.clone()} on_set={&props.on_set} />
            }
            if let Some((output, emission)) = emitted {
                {ptx::body(props, output, emission)}
            } else if let Some(output) = output {
                <div class={classes!("wl-view", props.gap.map(|_| "is-stale"))}>
                    <ListingBox output={output.clone()} shows_diff={props.shows_diff} spot={props.spot}
                        on_line={props.on_reveal.reform(Spot::start_of)} />
                    {stale_banner(props.gap)}
                </div>
                {leftovers::footnote(props, &props.leftovers)}
            } else if is_stopped && props.gap.is_none() {
                {leftovers::verdict(props, "There is no LLVM IR", &props.leftovers)}
            } else {
                {placeholder(props.gap, "output", "The module is printed here, and each stage that follows.")}
            }
            <Summary output={output.cloned()} is_stale={props.gap.is_some()} {on_reset} {on_specialize}
                functions={props.text.functions.clone()}
                {is_specialized} is_fold_stopped={props.folds && props.text.has_token_errors} />
        </Pane>
    }
}
