//! The text of one kernel, while it is written.
//!
//! Values and blocks are numbered at first, since the name that the user gives a value is met after its instruction.

use crate::diagnostic::Span;
use crate::llvm::assemble::{Line, Names};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use hashbrown::HashMap;

/// A phi that only a deeper nest of loops would show to be needless stays, which does no harm.
const PHI_PASSES: usize = 8;

/// A value or a block.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Local(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Unsigned.
    Constant(u128),
    Local(Local),
}

impl fmt::Display for Local {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "%{}", self.0)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(number) => number.fmt(out),
            Self::Local(local) => local.fmt(out),
        }
    }
}

#[derive(Default)]
struct Entry {
    name: String,
    is_named_by_user: bool,
    /// What stands in its place: a phi's only value.
    replacement: Option<Operand>,
    /// Its definition, if it is a global variable.
    global: Option<Line>,
}

struct Phi {
    result: Local,
    ty: String,
    incoming: Vec<(Operand, Local)>,
}

#[derive(Default)]
struct Block {
    span: Span,
    phis: Vec<Phi>,
    lines: Vec<Line>,
}

#[derive(Default)]
pub struct Code {
    locals: Vec<Entry>,
    blocks: HashMap<Local, Block>,
    /// The blocks that have been started. The last is being written.
    order: Vec<Local>,
    pub parameters: Vec<Line>,
    /// They go first, so that a loop does not grow the stack.
    pub allocas: Vec<Line>,
    pub declarations: Vec<(&'static str, Span)>,
    pub is_convergent: bool,
}

impl Code {
    pub fn local(&mut self, hint: &str) -> Local {
        self.locals.push(Entry { name: hint.into(), ..Entry::default() });
        Local(self.locals.len() - 1)
    }

    pub fn shared_variable(&mut self, definition: String, span: Span) -> Operand {
        self.locals.push(Entry { name: "shared".into(), global: Some((definition, span)), ..Entry::default() });
        Operand::Local(Local(self.locals.len() - 1))
    }

    /// The first name that the user gives a value stays.
    pub fn name(&mut self, operand: Operand, name: &str) {
        if let Operand::Local(Local(index)) = operand
            && let Some(entry) = self.locals.get_mut(index).filter(|entry| !entry.is_named_by_user)
        {
            (entry.name, entry.is_named_by_user) = (name.into(), true);
        }
    }

    pub fn block(&mut self, name: &str, span: Span) -> Local {
        let label = self.local(name);
        self.blocks.insert(label, Block { span, ..Block::default() });
        label
    }

    pub fn start(&mut self, block: Local) {
        self.order.push(block);
    }

    fn current(&self) -> Local {
        self.order.last().copied().unwrap_or_default()
    }

    pub fn write(&mut self, text: String, span: Span) {
        self.blocks.entry(self.current()).or_default().lines.push((text, span));
    }

    /// Until the user names it, a result is called after its opcode.
    pub fn compute(&mut self, text: &str, span: Span) -> Operand {
        let opcode = text.split(' ').next().unwrap_or_default();
        let result = self.local(if opcode == "getelementptr" { "address" } else { opcode });
        self.write(format!("{result} = {text}"), span);
        Operand::Local(result)
    }

    pub fn phi(&mut self, block: Local, ty: String) -> Operand {
        let result = self.local("phi");
        self.blocks.entry(block).or_default().phis.push(Phi { result, ty, incoming: Vec::new() });
        Operand::Local(result)
    }

    /// Gives each phi of a block its value for an edge from the current one.
    pub fn pass(&mut self, block: Local, operands: &[Operand]) {
        let from = self.current();
        for (phi, &operand) in self.blocks.entry(block).or_default().phis.iter_mut().zip(operands) {
            phi.incoming.push((operand, from));
        }
    }

    fn resolve(&self, mut operand: Operand) -> Operand {
        while let Operand::Local(Local(index)) = operand
            && let Some(replacement) = self.locals[index].replacement
        {
            operand = replacement;
        }
        operand
    }

    /// Every parameter of a continuation is a phi, though most only ever get one value.
    fn replace_needless_phis(&mut self) {
        for _ in 0..PHI_PASSES {
            for phi in self.order.iter().flat_map(|label| &self.blocks[label].phis) {
                let all = phi.incoming.iter().map(|&(operand, _)| self.resolve(operand));
                let mut others = all.filter(|&operand| operand != Operand::Local(phi.result));
                if let Some(only) = others.next().filter(|&first| others.all(|other| other == first))
                    && self.locals[phi.result.0].replacement.is_none()
                {
                    self.locals[phi.result.0].replacement = Some(only);
                }
            }
        }
    }

    /// The global variables, the parameters and the body, with names in place of the numbers.
    pub fn finish(&mut self, mut symbol: impl FnMut(&str) -> String) -> [Vec<Line>; 3] {
        self.replace_needless_phis();
        let (mut names, mut globals) = (Names::default(), Vec::new());
        let mut spellings = alloc::vec![String::new(); self.locals.len()];
        for is_named_by_user in [true, false] {
            for (entry, spelling) in self.locals.iter().zip(&mut spellings) {
                if entry.is_named_by_user == is_named_by_user && entry.replacement.is_none() {
                    *spelling = match entry.global {
                        Some(_) => format!("@{}", symbol(&entry.name)),
                        None => format!("%{}", names.fresh(&entry.name, ".")),
                    };
                    globals.extend(entry.global.iter().map(|(text, span)| (format!("{spelling} = {text}"), *span)));
                }
            }
        }
        let spell = |(text, span): &Line| {
            let mut pieces = text.split('%');
            let mut line = String::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                let (number, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
                match self.resolve(Operand::Local(Local(number.parse().unwrap_or_default()))) {
                    Operand::Constant(number) => line += &number.to_string(),
                    Operand::Local(Local(index)) => line += &spellings[index],
                }
                line += rest;
            }
            (line, *span)
        };
        let mut body = Vec::new();
        for (position, label) in self.order.iter().enumerate() {
            let block = &self.blocks[label];
            body.push((format!("{}:", spellings[label.0].trim_start_matches('%')), block.span));
            body.extend(self.allocas.iter().take_while(|_| position == 0).map(spell));
            for Phi { result, ty, incoming } in &block.phis {
                if self.locals[result.0].replacement.is_none() {
                    let incoming: Vec<_> = incoming.iter().map(|(value, from)| format!("[{value}, {from}]")).collect();
                    body.push(spell(&(format!("{result} = phi {ty} {}", incoming.join(", ")), block.span)));
                }
            }
            body.extend(block.lines.iter().map(spell));
        }
        [globals, self.parameters.iter().map(spell).collect(), body]
    }
}
