//! The rules of Machine IR itself. Those that it shares with LLVM IR have the same codes.

pub(crate) use warplens_llvm::rules::{PARTIAL_DUMP, REDEFINED_NAME, UNDEFINED_NAME, UNEXPECTED_TOKEN};

warplens_base::rules! {
    TOKEN_DEFINITION: Error = "mir/token-definition";
    SEVERAL_TOKENS: Error = "mir/several-tokens";
    NOT_CONVERGENT: Error = "mir/not-convergent";
    BAD_MACHINE_CODE: Error = "mir/bad-machine-code";
    ONLY_TOKENS: Note = "unchecked/machine-ir";
    UNCHECKED_TOKENS: Warning = "unchecked/machine-tokens";
    NOT_LOWERED: Note = "lower/machine-ir";
}
