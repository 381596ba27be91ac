//! The values of a ply's fields, as the cells of a table.

use std::{borrow::Cow, hint::select_unpredictable};

use super::{CellSink, MoveCells, Ply, PlyField, Value, ply::Played};
use crate::{
    game::annotation::{Annotation, Judgement},
    rules::{
        board::Color,
        engine::Action,
        play::{Board, Spelling},
        ruleset::fen_writer::FenWriter,
    },
    short::Short,
};

/// What the cells of one game's plies are spelled in.
#[derive(Default)]
pub(crate) struct Buffers {
    pub text: String,
    fen: FenTrail,
    fen_before: FenTrail,
}

/// A FEN writer that follows a line of moves, with the token of the move that it has followed last.
#[derive(Default)]
struct FenTrail(Option<(FenWriter, usize)>);

impl FenTrail {
    /// The writer, if it stands just before a move.
    fn before(&self, played: Played) -> Option<&FenWriter> {
        self.0.as_ref().filter(|(_, token)| Some(*token) == played.previous).map(|(writer, _)| writer)
    }

    /// Brings the writer to the board that a move has led to.
    #[inline(always)]
    fn after(&mut self, played: Played, board: &Board<'_>) -> &FenWriter {
        match &mut self.0 {
            Some((writer, token)) if Some(*token) == played.previous => {
                board.advance_fen_writer(writer, played.mv);
                *token = played.token;
            }
            other => *other = None,
        }
        &self.0.get_or_insert_with(|| (board.fen_writer(), played.token)).0
    }
}

impl Ply<'_> {
    /// A field that was among the [`Needs`](super::Needs).
    pub fn value(&self, field: PlyField) -> Value<'static> {
        let mut value = Value::Null;
        self.put(field, &mut Buffers::default(), &mut value);
        value
    }

    /// The same, as the next cell of a table. Ply 0 has only its number and its FEN.
    #[inline(never)]
    pub fn put(&self, field: PlyField, buffers: &mut Buffers, sink: &mut impl CellSink) {
        let Some(played) = self.played() else { return sink.cell(&self.value_at_start(field)) };
        let board = self.board();
        match field {
            PlyField::Ply => sink.integer(self.cursor().ply().into()),
            PlyField::Color => sink.short(self.color_name()),
            PlyField::San => match self.short_san(played) {
                Some(san) => sink.short(san),
                None => sink.text(self.san(played)),
            },
            PlyField::Uci => sink.short(board.uci(played.mv, self.spelling())),
            PlyField::Piece | PlyField::Captured | PlyField::Promotion => {
                let (names, kind) = (&board.ruleset().names, played.kind(field));
                match names.short_piece(kind) {
                    Some(name) => sink.short(name),
                    None => sink.text(names.piece(kind)),
                }
            }
            PlyField::Check => sink.boolean(board.in_check()),
            PlyField::Fen => self.put_fen(played, buffers, sink),
            PlyField::FenBefore => {
                sink.optional(self.before(), |sink, before| match buffers.fen_before.before(played) {
                    Some(writer) => sink.plain_with(|out| before.write_fen(out, writer)),
                    None => sink.text(&before.fen()),
                });
                buffers.fen_before.after(played, board);
            }
            PlyField::LegalMoves => sink.optional(self.before(), |sink, before| {
                sink.plain_with(|out| write_legal_moves(out, before, self.spelling()));
            }),
            PlyField::Nags => self.put_nags(&mut buffers.text, sink),
            PlyField::Comment => self.put_comment(&mut buffers.text, sink),
            _ => put_annotation(field, self.annotation(played), sink),
        }
    }

    /// Puts each of [`PlyField::USUAL`], with no time spent on choosing.
    #[inline(always)]
    pub fn put_usual(&self, buffers: &mut Buffers, sink: &mut impl CellSink) {
        let Some((played, cells)) = self.played().and_then(|played| Some((played, self.move_cells(played)?))) else {
            return self.put_each(PlyField::USUAL, buffers, sink);
        };
        sink.move_cells(cells);
        self.put_fen(played, buffers, sink);
        let notes = self.cursor().notes();
        if notes.is_empty() {
            sink.nulls::<5>();
        } else if let Some(token) = notes.lone_comment()
            && let comment = self.cursor().game().record.comment(token)
            && let Some(annotation) = Annotation::of_usual_comment(comment)
        {
            sink.real_or_null(annotation.clock);
            sink.integer_or_null(annotation.centipawns());
            // It has no score of mate, and the move no NAG.
            sink.nulls::<2>();
            sink.plain_with(
                #[inline(always)]
                |out| out.extend_from_slice(comment.as_bytes()),
            );
        } else {
            self.put_each(&PlyField::USUAL[PlyField::Clock as usize..], buffers, sink);
        }
    }

    fn put_each(&self, fields: &[PlyField], buffers: &mut Buffers, sink: &mut impl CellSink) {
        for &field in fields {
            self.put(field, buffers, sink);
        }
    }

    /// None if one of them is not short.
    #[inline(always)]
    fn move_cells(&self, played: Played) -> Option<MoveCells> {
        let board = self.board();
        let name = |field| board.ruleset().names.short_piece(played.kind(field));
        let texts = [
            self.color_name(),
            self.short_san(played)?,
            board.uci(played.mv, self.spelling()),
            name(PlyField::Piece)?,
            name(PlyField::Captured)?,
            name(PlyField::Promotion)?,
        ];
        Some(MoveCells { ply: self.cursor().ply(), texts, is_check: board.in_check() })
    }

    #[cold]
    fn value_at_start(&self, field: PlyField) -> Value<'static> {
        match field {
            PlyField::Ply => i64::from(self.cursor().ply()).into(),
            PlyField::Fen => self.board().fen().into(),
            _ => Value::Null,
        }
    }

    /// Of the side that has moved.
    #[inline(always)]
    fn color_name(&self) -> Short {
        let [white, black] = const { [Short::literal("white"), Short::literal("black")] };
        select_unpredictable(self.board().turn() == Color::Black, white, black)
    }

    fn san(&self, played: Played) -> &str {
        let record = &self.cursor().game().record;
        self.respelled_san().unwrap_or_else(|| record.slice(record.tokens[played.token].span))
    }

    /// None if it is long, or is not plain, as `--` for a null move is not.
    #[inline(always)]
    fn short_san(&self, played: Played) -> Option<Short> {
        if let Some(san) = self.respelled_san() {
            return Short::new(san).filter(|_| played.mv.action != Action::Null);
        }
        let record = &self.cursor().game().record;
        let span = record.tokens[played.token].span;
        match record.text.as_bytes().get(span.start as usize..)?.first_chunk() {
            Some(&bytes) => Short::prefix(bytes, (span.end - span.start) as usize),
            None => Short::new(record.slice(span)),
        }
    }

    #[inline(always)]
    fn put_fen(&self, played: Played, buffers: &mut Buffers, sink: &mut impl CellSink) {
        let writer = buffers.fen.after(played, self.board());
        sink.plain_with(
            #[inline(always)]
            |out| self.board().write_fen(out, writer),
        );
    }

    fn put_nags(&self, text: &mut String, sink: &mut impl CellSink) {
        let notes = self.cursor().notes();
        if notes.is_empty() || notes.lone_comment().is_some() {
            sink.null();
        } else {
            sink.cell(&joined(text, notes.nags().map(|nag| nag.to_string().into())));
        }
    }

    fn put_comment(&self, text: &mut String, sink: &mut impl CellSink) {
        match self.cursor().notes().lone_comment().map(|token| self.cursor().game().record.comment(token)) {
            Some("") => sink.null(),
            Some(comment) => sink.text(comment),
            None => sink.cell(&joined(text, self.cursor().comments().map(Cow::from))),
        }
    }
}

/// Puts one of the fields that are read from comments.
fn put_annotation(field: PlyField, annotation: &Annotation, sink: &mut impl CellSink) {
    match field {
        PlyField::Clock => sink.real_or_null(annotation.clock),
        PlyField::Elapsed => sink.real_or_null(annotation.elapsed),
        PlyField::SecondsSpent => sink.real_or_null(annotation.seconds_spent),
        PlyField::Centipawns => sink.integer_or_null(annotation.centipawns()),
        PlyField::Mate => sink.integer_or_null(annotation.mate()),
        PlyField::EvalLoss => sink.integer_or_null(annotation.eval_loss),
        PlyField::Judgement => sink.optional(annotation.judgement.map(Judgement::as_str), CellSink::plain),
        _ => sink.null(),
    }
}

/// Sorted, and separated by spaces.
fn write_legal_moves(out: &mut Vec<u8>, board: &Board<'_>, spelling: &Spelling) {
    let mut moves: Vec<_> = board.legal_moves().into_iter().map(|mv| board.uci(mv, spelling)).collect();
    moves.sort_unstable();
    for (index, mv) in moves.into_iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        mv.append_to(out);
    }
}

/// The parts that are not empty, with spaces between. Null if there are none.
#[inline(never)]
pub(crate) fn joined<'t>(text: &'t mut String, parts: impl Iterator<Item = Cow<'t, str>>) -> Value<'t> {
    let mut parts = parts.filter(|part| !part.is_empty()).peekable();
    match (parts.next(), parts.peek()) {
        (Some(first), Some(_)) => {
            text.clear();
            text.push_str(&first);
            for part in parts {
                text.extend([" ", &part]);
            }
            text.as_str().into()
        }
        (only, _) => only.into(),
    }
}
