//! The games table and the moves table, as typed cells.

use std::borrow::Cow;

use super::tags_cell::TagsCell;
use crate::{
    formats::{pgn::write::write_movetext, write::style::StyledGame},
    game::annotation::Annotation,
    query::{ArgumentError, Field, Type, Value},
    rules::engine::Kind,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum TableKind {
    /// One row for each game
    #[default]
    Games,
    /// One row for each ply of the main line
    Moves,
}

/// Something that can be said of a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PlyField {
    Ply,
    Color,
    San,
    Uci,
    Piece,
    Captured,
    Promotion,
    Check,
    Fen,
    Clock,
    Centipawns,
    Mate,
    Nags,
    Comment,
    Elapsed,
}

/// The last is a column only on request.
const PLY_FIELDS: [(PlyField, &str, Type); 15] = [
    (PlyField::Ply, "ply", Type::Integer),
    (PlyField::Color, "color", Type::Text),
    (PlyField::San, "san", Type::Text),
    (PlyField::Uci, "uci", Type::Text),
    (PlyField::Piece, "piece", Type::Text),
    (PlyField::Captured, "captured", Type::Text),
    (PlyField::Promotion, "promotion", Type::Text),
    (PlyField::Check, "check", Type::Boolean),
    (PlyField::Fen, "fen", Type::Text),
    (PlyField::Clock, "clock_seconds", Type::Real),
    (PlyField::Centipawns, "eval_cp", Type::Integer),
    (PlyField::Mate, "eval_mate", Type::Integer),
    (PlyField::Nags, "nags", Type::Text),
    (PlyField::Comment, "comment", Type::Text),
    (PlyField::Elapsed, "elapsed_seconds", Type::Real),
];

#[derive(Clone, Debug, PartialEq, Eq)]
enum Column {
    Game(Field),
    Ply(PlyField),
}

/// The columns of one table. Only those chosen are worked out.
#[derive(Debug)]
pub(crate) struct Columns {
    pub kind: TableKind,
    columns: Vec<Column>,
    tags_cell: TagsCell,
}

/// Where rows go, cell by cell.
pub(crate) trait RowSink {
    fn cell(&mut self, value: &Value<'_>);
    fn end_row(&mut self);

    fn row<'v>(&mut self, cells: impl Iterator<Item = Value<'v>>) {
        cells.for_each(|cell| self.cell(&cell));
        self.end_row();
    }
}

impl Columns {
    fn new(kind: TableKind, columns: Vec<Column>) -> Columns {
        let fields = columns
            .iter()
            .filter_map(|column| if let Column::Game(field) = column { Some(field.clone()) } else { None });
        Columns { kind, tags_cell: TagsCell::new(fields.collect()), columns }
    }

    pub fn usual(kind: TableKind) -> Columns {
        let plies =
            PLY_FIELDS.iter().map(|&(field, ..)| field).filter(|&field| field != PlyField::Elapsed).map(Column::Ply);
        let columns = match kind {
            TableKind::Games => Field::table().iter().cloned().map(Column::Game).collect(),
            TableKind::Moves => [Field::File, Field::Game].map(Column::Game).into_iter().chain(plies).collect(),
        };
        Columns::new(kind, columns)
    }

    /// From names separated by commas. The moves table may have any field of its games too.
    pub fn chosen(kind: TableKind, names: &str) -> Result<Columns, ArgumentError> {
        let ply_names = PLY_FIELDS.map(|(_, name, _)| name);
        let mut columns = Vec::new();
        for name in names.split(',').map(str::trim) {
            let start = nom::Offset::offset(names, name);
            let mistake = |message| ArgumentError { text: names.into(), at: start..start + name.len(), message };
            let column = match (PLY_FIELDS.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name)), kind) {
                (Some(&(field, ..)), TableKind::Moves) => Column::Ply(field),
                (Some(_), TableKind::Games) => {
                    return Err(mistake(format!("`{name}` is a column of the moves table; add `--table moves`")));
                }
                (None, _) => Column::Game(
                    Field::named(name, if kind == TableKind::Moves { &ply_names } else { &[] }).map_err(mistake)?,
                ),
            };
            if columns.contains(&column) {
                return Err(mistake(format!("`{name}` is named twice")));
            }
            columns.push(column);
        }
        Ok(Columns::new(kind, columns))
    }

    /// Each column's name and type.
    pub(crate) fn schema(&self) -> impl Iterator<Item = (Cow<'static, str>, Type)> {
        self.columns.iter().map(|column| match column {
            Column::Game(field) => (field.name(), field.value_type()),
            Column::Ply(field) => (PLY_FIELDS[*field as usize].1.into(), PLY_FIELDS[*field as usize].2),
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = Cow<'static, str>> {
        self.schema().map(|(name, _)| name)
    }

    /// `text` is a buffer.
    pub(crate) fn rows(&self, styled: &StyledGame<'_, '_>, text: &mut String, sink: &mut impl RowSink) {
        if self.kind == TableKind::Moves {
            return self.ply_rows(styled, text, sink);
        }
        for column in &self.columns {
            if let Column::Game(field) = column {
                sink.cell(&self.game_cell(field, styled, text));
            }
        }
        sink.end_row();
    }

    #[inline]
    fn game_cell<'v>(&self, field: &Field, styled: &'v StyledGame<'_, '_>, text: &'v mut String) -> Value<'v> {
        match field {
            Field::Tags => self.tags_cell.text(styled).into(),
            Field::Movetext if let Some(line) = styled.faultless_line() => line.into(),
            Field::Movetext => {
                text.clear();
                write_movetext(text, styled, usize::MAX);
                text.as_str().into()
            }
            Field::Tag(name) => {
                styled.tags().find(|(_, other, _)| other.eq_ignore_ascii_case(name)).map(|(.., value)| value).into()
            }
            _ => match field.tags().first().and_then(|&tag| styled.change(tag)) {
                Some(changed) => changed.into(),
                None => field.of(styled.game),
            },
        }
    }

    fn ply_rows(&self, styled: &StyledGame<'_, '_>, text: &mut String, sink: &mut impl RowSink) {
        let game = styled.game;
        let (Some(mut cursor), Some(spelling)) = (game.cursor(), &styled.spelling) else { return };
        let wants = |fields: &[PlyField]| fields.iter().any(|&field| self.columns.contains(&Column::Ply(field)));
        let (wants_san, wants_uci) = (wants(&[PlyField::San]), wants(&[PlyField::Uci]));
        let wants_annotation = wants(&[PlyField::Clock, PlyField::Centipawns, PlyField::Mate, PlyField::Elapsed]);
        let of_game = |column: &Column| {
            if let Column::Game(field) = column {
                self.game_cell(field, styled, text).into_owned()
            } else {
                Value::Null
            }
        };
        let game_cells: Vec<_> = self.columns.iter().map(of_game).collect();
        let names = &cursor.board().ruleset().names;
        let name = |kind: Option<Kind>| kind.map(|kind| names.piece(kind)).into();
        let (mut san, mut uci) = (String::new(), String::new());
        while let Some(mv) = cursor.peek() {
            let board = cursor.board();
            let (mover, captured) = (board.turn(), board.captured(mv));
            san.clear();
            uci.clear();
            if wants_uci {
                board.write_uci(&mut uci, mv, spelling);
            }
            if wants_san {
                cursor.write_step(&mut san, spelling)
            } else {
                cursor.step()
            };
            let (board, notes) = (cursor.board(), cursor.notes());
            let mut annotation = Annotation::default();
            notes
                .comments()
                .filter(|_| wants_annotation)
                .for_each(|token| annotation.read(game.record.comment(token), mover));
            for (column, game_cell) in self.columns.iter().zip(&game_cells) {
                let Column::Ply(field) = column else {
                    sink.cell(game_cell);
                    continue;
                };
                text.clear();
                sink.cell(&match field {
                    PlyField::Ply => Value::Integer(cursor.ply().into()),
                    PlyField::Color => mover.pick("white", "black").into(),
                    PlyField::San => san.as_str().into(),
                    PlyField::Uci => uci.as_str().into(),
                    PlyField::Piece => name(mv.kind.some()),
                    PlyField::Captured => name(captured),
                    PlyField::Promotion => name(mv.promotion.some()),
                    PlyField::Check => Value::Boolean(board.in_check()),
                    PlyField::Fen => {
                        board.write_fen(text);
                        text.as_str().into()
                    }
                    PlyField::Clock => annotation.clock.into(),
                    PlyField::Elapsed => annotation.elapsed.into(),
                    PlyField::Centipawns => annotation.centipawns().map(i64::from).into(),
                    PlyField::Mate => annotation.mate().map(i64::from).into(),
                    PlyField::Nags => joined(text, styled.nags(notes).map(|nag| nag.to_string().into())),
                    PlyField::Comment => joined(text, styled.comments(notes)),
                });
            }
            sink.end_row();
        }
    }
}

fn joined<'t, 'p>(text: &'t mut String, parts: impl Iterator<Item = Cow<'p, str>>) -> Value<'t> {
    parts.filter(|part| !part.is_empty()).for_each(|part| text.extend([" ", &part]));
    text.get(1..).into()
}
