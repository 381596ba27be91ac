//! Games tables as text.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| adli_fuzz::exercise_after(b"white,black,result,tags,movetext\n", bytes));
