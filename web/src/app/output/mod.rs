//! The pane of the lowered output: the fields that specialize the code, the listing of a stage, and what that bought.

pub mod field;
mod launch;
mod leftovers;
mod listing;
mod lowering;
mod parameters;
mod passes;
mod summary;

use crate::draft::{Document, ListedStage, Setting};
use crate::languages::Profile;
use crate::layout::{PaneId, Spot};
use crate::plan::TextFacts;
use crate::results::{Gap, Output, Shared};
use crate::widgets::{Icon, Pane, Segment, icon_button, placeholder, segments, stale_banner, switch};
use listing::ListingBox;
use parameters::Parameters;
pub use passes::PassesPane;
use summary::Summary;
use warplens_core::Report;
use warplens_core::diagnostic::Location;
use warplens_core::report::Finding;
use warplens_core::request::Stage;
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
    pub on_download: Callback<()>,
}

#[component]
pub fn OutputPane(props: &OutputPaneProps) -> Html {
    let output = props.output.as_ref().filter(|output| !output.listing.text.trim().is_empty());
    let is_lowered = Profile::of(props.text.language).is_lowered();
    let is_stopped = props.output.is_none() && !props.leftovers.is_empty();
    let detail = match output {
        Some(output) if Profile::of(output.language).is_lowered() => lowering::step_picker(props, output),
        Some(output) => stage_picker(props, output.listing.stage),
        None if is_stopped => stage_picker(props, Stage::Kernels),
        None => Html::default(),
    };
    let tools = html! {
        <>
            if !is_lowered {
                {switch("Fold", "Work out what has become constant, and drop the code that cannot run", props.folds,
                    &props.on_set.reform(Setting::Fold))}
            }
            {switch("Diff", "Show the lines added and removed since the stage before", props.shows_diff, &props.on_diff)}
            if output.is_some() { {icon_button(Icon::Download, "Download the output", props.on_download.reform(drop))} }
        </>
    };
    let on_reset = (!is_lowered && props.document.overrides_text()).then(|| props.on_set.reform(|()| Setting::Reset));
    html! {
        <Pane id={PaneId::Output} {detail} {tools}>
            if is_lowered {
                {lowering::lookup_field(props)}
            } else {
                <Parameters text={props.text.clone()} document={props.document.clone()} current={props.current.clone()}
                    generation={props.generation} report={props.report.clone()} on_set={&props.on_set} />
            }
            if let Some(output) = output {
                <div class={classes!("wl-view", props.gap.map(|_| "is-stale"))}>
                    <ListingBox output={output.clone()} shows_diff={props.shows_diff} spot={props.spot}
                        on_line={props.on_reveal.reform(Spot::start_of)} />
                    {stale_banner(props.gap)}
                </div>
                {leftovers::footnotes(props)}
            } else if is_stopped && props.gap.is_none() {
                {leftovers::in_place_of_listing(props)}
            } else {
                {placeholder(props.gap, "output", "The module is printed here, and each stage that follows.")}
            }
            <Summary output={output.cloned()} is_stale={props.gap.is_some()} {on_reset}
                is_specialized={props.replaces || props.folds} is_fold_stopped={props.folds && props.text.has_token_errors} />
        </Pane>
    }
}

fn stage_picker(props: &OutputPaneProps, shown: Stage) -> Html {
    let segment = |label, stage, title, setting: Option<Setting>| Segment {
        label,
        title,
        chosen: stage == shown,
        onclick: setting.map(|setting| props.on_set.reform(move |_| setting.clone())),
    };
    let input = segment("Input", Stage::Input, "The text, printed again", Some(Setting::Stage(ListedStage::Input)));
    let (title, setting) = match props.replaces {
        true => ("With the values and launch sizes in place", Some(Setting::Stage(ListedStage::Replaced))),
        false => ("Give a parameter a value first", None),
    };
    let replaced = segment("Replaced", Stage::Replaced, title, setting);
    let (title, setting) = match (props.text.has_token_errors, props.folds) {
        (true, _) => ("Folding needs the token errors mended", None),
        (false, true) => ("After folding", Some(Setting::Stage(ListedStage::Last))),
        (false, false) => ("Switch folding on", Some(Setting::Fold(true))),
    };
    let folded = segment("Folded", Stage::Folded, title, setting);
    let kernels = Profile::of(props.text.language).has_boundary().then(|| {
        let stage = if props.replaces || props.folds { ListedStage::Kernels } else { ListedStage::Last };
        segment("Kernels", Stage::Kernels, "The launched kernels, as LLVM IR", Some(Setting::Stage(stage)))
    });
    segments("Stage", [input].into_iter().chain(kernels).chain([replaced, folded]))
}
