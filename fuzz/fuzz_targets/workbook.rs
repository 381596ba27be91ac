//! Workbooks. Seed it with `fixtures/foreign`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise(adli::Reader::new(bytes)));
