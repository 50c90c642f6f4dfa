//! The "Bad machine code" complaints of llc's own verifier, each put at the line of code that it is about.
//!
//! The verifier prints the function once, and then for each complaint a title and the lines that say where.

use crate::read::lexer::{block_number, unindexed};
use crate::read::printed::Printed;
use crate::rules::BAD_MACHINE_CODE;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Span, cut_short, on_one_line};
use warplens_protocol::language::BAD_MACHINE_CODE as TITLE;

/// `functions` are those among the `lines` in which places are to be shown.
pub(crate) fn read(text: &str, lines: &[&str], functions: &[Printed]) -> Vec<Diagnostic> {
    let (mut complaints, mut functions) = (Vec::new(), functions.iter().peekable());
    let (mut above, mut places) = (None, None);
    for entry in lines.chunk_by(|_, line| !line.starts_with(TITLE)) {
        let Some(title) = entry[0].strip_prefix(TITLE) else { continue };
        while let Some(next) = functions.next_if(|next| next.lines[0].as_ptr() < title.as_ptr()) {
            (above, places) = (Some(next), None);
        }
        let details = &entry[1..][..entry[1..].iter().take_while(|line| is_detail(line)).count()];
        let place = above
            .filter(|function| field(details, "- function:") == Some(function.name))
            .map(|function| places.get_or_insert_with(|| Places::new(function)).of(details));
        complaints.push(diagnostic(text, entry[0], details, place));
    }
    complaints
}

fn is_detail(line: &str) -> bool {
    !line.starts_with("LLVM ERROR") && !line.starts_with('#')
}

fn field<'a>(details: &[&'a str], key: &str) -> Option<&'a str> {
    details.iter().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

fn diagnostic(text: &str, title: &str, details: &[&str], place: Option<&str>) -> Diagnostic {
    let words = title[TITLE.len()..].trim_end().trim_end_matches(['*', ' ', '.']);
    let message = on_one_line(format!("llc's verifier says: {}", cut_short(words)));
    let title = Span::of(title.trim_end(), text);
    let Some(place) = place else { return Diagnostic::new(&BAD_MACHINE_CODE, title, message) };
    let operand = field(details, "- operand ").and_then(|rest| rest.split_once(':'));
    let label = operand.map_or_else(String::new, |(number, operand)| {
        on_one_line(format!("operand {}, `{}`", cut_short(number), cut_short(operand.trim())))
    });
    Diagnostic::new(&BAD_MACHINE_CODE, Span::of(place, text), message).label(label).related(title, "its complaint")
}

/// The lines of one function, by what a complaint quotes of them.
struct Places<'a> {
    name: &'a str,
    /// By a slot index, the number of a block or nothing, and then by the instruction. The first that fits is kept.
    instructions: HashMap<(&'a str, &'a str), &'a str>,
    /// By their numbers.
    labels: HashMap<&'a str, &'a str>,
}

impl<'a> Places<'a> {
    fn new(function: &Printed<'a, '_>) -> Self {
        let (mut instructions, mut labels, mut block) = (HashMap::new(), HashMap::new(), "");
        for &line in function.lines.iter().filter(|line| !line.trim().is_empty()) {
            let code = unindexed(line);
            if let Some(number) = block_number(code) {
                block = number;
                labels.insert(number, code);
                continue;
            }
            // A complaint quotes the head of a bundle without its brace.
            let code = code.trim_end_matches(" {");
            for within in [slot_index(line), block, ""] {
                instructions.entry((within, code)).or_insert(code);
            }
        }
        Self { name: function.name, instructions, labels }
    }

    /// The instruction, or else the block, or else the function's name.
    fn of(&self, details: &[&str]) -> &'a str {
        let block = field(details, "- basic block:").and_then(|it| block_number(it.trim_start_matches('%')));
        // The checks of tokens quote instructions without a key. The guilty one comes last.
        let mut quoted = field(details, "- instruction:").into_iter().chain(details.iter().rev().copied());
        let instruction = quoted.find_map(|line| {
            let within = if slot_index(line).is_empty() { block.unwrap_or_default() } else { slot_index(line) };
            let find = |within| self.instructions.get(&(within, unindexed(line))).copied();
            find(within).or_else(|| find(""))
        });
        instruction.or_else(|| self.labels.get(block?).copied()).unwrap_or(self.name)
    }
}

/// Empty if the line has none.
fn slot_index(line: &str) -> &str {
    let line = line.trim();
    line[..line.len() - unindexed(line).len()].trim_end()
}
