//! What a file's name says of it: its format, its compression, and the database that it is a part of.

use std::path::{Path, PathBuf};

use super::compression::Compression;

/// Which files a folder or an archive stands for: those of the first priority that it has.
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

/// Gives a file's priority by its name, if it may hold games.
pub(super) type Ranking = fn(&str) -> Option<FilePriority>;

/// The extension that tells a file's format, and the one after it that tells its compression.
pub(crate) fn extensions(name: &str) -> (Option<String>, Option<String>) {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    let mut extensions = name.split('.').skip(1).map(String::from).collect::<Vec<_>>();
    let compression = extensions.pop_if(|last| last == "zip" || Compression::of_extension(last).is_some());
    (extensions.pop(), compression)
}

/// The extension of the file that stands for a ChessBase database. Its companions lie beside it.
const MAIN: &str = "cbh";

/// The file beside `path` that has this extension, in whichever case it is written.
pub(crate) fn companion(path: &Path, extension: &str) -> PathBuf {
    let usual = path.with_extension(extension);
    let is_same =
        |other: &PathBuf| other.file_name().zip(usual.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    let search = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        folder.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path())).find(is_same)
    };
    if usual.exists() { usual } else { search().unwrap_or(usual) }
}

/// The main file of the database that a file is a companion in, if it is one.
pub(super) fn main_file(path: &Path) -> Option<PathBuf> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let is_companion = match &*extension {
        MAIN | "cbv" | "cbz" | "cbf" => false,
        "ini" | "flags" | "ico" | "cko" | "cpo" | "cit" | "cit2" | "cib" | "cib2" => true,
        other => other.starts_with("cb"),
    };
    is_companion.then(|| companion(path, MAIN)).filter(|main| main.is_file())
}
