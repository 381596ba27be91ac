//! Fairy-Stockfish's INI files.
#![no_main]

use std::{env, fs, process};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = env::temp_dir().join(format!("adli-fuzz-{}.ini", process::id()));
    fs::write(&path, format!("[fuzzed{text}")).unwrap();
    if let Ok(ruleset) = adli::Rulesets::new().load(&path) {
        adli_fuzz::exercise(adli::Reader::new(&b"1. e3 e6 2. Ke2 O-O *"[..]).rules(ruleset));
    }
});
