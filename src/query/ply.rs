//! A walk over a game's plies, which knows the move that led to each.

use std::cell::OnceCell;

use super::{Needs, PlyField};
use crate::{
    game::{
        annotation::{Annotation, Annotations},
        cursor::Cursor,
        replay::Game,
    },
    rules::{
        board::{Color, Square},
        engine::{Action, Ending, Kind, Move},
        play::{Board, Spelling},
    },
};

/// What all the plies of one game share.
pub(crate) struct Plies<'g> {
    game: &'g Game<'g>,
    spelling: Spelling,
    needs: Needs,
    /// Whether each move's SAN is needed, and is not the record's own word.
    spells_san: bool,
    looks_before_moves: bool,
    annotations: OnceCell<Annotations>,
}

impl<'g> Plies<'g> {
    /// `is_own` says that the spelling is the record's own.
    pub fn new(game: &'g Game<'g>, needs: Needs, spelling: Spelling, is_own: bool) -> Plies<'g> {
        let spells_san = needs.san && !(is_own && game.is_canonical());
        let looks_before_moves = spells_san || needs.before;
        Plies { game, spelling, needs, spells_san, looks_before_moves, annotations: OnceCell::new() }
    }

    /// Ply 0. None if the game has no starting position.
    #[inline]
    pub fn start(&self) -> Option<Ply<'_>> {
        self.game.cursor().map(|cursor| Ply::at(self, cursor))
    }

    pub fn game(&self) -> &'g Game<'g> {
        self.game
    }
}

/// A cursor that can tell the fields of the move that it has just played.
#[derive(Clone)]
pub(crate) struct Ply<'p> {
    plies: &'p Plies<'p>,
    cursor: Cursor<'p>,
    /// None at the start of a line.
    played: Option<Played>,
    san: String,
    before: Option<Box<Board<'p>>>,
}

/// The move that led to a ply.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub mv: Move,
    /// The index of its token.
    pub token: usize,
    /// That of the move before it, unless this is the first of its line.
    pub previous: Option<usize>,
    /// [`Kind::NONE`] unless it took a piece.
    captured: Kind,
}

impl Played {
    #[inline(always)]
    pub fn kind(self, field: PlyField) -> Kind {
        match field {
            PlyField::Captured => self.captured,
            PlyField::Promotion => self.mv.promotion,
            _ => self.mv.kind,
        }
    }
}

impl<'p> Ply<'p> {
    #[inline]
    fn at(plies: &'p Plies<'p>, cursor: Cursor<'p>) -> Ply<'p> {
        Ply { plies, cursor, played: None, san: String::new(), before: None }
    }

    /// Plays the next move. False at the end of the line.
    #[inline(always)]
    pub fn forward(&mut self) -> bool {
        if self.plies.looks_before_moves {
            self.look_before_move();
        }
        let Some((mv, token, captured)) = self.cursor.step_and_take() else { return false };
        self.played = Some(Played { mv, token, previous: self.token(), captured });
        if self.plies.spells_san {
            self.san.extend(self.cursor.board().mark(&self.plies.spelling));
        }
        true
    }

    /// Keeps what the board after the next move will no longer tell.
    #[inline(never)]
    fn look_before_move(&mut self) {
        let Some(mv) = self.cursor.peek() else { return };
        let board = self.cursor.board();
        match &mut self.before {
            Some(before) => (**before).clone_from(board),
            None if self.plies.needs.before => self.before = Some(Box::new(board.clone())),
            None => {}
        }
        if self.plies.spells_san {
            self.san.clear();
            board.write_unmarked(&mut self.san, mv, &self.plies.spelling);
        }
    }

    /// Whether its move put a piece on the board, took one off, or promoted one.
    #[inline(always)]
    pub fn changes_material(&self) -> bool {
        self.played.is_some_and(|Played { mv, captured, .. }| {
            captured != Kind::NONE || mv.promotion != Kind::NONE || mv.gated != Kind::NONE || mv.action == Action::Drop
        })
    }

    /// The start of each line that replaces the next move.
    pub fn variations(&self) -> impl Iterator<Item = Ply<'p>> {
        self.cursor.variations().map(|cursor| Ply::at(self.plies, cursor))
    }

    #[inline(always)]
    pub fn cursor(&self) -> &Cursor<'p> {
        &self.cursor
    }

    #[inline(always)]
    pub fn board(&self) -> &Board<'p> {
        self.cursor.board()
    }

    #[inline(always)]
    pub fn spelling(&self) -> &'p Spelling {
        &self.plies.spelling
    }

    /// The index of the move's token.
    #[inline(always)]
    pub fn token(&self) -> Option<usize> {
        self.played.map(|played| played.token)
    }

    #[inline]
    pub fn mover(&self) -> Option<Color> {
        self.played.map(|_| !self.board().turn())
    }

    #[inline]
    pub fn action(&self) -> Option<Action> {
        self.played.map(|played| played.mv.action)
    }

    /// The square that the piece left; the king's, in castling.
    #[inline]
    pub fn from(&self) -> Option<Square> {
        let mv = self.played?.mv;
        (!matches!(mv.action, Action::Drop | Action::Null)).then_some(mv.from)
    }

    #[inline]
    pub fn to(&self) -> Option<Square> {
        let mv = self.played?.mv;
        (mv.action != Action::Null).then(|| self.board().destination(mv))
    }

    /// The kind that `piece`, `captured` or `promotion` names.
    #[inline]
    pub fn kind(&self, field: PlyField) -> Option<Kind> {
        self.played?.kind(field).some()
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        self.played.is_some() && self.board().in_check()
    }

    /// Only the last move of a line can be mate, which spares nearly every check the search.
    pub fn is_mate(&self) -> bool {
        let is_mated = || self.board().finish().is_some_and(|finish| finish.ending == Ending::Checkmate);
        self.is_check() && self.cursor.peek().is_none() && is_mated()
    }

    /// A move with no comment has nothing to be worked out, so a game with none is not read for it.
    #[inline(always)]
    pub(super) fn annotation(&self, played: Played) -> &Annotation {
        if self.cursor.notes().is_empty() {
            return &Annotation::NONE;
        }
        let Plies { game, needs, annotations, .. } = self.plies;
        let read = || if needs.derived { Annotations::of(game) } else { Annotations::as_written(game) };
        annotations.get_or_init(read).get_at(self.cursor.ply(), played.token)
    }

    #[inline(always)]
    pub(super) fn played(&self) -> Option<Played> {
        self.played
    }

    /// The board before the move, if that is among the [`Needs`].
    pub(super) fn before(&self) -> Option<&Board<'p>> {
        self.before.as_deref()
    }

    /// The move's SAN, if that is among the [`Needs`] and is not the record's own word.
    #[inline(always)]
    pub(super) fn respelled_san(&self) -> Option<&str> {
        self.plies.spells_san.then_some(&self.san)
    }
}
