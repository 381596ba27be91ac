//! Finds the games that are copies of others, and keeps the richest of each.

mod duplicates;
mod facts;
mod fingerprint;
mod fuzzy;
mod index;
mod search;
mod sieve;

pub(crate) use duplicates::{Dropped, Duplicates};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use sieve::Sieve;
