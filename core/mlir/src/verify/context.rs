//! What the rules of ops are written with.
//!
//! A message is a template and its arguments, filled in one place: `format!` at each rule would be much more code.

use crate::ir::{Attr, AttrId, DYNAMIC, Module, OpId, Operand, Operation, SymbolTables, TypeId, Types, ValueId};
use crate::rules::{SYMBOL, TYPE_MISMATCH};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Deref;
use cranelift_entity::EntitySet;
use warplens_base::diagnostic::{Diagnostic, Rule, Span, shortened};
use warplens_base::intern::Symbol;

pub(super) struct Context<'a> {
    pub module: &'a Module,
    pub symbols: SymbolTables,
    /// The ops that are as their definitions declare, with no unknown or foreign type among their operands and results.
    pub sound: EntitySet<OpId>,
    pub llvm: super::llvm::Findings,
    /// The text shows one op, and the module that is implied round it stands for one that is not known.
    pub is_cut_out: bool,
    /// A symbol was sought in that.
    pub lacks_symbols: core::cell::Cell<bool>,
}

/// The first fault of an op.
pub(super) type Verdict<T = ()> = Result<T, Stop>;

/// Why the rules of an op ended early. Without a fault, the rest cannot be judged or is reported elsewhere.
pub(super) struct Stop(pub Option<Box<Diagnostic>>);

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Self {
        Self(Some(Box::new(fault)))
    }
}

pub(super) trait Known<T> {
    /// With `?`, says nothing more of the op if this is absent.
    fn known(self) -> Verdict<T>;
}

impl<T> Known<T> for Option<T> {
    fn known(self) -> Verdict<T> {
        self.ok_or(Stop(None))
    }
}

/// A [`Diagnostic`] whose message is the op's name and then the template, with each `{}` filled by [`Show`].
/// It is `fault!(op, "…", arguments…)` for `ir/op-rule` at the op's name, or `fault!(op, RULE @ span, "…", …)`.
macro_rules! fault {
    ($op:expr, $rule:ident @ $span:expr, $template:expr $(, $argument:expr)* $(,)?) => {
        $op.fault(&$crate::rules::$rule, $span, $template, &[$(&$argument),*])
    };
    ($op:expr, $rule:ident: $($rest:tt)*) => { fault!($op, $rule @ $op.name_span, $($rest)*) };
    ($op:expr, $($rest:tt)*) => { fault!($op, OP_RULE @ $op.name_span, $($rest)*) };
}

/// Returns a [`fault!`]. `fail!(op, CAST: "…")` picks the rule and stays at the op's name.
macro_rules! fail {
    ($($fault:tt)*) => { return Err(fault!($($fault)*).into()) };
}

/// Returns a [`fault!`] unless the condition holds: `need!(op, rank == 2, "needs rank 2, not {}", rank)`.
macro_rules! need {
    ($op:expr, $condition:expr, $($fault:tt)*) => {
        if !$condition {
            fail!($op, $($fault)*);
        }
    };
}

/// What can stand for a `{}`. Types, attributes, symbols and values come with their backticks.
pub(super) trait Show {
    fn show(&self, module: &Module) -> String;
}

macro_rules! shown {
    ($value:ident, $module:ident; $($($ty:ty),* => $text:expr;)*) => {$($(
        impl Show for $ty {
            fn show(&self, $module: &Module) -> String {
                let ($value, _) = (self, $module);
                $text
            }
        }
    )*)*};
}

shown! {
    value, module;
    usize, u32, u64, i32, i128, &str, String => value.to_string();
    i64 => if *value == DYNAMIC { "?".into() } else { value.to_string() };
    TypeId => format!("`{}`", module.show_type(*value));
    AttrId => format!("`{}`", module.show_attr(*value));
    Symbol => format!("`@{}`", shortened(&module.text(*value)));
    ValueId => module[*value].name.map_or("the value".into(), |name| format!("`%{}`", shortened(&module.text(name))));
    Operand => value.value.show(module);
    &[TypeId], Vec<TypeId> => format!("`({})`", listed(value, |&ty| module.show_type(ty)));
    &[i64], Vec<i64> => format!("`[{}]`", listed(value, |number| number.show(module)));
    Counted => match value.1.strip_suffix("dex") {
        Some(stem) if value.0 != 1 => format!("{} {stem}dices", value.0),
        _ => warplens_base::diagnostic::counted(value.0, value.1),
    };
}

/// Shown as "1 index" or "2 indices".
pub(super) struct Counted(pub usize, pub &'static str);

fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    shortened(&items.iter().take(32).map(show).collect::<Vec<_>>().join(", ")).into()
}

/// An op under judgement. It has the fields and methods of its [`Operation`] too.
#[derive(Clone, Copy)]
pub(super) struct Op<'a> {
    pub id: OpId,
    pub module: &'a Module,
    pub types: &'a Types,
    pub context: &'a Context<'a>,
    pub operation: &'a Operation,
}

impl Deref for Op<'_> {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        self.operation
    }
}

impl<'a> Context<'a> {
    pub(crate) fn op(&'a self, id: OpId) -> Op<'a> {
        Op { id, module: self.module, types: &self.module.types, context: self, operation: &self.module[id] }
    }
}

impl<'a> Op<'a> {
    pub(crate) fn other(&self, id: OpId) -> Self {
        self.context.op(id)
    }

    pub(crate) fn parent(&self) -> Option<Self> {
        self.module.parent(self.id).map(|id| self.other(id))
    }

    /// Whether its operands, results and attributes are as it declares them. The op of a rule always is.
    pub(crate) fn is_sound(&self) -> bool {
        self.context.sound.contains(self.id)
    }

    /// Of the first operand of a group, and `UNKNOWN` if there is none.
    pub(crate) fn ty(&self, group: &str) -> TypeId {
        self.operand(group).map_or(TypeId::UNKNOWN, |operand| self.module.type_of(operand))
    }

    /// Of the operand at a position, and `UNKNOWN` if there is none.
    pub(crate) fn input(&self, position: usize) -> TypeId {
        self.operands.get(position).map_or(TypeId::UNKNOWN, |&operand| self.module.type_of(operand))
    }

    /// Of the result at a position, and `UNKNOWN` if there is none.
    pub(crate) fn output(&self, position: usize) -> TypeId {
        self.results.get(position).map_or(TypeId::UNKNOWN, |&result| self.module[result].ty)
    }

    pub(crate) fn operand_types(&self, operands: &[Operand]) -> Vec<TypeId> {
        operands.iter().map(|&operand| self.module.type_of(operand)).collect()
    }

    pub(crate) fn value_types(&self, values: &[ValueId]) -> Vec<TypeId> {
        values.iter().map(|&value| self.module[value].ty).collect()
    }

    /// Of the entry block of the region at a position. Empty if there is none.
    pub(crate) fn arguments(&self, region: usize) -> &'a [ValueId] {
        self.module.entry(self.operation, region).map_or(&[], |block| &self.module[block].arguments)
    }

    /// Empty for a type that has none.
    pub(crate) fn shape(&self, ty: TypeId) -> &'a [i64] {
        self.types.shape(ty).unwrap_or_default()
    }

    pub(crate) fn attr(&self, name: &str) -> Option<AttrId> {
        self.module.attribute(self.operation, name)
    }

    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attr(attribute).is_some()
    }

    pub(crate) fn integer(&self, attribute: &str) -> Option<i128> {
        self.module.integer(self.operation, attribute)
    }

    pub(crate) fn keyword(&self, attribute: &str) -> Option<&'static str> {
        self.module.keyword(self.operation, attribute)
    }

    /// A dense array, which is empty if it is absent.
    pub(crate) fn numbers(&self, attribute: &str) -> &'a [i64] {
        self.module.dense_array(self.operation, attribute).unwrap_or_default()
    }

    /// An array attribute, which is empty if it is absent.
    pub(crate) fn array(&self, attribute: &str) -> &'a [AttrId] {
        self.attr(attribute).and_then(|attr| self.module.attrs.array(attr)).unwrap_or_default()
    }

    /// The span of a group's first operand, or else of the op's name.
    pub(crate) fn at(&self, group: &str) -> Span {
        self.operand(group).map_or(self.name_span, |operand| operand.span)
    }

    pub(crate) fn fault(&self, rule: &'static Rule, span: Span, template: &str, arguments: &[&dyn Show]) -> Diagnostic {
        let mut message = format!("`{}` ", shortened(&self.module.text(self.name)));
        for (index, piece) in template.split("{}").enumerate() {
            if let Some(argument) = index.checked_sub(1).and_then(|index| arguments.get(index)) {
                message += &argument.show(self.module);
            }
            message += piece;
        }
        Diagnostic::new(rule, span, message)
    }

    /// "`op` needs `what` to be `wanted`, not `found`"
    pub(crate) fn same(&self, span: Span, what: &str, found: TypeId, wanted: TypeId) -> Verdict {
        need!(self, found.fits(wanted), TYPE_MISMATCH @ span, "needs {} to be {}, not {}", what, wanted, found);
        Ok(())
    }

    /// [`Op::same`] for lists, at the op's name.
    pub(crate) fn same_list(&self, what: &str, found: &[TypeId], wanted: &[TypeId]) -> Verdict {
        let fits = found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, &wanted)| found.fits(wanted));
        need!(self, fits, TYPE_MISMATCH: "needs {} to be {}, not {}", what, wanted, found);
        Ok(())
    }

    /// That the op hands on as many values as are wanted, each of its type. `taker` follows "but" and ends in a
    /// verb, as in "the function returns", and `place` is where that is written.
    pub(crate) fn passes(&self, operands: &[Operand], wanted: &[TypeId], taker: &str, place: Span) -> Verdict {
        let mut pairs = operands.iter().zip(wanted);
        let fault = if operands.len() != wanted.len() {
            let (span, given) = (operands.get(wanted.len()).map(|extra| extra.span), Counted(operands.len(), "value"));
            let arguments: [&dyn Show; 3] = [&given, &taker, &wanted.len()];
            self.fault(&TYPE_MISMATCH, span.unwrap_or(self.name_span), "passes {}, but {} {}", &arguments)
        } else if let Some((operand, ty)) = pairs.find(|&(&operand, &ty)| !self.module.type_of(operand).fits(ty)) {
            let found = self.module.type_of(*operand);
            fault!(self, TYPE_MISMATCH @ operand.span, "passes {} of type {}, but {} {}", *operand, found, taker, *ty)
        } else {
            return Ok(());
        };
        Err(fault.related(place, format!("{taker} {}", wanted.show(self.module))).into())
    }

    /// The op that the symbol in an attribute names, which must be of one of these kinds if any are given.
    /// Nothing more is said if the attribute is absent, or if it names an op that is not known or not sound.
    pub(crate) fn symbol(&self, attribute: &str, kinds: &[&str]) -> Verdict<Self> {
        self.resolve(self.attr(attribute).known()?, kinds)
    }

    /// Whether it is the module that stands in for what a dump does not show.
    pub(crate) fn is_stand_in(&self) -> bool {
        self.context.is_cut_out && self.name_span.range().is_empty() && self.parent().is_none()
    }

    /// For a table in which a symbol is sought. Nothing more is said if its members are not known.
    pub(crate) fn require_shown(&self) -> Verdict {
        if self.is_stand_in() {
            self.context.lacks_symbols.set(true);
            return Err(Stop(None));
        }
        Ok(())
    }

    /// [`Op::symbol`] for a reference that stands anywhere.
    pub(crate) fn resolve(&self, reference: AttrId, kinds: &[&str]) -> Verdict<Self> {
        if !matches!(self.module[reference], Attr::SymbolRef(_)) {
            return Err(Stop(None));
        }
        let Some(target) = self.context.symbols.resolve(self.module, self.id, reference) else {
            let table = self.module.ancestors(self.id).find(|&id| self.module[id].has_trait("symbol-table"));
            self.other(table.known()?).require_shown()?;
            fail!(self, SYMBOL: "refers to {}, which is not defined", reference);
        };
        let target = self.other(target);
        if target.def.is_some() && !kinds.is_empty() && !kinds.contains(&target.kind()) {
            let (template, kinds) = ("needs {} to be defined by `{}`, not by `{}`", kinds.join("` or `"));
            let fault = self.fault(&SYMBOL, self.name_span, template, &[&reference, &kinds, &target.kind()]);
            return Err(fault.related(target.name_span, "defined here").into());
        }
        target.is_sound().then_some(target).known()
    }
}
