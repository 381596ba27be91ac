//! CSA files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise_after(b"'CSA\n", bytes));
