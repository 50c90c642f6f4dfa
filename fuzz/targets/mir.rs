#![no_main]

mod words;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| warplens_tests::properties::mir(bytes));
