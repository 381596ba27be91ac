//! Which games of a collection are copies of others.

use std::{env, io};

use crate::{
    collection::{Dropped, Duplicates, Fingerprint, Offset},
    game::replay::Detail,
    scan::{Games, Scan},
};

/// What counts as a copy, for [`Scan::duplicates`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DuplicateOptions {
    /// Also a game whose names are spelled otherwise, if it is too long to agree by chance.
    pub fuzzy: bool,
}

/// A game that another one makes needless. Each is known by its file and the line on which it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duplicate {
    /// The copy.
    pub copy: (String, u64),
    /// The longest and best annotated of the games that it agrees with.
    pub kept: (String, u64),
    /// Says why that one is preferred. The wording may change between releases.
    pub message: String,
}

impl Scan {
    /// The games that `adli convert --dedupe` would drop, in the order of the input. The moves of all games are kept in a
    /// temporary file meanwhile.
    ///
    /// ```
    /// let scan = adli::Scan::new(["fixtures/archive/notes.pgn"]).limit(3);
    /// let copies = scan.duplicates(&adli::DuplicateOptions::default())?;
    /// assert_eq!(copies.len(), 2);
    /// assert_eq!(copies[0].kept, copies[1].kept);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// At the first input that cannot be read to its end, or if the temporary file cannot be written.
    pub fn duplicates(&self, options: &DuplicateOptions) -> io::Result<Vec<Duplicate>> {
        let work = |mut games: Games<'_>| {
            let mut fingerprints = Vec::new();
            games.each(Detail::Codes, |game| {
                if game.record.fatal_error().is_none() {
                    fingerprints.push(Fingerprint::of(game, options.fuzzy));
                }
            });
            fingerprints
        };
        let mut duplicates = Duplicates::new(&env::temp_dir())?;
        let sink = |fingerprints: Vec<Fingerprint>| -> io::Result<()> {
            for fingerprint in fingerprints {
                // No game is stored, so none has an offset of its own.
                duplicates.add(fingerprint, Offset::START)?;
            }
            Ok(())
        };
        let summary = self.run(|| work, sink)?;
        self.warn_of_missing_rows(0, summary.bad_records);
        let mut copies = Vec::new();
        duplicates.settle(false, |dropped| copies.push(Duplicate::of(&dropped)))?;
        Ok(copies)
    }
}

impl Duplicate {
    fn of(dropped: &Dropped<'_>) -> Duplicate {
        let [copy, kept] = dropped.places().map(|(file, line)| (file.into(), line));
        Duplicate { copy, kept, message: dropped.to_string() }
    }
}
