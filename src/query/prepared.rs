//! A checked expression, with its program for each ruleset that it has met.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    FilterError, Needs, Plies, check,
    check::Mentions,
    compile::compile,
    expression::{Scope, Test},
    program::Program,
    run::GameSearch,
};
use crate::{
    game::{annotation::Annotations, replay::Game},
    rules::ruleset::{Ruleset, Rulesets},
    words::{list, suggestion},
};

/// How many rulesets' programs are kept. For any further one it is compiled game by game.
const KEPT: usize = 64;

#[derive(Debug)]
pub(super) struct Prepared {
    /// As it was written.
    pub text: String,
    pub test: Test,
    pub mentions: Mentions,
    /// Filled from the front. Threads read them without a lock.
    programs: Box<[OnceLock<Compiled>]>,
    /// Whether it needs scores, and has yet to meet a game with one.
    awaits_scores: AtomicBool,
}

type Compiled = (Arc<Ruleset>, Program);

impl Prepared {
    pub fn new(text: &str, scope: Scope) -> Result<Prepared, FilterError> {
        let (test, mentions) = check::parse(text, scope).map_err(FilterError)?;
        Ok(Prepared {
            awaits_scores: mentions.scores.into(),
            text: text.into(),
            test,
            mentions,
            programs: (0..KEPT).map(|_| OnceLock::new()).collect(),
        })
    }

    /// Runs it on a game, whose plies will also have what the caller `needs`. None if the game has no ruleset.
    pub fn run<T>(&self, game: &Game<'_>, needs: Needs, act: impl FnOnce(&GameSearch<'_>) -> T) -> Option<T> {
        let ruleset = game.ruleset?;
        let spelling = game.own_spelling()?;
        if self.awaits_scores.load(Ordering::Relaxed)
            && Annotations::as_written(game).main_line().iter().any(|mv| mv.eval().is_some())
        {
            self.awaits_scores.store(false, Ordering::Relaxed);
        }
        Some(self.with_program(ruleset, |program| {
            act(&GameSearch::new(program, &Plies::new(game, needs.and(program.needs), spelling, true)))
        }))
    }

    #[inline]
    pub fn with_program<T>(&self, ruleset: &Arc<Ruleset>, act: impl FnOnce(&Program) -> T) -> T {
        let mut kept =
            self.programs.iter().map(|slot| slot.get_or_init(|| (ruleset.clone(), compile(&self.test, ruleset))));
        let unkept = OnceLock::new();
        act(match kept.find(|(known, _)| Arc::ptr_eq(known, ruleset)) {
            Some((_, program)) => program,
            None => unkept.get_or_init(|| compile(&self.test, ruleset)),
        })
    }

    /// Whether it looks at the moves.
    pub fn walks(&self) -> bool {
        self.test.scope() > Scope::Fields
    }

    /// A sentence for each ruleset or piece that it names and that none of these has. They are no
    /// errors, since a game's own tags may define the name.
    pub fn warnings_before_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        let mut sentences = Vec::new();
        for name in &self.mentions.rulesets {
            if let Err(error) = rulesets.get(name) {
                sentences.push(error.to_string());
            }
        }
        for name in &self.mentions.pieces {
            // Compiling every ruleset takes a while, so the likeliest is asked first.
            if Rulesets::usual().kind_named(name).is_some() {
                continue;
            }
            let all = rulesets.all();
            if all.iter().all(|ruleset| ruleset.kind_named(name).is_none()) {
                let hint = suggestion(name, all.iter().flat_map(|ruleset| ruleset.all_piece_names()));
                sentences.push(format!("no ruleset has a piece called `{name}`{hint}"));
            }
        }
        sentences
    }

    /// After a scan: a sentence for each piece that it names, that some ruleset has, and that no game had. Likewise
    /// for scores.
    pub fn warnings_after_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        let used: Vec<_> = self.programs.iter().map_while(OnceLock::get).map(|(ruleset, _)| ruleset).collect();
        if used.is_empty() || used.len() == KEPT {
            return Vec::new();
        }
        let is_unused = |name: &&String| {
            used.iter().all(|ruleset| ruleset.kind_named(name).is_none())
                && rulesets.all().iter().any(|ruleset| ruleset.kind_named(name).is_some())
        };
        // Threads meet the rulesets in any order.
        let pieces: BTreeSet<_> = used.iter().flat_map(|ruleset| ruleset.piece_names()).collect();
        let sentence = |name| format!("these games have no piece called `{name}`, only {}", list(&pieces, "and"));
        let unscored = self.awaits_scores.load(Ordering::Relaxed).then(|| {
            "these games have no scores, so no move has an evaluation or a judgement; `adli analyse` adds them".into()
        });
        self.mentions.pieces.iter().filter(is_unused).map(sentence).chain(unscored).collect()
    }
}
