//! `adli rules`, users' own rulesets, and rules in a game's own tags.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{ROOT, Scratch, adli, command, finish, fixture, piped};

#[test]
fn perft_counts_are_the_known_ones() {
    for row in fs::read_to_string(fixture("perft.tsv")).unwrap().lines().skip(1) {
        let [ruleset, fen, depth, nodes, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        assert_eq!(
            adli(&["rules", "perft", ruleset, "--depth", depth, "--fen", fen, "--rules-path", "fixtures/rules"])
                .ok()
                .trim(),
            nodes,
            "{row}"
        );
    }
}

#[test]
fn rulesets_in_words() {
    assert_snapshot!("list", adli(&["rules", "list"]).ok());
    for name in ["shatranj", "shatranj-medina", "indian-9c", "chaturanga-early", "atomic", "xiangqi", "grasshopper"] {
        assert_snapshot!(format!("show-{name}"), adli(&["rules", "show", name, "--rules-path", "fixtures/rules"]).ok());
    }
    let pairs = [["shatranj", "indian-9c"], ["chess", "racingkings"], ["chess", "normal"]];
    assert_snapshot!("diff", pairs.map(|[one, other]| adli(&["rules", "diff", one, other]).ok()).join("---\n"));
}

#[test]
fn a_printed_ruleset_loads_back_as_the_same_rules() {
    let scratch = Scratch::new();
    for ruleset in adli(&["rules", "list", "--format", "jsonl"]).objects() {
        let name = ruleset["name"].as_str().unwrap();
        scratch.write("copy.toml", adli(&["rules", "show", name, "--format", "toml"]).ok());
        assert_eq!(scratch.adli(&["rules", "show", "copy.toml"]).ok(), adli(&["rules", "show", name]).ok());
    }
}

#[test]
fn the_schema_is_the_one_in_grammar() {
    let stored = fs::read_to_string(format!("{ROOT}/grammar/ruleset.schema.json")).unwrap();
    assert_eq!(adli(&["rules", "schema"]).ok(), stored);
}

fn judged(flags: &[&str], pgn: &str) -> Vec<[Value; 4]> {
    let verdicts = piped(&[&["check", "--format", "jsonl"], flags].concat(), pgn).objects();
    verdicts.iter().map(|verdict| ["valid", "plies", "outcome", "ending"].map(|field| verdict[field].clone())).collect()
}

#[test]
fn house_rules_are_indian_rules_as_a_file_and_as_headers() {
    let indian = fs::read_to_string(fixture("games/indian-9c.pgn")).unwrap();
    let expected = judged(&[], &indian);
    assert!(expected.len() > 4);
    let named = indian.replace("[Variant \"indian-9c\"]", "[Variant \"House Rules\"]");
    assert_eq!(judged(&["--rules", "fixtures/rules/house-rules.toml"], &indian), expected);
    assert_eq!(judged(&["--rules-path", "fixtures/rules"], &named), expected);
    assert_eq!(
        judged(
            &["--default-rules", "fixtures/rules/house-rules.toml"],
            &indian.replace("[Variant \"indian-9c\"]\n", "")
        ),
        expected
    );
    let array = "enrkfrne/pppppppp/8/8/8/8/PPPPPPPP/ENRKFRNE w - - 0 1";
    let headers = format!(
        "[VariantFamily \"shatranj\"]\n[VariantMen \"E:D\"]\n[VariantRules \"stalemate=stalemated-wins; baring=wins; start={array}\"]\n[Variant "
    );
    assert_eq!(judged(&[], &named.replace("[Variant ", &headers)), expected);

    let mut with_variable = command(ROOT.as_ref(), &["check"]);
    with_variable.env("ADLI_RULES_PATH", "fixtures/rules");
    assert!(!finish(with_variable, named.as_bytes()).stdout.contains("unknown-variant"));
}

#[test]
fn headers_define_new_men_and_boards() {
    let amazon = "[Variant \"amazon\"]\n[VariantMen \"A:QN;K:KisO2\"]\n[FEN \"rnbakbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBAKBNR w KQkq - 0 1\"]\n\n1. Ae3 Ac6 *\n\n";
    let small = "[VariantFamily \"shatranj\"]\n[VariantRules \"drops=true\"]\n[FEN \"rnkr/pppp/4/PPPP/RNKR w\"]\n\n1. a3 bxa3 2. bxa3 P@b3 *\n\n";
    let broken = "[VariantMen \"N:Nq\"]\n\n1. e4 *\n\n";
    let verdicts = judged(&[], &[amazon, broken, small].concat());
    assert_eq!(
        verdicts.iter().map(|[valid, plies, ..]| (valid == true, plies.as_u64().unwrap())).collect::<Vec<_>>(),
        [(true, 2), (false, 0), (true, 4)]
    );
}

#[test]
fn embedded_rules_need_no_file() {
    for (name, moves) in
        [("los-alamos", "1. c3 d4 2. cxd4"), ("knightmate", "1. Kf3 e5 2. g3 d5 3. Mg2"), ("house-rules", "1. Ba3 Bh6")]
    {
        for format in ["pgn", "jsonl", "csv"] {
            let rules = format!("fixtures/rules/{name}.toml");
            let embedded =
                piped(&["convert", "--rules", &rules, "--embed-rules", "--to", format], format!("{moves} *")).ok();
            let verdict = piped(&["check", "--format", "jsonl"], &embedded).objects().remove(0);
            assert!(
                verdict["valid"] == true && verdict["ruleset"] == name && verdict["plies"] != 0,
                "{embedded}{verdict}"
            );
        }
    }
}

#[test]
fn bad_files_are_refused_with_their_line() {
    let heir = |rest: &str| format!("name = \"bad\"\nextends = \"chess\"\n{rest}\n");
    let cases = [
        heir("[rules]\nstalemat = \"draw\""),
        heir("[rules]\n\nbaring = \"win\""),
        heir("[rules]\ndrops = \"yes\""),
        heir("[pieces.knight]\nmoves = \"NX\""),
        heir("[pieces.knight]\nmoves = \"zB\""),
        heir("[pieces.knight]\nmoves = \"pN\""),
        heir("[pieces.knigth]\nmoves = \"N\""),
        heir("[pieces.bat]\nmoves = \"N\"\nletter = \"B\""),
        heir("[rules]\npromotion = [\"qeen\"]"),
        heir("[rules]\ngoal = \"d4-e9\""),
        heir("[rules]\ndrops = true\nexplosions = true"),
        heir("[rules]\nking-safety = false\ncheck-limit = 3"),
        heir("start = [\"k11/12/12/12/12/12/12/12/12/12/12/K11 w\"]"),
        heir("start = [\"kk6/8/8/8/8/8/8/K7 w\"]"),
        heir("stalemate = \"draw\""),
        heir("[rules]\ncastling = false"),
        heir("start = \"k7/8/8/8/8/8/8/K7 w\""),
        heir("format = 2"),
        heir("start = [\"k7/8/8/8/8/8/8/K7[Nn] w\"]"),
        heir("description = “curly”"),
        "extends = \"shatrang\"".into(),
        "name = \"bad\"\nextends = \"other\"".into(),
        String::new(),
    ];
    let scratch = Scratch::new();
    scratch.write("other.toml", "extends = \"bad.toml\"");
    let refusal = |text: &String| {
        let run = scratch.write("bad.toml", text).adli(&["check", "--rules", "bad.toml"]);
        assert_eq!((run.code, &*run.stdout), (2, ""), "{text}");
        run.stderr
    };
    assert_snapshot!(cases.iter().map(refusal).collect::<String>());
}

#[test]
fn a_file_as_notepad_saves_it() {
    let text = fs::read_to_string(fixture("rules/house-rules.toml")).unwrap().replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::new();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), utf16] {
        assert_eq!(
            scratch.write("saved.toml", bytes).adli(&["rules", "perft", "saved.toml", "--depth", "2"]).ok(),
            "196\n"
        );
    }
}

#[test]
fn rules_and_notations_as_their_owners_define_them() {
    let verdict = |game: &Value| {
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        let facts = ["ruleset", "outcome", "final_fen"].map(|field| text(&game[field])).join("  ");
        let faults = game["diagnostics"].as_array().unwrap().iter();
        let faults = faults.map(|fault| format!("    {}: {}\n", text(&fault["code"]), text(&fault["message"])));
        format!("{}\n    {facts}\n{}", text(&game["tags"]["Event"]), String::from_iter(faults))
    };
    let games = adli(&["convert", "--to", "jsonl", "fixtures/dialects/rules.pgn"]).objects();
    assert_snapshot!(games.iter().map(verdict).collect::<String>());
}

#[test]
fn material_is_insufficient_where_lichess_draws() {
    for (variant, board, is_drawn) in [
        ("atomic", "8/8/8/4k3/8/8/8/KNN5", true),
        ("atomic", "8/8/8/4k3/8/8/8/KNNN4", false),
        ("atomic", "8/8/8/4k3/8/8/8/KRN5", false),
        ("atomic", "8/8/8/4k3/8/8/8/KR6", true),
        ("atomic", "8/8/8/4k3/8/8/8/KBB5", false),
        ("atomic", "n7/8/8/4k3/8/8/8/KN6", false),
        ("atomic", "4k3/8/3b4/8/8/3B4/8/4K3", true),
        ("atomic", "4k3/8/4b3/8/8/3B4/8/4K3", false),
        ("atomic", "4k3/8/8/4p3/4P3/8/8/4KB2", true),
        ("atomic", "4k3/8/8/4p3/4P3/8/8/2B1K3", false),
        ("atomic", "4k3/8/8/3pp3/3PP3/8/8/4K3", false),
        ("antichess", "8/8/3b4/8/8/3B4/8/8", true),
        ("antichess", "8/8/4b3/8/8/3B4/8/8", false),
        ("antichess", "8/8/3b4/p7/P7/3B4/8/8", true),
        ("antichess", "8/8/3b4/1p6/1P6/7B/8/8", false),
        ("antichess", "8/8/3n4/8/8/3B4/8/8", false),
    ] {
        let game = format!("[Variant \"{variant}\"] [FEN \"{board} w - - 0 1\"] *");
        let verdict = piped(&["check", "--format", "jsonl"], game).objects().remove(0);
        assert_eq!(verdict["claims"][0] == "insufficient-material", is_drawn, "{variant} {board}");
    }
}

#[test]
fn diff_compares_rules_and_not_how_they_are_written() {
    let scratch = Scratch::new();
    let start = |rest| format!("start = ['rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {rest}']");
    for (changes, topics) in [
        (&*start("b KQkq - 0 1"), &["array"][..]),
        (&start("w Kkq - 0 1"), &["array"]),
        (&start("w AHah"), &[]),
        ("pieces.rook.minor = true", &["rook"]),
        ("pieces.rook.moves = 'R6'", &["rook"]),
        ("pieces.rook.moves = 'mW7cR'", &[]),
        ("pieces.king.moves = 'FW'", &[]),
        ("rules.promotion = ['N', 'B', 'R', 'Q']", &[]),
        ("rules.promotion-rank = 7", &["promotion"]),
        ("rules.claims = ['insufficient-material', 'fifty-moves', 'repetition']", &[]),
        ("rules.no-men = 'loses'", &["order", "no men"]),
        (
            "without = ['N']\npieces.horse = { letter = 'N', moves = 'N', minor = true }\nrules.promotion = ['Q', 'R', 'B', 'N']",
            &[],
        ),
    ] {
        scratch.write("mine.toml", format!("extends = 'chess'\n{changes}"));
        let rows = scratch.adli(&["rules", "diff", "chess", "mine.toml", "--format", "jsonl"]);
        assert_eq!(
            (rows.code, Vec::from_iter(rows.objects().iter().map(|row| row["topic"].clone()))),
            (0, topics.iter().map(|&topic| topic.into()).collect()),
            "{changes}"
        );
        assert!(rows.objects().iter().all(|row| row["a"] != row["b"]), "{changes}");
    }
}

#[test]
fn a_ruleset_file_may_call_a_piece_by_another_name() {
    let scratch = Scratch::new();
    let rules = "extends = \"shatranj\"\npieces.knight.moves = \"ND\"\nrules.promotion = [\"ferz\", \"chariot\"]";
    scratch.write("house.toml", rules).write("a.pgn", "1. Nb3 *");
    let run = scratch.adli(&["convert", "a.pgn", "--rules=house.toml", "--table=moves", "--to=csv", "--columns=piece"]);
    assert_eq!(run.ok(), "piece\nhorse\n");
}

#[test]
fn no_language_is_guessed_for_the_older_pieces() {
    let run = piped(&["check", "--rules=shatranj", "--format=short"], "1. d3 d6 2. Cd2 Cd7 *");
    assert!(run.code == 1 && run.stdout.contains("no piece in shatranj has the letter C"), "{run:?}");
}

#[test]
fn a_win_by_having_no_move_is_marked_as_one_by_having_no_piece() {
    let game = "[Variant \"Antichess\"]\n[FEN \"8/8/8/8/p7/8/P7/8 b - - 0 1\"]\n\n1... a3# 1-0";
    assert!(piped(&["convert"], game).ok().contains("1... a3# 1-0"));
}
