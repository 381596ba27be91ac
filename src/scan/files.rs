//! A scan of files on all cores.

use std::{
    io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64},
    },
};

use super::{
    notices::Notice,
    observer::{Observer, Strict},
    selection::{Sample, Selection},
    tags::TagEdits,
};
use crate::{
    formats::{
        input::{Input, Listing},
        jobs::Jobs,
        read,
    },
    game::{diagnostic::Code, replay::RulesetResolver},
    query::Filter,
    rules::ruleset::{Ruleset, Rulesets},
    words::count,
};

/// Reads and replays the games of files and folders, on all cores.
///
/// ```
/// let mates = adli::Scan::new(["fixtures/historic.pgn"])
///     .filter(r#"ending == "checkmate""#.parse()?)
///     .fold(Vec::new, |plies, game| plies.push(game.plies()), Vec::extend)?;
/// assert_eq!(mates[..2], [11, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Scan {
    pub(super) inputs: Vec<Input>,
    /// The files in folders that are not read.
    pub(super) left_out: Vec<PathBuf>,
    /// What its options have had read, beside games and rulesets.
    pub(super) other_files: Vec<PathBuf>,
    pub(super) options: read::DecodeOptions,
    /// None for one on each core.
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) selection: Selection,
    pub(super) bytes_read: Arc<AtomicU64>,
    /// What its threads do between chunks.
    pub(super) jobs: Jobs,
    pub(super) observer: Box<dyn Observer>,
    /// The codes that the observer does not hear of.
    pub(super) muted: Vec<Code>,
    pub(super) is_stopped: Arc<AtomicBool>,
}

impl Scan {
    /// A scan of files and folders. `-`, or no path at all, is standard input.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Scan {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let Listing { inputs, left_out } = Listing::of(&paths, read::rank);
        Scan {
            inputs,
            left_out,
            other_files: Vec::new(),
            options: read::DecodeOptions::default(),
            threads: None,
            selection: Selection::default(),
            bytes_read: Arc::default(),
            jobs: Jobs::default(),
            observer: Box::new(Strict(|_: &str| {})),
            muted: Vec::new(),
            is_stopped: Arc::default(),
        }
    }

    /// Takes only the games that pass. One that its tags rule out is not replayed.
    pub fn filter(mut self, filter: Filter) -> Scan {
        self.selection.filter = Some(filter);
        self
    }

    /// Takes about this share of the games, chosen by a hash of their text and the seed.
    pub fn sample(mut self, fraction: f64, seed: u64) -> Scan {
        self.selection.sample = Some(Sample { fraction, seed });
        self
    }

    /// Stops once so many games have been taken. Such a scan runs on one thread.
    pub fn limit(mut self, games: u64) -> Scan {
        self.selection.limit = Some(games);
        self
    }

    /// Uses so many threads. 0 means one for each core, as by default.
    pub fn threads(self, threads: usize) -> Scan {
        Scan { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Lets Variant tags name these rulesets.
    pub fn rulesets(mut self, rulesets: Rulesets) -> Scan {
        self.selection.change_rules(|resolver| resolver.rulesets = rulesets);
        self
    }

    /// Replays every game under these rules, whatever it declares.
    pub fn rules(mut self, rules: Arc<Ruleset>) -> Scan {
        self.selection.change_rules(|resolver| resolver.rules = Some(rules));
        self
    }

    /// Replays games that declare no rules under these, in place of chess.
    pub fn default_rules(mut self, rules: Arc<Ruleset>) -> Scan {
        self.selection.change_rules(|resolver| resolver.default_rules = Some(rules));
        self
    }

    /// Hands `warn` what the command would warn of: text outside any game, a guessed encoding, files that are
    /// left unread, rows that are missing. The wording may change between releases, and may quote the input.
    ///
    /// ```
    /// let (sender, warnings) = std::sync::mpsc::channel();
    /// adli::Scan::new(["fixtures/quirks/title_text.pgn"])
    ///     .on_warning(move |warning| sender.send(warning.to_owned()).unwrap())
    ///     .fold(|| (), |_, _| {}, |_, _| {})?;
    /// assert!(warnings.recv()?.ends_with("[text-outside-game]"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_warning(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Scan {
        self.observed_by(Strict(warn))
    }

    /// Ends early, as if the input ended, soon after any thread sets this flag.
    ///
    /// ```
    /// let scan = adli::Scan::new(["fixtures/historic.pgn"]).until(std::sync::Arc::new(true.into()));
    /// assert_eq!(scan.fold(|| 0, |games, _| *games += 1, |total, games| *total += games)?, 0);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn until(self, is_stopped: Arc<AtomicBool>) -> Scan {
        Scan { is_stopped, ..self }
    }
}

/// What the jobs need to know of a scan, and may add to it.
impl Scan {
    pub(crate) fn observed_by(self, observer: impl Observer + 'static) -> Scan {
        Scan { observer: Box::new(observer), ..self }
    }

    /// Keeps a code from the observer, for a job that reports it itself or loses nothing by it.
    pub(crate) fn mute(&mut self, code: Code) {
        self.muted.push(code);
    }

    /// Edits the tags of each game that is taken. `table` is the file that some edits came from.
    pub(crate) fn edit_tags(&mut self, edits: TagEdits, table: Option<PathBuf>) {
        self.selection.tag_edits = Some(edits);
        self.other_files.extend(table);
    }

    pub(crate) fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The files in folders that are not read.
    pub(crate) fn files_left_out(&self) -> impl Iterator<Item = &str> {
        self.left_out.iter().filter_map(|path| path.to_str())
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn resolver(&self) -> &Arc<RulesetResolver> {
        &self.selection.resolver
    }

    pub(crate) fn known_rulesets(&self) -> &Rulesets {
        &self.selection.resolver.rulesets
    }

    /// For a writer whose slow work the scan's threads are to share.
    pub(crate) fn jobs(&self) -> Jobs {
        self.jobs.clone()
    }

    /// What no output may replace: the inputs, the files that options name, and any others that the job reads.
    pub(crate) fn files_read(&self, others: impl IntoIterator<Item = PathBuf>) -> Vec<Input> {
        let files = self.known_rulesets().files().iter().chain(&self.other_files).cloned().chain(others);
        self.inputs.iter().cloned().chain(files.map(Input::file)).collect()
    }

    /// Says what a table or tensors lack: the rest of some games, and the whole of some records.
    pub(crate) fn warn_of_missing_rows(&self, invalid_games: u64, unreadable_records: u64) {
        if invalid_games > 0 {
            let games = count(invalid_games, "invalid game");
            self.warn(format!("{games} gave only the moves that could be played; `adli check` says why"));
        }
        if unreadable_records > 0 {
            let records = count(unreadable_records, "unreadable record");
            self.warn(format!("{records} gave no row; `adli check` says why"));
        }
    }

    /// The flag of [`until`](Self::until).
    pub(crate) fn stop_flag(&self) -> Arc<AtomicBool> {
        self.is_stopped.clone()
    }

    /// Fails if the observer takes the notice for the end of the job.
    pub(crate) fn tell(&self, notice: Notice) -> io::Result<()> {
        self.observer.hear(notice)
    }

    pub(crate) fn warn(&self, message: impl Into<String>) {
        // No observer fails at a warning.
        _ = self.observer.hear(Notice::Warning(message.into()));
    }
}
