//! CUDA as Clang is to get it, so that the lines and columns that it names are those of the text.

use super::{mask, uncoloured};
use alloc::string::String;
use warplens_protocol::Request;
use warplens_protocol::request::Language;

/// Without colour codes, and with a pragma that nobody knows in place of each `#line`. Its numbers could not be led
/// back, since several lines may get the same.
pub fn text_for_clang(text: &str, request: &Request) -> String {
    let draft = uncoloured(text, request);
    let code = mask::code_of(draft.text(), Language::Cuda);
    let mend = |(line, code): (&str, &str)| match renumbers(code) {
        Some(hash) => [&line[..=hash], "pragma warplens ", &line[hash + 1..]].concat(),
        None => line.into(),
    };
    draft.text().split_inclusive('\n').zip(code.split_inclusive('\n')).map(mend).collect()
}

/// Where the `#` of `#line 7` is, or that of a preprocessor's `# 7`.
fn renumbers(line: &str) -> Option<usize> {
    let directive = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#')?;
    let word = directive.split_whitespace().next()?;
    (word == "line" || word.bytes().all(|it| it.is_ascii_digit())).then_some(line.len() - directive.len() - 1)
}
