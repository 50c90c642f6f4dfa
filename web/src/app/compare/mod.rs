//! The Compare pane: an earlier version, the verdict, and the witness of a change on two timelines.

mod earlier;
mod side;

use crate::checker::Failure;
use crate::explanation::CodeLink;
use crate::panes::PaneId;
use crate::results::Shared;
use crate::run::Form;
use crate::typed::TypedLaunch;
use crate::widgets::{Icon, Pane, Segment, icon_button, prose, segments};
use earlier::EarlierEditor;
use side::Witness;
use warplens_base::diagnostic::Location;
use warplens_protocol::Report;
use warplens_protocol::report::comparison::{Change, Comparison, Verdict};
use warplens_protocol::report::{Blocked, Finding, FunctionOutline};
use warplens_state::playground::{CompareEvent, Earlier, RunEvent};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ComparePaneProps {
    pub earlier: Earlier,
    pub answer: Option<Result<Shared<Report>, Failure>>,
    /// The answer is of the present texts and launch.
    pub is_current: bool,
    /// The name of the chosen pass, in a text of dumps.
    pub pass: Option<String>,
    /// The source is CUDA with a `main`, of which only the kernels are compared.
    pub is_program: bool,
    pub functions: Shared<Vec<FunctionOutline>>,
    pub typed: TypedLaunch,
    pub on_event: Callback<CompareEvent>,
    pub on_run_event: Callback<RunEvent>,
    pub on_reveal: Callback<Location>,
}

#[component]
pub fn ComparePane(props: &ComparePaneProps) -> Html {
    let (picked, earlier_place) = (use_state_eq(|| 0), use_state_eq(|| None));
    let report = props.answer.as_ref().and_then(|answer| answer.as_ref().ok());
    let comparison = report.and_then(|report| report.comparison.ready());
    let changes = comparison.map_or(&[][..], |comparison| &comparison.changes);
    let index = if *picked < changes.len() { *picked } else { 0 };
    let change = changes.get(index);
    let launch = change.map(|change| &change.launch).or(comparison.and_then(|comparison| comparison.launches.first()));

    let is_text = matches!(props.earlier, Earlier::Text(_));
    let set_place = earlier_place.setter();
    let on_reveal_earlier =
        if is_text { Callback::from(move |place| set_place.set(Some(place))) } else { props.on_reveal.clone() };
    let on_pick = Callback::from(move |index| picked.set(index));
    let side = |is_after: bool, on_reveal: &Callback<Location>| {
        report.filter(|_| change.is_some()).map(|report| {
            html! {
                <Witness report={report.clone()} {index} {is_after} is_held={!props.is_current} {on_reveal}
                    on_notice={props.on_run_event.reform(RunEvent::Warned)} />
            }
        })
    };
    let tools = html! {
        <>
            if is_text {
                <button class="wl-button" title="Make the source, as it is now, the earlier version"
                    onclick={props.on_event.reform(|_| CompareEvent::TakeSource)}>{"Take source"}</button>
                <button class="wl-button" title="Let the two versions change places"
                    onclick={props.on_event.reform(|_| CompareEvent::Swap)}>{"Swap"}</button>
            }
            {icon_button(Icon::Close, "Close Compare", props.on_event.reform(|_| CompareEvent::Show(false)))}
        </>
    };
    html! {
        <Pane id={PaneId::Compare} detail={subject(props)} {tools}>
            if let Earlier::Text(text) = &props.earlier {
                <EarlierEditor text={text.clone()} place={*earlier_place}
                    findings={comparison.filter(|_| props.is_current).map(|it| marks(it, report, change)).unwrap_or_default()}
                    on_text={props.on_event.reform(CompareEvent::Edited)} />
            }
            if launch.is_some() || !props.typed.is_untouched() {
                <Form filled={launch.cloned().unwrap_or_default()} typed={props.typed.clone()} is_program=false
                    functions={props.functions.clone()} on_typed={props.on_run_event.reform(RunEvent::Typed)} />
            }
            <div class={classes!("wl-run-verdict", (!props.is_current).then_some("is-stale"))} tabindex="0"
                aria-busy={(!props.is_current).to_string()}>
                {verdict(props)}
                if let Some(comparison) = comparison {
                    {reasons(comparison, index, &on_pick, &on_reveal_earlier)}
                }
            </div>
            if change.is_some() {
                <div class={classes!("wl-witness", (!props.is_current).then_some("is-stale"))}>
                    {side(false, &on_reveal_earlier)}
                    {side(true, &props.on_reveal)}
                </div>
            }
        </Pane>
    }
}

/// What the source is compared with.
fn subject(props: &ComparePaneProps) -> Html {
    if props.earlier == Earlier::BeforePass {
        let pass = props.pass.as_deref().unwrap_or("the chosen pass");
        return html!(<span class="wl-detail">{"Before and after "}{pass}</span>);
    }
    let choice = |(folds, label, title)| Segment {
        label,
        title,
        chosen: folds == (props.earlier == Earlier::Unfolded),
        onclick: Some(props.on_event.reform(move |_| CompareEvent::WithFolding(folds))),
    };
    let choices = [
        (false, "Earlier version", "Compare the source with the text here, which may be in another language"),
        (true, "Folding", "Compare the source before and after it is folded"),
    ];
    segments("Compare with", choices.map(choice))
}

/// What to underline in the earlier version: its own errors, and its half of the witness.
fn marks(comparison: &Comparison, report: Option<&Shared<Report>>, change: Option<&Change>) -> Vec<Finding> {
    let witness = report.zip(change).and_then(|(report, change)| {
        let finding = report.view_findings.iter().find(|finding| finding.message == change.message)?;
        let place = &change.before.place;
        Some(Finding { location: place.location, label: place.text.clone(), related: Vec::new(), ..finding.clone() })
    });
    comparison.before_findings.iter().cloned().chain(witness).collect()
}

fn verdict(props: &ComparePaneProps) -> Html {
    let not_compared = |why: &str| ("wl-warning", Icon::Pause, "Not compared", String::from(why));
    let (class, icon, headline, words) = match &props.answer {
        None => ("", Icon::Pause, "Comparing…", String::new()),
        Some(Err(failure)) => not_compared(&failure.title()),
        Some(Ok(report)) => match (report.comparison.ready().map(|it| it.verdict), report.comparison.blocked()) {
            (Some(Verdict::Same), _) if props.is_program => (
                "",
                Icon::Note,
                "The kernels are the same on what was tried",
                "The host's code was not compared.".into(),
            ),
            (Some(Verdict::Same), _) => ("wl-passed", Icon::Passed, "The same on what was tried", String::new()),
            (Some(Verdict::Changed), _) => ("wl-error", Icon::Error, "Changed", String::new()),
            (Some(Verdict::Unconstrained), _) => {
                ("wl-warning", Icon::Warning, "The earlier version promises nothing", String::new())
            }
            (Some(Verdict::Unknown), _) => not_compared(""),
            (None, Some(Blocked::Errors | Blocked::Unreadable | Blocked::BadValue)) => {
                not_compared("The source has errors.")
            }
            (None, _) if props.earlier == Earlier::BeforePass => {
                not_compared("The dumps do not give a whole module before and after this pass.")
            }
            (None, _) => not_compared("The source has no kernel that the simulator can run."),
        },
    };
    html! {
        <div>
            <p role="status" aria-label="Verdict"><b {class}>{icon.html()}{headline}</b>{" "}<span>{words}</span></p>
            if let Some(Err(_)) = props.answer {
                <button class="wl-button wl-outlined" onclick={props.on_event.reform(|_| CompareEvent::Retry)}>{"Try again"}</button>
            }
        </div>
    }
}

/// The changes, what keeps the earlier version from being run, and what was tried.
fn reasons(comparison: &Comparison, shown: usize, on_pick: &Callback<usize>, on_earlier: &Callback<Location>) -> Html {
    let has_choice = comparison.changes.len() > 1;
    let change = |(index, Change { code, message, .. }): (usize, &Change)| {
        html! {
            <li><span>
                {prose(message)}{" "}<CodeLink code={code.clone()} />{" "}
                if has_choice {
                    <button class="wl-button wl-outlined" aria-pressed={(index == shown).to_string()}
                        onclick={on_pick.reform(move |_| index)}>{"Show"}</button>
                }
            </span></li>
        }
    };
    let obstacle = |Finding { message, location, .. }: &Finding| html!(<li><span>{"In the earlier version, "}{crate::run::line_link(*location, on_earlier)}{": "}{prose(message)}</span></li>);
    html! {
        <>
            if !comparison.changes.is_empty() || !comparison.before_findings.is_empty() {
                <ul aria-label="Changes">
                    {for comparison.changes.iter().enumerate().map(change)}
                    {for comparison.before_findings.iter().map(obstacle)}
                </ul>
            }
            <small role="note" aria-label="What was tried">{prose(&comparison.tried.join(" "))}</small>
        </>
    }
}
