//! Writes a collection: to one output as its games come, or deduplicated, sorted and split once it has them all.

use std::{
    env, fs,
    io::{self, Write},
    mem,
    path::{Path, PathBuf},
};

use super::{
    dedupe::{Dropped, Fingerprint, Sieve},
    encoded::{CollectionEncoder, EncodedGames},
    operations::Operations,
    parts::PartNames,
    store::{SortedGames, Store},
    trees::Forest,
};
use crate::{
    formats::{
        input::Input,
        output::{Output, folder_of, is_pipe_closed, is_same_place, named},
        write::{Container, IndexEntry, Plan},
    },
    game::replay::Detail,
    scan::{Games, Scan, ScanSummary},
    words::{count, option, setting},
};

/// Where games go, and what must not be replaced on the way.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a> {
    pub plan: &'a Plan,
    /// None for standard output.
    pub path: Option<&'a Path>,
    pub inputs: &'a [Input],
    pub rejects: Option<&'a Path>,
}

/// What a split has left in its folder.
pub(crate) struct WrittenParts {
    pub written: u64,
    /// The files that are named like its numbered parts, and that it did not write.
    older: Vec<PathBuf>,
}

impl WrittenParts {
    /// Whoever reads the whole folder would take older parts for this run's.
    pub fn warning(&self) -> Option<String> {
        let first = self.older.first()?.display();
        let files = count(self.older.len() as u64, "file");
        Some(format!("{first} is left from an earlier run, and may double games; remove such parts ({files} in all)"))
    }
}

pub(crate) struct CollectionWriter<'a> {
    destination: Destination<'a>,
    mode: Mode,
    forest: Forest,
    /// What a master's games must share with the ones so far to be their copies. None if there is no master.
    sieve: Option<Sieve>,
}

#[expect(clippy::large_enum_variant, reason = "a run has only one")]
enum Mode {
    Streaming(Container<Output>),
    Sorting(Store, Container<Output>),
    Splitting(Store, PartNames),
}

impl<'a> CollectionWriter<'a> {
    /// Fails now, and not after hours of reading, if nothing can be written there.
    pub fn open(operations: &Operations, destination: Destination<'a>) -> io::Result<CollectionWriter<'a>> {
        let mode = if operations.is_streaming() {
            Mode::Streaming(destination.container(destination.path)?)
        } else if operations.splits() {
            let (names, folder) = destination.part_names(operations)?;
            Mode::Splitting(Store::new(folder)?, names.split(operations.split_by.is_some(), operations.split_size))
        } else {
            let container = destination.container(destination.path)?;
            // The output's disk must have room for the games anyway, and /tmp is often memory.
            let file = destination.path.and_then(|path| match fs::canonicalize(path) {
                Ok(existing) => existing.is_file().then_some(existing),
                Err(_) => (!path.exists()).then(|| path.into()),
            });
            Mode::Sorting(Store::new(file.as_deref().map_or(&env::temp_dir(), folder_of))?, container)
        };
        let sieve = operations.dedupe.filter(|dedupe| dedupe.has_master).map(|_| Sieve::default());
        Ok(CollectionWriter { destination, mode, forest: Forest::default(), sieve })
    }

    pub fn add(&mut self, mut games: EncodedGames) -> io::Result<()> {
        games.error.take().map_or(Ok(()), Err)?;
        self.forest.merge(mem::take(&mut games.forest))?;
        if let Some(sieve) = &mut self.sieve {
            for fingerprint in games.keys.iter().filter_map(|key| key.fingerprint.as_ref()) {
                sieve.add(fingerprint);
            }
        }
        match &mut self.mode {
            Mode::Streaming(container) => container.add_encoded(games.encoded),
            Mode::Sorting(store, _) | Mode::Splitting(store, _) => store.add(games),
        }
    }

    /// Reads a master, once all games have been added, so that their copies in it drop them.
    pub fn read_master(&mut self, master: &Scan) -> io::Result<ScanSummary> {
        let sieve = self.sieve.take().unwrap_or_default();
        let work = |mut games: Games<'_>| {
            let mut fingerprints = Vec::new();
            games.each(Detail::Codes, |game| fingerprints.extend(sieve.pick(game)));
            fingerprints
        };
        let sink = |fingerprints: Vec<Fingerprint>| match &mut self.mode {
            Mode::Sorting(store, _) | Mode::Splitting(store, _) => {
                fingerprints.into_iter().try_for_each(|fingerprint| store.duplicates.add_from_master(fingerprint))
            }
            Mode::Streaming(_) => Ok(()),
        };
        master.run(|| work, sink)
    }

    /// Writes what is left to write, and reports each copy that is dropped. Gives the parts, if it splits.
    pub fn finish(
        mut self,
        mut encoder: CollectionEncoder<'_>,
        report: impl FnMut(Dropped<'_>),
    ) -> io::Result<Option<WrittenParts>> {
        for (draft, movetext) in mem::take(&mut self.forest).into_games() {
            let mut tree = EncodedGames::default();
            encoder.push_draft(&draft, &movetext, &mut tree)?;
            self.add(tree)?;
        }
        match self.mode {
            Mode::Streaming(container) => close(container).map(|()| None),
            Mode::Sorting(store, mut container) => {
                let mut games = store.finish(&mut encoder, report)?;
                while let Some([_, game]) = games.next_game()?
                    && !is_pipe_closed()
                {
                    container.add(game)?;
                }
                close(container).map(|()| None)
            }
            Mode::Splitting(store, names) => {
                self.destination.write_parts(store.finish(&mut encoder, report)?, names).map(Some)
            }
        }
    }
}

impl<'a> Destination<'a> {
    fn container(self, path: Option<&Path>) -> io::Result<Container<Output>> {
        Container::new(self.plan, Output::open(path, self.inputs)?)
    }

    /// With the folder that the parts go to.
    fn part_names(self, operations: &Operations) -> io::Result<(PartNames, &'a Path)> {
        let unnamed = || {
            let file = setting("output", "parts.pgn");
            let folder = setting("output", "parts/");
            io::Error::other(format!("parts need names; add {}, as in `{file}` or `{folder}`", option("output")))
        };
        let (path, extension) = (self.path.ok_or_else(unnamed)?, self.plan.extension());
        let about_path = |error| named(&path.to_string_lossy(), &error);
        if operations.fills_folder(path) {
            fs::create_dir_all(path).map_err(about_path)?;
            return Ok((PartNames::inside(path, extension), path));
        }
        if !path.exists() {
            // A trial, which leaves no file: the name may ask for a compression that cannot be had.
            Output::open(Some(path), &[])?;
        } else if !path.is_file() {
            return Err(about_path(io::Error::other("parts cannot be named after a device or a pipe")));
        }
        Ok((PartNames::after(path, extension), folder_of(path)))
    }

    /// Writes one part at a time.
    fn write_parts(self, mut games: SortedGames, mut names: PartNames) -> io::Result<WrittenParts> {
        let mut older = names.numbered_files();
        let (mut part, mut parts) = (None, 0);
        let mut index = Vec::new();
        names.has_index = self.plan.presentation.is_some();
        while let Some([value, game]) = games.next_game()? {
            if let Some(path) = names.next_game(value) {
                part.take().map(close).transpose()?;
                if self.rejects.is_some_and(|rejects| is_same_place(rejects, &path)) {
                    let error = io::Error::other(format!("{} and a part have the same name", option("rejects")));
                    return Err(named(&path.to_string_lossy(), &error));
                }
                part = Some(self.container(Some(&path))?);
                parts += 1;
                older.remove(&path);
                if names.has_index {
                    let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
                    index.push(IndexEntry { file_name, value: String::from_utf8_lossy(value).into(), games: 0 });
                }
            }
            if let Some(entry) = index.last_mut() {
                entry.games += 1;
            }
            part.iter_mut().try_for_each(|part| part.add(game))?;
        }
        part.map(close).transpose()?;
        if let Some(presentation) = &self.plan.presentation {
            let mut output = Output::open(Some(&names.index), self.inputs)?;
            output.write_all(presentation.index(&index)?.as_bytes())?;
            output.finish()?;
        }
        Ok(WrittenParts { written: parts, older: older.into_iter().collect() })
    }
}

fn close(container: Container<Output>) -> io::Result<()> {
    container.finish()?.finish()
}
