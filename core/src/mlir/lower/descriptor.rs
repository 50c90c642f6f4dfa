//! The struct that stands for a ranked memref, as MLIR lays it out.

use super::rewriter::Rewriter;
use super::types::Layout;
use crate::mlir::ir::{DYNAMIC, TypeId, ValueId};
use alloc::format;
use alloc::string::String;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy)]
pub(super) enum Field {
    /// What is freed.
    Allocated,
    /// What is indexed.
    Aligned,
    /// In elements, as the strides are.
    Offset,
    Size(usize),
    Stride(usize),
}

impl Field {
    pub fn position(self) -> SmallVec<[i64; 2]> {
        match self {
            Self::Allocated => smallvec![0],
            Self::Aligned => smallvec![1],
            Self::Offset => smallvec![2],
            Self::Size(dimension) => smallvec![3, dimension as i64],
            Self::Stride(dimension) => smallvec![4, dimension as i64],
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Allocated => "allocated".into(),
            Self::Aligned => "aligned".into(),
            Self::Offset => "offset".into(),
            Self::Size(dimension) => format!("size{dimension}"),
            Self::Stride(dimension) => format!("stride{dimension}"),
        }
    }
}

impl Layout {
    /// In the order in which they are passed to a function.
    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        let dimensions = 0..self.sizes.len();
        let lists = dimensions.clone().map(Field::Size).chain(dimensions.map(Field::Stride));
        [Field::Allocated, Field::Aligned, Field::Offset].into_iter().chain(lists)
    }

    pub fn type_of(&self, field: Field) -> TypeId {
        if matches!(field, Field::Allocated | Field::Aligned) { self.pointer } else { TypeId::I64 }
    }

    /// The value of a field, if the type says it.
    pub fn known(&self, field: Field) -> Option<i64> {
        let value = match field {
            Field::Allocated | Field::Aligned => return None,
            Field::Offset => self.offset,
            Field::Size(dimension) => *self.sizes.get(dimension)?,
            Field::Stride(dimension) => *self.strides.get(dimension)?,
        };
        (value != DYNAMIC).then_some(value)
    }
}

impl Rewriter {
    pub fn field(&mut self, layout: &Layout, descriptor: ValueId, field: Field) -> ValueId {
        let value = match layout.known(field) {
            Some(known) => self.constant(known, TypeId::I64),
            None => self.extract(descriptor, &field.position(), layout.type_of(field)),
        };
        self.name_after(value, descriptor, &field.name())
    }

    /// From a value for each of [`Layout::fields`].
    pub fn descriptor(&mut self, layout: &Layout, fields: &[ValueId]) -> ValueId {
        let empty = self.poison(layout.descriptor);
        layout.fields().zip(fields).fold(empty, |so_far, (field, &value)| self.insert(so_far, value, &field.position()))
    }

    /// The address of the element at these indices. With none, of the first.
    pub fn address(&mut self, layout: &Layout, descriptor: ValueId, indices: &[ValueId]) -> ValueId {
        let aligned = self.field(layout, descriptor, Field::Aligned);
        let mut sum = (layout.offset != 0).then(|| self.field(layout, descriptor, Field::Offset));
        for (dimension, &index) in indices.iter().enumerate() {
            let mut term = index;
            if layout.known(Field::Stride(dimension)) != Some(1) {
                let stride = self.field(layout, descriptor, Field::Stride(dimension));
                term = self.binary("llvm.mul", index, stride);
            }
            sum = Some(sum.map_or(term, |sum| self.binary("llvm.add", sum, term)));
        }
        sum.map_or(aligned, |sum| self.advance(aligned, layout.element, &[sum]))
    }
}
