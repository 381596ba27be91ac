//! The options of `adli convert` that dedupe, sort and split, and the files that its games go to.

use std::{env, fs, num::NonZeroU64, path, path::Path};

use clap::Args;

use super::{options, options::Terminal, status::Failure};
use crate::{
    collection::{Arranged, Arrangement, Card, PartNames, Pile},
    formats::{
        input::Input,
        output::{Output, folder_of, is_same_place},
        write::{Container, Plan},
    },
    query::{ArgumentError, Field},
    words::count,
};

#[derive(Args)]
#[command(next_help_heading = "Collections")]
pub(super) struct CollectionOptions {
    /// Of games with the same players, moves and occasion, keep the longest and best annotated
    #[arg(long)]
    dedupe: bool,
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
    /// None if games can be written as they come.
    pub fn arrangement(&self) -> Result<Option<Arrangement>, Failure> {
        let order = self.sort.as_deref().map(str::parse).transpose().map_err(|mistake| format!("--sort: {mistake}"))?;
        let field = |name: &str| {
            Field::named(name, &[]).map_err(|message| ArgumentError { text: name.into(), at: 0..name.len(), message })
        };
        let split_by = self.split_by.as_deref().map(field).transpose();
        let split_by = split_by.map_err(|mistake| format!("--split-by: {mistake}"))?;
        let is_wanted = self.dedupe || order.is_some() || self.splits();
        Ok(is_wanted.then(|| Arrangement { dedupe: self.dedupe, order: order.unwrap_or_default(), split_by }))
    }

    fn splits(&self) -> bool {
        self.split_by.is_some() || self.split_size.is_some()
    }

    /// Whether `-o` names a folder for parts, and so says nothing of their format.
    pub fn fills(&self, output: &Path) -> bool {
        self.splits() && (output.is_dir() || output.to_string_lossy().ends_with(path::is_separator))
    }
}

/// Where converted games go, and what must not be replaced on the way.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub plan: &'a Plan,
    /// None for standard output.
    pub path: Option<&'a Path>,
    pub inputs: &'a [Input],
    pub rejects: Option<&'a Path>,
}

/// Takes converted games, and writes them at once or when it has them all.
pub(super) struct Outlet<'a> {
    destination: Destination<'a>,
    dedupes: bool,
    route: Route,
}

#[expect(clippy::large_enum_variant, reason = "a run has only one")]
enum Route {
    Direct(Container<Output>),
    Arranged(Pile, Container<Output>),
    Split(Pile, PartNames),
}

impl<'a> Outlet<'a> {
    /// Fails now, and not after hours of reading, if nothing can be written there.
    pub fn open(options: &CollectionOptions, destination: Destination<'a>) -> Result<Outlet<'a>, Failure> {
        let route = if options.splits() {
            let path = destination.path.ok_or("parts need names; add -o, as in `-o parts.pgn` or `-o parts/`")?;
            let extension = destination.plan.format.name();
            let (names, folder) = if options.fills(path) {
                fs::create_dir_all(path).map_err(|error| format!("{}: {error}", path.display()))?;
                (PartNames::inside(path, extension), path)
            } else {
                if !path.exists() {
                    // A trial, which leaves no file: the name may ask for a compression that cannot be had.
                    Output::create(path)?;
                } else if !path.is_file() {
                    return Err(format!("{}: parts cannot be named after a device or a pipe", path.display()).into());
                }
                (PartNames::after(path, extension), folder_of(path))
            };
            Route::Split(Pile::new(folder)?, names.split(options.split_by.is_some(), options.split_size))
        } else if options.dedupe || options.sort.is_some() {
            let container = destination.container(destination.path)?;
            // The output's disk must have room for the games anyway, and /tmp is often memory.
            let file = destination.path.and_then(|path| match fs::canonicalize(path) {
                Ok(existing) => existing.is_file().then_some(existing),
                Err(_) => (!path.exists()).then(|| path.into()),
            });
            Route::Arranged(Pile::new(file.as_deref().map_or(&env::temp_dir(), folder_of))?, container)
        } else {
            Route::Direct(destination.container(destination.path)?)
        };
        Ok(Outlet { destination, dedupes: options.dedupe, route })
    }

    /// Takes encoded games, with their cards if there is an arrangement.
    pub fn add(&mut self, cards: Vec<Card>, games: &[u8]) -> Result<(), Failure> {
        match &mut self.route {
            Route::Direct(container) => container.add(games)?,
            Route::Arranged(pile, _) | Route::Split(pile, _) => pile.add(cards, games)?,
        }
        Ok(())
    }

    /// Writes what is left to write, and says how many invalid games were dropped as copies.
    pub fn finish(self, terminal: Terminal) -> Result<u64, Failure> {
        let (mut dropped, mut invalid) = (0, 0);
        let mut arrange = |pile: Pile| {
            pile.arrange(|copy| {
                dropped += 1;
                invalid += u64::from(!copy.is_valid());
                terminal.note(copy);
            })
        };
        match self.route {
            Route::Direct(container) => close(container)?,
            Route::Arranged(pile, mut container) => {
                let mut games = arrange(pile)?;
                while let Some([_, game]) = games.next_game()? {
                    container.add(game)?;
                }
                close(container)?;
            }
            Route::Split(pile, names) => {
                let parts = self.destination.write_parts(arrange(pile)?, names)?;
                terminal.note(format!("{} written", count(parts, "part")));
            }
        }
        if self.dedupes {
            terminal.note(format!("{} dropped", count(dropped, "duplicate")));
        }
        Ok(invalid)
    }
}

impl Destination<'_> {
    fn container(self, path: Option<&Path>) -> Result<Container<Output>, Failure> {
        Ok(Container::new(self.plan, options::open(path, self.inputs)?)?)
    }

    /// Writes one part at a time, and says how many there were.
    fn write_parts(self, mut games: Arranged, mut names: PartNames) -> Result<u64, Failure> {
        let (mut part, mut parts) = (None, 0);
        while let Some([value, game]) = games.next_game()? {
            if let Some(path) = names.next_game(value) {
                part.take().map(close).transpose()?;
                if self.rejects.is_some_and(|rejects| is_same_place(rejects, &path)) {
                    return Err(format!("{}: --rejects and a part have the same name", path.display()).into());
                }
                part = Some(self.container(Some(&path))?);
                parts += 1;
            }
            part.iter_mut().try_for_each(|part| part.add(game))?;
        }
        part.map(close).transpose()?;
        Ok(parts)
    }
}

fn close(container: Container<Output>) -> Result<(), Failure> {
    Ok(container.finish()?.finish()?)
}
