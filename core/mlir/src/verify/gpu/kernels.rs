//! Kernels and their launches.

use super::super::context::{Counted, Known, Op, Stop, Verdict};
use super::super::symbols::signature;
use super::address_space;
use crate::ir::{Attr, AttrId, Type};

pub(super) fn function(op: &Op) -> Verdict {
    let (inputs, results) = signature(op)?;
    need!(op, !is_kernel(op) || results.is_empty(), "is a kernel, so it cannot return {}", results);
    attributions(op, inputs.len())
}

fn is_kernel(function: &Op) -> bool {
    function.attr("gpu.kernel") == Some(AttrId::UNIT)
}

/// The buffers that follow the first arguments of the body: those of the workgroup, then the private ones.
fn attributions(op: &Op, first: usize) -> Verdict {
    let shared = usize::try_from(op.integer("workgroup_attributions").unwrap_or(0)).ok().known()?;
    let (arguments, wanted) = (op.arguments(0), first.saturating_add(shared));
    need!(op, arguments.len() >= wanted, REGION: "needs its body to have {}, not {}", Counted(wanted, "argument"),
        arguments.len());
    for (index, &buffer) in arguments.iter().enumerate().skip(first) {
        let (ty, span) = (op.module[buffer].ty, op.module[buffer].span);
        let is_memref = matches!(op.types[ty], Type::MemRef { shape: Some(_), .. }) || op.types.is_opaque(ty);
        need!(op, is_memref, TYPE_MISMATCH @ span, "needs {} to be a ranked memref, not {}", buffer, ty);
        let wanted = if index < wanted { "workgroup" } else { "private" };
        let found = address_space(op, ty).unwrap_or(wanted);
        need!(op, found == wanted, TYPE_MISMATCH @ span, "needs {} to be in `{}` memory, not `{}`", buffer, wanted,
            found);
    }
    Ok(())
}

fn cluster_sizes(op: &Op) -> usize {
    ["clusterSizeX", "clusterSizeY", "clusterSizeZ"].into_iter().filter(|size| op.given(size)).count()
}

pub(super) fn launch(op: &Op) -> Verdict {
    let clusters = cluster_sizes(op);
    need!(op, clusters.is_multiple_of(3), "needs all three sizes of a cluster, or none");
    op.module.entry(op, 0).known()?;
    // Ids and sizes, in three dimensions, of blocks, threads and perhaps clusters.
    attributions(op, 12 + 2 * clusters)?;
    for end in op.body(0).iter().filter(|end| end.has_trait("terminator") && end.successors.is_empty()) {
        need!(end, end.kind() == "gpu.terminator",
            TERMINATOR: "cannot end the body of a `gpu.launch`: use `gpu.terminator`");
    }
    Ok(())
}

pub(super) fn launch_function(op: &Op) -> Verdict {
    let module = op.enclosing("builtin.module").known()?;
    module.require_shown()?;
    if module.attr("gpu.container_module") != Some(AttrId::UNIT) {
        let fault = fault!(op, "needs the module round it to have the attribute `gpu.container_module`");
        return Err(fault.help("write `module attributes {gpu.container_module} { … }`").into());
    }
    if cluster_sizes(op) == 3 {
        for size in ["clusterSizeY", "clusterSizeZ"] {
            op.same(op.at(size), "each size of the cluster", op.ty(size), op.ty("clusterSizeX"))?;
        }
    }
    // MLIR looks for the kernel only of a launch that stands directly in a function of the module.
    if op.module.ancestors(op.id).nth(1) != Some(module.id) {
        return Err(Stop(None));
    }
    let reference = op.attr("kernel").known()?;
    let Attr::SymbolRef(path) = &op.module[reference] else { return Ok(()) };
    let name = *path.first().known()?;
    let Some(container) = op.context.symbols.member(module.id, name).map(|id| op.other(id)) else {
        fail!(op, SYMBOL: "refers to {}, which is not defined", name);
    };
    match container.kind() {
        "gpu.module" => {}
        "gpu.binary" | "" => return Ok(()),
        kind => fail!(op, SYMBOL: "needs {} to be a `gpu.module` or `gpu.binary`, not a `{}`", name, kind),
    }
    let kernel = op.symbol("kernel", &[])?;
    need!(op, kernel.has_trait("function"), SYMBOL: "needs {} to be a function, not a `{}`", reference, kernel.kind());
    if !is_kernel(&kernel) {
        let fault = fault!(op, SYMBOL: "launches {}, which is not a kernel", reference);
        let help = "write `kernel` after a `gpu.func`'s signature, or give another function the attribute `gpu.kernel`";
        return Err(fault.related(kernel.name_span, "defined here").help(help).into());
    }
    // The arguments of any other function may be lowered already.
    if kernel.kind() != "gpu.func" {
        return Err(Stop(None));
    }
    op.passes(op.group("kernelOperands"), signature(&kernel)?.0, "the kernel takes", kernel.name_span)
}
