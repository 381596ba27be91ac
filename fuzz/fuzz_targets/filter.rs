//! The language of filters and searches. An expression that parses is also applied.
#![no_main]

const GAMES: &str = "[Date \"1851.06.??\"]\n[WhiteElo \"2600\"]\n\n1. f3 {[%eval -0.6]} e5 2. g4 (2. e4) Qh4# 0-1\n\n\
    [Variant \"xiangqi\"]\n\n1. C2=5 C8=5 2. C5+4 *\n\n[Variant \"crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let filter = text.parse::<adli::Filter>().map_err(|error| error.to_string());
    let Ok(search) = text.parse::<adli::Search>().map_err(|error| error.to_string()) else { return };
    let any = format!("any({text}\n)").parse::<adli::Filter>();
    let mut reader = adli::Reader::new(GAMES.as_bytes());
    while let Some(game) = reader.next_game().unwrap() {
        let has_hit = search.all(&game).count() > 0;
        assert!(any.iter().all(|any| any.matches(&game) == has_hit));
        filter.iter().for_each(|filter| _ = filter.matches(&game));
    }
});
