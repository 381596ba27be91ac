//! Counts that merge, and the reports that are made of them. Knows no thread and no file.
//!
//! Games are counted into a [`Part`], and parts are added in order to the [`Statistics`]. Counts
//! are whole numbers, and all that divides, pairs or ranks waits for the report. So it makes no
//! difference where a collection was cut.

mod accuracy;
mod clocks;
mod commonest;
mod counts;
mod crosstable;
mod diagrams;
mod elo;
mod events;
mod facts;
mod game_log;
mod groups;
pub(crate) mod histogram;
mod match_side;
mod matches;
mod merge;
mod pieces;
mod players;
mod position;
mod profile;
mod question;
mod ratings;
mod readers;
mod repertoire;
pub(crate) mod report;
mod root;
mod samples;
mod saved;
mod score;
mod source;
mod sprt;
mod statistics;
mod summary;
mod tree;
mod view;

pub(crate) use counts::Part;
pub(crate) use groups::Grouping;
pub(crate) use question::{DEEPEST, Question, ReportKind, Request};
pub(crate) use root::Root;
pub(crate) use saved::Saved;
pub(crate) use source::Provenance;
pub(crate) use sprt::Sprt;
pub(crate) use statistics::Statistics;
pub(crate) use view::{Anchor, Medium, Scoring, Tiebreak, View};
