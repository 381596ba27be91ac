//! Holds the search to a plain full-width one, and the exact analysis to the search, on seeded random positions.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    Aim, Answer, Limit, Limits, Progress, Solver, Stipulation,
    budget::Budget,
    prover::Prover,
    retrograde::Retrograde,
    search::{Attack, Search},
};
use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::{Move, Piece, Position, Setup},
    play::{Board, board::AnyPosition},
    ruleset::{Ruleset, Rulesets, at_any_width},
};

const AMPLE: Limits = Limits { nodes: u64::MAX, bytes: 1 << 30 };

/// The definition of a forced win.
fn plainly_wins<B: SquareSet>(position: &Position<'_, B>, winner: Color, aim: Aim, moves: u32) -> bool {
    let next =
        |moves| position.legal_moves().into_iter().map(move |mv| plainly_wins(&position.after(mv), winner, aim, moves));
    match position.finish() {
        Some(finish) => aim.winner(finish) == Some(winner),
        None if position.turn() == winner => moves > 0 && next(moves - 1).any(|wins| wins),
        None => next(moves).all(|wins| wins),
    }
}

/// An unfinished position with the kings and a few other pieces, most of them the mover's.
fn random_position<'t, B: SquareSet>(start: &Position<'t, B>, random: &mut Rng) -> Position<'t, B> {
    let laws = start.laws();
    let turn = Color::BOTH[random.usize(..2)];
    loop {
        let kings = Color::BOTH.into_iter().filter_map(|color| Some(Piece { color, kind: laws.king? }));
        let kings = kings.filter(|king| start.king(king.color).is_some() || start.in_hand(king.color, king.kind) > 0);
        let mut pieces: Vec<_> = kings.collect();
        for color in [turn, !turn, turn, turn, !turn].into_iter().take(random.usize(2..=5)) {
            let kinds: Vec<_> = laws.kinds().filter(|&kind| Some(kind) != laws.king).collect();
            pieces.extend(random.choice(kinds).map(|kind| Piece { color, kind }));
        }
        let mut squares: Vec<Square> = laws.geometry.squares().collect();
        random.shuffle(&mut squares);
        let in_hand = Vec::from_iter(
            pieces.pop_if(|piece| laws.drops && !laws.is_promoted_form(piece.kind) && random.u8(..4) == 0),
        );
        let setup = Setup {
            in_hand,
            turn,
            checks_given: [0; 2].map(|_| laws.check_limit.map_or(0, |limit| random.u8(..limit))),
            ..Setup::of(squares.into_iter().zip(pieces).collect())
        };
        if let Some(position) = start.tables().position(&setup).ok().filter(|position| position.finish().is_none()) {
            return position;
        }
    }
}

/// Says whether there was a win.
fn search_agrees<B: SquareSet>(root: &Position<'_, B>, aim: Aim, most: u32) -> bool {
    let us = root.turn();
    let progress = Progress::default();
    let solver = Solver { limits: AMPLE, finds_defences: true };
    let asked = Stipulation { aim, moves: Some(most) };
    let mut solution = solver.prove(root, asked, &mut Budget::new(AMPLE, &progress));
    let mut keys: Vec<Move> = root.legal_moves();
    keys.retain(|&mv| plainly_wins(&root.after(mv), us, aim, most - 1));
    keys.sort();
    solution.keys.sort();
    let shortest = (1..=most).find(|&moves| !keys.is_empty() && plainly_wins(root, us, aim, moves));
    assert_eq!((solution.answer, &solution.keys), (shortest.map_or(Answer::None, Answer::Win), &keys), "{root:?}");
    let Some(moves) = shortest else { return false };
    let others = solution.defences.iter().map(|defence| [&solution.line[..1], defence].concat());
    for line in others.chain([solution.line.clone()]) {
        let end = line.iter().fold(root.clone(), |position, &mv| position.after(mv));
        assert_eq!(end.finish().and_then(|finish| aim.winner(finish)), Some(us), "{line:?}");
    }
    assert_eq!(solution.line.len().div_ceil(2), moves as usize);
    true
}

#[test]
fn the_search_agrees_with_a_full_width_one() {
    for ruleset in Rulesets::new().all() {
        let mut random = Rng::with_seed(13);
        let mut wins = 0;
        let mut trials = 0;
        at_any_width!(AnyPosition, &Board::start(&ruleset, 0).position, start => {
            // Only wins have keys and lines to compare, and under some rules they are rare.
            while trials < 12 || wins < 3 {
                trials += 1;
                let aim = if trials % 4 == 0 { Aim::Mate } else { Aim::Win };
                let moves = if trials == 1 { 3 } else { 2 };
                wins += u32::from(search_agrees(&random_position(start, &mut random), aim, moves));
                assert!(trials < 1_000, "no wins were found under {}", ruleset.name());
            }
        });
    }
}

/// Under each of a range of bounds, all that a solution claims must be true. Counts the wins that were cut off.
fn bounded_claims_hold<B: SquareSet>(root: &Position<'_, B>, aim: Aim, most: u32) -> u32 {
    let us = root.turn();
    let progress = Progress::default();
    let mut cut_off = 0;
    for nodes in [30, 100, 300, 1_000, 3_000] {
        let limits = Limits { nodes, ..AMPLE };
        let solver = Solver { limits, finds_defences: true };
        let solution = solver.prove(root, Stipulation { aim, moves: Some(most) }, &mut Budget::new(limits, &progress));
        let (Answer::Win(moves), Some(unfinished)) = (solution.answer, solution.unfinished) else { continue };
        cut_off += 1;
        assert!(solution.keys.contains(&solution.line[0]), "{root:?}");
        assert!(plainly_wins(&root.after(solution.line[0]), us, aim, moves - 1), "{root:?}");
        assert!(solution.keys.iter().all(|&key| plainly_wins(&root.after(key), us, aim, most - 1)), "{root:?}");
        assert!(!plainly_wins(root, us, aim, unfinished.ruled_out), "{root:?}");
        assert!(solution.may_be_shorter() || !plainly_wins(root, us, aim, moves - 1), "{root:?}");
        assert_eq!(solution.judge(most, None), None);
    }
    cut_off
}

#[test]
fn a_win_that_is_cut_off_claims_only_what_is_true() {
    for name in ["chess", "shatranj", "threecheck", "xiangqi"] {
        let ruleset = Rulesets::new().get(name).unwrap();
        let mut random = Rng::with_seed(13);
        at_any_width!(AnyPosition, &Board::start(&ruleset, 0).position, start => {
            let cut_off: u32 = (0..60).map(|_| bounded_claims_hold(&random_position(start, &mut random), Aim::Win, 3)).sum();
            assert!(cut_off > 0, "no win was cut off under {name}");
        });
    }
}

/// A built-in's mechanisms on a board small enough for every ending to be analysed at once, and an ending.
const SMALL: [(&str, &str, &str); 17] = [
    ("chess", "k3/4/1r2/2QK w", ""),
    ("chess", "2k/p2/3/1P1/2K w", "promotion = ['rook', 'knight']"),
    ("chess", "3k/4/4/R1K1 w Q", "castling-files = ['d', 'b']"),
    ("shatranj", "k4/5/2f2/1F2K w", ""),
    ("shatranj", "k3/2p1/4/N2K b", ""),
    ("indian-9c", "k3/2e1/4/1R1K w", ""),
    ("chaturanga-early", "k2n/4/R2K w", ""),
    ("crazyhouse", "k2/3/2K[Rn] w", ""),
    ("crazyhouse", "k2/3/3/1Q~K w", "promotion = ['queen']"),
    ("atomic", "k2b/4/4/1Q1K w", ""),
    ("antichess", "r2n/4/K1B1 w", ""),
    ("horde", "2k/3/PP1/3 w", "promotion = ['queen']"),
    ("kingofthehill", "k3/4/r3/2NK w", "goal = 'c3'"),
    ("racingkings", "4/4/4/kbRK w", "goal = 'a4-d4'"),
    ("threecheck", "k2b/4/1R1K w", ""),
    ("makruk", "k3/2m1/4/S2K w", "promotion-rank = 3"),
    (
        "xiangqi",
        "1k2/4/P3/4/C1K1 w",
        "[pieces]\ngeneral.confined-to = 'b1-c2'\nadviser.confined-to = 'b1-c2'\n\
         elephant.confined-to = 'a1-d3'\nsoldier.extra-moves-from = 'a4-d5'",
    ),
];

fn small(parent: &str, fen: &str, rules: &str) -> Arc<Ruleset> {
    let castling = if rules.contains("castling") { "" } else { "castling = 'none'" };
    let first_moves = if parent == "horde" { "pieces.pawn.first-moves-from = 'a1-c1'" } else { "" };
    let text = format!("extends = '{parent}'\nstart = ['{fen}']\n{first_moves}\n[rules]\n{castling}\n{rules}");
    Rulesets::new().load_text(&text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Along random games, each answer must follow from those a move later, and be the search's as far as that sees.
fn analysis_agrees<B: SquareSet>(root: &Position<'_, B>, aim: Aim) -> Result<u32, Limit> {
    const SEEN: u32 = 4;
    let progress = Progress::default();
    let mut random = Rng::with_seed(13);
    let mut decided = 0;
    let [mut one, mut other] = [(); 2].map(|()| Budget::new(AMPLE, &progress));
    let mut exact = Retrograde::new(root, aim, &mut one);
    let mut search = Search::new(root.laws(), aim, Attack::AnyMove, &mut other);
    let mut position = root.clone();
    for step in 0..300 {
        let us = position.turn();
        let answer = exact.answer(&position, None)?;
        let moves = position.legal_moves();
        let next = moves.iter().map(|&mv| exact.answer(&position.after(mv), None)).collect::<Result<Vec<_>, _>>()?;
        let won = next.iter().filter_map(|next| if let Answer::Loss(moves) = next { Some(moves + 1) } else { None });
        let lost = next.iter().filter_map(|next| next.moves()).max().filter(|_| !next.contains(&Answer::Draw));
        assert_eq!(
            answer,
            won.min().map(Answer::Win).or(lost.map(Answer::Loss)).unwrap_or(Answer::Draw),
            "{position:?}"
        );
        decided += u32::from(answer != Answer::Draw);
        if step % 10 == 0 {
            assert_eq!(exact.solve(&position, Some(SEEN), false), search.solve(&position, Some(SEEN), false));
            assert_eq!(exact.wins(&position, !us, SEEN), search.wins(&position, !us, SEEN));
        }
        let after = random.choice(moves).map(|mv| position.after(mv));
        position = after.filter(|after| after.finish().is_none() && step % 20 > 0).unwrap_or_else(|| root.clone());
    }
    Ok(decided)
}

#[test]
fn the_exact_analysis_agrees_with_the_search() {
    for (parent, fen, rules) in SMALL {
        let ruleset = small(parent, fen, rules);
        at_any_width!(AnyPosition, &Board::start(&ruleset, 0).position, root => {
            assert!(analysis_agrees(root, Aim::Win).unwrap() > 0, "every position of {fen} is drawn");
            if parent == "indian-9c" {
                analysis_agrees(root, Aim::Mate).unwrap();
            }
        });
    }
}
