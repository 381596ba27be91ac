//! Parquet that is damaged, partitioned, or of a rare type.

use std::{fs, ops::ControlFlow};

use adli::{Reader, Scan, Table};

use crate::support::{Scratch, adli, fixture};

/// Each game's tags and moves. None if the file is refused.
fn games(file: &[u8]) -> Option<Vec<String>> {
    let mut reader = Reader::new(file);
    let mut games = Vec::new();
    while let Some(game) = reader.next_game().ok()? {
        games.push(format!("{:?} {:?}", Vec::from_iter(game.tags()), game.moves()));
    }
    Some(games)
}

#[test]
fn no_changed_byte_of_an_own_file_gives_other_games() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", "[White \"Ash\"]\n\n1. e4 e5 1-0\n\n[White \"Birch\"]\n\n1. d4 *");
    scratch.adli(&["convert", "in.pgn", "--columns", "white,result,movetext", "-o", "t.parquet"]).ok();
    let file = scratch.read("t.parquet");
    let sound = games(&file).unwrap();
    // Without its first four bytes it is no Parquet file.
    for at in 4..file.len() {
        for bit in [1, 4, 128] {
            let mut damaged = file.clone();
            damaged[at] ^= bit;
            assert!(games(&damaged).is_none_or(|games| games == sound), "byte {at}, bit {bit}");
        }
    }
}

#[test]
fn no_changed_byte_gives_fewer_hits() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", "[WhiteElo \"2000\"]\n\n1. e4 d5 2. exd5 1-0\n\n[WhiteElo \"2100\"]\n\n1. d4 *");
    let columns = "--columns=white_elo,result,ruleset,tags,movetext,adli_summary";
    scratch.adli(&["convert", "in.pgn", columns, "-o", "t.parquet"]).ok();
    let file = scratch.read("t.parquet");
    let table = Table::hits("white_elo == 2000 and pieces('p') == 7".parse().unwrap());
    let hits = |file: &[u8]| {
        let mut hits = 0;
        let count = |batch: adli::TableBatch| {
            hits += batch.rows;
            ControlFlow::Continue(())
        };
        let scan = Scan::new([scratch.write("t.parquet", file).path("t.parquet")]).threads(1.try_into().unwrap());
        scan.for_each_batch(&table, count).ok().map(|()| hits)
    };
    assert_eq!(hits(&file), Some(1));
    for at in 4..file.len() {
        for bit in [1, 16] {
            let mut damaged = file.clone();
            damaged[at] ^= bit;
            assert!(hits(&damaged).is_none_or(|hits| hits == 1), "byte {at}, bit {bit}");
        }
    }
}

#[test]
fn digests_that_another_program_has_carried_over_are_not_checked() {
    let run = adli(&["convert", "fixtures/parquet/rewritten.parquet", "--to=csv", "--columns=white,plies"]);
    assert_eq!(run.ok(), "white,plies\nBirch,1\n");
}

#[test]
fn false_sizes_and_offsets_are_refused() {
    for (name, why) in [("false-page-size", "claims more bytes"), ("negative-offset", "of row group 1 is damaged")] {
        let run = adli(&["check", &format!("fixtures/parquet/{name}.parquet")]);
        assert!(run.code == 2 && run.stderr.contains(why) && !run.stderr.contains("panicked"), "{run:?}");
    }
}

#[test]
fn a_float_of_two_bytes_is_a_number() {
    let run = adli(&["convert", "fixtures/parquet/float16.parquet", "--to=csv", "--columns=white,white_elo"]);
    assert_eq!(run.ok(), "white,white_elo\nAsh,1850\n");
}

#[test]
fn the_folders_of_a_partitioned_table_are_columns() {
    let (scratch, part) = (Scratch::new(), fs::read(fixture("parquet/float16.parquet")).unwrap());
    scratch.write("t/event=Caf%C3%A9%2F100%/round=3/0.parquet", &part);
    scratch.write("t/event=__HIVE_DEFAULT_PARTITION__/white=Birch/0.parquet", &part);
    let run = scratch.adli(&["convert", "t", "--to=csv", "--columns=event,round,white"]);
    assert_eq!(run.ok(), "event,round,white\nCafé/100%,3,Ash\n,,Ash\n");
}

#[test]
fn an_empty_file_is_no_empty_table() {
    for text in ["", "\n"] {
        let run = Scratch::new().write("week.parquet", text).adli(&["find", "check", "week.parquet"]);
        assert!(run.code == 2 && run.stderr.contains("this file is empty"), "{run:?}");
    }
}

#[test]
fn check_finds_damage_that_converting_mends() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", "1. e4 *").adli(&["convert", "in.pgn", "-o", "t.parquet"]).ok();
    let mut file = scratch.read("t.parquet");
    let at = file.windows(4).position(|bytes| bytes == b"KQkq").unwrap();
    file[at] = b'-';
    let run = scratch.write("t.parquet", file).adli(&["check", "t.parquet"]);
    assert!(run.code == 2 && run.stderr.contains("`final_fen` of row group 1 is damaged"), "{run:?}");
    scratch.adli(&["convert", "t.parquet", "-o", "mended.parquet"]).ok();
    scratch.adli(&["check", "mended.parquet"]).ok();
}

#[test]
fn an_empty_page_does_not_end_its_column() {
    let run = adli(&["convert", "fixtures/parquet/empty-page.parquet", "--to=csv", "--columns=plies"]);
    assert_eq!(run.ok(), "plies\n2\n3\n1\n");
}

#[test]
fn a_skipped_page_that_miscounts_its_rows_is_noticed() {
    let (scratch, mut file) = (Scratch::new(), fs::read(fixture("parquet/pages.parquet")).unwrap());
    let ask = |file: &[u8]| {
        let question = ["convert", "t.parquet", "--where=white_elo == 2012", "--to=csv", "--columns=white"];
        scratch.write("t.parquet", file).adli(&question)
    };
    assert_eq!(ask(&file).ok(), "white\nP12\n");
    // The first page's header counts 8 values. Thrift doubles them.
    let count = 2 + file.windows(3).position(|bytes| bytes == [0x2c, 0x15, 2 * 8]).unwrap();
    for (rows, why) in [(7, "too few rows"), (9, "too many rows")] {
        file[count] = 2 * rows;
        let run = ask(&file);
        assert!(run.code == 2 && run.stderr.contains(why), "{run:?}");
    }
}
