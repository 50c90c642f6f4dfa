//! The output's pane for a text of dumps: the passes, and what the chosen one changed.

use super::listing::ListingBox;
use crate::panes::{PaneId, Spot};
use crate::results::{Gap, Output, Shared};
use crate::widgets::{Icon, Pane, When, placeholder, prose, stale_banner, switch};
use warplens_base::diagnostic::{Location, counted};
use warplens_protocol::Report;
use warplens_protocol::report::passes::{Effect, PassList, PassRun};
use warplens_state::playground::Search;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// So many rows are drawn on each side of the chosen one. A module of many functions has many thousands.
const ROWS_AROUND: usize = 300;
const PAGE_ROWS: usize = 10;

#[derive(PartialEq, Properties)]
pub struct PassesPaneProps {
    pub report: Shared<Report>,
    /// The pass that was picked last, whose views may not have come yet.
    pub picked: Option<usize>,
    pub output: Option<Shared<Output>>,
    pub gap: Option<Gap>,
    pub shows_diff: bool,
    pub spot: Option<Spot>,
    pub search: Search,
    pub on_compare: Option<Callback<()>>,
    pub on_pick: Callback<usize>,
    pub on_reveal: Callback<Location>,
    pub on_diff: Callback<bool>,
}

#[component]
pub fn PassesPane(props: &PassesPaneProps) -> Html {
    let (shows_all, list_node) = (use_state(|| false), use_node_ref());
    let chosen = props.picked.or(props.report.passes.as_ref().and_then(|list| list.chosen));
    use_effect_with((list_node.clone(), chosen, *shows_all), |(node, ..)| _ = node.cast().and_then(keep_in_view));
    let Some(list) = &props.report.passes else { return Html::default() };

    let is_listed = |&index: &usize| *shows_all || !list.passes[index].is_quiet() || Some(index) == chosen;
    let listed: Vec<usize> = (0..list.passes.len()).filter(is_listed).collect();
    let at = listed.partition_point(|&index| Some(index) < chosen);
    let drawn = at.saturating_sub(ROWS_AROUND)..listed.len().min(at + ROWS_AROUND);
    let beyond = |count: usize, row: Option<&usize>, which: &str| match row {
        Some(&index) if count > 0 => html! {
            <li class="wl-pass is-quiet" role="option" aria-selected="false" onclick={props.on_pick.reform(move |_| index)}>
                {format!("{count} {which}…")}
            </li>
        },
        Some(_) | None => Html::default(),
    };
    let earlier = beyond(drawn.start, listed.get(drawn.start.saturating_sub(1)), "earlier");
    let later = beyond(listed.len() - drawn.end, listed.get(drawn.end), "later");
    let rows: Html = listed[drawn].iter().map(|&index| row(list, index, chosen, &props.on_pick)).collect();
    let onkeydown = props.on_pick.when(move |event: KeyboardEvent| {
        let wanted = match event.key().as_str() {
            "ArrowDown" => at + 1,
            "ArrowUp" => at.saturating_sub(1),
            "PageDown" => at + PAGE_ROWS,
            "PageUp" => at.saturating_sub(PAGE_ROWS),
            "Home" => 0,
            "End" => usize::MAX,
            _ => return None,
        };
        event.prevent_default();
        listed.get(wanted).or(listed.last()).copied()
    });

    let set_all = Callback::from({
        let shows_all = shows_all.clone();
        move |all| shows_all.set(all)
    });
    let tools = html! {
        <>
            {switch("All", "Also list the passes that changed nothing", *shows_all, &set_all)}
            {switch("Diff", "Show the lines added and removed since the dump before", props.shows_diff, &props.on_diff)}
        </>
    };
    html! {
        <Pane id={PaneId::Output} title="Passes" detail={verdict(list, props.search, &props.on_pick)} {tools}>
            <div class="wl-passes">
                <ul class="wl-pass-list" role="listbox" aria-label="Passes" tabindex="0" ref={list_node} {onkeydown}
                    aria-activedescendant={chosen.map(row_id)}>{earlier}{rows}{later}</ul>
                <div class={classes!("wl-view", props.gap.map(|_| "is-stale"))}>
                    if let Some(output) = &props.output {
                        <div class="wl-view">
                            <ListingBox key={list.chosen.unwrap_or_default()} output={output.clone()} spot={props.spot}
                                shows_diff={props.shows_diff} on_line={props.on_reveal.reform(Spot::start_of)} />
                        </div>
                    } else {
                        {placeholder(props.gap, "output", why_no_code(list))}
                    }
                    {stale_banner(props.gap)}
                </div>
            </div>
            <div class="wl-summary">
                <p class="wl-effect" role="status" aria-label="Chosen pass">{comparison(list)}</p>
                if let (true, Some(on_compare)) = (list.can_compare, &props.on_compare) {
                    <button class="wl-button wl-run-both" onclick={on_compare.reform(drop)}>{"Run before and after"}</button>
                }
            </div>
            if !list.searched.is_empty() {
                <details class="wl-searched"><summary>{"What was tried"}</summary>{prose(&list.searched.join(" "))}</details>
            }
        </Pane>
    }
}

/// Scrolls the list alone, where `scrollIntoView` would also move a page that embeds the playground.
fn keep_in_view(list: Element) -> Option<()> {
    let row: HtmlElement = list.query_selector("[aria-selected=true]").ok()??.dyn_into().ok()?;
    let (top, room) = (row.offset_top(), list.client_height() - row.offset_height());
    let is_in_view = (0..=room).contains(&(top - list.scroll_top()));
    (!is_in_view).then(|| list.set_scroll_top(top - room / 2))
}

fn row_id(index: usize) -> String {
    format!("wl-pass-{index}")
}

fn row(list: &PassList, index: usize, chosen: Option<usize>, on_pick: &Callback<usize>) -> Html {
    let pass = &list.passes[index];
    let status = if list.first_broken == Some(index) { "first broken" } else { pass.status() };
    let is_broken = pass.new_errors + pass.changes > 0;
    let icon = if is_broken { Some(Icon::Error) } else { (pass.new_warnings > 0).then_some(Icon::Warning) };
    let class = classes!("wl-pass", pass.is_quiet().then_some("is-quiet"), is_broken.then_some("is-broken"));
    html! {
        <li key={index} id={row_id(index)} {class} role="option" aria-selected={(chosen == Some(index)).to_string()}
            title={format!("{}, line {}", pass.name, pass.line)} onclick={on_pick.reform(move |_| index)}>
            <span class="wl-pass-name">{&pass.name}</span>{" "}
            <span class="wl-pass-unit">{pass.shown_unit()}</span>{" "}
            <span class="wl-pass-status">{icon.map(Icon::html)}{status}</span>
        </li>
    }
}

fn verdict(list: &PassList, search: Search, on_pick: &Callback<usize>) -> Html {
    let Some(index) = list.first_broken else {
        let outcome = match search {
            Search::Running => "comparing what they do…",
            Search::Failed => "and comparing what they do failed",
            Search::Partial => "no rule broken, not all compared",
            Search::Done => "no error found",
        };
        return html!(<span class="wl-detail">{format!("{}, {outcome}", counted(list.passes.len(), "run"))}</span>);
    };
    let pass = &list.passes[index];
    let text = format!("{} {}", if pass.may_be_innocent { "Broken at or before" } else { "Broken by" }, pass.name);
    html! {
        <button class="wl-button wl-culprit" title="Show the first broken pass" onclick={on_pick.reform(move |_| index)}>
            {Icon::Error.html()}<span>{text}</span>
        </button>
    }
}

fn chosen_pass(list: &PassList) -> Option<&PassRun> {
    list.passes.get(list.chosen?)
}

fn why_no_code(list: &PassList) -> &'static str {
    match chosen_pass(list).map(|pass| pass.effect) {
        None => "No dump shows a change.",
        Some(Effect::Unchanged) => "This pass changed nothing, so LLVM left its dump out.",
        Some(Effect::Deleted) => "This pass deleted what it ran on. The next dump of the function shows the result.",
        Some(_) => "No dump that can be read shows what this pass did.",
    }
}

fn comparison(list: &PassList) -> Html {
    let Some(pass) = chosen_pass(list) else { return Html::default() };
    let against = match (list.compared_line, pass.effect) {
        (Some(line), Effect::Unchanged) => format!("the same as at line {line}"),
        (Some(line), Effect::Unknown) => format!("against line {line}, with what other passes did since"),
        (Some(line), _) => format!("against the dump at line {line}"),
        (None, Effect::First) => "no earlier dump has this code".into(),
        (None, _) => pass.status().into(),
    };
    html!(<span>{format!("{} of {}: {against}", list.chosen.unwrap_or_default() + 1, list.passes.len())}</span>)
}
