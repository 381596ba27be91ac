//! Makes a game's summary.

use super::{
    counters::Counters,
    text::{SEPARATOR, SIGNED_PLIES, heading, letter, sign},
};
use crate::{
    game::{record::Known, replay::Game},
    rules::{
        board::SquareSet,
        engine::{KIND_SLOTS, Move, Piece, Position},
        play::board::AnyPosition,
        ruleset::at_any_width,
    },
};

/// Appends a game's summary. None for a game that a search must always replay: an invalid one, one whose tags define its
/// rules, and one whose moves do not say by themselves from where they are played.
pub(crate) fn write(out: &mut String, game: &Game<'_>) -> Option<()> {
    let ruleset = game.ruleset().filter(|ruleset| !ruleset.from_headers && game.is_valid())?;
    game.own_spelling().filter(|spelling| spelling.first_rank == 1 && game.reading.start == 0)?;
    let mut board = game.start()?;
    out.extend(heading(ruleset));
    let counters = &Counters::of(ruleset);
    let has_usual_start = game.record.known(Known::Fen).is_none();
    at_any_width!(AnyPosition, &mut board.position, position => {
        let mut moves = game.main_line();
        let mut follower = Follower::new(counters, out);
        if has_usual_start {
            follower.follow_with_signs(position, moves.by_ref().take(SIGNED_PLIES));
        } else {
            follower.see_all(position);
        }
        moves.for_each(|mv| follower.play(position, mv));
    });
    Some(())
}

/// Writes how positions differ from the last that it saw.
struct Follower<'a, B> {
    counters: &'a Counters<'a>,
    /// By each piece's counter: where it starts, and where it was last seen.
    squares: [[B; 2]; 2 * KIND_SLOTS],
    /// Of the last position.
    hash: u32,
    out: &'a mut String,
}

impl<'a, B: SquareSet> Follower<'a, B> {
    fn new(counters: &'a Counters<'a>, out: &'a mut String) -> Follower<'a, B> {
        let mut squares = [[B::EMPTY; 2]; _];
        for piece in counters.pieces() {
            squares[counters.of_piece(piece)] = [B::of_bits(counters.start.squares_of(piece)); 2];
        }
        Follower { counters, squares, hash: 0, out }
    }

    fn follow_with_signs(&mut self, position: &mut Position<'_, B>, moves: impl Iterator<Item = Move>) {
        let start = self.out.len();
        let mut signs = String::with_capacity(SIGNED_PLIES + 1);
        for mv in moves {
            self.play(position, mv);
            signs.push(sign(self.hash).into());
        }
        signs.push(SEPARATOR.into());
        self.out.insert_str(start, &signs);
        self.out.push(SEPARATOR.into());
    }

    #[inline(always)]
    fn play(&mut self, position: &mut Position<'_, B>, mv: Move) {
        let (color, occupied) = (position.turn(), position.occupied());
        let captured = position.play_and_take(mv);
        let (from, to) = (B::of(mv.from), B::of(mv.to));
        // Most moves change two squares, and so concern only the pieces on those.
        if !mv.is_simple_step() || position.occupied() != (occupied ^ from) | to {
            return self.see_all(position);
        }
        let mover = self.counters.of_piece(Piece { color, kind: mv.kind });
        self.hash ^= Counters::hash(mover, mv.from) ^ Counters::hash(mover, mv.to);
        self.change_squares(mover, from | to);
        if let Some(kind) = captured.some() {
            let taken = self.counters.of_piece(Piece { color: !color, kind });
            self.hash ^= Counters::hash(taken, mv.to);
            self.change_squares(taken, to);
            self.change(taken, false);
        }
    }

    #[inline(never)]
    fn see_all(&mut self, position: &Position<'_, B>) {
        for piece in self.counters.pieces() {
            let counter = self.counters.of_piece(piece);
            let (before, now) = (self.squares[counter][1], position.pieces(piece.color, piece.kind));
            if before == now {
                continue;
            }
            self.hash ^= Counters::hash_all(counter, before ^ now);
            self.change_squares(counter, before ^ now);
            for _ in 0..before.count().abs_diff(now.count()) {
                self.change(counter, now.count() > before.count());
            }
        }
    }

    /// Notes the squares that a piece has left or come to.
    #[inline(always)]
    fn change_squares(&mut self, piece: usize, changed: B) {
        let [start, before] = self.squares[piece];
        self.squares[piece][1] = before ^ changed;
        for square in (changed & start).squares() {
            self.change(self.counters.of_square(square), !before.has(square));
        }
    }

    #[inline(always)]
    fn change(&mut self, counter: usize, rises: bool) {
        self.out.push(letter(self.counters.change(counter, rises)));
    }
}
