//! The lesson's text, beside the panes, with its goals as they stand.

use super::judge;
use super::loader::Entry;
use crate::browser::{find, focus};
use crate::engine::Engine;
use crate::glue::highlight_blocks;
use crate::widgets::{Icon, icon_button, prose};
use gloo_timers::callback::Timeout;
use std::cell::Cell;
use std::rc::Rc;
use warplens_protocol::Options;
use warplens_state::lesson::Lesson;
use warplens_state::playground::LessonEvent;
use warplens_web::tutoring::Verdict;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// Spares the workers the texts in the middle of a word.
const JUDGE_DELAY_MS: u32 = 120;

#[derive(PartialEq, Properties)]
pub struct LessonPaneProps {
    pub lesson: Rc<Lesson>,
    pub index: Option<Rc<[Entry]>>,
    pub engine: Engine,
    pub text: Rc<str>,
    /// The options in force, once the text is checked.
    pub chosen: Option<Options>,
    pub hints: usize,
    pub is_explained: bool,
    pub offers_solution: bool,
    /// The text is the solution that the student asked for.
    pub shows_solution: bool,
    pub on_event: Callback<LessonEvent>,
}

#[derive(Default)]
struct Judged {
    /// The text and the options that they are of.
    of: Option<(Rc<str>, Option<Options>)>,
    /// Absent if a worker failed.
    verdicts: Option<Vec<Verdict>>,
}

#[hook]
fn use_verdicts(props: &LessonPaneProps) -> UseStateHandle<Judged> {
    let judged = use_state(Judged::default);
    let (lesson, engine) = (props.lesson.clone(), props.engine.clone());
    let (setter, on_event) = (judged.setter(), props.on_event.clone());
    use_effect_with((props.text.clone(), props.chosen.clone()), move |of| {
        let is_wanted = Rc::new(Cell::new(true));
        let (of, wanted) = (of.clone(), is_wanted.clone());
        let judge = async move {
            let Some(chosen) = of.1.clone() else { return };
            let verdicts = judge(&lesson, &engine, of.0.clone(), chosen, || wanted.get()).await;
            if wanted.get() {
                let is_solved = verdicts.as_ref().is_some_and(|all| all.iter().all(|verdict| verdict.is_met));
                setter.set(Judged { of: Some(of), verdicts });
                if is_solved {
                    on_event.emit(LessonEvent::Solved);
                }
            }
        };
        let delay = Timeout::new(JUDGE_DELAY_MS, move || wasm_bindgen_futures::spawn_local(judge));
        move || {
            is_wanted.set(false);
            drop(delay);
        }
    });
    judged
}

#[component]
pub fn LessonPane(props: &LessonPaneProps) -> Html {
    let LessonPaneProps { lesson, on_event, is_explained, .. } = props;
    let (page, judged, is_folded, body) = (&lesson.page, use_verdicts(props), use_state(|| false), use_node_ref());
    let hints = props.hints.min(page.hints.len());

    // The newest hint, or the solution, comes into view. A lesson that was just opened is read from its top.
    let is_first = use_mut_ref(|| true);
    use_effect_with((body.clone(), hints, *is_explained), move |(body, ..)| {
        let Some(body) = body.cast::<Element>() else { return };
        highlight_blocks(&body);
        if is_first.replace(false) {
            if let Some(heading) = find(&body, "h2") {
                focus(&heading);
            }
        } else if let Some(newest) = find(&body, ".wl-reveal:last-child") {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            newest.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });

    let entries = props.index.as_deref().unwrap_or_default();
    let at = entries.iter().position(|entry| entry.name == lesson.id);
    let open = |step: isize| {
        let name = entries.get(at?.checked_add_signed(step)?)?.name.clone();
        Some(on_event.reform(move |_| LessonEvent::Open(name.clone())))
    };
    let place = at.map_or("Lesson".into(), |at| {
        let count = |among: &[Entry]| among.iter().filter(|entry| entry.track == entries[at].track).count();
        format!("Lesson {} of {}", count(&entries[..=at]), count(entries))
    });
    let verdicts = judged.verdicts.as_deref().unwrap_or_default();
    let met = verdicts.iter().filter(|verdict| verdict.is_met).count();
    let is_solved = met == page.goals.len();
    let is_busy = judged.of != Some((props.text.clone(), props.chosen.clone()));
    let score = match (&judged.of, &judged.verdicts) {
        (None, _) => "Checking…".into(),
        (Some(_), None) => "Could not be checked".into(),
        (Some(_), Some(_)) if is_solved && props.shows_solution => "Solution shown".into(),
        (Some(_), Some(_)) if is_solved => "Solved".into(),
        (Some(_), Some(_)) => format!("{met} of {} met", page.goals.len()),
    };
    let next = if is_solved { open(1) } else { None };
    let starts_track = at.and_then(|at| entries.get(at..at + 2)).is_some_and(|pair| pair[0].track != pair[1].track);
    let markup = |html: &Rc<str>| Html::from_html_unchecked(html.clone().into());
    let hint = |(number, html): (usize, _)| {
        html! { <div class="wl-reveal"><h3>{format!("Hint {number}")}</h3>{markup(html)}</div> }
    };
    let goal = |(index, title): (usize, &String)| goal(title, verdicts.get(index), on_event);
    let button = |label: &str, why_not: Option<&'static str>, event: fn() -> LessonEvent| {
        let is_offered = why_not.is_none();
        let onclick = is_offered.then(|| on_event.reform(move |_| event()));
        html! { <button class="wl-button wl-outlined" aria-disabled={(!is_offered).to_string()} title={why_not} {onclick}>{label}</button> }
    };
    let fold = {
        let is_folded = is_folded.clone();
        move |_| is_folded.set(!*is_folded)
    };
    html! {
        <aside class={classes!("wl-lesson", is_folded.then_some("is-folded"), is_solved.then_some("is-solved"))} aria-label="Lesson">
            <div class="wl-pane-header">
                <button class="wl-button wl-lesson-fold" aria-expanded={(!*is_folded).to_string()} onclick={fold}>
                    {Icon::Chevron.html()}
                    <b>{place}</b>
                </button>
                <span class="wl-lesson-score" aria-hidden="true">{&score}</span>
                <div class="wl-tools">
                    {for open(-1).map(|open| icon_button(Icon::Back, "Previous lesson", open))}
                    {for open(1).map(|open| icon_button(Icon::Forward, "Next lesson", open))}
                    {icon_button(Icon::Close, "Leave the lesson", on_event.reform(|_| LessonEvent::Leave))}
                </div>
            </div>
            <div class="wl-lesson-body">
                <article tabindex="0" aria-label="Text of the lesson" ref={body}>
                    <h2 tabindex="-1">{prose(&page.title)}</h2>
                    {markup(&page.text)}
                    <div class="wl-task"><h3>{"Your task"}</h3>{markup(&page.task)}</div>
                    <div aria-live="polite">
                        {for (1..).zip(&page.hints[..hints]).map(hint)}
                    </div>
                    if *is_explained { <div class="wl-reveal"><h3>{"Solution"}</h3>{markup(&page.explanation)}</div> }
                </article>
                <div class="wl-goals" aria-busy={is_busy.to_string()}>
                    <h3>{"Goals"}<span role="status" aria-label="Goals">{score}</span></h3>
                    <ul>{for page.goals.iter().enumerate().map(goal)}</ul>
                    <div class="wl-lesson-actions">
                        if !page.hints.is_empty() {
                            {button(if hints == 0 { "Hint" } else { "Next hint" }, (hints == page.hints.len()).then_some("There are no more hints"), || LessonEvent::Hint)}
                        }
                        {button("Solution", (!props.offers_solution).then_some("The solution comes after the last hint"), || LessonEvent::ShowSolution)}
                        {button("Reset", None, || LessonEvent::Reset)}
                        if let Some(onclick) = next {
                            <button class="wl-button wl-onward" {onclick}>{if starts_track { "Next track" } else { "Next" }}{Icon::Forward.html()}</button>
                        }
                    </div>
                    if props.shows_solution {
                        <p><small>{"To mark the lesson as done, press Reset and solve it yourself."}</small></p>
                    }
                </div>
            </div>
        </aside>
    }
}

fn goal(title: &str, verdict: Option<&Verdict>, on_event: &Callback<LessonEvent>) -> Html {
    let is_met = verdict.is_some_and(|verdict| verdict.is_met);
    let (icon, state) = if is_met { (Icon::Passed, "Met: ") } else { (Icon::Circle, "Not met: ") };
    html! {
        <li class={classes!(is_met.then_some("is-met"))}>
            {icon.html()}
            <p><span class="wl-unseen">{state}</span>{prose(title)}</p>
            if let Some(Verdict { why, line, .. }) = verdict.filter(|verdict| !verdict.why.is_empty()) {
                <small>
                    {prose(why)}{" "}
                    if let &Some(line) = line {
                        <button onclick={on_event.reform(move |_| LessonEvent::GoToLine(line))}>{format!("Line {line}")}</button>
                    }
                </small>
            }
        </li>
    }
}
