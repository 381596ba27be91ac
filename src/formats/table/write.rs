//! A game's rows in the games table and in the moves table, as typed cells.

use std::cell::LazyCell;

use super::{Columns, RowSink, TableKind, columns::ColumnField};
use crate::{
    formats::{pgn::write::write_movetext, write::style::StyledGame},
    game::replay::Game,
    query::{Buffers, Field, Finder, Plies, Ply, PlyField, Value, is_plain, joined, summary},
    words::thousands,
};

/// A game's own fields stand on each of its rows. Only a game of at most `LONG_GAME` plies may
/// repeat more than `WIDEST_CELLS` bytes of them, and none may repeat more than `MOST_REPEATED` in all.
const LONG_GAME: usize = 1000;
const WIDEST_CELLS: usize = 1 << 10;
const MOST_REPEATED: usize = 256 << 20;

impl Columns {
    /// Writes a game's rows, or only those of its hits, and says how many there were. `text` is a buffer.
    pub fn rows(
        &self,
        styled: &StyledGame<'_, '_>,
        finder: Option<&Finder>,
        text: &mut String,
        sink: &mut impl RowSink,
    ) -> u64 {
        if self.kind == TableKind::Games {
            for field in self.game_fields() {
                sink.cell(&self.game_cell(field, styled, text));
            }
            sink.end_row();
            return 1;
        }
        // Most games have no hit, and so need no plan.
        let plan = LazyCell::new(|| self.row_plan(styled));
        let mut buffers = Buffers::default();
        let mut rows = 0;
        let mut write = |ply: &Ply<'_>| {
            plan.write(ply, rows == 0, styled, &mut buffers, sink);
            rows += 1;
        };
        if let Some(finder) = finder {
            finder.hits(styled.game, self.needs, |ply, _| write(ply));
        } else if let Some(spelling) = styled.spelling {
            let plies = Plies::new(styled.game, self.needs, spelling, styled.keeps_spelling);
            let Some(mut ply) = plies.start() else { return 0 };
            while ply.forward() {
                write(&ply);
            }
        }
        rows
    }

    /// False for nearly every game, and then [`Self::refusal`] need not be asked.
    #[inline]
    pub fn may_refuse(&self, game: &Game<'_>) -> bool {
        self.kind == TableKind::Moves
            && (game.moves.len() > LONG_GAME || game.record.text.len() > MOST_REPEATED / LONG_GAME / 4)
    }

    /// Why a game's rows would be out of all proportion to it, if they would.
    pub fn refusal(&self, styled: &StyledGame<'_, '_>) -> Option<String> {
        let (game, rows) = (styled.game, styled.game.moves.iter().flatten().count());
        let bytes: usize = self.game_cells(styled).iter().filter_map(Value::text).map(str::len).sum();
        ((rows > LONG_GAME && bytes > WIDEST_CELLS) || rows * bytes > MOST_REPEATED).then(|| {
            format!(
                "{}:{}: {} bytes of this game's own fields would stand on each of its {} rows; \
                 leave out the longest, such as movetext, and join the games table on file and game",
                game.file(),
                game.line(),
                thousands(bytes as u64),
                thousands(rows as u64)
            )
        })
    }

    fn game_fields(&self) -> impl Iterator<Item = &Field> {
        self.columns.iter().filter_map(|column| if let ColumnField::Game(field) = column { Some(field) } else { None })
    }

    fn game_cells(&self, styled: &StyledGame<'_, '_>) -> Vec<Value<'static>> {
        self.game_fields().map(|field| self.game_cell(field, styled, &mut String::new()).into_owned()).collect()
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
            // Moves in other letters or another notation might be read back as others.
            Field::Summary if !styled.keeps_spelling => Value::Null,
            Field::Summary => {
                text.clear();
                summary::write(text, styled.game).map(|()| text.as_str()).into()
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

    fn row_plan(&self, styled: &StyledGame<'_, '_>) -> RowPlan {
        let slot = |column: &ColumnField| match *column {
            ColumnField::Game(ref field) => match self.game_cell(field, styled, &mut String::new()) {
                Value::Text(text) if is_plain(&text) => Slot::Plain(text.into()),
                Value::Integer(integer) => Slot::Integer(integer),
                other => Slot::Other(other.into_owned().into()),
            },
            ColumnField::Ply(field @ (PlyField::Nags | PlyField::Comment)) if styled.strips() => Slot::Kept(field),
            ColumnField::Ply(field) => Slot::Ply(field),
        };
        let usual = PlyField::USUAL.iter().map(|&field| ColumnField::Ply(field));
        let (first, last) = self.columns.split_at(self.columns.len().saturating_sub(usual.len()));
        let ends_with_usual = last.iter().cloned().eq(usual) && !styled.strips();
        let columns = if ends_with_usual { first } else { &self.columns };
        let of_game = columns.iter().take_while(|column| matches!(column, ColumnField::Game(_))).count();
        let (start, middle) = columns.split_at(of_game);
        RowPlan { start: start.iter().map(slot).collect(), middle: middle.iter().map(slot).collect(), ends_with_usual }
    }
}

/// What stands in the columns of one game's rows.
struct RowPlan {
    /// The game's own fields that come first. They are the same on each row.
    start: Vec<Slot>,
    middle: Vec<Slot>,
    /// Whether all the usual columns of a ply come last.
    ends_with_usual: bool,
}

enum Slot {
    Ply(PlyField),
    Plain(Box<str>),
    Integer(i64),
    Other(Box<Value<'static>>),
    /// The NAGs or the comments that `--strip` leaves.
    Kept(PlyField),
}

impl RowPlan {
    #[inline(never)]
    fn write(
        &self,
        ply: &Ply<'_>,
        is_first: bool,
        styled: &StyledGame<'_, '_>,
        buffers: &mut Buffers,
        sink: &mut impl RowSink,
    ) {
        if is_first {
            put_slots(&self.start, ply, styled, buffers, sink);
            sink.keep_start();
        } else if !sink.repeat_start() {
            put_slots(&self.start, ply, styled, buffers, sink);
        }
        if !self.middle.is_empty() {
            put_slots(&self.middle, ply, styled, buffers, sink);
        }
        if self.ends_with_usual {
            ply.put_usual(buffers, sink);
        }
        sink.end_row();
    }
}

#[inline(never)]
fn put_slots(
    slots: &[Slot],
    ply: &Ply<'_>,
    styled: &StyledGame<'_, '_>,
    buffers: &mut Buffers,
    sink: &mut impl RowSink,
) {
    for slot in slots {
        match slot {
            Slot::Ply(field) => ply.put(*field, buffers, sink),
            Slot::Plain(text) => sink.plain(text),
            Slot::Integer(integer) => sink.integer(*integer),
            Slot::Other(value) => sink.cell(value),
            Slot::Kept(field) => sink.cell(&kept_notes(*field, ply, styled, &mut buffers.text)),
        }
    }
}

#[inline(never)]
fn kept_notes<'t>(field: PlyField, ply: &Ply<'t>, styled: &'t StyledGame<'_, '_>, text: &'t mut String) -> Value<'t> {
    let notes = ply.cursor().notes();
    if field == PlyField::Nags {
        joined(text, styled.nags(notes).map(|nag| nag.to_string().into()))
    } else {
        joined(text, styled.comments(notes))
    }
}
