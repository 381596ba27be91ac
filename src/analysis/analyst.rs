//! Shares the positions of games among several engines.

use std::{
    io, iter, mem,
    sync::{OnceLock, atomic::AtomicBool},
};

use super::{
    advice::advise,
    engine::{Engine, EngineError, Offers},
    request::{Finding, Request},
    settings::EngineSettings,
};
use crate::{
    game::{annotation::Advice, replay::OwnedGame},
    pool,
    words::{count, option},
};

/// How many positions an engine takes at a time. It starts each run afresh, so no score depends on which engine has
/// it. It takes them from the last back, and so knows at each what came of it.
const RUN: usize = 16;

pub(crate) struct Analyst {
    /// Each is started when it is first needed.
    engines: Vec<Option<Engine>>,
    shared: Shared,
}

struct Shared {
    settings: EngineSettings,
    offers: Offers,
    /// Once it is set, no more is searched.
    failure: OnceLock<String>,
    is_cancelled: AtomicBool,
}

/// What has come of a game.
pub(crate) struct Analysis<'g> {
    pub game: &'g OwnedGame,
    /// For each move of the main line. Empty if the game is to stay as it was.
    pub advice: Vec<Advice>,
    /// Why some or all of its scores are missing.
    pub fault: Option<String>,
}

/// A run of a game's positions. Every game has one, if only an empty one.
struct Task<'a> {
    game: &'a OwnedGame,
    request: Result<&'a Request, &'a String>,
    plies: &'a [u32],
    is_last: bool,
}

impl Analyst {
    /// Starts one engine now, so that a wrong name or option fails before any game is read.
    pub fn start(settings: EngineSettings, engines: usize) -> io::Result<Analyst> {
        let is_cancelled = AtomicBool::new(false);
        let first = Engine::start(&settings, &is_cancelled).map_err(|error| {
            let is_missing = matches!(&error, EngineError::Unstarted(cause) if cause.kind() == io::ErrorKind::NotFound);
            let hint = if is_missing {
                format!("; install it, or give its path with {} (Debian puts engines in /usr/games)", option("engine"))
            } else {
                String::new()
            };
            io::Error::other(format!("the engine `{}` {error}{hint}", settings.program.display()))
        })?;
        let shared = Shared { settings, offers: first.offers.clone(), failure: OnceLock::new(), is_cancelled };
        Ok(Analyst {
            engines: iter::once(Some(first)).chain(iter::repeat_with(|| None)).take(engines).collect(),
            shared,
        })
    }

    /// Why the engines could not go on.
    pub fn failure(&self) -> Option<&str> {
        self.shared.failure.get().map(String::as_str)
    }

    /// Gives the sink all the games in order, even after a failure. It also gets how many positions have been searched,
    /// and of how many; and so is called now and then with no game.
    pub fn analyse<E: From<io::Error>>(
        &mut self,
        games: &[OwnedGame],
        mut sink: impl FnMut(Vec<Analysis<'_>>, [u64; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let shared = &self.shared;
        let requests: Vec<_> = games.iter().map(|game| Request::new(&game.game(), &shared.offers)).collect();
        let tasks: Vec<_> =
            iter::zip(games, &requests).flat_map(|(game, request)| Task::all(game, request.as_ref())).collect();
        let positions = tasks.iter().map(|task| task.plies.len() as u64).sum();
        let mut searched = 0;
        let mut runs = Vec::new();
        let work = |engine: &mut Option<Engine>, task| (task, shared.run(engine, task));
        pool::in_order(&tasks, &mut self.engines, work, &shared.is_cancelled, |ready| {
            let mut finished = Vec::new();
            for (task, findings) in ready {
                searched += task.plies.len() as u64;
                runs.push(findings);
                if task.is_last {
                    finished.push(Analysis::new(task.game, mem::take(&mut runs)));
                }
            }
            sink(finished, [searched, positions])
        })
    }
}

impl<'a> Task<'a> {
    fn all(game: &'a OwnedGame, request: Result<&'a Request, &'a String>) -> impl Iterator<Item = Task<'a>> {
        let plies = request.map_or(&[][..], |request| &request.plies);
        let runs = plies.len().div_ceil(RUN).max(1);
        let chunks = plies.chunks(RUN).chain([&[][..]]);
        (1..=runs).zip(chunks).map(move |(run, plies)| Task { game, request, plies, is_last: run == runs })
    }
}

impl Shared {
    /// An engine that fails is started again once. The error says why the game stays as it was.
    fn run(&self, engine: &mut Option<Engine>, task: &Task<'_>) -> Result<Vec<Finding>, String> {
        let request = task.request?;
        if task.plies.is_empty() {
            return Ok(Vec::new());
        }
        let mut has_failed = false;
        while self.failure.get().is_none() {
            match self.search(engine, task, request) {
                Ok(findings) => return findings,
                Err(error) if has_failed || matches!(error, EngineError::Cancelled) => {
                    let game = task.game.game();
                    let program = self.settings.program.display();
                    let failure = format!("{}:{}: the engine `{program}` {error}, twice", game.file(), game.line());
                    self.failure.get_or_init(|| failure);
                }
                Err(_) => has_failed = true,
            }
        }
        Err("the engine has failed".into())
    }

    /// The engine is put back only if it has answered.
    fn search(
        &self,
        slot: &mut Option<Engine>,
        task: &Task<'_>,
        request: &Request,
    ) -> Result<Result<Vec<Finding>, String>, EngineError> {
        let mut engine = slot.take().map_or_else(|| Engine::start(&self.settings, &self.is_cancelled), Ok)?;
        engine.start_afresh(&request.rules, &self.is_cancelled)?;
        let mut findings = Vec::new();
        for question in request.questions(&task.game.game(), task.plies).into_iter().rev() {
            let answer = engine.search(&question.position, self.settings.limit, &self.is_cancelled)?;
            findings.push(request.finding(question, &answer));
        }
        *slot = Some(engine);
        Ok(findings.into_iter().rev().collect())
    }
}

impl Analysis<'_> {
    fn new(game: &OwnedGame, runs: Vec<Result<Vec<Finding>, String>>) -> Analysis<'_> {
        let findings: Vec<_> = match runs.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(runs) => runs.into_iter().flatten().collect(),
            Err(why) => return Analysis { game, advice: Vec::new(), fault: Some(why) },
        };
        let unscored = findings.iter().filter(|finding| finding.score.is_none()).count() as u64;
        let fault = (unscored > 0).then(|| format!("the engine gave no score for {}", count(unscored, "position")));
        Analysis { game, advice: advise(&game.game(), findings), fault }
    }
}
