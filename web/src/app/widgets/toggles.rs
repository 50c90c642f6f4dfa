//! Small controls that show all their states at once.

use yew::prelude::*;

pub struct Segment {
    pub label: &'static str,
    pub title: &'static str,
    pub chosen: bool,
    /// Absent while it cannot be chosen. The title then says why.
    pub onclick: Option<Callback<MouseEvent>>,
}

/// A row of buttons, of which one is chosen.
pub fn segments(label: &str, all: impl IntoIterator<Item = Segment>) -> Html {
    let button = |Segment { label, title, chosen, onclick }| {
        let disabled = onclick.is_none().to_string();
        html! { <button {title} aria-pressed={chosen.to_string()} aria-disabled={disabled} {onclick}>{label}</button> }
    };
    html! { <span class="wl-segments" role="group" aria-label={label.to_owned()}>{for all.into_iter().map(button)}</span> }
}

pub fn switch(label: &'static str, title: &'static str, is_on: bool, on_set: &Callback<bool>) -> Html {
    html! {
        <button class="wl-button wl-switch" role="switch" {title} aria-checked={is_on.to_string()}
            onclick={on_set.reform(move |_| !is_on)}>{label}</button>
    }
}
