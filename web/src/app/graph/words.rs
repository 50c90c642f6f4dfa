//! The graph as a list of sentences, one for each block.

use super::parts::Parts;
use crate::results::{Drawing, Shared};
use yew::prelude::*;

const MOST_BLOCKS: usize = 1000;

#[derive(PartialEq, Properties)]
pub struct WordsProps {
    pub drawing: Shared<Drawing>,
    pub on_line: Callback<u32>,
}

#[component]
pub fn Words(WordsProps { drawing, on_line }: &WordsProps) -> Html {
    let svg = drawing.view.svg.as_deref().unwrap_or_default();
    let blocks: Vec<_> = Parts::read(svg).descriptions(svg).collect();
    let item = |&(line, description): &(u32, &str)| {
        html! {
            <li>
                // The core has escaped it.
                {Html::from_html_unchecked(format!("<span>{description}. </span>").into())}
                <button class="wl-link" onclick={on_line.reform(move |_| line)}>{format!("Line {line}")}</button>
            </li>
        }
    };
    html! {
        <div class="wl-scroll wl-words">
            <ol aria-label="Graph as text">{for blocks.iter().take(MOST_BLOCKS).map(item)}</ol>
            if blocks.len() > MOST_BLOCKS {
                <p class="wl-detail">{format!("{} more are in the DOT export.", blocks.len() - MOST_BLOCKS)}</p>
            }
        </div>
    }
}
