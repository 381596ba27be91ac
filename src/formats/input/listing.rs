//! The inputs that paths stand for.

use std::{
    collections::HashSet,
    hash::Hash,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{
    file::Input,
    names::{FilePriority, Ranking, extensions, main_file},
};

#[derive(Default)]
pub(crate) struct Listing {
    pub inputs: Vec<Input>,
    /// The other files in folders, apart from hidden ones.
    pub left_out: Vec<PathBuf>,
}

impl Listing {
    /// No path, or `-`, is standard input, which can be read only once. A folder is its game files.
    pub fn of(paths: &[PathBuf], rank: Ranking) -> Listing {
        let stdin = || Input { name: "-".into(), path: None };
        let mut listing = Listing::default();
        if paths.is_empty() {
            listing.inputs.push(stdin());
        }
        for path in paths {
            if path.as_os_str() == "-" {
                let is_listed = listing.inputs.iter().any(|input| input.path.is_none());
                if !is_listed {
                    listing.inputs.push(stdin());
                }
            } else if path.is_dir() {
                listing.add_folder(path, rank);
            } else {
                listing.inputs.push(Input::file(path.clone()));
            }
        }
        listing
    }

    /// Adds the game files under a folder. A folder that cannot be listed is added too, so that opening it says why.
    fn add_folder(&mut self, folder: &Path, rank: Ranking) {
        let rank = |path: &Path| match path.to_string_lossy() {
            // Opening a pipe could wait for ever.
            _ if path.metadata().is_ok_and(|metadata| !metadata.is_file()) => None,
            name if extensions(&name).1.as_deref() == Some("zip") => Some(FilePriority::Games),
            name if rank(&name) == Some(FilePriority::Database) => Some(FilePriority::Games),
            name => rank(&name).filter(|&rank| matches!(rank, FilePriority::Games | FilePriority::Parts)),
        };
        let files: Vec<_> = files(folder).map(|path| (rank(&path), path)).collect();
        let best = files.iter().filter_map(|(rank, _)| *rank).min();
        let is_wanted = |rank: Option<FilePriority>| rank.is_some() && rank == best;
        // A file is read under its own name rather than a link's.
        let own = files.iter().filter(|(rank, path)| is_wanted(*rank) && !path.is_symlink());
        let own: HashSet<_> = own.filter_map(|(_, path)| identity(path)).collect();
        let mut taken = HashSet::new();
        for (rank, path) in &files {
            let mut is_new =
                || identity(path).is_none_or(|id| !(path.is_symlink() && own.contains(&id)) && taken.insert(id));
            if path.is_dir() || (is_wanted(*rank) && is_new()) {
                self.inputs.push(Input::file(path.clone()));
            } else if !path.ends_with("_SUCCESS") && main_file(path).is_none() {
                self.left_out.push(path.clone());
            }
        }
    }
}

/// The files under a folder in order of name, and any folders that cannot be listed.
fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    // Spark keeps its unfinished parts under `_temporary`, and Delta Lake its own tables under `_delta_log`.
    let is_hidden = |name: &[u8]| name.starts_with(b".") || matches!(name, b"_temporary" | b"_delta_log");
    // Such as `latest`, which would have one folder read twice.
    let leads_within = |entry: &DirEntry| {
        let is_within = || Some(entry.path().canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
        entry.path_is_symlink() && entry.file_type().is_dir() && is_within() == Some(true)
    };
    let is_walked = move |entry: &DirEntry| {
        entry.depth() == 0 || !(is_hidden(entry.file_name().as_encoded_bytes()) || leads_within(entry))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_walked).filter_map(|entry| match entry {
        Ok(entry) => Some(entry.into_path()).filter(|path| !path.is_dir()),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => error.path().map(PathBuf::from),
    })
}

/// What all the names of one file share.
#[cfg(unix)]
fn identity(path: &Path) -> Option<impl Hash + Eq + use<>> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<impl Hash + Eq + use<>> {
    path.canonicalize().ok()
}
