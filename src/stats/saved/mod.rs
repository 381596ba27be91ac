//! Statistics in a file. The file has a schema of its own, so the counters can change without changing it.

mod file;
mod schema;
mod stored;

pub(crate) use file::Saved;
