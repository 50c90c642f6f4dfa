//! How much of each resource a module's kernels take, and holding that to a chip.

use super::bounds::Bounds;
use super::dead_code::{DeadCode, Guarded};
use super::variables::{Layout, Variables};
use super::{Route, compiled, other_target};
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::{Diagnostic, Span};
use warplens_gpu::target::limits::{Resource, Use};
use warplens_gpu::target::{Checker, Matrix, Operations, PtxVersion, Support, Target, rules};
use warplens_llvm::ir::{Annotations, Attr, AttrValue, Function, Module, Size, Sizes};

/// For a language that holds its own operations to the chip. Gives the PTX version that the module was held to.
pub fn check_resources(module: &Module, route: Route, target: Target, diagnostics: &mut Vec<Diagnostic>) -> PtxVersion {
    let mut checker = Checker::new(target, diagnostics);
    hold(module, route, &DeadCode::on(module, route, target.chip), &mut checker);
    checker.finish()
}

pub(super) fn hold(module: &Module, route: Route, dead: &DeadCode, checker: &mut Checker) {
    let kernels = kernels(module, route);
    for (_, bounds) in &kernels {
        bounds.require(checker, route);
        bounds.warning().into_iter().for_each(|warning| checker.report(warning));
    }
    let Count { uses, first_uncounted } = count(module, &kernels, route, dead);
    uses.iter().for_each(|used| checker.hold(used));
    if let Some(span) = first_uncounted {
        let message = "shared memory is not counted from this kernel on, since there are too many calls to follow";
        checker.report(Diagnostic::new(&rules::UNCHECKED, span, message));
    }
}

/// Adds to the matrix what some chip has no room for. Gives all uses, each with the chips that it holds for.
pub fn list_resources(module: &Module, route: Route, matrix: &mut Matrix) -> Vec<(Use, Support)> {
    if other_target(module).is_some() {
        return Vec::new();
    }
    let (kernels, mut all, mut index_of) = (kernels(module, route), Vec::<(Use, Support)>::new(), HashMap::new());
    for dead in DeadCode::on_each_chip(module, route) {
        let Count { uses, first_uncounted } = count(module, &kernels, route, &dead);
        if let Some(span) = first_uncounted {
            matrix.require(span, "static shared memory", None);
        }
        for used in uses {
            let index = *index_of.entry((used.resource, used.span, used.amount)).or_insert(all.len());
            match all.get_mut(index) {
                Some((_, chips)) => *chips = chips.union(&dead.chips),
                None => all.push((used, dead.chips)),
            }
        }
    }
    kernels.iter().for_each(|(_, bounds)| bounds.require(matrix, route));
    all.iter().for_each(|(used, chips)| used.list(&mut Guarded::new(matrix, chips)));
    all
}

fn kernels(module: &Module, route: Route) -> Vec<(&Function, Bounds)> {
    let (kernels, annotations) = (module.kernels(), Annotations::new(module));
    compiled(module, route)
        .filter(|it| kernels.contains(&it.global))
        .map(|it| (it, Bounds::of(module, &annotations, it)))
        .collect()
}

struct Count {
    uses: Vec<Use>,
    /// The name of the kernel from which on shared memory is missing.
    first_uncounted: Option<Span>,
}

fn count(module: &Module, kernels: &[(&Function, Bounds)], route: Route, dead: &DeadCode) -> Count {
    let sizes = Sizes::new(module);
    let mut variables = Variables::new(module, &sizes, dead, route);
    let (mut uses, mut first_uncounted) = (Vec::new(), None);
    let Layout { bytes, parts } = variables.constant();
    if let Some(&(span, _)) = parts.iter().rev().max_by_key(|(_, bytes)| bytes) {
        uses.push(Use { resource: Resource::Constant, amount: bytes, kernel: None, span, parts });
    }
    for (kernel, bounds) in kernels {
        let span = module.globals[kernel.global].name_span;
        let mut add = |resource, amount, parts| {
            if amount > 0 {
                uses.push(Use { resource, amount, kernel: Some(module.function_name(kernel).into()), span, parts });
            }
        };
        match variables.shared(kernel) {
            Some(shared) => add(Resource::Shared, shared.bytes, shared.parts),
            None => first_uncounted = first_uncounted.or(Some(span)),
        }
        let parameters = parameters(module, &sizes, kernel, route);
        add(Resource::Parameters, parameters.bytes, parameters.parts);
        for (resource, amount) in bounds.amounts() {
            add(resource, amount, Vec::new());
        }
    }
    Count { uses, first_uncounted }
}

fn parameters(module: &Module, sizes: &Sizes, kernel: &Function, route: Route) -> Layout {
    let mut layout = Layout::default();
    for parameter in &kernel.parameters {
        let attribute = |wanted| module.attribute(parameter.attrs, wanted);
        let (ty, stated) = match (attribute(Attr::ByVal), attribute(Attr::Align)) {
            (Some(AttrValue::Type(pointee)), Some(AttrValue::Number(align))) => (pointee, Some(align)),
            (Some(AttrValue::Type(pointee)), _) => (pointee, None),
            _ => (parameter.ty, None),
        };
        let Some(size) = sizes.of(ty) else { continue };
        let natural = size.align.min(Size::WIDEST_PARAMETER_ALIGN);
        // PTX gives only bytes, so its parameter has no type to be aligned for.
        let align = stated.map_or(natural, |stated| if route == Route::Written { stated } else { stated.max(natural) });
        layout.add(parameter.span, size.stride(), align);
    }
    layout
}
