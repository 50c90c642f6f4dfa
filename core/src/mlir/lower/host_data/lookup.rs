//! The call that asks the runtime for a device address.

use super::{Clause, HostData};
use crate::diagnostic::{Diagnostic, shortened};
use crate::intern::Symbol;
use crate::mlir::ir::*;
use crate::mlir::lower::descriptor::Field;
use crate::mlir::lower::rules;
use crate::mlir::lower::symbols::{reference, table_of};
use alloc::format;

/// The ident, the base, the flags and the host address.
const PARAMETERS: [TypeId; 4] = [TypeId::POINTER, TypeId::POINTER, TypeId::I64, TypeId::POINTER];
/// With this flag the runtime gives back the host address of what is not mapped.
const IF_PRESENT: i32 = 0x80000;

impl HostData<'_> {
    pub(super) fn host(&self, clause: Clause) -> ValueId {
        self.out.module[clause.op].operands[0].value
    }

    /// What the clause's variable is on the device.
    pub(super) fn look_up(&mut self, clause: Clause, if_present: bool) -> ValueId {
        let host = self.host(clause);
        let ty = self.out.type_of(host);
        let Some(layout) = self.types.layout(&mut self.out.module, ty) else {
            return self.call(clause, host, if_present);
        };
        let descriptor = self.out.bridge(host, layout.descriptor);
        self.out.module.values[descriptor].name = self.out.module[host].name;
        // A view may be mapped without the rest of its buffer, so it is known by its first element.
        let first = self.out.address(&layout, descriptor, &[]);
        let mut base = self.call(clause, first, if_present);
        if layout.offset != 0 {
            let (zero, offset) =
                (self.out.constant(0, TypeId::I64), self.out.field(&layout, descriptor, Field::Offset));
            let back = self.out.binary("llvm.sub", zero, offset);
            base = self.out.advance(base, layout.element, &[back]);
        }
        let pointers = [Field::Allocated, Field::Aligned].into_iter();
        let device = pointers.fold(descriptor, |so_far, field| self.out.insert(so_far, base, &field.position()));
        self.out.bridge(device, ty)
    }

    fn call(&mut self, clause: Clause, pointer: ValueId, if_present: bool) -> ValueId {
        let Some(table) = table_of(&self.out.module, clause.op) else { return pointer };
        let name = self.out.module.symbols.intern(self.options.lookup);
        let (function, callee) = (self.runtime(table, name, clause), reference(&mut self.out.module, name));
        let (host, ident) = (self.out.in_space(pointer, TypeId::POINTER), self.ident(table, clause.op));
        let ident = self.out.address_of(ident, TypeId::POINTER);
        let flags = self.out.constant(if if_present { IF_PRESENT } else { 0 }, TypeId::I64);
        let arguments = [self.out.named(ident, "ident"), host, self.out.named(flags, "flags"), host];
        let call = match self.out.module[function].kind() {
            "func.func" => self.out.emit("func.call", &[&arguments], &[TypeId::POINTER], &[("callee", callee)]),
            _ => self.out.call(Some(callee), &arguments, TypeId::POINTER),
        };
        self.out.in_space(self.out.module[call].results[0], self.out.type_of(pointer))
    }

    /// Declares the function if it is not there, and reports a clash once for each table.
    fn runtime(&mut self, table: OpId, name: Symbol, clause: Clause) -> OpId {
        if let Some(&function) = self.runtimes.get(&table) {
            return function;
        }
        let signature = Type::Signature { result: TypeId::POINTER, parameters: PARAMETERS.into(), variadic: false };
        let signature = self.out.module.types.intern(signature);
        let function = self.symbols.declare(&mut self.out, table, name, signature);
        self.runtimes.insert(table, function);

        let (module, op) = (&self.out.module, &self.out.module[function]);
        let what = match (op.kind(), module.type_attribute(op, "function_type")) {
            ("llvm.func", Some(found)) if found == signature => return function,
            ("func.func", Some(found)) if module.types.signature(found) == module.types.signature(signature) => {
                return function;
            }
            ("llvm.func" | "func.func", Some(found)) => format!("has the type `{}`", module.show_type(found)),
            _ => format!("names this `{}`", shortened(&module.text(op.name))),
        };
        let (name, wanted) = (module.text(name), module.show_type(signature));
        let message = format!("`@{}` {what}, but the OpenACC runtime's function is `{wanted}`", shortened(&name));
        let error = Diagnostic::new(&rules::RUNTIME_CLASH, op.name_span, message)
            .related(module[clause.op].name_span, "this becomes a call of it")
            .help("Remove or rename this, or choose another runtime function with `--acc-lookup`.");
        self.errors.push(error);
        function
    }
}
