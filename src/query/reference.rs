//! A plain evaluator that follows each definition word for word, and a test that holds compiled
//! searches to it, on random expressions and random games of every built-in ruleset.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{
    Needs, Plies, Ply, PlyField, Search, Value,
    area::Area,
    author::{Author, random_game},
    expression::{FieldSource, Set, Term, Test},
};
use crate::{
    Reader, Ruleset, Rulesets,
    game::replay::Game,
    rules::{
        board::{Color, Geometry, MovePattern, Passage, Square, Zone},
        engine::{Action, Ending, Facing, PawnFeature, Piece, Stride},
        notation::fen::FenPiece,
        play::Board,
    },
};

/// A file and a rank.
type At = (i8, i8);
type Squares = BTreeSet<At>;

/// One ply of a game, with the colours as they are or swapped.
#[derive(Clone, Copy)]
struct Moment<'m> {
    game: &'m Game<'m>,
    plies: &'m [Ply<'m>],
    index: usize,
    is_swapped: bool,
}

impl<'m> Moment<'m> {
    fn ply(self) -> &'m Ply<'m> {
        &self.plies[self.index]
    }

    fn ruleset(self) -> &'m Ruleset {
        self.ply().board().ruleset()
    }

    fn geometry(self) -> Geometry {
        self.ruleset().geometry()
    }

    fn color(self, color: Color) -> Color {
        if self.is_swapped { !color } else { color }
    }

    fn mirrored(self, (file, rank): At) -> At {
        (file, if self.is_swapped { self.geometry().ranks as i8 - 1 - rank } else { rank })
    }

    fn place(self, square: Square) -> At {
        (self.geometry().file(square) as i8, self.geometry().rank(square) as i8)
    }

    fn those(self, test: impl Fn(At) -> bool) -> Squares {
        self.geometry().squares().map(|square| self.place(square)).filter(|&at| test(at)).collect()
    }

    fn bit(self, (file, rank): At) -> u128 {
        self.geometry().square(file as u8, rank as u8).map_or(0, |square| 1 << square.0)
    }

    fn piece_on(self, board: &Board<'_>, at: At) -> Option<Piece> {
        let color = Color::BOTH.into_iter().find(|&color| board.side(color) & self.bit(at) != 0)?;
        let mut pieces = self.ruleset().laws().kinds().map(|kind| Piece { color, kind });
        pieces.find(|&piece| board.squares_of(piece) & self.bit(at) != 0)
    }

    fn piece(self, at: At) -> Option<Piece> {
        self.piece_on(self.ply().board(), at)
    }

    fn lettered(self, symbol: FenPiece) -> Option<Piece> {
        Some(Piece { color: self.color(Color::of_letter(symbol.letter)), kind: self.ruleset().kind_of(symbol)? })
    }

    /// Where the piece on a square could capture, were the square `gone` empty.
    fn attacked_from(self, from: At, gone: Option<At>) -> Squares {
        let Some(Piece { color, kind }) = self.piece(from) else { return Squares::new() };
        let laws = self.ruleset().laws().piece(kind);
        let mut attacked = Squares::new();
        let is_in = |zone: Zone, at| zone.of::<u128>(color) & self.bit(at) != 0;
        let is_full = |at| Some(at) != gone && self.piece(at).is_some();
        let is_spared =
            |at| laws.spares_own_kind && is_full(at) && self.piece(at).is_some_and(|piece| piece.kind == kind);
        for &Stride { pattern, to: ends, .. } in
            laws.strides.iter().filter(|stride| stride.pattern.serves(true) && is_in(stride.from, from))
        {
            let MovePattern { files, ranks, range, passage, .. } = pattern.seen_by(color);
            let line = (1..=range.min(16) as i8).map(|steps| (from.0 + steps * files, from.1 + steps * ranks));
            let line: Vec<_> = line.take_while(|&at| self.bit(at) != 0).collect();
            for (index, &to) in
                line.iter().enumerate().filter(|&(_, &to)| is_in(laws.confined_to & ends, to) && !is_spared(to))
            {
                let hurdles = line[..index].iter().filter(|&&at| is_full(at)).count();
                attacked.extend(Some(to).filter(|_| match passage {
                    Passage::Open => hurdles == 0,
                    Passage::Lame => {
                        !MovePattern::crossings(files, ranks).any(|by| is_full((from.0 + by.0, from.1 + by.1)))
                    }
                    Passage::Screened => hurdles == 1 && !line[..index].iter().any(|&at| is_spared(at)),
                    Passage::Hop => hurdles == 1 && is_full(line[index - 1]),
                }));
            }
        }
        attacked
    }

    fn is_pinned(self, at: At) -> bool {
        let laws = self.ruleset().laws();
        let Some(Piece { color, .. }) = self.piece(at).filter(|piece| Some(piece.kind) != laws.king) else {
            return false;
        };
        let king = |color| {
            self.those(|at| laws.king.is_some_and(|kind| self.piece(at) == Some(Piece { color, kind }))).pop_first()
        };
        let Some(own) = king(color) else { return false };
        let faces = |from: At, gone| {
            let mut between = (from.1.min(own.1) + 1..from.1.max(own.1)).map(|rank| (own.0, rank));
            laws.facing == Facing::Forbidden
                && from.0 == own.0
                && Some(from) == king(!color)
                && between.all(|at| Some(at) == gone || self.piece(at).is_none())
        };
        let threatens = |from, gone| self.attacked_from(from, gone).contains(&own) || faces(from, gone);
        let enemies = self.those(|at| self.piece(at).is_some_and(|piece| piece.color != color));
        enemies.into_iter().any(|from| threatens(from, Some(at)) && !threatens(from, None))
    }

    fn has(self, feature: PawnFeature, at: At) -> bool {
        let Some(pawn) = self.piece(at).filter(|piece| Some(piece.kind) == self.ruleset().laws().pawn) else {
            return false;
        };
        let [own, enemy] = [pawn.color, !pawn.color]
            .map(|color| self.those(|other| other != at && self.piece(other) == Some(Piece { color, ..pawn })));
        match feature {
            PawnFeature::Isolated => own.iter().all(|other| (other.0 - at.0).abs() != 1),
            PawnFeature::Doubled => own.iter().any(|other| other.0 == at.0),
            PawnFeature::Passed => {
                enemy.iter().all(|other| (other.0 - at.0).abs() > 1 || (other.1 - at.1) * pawn.color.pick(1, -1) <= 0)
            }
        }
    }

    fn set(self, set: &Set) -> Squares {
        let is_between = |[one, other]: [u8; 2], line: i8| (one.min(other)..=one.max(other)).contains(&(line as u8));
        match set {
            Set::Areas(areas) => self.those(|at| {
                areas.iter().any(|area| match *area {
                    Area::Rectangle { files, ranks } => {
                        is_between(files, at.0) && is_between(ranks, self.mirrored(at).1)
                    }
                    Area::Shade { is_light } => ((at.0 + at.1) % 2 == 1) == (is_light != self.is_swapped),
                })
            }),
            Set::Pieces(letters) => self.those(|at| {
                self.piece(at).is_some() && letters.iter().any(|&letter| self.lettered(letter) == self.piece(at))
            }),
            Set::Side(color) => self.those(|at| self.piece(at).is_some_and(|piece| piece.color == self.color(*color))),
            Set::Empty => self.those(|at| self.piece(at).is_none()),
            Set::From => self.ply().from().map(|square| self.place(square)).into_iter().collect(),
            Set::To => self.ply().to().map(|square| self.place(square)).into_iter().collect(),
            Set::Attacks(inner) => {
                self.set(inner).into_iter().flat_map(|from| self.attacked_from(from, None)).collect()
            }
            Set::Attackers(inner) => {
                let targets = self.set(inner);
                self.those(|from| !self.attacked_from(from, None).is_disjoint(&targets))
            }
            Set::Around(inner) => {
                let centres = self.set(inner);
                self.those(|at| centres.iter().any(|centre| (centre.0 - at.0).abs().max((centre.1 - at.1).abs()) == 1))
            }
            Set::Pawns(feature) => self.those(|at| self.has(*feature, at)),
            Set::Pinned => self.those(|at| self.is_pinned(at)),
            Set::Intersection(parts) => parts.iter().fold(self.those(|_| true), |all, part| &all & &self.set(part)),
            Set::Union(parts) => {
                parts.iter().fold(
                    Squares::new(),
                    |all, (adds, part)| if *adds { &all | &self.set(part) } else { &all - &self.set(part) },
                )
            }
        }
    }

    fn term(self, term: &Term) -> Value<'m> {
        match term {
            Term::Literal(value) => value.clone(),
            Term::Field(field) => field.of(self.game),
            Term::Count(inner) => {
                Value::Integer((0..self.plies.len()).filter(|&index| self.at(index, inner)).count() as i64)
            }
            Term::Arithmetic(first, others) => {
                Value::of_number(others.iter().fold(self.term(first).number_or_nan(), |total, (operator, term)| {
                    operator.apply(total, self.term(term).number_or_nan())
                }))
            }
            Term::Ply(PlyField::Color) => {
                self.ply().mover().map(|mover| self.color(mover).pick("white", "black")).into()
            }
            Term::Ply(field) => self.ply().value(*field),
            Term::Size(set) => Value::Integer(self.set(set).len() as i64),
        }
    }

    /// False past the game's end.
    fn at(self, index: usize, test: &Test) -> bool {
        index < self.plies.len() && Moment { index, ..self }.test(test)
    }

    fn test(self, test: &Test) -> bool {
        let here = self.index;
        let end = self.plies.len();
        match test {
            Test::Any(parts) => parts.iter().any(|part| self.test(part)),
            Test::All(parts) => parts.iter().all(|part| self.test(part)),
            Test::Not(inner) => !self.test(inner),
            Test::Condition(condition) => condition.holds(|term| Some(self.term(term))).unwrap(),
            Test::Under(_) => self.game.test(test).unwrap(),
            Test::Ever(inner) => (0..end).any(|index| self.at(index, inner)),
            Test::Either(inner) => self.test(inner) || Moment { is_swapped: !self.is_swapped, ..self }.test(inner),
            Test::NotEmpty(set) => !self.set(set).is_empty(),
            Test::Mate => {
                here > 0 && self.ply().board().finish().is_some_and(|finish| finish.ending == Ending::Checkmate)
            }
            Test::Castle => self.ply().action() == Some(Action::Castle),
            Test::EnPassant => self.ply().action() == Some(Action::EnPassant),
            Test::Reaches(fen) => {
                let wanted = Board::from_fen(self.ruleset(), fen).unwrap();
                let seen = |at| {
                    self.piece_on(&wanted, self.mirrored(at))
                        .map(|piece| Piece { color: self.color(piece.color), ..piece })
                };
                self.those(|at| seen(at) != self.piece(at)).is_empty()
                    && self.ply().board().turn() == self.color(wanted.turn())
            }
            Test::Material(symbols) => {
                let mut wanted: Vec<_> = symbols.iter().map(|&symbol| self.lettered(symbol)).collect();
                let pieces = self.those(|at| self.piece(at).is_some()).into_iter().map(|at| self.piece(at));
                let mut take =
                    |piece| wanted.iter().position(|&other| other == piece).map(|index| wanted.swap_remove(index));
                pieces.into_iter().all(|piece| take(piece).is_some()) && wanted.is_empty()
            }
            Test::Sequence(steps) => (here..).zip(steps).all(|(index, step)| self.at(index, step)),
            Test::Later(inner) => (here + 1..end).any(|index| self.at(index, inner)),
            Test::Lasts(plies, inner) => (here..here + *plies as usize).all(|index| self.at(index, inner)),
        }
    }
}

#[test]
fn compiled_searches_agree_with_the_definitions() {
    let mut random = Rng::with_seed(1);
    let mut telling = 0;
    for ruleset in Rulesets::new().all() {
        // Only the last plies are kept, since the plain evaluator is slow.
        let (pgn, positions) = random_game(&ruleset, Some(52), &mut random);
        let position = random.choice(positions.into_iter().rev().take(10).collect::<Vec<_>>()).unwrap();
        let mut reader = Reader::new(pgn.as_bytes());
        let game = &reader.next_game().unwrap().unwrap();
        let context = Plies::new(
            game,
            Needs::default().with(PlyField::San).with(PlyField::Judgement),
            game.own_spelling().unwrap(),
            false,
        );
        let next = |ply: &_| Some(Ply::clone(ply)).and_then(|mut ply| ply.forward().then_some(ply));
        let plies: Vec<_> = std::iter::successors(context.start(), next).collect();
        let mut author = Author { random: random.fork(), position };
        for _ in 0..60 {
            let text = author.test(3);
            let search: Search = text.parse().unwrap_or_else(|error| panic!("{error}"));
            let moment = Moment { game, plies: &plies, index: 0, is_swapped: false };
            let expected: Vec<_> = (0..plies.len()).filter(|&index| moment.at(index, &search.0.test)).collect();
            assert_eq!(search.all(game).map(|hit| hit.ply() as usize).collect::<Vec<_>>(), expected, "{text}\n{pgn}");
            telling += usize::from(!expected.is_empty() && expected.len() < plies.len());
        }
    }
    assert!(telling > 250, "only {telling} searches told one ply from another");
}
