//! A game's rows in the games table and in the moves table, as typed cells.

use std::cell::LazyCell;

use super::{Columns, RowSink, TableKind, columns::Column};
use crate::{
    formats::{pgn::write::write_movetext, write::style::StyledGame},
    game::replay::Game,
    query::{Field, Finder, Plies, Ply, PlyField, Value, joined},
    rules::ruleset::fen_writer::FenWriter,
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
            self.game_fields().for_each(|field| sink.cell(&self.game_cell(field, styled, text)));
            sink.end_row();
            return 1;
        }
        let (game_cells, mut rows) = (LazyCell::new(|| self.game_cells(styled)), 0);
        let mut fens = None;
        let mut write = |ply: &Ply<'_>| {
            self.ply_row(ply, &game_cells, styled, (text, fens.get_or_insert_with(FenWriter::new)), sink);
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
        self.columns.iter().filter_map(|column| if let Column::Game(field) = column { Some(field) } else { None })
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
            Field::Tag(name) => {
                styled.tags().find(|(_, other, _)| other.eq_ignore_ascii_case(name)).map(|(.., value)| value).into()
            }
            _ => match field.tags().first().and_then(|&tag| styled.change(tag)) {
                Some(changed) => changed.into(),
                None => field.of(styled.game),
            },
        }
    }

    #[inline]
    fn ply_row(
        &self,
        ply: &Ply<'_>,
        game_cells: &[Value<'_>],
        styled: &StyledGame<'_, '_>,
        (text, fens): (&mut String, &mut FenWriter),
        sink: &mut impl RowSink,
    ) {
        let (mut game_cells, notes) = (game_cells.iter(), ply.cursor().notes());
        for column in &self.columns {
            match column {
                Column::Game(_) => sink.cell(game_cells.next().unwrap_or(&Value::Null)),
                Column::Ply(PlyField::Nags) if styled.strips() => {
                    sink.cell(&joined(text, styled.nags(notes).map(|nag| nag.to_string().into())));
                }
                Column::Ply(PlyField::Comment) if styled.strips() => sink.cell(&joined(text, styled.comments(notes))),
                Column::Ply(PlyField::Fen) => sink.ascii_cell(|out| ply.board().write_fen(out, fens)),
                Column::Ply(PlyField::FenBefore) if let Some(before) = ply.before() => {
                    sink.ascii_cell(|out| before.write_fen(out, fens));
                }
                Column::Ply(field) => ply.with_value(
                    *field,
                    text,
                    #[inline(always)]
                    |value| sink.cell(&value),
                ),
            }
        }
        sink.end_row();
    }
}
