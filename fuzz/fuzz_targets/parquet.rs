//! Parquet files. Seed it with `fixtures/parquet`.
#![no_main]

libfuzzer_sys::fuzz_target!(
    // The reader catches the Parquet crate's panics, which the fuzzer's hook would turn into aborts.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| adli_fuzz::exercise_after(b"PAR1", bytes)
);
