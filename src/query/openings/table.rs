//! Named positions, from the built-in table or from files.

use std::{
    fs, io,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use foldhash::HashMap;

use super::{
    eco,
    files::{self, Entry, Fault},
};
use crate::{
    game::{
        record::{self, Batch},
        replay::{Detail, Game, Opening, Replayer, RulesetResolver},
    },
    rules::play::Board,
};

#[derive(Debug, Default)]
pub(crate) struct Openings {
    /// By [`Board::key_with_rules`].
    by_position: HashMap<u64, Opening>,
    /// The plies of the longest line.
    depth: usize,
}

impl Openings {
    /// Reads tables in order, so that a later one's names win. A file's moves are played under the rules of a game that
    /// declares none.
    pub fn load(paths: &[PathBuf], resolver: &Arc<RulesetResolver>) -> io::Result<Openings> {
        let mut openings = Openings::default();
        let located = |name: &str, (line, message): Fault| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{name}:{line}: {message}"))
        };
        for path in paths {
            if eco::is_built_in(path) {
                openings.add(eco::TABLE, Arc::default()).map_err(|fault| located("eco", fault))?;
            }
            for file in Openings::files(std::slice::from_ref(path))? {
                let name = file.to_string_lossy();
                let bytes =
                    fs::read(&file).map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
                openings.add(&record::decode(&bytes).0, resolver.clone()).map_err(|fault| located(&name, fault))?;
            }
        }
        Ok(openings)
    }

    pub fn built_in() -> &'static Openings {
        static BUILT_IN: LazyLock<Openings> = LazyLock::new(|| {
            let mut openings = Openings::default();
            openings.add(eco::TABLE, Arc::default()).expect("the built-in table is sound");
            openings
        });
        &BUILT_IN
    }

    /// The files that paths stand for: a folder is its `.tsv` files.
    pub fn files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in paths.iter().filter(|path| !eco::is_built_in(path)) {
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

    fn add(&mut self, table: &str, resolver: Arc<RulesetResolver>) -> Result<(), Fault> {
        let mut replayer = Replayer::new(resolver);
        let mut batch = Batch::default();
        let entries = files::entries(table)?;
        if entries.is_empty() {
            return Err((1, "this table has no opening".into()));
        }
        for Entry { opening, pgn, line } in entries {
            batch.recycle();
            batch.push_pgn(&pgn, None);
            for record in batch.records() {
                let game = replayer.replay(record, Detail::Words);
                if let Some(error) = game.first_error() {
                    return Err((line, error.message.clone()));
                }
                self.depth = self.depth.max(game.plies() as usize);
                if let Some(end) = &game.end {
                    self.by_position.insert(end.key_with_rules(), opening.clone());
                }
            }
        }
        Ok(())
    }

    pub fn at(&self, board: &Board<'_>) -> Option<&Opening> {
        self.by_position.get(&board.key_with_rules())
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
