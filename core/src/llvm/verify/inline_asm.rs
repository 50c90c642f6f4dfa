//! The constraint string of inline assembly, against the call that uses it.

use super::{Verifier, require};
use crate::diagnostic::{counted, shortened};
use crate::llvm::ir::*;
use crate::llvm::typing::Checked;
use alloc::vec::Vec;

/// In the order that they must come in.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Output,
    Input,
    Label,
    Clobber,
}

#[derive(Clone, Copy)]
struct Constraint {
    role: Role,
    /// The operand is a pointer to the value.
    is_indirect: bool,
    /// The output whose register this input shares.
    tied_to: Option<usize>,
}

impl Constraint {
    fn parse(text: &str) -> Option<Self> {
        let (role, rest) = match text.split_at_checked(1) {
            Some(("=", rest)) => (Role::Output, rest),
            Some(("~", rest)) => (Role::Clobber, Some(rest).filter(|rest| rest.starts_with('{'))?),
            Some(("!", rest)) => (Role::Label, rest),
            _ => (Role::Input, text),
        };
        let codes = rest.trim_start_matches('*').trim_start_matches(['&', '%']);
        let is_closed = codes.rfind('{') <= codes.rfind('}');
        let may_clobber_early = role == Role::Output || !rest.trim_start_matches('*').starts_with('&');
        let constraint = Self { role, is_indirect: rest.starts_with('*'), tied_to: codes.parse().ok() };
        (!codes.is_empty() && is_closed && may_clobber_early).then_some(constraint)
    }

    fn takes_argument(&self) -> bool {
        self.role == Role::Input || self.role == Role::Output && self.is_indirect
    }
}

impl Verifier<'_> {
    pub(super) fn check_inline_asm(
        &self,
        inst: &Instruction,
        call: &Call,
        signature: &Signature,
        asm: &InlineAsm,
    ) -> Checked {
        let (module, span) = (self.module, inst.operands[0].span);
        let text = module.symbols.text(asm.constraints);
        let mut constraints: Vec<Constraint> = Vec::new();
        for written in text.split(',').filter(|_| !text.is_empty()) {
            let is_output = |tied: usize| constraints.get(tied).is_some_and(|output| output.role == Role::Output);
            let parsed = Constraint::parse(written)
                .filter(|found| found.tied_to.is_none_or(|tied| found.role == Role::Input && is_output(tied)));
            require!(parsed.is_some(), INLINE_ASM, span, "`{}` is not a valid constraint", shortened(written));
            constraints.extend(parsed);
        }
        // Inputs and labels may mix.
        let ranks = constraints.iter().map(|each| if each.role == Role::Label { Role::Input } else { each.role });
        require!(ranks.is_sorted(), INLINE_ASM, span, "constraints go in order: outputs, inputs, then clobbers");

        let outputs = constraints.iter().filter(|each| each.role == Role::Output && !each.is_indirect).count();
        let result_fits = match (outputs, module.types.fields(signature.result)) {
            (0, _) => signature.result == TypeId::VOID,
            (1, fields) => fields.is_none(),
            (_, fields) => fields.is_some_and(|fields| fields.types.len() == outputs),
        };
        let result = module.show(signature.result);
        require!(
            result_fits,
            INLINE_ASM,
            span,
            "the constraints name {}, which `{result}` does not match",
            counted(outputs, "output")
        );

        let inputs = constraints.iter().filter(|each| each.takes_argument());
        let (count, given) = (inputs.clone().count(), signature.parameters.len());
        require!(
            count == given && !signature.variadic,
            INLINE_ASM,
            span,
            "the constraints name {}, but the call passes {given}",
            counted(count, "input")
        );
        for ((constraint, argument), &attrs) in inputs.zip(inst.arguments()).zip(&call.argument_attrs) {
            let fits = constraint.is_indirect == module.has_attribute(attrs, Attr::ElementType);
            require!(
                fits,
                INLINE_ASM,
                argument.span,
                "an argument has `elementtype(…)` exactly when its constraint has `*`"
            );
        }
        let labels = constraints.iter().filter(|each| each.role == Role::Label).count();
        let targets = if call.kind == CallKind::CallBr { inst.blocks.len() - 1 } else { 0 };
        require!(
            labels == targets,
            INLINE_ASM,
            span,
            "the constraints name {}, but the call has {targets}",
            counted(labels, "label")
        );
        Ok(())
    }
}
