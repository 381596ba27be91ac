//! What the replay of one line knows of its gaps.

use std::cell::OnceCell;

use crate::{
    game::record::{Gap, Line, Record},
    rules::{board::SquareSet, engine::Position},
};

pub(super) struct GapWatch<'r, 't, B: SquareSet> {
    line: Line<'r>,
    first_ply: u32,
    /// Found when a token first gives cause.
    gaps: OnceCell<Vec<Gap>>,
    pub passed: Option<Box<Passed<'t, B>>>,
}

/// The replay as it was at the first gap. It goes on from there, since the numbers may be all that is wrong.
pub(super) struct Passed<'t, B: SquareSet> {
    pub token: usize,
    pub position: Position<'t, B>,
    pub diagnostics: usize,
}

impl<'r, 't, B: SquareSet> GapWatch<'r, 't, B> {
    #[inline]
    pub fn new(line: Line<'r>, first_ply: u32) -> Self {
        GapWatch { line, first_ply, gaps: OnceCell::new(), passed: None }
    }

    fn gaps(&self, record: &Record<'_>) -> &[Gap] {
        self.gaps.get_or_init(|| record.gaps(self.line, self.first_ply))
    }

    /// The first gap, if it may lie before a token or at it.
    pub fn reached(&self, record: &Record<'_>, token: usize) -> Option<&Gap> {
        self.gaps(record).first().filter(|gap| gap.places[0] <= token)
    }

    /// Whether a token is a `?` that stands for a move.
    pub fn is_mark(&self, record: &Record<'_>, token: usize) -> bool {
        record.is_lone_question_mark(token) && {
            let gaps = self.gaps(record);
            let at = gaps.partition_point(|gap| gap.places[0] < token);
            gaps.get(at).is_some_and(|gap| gap.is_marked && gap.places[0] == token)
        }
    }
}
