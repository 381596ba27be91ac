//! What a file's name says of it.

use super::compression::Compression;

/// Which files a folder or an archive stands for: those of the first rank that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FilePriority {
    /// Games as their makers keep them.
    Games,
    /// Games that are read with the files beside them. A folder ranks them as [`FilePriority::Games`].
    Database,
    /// Games that are not read, or an archive that may hold some. In an archive these fail the run, since they
    /// cannot be given by name; a folder has no rank for them.
    Unreadable,
    /// The parts of a data set.
    Parts,
    /// Exports, which often lie beside the games that they were made from. Only an archive stands for these.
    Exports,
    /// Any text. Only an archive stands for these.
    Text,
}

/// Gives a file's rank by its name, if it may hold games.
pub(super) type Ranking = fn(&str) -> Option<FilePriority>;

/// The extension that tells a file's format, and the one after it that tells its compression.
pub(crate) fn extensions(name: &str) -> (Option<String>, Option<String>) {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    let mut extensions = name.split('.').skip(1).map(String::from).collect::<Vec<_>>();
    let compression = extensions.pop_if(|last| last == "zip" || Compression::of_extension(last).is_some());
    (extensions.pop(), compression)
}
