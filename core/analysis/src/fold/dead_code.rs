//! Removes what nothing needs.

use super::Folder;
use alloc::vec::Vec;
use cranelift_entity::SecondaryMap;
use warplens_llvm::ir::*;

impl Folder<'_> {
    pub(super) fn remove_dead_code(&mut self, body: &mut Body) -> bool {
        let mut is_needed: SecondaryMap<InstId, bool> = SecondaryMap::new();
        let mut pending: Vec<InstId> =
            body.walk().filter(|(.., inst)| !self.module.is_removable(inst)).map(|(_, id, _)| id).collect();
        while let Some(id) = pending.pop() {
            if is_needed[id] {
                continue;
            }
            is_needed[id] = true;
            for operand in &body.instructions[id].operands {
                if let Value::Inst(used) = operand.value {
                    pending.push(used);
                }
            }
        }
        // Debug info keeps nothing alive. For what is gone it says `poison`, which a debugger shows as optimized out.
        for operand in body.local_metadata.values_mut().flat_map(|metadata| &mut metadata.values) {
            if matches!(operand.value, Value::Inst(id) if !is_needed[id]) {
                operand.value = Value::Const(self.module.constant(operand.ty, ConstantKind::Poison));
            }
        }
        body.retain(|id, _| is_needed[id])
    }
}
