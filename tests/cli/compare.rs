//! `adli compare` over many games.

use insta::assert_snapshot;

use crate::support::{adli, piped};

const SHATRANJ: &str = "fixtures/games/shatranj.pgn";

#[test]
fn games_are_counted_by_their_results() {
    let summary =
        ["compare", SHATRANJ, "--under", "shatranj,shatranj-medina", "--under-endings", "indian-9c", "--summary"];
    let runs = ["text", "csv", "jsonl"].map(|format| adli(&[&summary[..], &["--format", format]].concat()).ok());
    assert_snapshot!(runs.concat() + &adli(&["compare", SHATRANJ, "--summary"]).ok());
}

#[test]
fn a_game_keeps_its_own_pieces_under_other_endings() {
    let games = "[Variant \"indian-9c\"]\n[FEN \"7k/8/7f/8/7E/8/8/K7 w\"]\n\n1. Exh6 1-0\n\n\
        [Variant \"antichess\"]\n\n1. e3 *\n\n[Variant \"bughouse\"]\n\n1. e4 *";
    assert_snapshot!(piped(&["compare", "--under", "shatranj", "--under-endings", "shatranj"], games).transcript());
}

#[test]
fn a_quiet_run_tells_of_a_reversed_result() {
    let stalemate = "[FEN \"7k/5K2/7p/7P/8/8/8/6R1 w\"]\n\n1. Rg7 1-0";
    let both = piped(&["compare", "-q", "--under", "shatranj", "--under", "indian-9c"], stalemate).ok();
    assert!(both.ends_with("  1  1-0 as recorded; 1-0 under shatranj; 0-1 under indian-9c\n"), "{both}");
    let one = piped(&["compare", "-q", "--under", "indian-9c"], stalemate).ok();
    assert!(one.ends_with("  1  1-0 as recorded; 0-1 under indian-9c\n"), "{one}");
    assert!(!piped(&["compare", "-q", "--under", "shatranj"], stalemate).ok().contains("change"));
}
