//! Input as people bring it: in any encoding, in colour, in a Markdown fence, or in a format that is not read at all.

mod colours;
mod fence;
mod foreign;
mod program;

use crate::put;
use alloc::string::String;
use alloc::vec::Vec;
pub use colours::{ESCAPE, colour_codes, uncoloured};
pub use fence::{fences, unfenced};
pub use foreign::{Foreign, after_comments};
pub use program::has_main;

/// The rule for input in a format that is not read.
pub mod rules {
    crate::rules! {
        OTHER_FORMAT: Error = "syntax/other-format";
    }
}

/// Web pages and editors leave no-break spaces and byte-order marks behind, so these count too.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// The text of a file in UTF-8 or UTF-16, without its byte-order mark.
pub fn decode(mut bytes: Vec<u8>) -> String {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => from_utf16(&bytes[2..], u16::from_le_bytes),
        [0xfe, 0xff, ..] => from_utf16(&bytes[2..], u16::from_be_bytes),
        // Without a mark, it shows in the zeros beside the first letters.
        [1..0x80, 0, 1..0x80, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0, 1..0x80, 0, 1..0x80, ..] => from_utf16(&bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => from_utf8(bytes.split_off(3)),
        _ => from_utf8(bytes),
    };
    // Lines are counted by their line feeds, which a file with only carriage returns lacks.
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
}

/// A byte that is not UTF-8 becomes its escape, which means the same inside a string of the IR.
fn from_utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            for byte in chunk.invalid() {
                put!(text, "\\{byte:02X}");
            }
        }
        text
    })
}
