//! `adli solve`.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{adli, piped};

const VERDICTS: &str = "fixtures/problems/verdicts.pgn";

/// The result, moves and keys of one position.
#[track_caller]
fn answer(fen: &str, options: &str) -> String {
    let arguments: Vec<_> =
        ["solve", "--format", "jsonl", "--fen", fen].into_iter().chain(options.split_whitespace()).collect();
    let row = &adli(&arguments).objects()[0];
    format!("{} {} {}", row["result"], row["moves"], row["keys"]).replace('"', "")
}

#[test]
fn each_verdict_in_text() {
    assert_snapshot!(adli(&["solve", VERDICTS]).transcript());
}

#[test]
fn each_verdict_for_programs_whatever_the_threads() {
    let run = |format, threads| adli(&["solve", VERDICTS, "--format", format, "-j", threads]);
    let rows = run("csv", "1");
    assert_eq!(rows, run("csv", "5"));
    assert_snapshot!(rows.transcript() + run("jsonl", "2").stdout.lines().next().unwrap());
}

#[test]
fn dilarams_mate_is_sound() {
    let row = &adli(&["solve", "fixtures/problems/dilaram.pgn", "--format", "jsonl"]).objects()[0];
    assert_eq!((&row["verdict"], &row["moves"], &row["keys"]), (&json!("sound"), &json!(6), &json!(["h4h8"])));
}

#[test]
fn few_pieces_need_no_stipulation() {
    assert_eq!(answer("8/8/8/3k4/8/1KF5/8/f7 w", "--under indian-9c"), "win 2 [b3a2]");
    // So low a bound leaves the search no share to speak of, and the analysis answers.
    assert_eq!(answer("8/2R5/3k4/8/8/8/8/7K w", "--max-nodes 100K"), "win 16 [c7c1,c7h7]");
    assert_eq!(answer("k7/8/8/8/8/8/8/7K w", "--max-nodes 100K"), "draw null []");
    assert_eq!(answer("k7/8/1K6/8/8/8/8/7R b", ""), "loss 1 []");
}

#[test]
fn rights_and_counts_are_part_of_the_position() {
    assert_eq!(answer("8/8/8/8/8/8/7R/k3K2R w K", "--in 1"), "win 1 [e1g1]");
    assert_eq!(answer("8/8/8/8/8/8/7R/k3K2R w -", "--in 1"), "none null []");
    assert_eq!(answer("8/8/8/1pP5/8/8/8/8 w - b6", "--under antichess"), "loss 0 []");
    assert_eq!(answer("k7/8/8/8/8/8/8/1B5K w - - 1+3 0 1", "--under threecheck"), "win 1 [b1e4]");
    assert_eq!(answer("k7/2K5/8/8/8/8/8/8[R] w", "--under crazyhouse"), "win 1 [R@a1,R@a2,R@a3,R@a4,R@a5,R@a6]");
}

#[test]
fn past_the_bound_nothing_is_guessed() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let runs = [
        adli(&["solve", "--format", "csv", "--fen", start, "--in", "9", "--max-nodes", "20K"]),
        adli(&["solve", "--format", "csv", "--fen", start, "--max-nodes", "20K"]),
        adli(&["solve", "--fen", "3k3r/8/8/8/8/8/6QK/8 w", "--max-nodes", "200K", "--max-memory", "1MB"]),
    ];
    assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn a_win_that_is_proved_is_reported_past_the_bound() {
    let legacy = "rne1kenr/p2ppppp/1pp5/4NN2/2F5/2K1E3/8/8 w";
    let morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w";
    let run = |fen, options: &str| {
        let arguments: Vec<_> = ["solve", "--fen", fen].into_iter().chain(options.split(' ')).collect();
        adli(&arguments).transcript()
    };
    let runs = [
        run(legacy, "--rules shatranj --in 8 --mate --max-nodes 100K --format csv"),
        run(legacy, "--rules shatranj --mate --max-nodes 10M --format csv"),
        // The key is quiet, and only the search for others is cut off.
        run(morphy, "--in 30 --max-nodes 20K"),
    ];
    assert_snapshot!(runs.concat());
}

#[test]
fn stipulations_as_people_write_them() {
    let problem = |text: &str| format!("[FEN \"k7/8/1K6/8/8/8/8/7R w\"]\n[Stipulation \"{text}\"]\n\n*\n\n");
    let texts = [
        "#1",
        "# 2",
        "#2*",
        "‡1",
        "M1",
        "Mate in 1",
        "White to play and mate in 2 moves",
        "White mates in 1",
        "Win in 1",
        "+",
        "=",
        "White to move and win",
        "Black mates in 1",
        "h#2",
        "s#3",
        "#0",
        "#99999999999",
    ];
    let run = piped(&["solve", "--format", "jsonl"], texts.map(problem).concat());
    let rows = texts.iter().zip(run.objects());
    let lines =
        rows.map(|(text, row)| format!("{text}: {} {} {}\n", row["stipulation"], row["verdict"], row["reason"]));
    assert_snapshot!(lines.collect::<String>());
    assert_eq!(run.code, 1);
    assert_eq!(piped(&["solve", "--in", "1"], problem("h#2")).code, 0);
}

#[test]
fn a_record_that_is_no_problem_costs_only_itself() {
    let records = "[FEN \"8/8 w\"]\n\n*\n\n[FEN \"k6R/8/1K6/8/8/8/8/8 b\"]\n[Stipulation \"#1\"]\n\n*\n\n\
        [FEN \"k7/8/1K6/8/8/8/8/7R w\"]\n[Stipulation \"#1\"]\n\n1. Ra2 *";
    let runs = [piped(&["solve"], records), adli(&["solve", "--fen", "8/8 w"])];
    assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn the_sheet_has_each_problem_with_its_verdict_and_solution() {
    let records =
        "[Event \"<script>\"]\n[FEN \"k7/8/1K6/8/8/8/8/7R w\"]\n[Stipulation \"#1\"]\n\n*\n\n[FEN \"8/8 w\"]\n\n*";
    let run = piped(&["solve", "--format", "html"], records);
    assert_eq!((run.code, run.stderr.as_str()), (1, "2 problems: 1 sound, 1 not solved\n"));
    assert_eq!((run.stdout.matches("<svg").count(), run.stdout.matches("<script").count()), (1, 0));
    for text in [
        "<h2>1. White to mate in 1</h2>",
        "&lt;script&gt;<br><small>chess, sound</small>",
        "<summary>Solution</summary><p>Rh8# mates in 1.</p><p>1.Rh8# (1-0 checkmate)</p>",
        "<h2>2. Not solved</h2>",
    ] {
        assert!(run.stdout.contains(text), "{text}");
    }
}
