//! Intrinsics and libdevice functions whose result depends only on their scalar arguments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// Of 1 to 64 bits.
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
}

/// Values are their bits, zero-extended.
#[derive(Clone, Copy, Debug)]
pub enum Pure {}

impl Pure {
    /// `name` is without its sigil. For an overload on vectors, pass the element types and apply it to each element.
    pub fn find(_name: &str, _result: Scalar, _parameters: &[Scalar]) -> Option<Self> {
        None
    }

    /// Arguments that the function lacks are ignored.
    pub fn apply(self, _arguments: [u64; 4]) -> u64 {
        match self {}
    }
}
