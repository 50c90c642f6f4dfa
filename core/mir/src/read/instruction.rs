//! One instruction: `DEFINITIONS = FLAGS OPCODE OPERANDS :: MEMORY`. Of its operands, only registers and blocks count.

use super::lexer::{Kind, Token};
use crate::ir::{Access, Instruction, Register};
use crate::opcodes::Opcode;
use crate::rules::UNEXPECTED_TOKEN;
use alloc::boxed::Box;
use alloc::format;
use warplens_base::diagnostic::{Diagnostic, Span, shortened};

const REGISTER_FLAGS: &str = "implicit implicit-def def dead killed undef internal early-clobber debug-use renamable _";
const INSTRUCTION_FLAGS: &str = "frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw nusw exact \
    nneg disjoint samesign inbounds nofpexcept nomerge unpredictable noconvergent lr-split";
/// What may follow the last operand.
const TRAILERS: &str = ":: debug-location debug-instr-number pre-instr-symbol post-instr-symbol heap-alloc-marker \
    pcsections mmra cfi-type deactivation-symbol";
/// In the number that follows the text of `INLINEASM`.
const CONVERGENT_ASSEMBLY: u64 = 32;

fn is_among(token: &Token, words: &str) -> bool {
    words.split(' ').any(|word| word == token.text)
}

/// `tokens` are those of one instruction of `text`, without a brace.
pub(super) fn read(text: &str, tokens: &[Token]) -> Result<Instruction, Box<Diagnostic>> {
    let span = |token: &Token| Span::of(token.text, text);
    let whole = tokens.iter().map(span).reduce(Span::to).unwrap_or_default();
    let fault = |span, message: &str| Box::new(Diagnostic::new(&UNEXPECTED_TOKEN, span, message));
    if let Some(open) = tokens.iter().find(|token| token.kind == Kind::Unclosed) {
        return Err(fault(span(open), "this is not closed before the end of its line"));
    }
    let has_definitions =
        |first: &Token| matches!(first.kind, Kind::Virtual | Kind::Physical) || is_among(first, REGISTER_FLAGS);
    let (definitions, rest) = match tokens.iter().position(|token| token.text == "=") {
        _ if !tokens.first().is_some_and(has_definitions) => tokens.split_at(0),
        Some(equals) => tokens.split_at(equals + 1),
        None => return Err(fault(whole, "expected `=` and an opcode after the registers that are defined")),
    };
    let (flags, rest) = rest.split_at(rest.iter().take_while(|token| is_among(token, INSTRUCTION_FLAGS)).count());
    let Some((name, operands)) = rest.split_first() else { return Err(fault(whole, "this lacks its opcode")) };
    if !name.text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Err(fault(span(name), &format!("expected an opcode, not `{}`", shortened(name.text))));
    }
    let operands = &operands[..operands.iter().take_while(|token| !is_among(token, TRAILERS)).count()];

    let opcode = Opcode::named(name.text);
    let is_convergent = opcode.is_convergent && flags.iter().all(|flag| flag.text != "noconvergent")
        || name.text.starts_with("INLINEASM") && is_convergent_assembly(operands);
    let operands_end = span(operands.iter().rfind(|token| token.text != ",").unwrap_or(name)).end;
    let mut inst =
        Instruction { span: whole, name: span(name), opcode, is_convergent, operands_end, ..Instruction::default() };
    add_operands(&mut inst, text, definitions, Access::Definition);
    add_operands(&mut inst, text, operands, Access::Use);
    Ok(inst)
}

fn add_operands(inst: &mut Instruction, text: &str, tokens: &[Token], usual: Access) {
    let mut access = usual;
    for token in tokens {
        match (token.kind, token.text) {
            (Kind::Word, "def") => access = Access::Definition,
            (Kind::Word, "implicit-def") => access = Access::ImplicitDefinition,
            (Kind::Virtual | Kind::Physical, name) => {
                let is_virtual = token.kind == Kind::Virtual;
                inst.registers.push(Register { name: Span::of(name, text), is_virtual, access });
                access = usual;
            }
            (Kind::Block, name) => inst.targets.push(Span::of(&name[1..], text)),
            _ => {}
        }
    }
}

/// A file has the flags as a number, and a dump as words.
fn is_convergent_assembly(operands: &[Token]) -> bool {
    let number = operands.iter().skip_while(|token| token.text != ",").nth(1).and_then(|it| it.text.parse().ok());
    number.is_some_and(|flags: u64| flags & CONVERGENT_ASSEMBLY != 0)
        || operands.iter().any(|token| token.text == "isconvergent")
}
