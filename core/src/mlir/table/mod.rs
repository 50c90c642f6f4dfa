//! What the dialects declare: their ops, attributes, types and enumerations.
//!
//! `cargo xtask generate mlir` writes the tables in `generated/`. Those in `written/` have the same rows for
//! what MLIR defines in C++ instead. A row is decoded when it is first needed.

mod constraint;
mod enumeration;
mod format;
mod instance;
mod kind;
mod op;
mod term;

pub use constraint::{Buildable, Constraint};
pub use enumeration::Enumeration;
pub use format::{Element, Place, Variable};
pub use instance::InstanceDef;
pub use kind::{AttrDef, Bound, Kind};
pub use op::{Arity, Derivation, Group, OpDef, RegionDef, Relation, split_evenly};

pub const DIALECTS: [&str; 17] = [
    "builtin", "func", "arith", "math", "index", "ub", "cf", "scf", "memref", "vector", "gpu", "nvgpu", "nvvm", "llvm",
    "ptr", "acc", "dlti",
];

pub fn has_dialect_of(name: &str) -> bool {
    name.split('.').next().is_some_and(|dialect| DIALECTS.contains(&dialect))
}
