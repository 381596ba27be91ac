//! Tables, JSON, Parquet and WXF as other programs save them.

use insta::assert_snapshot;

use crate::support::{Scratch, adli, fixture, piped};

/// Some columns of each game, without the header.
fn rows(input: impl AsRef<[u8]>, columns: &str) -> String {
    let table = piped(&["convert", "--to", "csv", "--columns", columns], input).ok();
    table.lines().skip(1).collect::<Vec<_>>().join("\n")
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

#[test]
fn games_from_sites() {
    let run = |name| adli(&["convert", &format!("fixtures/sites/{name}")]).transcript();
    assert_snapshot!(["lichess.ndjson", "chesscom.json", "playok.wxf"].map(run).concat());
}

#[test]
fn a_fault_is_shown_where_the_user_wrote_it() {
    let inputs = [
        read("sites/playok.wxf"),
        b"white,movetext\n\"A \"\"B\"\"\",\"1. e4 {\"\"x\"\"}\ne5 2. Ke3 *\"\n".into(),
        br#"{"tags":{"Date":"soon"},"moves":[{"san":"e4"},{"san":"Ke3"}]}"#.into(),
        br#"{"white":"A","pgn":"[Site \"\u00e9\"]\n\n1. e4 e5 2. Ke3 *"}"#.into(),
        b"{\n  \"tags\": {},\n  \"moves\": 17\n}".into(),
    ];
    let scratch = Scratch::new();
    scratch.write("in.pgn", "1. e4 *\n\n1. e4 e5 2. Ke3 *").adli(&["convert", "in.pgn", "-o", "t.parquet"]).ok();
    let places = |input: Vec<u8>| {
        let report = piped(&["check"], input).stdout;
        let lines =
            report.lines().filter(|line| line.contains("-->") || line.contains(" |") || line.starts_with(['e', 'w']));
        lines.flat_map(|line| [line, "\n"]).collect::<String>()
    };
    assert_snapshot!(inputs.into_iter().chain([scratch.read("t.parquet")]).map(places).collect::<String>());
}

#[test]
fn a_header_is_told_from_rows_and_titles() {
    assert_eq!(rows("id,color,winner,pgn\n1,white,black,1. e4 *\n2,white,black,1. d4 *", "plies"), "1\n1");
    assert_eq!(rows("Event;Open;Date;2024\nWhite;Black;Result\nA;B;1-0\nWhite;Black;Result\n", "white"), "A");
    let joined = piped(&["check"], "white,black,result\nA,B,1-0\nblack,white,result\nC,D,1-0\n");
    assert!(joined.code == 2 && joined.stderr.contains("another table starts here"), "{joined:?}");
}

#[test]
fn no_cell_is_lost() {
    assert_eq!(
        rows(",White,Moves,,Board\n0,A,1. e4 *,adjourned,4", "tag.Column1,tag.Column4,tag.Board"),
        ",adjourned,4"
    );
    assert_eq!(rows("white,moves\nA,1. e4 e5 1-0 (time)", "valid,plies,result"), "true,2,1-0");
}

#[test]
fn an_edited_cell_wins() {
    let table = "ruleset,site,result,eco,tags,movetext\n";
    let edited =
        format!(r#"{table}chess,,0-1,B00,"{{""Site"":"" x "",""A"":""1"",""ECO"":null}}",1. e4 1/2-1/2 {{end}}"#);
    let pgn = piped(&["convert"], edited).ok();
    assert!(
        pgn.contains("[Site \"?\"]") && pgn.ends_with("\"0-1\"]\n[A \"1\"]\n[ECO \"B00\"]\n\n1. e4 {end} 0-1\n\n"),
        "{pgn}"
    );
}

#[test]
fn an_unedited_trip_through_a_table_changes_nothing() {
    let pgn = "[Round \"?\"][WhiteTitle \"FM\"][BlackElo \"2205\"][WhiteElo \"2314\"][A \"1\"][Opening \"x\"] 1. d4 *\n\n\
        [WhiteElo \"1\"][ECO \"A00\"][BlackElo \"2\"][Black \"＝1\"] 1. a3 *";
    for format in ["csv", "parquet"] {
        let (scratch, name) = (Scratch::new(), format!("t.{format}"));
        scratch.write("in.pgn", pgn).adli(&["convert", "in.pgn", "-o", &name]).ok();
        assert_eq!(scratch.adli(&["convert", &name]).ok(), piped(&["convert"], pgn).ok(), "{format}");
    }
}

#[test]
fn json_in_any_layout() {
    let unindented = "[\n{\n\"moves\": [\n{\n\"san\": \"e4\"\n},\n{\n\"san\": \"e5\"\n}\n]\n},\n{\n\"moves\": []\n}\n]";
    assert_eq!(rows(unindented, "plies"), "2\n0");
    let table = r#"{"white":"A","white_elo":2150.0,"tags":"{\"B\":\"1\"}","movetext":"1. e4 *"}
        {"white":"C","tags":{"B":"2"},"moves":["e4","e5"]}
        {"white":"D","black":"E","moves":null}"#;
    assert_eq!(rows(table, "white,white_elo,tag.B,plies"), "A,2150,1,1\nC,,2,2\nD,,,0");
    assert_eq!(piped(&["check"], "[{\"moves\":[]},\n{\"moves\":[]}").code, 2);
}

#[test]
fn a_json_move_is_one_move() {
    for word in ["...", "2.", "1-0", "e4 e5", "{"] {
        let verdict = piped(&["check", "--format", "jsonl"], format!(r#"{{"moves":[{{"san":"{word}"}}]}}"#));
        assert_eq!(verdict.objects()[0]["diagnostics"][0]["code"], "bad-record", "{word}");
    }
}

#[test]
fn parquet_from_other_programs() {
    let cases = [
        ("binary", "white,plies", "Ash,3"),
        ("brotli", "white,plies", "Ash,3"),
        ("gzip", "white,plies", "Ash,3"),
        ("lz4", "white,plies", "Ash,3"),
        ("list-moves", "white,plies", "Ash,3"),
        ("float-round", "white,round", "Ash,3\nBirch,"),
        ("nanoseconds", "tag.Date", "2024.03.05"),
        ("pandas-index", "white,tag.__index_level_0__", "Birch,\nAsh,\nYew,"),
        ("typed-times", "tag.UTCDate,tag.UTCTime", "2024.03.05,23:01:03"),
        ("spark-types", "white_elo,tag.EndTime,tag.Fee,tag.Board,plies", "2100,2024.03.05 23:01:03,-1.5,1,2\n,,20,,0"),
    ];
    for (name, columns, expected) in cases {
        assert_eq!(rows(read(&format!("parquet/{name}.parquet")), columns), expected, "{name}");
    }
}

#[test]
fn a_parquet_page_is_held_to_its_checksum() {
    let mut file = read("parquet/checksums.parquet");
    assert_eq!(rows(&file, "white"), "Ash");
    let at = file.windows(3).position(|bytes| bytes == b"Ash").unwrap();
    file[at] = b'B';
    let run = piped(&["check"], file);
    assert!(run.code == 2 && run.stderr.contains("checksum"), "{run:?}");
}

#[test]
fn a_parquet_dictionary_gets_no_room_for_values_that_it_lacks() {
    let run = piped(&["check"], read("parquet/false-dictionary.parquet"));
    assert!(run.code == 2 && run.stderr.contains("a dictionary claims more values than it holds"), "{run:?}");
}

#[test]
fn a_folder_without_games_stands_for_its_parquet_parts() {
    let (scratch, part) = (Scratch::new(), read("parquet/checksums.parquet"));
    scratch
        .write("t/_SUCCESS", "")
        .write("t/year=2001/part-0.parquet", &part)
        .write("t/year=2002/part-0.parquet", &part);
    let run = scratch.adli(&["check", "t"]);
    assert!(run.stdout.starts_with("2 games") && run.stderr.is_empty(), "{run:?}");
    assert!(scratch.write("t/a.pgn", "1. e4 *").adli(&["check", "t"]).stdout.starts_with("1 game,"));
}

#[test]
fn a_wxf_header_may_have_no_break_spaces() {
    let wxf = "FORMAT WXF\nEVENT\u{a0}\u{a0}Cup\u{a0}; 5m+2s\nSTART{ 1. C2.5 }END";
    let run = piped(&["convert", "--to", "csv", "--columns", "event,tag.TimeControl"], wxf);
    assert_eq!(run.ok(), "event,tag.TimeControl\nCup,300+2\n");
}
