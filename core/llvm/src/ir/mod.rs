//! The data model of LLVM IR.
//!
//! A [`Module`] owns everything, in arenas, and its parts name each other by small ids where LLVM has pointers:
//!
//! | To get | Index | With |
//! |---|---|---|
//! | a [`Type`] | [`Module::types`] | [`TypeId`] |
//! | a [`Constant`] | [`Module::constants`] | [`ConstId`] |
//! | a [`Global`]: anything that is named with `@` | [`Module::globals`] | [`GlobalId`] |
//! | a [`Function`], with its [`Body`] | [`Module::functions`] | [`FunctionId`] |
//! | a [`Block`] | [`Body::blocks`] | [`BlockId`] |
//! | an [`Instruction`] | [`Body::instructions`] | [`InstId`] |
//! | the bytes of a name or a string | [`Module::symbols`] | [`Symbol`] |
//!
//! An instruction is an [`Op`] and its [`Operand`]s, each of which names a [`Value`]. Nothing points from a value to
//! its users, or from an instruction to its block: an analysis that needs that builds a side table, such as [`Uses`].
//!
//! A module holds what was written, in the order it was written: nothing is upgraded or renamed.
//! It may be broken. What could not be read is [`Op::Invalid`], [`ConstantKind::Invalid`] or
//! [`TypeId::UNKNOWN`], has been reported once, and must draw no second diagnostic.

/// An enum whose variants are spelled by one keyword each.
macro_rules! keywords {
    ($(#[$doc:meta])+ $name:ident { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $(#[doc = concat!("`", $keyword, "`")] $variant),* }

        impl $name {
            /// Those of all variants, in their order.
            pub const KEYWORDS: &[&str] = &[$($keyword),*];

            /// The variant that is spelled so.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// How the text spells it.
            pub fn keyword(self) -> &'static str {
                Self::KEYWORDS[self as usize]
            }
        }
    };
}

mod annotations;
mod attribute;
mod constant;
mod convention;
mod data_layout;
mod debug_node;
mod effects;
mod environment;
mod float;
mod function;
mod global;
mod instruction;
mod launch_bounds;
mod masked;
mod metadata;
mod module;
mod parameter_group;
mod scalar;
mod strip;
mod target_type;
mod types;
mod uses;
mod written_names;

pub use annotations::*;
pub use attribute::*;
pub use constant::*;
pub use convention::*;
pub use data_layout::*;
pub use debug_node::DebugNode;
pub use environment::*;
pub use float::*;
pub use function::*;
pub use global::*;
pub use instruction::*;
pub use launch_bounds::*;
pub use masked::*;
pub use metadata::*;
pub use module::*;
pub use parameter_group::*;
pub use scalar::*;
pub(crate) use target_type::*;
pub use types::*;
pub use uses::*;
pub use warplens_base::intern::Symbol;
pub use warplens_flow::cfg::BlockId;
pub use written_names::*;

/// What follows a sigil. [`Module::name`] spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// `%sum`, or `%"a b"`.
    Text(Symbol),
    /// `%7`: what LLVM calls an unnamed value.
    Number(u32),
}
