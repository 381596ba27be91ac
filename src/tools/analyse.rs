//! Has an engine score games.

use std::{io, mem, ops::ControlFlow, path::PathBuf, sync::atomic::Ordering, time::Duration};

use super::halt::Halt;
use crate::{
    analysis::{Analysis, Analyst, EngineSettings, SearchLimit},
    collection::Annotator,
    game::replay::{Detail, OwnedGame},
    scan::{Error, Games, Product, Scan},
    words::{list, option},
};

/// How many bytes of games are read before they are analysed.
const BYTES_AT_ONCE: usize = 64 << 20;

/// Which engine [`Scan::analyse`] runs, and how long it thinks about each position. Give at most one limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyseOptions {
    /// A program that speaks UCI. By default `stockfish`, on the path.
    pub engine: PathBuf,
    /// By default 200,000. With this limit the scores are the same in every run.
    pub nodes: Option<u64>,
    /// In plies.
    pub depth: Option<u32>,
    /// To the millisecond.
    pub movetime: Option<Duration>,
    /// The engine's own options, each as in `Hash=256`.
    pub engine_options: Vec<String>,
}

impl Default for AnalyseOptions {
    fn default() -> AnalyseOptions {
        AnalyseOptions {
            engine: "stockfish".into(),
            nodes: None,
            depth: None,
            movetime: None,
            engine_options: Vec::new(),
        }
    }
}

impl AnalyseOptions {
    fn settings(&self) -> Result<EngineSettings, Error> {
        const USUAL_NODES: u64 = 200_000;
        let names = || list(["nodes", "depth", "movetime"].map(option), "or");
        let limit = match (self.nodes, self.depth, self.movetime) {
            (None, None, None) => SearchLimit::Nodes(USUAL_NODES),
            (Some(nodes @ 1..), None, None) => SearchLimit::Nodes(nodes),
            (None, Some(plies @ 1..), None) => SearchLimit::Depth(plies),
            (None, None, Some(time)) if time.as_millis() > 0 => SearchLimit::Time(time),
            _ => return Err(Error::Request(format!("give only one of {}, and make it at least 1", names()))),
        };
        let options: Result<_, _> = self.engine_options.iter().map(|text| text.parse()).collect();
        let options = options.map_err(Error::in_option::<String>("engine_options"))?;
        Ok(EngineSettings { program: self.engine.clone(), options, limit })
    }
}

impl Product for Vec<OwnedGame> {
    fn size(&self) -> usize {
        self.iter().map(OwnedGame::size).sum()
    }
}

/// Engines, and the games that wait for them.
pub(crate) struct AnalysisRun {
    analyst: Analyst,
    annotator: Annotator,
    waiting: Vec<OwnedGame>,
    waiting_bytes: usize,
}

/// How far the games in hand have come.
pub(crate) struct AnalysisStep {
    /// Those that are newly done, each with why it lacks scores, if it does.
    pub games: Vec<(OwnedGame, Option<String>)>,
    /// Whether any of them has gained a score.
    pub has_scores: bool,
    pub searched: u64,
    pub positions: u64,
}

impl AnalysisRun {
    pub fn start(scan: &Scan, options: &AnalyseOptions) -> Result<AnalysisRun, Error> {
        Ok(AnalysisRun {
            analyst: Analyst::start(options.settings()?, scan.thread_count())?,
            annotator: Annotator::new(scan.selection().theory.clone()),
            waiting: Vec::new(),
            waiting_bytes: 0,
        })
    }

    /// Adds games to those that wait, and says whether they are as many as may.
    pub fn add(&mut self, games: Vec<OwnedGame>) -> bool {
        self.waiting_bytes += games.size();
        self.waiting.extend(games);
        self.waiting_bytes >= BYTES_AT_ONCE
    }

    /// Analyses the games that wait. After a [`failure`](Self::failure), the sink gets the rest as they were.
    pub fn analyse<E: From<io::Error>>(
        &mut self,
        mut sink: impl FnMut(AnalysisStep) -> Result<(), E>,
    ) -> Result<(), E> {
        let AnalysisRun { analyst, annotator, waiting, waiting_bytes } = self;
        *waiting_bytes = 0;
        let mut annotate = |Analysis { game, advice, fault }: Analysis<'_>| match annotator.annotated(game, &advice) {
            Ok(annotated) => (annotated, fault),
            Err(_) => (game.clone(), Some("with its scores the game would be too long".into())),
        };
        analyst.analyse(&mem::take(waiting), |finished, [searched, positions]| {
            let has_scores = finished.iter().any(|analysis| !analysis.advice.is_empty());
            let games = finished.into_iter().map(&mut annotate).collect();
            sink(AnalysisStep { games, has_scores, searched, positions })
        })
    }

    /// Why the engines could not go on.
    pub fn failure(&self) -> Option<&str> {
        self.analyst.failure()
    }
}

impl Scan {
    /// Has engines score each main-line move that has no score, one engine for each thread. A bad move gets its glyph and
    /// a better line. `take` gets all games in the order of the input, until it has had enough. One that cannot be
    /// analysed comes as it was, with a [warning](Self::on_warning).
    ///
    /// ```no_run
    /// let mut games = Vec::new();
    /// adli::Scan::new(["games.pgn"]).analyse(&adli::AnalyseOptions::default(), |game| {
    ///     games.push(game);
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// # Ok::<(), adli::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option is wrong or the engine cannot be started. Also, once all the games that could be read have been
    /// taken, if an engine failed twice or an input could not be read to its end.
    pub fn analyse(
        &self,
        options: &AnalyseOptions,
        mut take: impl FnMut(OwnedGame) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let mut run = AnalysisRun::start(self, options)?;
        let read = |mut games: Games<'_>| {
            let mut read = Vec::new();
            games.each(Detail::Words, |game| read.push(OwnedGame::from(game)));
            read
        };
        let is_stopped = self.stop_flag();
        let mut hand_out = |step: AnalysisStep| {
            for (game, fault) in step.games {
                if let Some(why) = fault {
                    self.warn(format!("{}:{}: {why}", game.game().file(), game.game().line()));
                }
                if take(game).is_break() {
                    return Err(Halt::Enough);
                }
            }
            if is_stopped.load(Ordering::Relaxed) { Err(Halt::Enough) } else { Ok(()) }
        };
        let scanned = self.run(|| read, |games| if run.add(games) { run.analyse(&mut hand_out) } else { Ok(()) });
        Halt::settle(run.analyse(&mut hand_out).and(scanned.map(drop)).and_then(|()| match run.failure() {
            Some(failure) => Err(io::Error::other(failure).into()),
            None => Ok(()),
        }))
    }
}
