//! `adli stats`. The scripts in `tests/oracles` check its figures against other programs.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{ROOT, Scratch, adli, command, finish, fixture, piped};

const CLUB: &str = "fixtures/stats/club.pgn";
const MATCH: &str = "fixtures/stats/match.pgn";
const MARKUP: &str = "fixtures/stats/markup.pgn";
const BLITZ: &str = "fixtures/stats/blitz.pgn";
const OPEN: &str = "fixtures/stats/open.pgn";
const REPORTS: [&str; 9] =
    ["summary", "players", "crosstable", "openings", "pieces", "match", "accuracy", "clocks", "ratings"];

fn read(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// A fixture's games, each as its own text.
fn games(name: &str) -> Vec<String> {
    read(name).split("\n\n[").enumerate().map(|(at, game)| format!("{}{game}\n\n", &"["[..at.min(1)])).collect()
}

fn figures(arguments: &[&str], pgn: &str) -> Value {
    serde_json::from_str(&piped(&[&["stats", "--format", "json"], arguments].concat(), pgn).ok()).unwrap()
}

#[test]
fn reports_read_well() {
    let cases: [(&str, &[&str]); 22] = [
        ("summary", &[CLUB]),
        ("summary_json", &[CLUB, "--format", "json"]),
        ("by_year", &[CLUB, "--by", "year"]),
        ("by_speed_csv", &[CLUB, "--by", "speed", "--format", "csv"]),
        ("players", &[CLUB, "--report", "players"]),
        ("players_by_event_jsonl", &[CLUB, "--report", "players", "--by", "event", "--top", "1", "--format", "jsonl"]),
        ("crosstable", &["fixtures/stats/swiss.pgn", "--report", "crosstable"]),
        ("crosstable_by_event", &[CLUB, "--report", "crosstable", "--by", "event"]),
        ("openings", &[CLUB, "--report", "openings", "--depth", "5"]),
        ("crosstable_of_a_swiss", &[OPEN, "--report", "crosstable", "--tiebreaks", "buchholz-cut1,direct"]),
        ("player", &[CLUB, "--player", "player,a", "--depth", "2"]),
        ("player_csv", &[CLUB, "--player", "Player, A", "--format", "csv"]),
        ("player_by_side", &[CLUB, "--player", "Player, A", "--by", "side"]),
        ("openings_from_a_root", &[CLUB, "--report", "openings", "--root", "1.e4 e5 2.Nf3 Nc6", "--depth", "2"]),
        ("accuracy", &[BLITZ, "--report", "accuracy", "--sort", "-accuracy"]),
        ("accuracy_by_side", &[BLITZ, "--report", "accuracy", "--player", "Player, A", "--by", "side"]),
        ("clocks", &[BLITZ, "--report", "clocks"]),
        ("clocks_csv", &[BLITZ, "--report", "clocks", "--format", "csv"]),
        ("ratings", &[OPEN, "--report", "ratings", "--anchor", "Player, A=2400"]),
        ("pieces", &[CLUB, "--report", "pieces"]),
        ("match", &[MATCH, "--report", "match"]),
        ("match_csv", &[MATCH, "--report", "match", "--format", "csv"]),
    ];
    for (name, arguments) in cases {
        assert_snapshot!(name, adli(&[&["stats"], arguments].concat()).transcript());
    }
}

#[test]
fn a_match_equals_the_worked_example_in_the_manual() {
    let report = figures(&["--report", "match"], &read("stats/match.pgn"));
    assert_eq!((&report["pentanomial"], &report["orphans"]), (&json!([1, 1, 3, 3, 2]), &json!(2)));
    for (name, expected) in [("elo", 70.44), ("elo_error", 143.13), ("los", 0.854)] {
        assert!((report[name].as_f64().unwrap() - expected).abs() < 0.005, "{name}: {}", report[name]);
    }
}

/// A game with the tags Round, White, Black and Result.
fn game(round: usize, white: &str, black: &str, result: &str, moves: &str) -> String {
    format!("[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} {result}\n\n")
}

/// A match with so many pairs of each score.
fn pairs(pentanomial: [usize; 5]) -> String {
    const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];
    let totals = pentanomial.into_iter().enumerate().flat_map(|(halves, pairs)| vec![halves; pairs]);
    let pair = |(round, halves): (usize, usize)| {
        game(round, "new", "old", RESULTS[halves / 2], "1. e4 e5")
            + &game(round, "old", "new", RESULTS[2 - halves.div_ceil(2)], "1. d4 d5")
    };
    (1..).zip(totals).map(pair).collect()
}

fn column(table: &Value, key: &str) -> Value {
    table.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < within, "{found} is not {expected}");
}

#[test]
fn the_sprt_decides_by_normalised_elo() {
    let report = figures(&["--report", "match", "--sprt", "0,5"], &pairs([60, 1150, 2600, 1330, 85]));
    assert_near(&report["nelo"], 14.155, 0.001);
    assert_near(&report["nelo_error"], 6.661, 0.001);
    assert_near(&report["llr"], 5.038, 0.01);
    assert_eq!(report["sprt"], "H1");
    let report = figures(&["--report", "match", "--sprt", "-1,4", "--player", "old"], &pairs([0, 0, 5, 0, 0]));
    assert_eq!(
        [&report["player"], &report["nelo"], &report["sprt"]],
        [&json!("old"), &Value::Null, &json!("continue")]
    );
}

#[test]
fn games_pair_by_round_as_they_finish_and_repeats_are_counted() {
    let finished = [(1, "a", "b", "1-0"), (2, "a", "b", "0-1"), (2, "b", "a", "0-1"), (1, "b", "a", "1-0")];
    let lone = [(3, "a", "b", "1-0"), (4, "b", "a", "0-1")];
    let pgn: String = finished
        .into_iter()
        .chain(lone)
        .map(|(n, white, black, result)| game(n, white, black, result, "1. e4 e5"))
        .collect();
    let report = figures(&["--report", "match"], &pgn);
    assert_eq!(
        [&report["pentanomial"], &report["orphans"], &report["repeats"]],
        [&json!([0, 0, 2, 0, 0]), &json!(2), &json!(5)]
    );
}

#[test]
fn a_repeat_is_one_however_it_is_spelled() {
    let lines = ["1. f3 e5 2. g4 Qh4#", "1. f2-f3 e5 2. g4 Qh4+", "1. f4 e5 2. g4 Qh4#"];
    let pgn: String = (1..).zip(lines).map(|(round, moves)| game(round, "a", "b", "0-1", moves)).collect();
    assert_eq!(figures(&["--report", "match"], &pgn)["repeats"], 1);
}

#[test]
fn the_errors_of_ratings_use_the_pairs() {
    // Nearly every opening is won by White, so single games vary far more than pairs do.
    let by_white = |round| game(round, "new", "old", "1-0", "1. e4 e5") + &game(round, "old", "new", "1-0", "1. e4 e5");
    let pgn = pairs([10, 0, 0, 0, 20]) + &(100..400).map(by_white).collect::<String>();
    let (pool, duel) = (figures(&["--report", "ratings"], &pgn), figures(&["--report", "match"], &pgn));
    assert_near(&pool["ratings"][0]["rating"], duel["elo"].as_f64().unwrap() / 2.0, 0.001);
    assert_near(&pool["ratings"][0]["error"], duel["elo_error"].as_f64().unwrap() / 2.0, 0.2);
    let unpaired = figures(&["--report", "ratings"], &pgn.replace("[Round", "[Board"));
    assert!(unpaired["ratings"][0]["error"].as_f64() > pool["ratings"][0]["error"].as_f64().map(|error| 2.0 * error));
}

#[test]
fn a_long_ladder_of_players_is_rated_exactly() {
    // Each takes three points of four from the next, which is 190.85 Elo.
    let rung = |n: usize| {
        ["1-0", "1/2-1/2"].map(|result| game(0, &format!("p{n}"), &format!("p{}", n + 1), result, "1. e4 e5")).concat()
    };
    let report = figures(&["--report", "ratings", "--anchor", "p500=0"], &(0..500).map(rung).collect::<String>());
    assert_near(&report["ratings"][0]["rating"], 500.0 * 400.0 * 3f64.log10(), 0.01);
    assert_eq!(report["rating_groups"], 1);
}

#[test]
fn a_forfeit_counts_in_no_performance_unless_only_results_are_recorded() {
    let performance = |pgn: &str| {
        let report = figures(&["--report", "players"], pgn);
        report["players"].as_array().unwrap().iter().find(|row| row["player"] == "Player, C").unwrap()["performance"]
            .clone()
    };
    assert_eq!(performance(&read("stats/open.pgn")), 2150);
    assert_eq!(performance(&read("stats/open.pgn").replace("1. e4 e5 ", "")), 2187);
}

#[test]
fn unplayed_rounds_of_a_swiss_count_as_fide_has_it() {
    let standings =
        &figures(&["--report", "crosstable", "--tiebreaks", "buchholz-cut1"], &read("stats/open.pgn"))["standings"];
    let players = column(standings, "player").to_string().replace("Player, ", "");
    assert_eq!(players, r#"["A","B","C","D","E","G","F"]"#);
    // G withdrew after a bye and a loss, and is worth 1½ to A. F's cut is the round that F forfeited.
    assert_eq!(column(standings, "buchholz"), json!([5.0, 5.5, 5.0, 4.5, 5.5, 4.5, 3.5]));
    assert_eq!(column(standings, "buchholz_cut1"), json!([3.5, 4.5, 4.0, 3.5, 4.0, 3.5, 2.5]));
}

#[test]
fn direct_encounter_is_applied_again_to_those_still_level() {
    // All four have 3 points. Among themselves a and d have 2, b and c have 1; and d beat a, and c beat b.
    let wins = ["da", "ab", "ac", "bd", "dc", "cb", "ax", "dx", "bx", "by", "cx", "cy"];
    let pgn: String = wins.iter().map(|names| game(0, &names[..1], &names[1..], "1-0", "1. e4")).collect();
    let standings = &figures(&["--report", "crosstable", "--tiebreaks", "direct"], &pgn)["standings"];
    assert_eq!(column(standings, "player"), json!(["d", "a", "c", "b", "x", "y"]));
    assert_eq!(column(standings, "rank"), json!([1, 2, 3, 4, 5, 5]));
}

#[test]
fn tables_are_filtered_and_sorted_before_they_are_cut() {
    let arguments = ["--report", "players", "--min-games", "4", "--sort", "score", "--top", "1"];
    assert_eq!(column(&figures(&arguments, &read("stats/club.pgn"))["players"], "player"), json!(["Player, D"]));
}

#[test]
fn terminations_hold_no_names() {
    let groups = &figures(&["--by", "termination"], &read("stats/club.pgn"))["groups"];
    assert_eq!(column(groups, "termination"), json!(["Time forfeit", "won by resignation", null]));
}

#[test]
fn a_caption_is_the_commonest_move_order() {
    let pgn = "1. Nf3 Nc6 2. e4 e5 3. Bb5 a6 *\n\n".to_owned() + &"1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n".repeat(2);
    let page = piped(&["stats", "--format", "html"], &pgn).ok().replace('\u{a0}', " ");
    assert!(page.contains("<b>1. e4 e5 2. Nf3 Nc6 3. Bb5 a6</b>"));
}

#[test]
fn a_merge_warns_of_different_filters_and_a_page_names_them() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", read("stats/open.pgn"));
    scratch.adli(&["stats", "a.pgn", "--save", "all.json"]).ok();
    scratch.adli(&["stats", "a.pgn", "--where", "plies > 0", "--save", "some.json"]).ok();
    assert_eq!(scratch.adli(&["stats", "--merge", "some.json", "some.json"]).stderr, "");
    assert!(scratch.adli(&["stats", "--merge", "all.json", "some.json"]).stderr.contains("different filters"));
    let page = scratch.adli(&["stats", "--format", "html", "--merge", "some.json"]).ok();
    assert!(page.contains("From a.pgn, with --where &#x27;plies &gt; 0&#x27;"), "{page}");
}

#[test]
fn text_fits_the_terminal() {
    for (report, width) in REPORTS.into_iter().flat_map(|report| [(report, 48), (report, 80)]) {
        let mut command = command(ROOT.as_ref(), &["stats", CLUB, MATCH, BLITZ, "--report", report]);
        let text = String::from_utf8(command.env("COLUMNS", width.to_string()).output().unwrap().stdout).unwrap();
        assert!(text.lines().count() > 5 && text.lines().all(|line| line.chars().count() <= width), "{text}");
    }
}

#[test]
fn depth_pairs_games_that_have_no_book_marks() {
    let unmarked = read("stats/match.pgn").replace("{book}", "").replace("[Round", "[Board");
    assert_eq!(figures(&["--report", "match", "--depth", "2"], &unmarked)["pentanomial"], json!([1, 1, 3, 3, 2]));
}

#[test]
fn a_clean_sweep_has_no_elo() {
    let pgn = "[White \"a\"]\n[Black \"b\"]\n\n1-0\n\n[White \"b\"]\n[Black \"a\"]\n\n0-1\n";
    let report = figures(&["--report", "match"], pgn);
    assert_eq!(report["pentanomial"], json!([0, 0, 0, 0, 1]));
    assert_eq!([&report["elo"], &report["elo_error"], &report["los"]], [&Value::Null; 3]);
}

#[test]
fn a_table_names_openings_by_position() {
    let scratch = Scratch::new();
    scratch.write("names.tsv", "eco\tname\tpgn\nC44\tTwo knights out\t1. e4 e5 2. Nf3 Nc6\n");
    let table = scratch.path("names.tsv");
    let report = figures(&["--openings", table.to_str().unwrap()], &read("stats/club.pgn"));
    assert_eq!(report["openings"], json!({"Two knights out": 2}));
}

#[test]
fn merging_parts_equals_one_pass_wherever_the_cut_falls() {
    let mut all = games("stats/match.pgn");
    all.extend(["stats/club.pgn", "stats/blitz.pgn", "stats/open.pgn"].into_iter().flat_map(games));
    let scratch = Scratch::new();
    scratch.write("whole.pgn", all.concat());
    let questions = REPORTS.map(|report| vec!["--report", report]);
    let grouped = [vec!["--by", "year"], vec!["--report", "players", "--by", "result"], vec!["--player", "Player, A"]];
    // A page's sample games are not saved.
    let tables = |page: String| page.lines().filter(|line| !line.starts_with("<script type")).collect::<String>();
    for question in questions.iter().chain(&grouped) {
        let stats = |arguments: &[&str]| scratch.adli(&[&["stats"], &question[..], arguments].concat()).ok();
        let whole = ["json", "html"]
            .map(|format| tables(stats(&["whole.pgn", "--format", format]).replace("whole.pgn", "a.pgn and b.pgn")));
        for cut in [0, 19, 37] {
            scratch.write("a.pgn", all[..cut].concat()).write("b.pgn", all[cut..].concat());
            stats(&["a.pgn", "--save", "a.json"]);
            stats(&["b.pgn", "--save", "b.json.gz"]);
            let merge = |format| scratch.adli(&["stats", "--format", format, "--merge", "a.json", "b.json.gz"]).ok();
            assert_eq!(["json", "html"].map(merge).map(tables), whole, "{question:?}, cut at {cut}");
        }
    }
}

#[test]
fn threads_change_nothing_even_past_a_bound() {
    let round = read("stats/match.pgn") + "\n" + &read("stats/club.pgn") + "\n";
    let pgn: String = (0..100).map(|copy| round.replace("Player", &format!("Player {copy}"))).collect();
    for report in REPORTS {
        let run =
            |threads| piped(&["stats", "--report", report, "--max-rows", "300", "--save", "-", "-j", threads], &pgn);
        let alone = run("1");
        let lists_players = !["summary", "openings", "pieces"].contains(&report);
        assert!(alone.code == 0 || (lists_players && alone.stderr.contains("raise --max-rows")), "{report}");
        assert_eq!(alone, run("4"), "{report}");
    }
}

#[test]
fn a_bound_that_is_reached_is_said_and_remembered() {
    let scratch = Scratch::new();
    scratch.write("club.pgn", read("stats/club.pgn"));
    let runs = [
        scratch.adli(&["stats", "club.pgn", "--report", "players", "--max-rows", "2"]),
        scratch.adli(&["stats", "club.pgn", "--by", "white", "--max-rows", "10"]),
        scratch.adli(&["stats", "club.pgn", "--report", "openings", "--max-rows", "2", "--save", "part.json"]),
        scratch.adli(&["stats", "--merge", "part.json", "--format", "csv"]),
        adli(&["stats", "--merge", "fixtures/stored/stats-1-bounded.json", "--format", "csv"]),
    ];
    assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn the_summary_keeps_the_commonest_player_past_its_bound() {
    let game = |white: String, black: String| format!("[White \"{white}\"] [Black \"{black}\"] 1-0\n\n");
    let early = (0..20_000).map(|number| game(format!("w{number}"), format!("b{number}")));
    let late = (0..500).map(|number| game("Latecomer".into(), format!("w{number}")));
    let summary = figures(&["--max-rows", "100", "--top", "1"], &early.chain(late).collect::<String>());
    assert_eq!((&summary["players"], &summary["distinct_players"]), (&json!({"Latecomer": 500}), &Value::Null));
    assert!(summary["notes"][0].as_str().unwrap().contains("may be short by up to"));
}

#[test]
fn a_stored_file_still_opens() {
    let stored = adli(&["stats", "--format", "json", "--merge", "fixtures/stored/stats-1.json"]).ok();
    assert_eq!(stored, adli(&["stats", CLUB, "--by", "year", "--format", "json"]).ok());
    for (name, arguments) in [
        ("accuracy", &[BLITZ, "--report", "accuracy"][..]),
        ("clocks", &[BLITZ, "--report", "clocks"]),
        ("ratings", &[MATCH, "--report", "ratings"]),
        ("crosstable", &[OPEN, "--report", "crosstable"]),
        ("players", &[OPEN, "--report", "players"]),
        ("root", &[CLUB, "--report", "openings", "--root", "1. e4"]),
        ("match", &[MATCH, "--report", "match"]),
        ("player", &[CLUB, "--player", "Player, A"]),
        ("rulings", &["fixtures/stats/rulings.pgn", "--report", "crosstable"]),
    ] {
        let stored = adli(&["stats", "--format", "json", "--merge", &format!("fixtures/stored/stats-1-{name}.json")]);
        let fresh = adli(&[&["stats", "--format", "json"], arguments].concat());
        let figures = |text: String| serde_json::from_str::<Value>(&text.replace("fixtures/stats/", "")).unwrap();
        let [mut stored, fresh] = [stored.ok(), fresh.ok()].map(figures);
        if !["accuracy", "clocks", "root", "rulings"].contains(&name) {
            let note = stored["notes"].as_array_mut().unwrap().pop().unwrap();
            assert!(note.as_str().unwrap().starts_with("an earlier release counted"), "{name}: {note}");
        }
        assert_eq!(stored, fresh, "{name}");
    }
}

#[test]
fn a_match_that_was_stored_by_opening_still_merges() {
    let stored = "fixtures/stored/stats-1-match-by-opening.json";
    let merged = adli(&["stats", "--format", "json", "--merge", stored, "fixtures/stored/stats-1-match.json"]).ok();
    let merged: Value = serde_json::from_str(&merged).unwrap();
    assert_eq!((&merged["player"], &merged["games"]), (&json!("new"), &json!(46)));
    assert_eq!(merged["pentanomial"], json!([2, 2, 6, 6, 4]));
}

#[test]
fn what_cannot_be_done_is_refused() {
    let scratch = Scratch::new();
    scratch.write("club.pgn", read("stats/club.pgn")).write("years.json", read("stored/stats-1.json"));
    scratch.write("newer.json", r#"{"adli_statistics": 2}"#).write("cut.json", &read("stored/stats-1.json")[..100]);
    scratch.adli(&["stats", "club.pgn", "--report", "players", "--save", "players.json"]).ok();
    let refusals = [
        "--merge newer.json",
        "--merge cut.json",
        "--merge club.pgn",
        "--merge years.json players.json",
        "--by eco --merge years.json",
        "--merge years.json -o years.json",
        "club.pgn --save club.pgn",
        "club.pgn --depth 4",
        "club.pgn --by yaer",
        "club.pgn --root e4",
        "club.pgn --report openings --root e9",
        "club.pgn --report players --sprt 0,5",
        "club.pgn --report match --sprt 5,0",
        "club.pgn --report ratings --anchor Player,A=2000",
        "club.pgn --report players --sort elo",
    ];
    let refusal = |line: &str| {
        let arguments: Vec<_> = ["stats"].into_iter().chain(line.split(' ')).collect();
        format!("$ {line}\n{}", scratch.adli(&arguments).transcript())
    };
    assert_snapshot!(refusals.map(refusal).join("\n"));
}

#[test]
fn a_run_that_lost_games_says_so_and_saves_nothing() {
    let scratch = Scratch::new();
    let run = scratch.write("a.pgn", "1. e4 *").adli(&["stats", "a.pgn", "missing.pgn", "--save", "part.json"]);
    assert_eq!((run.code, scratch.names()), (2, vec!["a.pgn".into()]));
    assert!(run.stdout.contains("games are missing"), "{}", run.stdout);
}

#[test]
fn no_games_and_bare_games_give_no_nonsense() {
    for (pgn, report) in
        ["", "1. e4 *", "[White \"a\"]\n[Black \"b\"]\n\n*"].into_iter().flat_map(|pgn| REPORTS.map(|it| (pgn, it)))
    {
        assert_eq!(figures(&["--report", report], pgn)["games"], u64::from(!pgn.is_empty()));
        for format in ["text", "csv", "html"] {
            let text = piped(&["stats", "--report", report, "--format", format], pgn).ok();
            assert!(!text.is_empty() && !text.contains("NaN") && !text.contains("inf"), "{text}");
        }
    }
}

#[test]
fn names_stay_text() {
    for report in REPORTS {
        let page = adli(&["stats", MARKUP, "--report", report, "--by", "event", "--format", "html"]).ok();
        assert!(page.contains("&lt;script&gt;"), "{report}");
        assert!(["<img", "<script>console", "<b>bold", "<i>late"].iter().all(|raw| !page.contains(raw)), "{report}");
        let pgn = "[White \"a\x1B[2J\"]\n[Black \"b\"]\n[Opening \"\x1B[2J\"]\n\n1. e4 1-0";
        assert!(!piped(&["stats", "--report", report, "--by", "white"], pgn).ok().contains('\x1B'), "{report}");
    }
    assert!(adli(&["stats", MARKUP, "--report", "players", "--format", "csv"]).ok().contains("\n'=1+1,"));
}

#[test]
fn the_extension_picks_the_format() {
    let scratch = Scratch::new();
    scratch.write("club.pgn", read("stats/club.pgn"));
    for (name, start) in [("a.html", "<!DOCTYPE"), ("a.json", "{\n"), ("a.csv", "section,"), ("a.txt", "Summary")] {
        assert_eq!(scratch.adli(&["stats", "club.pgn", "-o", name]).ok(), "");
        assert!(scratch.read(name).starts_with(start.as_bytes()), "{name}");
    }
}

#[test]
fn no_output_takes_the_place_or_the_extension_of_another() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", "1. e4 *");
    let runs: [&[&str]; 5] = [
        &["stats", "--save", "./s.json", "-o", "s.json"],
        &["stats", "-o", "s.parquet"],
        &["check", "-o", "s.html"],
        &["compare", "-o", "s.pgn"],
        &["convert", "--rejects", "-"],
    ];
    for run in runs {
        assert_eq!(scratch.adli(&[run, &["a.pgn"]].concat()).code, 2, "{run:?}");
    }
    assert_eq!(scratch.names(), ["a.pgn"]);
}

#[test]
fn what_might_have_been_is_no_loss_on_time() {
    for (comment, losses) in [("Black lost on time", 1), ("He could have lost on time", 0)] {
        let pgn = format!("[White \"A\"]\n[Black \"B\"]\n\n1. e4 {{[%clk 0:01:00]}} {{{comment}}} 1-0");
        assert_eq!(figures(&["--report", "clocks"], &pgn)["losses_on_time"], losses, "{comment}");
    }
}

#[test]
fn several_events_and_opponents_are_not_mistaken_for_one() {
    let game = |event, black| format!("[Event \"{event}\"]\n[White \"Ash\"]\n[Black \"{black}\"]\n\n1. e4 1-0\n\n");
    let games = game("Cup", "Birch") + &game("Open", "Cedar");
    assert!(piped(&["stats", "--report", "crosstable"], &games).ok().contains("from several events"));
    // So narrow a terminal splits the table of matches in two.
    let mut narrow = command(ROOT.as_ref(), &["stats", "--report", "match", "--sprt", "0,5"]);
    narrow.env("COLUMNS", "60");
    let text = finish(narrow, games.as_bytes()).ok();
    let matches = text.lines().take_while(|line| !line.starts_with("How each"));
    let headers: Vec<_> = matches.filter(|line| line.starts_with("Player ")).collect();
    assert!(headers.len() == 2 && headers.iter().all(|header| header.contains("Opponent")), "{text}");
}
