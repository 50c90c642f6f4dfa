//! What the text calls the values and the globals of a translation, so that no message has a name that lowering made up.

use super::sources::{Locals, definitions};
use crate::ir::{Module, OpId, Operation, ValueId};
use crate::units::Unit;
use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::Span;
use warplens_llvm::ir::{self as llvm, GlobalKind, Name, WrittenName};

/// What was written at each place of a unit. All that an op is lowered to has the op's span.
pub(super) struct Places<'a> {
    written: Unit<'a>,
    input: &'a Module,
    /// Those that are translated.
    members: Vec<OpId>,
    ops: OnceCell<HashMap<Span, &'a Operation>>,
    /// Needed only where a lowering has made values up.
    values: OnceCell<HashMap<Span, ValueId>>,
}

impl<'a> Places<'a> {
    /// `written` is the unit once its kernels are outlined, and `input` the text before that. `only` is an excerpt.
    pub(super) fn new(written: Unit<'a>, input: &'a Module, only: Option<&HashSet<OpId>>) -> Self {
        let members = written.members().filter(|op| only.is_none_or(|only| only.contains(op))).collect();
        Self { written, input, members, ops: OnceCell::new(), values: OnceCell::new() }
    }

    /// Each with its span. The terminator that an op implies has its span too, and comes later.
    fn all_ops(&self) -> impl Iterator<Item = (Span, &'a Operation)> {
        let (module, input) = (self.written.module, self.input);
        let ops = self.members.iter().flat_map(|&member| module.walk_from(member));
        ops.map(move |op| (module[op].span, input.ops.get(op).unwrap_or(&module[op])))
    }

    fn op_at(&self, span: Span) -> Option<&'a Operation> {
        self.ops.get_or_init(|| first_at_each(self.all_ops())).get(&span).copied()
    }

    fn value_at(&self, span: Span) -> Option<ValueId> {
        let module = self.written.module;
        let values = self.values.get_or_init(|| {
            let all = self.members.iter().flat_map(|&member| module.values_in(member));
            all.filter(|&value| module[value].name.is_some()).map(|value| (module[value].span, value)).collect()
        });
        values.get(&span).copied()
    }

    /// The op of the text that `lowered` came from.
    pub(super) fn op_of(&self, lowered: &Operation) -> Option<&'a Operation> {
        self.op_at(lowered.span)
    }

    pub(super) fn op_name(&self, op: &Operation) -> String {
        self.written.module.text(op.name).into()
    }

    /// For what was made at this place: the value that it serves, or else the op.
    fn name_at(&self, span: Span) -> Option<String> {
        if let Some(value) = self.value_at(span) {
            return value_name(self.written.module, value);
        }
        let op = self.op_at(span)?;
        let result = op.results.first().filter(|_| !crate::frontend::is_choice(op.kind()));
        result.and_then(|&result| value_name(self.written.module, result)).or_else(|| Some(self.op_name(op)))
    }

    /// `lowered` is what was translated.
    pub(super) fn name_all(&self, translation: &mut llvm::Module, locals: &Locals, lowered: &Module) {
        let written = self.written;
        for (op, id) in definitions(translation, written) {
            let whole = whole_values(translation, locals, lowered, written.module, op);
            let function = &translation.functions[id];
            let parameters = function.parameters.iter().map(|it| (it.name, it.span));
            let results = function.body.walk().filter_map(|(.., inst)| Some((inst.name?, inst.span)));
            let name = |(own, span): (Name, Span)| match whole.get(&own) {
                Some(&value) => Some(WrittenName { own, written: value_name(written.module, value)?, is_part: false }),
                None => Some(WrittenName { own, written: self.name_at(span)?, is_part: true }),
            };
            let labels = labels(written.module, op);
            let blocks = function.body.blocks.values().map(|block| {
                let is_written = labels.get(&block.span) == Some(&translation.name(block.name));
                WrittenName { own: block.name, written: String::new(), is_part: !is_written }
            });
            let names = parameters.chain(results).filter_map(name).chain(blocks).collect();
            translation.functions[id].written_names.extend(names);
        }
        let globals = self.made_up_globals(translation);
        translation.written_names.extend(globals);
    }

    fn made_up_globals(&self, translation: &llvm::Module) -> Vec<WrittenName> {
        let (written, module) = (self.written, self.written.module);
        let symbols: HashSet<&[u8]> =
            written.members().filter_map(|op| Some(&module.symbols[module.symbol_name(&module[op])?])).collect();
        let is_made_up = |global: &&llvm::Global| matches!(global.name, Name::Text(it) if !symbols.contains(&translation.symbols[it]));
        let made_up: Vec<_> = translation.globals.values().filter(is_made_up).collect();
        let spans: HashSet<Span> = made_up.iter().map(|global| global.span).collect();
        let ops = first_at_each(self.all_ops().filter(|(span, _)| spans.contains(span)));
        let name = |global: &llvm::Global| {
            let is_memory = matches!(&global.kind, GlobalKind::Variable(variable) if !variable.is_constant);
            let op = ops.get(&global.span);
            let written = if is_memory {
                self.name_at(global.span)?
            } else {
                // This op has the name of its intrinsic in its text.
                self.op_name(op.filter(|op| op.kind() != "llvm.call_intrinsic")?)
            };
            Some(WrittenName { own: global.name, written, is_part: true })
        };
        made_up.into_iter().filter_map(name).collect()
    }
}

fn first_at_each<'a>(ops: impl Iterator<Item = (Span, &'a Operation)>) -> HashMap<Span, &'a Operation> {
    let mut first = HashMap::new();
    ops.for_each(|(span, op)| _ = first.entry(span).or_insert(op));
    first
}

fn labels(module: &Module, function: OpId) -> HashMap<Span, Cow<'_, str>> {
    let regions = module.walk_from(function).flat_map(|op| &module[op].regions);
    let blocks = regions.flat_map(|&region| &module[region].blocks).map(|&block| &module[block]);
    blocks.filter_map(|block| Some((block.span, module.text(block.name?)))).collect()
}

/// The values of a function of LLVM IR that are values of the text. Of two that became one, the first gives the name.
fn whole_values(
    translation: &llvm::Module,
    locals: &Locals,
    lowered: &Module,
    written: &Module,
    function: OpId,
) -> HashMap<Name, ValueId> {
    let mut whole = HashMap::new();
    for value in written.values_in(function).filter(|&value| written[value].name.is_some()) {
        let own = locals.local_for(lowered, value).and_then(|local| translation.symbols.find(local));
        if let Some(own) = own {
            whole.entry(Name::Text(own)).or_insert(value);
        }
    }
    whole
}

/// With its sigil.
fn value_name(module: &Module, value: ValueId) -> Option<String> {
    module.value_name(value).map(|name| ["%", &name].concat())
}
