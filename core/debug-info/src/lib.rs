//! What a text says of the source that it was compiled from: places, the names of variables, and mangled names.
//!
//! A language fills a [`DebugInfo`] once, by the spans of its text. So whatever has a span can be led back to the
//! source, at any stage.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod calls;
mod demangle;
mod metadata;
mod places;
mod variables;

pub use calls::Calls;
pub use demangle::{demangled, signature};
pub use places::{Places, Position, PositionId};
pub use variables::Variables;

use alloc::string::String;
use warplens_llvm::ir::Module;

/// Empty for a text that says nothing of its source.
#[derive(Default)]
pub struct DebugInfo {
    /// Where each instruction came from.
    pub places: Places,
    /// What the source calls the values.
    pub variables: Variables,
    /// They lead out of a header's function, which has no place in the user's file.
    pub calls: Calls,
    /// The user wrote the source and not the text, so the text's spelling of a name means nothing to them.
    pub is_source_shown: bool,
}

impl DebugInfo {
    /// From `!dbg` and the debug records. Broken or missing nodes give nothing.
    pub fn of_module(module: &Module) -> Self {
        if module.has_debug_info() { Self::of_modules(&[module]) } else { Self::default() }
    }

    /// The same for modules that lie apart in one text.
    pub fn of_modules(modules: &[&Module]) -> Self {
        let places = modules.iter().fold(Places::default(), |places, module| metadata::add_places(places, module));
        Self {
            places: places.finish(),
            variables: Variables::of(modules),
            calls: Calls::of(modules),
            is_source_shown: false,
        }
    }

    /// What the source calls a function or a global variable, if not just the same. The symbol is without its sigil.
    pub fn name_of_symbol(&self, symbol: &str) -> Option<String> {
        let of_variable = self.variables.global(symbol).map(String::from);
        of_variable.or_else(|| demangled(symbol)).filter(|name| name != symbol)
    }

    /// What a message calls it in place of `@symbol`, if anything.
    pub fn name_in_message(&self, symbol: &str) -> Option<String> {
        // A name with a dot, such as an intrinsic's, is the compiler's own.
        self.name_of_symbol(symbol).or_else(|| (self.is_source_shown && !symbol.contains('.')).then(|| symbol.into()))
    }
}
