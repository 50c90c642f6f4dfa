//! Makes a module of generated lines, with its spans in the text that they were generated from.
//!
//! Going through the parser and the verifier means that no front end can hand on IR that they would refuse.

use super::ir::{GlobalKind, Module};
use super::{Parsed, parse, verify};
use crate::diagnostic::{Diagnostic, Span};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

pub const NVPTX_TRIPLE: &str = "nvptx64-nvidia-cuda";
pub const NVPTX_LAYOUT: &str = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// A line of LLVM IR, and the source text that caused it.
pub type Line = (String, Span);

/// Hands out each name once.
#[derive(Default)]
pub struct Names {
    taken: HashMap<String, u32>,
    /// The number that the first use of a name counts as. Its repeats go on from there.
    first: u32,
}

impl Names {
    /// The second `f` is `f2`, as people count, and not LLVM's `f1`.
    pub fn counting_from_one() -> Self {
        Self { first: 1, ..Self::default() }
    }

    pub fn fresh(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = String::from(wanted);
        while self.taken.contains_key(&name) {
            let count = self.taken.entry_ref(wanted).or_default();
            *count += 1;
            name = format!("{wanted}{separator}{count}");
        }
        self.taken.insert(name.clone(), self.first);
        name
    }
}

/// The error is the first fault's message and place.
pub fn assemble(lines: &[Line]) -> Result<Module, Line> {
    let (mut text, mut origins) = (String::new(), Vec::new());
    for (line, span) in lines {
        origins.push((text.len() as u32, *span));
        text.extend([line, "\n"]);
    }
    let origin = |offset| {
        let index = origins.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
        origins.get(index).map_or(Span::default(), |&(_, span)| span)
    };
    let place = |span: Span| origin(span.start).to(origin(span.end));

    let Parsed { mut module, diagnostics, .. } = parse(&text);
    if let Some(fault) = diagnostics.into_iter().chain(verify(&module)).find(Diagnostic::is_error) {
        return Err((fault.message, place(fault.primary.span)));
    }
    move_spans(&mut module, |span| *span = place(*span));
    Ok(module)
}

fn move_spans(module: &mut Module, place: impl Fn(&mut Span)) {
    module.items.iter_mut().for_each(|item| place(&mut item.span));
    module.types.structs.values_mut().for_each(|named| place(&mut named.span));
    for global in module.globals.values_mut() {
        place(&mut global.span);
        place(&mut global.name_span);
        match &mut global.kind {
            GlobalKind::Variable(variable) => variable.initializer.iter_mut().for_each(|it| place(&mut it.span)),
            GlobalKind::Alias(target) => place(&mut target.span),
            _ => {}
        }
    }
    for function in module.functions.values_mut() {
        place(&mut function.parameters_end);
        function.personality.iter_mut().for_each(|operand| place(&mut operand.span));
        function.parameters.iter_mut().for_each(|parameter| place(&mut parameter.span));
        function.body.blocks.values_mut().for_each(|block| place(&mut block.span));
        function.body.operands_mut().for_each(|operand| place(&mut operand.span));
        for inst in function.body.instructions.values_mut() {
            place(&mut inst.span);
            inst.blocks.iter_mut().for_each(|target| place(&mut target.span));
        }
    }
}
