//! Files, folders, archives and decompression: streams of text. Knows no game.

mod archive;
mod stream;
mod utf16;

use std::{
    fs::File,
    io,
    io::Read,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub(crate) use stream::{Compression, Packing, Storage, Stream, Streams};

/// A stream of bytes that any thread can take over.
pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// A file to be read, or standard input.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// What reports call it.
    pub name: Arc<str>,
    /// None for standard input.
    pub path: Option<PathBuf>,
}

/// The inputs that paths stand for.
#[derive(Default)]
pub(crate) struct Listing {
    pub inputs: Vec<Input>,
    /// The other files in folders, apart from hidden ones.
    pub left_out: Vec<PathBuf>,
}

impl Listing {
    /// No path, or `-`, is standard input, which can be read only once. A folder is its game files.
    pub fn of(paths: &[PathBuf]) -> Listing {
        let stdin = || Input { name: "-".into(), path: None };
        let mut listing = Listing::default();
        listing.inputs.extend(paths.is_empty().then(stdin));
        for path in paths {
            if path.as_os_str() == "-" {
                let is_listed = listing.inputs.iter().any(|input| input.path.is_none());
                listing.inputs.extend((!is_listed).then(stdin));
            } else if path.is_dir() {
                listing.add_folder(path);
            } else {
                listing.inputs.push(Input::file(path.clone()));
            }
        }
        listing
    }

    /// In order of name. What cannot be listed comes too, so that opening it says why.
    fn add_folder(&mut self, folder: &Path) {
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        // Such as `latest`, which would have one folder read twice.
        let leads_within = |entry: &walkdir::DirEntry| {
            let is_within = || Some(entry.path().canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
            entry.depth() > 0 && entry.path_is_symlink() && entry.file_type().is_dir() && is_within() == Some(true)
        };
        let entries = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| is_shown(entry) && !leads_within(entry)) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) if is_game_file(&entry.file_name().to_string_lossy()) => {
                    self.inputs.push(Input::file(entry.into_path()))
                }
                Ok(entry) => self.left_out.push(entry.into_path()),
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path() {
                    Some(path) if path.is_dir() || is_game_file(&path.to_string_lossy()) => {
                        self.inputs.push(Input::file(path.into()))
                    }
                    // A link to nothing.
                    path => self.left_out.extend(path.map(PathBuf::from)),
                },
            }
        }
    }
}

impl Input {
    pub fn file(path: PathBuf) -> Input {
        Input { name: path.to_string_lossy().into(), path: Some(path) }
    }

    /// Whether it is the file at a path, under whatever name.
    pub fn is_at(&self, path: &Path) -> bool {
        let own = match &self.path {
            Some(own) if own.is_file() => same_file::Handle::from_path(own),
            Some(_) => return false,
            None => same_file::Handle::stdin(),
        };
        own.is_ok_and(|own| same_file::Handle::from_path(path).is_ok_and(|other| other == own))
    }

    /// Its length in bytes, if it is a plain file.
    pub fn size(&self) -> Option<u64> {
        self.path.as_ref()?.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    /// Its streams. `progress` counts the bytes read, before they are decompressed.
    pub fn open(&self, progress: Arc<AtomicU64>) -> io::Result<Streams<'static>> {
        let (bytes, seekable): (Bytes<'static>, _) = match &self.path {
            Some(path) => (Box::new(File::open(path)?), Some(path.clone())),
            None => (Box::new(io::stdin()), None),
        };
        Ok(Streams::new(self.name.clone(), Box::new(Counted { bytes, progress }), seekable))
    }
}

/// The extension that tells a file's format, and the one after it that tells its compression.
pub(crate) fn extensions(name: &str) -> (Option<String>, Option<String>) {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    let mut extensions = name.split('.').skip(1).map(String::from).collect::<Vec<_>>();
    let compression = extensions.pop_if(|last| last == "zip" || Compression::of_extension(last).is_some());
    (extensions.pop(), compression)
}

/// Exports are left out: a folder often holds them beside the games that they were made from.
fn is_game_file(name: &str) -> bool {
    let (format, compression) = extensions(name);
    format.is_some_and(|format| format == "pgn") || compression.is_some_and(|compression| compression == "zip")
}

struct Counted {
    bytes: Bytes<'static>,
    progress: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.progress.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
