//! The fields for the sizes of the block and the grid.

use super::field::Field;
use super::parameters::ParametersProps;
use crate::draft::Setting;
use crate::plan::{BAD_BLOCK, BAD_GRID};
use crate::widgets::Select;
use yew::prelude::*;

pub fn fields(props: &ParametersProps) -> Html {
    let (document, comment) = (&props.document, &props.text.comment);
    let field = |name: &'static str, code, setting: fn(String) -> Setting, sizes: [_; 2]| Field {
        label: html!(<span>{name}</span>),
        value: sizes.into_iter().find_map(Option::as_deref).unwrap_or_default(),
        fault: props.findings().find(|finding| finding.code == code),
        is_marked: false,
        on_value: props.on_set.reform(setting),
    };
    html! {
        <>
            {field("block", BAD_BLOCK, Setting::Block, [&document.block, &comment.block])
                .text("256", "The threads of a block, on up to three axes: `256` or `16,16`")}
            {field("grid", BAD_GRID, Setting::Grid, [&document.grid, &comment.grid])
                .text("64", "The blocks of the grid, on up to three axes: `64` or `8,8`")}
        </>
    }
}

/// Where there are several kernels, the launch has a row of its own, which says whose it is.
pub fn row(props: &ParametersProps) -> Html {
    let from_text = props.text.comment.kernel.as_ref().map(|name| format!("@{}", name.trim_start_matches('@')));
    let mut choices = vec![(String::new(), from_text.map_or("all kernels".into(), |name| name + " (from the text)"))];
    choices.extend(props.text.kernels().map(|kernel| (kernel.name.clone(), format!("@{}", kernel.name))));
    let chosen = props.document.kernel.clone().filter(|name| choices.iter().any(|(kernel, _)| kernel == name));
    let on_pick = props.on_set.reform(|name: String| Setting::Kernel(Some(name).filter(|name| !name.is_empty())));
    html! {
        <div class="wl-function" role="group" aria-label="Launch">
            <span class="wl-control">
                {"launch of"}<Select label="Kernel" {choices} chosen={chosen.unwrap_or_default()} {on_pick} />
            </span>
            {fields(props)}
        </div>
    }
}
