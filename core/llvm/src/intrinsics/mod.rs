//! The intrinsics of LLVM 22, and the older names that it still reads.

pub mod integer;
mod renamed;
mod signature;

pub use signature::Immediate;
pub(crate) use signature::SignatureFault;
use warplens_base::sorted_table::rows_from;

/// Lines of `name effects results;parameters`. The effects are `n` for none, `r` for reading or `w` for any, and
/// `c` for convergent.
const TABLE: &str = include_str!("table.generated.txt");
/// The same for [`CPU_TARGETS`]. They are most of the rows, and GPU code has none of them.
const CPU_TABLE: &str =
    if cfg!(any(test, feature = "cpu-intrinsics")) { include_str!("cpus.generated.txt") } else { "" };
const CPU_TARGETS: [&str; 13] =
    ["aarch64", "arm", "bpf", "hexagon", "loongarch", "mips", "ppc", "riscv", "s390", "ve", "wasm", "x86", "xcore"];

/// `name` is what follows `llvm.`, and may run on into other text.
pub fn is_for_cpu(name: &str) -> bool {
    CPU_TARGETS.iter().any(|target| name.strip_prefix(target).is_some_and(|rest| rest.starts_with('.')))
}

fn table_for(name: &str) -> &'static str {
    if is_for_cpu(name) { CPU_TABLE } else { TABLE }
}

/// What LLVM knows of a function whose name starts with `llvm.`, whatever its declaration says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    /// Without `llvm.` and without type suffixes, as in `nvvm.shfl.sync.bfly.i32` and `ctpop`.
    /// For an old name this is the one that LLVM turns it into, unless it becomes plain instructions.
    pub name: &'static str,
    /// The text spells it with a name that LLVM 22 upgrades, and may give it the older signature.
    pub has_old_name: bool,
    effects: &'static str,
    signature: &'static str,
}

impl Intrinsic {
    /// `name` is what follows `llvm.`.
    pub fn named(name: &str) -> Option<Self> {
        renamed::upgrade(name).or_else(|| Self::current(name))
    }

    /// The longest name in the table that `name` starts with. Only an overloaded one may be followed by more.
    fn current(name: &str) -> Option<Self> {
        let prefixes = name.rmatch_indices('.').map(|(end, _)| &name[..end]);
        let found = core::iter::once(name).chain(prefixes).find_map(row)?;
        (found.name.len() == name.len() || found.is_overloaded()).then_some(found)
    }

    /// Whether it has the attribute `convergent`: what it does depends on which threads run it together.
    pub fn is_convergent(self) -> bool {
        self.effects.contains('c')
    }

    /// Whether a call does anything but give its result.
    pub fn has_side_effects(self) -> bool {
        self.effects.contains('w')
    }

    /// Those of all current intrinsics, without `llvm.`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        rows_from(TABLE, "").chain(rows_from(CPU_TABLE, "")).map(|(name, _)| name)
    }

    /// Those that a misspelt name may have meant: a CPU's only if it starts as one does.
    pub(crate) fn names_like(name: &str) -> impl Iterator<Item = &'static str> + use<> {
        rows_from(table_for(name), "").map(|(name, _)| name)
    }
}

fn row(wanted: &str) -> Option<Intrinsic> {
    let (name, entry) = rows_from(table_for(wanted), wanted).next().filter(|&(name, _)| name == wanted)?;
    let (effects, signature) = entry.split_once(' ')?;
    Some(Intrinsic { name, has_old_name: false, effects, signature })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found() {
        assert!(Intrinsic::names().all(|name| row(name).is_some_and(|found| found.name == name)));
        assert!(Intrinsic::names().count() > 16_000);
    }

    #[test]
    fn a_name_is_compared_with_those_of_its_own_table() {
        assert!(!Intrinsic::names_like("nvvm.barier").any(is_for_cpu));
        assert!(Intrinsic::names_like("x86.sse2.paus").any(|name| name == "x86.sse2.pause"));
        assert!(!is_for_cpu("vector.reduce.add") && is_for_cpu("ve.vl.svob"));
    }

    #[test]
    fn only_overloaded_names_take_suffixes() {
        let name = |written| Intrinsic::named(written).map(|found| found.name);
        assert_eq!(name("memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(name("trap.i32"), None);
    }

    #[test]
    fn an_old_barrier_is_convergent() {
        assert!(Intrinsic::named("nvvm.barrier0").is_some_and(Intrinsic::is_convergent));
    }
}
