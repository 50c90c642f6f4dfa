crate::diagnostic::rules! {
    UNSUPPORTED: Error = "ptx/unsupported";
}
