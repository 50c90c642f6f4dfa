//! What the test programs in `tests/tests/` share.
