//! What each op asks of the chip: by MLIR's declaration, and by what it becomes.

use super::lowering::{Lowering, View};
use super::math::Liveness;
use super::requirement::Requirement;
use super::{gpu_ops, llvm_ops, nvvm_ops};
use crate::ir::{Module, OpId};
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;
use warplens_base::diagnostic::Span;
use warplens_gpu::target::{Operations, Support};

pub(crate) struct Need {
    pub span: Span,
    pub name: String,
    pub declared: Option<Requirement>,
    pub lowering: Option<Lowering>,
    /// Absent if it could not be measured.
    measured: Option<Support>,
    /// Why no chip has it.
    refusal: Option<String>,
}

impl Need {
    /// Gives it to `operations` as llc and ptxas would judge it.
    pub(crate) fn replay(&self, operations: &mut dyn Operations) {
        match &self.refusal {
            Some(reason) => operations.refuse(self.span, &self.name, reason),
            None => operations.require(self.span, &self.name, self.measured.as_ref()),
        }
    }

    /// Where it passes both MLIR and the tools after it, as far as is known.
    pub(crate) fn support(&self) -> Option<Support> {
        let known = [self.declared.map(Requirement::support), self.measured];
        known.into_iter().flatten().filter(|each| *each != Support::NOWHERE).reduce(|all, one| all.intersect(&one))
    }
}

/// Those of the ops that some chip or PTX version may lack.
#[derive(Default)]
pub(crate) struct Needs(pub Vec<Need>);

impl Operations for Needs {
    fn require(&mut self, span: Span, name: &str, support: Option<&Support>) {
        if support != Some(&Support::everywhere()) {
            let measured = support.copied();
            self.0.push(Need { span, name: name.into(), declared: None, lowering: None, measured, refusal: None });
        }
    }

    fn refuse(&mut self, span: Span, name: &str, reason: &str) {
        let refusal = Some(reason.into());
        self.0.push(Need { span, name: name.into(), declared: None, lowering: None, measured: None, refusal });
    }
}

impl Needs {
    pub(crate) fn of(module: &Module, text: &str, ops: &[OpId]) -> Self {
        let (mut needs, mut measurements) = (Self::default(), HashMap::new());
        let mut liveness = Liveness::default();
        for &id in ops {
            let view = View { module, op: &module[id] };
            let name = module.text(view.op.name);
            let lowering = match name.split_once('.') {
                _ if llvm_ops::require(&mut needs, view, text, &mut liveness) => continue,
                Some(("nvvm" | "nvgpu", _)) if view.op.def.is_none() => None,
                Some(("nvvm", name)) => nvvm_ops::lowering(view, name),
                Some(("nvgpu", name)) => gpu_ops::of_nvgpu(view, name),
                Some(("gpu", name)) if view.op.def.is_some() => gpu_ops::of_gpu(view, name),
                _ => continue,
            };
            let measure =
                |lowering: &Lowering| *measurements.entry(lowering.clone()).or_insert_with(|| lowering.support());
            let (declared, measured) = (Requirement::of(&name), lowering.as_ref().and_then(measure));
            if declared.is_some() || measured != Some(Support::everywhere()) {
                needs.0.push(Need {
                    span: view.op.name_span,
                    name: name.into(),
                    declared,
                    lowering,
                    measured,
                    refusal: None,
                });
            }
        }
        needs
    }

    /// For the matrix, which shows the declared requirements too.
    pub(crate) fn list(&self, operations: &mut dyn Operations) {
        for need in &self.0 {
            match need.declared.and_then(|_| need.support()) {
                Some(support) => operations.require(need.span, &need.name, Some(&support)),
                None => need.replay(operations),
            }
        }
    }

    /// Where all that could be judged build together.
    pub(crate) fn support(&self) -> Support {
        self.0.iter().filter_map(Need::support).fold(Support::everywhere(), |all, one| all.intersect(&one))
    }
}
