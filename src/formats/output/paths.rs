//! Which file a path names.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::formats::input::Input;

/// The error, with the name of the file that it is about.
pub(crate) fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    let one = behind_links(one);
    let other = behind_links(other);
    one.file_name() == other.file_name() && same_file::is_same_file(folder_of(&one), folder_of(&other)).unwrap_or(false)
}

/// The file that a path leads to, which need not exist yet.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let targets =
        std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(fs::read_link(link).ok()?)));
    targets.take(MOST_LINKS).last().unwrap_or_default()
}

/// Whether standard output has been redirected to this file.
pub(super) fn is_stdout(path: &Path) -> bool {
    redirected_stdout().is_some_and(|stdout| path.is_file() && Handle::from_path(path).is_ok_and(|file| file == stdout))
}

fn redirected_stdout() -> Option<Handle> {
    Handle::stdout().ok().filter(|stdout| stdout.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// A run that appended to its own input would read its output, and never end.
pub(crate) fn refuse_input_as_stdout(inputs: &[Input]) -> io::Result<()> {
    let Some(stdout) = redirected_stdout() else { return Ok(()) };
    let is_written = |input: &&Input| match &input.path {
        Some(path) => is_stdout(path),
        None => Handle::stdin().is_ok_and(|stdin| stdin == stdout),
    };
    match inputs.iter().find(is_written) {
        Some(input) => {
            Err(named(&input.name, &io::Error::other("this input is also standard output; write to another file")))
        }
        None => Ok(()),
    }
}
