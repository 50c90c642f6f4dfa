//! Small wrappers round the browser's own interfaces.

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, Document, Element, Event, File, HtmlAnchorElement, HtmlElement, ResizeObserver, Response,
    Url, Window,
};

pub fn window() -> Window {
    web_sys::window().expect_throw("there is no window")
}

pub fn document() -> Document {
    window().document().expect_throw("there is no document")
}

pub fn announce(event: &str) {
    Event::new(event).and_then(|event| window().dispatch_event(&event)).ok();
}

pub async fn fetch_text(url: &str) -> Option<String> {
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await.ok()?.unchecked_into();
    if !response.ok() {
        return None;
    }
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

pub async fn read_bytes(file: &File) -> Option<Vec<u8>> {
    Some(js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec())
}

pub async fn read_text(file: &File) -> Option<String> {
    read_bytes(file).await.map(warplens_base::input::decode)
}

pub fn download(name: &str, media_type: &str, text: &str) -> Result<(), JsValue> {
    download_part(name, media_type, &text.into())
}

pub fn download_bytes(name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    download_part(name, "application/octet-stream", &js_sys::Uint8Array::from(bytes))
}

/// `part` is a string or an array of bytes.
fn download_part(name: &str, media_type: &str, part: &JsValue) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(part), &options)?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads the blob some time after the click.
    Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// Without its query and its fragment.
pub fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

/// Without the `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

/// Adds a step to the history, without a `hashchange`.
pub fn push_fragment(fragment: &str) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}"))).ok();
    }
}

/// Changes the present step of the history, without a `hashchange`.
pub fn replace_fragment(fragment: &str) {
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}"))).ok();
    }
}

pub fn clear_fragment() {
    let address = window().location().href().unwrap_or_default();
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", address.split('#').next()).ok();
    }
}

/// Tells whether the clipboard took the text.
pub async fn copy(text: &str) -> bool {
    #[wasm_bindgen]
    extern "C" {
        // This catches too that a page on plain HTTP has no `clipboard`.
        #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
        fn write_text(text: &str) -> Result<js_sys::Promise, JsValue>;
    }
    let Ok(written) = write_text(text) else { return false };
    JsFuture::from(written).await.is_ok()
}

pub fn find(root: &Element, selector: &str) -> Option<Element> {
    root.query_selector(selector).ok().flatten()
}

pub fn find_all(root: &Element, selector: &str) -> Vec<Element> {
    let Ok(list) = root.query_selector_all(selector) else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.item(index)).map(JsCast::unchecked_into).collect()
}

/// The nearest element that matches, from the event's target outwards.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_ref::<Element>()?.closest(selector).ok().flatten()
}

/// How many pixels of the window one of the element's own takes. That is more than one while presenting.
fn magnification(element: &Element) -> f64 {
    let root = element.closest(".wl").ok().flatten().filter(|root| root.client_width() > 0);
    root.map_or(1.0, |root| root.get_bounding_client_rect().width() / f64::from(root.client_width()))
}

/// A point of the window, in an element's own pixels from its corner.
pub fn point_in(element: &Element, [x, y]: [f64; 2]) -> [f64; 2] {
    let (area, magnification) = (element.get_bounding_client_rect(), magnification(element));
    [x - area.x(), y - area.y()].map(|length| length / magnification)
}

/// The top left and the bottom right of `inner`, in the pixels of `outer` from its corner.
pub fn corners_in(outer: &Element, inner: &Element) -> [[f64; 2]; 2] {
    let area = inner.get_bounding_client_rect();
    [[area.left(), area.top()], [area.right(), area.bottom()]].map(|corner| point_in(outer, corner))
}

pub fn focus(element: &Element) {
    // An SVG element has the same method.
    element.unchecked_ref::<HtmlElement>().focus().ok();
}

/// For a button that its own click removes. The focus goes to the button before it, and not to the top of the page.
pub fn hand_focus_back(click: &Event) {
    let (Some(clicked), Some(pane)) = (closest(click, "button"), closest(click, "[data-pane]")) else { return };
    let is_shown = |button: &Element| button.client_width() > 0;
    if let Some(before) = find_all(&pane, "button").into_iter().take_while(|it| *it != clicked).filter(is_shown).last()
    {
        focus(&before);
    }
}

/// Calls back when an element gets a new size, until it is dropped.
pub struct SizeWatch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl SizeWatch {
    pub fn new(element: &Element, callback: impl Fn() + 'static) -> Option<Self> {
        let callback = Closure::<dyn Fn()>::new(callback);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
