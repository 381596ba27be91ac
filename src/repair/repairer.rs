//! Takes one game through the passes, and keeps each edit only if a fresh verdict bears it out.

use std::sync::Arc;

use super::{
    edit,
    edit::{Draft, Edit, Repair},
    guess,
    guess::Keyboard,
    moves,
    options::{RepairLevel, RepairOptions},
    results, tags,
};
use crate::{
    game::{
        diagnostic::Code,
        record::{Batch, Record, TokenKind, newline_of},
        replay::{Detail, Game, InputLetters, Replayer, RulesetResolver},
    },
    rules::{engine::Move, notation::language::Language},
    sort::ColdSort,
    words::{excerpt, option},
};

/// A pass comes round again only where a game has more faults than a verdict lists.
const MOST_ROUNDS: usize = 64;

/// In the order in which they run. None gives work to an earlier one, so a second run finds none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    MalformedTags,
    Guess,
    Results,
    Tags,
    Reading,
    Moves,
}

impl Pass {
    const ALL: [Pass; 6] = [Pass::MalformedTags, Pass::Guess, Pass::Results, Pass::Tags, Pass::Reading, Pass::Moves];
}

/// Repairs games. Each thread has its own.
pub(crate) struct Repairer {
    options: RepairOptions,
    pub(super) rereader: Rereader,
    keyboard: Keyboard,
}

/// Judges the texts that edits make.
pub(super) struct Rereader {
    scratch: Batch,
    replayer: Replayer,
    /// For moves that have been respelled, whatever language the input was said to be in.
    english: Replayer,
}

/// What came of repairing a game. Offsets count in the record's own text.
#[derive(Default)]
pub(super) struct Repaired {
    /// None if the game needs nothing.
    pub text: Option<String>,
    /// The text in the record's own encoding, if that is not UTF-8 and is to be kept.
    pub bytes: Option<Vec<u8>>,
    pub changes: Vec<(usize, String)>,
    /// How many of them guess at a move.
    pub guesses: usize,
    /// Why it is still invalid.
    pub fault: Option<(usize, String)>,
    /// Why it was not touched, where that is no fault of its moves.
    pub skipped: Option<(usize, String)>,
    /// Whether the user's edits were not made, for that reason.
    pub lacks_edits: bool,
    /// Whether its piece letters are now English.
    pub is_respelled: bool,
}

/// What an edit must not spoil.
struct Baseline {
    is_valid: bool,
    moves: Vec<Move>,
}

/// Finds the next edits for one game.
struct Planner<'k> {
    passes: &'static [Pass],
    level: RepairLevel,
    newline: &'static str,
    /// The repairs that were found but not made.
    doubt: Option<String>,
    keyboard: &'k mut Keyboard,
}

impl Repairer {
    pub fn new(resolver: &Arc<RulesetResolver>, options: RepairOptions) -> Repairer {
        let letters = Language::named("English").map_or(InputLetters::Guessed, InputLetters::Fixed);
        let english = RulesetResolver::new(
            resolver.rulesets.clone(),
            resolver.rules.clone(),
            resolver.default_rules.clone(),
            letters,
        );
        let rereader = Rereader {
            scratch: Batch::default(),
            replayer: Replayer::new(resolver.clone()),
            english: Replayer::new(Arc::new(english)),
        };
        Repairer { options, rereader, keyboard: Keyboard::default() }
    }

    /// `original` is the record before the user's edits to its tags. `newline` is for a game that has no line ending of
    /// its own to copy.
    pub(super) fn repair(&mut self, game: &Game<'_>, original: &Record<'_>, newline: &'static str) -> Repaired {
        let record = &game.record;
        let level = self.options.level;
        let edits = tags::describe_edits(original, record);
        if level == RepairLevel::Nothing && edits.is_empty() {
            return Repaired { fault: fault(game, None), ..Repaired::default() };
        }
        let recoding = record.syntax_errors.iter().find(|syntax_error| syntax_error.code == Code::GuessedEncoding);
        if level == RepairLevel::Nothing
            && let bytes @ Some(_) = recoding.and_then(|_| tags::in_old_encoding(original, record))
        {
            let text = Some(record.text.into());
            let fault = fault(game, None);
            return Repaired { text, bytes, changes: edits, fault, ..Repaired::default() };
        }
        if recoding.is_some() && has_garbled_move(game) {
            let doubt = format!("its encoding was guessed; name it with {}", option("encoding"));
            return Repaired { fault: fault(game, Some(&doubt)), ..Repaired::default() };
        }
        if let Some(guess) = recoding
            && self.options.is_in_place
            && level != RepairLevel::Guessing
        {
            let why = format!(
                "is left as it is: {}; name its {}, or accept that with {}",
                guess.message,
                option("encoding"),
                option("guess")
            );
            let skipped = Some((guess.span.start as usize, why));
            return Repaired {
                fault: fault(game, None),
                skipped,
                lacks_edits: !edits.is_empty(),
                ..Repaired::default()
            };
        }
        let mut planner = Planner {
            passes: if level == RepairLevel::Nothing || has_unclear_bounds(game) { &[] } else { &Pass::ALL },
            level,
            newline: newline_of(record.text.as_bytes()).unwrap_or(newline),
            doubt: None,
            keyboard: &mut self.keyboard,
        };
        let mut proposal = planner.next(game, recoding.is_some());
        let mut repaired = Repaired { fault: fault(game, planner.doubt.as_deref()), ..Repaired::default() };
        if proposal.is_none() && recoding.is_none() && edits.is_empty() {
            return repaired;
        }
        let mut draft = Draft::new(record);
        let mut baseline = Baseline::of(game);
        draft.changes = edits;
        if let Some(syntax_error) = recoding {
            let change = format!("{} and is now UTF-8 [{}]", syntax_error.message, Repair::Encoding.name());
            draft.changes.push((syntax_error.span.start as usize, change));
        }
        // Each round tries one pass's edits. They are kept if the text that they make is judged no worse.
        for _ in 0..MOST_ROUNDS {
            let Some((pass, edits)) = proposal else { break };
            let text = edit::apply(&draft.text, &edits);
            let is_respelled = repaired.is_respelled || pass == Pass::Moves;
            let revised = text.and_then(|text| Some((self.rereader.reread(record, &text, is_respelled)?, text)));
            let game = match revised.filter(|(game, _)| baseline.allows(game, pass)) {
                Some((game, text)) => {
                    let earlier = draft.changes.len();
                    draft.accept(&edits, text);
                    if pass == Pass::Guess {
                        repaired.guesses += draft.changes.len() - earlier;
                    }
                    baseline = Baseline::of(&game);
                    repaired.is_respelled = is_respelled;
                    game
                }
                None => {
                    planner.skip();
                    let Some(game) = self.rereader.reread(record, &draft.text, repaired.is_respelled) else { break };
                    game
                }
            };
            proposal = planner.next(&game, !draft.changes.is_empty());
            repaired.fault = fault(&game, planner.doubt.as_deref()).map(|(at, why)| (draft.origin(at), why));
        }
        Repaired { text: (!draft.changes.is_empty()).then_some(draft.text), changes: draft.changes, ..repaired }
    }
}

impl Rereader {
    /// Judges a text that stands in for a record. None unless all of it is one game.
    pub(super) fn reread(&mut self, record: &Record<'_>, text: &str, is_respelled: bool) -> Option<Game<'_>> {
        self.scratch.recycle();
        self.scratch.push_pgn(text, record.stored_ruleset());
        let replayer = if is_respelled { &mut self.english } else { &mut self.replayer };
        Some(replayer.replay(self.scratch.records().next()?, Detail::Codes)).filter(|game| !is_unreadable(game))
    }
}

impl Planner<'_> {
    /// The edits of the first pass that has any, in the order of the text.
    fn next(&mut self, game: &Game<'_>, is_touched: bool) -> Option<(Pass, Vec<Edit>)> {
        while let Some(&pass) = self.passes.first() {
            let mut edits = match pass {
                Pass::MalformedTags => tags::rewrite_malformed(&game.record),
                Pass::Guess => self.guess(game),
                Pass::Results => results::settle(game, self.level, self.newline),
                Pass::Tags => tags::complete(game, self.newline),
                Pass::Reading => tags::declare_reading(game, self.newline),
                Pass::Moves => moves::respell(game, is_touched),
            };
            if !edits.is_empty() {
                edits.cold_sort_by_key(|edit| (edit.span.start, edit.span.end));
                return Some((pass, edits));
            }
            self.skip();
        }
        None
    }

    /// Goes on to the next pass.
    fn skip(&mut self) {
        self.passes.split_off_first();
    }

    fn guess(&mut self, game: &Game<'_>) -> Vec<Edit> {
        if self.level != RepairLevel::Guessing {
            return Vec::new();
        }
        guess::guess(game, self.keyboard).unwrap_or_else(|doubt| {
            self.doubt = Some(doubt);
            Vec::new()
        })
    }
}

impl Baseline {
    fn of(game: &Game<'_>) -> Baseline {
        Baseline { is_valid: game.is_valid(), moves: game.moves.iter().flatten().copied().collect() }
    }

    /// Whether a pass has left the game sound: with the same moves, or after a guess with moves that replay.
    fn allows(&self, revised: &Game<'_>, pass: Pass) -> bool {
        let is_sound = if pass == Pass::Guess {
            revised.is_whole && !revised.diagnostics().iter().any(|diagnostic| guess::is_bad_move(diagnostic.code))
        } else {
            revised.moves.iter().flatten().eq(&self.moves)
        };
        is_sound && !has_unclear_bounds(revised) && (revised.is_valid() || !self.is_valid)
    }
}

/// Whether the record holds no game that could be read.
fn is_unreadable(game: &Game<'_>) -> bool {
    game.record.fatal_error().is_some()
}

/// Whether a word among the moves may be unreadable only because it was decoded wrongly.
fn has_garbled_move(game: &Game<'_>) -> bool {
    let record = &game.record;
    record.tokens.iter().any(|token| token.kind == TokenKind::Unreadable && !record.slice(token.span).is_ascii())
}

/// Whether it is in doubt where the game's parts end, so that an edit could move those ends.
fn has_unclear_bounds(game: &Game<'_>) -> bool {
    is_unreadable(game)
        || tags::has_wrapped(&game.record)
        || [Code::UnclosedComment, Code::UnclosedVariation, Code::VariationTooDeep]
            .into_iter()
            .any(|code| game.has(code))
}

/// Where a game's first error lies, and what it is.
fn fault(game: &Game<'_>, doubt: Option<&str>) -> Option<(usize, String)> {
    let error = game.first_error()?;
    let place = match game.record.text.get(error.span.range()).unwrap_or_default() {
        "" => String::new(),
        text => format!(" at `{}`", excerpt(text)),
    };
    let doubt = doubt.filter(|_| guess::is_bad_move(error.code)).map_or_else(String::new, |doubt| format!("; {doubt}"));
    Some((error.span.start as usize, format!("stays invalid{place} [{}]{doubt}", error.code)))
}
