//! GIB files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise_after("[대회명 \"\"]\n".as_bytes(), bytes));
