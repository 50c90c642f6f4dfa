//! Translates the `llvm` and `nvvm` dialects to LLVM IR. Each instruction has the span of its op.
//!
//! A function with an op that cannot be translated is only declared, and a note names the op. Debug info, alias
//! information and other metadata are left out, since no code depends on them.

mod attributes;
mod bulk_copies;
mod calls;
mod constants;
mod excerpt;
mod function;
mod globals;
mod instructions;
mod names;
mod nvvm;
mod parameters;
mod sources;
mod target;
mod tensor_cores;
mod types;

pub(crate) use excerpt::excerpt;
pub(crate) use parameters::value_taken;
pub(crate) use sources::{Locals, definitions};

use super::ir::{Module, OpId, Operation, TypeId, ValueId};
use super::lower::launched_kernel;
use super::lower::rules::NOT_TRANSLATED;
use super::units::Unit;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use names::Places;
use warplens_base::diagnostic::{Diagnostic, shortened};
use warplens_llvm::build::{Builder, Fault};
use warplens_llvm::ir as llvm;

/// Aliases and splats can make a short text stand for any amount of IR. Its types and constants may take about so
/// many bytes when they are printed, and so many more for each op.
const BUDGET: usize = 32 << 20;
const BUDGET_PER_OP: usize = 1 << 10;

pub(crate) struct Translated {
    /// Absent if what is left of it is not valid.
    pub module: Option<llvm::Module>,
    /// The module is whole if there are none.
    pub notes: Vec<Diagnostic>,
    pub locals: Locals,
}

/// `written` is the unit before its ops were lowered, which knows what its functions take. `input` is the text as it
/// was read. `only` is an [`excerpt`].
pub(crate) fn translate(unit: Unit, written: Unit, input: &Module, only: Option<&HashSet<OpId>>) -> Translated {
    let mut translator = Translator {
        module: unit.module,
        unit,
        places: Places::new(written, input, only),
        builder: Builder::default(),
        budget: BUDGET.saturating_add(unit.module.ops.len().saturating_mul(BUDGET_PER_OP)),
        types: HashMap::new(),
        locals: HashMap::new(),
        values: HashMap::new(),
        constants: HashMap::new(),
        notes: Vec::new(),
        noted: HashMap::new(),
    };
    translator.target();
    translator.members(unit.members().filter(|op| only.is_none_or(|only| only.contains(op))).collect());
    let Translator { builder, mut notes, locals, places, .. } = translator;
    let locals = Locals(locals);
    let module = match builder.finish() {
        Ok(mut module) => {
            parameters::describe(&mut module, written);
            places.name_all(&mut module, &locals, unit.module);
            Some(module)
        }
        // With notes, the fault is most likely the use of something that is not translated.
        Err(_) if !notes.is_empty() => None,
        Err(Fault { message, span }) => {
            notes.push(Diagnostic::new(&NOT_TRANSLATED, span, format!("this gives invalid LLVM IR: {message}")));
            None
        }
    };
    Translated { module, notes, locals }
}

/// What has no translation, to follow "is not translated, for". Absent if that is the op itself.
struct Refusal(Option<String>);

type Made<T> = Result<T, Refusal>;

fn refuse<T>(what: impl Into<String>) -> Made<T> {
    Err(Refusal(Some(what.into())))
}

/// For what a valid op always has, and for forms of an op that have no translation.
fn needed<T>(part: Option<T>) -> Made<T> {
    part.ok_or_else(Refusal::of_this_form)
}

impl Refusal {
    /// The op is translated, but not with these operands or attributes.
    fn of_this_form() -> Self {
        Self(Some("this form of it".into()))
    }
}

struct Translator<'a> {
    module: &'a Module,
    unit: Unit<'a>,
    places: Places<'a>,
    builder: Builder,
    budget: usize,
    /// Each with what a further use takes from the budget.
    types: HashMap<TypeId, (llvm::TypeId, usize)>,
    constants: HashMap<ValueId, (llvm::ConstId, usize)>,
    locals: HashMap<ValueId, String>,
    /// Of the function that is being translated. A value that was used before its definition is a forward reference.
    values: HashMap<ValueId, llvm::Value>,
    notes: Vec<Diagnostic>,
    /// The index of the note that has each message.
    noted: HashMap<String, usize>,
}

impl<'a> Translator<'a> {
    fn spend(&mut self, bytes: usize) -> Made<()> {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 { refuse("types and constants that are so large") } else { Ok(()) }
    }

    fn has(&self, op: &Operation, attribute: &str) -> bool {
        self.module.attribute(op, attribute).is_some()
    }

    /// The case of an enumeration, or nothing if the op lacks the attribute.
    fn word(&self, op: &Operation, attribute: &str) -> &'static str {
        self.module.keyword(op, attribute).unwrap_or_default()
    }

    fn string(&self, op: &Operation, attribute: &str) -> Option<&'a [u8]> {
        Some(&self.module.symbols[self.module.attrs.string(self.module.attribute(op, attribute)?)?])
    }

    /// Ops that fail alike share a note.
    fn note(&mut self, op: &Operation, Refusal(what): Refusal) {
        let written = self.places.op_of(op);
        let name = written.map_or_else(|| self.module.text(op.name).into(), |op| self.places.op_name(op));
        let span = written.unwrap_or(op).name_span;
        let message = match what {
            Some(what) => format!("`{}` is not translated to LLVM IR, for {what}", shortened(&name)),
            None => format!("`{}` has no lowering to LLVM IR here", shortened(&name)),
        };
        match self.noted.get(&message) {
            Some(&index) => self.notes[index].add_related(span, "nor is this translated"),
            None => {
                self.noted.insert(message.clone(), self.notes.len());
                let help = launched_kernel(self.module, op).map(|kernel| {
                    let kernel = shortened(&kernel);
                    format!(
                        "The host's side of a launch is not lowered. Its kernel, `@{kernel}`, can be listed and run."
                    )
                });
                self.notes.push(Diagnostic { help, ..Diagnostic::new(&NOT_TRANSLATED, span, message) });
            }
        }
    }
}
