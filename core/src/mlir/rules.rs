//! The rules of MLIR itself. Where LLVM IR has the same kind of fault, the code is the same.

pub use crate::llvm::rules::{
    ATTRIBUTE, CALL, CAST, DOMINANCE, ENTRY_BLOCK, INDEX, INVALID_CONSTANT, INVALID_TYPE, OPERAND, REDEFINED_NAME,
    TERMINATOR, TYPE_MISMATCH, UNDEFINED_NAME, UNEXPECTED_TOKEN,
};

crate::diagnostic::rules! {
    UNKNOWN_OP: Error = "syntax/unknown-op";
    ISOLATION: Error = "ir/isolation";
    SYMBOL: Error = "ir/symbol";
    REGION: Error = "ir/region";
    OP_RULE: Error = "ir/op-rule";
    FOREIGN_OP: Warning = "unchecked/op";
    FOREIGN_NAME: Warning = "unchecked/type-or-attribute";
}
