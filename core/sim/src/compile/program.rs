//! The parts of a whole CUDA program, which are compiled one by one into the same memory.

use super::{Compiled, Compiler};
use crate::Input;
use crate::bytes::{Bytes, DEFINED, Word};
use crate::code::*;
use crate::library::{Pure, Scalar};
use crate::machine::Primitive;
use crate::memory::{Memory, Space};
use crate::sides::Home;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::shortened;
use warplens_base::sorting::Sorting;
use warplens_gpu::target::memory::SHARED;
use warplens_llvm::ir::{ConstantKind, FunctionId, GlobalId, GlobalKind, Instruction, Module, Sizes, Value};

/// Our header puts the host's side of a `__managed__` variable here.
const MANAGED_SECTION: &str = "warplens.managed";
/// Before the mangled name of a type, in the symbol of its `std::type_info`.
pub(super) const TYPE_INFO: &str = "@_ZTI";

/// What all kernels of a program have in common.
#[derive(Default)]
pub(crate) struct Linkage {
    /// Those whose address is taken. They follow the kernel, so that a pointer to one holds from launch to launch.
    functions: Vec<FunctionId>,
    variables: HashMap<GlobalId, u64>,
}

impl Linkage {
    /// Puts the device's variables into memory.
    pub(crate) fn new(input: &Input, sizes: &Sizes, memory: &mut Memory) -> Self {
        let (module, mut linkage) = (input.module, Self { functions: address_taken(input.module), ..Self::default() });
        let mut compiler = Compiler::new(input, sizes, Program::default(), core::mem::take(memory));
        // This keeps the kernel's place. Nothing is compiled.
        compiler.reached.push(FunctionId::from_u32(0));
        linkage.functions.iter().for_each(|&function| _ = compiler.reach(function));
        for (id, global) in module.globals.iter() {
            if matches!(&global.kind, GlobalKind::Variable(variable) if variable.initializer.is_some())
                && global.address_space != SHARED
                && module.reserved_name(id).is_none()
                && let (Ok(address), Ok(())) = (compiler.address_of(id), compiler.write_initializers())
            {
                linkage.variables.insert(id, address);
            }
        }
        *memory = compiler.memory;
        linkage
    }

    pub(crate) fn compile_kernel(
        &self,
        input: &Input,
        sizes: &Sizes,
        id: FunctionId,
        memory: Memory,
    ) -> (Program, Memory) {
        let mut compiler = Compiler::new(input, sizes, super::program_for(input, id), memory);
        compiler.addresses.clone_from(&self.variables);
        [&id].into_iter().chain(&self.functions).for_each(|&function| _ = compiler.reach(function));
        compiler.finish()
    }

    /// `input` has the host's module.
    pub(crate) fn compile_host(
        &self,
        input: &Input,
        device: &Module,
        start: FunctionId,
        memory: Memory,
    ) -> (Program, Memory) {
        let (host, sizes, first) = (input.module, Sizes::new(input.module), memory.allocations.len());
        let program = Program { is_host: true, is_main: true, warp_size: 1, ..Program::default() };
        let mut compiler = Compiler::new(input, &sizes, program, memory);
        let mut homes = Vec::new();
        for (id, global) in host.globals.iter().filter(|&(id, _)| stands_for_device_variable(host, id)) {
            let on_device =
                device.global_named(&host.name(global.name)).and_then(|it| self.variables.get(&it)).copied();
            let is_managed =
                global.properties.section.is_some_and(|it| &host.symbols[it] == MANAGED_SECTION.as_bytes());
            match on_device {
                Some(address) if is_managed => {
                    compiler.addresses.insert(id, address);
                    homes.push((address, Home::Managed));
                }
                _ => homes.extend(compiler.address_of(id).map(|address| (address, Home::Symbol(on_device)))),
            }
        }
        compiler.reach(start);
        let (program, mut memory) = compiler.finish();
        let homes: Vec<_> =
            homes.into_iter().filter_map(|(address, home)| Some((memory.near(address)?, home))).collect();
        for (index, home) in (first..memory.allocations.len()).map(|index| (index, Home::Host)).chain(homes) {
            memory.sides.get_or_insert_default().of_mut(index).home = home;
        }
        (program, memory)
    }
}

/// Clang leaves only those without a value.
fn stands_for_device_variable(host: &Module, id: GlobalId) -> bool {
    let GlobalKind::Variable(variable) = &host.globals[id].kind else { return false };
    let value = variable.initializer.as_ref().and_then(|it| host.as_constant(it.value));
    matches!(value, Some(ConstantKind::Undef)) && !variable.is_constant
}

fn address_taken(module: &Module) -> Vec<FunctionId> {
    let instructions = module.definitions().flat_map(|(_, function)| function.body.walk());
    let in_code = instructions.flat_map(|(.., inst)| &inst.operands[usize::from(inst.call().is_some())..]);
    let in_variables = module.globals.iter().filter_map(|(id, global)| match &global.kind {
        GlobalKind::Variable(variable) if module.reserved_name(id).is_none() => variable.initializer.as_ref(),
        _ => None,
    });
    let mut named = hashbrown::HashSet::new();
    for operand in in_code.chain(in_variables) {
        if let Value::Const(constant) = operand.value {
            module.for_each_global_in(constant, &mut |global| _ = named.insert(global));
        }
    }
    let kernels = module.kernels();
    let is_taken = |global: &GlobalId| named.contains(global) && !kernels.contains(global);
    module.definitions().filter(|(_, function)| is_taken(&function.global)).map(|(id, _)| id).collect()
}

/// The functions that initialize variables before `main`, in their order.
fn constructors(module: &Module) -> Vec<Value> {
    let members = |value: Value| match module.as_constant(value) {
        Some(ConstantKind::Aggregate(members)) => members.iter().map(|&it| Value::Const(it)).collect(),
        _ => Vec::new(),
    };
    let list = module.global_named("llvm.global_ctors").and_then(|id| match &module.globals[id].kind {
        GlobalKind::Variable(variable) => Some(variable.initializer.as_ref()?.value),
        _ => None,
    });
    let mut entries: Vec<_> =
        list.into_iter().flat_map(members).map(members).filter(|it| it.len() >= 2).enumerate().collect();
    entries
        .order_by_key(|(position, entry)| (module.as_unsigned(entry[0]).unwrap_or(0) as u64) << 32 | *position as u64);
    entries.into_iter().map(|(_, entry)| entry[1]).collect()
}

/// What a function is called by a programmer, if it reads input or opens a file.
fn use_of_outside(symbol: &str) -> Option<String> {
    const OF_C: &str = "scanf fscanf getchar getc fgetc fgets gets getline fread read fopen fopen64 freopen open popen";
    // Parts of the symbols that our streams only declare.
    const OF_STREAMS: [(&str, &str); 4] = [
        ("fstreamIc", "a file stream"),
        ("__warplens4File", "a file stream"),
        ("__warplens5Input", "this read from a stream"),
        ("__warplens_read_input", "this read from a stream"),
    ];
    let name = symbol.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_");
    if OF_C.split(' ').any(|it| it == name) {
        return Some(format!("`{name}`"));
    }
    OF_STREAMS.iter().find(|(part, _)| symbol.contains(part)).map(|&(_, words)| words.into())
}

impl Compiler<'_> {
    /// A call, by the host's side, of a function that it only declares. Nothing stands in for an unknown one.
    pub(super) fn call_from_main(&mut self, name: &str, inst: &Instruction, to: Register) -> Compiled {
        let module = self.module;
        if name == "__warplens_construct" {
            for global in constructors(module).into_iter().filter_map(|it| module.as_global(it)) {
                let callee = self.address_of(global).map(|address| self.number(address))?;
                self.emit(Kind::Call { callee, from: [].into(), to, results: 0 });
            }
        } else if name == "__warplens_main" {
            let main = module.global_named("main").ok_or("a program without `main`")?;
            let callee = self.address_of(main).map(|address| self.number(address))?;
            let mut from = self.all_registers(inst.arguments())?;
            from.truncate(module.function(main).map_or(0, |main| main.parameters.len()));
            self.emit(Kind::Call { callee, from: from.into(), to, results: 1 });
        } else if let Some(primitive) = Primitive::named(name) {
            let (from, result) = (self.all_registers(inst.arguments())?.into(), self.fresh(1));
            self.emit(Kind::External { function: External::Cuda(primitive), to: result, from });
            self.results(inst, to, result, 1)?;
        } else if let Some(function) = self.host_math(name, inst) {
            self.elementwise(Function::Library(function), to, inst, inst.arguments())?;
        } else if name == "__cxa_allocate_exception" || name.contains("__throw_") {
            return Err(format!("a C++ exception, which `{}` would throw", shortened(name)));
        } else if let Some(what) = use_of_outside(name) {
            return Err(format!("{what}: a program has no input and no files here, so put its data into its text"));
        } else {
            return Err(format!("`{}`, which is neither defined here nor modelled", shortened(name)));
        }
        Ok(())
    }

    /// libdevice has C's names. A `long double` is compiled as a `double`.
    fn host_math(&self, name: &str, inst: &Instruction) -> Option<Pure> {
        let takes_double = self.scalar(inst.arguments().first()?.ty) == Ok(Scalar::Double);
        let mut spellings = [name].into_iter().chain(name.strip_suffix('l').filter(|_| takes_double));
        spellings.find_map(|name| self.library(&format!("__nv_{name}"), inst))
    }

    /// For a type of the C++ library, or a built-in one. It has a table of methods, a pointer to its name, and here that name.
    pub(super) fn type_info(&mut self, id: GlobalId, symbol: String) -> Compiled<u64> {
        let contents = [&[0; 16], &symbol.as_bytes()[TYPE_INFO.len()..], &[0]].concat();
        let index = self.memory.allocate(symbol, Space::Constant, Scalar::Int(8), contents.len() as u64, DEFINED);
        let allocation = &mut self.memory.allocations[index.ok_or("a `typeid`, for which it has no room")?];
        allocation.bytes = Bytes::of(contents);
        allocation.bytes.write(8, 8, Word::defined(allocation.base + 16));
        self.addresses.insert(id, allocation.base);
        Ok(allocation.base)
    }

    /// Whether a variable that the host's side only declares may be taken as zeros. Nothing reads these for their value.
    pub(super) fn may_be_declared(name: &str) -> bool {
        ["@stdout", "@stderr", "@stdin", "@__dso_handle", "@__libc_single_threaded", "@_ZSt7nothrow"].contains(&name)
            || name.starts_with("@_ZT")
    }
}
