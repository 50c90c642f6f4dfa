//! Shows the notice, and the download of Clang.

use super::{Icon, icon_button, prose};
use warplens_state::checker::Fetched;
use warplens_state::notice::Notice;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ToastProps {
    pub notice: Option<Notice>,
    pub fetched: Option<Fetched>,
    pub on_undo: Callback<()>,
    pub on_dismiss: Callback<()>,
}

#[component]
pub fn Toast(ToastProps { notice, fetched, on_undo, on_dismiss }: &ToastProps) -> Html {
    html! {
        <div class="wl-toasts" role="status" aria-label="Notice">
            if let Some(Fetched { done, all }) = fetched {
                <div class="wl-toast wl-fetching">
                    if done < all {
                        <p>{format!("Fetching Clang for CUDA C++: {all} MB, this once.")}</p>
                        <progress aria-label="Download of Clang" max={all.to_string()} value={done.to_string()} />
                    } else {
                        <p>{"Starting Clang. The first compilation takes a few seconds."}</p>
                    }
                </div>
            }
            if let Some(notice) = notice {
                <div class="wl-toast">
                    if notice.is_warning { <span class="wl-warning">{Icon::Warning.html()}</span> }
                    <p>{prose(&notice.text)}</p>
                    if notice.offers_undo() {
                        <button class="wl-button wl-outlined" onclick={on_undo.reform(drop)}>{"Undo"}</button>
                    }
                    {icon_button(Icon::Close, "Dismiss", on_dismiss.reform(drop))}
                </div>
            }
        </div>
    }
}
