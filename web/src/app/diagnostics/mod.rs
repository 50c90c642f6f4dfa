//! The list of diagnostics, and what stands in its place when there are none.

mod entry;

use crate::browser::{corners_in, find};
use crate::checker::Failure;
use crate::panes::{PaneId, Spot};
use crate::results::{Gap, Shared, chips_in_force};
use crate::widgets::{Icon, Pane, prose};
use entry::Entry;
use warplens_base::diagnostic::{Location, Severity};
use warplens_protocol::Report;
use warplens_protocol::report::Repair;
use web_sys::Element;
use yew::prelude::*;

const PAGE: usize = 100;
const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

#[derive(PartialEq, Properties)]
pub struct DiagnosticsProps {
    pub report: Option<Shared<Report>>,
    pub failure: Option<Failure>,
    /// The report is of an earlier text, and a newer one is on its way.
    pub checking: bool,
    pub is_blank: bool,
    /// What a finished run of this text looked for.
    pub run_scope: Option<String>,
    pub spot: Option<Spot>,
    pub on_reveal: Callback<Location>,
    pub on_go: Callback<()>,
    pub on_repair: Callback<Repair>,
    pub on_retry: Callback<()>,
}

#[component]
pub fn Diagnostics(props: &DiagnosticsProps) -> Html {
    let shown = use_state(|| PAGE);
    let scroller = use_node_ref();
    use_effect_with((props.spot, scroller.clone()), |(spot, scroller)| {
        if spot.is_some_and(|spot| spot.origin != PaneId::Diagnostics) {
            scroller.cast::<Element>().as_ref().and_then(scroll_to_active);
        }
    });

    let body = match (&props.failure, &props.report) {
        (Some(failure), _) => failed(failure, &props.on_retry),
        (None, None) => html!(<p class="wl-placeholder">{Gap::Starting.reason()}</p>),
        (None, Some(_)) if props.is_blank => html!(<p class="wl-placeholder">{"There is nothing to check yet."}</p>),
        (None, Some(report)) if report.diagnostics.is_empty() => clean(report, props.run_scope.as_deref()),
        (None, Some(report)) => {
            let on_place = {
                let (on_reveal, on_go) = (props.on_reveal.clone(), props.on_go.clone());
                Callback::from(move |location| {
                    on_reveal.emit(location);
                    on_go.emit(());
                })
            };
            let entries = report.diagnostics.iter().take(*shown).enumerate().map(|(index, finding)| {
                html! {
                    <Entry key={format!("{index} {}", finding.code)} finding={finding.clone()}
                        line={props.spot.map(|spot| spot.line)}
                        on_reveal={&props.on_reveal} on_place={&on_place} on_repair={&props.on_repair} />
                }
            });
            let hidden = report.diagnostics.len().saturating_sub(*shown);
            let show_more = {
                let shown = shown.clone();
                move |_| shown.set(*shown + PAGE)
            };
            html! {
                <>
                    <ul>{for entries}</ul>
                    if hidden > 0 {
                        <button class="wl-button wl-outlined wl-more" onclick={show_more}>
                            {format!("Show more ({hidden} left)")}
                        </button>
                    }
                </>
            }
        }
    };
    let report = if props.failure.is_none() { props.report.as_deref() } else { None };
    // A clean verdict has no button by which a keyboard could scroll it.
    let tabindex = report.is_some_and(|report| report.diagnostics.is_empty()).then_some("0");
    let caveat = report.and_then(|report| report.options.language?.profile().caveat);
    let detail =
        html! { <span class="wl-counts" role="status">{for report.iter().flat_map(|report| counts(report))}</span> };
    html! {
        <Pane id={PaneId::Diagnostics} {detail}>
            <div class={classes!("wl-view", props.checking.then_some("is-stale"))} aria-busy={props.checking.to_string()}>
                <div class="wl-scroll" {tabindex} ref={scroller}>{body}</div>
                if props.checking && report.is_some() { <p class="wl-stale-banner">{Gap::Starting.reason()}</p> }
            </div>
            if let Some(caveat) = caveat {
                <p class="wl-footnote" role="note">{Icon::Note.html()}<span>{caveat}</span></p>
            }
        </Pane>
    }
}

/// Scrolls the list alone: `scrollIntoView` would move a host page too.
fn scroll_to_active(scroller: &Element) -> Option<()> {
    let [[_, top], [_, bottom]] = corners_in(scroller, &find(scroller, ".wl-entry.is-active")?);
    if top < 0.0 || bottom > f64::from(scroller.client_height()) {
        scroller.scroll_by_with_x_and_y(0.0, top);
    }
    Some(())
}

fn count(report: &Report, severity: Severity) -> Option<(Severity, usize)> {
    let count = report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
    (count > 0).then_some((severity, count))
}

fn severity_class(severity: Severity) -> Classes {
    classes!("wl-severity", format!("wl-{}", severity.name()))
}

fn counts(report: &Report) -> impl Iterator<Item = Html> {
    SEVERITIES.into_iter().filter_map(|severity| count(report, severity)).map(|(severity, count)| {
        let text = format!("{count} {}{}", severity.name(), if count == 1 { "" } else { "s" });
        html! { <span class={severity_class(severity)}>{Icon::from(severity).html()}{text}</span> }
    })
}

/// The worst severity and its count, small enough for a tab.
pub fn tally(report: Option<&Report>, failed: bool) -> Html {
    if failed {
        return html! { <span class={severity_class(Severity::Warning)}>{Icon::Warning.html()}</span> };
    }
    let worst = report.and_then(|report| SEVERITIES.into_iter().find_map(|severity| count(report, severity)));
    match worst {
        Some((severity, count)) => {
            html! { <span class={severity_class(severity)}>{Icon::from(severity).html()}{count}</span> }
        }
        None => Html::default(),
    }
}

fn clean(report: &Report, run_scope: Option<&str>) -> Html {
    let profile = report.options.language.unwrap_or_default().profile();
    let (mut checked, mut unchecked) = (String::from(profile.checked), String::from(profile.unchecked));
    match (chips_in_force(report).as_slice(), &report.ptx) {
        (chips @ [_, ..], Some(ptx)) => {
            checked += &format!(" {} on `{}` with PTX {ptx}.", profile.checked_for_chip, chips.join("`, `"))
        }
        _ => unchecked.insert_str(0, "Whether a chip takes it: that needs NVPTX code and a chip to check for. "),
    }
    if let Some(scope) = run_scope {
        checked += &format!(" One run. {scope}");
        unchecked += " Runs with other sizes and inputs.";
    } else {
        unchecked += " What the code does when it runs.";
    }
    html! {
        <div class="wl-verdict">
            <h3 class="wl-passed">{Icon::Passed.html()}{"No problems found"}</h3>
            <dl>
                <dt>{"Checked"}</dt><dd>{prose(&checked)}</dd>
                <dt>{"Not checked"}</dt><dd>{unchecked}</dd>
            </dl>
        </div>
    }
}

fn failed(failure: &Failure, on_retry: &Callback<()>) -> Html {
    html! {
        <div class="wl-verdict" role="alert">
            <h3 class="wl-warning">{Icon::Warning.html()}{failure.title()}</h3>
            <p>{failure.advice()}{" Your text is kept, but it has not been checked. The next edit tries again."}</p>
            if let Failure::Crashed(words) = failure { <pre>{words}</pre> }
            <button class="wl-button wl-outlined" onclick={on_retry.reform(drop)}>{"Try again"}</button>
        </div>
    }
}
