//! Descriptive notation, old algebraic, and `--from book`.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Scratch, adli, fixture, piped};

/// A game's moves as SAN, and then the codes of its diagnostics.
fn read(flags: &[&str], pgn: &str) -> String {
    let game = piped(&[&["convert", "--to", "jsonl"], flags].concat(), pgn).objects().remove(0);
    let each = |list: &str, field: &str| {
        Vec::from_iter(game[list].as_array().unwrap().iter().map(|item| item[field].as_str().unwrap())).join(" ")
    };
    format!("{} [{}]", each("moves", "san"), each("diagnostics", "code"))
}

#[test]
fn a_move_that_could_be_two_is_settled_or_reported() {
    let rooks = "[FEN \"6k1/8/8/8/8/8/4K3/R6R w - - 0 1\"]";
    for (pgn, expected) in [
        ("1. P-K4 P-Q4 2. B-Kt5 ch *", "e4 d5 Bb5+ []"),
        // Only the lack of `ch` tells the bishops apart.
        ("1. P-K4 P-Q4 2. P-Q4 P-KR3 3. B-Kt5 *", "e4 d5 d4 h6 Bg5 []"),
        ("1. Kt-B3 P-K4 2. KtxP *", "Nf3 e5 Nxe5 []"),
        ("1. Kt-B3 P-K4 2. Kt-Q5 *", "Nc3 e5 Nd5 []"),
        ("1. P-K4 P-K4 2. Kt-B3 P-Q3 *", "e4 e5 [ambiguous-move]"),
        // The two readings meet again, and are still two.
        ("1. Kt-B3 P-K4 2. Kt-Kt sq P-Q4 *", " [ambiguous-move]"),
        ("1. Kt-B3 P-K4 2. KtxP P-K5 *", "Nf3 e5 Nxe5 [illegal-move]"),
        ("1. P-K4 (1. Kt-B3 P-K4 2. KtxP) P-K4 (1... P-K5) *", "e4 e5 [illegal-move]"),
        // The rooks change sides, and keep their names.
        (
            &format!("{rooks} 1. R-KR7 K-KB1 2. QR-KR1 K-K1 3. KR-QR7 K-KB1 4. QR-KR7 *"),
            "Rh7 Kf8 Rah1 Ke8 Ra7 Kf8 Rhh7 []",
        ),
        ("1. P-K4 P-Q4 2. B ch. B interposes 3. B takes ch Q takes *", "e4 d5 Bb5+ Bd7 Bxd7+ Qxd7 []"),
        ("1. P-K4 P-K4 2. B ch *", "e4 e5 [illegal-move]"),
        ("1. P-K4 P-K4 2. B moves *", "e4 e5 [ambiguous-move]"),
        ("1. P-K4 P-K4 2. K moves Q-K2 3. K-K Q-Q 4. K-K2 *", "e4 e5 Ke2 Qe7 Ke1 Qd8 Ke2 []"),
        // Either capture is `PxP`, but only one is in passing.
        ("1. P-K4 P-KB3 2. P-K5 P-Q4 3. PxP in passing *", "e4 f6 e5 d5 exd6 []"),
        ("[Variant \"shatranj\"] 1. P-K3 P-Q3 2. B-KR3 F-KB3 *", "d3 e6 Ea3 [illegal-move]"),
        ("[Variant \"xiangqi\"] 1. P-K4 *", " [unreadable-move]"),
    ] {
        assert_eq!(read(&["--from-notation", "descriptive"], pgn), expected, "{pgn}");
    }
}

#[test]
fn the_guess_hides_no_typo() {
    assert_eq!(read(&[], "1. P-K4 P-K4 *"), "e4 e5 [guessed-reading]");
    assert_eq!(read(&[], "1. e4 e5 2. B-B4 Nc6 *"), "e4 e5 [unreadable-move]");
    assert_eq!(read(&["--from-notation", "algebraic"], "1. P-K4 *"), " [unreadable-move]");
}

#[test]
fn the_search_for_readings_is_bounded() {
    let fen = "[FEN \"1nn1knn1/1nn2nn1/8/8/8/8/1NN2NN1/1NN1KNN1 w - - 0 1\"]";
    let moves = "Kt-R3 Kt-R3 Kt-B4 Kt-B4 Kt-Q3 Kt-Q3 Kt-K3 Kt-K3 ".repeat(2000);
    assert_eq!(read(&["--from-notation", "descriptive"], &format!("{fen} {moves} *")), " [ambiguous-move]");
}

#[test]
fn old_algebraic_is_read_and_respelled() {
    let old = "1) e4 e5 2) Ktf3 d6 3) Bb5 ch Bd7 4) BxB (ch) QxB 5) Castles resigns 1-0\n";
    assert_eq!(read(&[], old), "e4 e5 Nf3 d6 Bb5+ Bd7 Bxd7+ Qxd7 O-O [sloppy-notation]");
    let fixed = piped(&["fix"], old).ok();
    assert!(fixed.ends_with("1. e4 e5 2. Nf3 d6 3. Bb5+ Bd7 4. Bxd7+ Qxd7 5. O-O {resigns} 1-0\n"), "{fixed}");
}

#[test]
fn a_promoted_pawn_is_told_from_the_piece_that_it_became() {
    let start = "[Variant \"makruk\"] [FEN \"7k/8/4M3/2P5/8/8/8/K7 w - - 0 1\"] 1. c6=P Kh7";
    assert_eq!(read(&[], &format!("{start} 2. Pd7 *")), "c6=M Kh7 Mcd7 [guessed-reading sloppy-notation]");
    assert_eq!(read(&[], &format!("{start} 2. Qd7 *")), "c6=Q Kh7 Qed7 [guessed-reading sloppy-notation]");
}

#[test]
fn every_game_on_eight_files_reads_back() {
    let plies = |games: Vec<Value>| {
        Vec::from_iter(
            games.iter().map(|game| (game["valid"].clone(), game["plies"].clone(), game["final_fen"].clone())),
        )
    };
    for name in
        ["chess", "chess960", "crazyhouse", "antichess", "horde", "makruk", "shatranj-qb", "indian-9c", "capablanca"]
    {
        let file = format!("fixtures/games/{name}.pgn");
        let written = adli(&["convert", "--notation", "descriptive", &file]).stdout;
        assert_eq!(written.contains("P-"), name != "capablanca", "{name}");
        let again = piped(&["check", "--format", "jsonl", "--from-notation", "descriptive"], written).objects();
        assert_eq!(plies(again), plies(adli(&["check", "--format", "jsonl", &file]).objects()), "{name}");
    }
}

#[test]
fn books_as_they_are_set() {
    for name in ["columns", "running", "phrases", "layouts"] {
        assert_snapshot!(
            name,
            adli(&["convert", "--from", "book", &format!("fixtures/books/{name}.txt")]).transcript()
        );
    }
}

#[test]
fn a_slip_never_ends_a_game_in_silence() {
    let start = "Ash v. Birch\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7";
    for (rest, expected) in [
        (" 6. Re1 += b5 ± 7. Bb3 d6", "14,true"),
        (" 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 l0. Bc2 c5", "20,true"),
        ("\n\nQuiet.\n\n{12} /* 6. Re1 b5 */\n\nAnd so:\n\n7. Bb3 d6", "14,true"),
        (" 6. Rel b5 7. Bb3 d6", "10,false"),
        ("\n6. Rel   b5\n7. Bb3   d6", "10,false"),
        (" 6. Re1 bS 7. Bb3 d6", "11,false"),
        (" 6. Re1 b5 %& 7. Bb3 d6", "12,false"),
    ] {
        let run = piped(
            &["convert", "--from", "book", "--to", "csv", "--columns", "plies,valid,result"],
            format!("{start}{rest} 1-0"),
        );
        assert_eq!(run.stdout, format!("plies,valid,result\n{expected},1-0\n"), "{rest}");
    }
}

#[test]
fn a_book_reads_alike_however_it_is_saved() {
    let scratch = Scratch::new();
    for name in ["columns", "running", "phrases", "layouts"] {
        let text = fs::read_to_string(fixture(&format!("books/{name}.txt"))).unwrap();
        let games = |text: String| scratch.write("saved.book", text).adli(&["convert", "saved.book"]).stdout;
        for saved in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "  \n"),
            format!("\u{FEFF}{text}"),
        ] {
            assert_eq!(games(saved), games(text.clone()), "{name}");
        }
    }
}

#[test]
fn a_book_is_not_taken_for_pgn_nor_prose_for_a_book() {
    for run in
        [adli(&["convert", "fixtures/books/columns.txt"]), piped(&["convert", "--from", "book"], "Only prose.\n")]
    {
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("book"), "{run:?}");
    }
}

fn book(text: &str, flags: &[&str]) -> String {
    let options = ["convert", "--from=book", "--to=csv", "--columns=valid,plies,result"];
    piped(&[&options, flags].concat(), format!("Ash v. Birch\n\n{text}\n")).stdout.lines().skip(1).collect()
}

#[test]
fn the_first_resignation_after_a_game_is_its_own() {
    assert_eq!(book("1. e4 e5 2. Nf3 Nc6\n\nBlack resigned. In the return game White resigned.", &[]), "true,4,1-0");
}

#[test]
fn a_cell_that_names_no_move_is_a_fault() {
    let rows = |second| format!("1. P-K4      1. P-K4\n{second}\n3. P-Q4      3. P-Q4");
    assert_eq!(book(&rows("2. B. comes out.     2. P-KR3"), &[]), "false,2,*");
    assert_eq!(book(&rows("2. P-KR3     2. B. comes out."), &[]), "false,3,*");
    assert_eq!(book(&rows("2. P-KR3     The bishop comes out."), &[]), "false,3,*");
}

#[test]
fn a_numbered_move_is_never_prose() {
    let columns = "1. P-K4      1. P-K4\n2. Kt-KB3    2. Kt-QB3\n";
    let running = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 ";
    for (start, rest, expected) in [
        (columns, "3. B. goes out.", "false,4,*"),
        (columns, "3. B-B4      3. The same.", "false,5,*"),
        (columns, "3. B-B4      B. goes out.", "false,5,*"),
        (columns, "\nProse.\n\n3. The bishop goes out.", "false,4,*"),
        (columns, "3. B-B4\n\nProse.\n\n             3. B. goes out.", "false,5,*"),
        (columns, "\nA row is lost.\n\n4. B-B4      4. B-B4", "false,4,*"),
        (running, "4. something odd.", "false,6,*"),
        (running, "4. Ba4 Qz9", "false,7,*"),
        (running, "4. Ba4 something 5. O-O", "false,7,*"),
        (running, "\n\nProse.\n\n4. Bz4", "false,6,*"),
        // All the moves of these can be read.
        (running, "4. B-\na4 Nf6", "true,8,*"),
        (columns, "\n3. THE NEXT SECTION", "true,4,*"),
        (columns, "3. White resigns after a few moves.", "true,4,0-1"),
        (columns, "3. B-B4, boldly.   3. B-B4", "true,6,*"),
        (columns, "3. B-B4\n\nProse.\n\n3. ...       3. B-B4", "true,6,*"),
        (running, "4. Ba4 Intending 5. O-O.\n\n4... Nf6", "true,8,*"),
        (running, "(1) 4. Ba4\n\n(1) d6. This is sound too.\n\n4... Nf6", "true,8,*"),
    ] {
        assert_eq!(book(&format!("{start}{rest}"), &[]), expected, "{rest}");
    }
}

#[test]
fn the_moves_after_an_unreadable_one_are_kept() {
    let text = "Ash v. Birch\n\n1. e4 e5 2. Nf3 Nc6 3. Bishop out Bc5 4. c3 Nf6\n\nProse.\n\n5... exd4 6. cxd4\n";
    let written = piped(&["convert", "--from", "book"], text).stdout;
    assert!(written.contains("3. Bishopout Bc5 4. c3 Nf6 {Prose.} <missing> 5... exd4"), "{written}");
}

#[test]
fn a_queen_that_takes_the_queen_leaves_the_next_move_whole() {
    let moves = read(&[], "1. e4 e5 2. d4 d6 3. dxe5 Nc6 4. exd6 Be6 5. dxc7 Rc8 6. QxQ Rxd8 *");
    assert!(moves.ends_with("Qxd8+ Rxd8 [sloppy-notation wrong-check-mark]"), "{moves}");
}

#[test]
fn a_null_move_survives_descriptive_notation() {
    let written = piped(&["convert", "--notation", "descriptive"], "1. e4 e5 2. Nf3 (2. Qh5 -- 3. Qxe5+) *").ok();
    assert!(written.contains("(2. Q-R5 -- 3. QxKP"), "{written}");
    assert!(piped(&["convert"], written).ok().contains("(2. Qh5 -- 3. Qxe5+)"));
}

#[test]
fn games_are_found_under_the_rules_that_are_given() {
    for flag in ["--rules", "--default-rules"] {
        assert_eq!(book("1. i4 i5 2. j3 j6 3. a3 a6", &[flag, "capablanca"]), "true,6,*");
    }
}
