//! The bounds on input. Each lies far above real files, and passing one gives a `limit/` error.

use crate::diagnostic::{Diagnostic, Span};
use alloc::format;

crate::diagnostic::rules! {
    NESTING: Error = "limit/nesting";
    SIZE: Error = "limit/size";
    DIAGNOSTICS: Note = "limit/diagnostics";
}

/// Parsers and printers recurse on nesting, and the browser's stack is small.
pub const MAX_NESTING: u32 = 128;
/// Spans are 32-bit offsets.
pub const MAX_TEXT_BYTES: usize = 1 << 30;
/// Converting a numeral takes time that grows with the square of its length.
pub const MAX_LITERAL_DIGITS: usize = 5_000;
/// Of a list that is typed as a value. Each element is printed.
pub const MAX_LIST_ELEMENTS: usize = 1 << 20;
/// Of one MLIR op. `%a:9` makes nine values out of four characters.
pub const MAX_RESULTS: u32 = 1 << 14;
pub const MAX_DIAGNOSTICS: usize = 500;

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(&NESTING, span, format!("this is nested more than {MAX_NESTING} levels deep"))
}

pub fn text_too_long() -> Diagnostic {
    Diagnostic::new(&SIZE, Span::default(), format!("the text is longer than {} MiB", MAX_TEXT_BYTES >> 20))
}

pub fn literal_too_long(span: Span) -> Diagnostic {
    Diagnostic::new(&SIZE, span, format!("this number has more than {MAX_LITERAL_DIGITS} digits"))
}

pub fn too_many_diagnostics(first_left_out: Span, left_out: usize) -> Diagnostic {
    let message = format!("only {MAX_DIAGNOSTICS} diagnostics are shown; {left_out} more are left out");
    Diagnostic::new(&DIAGNOSTICS, first_left_out, message)
}
