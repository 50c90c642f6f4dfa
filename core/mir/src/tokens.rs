//! A machine function as the token rules see it, and the rules that only Machine IR has.
//!
//! A token is a virtual register whose one definition is a `CONVERGENCECTRL_` instruction. Any operand may use it.

use crate::ir::{Access, Function, Instruction, Register};
use crate::rules::{NOT_CONVERGENT, SEVERAL_TOKENS, TOKEN_DEFINITION, UNCHECKED_TOKENS};
use crate::wording::in_machine_terms;
use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use cranelift_entity::PrimaryMap;
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::{Diagnostic, Label, Span, shortened};
use warplens_flow::cfg::{BlockId, Cfg};
use warplens_flow::convergence::{self, Bundle, Call, CallId, CallKind, Edit, TokenBody, Tokens};

/// What the opcodes that define tokens start with.
pub(crate) const PREFIX: &str = "CONVERGENCECTRL_";

pub(crate) fn check(text: &str, function: &Function) -> Vec<Diagnostic> {
    let mut calls = Calls::new(text, function);
    let mut faults = core::mem::take(&mut calls.faults);
    if calls.has_tokens() && calls.is_checked {
        faults.extend(convergence::diagnostics(&calls, &Tokens::new(&calls)).into_iter().map(in_machine_terms));
    }
    faults
}

/// The instructions of one function that are convergent or have a token.
pub(crate) struct Calls<'a> {
    text: &'a str,
    function: &'a Function,
    calls: PrimaryMap<CallId, Call>,
    pub instructions: PrimaryMap<CallId, &'a Instruction>,
    /// Of Machine IR's own rules.
    faults: Vec<Diagnostic>,
    /// If not, the faults are one warning that says why.
    is_checked: bool,
}

/// By register: its token, or nothing if its definition is at fault.
type TokenRegisters<'a> = HashMap<&'a str, Option<CallId>>;

impl<'a> Calls<'a> {
    pub(crate) fn new(text: &'a str, function: &'a Function) -> Self {
        let (calls, instructions) = (PrimaryMap::new(), PrimaryMap::new());
        let mut found = Self { text, function, calls, instructions, faults: Vec::new(), is_checked: true };
        let producers = function.walk().filter(|(_, inst)| found.kind(inst).defines_token());
        let names: HashSet<&str> = producers.filter_map(|(_, inst)| result(inst)).map(|it| found.name(it)).collect();
        for (block, inst) in function.walk() {
            let kind = found.kind(inst);
            if kind != CallKind::NonConvergent || uses(inst).any(|register| names.contains(found.name(register))) {
                found.calls.push(Call { block, kind, bundle: Bundle::Absent, span: inst.span });
                found.instructions.push(inst);
            }
        }
        if !found.has_tokens() {
            return found;
        }
        let registers = found.check_definitions();
        for call in found.instructions.keys() {
            found.calls[call].bundle = found.check_uses(call, &registers);
        }
        if let Some(warning) = found.reason_not_to_check() {
            (found.faults, found.is_checked) = (vec![warning], false);
        } else {
            found.faults.extend(found.doubt());
        }
        found
    }

    fn kind(&self, inst: &Instruction) -> CallKind {
        match self.text[inst.name.range()].strip_prefix(PREFIX) {
            Some("ENTRY") => CallKind::Entry,
            Some("ANCHOR") => CallKind::Anchor,
            Some("LOOP") => CallKind::Loop,
            _ if inst.is_convergent => CallKind::Convergent,
            _ => CallKind::NonConvergent,
        }
    }

    fn has_tokens(&self) -> bool {
        self.producers().next().is_some()
    }

    fn producers(&self) -> impl Iterator<Item = (CallId, &'a Instruction)> {
        self.calls.iter().filter(|(_, call)| call.kind.defines_token()).map(|(id, _)| (id, self.instructions[id]))
    }

    fn name(&self, register: &Register) -> &'a str {
        &self.text[register.name.range()]
    }

    fn quoted(&self, span: Span) -> Cow<'a, str> {
        shortened(&self.text[span.range()])
    }

    fn check_definitions(&mut self) -> TokenRegisters<'a> {
        let (mut registers, mut faults) = (TokenRegisters::new(), Vec::new());
        for (id, inst) in self.producers() {
            let implicit = inst.registers.iter().find(|register| register.access == Access::ImplicitDefinition);
            if implicit.is_some() || result(inst).is_none() {
                let message = format!("`{}` defines its token explicitly, and nothing else", self.quoted(inst.name));
                let fault = Diagnostic::new(&TOKEN_DEFINITION, implicit.map_or(inst.span, |it| it.name), message);
                faults.push(fault.help("Write one virtual register before `=`, and no `implicit-def`."));
            }
            registers.extend(result(inst).filter(|it| it.is_virtual).map(|it| (self.name(it), Some(id))));
        }
        let mut first_definitions = HashMap::new();
        for (_, inst) in self.function.walk() {
            for register in inst.registers.iter().filter(|register| register.access != Access::Use) {
                let Some(token) = registers.get_mut(self.name(register)) else { continue };
                let first = *first_definitions.entry(self.name(register)).or_insert(inst.span);
                if first != inst.span {
                    *token = None;
                    let message = format!("the token `{}` is defined more than once", self.quoted(register.name));
                    let fault = Diagnostic::new(&TOKEN_DEFINITION, register.name, message);
                    let help = "A token stands for one point of the program. Give each definition its own register.";
                    faults.push(fault.related(first, "first defined here").help(help));
                }
            }
        }
        self.faults = faults;
        registers
    }

    /// A use that breaks one of these rules is kept from the shared ones, which would only echo it.
    fn check_uses(&mut self, call: CallId, registers: &TokenRegisters) -> Bundle {
        let (inst, text) = (self.instructions[call], self.text);
        let mut tokens = uses(inst).filter_map(|it| Some((*registers.get(&text[it.name.range()])?, it.name)));
        let Some((token, span)) = tokens.next() else {
            // A line that could not be read may be what defines its token.
            return if self.function.is_broken { Bundle::Unreadable } else { Bundle::Absent };
        };
        let Some(token) = token else { return Bundle::Unreadable };
        let (name, opcode) = (self.quoted(span), self.quoted(inst.name));
        if self.calls[call].kind == CallKind::NonConvergent && !self.function.is_foreign(inst) {
            let message = format!("`{opcode}` uses the token `{name}` but is not convergent");
            let fault = Diagnostic::new(&NOT_CONVERGENT, span, message)
                .related(self.calls[token].span, format!("`{name}` is defined here"))
                .help("A token is no value: it cannot be copied, stored or chosen by a `PHI`. Name it where it is needed.");
            self.faults.push(fault);
            return Bundle::Unreadable;
        }
        if let Some((_, second)) = tokens.next() {
            let fault = Diagnostic::new(&SEVERAL_TOKENS, second, format!("`{opcode}` uses more than one token"))
                .label("a second token")
                .related(span, "the first token")
                .help("An instruction runs with the threads of one token, so keep one.");
            self.faults.push(fault);
            return Bundle::Unreadable;
        }
        if self.calls[call].kind == CallKind::NonConvergent {
            // Another target's opcode gets the benefit of the doubt.
            self.calls[call].kind = CallKind::Convergent;
        }
        Bundle::Token(token, span)
    }

    fn reason_not_to_check(&self) -> Option<Diagnostic> {
        if let Some(property) = self.function.failed_selection {
            let message = format!("the tokens of a function with `{}` are not checked", self.quoted(property));
            return Some(Diagnostic::new(&UNCHECKED_TOKENS, property, message).help("Nor does llc verify it."));
        }
        let register = self.producers().filter_map(|(_, inst)| result(inst)).find(|it| !it.is_virtual)?;
        let message = "tokens are not checked once they are in physical registers";
        let help =
            "Such a register may hold other values too. `llc -verify-machineinstrs` takes its uses for no tokens.";
        Some(Diagnostic::new(&UNCHECKED_TOKENS, register.name, message).help(help))
    }

    fn doubt(&self) -> Option<Diagnostic> {
        let (_, inst) = self.function.walk().find(|(_, inst)| self.function.is_foreign(inst))?;
        let message = format!(
            "this function is not known to be for AMDGPU or NVPTX, so neither is it known whether `{}` is convergent",
            self.quoted(inst.name)
        );
        let help = match self.function.has_unknown_edges {
            true => "Nor are its edges known. With `successors:` in each block, the rules about paths are checked.",
            false => "An instruction of the target counts as convergent exactly if it uses a token.",
        };
        Some(Diagnostic::new(&UNCHECKED_TOKENS, inst.name, message).help(help))
    }
}

/// The register that an instruction defines explicitly.
fn result(inst: &Instruction) -> Option<&Register> {
    inst.registers.first().filter(|register| register.access == Access::Definition)
}

fn uses(inst: &Instruction) -> impl Iterator<Item = &Register> {
    inst.registers.iter().filter(|register| register.is_virtual && register.access == Access::Use)
}

impl Cfg for Calls<'_> {
    fn block_count(&self) -> usize {
        self.function.block_count()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.function.successors(block)
    }
}

impl TokenBody for Calls<'_> {
    fn calls(&self) -> &PrimaryMap<CallId, Call> {
        &self.calls
    }

    /// A machine function has no such attribute, and LLVM asks for none.
    fn is_convergent(&self) -> bool {
        true
    }

    fn has_all_edges(&self) -> bool {
        self.is_checked && !self.function.is_broken && !self.function.has_unknown_edges
    }

    fn function_label(&self) -> Label {
        Label { span: self.function.name, text: self.quoted(self.function.name).into() }
    }

    fn block_label(&self, block: BlockId) -> Label {
        let block = &self.function.blocks[block];
        Label { span: block.title, text: self.quoted(block.number).into() }
    }

    fn token_name(&self, token: CallId) -> String {
        result(self.instructions[token]).map_or_else(|| "token".into(), |it| self.quoted(it.name).into())
    }

    /// Only the choice of a token is spelled. Any other edit would need a register or a place that llc accepts.
    fn spell(&self, edit: Edit) -> Option<Vec<Label>> {
        let Edit::SetToken(call, Some(token)) = edit else { return None };
        let name = self.name(result(self.instructions[token])?);
        let inst = self.instructions[call];
        let (end, has_operands) = (Span::empty_at(inst.operands_end), inst.operands_end > inst.name.end);
        let (span, text) = match (self.calls[call].bundle, self.calls[call].kind, has_operands) {
            _ if shortened(name) != name => return None,
            (Bundle::Token(_, span), ..) => (span, name.into()),
            (_, CallKind::Loop, false) => (end, format!(" {name}")),
            (_, CallKind::Loop, true) => return None,
            (_, _, false) => (end, format!(" implicit {name}")),
            (_, _, true) => (end, format!(", implicit {name}")),
        };
        Some(vec![Label { span, text }])
    }
}
