//! The library, as a program uses it.

use std::{fs, ops::ControlFlow};

use adli::{Exporter, Format, Game, OwnedGame, Position, PositionError, Reader, Rulesets, Scan};

fn json(game: &Game<'_>) -> String {
    let mut exporter = Exporter::new(Format::Jsonl, Vec::new()).unwrap();
    exporter.write(game).unwrap();
    String::from_utf8(exporter.finish().unwrap()).unwrap()
}

fn owned(path: &str) -> Vec<OwnedGame> {
    Scan::new([path]).fold(Vec::new, |games, game| games.push(game.into()), Vec::extend).unwrap()
}

#[test]
fn an_owned_game_says_all_that_the_game_did() {
    for path in ["fixtures/faulty.pgn", "fixtures/record.pgn", "fixtures/quirks"] {
        let lent = Scan::new([path]).fold(Vec::new, |games, game| games.push(json(game)), Vec::extend).unwrap();
        assert!(!lent.is_empty());
        assert_eq!(owned(path).iter().map(|game| json(&game.game())).collect::<Vec<_>>(), lent);
    }
}

#[test]
fn positions_follow_the_cursor_under_every_ruleset() {
    let games = owned("fixtures/games");
    assert!(games.len() > 17);
    for game in games.iter().map(OwnedGame::game) {
        let mut cursor = game.cursor().unwrap();
        let mut position = cursor.position();
        while let Some(mv) = cursor.next_move() {
            assert!(position.legal_moves().contains(&mv), "{position:?}");
            for text in [position.san(mv).unwrap(), position.uci(mv).unwrap()] {
                assert_eq!(position.parse_move(&text), Ok(mv), "{position:?}");
            }
            position.play(mv).unwrap();
            cursor.forward();
            assert_eq!(position, cursor.position());
        }
        assert_eq!((Some(position.fen()), position.outcome()), (game.final_fen(), game.outcome()));
    }
}

#[test]
fn a_move_from_another_position_or_ruleset_is_refused() {
    let mut position = Position::default();
    let strangers = [position.after("e4").unwrap(), Position::new(Rulesets::new().get("courier").unwrap())];
    for mv in strangers[0].legal_moves().into_iter().chain(strangers[1].legal_moves()) {
        assert!(matches!(position.play(mv), Err(PositionError::IllegalMove(_))), "{mv:?}");
    }
    assert_eq!(position, Position::default());
}

#[test]
fn a_scan_keeps_its_order_stops_when_asked_and_names_a_bad_input() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("[Site \"{}\"]\n\n1. e4 *\n\n", "x".repeat(1000)).repeat(2000)).unwrap();
    let add = |numbers: &mut Vec<u64>, game: &Game<'_>| numbers.push(game.number());
    let scan = Scan::new([file.path()]).threads(4);
    assert!(scan.fold(Vec::new, add, Vec::extend).unwrap().into_iter().eq(1..=2000));
    let mut runs = 0;
    let stop = |_| {
        runs += 1;
        ControlFlow::Break(())
    };
    scan.for_each_run(Vec::new, add, stop).unwrap();
    assert_eq!(runs, 1);
    assert_eq!(scan.limit(3).fold(Vec::new, add, Vec::extend).unwrap(), [1, 2, 3]);
    let error = Scan::new(["no-such.pgn"]).fold(Vec::new, add, Vec::extend).unwrap_err();
    assert!(error.to_string().starts_with("no-such.pgn: "));
}

#[test]
fn a_reader_stays_at_its_end() {
    let mut reader = Reader::new("1. e4 *".as_bytes());
    assert_eq!([(); 3].map(|()| reader.next_game().unwrap().is_some()), [true, false, false]);
}
