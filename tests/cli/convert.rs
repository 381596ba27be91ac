//! `adli convert`: each format out and back in, and the filter language.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Scratch, adli, piped};

#[test]
fn each_format() {
    let runs: [&[&str]; 6] = [
        &["--to", "pgn"],
        &["--to", "jsonl"],
        &["--to", "csv"],
        &["--to", "csv", "--table", "moves"],
        &["--to", "csv", "--raw-csv", "--columns", "white,tag.annotator,rating,speed,tags"],
        &["--to", "epd", "--limit", "1"],
    ];
    let run = |flags: &[&str]| {
        format!(
            "=== {}\n{}",
            flags.join(" "),
            adli(&[&["convert", "fixtures/record.pgn", "fixtures/clocks.pgn"], flags].concat()).ok()
        )
    };
    assert_snapshot!(runs.map(run).concat());
}

#[test]
fn each_spelling() {
    let chess =
        "1. e4 {[%clk 0:01:00] Best.} d5!? (1... e5) 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=Q Bb4 6. Nf3 O-O *";
    let xboard = "[Variant \"shatranj\"]\n[FEN \"4k3/P6p/8/8/8/8/8/2BK4 w 0 1\"]\n\n1. Be3 h6 2. a8=Q *";
    let runs: [(&str, &[&str]); 10] = [
        (chess, &["--notation", "long"]),
        (chess, &["--notation", "uci", "--strip", "comments,variations,nags"]),
        (chess, &["--notation", "figurine", "--strip", "clocks"]),
        (chess, &["--letters", "german"]),
        (xboard, &[]),
        (xboard, &["--letters", "fe"]),
        ("1. Ee3 *", &["--rules", "shatranj", "--letters", "qb"]),
        ("1. Sf3 d5 2. d4 Sf6 3. Lf4 ½-½", &["--openings", "fixtures/openings.tsv"]),
        ("1. 炮二平五 卒７进１ *", &["--default-rules", "xiangqi", "--letters", "he"]),
        ("1. e4 ; a } brace\ne5 {two\nlines} *", &[]),
    ];
    let run = |(text, flags): (&str, &[&str])| {
        let written = piped(&[&["convert"], flags].concat(), text).ok();
        piped(&["check"], &written).ok();
        let told: Vec<_> = written.lines().filter(|line| !line.is_empty() && !line.contains("\"?")).collect();
        format!("=== {}\n{}\n", flags.join(" "), told.join("\n"))
    };
    assert_snapshot!(runs.map(run).concat());
}

/// What must survive any format. A writer may add the roster's unknowns and the tags of the setup.
fn contents(records: Vec<Value>) -> Vec<Value> {
    let kept = |mut record: Value| {
        let tags = record["tags"].as_object_mut().unwrap();
        tags.retain(|name, value| {
            !matches!(&**name, "Result" | "SetUp" | "Variant") && !value.as_str().unwrap().starts_with('?')
        });
        ["valid", "ruleset", "result", "tags", "repeated_tags", "comments", "nags", "moves"]
            .map(|field| record[field].clone())
            .into()
    };
    records.into_iter().map(kept).collect()
}

#[test]
fn every_fixture_survives_every_format() {
    let files = [
        "fixtures/quirks",
        "fixtures/edge",
        "fixtures/games",
        "fixtures/record.pgn",
        "fixtures/clocks.pgn",
        "fixtures/faulty.pgn",
    ];
    let direct = contents(adli(&[&["convert", "--to", "jsonl"], &files[..]].concat()).objects());
    for format in ["pgn", "json", "jsonl", "csv"] {
        let exported = adli(&[&["convert", "--to", format], &files[..]].concat()).ok();
        let back = contents(piped(&["convert", "--to", "jsonl"], piped(&["convert"], exported).ok()).objects());
        assert_eq!(back.len(), direct.len(), "{format}");
        for (back, direct) in back.iter().zip(&direct) {
            assert_eq!(back, direct, "{format}");
        }
    }
}

/// Naming the letters makes the writer spell every move afresh, where it would otherwise copy.
#[test]
fn copied_moves_are_spelled_as_fresh_ones_are() {
    let files = [
        "fixtures/quirks",
        "fixtures/games",
        "fixtures/record.pgn",
        "--where",
        "valid and ruleset !~ 'shatranj|indian|chaturanga|xiangqi'",
    ];
    let written = |flags: &[&str]| adli(&[&["convert", "--to", "jsonl"], &files[..], flags].concat()).ok();
    assert_eq!(written(&[]), written(&["--letters", "english"]));
}

#[test]
fn repeated_tags_are_written_so_that_they_start_no_game() {
    let record = r#"{"tags":{"ECO":["A00","A01"],"WhiteElo":["1","2"],"Opening":"x"},"moves":[{"san":"e4"}]}"#;
    let apart = "[ECO \"A00\"]\n[WhiteElo \"1\"]\n[ECO \"A01\"]\n[Opening \"x\"]\n[WhiteElo \"2\"]\n\n1. e4 *";
    let together = "[ECO \"A00\"]\n[ECO \"A01\"]\n[WhiteElo \"1\"]\n[WhiteElo \"2\"]\n[Opening \"x\"]\n\n1. e4 *\n\n";
    for input in [record, apart] {
        let written = piped(&["convert", "--to", "pgn"], input).ok();
        assert!(written.ends_with(together), "{written}");
    }
}

#[test]
fn tags_that_stand_in_or_repeat_survive_csv() {
    for tags in [
        "[Date \"2021.01.02\"]\n[UTCDate \"2021.01.02\"]",
        "[UTCDate \"2021.01.02\"]\n[Red \"A\"]",
        "[Event \"A\"]\n[Event \"B\"]",
        "[Date \"2.1.2021\"]\n[WhiteElo \"0\"]\n[Site \" x \"]",
    ] {
        let pgn = format!("{tags}\n[Result \"*\"]\n\n1. e4 *");
        let through = |format| {
            piped(&["convert", "--to", "jsonl"], piped(&["convert", "--to", format], &pgn).ok()).objects().remove(0)
        };
        let csv = through("csv");
        let json = through("json");
        assert_eq!((&csv["tags"], &csv["repeated_tags"]), (&json["tags"], &json["repeated_tags"]));
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it() {
    let saved = b"\xEF\xBB\xBFsep=;\r\nClub games;;;;;\r\nWhite;BLACK;Date;White Elo;Board;Movetext\r\n\
        '=A;\"B; b\";25/03/2024;2.100;1;1. e4 e5 1-0\r\n;;;;;\r\n\
        R\xE9ti;B;05/03/2024;1999.0;2;\"1. d4 {two\r\nlines} *\"\r\n\
        A;\"open;1;1;3;1. c4 *\r\nA;too few\r\nA;\"B\";3 May 2024;;4;\r\n";
    assert_snapshot!(piped(&["convert"], saved).transcript().replace('\r', ""));
}

#[test]
fn a_bad_json_record_costs_only_itself() {
    let lines = "{\"moves\": [{\"san\": \"e4\"}], \"tags\": {\"WhiteElo\": 2100}}\n{\"moves\": [{\"san\": \"e\n[1]\n{\"moves\": [{\"san\": \"e4 e5\"}]}\n{\n  \"moves\": [{\"uci\": \"g1f3\"}],\n  \"result\": \"1-0\"\n}\n";
    let newer = "{\"format\": 1, \"moves\": []}\n{\"format\": 2, \"plies\": {}}\n{\"format\": 1, \"moves\": []}\n";
    let columns = ["convert", "--to", "csv", "--columns", "line,white_elo,movetext"];
    assert_snapshot!([lines, newer].map(|text| piped(&columns, text).transcript()).concat());
}

/// Files that release 0.1 wrote. They are never made again: every later release must open them.
#[test]
fn stored_exports_still_open() {
    let expected = contents(adli(&["convert", "--to", "jsonl", "fixtures/stored/games.pgn"]).objects());
    assert!(expected.len() > 3);
    for file in ["games-1.json", "games-1.jsonl", "games-1.csv", "games-1.parquet", "games-1-summaries.parquet"] {
        assert_eq!(
            contents(adli(&["convert", "--to", "jsonl", &format!("fixtures/stored/{file}")]).objects()),
            expected,
            "{file}"
        );
    }
    assert_eq!(adli(&["rules", "perft", "fixtures/stored/ruleset-1.toml", "--depth", "2"]).ok(), "1920\n");
}

#[test]
fn rejects_are_set_aside_byte_for_byte() {
    let scratch = Scratch::new();
    let bad = b"[White \"R\xE9ti\"]\r\n\r\n1.e4   e4 *";
    scratch.write("in.pgn", [b"1. d4 *\r\n\r\n", &bad[..], b"\r\n\r\n1. c4 *"].concat());
    assert_eq!(
        scratch.adli(&["convert", "in.pgn", "--rejects", "bad.pgn", "--to", "csv", "--columns", "game"]).ok(),
        "game\n1\n3\n"
    );
    assert_eq!(scratch.read("bad.pgn").trim_ascii_end(), bad);
}

#[test]
fn filters_take_the_right_games() {
    let cases = [
        ("valid and white_elo >= 1500 and ending == \"checkmate\"", "1"),
        ("white_elo < black_elo", "1"),
        ("not white_elo", "2 3"),
        ("ending != 'checkmate'", "2"),
        ("outcome == null", "2"),
        ("year in (2021, 2024) and not (result = '0-1' or plies < 4)", "2"),
        ("white ~ '^Engine' || tag.source contains 'PUBLISHED'", "2 3"),
        ("ruleset not in ['chess']", "3"),
        ("date >= 2021-10-01 and date < \"2024.06\"", "1"),
        ("date == 2024", "2"),
        ("tag.WhiteElo > 1000", "1"),
        ("speed == 'blitz'", "1"),
        ("reaches(\"rnbqkb1r/ppp1pppp/5n2/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R w\")", "2"),
        ("reaches(\"rnbqkb1r/ppp1pppp/5n2/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R b\")", ""),
        ("material(\"KNEPPvKRN\")", "3"),
    ];
    let dilaram = adli(&["convert", "fixtures/historic.pgn", "--limit", "1"]).ok().replace("1-0", "*");
    let games = adli(&["convert", "fixtures/clocks.pgn"]).ok() + &dilaram;
    for (filter, expected) in cases {
        let taken = piped(&["convert", "--to", "csv", "--columns", "game", "--where", filter], &games).ok();
        assert_eq!(taken.lines().skip(1).collect::<Vec<_>>().join(" "), expected, "{filter}");
    }
}

#[test]
fn mistakes_in_arguments_come_before_any_output() {
    let filters = [
        "whte_elo > 1",
        "white_elo > 'high'",
        "white == Tal",
        "ending == 'mate'",
        "plies > 3 and",
        "(valid",
        "white ~ '('",
        "date < '1/2/2020'",
        "material('KR')",
        "white = \"A",
    ];
    let flags = filters.map(|filter| ["--where", filter]).into_iter().chain([
        ["--columns", "white,blak"],
        ["--columns", "san"],
        ["--letters", "germn"],
    ]);
    let refusal = |flags: [&str; 2]| {
        let run = adli(&[&["convert", "fixtures/record.pgn", "--to", "csv"], &flags[..]].concat());
        assert_eq!((run.code, &*run.stdout), (2, ""), "{flags:?}");
        run.stderr
    };
    assert_snapshot!(flags.map(refusal).collect::<String>());
}

/// Some columns of each game that a text holds, without the header.
fn rows(text: &str, columns: &str) -> Vec<String> {
    let run = piped(&["convert", "--to", "csv", "--columns", columns], text);
    assert_eq!(run.code, i32::from(run.stderr.contains("[bad-record]")), "{run:?}");
    run.stdout.lines().skip(1).map(String::from).collect()
}

#[test]
fn a_lost_bracket_costs_one_json_line_or_the_rest_of_an_array() {
    let records = ["a3", "b3", "c3"].map(|san| json!({"tags": {"White": "W"}, "moves": [{"san": san}, {"san": "e5"}]}));
    let array = Value::from_iter(records.clone());
    let lines = records.map(|record| format!("{record}\n")).concat();
    for (text, code, games) in [(format!("{array}"), 2, "1\n"), (format!("{array:#}"), 2, "1\n"), (lines, 1, "1\n3\n")]
    {
        // Each record has five, and the second's are taken out in turn.
        for (at, _) in text.match_indices(['}', ']']).skip(5).take(5) {
            let run = piped(&["convert", "--to", "csv", "--columns", "game"], [&text[..at], &text[at + 1..]].concat());
            assert_eq!((run.code, run.stdout), (code, format!("game\n{games}")), "{text} at {at}");
        }
    }
}

#[test]
fn null_in_json_is_empty() {
    let record = r#"{"tags":null,"repeated_tags":null,"comments":null,"nags":null,"source":null,"moves":[
        {"san":null,"uci":"e2e4","nags":null,"comments":null,"variations":null},{"san":"e5","uci":null}]}"#;
    assert_eq!(rows(record, "valid,movetext"), ["true,1. e4 e5 *"]);
}

#[test]
fn edited_tags_reach_an_invalid_game() {
    let edited = |text: &str, tags: Value| {
        let mut record = piped(&["convert", "--to", "jsonl"], text).objects().remove(0);
        record["tags"] = tags;
        piped(&["convert"], record.to_string()).ok()
    };
    let text = "[event  \"E\"]\n[White \"W\"]\n[Black \"B\"]\n\n1.e5 *\n\n";
    let cases = [
        (json!({"Black": "B", "White": "W", "Event": "E", "Site": null}), text),
        (Value::Null, text),
        (json!({"Event": "E", "White": "X", "Black": 7}), "[event  \"E\"]\n[White \"X\"]\n[Black \"7\"]\n\n1.e5 *\n\n"),
        (json!({"Event": "E", "Black": "B"}), "[event  \"E\"]\n[Black \"B\"]\n\n1.e5 *\n\n"),
        (json!({"Event": "E", "Black": null, "Site": "S"}), "[event  \"E\"]\n[Site \"S\"]\n\n1.e5 *\n\n"),
        (json!({}), "1.e5 *\n\n"),
    ];
    for (tags, expected) in cases {
        assert_eq!(edited(text, tags), expected);
    }
    assert_eq!(edited("1.e5 *", json!({"Site": "S"})), "[Site \"S\"]\n\n1.e5 *\n\n");
}

#[test]
fn an_invalid_game_keeps_the_rules_that_it_broke() {
    let cases = [
        ("1.e4   *", "[Variant \"shatranj\"]\n\n1.e4   *\n\n"),
        (
            "[white  \"W\"]\n[Variant \"chess\"]\n[VariantMen \"B:D\"]\n[Round \"1\"]\n\n1.e4 *",
            "[white  \"W\"]\n[Round \"1\"]\n[Variant \"shatranj\"]\n\n1.e4 *\n\n",
        ),
        ("[Variant \"Shatranj\"] 1.e4 *", "[Variant \"Shatranj\"] 1.e4 *\n\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(piped(&["convert", "--rules", "shatranj"], text).ok(), expected);
        assert_eq!(rows(expected, "ruleset,valid"), ["shatranj,false"]);
    }
}

#[test]
fn overridden_headers_are_not_exported() {
    let text = "[Variant \"shatranj\"][VariantMen \"B:D\"] 1. Ba3 *";
    for format in ["pgn", "jsonl", "csv"] {
        let exported = piped(&["convert", "--rules", "shatranj", "--to", format], text).ok();
        assert_eq!(rows(&exported, "ruleset,valid"), ["shatranj,true"], "{format}");
    }
}

#[test]
fn a_language_is_for_pgn_only() {
    let run = piped(&["convert", "--letters", "es", "--to", "csv"], "1. e4 e5 2. Ke2 *");
    assert_eq!((run.code, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("Spanish is for PGN only"), "{}", run.stderr);
}

#[test]
fn games_without_tags_may_stand_line_by_line() {
    assert_eq!(rows("1. e4 e5\n1. d4 d5\n1. c4\n", "movetext"), ["1. e4 e5 *", "1. d4 d5 *", "1. c4 *"]);
    for text in ["1. e4\n1. e5", "1. e4\n1. ... e5", "1. e4 (1. d4 d5)\n1. e5", "1. e4 e5 (\n1. c5)"] {
        assert_eq!(rows(text, "plies"), ["2"], "{text}");
    }
}

#[test]
fn a_game_that_breaks_off_swallows_no_other() {
    let scratch = Scratch::new();
    let games = ["1. e4 {open", "e4 e4", "[FEN \"?!\"]", "[White \"W\"] 1. d4 (1. c4", "1. e4 N", "1. c4 } Ke3 *"];
    let names = ["a", "b", "c", "d", "e", "f"];
    for (name, game) in names.iter().zip(games) {
        scratch.write(name, game);
    }
    let alone: Vec<_> = games.iter().flat_map(|game| rows(game, "plies,error")).collect();
    assert_eq!(alone.len(), games.len());
    for verb in ["convert", "fix"] {
        let joined = scratch.adli(&[&[verb], &names[..]].concat()).stdout;
        assert_eq!(rows(&joined, "plies,error"), alone, "{joined}");
    }
}

#[test]
fn no_output_replaces_rules_or_openings() {
    let scratch = Scratch::new();
    let rules = "name = \"mine\"\nextends = \"chess\"\n";
    scratch.write("in.pgn", "1. e4 *").write("mine.txt", rules).write("eco.txt", "eco\tname\tpgn\nB00\tKing\t1. e4\n");
    let runs = [
        ["convert", "--rules", "mine.txt"],
        ["fix", "--default-rules", "mine.txt"],
        ["check", "--rules-path", "mine.txt"],
        ["compare", "--under", "mine.txt"],
        ["convert", "--openings", "eco.txt"],
        ["stats", "--openings", "eco.txt"],
    ];
    for [verb, flag, file] in runs {
        let run = scratch.adli(&[verb, "in.pgn", flag, file, "-o", file]);
        assert!(run.code == 2 && run.stderr.contains("this is also an input"), "{verb} {flag}: {run:?}");
    }
    assert_eq!(scratch.read("mine.txt"), rules.as_bytes());
}

#[test]
fn cyrillic_files_and_a_spaced_en_passant_are_read() {
    assert_eq!(
        rows("1. е4 а6 2. е5 d5 3. ехd6 e. p. с6 4. Кс3 *", "valid,movetext"),
        ["true,1. e4 a6 2. e5 d5 3. exd6 c6 4. Nc3 *"]
    );
    assert!(piped(&["check", "--format", "jsonl"], "1. е4 *").ok().contains("sloppy-notation"));
}

#[test]
fn a_cell_may_hold_a_whole_game() {
    let table = "event,white,black,pgn\nOpen,tal,Keres,\"[White \"\"Tal\"\"]\n[Event \"\"Riga\"\"]\n\n1. e4 1-0\"\n";
    assert_eq!(rows(table, "event,white,black,valid,tags,movetext"), ["Riga,Tal,Keres,true,,1. e4 1-0"]);
}

#[test]
fn a_filter_names_rulesets_loosely_and_boards_exactly() {
    let run = |filter| piped(&["convert", "--to", "csv", "--columns", "game", "--where", filter], "1. e4 *");
    assert_eq!(run("ruleset == 'Chess' and ruleset != 'King of the Hill'").ok(), "game\n1\n");
    let uneven = run("reaches('rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN')");
    assert!(uneven.code == 2 && uneven.stderr.contains("another has 7") && uneven.stderr.contains('^'), "{uneven:?}");
}

#[test]
fn json_may_have_been_through_a_data_frame() {
    let record = r#"{"format":1.0,"ruleset":"","result":"","source":"","moves":[{"san":"e4","nags":[1.0,"14"]}]}"#;
    assert_eq!(rows(record, "ruleset,movetext"), ["chess,1. e4 $1 $14 *"]);
}

#[test]
fn a_row_of_totals_is_no_game() {
    let run =
        piped(&["convert", "--to", "csv", "--columns", "white"], "white,white_elo,result\nTal,2700,1-0\n,2700,\n");
    assert!(run.stderr.contains("-:3: this is no row of a games table: it has no pair of players"), "{}", run.stderr);
    assert_eq!((run.code, &*run.stdout), (1, "white\nTal\n"));
}

#[test]
fn another_programs_table_keeps_its_columns_and_its_moves() {
    let table = "White,Black,Result,Rating,Game\nA,B,1-0,good,1. e4 e5 1-0\n";
    assert_eq!(rows(table, "plies,tag.Rating,tag.Game"), ["2,good,"]);
    assert_eq!(rows("White,Black,Result,Variation\nA,B,1-0,1. e4 c5\n", "plies,tag.Variation"), ["0,1. e4 c5"]);
    assert_eq!(rows("White,Black,Ruleset,Plies\nA,B,chess,9\n", "plies,tag.Plies"), ["0,"]);
}

/// If each row searched all those after it, this would take minutes.
#[test]
fn stray_quotes_cost_only_their_rows() {
    let table = format!("white,black,movetext\n{}{}", "a\",\"b\n".repeat(50_000), "A,B,1. e4 *\n".repeat(3));
    assert_eq!(rows(&table, "white,plies"), ["A,1"; 3]);
}

#[test]
fn rejects_read_back_as_the_games_that_they_were() {
    let scratch = Scratch::new();
    let stored = r#"{"ruleset":"shatranj","moves":[{"san":"Ee3"},{"san":"e5"}]}"#;
    scratch.write("a.pgn", "1. e4 {oops e5").write("b.pgn", "1. d4 d5 2. Ke3 {x} *").write("c.jsonl", stored);
    scratch.adli(&["convert", "a.pgn", "b.pgn", "c.jsonl", "--rejects", "bad.pgn"]).ok();
    let rejects = String::from_utf8(scratch.read("bad.pgn")).unwrap();
    assert_eq!(rows(&rejects, "ruleset,plies,valid"), ["chess,1,false", "chess,2,false", "shatranj,1,false"]);
}

#[test]
fn what_a_filter_cannot_judge_is_said() {
    let said = |filter| piped(&["convert", "--where", filter], "{\"moves\":[]}\n{\"moves\":7}").stderr;
    assert!(said("white == 'A'").contains("left out 1 unreadable record"));
    assert!(said("not ruleset in ('chess', 'shatrang')").contains("did you mean `shatranj`?"));
}

#[test]
fn two_tags_compare_as_numbers() {
    let text = "[A \"999\"][B \"2000\"] *\n\n[A \"2000\"][B \"999\"] *";
    assert_eq!(
        piped(&["convert", "--where", "tag.A > tag.B", "--to", "csv", "--columns", "game"], text).ok(),
        "game\n2\n"
    );
}

#[test]
fn a_table_of_openings_serves_filters_and_sorting_too() {
    let table = Scratch::new();
    table.write("t.tsv", "eco\tname\tpgn\nB20\tSicilian\t1. e4 c5\nA00\tPolish\t1. b4\nD00\tClosed\t1. d4 d5\n");
    table.write("in.pgn", "[ECO \"D00\"] 1. e4 c5 *\n\n1. d4 d5 *\n\n1. b4 *");
    let flags = [
        "convert",
        "in.pgn",
        "--openings",
        "t.tsv",
        "--where",
        "eco < 'C'",
        "--sort",
        "eco",
        "--to",
        "csv",
        "--columns",
        "game,eco",
    ];
    assert_eq!(table.adli(&flags).ok(), "game,eco\n3,A00\n1,B20\n");
}

#[test]
fn the_moves_table_does_not_claim_to_keep_invalid_games() {
    let run = piped(&["convert", "--to", "csv", "--table", "moves"], "1. e4 e5 2. Ke3 *");
    assert!(run.stderr.contains("only as far as the moves could be played"), "{}", run.stderr);
}
