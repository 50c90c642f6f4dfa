//! Sorts a module's ops by what they will be compiled for.

use super::attribute::{NvvmTarget, Spellings};
use crate::ir::{Attr, AttrId, Module, OpId, Operation, SymbolTables};
use crate::lower::{launched, table_of};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Span, shortened};
use warplens_gpu::target::{Chip, rules};

/// Ops that are compiled together for NVIDIA chips, or may be.
#[derive(Default)]
pub(crate) struct Code<'a> {
    /// Empty if the text leaves the chip open.
    pub targets: Vec<NvvmTarget<'a>>,
    pub ops: Vec<OpId>,
    /// The host's ops that launch its kernels.
    pub launches: Vec<OpId>,
}

pub(crate) struct Program<'a> {
    pub code: Vec<Code<'a>>,
    /// The ops that the text itself says are for NVPTX.
    pub nvptx_ops: Vec<OpId>,
    /// What is for other targets, with their names.
    others: Vec<(Span, String)>,
}

#[derive(Clone, Copy)]
enum Side {
    /// An index in [`Program::code`].
    Device {
        code: usize,
        is_nvptx: bool,
    },
    /// Beside kernels, or under another triple.
    Host,
    OtherDevice,
}

/// Where code with no target of its own is gathered.
const LOOSE: usize = 0;

impl<'a> Program<'a> {
    pub(crate) fn new(module: &'a Module) -> Self {
        let spellings = Spellings::new(module);
        let mut program = Self { code: vec![Code::default()], nvptx_ops: Vec::new(), others: Vec::new() };
        let has_kernels =
            module.walk().any(|op| matches!(module[op].kind(), "gpu.module" | "gpu.launch" | "gpu.binary"));
        let outside = if has_kernels { Side::Host } else { Side::Device { code: LOOSE, is_nvptx: false } };
        let mut pending: Vec<_> = module.top.map(|top| (top, outside)).into_iter().collect();
        let mut launches = Vec::new();
        while let Some((id, around)) = pending.pop() {
            let op = &module[id];
            // llc only declares such a function.
            if op.kind() == "llvm.func" && module.keyword(op, "linkage") == Some("available_externally") {
                continue;
            }
            let side = program.side_of(module, &spellings, op, around, has_kernels);
            if matches!(op.kind(), "gpu.launch" | "gpu.launch_func") {
                launches.push((id, side));
            }
            match side {
                Side::Device { code, is_nvptx } => {
                    program.code[code].ops.push(id);
                    if is_nvptx {
                        program.nvptx_ops.push(id);
                    }
                }
                // These cannot run on a host, wherever they stand.
                Side::Host if module.symbols[op.name].starts_with(b"nv") => program.code[LOOSE].ops.push(id),
                Side::Host | Side::OtherDevice => {}
            }
            pending
                .extend(op.regions.iter().rev().flat_map(|&region| module.ops_in(region).rev()).map(|op| (op, side)));
        }
        program.add_launches(module, launches);
        program.code.retain(|code| !code.ops.is_empty());
        program
    }

    fn add_launches(&mut self, module: &Module, launches: Vec<(OpId, Side)>) {
        let Some(tables) = (!launches.is_empty()).then(|| SymbolTables::new(module)) else { return };
        let mut code_of = HashMap::new();
        for (index, code) in self.code.iter().enumerate() {
            code_of.extend(code.ops.iter().filter(|&&op| module[op].kind() == "gpu.module").map(|&op| (op, index)));
        }
        for (launch, side) in launches {
            let container =
                launched(module, &module[launch]).and_then(|[name, _]| tables.member(table_of(module, launch)?, name));
            let code = match side {
                Side::Device { code, .. } if module[launch].kind() == "gpu.launch" => Some(code),
                _ => container.and_then(|container| code_of.get(&container).copied()),
            };
            if let Some(code) = code {
                self.code[code].launches.push(launch);
            }
        }
    }

    fn side_of(
        &mut self,
        module: &Module,
        spellings: &Spellings<'a>,
        op: &Operation,
        around: Side,
        has_kernels: bool,
    ) -> Side {
        let device = |is_nvptx| match around {
            Side::Device { code, is_nvptx: was_nvptx } => Side::Device { code, is_nvptx: is_nvptx || was_nvptx },
            Side::Host => Side::Device { code: LOOSE, is_nvptx },
            Side::OtherDevice => around,
        };
        match op.kind() {
            "gpu.module" | "builtin.module" => {}
            "gpu.launch" => return device(false),
            "llvm.func" if module.attribute(op, "nvvm.kernel").is_some() => return device(true),
            _ => return around,
        }
        let is_gpu_module = op.kind() == "gpu.module";
        let listed = if is_gpu_module { module.attribute(op, "targets") } else { None };
        let listed = listed.and_then(|list| module.attrs.array(list)).unwrap_or_default();
        let targets: Vec<_> = listed.iter().filter_map(|&attr| spellings.target(module, op, attr)).collect();
        if !targets.is_empty() {
            self.code.push(Code { targets, ..Code::default() });
            return Side::Device { code: self.code.len() - 1, is_nvptx: true };
        }
        if let Some(&other) = listed.iter().find(|&&attr| attr != AttrId::UNKNOWN) {
            self.others.push((op.name_span, target_name(module, other)));
            return Side::OtherDevice;
        }
        let triple = module.attribute(op, "llvm.target_triple").and_then(|triple| module.attrs.string(triple));
        match triple.map(|triple| module.text(triple)).filter(|triple| !triple.is_empty()) {
            Some(triple) if triple.starts_with("nvptx") => device(true),
            Some(_) if has_kernels && !is_gpu_module => Side::Host,
            Some(triple) => {
                self.others.push((op.name_span, triple.into()));
                Side::OtherDevice
            }
            None if is_gpu_module => device(false),
            None => around,
        }
    }

    /// A note for each module that a picked chip does not apply to.
    pub(crate) fn other_targets(&self, chip: Chip) -> impl Iterator<Item = Diagnostic> {
        self.others.iter().map(move |(span, name)| {
            let message = format!("this module is for `{}`, so it is not checked against `{chip}`", shortened(name));
            Diagnostic::new(&rules::OTHER_TARGET, *span, message)
        })
    }
}

/// Without its parameters.
fn target_name(module: &Module, target: AttrId) -> String {
    let written =
        if let Attr::Foreign(text, _) = module[target] { module.text(text).into() } else { module.show_attr(target) };
    written.split('<').next().unwrap_or_default().into()
}
