//! The conversation with one engine.

use std::{
    io,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::RecvTimeoutError,
    },
    time::{Duration, Instant},
};

use super::{
    process::{Process, SearchState},
    settings::{EngineSettings, FREE_CASTLING, SearchLimit, VARIANT},
    uci::{Offer, Reply},
};
use crate::{
    game::annotation::Eval,
    rules::ruleset::Rulesets,
    words::{excerpt, option, suggestion},
};

/// How long an engine may take to get ready. Some load a large network first.
const STARTUP: Duration = Duration::from_secs(60);
/// How long any search may show no progress. One that has run long may be silent for longer.
const SILENCE: Duration = Duration::from_secs(20);

/// Set wherever an engine has them, before the user's options. With them a score is the same from either side, and
/// from one run to the next.
const USUAL_OPTIONS: [(&str, &str); 4] =
    [("Threads", "1"), ("UCI_AnalyseMode", "true"), ("Analysis Contempt", "Off"), ("OwnBook", "false")];

pub(super) struct Engine {
    process: Process,
    pub offers: Offers,
    /// The rules that it was last told.
    rules: Option<EngineRules>,
}

/// The options that an engine has.
#[derive(Clone, Default)]
pub(super) struct Offers(Vec<Offer>);

/// A ruleset, as an engine is told it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct EngineRules {
    pub variant: String,
    pub has_free_castling: bool,
}

/// What a search comes to.
pub(super) struct Answer {
    /// For the side to move.
    pub score: Option<Eval>,
    /// From the best move on. Empty if the engine sees none.
    pub line: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum EngineError {
    #[error("cannot be started: {0}")]
    Unstarted(#[from] io::Error),
    #[error("ended without an answer")]
    Died,
    #[error("stopped answering")]
    Silent,
    #[error("was interrupted")]
    Cancelled,
    #[error("has no option `{name}` for {} to set{hint}", option("engine_options"))]
    UnknownOption { name: String, hint: String },
}

impl Offers {
    fn get(&self, name: &str) -> Option<&Offer> {
        self.0.iter().find(|offer| offer.name.eq_ignore_ascii_case(name))
    }

    /// An engine that offers no variants plays the usual one.
    pub fn include(&self, rules: &EngineRules) -> bool {
        let has_variant = match self.get(VARIANT) {
            Some(variants) => variants.choices.contains(&rules.variant),
            None => rules.variant == Rulesets::USUAL,
        };
        has_variant && (!rules.has_free_castling || self.get(FREE_CASTLING).is_some())
    }
}

impl Engine {
    pub fn start(settings: &EngineSettings, is_cancelled: &AtomicBool) -> Result<Engine, EngineError> {
        let mut engine = Engine { process: Process::start(&settings.program)?, offers: Offers::default(), rules: None };
        engine.offers = engine.ask("uci", &Reply::UciOk, is_cancelled)?;
        for (name, value) in USUAL_OPTIONS {
            engine.set(name, value);
        }
        for given in &settings.options {
            if engine.offers.get(&given.name).is_none() {
                let hint = suggestion(&given.name, engine.offers.0.iter().map(|offer| offer.name.as_str()));
                return Err(EngineError::UnknownOption { name: excerpt(&given.name).into(), hint });
            }
            engine.set(&given.name, &given.value);
        }
        // An option may have loaded more variants.
        if !settings.options.is_empty() && engine.offers.get(VARIANT).is_some() {
            engine.offers = engine.ask("uci", &Reply::UciOk, is_cancelled)?;
        }
        engine.ask("isready", &Reply::ReadyOk, is_cancelled)?;
        Ok(engine)
    }

    /// Sets an option, if the engine has it.
    fn set(&self, name: &str, value: &str) {
        if let Some(offer) = self.offers.get(name) {
            self.process.send(&format!("setoption name {} value {value}", offer.name));
        }
    }

    /// Sends a command and waits for its reply. Gives the options that were offered meanwhile.
    fn ask(&self, command: &str, awaited: &Reply, is_cancelled: &AtomicBool) -> Result<Offers, EngineError> {
        const MOST_OFFERS: usize = 1000;
        self.process.send(command);
        let deadline = Instant::now() + STARTUP;
        let mut offers = Vec::new();
        while Instant::now() < deadline {
            match self.next_reply(is_cancelled)? {
                Some(reply) if reply == *awaited => return Ok(Offers(offers)),
                Some(Reply::Offer(offer)) if offers.len() < MOST_OFFERS => offers.push(offer),
                _ => {}
            }
        }
        Err(EngineError::Silent)
    }

    fn next_reply(&self, is_cancelled: &AtomicBool) -> Result<Option<Reply>, EngineError> {
        match self.process.reply() {
            _ if is_cancelled.load(Ordering::Relaxed) => Err(EngineError::Cancelled),
            Ok(reply) => Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(EngineError::Died),
        }
    }

    /// Has it forget all that it has searched, and play by these rules.
    pub fn start_afresh(&mut self, rules: &EngineRules, is_cancelled: &AtomicBool) -> Result<(), EngineError> {
        if self.rules.as_ref() != Some(rules) {
            self.set(VARIANT, &rules.variant);
            self.set(FREE_CASTLING, &rules.has_free_castling.to_string());
            self.rules = Some(rules.clone());
        }
        self.ask("ucinewgame\nisready", &Reply::ReadyOk, is_cancelled).map(drop)
    }

    /// `position` is as the command of that name takes it.
    pub fn search(&self, position: &str, limit: SearchLimit, is_cancelled: &AtomicBool) -> Result<Answer, EngineError> {
        self.process.take_search();
        self.process.send(&format!("position {position}\ngo {limit}"));
        let started = Instant::now();
        let mut stopped_at: Option<Instant> = None;
        loop {
            if let Some(Reply::BestMove(best)) = self.next_reply(is_cancelled)? {
                let SearchState { score, line, .. } = self.process.take_search();
                return Ok(Answer {
                    score,
                    line: if line.first() == best.as_ref() { line } else { Vec::from_iter(best) },
                });
            }
            let search = self.process.search();
            if stopped_at.map_or_else(|| is_stuck(&search, limit, started), |at| at.elapsed() > SILENCE) {
                return Err(EngineError::Silent);
            }
            if stopped_at.is_none() && has_overrun(&search, limit, started) {
                self.process.send("stop");
                stopped_at = Some(Instant::now());
            }
        }
    }
}

/// Engines report after each depth, and each takes some times as long as all before it.
fn is_stuck(search: &SearchState, limit: SearchLimit, started: Instant) -> bool {
    const GROWTH: u32 = 10;
    /// For an engine that says nothing until it is done.
    const FEWEST_NODES_A_SECOND: u64 = 20_000;
    let expected = match limit {
        SearchLimit::Nodes(nodes) => Duration::from_secs(nodes / FEWEST_NODES_A_SECOND),
        SearchLimit::Depth(_) => Duration::ZERO,
        SearchLimit::Time(time) => time,
    };
    let advanced_at = search.advanced_at.unwrap_or(started);
    advanced_at.elapsed() > expected.max((advanced_at - started) * GROWTH).saturating_add(SILENCE)
}

/// Not every engine heeds every kind of limit.
fn has_overrun(search: &SearchState, limit: SearchLimit, started: Instant) -> bool {
    const SPARE_NODES: u64 = 100_000;
    const SPARE_TIME: Duration = Duration::from_secs(5);
    match limit {
        SearchLimit::Nodes(nodes) => search.nodes.saturating_sub(SPARE_NODES) / 2 > nodes,
        SearchLimit::Depth(plies) => search.depth > u64::from(plies),
        SearchLimit::Time(time) => started.elapsed() > time.saturating_add(SPARE_TIME),
    }
}
