//! Which games are taken, under which rules, and what is added to them on the way.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    driver::LoadedChunk,
    tags::{Aliases, TagEdits},
};
use crate::{
    game::{
        record::{OwnedRecord, Record},
        replay::{Detail, Game, Replayer, RulesetResolver},
    },
    query::{Filter, Finder, PlayerName, Theory},
    rules::board::Color,
    words::{in_quotes, setting},
};

#[derive(Default)]
pub(crate) struct Selection {
    pub resolver: Arc<RulesetResolver>,
    /// Apply before the filter.
    pub aliases: Option<Aliases>,
    pub filter: Option<Filter>,
    /// Apply to the games that are taken.
    pub tag_edits: Option<TagEdits>,
    pub sample: Option<Sample>,
    pub player: Option<PlayerName>,
    pub limit: Option<u64>,
    /// Applies to every game, for the filter and for the work.
    pub theory: Theory,
}

/// A share of all games, chosen by their text alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub fraction: f64,
    pub seed: u64,
}

/// What one pass over the inputs has done so far.
#[derive(Default)]
pub(super) struct Counters {
    /// Counted only where there is a limit.
    taken: AtomicU64,
    /// The records that were left out, though they could not be read for it.
    pub unreadable: AtomicU64,
}

/// One chunk's games, and the means to replay them.
pub(crate) struct Games<'a> {
    pub chunk: LoadedChunk<'a>,
    pub replayer: &'a mut Replayer,
    pub(super) selection: &'a Selection,
    pub(super) counters: &'a Counters,
    /// The last record after its aliases, if they changed it.
    pub(super) aliased: Option<OwnedRecord>,
    /// The last record after the edits to its tags, if they changed it.
    pub(super) edited: Option<OwnedRecord>,
}

impl Sample {
    /// The hash is XXH3, which is specified, so a sample is the same on every machine and in every release.
    fn has(self, record: &Record<'_>) -> bool {
        let text = record.text;
        let hash = |text: &str| xxh3_64_with_seed(text.as_bytes(), self.seed);
        // Line ends change as files travel.
        let hash = if text.contains('\r') { hash(&text.replace("\r\n", "\n").replace('\r', "\n")) } else { hash(text) };
        // The top 53 bits of the hash are as many as an `f64` holds exactly.
        ((hash >> 11) as f64) < self.fraction * (1u64 << 53) as f64
    }
}

impl Selection {
    pub(super) fn change_rules(&mut self, change: impl FnOnce(&mut RulesetResolver)) {
        let old = &self.resolver;
        let mut new =
            RulesetResolver::new(old.rulesets.clone(), old.rules.clone(), old.default_rules.clone(), old.letters);
        new.notation = old.notation;
        change(&mut new);
        self.resolver = Arc::new(new);
    }

    /// The options that choose among the games, as they would be given.
    pub fn description(&self) -> String {
        let players = self.player.iter().flat_map(PlayerName::as_given).map(|name| setting("player", in_quotes(name)));
        let settings = [
            self.filter.as_ref().map(|filter| setting("where", in_quotes(filter.text().trim()))),
            self.sample.map(|sample| setting("sample", sample.fraction)),
            self.sample.filter(|sample| sample.seed != 0).map(|sample| setting("seed", sample.seed)),
            self.limit.map(|limit| setting("limit", limit)),
        ];
        players.chain(settings.into_iter().flatten()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_full(&self, counters: &Counters) -> bool {
        self.limit.is_some_and(|limit| counters.taken.load(Ordering::Relaxed) >= limit)
    }

    /// Whether the limit and the sample leave room for a record, as its file has it.
    #[inline]
    fn admits(&self, record: &Record<'_>, counters: &Counters) -> bool {
        !self.is_full(counters) && self.sample.is_none_or(|sample| sample.has(record))
    }

    #[inline(always)]
    fn replay<'g>(
        &'g self,
        record: Record<'g>,
        detail: Detail,
        side: Option<Color>,
        replayer: &'g mut Replayer,
    ) -> Game<'g> {
        let mut game = replayer.replay(record, detail);
        game.side = side;
        self.theory.apply(&mut game);
        game
    }

    /// Replays a record, unless the filter leaves it out. A record that its tags alone rule out is not replayed.
    #[inline(always)]
    pub(super) fn take<'g>(
        &'g self,
        record: Record<'g>,
        detail: Detail,
        replayer: &'g mut Replayer,
        counters: &Counters,
        is_wanted: impl FnOnce(&Game<'_>) -> bool,
    ) -> Option<Game<'g>> {
        let leave_out = || {
            counters.unreadable.fetch_add(record.fatal_error().is_some().into(), Ordering::Relaxed);
        };
        let side = self.player.as_ref().map(|player| player.side(&record));
        // Whether the game is taken, if the tags alone tell.
        let decided = match &self.filter {
            _ if side == Some(None) => Some(false),
            None => Some(true),
            // A table of openings overrules the tags that would decide.
            Some(_) if self.theory.openings.is_some() => None,
            Some(filter) => filter.decides(&record),
        };
        if decided == Some(false) {
            leave_out();
            return None;
        }
        let game = self.replay(record, detail, side.flatten(), replayer);
        if decided.is_none() && !self.filter.as_ref()?.matches(&game) {
            leave_out();
            return None;
        }
        if !is_wanted(&game) {
            return None;
        }
        if self.limit.is_some() {
            counters.taken.fetch_add(1, Ordering::Relaxed);
        }
        Some(game)
    }
}

impl<'a> Games<'a> {
    pub fn file(&self) -> &'a str {
        self.chunk.batch.file()
    }

    pub fn aliases(&self) -> Option<&'a Aliases> {
        self.selection.aliases.as_ref()
    }

    /// Whether each game has the tags of its record, which no alias or edit changes.
    #[inline]
    pub fn keeps_tags(&self) -> bool {
        self.selection.aliases.is_none() && self.selection.tag_edits.is_none()
    }

    /// Replays a record, unless the selection leaves it out.
    #[inline]
    pub fn take<'g>(&'g mut self, record: Record<'g>, detail: Detail) -> Option<Game<'g>> {
        self.take_if(record, detail, |_| true)
    }

    /// The same, with one more test, which is put last. Only a game that passes it counts towards a limit.
    #[inline]
    pub fn take_if<'g>(
        &'g mut self,
        record: Record<'g>,
        detail: Detail,
        is_wanted: impl FnOnce(&Game<'_>) -> bool,
    ) -> Option<Game<'g>> {
        if !self.selection.admits(&record, self.counters) {
            None
        } else if !self.keeps_tags() && record.fatal_error().is_none() {
            self.take_edited(record, detail, is_wanted)
        } else {
            self.selection.take(record, detail, self.replayer, self.counters, is_wanted)
        }
    }

    /// Applies the aliases, then the selection, and then the edits to the tags.
    #[inline(never)]
    fn take_edited<'g>(
        &'g mut self,
        original: Record<'g>,
        detail: Detail,
        is_wanted: impl FnOnce(&Game<'_>) -> bool,
    ) -> Option<Game<'g>> {
        let Games { selection, counters, replayer, aliased, edited, .. } = self;
        *aliased = selection.aliases.as_ref().and_then(|aliases| aliases.apply(original));
        let record = aliased.as_ref().map_or(original, OwnedRecord::borrow);
        let Some(edits) = &selection.tag_edits else {
            return selection.take(record, detail, replayer, counters, is_wanted);
        };
        let game = selection.take(record, Detail::Codes, replayer, counters, is_wanted)?;
        let side = game.side;
        *edited = edits.apply(&game, &original);
        Some(selection.replay(edited.as_ref().map_or(record, OwnedRecord::borrow), detail, side, replayer))
    }

    /// Judges the record that was taken last again, in words, with its aliases and edits.
    pub fn explain_last<'g>(&'g mut self, record: Record<'g>) -> Game<'g> {
        let is_edited = !self.keeps_tags() && record.fatal_error().is_none();
        let latest = if is_edited { self.edited.as_ref().or(self.aliased.as_ref()) } else { None };
        self.replayer.replay(latest.map_or(record, OwnedRecord::borrow), Detail::Words)
    }

    /// Has `search` look through each game that may have a hit, and say whether it has. Only those that have count towards a limit.
    #[inline]
    pub fn search(&mut self, finder: &Finder, mut search: impl FnMut(&Game<'_>) -> bool) {
        let trusts_tags = self.keeps_tags();
        for record in self.chunk.batch.records().filter(|record| !(trusts_tags && finder.rules_out(record))) {
            self.take_if(record, Detail::Codes, &mut search);
        }
    }

    /// Visits each game that is [taken](Self::take).
    #[inline]
    pub fn each(&mut self, detail: Detail, mut visit: impl FnMut(&Game<'_>)) {
        for record in self.chunk.batch.records() {
            if let Some(game) = &self.take(record, detail) {
                visit(game);
            }
        }
    }
}
