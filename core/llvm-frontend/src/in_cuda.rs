//! A diagram of Clang's LLVM IR, in the words of the CUDA that it came from.

use alloc::format;
use warplens_base::diagnostic::{LineIndex, Span};
use warplens_debug_info::DebugInfo;
use warplens_draw::{Diagram, Lines};
use warplens_frontend::graph::condensed;

/// `function` is the span of its definition in the IR.
pub(crate) fn reword(diagram: &mut Diagram, function: Span, info: &DebugInfo, text: &str, index: &LineIndex) {
    for block in diagram.blocks.values_mut() {
        let Lines { first, last } = block.lines;
        block.name = if first == last { format!("line {first}") } else { format!("lines {first}–{last}") };
        for row in &mut block.rows {
            let line = index.span_of_lines(row.lines.first, row.lines.first);
            let quoted = condensed(text.get(line.range()).unwrap_or_default());
            row.text = if row.text == "ret" { "return".into() } else { quoted };
        }
        // One line may be many calls. The last row has the branch.
        let mut rows = core::mem::take(&mut block.rows).into_iter().peekable();
        while let Some(row) = rows.next() {
            if !row.faults.is_empty() || rows.peek().is_none_or(|next| next.text != row.text) {
                block.rows.push(row);
            }
        }
        for (value, divergence) in core::mem::take(&mut block.divergent) {
            let variable = info.variables.local(function, &value);
            if let Some(name) = variable.filter(|name| !name.starts_with('&'))
                && block.divergent.iter().all(|(known, _)| known != name)
            {
                block.divergent.push((name.into(), divergence));
            }
        }
        // These count instructions.
        block.hidden = 0;
    }
}
