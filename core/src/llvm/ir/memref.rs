//! Parameters that were one memref in MLIR. People give that one value, so positions count it once.

use super::Function;
use alloc::string::String;
use alloc::vec::Vec;

/// Its parameters are the allocated and the aligned pointer, the offset, the sizes and the strides. A number that its
/// type leaves open is absent here.
#[derive(Clone, Debug)]
pub struct Memref {
    /// The position of its first parameter.
    pub first: usize,
    /// Without its `%`.
    pub name: String,
    pub type_name: String,
    /// As a list spells it. Absent if no list can hold its elements.
    pub element: Option<String>,
    /// How many members of a list one element takes, which is more than 1 for a vector.
    pub lanes: u64,
    pub offset: Option<i64>,
    pub sizes: Vec<Option<i64>>,
    pub strides: Vec<Option<i64>>,
}

impl Memref {
    pub fn parameter_count(&self) -> usize {
        3 + 2 * self.sizes.len()
    }
}

impl Function {
    /// The parameters as the source has them. Each comes with its position here, which for a memref is that of the
    /// pointer that is indexed.
    pub fn written_parameters(&self) -> Vec<(usize, Option<&Memref>)> {
        let (mut all, mut memrefs, mut position) = (Vec::new(), self.memrefs.iter().peekable(), 0);
        while position < self.parameters.len() {
            let memref =
                memrefs.next_if(|it| it.first == position && position + it.parameter_count() <= self.parameters.len());
            all.push((position + usize::from(memref.is_some()), memref));
            position += memref.map_or(1, Memref::parameter_count);
        }
        all
    }
}
