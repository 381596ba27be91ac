//! Makes a game's summary.

use std::mem;

use super::{
    counters::Counters,
    text::{SEPARATOR, SIGNED_PLIES, heading, letter, sign},
};
use crate::{
    game::{record::Known, replay::Game},
    rules::{
        board::{MAX_SQUARES, Square, SquareSet},
        engine::{Move, Piece, Position},
        play::board::AnyPosition,
        ruleset::at_any_width,
    },
};

/// Appends a game's summary. None for a game that a search must always replay: an invalid one, one whose tags define its
/// rules, and one whose moves do not say by themselves from where they are played.
pub(crate) fn write(out: &mut String, game: &Game<'_>) -> Option<()> {
    let ruleset = game.ruleset().filter(|ruleset| !ruleset.from_headers && game.is_valid())?;
    let counts_from_one = game.reading.first_rank == 1 || game.own_spelling()?.first_rank == 1;
    let mut board = game.start().filter(|_| counts_from_one && game.reading.start == 0)?;
    out.extend(heading(ruleset));
    let counters = &Counters::of(ruleset);
    let mut follower = Follower::new(counters, game.plies() as usize);
    // The engine is needed only for the rare moves that do more than carry one piece, so it catches up only for those.
    let mut unplayed = game.main_line();
    let mut behind = 0;
    let explodes = ruleset.laws().explosions;
    at_any_width!(AnyPosition, &mut board.position, position => {
        let has_fen = game.record.known(Known::Fen).is_some();
        if has_fen {
            follower.compare(|piece| SquareSet::of_bits(counters.start.squares_of(piece)), position);
        }
        let mut follow = |follower: &mut Follower<'_>, mv: Move| {
            if mv.is_simple_step() && !explodes {
                behind += 1;
                follower.step(mv);
            } else {
                unplayed.by_ref().take(mem::take(&mut behind)).for_each(|mv| position.play(mv));
                follower.play_in_full(position, unplayed.next().unwrap_or(mv));
            }
        };
        let mut moves = game.main_line();
        if !has_fen {
            for mv in moves.by_ref().take(SIGNED_PLIES) {
                follow(&mut follower, mv);
                out.push(sign(follower.hash).into());
            }
            out.push(SEPARATOR.into());
            follower.write(out);
            out.push(SEPARATOR.into());
        }
        moves.for_each(|mv| follow(&mut follower, mv));
    });
    follower.write(out);
    Some(())
}

const EMPTY: u8 = u8::MAX;

/// Notes how each position differs from the one before.
struct Follower<'a> {
    counters: &'a Counters<'a>,
    /// The counter of the piece that starts on each square, and of the one that stands there now.
    starting: [u8; MAX_SQUARES],
    standing: [u8; MAX_SQUARES],
    /// Those that are yet to be written.
    changes: Vec<u16>,
    hash: u32,
}

impl<'a> Follower<'a> {
    fn new(counters: &'a Counters<'a>, plies: usize) -> Follower<'a> {
        let mut starting = [EMPTY; _];
        for piece in counters.pieces() {
            for square in counters.start.squares_of(piece).squares() {
                starting[square] = counters.of_piece(piece) as u8;
            }
        }
        Follower { counters, starting, standing: starting, changes: Vec::with_capacity(plies + 1), hash: 0 }
    }

    #[inline(always)]
    fn step(&mut self, Move { from, to, .. }: Move) {
        let mover = usize::from(mem::replace(&mut self.standing[from], EMPTY));
        let taken = usize::from(mem::replace(&mut self.standing[to], mover as u8));
        let has_captured = taken != usize::from(EMPTY);
        self.note_if(self.starts_on(mover, from), self.counters.of_square(from), false);
        self.note_if(has_captured, taken, false);
        if self.starts_on(mover, to) != (has_captured & self.starts_on(taken, to)) {
            self.note_if(true, self.counters.of_square(to), self.starts_on(mover, to));
        }
        self.hash ^= Counters::hash(mover, from) ^ Counters::hash(mover, to);
        self.hash ^= Counters::hash(taken, to) * u32::from(has_captured);
    }

    #[inline(never)]
    fn play_in_full<B: SquareSet>(&mut self, position: &mut Position<'_, B>, mv: Move) {
        let before = position.clone();
        position.play(mv);
        self.compare(|piece| before.pieces(piece.color, piece.kind), position);
    }

    /// `before` gives each piece's squares in the earlier position.
    fn compare<B: SquareSet>(&mut self, before: impl Fn(Piece) -> B, position: &Position<'_, B>) {
        for piece in self.counters.pieces() {
            let (before, now) = (before(piece), position.pieces(piece.color, piece.kind));
            if before == now {
                continue;
            }
            let counter = self.counters.of_piece(piece);
            self.hash ^= Counters::hash_all(counter, before ^ now);
            for square in (before ^ now).squares() {
                self.note_if(self.starts_on(counter, square), self.counters.of_square(square), now.has(square));
                let standing = &mut self.standing[square];
                if now.has(square) {
                    *standing = counter as u8;
                } else if usize::from(*standing) == counter {
                    *standing = EMPTY;
                }
            }
            for _ in 0..before.count().abs_diff(now.count()) {
                self.note_if(true, counter, now.count() > before.count());
            }
        }
    }

    #[inline(always)]
    fn starts_on(&self, piece: usize, square: Square) -> bool {
        usize::from(self.starting[square]) == piece
    }

    /// Whether a counter changes cannot be foreseen, so the change is pushed and taken back, with no branch.
    #[inline(always)]
    fn note_if(&mut self, has_changed: bool, counter: usize, rises: bool) {
        self.changes.push(self.counters.change(counter, rises) as u16);
        self.changes.truncate(self.changes.len() - usize::from(!has_changed));
    }

    fn write(&mut self, out: &mut String) {
        out.extend(self.changes.drain(..).map(|change| letter(change.into())));
    }
}
