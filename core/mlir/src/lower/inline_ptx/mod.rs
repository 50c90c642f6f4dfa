//! Turns the ops of `nvvm` that have no intrinsic into `llvm.inline_asm`, as `--convert-nvvm-to-llvm` does.

mod instructions;
mod placeholders;
mod updates;

pub(crate) use placeholders::missing_placeholder;

use super::pass::Pass;
use super::rewriter::{Rewriter, values};
use crate::ir::*;
use crate::target::lowering::View;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use updates::Updates;
use warplens_gpu::target::memory::SHARED;

pub(crate) fn inline_ptx(module: &Module) -> Option<Module> {
    module.walk().find(|&op| is_inline_ptx(View { module, op: &module[op] }))?;
    let mut module = module.clone();
    let updates = updates::redirect_later_uses(&mut module);
    let mut pass = InlinePtx { out: Rewriter::new(module), updates };
    pass.run();
    pass.out.finish()
}

pub(crate) fn is_inline_ptx(view: View) -> bool {
    match view.op.kind().strip_prefix("nvvm.") {
        Some("inline_ptx" | "wgmma.mma_async" | "barrier.arrive" | "mbarrier.try_wait.parity") => true,
        Some(_) => view.op.operand("predicate").is_some() && instructions::text(view).is_some(),
        None => false,
    }
}

struct InlinePtx {
    out: Rewriter,
    updates: Updates,
}

/// The outputs are numbered first, and then the inputs.
struct Assembly {
    text: String,
    outputs: Vec<TypeId>,
    inputs: Vec<Input>,
}

#[derive(Clone, Copy)]
enum Input {
    Value(ValueId),
    /// It is in the register of the output with this number.
    Tied(ValueId, usize),
}

impl Pass for InlinePtx {
    fn out(&mut self) -> &mut Rewriter {
        &mut self.out
    }

    fn lower(&mut self, op: OpId) -> Option<()> {
        let lowered = self.assemble(op);
        // An op that stays has no new values to give, so the later ops get its operands back.
        if let Some(unused) = self.updates.remove(&op).filter(|_| lowered.is_none()) {
            for (update, operand) in unused.into_iter().zip(values(self.out.module[op].group("readWriteArgs"))) {
                self.out.redefine(update, operand);
            }
        }
        lowered
    }
}

impl InlinePtx {
    fn assemble(&mut self, op: OpId) -> Option<()> {
        let module = &self.out.module;
        if !is_inline_ptx(View { module, op: &module[op] }) {
            return None;
        }
        let mut used = values(&module[op].operands).into_iter().chain(module[op].results.iter().copied());
        let fits = |value: ValueId| registers(module, module[value].ty).iter().all(|&ty| letter(module, ty).is_some());
        if !used.all(fits) {
            return None;
        }
        match module[op].kind() {
            "nvvm.inline_ptx" => self.written_ptx(op),
            "nvvm.wgmma.mma_async" => self.warpgroup_product(op),
            _ => self.instruction(op),
        }
    }

    fn view(&self, op: OpId) -> View<'_> {
        View { module: &self.out.module, op: &self.out.module[op] }
    }

    /// One that only reads its operands, in their order. A predicate is the last of them.
    fn instruction(&mut self, op: OpId) -> Option<()> {
        let view = self.view(op);
        let mut text = instructions::text(view)?;
        if view.has("predicate") {
            text = format!("@${} {text}", view.op.operands.len() - 1);
        }
        let inputs = values(&view.op.operands).into_iter().map(Input::Value).collect();
        self.emit(Assembly { text, inputs, outputs: Vec::new() }, TypeId::VOID);
        Some(())
    }

    fn warpgroup_product(&mut self, op: OpId) -> Option<()> {
        let view = self.view(op);
        let (sums, result) = (view.op.operand("inouts")?.value, *view.op.results.first()?);
        let descriptors = [view.op.operand("descriptorA")?.value, view.op.operand("descriptorB")?.value];
        let outputs = registers(view.module, view.module[sums].ty);
        let (text, immediates) = instructions::warpgroup_product(view, outputs.len())?;

        let mut inputs: Vec<Input> =
            self.spread(sums).into_iter().zip(0..).map(|(it, at)| Input::Tied(it, at)).collect();
        inputs.extend(descriptors.map(Input::Value));
        inputs.extend(immediates.into_iter().map(|number| Input::Value(self.out.constant(number, TypeId::I32))));
        let ty = self.out.module.types.structure(&outputs);
        let product = self.emit(Assembly { text, outputs, inputs }, ty)?;
        let product = if ty == self.out.type_of(result) {
            product
        } else {
            // Assembly cannot give a struct that has a name.
            let fields = self.spread(product);
            self.gather(&mut &fields[..], self.out.type_of(result))?
        };
        self.define(result, product);
        Some(())
    }

    /// `nvvm.inline_ptx`.
    fn written_ptx(&mut self, op: OpId) -> Option<()> {
        let updates = self.updates.get(&op).cloned().unwrap_or_default();
        let View { module, op } = self.view(op);
        let [read, changed, predicate] = ["readOnlyArgs", "readWriteArgs", "predicate"].map(|it| values(op.group(it)));
        let results = op.results.to_vec();
        let types = |values: &[ValueId]| Vec::from_iter(values.iter().flat_map(|&it| registers(module, module[it].ty)));
        let counts = placeholders::Counts::of(module, op);
        let outputs = [types(&changed), types(&results)].concat();
        let mut text =
            placeholders::numbered(&module.text(module.attrs.string(module.attribute(op, "ptxCode")?)?), counts)
                .ok()?;
        if !predicate.is_empty() {
            text = format!("@${} {text}", outputs.len() + counts.read);
        }

        let mut inputs: Vec<Input> =
            read.iter().chain(&predicate).flat_map(|&it| self.spread(it)).map(Input::Value).collect();
        inputs.extend(changed.iter().flat_map(|&it| self.spread(it)).zip(0..).map(|(it, at)| Input::Tied(it, at)));
        let ty = match outputs[..] {
            [] => TypeId::VOID,
            [only] => only,
            _ => self.out.module.types.structure(&outputs),
        };
        let Some(all) = self.emit(Assembly { text, outputs, inputs }, ty) else { return Some(()) };
        let parts = self.spread(all);
        let mut parts = &parts[..];
        for (position, old) in changed.into_iter().enumerate() {
            let new = self.gather(&mut parts, self.out.type_of(old))?;
            // An op that is never reached has no updates.
            if let Some(&update) = updates.get(position) {
                self.define(update, new);
            }
        }
        for old in results {
            let new = self.gather(&mut parts, self.out.type_of(old))?;
            self.define(old, new);
        }
        Some(())
    }

    /// The fields of a struct, or else the value itself.
    fn spread(&mut self, value: ValueId) -> Vec<ValueId> {
        let Some(fields) = self.out.module.types.fields(self.out.type_of(value)).map(<[_]>::to_vec) else {
            return [value].into();
        };
        let field = |(ty, position)| {
            let field = self.out.extract(value, &[position], ty);
            self.out.disposable(field)
        };
        fields.into_iter().zip(0..).map(field).collect()
    }

    /// The reverse of [`Self::spread`]. It takes what it needs from the front of `parts`.
    fn gather(&mut self, parts: &mut &[ValueId], ty: TypeId) -> Option<ValueId> {
        let Some(count) = self.out.module.types.fields(ty).map(<[_]>::len) else {
            return parts.split_off_first().copied();
        };
        let (fields, empty) = (parts.split_off(..count)?, self.out.poison(ty));
        Some(fields.iter().zip(0..).fold(empty, |so_far, (&field, at)| self.out.insert(so_far, field, &[at])))
    }

    fn define(&mut self, old: ValueId, new: ValueId) {
        self.out.module.values[new].name = self.out.module[old].name;
        self.out.redefine(old, new);
    }

    /// Gives its result, unless `result` is `void`.
    fn emit(&mut self, Assembly { text, outputs, inputs }: Assembly, result: TypeId) -> Option<ValueId> {
        let module = &mut self.out.module;
        let mut constraints: Vec<String> =
            outputs.iter().filter_map(|&ty| letter(module, ty)).map(|letter| format!("={letter}")).collect();
        let mut operands = Vec::new();
        for input in inputs {
            let (value, constraint) = match input {
                Input::Tied(value, output) => (value, output.to_string()),
                Input::Value(value) if is_immediate(module, value) => (value, "n".into()),
                Input::Value(value) => (value, letter(module, module[value].ty).into_iter().collect()),
            };
            operands.push(value);
            constraints.push(constraint);
        }
        let attributes = [
            ("asm_string", module.new_string(text)),
            ("constraints", module.new_string(constraints.join(","))),
            ("has_side_effects", AttrId::UNIT),
        ];
        let results: &[TypeId] = if result == TypeId::VOID { &[] } else { &[result] };
        let op = self.out.emit("llvm.inline_asm", &[&operands], results, &attributes);
        self.out.module[op].results.first().copied()
    }
}

/// The types of the registers that a value takes.
fn registers(module: &Module, ty: TypeId) -> Vec<TypeId> {
    module.types.fields(ty).map_or_else(|| [ty].into(), <[_]>::to_vec)
}

/// The constraint that asks for a register of this type. MLIR has none for one number of 8 bits, or one float of 16.
fn letter(module: &Module, ty: TypeId) -> Option<char> {
    let (scalar, lanes) = (module.types.scalar(ty), module.types.element_count(ty).unwrap_or(1));
    match module[ty] {
        Type::Pointer(space) => return Some(if space == SHARED { 'r' } else { 'l' }),
        Type::Integer(..) | Type::Float(_) | Type::Vector { .. } if module.types.is_llvm(ty) => {}
        _ => return None,
    }
    match (&module[scalar], i64::from(module.types.bits(scalar)?).checked_mul(lanes)?) {
        (Type::Integer(..), 1) if scalar == ty => Some('b'),
        (Type::Integer(8.., _), 16) => Some('h'),
        (Type::Integer(8.., _), 32) => Some('r'),
        (Type::Integer(8.., _), 64) => Some('l'),
        (Type::Float(_), 32) => Some('f'),
        (Type::Float(_), 64) => Some('d'),
        _ => None,
    }
}

/// Whether it is a constant that can stand in the text of an instruction. A predicate cannot.
fn is_immediate(module: &Module, value: ValueId) -> bool {
    let is_constant = module.defining_op(value).is_some_and(|op| module[op].kind() == "llvm.mlir.constant");
    is_constant && matches!(module[module[value].ty], Type::Integer(2.., _))
}
