//! Descriptive notation and old algebraic, after a start that leaves pieces of every kind free to move.
#![no_main]

libfuzzer_sys::fuzz_target!(|moves: &str| {
    let start = "1. P-K4 P-K4 2. P-Q4 P-Q4 3. Kt-KB3 Kt-QB3";
    adli_fuzz::exercise_tags(&[], "", &format!("{start} {moves}"));
});
