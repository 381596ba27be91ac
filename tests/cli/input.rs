//! Compression, folders, encodings, limits, and inputs and outputs that fail.

mod formats;
mod xqf;

use std::io::{Cursor, Read, Write};

use insta::assert_snapshot;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{ROOT, Scratch, adli, command, piped};

fn games(count: usize) -> String {
    (0..count).map(|round| format!("[Event \"?\"]\n[Round \"{}\"]\n\n1. e4 e5 *\n\n", round * 7919 % 10_007)).collect()
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The games, compressed as adli writes an extension.
fn compressed(text: &str, extension: &str) -> Vec<u8> {
    if extension == "zip" {
        return zipped(&[("games.pgn", text.as_bytes())]);
    }
    let (scratch, name) = (Scratch::new(), format!("out.pgn.{extension}"));
    scratch.write("in.pgn", text).adli(&["convert", "in.pgn", "-o", &name]).ok();
    scratch.read(&name)
}

#[test]
fn compression_is_told_by_its_bytes_and_may_have_many_members() {
    for extension in ["zst", "gz", "bz2", "xz"] {
        let twice = compressed(&games(3), extension).repeat(2);
        assert!(!twice.starts_with(b"[Event"));
        assert_eq!(piped(&["check"], twice).ok(), "6 games, 12 plies: 6 valid, 0 invalid\n", "{extension}");
    }
}

#[test]
fn joined_zips_do_not_pass_for_the_last_alone() {
    let run = piped(&["check"], compressed(&games(3), "zip").repeat(2));
    assert!(run.code == 2 && run.stderr.contains("if zips were joined"), "{}", run.stderr);
}

#[test]
fn every_game_file_in_a_zip_or_folder_is_read() {
    let (one, gzipped) = (games(1), compressed(&games(2), "gz"));
    let archive = zipped(&[
        ("a.pgn", one.as_bytes()),
        ("readme.txt", b"1. d4 *"),
        ("__MACOSX/._a.pgn", &[0; 99]),
        ("in/B.PGN.gz", &gzipped),
    ]);
    let files = |run: crate::support::Run| {
        run.objects()
            .iter()
            .map(|verdict| format!("{} {}", verdict["file"].as_str().unwrap(), verdict["game"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        files(piped(&["check", "--format", "jsonl"], &archive)),
        ["-/a.pgn 1", "-/in/B.PGN.gz 1", "-/in/B.PGN.gz 2"]
    );
    let scratch = Scratch::new();
    scratch
        .write("club/z.pgn", &one)
        .write("club/old/t.zip", &archive)
        .write("club/notes.txt", "x")
        .write("club/.hidden/h.pgn", &one);
    let listed = files(scratch.adli(&["check", "--format", "jsonl", "club"])).join(", ").replace('\\', "/");
    assert_eq!(
        listed,
        "club/old/t.zip/a.pgn 1, club/old/t.zip/in/B.PGN.gz 1, club/old/t.zip/in/B.PGN.gz 2, club/z.pgn 1"
    );
}

#[test]
fn a_truncated_archive_gives_its_whole_games_and_says_where_it_broke() {
    let text = games(20_000);
    for extension in ["zst", "gz", "zip"] {
        let whole = compressed(&text, extension);
        let run = piped(&["check", "--format", "jsonl"], &whole[..whole.len() * 2 / 3]);
        let verdicts = run.objects();
        assert!(
            run.code == 2 && (1..20_000).contains(&verdicts.len()),
            "{extension}: {} games, {}",
            verdicts.len(),
            run.stderr
        );
        assert!(
            verdicts
                .iter()
                .all(|verdict| verdict["plies"] == 2 && verdict["diagnostics"].as_array().unwrap().is_empty()),
            "{extension}"
        );
        assert!(run.stderr.contains("reading stopped at line"), "{}", run.stderr);
    }
}

#[test]
fn what_cannot_be_read_costs_no_other_file() {
    let scratch = Scratch::new();
    scratch
        .write("good.pgn", games(1))
        .write("picture.pgn", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR")
        .write("base.cbh", [0, 0, 0x2C, 0, 0x2E, 1].repeat(50));
    scratch.write("empty.zip", zipped(&[("notes.doc", b"x")])).write("prose.pgn", "Nothing here is a game.\n");
    let checked =
        scratch.adli(&["check", "missing.pgn", "picture.pgn", "base.cbh", "empty.zip", "prose.pgn", "good.pgn"]);
    let converted = scratch.adli(&["convert", "good.pgn", "missing.pgn", "-o", "out.csv"]);
    assert!(!scratch.names().iter().any(|name| name.starts_with('.') || name == "out.csv"));
    let runs = [
        checked,
        converted,
        scratch.adli(&["convert", "good.pgn", "-o", "./good.pgn"]),
        scratch.adli(&["check", "prose.pgn"]),
    ];
    assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    for format in ["pgn", "parquet"] {
        let run = adli(&["convert", "fixtures/historic.pgn", "--to", format, "-o", "/dev/full"]);
        assert_eq!((run.code, &*run.stderr), (2, "error: /dev/full: No space left on device (os error 28)\n"));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new();
    scratch.write("many.pgn", games(20_000));
    let mut child = command(ROOT.as_ref(), &["convert", scratch.path("many.pgn").to_str().unwrap()]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn any_encoding_comes_out_as_utf8() {
    let white = |flags: &[&str], bytes: &[u8]| {
        piped(&[&["convert", "--to", "jsonl"], flags].concat(), bytes).objects()[0]["tags"]["White"].clone()
    };
    let game = |name: &[u8]| [b"[White \"", name, b"\"]\n\n1. e4 *"].concat();
    assert_eq!(white(&[], &game(b"\xD2\xE0\xEB\xFC")), "Таль");
    assert_eq!(white(&[], &game(b"R\xE9ti")), "Réti");
    assert_eq!(white(&["--encoding", "koi8-r"], &game(b"\xF4\xC1\xCC\xD8")), "Таль");
    // The second byte of this character is a backslash.
    assert_eq!(white(&["--encoding", "shift_jis"], &game(b"\x95\x5C")), "表");
    let big_endian: Vec<u8> = "[White \"Réti\"]\n\n1. e4 *".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(white(&[], &big_endian), "Réti");
    assert_eq!(
        piped(&["check", "--format", "jsonl"], b"[Result \"\xBD-\xBD\"]\n1. e4 \xBD-\xBD\n\n1. d4 *").objects().len(),
        2
    );
}

#[test]
fn past_a_limit_one_game_is_lost_and_the_next_is_read() {
    let nested = |depth| format!("[Event \"?\"]\n\n1. e4 {}{} *\n\n", "(1. d4 ".repeat(depth), ")".repeat(depth));
    let long = format!("[Event \"?\"]\n\n1. e4 {}\n*\n\n", "{a long remark} ".repeat(1_100_000));
    let verdicts = piped(&["check", "--format", "jsonl"], [nested(101), long, nested(100)].concat()).objects();
    let seen: Vec<_> = verdicts
        .iter()
        .map(|verdict| (verdict["line"].as_u64().unwrap(), verdict["diagnostics"][0]["code"].as_str()))
        .collect();
    assert_eq!(seen, [(1, Some("variation-too-deep")), (5, Some("game-too-long")), (10, None)]);
    let json = piped(&["convert", "--to", "json"], nested(100)).ok();
    assert_eq!(piped(&["convert"], json).ok(), piped(&["convert"], nested(100)).ok());
}

#[test]
fn files_that_a_folder_leaves_out_are_named() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", "1. e4 *").write("mail.txt", "1. d4 *").write("more.csv", "").write(".hidden", "");
    let run = scratch.adli(&["convert", "."]);
    assert!(run.stderr.contains("mail.txt and 1 other file left unread"), "{}", run.stderr);
    assert!(run.stdout.contains("e4") && !run.stdout.contains("d4"));
}

#[test]
fn files_that_a_zip_leaves_out_are_named() {
    let run = piped(&["check"], zipped(&[("a.pgn", b"1. e4 *"), ("b.txt", b"1. d4 *"), (".hidden", b"")]));
    assert!(run.stderr.starts_with("-/b.txt left unread"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_folders_links_are_followed_but_none_is_read_twice() {
    let scratch = Scratch::new();
    scratch.write("club/2024/a.pgn", games(1)).write("elsewhere/b.pgn", games(2));
    for (target, link) in
        [("elsewhere", "club/old"), ("club", "club/again"), ("nowhere", "club/gone"), ("club/2024", "club/latest")]
    {
        std::os::unix::fs::symlink(scratch.path(target), scratch.path(link)).unwrap();
    }
    assert_eq!(scratch.adli(&["check", "club"]).ok(), "3 games, 6 plies: 3 valid, 0 invalid\n");
}

#[test]
fn standard_input_is_read_once() {
    assert!(piped(&["check", "-", "-", "-j", "2"], games(30_000)).ok().starts_with("30,000 games, 60,000 plies"));
}

#[test]
fn utf16_that_starts_or_ends_within_a_file_fails_the_run() {
    let wide: Vec<u8> = "\u{FEFF}[White \"Таль\"]\n\n1. d4 *\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let narrow = "[White \"Reti\"]\n\n1. c4 *\n".as_bytes();
    for (parts, first) in [([narrow, &wide], "Reti"), ([&wide, narrow], "Таль")] {
        let run = piped(&["convert", "--to", "csv", "--columns", "white"], parts.concat());
        assert_eq!((run.code, run.stdout), (2, format!("white\n{first}\n")));
        assert!(run.stderr.contains("-:4: the file changes to or from UTF-16"), "{}", run.stderr);
    }
}

#[test]
fn pgn_is_not_taken_for_a_table() {
    for text in [
        "1. e4 {One of the best\nmoves, they said} e5 *",
        "PGN\n\n1. e4 e5 *",
        "Event, moves\n\n[Round \"1\"]\n\n1. e4 e5 *",
    ] {
        assert_eq!(piped(&["check"], text).ok(), "1 game, 2 plies: 1 valid, 0 invalid\n", "{text}");
    }
}

#[test]
fn a_table_is_known_by_its_header() {
    for text in [
        "White,Plies\nA,3",
        "\"movetext\"\n\"1. e4 *\"",
        "Club {2024}\nwhite,black,result\nA,B,1-0",
        "pgn\twhite\tblack\n[Event \"x\"] 1. e4 *\tA\tB",
    ] {
        let run = piped(&["check"], text);
        assert!(run.stdout.contains("1 game, ") && run.code == 0, "{text}: {}", run.transcript());
    }
}

#[test]
fn a_table_that_breaks_off_gives_only_whole_rows() {
    let rows: String = (0..2000).map(|row| format!("{},1. e4 e5 2. d4 d5 3. c4 c5 1-0\n", row * 7919)).collect();
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    write!(encoder, "white,movetext\n{rows}").unwrap();
    let whole = encoder.finish().unwrap();
    for length in (30_000..30_040).step_by(8) {
        let run = piped(&["check", "--format", "jsonl"], &whole[..length]);
        assert_eq!((run.code, &run.objects().pop().unwrap()["result"]), (2, &"1-0".into()));
    }
}

#[test]
fn a_run_that_reads_nothing_leaves_an_earlier_report() {
    let scratch = Scratch::new();
    for (verb, report) in [("check", "old.jsonl"), ("check", "old.txt"), ("compare", "old.csv")] {
        let run = scratch.write(report, "old").adli(&[verb, "missing.pgn", "-o", report]);
        assert_eq!((run.code, scratch.read(report)), (2, b"old".into()), "{verb}");
    }
}

#[test]
fn merging_takes_every_file_in_a_zip_and_no_folder() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", games(1)).write("more/x", "").adli(&["stats", "in.pgn", "--save", "a.json"]).ok();
    let saved = scratch.read("a.json");
    scratch.write("both.zip", zipped(&[("a.json", &saved), ("b.json", &saved)]));
    assert_eq!(scratch.adli(&["stats", "--merge", "both.zip", "--format", "jsonl"]).objects()[0]["games"], 2);
    assert_eq!(scratch.adli(&["stats", "--merge", "a.json", "more"]).code, 2);
}

#[test]
fn members_of_one_name_padding_and_deflate64_are_read() {
    let mut twins = zipped(&[("a.pgn", b"1. e4 *"), ("b.pgn", b"1. d4 d5 *")]);
    while let Some(at) = twins.windows(5).position(|name| name == b"b.pgn") {
        twins[at] = b'a';
    }
    assert!(piped(&["check"], twins).ok().starts_with("2 games, 3 plies"));
    let padded = [compressed(&games(1), "gz"), vec![0; 1024]].concat().repeat(2);
    assert!(piped(&["check"], padded).ok().starts_with("2 games"));
    assert!(adli(&["check", "fixtures/deflate64.zip"]).ok().starts_with("30 games"));
}

#[cfg(unix)]
#[test]
fn a_folder_gives_each_file_once_and_opens_no_pipe() {
    let scratch = Scratch::new();
    scratch.write("d/m.pgn", games(1));
    std::os::unix::fs::symlink("m.pgn", scratch.path("d/a.pgn")).unwrap();
    std::fs::hard_link(scratch.path("d/m.pgn"), scratch.path("d/n.pgn")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("d/z.pgn")).status().unwrap().success());
    let run = scratch.adli(&["convert", "d", "--to", "csv", "--columns", "file"]);
    assert!(run.stderr.starts_with("d/a.pgn and 2 other files left unread"), "{run:?}");
    assert_eq!(run.ok(), "file\nd/m.pgn\n");
}

#[test]
fn text_without_a_game_is_named_and_replaces_no_output() {
    let cases = [
        (b"[Event \"?\"]\n[WhiteA \"a\"]\n[WhiteB \"b\"]\n\n1A. e4 1B. d4 *".to_vec(), "bughouse"),
        (b"[Variant \"FFA\"]\n[Red \"a\"]\n[Yellow \"b\"]\n\n1. h2-h3 .. b7-c7".into(), "PGN4"),
        ("The club is closed.\n".repeat(30_000).into(), "--from book"),
    ];
    let scratch = Scratch::new();
    for (text, name) in cases {
        let run = scratch.write("in.txt", text).write("out.pgn", "old").adli(&["convert", "in.txt", "-o", "out.pgn"]);
        assert!(run.code == 2 && run.stderr.contains(name) && scratch.read("out.pgn") == b"old", "{name}: {run:?}");
    }
    for text in ["", "{a comment}\n; another\n% a third", "white,black,movetext\n", "[]", "{\"games\": []}"] {
        piped(&["convert"], text).ok();
    }
}

#[test]
fn a_guess_or_a_misfit_is_said() {
    let western = b"1. d4 *\n\n[White \"M\xFCller\"]\n\n1. e4 *";
    assert!(piped(&["stats"], western).stderr.contains("-:3: this is not UTF-8, so it was read as windows-1252"));
    assert!(piped(&["convert", "--encoding", "utf-8"], western).stderr.contains("-:3: not all of this game is UTF-8"));
    assert_eq!(piped(&["check"], western).stderr, "");
}

#[test]
fn chinese_is_decoded_before_its_moves_are_lexed() {
    let gbk = "[Game \"Chinese Chess\"]\n[Red \"红方\"]\n1. 炮二平五 马８进７\n2. 马二进三 士４进５\n3. 车一平二 将５平４\n1-0\n\n";
    let big5 = "[Game \"Chinese Chess\"]\n[Event \"春季賽\"]\n[Red \"陳大文\"]\n\n1-0\n\n";
    let joined = [encoding_rs::GBK.encode(gbk).0, encoding_rs::BIG5.encode(big5).0].concat();
    let table = piped(&["convert", "--to", "csv", "--columns", "white,valid,plies"], joined).ok();
    assert_eq!(table, "white,valid,plies\n红方,true,6\n陳大文,true,0\n");
}
