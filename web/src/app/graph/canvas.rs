//! Shows the graph, and pans and zooms it. Moving it sets one style and renders nothing.

use super::camera::{Camera, Pair};
use super::{highlight, mask};
use crate::browser::{SizeWatch, closest, find};
use crate::layout::{PaneId, Spot};
use crate::results::{Drawing, Shared};
use crate::run::Focus;
use crate::widgets::{Icon, When, icon_button};
use gloo_timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 60.0;
/// A press that moves less than this is a click.
const DRAG_THRESHOLD: f64 = 4.0;
/// The browser takes longer than a keystroke to lay out an SVG of this size, so that waits for a pause in the typing.
const HEAVY_SVG_BYTES: usize = 200_000;
const PAUSE_MS: u32 = 800;

#[derive(PartialEq, Properties)]
pub struct CanvasProps {
    pub drawing: Shared<Drawing>,
    pub generation: u32,
    pub spot: Option<Spot>,
    pub focus: Option<Focus>,
    pub on_line: Callback<u32>,
    pub on_go: Callback<()>,
}

pub enum Message {
    Resized,
    Paused,
    Fit,
    Zoom(f64),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Press(PointerEvent),
    Move(PointerEvent),
    Release(PointerEvent),
    Focus(FocusEvent),
}

pub struct Canvas {
    viewport: NodeRef,
    picture: NodeRef,
    camera: Camera,
    /// The user placed the camera, so only a different graph may move it.
    placed: bool,
    /// What the picture shows now.
    shown: Option<(Shared<Drawing>, u32)>,
    revealed: Option<Spot>,
    /// The pointers that are down, and where each last moved the graph from.
    pointers: Vec<(i32, Pair)>,
    size_watch: Option<SizeWatch>,
    /// Runs while a heavy drawing is held back.
    pause: Option<Timeout>,
}

impl Component for Canvas {
    type Message = Message;
    type Properties = CanvasProps;

    fn create(_: &Context<Self>) -> Self {
        Self {
            viewport: NodeRef::default(),
            picture: NodeRef::default(),
            camera: Camera::IDENTITY,
            placed: false,
            shown: None,
            revealed: None,
            pointers: Vec::new(),
            size_watch: None,
            pause: None,
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &CanvasProps) -> bool {
        let new = context.props();
        if new.drawing != old.drawing {
            let is_edit = new.generation == old.generation && new.drawing.has_subject_of(&old.drawing);
            let is_heavy = new.drawing.view.svg.as_ref().is_some_and(|svg| svg.len() > HEAVY_SVG_BYTES);
            let link = context.link().clone();
            self.pause =
                (is_edit && is_heavy).then(|| Timeout::new(PAUSE_MS, move || link.send_message(Message::Paused)));
        }
        self.pause.is_none() && (&new.drawing, new.spot, &new.focus) != (&old.drawing, old.spot, &old.focus)
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let before = self.camera;
        match message {
            Message::Resized => {
                self.open_unless_placed(context);
                return false;
            }
            Message::Paused => return self.pause.take().is_some(),
            Message::Fit => self.fit(),
            Message::Zoom(factor) => self.zoom(factor),
            Message::Wheel(event) => self.wheel(&event),
            Message::Key(event) => self.key(context, &event),
            Message::Press(event) if event.button() == 0 => {
                self.pointers.push((event.pointer_id(), self.point(&event)))
            }
            Message::Press(_) => {}
            Message::Move(event) => self.drag(&event),
            Message::Release(event) => self.pointers.retain(|(id, _)| *id != event.pointer_id()),
            Message::Focus(event) => {
                if let Some(block) = closest(&event, ".block:focus-visible") {
                    self.reveal(&block);
                    highlight::first_line(&block).inspect(|&line| context.props().on_line.emit(line));
                }
            }
        }
        if self.camera != before {
            self.placed = true;
            self.apply();
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, props) = (context.link(), context.props());
        let line_of = |event: MouseEvent| highlight::first_line(&closest(&event, "[data-line]")?);
        html! {
            <>
                <div class="wl-viewport" ref={&self.viewport} tabindex="0" role="group"
                    aria-label="Graph. Arrow keys pan, plus and minus zoom, 0 fits, Tab walks the blocks."
                    onwheel={link.callback(|event: WheelEvent| { event.prevent_default(); Message::Wheel(event) })}
                    onkeydown={link.callback(Message::Key)} onfocusin={link.callback(Message::Focus)}
                    onpointerdown={link.callback(Message::Press)} onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Release)} onpointercancel={link.callback(Message::Release)}
                    onclick={props.on_line.when(line_of)}
                    ondblclick={props.on_go.when(move |event| line_of(event).map(drop))}>
                    <div class="wl-picture" ref={&self.picture} />
                </div>
                <div class="wl-zoom">
                    {icon_button(Icon::Plus, "Zoom in", link.callback(|_| Message::Zoom(ZOOM_STEP)))}
                    {icon_button(Icon::Minus, "Zoom out", link.callback(|_| Message::Zoom(1.0 / ZOOM_STEP)))}
                    {icon_button(Icon::Fit, "Fit", link.callback(|_| Message::Fit))}
                </div>
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        let (Some(viewport), Some(picture)) = (self.viewport.cast::<Element>(), self.picture.cast::<Element>()) else {
            return;
        };
        if first_render {
            let link = context.link().clone();
            self.size_watch = SizeWatch::new(&viewport, move || link.send_message(Message::Resized));
        }
        let CanvasProps { drawing, generation, spot, focus, .. } = context.props();
        let before = self.shown.replace((drawing.clone(), *generation));
        if before.as_ref().is_none_or(|(old, _)| old != drawing && old.view.svg != drawing.view.svg) {
            // The core escapes every name that it writes into the SVG.
            picture.set_inner_html(drawing.view.svg.as_deref().unwrap_or_default());
        }
        let same_graph = before.is_some_and(|(old, age)| age == *generation && old.has_subject_of(drawing));
        if !same_graph {
            (self.placed, self.revealed) = (false, None);
        }
        let suits = || self.sizes().is_none_or(|(graph, pane)| self.camera.still_suits(graph, pane));
        if !same_graph || !(self.placed || suits()) {
            self.open();
        }

        let badge = mask::show(&picture, focus.as_ref());
        let active = highlight::mark(&picture, spot.map(|spot| spot.line));
        if let Some(active) = active.filter(|_| self.revealed != *spot) {
            self.revealed = *spot;
            if spot.is_some_and(|spot| spot.origin != PaneId::Graph) {
                badge.filter(|_| spot.is_some_and(|spot| spot.origin == PaneId::Run)).inspect(|it| self.reveal(it));
                self.reveal(&active);
            }
        }
    }
}

impl Canvas {
    /// Of the graph and of the pane, unless the pane is hidden.
    fn sizes(&self) -> Option<(Pair, Pair)> {
        let svg = find(&self.picture.cast::<Element>()?, "svg")?;
        let length = |name| Some(js_sys::parse_float(&svg.get_attribute(name)?)).filter(|length| *length > 0.0);
        let pane = self.viewport.cast::<Element>()?.get_bounding_client_rect();
        (pane.width() > 0.0).then_some(([length("width")?, length("height")?], [pane.width(), pane.height()]))
    }

    fn in_pane(&self, [x, y]: Pair) -> Pair {
        let pane = self.viewport.cast::<Element>().map(|viewport| viewport.get_bounding_client_rect());
        pane.map_or([x, y], |pane| [x - pane.x(), y - pane.y()])
    }

    fn point(&self, event: &MouseEvent) -> Pair {
        self.in_pane([event.client_x(), event.client_y()].map(f64::from))
    }

    fn apply(&self) {
        self.picture.cast::<web_sys::HtmlElement>().inspect(|picture| picture.style().set_css_text(&self.camera.css()));
    }

    fn open(&mut self) {
        if let Some((graph, pane)) = self.sizes() {
            self.camera = Camera::opening(graph, pane);
            self.apply();
            if let Some(fault) = self.picture.cast::<Element>().and_then(|picture| find(&picture, ".fault")) {
                self.reveal(&fault);
            }
        }
    }

    fn open_unless_placed(&mut self, context: &Context<Self>) {
        if self.placed {
            return;
        }
        self.open();
        let line = context.props().spot.map(|spot| spot.line);
        if let Some(active) = self.picture.cast::<Element>().and_then(|picture| highlight::mark(&picture, line)) {
            self.reveal(&active);
        }
    }

    fn fit(&mut self) {
        self.sizes().inspect(|&(graph, pane)| self.camera = Camera::fit(graph, pane));
    }

    fn zoom(&mut self, factor: f64) {
        self.sizes().inspect(|(_, pane)| self.camera.zoom(factor, pane.map(|length| length / 2.0)));
    }

    fn reveal(&mut self, element: &Element) {
        let area = element.get_bounding_client_rect();
        let start = self.in_pane([area.x(), area.y()]);
        self.sizes().inspect(|&(_, pane)| self.camera.reveal(start, [area.width(), area.height()], pane));
        self.apply();
    }

    fn wheel(&mut self, event: &WheelEvent) {
        let pixels = event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        // A pinch on a touchpad comes as small turns of the wheel with Control held.
        let rate = if event.ctrl_key() { 0.01 } else { 0.002 };
        let anchor = self.point(event);
        self.camera.zoom((-pixels * rate).clamp(-0.4, 0.4).exp(), anchor);
    }

    fn key(&mut self, context: &Context<Self>, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        match event.key().as_str() {
            "ArrowLeft" => self.camera.pan([PAN_STEP, 0.0]),
            "ArrowRight" => self.camera.pan([-PAN_STEP, 0.0]),
            "ArrowUp" => self.camera.pan([0.0, PAN_STEP]),
            "ArrowDown" => self.camera.pan([0.0, -PAN_STEP]),
            "+" | "=" => self.zoom(ZOOM_STEP),
            "-" => self.zoom(1.0 / ZOOM_STEP),
            "0" => self.fit(),
            "Enter" => context.props().on_go.emit(()),
            _ => return,
        }
        event.prevent_default();
    }

    /// One pointer pans. Two pan by their midpoint and zoom by their distance.
    fn drag(&mut self, event: &PointerEvent) {
        let id = event.pointer_id();
        if event.buttons() == 0 {
            return self.pointers.retain(|(pressed, _)| *pressed != id);
        }
        let Some(index) = self.pointers.iter().position(|(pressed, _)| *pressed == id) else { return };
        let Some(viewport) = self.viewport.cast::<Element>() else { return };
        let (from, to) = (self.pointers[index].1, self.point(event));
        let distance = |a: Pair, b: Pair| (a[0] - b[0]).hypot(a[1] - b[1]);
        if !viewport.has_pointer_capture(id) {
            if distance(from, to) < DRAG_THRESHOLD {
                return;
            }
            // The click that ends a drag then goes to the viewport, and picks no block.
            viewport.set_pointer_capture(id).ok();
        }
        self.pointers[index].1 = to;
        let moved = [0, 1].map(|axis| to[axis] - from[axis]);
        match self.pointers.iter().find(|(other, _)| *other != id) {
            None => self.camera.pan(moved),
            Some(&(_, other)) => {
                self.camera.pan(moved.map(|length| length / 2.0));
                let middle = [0, 1].map(|axis| (to[axis] + other[axis]) / 2.0);
                self.camera.zoom(distance(to, other).max(1.0) / distance(from, other).max(1.0), middle);
            }
        }
    }
}
