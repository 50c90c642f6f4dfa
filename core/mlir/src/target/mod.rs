//! Holds MLIR to its `#nvvm.target`, to the chip that it is for, and to NVVM's address spaces.

mod attribute;
mod check;
mod code;
pub(super) mod gpu_ops;
mod launches;
mod llvm_ops;
pub(super) mod lowering;
mod math;
mod matrix_ops;
mod memory_spaces;
mod needs;
pub(super) mod nvvm_ops;
mod requirement;
mod resources;
pub(crate) mod rules;

use super::ir::Module;
use code::Program;
use hashbrown::HashSet;
use needs::Needs;
pub(crate) use resources::may_pass_a_limit;
use warplens_frontend::TargetCheck;
use warplens_gpu::target::{Chip, Choice, PtxVersion, Target};

/// What the options say, over what the text does.
#[derive(Clone, Copy)]
pub(crate) struct Overrides<'a> {
    pub chip: Option<Choice<'a, Chip>>,
    pub ptx: Option<Choice<'a, PtxVersion>>,
    /// Not even the text's own chips are checked.
    pub no_chip: bool,
}

pub(crate) fn check(parts: &[Module], text: &str, overrides: Overrides, wants_matrix: bool) -> TargetCheck {
    let mut outcome = TargetCheck::default();
    let picked = Target::resolve(overrides.chip, overrides.ptx, &mut outcome.diagnostics);
    let mut named = HashSet::new();
    for module in parts {
        attribute::check_all(module, &mut outcome.diagnostics);
        let program = Program::new(module);
        outcome.diagnostics.extend(program.nvptx_ops.iter().filter_map(|&op| memory_spaces::check(module, op)));
        outcome.diagnostics.extend(picked.iter().flat_map(|picked| program.other_targets(picked.chip)));
        for code in &program.code {
            let chips = code.targets.iter().map(|target| &target.chip).filter(|chip| !chip.is_empty());
            outcome.own_chips.extend(chips.filter(|&chip| named.insert(chip.clone())).cloned());
            let is_checked = !overrides.no_chip && (overrides.chip.is_some() || !code.targets.is_empty());
            if !is_checked && !wants_matrix {
                continue;
            }
            let needs = Needs::of(module, text, &code.ops);
            if is_checked {
                outcome.ptx = outcome.ptx.max(check::check(code, &needs, text, overrides, &mut outcome.diagnostics));
                let own =
                    code.targets.iter().filter(|_| overrides.chip.is_none()).filter_map(|it| Chip::parse(&it.chip));
                for chip in own.take(Chip::COUNT).chain(picked.map(|it| it.chip)) {
                    outcome
                        .diagnostics
                        .extend(code.launches.iter().flat_map(|&op| launches::check(module, &module[op], chip)));
                }
            }
            if wants_matrix {
                needs.list(outcome.matrix.get_or_insert_default());
            }
        }
    }
    // Modules can share an attribute or an option, and so a fault in it.
    let mut seen = HashSet::new();
    outcome.diagnostics.retain(|each| seen.insert((each.primary.span, each.message.clone())));
    outcome
}
