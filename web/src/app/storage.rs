//! Keeps the draft in the browser.
//!
//! It goes to the tab's own storage, so that two tabs do not take each other's text on a reload,
//! and to the site's, so that the next visit starts from the latest edit.

use crate::browser::window;
use crate::draft::Draft;
use web_sys::Storage;

pub enum Loaded {
    Nothing,
    Draft(Box<Draft>),
    /// The stored text as it is.
    Unreadable(String),
}

fn stores() -> impl Iterator<Item = Storage> {
    [window().session_storage(), window().local_storage()].into_iter().flatten().flatten()
}

pub fn load(key: &str) -> Loaded {
    let Some(stored) = stores().find_map(|store| store.get_item(key).ok().flatten()) else { return Loaded::Nothing };
    if let Some(draft) = Draft::from_stored(&stored) {
        return Loaded::Draft(Box::new(draft));
    }
    // The next save would overwrite what a later release may still read.
    for store in stores() {
        store.set_item(&format!("{key}.unreadable"), &stored).ok();
    }
    Loaded::Unreadable(stored)
}

/// Leaves the site's draft alone. Tells whether the tab's store took all of it.
pub fn save_in_tab(key: &str, draft: &Draft) -> bool {
    window().session_storage().ok().flatten().is_some_and(|store| store.set_item(key, &draft.to_stored()).is_ok())
}

/// Tells whether both stores took all of it.
pub fn save(key: &str, draft: &Draft) -> bool {
    let stored = draft.to_stored();
    stores().filter(|store| store.set_item(key, &stored).is_ok()).count() == 2
}
