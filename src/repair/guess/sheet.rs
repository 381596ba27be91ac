//! One line of play as a list of plies, with room for those that its numbers show to be missing.

use crate::{
    game::record::{Gap, Line},
    rules::engine::Move,
};

/// A ply of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub slot: Slot,
    /// Which of the line's written moves it has. After a swap, that is another slot's.
    pub written: Option<usize>,
    /// The move that a reading has settled on.
    pub chosen: Option<Move>,
    pub slip: Option<Slip>,
}

/// Where a ply stands in the record, by the index of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// A move, or a `?` that stands for one.
    At(usize),
    /// Nothing is written for it.
    Before(usize),
}

/// What a reading takes to have gone wrong at a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slip {
    /// One character is wrong, and so far from the right one.
    Typo(u8),
    /// More than one is.
    Miswritten,
    /// More than one piece can make the move.
    PieceUnsaid,
    /// It has changed places with a later move.
    SwappedOn,
    /// It is that later move.
    SwappedBack,
    /// The numbers, a `?` or a word that is like no move show that it is missing.
    Gap,
    /// It is missing, and nothing shows where.
    LeftOut,
    /// The move is right, but its `x`, `+` or `#` is not.
    FalseMark,
}

impl Entry {
    pub fn missing(slot: Slot, slip: Slip) -> Entry {
        Entry { slot, written: None, chosen: None, slip: Some(slip) }
    }

    pub fn token(self) -> usize {
        let (Slot::At(token) | Slot::Before(token)) = self.slot;
        token
    }
}

/// One way to lay a line out.
#[derive(Clone)]
pub(super) struct Sheet {
    pub entries: Vec<Entry>,
    /// How many gaps it has. A whole line is one.
    pub gaps: u32,
}

impl Sheet {
    /// The moves as they follow one another, whatever their numbers say.
    pub fn as_written(line: Line<'_>) -> Sheet {
        let entry = |(at, (token, _))| Entry { slot: Slot::At(token), written: Some(at), chosen: None, slip: None };
        Sheet { entries: line.moves().enumerate().map(entry).collect(), gaps: 0 }
    }

    /// The layouts with each gap at each of its places. One that has no `?` may also be only a wrong number.
    pub fn layouts(line: Line<'_>, gaps: &[Gap]) -> Vec<Sheet> {
        let mut sheets = vec![Sheet::as_written(line)];
        for gap in gaps {
            let with_gap = sheets.iter().flat_map(|sheet| gap.places.iter().map(|&place| sheet.with_gap(gap, place)));
            let with_gap: Vec<_> = with_gap.collect();
            if gap.is_marked {
                sheets.clear();
            }
            sheets.extend(with_gap);
        }
        sheets
    }

    fn with_gap(&self, gap: &Gap, place: usize) -> Sheet {
        let slot = if gap.is_marked { Slot::At(place) } else { Slot::Before(place) };
        let at = self.entries.partition_point(|entry| entry.token() < place);
        let mut entries = self.entries.clone();
        entries.splice(at..at, vec![Entry::missing(slot, Slip::Gap); gap.plies]);
        Sheet { entries, gaps: self.gaps + 1 }
    }
}
