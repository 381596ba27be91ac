//! Turns a record into a verdict: chooses the rules and the reading, replays, and checks the result.

use std::{cell::OnceCell, sync::Arc};

use super::{
    Game, InputLetters, RulesetResolver,
    diagnostics::{Detail, Diagnostics},
    line::LineReplay,
    reading::Reading,
    resolver::{Declaration, InputNotation, NoRulesetError, fen_of},
    results, tags,
};
use crate::{
    game::{
        diagnostic::{Code, Span},
        record::Record,
    },
    rules::{
        engine::{Finish, Move},
        play::{Board, board::AnyPosition},
        ruleset::{Ruleset, at_any_width, fen::FenError},
    },
    sort::ColdSort,
    words::list,
};

/// How many more plies another reading must get through for a fault to be reported under it.
const CLEARLY_FURTHER: u32 = 3;

static UNPLAYED: [Option<Move>; 256] = [None; 256];

/// One thread's means to judge games. Its buffers serve game after game.
pub(crate) struct Replayer {
    resolver: Arc<RulesetResolver>,
    /// The rulesets of the latest declarations, the newest last.
    choices: Vec<Choice>,
    buffers: ReplayBuffers,
}

/// The ruleset that a declaration stands for.
struct Choice {
    declaration: Option<Declaration<'static>>,
    ruleset: Result<Arc<Ruleset>, NoRulesetError>,
    kin: Kin,
}

/// The rulesets that a game may go over to for its castling. Each is found when a game first needs it.
#[derive(Default)]
struct Kin {
    shuffled: OnceCell<Option<Arc<Ruleset>>>,
    lookalike: OnceCell<Option<Arc<Ruleset>>>,
}

/// What a replay writes.
struct ReplayBuffers {
    moves: Vec<Option<Move>>,
    report: Diagnostics,
}

/// How far one reading of a record got.
#[derive(Clone, Copy, Default)]
struct ReplayProgress {
    plies: u32,
    /// Whether the main line has no fault.
    complete: bool,
    /// Whether the FEN gave a castling right that could not be used.
    lost_castling: bool,
    /// What the last legal position forces.
    finish: Option<Finish>,
}

/// The rules to judge one game by.
struct Candidate<'a> {
    resolver: &'a RulesetResolver,
    letters: InputLetters,
    ruleset: &'a Arc<Ruleset>,
    /// None if the rules were imposed.
    kin: Option<&'a Kin>,
}

impl Replayer {
    pub fn new(resolver: Arc<RulesetResolver>) -> Replayer {
        Replayer { resolver, choices: Vec::new(), buffers: ReplayBuffers::new() }
    }

    /// Judges a game under the rules that it declares.
    #[inline]
    pub fn replay<'a>(&'a mut self, record: Record<'a>, detail: Detail) -> Game<'a> {
        self.replay_spelled(record, record.has_own_letters(), detail)
    }

    /// The same, where the caller knows whether adli has spelled the moves.
    #[inline]
    pub fn replay_spelled<'a>(&'a mut self, record: Record<'a>, has_own_letters: bool, detail: Detail) -> Game<'a> {
        let resolver = &*self.resolver;
        let letters = resolver.letters.unless(has_own_letters);
        let choice = Choice::recall(&mut self.choices, resolver, &record);
        let candidate = match &choice.ruleset {
            Ok(ruleset) => {
                Ok(Candidate { resolver, letters, ruleset, kin: resolver.rules.is_none().then_some(&choice.kin) })
            }
            Err(refusal) => Err(refusal),
        };
        self.buffers.verdict(record, candidate, detail)
    }

    /// Judges a game under rules of the caller's choosing.
    pub fn replay_under<'a>(&'a mut self, record: Record<'a>, ruleset: &'a Arc<Ruleset>, detail: Detail) -> Game<'a> {
        let letters = self.resolver.letters.unless(record.has_own_letters());
        self.buffers.verdict(record, Ok(Candidate { resolver: &self.resolver, letters, ruleset, kin: None }), detail)
    }
}

impl Choice {
    /// Enough for a file that mixes a site's variants.
    const KEPT: usize = 16;

    /// The ruleset for a record's tags, which is remembered for later records that declare the same.
    #[inline]
    fn recall<'c>(choices: &'c mut Vec<Choice>, resolver: &RulesetResolver, record: &Record<'_>) -> &'c Choice {
        let declaration = Declaration::of(record);
        if let Some(index) = choices.iter().rposition(|choice| choice.declaration == declaration) {
            return &choices[index];
        }
        if choices.len() == Self::KEPT {
            choices.remove(0);
        }
        choices.push_mut(Choice {
            ruleset: resolver.choose(declaration.as_ref()),
            declaration: declaration.map(Declaration::into_owned),
            kin: Kin::default(),
        })
    }
}

impl ReplayBuffers {
    fn new() -> ReplayBuffers {
        ReplayBuffers { moves: Vec::new(), report: Diagnostics::new(Detail::Codes) }
    }

    /// Replays a record, tries other readings if that fails, and checks its result and its tags.
    #[inline]
    fn verdict<'a>(
        &'a mut self,
        record: Record<'a>,
        candidate: Result<Candidate<'a>, &NoRulesetError>,
        detail: Detail,
    ) -> Game<'a> {
        self.report.detail = detail;
        let mut end = None;
        let mut progress = ReplayProgress::default();
        let mut played = None;
        let is_readable = record.fatal_error().is_none();
        match &candidate {
            Ok(candidate) if is_readable => {
                let mut under = (candidate.ruleset, Reading::usual(candidate.letters, candidate.resolver.notation));
                progress = self.attempt(&record, under.0, under.1, &mut end);
                if !progress.complete || self.report.has(Code::SloppyNotation) {
                    progress = self.try_typing(&record, &mut under, progress, &mut end);
                }
                if !progress.complete
                    || (progress.lost_castling && (names_rook_files(&record) || under.0.spec.lookalike.is_some()))
                {
                    progress = self.try_other_readings(&record, candidate, &mut under, progress, &mut end);
                }
                played = Some(under);
            }
            _ => {
                self.reset(&record);
                if is_readable && let Err(refusal) = &candidate {
                    self.report.add_with(refusal.code, refusal.span(&record), None, |fault| refusal.word(fault));
                }
            }
        }
        let report = &mut self.report;
        for syntax_error in record.syntax_errors {
            report.add(syntax_error.code, syntax_error.span, || syntax_error.message.clone().into_owned());
        }
        // Moves may be hidden behind these, so the board that was reached need not be the last.
        let is_whole = progress.complete
            && ![Code::UnclosedComment, Code::UnclosedVariation, Code::VariationTooDeep]
                .into_iter()
                .any(|code| report.has(code));
        let declared = results::declared(&record, report);
        let finish = progress.finish;
        if is_whole
            && let Some(finish) = finish
            && Some(finish.outcome) != declared
            && let Some(board) = &end
        {
            results::hold_to_board(&record, declared, finish, board, progress.plies, report);
        }
        tags::lint(&record, is_whole.then_some(progress.plies), report);
        report.locate(&record);
        let (ruleset, reading) = match played {
            Some((ruleset, reading)) => (Some(ruleset), reading),
            None => {
                let ruleset = match candidate {
                    Ok(candidate) if !report.has(Code::BadRecord) => Some(candidate.ruleset),
                    _ => None,
                };
                (ruleset, Reading::usual(InputLetters::Guessed, InputNotation::Guessed))
            }
        };
        Game {
            record,
            ruleset,
            reading,
            moves: &self.moves,
            diagnostics: &self.report.diagnostics,
            plies: progress.plies,
            is_whole,
            declared,
            finish,
            end,
            opening: None,
            departure: None,
            side: None,
        }
    }

    #[inline]
    fn reset(&mut self, record: &Record<'_>) {
        self.report.clear();
        self.moves.clear();
        // A block copy is several times as quick as `resize`.
        for tokens in record.tokens.chunks(UNPLAYED.len()) {
            self.moves.extend_from_slice(&UNPLAYED[..tokens.len()]);
        }
    }

    /// Replays a record from scratch, and leaves its last legal position in `end`.
    #[inline]
    fn attempt<'r>(
        &mut self,
        record: &Record<'_>,
        ruleset: &'r Arc<Ruleset>,
        reading: Reading,
        end: &mut Option<Board<'r>>,
    ) -> ReplayProgress {
        self.reset(record);
        let mut lost_castling = false;
        let board = match fen_of(record) {
            None => end.insert(Board::start(ruleset, reading.start)),
            Some((text, span)) => {
                *end = self.read_fen(ruleset, &text, span, reading, &mut lost_castling);
                let Some(board) = end else { return ReplayProgress::default() };
                board
            }
        };
        let letters = reading.letters(ruleset);
        let reader = reading.reader(ruleset, &letters);
        at_any_width!(AnyPosition, &mut board.position, position => {
            let first_ply = position.ply();
            let mut walker = LineReplay {
                record,
                reader,
                reading,
                moves: &mut self.moves,
                report: &mut self.report,
                first_ply,
                depth: 0,
                asked: None,
                old_notation: None,
            };
            let complete = walker.line(record.main_line(), position);
            ReplayProgress { plies: position.ply() - first_ply, complete, lost_castling, finish: walker.finish(position) }
        })
    }

    #[inline(never)]
    fn read_fen<'r>(
        &mut self,
        ruleset: &'r Arc<Ruleset>,
        text: &str,
        span: Span,
        reading: Reading,
        lost_castling: &mut bool,
    ) -> Option<Board<'r>> {
        match Board::read_fen(ruleset, text, reading.free_castling) {
            Ok((board, dropped)) => {
                *lost_castling = dropped.castling;
                for message in dropped.fields {
                    self.report.add(Code::IgnoredFenField, span, || message);
                }
                Some(board)
            }
            Err(error) => {
                let code = if matches!(error, FenError::Unreadable(_)) { Code::BadFen } else { Code::ImpossibleFen };
                self.report.add(code, span, || format!("under {}, the FEN {error}", ruleset.name()));
                None
            }
        }
    }

    /// Reads a record again if it is typed in a way of its own, and keeps that reading if it gets further. Where the
    /// letters show it plainly, it need only get as far.
    #[inline(never)]
    fn try_typing<'r>(
        &mut self,
        record: &Record<'_>,
        (ruleset, reading): &mut (&'r Arc<Ruleset>, Reading),
        usual: ReplayProgress,
        end: &mut Option<Board<'r>>,
    ) -> ReplayProgress {
        let Some(typed) = reading.as_typed(ruleset, record, !usual.complete) else { return usual };
        let progress = self.attempt(record, ruleset, typed, end);
        let is_shown = reading.as_typed(ruleset, record, false).is_some();
        let is_better = progress.plies > usual.plies
            || (is_shown && (progress.plies == usual.plies || self.report.has(Code::AmbiguousMove)));
        if !is_better {
            return self.attempt(record, ruleset, *reading, end);
        }
        *reading = typed;
        progress
    }

    /// After the usual reading has failed: settles on the best other, and suggests other rules.
    #[cold]
    fn try_other_readings<'r>(
        &mut self,
        record: &Record<'_>,
        candidate: &Candidate<'r>,
        under: &mut (&'r Arc<Ruleset>, Reading),
        usual: ReplayProgress,
        end: &mut Option<Board<'r>>,
    ) -> ReplayProgress {
        let mut progress = usual;
        if let Some((other, reading)) = candidate.other_way(record, usual) {
            let (ruleset, usual_reading) = *under;
            *under = (other.unwrap_or(ruleset), reading);
            progress = self.attempt(record, under.0, reading, end);
            let first_fault = record
                .main_line()
                .moves()
                .nth(usual.plies as usize)
                .map_or_else(Span::default, |(index, _)| record.tokens[index].span);
            self.report.add_with(Code::GuessedReading, first_fault, Some(usual.plies + 1), |diagnostic| {
                let how = match other {
                    Some(other) => format!("as {}", other.name()),
                    None => reading.describe(ruleset, usual_reading),
                };
                let fault = if usual.complete { "the castling rights fail" } else { "this move fails" };
                diagnostic.message =
                    format!("{fault} as {} is usually written, so the game was read {how}", ruleset.name());
            });
        }
        if !progress.complete && self.report.detail == Detail::Words {
            self.suggest_rules(record, candidate, under.0, progress.plies);
        }
        progress
    }

    /// Names the other rulesets under which the whole main line replays, those with the same pieces first.
    fn suggest_rules(&mut self, record: &Record<'_>, candidate: &Candidate<'_>, failed: &Ruleset, plies: u32) {
        const MOST: usize = 3;
        let Some(fault) = self.report.diagnostics.iter_mut().rfind(|diagnostic| diagnostic.is_error()) else { return };
        if matches!(fault.code, Code::AmbiguousMove | Code::ImpossibleFen) {
            return;
        }
        // A move or two fit some ruleset by chance.
        let is_over = fault.code == Code::MoveAfterEnd;
        let telling = if is_over { plies + 1 } else { (plies + 2).min(6) };
        if record.main_line().moves().count() < telling as usize {
            return;
        }
        let mut buffers = ReplayBuffers::new();
        let mut others: Vec<_> = candidate
            .resolver
            .alternatives(record, failed)
            .iter()
            .filter(|other| other.name() != failed.name())
            .collect();
        others.cold_sort_by_key(|other| other.spec.pieces.keys().ne(failed.spec.pieces.keys()));
        let fitting = others.into_iter().filter(|&ruleset| {
            let other = Candidate { ruleset, kin: None, ..*candidate };
            let game = buffers.verdict(*record, Ok(other), Detail::Codes);
            // So does any last move, where the pieces move otherwise.
            let moves_alike =
                |name| ruleset.spec.pieces.get(name).is_some_and(|own| own.moves == failed.spec.pieces[name].moves);
            let is_chance = !is_over && game.plies <= plies + 1 && !failed.spec.pieces.keys().all(moves_alike);
            game.is_whole
                && !is_chance
                && game.plies >= telling
                && game.reading.language.is_none()
                && !game.has(Code::WrongResult)
        });
        let names = list(fitting.take(MOST).map(|ruleset| ruleset.name()), "or");
        if !names.is_empty() {
            let hint = format!("the whole game replays under {names}; see `adli compare`");
            fault.help = Some(match fault.help.take() {
                Some(help) => format!("{help}\n{hint}"),
                None => hint,
            });
        }
    }
}

/// Whether a game's FEN gives its castling rights by their files, as only those of shuffled games do.
#[cold]
fn names_rook_files(record: &Record<'_>) -> bool {
    let is_file = |right: char| right.is_ascii_alphabetic() && !"KQkq".contains(right);
    fen_of(record).is_some_and(|(fen, _)| fen.split_whitespace().nth(2).is_some_and(|rights| rights.contains(is_file)))
}

impl<'r> Candidate<'r> {
    /// A better reading than the usual one, and the other ruleset that it needs, if any.
    fn other_way(&self, record: &Record<'_>, usual: ReplayProgress) -> Option<(Option<&'r Arc<Ruleset>>, Reading)> {
        let spec = &self.ruleset.spec;
        let find = |name: &Option<String>| self.resolver.rulesets.find(name.as_ref()?)?.ok();
        let has_files = names_rook_files(record);
        if usual.lost_castling
            && !has_files
            && let Some(lookalike) =
                self.kin.and_then(|kin| kin.lookalike.get_or_init(|| find(&spec.lookalike)).as_ref())
        {
            let reading = Reading::usual(self.letters, self.resolver.notation);
            let progress = ReplayBuffers::new().attempt(record, lookalike, reading, &mut None);
            if progress.complete && !progress.lost_castling {
                return Some((Some(lookalike), reading));
            }
        }
        if usual.complete && !has_files {
            return None;
        }
        let reading = self.better_reading(record, usual)?;
        let kin = self.kin.filter(|_| reading.free_castling);
        Some((kin.and_then(|kin| kin.shuffled.get_or_init(|| find(&spec.shuffled)).as_ref()), reading))
    }

    /// The first other reading under which the main line replays, or else one that gets clearly further.
    fn better_reading(&self, record: &Record<'_>, usual: ReplayProgress) -> Option<Reading> {
        // Imposed rules are not stretched where another ruleset exists for the purpose.
        let may_shuffle = usual.lost_castling && (self.kin.is_some() || self.ruleset.spec.shuffled.is_none());
        let letters = self.letters;
        let mut buffers = ReplayBuffers::new();
        let mut best = None;
        let mut to_beat = usual.plies + CLEARLY_FURTHER - 1;
        for reading in
            Reading::usual(letters, self.resolver.notation).others(self.ruleset, record, letters, may_shuffle)
        {
            let progress = buffers.attempt(record, self.ruleset, reading, &mut None);
            // Where the usual reading replays too, another is better only if it keeps the castling rights.
            if usual.complete && (progress.lost_castling || !progress.complete) {
                continue;
            }
            if progress.complete {
                return Some(reading);
            }
            if progress.plies > to_beat {
                best = Some(reading);
                to_beat = progress.plies;
            }
        }
        best
    }
}
