//! Betza notation, as the knight's moves.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| adli_fuzz::exercise_tags(
    &["VariantMen"],
    &format!("N:{text}"),
    "Nf3 Nc6 Ne8"
));
