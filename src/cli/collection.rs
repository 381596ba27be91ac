//! The options of `adli convert` that merge, dedupe, sort and split.

use std::{num::NonZeroU64, path::PathBuf};

use clap::Args;

use super::status::Failure;
use crate::{
    collection::{Dedupe, Operations, Reshape},
    query::{ArgumentError, Field},
};

#[derive(Args)]
#[command(next_help_heading = "Collections")]
pub(super) struct CollectionOptions {
    /// Of games with the same players, moves and occasion, keep the longest and best annotated
    #[arg(long)]
    dedupe: bool,
    /// Also drop copies whose names are spelled otherwise, if they are too long to agree by chance
    #[arg(long, requires = "dedupe")]
    fuzzy: bool,
    /// Also drop the games of which this archive has a copy; it is only read
    #[arg(long, value_name = "MASTER", requires = "dedupe", conflicts_with = "merge_games")]
    pub against: Vec<PathBuf>,
    /// Give the copy that stays the others' comments, NAGs, variations, missing tags and fuller names
    #[arg(long, requires = "dedupe")]
    merge_notes: bool,
    /// Merge the games into one tree for each starting position
    #[arg(long)]
    merge_games: bool,
    /// Merge only the first plies of each game
    #[arg(long, value_name = "PLIES", requires = "merge_games")]
    depth: Option<u32>,
    /// Write each line of a game's variations as a game
    #[arg(long, conflicts_with = "merge_games")]
    split_variations: bool,
    /// Order the games, as in date,round; a minus turns a field round, as in -rating
    #[arg(long, value_name = "FIELDS", allow_hyphen_values = true)]
    sort: Option<String>,
    /// Write a file for each value of a field, named after -o or inside it
    #[arg(long, value_name = "FIELD")]
    split_by: Option<String>,
    /// Write numbered files of at most this many games, named after -o or inside it
    #[arg(long, value_name = "N")]
    split_size: Option<NonZeroU64>,
}

impl CollectionOptions {
    pub fn operations(&self) -> Result<Operations, Failure> {
        let order = self.sort.as_deref().map(str::parse).transpose().map_err(|error| format!("--sort: {error}"))?;
        let field = |name: &str| {
            Field::named(name, &[]).map_err(|message| ArgumentError { text: name.into(), at: 0..name.len(), message })
        };
        let split_by = self.split_by.as_deref().map(field).transpose();
        let split_by = split_by.map_err(|error| format!("--split-by: {error}"))?;
        let reshape = if self.merge_games {
            Some(Reshape::MergeGames { depth: self.depth.unwrap_or(u32::MAX) })
        } else if self.split_variations {
            Some(Reshape::SplitVariations)
        } else {
            None
        };
        let dedupe = self.dedupe.then_some(Dedupe {
            is_fuzzy: self.fuzzy,
            merges_notes: self.merge_notes,
            has_master: !self.against.is_empty(),
        });
        Ok(Operations { reshape, dedupe, order, split_by, split_size: self.split_size })
    }
}
