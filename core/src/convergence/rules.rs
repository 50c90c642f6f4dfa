crate::diagnostic::rules! {}
