//! Control-flow analyses, for any IR.

use cranelift_entity::entity_impl;

/// Blocks are numbered densely from 0, in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

/// A function body as a graph.
pub trait Cfg {
    fn block_count(&self) -> usize;

    /// In the terminator's order, with a repeat for each parallel edge.
    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId>;
}
