//! The files that lie beside a `.cbh` file, and make one database with it.

use std::path::{Path, PathBuf};

/// The extension of the file that stands for them all.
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
