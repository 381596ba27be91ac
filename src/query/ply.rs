//! The named, typed fields of a ply, for the moves table and for searches.

use std::{borrow::Cow, cell::OnceCell};

use super::{CellSink, Type, Value};
use crate::{
    game::{
        annotation::{Annotation, Annotations, Judgement},
        cursor::Cursor,
        replay::Game,
    },
    rules::{
        board::{Color, Square},
        engine::{Action, Ending, Kind, Move},
        play::{Board, Spelling},
        ruleset::fen_writer::FenWriter,
    },
};

macro_rules! ply_fields {
    (usual { $($usual:ident $usual_name:literal: $usual_type:ident,)+ } on_request { $($other:ident $name:literal: $type:ident,)+ }) => {
        /// Something that can be said of a ply.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum PlyField {
            $($usual,)+
            $($other,)+
        }

        const FIELDS: &[(PlyField, &str, Type)] =
            &[$((PlyField::$usual, $usual_name, Type::$usual_type),)+ $((PlyField::$other, $name, Type::$type),)+];

        impl PlyField {
            /// The columns of the moves table. It has the others only on request.
            pub const USUAL: &[PlyField] = &[$(PlyField::$usual),+];
        }

        impl Ply<'_> {
            /// Puts each of [`PlyField::USUAL`], with no time spent on choosing.
            #[inline(never)]
            pub fn put_usual(&self, buffers: &mut Buffers, sink: &mut impl CellSink) {
                $(self.put_inline(PlyField::$usual, buffers, sink);)+
            }
        }
    };
}

ply_fields! {
    usual {
        Ply "ply": Integer,
        Color "color": Text,
        San "san": Text,
        Uci "uci": Text,
        Piece "piece": Text,
        Captured "captured": Text,
        Promotion "promotion": Text,
        Check "check": Boolean,
        Fen "fen": Text,
        Clock "clock_seconds": Real,
        Centipawns "eval_cp": Integer,
        Mate "eval_mate": Integer,
        Nags "nags": Text,
        Comment "comment": Text,
    }
    on_request {
        Elapsed "elapsed_seconds": Real,
        FenBefore "fen_before": Text,
        LegalMoves "legal_moves": List,
        SecondsSpent "seconds_spent": Real,
        EvalLoss "eval_loss_cp": Integer,
        Judgement "judgement": Text,
    }
}

impl PlyField {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FIELDS.iter().map(|&(_, name, _)| name)
    }

    pub fn named(name: &str) -> Option<PlyField> {
        FIELDS.iter().find_map(|&(field, known, _)| known.eq_ignore_ascii_case(name).then_some(field))
    }

    pub fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    pub fn value_type(self) -> Type {
        FIELDS[self as usize].2
    }
}

/// What must be kept as a move is played, since the board after it no longer tells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    san: bool,
    before: bool,
}

impl Needs {
    pub fn with(self, field: PlyField) -> Needs {
        let before = matches!(field, PlyField::FenBefore | PlyField::LegalMoves);
        self.and(Needs { san: field == PlyField::San, before })
    }

    pub fn and(self, other: Needs) -> Needs {
        Needs { san: self.san || other.san, before: self.before || other.before }
    }
}

/// What all the plies of one game share.
pub(crate) struct Plies<'g> {
    game: &'g Game<'g>,
    spelling: Spelling,
    needs: Needs,
    /// Whether each move's SAN is the record's own word.
    copies_san: bool,
    annotations: OnceCell<Annotations>,
}

impl<'g> Plies<'g> {
    /// `is_own` says that the spelling is the record's own.
    pub fn new(game: &'g Game<'g>, needs: Needs, spelling: Spelling, is_own: bool) -> Plies<'g> {
        Plies {
            game,
            spelling,
            needs,
            copies_san: needs.san && is_own && game.is_canonical(),
            annotations: OnceCell::new(),
        }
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
    /// The move, its token, and what it took. None at the start of a line.
    played: Option<(Move, usize, Option<Kind>)>,
    san: String,
    before: Option<Box<Board<'p>>>,
}

impl<'p> Ply<'p> {
    #[inline]
    fn at(plies: &'p Plies<'p>, cursor: Cursor<'p>) -> Ply<'p> {
        Ply { plies, cursor, played: None, san: String::new(), before: None }
    }

    /// Plays the next move. False at the end of the line.
    #[inline]
    pub fn forward(&mut self) -> bool {
        let (Some(token), Some(mv)) = (self.cursor.next_index(), self.cursor.peek()) else { return false };
        let (board, Plies { needs, copies_san, spelling, .. }) = (self.cursor.board(), self.plies);
        self.played = Some((mv, token, board.captured(mv)));
        match &mut self.before {
            Some(before) => (**before).clone_from(board),
            None if needs.before => self.before = Some(Box::new(board.clone())),
            None => {}
        }
        if needs.san && !copies_san {
            self.san.clear();
            self.cursor.write_step(&mut self.san, spelling);
        } else {
            self.cursor.step();
        }
        true
    }

    /// Whether its move put a piece on the board, took one off, or promoted one.
    #[inline(always)]
    pub fn changes_material(&self) -> bool {
        self.played
            .is_some_and(|(mv, _, taken)| taken.is_some() || mv.promotion != Kind::NONE || mv.action == Action::Drop)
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

    pub fn spelling(&self) -> &'p Spelling {
        &self.plies.spelling
    }

    /// The index of the move's token.
    pub fn token(&self) -> Option<usize> {
        self.played.map(|(_, token, _)| token)
    }

    #[inline]
    pub fn mover(&self) -> Option<Color> {
        self.played.map(|_| !self.board().turn())
    }

    #[inline]
    pub fn action(&self) -> Option<Action> {
        self.played.map(|(mv, ..)| mv.action)
    }

    /// The square that the piece left; the king's, in castling.
    #[inline]
    pub fn from(&self) -> Option<Square> {
        self.played.filter(|(mv, ..)| !matches!(mv.action, Action::Drop | Action::Null)).map(|(mv, ..)| mv.from)
    }

    #[inline]
    pub fn to(&self) -> Option<Square> {
        self.played.filter(|(mv, ..)| mv.action != Action::Null).map(|(mv, ..)| self.board().destination(mv))
    }

    /// The kind that `piece`, `captured` or `promotion` names.
    #[inline]
    pub fn kind(&self, field: PlyField) -> Option<Kind> {
        let (mv, _, captured) = self.played?;
        match field {
            PlyField::Captured => captured,
            PlyField::Promotion => mv.promotion.some(),
            _ => mv.kind.some(),
        }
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
    fn annotation(&self, token: usize) -> &Annotation {
        if self.cursor.notes().is_empty() {
            return &Annotation::NONE;
        }
        self.plies.annotations.get_or_init(|| Annotations::of(self.plies.game)).get_at(self.cursor.ply(), token)
    }

    /// A field that was among the [`Needs`].
    pub fn value(&self, field: PlyField) -> Value<'static> {
        let mut value = Value::Null;
        self.put(field, &mut Buffers::default(), &mut value);
        value
    }

    /// The same, as the next cell of a table. Ply 0 has only its number and its FEN.
    #[inline(never)]
    pub fn put(&self, field: PlyField, buffers: &mut Buffers, sink: &mut impl CellSink) {
        self.put_inline(field, buffers, sink);
    }

    #[inline(always)]
    fn put_inline(&self, field: PlyField, Buffers { text, fens }: &mut Buffers, sink: &mut impl CellSink) {
        let (board, notes, Plies { game, spelling, .. }) = (self.board(), self.cursor.notes(), self.plies);
        let mut fen = |sink: &mut _, board: &Board<'_>| {
            CellSink::plain_with(sink, |out| board.write_fen(out, fens.get_or_insert_with(|| FenWriter::new().into())));
        };
        let Some((mv, token, _)) = self.played else { return sink.cell(&self.value_at_start(field)) };
        let annotation = || self.annotation(token);
        match field {
            PlyField::Ply => sink.integer(self.cursor.ply().into()),
            PlyField::Color => sink.plain(board.turn().pick("black", "white")),
            PlyField::San if mv.action == Action::Null => sink.text(self.san(token)),
            PlyField::San => sink.plain(self.san(token)),
            PlyField::Uci => sink.plain(written(text, |text| board.write_uci(text, mv, spelling))),
            PlyField::Piece | PlyField::Captured | PlyField::Promotion => {
                sink.optional(self.kind(field), |sink, kind| sink.text(board.ruleset().names.piece(kind)));
            }
            PlyField::Check => sink.boolean(board.in_check()),
            PlyField::Fen => fen(sink, board),
            PlyField::FenBefore => sink.optional(self.before.as_deref(), fen),
            PlyField::LegalMoves => sink.optional(self.before.as_deref(), |sink, before| {
                sink.plain(written(text, |text| write_legal_moves(text, before, spelling)));
            }),
            PlyField::Clock => sink.optional(annotation().clock, CellSink::real),
            PlyField::Elapsed => sink.optional(annotation().elapsed, CellSink::real),
            PlyField::SecondsSpent => sink.optional(annotation().seconds_spent, CellSink::real),
            PlyField::Centipawns => sink.optional(annotation().centipawns().map(i64::from), CellSink::integer),
            PlyField::Mate => sink.optional(annotation().mate().map(i64::from), CellSink::integer),
            PlyField::EvalLoss => sink.optional(annotation().eval_loss.map(i64::from), CellSink::integer),
            PlyField::Judgement => sink.optional(annotation().judgement.map(Judgement::as_str), CellSink::plain),
            PlyField::Nags | PlyField::Comment if notes.is_empty() => sink.null(),
            PlyField::Nags if notes.lone_comment().is_some() => sink.null(),
            PlyField::Comment if let Some(token) = notes.lone_comment() => {
                sink.optional(Some(game.record.comment(token)).filter(|comment| !comment.is_empty()), CellSink::text);
            }
            PlyField::Nags | PlyField::Comment => sink.cell(&self.joined_notes(field, text)),
        }
    }

    #[cold]
    fn value_at_start(&self, field: PlyField) -> Value<'static> {
        match field {
            PlyField::Ply => i64::from(self.cursor.ply()).into(),
            PlyField::Fen => self.board().fen().into(),
            _ => Value::Null,
        }
    }

    #[inline(always)]
    fn san(&self, token: usize) -> &str {
        let Plies { game, copies_san, .. } = self.plies;
        if *copies_san { game.record.slice(game.record.tokens[token].span) } else { &self.san }
    }

    #[inline(never)]
    fn joined_notes<'t>(&'t self, field: PlyField, text: &'t mut String) -> Value<'t> {
        if field == PlyField::Nags {
            joined(text, self.cursor.nags().map(|nag| nag.to_string().into()))
        } else {
            joined(text, self.cursor.comments().map(Cow::from))
        }
    }
}

/// What the cells of one game's plies are spelled in.
#[derive(Default)]
pub(crate) struct Buffers {
    pub text: String,
    fens: Option<Box<FenWriter>>,
}

#[inline]
fn written(text: &mut String, write: impl FnOnce(&mut String)) -> &str {
    text.clear();
    write(text);
    text
}

/// Sorted, and separated by spaces.
fn write_legal_moves(out: &mut String, board: &Board<'_>, spelling: &Spelling) {
    let mut all = String::new();
    for mv in board.legal_moves() {
        board.write_uci(&mut all, mv, spelling);
        all.push(' ');
    }
    let mut moves: Vec<_> = all.split_inclusive(' ').collect();
    moves.sort_unstable();
    out.extend(moves);
    out.pop();
}

/// The parts that are not empty, with spaces between. Null if there are none.
pub(crate) fn joined<'t>(text: &'t mut String, parts: impl Iterator<Item = Cow<'t, str>>) -> Value<'t> {
    let mut parts = parts.filter(|part| !part.is_empty()).peekable();
    match (parts.next(), parts.peek()) {
        (Some(first), Some(_)) => {
            text.clear();
            text.push_str(&first);
            parts.for_each(|part| text.extend([" ", &part]));
            text.as_str().into()
        }
        (only, _) => only.into(),
    }
}
