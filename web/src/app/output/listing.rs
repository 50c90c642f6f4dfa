//! Printed IR in a read-only CodeMirror, which draws only the lines in view.

use crate::glue::{self, CodeView, ListingView};
use crate::layout::{PaneId, Spot};
use crate::results::Shared;
use crate::widgets::CodeHost;
use warplens_core::report::Listing;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ListingBoxProps {
    pub listing: Shared<Listing>,
    pub spot: Option<Spot>,
    /// The cursor went to a line that came from this source line.
    pub on_line: Callback<u32>,
}

pub struct ListingBox {
    view: ListingView,
    first_changed: Option<u32>,
}

impl Component for ListingBox {
    type Message = u32;
    type Properties = ListingBoxProps;

    fn create(context: &Context<Self>) -> Self {
        let on_pick = glue::function(context.link().callback(|line: u32| line));
        let mut this = Self { view: ListingView::new("Lowered output", &on_pick), first_changed: None };
        this.show(&context.props().listing);
        this.highlight(context.props().spot, true);
        this
    }

    fn update(&mut self, context: &Context<Self>, line: u32) -> bool {
        context.props().on_line.emit(line);
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &ListingBoxProps) -> bool {
        let ListingBoxProps { listing, spot, .. } = context.props();
        if *listing != old.listing {
            self.show(listing);
        }
        if (listing, *spot) != (&old.listing, old.spot) {
            self.highlight(*spot, *spot != old.spot);
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! { <CodeHost view={CodeView::clone(&self.view)} /> }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.view.destroy();
    }
}

impl ListingBox {
    fn show(&mut self, listing: &Listing) {
        let sources: Vec<u32> = listing.lines.iter().map(|line| line.source_line.unwrap_or(0)).collect();
        let changed: Vec<u32> = (1..).zip(&listing.lines).filter(|(_, line)| line.changed).map(|(at, _)| at).collect();
        self.view.show(listing.text.trim_end(), &sources, &changed);
        // A first value should show its effect without a search.
        if let (None, Some(&line)) = (self.first_changed, changed.first()) {
            self.view.scroll_to(line);
        }
        self.first_changed = changed.first().copied();
    }

    fn highlight(&self, spot: Option<Spot>, moved: bool) {
        let first = self.view.highlight(spot.map_or(0, |spot| spot.line));
        if let Some(line) = first.filter(|_| moved && spot.is_some_and(|spot| spot.origin != PaneId::Output)) {
            self.view.scroll_to(line);
        }
    }
}
