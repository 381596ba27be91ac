//! Editing tags, matching names, merging copies and reshaping trees.

use std::fs;

use insta::assert_snapshot;

use crate::support::{Scratch, adli, fixture, piped};

fn text(name: &str) -> String {
    fs::read_to_string(fixture("archive").join(name)).unwrap()
}

/// A folder that holds the club's games as `club.pgn`.
fn club() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("club.pgn", text("club.pgn"));
    scratch
}

/// The movetext of each game that a conversion gives.
fn movetexts(options: &[&str], games: &str) -> Vec<String> {
    let pgn = piped(&[&["convert"], options].concat(), games).ok();
    let games = pgn.split("\n\n").filter(|part| !part.is_empty() && !part.starts_with('['));
    games.map(|moves| moves.replace('\n', " ")).collect()
}

/// The first plies of one long game.
fn long_game(plies: usize) -> String {
    let games = text("spelled.pgn");
    let words = games.split("\n\n").nth(1).unwrap().split_whitespace().filter(|word| !word.ends_with('.'));
    words.take(plies).collect::<Vec<_>>().join(" ")
}

#[test]
fn fix_changes_only_the_tags_that_are_named() {
    let games = text("club.pgn").replace("1. c4", "1. c2-c4").replace('\n', "\r\n");
    let edits = ["--set-tag", "site=A \"B\"", "--drop-tag", "Source", "--rename-tag", "Coach=Annotator"];
    let expected = games.replace("\"Oakford\"", r#""A \"B\"""#).replace("[Coach", "[Annotator");
    let expected = expected.replace("[Source \"scoresheet\"]\r\n", "").replace("[Source \"bulletin\"]\r\n", "");
    assert_eq!(piped(&[&["fix"][..], &edits].concat(), &games).ok(), expected);
    assert_eq!(piped(&[&["fix", "--repair"][..], &edits].concat(), &games).ok(), expected.replace("c2-c4", "c4"));
}

#[test]
fn an_edit_in_ascii_keeps_a_games_encoding() {
    let game = |round: &str| {
        [&b"[White \"\xCF\xE5\xF2\xF0\"]\n[Round \""[..], round.as_bytes(), b"\"]\n\n1. e4 {\xE4\xE0} *\n"].concat()
    };
    let scratch = Scratch::new();
    scratch.write("old.pgn", game("1")).adli(&["fix", "old.pgn", "--in-place", "--set-tag", "Round=2"]).ok();
    assert_eq!(scratch.read("old.pgn"), game("2"));
}

#[test]
fn namesakes_are_told_apart_by_a_letter_or_by_their_boards() {
    let suggested = |[one, other]: [&str; 2], round: &str| {
        let game = |white, black, round, moves| {
            format!(
                "[Event \"Open\"]\n[Date \"2020.01.02\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} *\n\n"
            )
        };
        let games = game(one, "Birch, Bella", "4.3", "1. e4") + &game(other, "Cedar, Carla", round, "1. d4");
        piped(&["names"], games).ok().contains(one)
    };
    assert!(suggested(["Ash, A", "Ash, Alice"], "5.15") && suggested(["Ash, Alice", "Ash, Alice B"], "5.15"));
    assert!(!suggested(["Ash, A", "Ash, Alice"], "4.15") && !suggested(["Ash, Alice", "Ash, Alice b"], "5.15"));
}

#[test]
fn the_filter_sees_old_tags_and_the_replay_new_ones() {
    let games = "[Round \"1\"]\n\n1. Ee3 *\n\n[Round \"2\"]\n\n1. e4 *";
    let edits = ["--set-tag", "Variant=shatranj", "--set-tag", "Round=9", "--set-tag", "Result=1-0"];
    let options = ["convert", "--where", "round == '1'", "--to", "csv", "--columns", "round,valid,movetext"];
    assert_eq!(piped(&[&options[..], &edits].concat(), games).ok(), "round,valid,movetext\n9,true,1. Ee3 1-0\n");
}

#[test]
fn a_table_of_tags_changes_only_its_edited_cells() {
    let (scratch, games) = (club(), text("club.pgn"));
    let columns = "file,game,white,date,year,result,white_elo,tag.Coach,plies,tags";
    let table = scratch.adli(&["convert", "club.pgn", "--to", "csv", "--columns", columns]).ok();
    assert_eq!(scratch.write("same.csv", table).adli(&["fix", "./club.pgn", "--apply-tags", "same.csv"]).ok(), games);
    let saved = "\u{FEFF}Club games\r\nGame;White;Date;White Elo;Coach\r\n;;;;\r\n2;Cedar, Carla;25/03/2021;2.100;\r\n9;;;;\r\n";
    let run = scratch.write("saved.csv", saved).adli(&["fix", "club.pgn", "--apply-tags", "saved.csv"]);
    assert!(run.stderr.contains("saved.csv:5: no game was taken"), "{}", run.stderr);
    let expected = games.replacen("Cedar, C", "Cedar, Carla", 1).replace("2021.03.02", "2021.03.25");
    assert_eq!(run.ok(), expected.replace("[Coach \"4\"]", "[WhiteElo \"2100\"]"));
}

#[test]
fn what_a_spreadsheet_makes_of_a_cell_is_no_edit() {
    let (scratch, games) = (Scratch::new(), "[Date \"2021.03.04\"]\n[Round \"1.10\"]\n\n*\n\n".repeat(2));
    scratch.write("in.pgn", &games).write("tags.csv", "game,date,round\n1,04/03/2021,1.1\n2,05/03/2021,1.10\n");
    let run = scratch.adli(&["fix", "in.pgn", "--apply-tags", "tags.csv"]);
    assert!(run.stderr.contains("tags.csv:3: this date is ambiguous, and was not applied"), "{}", run.stderr);
    assert_eq!((run.code, run.stdout), (1, games));
}

#[test]
fn a_bad_line_stops_the_run_before_anything_changes() {
    let files = [
        ("--apply-tags", "white\nAsh\n"),
        ("--apply-tags", "game,white\n1,Ash\n\nx,Birch\n"),
        ("--apply-tags", "game,white\r\n1,Ash\r\n1,Birch\r\n"),
        ("--apply-tags", "game,white\n1,Ash, Alice\n"),
        ("--apply-tags", "game,white,black\n1,Ash\n"),
        ("--apply-tags", "game,result\n1,Jan-00\n"),
        ("--apply-tags", "game,movetext\n1,1. e4\n"),
        ("--aliases", "from,to\nAsh,\n"),
        ("--aliases", "from,to,field\nAsh,Birch,team\n"),
        ("--aliases", "from,to\nAsh,Birch\nAsh,Cedar\n"),
        ("--aliases", "from,to\nAsh,Birch\nBirch,Ash\n"),
        ("--aliases", "from,to\nAsh,\"Birch\nCedar,Dogwood\n"),
        ("--aliases", "@PLAYER\n  = Ash\n"),
    ];
    let scratch = club();
    let refusal = |(flag, file)| {
        let run = scratch.write("file", file).adli(&["fix", "club.pgn", "--in-place", flag, "file"]);
        assert_eq!((run.code, scratch.read("club.pgn")), (2, text("club.pgn").into()), "{file}");
        run.stderr
    };
    assert_snapshot!(files.map(refusal).concat());
}

#[test]
fn aliases_come_first_and_faults_keep_their_place() {
    let scratch = Scratch::new();
    scratch
        .write("in.pgn", "[White \"A\"] [Event \"A\"] 1. Ke3 *")
        .write("names.csv", "from,to\nA,B\nB,\"Ash, Alice\"\n");
    let options = ["in.pgn", "--aliases", "names.csv", "--where", "white == 'Ash, Alice' and event == 'A'"];
    let report = scratch.adli(&[&["check", "--format", "short"][..], &options].concat()).stdout;
    assert!(report.starts_with("in.pgn:1:28: error[illegal-move]"), "{report}");
    scratch.adli(&[&["convert", "--rejects", "bad.pgn"][..], &options].concat()).ok();
    assert_eq!(scratch.read("bad.pgn").trim_ascii_end(), scratch.read("in.pgn"));
    assert_eq!(scratch.adli(&[&["convert", "--to", "csv", "-o", "names.csv"][..], &options].concat()).code, 2);
}

#[test]
fn scids_spelling_file_is_read() {
    let games = text("spellings.pgn").replace("[White \"Ash, A\"]", "[White \"Ash,A.\"]");
    let options =
        ["convert", "--aliases", "fixtures/archive/spelling.ssp", "--to", "csv", "--columns", "white,event,site"];
    assert_snapshot!(piped(&options, games).ok());
}

#[test]
fn names_are_joined_on_evidence_alone() {
    let game = |(white, year, more): (&str, u32, &str)| {
        let moves = if more == "long" { long_game(44) } else { "e4".into() };
        format!("[White \"{white}\"]\n[Date \"{year}.??.??\"]\n{}\n\n{moves} *\n\n", more.replace("long", ""))
    };
    let appearances = [
        // One person each.
        ("Müller, Max", 2000, ""),
        ("Mueller,M", 2004, ""),
        ("MAX MULLER", 2001, ""),
        ("Larch, Olga", 1990, "[WhiteFideId \"7\"]"),
        ("Larch-Oak, O", 2020, "[WhiteFideId \"7\"]"),
        ("Tschernow, Wiktor", 1980, "long"),
        ("Chernov", 1980, "long"),
        // Two people each.
        ("Elm, Tom", 1950, ""),
        ("Elm, T", 2010, ""),
        ("Fir, Ann", 2000, "[Black \"Fir, A\"]"),
        ("Oak, Jo", 2000, "[WhiteFideId \"1\"]"),
        ("Oak,Jo", 2000, "[WhiteFideId \"2\"]"),
        ("Pine, Alex", 2000, ""),
        ("Pine, Alexandra", 2000, ""),
        ("Yew, John", 2000, ""),
        ("Yew, John Jr", 2000, ""),
        ("Box, Kim", 2000, "[WhiteElo \"2600\"]"),
        ("Box, K", 2000, "[WhiteElo \"1400\"]"),
        ("tal_fan", 2000, ""),
        ("TalFan", 2000, ""),
        ("Engine 16", 2000, ""),
        ("Engine 16.1", 2000, ""),
    ];
    assert_snapshot!(piped(&["names"], text("people.pgn") + &appearances.map(game).concat()).transcript());
}

#[test]
fn the_less_names_agree_the_more_moves_must() {
    let cases = [
        (["Ash, A", "Birch"], 20, true),
        (["Alice Ash", "Bertsch, B"], 19, false),
        (["Ash, Alice", "Birch, Olga"], 39, false),
        (["Ash, Alice", "Cedar"], 40, true),
        (["?", "Birch"], 40, true),
        (["Эш", "Бёрч"], 59, false),
        (["Эш", "Бёрч"], 60, true),
    ];
    let game = |[white, black]: [&str; 2], plies, round| {
        format!("[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{} *\n\n", long_game(plies))
    };
    for (names, plies, is_copy) in cases {
        let left = |round| {
            let games = game(names, plies, round) + &game(["Ash, Alice", "Birch, Bruno"], 60, "1");
            movetexts(&["--dedupe", "--fuzzy"], &games).len()
        };
        assert_eq!([left("?"), left("2")], [if is_copy { 1 } else { 2 }, 2], "{names:?} {plies}");
    }
}

#[test]
fn the_copy_that_stays_gains_what_it_lacks() {
    assert_snapshot!(adli(&["convert", "fixtures/archive/notes.pgn", "--dedupe", "--merge-notes"]).transcript());
    let game = |date, moves| format!("[White \"A\"]\n[Black \"B\"]\n[Date \"{date}\"]\n\n{moves}\n\n");
    let games = [
        game("????.??.??", "1. e4 {[%clk 0:03:00] a  b} {c} {c} e5 2. Nf3 1-0"),
        game("2001.01.01", "1. d4 *"),
        game("1999.??.??", "1. e4 {[%eval 0.2] [%clk 0:02:59] a b} ({Or} 1. e4 e5 2. Nf3 Nc6) e5 1-0"),
    ];
    assert_eq!(
        movetexts(&["--dedupe", "--merge-notes", "--sort", "date"], &games.concat()),
        ["1. e4 {[%clk 0:03:00] a  b} {c} {c} {[%eval 0.2]} ({Or} 1. e4 e5 2. Nf3 Nc6) 1... e5 2. Nf3 1-0", "1. d4 *"]
    );
}

#[test]
fn the_move_that_most_games_play_is_the_main_one() {
    let games = "1. d4 {[%clk 0:01:00]} 1-0\n\n1. e4 {Best} c5 0-1\n\n1. e4 {Best} e5 (1... c5 2. c3) *\n\n1. Ke3 *";
    assert_eq!(movetexts(&["--merge-games"], games), ["1. Ke3 *", "1. e4 {Best} (1. d4) 1... c5 (1... e5) 2. c3 *"]);
    assert_eq!(movetexts(&["--merge-games", "--depth", "1", "--where", "valid"], games), ["1. e4 {Best} (1. d4) *"]);
}

#[test]
fn each_line_becomes_a_game_and_merges_back_under_any_rules() {
    let tree = "1. e4 $1 ({Or} 1. d4 d5 (1... Nf6)) 1... e5 {End} 1-0";
    assert_eq!(
        movetexts(&["--split-variations"], tree),
        ["1. e4 $1 e5 {End} 1-0", "{Or} 1. d4 d5 *", "{Or} 1. d4 Nf6 *"]
    );
    let trees = [
        ("[Variant \"shatranj\"]", "1. Ee3 (1. a3) 1... Ed6 *"),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 30\"]", "30... Kd7 (30... Ke7 31. e4) *"),
    ];
    for (tag, tree) in trees {
        let lines = piped(&["convert", "--split-variations"], format!("{tag}\n\n{tree}")).ok();
        assert_eq!(movetexts(&["--merge-games"], &lines), [tree]);
    }
}

#[test]
fn threads_change_no_tree() {
    let games = (text("repertoire.pgn") + &text("study.pgn")).repeat(500);
    let run = |threads| piped(&["convert", "--merge-games", "-j", threads], &games).ok();
    assert_eq!(run("1"), run("4"));
    assert_eq!(run("1"), piped(&["convert", "--merge-games"], &games[..games.len() / 500]).ok());
}

#[test]
fn lines_that_would_dwarf_their_game_are_refused() {
    let comb = "Nf3 (a3) Nf6 (a6) Ng1 (a3) Ng8 (a6) ".repeat(1000) + "*";
    let run = piped(&["convert", "--split-variations", "--to", "csv", "--columns", "plies"], comb);
    assert!(run.code == 2 && run.stderr.contains("-:1: the lines of this game"), "{}", run.stderr);
}

#[test]
fn a_diagnostic_stays_on_one_line() {
    let scratch = Scratch::new();
    scratch
        .write("a,b%.pgn", "[Date \"100%\"]\n\n1. e4 e5 2. Ke3 *")
        .write("c.jsonl", r#"{"moves":[{"san":"a\n::b"}]}"#);
    let run = |format| scratch.adli(&["check", "a,b%.pgn", "c.jsonl", "--format", format]).transcript();
    assert_snapshot!(["short", "github"].map(run).concat());
}

#[test]
fn a_diagnostic_names_the_players_as_the_aliases_have_them() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", "[White \"Ash\"]\n[Black \"Birch\"]\n\n1. e5 *").write("a.csv", "from,to\nAsh,Alice Ash");
    assert!(scratch.adli(&["check", "a.pgn", "--aliases", "a.csv"]).stdout.contains("game 1, Alice Ash v Birch"));
}

#[test]
fn a_row_that_was_made_from_another_game_is_not_applied() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", "[White \"Ash\"]\n\n1. e4 *\n\n[White \"Birch\"]\n\n1. d4 *");
    scratch.write("tags.csv", "game,white,plies\n1,Cedar,1.0\n2,Damson,7");
    let run = scratch.adli(&["convert", "a.pgn", "--apply-tags", "tags.csv", "--to=csv", "--columns=white"]);
    assert_eq!((run.code, &*run.stdout), (1, "white\nCedar\nBirch\n"));
    assert!(run.stderr.contains("tags.csv:3: this row was not applied"), "{run:?}");
}
