//! Four places in two columns, the last shared by the output and Run. In a narrow container the styles show
//! one pane at a time, under tabs.

use crate::browser::{find, focus};
use crate::panes::PaneId;
use crate::preferences::Splits;
use crate::widgets::When;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// Which pane, if any, has the room of all four. Each pane's header has the button.
#[derive(Clone, PartialEq)]
pub struct Expansion {
    pub pane: Option<PaneId>,
    pub set: Callback<Option<PaneId>>,
}

#[derive(PartialEq, Properties)]
pub struct LayoutProps {
    pub source: Html,
    pub diagnostics: Html,
    pub graph: Html,
    pub output: Html,
    pub run: Html,
    /// Present while it has the whole second column.
    pub comparison: Option<Html>,
    /// Run has the place that it shares with the output.
    pub shows_run: bool,
    /// Two listings of PTX need as much room as a run.
    pub compares: bool,
    /// An element shows only these beside the source, which there has no tab.
    pub only: Option<Vec<PaneId>>,
    /// Shown on the tab of the diagnostics.
    pub badge: Html,
    pub splits: Splits,
    pub tab: PaneId,
    pub expansion: Expansion,
    pub on_splits: Callback<Splits>,
    pub on_tab: Callback<PaneId>,
}

#[component]
pub fn Layout(props: &LayoutProps) -> Html {
    let splits = props.splits;
    let Splits { columns, left, .. } = splits;
    let usual = Splits::default();
    let shows_run = props.shows_run;
    let is_tall = shows_run || props.compares;
    let shown = if shows_run { PaneId::Run } else { PaneId::Output };
    let (right, usual_right) = if is_tall { (splits.run, usual.run) } else { (splits.right, usual.right) };
    let with_right =
        move |share| if is_tall { Splits { run: share, ..splits } } else { Splits { right: share, ..splits } };
    let in_place_of = |pane| if PaneId::OUTPUT_OR_RUN.contains(&pane) { shown } else { pane };
    let expansion = Expansion { pane: props.expansion.pane.map(in_place_of), ..props.expansion.clone() };
    let tabs = props.only.clone().unwrap_or(PaneId::ALL.into());
    let [_, diagnostics, graph, output, run] = PaneId::ALL.map(|id| tabs.contains(&id));
    let tabs = if props.comparison.is_some() { PaneId::COMPARING.into() } else { tabs };
    let tab =
        tabs.iter().find(|&&pane| pane == in_place_of(props.tab)).or(tabs.first()).copied().unwrap_or(PaneId::Source);
    let lower = output || run;
    let class = |name, is_pair: bool| classes!(name, (!is_pair).then_some("is-single"));

    // A strict page blocks `style` attributes, but not these calls.
    let pairs = [use_node_ref(), use_node_ref(), use_node_ref()];
    use_effect_with((pairs.clone(), splits, right, graph || lower), move |(pairs, ..)| {
        for (pair, percent) in pairs.iter().zip([columns, left, right]) {
            let share = format!("{}%", clamp_share(percent.into()));
            if let Some(pair) = pair.cast::<HtmlElement>() {
                pair.style().set_property("--first", &share).ok();
            }
        }
    });
    let [whole, left_column, right_column] = pairs;
    html! {
        <ContextProvider<Expansion> context={expansion}>
            if tabs.len() > 1 { <Tabs class="wl-tabs" label="Panes" {tabs} {tab} badge={props.badge.clone()} on_tab={&props.on_tab} /> }
            <div class={class("wl-panes", graph || lower)} data-tab={tab.key()} ref={whole}>
                <div class={class("wl-column", diagnostics)} ref={left_column}>
                    {props.source.clone()}
                    if diagnostics {
                        <Splitter label="Height of the source" share={left} usual={usual.left}
                            on_share={props.on_splits.reform(move |left| Splits { left, ..splits })} />
                        {props.diagnostics.clone()}
                    }
                </div>
                if graph || lower {
                    <Splitter label="Width of the source" vertical=true share={columns} usual={usual.columns}
                        on_share={props.on_splits.reform(move |columns| Splits { columns, ..splits })} />
                    {props.comparison.clone().unwrap_or_default()}
                    // It stays under the comparison, so that its panes keep their state.
                    <div class={class("wl-column", graph && lower)} ref={right_column} hidden={props.comparison.is_some()}>
                        if graph { {props.graph.clone()} }
                        if graph && lower {
                            <Splitter label="Height of the graph" share={right} usual={usual_right}
                                on_share={props.on_splits.reform(with_right)} />
                        }
                        if lower {
                            <div class="wl-shared" data-shown={shown.key()}>
                                if output && run {
                                    <Tabs class="wl-shared-tabs" label="Output or run" tabs={PaneId::OUTPUT_OR_RUN.to_vec()}
                                        tab={shown} on_tab={&props.on_tab} />
                                }
                                if output { {props.output.clone()} }
                                if run { {props.run.clone()} }
                            </div>
                        }
                    </div>
                }
            </div>
        </ContextProvider<Expansion>>
    }
}

#[derive(PartialEq, Properties)]
struct TabsProps {
    class: &'static str,
    label: &'static str,
    tabs: Vec<PaneId>,
    tab: PaneId,
    #[prop_or_default]
    badge: Html,
    on_tab: Callback<PaneId>,
}

#[component]
fn Tabs(TabsProps { class, label, tabs, tab, badge, on_tab }: &TabsProps) -> Html {
    let list = use_node_ref();
    let onkeydown = {
        let (list, on_tab, tabs) = (list.clone(), on_tab.clone(), tabs.clone());
        let at = tabs.iter().position(|pane| pane == tab).unwrap_or_default();
        move |event: KeyboardEvent| {
            let count = tabs.len();
            let next = match event.key().as_str() {
                "ArrowLeft" => (at + count - 1) % count,
                "ArrowRight" => (at + 1) % count,
                _ => return,
            };
            on_tab.emit(tabs[next]);
            let selector = format!(":scope > :nth-child({})", next + 1);
            if let Some(tab) = list.cast::<Element>().and_then(|list| find(&list, &selector)) {
                focus(&tab);
            }
        }
    };
    let button = |pane: PaneId| {
        let selected = pane == *tab;
        html! {
            <button role="tab" aria-selected={selected.to_string()} tabindex={if selected { "0" } else { "-1" }}
                onclick={on_tab.reform(move |_| pane)}>
                {pane.tab_title()}
                if pane == PaneId::Diagnostics { {badge.clone()} }
            </button>
        }
    };
    html! {
        <div class={*class} role="tablist" aria-label={*label} ref={list} {onkeydown}>
            {for tabs.iter().copied().map(button)}
        </div>
    }
}

const SMALLEST_SHARE: u8 = 15;
const LARGEST_SHARE: u8 = 85;

fn clamp_share(percent: f64) -> u8 {
    (percent.round() as u8).clamp(SMALLEST_SHARE, LARGEST_SHARE)
}

#[derive(PartialEq, Properties)]
struct SplitterProps {
    label: &'static str,
    #[prop_or_default]
    vertical: bool,
    share: u8,
    usual: u8,
    on_share: Callback<u8>,
}

#[component]
fn Splitter(props: &SplitterProps) -> Html {
    let &SplitterProps { label, vertical, share, usual, ref on_share } = props;
    let node = use_node_ref();
    let onpointerdown = {
        let node = node.clone();
        move |event: PointerEvent| {
            event.prevent_default();
            node.cast::<Element>().map(|bar| bar.set_pointer_capture(event.pointer_id()));
        }
    };
    let onpointermove = {
        let node = node.clone();
        on_share.when(move |event: PointerEvent| {
            let bar = node.cast::<Element>().filter(|bar| bar.has_pointer_capture(event.pointer_id()))?;
            let area = bar.parent_element()?.get_bounding_client_rect();
            let fraction = if vertical {
                (f64::from(event.client_x()) - area.x()) / area.width()
            } else {
                (f64::from(event.client_y()) - area.y()) / area.height()
            };
            Some(clamp_share(fraction * 100.0))
        })
    };
    let onkeydown = on_share.when(move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => clamp_share(f64::from(share) - 2.0),
            "ArrowRight" | "ArrowDown" => clamp_share(f64::from(share) + 2.0),
            "Home" => SMALLEST_SHARE,
            "End" => LARGEST_SHARE,
            "Enter" => usual,
            _ => return None,
        };
        event.prevent_default();
        Some(next)
    });
    html! {
        <div class="wl-splitter" role="separator" tabindex="0" ref={node} aria-label={label}
            aria-orientation={if vertical { "vertical" } else { "horizontal" }} aria-valuenow={share.to_string()}
            aria-valuemin={SMALLEST_SHARE.to_string()} aria-valuemax={LARGEST_SHARE.to_string()}
            {onpointerdown} {onpointermove} {onkeydown} ondblclick={on_share.reform(move |_| usual)} />
    }
}
