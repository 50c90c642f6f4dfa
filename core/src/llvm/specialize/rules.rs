//! The rules of specialization.

crate::diagnostic::rules! {
    NO_SUCH_FUNCTION: Error = "specialize/no-such-function";
    NO_SUCH_PARAMETER: Error = "specialize/no-such-parameter";
    GIVEN_TWICE: Error = "specialize/given-twice";
    BAD_VALUE: Error = "specialize/bad-value";
}
