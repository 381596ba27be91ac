//! Removes temporary files and kills child processes when a signal ends the process.

use std::{
    ffi::c_int,
    fs, io,
    path::PathBuf,
    process,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ},
    flag,
    iterator::Signals,
    low_level::emulate_default_handler,
};
use tempfile::NamedTempFile;

static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static PROCESS_GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// The signal that has come, or 0. A run that writes no file and starts no program never starts listening.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let received = Arc::default();
    if MAY_LISTEN.load(Ordering::Relaxed) {
        // Without a listener the files are still whole or absent.
        listen(&received).ok();
    }
    received
});

/// A program that uses the library keeps its signals to itself.
static MAY_LISTEN: AtomicBool = AtomicBool::new(false);

/// Lets a signal end the process, once it has removed the temporary files.
pub(crate) fn clean_up_on_signals() {
    MAY_LISTEN.store(true, Ordering::Relaxed);
}

/// While it lives, a signal removes its file.
pub(super) struct Cleanup(PathBuf);

impl Cleanup {
    pub fn of(create: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<(NamedTempFile, Cleanup)> {
        LazyLock::force(&SIGNAL);
        let mut files = temporary_files();
        let file = create()?;
        files.push(file.path().into());
        let cleanup = Cleanup(file.path().into());
        Ok((file, cleanup))
    }

    /// Ctrl-C also ends the program that feeds this one, so an input may seem complete before the listener wakes.
    pub fn unless_interrupted<T>(self, act: impl FnOnce() -> T) -> T {
        match SIGNAL.load(Ordering::SeqCst) {
            0 => act(),
            signal => terminate(signal as c_int),
        }
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        temporary_files().retain(|path| *path != self.0);
    }
}

fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The groups that a signal kills.
pub(super) fn process_groups() -> MutexGuard<'static, Vec<Pid>> {
    LazyLock::force(&SIGNAL);
    PROCESS_GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen(received: &Arc<AtomicUsize>) -> io::Result<()> {
    // With a handler, a write past the limit on file size fails as any other write may.
    flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = Signals::new([0; 0])?;
    let handle = signals.handle();
    thread::Builder::new().spawn(move || signals.forever().next().map(terminate))?;
    // Where it cannot be told what is ignored, SIGHUP is left alone for the sake of `nohup`.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0) {
        handle.add_signal(signal)?;
        flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    Ok(())
}

/// A bit for each signal that the process was told to ignore, as a shell's background job is.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}

fn terminate(signal: c_int) -> ! {
    // The locks are held to the end, so that no new file or process appears.
    let groups = process_groups();
    for &leader in groups.iter() {
        _ = kill_process_group(leader, Signal::KILL);
    }
    let files = temporary_files();
    for path in files.iter() {
        _ = fs::remove_file(path);
    }
    emulate_default_handler(signal).ok();
    process::exit(128 + signal)
}
