//! ChessBase databases and archives as input.

mod database;

use std::fs;

use adli::Reader;
use insta::assert_snapshot;

use self::database::{Database, Game, setup};
use crate::support::{Scratch, command, finish};

/// 1. e4 e5 2. Nf3, as the e-pawns' double steps and a leap of the second knight.
const OPEN_GAME: &str = "128 128 105 )";

fn sample() -> Database {
    let annotations: Vec<(i32, u8, &[u8])> = vec![
        (-1, 0x02, b"\0\0A lesson."),
        (-1, 0x16, &[0, 3, 0x4A, 0x94]),
        (0, 0x03, &[1, 14]),
        (0, 0x04, &[4, 28, 3, 99]),
        (0, 0x05, &[2, 49, 43]),
        (1, 0x07, &[0, 1, 5, 0]),
        (1, 0x21, &[0xEB, 0xFF, 0, 0, 16, 0]),
        (1, 0x10, b"a sound"),
        (5, 0x82, b"\0\x2AOr"),
        (5, 0x02, b"\0\x35St\xE4rker als \xA4c6. \x9E"),
        (99, 0x02, b"\0\0The end."),
    ];
    let chess960 = [setup("Kb1 Ra1 Rf1 Rh1 kb8 ra8", 0b0110), vec![8, 15, 40, 0, 63, 7, 0, 0]].concat();
    Database::of(&[
        Game { annotations, ..Game::of("128 ( 120 105 ( 123 124 ) b8c6 0 ) ( 119 124 ) 128 )") },
        Game { flags: 0x80, ..Game::of(OPEN_GAME) },
        Game { flags: 0x02, ..Game::of("") },
        // The second rook becomes the first when that is taken, and a new knight is the first of its kind.
        Game { setup: setup("Ke1 Ra1 Rh1 Pb7 Pe5 kg7 ra5 pd7", 0), ..Game::of("9 39 b7b8n a6a1 48 112 118 1 101 )") },
        Game { mode: 10, setup: chess960, ..Game::of("g1g1 c8c8 )") },
        Game { mode: 5, ..Game::of("e2e4( e7e5) d2d4)") },
        Game { setup: setup("Pa2", 0), ..Game::of(")") },
    ])
}

fn saved(database: &Database) -> Scratch {
    let scratch = Scratch::new();
    database.save(&scratch, "base");
    scratch
}

#[test]
fn a_database_is_its_games() {
    assert_snapshot!(saved(&sample()).adli(&["convert", "base.cbh"]).transcript());
}

#[test]
fn an_archive_is_its_databases_and_its_names_lead_nowhere() {
    let (scratch, database) = (saved(&sample()), sample());
    let games = scratch.adli(&["convert", "base.cbh"]).ok();
    let outside = scratch.path("outside");
    let archive = database.archive(&["../up", r"..\Back", outside.to_str().unwrap()]);
    let names = scratch.write("inner/base.cbv", &archive).write("inner/tmp/.keep", "").names();
    let mut run = command(&scratch.path("inner"), &["convert", "base.cbv", "-"]);
    run.env("TMPDIR", scratch.path("inner/tmp"));
    assert_eq!(finish(run, &archive).ok(), games.repeat(6));
    let count = |folder| fs::read_dir(scratch.path(folder)).unwrap().count();
    assert_eq!((scratch.names(), count("inner"), count("inner/tmp")), (names, 2, 1));
}

#[test]
fn a_folder_stands_for_its_databases_in_any_case_of_letters() {
    let (scratch, database) = (Scratch::new(), Database::of(&[Game::of(OPEN_GAME)]));
    for (extension, bytes) in &database.0 {
        scratch.write(&format!("all/OLD.{}", extension.to_uppercase()), bytes);
    }
    scratch.write("all/new.cbv", database.archive(&["new"])).write("all/more.pgn", "1. d4 *");
    let run = scratch.adli(&["check", "all"]);
    assert_eq!((&*run.stdout, &*run.stderr), ("3 games, 7 plies: 3 valid, 0 invalid\n", ""));
}

#[test]
fn threads_change_nothing() {
    let games: Vec<_> = (0..3000).map(|_| Game::of(OPEN_GAME)).collect();
    let scratch = saved(&Database::of(&games));
    let rows = |threads| scratch.adli(&["convert", "base.cbh", "-j", threads, "--to=csv", "--columns=game,round"]).ok();
    assert_eq!((rows("1").lines().last(), rows("1")), (Some("3000,2.184"), rows("4")));
}

#[test]
fn damage_costs_only_its_game() {
    let sound = || Game { annotations: vec![(0, 0x03, &[1])], ..Game::of(OPEN_GAME) };
    let unknown = Game { mode: 16, ..sound() };
    let (illegal, endless) = (Game::of("128 128 128 )"), Game::of("128 ( 128"));
    let mut database = Database::of(&[sound(), illegal, endless, unknown, sound(), sound(), sound(), sound()]);
    database.file("cba")[26 + 2] = 9;
    database.file("cbh")[46 * 5 + 1] = 1;
    database.file("cbh")[46 * 6 + 9] = 1;
    database.file("cbh")[46 * 7 + 27] = 9;
    assert_snapshot!(saved(&database).adli(&["check", "base.cbh"]).transcript());
}

#[test]
fn what_cannot_be_read_is_named() {
    let (scratch, mut database, mut text) = (saved(&sample()), sample(), String::new());
    let archive = database.archive(&["base"]);
    let damaged = |at: usize| [&archive[..at], b"?", &archive[at + 1..]].concat();
    scratch.write("short.cbv", &archive[..archive.len() - 1]).write("flipped.cbv", damaged(8 + 173 * 9 + 30));
    scratch.write("lacking.cbv", damaged(8 + 173)).write("alone.cbh", database.file("cbh"));
    scratch.write("new.2cbh", [1; 64]).write("scid.si4", "Scid.si\0").write("zeros.cbh", [0; 64]);
    database.file("cbh").truncate(46 * 2 + 5);
    database.save(&scratch, "cut");
    for name in "short.cbv flipped.cbv lacking.cbv alone.cbh new.2cbh scid.si4 zeros.cbh cut.cbh base.cbg".split(' ') {
        text += &scratch.adli(&["check", name]).transcript();
    }
    text += &scratch.adli(&["convert", "base.cbh", "--to", "pgn", "-o", "base.cbg"]).transcript();
    text += &scratch.adli(&["fix", "base.cbh", "--in-place"]).transcript();
    assert_snapshot!(text);
    assert_eq!(&scratch.read("base.cbg"), database.file("cbg"));
}

#[test]
fn seeded_damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut invalid = 0;
    for _ in 0..600 {
        let mut database = sample();
        let file = database.file(["cbh", "cbg", "cbg", "cba", "cbp", "cbj"][random.usize(..6)]);
        for _ in 0..3 {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
        }
        let archive = database.archive(&["base"]);
        let mut reader = Reader::new(&archive[..]);
        while let Ok(Some(game)) = reader.next_game() {
            invalid += usize::from(!game.is_valid());
        }
    }
    // One game of the sample is invalid as it is.
    assert!(invalid > 700, "{invalid}");
}

/// A row of these columns for each game, and what is said on the way.
fn table(database: &Database, columns: &str) -> (String, String) {
    let run = saved(database).adli(&["convert", "base.cbh", "--to=csv", "--columns", columns]);
    (run.stdout.split_once('\n').unwrap().1.into(), run.stderr)
}

fn annotated(kind: u8, data: &'static [u8]) -> Game {
    Game { annotations: vec![(0, kind, data)], ..Game::of("128 )") }
}

#[test]
fn one_encoding_serves_a_whole_database() {
    let long = b"\0\0\xCB\xF3\xF7\xF8\xE5 \xE1\xFB\xEB\xEE \xF1\xFB\xE3\xF0\xE0\xF2\xFC \xE8\xED\xE0\xF7\xE5";
    let database = Database::of(&[annotated(2, long), annotated(2, b"\0\0\xE8 d4")]);
    assert_eq!(table(&database, "movetext").0, "1. e4 {Лучше было сыграть иначе} 1-0\n1. e4 {и d4} 1-0\n");
}

#[test]
fn a_time_control_is_a_tag() {
    let periods = &[0, 10, 0xFC, 0x80, 0, 0, 0, 0, 0, 40, 1, 0, 0, 0x46, 0x50, 0, 0, 0, 200, 3, 0xE8, 3];
    assert_eq!(table(&Database::of(&[annotated(0x24, periods)]), "time_control").0, "40/7200:180+2\n");
}

#[test]
fn a_line_ends_with_its_evaluation() {
    let mut database = Database::of(&[Game::of(OPEN_GAME)]);
    database.file("cbh")[46 + 27..][..2].copy_from_slice(&[3, 16]);
    assert_eq!(table(&database, "movetext").0, "1. e4 e5 2. Nf3 $16 *\n");
}

#[test]
fn each_kind_that_is_left_out_is_named_once() {
    let mut games: Vec<_> = (0..3000).map(|_| annotated(0x22, &[0, 0, 0, 1])).collect();
    games.push(annotated(0x7E, &[]));
    let said = "base.cbh: its medals are left out\nbase.cbh: its annotations of the kind 0x7E are left out\n";
    assert_eq!(table(&Database::of(&games), "game").1, said);
}

#[test]
fn a_game_may_lack_its_end_mark_unless_its_header_counts_more_moves() {
    let mut database = Database::of(&[Game::of("128 128 105")]);
    assert_eq!(table(&database, "movetext").0, "1. e4 e5 2. Nf3 1-0\n");
    database.file("cbh")[46 + 45] = 30;
    assert!(table(&database, "movetext").1.contains("its moves are damaged after the first 3"));
    let mut database = Database::of(&[Game::of("128 128 105 128")]);
    database.file("cbh")[46 + 45] = 2;
    let (moves, said) = table(&database, "movetext");
    assert!(moves == "1. e4 e5 2. Nf3 1-0\n" && said.contains("has no mark at its end"), "{moves}{said}");
}

#[test]
fn annotations_may_be_numbered_zero_and_damaged_ones_cost_no_moves() {
    let mut database = Database::of(&[annotated(3, &[1])]);
    database.file("cba")[26 + 2] = 0;
    assert_eq!(table(&database, "movetext"), ("1. e4 $1 1-0\n".into(), String::new()));
    database.file("cba")[26 + 2] = 9;
    let (moves, said) = table(&database, "movetext");
    assert!(moves == "1. e4 1-0\n" && said.contains("game 1 is read without its annotations"), "{moves}{said}");
}

#[test]
fn the_language_of_texts_is_not_that_of_a_database() {
    let scratch = saved(&Database::of(&[Game::of(OPEN_GAME)]));
    let run = scratch.adli(&["check", "base.cbh", "--from-letters", "german"]);
    assert_eq!(run.ok(), "1 game, 3 plies: 1 valid, 0 invalid\n");
}
