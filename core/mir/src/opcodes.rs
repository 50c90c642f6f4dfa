//! What LLVM says of an opcode. The table has all generic ones, and those of AMDGPU and NVPTX that are convergent,
//! branch, or end a path.

use warplens_base::sorted_table;

const TABLE: &str = include_str!("opcodes.generated.txt");

/// All is false for one that the table lacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Opcode {
    /// Every target has it.
    pub is_generic: bool,
    /// It is AMDGPU's or NVPTX's own.
    pub is_of_gpu: bool,
    pub is_convergent: bool,
    pub is_branch: bool,
    /// Control never goes on to what follows it. LLVM calls that a barrier.
    pub ends_path: bool,
}

impl Opcode {
    pub(crate) fn named(name: &str) -> Self {
        let Some(row) = sorted_table::find(TABLE, name) else { return Self::default() };
        let has = |word| row.split(' ').any(|it| it == word);
        Self {
            is_generic: has("generic"),
            is_of_gpu: !has("generic"),
            is_convergent: has("convergent"),
            is_branch: has("branch"),
            ends_path: has("barrier"),
        }
    }
}
