//! A scan with all its options, some of which name other files to read first.

use std::{ops::ControlFlow, path::Path, sync::Arc};

use super::{error::Error, files::Scan, options::ReadOptions};
use crate::{
    game::replay::{Game, OwnedGame},
    query::{Openings, Repertoire},
};

impl Scan {
    /// Like [`new`](Self::new), with any of the command's options for input.
    ///
    /// # Errors
    /// If an option has a wrong value, or names a file that cannot be read.
    pub fn with_options(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<Scan, Error> {
        let mut scan = Scan {
            selection: options.selection()?,
            options: options.decoding()?,
            other_files: options.aliases.iter().cloned().chain(Openings::files(&options.openings)?).collect(),
            threads: options.threads,
            ..Scan::new(paths)
        };
        if !options.openings.is_empty() {
            scan.selection.theory.openings = Some(Arc::new(Openings::load(&options.openings, scan.resolver())?));
        }
        if !options.repertoire.is_empty() {
            let mut lines = Scan::new(&options.repertoire);
            lines.selection.resolver = scan.resolver().clone();
            scan.other_files.extend(lines.inputs.iter().filter_map(|input| input.path.clone()));
            scan.selection.theory.repertoire = Some(Arc::new(lines.repertoire()?));
        }
        Ok(scan)
    }

    /// All the lines of its games. An invalid game is an error, since games would seem to leave its lines too soon.
    fn repertoire(&self) -> Result<Repertoire, Error> {
        let mut repertoire = Repertoire::default();
        let mut fault = None;
        let keep = |games: &mut Vec<OwnedGame>, game: &Game<'_>| games.push(game.into());
        self.for_each_run(Vec::new, keep, |games| {
            for game in games.iter().map(OwnedGame::game) {
                if let Some(error) = game.first_error() {
                    fault = Some(format!(
                        "{}:{}:{}: {} [{}]",
                        game.file(),
                        error.line,
                        error.column,
                        error.message,
                        error.code
                    ));
                    return ControlFlow::Break(());
                }
                repertoire.add(&game);
            }
            ControlFlow::Continue(())
        })?;
        match fault.or_else(|| repertoire.is_empty().then(|| "it has no move".into())) {
            Some(fault) => Err(Error::in_option("repertoire")(fault)),
            None => Ok(repertoire),
        }
    }
}
