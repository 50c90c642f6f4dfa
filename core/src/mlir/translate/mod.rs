//! Translates the `llvm` and `nvvm` dialects to LLVM IR. Each instruction has the span of its op.
//!
//! A function with an op that cannot be translated is only declared, and a note names the op. Debug info, alias
//! information and other metadata are left out, since no code depends on them.

mod attributes;
mod calls;
mod constants;
mod excerpt;
mod function;
mod globals;
mod instructions;
mod nvvm;
mod parameters;
mod sources;
mod target;
mod types;

pub use excerpt::excerpt;
pub use parameters::value_taken;

use super::ir::{Module, OpId, Operation, TypeId, ValueId};
use super::lower::rules::NOT_TRANSLATED;
use super::units::Unit;
use crate::diagnostic::{Diagnostic, Span, shortened};
use crate::llvm::assemble::{Line, Names, assemble};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// Aliases and splats can make a short text stand for any amount of IR. So many bytes of types and constants may be
/// spelled, and so many more for each op.
const BUDGET: usize = 32 << 20;
const BUDGET_PER_OP: usize = 1 << 10;

pub struct Translated {
    /// Absent if what is left of it is not valid.
    pub module: Option<crate::llvm::ir::Module>,
    /// The module is whole if there are none.
    pub notes: Vec<Diagnostic>,
    /// The name that each value has got, without its `%`.
    locals: HashMap<ValueId, String>,
}

/// `written` is the unit before it was lowered, which knows what its functions take. `only` is an [`excerpt`].
pub fn translate(unit: Unit, written: Unit, only: Option<&HashSet<OpId>>) -> Translated {
    let mut translator = Translator {
        module: unit.module,
        unit,
        span: unit.module[unit.op].name_span,
        budget: BUDGET.saturating_add(unit.module.ops.len().saturating_mul(BUDGET_PER_OP)),
        types: HashMap::new(),
        head: Vec::new(),
        lines: Vec::new(),
        intrinsics: Vec::new(),
        declared: HashSet::new(),
        names: Names::default(),
        locals: HashMap::new(),
        constants: HashMap::new(),
        notes: Vec::new(),
        noted: HashMap::new(),
    };
    translator.target();
    translator.members(unit.members().filter(|op| only.is_none_or(|only| only.contains(op))).collect());
    let Translator { mut head, lines, intrinsics, mut notes, locals, .. } = translator;
    head.extend(lines.into_iter().chain(intrinsics));
    let mut module = assemble(&head).map_err(|(fault, span)| {
        let message = format!("this gives invalid LLVM IR: {fault}");
        notes.extend(notes.is_empty().then(|| Diagnostic::new(&NOT_TRANSLATED, span, message)));
    });
    module.iter_mut().for_each(|module| parameters::describe(module, written));
    Translated { module: module.ok(), notes, locals }
}

/// What has no translation, to follow "is not translated, for". Absent if that is the op itself.
struct Refusal(Option<String>);

type Made<T = String> = Result<T, Refusal>;

fn refuse<T>(what: impl Into<String>) -> Made<T> {
    Err(Refusal(Some(what.into())))
}

/// For what a valid op always has, and for forms of an op that have no translation.
fn needed<T>(part: Option<T>) -> Made<T> {
    part.ok_or_else(|| Refusal(Some("this form of it".into())))
}

struct Translator<'a> {
    module: &'a Module,
    unit: Unit<'a>,
    /// Of the op that is being translated.
    span: Span,
    budget: usize,
    types: HashMap<TypeId, String>,
    /// The target, and the named types.
    head: Vec<Line>,
    lines: Vec<Line>,
    intrinsics: Vec<Line>,
    declared: HashSet<String>,
    /// Of the function that is being translated.
    names: Names,
    locals: HashMap<ValueId, String>,
    constants: HashMap<ValueId, String>,
    notes: Vec<Diagnostic>,
    /// The index of the note that has each message.
    noted: HashMap<String, usize>,
}

impl<'a> Translator<'a> {
    fn write(&mut self, line: String) {
        self.lines.push((line, self.span));
    }

    fn spend(&mut self, text: String) -> Made {
        self.budget = self.budget.saturating_sub(text.len() + 1);
        if self.budget == 0 { refuse("types and constants that are so large") } else { Ok(text) }
    }

    fn has(&self, op: &Operation, attribute: &str) -> bool {
        self.module.attribute(op, attribute).is_some()
    }

    /// `text` if the op has the attribute.
    fn flag(&self, op: &Operation, attribute: &str, text: &'static str) -> &'static str {
        if self.has(op, attribute) { text } else { "" }
    }

    fn string(&self, op: &Operation, attribute: &str) -> Option<&'a [u8]> {
        Some(&self.module.symbols[self.module.attrs.string(self.module.attribute(op, attribute)?)?])
    }

    /// Ops that fail alike share a note.
    fn note(&mut self, op: &Operation, Refusal(what): Refusal) {
        let name = self.module.text(op.name);
        let message = match what {
            Some(what) => format!("`{}` is not translated to LLVM IR, for {what}", shortened(&name)),
            None => format!("`{}` has no lowering to LLVM IR here", shortened(&name)),
        };
        match self.noted.get(&message) {
            Some(&index) => self.notes[index].add_related(op.name_span, "nor is this translated"),
            None => {
                self.noted.insert(message.clone(), self.notes.len());
                self.notes.push(Diagnostic::new(&NOT_TRANSLATED, op.name_span, message));
            }
        }
    }
}

/// Any bytes as a string or a name of LLVM IR.
fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}
