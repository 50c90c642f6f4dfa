//! A message that stays until it is dismissed or no longer matters.

use super::{Icon, icon_button, prose};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    pub undo: Option<Callback<()>>,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_warning: false, undo: None }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::plain(text) }
    }
}

#[derive(PartialEq, Properties)]
pub struct ToastProps {
    pub notice: Option<Notice>,
    pub on_dismiss: Callback<()>,
}

#[component]
pub fn Toast(ToastProps { notice, on_dismiss }: &ToastProps) -> Html {
    html! {
        <div class="wl-toasts" role="status" aria-label="Notice">
            if let Some(notice) = notice {
                <div class="wl-toast">
                    if notice.is_warning { <span class="wl-warning">{Icon::Warning.html()}</span> }
                    <p>{prose(&notice.text)}</p>
                    if let Some(undo) = &notice.undo {
                        <button class="wl-button wl-outlined" onclick={undo.reform(drop)}>{"Undo"}</button>
                    }
                    {icon_button(Icon::Close, "Dismiss", on_dismiss.reform(drop))}
                </div>
            }
        </div>
    }
}
