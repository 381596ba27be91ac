//! `adli fix`.

use std::{
    fs,
    io::{Read, Write},
    time::{Duration, SystemTime},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use crate::support::{Scratch, adli, fixture, piped};

const TAGS: &str = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n[Result \"*\"]\n\n";

fn game(movetext: &str) -> String {
    format!("{TAGS}{movetext} *\n")
}

fn sloppy() -> String {
    game("1. e2-e4 e5")
}

fn clean() -> String {
    game("1. e4 e5")
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The fixtures of a folder, in order of name.
fn fixtures(folder: &str) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn certain_repairs() {
    for (name, text) in fixtures("fix/certain") {
        insta::assert_snapshot!(format!("certain-{name}"), piped(&["fix"], text).transcript());
    }
}

#[test]
fn guesses() {
    for (name, text) in fixtures("fix/guess") {
        insta::assert_snapshot!(format!("guess-{name}"), piped(&["fix", "--guess"], text).transcript());
    }
}

#[test]
fn nothing_is_guessed_unasked() {
    for (name, text) in fixtures("fix/guess") {
        let run = piped(&["fix"], &text);
        assert_eq!((run.code, run.stdout.as_bytes()), (1, &text[..]), "{name}");
    }
}

#[test]
fn a_second_run_changes_nothing_and_no_game_is_lost_or_spoiled() {
    for (name, text) in ["fix/certain", "fix/guess", "diagnostics"].into_iter().flat_map(fixtures) {
        let once = piped(&["fix", "--guess", "--from", "pgn"], &text);
        let twice = piped(&["fix", "--guess", "--from", "pgn"], &once.stdout);
        assert_eq!((&once.stdout, once.code), (&twice.stdout, twice.code), "{name}");
        let verdicts = |text: &[u8]| piped(&["check", "--format", "jsonl", "--from", "pgn"], text);
        let before = verdicts(&text);
        let after = verdicts(once.stdout.as_bytes());
        assert_eq!((before.objects().len(), once.code), (after.objects().len(), after.code), "{name}");
        for (before, after) in before.objects().iter().zip(after.objects()).filter(|(game, _)| game["valid"] == true) {
            assert_eq!((&after["valid"], &after["final_fen"]), (&before["valid"], &before["final_fen"]), "{name}");
        }
    }
}

#[test]
fn line_endings_and_all_between_games_stay() {
    let file = |game: &str| format!("\u{FEFF}% escape\n{game}\n\n\n---- notes ----\n{game}\x1A").replace('\n', "\r\n");
    assert_eq!(piped(&["fix"], file(&sloppy().replace("[Site \"?\"]\n", ""))).ok(), file(&clean()));
}

#[test]
fn other_encodings_become_utf8() {
    let text = game("1. e4 {déjà vu}");
    let latin: Vec<u8> = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (arguments, bytes) in [(&["fix"][..], &latin), (&["fix", "--encoding", "latin1"], &latin), (&["fix"], &wide)] {
        let run = piped(arguments, bytes);
        assert_eq!(run.stderr.matches("is now UTF-8 [encoding]").count(), 1, "{}", run.stderr);
        assert_eq!(run.ok(), text);
    }
}

#[test]
fn a_named_language_becomes_english() {
    assert_eq!(piped(&["fix", "--from-letters", "fr"], game("1. e4 e5 2. Re2")).ok(), game("1. e4 e5 2. Ke2"));
}

#[test]
fn games_that_the_filter_leaves_out_are_copied() {
    let second = game("1. d2-d4 Ke3");
    assert_eq!(piped(&["fix", "--where", "game == 1"], sloppy() + &second).ok(), clean() + &second);
}

#[test]
fn several_inputs_do_not_run_together() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", clean().trim_end()).write("b.pgn", sloppy()).write("c.pgn", clean());
    scratch.adli(&["fix", "a.pgn", "b.pgn", "c.pgn", "-o", "all.txt"]).ok();
    assert_eq!(scratch.read("all.txt"), [clean(), clean(), clean()].join("\n").as_bytes());
}

#[test]
fn exports_come_out_as_pgn_with_their_rules() {
    let export = piped(&["convert", "--rules", "shatranj", "--to", "jsonl"], game("1. Ee3 Ed6")).ok();
    insta::assert_snapshot!(piped(&["fix"], export + "{\"moves\": 7}\n").transcript());
}

#[test]
fn a_diff_changes_nothing() {
    let scratch = Scratch::new();
    let text = [sloppy(), clean(), "1. d4 d5".into()].join("\n");
    scratch.write("a.pgn", &text).write("b.pgn", clean()).write("c.pgn", sloppy());
    insta::assert_snapshot!(scratch.adli(&["fix", "--diff", "a.pgn", "b.pgn", "c.pgn"]).transcript());
    assert_eq!(scratch.read("a.pgn"), text.as_bytes());
}

#[test]
fn threads_change_no_output() {
    let scratch = Scratch::new();
    scratch.write("many.pgn", [sloppy(), clean(), clean(), game("1. e4 Ke3")].join("\n").repeat(800));
    for form in ["--guess", "--diff"] {
        let run = |threads| scratch.adli(&["fix", "many.pgn", form, "-j", threads]);
        let alone = run("1");
        assert!(alone.stderr.contains("800 changes in 800 of 3,200 games; 800 games stay invalid"));
        assert_eq!(alone, run("4"));
    }
}

#[test]
fn the_search_of_a_very_long_game_is_given_up() {
    let text = game(&format!("{}Ke2", "Nf3 Nf6 Ng1 Ng8 ".repeat(5000)));
    let run = piped(&["fix", "--guess"], &text);
    assert!(run.stderr.contains("too long to search"), "{}", run.stderr);
    assert_eq!((run.code, run.stdout), (1, text));
}

#[test]
fn reports_are_safe_for_a_terminal_and_can_be_silenced() {
    let text = clean().replace("[Event \"?\"]", "[Event a\x1B[2Jb]");
    assert!(piped(&["fix"], &text).stderr.contains("`[Event a␛[2Jb]`"));
    assert_eq!(piped(&["fix", "-q"], &text).stderr, "");
}

#[test]
fn in_place_replaces_only_what_needs_it() {
    let scratch = Scratch::new();
    scratch.write("clean.pgn", clean()).write("packed.pgn.gz", gzip(&sloppy())).write("sloppy.pgn", sloppy());
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(scratch.path("clean.pgn")).unwrap().set_modified(long_ago).unwrap();

    assert_eq!(scratch.adli(&["fix", "--in-place", "."]).ok(), "");
    assert_eq!(scratch.names(), ["clean.pgn", "packed.pgn.gz", "sloppy.pgn"]);
    assert_eq!(scratch.path("clean.pgn").metadata().unwrap().modified().unwrap(), long_ago);
    assert_eq!(scratch.read("sloppy.pgn"), clean().as_bytes());
    let mut unpacked = String::new();
    GzDecoder::new(&scratch.read("packed.pgn.gz")[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, clean());
}

#[test]
fn in_place_leaves_what_it_cannot_replace_faithfully() {
    let scratch = Scratch::new();
    let whole = gzip(&sloppy());
    let files = [
        ("cut.pgn.gz", whole[..whole.len() - 4].to_vec()),
        ("disguised.pgn", whole),
        ("export.jsonl", piped(&["convert", "--to", "jsonl"], "1. e4").ok().into()),
        ("games.zip", b"PK\x05\x06".to_vec()),
        ("recoded.pgn", game("1. e2-e4 {déjà vu}").into()),
    ];
    let mut arguments = vec!["fix", "-q", "--in-place", "--encoding", "latin1"];
    for (name, bytes) in &files {
        scratch.write(name, bytes);
        arguments.push(name);
    }
    scratch.write("sloppy.pgn", sloppy());
    arguments.push("sloppy.pgn");
    insta::assert_snapshot!(scratch.adli(&arguments).transcript());
    for (name, bytes) in &files {
        assert_eq!(&scratch.read(name), bytes, "{name}");
    }
    assert_eq!((scratch.read("sloppy.pgn"), scratch.names().len()), (clean().into(), files.len() + 1));
}

#[test]
fn refusals() {
    let file = "fixtures/fix/certain/tags.pgn";
    let runs = [
        adli(&["fix", "--in-place"]),
        adli(&["fix", file, "--limit", "1"]),
        adli(&["fix", file, "-o", file]),
        adli(&["fix", file, "-o", "games.csv"]),
        piped(&["fix", "--diff"], "{\"moves\": []}\n"),
    ];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn a_failed_input_leaves_no_output_file() {
    let scratch = Scratch::new();
    assert_eq!(scratch.write("a.pgn", sloppy()).adli(&["fix", "a.pgn", "missing.pgn", "-o", "out.pgn"]).code, 2);
    assert_eq!(scratch.names(), ["a.pgn"]);
}

#[test]
fn what_is_in_doubt_stays_as_it_is() {
    let tagged = |tag: &str| clean().replace("\n\n", &format!("\n{tag}\n\n"));
    for text in [
        tagged("[White Elo \"2000\"]"),
        tagged("[Source \"two\nlines\"]"),
        "[Round\n\"]\n".into(),
        clean().replace("????.??.??", "2004/05"),
        clean().replace('*', "1/2-0"),
        game("1. e4 12 e5"),
        game("1. e4 e5; 2. d4"),
    ] {
        assert_eq!(piped(&["fix"], &text).stdout, text);
    }
    let garbled = [TAGS.as_bytes(), b"1. \xE6d3 *"].concat();
    let scratch = Scratch::new();
    let run = scratch.write("a.pgn", &garbled).adli(&["fix", "--in-place", "a.pgn"]);
    assert!(scratch.read("a.pgn") == garbled && run.stderr.contains("--encoding"), "{}", run.stderr);
}

#[test]
fn a_parted_mark_is_joined_and_a_fen_takes_the_number_of_the_first_move() {
    assert_eq!(piped(&["fix"], game("1. e4 d5 2. Bb5 + c6")).ok(), game("1. e4 d5 2. Bb5+ c6"));
    let study = |counters: &str| {
        let tags = format!("\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - -{counters}\"]\n\n");
        game("57. e4 Ke7 58. e5").replace("\n\n", &tags)
    };
    for counters in ["", " 0 1"] {
        assert_eq!(piped(&["fix"], study(counters)).ok(), study(" 0 57"));
    }
    // Where the other numbers do not bear the first out, or the FEN is XBoard's, the moves are renumbered.
    for text in [study(" 0 1").replace("58.", "2."), study(" 0 1").replace(" - -", "")] {
        assert_eq!(piped(&["fix"], &text).ok(), text.replace("57.", "1.").replace("58.", "2."));
    }
}
