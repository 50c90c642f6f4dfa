//! Whether two dumps say the same. Comments and the numbers of groups and metadata differ from one dump to the next.

use alloc::string::String;
use warplens_llvm::parse::ATTRIBUTES_COMMENT;

/// What counts of a line. It is empty if nothing does.
pub(super) fn normalized(line: &str) -> String {
    let mut kept = String::with_capacity(line.len());
    let (mut is_quoted, mut is_number) = (false, false);
    for letter in line.strip_prefix(ATTRIBUTES_COMMENT).unwrap_or(line).trim_start().chars() {
        match letter {
            ';' if !is_quoted => break,
            '0'..='9' if is_number => continue,
            '"' => is_quoted = !is_quoted,
            _ => {}
        }
        is_number = !is_quoted && matches!(letter, '#' | '!');
        kept.push(letter);
    }
    kept.truncate(kept.trim_end().len());
    kept
}
