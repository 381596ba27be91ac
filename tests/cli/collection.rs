//! `adli convert --dedupe`, `--sort`, `--split-by` and `--split-size`.

use std::fs;

use insta::assert_snapshot;

use crate::support::{Scratch, adli, fixture, piped};

const COPIES: &str = "fixtures/arrange/copies.pgn";
const LOOKALIKES: &str = "fixtures/arrange/lookalikes.pgn";
const SEASON: &str = "fixtures/arrange/season.pgn";

/// A folder that holds the season as `in.pgn`.
fn season() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.pgn", fs::read(fixture("arrange/season.pgn")).unwrap());
    scratch
}

/// Each file but the input, with the first moves of its games.
fn parts(scratch: &Scratch) -> String {
    let part = |name: String| {
        let games = scratch.adli(&["convert", &name, "--to", "jsonl"]).objects();
        let moves: Vec<_> = games.iter().map(|game| game["moves"][0]["san"].as_str().unwrap()).collect();
        format!("{name}: {}\n", moves.join(" "))
    };
    scratch.names().into_iter().filter(|name| name != "in.pgn").map(part).collect()
}

#[test]
fn the_richest_copy_stays_and_the_others_are_listed() {
    assert_snapshot!(adli(&["convert", COPIES, "--dedupe", "--to", "csv", "--columns", "line,event"]).transcript());
}

#[test]
fn different_games_that_look_alike_all_stay() {
    let all = adli(&["convert", LOOKALIKES]).ok();
    assert_eq!(adli(&["convert", LOOKALIKES, "--dedupe"]).ok(), all);
    assert_eq!(adli(&["convert", LOOKALIKES, LOOKALIKES, "--dedupe"]).ok(), all);
}

#[test]
fn a_copy_in_another_format_is_found() {
    let table = adli(&["convert", SEASON, "--to", "csv"]).ok();
    let run = piped(&["convert", SEASON, "-", "--dedupe"], table);
    assert!(run.stderr.ends_with("6 duplicates dropped\n"), "{}", run.stderr);
}

#[test]
fn sorting_is_stable_with_nulls_last() {
    let sorted = |fields: &str| {
        let columns = format!("game,{}", fields.replace('-', ""));
        format!(
            "--sort {fields}\n{}\n",
            adli(&["convert", SEASON, "--sort", fields, "--to", "csv", "--columns", &columns]).ok()
        )
    };
    assert_snapshot!(
        ["white", "white_elo", "-white_elo", "date,round", "-year,white", "tag.Diff"].map(sorted).concat()
    );
}

#[test]
fn a_sort_and_split_that_change_nothing_changes_no_byte_in_any_format() {
    for format in ["pgn", "json", "jsonl", "csv", "parquet", "epd"] {
        let scratch = season();
        scratch.adli(&["convert", "in.pgn", "--to", format, "-o", "plain"]).ok();
        let options = ["--dedupe", "--sort", "game", "--split-by", "ruleset", "--split-size", "6"];
        scratch.adli(&[&["convert", "in.pgn", "--to", format, "-o", "parts/"][..], &options].concat()).ok();
        assert_eq!(scratch.read(&format!("parts/chess-0001.{format}")), scratch.read("plain"), "{format}");
    }
}

#[test]
fn parts_have_safe_names_of_their_own() {
    let scratch = season();
    scratch.adli(&["convert", "in.pgn", "--split-by", "event", "-o", "by.event.pgn.zst"]).ok();
    assert_snapshot!(parts(&scratch));
}

#[test]
fn dedupe_sort_and_both_splits_combine() {
    let scratch = season();
    let options = ["--dedupe", "--sort", "-round", "--split-by", "year", "--split-size", "2"];
    scratch.adli(&[&["convert", "in.pgn", "in.pgn", "--to", "json", "-o", "."][..], &options].concat()).ok();
    assert_snapshot!(parts(&scratch));
}

#[test]
fn parts_by_size_keep_the_order() {
    let scratch = season();
    scratch.adli(&["convert", "in.pgn", "--split-size", "4", "-o", "part"]).ok();
    assert_eq!(parts(&scratch), "part-0001.pgn: e4 d4 c4 Nf3\npart-0002.pgn: g3 b3\n");
}

#[cfg(unix)]
#[test]
fn there_may_be_more_parts_than_open_files() {
    let scratch = Scratch::new();
    scratch
        .write("in.pgn", (0..400).map(|game| format!("[Round \"{}\"]\n\n1. e4 *\n\n", game % 200)).collect::<String>());
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -n 24 && exec "$0" convert -q in.pgn --split-by round -o ."#;
    shell.current_dir(scratch.path("")).args(["-c", script, env!("CARGO_BIN_EXE_adli")]);
    assert!(shell.status().unwrap().success());
    assert_eq!(scratch.names().len(), 201);
    assert_eq!(scratch.adli(&["convert", "199.pgn", "--to", "jsonl"]).objects().len(), 2);
}

#[test]
fn a_part_replaces_neither_an_input_nor_the_rejects() {
    let scratch = season();
    scratch.write("chess.pgn", "1. e4 *");
    let run = scratch.adli(&["convert", "chess.pgn", "--split-by", "ruleset", "-o", "."]);
    assert!(run.code == 2 && run.stderr.contains("also an input"), "{run:?}");
    let run = scratch.adli(&["convert", "in.pgn", "--split-by", "ruleset", "-o", ".", "--rejects", "chess.pgn"]);
    assert!(run.code == 2 && run.stderr.contains("the same name"), "{run:?}");
    assert_eq!(scratch.read("chess.pgn"), b"1. e4 *");
    assert_eq!(scratch.names(), ["chess.pgn", "in.pgn"]);
}

#[test]
fn an_input_that_fails_leaves_no_part() {
    let scratch = season();
    assert_eq!(scratch.adli(&["convert", "in.pgn", "missing.pgn", "--split-size", "1", "-o", "part.pgn"]).code, 2);
    assert_eq!(scratch.names(), ["in.pgn"]);
}

#[test]
fn mistakes_are_refused_before_any_output() {
    let scratch = season();
    let mistakes: [&[&str]; 6] = [
        &["--sort", "date,-whte_elo", "-o", "out.pgn"],
        &["--sort", "date,", "--to", "csv"],
        &["--split-by", "yaer", "-o", "out/"],
        &["--split-by", "year"],
        &["--split-by", "year", "-o", "out.pgn.zip"],
        &["--split-size", "0", "-o", "out.pgn"],
    ];
    let refusal = |options: &[&str]| scratch.adli(&[&["convert", "in.pgn"], options].concat()).transcript();
    assert_snapshot!(mistakes.map(refusal).concat());
    assert_eq!(scratch.names(), ["in.pgn"]);
}

#[test]
fn threads_change_nothing() {
    let game = |game| {
        format!("[White \"W{}\"]\n[Black \"B\"]\n[Round \"{}\"]\n\n1. e4 {{{:300}}} e5 *\n\n", game % 7, game % 900, "")
    };
    let games: String = (0..8_000).map(game).collect();
    let run = |threads| piped(&["convert", "--dedupe", "--sort", "-white", "--to", "jsonl", "-j", threads], &games);
    let one = run("1");
    assert_eq!(one.objects().len(), 7 * 900);
    assert!(one == run("4"));
}

#[test]
fn a_sound_copy_is_kept_over_a_repaired_one_under_a_name_turned_round() {
    let game = |white: &str, note: &str| format!("[White \"{white}\"]\n[Black \"B\"]\n\n1. e4 {note} e5 *\n\n");
    let run =
        piped(&["convert", "--dedupe"], game("White, Anna", "{adli fix: the move was e9}") + &game("Anna White", ""));
    assert!(run.stderr.starts_with("-:1: dropped as a copy of -:6, which needed no repair"), "{}", run.stderr);
    assert!(run.stdout.contains("Anna White") && !run.stdout.contains("adli fix"));
}

#[test]
fn nameless_games_that_differ_in_their_variations_both_stay() {
    let chapters = "1. e4 e5 (1... c5) *\n\n1. e4 e5 (1... e6) *\n\n1. e4 e5 (1... e6) *";
    assert!(piped(&["convert", "--dedupe"], chapters).stderr.ends_with("\n1 duplicate dropped\n"));
}

/// The numbers of the games that stay.
fn kept(options: &[&str], games: &str) -> String {
    let table = piped(&[&["convert", "--dedupe", "--to=csv", "--columns=game"], options].concat(), games).ok();
    table.lines().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn evidence_against_a_copy_outweighs_likeness() {
    let game = |tags: &str, moves: &str| format!("[White \"Ash\"]\n[Black \"Birch\"]\n{tags}\n\n{moves}\n\n");
    let (hastings, milan) = (r#"[Event "Congress"] [Site "Hastings"]"#, r#"[Event "Masters"] [Site "Milan"]"#);
    let on_the_day = |tags| format!("{tags} [Date \"1975.01.02\"]");
    let (short, longer) = ("1. e4 e5 1/2-1/2", "1. e4 e5 2. Nf3 1/2-1/2");
    let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(10) + "1/2-1/2";
    let cases = [
        (game(hastings, short), game(milan, longer), "1 2"),
        (game(hastings, short), game(r#"[Event "Masters"] [Site "Hastings ENG"]"#, longer), "2"),
        (game(&on_the_day(hastings), short), game(&on_the_day(milan), longer), "2"),
        (game(hastings, "1. e4 e5 *"), game(milan, longer), "2"),
        (game(hastings, &long), game(milan, &long), "1"),
        (game("", short), game("", "1. e4 e5 2. Nf3 *"), "1 2"),
        (game("", "1. e4 e5 {Solid} *"), game("", short), "2"),
        (game(r#"[WhiteFideId "1"]"#, short), game(r#"[WhiteFideId "2"]"#, short), "1 2"),
        (game(r#"[WhiteFideId "1"]"#, short), game(r#"[WhiteFideId "0"]"#, short), "1"),
        (game(r##"[Stipulation "#1"]"##, "*"), game(r#"[Stipulation "h#2"]"#, "*"), "1 2"),
    ];
    for (one, other, expected) in cases {
        assert_eq!(kept(&[], &format!("{one}{other}")), expected, "{one}{other}");
    }
}

#[test]
fn a_promoted_piece_makes_another_position() {
    let game = |queen| format!("[Variant \"crazyhouse\"]\n[FEN \"4k3/8/8/8/8/8/r7/{queen}3K3[] b - - 0 1\"]\n\n*\n\n");
    let games = game("Q~") + &game("Q");
    assert_eq!(kept(&[], &games), "1 2");
    assert_eq!(kept(&["--merge-games"], &games), "1 2");
}

#[test]
fn notes_that_cannot_be_merged_are_reported() {
    let game = |moves| format!("[White \"Ash\"]\n[Black \"Birch\"]\n\n{moves} *\n\n");
    let run = piped(&["convert", "--dedupe", "--merge-notes"], game("1. e4") + &game("1. e4 (1. d4 d4 {Idea})"));
    assert!(run.stderr.contains("the notes past a fault of the dropped copy were not merged"), "{run:?}");
    assert_eq!(run.code, 1);
}

#[test]
fn a_comment_in_brackets_of_its_own_stays_with_its_move() {
    let moves = |option| {
        piped(&["convert", option, "--to=csv", "--columns=movetext"], "1. e4 e5 ({Slow}) 2. Nf3 (2. f4) *").ok()
    };
    assert_eq!(moves("--split-variations"), "movetext\n1. e4 e5 {Slow} 2. Nf3 *\n1. e4 e5 {Slow} 2. f4 *\n");
    assert_eq!(moves("--merge-games"), "movetext\n1. e4 e5 {Slow} 2. Nf3 (2. f4) *\n");
}

#[test]
fn numbered_parts_of_an_earlier_run_are_named() {
    let scratch = season();
    let split = |size| scratch.adli(&["convert", "in.pgn", "--split-size", size, "-o", "part.pgn"]).stderr;
    assert_eq!(split("2"), "3 parts written\n");
    assert_eq!(split("2"), "3 parts written\n");
    assert!(split("3").contains("warning: part-0003.pgn is left from an earlier run"));
}
