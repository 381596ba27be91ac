//! Files that releases wrote, in `fixtures/stored`. They are never made again: every later release must open them.
//!
//! The first exports are opened in `convert.rs`, and saved statistics in `stats.rs`.

use std::fs;

use crate::support::{adli, fixture};

const GAMES: &str = "fixtures/stored/games.pgn";
const ORDERED: &str = "fixtures/stored/ordered.pgn";

fn csv(file: &str, options: &[&str]) -> String {
    adli(&[&["convert", "--quiet", "--to", "csv", file], options].concat()).ok()
}

#[test]
fn tables_keep_the_order_of_tags() {
    let original = fs::read_to_string(fixture("stored/ordered.pgn")).unwrap();
    for extension in ["csv", "parquet", "jsonl"] {
        assert_eq!(adli(&["convert", &format!("fixtures/stored/ordered-1.{extension}")]).ok(), original, "{extension}");
    }
}

#[test]
fn descriptive_moves_are_the_same_moves() {
    let moves = |file| csv(file, &["--where", "valid", "--table", "moves", "--columns", "event,uci,nags,comment"]);
    assert_eq!(moves("fixtures/stored/games-1-descriptive.pgn"), moves(GAMES));
}

#[test]
fn epd_gives_each_position_and_its_move() {
    let read = csv("fixtures/stored/games-1.epd", &["--limit", "4", "--columns", "final_fen,tag.sm"]);
    let played = csv(GAMES, &["--limit", "1", "--table", "moves", "--columns", "fen_before,san"]);
    assert_eq!(read.replace("final_fen,tag.sm", "fen_before,san"), played);
}

#[test]
fn an_edited_sheet_of_tags_applies() {
    let edited = csv(ORDERED, &["--apply-tags", "fixtures/stored/tags-1.csv", "--columns", "black,date,tag.Board"]);
    assert_eq!(edited, "black,date,tag.Board\n\"Birch, Bella\",2024.03.05,4\n");
}

#[test]
fn suggested_aliases_apply() {
    let options = ["--aliases", "fixtures/stored/aliases-1.csv", "--player", "Ash, Alice", "--columns", "side"];
    assert_eq!(csv("fixtures/archive/people.pgn", &options).lines().skip(1).count(), 5);
}

#[test]
fn rulesets_with_the_later_keys_play_and_look_the_same() {
    // The first two files have no keys for judging a history, which the built-in rulesets of their names have.
    let judging = ["claims", "repetition", "chasing", "move limit", "points", "counting"];
    for name in ["xiangqi", "makruk", "wildcastle", "shogi", "janggi", "shouse", "sittuyin", "cambodian", "shatranj"] {
        let file = &format!("fixtures/stored/ruleset-1-{name}.toml");
        let mut differences = adli(&["rules", "diff", name, file, "--format", "jsonl"]).objects();
        differences.retain(|row| {
            !(matches!(name, "xiangqi" | "makruk") && judging.iter().any(|topic| row["topic"] == *topic))
        });
        assert!(differences.is_empty(), "{name}: {differences:?}");
        let picture = |rules| adli(&["show", "--moves", "", "--format", "svg", "--rules", rules]).ok();
        assert_eq!(picture(file.as_str()), picture(name), "{name}");
    }
}

#[test]
fn a_table_has_the_same_hits_with_summaries_and_without() {
    let search = r#"reaches("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR") or white_pieces < 15"#;
    let hits = |file| adli(&["find", "-q", search, "--all", "--columns", "game,ply,fen", file]).ok();
    assert!(hits(GAMES).lines().count() > 1);
    for file in ["fixtures/stored/games-1.parquet", "fixtures/stored/games-1-summaries.parquet"] {
        assert_eq!(hits(file), hits(GAMES), "{file}");
    }
}

#[test]
fn shogi_records_have_the_same_moves() {
    let moves = |file| csv(file, &["--table", "moves", "--columns", "uci,fen,comment,white"]);
    for file in ["fixtures/stored/shogi-1.kif", "fixtures/stored/shogi-1.csa"] {
        assert_eq!(moves(file), moves("fixtures/stored/shogi.pgn"), "{file}");
    }
}

#[test]
fn a_table_keeps_rulings_and_forfeits() {
    let points = |file| csv(file, &["--columns", "white_points,black_points,forfeit"]);
    assert_eq!(points("fixtures/stored/rulings-1.csv"), points("fixtures/stats/rulings.pgn"));
}
