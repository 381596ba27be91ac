//! A file that is written under a temporary name, and takes its own only once it is whole.

use std::{
    fs::{self, File, Metadata},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use tempfile::NamedTempFile;

#[cfg(all(unix, feature = "cli"))]
use super::signals::Cleanup;
use super::{
    paths::{behind_links, folder_of},
    stream::is_pipe_closed,
};

/// If it is dropped, any older file of its name stays as it was.
pub(super) struct PendingFile {
    file: NamedTempFile,
    /// Behind any links, so that they stay links.
    path: PathBuf,
    /// The state of the older file, if this one is made from it.
    source: Option<Stamp>,
    cleanup: Cleanup,
}

/// What tells that a file has been written to, or swapped for another.
#[derive(PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode, and when it last changed. Unlike `modified`, that cannot be set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Stamp {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Stamp {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl PendingFile {
    /// Fails now, and not after hours of work, if an older file could not be replaced.
    pub fn new(path: &Path) -> io::Result<PendingFile> {
        let pending = PendingFile::beside(path)?;
        if let Ok(old) = pending.path.metadata() {
            pending.take_over(&old)?;
        }
        Ok(pending)
    }

    /// The next version of a file that is about to be read. It replaces the file only if that stays as it is now.
    pub fn revising(path: &Path) -> io::Result<PendingFile> {
        let old = path.metadata()?;
        let pending = PendingFile::beside(path)?;
        pending.file.as_file().set_permissions(old.permissions())?;
        Ok(PendingFile { source: Some(Stamp::of(&old)), ..pending })
    }

    fn beside(path: &Path) -> io::Result<PendingFile> {
        let path = behind_links(path);
        let create =
            || tempfile::Builder::new().prefix(".adli-").make_in(folder_of(&path), |path| File::create_new(path));
        let (file, cleanup) = Cleanup::of(create)?;
        Ok(PendingFile { file, path, source: None, cleanup })
    }

    pub fn writer(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }

    /// Gives it the older file's owner and permissions, or says why that file must stay.
    fn take_over(&self, old: &Metadata) -> io::Result<()> {
        // A rename ignores the file's own permissions, and so does opening it as the superuser. So both are checked.
        if old.permissions().readonly() || File::options().append(true).open(&self.path).is_err() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            if old.nlink() > 1 {
                return Err(io::Error::other("the file has other names (hard links), which would keep its old text"));
            }
            let new = self.file.as_file().metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                fchown(self.file.as_file(), Some(old.uid()), Some(old.gid()))
                    .map_err(|error| io::Error::other(format!("the file's owner and group cannot be kept: {error}")))?;
            }
        }
        self.file.as_file().set_permissions(old.permissions())
    }

    /// Renames the file to its final name. All of it must have been written.
    pub fn commit(self) -> io::Result<()> {
        if is_pipe_closed() {
            return Err(io::Error::other("not written, since a closed pipe cut the run short"));
        }
        if let Ok(old) = self.path.metadata() {
            self.take_over(&old)?;
            // Or a crash could leave neither the old text nor the new.
            self.file.as_file().sync_all()?;
        }
        let PendingFile { file, path, source, cleanup } = self;
        let temporary = file.into_temp_path();
        cleanup.unless_interrupted(|| {
            if source.is_some() && source != fs::metadata(&path).ok().as_ref().map(Stamp::of) {
                return Err(io::Error::other("the file was changed while adli read it; run again once it is at rest"));
            }
            Ok(temporary.persist(&path)?)
        })
    }
}

/// Signals are the business of the command, and of Unix.
#[cfg(not(all(unix, feature = "cli")))]
struct Cleanup;

#[cfg(not(all(unix, feature = "cli")))]
impl Cleanup {
    fn of(create: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<(NamedTempFile, Cleanup)> {
        Ok((create()?, Cleanup))
    }

    fn unless_interrupted<T>(self, act: impl FnOnce() -> T) -> T {
        act()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_not_replaced() {
        let append: fn(&Path) = |path| File::options().append(true).open(path).unwrap().write_all(b"!").unwrap();
        let swap: fn(&Path) = |path| {
            fs::write(path.with_extension("new"), "odd").unwrap();
            fs::rename(path.with_extension("new"), path).unwrap();
        };
        for (change, expected) in [(append, "old!"), (swap, "odd"), (|_| (), "new")] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("games.pgn");
            fs::write(&path, "old").unwrap();
            let pending = PendingFile::revising(&path).unwrap();
            pending.writer().unwrap().write_all(b"new").unwrap();
            change(&path);
            assert_eq!(pending.commit().is_ok(), expected == "new");
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
