//! One game: its record, its replay, its diagnostics, and the cursor over its tree.
//! Knows no file and no format.

pub(crate) mod annotation;
pub(crate) mod cursor;
pub(crate) mod date;
pub(crate) mod diagnostic;
pub(crate) mod move_writer;
pub(crate) mod record;
pub(crate) mod replay;
