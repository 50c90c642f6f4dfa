//! The members of a module, but for the bodies of functions.

use super::{Made, Refusal, Translator, needed, quoted};
use crate::mlir::ir::{Attr, OpId, Operation};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl Translator<'_> {
    pub(super) fn members(&mut self, members: Vec<OpId>) {
        let module = self.module;
        let functions = members.iter().filter_map(|&op| module.symbol_name(&module[op]));
        self.declared.extend(functions.map(|name| module.text(name).into_owned()));
        for id in members {
            let (op, start) = (&module[id], self.lines.len());
            self.span = op.span;
            let made = match op.kind() {
                "llvm.func" => self.function(op),
                "llvm.mlir.global" => self.variable(op),
                "llvm.mlir.alias" => self.alias(op),
                "llvm.comdat" => self.comdats(id),
                "llvm.mlir.global_ctors" => self.callbacks(op, "ctors"),
                "llvm.mlir.global_dtors" => self.callbacks(op, "dtors"),
                // These say something of how to link or to run, but are no code.
                "llvm.module_flags" | "llvm.linker_options" | "gpu.binary" => Ok(()),
                _ => Err(Refusal(None)),
            };
            if let Err(refusal) = made {
                self.lines.truncate(start);
                self.note(op, refusal);
            }
        }
    }

    pub(super) fn own_name(&self, op: &Operation) -> Made {
        Ok(format!("@{}", quoted(needed(self.string(op, "sym_name"))?)))
    }

    /// The linkage if it is not the usual one, and the words that follow it.
    pub(super) fn linkage(&self, op: &Operation) -> String {
        let linkage = self.module.keyword(op, "linkage").filter(|&linkage| linkage != "external");
        let [visibility, local] = [self.word(op, "visibility_"), self.flag(op, "dso_local", "dso_local")];
        format!(
            "{} {local} {visibility} {} ",
            linkage.unwrap_or_default(),
            self.flag(op, "thread_local_", "thread_local")
        )
    }

    pub(super) fn word(&self, op: &Operation, attribute: &str) -> &'static str {
        self.module.keyword(op, attribute).unwrap_or_default()
    }

    /// The section, the comdat and the alignment, each after `separator`.
    pub(super) fn placement(&self, op: &Operation, separator: &str) -> String {
        let module = self.module;
        let comdat = module.attribute(op, "comdat").and_then(|comdat| match &module[comdat] {
            Attr::SymbolRef(path) => Some(format!("comdat(${})", quoted(&module.symbols[*path.last()?]))),
            _ => None,
        });
        let section = self.string(op, "section").map(|name| format!("section {}", quoted(name)));
        let alignment = module.integer(op, "alignment").filter(|&bytes| bytes > 0).map(|it| format!("align {it}"));
        [section, comdat, alignment].into_iter().flatten().map(|part| format!("{separator}{part}")).collect()
    }

    /// What the region of a global or an alias returns.
    fn initializer(&mut self, op: &Operation) -> Made<Option<String>> {
        let module = self.module;
        let Some(block) = module.entry(op, 0) else { return Ok(None) };
        let returned = module[block].ops.last().and_then(|&last| module[last].operands.first());
        self.evaluate(needed(returned)?.value, 0).map(Some)
    }

    fn variable(&mut self, op: &Operation) -> Made<()> {
        let (module, name) = (self.module, self.own_name(op)?);
        let ty = needed(module.type_attribute(op, "global_type"))?;
        let (spelled, space) = (self.ty(ty)?, module.integer(op, "addr_space").unwrap_or(0));
        let value = match module.attribute(op, "value") {
            Some(value) => self.literal(value, ty).map(Some),
            None => self.initializer(op),
        };
        let value = match value {
            Ok(value) => value,
            // The functions that use it can still be looked at.
            Err(refusal) => {
                self.note(op, refusal);
                self.write(format!("{name} = external addrspace({space}) global {spelled}"));
                return Ok(());
            }
        };
        let (external, value) = match (self.word(op, "linkage"), value) {
            ("extern_weak", _) => ("", String::new()),
            ("external", None) => ("external", String::new()),
            (_, value) => ("", value.unwrap_or("undef".into())),
        };
        let (linkage, unnamed) = (self.linkage(op), self.word(op, "unnamed_addr"));
        let initialized = self.flag(op, "externally_initialized", "externally_initialized");
        let (kind, placement) =
            (if self.has(op, "constant") { "constant" } else { "global" }, self.placement(op, ", "));
        self.write(format!(
            "{name} = {external} {linkage}{unnamed} addrspace({space}) {initialized} {kind} {spelled} {value}{placement}"
        ));
        Ok(())
    }

    fn alias(&mut self, op: &Operation) -> Made<()> {
        let module = self.module;
        let (ty, target) = (self.ty(needed(module.type_attribute(op, "alias_type"))?)?, needed(self.initializer(op)?)?);
        let last = module.entry(op, 0).and_then(|block| module[block].ops.last());
        let pointer = self.ty(module.type_of(*needed(last.and_then(|&last| module[last].operands.first()))?))?;
        // An expression is the one kind of target that LLVM takes without its type.
        let pointer = if target.starts_with('@') { &pointer } else { "" };
        let (name, linkage, unnamed) = (self.own_name(op)?, self.linkage(op), self.word(op, "unnamed_addr"));
        self.write(format!("{name} = {linkage}{unnamed} alias {ty}, {pointer} {target}"));
        Ok(())
    }

    fn comdats(&mut self, op: OpId) -> Made<()> {
        let module = self.module;
        for selector in module.walk_from(op).skip(1).map(|selector| &module[selector]) {
            let (name, kind) = (quoted(needed(self.string(selector, "sym_name"))?), self.word(selector, "comdat"));
            self.head.push((format!("${name} = comdat {kind}"), selector.span));
        }
        Ok(())
    }

    /// What runs before `main`, or after it.
    fn callbacks(&mut self, op: &Operation, which: &str) -> Made<()> {
        let module = self.module;
        let list = |name| needed(module.attribute(op, name).and_then(|list| module.attrs.array(list)));
        let pointer = |attr| match &module[attr] {
            Attr::SymbolRef(path) => path.iter().map(|&name| format!("@{}", quoted(&module.symbols[name]))).collect(),
            _ => String::from("null"),
        };
        let mut entries = Vec::new();
        for ((&function, &priority), &data) in list(which)?.iter().zip(list("priorities")?).zip(list("data")?) {
            let (priority, function, data) =
                (needed(module.attrs.integer(priority))?, pointer(function), pointer(data));
            entries.push(format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr {function}, ptr {data} }}"));
        }
        let (count, entries) = (entries.len(), entries.join(", "));
        self.write(format!("@llvm.global_{which} = appending global [{count} x {{ i32, ptr, ptr }}] [{entries}]"));
        Ok(())
    }
}
