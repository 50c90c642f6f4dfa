//! A document as the fragment of an address. The format is described in docs/playground.md.

use crate::draft::Document;
use crate::glue::json;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;

const VERSION: u32 = 1;
const COMPRESSION_LEVEL: u8 = 6;

/// Without the `#`.
pub fn fragment(document: &Document) -> String {
    let encode = |json: &str| URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), COMPRESSION_LEVEL));
    let mut json = json(document);
    let mut data = encode(&json);
    // Markdown and chat programs leave final punctuation out of a link. A space changes the checksum there.
    while data.ends_with(['-', '_']) {
        json.push(' ');
        data = encode(&json);
    }
    format!("v{VERSION}={data}")
}
