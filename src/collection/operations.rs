//! What is to be done with a collection.

use std::{num::NonZeroU64, path::Path};

use super::order::Order;
use crate::query::Field;

/// In the order in which they apply.
#[derive(Debug, Default)]
pub(crate) struct Operations {
    pub reshape: Option<Reshape>,
    pub dedupe: Option<Dedupe>,
    pub order: Option<Order>,
    pub split_by: Option<Field>,
    pub split_size: Option<NonZeroU64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reshape {
    /// Up to so many plies of each.
    MergeGames {
        depth: u32,
    },
    SplitVariations,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dedupe {
    pub is_fuzzy: bool,
    pub merges_notes: bool,
    /// Whether the games of which a master has a copy are dropped too.
    pub has_master: bool,
}

impl Operations {
    pub fn splits(&self) -> bool {
        self.split_by.is_some() || self.split_size.is_some()
    }

    pub fn is_none(&self) -> bool {
        self.is_streaming() && self.reshape.is_none()
    }

    /// Whether games can be written as they come.
    pub(super) fn is_streaming(&self) -> bool {
        self.dedupe.is_none() && self.order.is_none() && !self.splits()
    }

    pub(super) fn merges_notes(&self) -> bool {
        self.dedupe.is_some_and(|dedupe| dedupe.merges_notes)
    }

    /// Whether an output's path names a folder for parts, and so says nothing of their format.
    pub fn fills_folder(&self, output: &Path) -> bool {
        self.splits() && (output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator))
    }
}
