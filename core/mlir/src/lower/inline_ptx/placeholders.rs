//! The ways in which the text of `nvvm.inline_ptx` names its operands.

use super::registers;
use crate::ir::{Module, Operation, ValueId};
use crate::target::lowering::View;
use alloc::format;
use alloc::string::String;
use warplens_gpu::target::assembly::missing_operand;

/// How many registers there are of each kind. LLVM numbers them in this order.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub changed: usize,
    pub written: usize,
    pub read: usize,
}

impl Counts {
    pub(super) fn of(module: &Module, op: &Operation) -> Self {
        let count = |value: ValueId| registers(module, module[value].ty).len();
        let [changed, read] =
            ["readWriteArgs", "readOnlyArgs"].map(|group| op.group(group).iter().map(|it| count(it.value)).sum());
        Self { changed, written: op.results.iter().copied().map(count).sum(), read }
    }
}

/// The first that names no operand, as the text of the op has it.
pub(crate) fn missing_placeholder(View { module, op }: View, text: &str) -> Option<String> {
    let counts = Counts::of(module, op);
    // What is changed is both an output and an input.
    let all = 2 * counts.changed + counts.written + counts.read + op.group("predicate").len();
    match numbered(text, counts) {
        Ok(numbered) => {
            missing_operand(&numbered, all).map(|it| if text.contains(&it) { it } else { it.replace('$', "%") })
        }
        Err(missing) => Some(missing.into()),
    }
}

/// With `{$rw0}`, `{$w0}`, `{$r0}` and `%0` as LLVM's `$0`. The error is one that names no operand.
pub(super) fn numbered(mut text: &str, counts: Counts) -> Result<String, &str> {
    let mut numbered = String::new();
    while let Some(first) = text.chars().next() {
        if let Some((kind, position, rest)) = placeholder(text) {
            let (before, count) = match kind {
                "rw" => (0, counts.changed),
                "w" => (counts.changed, counts.written),
                _ => (counts.changed + counts.written, counts.read),
            };
            if position >= count {
                return Err(&text[..text.len() - rest.len()]);
            }
            numbered += &format!("${}", before + position);
            text = rest;
        } else {
            text = &text[first.len_utf8()..];
            // Any other `%` starts the name of a register, such as `%tid.x`.
            let is_operand = first == '%' && text.starts_with(|next: char| next.is_ascii_digit());
            numbered.push(if is_operand { '$' } else { first });
        }
    }
    Ok(numbered)
}

/// The kind and the position of the one that the text starts with, and what follows it.
fn placeholder(text: &str) -> Option<(&'static str, usize, &str)> {
    let text = text.strip_prefix("{$")?;
    let kind = ["rw", "w", "r"].into_iter().find(|kind| text.starts_with(kind))?;
    let digits = &text[kind.len()..];
    let rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    Some((kind, digits[..digits.len() - rest.len()].parse().ok()?, rest.strip_prefix('}')?))
}
