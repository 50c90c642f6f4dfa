//! Which shared and constant variables ptxas makes room for, and in which order. The order decides the padding.

use super::dead_code::DeadCode;
use super::{Route, compiled, reachable};
use alloc::vec::Vec;
use cranelift_entity::SecondaryMap;
use hashbrown::HashSet;
use warplens_base::diagnostic::Span;
use warplens_base::sorting::Sorting;
use warplens_gpu::StateSpace;
use warplens_gpu::syntax::{self, Directive, Space, StatementKind};
use warplens_gpu::target::memory::{CONSTANT, SHARED};
use warplens_llvm::ir::*;

/// Dynamic shared memory starts at a multiple of this, at least.
const DYNAMIC_ALIGN: u64 = 16;
/// What llc gives a variable of structs that states no alignment, at least.
const PREFERRED_STRUCT_ALIGN: u64 = 8;
/// Each kernel has its own walk of the calls, so many kernels with many callees would take quadratic time.
const MAX_USES_FOLLOWED: usize = 1 << 21;

/// The bytes of a variable, and its alignment.
type Extent = (u64, u64);

/// Things that lie one after another.
#[derive(Default)]
pub(super) struct Layout {
    pub bytes: u64,
    pub parts: Vec<(Span, u64)>,
}

impl Layout {
    pub(super) fn add(&mut self, span: Span, bytes: u64, align: u64) {
        self.pad_to(align);
        self.bytes = self.bytes.saturating_add(bytes);
        self.parts.push((span, bytes));
    }

    fn pad_to(&mut self, align: u64) {
        self.bytes = self.bytes.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX);
    }
}

/// Where PTX declares a variable. ptxas lays them out in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Visible,
    /// With the rank of the function among those that the PTX has declared.
    Function(u64),
    Module,
}

pub(super) struct Variables<'a> {
    module: &'a Module,
    sizes: &'a Sizes,
    route: Route,
    /// What the code or the initializer of each global names.
    named: SecondaryMap<GlobalId, Vec<GlobalId>>,
    /// Those that call through a pointer, or take the address of a function.
    is_indirect: SecondaryMap<GlobalId, bool>,
    /// The functions that a pointer may lead to.
    addressed: Vec<GlobalId>,
    /// What tables such as `@llvm.used` name. They are not in the PTX themselves.
    listed: Vec<GlobalId>,
    /// The shared variables that each function's inline assembly declares.
    in_assembly: SecondaryMap<GlobalId, Vec<(Span, Extent)>>,
    /// The function that declares a variable.
    owners: SecondaryMap<GlobalId, Option<GlobalId>>,
    /// The functions that are used above their definitions.
    is_used_early: SecondaryMap<GlobalId, bool>,
    /// Absent if the module has no dynamic shared memory.
    dynamic_align: Option<u64>,
    has_shared: bool,
    /// Of [`MAX_USES_FOLLOWED`].
    uses_left: usize,
}

impl<'a> Variables<'a> {
    pub(super) fn new(module: &'a Module, sizes: &'a Sizes, dead: &DeadCode, route: Route) -> Self {
        let mut variables = Self {
            module,
            sizes,
            route,
            named: SecondaryMap::new(),
            is_indirect: SecondaryMap::new(),
            addressed: Vec::new(),
            listed: Vec::new(),
            in_assembly: SecondaryMap::new(),
            owners: SecondaryMap::new(),
            is_used_early: SecondaryMap::new(),
            dynamic_align: None,
            has_shared: module.globals.values().any(|global| global.address_space == SHARED),
            uses_left: MAX_USES_FOLLOWED,
        };
        let kernels = module.kernels();
        let is_counted = |global: &Global| matches!(global.address_space, SHARED | CONSTANT);
        if module.globals.values().any(is_counted)
            || module.constants.iter().any(|(_, it)| matches!(it.kind, ConstantKind::InlineAsm(_)))
        {
            compiled(module, route).for_each(|function| variables.read_code(function, dead, &kernels));
        }
        variables.has_shared |= variables.in_assembly.values().any(|declared| !declared.is_empty());
        for (id, global) in &module.globals {
            match &global.kind {
                GlobalKind::Variable(table) if module.reserved_name(id).is_some() => {
                    if let Some(Operand { value: Value::Const(contents), .. }) = table.initializer {
                        module.for_each_global_in(contents, &mut |global| variables.listed.push(global));
                    }
                }
                GlobalKind::Variable(Variable { initializer: Some(contents), .. }) => {
                    variables.add_addresses(id, contents.value, &kernels);
                }
                GlobalKind::Variable(_) if global.address_space == SHARED && variables.size(id).0 == 0 => {
                    let align = variables.size(id).1.max(DYNAMIC_ALIGN);
                    variables.dynamic_align = variables.dynamic_align.max(Some(align));
                }
                GlobalKind::Alias(target) => variables.named[id].extend(module.as_global(target.value)),
                _ => {}
            }
        }
        for named in variables.named.values_mut() {
            named.order_by_key(|&id| id);
            named.dedup();
        }
        match route {
            Route::Llc => variables.move_into_only_users(),
            Route::Written => variables.find_declaring_functions(),
            Route::Warplens => {}
        }
        variables
    }

    fn read_code(&mut self, function: &Function, dead: &DeadCode, kernels: &HashSet<GlobalId>) {
        let code: &mut dyn Iterator<Item = _> = match self.route {
            // ptxas makes room even for what only unreachable code names.
            Route::Written => &mut function.body.walk(),
            _ => &mut reachable(function),
        };
        for (.., inst) in code.filter(|&(block, id, _)| !dead.has(function, block, id)) {
            if let Some(asm) = self.module.inline_asm(inst).filter(|_| self.route != Route::Written) {
                let declared = shared_in_assembly(&self.module.symbols.text(asm.text));
                self.in_assembly[function.global].extend(declared.into_iter().map(|size| (inst.span, size)));
            }
            let callee = self.module.callee(inst);
            if let Some(callee) = callee {
                self.named[function.global].push(callee);
                self.note_use(function.global, callee);
            }
            if inst.call().is_some() && callee.is_none() && self.module.inline_asm(inst).is_none() {
                self.is_indirect[function.global] = true;
            }
            for operand in inst.operands.iter().skip(callee.is_some().into()) {
                self.add_addresses(function.global, operand.value, kernels);
            }
        }
    }

    /// A kernel's address can only be launched, and then it has memory of its own.
    fn add_addresses(&mut self, user: GlobalId, value: Value, kernels: &HashSet<GlobalId>) {
        let (module, Value::Const(constant)) = (self.module, value) else { return };
        module.for_each_global_in(constant, &mut |global| {
            if module.function(global).is_none() {
                self.named[user].push(global);
            } else if !kernels.contains(&global) {
                self.addressed.push(global);
                self.is_indirect[user] = true;
                self.note_use(user, global);
            }
        });
    }

    /// PTX has all its variables above its functions.
    fn note_use(&mut self, user: GlobalId, function: GlobalId) {
        let start = |id: GlobalId| self.module.globals[id].span.start;
        self.is_used_early[function] |= self.module.function(user).is_none() || start(user) < start(function);
    }

    /// llc declares the functions that are used early before it defines any. The lifter numbers them as it meets them.
    fn rank(&self, function: GlobalId) -> u64 {
        match self.route {
            Route::Written => function.as_u32().into(),
            _ => u64::from(!self.is_used_early[function]) << 32 | u64::from(self.module.globals[function].span.start),
        }
    }

    /// llc declares a shared variable in the one function that names it, unless other modules can see it.
    fn move_into_only_users(&mut self) {
        let mut has_several: SecondaryMap<GlobalId, bool> = SecondaryMap::new();
        for (user, named) in self.named.iter() {
            for &id in named {
                has_several[id] |= self.owners[id].is_some_and(|other| other != user);
                let is_movable = self.module.globals[id].address_space == SHARED && !has_several[id];
                self.owners[id] = is_movable.then_some(user);
            }
        }
    }

    /// In PTX, a variable that a function declares counts even if no instruction names it.
    fn find_declaring_functions(&mut self) {
        let globals = &self.module.globals;
        let mut function: Option<GlobalId> = None;
        let mut in_order: Vec<GlobalId> = globals.keys().collect();
        in_order.order_by_key(|&id| globals[id].span.start);
        for id in in_order {
            if self.module.function(id).is_some() {
                function = Some(id);
            } else if let Some(owner) = function.filter(|&it| globals[it].span.contains(globals[id].span)) {
                self.owners[id] = Some(owner);
                self.named[owner].push(id);
            }
        }
    }

    fn size(&self, id: GlobalId) -> Extent {
        let global = &self.module.globals[id];
        let Some(size) = self.sizes.of(global.value_type) else { return (0, 1) };
        let (types, mut element) = (&self.module.types, global.value_type);
        while let Type::Array { element: inner, .. } = types[element] {
            element = inner;
        }
        let is_raised = self.route == Route::Llc && types.fields(element).is_some();
        let unstated = if is_raised { size.align.max(PREFERRED_STRUCT_ALIGN) } else { size.align };
        (size.stride(), global.properties.align.map_or(unstated, Align::bytes))
    }

    fn lay_out(&self, globals: impl Iterator<Item = GlobalId>, space: u32) -> Layout {
        let all = &self.module.globals;
        let is_in_space =
            |&id: &GlobalId| all[id].address_space == space && matches!(all[id].kind, GlobalKind::Variable(_));
        // Each with what orders it: its scope, whether it is in assembly, and its place.
        let mut variables = Vec::new();
        for id in globals {
            let declared = self.in_assembly[id].iter();
            variables.extend(
                declared.map(|&(span, size)| ((Scope::Function(self.rank(id)), true, span.start, id), span, size)),
            );
            if is_in_space(&id) && self.size(id).0 > 0 {
                let scope = match self.owners[id] {
                    _ if !all[id].linkage().is_local() => Scope::Visible,
                    Some(function) => Scope::Function(self.rank(function)),
                    None => Scope::Module,
                };
                variables.push(((scope, false, all[id].span.start, id), all[id].name_span, self.size(id)));
            }
        }
        variables.sort_by_key(|&(order, ..)| order);
        let mut layout = Layout::default();
        variables.into_iter().for_each(|(_, span, (bytes, align))| layout.add(span, bytes, align));
        layout
    }

    /// All that the module defines or declares, used or not, but for those that are dropped because nothing names them.
    pub(super) fn constant(&self) -> Layout {
        let mut named: HashSet<GlobalId> = self.named.values().flatten().copied().collect();
        named.extend(&self.listed);
        let is_dropped = |id, global: &Global| {
            let needs_use = match self.route {
                Route::Llc => global.linkage() == Linkage::Private,
                Route::Warplens => matches!(global.kind, GlobalKind::Variable(Variable { initializer: None, .. })),
                Route::Written => false,
            };
            needs_use && !named.contains(&id)
        };
        let is_in_ptx = |global: &Global| {
            let section = global.properties.section.map(|name| &self.module.symbols[name]);
            matches!(global.kind, GlobalKind::Variable(_)) && section.is_none_or(|name| name != b"llvm.metadata")
        };
        let kept = self.module.globals.iter().filter(|&(id, global)| is_in_ptx(global) && !is_dropped(id, global));
        self.lay_out(kept.map(|(id, _)| id), CONSTANT)
    }

    /// What the kernel and all that it may call name. ptxas lets a pointer lead to any function whose address is taken.
    /// Absent if there is too much to follow.
    pub(super) fn shared(&mut self, kernel: &Function) -> Option<Layout> {
        if !self.has_shared {
            return Some(Layout::default());
        }
        let (mut reached, mut pending) = (HashSet::new(), Vec::from([kernel.global]));
        let mut addressed = &self.addressed[..];
        while let Some(id) = pending.pop() {
            self.uses_left = self.uses_left.checked_sub(1)?;
            if reached.insert(id) {
                pending.extend(&self.named[id]);
                if self.is_indirect[id] {
                    pending.extend(core::mem::take(&mut addressed));
                }
            }
        }
        let mut layout = self.lay_out(reached.into_iter(), SHARED);
        layout.pad_to(self.dynamic_align.unwrap_or(1));
        Some(layout)
    }
}

/// Of each shared variable that the text declares.
fn shared_in_assembly(text: &str) -> Vec<Extent> {
    // Most assembly declares nothing, and is not worth reading.
    if !text.split(|it: char| it.is_whitespace() || ";{}".contains(it)).any(|word| word.starts_with(".shared")) {
        return Vec::new();
    }
    let size = |variable: &syntax::Variable| {
        let specifiers = variable.specifiers;
        let (name, lanes) = specifiers.ty.strip_suffix("x2").map_or((specifiers.ty, 1), |name| (name, 2));
        let bits: u8 = name.trim_start_matches(char::is_alphabetic).parse().ok()?;
        let element = u64::from(bits / 8) * lanes * u64::from(specifiers.vector.unwrap_or(1));
        let bytes = variable.dimensions.iter().try_fold(element, |bytes, &size| Some(bytes.saturating_mul(size?)))?;
        Some((bytes.saturating_mul(variable.count.unwrap_or(1)), specifiers.align.unwrap_or(element)))
    };
    let mut sizes = Vec::new();
    for statement in syntax::parse_module(text) {
        if let StatementKind::Directive(Directive::Variables(variables)) = statement.kind {
            let shared = variables.iter().filter(|it| it.specifiers.space == Space::Memory(StateSpace::Shared));
            sizes.extend(shared.filter_map(size));
        }
    }
    sizes
}
