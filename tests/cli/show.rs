//! `adli show`.

use std::{fs, path::Path};

use insta::assert_snapshot;

use crate::support::{ROOT, Scratch, adli, piped};

const HISTORIC: &str = "fixtures/historic.pgn";

fn transcripts(runs: &[&[&str]]) -> String {
    let transcript = |options: &&[&str]| {
        format!("$ adli show {}\n{}\n", options.join(" "), adli(&[&["show"], *options].concat()).transcript())
    };
    runs.iter().map(transcript).collect()
}

#[test]
fn positions_of_a_file() {
    assert_snapshot!(transcripts(&[
        &[HISTORIC],
        &[HISTORIC, "--ply", "0", "--flip"],
        &[HISTORIC, "--game", "2", "--ply", "1"],
        &[HISTORIC, "--where", "plies == 15", "--no-caption"],
    ]));
}

#[test]
fn typed_positions() {
    assert_snapshot!(transcripts(&[
        &["--fen", "4k3/8/8/8/8/8/8/4K2R w K - 0 30", "--moves", "O-O"],
        &["--rules", "crazyhouse", "--moves", "1. e4 d5 2. exd5 Qxd5 3. P@e4"],
        &["--rules", "xiangqi", "--moves", "h3e3"],
        &["--moves", "e4 --"],
    ]));
}

#[test]
fn a_faulty_game_shows_its_fault_and_its_last_legal_position() {
    assert_snapshot!(transcripts(&[
        &["--moves", "1. e4 e5 2. Ke3 d5"],
        &["--moves", "1. e4 e5 2. Ke3 d5", "--ply", "3"]
    ]));
}

#[test]
fn what_is_not_there_is_refused() {
    assert_snapshot!(transcripts(&[
        &["--moves", "e4", "--ply", "2"],
        &["fixtures/arrange/season.pgn", "--game", "7"],
        &[HISTORIC, "--where", "plies > 1000"],
        &["-"],
        &["--fen", "8/8"],
        &[HISTORIC, "-o", "board.png"],
    ]));
}

#[test]
fn reading_stops_at_the_game() {
    let games = "1. e4 *\n\n".repeat(400_000) + "[Event \"x\"]\n\n1. d4 *\n\n%\nstray words\n";
    let run = piped(&["show", "--game", "2"], games);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert!(run.stdout.contains("After 1. e4"), "{}", run.stdout);
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    for (name, options) in [("dilaram", &[HISTORIC][..]), ("xiangqi", &["--rules", "xiangqi", "--moves", "h3e3"])] {
        let path = format!("docs/images/{name}.svg");
        let saved = fs::read_to_string(Path::new(ROOT).join(&path)).unwrap();
        let drawn = adli(&[&["show", "--format", "svg"], options].concat()).ok();
        assert!(drawn.lines().eq(saved.lines()), "run `adli show {} -o {path}`", options.join(" "));
    }
}

#[test]
fn no_built_in_piece_is_a_lettered_disc() {
    for ruleset in adli(&["rules", "list", "--format", "jsonl"]).objects() {
        let name = ruleset["name"].as_str().unwrap();
        let picture = adli(&["show", "--rules", name, "--moves", "", "--format", "svg"]).ok();
        let is_lettered =
            |piece: &&str| piece.contains("<title>") && piece.contains(r#"<text x="50""#) && piece.is_ascii();
        assert_eq!(picture.lines().find(is_lettered), None, "{name}");
    }
}

#[test]
fn a_smaller_board_inherits_what_has_room_on_it() {
    let rules = r#"
        extends = "xiangqi"
        without = ["adviser", "elephant", "horse", "chariot", "cannon", "soldier"]
        start = ["k4/5/5/5/5/5/2K2 w - - 0 1"]
        pieces.general = { confined-to = "a1-c3", characters = ["<", "&"] }
    "#;
    let scratch = Scratch::new();
    let run = scratch.write("small.toml", rules).adli(&["show", "--rules=small.toml", "--moves=", "--format=svg"]);
    assert_snapshot!(run.ok());
}

#[test]
fn a_terminal_with_colours_shows_the_river_and_the_characters() {
    let board = adli(&["show", "--rules", "xiangqi", "--moves", "", "--color", "always"]).ok();
    let lines: Vec<_> = board.lines().collect();
    assert!(lines[0].contains('將') && lines[5].contains("~~~") && lines[10].contains('帥'), "{board}");
}

#[test]
fn names_stay_text_and_strange_pieces_are_discs() {
    let scratch = Scratch::new();
    let rules = r#"
        name = "a<b>&\"c"
        extends = "chess"
        start = ["k15/16/16/16/16/16/16/KZ14 w - - 0 1"]
        [pieces]
        "<script>" = { letter = "Z", moves = "Z" }
    "#;
    scratch.write("wide.toml", rules).adli(&["show", "--rules", "wide.toml", "--moves", "", "-o", "wide.svg"]).ok();
    assert_snapshot!(String::from_utf8(scratch.read("wide.svg")).unwrap());
}

#[test]
fn the_picture_never_replaces_its_game() {
    let scratch = Scratch::new();
    assert_eq!(scratch.write("game.txt", "1. e4 *").adli(&["show", "game.txt", "-o", "game.txt"]).code, 2);
    assert_eq!(scratch.read("game.txt"), b"1. e4 *");
}
