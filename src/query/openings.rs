//! Names openings by position, from a table of ECO codes, names and moves.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use csv::Trim;
use foldhash::HashMap;

use crate::{
    game::{
        record,
        record::Batch,
        replay::{Detail, Game, Opening, Replayer, RulesetResolver},
    },
    rules::play::Board,
};

/// Named positions of one ruleset.
#[derive(Debug, Default)]
pub(crate) struct Openings {
    ruleset: String,
    by_position: HashMap<u64, Opening>,
    /// The plies of the longest line.
    depth: usize,
}

impl Openings {
    /// Reads files, or the `.tsv` files in folders, with the columns `eco`, `name` and `pgn`.
    /// The moves are played under the rules of a game that declares none.
    pub fn load(paths: &[PathBuf], resolver: &Arc<RulesetResolver>) -> io::Result<Openings> {
        let mut openings = Openings { ruleset: resolver.fallback().name().into(), ..Openings::default() };
        let mut replayer = Replayer::new(resolver.clone());
        for file in Openings::files(paths)? {
            openings.add_file(&file, &mut replayer)?;
        }
        Ok(openings)
    }

    /// The tables that paths stand for: a folder is its `.tsv` files.
    pub fn files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in paths {
            let entries =
                walkdir::WalkDir::new(path).max_depth(1).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>();
            let entries =
                entries.map_err(|error| io::Error::other(format!("{}: {}", path.display(), io::Error::from(error))))?;
            let is_table = |entry: &walkdir::DirEntry| {
                !entry.path().is_dir()
                    && (entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "tsv"))
            };
            files.extend(entries.into_iter().filter(is_table).map(walkdir::DirEntry::into_path));
        }
        Ok(files)
    }

    fn add_file(&mut self, path: &Path, replayer: &mut Replayer) -> io::Result<()> {
        let fault = |line: u64, message: &str| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{}:{line}: {message}", path.display()))
        };
        let bytes =
            fs::read(path).map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
        let (text, _) = record::decode(&bytes);
        let mut table =
            csv::ReaderBuilder::new().delimiter(b'\t').flexible(true).trim(Trim::All).from_reader(text.as_bytes());
        let header = table.headers()?;
        let column = |name: &str| header.iter().position(|title| title.eq_ignore_ascii_case(name));
        let [Some(eco), Some(name), Some(moves)] = ["eco", "name", "pgn"].map(column) else {
            return Err(fault(1, "the header must have the columns eco, name and pgn, separated by tabs"));
        };
        let mut batch = Batch::default();
        for row in table.records() {
            let row = row?;
            let number = row.position().map_or(0, csv::Position::line);
            if row.iter().all(str::is_empty) {
                continue;
            }
            let [Some(eco), Some(name), Some(moves)] = [eco, name, moves].map(|column| row.get(column)) else {
                return Err(fault(number, "this row lacks a column"));
            };
            batch.recycle();
            batch.push_pgn(moves, None);
            for record in batch.records() {
                let game = replayer.replay(record, Detail::Words);
                if let Some(error) = game.first_error() {
                    return Err(fault(number, &error.message));
                }
                self.depth = self.depth.max(game.plies() as usize);
                if let Some(end) = &game.end {
                    self.by_position.insert(end.key(), Opening { eco: eco.into(), name: name.into() });
                }
            }
        }
        Ok(())
    }

    /// The name of a position, if it is of the table's ruleset.
    pub fn at(&self, board: &Board<'_>) -> Option<&Opening> {
        let opening = self.by_position.get(&board.key())?;
        (board.ruleset().name() == self.ruleset).then_some(opening)
    }

    /// The last named position of a game.
    pub fn of(&self, game: &Game<'_>) -> Option<&Opening> {
        /// A game may take a few more moves to a position than the table does.
        const DETOUR: usize = 8;
        let mut cursor = game.cursor()?;
        let mut named = self.at(cursor.board());
        while (cursor.ply() as usize) < self.depth + DETOUR && cursor.forward() {
            named = self.at(cursor.board()).or(named);
        }
        named
    }
}
