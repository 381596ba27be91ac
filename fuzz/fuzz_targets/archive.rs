//! Zip archives and each kind of compression. The first byte picks one, unless the input has a signature.
#![no_main]

const SIGNATURES: [&[u8]; 5] = [b"PK\x03\x04", b"\x1F\x8B", b"\x28\xB5\x2F\xFD", b"BZh9", b"\xFD7zXZ\0"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let own = SIGNATURES.into_iter().find(|signature| bytes.starts_with(signature));
    let picked = SIGNATURES[usize::from(bytes.first().copied().unwrap_or(0)) % SIGNATURES.len()];
    adli_fuzz::exercise_after(own.unwrap_or(picked), bytes);
});
