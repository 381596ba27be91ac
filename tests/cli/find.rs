//! `adli find`, and what the tables gain with it.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{ROOT, Scratch, adli, piped};

const GAMES: &str = "fixtures/search.pgn";

fn rows(expression: &str, flags: &[&str], games: &str) -> Vec<String> {
    let found = piped(&[&["find", expression, "--columns", "ply,san"], flags].concat(), games).ok();
    found.lines().skip(1).map(String::from).collect()
}

#[test]
fn every_search_of_the_cookbook_finds_its_moment() {
    adli(&["check", "--strict", GAMES]).ok();
    let page = fs::read_to_string(format!("{ROOT}/docs/search.md")).unwrap();
    let lines: Vec<_> = page.split("```sh\n").nth(1).unwrap().lines().take_while(|&line| line != "```").collect();
    let found = lines.as_chunks().0.iter().map(|[title, expression]| {
        let hits = adli(&["find", expression, GAMES, "--columns", "event,ply,san"]).ok();
        assert!(hits.lines().count() > 1, "{title}");
        hits.replacen("event,ply,san", title, 1)
    });
    assert_snapshot!(found.collect::<String>());
}

#[test]
fn hits_in_each_form() {
    let forms = ["text", "jsonl", "csv", "pgn", "epd"].map(|form| {
        adli(&[
            "find",
            "event ~ 'trap' and piece == 'knight' and check",
            GAMES,
            "--all",
            "--variations",
            "--format",
            form,
        ])
    });
    let drawn = adli(&["find", "promotion", GAMES, "--board"]);
    assert_snapshot!(forms.iter().chain([&drawn]).map(|run| run.transcript()).collect::<String>());
}

#[test]
fn mistakes_come_with_a_caret() {
    let searches = [
        "",
        "isolatd",
        "piece == knight",
        "pieces('R', 'd4-')",
        "squares('ligt')",
        "pieces('rook')",
        "to & 'd4'",
        "to == 'd4'",
        "d4",
        "attacks",
        "atacks(to)",
        "lasts(check)",
        "lasts(0, check)",
        "check & mate",
        "count(check)",
        "color == 'red'",
        "san + 1 > 2",
        "later(check",
        "check and",
        "check mate",
        "mate == true",
        "check()",
        "san == 'e4",
        "to @ from",
    ];
    let deep = "(".repeat(5000);
    let runs = searches.into_iter().map(|search| piped(&["find", search], "1. e4 *"));
    let filters =
        ["check", "pieces('Q') > 1 and valid", "later(mate)"].map(|filter| piped(&["check", "--where", filter], ""));
    let said = runs.chain(filters).map(|run| {
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        run.stderr
    });
    assert_snapshot!(said.collect::<String>());
    assert!(piped(&["find", &deep], "").stderr.contains("nested too deeply"));
    assert!(piped(&["find", "piece == 'knigt'"], "1. e4 *").stderr.contains("did you mean `knight`?"));
}

#[test]
fn looking_ahead_follows_the_line_that_it_is_in() {
    let game = "1. e4 d5 (1... e5 2. Qh5 Nc6 (2... Ke7 3. Qxe5#) 3. Bc4) 2. exd5 *";
    assert_eq!(rows("later(mate)", &["--all", "--variations"], game), ["4,Ke7"]);
    assert_eq!(rows("sequence(piece == 'queen', piece == 'knight')", &["--variations"], game), ["3,Qh5"]);
    assert_eq!(rows("mate and count(captured) == 1", &["--variations"], game), ["5,Qxe5#"]);
    assert_eq!(rows("later(captured)", &["--all"], game), ["0,", "1,e4", "2,d5"]);
}

/// Each level would double the work, or multiply it by the game's length, if it were done naively.
#[test]
fn nesting_is_no_burden() {
    let game = format!("1. {}e4 *", "Nf3 Nf6 Ng1 Ng8 ".repeat(500));
    let nested = "either(lasts(1, later(".repeat(20) + "piece == 'pawn'" + &")))".repeat(20);
    assert_eq!(rows(&nested, &["--all"], &game).len(), 2002 - 20);
    let placed = "either(".repeat(40) + "pieces('N', 'a5')" + &")".repeat(40);
    assert_eq!(rows(&placed, &[], "1. e4 e5 *\n\n1. e4 Nc6 2. d4 Nb4 3. Nd2 e6 4. Nb3 a6 5. Na5 *").len(), 1);
}

#[test]
fn a_limit_counts_games_with_a_hit_and_broken_games_are_reported() {
    let run = piped(
        &["find", "check", "--limit", "1", "--columns", "game"],
        "1. e4 e4 *\n\n1. e4 f5 2. Qh5+ *\n\n1. e4 f5 2. Qh5+ *",
    );
    assert!(run.stderr.contains("1 invalid game could be searched only up to the first fault"));
    assert_eq!(run.ok(), "game\n2\n");
}

#[test]
fn filters_reach_the_board_through_any_and_count() {
    let games = "[Round \"3-1\"] 1. e4 f5 2. Qh5+ 1-0\n\n[Round \"2\"] 1. d4 *\n\n[FEN \"?!\"] *";
    let cases = [
        ("any(check)", "1"),
        ("not any(check)", "2 3"),
        ("count(check) == 0", "2 3"),
        ("count(to) == plies", "1 2 3"),
        ("either(reaches('rnbqkbnr/ppp1pppp/8/3p4/8/8/PPPPPPPP/RNBQKBNR'))", "2"),
        ("plies % 2 == 1 and plies > 4-2", "1"),
        ("result == 1-0", "1"),
        ("round == 3-1", "1"),
        ("round * 2 == 4", "2"),
        ("plies / 0 > 0", ""),
    ];
    for (filter, expected) in cases {
        let taken = piped(&["convert", "--to", "csv", "--columns", "game", "--where", filter], games).ok();
        assert_eq!(taken.lines().skip(1).collect::<Vec<_>>().join(" "), expected, "{filter}");
    }
}

#[test]
fn the_sheet_keeps_names_as_text_and_hides_the_continuation() {
    let game = "[White \"<script>\"] [Result \"1-0\"] 1. e4 d5 2. exd5 Qxd5 3. Nc3 1-0";
    let page = piped(&["find", "captured and white ~ '<s'", "--format", "html"], game).ok();
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("1. Black to move"));
    assert!(page.contains("<details><summary>Answer</summary><p>2...\u{A0}Qxd5 3.\u{A0}Nc3 1-0</p>"));
    let long = piped(&["find", "ply", "--all", "--format", "html"], format!("1. {}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(251)));
    assert!(long.stdout.contains("The first 1,000 of 1,005 positions") && long.stderr.contains("only the first"));
}

#[test]
fn show_draws_the_first_hit() {
    let shown = piped(&["show", "--find", "captured"], "1. d4 *\n\n1. e4 d5 2. exd5 Qxd5 *").ok();
    assert!(shown.contains("After 2. exd5, Black to move"));
    assert_eq!(piped(&["show", "--find", "mate"], "1. d4 *").code, 2);
}

#[test]
fn the_moves_table_has_the_position_before_and_lists_in_json_and_parquet() {
    let game = "[FEN \"7k/8/8/8/8/8/P7/K7 w - - 0 1\"] 1. a4 *";
    let table = ["convert", "--table", "moves", "--columns", "ply,fen_before,legal_moves,captured"];
    let row = json!({"ply": 1, "fen_before": "7k/8/8/8/8/8/P7/K7 w - - 0 1", "legal_moves": ["a1b1", "a1b2", "a2a3", "a2a4"], "captured": null});
    assert_eq!(piped(&[&table[..], &["--to", "jsonl"]].concat(), game).objects(), [row]);
    let scratch = Scratch::new();
    scratch
        .write("a.pgn", game)
        .adli(&["find", "ply >= 0", "a.pgn", "--all", "--columns", "legal_moves", "-o", "a.parquet"])
        .ok();
    let file =
        parquet::file::reader::SerializedFileReader::new(fs::File::open(scratch.path("a.parquet")).unwrap()).unwrap();
    let rows: Vec<_> = file.into_iter().map(|row| row.unwrap().to_string()).collect();
    assert_eq!(rows, ["{legal_moves: null}", r#"{legal_moves: ["a1b1", "a1b2", "a2a3", "a2a4"]}"#]);
}

#[test]
fn a_long_game_does_not_repeat_its_movetext_on_every_row() {
    let game = format!("1. {}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(300));
    let run = |columns| piped(&["convert", "--to", "csv", "--table", "moves", "--columns", columns], &game);
    assert_eq!(run("san,white").ok().lines().count(), 1201);
    let refused = run("san,movetext");
    assert!(refused.code == 2 && refused.stderr.contains("each of its 1,200 rows"), "{}", refused.stderr);
}

#[test]
fn a_sample_depends_on_the_games_text_and_the_seed_alone() {
    let games: Vec<_> = (0..2000).map(|round| format!("[Round \"{round}\"]\n\n1. e4 *\n\n")).collect();
    let pick = |text: String, seed| {
        let table =
            piped(&["convert", "--to", "csv", "--columns", "round", "--sample", "0.1", "--seed", seed], text).ok();
        table.lines().map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    let picked = pick(games.concat(), "0");
    assert!((160..240).contains(&picked.len()));
    assert_eq!(pick(games.iter().rev().map(|game| game.replace('\n', "\r\n")).collect(), "0"), picked);
    assert_ne!(pick(games.concat(), "7"), picked);
}

#[test]
fn a_player_brings_a_side_an_opponent_and_a_score() {
    let games =
        "[White \"Ash, A\"] [Black \"Birch\"] 1-0\n\n[White \"Elm\"] [Black \"ash,a\"] 1/2-1/2\n\n[White \"Elm\"] *";
    let table =
        piped(&["convert", "--to", "csv", "--columns", "side,opponent,score", "--player", "Ash, A"], games).ok();
    assert_eq!(table, "side,opponent,score\nwhite,Birch,1\nblack,Elm,0.5\n");
}

#[test]
fn a_player_is_told_of_other_spellings() {
    let (scratch, names) = (Scratch::new(), ["Ash, Alice", "Ash,A", "Ash,A", "Alice Ash", "Ash, Bob", "Ashby, A"]);
    scratch.write("g.pgn", names.map(|name| format!("[Black \"{name}\"]\n\n1. e4 *\n\n")).concat());
    scratch.write("aliases.csv", "from,to\n\"Ash,A\",\"Ash, Alice\"\n");
    let left_out = |options: &[&str]| {
        let said = scratch.adli(&[&["convert", "g.pgn", "--player"], options].concat()).stderr;
        said.trim_start_matches("warning: --player left out ").split(';').next().unwrap().to_owned()
    };
    assert_eq!(left_out(&["Ash, Alice"]), "`Ash,A` (2 games)");
    assert_eq!(left_out(&["Ash, Alice", "--aliases", "aliases.csv"]), "");
    assert_eq!(left_out(&["ash"]), "`Ash,A` (2 games), `Alice Ash` (1 game), `Ash, Alice` (1 game) and others");
    assert_eq!(left_out(&["Ash, Bob"]), "");
}

#[test]
fn tags_and_tables_as_others_write_them() {
    let scratch = Scratch::new();
    let game = "[WhiteElo \"1500?\"]\n[White \"x;=1+1\"]\n[Variation \"Najdorf\"]\n\n1. e4\ne5 *";
    scratch.write("a.pgn", game).write("o.tsv", "eco\tname\tpgn\n\"C20\"\t\"Open \"\"Game\"\"\"\t\"1. e4 e5\"\n");
    let flags = ["--columns", "white,white_elo,opening,tag.Variation", "--where", "movetext contains 'e4 e5'"];
    let table = scratch.adli(&[&["convert", "a.pgn", "--openings", "o.tsv", "--to", "csv"], &flags[..]].concat()).ok();
    assert_eq!(table.lines().nth(1), Some(r#""x;=1+1","1500","Open ""Game""","""#));
}

#[test]
fn material_is_followed_through_captures_promotions_drops_and_variations() {
    let game = "[FEN \"4k3/P7/8/8/8/8/r7/4K3 w - - 0 1\"]\n\n1. a8=Q+ (1. Kf1 Rxa7 2. Kg1) Rxa8 2. Kf1 *";
    assert_eq!(rows("material('KQvKR')", &["--all"], game), ["1,a8=Q+"]);
    let bare = rows("white_pieces == 1 and piece == 'king'", &["--all", "--variations"], game);
    assert_eq!(bare, ["3,Kg1", "3,Kf1"]);
    let drops = "[Variant \"crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *";
    assert_eq!(rows("pieces('P') == 8 and pieces('p') == 7", &["--all"], drops), ["3,exd5", "5,P@e4"]);
}

#[test]
fn a_flag_with_its_value_attached_is_no_expression() {
    assert_eq!(piped(&["find", "-j1", "check", "--columns", "san"], "1. e4 f5 2. Qh5+ *").ok(), "san\nQh5+\n");
}

#[test]
fn a_piece_answers_to_its_other_names_and_one_that_no_game_has_is_a_warning() {
    let find = |name| {
        piped(&["find", &format!("piece == '{name}'"), "--rules=shatranj", "--columns=san"], "1. Nc3 d6 2. d3 Fd7 *")
    };
    assert_eq!([find("knight").ok(), find("counselor").ok()], ["san\nNc3\n", "san\nFd7\n"]);
    assert!(find("queen").stderr.contains("warning: these games have no piece called `queen`, only elephant, firzan"));
}

#[test]
fn a_match_is_marked_within_its_variation() {
    let run = piped(&["find", "san == 'd4'", "--variations", "--format=pgn"], "1. e4 (1. d4 $2) $1 e5 *");
    assert!(run.ok().contains("(1. d4 $2 {match}) $1"));
}

#[test]
fn an_expression_may_start_with_a_minus() {
    assert_eq!(piped(&["find", "-j1", "-ply < -1", "--columns=san"], "1. e4 e5 *").ok(), "san\ne5\n");
}

#[test]
fn the_suggested_command_reads_the_game_as_the_search_did() {
    let scratch = Scratch::new();
    scratch.write("house.toml", "extends = \"chess\"").write("-old.pgn", "1. e4 e5 2. Ke2 *");
    scratch.write("french.pgn", "1. e4 e5 2. Re2 *").write("tagged.pgn", "[Variant \"shatranj\"]\n\n1. e4 e5 2. Ke2 *");
    scratch.write("side.pgn", "1. e4 e5 (1... e5 2. Ke2) *");
    let searches: [&[&str]; 5] = [
        &["--rules", "house.toml", "--", "-old.pgn"],
        &["--default-rules", "house.toml", "--", "-old.pgn"],
        &["--default-rules", "house.toml", "--variations", "side.pgn"],
        &["--from-letters", "french", "french.pgn"],
        &["--rules", "chess", "tagged.pgn"],
    ];
    for options in searches {
        let hits = scratch.adli(&[&["find", "ply == 3"], options].concat()).ok();
        let words = shlex::split(hits.lines().nth(1).unwrap()).unwrap();
        let board = scratch.adli(&Vec::from_iter(words[1..].iter().map(String::as_str))).ok();
        assert!(board.contains("4p3/4P3/8/PPPPKPPP"), "{hits}{board}");
    }
}
