//! Finds the instructions in inline PTX, and where they build. Operands are not checked.

use super::{Operations, Support, table};
use crate::Mnemonic;
use crate::inline_asm::{self, Role};
use crate::syntax::{self, Instruction, Statement};
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::Span;

/// Opcodes that every chip has, but for the modifiers that the table lists.
const EVERYWHERE: &str = "abs add addc and atom bar bfe bfi bfind bra brev brkpt call clz cnot copysign cos cvt cvta \
    div ex2 exit fma isspacep istypep ld ldu lg2 mad mad24 madc max membar min mov mul mul24 neg not or pmevent popc \
    prefetch prefetchu prmt rcp red rem ret rsqrt sad selp set setp shl shr sin slct sqrt st sub subc suld suq sured \
    sust testp tex tld4 trap txq vabsdiff vadd vmad vmax vmin vset vshl vshr vsub xor";

/// Something in inline PTX that a chip may lack.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// An instruction with its modifiers, or a special register.
    pub(crate) text: String,
    /// Absent if the instruction is unknown.
    pub support: Option<Support>,
}

/// Points at each instruction inside `whole`, where `text` has the string.
/// From one that is spelled with escapes on, it points at the whole.
pub fn require(operations: &mut dyn Operations, mentions: &[Mention], whole: Span, text: &str) {
    let mut rest = text.get(whole.range()).unwrap_or_default();
    for mention in mentions {
        let span = if let Some((_, after)) = rest.split_once(&mention.text) {
            rest = after;
            let end = whole.end - rest.len() as u32;
            Span::new(end - mention.text.len() as u32, end)
        } else {
            rest = "";
            whole
        };
        operations.require(span, &mention.text, mention.support.as_ref());
    }
}

/// How many operands `$0` and its kin can name.
pub fn operand_count(constraints: &str) -> usize {
    inline_asm::constraints(constraints).flatten().filter(|it| it.role != Role::Clobber).count()
}

/// The first placeholder of LLVM's that counts past the operands, as in `$7`.
pub fn missing_operand(text: &str, count: usize) -> Option<String> {
    let mut missing = None;
    _ = inline_asm::substitute(text, &mut |word| {
        if missing.is_none() && word.parse().is_ok_and(|position: usize| position >= count) {
            missing = Some(["$", word].concat());
        }
        Some(String::new())
    });
    missing
}

/// Of a placeholder that names no operand. `whole` is as for [`require`].
pub fn refuse_operand(operations: &mut dyn Operations, name: &str, whole: Span, text: &str) {
    let written = text.get(whole.range()).unwrap_or_default();
    let span = written.find(name).map_or(whole, |start| Span::of(&written[start..start + name.len()], text));
    operations.refuse(span, name, "which names none of the operands of this assembly");
}

/// What in the text may not build everywhere, in order.
pub fn mentions(text: &str) -> Vec<Mention> {
    let (statements, mut lookups) = (syntax::parse(text), Lookups::default());
    statements.iter().filter_map(Statement::instruction).flat_map(|it| lookups.mentions_in(it)).collect()
}

/// The names that have been looked up in the table. A module has few, each many times.
#[derive(Default)]
pub struct Lookups<'a>(HashMap<&'a str, Option<Mention>>);

impl<'a> Lookups<'a> {
    /// As [`mentions`], of one instruction.
    pub fn mentions_in(&mut self, instruction: &'a Instruction) -> Vec<Mention> {
        // The table has `%clusterid` for `%clusterid.x`.
        let registers = instruction.percent_registers().into_iter().map(|register| Mnemonic(register).word(0));
        let look_up = |name: &str| {
            let support = table::instruction(Mnemonic(name));
            let is_unknown = support.is_none() && !name.starts_with('%') && !is_everywhere(Mnemonic(name));
            (support.is_some() || is_unknown).then(|| Mention { text: name.into(), support })
        };
        // Most are the function's own, such as `%r12`, and no special register of the table ends so.
        let names = [instruction.name.as_str()].into_iter().chain(registers.filter(|name| !is_numbered(name)));
        names.filter_map(|name| self.0.entry(name).or_insert_with(|| look_up(name)).clone()).collect()
    }
}

fn is_numbered(register: &str) -> bool {
    register.ends_with(|last: char| last.is_ascii_digit()) && !register.contains('_')
}

fn is_everywhere(name: Mnemonic) -> bool {
    EVERYWHERE.split(' ').any(|common| common == name.opcode())
}

/// Whether PTX has an instruction with this opcode, or a special register of this name.
pub fn exists(name: Mnemonic) -> bool {
    /// Their chips have not been measured.
    const ON_THE_STACK: [&str; 3] = ["alloca", "stacksave", "stackrestore"];
    is_everywhere(name) || table::has_opcode(name.opcode()) || ON_THE_STACK.contains(&name.opcode())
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
