//! One file to be read.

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

use super::{bytes::Bytes, names::main_file, streams::Streams};
use crate::formats::jobs::Jobs;

/// A file to be read, or standard input.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// What reports call it.
    pub name: Arc<str>,
    /// None for standard input.
    pub path: Option<PathBuf>,
}

impl Input {
    pub fn file(path: PathBuf) -> Input {
        Input { name: path.to_string_lossy().into(), path: Some(path) }
    }

    /// Whether it is the file at a path, under whatever name, or is read with that file.
    pub fn is_at(&self, path: &Path) -> bool {
        let own = match &self.path {
            Some(own) if own.is_file() => same_file::Handle::from_path(own),
            Some(_) => return false,
            None => same_file::Handle::stdin(),
        };
        let Ok(own) = own else { return false };
        let is_own = |path: &Path| same_file::Handle::from_path(path).is_ok_and(|other| other == own);
        is_own(path) || path.canonicalize().ok().and_then(|path| main_file(&path)).is_some_and(|main| is_own(&main))
    }

    /// Its length in bytes, if it is a plain file.
    pub fn size(&self) -> Option<u64> {
        self.path.as_ref()?.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    /// Its streams. `progress` counts the bytes read, before they are decompressed.
    pub fn open(&self, progress: Arc<AtomicU64>, jobs: Jobs) -> io::Result<Streams<'static>> {
        let (bytes, seekable): (Bytes<'static>, _) = match &self.path {
            Some(path) => (Box::new(File::open(path)?), Some(path.clone())),
            None => (Box::new(io::stdin()), None),
        };
        Ok(Streams::new(self.name.clone(), Box::new(Counted { bytes, progress }), seekable, jobs))
    }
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
