//! The same hash on every thread and in every run.

use std::hash::{BuildHasher, Hash};

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
