//! The generators of the committed tables.

mod chips;
mod dwarf;
mod intrinsics;
mod languages;
mod mlir;
mod nvvm;
mod opcodes;
mod ptx;
mod rules;
mod tblgen;

use anyhow::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Table {
    /// Which chips and PTX versions take each NVVM intrinsic, measured with llc and ptxas
    Chips,
    /// The names of DWARF constants and debug-info flags
    Dwarf,
    /// Which chips and PTX versions take each form of inline PTX, measured likewise
    Instructions,
    /// The signature and effects of every intrinsic
    Intrinsics,
    /// The lists of languages in the TypeScript
    Languages,
    /// How much memory, how many threads and how many registers ptxas allows a kernel on each chip
    Limits,
    /// Which of LLVM's math intrinsics llc builds without libdevice
    Math,
    /// Which chips take atomics, casts, loads and stores in each address space, measured likewise
    Memory,
    /// Which chips take each ordering and synchronization scope, measured likewise
    Scopes,
    /// The ops, attributes, types and enumerations of the MLIR dialects
    Mlir,
    /// Which opcodes of Machine IR are convergent, for AMDGPU, NVPTX and all targets
    Opcodes,
    /// The PTX that llc picks for each NVVM intrinsic
    Ptx,
    /// The list of diagnostic codes in docs/
    Rules,
}

impl Table {
    pub fn generate(self) -> Result<()> {
        match self {
            Self::Chips => chips::generate(),
            Self::Dwarf => dwarf::generate(),
            Self::Instructions => chips::generate_instructions(),
            Self::Intrinsics => intrinsics::generate(),
            Self::Languages => languages::generate(),
            Self::Limits => chips::generate_limits(),
            Self::Math => chips::generate_math(),
            Self::Memory => chips::generate_memory(),
            Self::Scopes => chips::generate_scopes(),
            Self::Rules => rules::generate(),
            Self::Opcodes => opcodes::generate(),
            Self::Ptx => ptx::generate(),
            Self::Mlir => mlir::generate(),
        }
    }
}
