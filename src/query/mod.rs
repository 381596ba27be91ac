//! The fields of a game and of a ply, and the language of filters and searches. Knows no format.
//!
//! An expression goes from text through `syntax` and `check` to an `expression`, once. `compile`
//! makes a `program` of that for each ruleset, and `run` holds each ply of a game to the program.

mod area;
mod cell;
mod check;
mod compile;
mod condition;
mod error;
mod expression;
mod field;
mod filter;
mod footprint;
mod openings;
mod player;
mod ply;
mod ply_cells;
mod ply_field;
mod prefilter;
mod prepared;
mod program;
mod repertoire;
mod run;
mod search;
pub(crate) mod summary;
mod syntax;
mod terms;
mod theory;
mod value;

pub(crate) use cell::{CellSink, MoveCells, is_plain};
pub(crate) use error::ArgumentError;
pub use error::FilterError;
pub(crate) use expression::FieldSource;
pub(crate) use field::Field;
pub use filter::Filter;
pub(crate) use openings::{Openings, name_of_code};
pub(crate) use player::PlayerName;
pub(crate) use ply::{Plies, Ply};
pub(crate) use ply_cells::{Buffers, joined};
pub(crate) use ply_field::{Needs, PlyField};
pub(crate) use prefilter::{NameTest, Prefilter};
pub(crate) use repertoire::Repertoire;
pub(crate) use run::HitScope;
pub(crate) use search::Finder;
pub use search::Search;
pub(crate) use theory::Theory;
pub(crate) use value::{Type, Value};

#[cfg(test)]
pub(crate) mod author;
#[cfg(test)]
mod reference;
