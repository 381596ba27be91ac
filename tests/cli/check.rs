//! `adli check`: verdicts, their words, and the flags that weigh them.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Scratch, adli, fixture, piped};

/// What a known answer calls a field of a record.
fn observed(record: &Value, field: &str, wanted: &Value) -> Value {
    let diagnostics = record["diagnostics"].as_array().unwrap();
    match field {
        "fault" => diagnostics
            .iter()
            .find(|fault| fault["severity"] == "error")
            .map_or(Value::Null, |fault| fault["code"].clone()),
        "placement" => record["final_fen"].as_str().unwrap().split([' ', '[']).next().unwrap().replace('~', "").into(),
        "ending"
            if wanted == "variant-end"
                && !matches!(record["ending"].as_str(), None | Some("checkmate" | "stalemate")) =>
        {
            wanted.clone()
        }
        "claims" => {
            let mut claims: Vec<_> =
                record["claims"].as_array().unwrap().iter().map(|claim| claim.as_str().unwrap()).collect();
            claims.sort_unstable();
            claims.into()
        }
        "tags" => wanted
            .as_object()
            .map_or(Value::Null, |tags| tags.keys().map(|name| (name.clone(), record["tags"][name].clone())).collect()),
        _ => record[field].clone(),
    }
}

#[test]
fn every_fixture_gets_its_known_answer() {
    for answer in fs::read_to_string(fixture("answers.jsonl")).unwrap().lines() {
        let answer: Value = serde_json::from_str(answer).unwrap();
        let file = format!("fixtures/{}", answer["file"].as_str().unwrap());
        let (records, wanted) =
            (adli(&["convert", "--to", "jsonl", &file]).objects(), answer["games"].as_array().unwrap());
        assert_eq!(records.len(), wanted.len(), "games in {file}");
        for (record, wanted) in records.iter().zip(wanted) {
            for (field, wanted) in wanted.as_object().unwrap() {
                assert_eq!(&observed(record, field, wanted), wanted, "{field} of game {} in {file}", record["game"]);
            }
        }
        let warns = records
            .iter()
            .flat_map(|record| record["diagnostics"].as_array().unwrap())
            .any(|fault| fault["severity"] == "warning");
        assert!(warns || answer["warns"] != true, "no warning in {file}");
    }
}

/// A code's example, with what stands between angle brackets made real.
fn example(code: &str) -> Vec<u8> {
    let text = fs::read_to_string(fixture(&format!("diagnostics/{code}.txt"))).unwrap();
    let text =
        text.replace("<16 MiB of text>", &"x".repeat(16 << 20)).replace("<1,001 closing braces>", &"}".repeat(1001));
    text.split("<byte E9>").map(str::as_bytes).collect::<Vec<_>>().join(&0xE9)
}

#[test]
fn every_code_has_a_page_an_example_and_a_snapshot() {
    let listing = adli(&["explain"]).ok();
    assert_snapshot!("codes", listing);
    for code in listing.lines().filter_map(|line| line.split(' ').next()).filter(|code| !code.is_empty()) {
        let run = piped(&["check", "--max-shown", "1"], example(code));
        assert!(run.transcript().contains(&format!("[{code}]")), "the example of {code} does not raise it");
        assert_snapshot!(
            format!("code-{code}"),
            format!("{}\n--- check\n{}", adli(&["explain", code]).ok(), run.transcript())
        );
    }
}

#[test]
fn faults_are_explained_in_the_rulesets_terms() {
    let mut reasons = String::new();
    for verdict in adli(&["check", "--format", "jsonl", "fixtures/faulty.pgn"]).objects() {
        assert_eq!(verdict["valid"], false, "{verdict}");
        let fault =
            verdict["diagnostics"].as_array().unwrap().iter().find(|fault| fault["severity"] == "error").unwrap();
        let help =
            fault["help"].as_str().map_or_else(String::new, |help| format!("\n    {}", help.replace('\n', "\n    ")));
        reasons += &format!("{}:{} {}{help}\n", fault["line"], fault["column"], fault["message"].as_str().unwrap());
    }
    assert_snapshot!(reasons);
}

#[test]
fn a_larger_board_is_suggested_for_its_own_squares_men_or_notation() {
    for (game, rules) in [
        ("1. i4 i5 2. j3 j6 *", "capablanca"),
        ("1. Ab3 Ab6 2. Cg3 Cg6 *", "capablanca"),
        ("1. C2=5 H8+7 2. H2+3 R9=8 *", "xiangqi"),
    ] {
        let verdicts = piped(&["check", "--format", "jsonl"], game).objects();
        let help = &verdicts[0]["diagnostics"][0]["help"];
        assert!(help.as_str().unwrap().contains(&format!("replays under {rules}")), "{game}: {help}");
    }
}

#[test]
fn verdicts_for_programs() {
    let files =
        ["fixtures/edge/04-stalemate-scored-as-draw.indian-9c.pgn", "fixtures/edge/45-perpetual-check.shatranj.pgn"];
    let runs =
        ["jsonl", "json", "csv"].map(|format| adli(&["check", "--format", format, files[0], files[1]]).transcript());
    assert_snapshot!(runs.concat());
}

#[test]
fn claims_of_modern_chess() {
    let claims = |fen: &str, moves: &str| {
        piped(&["check", "--format", "jsonl"], format!("[FEN \"{fen}\"]\n{moves} *")).objects()[0]["claims"].clone()
    };
    assert_eq!(claims("4k3/8/8/8/8/8/8/R3K3 w - - 99 80", "Ra2"), json!(["fifty-moves"]));
    assert_eq!(claims("4k3/8/8/8/8/8/8/R3K3 w - - 98 80", "Ra2"), json!([]));
    assert_eq!(claims("2b1k3/8/8/8/8/8/8/4KB2 w - - 0 1", ""), json!(["insufficient-material"]));
    assert_eq!(claims("4kb2/8/8/8/8/8/8/4KB2 w - - 0 1", ""), json!([]));
    // The first of the three positions still had the right to castle.
    assert_eq!(claims("4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "Ra2 Kd8 Ra1 Ke8 Ra2 Kd8 Ra1 Ke8"), json!([]));
    assert_eq!(claims("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "Ra2 Kd8 Ra1 Ke8 Ra2 Kd8 Ra1 Ke8"), json!(["repetition"]));
}

#[test]
fn flags_weigh_warnings_without_changing_validity() {
    let exit = |flags: &[&str], text: &str| piped(&[&["check"], flags].concat(), text).code;
    let (sloppy, titled) = ("1. e2e4 *", "A title\n\n1. e4 *");
    assert_eq!(exit(&[], sloppy), 0);
    assert_eq!(exit(&["--strict"], sloppy), 1);
    assert_eq!(exit(&["--deny", "sloppy-notation"], sloppy), 1);
    assert_eq!(exit(&["--strict", "--allow", "sloppy-notation"], sloppy), 0);
    assert_eq!((exit(&[], titled), exit(&["--strict"], titled)), (0, 1));
    assert_eq!(exit(&["--allow", "slopy-notation"], sloppy), 2);
    assert_eq!(piped(&["check", "--strict", "--format", "jsonl"], sloppy).objects()[0]["valid"], true);
}

#[test]
fn like_faults_are_counted_and_output_is_the_same_on_any_threads() {
    let scratch = Scratch::new();
    scratch.write("many.pgn", "[Event \"?\"]\n\n1. e4 e5 2. Ke3 *\n\n[Event \"?\"]\n\n1. d2d4 *\n\n".repeat(6000));
    let run =
        |flags: &[&str], threads| scratch.adli(&[&["check", "many.pgn", "many.pgn", "-j", threads], flags].concat());
    let text = run(&["--max-shown", "2"], "1");
    assert_eq!((text.stdout.matches("error[").count(), text.stdout.matches("11,998 not shown").count()), (2, 2));
    assert_eq!(text, run(&["--max-shown", "2"], "5"));
    let listed = run(&["--format", "csv", "--where", "valid"], "1");
    assert!(listed.stdout.lines().last().unwrap().starts_with("many.pgn,12000,47997,1,chess,true"));
    assert_eq!(listed, run(&["--format", "csv", "--where", "valid"], "5"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "\u{1B}]0;x\u{7}\n[White \"\u{1B}[2J\u{9B}\u{202E}\"]\n[Variant \"\u{1B}c\"]\n\n1. e4 {\u{1B}[31m} *\n\n[Date \"\u{7}x\"]\n1. e4 {\u{8}} e9\u{9B} *";
    for verb in ["check", "compare"] {
        let transcript = piped(&[verb], hostile).transcript();
        assert!(
            transcript.contains('␛')
                && !transcript.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202E}'),
            "{transcript:?}"
        );
    }
}

#[test]
fn a_guess_never_hides_a_typo() {
    let verdict = |flags: &[&str], text: &str| {
        piped(&[&["check", "--format", "jsonl"], flags].concat(), text).objects().remove(0)
    };
    // Spanish would read R as the king, but no letter here is Spanish.
    assert_eq!(verdict(&[], "1. e4 e5 2. Re2 *")["valid"], false);
    assert_eq!(verdict(&["--from-letters", "es"], "1. e4 e5 2. Re2 *")["diagnostics"], json!([]));
    assert_eq!(verdict(&["--from-letters", "english"], "1. Sf3 *")["valid"], false);
    // The fault is reported under the reading that got clearly further.
    assert_eq!(verdict(&[], "1. Sf3 Sf6 2. Sc3 Sc6 3. Lb5 *")["plies"], 4);
    let shuffled = fs::read_to_string(fixture("quirks/chess960_no_variant_tag.pgn")).unwrap();
    assert_eq!(verdict(&[], &shuffled)["ruleset"], "chess960");
    assert_eq!(verdict(&["--rules", "chess"], &shuffled)["valid"], false);
}

#[test]
fn a_move_cut_short_is_no_novelty() {
    let valid = |text| piped(&["check", "--format", "jsonl"], text).objects()[0]["valid"] == true;
    assert_eq!(
        ["1. e4 e5 2. N", "1. e4 N", "1. e4 e5 2. N Nc6 *", "1. e4 N e5 N *"].map(valid),
        [false, false, false, true]
    );
}

#[test]
fn xiangqi_is_one_game_in_every_notation() {
    let spellings = [
        "Che3 Hg8 Hg3 Rh10",
        "Che2 Hg7 Hg2 Rh9",
        "h2e2 h9g7 h0g2 i9h9",
        "H2-E2 H9-G7 H0-G2 I9-H9",
        "C2=5 H8+7 H2+3 R9.8",
        "C2.5 h8+7 H2+3 r9.8",
        "炮二平五 马８进７ 马二进三 车９平８",
    ];
    for moves in spellings {
        let verdict = piped(&["check", "--format", "jsonl"], format!("[Game \"Chinese Chess\"]\n\n1. {moves} *"))
            .objects()
            .remove(0);
        assert_eq!(
            verdict["final_fen"], "rnbakabr1/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKAB1R w - - 4 3",
            "{moves}"
        );
    }
}

#[test]
fn verdicts_side_by_side() {
    let baring = "[FEN \"1k6/2R5/8/8/8/8/5r2/6K1 w\"]\n\n1. Kxf2 Kxc7 *";
    let under = ["compare", "--under", "shatranj", "--under", "indian-9c"];
    let untagged =
        "1. Nf3 f6 2. Ne5 a6 3. Nxd7 1-0\n\n1. e4 d5 2. exd5 Qxd2 0-1\n\n1. e4 d5 2. exd5 Qd5 3. Qh5 Qxg2 4. Qxf7 1-0";
    let runs = [
        piped(&under, baring),
        piped(&[&under[..], &["--format", "jsonl"]].concat(), baring),
        piped(&[&under[..], &["--format", "csv"]].concat(), baring),
        piped(&["compare"], baring),
        piped(&["compare", "--quiet"], untagged),
    ];
    assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn suggestions_are_in_the_records_language() {
    let verdicts = piped(&["check", "--from-letters", "spanish", "--format", "jsonl"], "1. Nf3 *").objects();
    assert_eq!(verdicts[0]["diagnostics"][0]["help"], "the nearest legal moves are Cf3 and f3");
}

#[test]
fn a_move_means_the_same_however_much_text_follows() {
    for padding in [String::new(), " ".repeat(100)] {
        let verdicts =
            piped(&["check", "--format", "jsonl"], format!("1. e4 e5 2. Bc4 Nc6 3. Kf11 -0{padding}")).objects();
        assert_eq!((&verdicts[0]["valid"], &verdicts[0]["plies"]), (&json!(false), &json!(4)));
    }
}

/// Each game's plies, result and codes.
fn outline(text: impl AsRef<[u8]>) -> Vec<String> {
    let line = |verdict: &Value| {
        let codes = verdict["diagnostics"].as_array().unwrap().iter().map(|fault| &fault["code"]);
        let words = [&verdict["result"]].into_iter().chain(codes).map(|word| word.as_str().unwrap());
        format!("{} {}", verdict["plies"], words.collect::<Vec<_>>().join(" "))
    };
    piped(&["check", "--format", "jsonl"], text).objects().iter().map(line).collect()
}

#[test]
fn nothing_among_the_moves_vanishes_unsaid() {
    for (text, expected) in [
        ("1. 5254 5755 2. 7163 1-0", "0 1-0 unreadable-move stray-text"),
        ("1. e4 e5 30 2. d4 1-0", "3 1-0 stray-text"),
        ("1 e4 e5 2 {or} d4 1-0", "3 1-0"),
        ("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 00 00 *", "8 * sloppy-notation"),
        ("1. e4 {best 1... e5 {also} 1-0", "1 1-0 runaway-comment"),
        ("1. e4 {a {curly remark} e5 1-0", "2 1-0"),
        ("1. e4 e5; 2. d4 d5; 1-0", "2 * runaway-comment missing-marker"),
        ("1. e4\u{200E} e5 1/2-0", "2 *"),
        ("1. e4 e5 0-1/2", "2 *"),
        ("1. e4 e5 0.5-0.5", "2 1/2-1/2 sloppy-notation"),
    ] {
        assert_eq!(outline(format!("[Event \"?\"]\n\n{text}")), [expected], "{text}");
    }
}

#[test]
fn a_game_of_tags_alone_takes_none_of_the_next_games() {
    let next = "[Variant \"shatranj\"]\n[Event \"B\"]\n[Result \"0-1\"]\n\n1. Ee3 0-1";
    for first in ["[Result \"1-0\"]", "[Event \"A\"]\n[Result \"1-0\"]"] {
        assert_eq!(outline(format!("{first}\n\n{next}")), ["0 1-0 missing-marker", "1 0-1"], "{first}");
    }
}

#[test]
fn words_under_the_tags_make_no_second_game() {
    assert_eq!(outline("[Event \"two\nlines\"]\n\n1. e4 1-0"), ["1 1-0 malformed-tag stray-text"]);
    assert_eq!(outline("[Event \"?\"]\nA title\n\n1. e4 1-0"), ["0 1-0 unreadable-move"]);
    assert_eq!(outline("[Event \"?\"]\n\n1. P-Z4\n\n1. e4 1-0"), ["0 * unreadable-move missing-marker", "1 1-0"]);
}

#[test]
fn chinese_moves_show_their_encoding() {
    for (encoding, moves) in [(encoding_rs::GBK, "炮二平五 马８进７"), (encoding_rs::BIG5, "炮二平五 馬８進７")]
    {
        let text = format!("[Game \"Chinese Chess\"]\n\n1. {moves} *");
        let mixed = ["[Event \"Réti\"]\n".as_bytes(), &encoding.encode(&text).0].concat();
        assert_eq!(outline(&mixed), ["2 * guessed-encoding"], "{moves}");
        assert!(piped(&["convert"], mixed).ok().starts_with("[Event \"Réti\"]"));
    }
}

#[test]
fn help_names_the_likely_cause() {
    for (moves, expected) in [
        ("1. e4 e5 2. Nf3 3. Bb5", "`adli fix --guess` looks for what fits"),
        ("1. e4 e5 thinks", "if this is a remark, put it in braces: {thinks}"),
        ("1. P-K5 P-K4", "the nearest legal moves are P-K3 and P-K4"),
        ("1. 5254 5755", "numeric notation is not read"),
    ] {
        let verdicts = piped(&["check", "--format", "jsonl"], format!("[Event \"?\"]\n\n{moves} *")).objects();
        let error = verdicts[0]["diagnostics"].as_array().unwrap().iter().find(|fault| fault["severity"] == "error");
        assert_eq!(error.unwrap()["help"], expected);
    }
}

#[test]
fn remarks_in_parentheses_stay_remarks() {
    let written = piped(&["convert"], "1. e4 (!) e5 2. Nf3 (=) *").ok();
    assert!(written.replace("{ ", "{").replace(" }", "}").contains("1. e4 $1 e5 2. Nf3 {(=)} *"), "{written}");
}

#[test]
fn records_of_tags_alone_are_told_apart_by_two_names_that_come_again() {
    let whites = |text: &str| piped(&["convert", "--to", "csv", "--columns", "white"], text).ok();
    let record = |white| format!("[White \"{white}\"]\n[Black \"?\"]\n[Result \"1-0\"]\n");
    assert_eq!(whites(&["A", "B", "C"].map(record).concat()), "white\nA\nB\nC\n");
    assert_eq!(whites(&(record("A") + "[White \"B\"]\n[ECO \"A00\"]\n1. a3 1-0")), "white\nA\n");
}

#[test]
fn every_date_is_respelled() {
    let fixed = piped(&["fix"], "[EventDate \"25/02/2024\"]\n[UTCDate \"2024-3-5\"]\n\n1. e4 *\n").ok();
    for tag in ["[Date \"2024.03.05\"]", "[EventDate \"2024.02.25\"]", "[UTCDate \"2024.03.05\"]"] {
        assert!(fixed.contains(tag), "{fixed}");
    }
}
