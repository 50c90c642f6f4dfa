//! The rules of MLIR itself. Where LLVM IR has the same kind of fault, the code is the same.

pub(crate) use warplens_llvm::rules::{
    ALIGNMENT, ATTRIBUTE, CALL, CAST, DATA_LAYOUT, DOMINANCE, ENTRY_BLOCK, EXCEPTION_HANDLING, GLOBAL, INDEX,
    INVALID_CONSTANT, INVALID_TYPE, MEMORY_ACCESS, OPERAND, PARTIAL_DUMP, REDEFINED_NAME, TERMINATOR, TYPE_MISMATCH,
    UNDEFINED_NAME, UNEXPECTED_TOKEN,
};

warplens_base::rules! {
    UNKNOWN_OP: Error = "syntax/unknown-op";
    ISOLATION: Error = "ir/isolation";
    SYMBOL: Error = "ir/symbol";
    REGION: Error = "ir/region";
    OP_RULE: Error = "ir/op-rule";
    INVALID_CLAUSE: Error = "acc/invalid-clause";
    INVALID_ACCESS_TYPE: Error = "memory/invalid-type";
    INVALID_ATOMIC: Error = "memory/invalid-atomic";
    FAILED_PASS: Error = "pass/failed";
    FOREIGN_OP: Warning = "unchecked/op";
    FOREIGN_NAME: Warning = "unchecked/type-or-attribute";
}
