//! The rules about the request itself.

crate::diagnostic::rules! {
    OPTIONS: Warning = "syntax/options";
    LANGUAGE: Warning = "unchecked/language";
}
