//! KIF and KI2 files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise_after("手合割：平手\n".as_bytes(), bytes));
