//! As much of a machine function as the token rules and the graph need. Names are spans of the text.

use crate::opcodes::Opcode;
use alloc::vec::Vec;
use cranelift_entity::PrimaryMap;
use warplens_base::diagnostic::Span;
use warplens_flow::cfg::{BlockId, Cfg};

#[derive(Default)]
pub(crate) struct Function {
    /// Without quotes. It is empty for blocks that were pasted alone.
    pub name: Span,
    pub span: Span,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// It has an opcode of AMDGPU or NVPTX, so one that the table lacks is neither convergent nor the end of a path.
    pub is_for_gpu: bool,
    /// A line could not be read, or names a block that does not exist.
    pub is_broken: bool,
    /// A block lists no successors, and its last opcode is not known.
    pub has_unknown_edges: bool,
    /// The property that says that GlobalISel gave up on it. llc's verifier then passes over it.
    pub failed_selection: Option<Span>,
}

pub(crate) struct Block {
    /// As in `bb.3`.
    pub number: Span,
    /// As in `bb.3.for.end`.
    pub title: Span,
    pub instructions: Vec<Instruction>,
    pub successors: Vec<BlockId>,
}

#[derive(Default)]
pub(crate) struct Instruction {
    /// Without its slot index and its comment.
    pub span: Span,
    pub name: Span,
    pub opcode: Opcode,
    /// By its opcode and its flags. A bundle is if any of its members is.
    pub is_convergent: bool,
    /// It stands between the braces of an earlier one.
    pub is_in_bundle: bool,
    pub registers: Vec<Register>,
    /// The blocks among its operands, as in `bb.3`.
    pub targets: Vec<Span>,
    /// Where a further operand would go.
    pub operands_end: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Register {
    /// With its sigil, and without its class.
    pub name: Span,
    pub is_virtual: bool,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Use,
    Definition,
    ImplicitDefinition,
}

impl Function {
    /// In the order of the text.
    pub(crate) fn walk(&self) -> impl Iterator<Item = (BlockId, &Instruction)> {
        self.blocks.iter().flat_map(|(id, block)| block.instructions.iter().map(move |inst| (id, inst)))
    }

    /// Whether nothing can be said of an instruction's opcode, since it is another target's.
    pub(crate) fn is_foreign(&self, inst: &Instruction) -> bool {
        !self.is_for_gpu && !inst.opcode.is_generic
    }
}

impl Cfg for Function {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.blocks[block].successors.iter().copied()
    }
}
