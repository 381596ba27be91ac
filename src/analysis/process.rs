//! An engine's process. Threads of its own do the writing and reading, so that no engine can block a run.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    mem,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use super::uci::{self, Info, Reply};
use crate::{formats::output::ProcessGroup, game::annotation::Eval, pool::TICK};

/// A longer line is read in pieces.
const LONGEST_LINE: u64 = 1 << 16;
/// How many replies may wait to be taken.
const WAITING_REPLIES: usize = 1024;
/// How long an engine has to quit before it is killed.
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct Process {
    child: Child,
    /// None once it has been ended.
    group: Option<ProcessGroup>,
    commands: Sender<String>,
    /// All but `info`, of which there is too much to wake another thread for each.
    replies: Receiver<Reply>,
    search: Arc<Mutex<SearchState>>,
}

/// What the engine has said of its search so far.
#[derive(Default)]
pub(super) struct SearchState {
    pub depth: u64,
    pub nodes: u64,
    /// When either last grew.
    pub advanced_at: Option<Instant>,
    pub score: Option<Eval>,
    pub line: Vec<String>,
}

impl Process {
    pub fn start(program: &Path) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, group) = ProcessGroup::spawn(&mut command)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (commands, to_write) = mpsc::channel::<String>();
        let (sender, replies) = mpsc::sync_channel(WAITING_REPLIES);
        let search = Arc::<Mutex<SearchState>>::default();
        let process = Process { child, group: Some(group), commands, replies, search: search.clone() };
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|text| input.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || listen(output, &sender, &search))?;
        Ok(process)
    }

    /// If the engine has gone, [`Self::reply`] says so.
    pub fn send(&self, command: &str) {
        _ = self.commands.send(format!("{command}\n"));
    }

    /// Waits only a moment.
    pub fn reply(&self) -> Result<Reply, RecvTimeoutError> {
        self.replies.recv_timeout(TICK)
    }

    pub fn search(&self) -> MutexGuard<'_, SearchState> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_search(&self) -> SearchState {
        mem::take(&mut self.search())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        _ = self.replies.recv_timeout(GRACE);
        drop(self.group.take());
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Reads until the engine closes its output, or no one is left to hear.
fn listen(output: ChildStdout, replies: &SyncSender<Reply>, search: &Mutex<SearchState>) -> io::Result<()> {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        match uci::reply(&String::from_utf8_lossy(&line)) {
            Some(Reply::Info(info)) => search.lock().unwrap_or_else(PoisonError::into_inner).add(info),
            Some(reply) => replies.send(reply).map_err(|_| io::ErrorKind::BrokenPipe)?,
            None => {}
        }
        line.clear();
    }
    Ok(())
}

impl SearchState {
    fn add(&mut self, info: Info) {
        if info.depth > self.depth || info.nodes > self.nodes {
            self.advanced_at = Some(Instant::now());
        }
        self.depth = self.depth.max(info.depth);
        self.nodes = self.nodes.max(info.nodes);
        if info.is_runner_up {
            return;
        }
        self.score = info.score.or(self.score);
        // A search that is cut short may give only the first moves of the line that it had.
        if !self.line.starts_with(&info.line) {
            self.line = info.line;
        }
    }
}
