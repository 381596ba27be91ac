//! The options of `adli convert` and `adli fix` that edit tags.

use std::{io, path::PathBuf};

use clap::Args;

use super::{status::Status, terminal::Terminal};
use crate::{
    game::record::is_tag_name,
    scan::{RowOutcome, Scan, TagEdits, TagTable},
    words::count,
};

#[derive(Args)]
#[command(next_help_heading = "Editing tags")]
pub(super) struct TagOptions {
    /// Give every game this tag
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set_tag: Vec<(String, String)>,
    /// Remove a tag
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = name)]
    drop_tag: Vec<String>,
    /// Give a tag another name
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    rename_tag: Vec<(String, String)>,
    /// Take edited tags from a games table with no moves, by its columns game and file
    #[arg(long, value_name = "TABLE")]
    apply_tags: Option<PathBuf>,
}

impl TagOptions {
    pub fn is_empty(&self) -> bool {
        self.set_tag.is_empty() && self.drop_tag.is_empty() && self.rename_tag.is_empty() && self.apply_tags.is_none()
    }

    /// Has the scan edit each game that it takes.
    pub fn install(&self, scan: &mut Scan) -> io::Result<()> {
        let table = self.apply_tags.as_deref().map(|path| TagTable::load(path, scan.inputs())).transpose()?;
        let renames = self.rename_tag.clone();
        let drops = self.drop_tag.clone();
        let sets = self.set_tag.clone();
        if !self.is_empty() {
            scan.edit_tags(TagEdits { table, renames, drops, sets }, self.apply_tags.clone());
        }
        Ok(())
    }

    /// Reports the rows of the table that were not applied.
    pub fn finish(&self, scan: &Scan, terminal: Terminal) -> Status {
        let table = scan.selection().tag_edits.as_ref().and_then(|edits| edits.table.as_ref());
        let message = |outcome, problem: &str| {
            let path = self.apply_tags.as_ref()?.display();
            let lines = table?.lines(outcome);
            Some(format!("{path}:{}: {problem} ({} in all)", lines.first()?, count(lines.len() as u64, "row")))
        };
        if let Some(unused) = message(None, "no game was taken for this row") {
            terminal.warn(unused);
        }
        let ambiguous = message(
            Some(RowOutcome::AmbiguousDate),
            "this date is ambiguous, and was not applied; write it as YYYY.MM.DD",
        );
        let misplaced = message(
            Some(RowOutcome::OtherGame),
            "this row was not applied, since its `plies` or `final_fen` is another game's; export the table again",
        );
        let mut status = Status::Done;
        for message in ambiguous.into_iter().chain(misplaced) {
            terminal.error(message);
            status = Status::Faults;
        }
        status
    }
}

/// Parses the name of a tag.
fn name(text: &str) -> Result<String, String> {
    if is_tag_name(text) { Ok(text.into()) } else { Err(format!("`{text}` cannot be the name of a tag")) }
}

/// Parses `NAME=VALUE`.
fn assignment(text: &str) -> Result<(String, String), String> {
    let (tag, value) = text.split_once('=').ok_or("there is no `=`")?;
    if value.contains(['\r', '\n']) {
        return Err("a tag cannot hold a line break".into());
    }
    Ok((name(tag)?, value.into()))
}

/// Parses `OLD=NEW`.
fn renaming(text: &str) -> Result<(String, String), String> {
    assignment(text).and_then(|(old, new)| Ok((old, name(&new)?)))
}
