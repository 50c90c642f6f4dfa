//! The controls of a language that is lowered in steps.

use super::OutputPaneProps;
use super::field::Field;
use crate::draft::Setting;
use crate::languages::{Profile, Step};
use crate::results::Output;
use crate::widgets::{Segment, segments};
use warplens_core::Options;
use warplens_core::request::Stage;
use yew::prelude::*;

static INPUT: Step = Step { stage: Stage::Input, label: "Input", title: "The text, printed again" };

pub fn step_picker(props: &OutputPaneProps, output: &Output) -> Html {
    let segment = |&Step { stage, label, title }| {
        let has_run = output.stages.iter().any(|summary| summary.stage == stage);
        // An error of that step shows only once it is picked.
        let is_open = has_run || stage == Stage::HostData && has_host_data(props);
        Segment {
            label,
            title: if is_open { title } else { "This step changes nothing here, or an error stops it" },
            chosen: stage == output.listing.stage,
            onclick: is_open.then(|| props.on_set.reform(move |_| Setting::Step(stage))),
        }
    };
    segments("Stage", [&INPUT].into_iter().chain(Profile::of(output.language).steps).map(segment))
}

/// It goes by the text, since a name that clashes stops the step and must still be mended.
fn has_host_data(props: &OutputPaneProps) -> bool {
    props.document.text.contains("acc.host_data")
}

pub fn lookup_field(props: &OutputPaneProps) -> Html {
    if !has_host_data(props) {
        return Html::default();
    }
    let field = Field {
        label: html!(<span class="wl-word">{"Runtime look-up"}</span>),
        value: props.document.acc_lookup.as_deref().unwrap_or_default(),
        fault: None,
        is_marked: false,
        on_value: props.on_set.reform(Setting::Lookup),
    };
    let usual = props.text.comment.acc_lookup.as_deref().unwrap_or(Options::ACC_LOOKUP);
    html! {
        <div class="wl-settings wl-lookup">
            <div class="wl-parameters"><div class="wl-function">
                {field.input(usual.into(), "The function that gives the device address for each `acc.use_device`")}
            </div></div>
        </div>
    }
}
