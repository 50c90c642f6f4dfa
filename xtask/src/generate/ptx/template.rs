//! Reads llc's output for a probe as a template.

use super::probe::{Argument, Probe};
use std::collections::HashMap;

const MOST_LINES: usize = 8;

/// Absent unless it is a few instructions in a row that write every result and hold every number.
pub fn read(probe: &Probe, function: &str) -> Option<String> {
    let body = function.split_once("\n{\n")?.1.split_once("\tret;")?.0;
    let mut spellings: HashMap<String, String> = HashMap::new();
    for (word, register) in body.lines().filter_map(|line| line.trim().strip_prefix("// word ")?.split_once(' ')) {
        // Two words in one register mean that llc saw through the call.
        spellings.insert(register.into(), format!("${word}")).is_none().then_some(())?;
    }
    let mut needed: Vec<String> = (0..probe.first_word(0)).map(|word| format!("${word}")).collect();
    for (position, argument) in probe.arguments.iter().enumerate() {
        if let Argument::Number(number) = argument {
            needed.push(format!("${{{}:i}}", probe.first_word(position)));
            spellings.extend(
                [number.to_string(), format!("{number:#x}")].map(|spelled| (spelled, needed[needed.len() - 1].clone())),
            );
        }
    }
    let code = body.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    let code = code.filter(|line| !(line.is_empty() || line.starts_with(".reg") && line.ends_with(">;")));
    let text = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let (mut template, mut own) = (String::new(), 0);
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "%_.:".contains(letter);
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let class = [("%p", 'p'), ("%rs", 'h'), ("%r", 'r'), ("%rd", 'l')]
            .into_iter()
            .find(|&(it, _)| it == stem && stem != word);
        if let Some((_, class)) = class.filter(|_| !spellings.contains_key(word)) {
            spellings.insert(word.into(), format!("${{:{class}{own}}}"));
            own += 1;
        }
        let spelled = spellings.get(word).map_or(word, String::as_str);
        needed.retain(|each| each != spelled);
        template.extend([spelled, &piece[word.len()..]]);
    }
    let lines: Vec<_> = template.split_inclusive(';').map(str::trim).collect();
    let is_plain = !text.contains(['$', '@']) && !text.contains("%SP") && (1..=MOST_LINES).contains(&lines.len());
    (is_plain && needed.is_empty()).then(|| lines.join("\t"))
}
