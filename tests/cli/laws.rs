//! Laws that hold for any games and options, and so need no known answers.
//!
//! The verbs, formats, notations and rulesets come from the command's own lists, so a new one is held to the laws
//! as soon as it exists.

use std::{collections::BTreeSet, fmt::Write, sync::LazyLock};

use adli::{Position, Rulesets};
use fastrand::Rng;
use serde_json::Value;

use crate::support::{ROOT, Run, Scratch, adli, piped, verbs_under};

const SEED: u64 = 19;
const PLIES: usize = 40;

/// A game with a typo, and with notes on both sides of it.
const INVALID: &str =
    "[White \"Ash\"]\n[Black \"Birch\"]\n\n1. e4 $1 {before [%clk 0:01:00]} (1. d4) Ke3 $2 {after} (1... c5) *\n\n";

/// One random game of each ruleset, with notes, a variation, and players of its own.
static GAMES: LazyLock<String> = LazyLock::new(|| {
    let mut random = Rng::with_seed(SEED);
    let names = adli(&["rules", "list", "--format", "jsonl"]).objects();
    names.iter().map(|ruleset| random_game(ruleset["name"].as_str().unwrap(), &mut random)).collect()
});

fn random_game(ruleset: &str, random: &mut Rng) -> String {
    let mut position = Position::new(Rulesets::new().get(ruleset).unwrap());
    let mut moves = String::new();
    for _ in 0..PLIES {
        let Some(played) = random.choice(position.legal_moves()).filter(|_| position.outcome().is_none()) else {
            break;
        };
        write!(moves, "{} ", position.san(played).unwrap()).unwrap();
        if random.u8(..8) == 0 {
            let word: String = (0..8).map(|_| random.lowercase()).collect();
            let other = random.choice(position.legal_moves()).unwrap();
            write!(moves, "$1 {{{word} [%clk 0:01:00] [%csl Ge4]}} ({} {{{word}x}}) ", position.san(other).unwrap())
                .unwrap();
        }
        position.play(played).unwrap();
    }
    let result = position.outcome().map_or("1/2-1/2", |outcome| outcome.as_str());
    format!("[White \"{ruleset} a\"]\n[Black \"{ruleset} b\"]\n[Variant \"{ruleset}\"]\n\n{moves}{result}\n\n")
}

/// The values that a verb's flag takes, as the refusal of another lists them.
fn values(verb: &str, flag: &str) -> Vec<String> {
    let refusal = adli(&[verb, flag, "?"]).stderr;
    let (_, listed) = refusal.split_once("[possible values: ").unwrap();
    listed.split_once(']').unwrap().0.split(", ").map(String::from).collect()
}

fn formats(verb: &str) -> Vec<String> {
    values(verb, if matches!(verb, "convert" | "analyse") { "--to" } else { "--format" })
}

/// Each verb that reads games, with the arguments that it needs.
fn verbs() -> Vec<Vec<String>> {
    let reads_games = |verb: &String| adli(&[verb, "-h"]).ok().contains("--where");
    let with_arguments = |verb: String| match verb.as_str() {
        "find" => vec![verb, "check or captured".into()],
        "analyse" => vec![verb, format!("--engine={ROOT}/fixtures/player/engine.sh")],
        "solve" => vec![verb, "--in=1".into()],
        _ => vec![verb],
    };
    let verbs: Vec<_> = verbs_under(&[]).into_iter().filter(reads_games).map(with_arguments).collect();
    assert!(verbs.len() >= 9, "{verbs:?}");
    verbs
}

fn with<'a>(verb: &'a [String], more: &[&'a str]) -> Vec<&'a str> {
    verb.iter().map(String::as_str).chain(more.iter().copied()).collect()
}

fn records(text: impl AsRef<[u8]>) -> Vec<Value> {
    piped(&["convert", "--to", "jsonl"], text).objects()
}

/// The moves of a line as UCI, with those of its variations.
fn tree(line: &Value) -> Value {
    let branch = |step: &Value| {
        let variations = step["variations"].as_array().into_iter().flatten().map(tree);
        Value::from_iter([step["uci"].clone()].into_iter().chain(variations))
    };
    line["moves"].as_array().unwrap().iter().map(branch).collect()
}

fn trees(text: impl AsRef<[u8]>) -> Vec<(Value, Value)> {
    records(text).iter().map(|record| (record["ruleset"].clone(), tree(record))).collect()
}

/// The words of the comments in a text of PGN that are made of letters alone.
fn prose(pgn: &str) -> BTreeSet<&str> {
    let comments = pgn.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0);
    comments.flat_map(str::split_whitespace).filter(|word| word.chars().all(char::is_alphabetic)).collect()
}

#[track_caller]
fn assert_no_crash(run: &Run, arguments: &[&str]) {
    assert!(run.code <= 1 && !run.stderr.contains("panicked"), "{arguments:?}: {}", run.stderr);
}

/// The options that keep to the games which a format can hold.
fn fitting(format: &str) -> &'static [&'static str] {
    if matches!(format, "kif" | "csa") { &["--where", "ruleset == 'shogi'"] } else { &[] }
}

#[test]
fn random_games_of_shogi_survive_its_own_formats() {
    let mut random = Rng::with_seed(SEED);
    for game in (0..20).map(|_| random_game("shogi", &mut random)) {
        assert_eq!(trees(piped(&["convert", "--to", "kif"], &game).ok()), trees(&game));
        let main_line = piped(&["convert", "--strip", "variations"], &game).ok();
        assert_eq!(trees(piped(&["convert", "--to", "csa"], &game).ok()), trees(main_line));
    }
}

#[test]
fn the_random_games_are_valid() {
    let records = records(&*GAMES);
    assert!(records.len() >= 20 && records.iter().all(|record| record["valid"] == true));
}

#[test]
fn every_verb_writes_every_format_and_report() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", GAMES.clone() + INVALID);
    for verb in verbs() {
        for format in formats(&verb[0]) {
            let arguments = with(&verb, &["games.pgn", "--to", &format, "-o", "out"])
                .into_iter()
                .chain(fitting(&format).iter().copied())
                .collect::<Vec<_>>();
            assert_no_crash(&scratch.adli(&arguments), &arguments);
            assert!(!scratch.read("out").is_empty(), "{arguments:?}");
        }
    }
    let repertoire = format!("{ROOT}/fixtures/player/repertoire.pgn");
    for report in values("stats", "--report") {
        let arguments = ["stats", "games.pgn", "--report", &report, "--repertoire", &repertoire, "--format", "html"];
        assert_no_crash(&scratch.adli(&arguments), &arguments);
    }
}

#[test]
fn every_notation_reads_back() {
    let expected = trees(&*GAMES);
    for notation in values("convert", "--notation") {
        let run = piped(&["convert", "--notation", &notation], &*GAMES);
        assert_no_crash(&run, &[&notation]);
        assert_eq!(trees(run.stdout), expected, "{notation}");
    }
}

#[test]
fn every_format_reads_back_under_its_rules() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", &*GAMES);
    let ends = |records: Vec<Value>| -> BTreeSet<String> {
        records.iter().map(|record| format!("{} {}", record["ruleset"], record["final_fen"])).collect()
    };
    for format in formats("convert").iter().filter(|format| *format != "html" && fitting(format).is_empty()) {
        scratch.adli(&["convert", "games.pgn", "--to", format, "-o", "out"]).ok();
        let back = records(scratch.read("out"));
        assert!(back.iter().all(|record| record["valid"] == true), "{format}");
        if format == "epd" {
            let lost: Vec<_> = ends(records(&*GAMES)).difference(&ends(back)).cloned().collect();
            assert_eq!(lost, [""; 0]);
        } else {
            assert_eq!(trees(scratch.read("out")), trees(&*GAMES), "{format}");
        }
    }
}

#[test]
fn what_is_stripped_is_in_no_format() {
    let games = GAMES.clone() + INVALID;
    for strip in values("convert", "--strip") {
        let sign = match strip.as_str() {
            "comments" => "{",
            "variations" => "(",
            "nags" => "$",
            "clocks" => "[%clk",
            "commands" => "[%",
            other => panic!("the law does not know how {other} are written"),
        };
        assert!(games.contains(sign));
        for format in ["pgn", "jsonl", "csv"] {
            let stripped = piped(&["convert", "--strip", &strip, "--to", format], &games).ok();
            let pgn = piped(&["convert"], stripped).ok();
            assert!(!pgn.contains(sign) && pgn.contains("Ke3"), "{strip} in {format}: {pgn}");
        }
    }
}

#[test]
fn trees_keep_their_comments() {
    for option in ["--split-variations", "--merge-games"] {
        assert_eq!(prose(&piped(&["convert", option], &*GAMES).ok()), prose(&GAMES), "{option}");
    }
}

#[test]
fn only_copies_are_dropped() {
    assert_eq!(trees(piped(&["convert", "--dedupe"], GAMES.repeat(2)).ok()), trees(&*GAMES));
    let main_lines = |text: &str| trees(piped(&["convert", "--strip", "variations"], text).ok());
    let lines = main_lines(&piped(&["convert", "--split-variations", "--dedupe"], &*GAMES).ok());
    assert!(main_lines(&GAMES).iter().all(|played| lines.contains(played)));
}

#[test]
fn fix_changes_no_sound_game_and_needs_one_run() {
    let fixed = piped(&["fix", "--guess"], &*GAMES).ok();
    assert_eq!(trees(&fixed), trees(&*GAMES));
    assert_eq!(piped(&["fix", "--guess"], &fixed).ok(), fixed);
}

#[test]
fn joined_files_lose_no_game_in_silence() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", &*GAMES);
    let formats = formats("convert").into_iter().filter(|format| format != "html");
    let files = formats.chain(["pgn.gz".into(), "pgn.zst".into()]).map(|extension| {
        let name = format!("part.{extension}");
        scratch.adli(&[&["convert", "games.pgn", "--limit", "2", "-o", &name], fitting(&extension)].concat()).ok();
        let games = records(scratch.read(&name)).len();
        (extension, scratch.read(&name), games)
    });
    let files: Vec<_> = files.collect();
    for (first, first_bytes, first_games) in &files {
        for (second, second_bytes, second_games) in &files {
            let run = piped(&["convert", "--to", "jsonl"], [&first_bytes[..], second_bytes].concat());
            let is_whole = run.stdout.lines().count() == first_games + second_games;
            assert!(is_whole || run.code != 0, "{second} after {first}");
        }
    }
}

#[test]
fn no_verb_replaces_a_file_when_it_has_read_nothing() {
    let scratch = Scratch::new();
    // The report of `check` is about just such records.
    for verb in verbs().iter().filter(|verb| verb[0] != "check") {
        for input in ["{\"error\":\"Too many requests\"}", "Too many requests\n", "item,price\nclock,40\n"] {
            let run = scratch.write("in", input).write("out", "old").adli(&with(verb, &["in", "-o", "out"]));
            assert_eq!((run.code > 0, &scratch.read("out")[..]), (true, &b"old"[..]), "{verb:?} {input}");
        }
    }
}

#[test]
fn no_verb_writes_one_format_under_the_extension_of_another() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", "1. e4 e5 *");
    let verbs = verbs();
    let written: Vec<_> = verbs.iter().map(|verb| formats(&verb[0])).collect();
    let all: BTreeSet<_> = written.iter().flatten().map(String::as_str).chain(["xlsx", "trf"]).collect();
    for (verb, own) in verbs.iter().zip(&written) {
        for other in all.iter().filter(|format| !own.contains(&format.to_string()) && **format != "text") {
            let run = scratch.adli(&with(verb, &["games.pgn", "-o", &format!("out.{other}")]));
            assert_eq!((run.code, scratch.names().len()), (2, 1), "{verb:?} {other}");
        }
    }
}
