//! The shape of regions and blocks, and where an op may stand.

use super::context::{Known, Op, Verdict};
use super::options::Either;
use crate::ir::BlockRef;
use crate::table::OpDef;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Basis, Diagnostic, Span};

/// What must hold before the op's own rules can be tried.
pub(super) fn check(op: &Op) -> Verdict {
    if let Some(def) = &op.def {
        parent(op, def)?;
        regions(op, def)?;
    }
    position(op)?;
    successors(op)
}

/// A `gpu.func` with nothing written round it.
fn is_cut_out_kernel(op: &Op) -> bool {
    op.kind() == "gpu.func" && op.parent().is_some_and(|parent| parent.name_span.range().is_empty())
}

/// It ends no other check of the op, so that the kernel is known to be sound when it is run.
pub(super) fn check_cut_out_kernel(op: &Op, faults: &mut Vec<Diagnostic>) {
    if is_cut_out_kernel(op) && !op.context.is_cut_out {
        let fault = fault!(op, REGION: "belongs directly in `gpu.module`, and stands in none");
        faults.push(fault.help("Put it between `gpu.module @kernels {` and `}`.").based_on(Basis::MissingContext));
    }
}

fn parent(op: &Op, def: &OpDef) -> Verdict {
    if def.parents.is_empty() {
        return Ok(());
    }
    let Some(parent) = op.parent() else { return Ok(()) };
    if parent.def.is_none() || def.parents.contains(&parent.kind()) || is_cut_out_kernel(op) || parent.is_stand_in() {
        return Ok(());
    }
    let wanted = def.parents.join(" ");
    let mut fault = fault!(op, REGION: "belongs directly in {}, not in `{}`", Either(&wanted), parent.kind());
    if op.module.parent(parent.id).is_some() {
        fault.add_related(parent.name_span, "it stands in this");
    }
    let is_return_like = op.has_trait("return-like") || op.kind() == "gpu.return";
    // The generic form has its name in quotes.
    let is_custom = op.name_span.range().len() <= def.name.len();
    if let Some(usual) = usual_terminator(&parent, 0)
        && is_return_like
        && is_custom
        && op.operands.is_empty()
    {
        fault = fault.fix(format!("Change it to `{usual}`"), op.name_span, usual);
    }
    Err(fault.into())
}

/// What ends a block of the op, where it needs no operands.
fn usual_terminator(op: &Op, region: usize) -> Option<&'static str> {
    let signature = op.module.type_attribute(op, "function_type").and_then(|ty| op.types.signature(ty));
    if !op.results.is_empty() && !op.has_trait("async") || signature.is_some_and(|(_, results)| !results.is_empty()) {
        return None;
    }
    Some(match op.kind() {
        "func.func" => "return",
        "gpu.func" => "gpu.return",
        "llvm.func" => "llvm.return",
        "gpu.launch" => "gpu.terminator",
        "scf.for" | "scf.if" | "scf.index_switch" | "scf.execute_region" => "scf.yield",
        "scf.parallel" => "scf.reduce",
        "scf.while" if region == 1 && op.operands.is_empty() => "scf.yield",
        "acc.parallel" | "acc.serial" | "acc.loop" => "acc.yield",
        "acc.kernels" | "acc.data" | "acc.host_data" => "acc.terminator",
        _ => return None,
    })
}

fn regions(op: &Op, def: &OpDef) -> Verdict {
    let is_single = ["single-block", "graph-regions", "symbol-table"].iter().any(|name| op.has_trait(name));
    for (index, &region) in op.regions.iter().enumerate() {
        let (blocks, declared) = (&op.module[region].blocks, def.regions.get(index).or(def.regions.last()).known()?);
        let may_be_empty = declared.min_blocks == 0 && !op.has_trait("symbol-table");
        need!(op, may_be_empty || !blocks.is_empty(), REGION: "needs a block in its `{}`", declared.name);
        if let Some(&second) = blocks.get(1)
            && (is_single || declared.max_blocks == 1)
        {
            fail!(op, REGION @ op.module[second].span, "holds one block in a region, not {}", blocks.len());
        }
        if let Some(&argument) = op.arguments(index).first()
            && op.has_trait("no-region-arguments")
        {
            fail!(op, REGION @ op.module[argument].span, "gives its region no arguments");
        }
    }
    Ok(())
}

fn position(op: &Op) -> Verdict {
    let ends_block = op.has_trait("terminator") || !op.successors.is_empty() && op.unread.is_none();
    if !ends_block {
        return Ok(());
    }
    let Some(&last) = op.block.and_then(|block| op.module[block].ops.last()) else {
        return Ok(());
    };
    if last == op.id {
        return Ok(());
    }
    let fault = fault!(op, TERMINATOR: "ends a block, so nothing may follow it");
    let fault = fault.related(op.module[last].name_span, "the block goes on to here");
    Err(fault.help("move it to the end, or start a new block after it with a label").into())
}

fn successors(op: &Op) -> Verdict {
    if op.successors.is_empty() || op.unread.is_some() {
        return Ok(());
    }
    let passed = if op.is_sound() { op.module.successor_operands(op) } else { Vec::new() };
    let home = op.block.and_then(|block| op.module[block].region);
    for (index, &block) in op.successors.iter().enumerate() {
        let (target, region) = (&op.module[block], op.module[block].region.known()?);
        need!(op, Some(region) == home, REGION: "branches to {}, which is in another region", label(op, block));
        if op.module[region].blocks.first() == Some(&block) {
            let fault = fault!(op, ENTRY_BLOCK: "branches to {}, the entry block of its region", label(op, block));
            let help = "start the region with a block that only branches to this one";
            return Err(fault.related(target.span, "the entry block").help(help).into());
        }
        if let Some(&passed) = passed.get(index) {
            let wanted = op.value_types(&target.arguments);
            if op.operand_types(passed) != wanted {
                op.passes(passed, &wanted, &format!("{} takes", label(op, block)), target.span)?;
            }
        }
    }
    let (weights, count) = (op.numbers("branch_weights"), op.successors.len());
    if !weights.is_empty() && matches!(op.kind(), "cf.cond_br" | "llvm.cond_br" | "llvm.switch" | "llvm.invoke") {
        need!(op, weights.len() == count, "needs a weight for each of its {} successors, not {}", count, weights);
        need!(op, weights.iter().any(|&weight| weight != 0), "needs a branch weight that is not 0");
    }
    Ok(())
}

fn label(op: &Op, block: BlockRef) -> String {
    let name = op.module[block].name.map(|name| op.module.text(name));
    name.map_or("the block".into(), |name| format!("`^{}`", warplens_base::diagnostic::shortened(&name)))
}

/// Reports each of the op's blocks that does not end as it must.
pub(super) fn check_endings(op: &Op, faults: &mut Vec<Diagnostic>) {
    for (index, &region) in op.regions.iter().enumerate() {
        let region = &op.module[region];
        if op.unread.is_some() || region.blocks.len() == 1 && (op.def.is_none() || op.has_trait("no-terminator")) {
            continue;
        }
        for &block in &region.blocks {
            faults.extend(ending(op, index, block, region.blocks.last() == Some(&block)));
        }
    }
}

fn ending(op: &Op, region: usize, block: BlockRef, is_last: bool) -> Option<Diagnostic> {
    let ops = &op.module[block].ops;
    let usual = if is_last { usual_terminator(op, region) } else { None };
    let last = ops.last().map(|&last| op.other(last));
    if let Some(last) = last.filter(|last| last.def.is_none() || last.has_trait("terminator")) {
        let wanted = match op.kind() {
            "scf.while" => ["scf.condition", "scf.yield"].get(region).copied(),
            _ => op.def.as_ref()?.implied_terminator,
        }?;
        // One that cannot stand here at all is reported for that.
        let parents = &last.def.as_ref()?.parents;
        let is_wrong = last.kind() != wanted && (parents.is_empty() || parents.contains(&op.kind()));
        return is_wrong.then(
            || fault!(op, TERMINATOR @ last.name_span, "needs `{}` to end this block, not `{}`", wanted, last.kind()),
        );
    }
    // One that comes too early is reported for that.
    if ops.iter().any(|&each| op.module[each].has_trait("terminator")) {
        return None;
    }
    let fault = match last {
        Some(last) => fault!(last, TERMINATOR: "is the last op of its block, but is not a terminator"),
        None => fault!(op, TERMINATOR @ op.module[block].span, "has an empty block, which needs a terminator"),
    };
    let Some(usual) = usual else { return Some(fault.help("end the block with a branch, a return or a yield")) };
    let end = op.module[*op.regions.get(region)?].span.end;
    // The text is not at hand, so the brace gets the indentation that the printer would give it.
    let depth = op.module.ancestors(op.id).filter(|&each| !op.module[each].name_span.range().is_empty()).count();
    let (before_brace, line) = (Span::empty_at(end.saturating_sub(1)), format!("  {usual}\n{}", "  ".repeat(depth)));
    Some(fault.fix(format!("End the block with `{usual}`"), before_brace, line))
}
