//! The rules of folding.

crate::diagnostic::rules! {
    NOT_FOLDED: Note = "specialize/not-folded";
}
