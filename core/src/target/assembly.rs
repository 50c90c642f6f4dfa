//! Finds the instructions in inline PTX, and where they build. Operands are not checked.

use super::{Operations, Support, table};
use crate::diagnostic::Span;
use alloc::string::String;
use alloc::vec::Vec;

/// Opcodes that every chip has, but for the modifiers that the table lists.
const EVERYWHERE: &str = "abs add addc and atom bar bfe bfi bfind bra brev brkpt call clz cnot copysign cos cvt cvta \
    div ex2 exit fma isspacep istypep ld ldu lg2 mad mad24 madc max membar min mov mul mul24 neg not or pmevent popc \
    prefetch prefetchu prmt rcp red rem ret rsqrt sad selp set setp shl shr sin slct sqrt st sub subc suld suq sured \
    sust testp tex tld4 trap txq vabsdiff vadd vmad vmax vmin vset vshl vshr vsub xor";

#[derive(Debug, PartialEq)]
pub struct Mention {
    /// An instruction with its modifiers, or a special register.
    pub text: String,
    /// Absent if the instruction is unknown.
    pub support: Option<Support>,
}

/// Points at each instruction inside `whole`, where `text` has the string.
/// From one that is spelled with escapes on, it points at the whole.
pub fn require(operations: &mut dyn Operations, assembly: &str, whole: Span, text: &str) {
    let mut rest = text.get(whole.range()).unwrap_or_default();
    for mention in mentions(assembly) {
        let found = rest.split_once(&mention.text);
        rest = found.map_or("", |(_, after)| after);
        let end = whole.end - rest.len() as u32;
        let span = found.map_or(whole, |_| Span::new(end - mention.text.len() as u32, end));
        operations.require(span, &mention.text, mention.support.as_ref());
    }
}

/// What in the text may not build everywhere, in order.
pub fn mentions(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    for statement in without_comments(text).split(';') {
        if let Some(text) = instruction_of(statement) {
            let mut parts = text.split('.');
            let opcode = parts.next().unwrap_or_default();
            let support = table::instruction(opcode, &parts.collect::<Vec<_>>());
            if support.is_some() || !EVERYWHERE.split(' ').any(|common| common == opcode) {
                found.push(Mention { text, support });
            }
        }
        for (start, _) in statement.match_indices('%') {
            let name = statement[start + 1..].split(|letter: char| !is_in_name(letter)).next().unwrap_or_default();
            let register = &statement[start..=start + name.len()];
            let support = table::instruction(register, &[]);
            found.extend(support.is_some().then(|| Mention { text: register.into(), support }));
        }
    }
    found
}

/// Each instruction with its modifiers, and its operands.
pub fn statements(text: &str) -> Vec<(String, Vec<String>)> {
    let statement = |statement: &str| {
        let name = instruction_of(statement)?;
        let rest = statement.split_once(&name).map_or("", |(_, rest)| rest);
        let operands = rest.split(',').map(str::trim).filter(|operand| !operand.is_empty());
        Some((name, operands.map(String::from).collect()))
    };
    without_comments(text).split(';').filter_map(statement).collect()
}

/// The opcode and modifiers, after any braces, labels and guard. A directive has none.
fn instruction_of(statement: &str) -> Option<String> {
    let words = statement.split_whitespace().map(|word| word.trim_start_matches(['{', '}']));
    let mut words = words.filter(|word| !word.is_empty() && !word.starts_with('@') && !word.ends_with(':'));
    let first = words.next()?;
    // A label may touch the opcode. Colons after a dot belong to a modifier.
    let label_length = first.split('.').next()?.rfind(':').map_or(0, |colon| colon + 1);
    let spelled = [&first[label_length..]].into_iter().chain(words.take_while(|word| word.starts_with('.')));
    let text: String =
        spelled.flat_map(str::chars).take_while(|&letter| is_in_name(letter) || ".:".contains(letter)).collect();
    text.starts_with(|letter: char| letter.is_ascii_alphabetic()).then_some(text)
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, after)) = text.split_once('/') {
        kept += before;
        kept.push(' ');
        let skip_to = |end| after[1..].split_once(end).map_or("", |(_, rest)| rest);
        text = match after.as_bytes().first() {
            Some(b'/') => skip_to("\n"),
            Some(b'*') => skip_to("*/"),
            _ => after,
        };
    }
    kept + text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(assembly: &str) -> Vec<String> {
        mentions(assembly).into_iter().map(|mention| mention.text).collect()
    }

    #[test]
    fn instructions_are_found_behind_labels_guards_and_braces() {
        let assembly = "{.reg .pred p;\nWAIT${:uid}: @!p mbarrier.try_wait.shared::cta.b64 p, [$0], $1;\n\
                        next:wgmma.fence .sync.aligned;}{mma.sync.m16n8k8{$0}; }";
        assert_eq!(
            texts(assembly),
            ["mbarrier.try_wait.shared::cta.b64", "wgmma.fence.sync.aligned", "mma.sync.m16n8k8"]
        );
    }

    #[test]
    fn comments_and_common_instructions_are_passed_over() {
        assert_eq!(texts("// elect.sync;\n/* redux; */ add.s32 $0, %r1, 4/2; mov.u32 $0, %laneid; é/é % /*"), [""; 0]);
    }

    #[test]
    fn special_registers_count() {
        assert_eq!(texts("mov.u32 $0, %clusterid.x;"), ["%clusterid"]);
    }

    #[test]
    fn modifiers_add_up_and_can_be_excluded() {
        let chips = |assembly| mentions(assembly)[0].support.map(|support| support.describe_chips());
        assert_eq!(chips("cp.async.wait_all;").unwrap(), "sm_80 and newer");
        assert_eq!(chips("cp.async.bulk.commit_group;").unwrap(), "sm_90 and newer");
        assert_eq!(chips("shfl.up.b32 $0, $1, 1, 0;").unwrap(), "sm_30 to sm_75");
        assert_eq!(chips("shfl.sync.up.b32 $0, $1, 1, 0, -1;").unwrap(), "sm_30 and newer");
        assert_eq!(chips("frobnicate.b32 $0;"), None);
    }
}
