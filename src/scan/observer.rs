//! Who watches a scan.

use std::{io, sync::atomic::AtomicU64};

use super::{notices::Notice, selection::Games};
use crate::{formats::input::Input, query::NameTest};

/// Hears what a scan meets apart from games, and may show how far it has come.
pub(crate) trait Observer: Send + Sync {
    /// An error ends the scan, once the games that came with the notice have been delivered.
    fn hear(&self, notice: Notice) -> io::Result<()>;

    /// A pass over these inputs begins.
    fn start(&self, _inputs: &[Input]) {}

    /// Sees each chunk before its worker does, on any thread.
    fn inspect(&self, _games: &Games<'_>) {}

    /// Tells the names whose games it wants to inspect, though they are not the chosen player's.
    fn names_of_interest(&self) -> Option<NameTest> {
        None
    }

    /// Must call `deliver`, which hands the sink a product of so many bytes. `bytes_read` counts the input so far.
    fn around_delivery(&self, _size: usize, _bytes_read: &AtomicU64, deliver: &mut dyn FnMut()) {
        deliver();
    }

    /// Whether no more games are wanted.
    fn has_had_enough(&self) -> bool {
        false
    }

    /// The pass is over.
    fn finish(&self) {}
}

/// The library's observer: it passes warnings on, and fails at the first loss.
pub(super) struct Strict<F>(pub F);

impl<F: Fn(&str) + Send + Sync> Observer for Strict<F> {
    fn hear(&self, notice: Notice) -> io::Result<()> {
        match notice {
            Notice::Note(message) | Notice::Warning(message) => {
                (self.0)(&message);
                Ok(())
            }
            Notice::Fault(message) => Err(io::Error::new(io::ErrorKind::InvalidData, message)),
            Notice::Loss(error) => Err(error),
        }
    }
}
