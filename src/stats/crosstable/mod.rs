//! A tournament's standings, with FIDE's tie-breaks and who scored what against whom.

mod counts;
mod event;
mod notes;
mod report;
mod tiebreak;

pub(super) use counts::{Crosstable, Entrant, Round};
