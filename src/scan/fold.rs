//! The library's way to work on games on all cores.

use std::{io, ops::ControlFlow};

use super::{driver::Product, files::Scan, selection::Games, wanted::Wanted};
use crate::game::replay::{Detail, Game};

/// What a library user's closure has made of one chunk.
struct FoldedChunk<T> {
    value: T,
    games: usize,
}

/// Its true size cannot be known, so this is a generous guess.
impl<T: Send> Product for FoldedChunk<T> {
    fn size(&self) -> usize {
        self.games << 12
    }
}

impl Scan {
    /// Folds all games, valid or not, into one value.
    ///
    /// The input is cut into runs of games. For each, some thread makes a value with `empty` and
    /// gives it the games with `add`. `merge` then adds those values to the total in the order of
    /// the input. The cuts do not depend on the number of threads, so neither does the result.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end. The message names it.
    pub fn fold<T: Send>(
        &self,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Game<'_>) + Sync,
        mut merge: impl FnMut(&mut T, T) + Send,
    ) -> io::Result<T> {
        let mut total = empty();
        self.for_each_run(&empty, add, |part| {
            merge(&mut total, part);
            ControlFlow::Continue(())
        })?;
        Ok(total)
    }

    /// As [`fold`](Self::fold), but hands each run's value to `take`, which may stop the scan. Memory
    /// stays bounded, since the threads wait when they are far ahead of it.
    ///
    /// # Errors
    /// At the first input that cannot be read to its end, once the games before the damage have been taken.
    pub fn for_each_run<T: Send>(
        &self,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Game<'_>) + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        let work = |mut games: Games<'_>| {
            let mut value = empty();
            let mut count = 0;
            games.each(Detail::Words, |game| {
                add(&mut value, game);
                count += 1;
            });
            FoldedChunk { value, games: count }
        };
        self.run_while(Wanted::Games, work, |run| take(run.value))
    }
}
