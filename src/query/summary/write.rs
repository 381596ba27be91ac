//! Makes a game's summary.

use super::{
    counters::Counters,
    text::{SEPARATOR, SIGNED_PLIES, heading, letter, sign},
};
use crate::{
    game::{record::Known, replay::Game},
    rules::{
        board::{MAX_SQUARES, Square, SquareSet},
        engine::{Kind, Move, Piece, Position},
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
    let mut moves = game.main_line();
    at_any_width!(AnyPosition, &mut board.position, position => {
        if game.record.known(Known::Fen).is_some() {
            follower.compare(|piece| SquareSet::of_bits(counters.start.squares_of(piece)), position);
        } else {
            for mv in moves.by_ref().take(SIGNED_PLIES) {
                follower.play::<_, true>(position, mv);
                out.push(sign(follower.hash).into());
            }
            out.push(SEPARATOR.into());
            follower.write(out);
            out.push(SEPARATOR.into());
        }
        moves.for_each(|mv| follower.play::<_, false>(position, mv));
    });
    follower.write(out);
    Some(())
}

/// Notes how each position differs from the one before.
struct Follower<'a> {
    counters: &'a Counters<'a>,
    /// The counter of the piece that starts on each square.
    starting: [u8; MAX_SQUARES],
    /// Those that are yet to be written.
    changes: Vec<u16>,
    hash: u32,
}

impl<'a> Follower<'a> {
    fn new(counters: &'a Counters<'a>, plies: usize) -> Follower<'a> {
        let mut starting = [u8::MAX; _];
        for piece in counters.pieces() {
            for square in counters.start.squares_of(piece).squares() {
                starting[usize::from(square.0)] = counters.of_piece(piece) as u8;
            }
        }
        Follower { counters, starting, changes: Vec::with_capacity(plies + 1), hash: 0 }
    }

    /// The hash is right only while every move has been `HASHED`.
    #[inline(always)]
    fn play<B: SquareSet, const HASHED: bool>(&mut self, position: &mut Position<'_, B>, mv: Move) {
        if !mv.is_simple_step() || position.laws().explosions {
            return self.play_in_full(position, mv);
        }
        let color = position.turn();
        let captured = position.play_and_take(mv);
        let has_captured = captured != Kind::NONE;
        let mover = self.counters.of_piece(Piece { color, kind: mv.kind });
        let taken = self.counters.of_piece(Piece { color: !color, kind: captured.some().unwrap_or(mv.kind) });
        self.note_if(self.starts_on(mover, mv.from), self.counters.of_square(mv.from), false);
        self.note_if(has_captured, taken, false);
        if self.starts_on(mover, mv.to) | (has_captured & self.starts_on(taken, mv.to)) {
            self.note_if(true, self.counters.of_square(mv.to), self.starts_on(mover, mv.to));
        }
        if HASHED {
            self.hash ^= Counters::hash(mover, mv.from) ^ Counters::hash(mover, mv.to);
            self.hash ^= Counters::hash(taken, mv.to) * u32::from(has_captured);
        }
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
            }
            for _ in 0..before.count().abs_diff(now.count()) {
                self.note_if(true, counter, now.count() > before.count());
            }
        }
    }

    #[inline(always)]
    fn starts_on(&self, piece: usize, square: Square) -> bool {
        usize::from(self.starting[usize::from(square.0) % MAX_SQUARES]) == piece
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
