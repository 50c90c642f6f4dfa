//! Moves the body of each `gpu.launch` into a kernel of a `gpu.module`, and leaves a `gpu.launch_func`.
//!
//! The ops of the body keep their ids and their places in the text. The launch itself becomes the `gpu.launch_func`.

mod captures;
mod copies;
mod launches;

pub(crate) use launches::{constant_size, constant_sizes, host_launches, launched, launched_kernel};

use super::rewriter::Rewriter;
use super::symbols::table_of;
use crate::ir::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use captures::Captures;
use core::mem::take;
use hashbrown::{HashMap, HashSet};
use warplens_base::intern::Symbol;

/// What gives the arguments of a launch's body, three for each. MLIR 22 takes `gpu.cluster_dim` for the last, which
/// counts the clusters of the grid and not the blocks of one.
const PLACES: [&str; 6] =
    ["gpu.block_id", "gpu.thread_id", "gpu.grid_dim", "gpu.block_dim", "gpu.cluster_id", "gpu.cluster_dim_blocks"];
const AXES: [&str; 3] = ["x", "y", "z"];

/// Each kernel gets its own copy of what it calls. Past so many ops in all, the remaining launches stay.
const MAX_COPIED_OPS: usize = 1 << 18;

pub(crate) fn outline_kernels(module: &Module) -> Option<Module> {
    let launches: Vec<OpId> = module.walk().filter(|&op| module[op].kind() == "gpu.launch").collect();
    if launches.is_empty() {
        return None;
    }
    let mut outliner = Outliner {
        written: module,
        tables: SymbolTables::new(module),
        out: Rewriter::new(module.clone()),
        added: HashMap::new(),
        suffixes: HashMap::new(),
        followers: HashMap::new(),
        copy_budget: MAX_COPIED_OPS,
    };
    for launch in launches {
        outliner.out.changed |= outliner.outline(launch).is_some();
    }
    outliner.place_modules();
    outliner.out.finish()
}

struct Outliner<'a> {
    written: &'a Module,
    tables: SymbolTables,
    out: Rewriter,
    /// The new members of each table.
    added: HashMap<(OpId, Symbol), OpId>,
    /// The next suffix to try for a name that is taken.
    suffixes: HashMap<(OpId, Symbol), u32>,
    /// The new modules that go after each function of the host.
    followers: HashMap<OpId, Vec<OpId>>,
    copy_budget: usize,
}

/// The function of the host that a launch stands in. Absent for one that stands in code for a GPU, or in no function.
fn launching_function(module: &Module, launch: OpId) -> Option<OpId> {
    let table = table_of(module, launch).filter(|&table| module[table].kind() == "builtin.module")?;
    let around: Vec<OpId> = module.ancestors(launch).take_while(|&outer| outer != table).collect();
    if around.iter().any(|&outer| module[outer].kind() == "gpu.launch") {
        return None;
    }
    around.last().copied().filter(|&outermost| module[outermost].has_trait("function"))
}

impl Outliner<'_> {
    /// Changes nothing unless it succeeds.
    fn outline(&mut self, launch: OpId) -> Option<()> {
        let written = self.written;
        let host = launching_function(written, launch)?;
        let (table, host_name) = (written.parent(host)?, written.text(written.symbol_name(&written[host])?));
        let entry = written.entry(&written[launch], 0)?;
        let captures = Captures::of(written, launch)?;
        let used_symbols = copies::used_symbols(written, &self.tables, table, launch, &mut self.copy_budget)?;

        self.out.blame(launch);
        let (container, name) = self.container_for(launch, table, host, &format!("{host_name}_kernel"));
        let kernel = self.kernel(launch, entry, name, &captures);
        self.add_member(container, name, kernel);
        for original in used_symbols {
            let Some(name) = written.symbol_name(&written[original]) else { continue };
            if self.member(container, name).is_none() {
                let copy = copies::copy(written, original, &mut self.out.module);
                self.add_member(container, name, copy);
            }
        }
        self.launch_function(launch, container, name, &captures.passed);
        self.out.module.set_attribute(table, "gpu.container_module", AttrId::UNIT);
        Some(())
    }

    fn member(&self, table: OpId, name: Symbol) -> Option<OpId> {
        self.tables.member(table, name).or_else(|| self.added.get(&(table, name)).copied())
    }

    fn add_member(&mut self, container: OpId, name: Symbol, member: OpId) {
        self.added.insert((container, name), member);
        if let Some(block) = self.out.module.entry(&self.out.module[container], 0) {
            self.out.module.append(block, member);
        }
    }

    fn free_name(&mut self, table: OpId, wanted: &str) -> Symbol {
        let stem = self.out.module.symbols.intern(wanted);
        let mut name = stem;
        while self.member(table, name).is_some() {
            let suffix = self.suffixes.entry((table, stem)).or_default();
            name = self.out.module.symbols.intern(format!("{wanted}_{suffix}"));
            *suffix += 1;
        }
        name
    }

    /// The name in the launch's `module(@…)` or `function(@…)`.
    fn asked_name(&self, launch: OpId, attribute: &str) -> Option<Symbol> {
        match &self.written[self.written.attribute(&self.written[launch], attribute)?] {
            Attr::SymbolRef(path) => path.first().copied(),
            _ => None,
        }
    }

    /// The `gpu.module` that the kernel goes into, and the kernel's name. Where the text names neither, the two share
    /// one name, so that it alone picks the kernel for a run.
    fn container_for(&mut self, launch: OpId, table: OpId, host: OpId, usual_name: &str) -> (OpId, Symbol) {
        let [of_module, of_function] = ["module", "function"].map(|attribute| self.asked_name(launch, attribute));
        let text = |name: Option<Symbol>| name.map(|name| String::from(self.written.text(name)));
        let (module_name, function_name) = (text(of_module), text(of_function));
        let function_name = function_name.as_deref().unwrap_or(usual_name);

        let existing = of_module.and_then(|name| self.member(table, name));
        if let Some(container) = existing.filter(|&op| self.out.module[op].kind() == "gpu.module") {
            return (container, self.free_name(container, function_name));
        }
        let name = self.free_name(table, module_name.as_deref().unwrap_or(function_name));
        let sym_name = self.out.module.attrs.intern(Attr::String(name, None));
        let container = self.out.make("gpu.module", &[], &[], &[("sym_name", sym_name)]);
        self.out.module.ops[container].name_span = self.written[launch].name_span;
        self.out.start_region(container);
        self.added.insert((table, name), container);
        self.followers.entry(host).or_default().push(container);
        // The kernel must not take the name of something that it calls.
        let is_named_by_text = of_module.or(of_function).is_some();
        let own_name = self.out.module.symbols.intern(function_name);
        let is_free = self.tables.member(table, own_name).is_none();
        (container, if is_named_by_text && is_free { own_name } else { name })
    }

    /// Takes the launch's region as its body.
    fn kernel(&mut self, launch: OpId, entry: BlockRef, name: Symbol, captures: &Captures) -> OpId {
        let (written, out) = (self.written, &mut self.out);
        let inputs = captures.passed.iter().map(|&value| written[value].ty).collect();
        let signature = out.module.types.intern(Type::Function { inputs, results: Vec::new() });
        let shared_buffers = written.integer(&written[launch], "workgroup_attributions").unwrap_or(0);
        let attributes = [
            ("sym_name", out.module.attrs.intern(Attr::String(name, None))),
            ("function_type", out.type_attribute(signature)),
            ("gpu.kernel", AttrId::UNIT),
            ("workgroup_attributions", out.module.attrs.new_integer(shared_buffers, TypeId::I64)),
        ];
        let kernel = out.make("gpu.func", &[], &[], &attributes);
        out.module.ops[kernel].name_span = written[launch].name_span;
        for (bound, level) in [("known_block_size", "blockSize"), ("known_grid_size", "gridSize")] {
            if let Some(sizes) = launches::constant_sizes(written, &written[launch], level) {
                let sizes = out.module.attrs.intern(Attr::DenseArray(TypeId::I32, sizes.map(i64::from).into()));
                out.module.set_attribute(kernel, bound, sizes);
            }
        }
        for region in take(&mut out.module.ops[launch].regions) {
            out.module.regions[region].parent = kernel;
            out.module.ops[kernel].regions.push(region);
        }

        let (arguments, body) =
            (take(&mut out.module.blocks[entry].arguments), take(&mut out.module.blocks[entry].ops));
        let has_clusters = written[launch].operand("clusterSizeX").is_some();
        let (places, buffers) = arguments.split_at(arguments.len().min(if has_clusters { 18 } else { 12 }));
        out.block = entry;
        read_places(out, places);
        let inside = captures.bring_in(written, out);
        out.adopt(entry, buffers);
        body.into_iter().for_each(|op| out.module.append(entry, op));

        for op in Vec::from_iter(out.module.walk_from(kernel)) {
            for operand in &mut out.module.ops[op].operands {
                operand.value = inside.get(&operand.value).copied().unwrap_or(operand.value);
            }
            if out.module[op].kind() == "gpu.terminator" && out.module.parent(op) == Some(kernel) {
                out.rename(op, "gpu.return");
                out.module.ops[op].groups = [0][..].into();
            }
        }
        kernel
    }

    /// The two ops have the same operands, but that the kernel's arguments and a stream follow them.
    fn launch_function(&mut self, launch: OpId, container: OpId, kernel: Symbol, arguments: &[ValueId]) {
        self.out.rename(launch, "gpu.launch_func");
        let module = &mut self.out.module;
        let path = module.symbol_name(&module[container]).into_iter().chain([kernel]).collect();
        let reference = module.attrs.intern(Attr::SymbolRef(path));
        let op = &mut module.ops[launch];
        op.operands.extend(arguments.iter().map(|&value| Operand { value, span: op.name_span }));
        op.groups.extend([arguments.len() as u32, 0]);
        op.attributes.clear();
        module.set_attribute(launch, "kernel", reference);
    }

    fn place_modules(&mut self) {
        let module = &mut self.out.module;
        let blocks: HashSet<BlockRef> = self.followers.keys().filter_map(|&host| module[host].block).collect();
        for block in blocks {
            for member in take(&mut module.blocks[block].ops) {
                module.append(block, member);
                self.followers.get(&member).into_iter().flatten().for_each(|&kernels| module.append(block, kernels));
            }
        }
    }
}

/// Makes the ids and the sizes, which were arguments of the body, into the results of ops. Those stand at their names.
fn read_places(out: &mut Rewriter, places: &[ValueId]) {
    let launch = out.cause;
    for (position, &value) in places.iter().enumerate() {
        out.cause.span = out.module[value].span;
        let axis = out.module.new_case("gpu.dim", AXES[position % 3]).map(|axis| ("dimension", axis));
        let op = out.emit(PLACES[position / 3], &[], &[], axis.as_slice());
        out.module.ops[op].results.push(value);
        out.module.values[value].definition = Definition::Result(op, 0);
        out.remove_if_unused(op);
    }
    out.cause = launch;
}
