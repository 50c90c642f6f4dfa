//! The run of a whole CUDA program: what it printed, and its launches, of which one is on the timeline.

use super::counts::{line_link, table};
use super::grouped;
use crate::panes::Spot;
use crate::widgets::{Select, When, prose};
use warplens_base::diagnostic::Location;
use warplens_protocol::report::program::LaunchRow;
use warplens_protocol::report::run::{Ending, RunView};
use yew::prelude::*;

/// The launch that the timeline is of.
pub fn traced(view: &RunView) -> Option<&LaunchRow> {
    let program = view.program.as_ref()?;
    program.launches.get(program.traced_launch? as usize)
}

fn name(launch: &LaunchRow) -> &str {
    launch.source_name.as_deref().unwrap_or(&launch.kernel)
}

/// As in `16 × 16`, without the axes at the end that have one.
fn sizes(axes: [u32; 3]) -> String {
    let used = axes.iter().rposition(|&size| size != 1).unwrap_or(0);
    axes[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join(" × ")
}

pub fn picker(view: &RunView, on_launch: &Callback<u32>) -> Html {
    let Some(program) = view.program.as_ref().filter(|program| program.launches.len() > 1) else {
        return Html::default();
    };
    let choice = |(index, launch): (usize, _)| (index.to_string(), format!("launch {}: {}", index + 1, name(launch)));
    let choices: Vec<_> = program.launches.iter().enumerate().map(choice).collect();
    let chosen = program.traced_launch.unwrap_or(0).to_string();
    html!(<Select label="Launch to step through" {choices} {chosen} on_pick={on_launch.when(|index: String| index.parse().ok())} />)
}

pub fn tables(view: &RunView, on_launch: &Callback<u32>, on_reveal: &Callback<Location>) -> Html {
    let Some(program) = &view.program else { return Html::default() };
    let row = |(index, launch): (u32, &LaunchRow)| {
        let outcome = match (&launch.refusal, launch.ending) {
            (Some(refusal), _) => refusal,
            (None, Ending::Finished) => "",
            (None, _) => "did not finish",
        };
        html! {
            <tr aria-current={(program.traced_launch == Some(index)).then_some("step")}>
                <th scope="row">
                    <button class="wl-link" title="Step through this launch" onclick={on_launch.reform(move |_| index)}>
                        {index + 1}{". "}<code>{name(launch)}</code>
                    </button>
                </th>
                <td>{line_link(Spot::start_of(launch.line), on_reveal)}</td>
                {for [launch.grid, launch.block].map(|axes| html!(<td>{sizes(axes)}</td>))}
                <td>{grouped(launch.steps)}{" "}<span class="wl-warning">{prose(outcome)}</span></td>
            </tr>
        }
    };
    let (listed, all) = (program.launches.len() as u64, u64::from(program.launch_count));
    html! {
        <div class="wl-host wl-program">
            <section>
                <h3>{"Printed"}</h3>
                if view.printed.is_empty() {
                    <p class="wl-run-more">{"Nothing."}</p>
                } else {
                    <pre>{&view.printed}</pre>
                }
            </section>
            <section>
                <h3>{"Launches"}</h3>
                {table("Launches", &["Kernel", "Where", "Grid", "Block", "Steps"], (0..).zip(&program.launches).map(row).collect())}
                <p class="wl-run-more">
                    if all == 0 { {"None."} }
                    if listed < all { {format!("These are the first {} of {}.", grouped(listed), grouped(all))} }
                </p>
            </section>
        </div>
    }
}
