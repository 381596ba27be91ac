//! A move from point to point.

use super::Point;
use crate::{formats::assembly::WrittenMove, game::record::Builder};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply {
    pub from: Point,
    pub to: Point,
    pub at: usize,
}

impl WrittenMove for Ply {
    type State = ();

    fn at(&self) -> usize {
        self.at
    }

    fn add_to(&self, (): &mut (), record: &mut Builder<'_>) {
        record.at(self.at).mv(&format!("{}{}", self.from, self.to));
    }
}
