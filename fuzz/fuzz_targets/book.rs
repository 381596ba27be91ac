//! Books. Seed it with `fixtures/books`.
#![no_main]

use adli::Scan;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Only its name can tell the library that a text is a book.
    let path = std::env::temp_dir().join(format!("adli-fuzz-{}.book", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    // A text with no game is an error, and no fault.
    let _ = Scan::new([&path]).threads(1).fold(|| (), |(), game| drop(game.moves()), |(), ()| {});
    std::fs::remove_file(path).unwrap();
});
