//! The pane of the graph. The core draws it; this shows it.

mod actions;
mod camera;
mod canvas;
mod highlight;
mod mask;
mod parts;
mod picture;
mod words;

use crate::browser::download;
use crate::document::Side;
use crate::engine::{Engine, Outcome};
use crate::file_names::stage_suffix;
use crate::panes::{PaneId, Spot};
use crate::results::{Drawing, Gap, Shared};
use crate::widgets::{Icon, Pane, Segment, Select, download_button, placeholder, segments, stale_banner};
pub use actions::{infer_button, pass_sides};
use canvas::Canvas;
use warplens_base::diagnostic::Location;
use warplens_protocol::report::FunctionOutline;
use warplens_protocol::request::{GraphRequest, Language, Stage, Views};
use warplens_state::host::GraphFormat;
use warplens_state::notice::Notice;
use warplens_state::playground::Focus;
use words::Words;
use yew::prelude::*;

const BOUNDARY_TITLE: &str = "Host and device";

#[derive(PartialEq, Properties)]
pub struct GraphPaneProps {
    pub drawing: Option<Shared<Drawing>>,
    pub gap: Option<Gap>,
    pub generation: u32,
    pub language: Language,
    pub functions: Shared<Vec<FunctionOutline>>,
    pub spot: Option<Spot>,
    /// The step of the run, whose lanes are shown on its block.
    pub focus: Option<Focus>,
    /// Something is replaced, folded or lowered, so there is a before and an after.
    pub has_sides: bool,
    pub has_errors: bool,
    /// The text is one of dumps.
    pub is_of_pass: bool,
    /// These float over the drawing.
    pub actions: Html,
    pub on_side: Callback<Side>,
    pub on_reveal: Callback<Location>,
    pub on_go: Callback<()>,
    pub on_function: Callback<String>,
    pub on_download: Callback<GraphFormat>,
}

#[component]
pub fn GraphPane(props: &GraphPaneProps) -> Html {
    let as_text = use_state(|| false);
    let Some(drawing) = &props.drawing else {
        let (title, advice) = if props.language.profile().has_boundary() {
            (Some(BOUNDARY_TITLE), "Define a function that takes a `mem.M`, and its tokens are drawn here.")
        } else if props.is_of_pass {
            (None, "The dump of this pass has no function to draw.")
        } else {
            (None, "Define a function, and its blocks, cycles and tokens are drawn here.")
        };
        return html! { <Pane id={PaneId::Graph} {title}>{placeholder(props.gap, "graph", advice)}</Pane> };
    };
    let choices: Vec<_> =
        props.functions.iter().map(|function| (function.name.clone(), function.shown_name())).collect();
    let detail = html! {
        if let Some(function) = drawing.function() {
            <Select label="Function" {choices} chosen={function.to_owned()} on_pick={&props.on_function} />
        }
    };
    let title = drawing.is_boundary.then_some(BOUNDARY_TITLE);
    let export_button = |(format, label, word): (GraphFormat, _, _)| {
        download_button(label, Some(word), props.gap.is_some(), props.on_download.reform(move |_| format))
    };
    let toggle = {
        let as_text = as_text.clone();
        move |_| as_text.set(!*as_text)
    };
    let tools = html! {
        <>
            <button class="wl-button wl-square" aria-label="Show as text" title="Show as text"
                aria-pressed={as_text.to_string()} onclick={toggle}>{Icon::List.html()}</button>
            {for [(GraphFormat::Svg, "Download SVG", "SVG"), (GraphFormat::Dot, "Download DOT", "DOT")].map(export_button)}
        </>
    };
    let on_line = props.on_reveal.reform(Spot::start_of);
    html! {
        <Pane id={PaneId::Graph} {title} {detail} {tools}>
            <div class={classes!("wl-view", props.gap.map(|_| "is-stale"))}>
                if *as_text {
                    <Words drawing={drawing.clone()} {on_line} />
                } else {
                    <Canvas drawing={drawing.clone()} generation={props.generation} spot={props.spot}
                        focus={props.focus.clone().filter(|focus| drawing.function() == Some(&focus.function))}
                        {on_line} on_go={&props.on_go} />
                }
                if props.has_sides { {side_picker(props, drawing.view.stage)} }
                {props.actions.clone()}
                {stale_banner(props.gap)}
            </div>
        </Pane>
    }
}

fn side_picker(props: &GraphPaneProps, drawn: Stage) -> Html {
    let segment = |label, side, title| Segment {
        label,
        title,
        chosen: (drawn == Stage::Input) == (side == Side::Before),
        onclick: Some(props.on_side.reform(move |_| side)),
    };
    let [before, after] = if props.language.profile().has_boundary() {
        ["The host and the device, as written", "The blocks of a lowered kernel"]
    } else {
        ["The function as written", "The function once it is specialized or lowered"]
    };
    let before = segment("Before", Side::Before, before);
    let after = if props.has_errors {
        Segment { onclick: None, ..segment("After", Side::After, "Mend the errors first") }
    } else {
        segment("After", Side::After, after)
    };
    html! { <div class="wl-sides">{segments("Side of the graph", [before, after])}</div> }
}

pub fn export(drawing: &Drawing, format: GraphFormat, engine: &Engine, on_notice: Callback<Notice>) {
    let (subject, view) = (drawing.function().map(String::from), &drawing.view);
    let (suffix, svg) = (stage_suffix(view.stage), view.svg.clone());
    let save = move |outcome: Outcome| {
        let report = outcome.ok().unwrap_or_default();
        let shown = subject.as_ref().map(|name| FunctionOutline::shown_name_among(&report.functions, name));
        let stem = file_stem(shown.as_deref().unwrap_or("host_and_device"));
        let (extension, media_type, text) = match format {
            GraphFormat::Svg => ("svg", "image/svg+xml", svg.clone()),
            GraphFormat::Dot => ("dot", "text/vnd.graphviz", report.graph.into_ready().and_then(|graph| graph.dot)),
        };
        if text.and_then(|text| download(&format!("{stem}{suffix}.{extension}"), media_type, &text).ok()).is_none() {
            on_notice.emit(Notice::warning("The graph could not be exported."));
        }
    };
    let mut analysis = drawing.source.clone();
    let graph = (format == GraphFormat::Dot).then(|| GraphRequest {
        function: Some(view.function.clone()),
        stage: Some(view.stage),
        dot: true,
        ..GraphRequest::default()
    });
    // The outline has the function's name in the source.
    analysis.request.views = Views { graph, outline: true, pass: analysis.request.views.pass, ..Views::default() };
    engine.analyze(analysis, save.into());
}

/// As in `reduce_128`, for `reduce<128>`.
fn file_stem(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_").chars().take(100).collect()
}
