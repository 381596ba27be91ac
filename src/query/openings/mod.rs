//! Names openings by position.

mod eco;
mod files;
mod table;

pub(crate) use eco::name_of_code;
pub(crate) use table::Openings;
