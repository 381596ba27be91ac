//! Why a record holds no game.

use nom::Offset;

use crate::game::record::Builder;

#[derive(Debug)]
pub(crate) struct Fault {
    /// A byte offset in the record.
    at: usize,
    why: String,
}

impl Fault {
    pub fn new(at: usize, why: impl Into<String>) -> Fault {
        Fault { at, why: why.into() }
    }

    /// A fault where `part`, a slice of `record`, starts.
    pub fn within(record: &str, part: &str, why: impl Into<String>) -> Fault {
        Fault::new(record.offset(part), why)
    }

    /// Makes the record a `bad-record`.
    pub fn refuse(self, format: &str, record: &mut Builder<'_>) {
        record.at(self.at).refuse(format!("this {format} record cannot be read: {}", self.why));
    }
}
