//! EPD, and lists of FENs.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise_after(b"4k3/8/8/8/8/8/8/R3K3 ", bytes));
