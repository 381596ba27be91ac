//! What the fuzz targets share. They reach each parser as a user does, through the library.

use adli::{Code, Exporter, Format, Reader};

/// Reads everything, writes it as JSON and PGN, and checks that a valid game's PGN has the same moves.
pub fn exercise(mut reader: Reader<'_>) {
    while let Ok(Some(game)) = reader.next_game() {
        if game.diagnostics().iter().any(|fault| matches!(fault.code, Code::BadRecord | Code::GameTooLong)) {
            continue;
        }
        let [_, _, pgn] = [Format::Jsonl, Format::Csv, Format::Pgn].map(|format| {
            let mut exporter = Exporter::new(format, Vec::new()).unwrap();
            exporter.write(&game).unwrap();
            String::from_utf8(exporter.finish().unwrap()).unwrap()
        });
        if game.is_valid() && game.ruleset().is_some_and(|ruleset| ruleset.name() != "fuzzed") {
            let mut again = Reader::new(pgn.as_bytes());
            let again = again.next_game().unwrap().unwrap();
            assert_eq!((again.is_valid(), again.moves()), (true, game.moves()), "{pgn}");
        }
    }
}

/// One game, with the text as the value of each tag in turn taking one of its lines.
pub fn exercise_tags(names: &[&str], text: &str, moves: &str) {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    let tags: String =
        names.iter().zip(escaped.lines()).map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    exercise(Reader::new(format!("[Event \"?\"]\n{tags}\n{moves} *").as_bytes()));
}

/// A file that starts as those of one format do, whether or not the bytes have that start.
pub fn exercise_after(start: &[u8], bytes: &[u8]) {
    exercise(Reader::new(&[start, bytes.strip_prefix(start).unwrap_or(bytes)].concat()[..]));
}
