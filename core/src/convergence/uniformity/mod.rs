//! Which values differ between threads, for any IR.
//!
//! An IR describes a function as a [`Dataflow`], and says what each operation makes of its inputs. [`Solution`] adds
//! what control flow does: a phi differs where paths from a divergent branch join, a value differs outside a cycle that
//! threads leave in different rounds, and all differs in an irreducible cycle whose rounds threads may not agree on.
//! [`Meetings`] finds the blocks that only some threads reach.

mod dataflow;
mod fact;
mod joins;
mod meetings;
mod rounds;
mod solve;

use crate::cfg::{BlockId, Cfg, FlowGraph, Table};
use cranelift_entity::EntityRef;

pub use crate::report::uniformity::Spread;
pub use dataflow::{Dataflow, Node, NodeId, NodeKind, Shape};
pub use fact::Fact;
pub use meetings::Meetings;
pub use solve::{Cause, Outlook, Solution, Verdict};

/// The steps that anything quadratic may take in a function of this size, before a coarser answer is given.
pub fn budget(size: usize) -> usize {
    size.saturating_mul(32).saturating_add(50_000)
}

/// A graph of `count` nodes, from pairs of a source's index and a target.
pub fn graph_of(count: usize, edges: &[(usize, BlockId)]) -> FlowGraph {
    struct Edges(Table<BlockId>);

    impl Cfg for Edges {
        fn block_count(&self) -> usize {
            self.0.row_count()
        }

        fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
            self.0.row(block.index()).iter().copied()
        }
    }
    FlowGraph::new(&Edges(Table::grouped(count, edges.iter().copied())))
}
