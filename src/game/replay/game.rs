//! A record with its verdict.

use std::{borrow::Cow, sync::Arc};

use super::{reading::Reading, resolver::fen_of};
use crate::{
    game::{
        diagnostic::{Code, Diagnostic},
        record::{Known, Record, Token, TokenKind},
    },
    rules::{
        board::{Color, GameResult, Outcome, PlayStatus},
        engine::{Claim, Claims, Ending, EndingRule, Finish, Kinds, Move, Stalemate},
        notation::{result, san::San},
        play::{Board, Spelling, board::AnyPosition, descriptive::KingSides},
        ruleset::{Alphabet, Ruleset, at_any_width},
    },
};

/// A game that has been read and replayed. It borrows from its [`Reader`](crate::Reader).
///
/// A broken game is a `Game` like any other: see [`is_valid`](Game::is_valid) and
/// [`diagnostics`](Game::diagnostics). [`cursor`](Game::cursor) walks its moves, and
/// [`into_owned`](Game::into_owned) keeps it.
///
/// ```
/// let mut reader = adli::Reader::new(r#"[White "Ash"] 1. f3 e5 2. g4 Qh4# 0-1"#.as_bytes());
/// let game = reader.next_game()?.unwrap();
/// assert_eq!((game.tag("White").as_deref(), game.plies()), (Some("Ash"), 4));
/// assert_eq!(game.ending(), Some(adli::Ending::Checkmate));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Game<'a> {
    pub(crate) record: Record<'a>,
    /// None if the record names rules that cannot be had.
    pub(crate) ruleset: Option<&'a Arc<Ruleset>>,
    pub(crate) reading: Reading,
    /// The move that each of the record's tokens makes, for those that were played.
    pub(crate) moves: &'a [Option<Move>],
    pub(super) diagnostics: &'a [Diagnostic],
    pub(super) plies: u32,
    /// Whether the main line was replayed to its end.
    pub(crate) is_whole: bool,
    pub(super) declared: Option<Outcome>,
    pub(crate) finish: Option<Finish>,
    /// The last legal position of the main line.
    pub(crate) end: Option<Board<'a>>,
    /// What a table of openings calls it, in place of its tags.
    pub(crate) opening: Option<&'a Opening>,
    /// Where it leaves the repertoire, if one was given.
    pub(crate) departure: Option<Departure>,
    /// The side of the player whose games were asked for.
    pub(crate) side: Option<Color>,
}

/// A named position.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub eco: String,
    pub name: String,
}

/// The last position of a game that a repertoire has.
#[derive(Clone, Debug)]
pub(crate) struct Departure {
    pub ply: u32,
    /// The repertoire's moves from there. None unless both it and the game go on.
    pub prepared: Option<Arc<str>>,
}

impl<'a> Game<'a> {
    /// The name of its file. `-` stands for standard input, and for whatever a [`Reader`](crate::Reader) reads.
    pub fn file(&self) -> &'a str {
        self.record.file()
    }

    /// Its place in its file, from 1.
    pub fn number(&self) -> u64 {
        self.record.number
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.record.place().line
    }

    /// The value of the first tag of a name, in any case.
    pub fn tag(&self, name: &str) -> Option<Cow<'a, str>> {
        self.record.tag(name)
    }

    /// Each tag's name and value, in the file's order.
    pub fn tags(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        self.record.pairs()
    }

    /// The rules that it was replayed under. None if it names rules that cannot be had.
    pub fn ruleset(&self) -> Option<&'a Ruleset> {
        self.ruleset.map(Arc::as_ref)
    }

    /// Whether it has no error. It may have warnings.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.first_error().is_none()
    }

    /// Its errors and warnings, in the order of the text.
    pub fn diagnostics(&self) -> &'a [Diagnostic] {
        self.diagnostics
    }

    /// How many plies of the main line were played, up to its first fault.
    pub fn plies(&self) -> u32 {
        self.plies
    }

    /// The result that the record declares. None for `*`.
    pub fn result(&self) -> Option<Outcome> {
        self.declared
    }

    /// What each side scored, and whether the game was played. A mark decides that: a sign such as `+/-`, or the
    /// Termination tag.
    pub(crate) fn scored(&self) -> Option<GameResult> {
        let written = self.record.written_result()?;
        let is_won = written.outcome().and_then(Outcome::winner).is_some();
        let play = match self.record.value(Known::Termination).and_then(|text| result::play_in_termination(&text)) {
            _ if written.play == PlayStatus::Forfeited => PlayStatus::Forfeited,
            Some(play) => play,
            None if self.record.main_line().moves().nth(1).is_some() => PlayStatus::Played,
            None if written.halves == [0, 0] => PlayStatus::Forfeited,
            None if is_won && self.has_usual_start() => PlayStatus::PresumedForfeit,
            None => PlayStatus::Played,
        };
        Some(GameResult { play, ..written })
    }

    fn has_usual_start(&self) -> bool {
        let is_usual = |start: Board<'_>| start.key() == Board::start(start.ruleset(), 0).key();
        self.record.known(Known::Fen).is_none() || self.start().is_some_and(is_usual)
    }

    /// The result that the last legal position forces.
    pub fn outcome(&self) -> Option<Outcome> {
        self.finish.map(|finish| finish.outcome)
    }

    /// Why the last legal position ends the game.
    pub fn ending(&self) -> Option<Ending> {
        self.finish.map(|finish| finish.ending)
    }

    /// The grounds on which a result may be claimed in the last legal position.
    pub fn claims(&self) -> Vec<Claim> {
        self.judged_claims().iter().collect()
    }

    /// The result that those [`claims`](Self::claims) would bring: in chess a draw, but in xiangqi a loss for the side
    /// that checks without end. None if there are none.
    pub fn claim_outcome(&self) -> Option<Outcome> {
        self.judged_claims().outcome()
    }

    pub(crate) fn judged_claims(&self) -> Claims {
        if self.finish.is_none()
            && let Some(end) = &self.end
            && let Some(start) = self.start()
        {
            end.claims(&start, self.main_line())
        } else {
            Claims::default()
        }
    }

    /// The last legal position, in the ruleset's own letters.
    pub fn final_fen(&self) -> Option<String> {
        self.end.as_ref().map(Board::fen)
    }

    #[inline]
    pub(crate) fn first_error(&self) -> Option<&'a Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
    }

    /// The position before the first move.
    pub(crate) fn start(&self) -> Option<Board<'a>> {
        let ruleset = self.end.as_ref()?.ruleset();
        match fen_of(&self.record) {
            Some((text, _)) => Board::read_fen(ruleset, &text, self.reading.free_castling).ok().map(|(board, _)| board),
            None => Some(Board::start(ruleset, self.reading.start)),
        }
    }

    /// The main line's legal moves.
    #[inline]
    pub(crate) fn main_line(&self) -> impl Iterator<Item = Move> + use<'a> {
        let moves = self.moves;
        self.record.main_line().tokens().filter_map(move |(index, _)| moves[index])
    }

    /// The one legal move that a written move would name on a board, as this game is read.
    pub(crate) fn resolve(&self, board: &Board<'_>, san: San) -> Option<Move> {
        let ruleset = board.ruleset();
        let letters = &self.reading.letters(ruleset);
        let reader = self.reading.reader(ruleset, letters);
        at_any_width!(AnyPosition, &board.position, position => {
            if position.is_closed() { None } else { reader.resolve(position, san).ok() }
        })
    }

    /// Whether any of its moves is in descriptive notation.
    pub(crate) fn has_descriptive_moves(&self) -> bool {
        self.record.tokens.iter().any(|token| matches!(token.kind, TokenKind::Move(San::Descriptive(_))))
    }

    /// The half of the board in which each king starts.
    pub(crate) fn king_sides(&self) -> KingSides {
        self.ruleset().map_or_else(KingSides::default, |ruleset| self.reading.king_sides(ruleset, &self.record))
    }

    /// Whether the record is known to spell every move just as [`Self::own_spelling`] would.
    /// The replay warns of any other spelling, unless the ruleset leaves the writer a choice.
    pub(crate) fn is_canonical(&self) -> bool {
        let leaves_no_choice = |ruleset: &Ruleset| {
            let laws = ruleset.laws();
            let notation = &ruleset.spec.notation;
            let marks_only_mate = laws
                .ending_order
                .iter()
                .all(|&rule| laws.has(rule) == matches!(rule, EndingRule::Checkmate | EndingRule::Stalemate));
            // A promotion that leaves no choice need not be written.
            let may_be_unsaid = |kind| laws.choices(kind).len() == 1 || laws.piece(kind).promotion_limit.is_some();
            (marks_only_mate && laws.stalemate == Stalemate::Draw)
                && (!laws.kinds().any(may_be_unsaid) && !laws.drops && ruleset.names.promoted_forms == Kinds::NONE)
                && (ruleset.names.alphabets.len() == 1 && !notation.pawn_letter && !notation.relative)
        };
        let respelled = [Code::SloppyNotation, Code::WrongCheckMark, Code::WrongCaptureMark, Code::TooManyFaults];
        let is_unusual = |token: &Token| matches!(token.kind, TokenKind::Move(San::Null | San::Descriptive(_)));
        self.ruleset().is_some_and(leaves_no_choice)
            && self.reading.language.is_none()
            && self.is_valid()
            && !respelled.into_iter().any(|code| self.has(code))
            && !self.record.tokens.iter().any(is_unusual)
    }

    /// SAN in the letters and rank numbers that the record itself uses.
    pub(crate) fn own_spelling(&self) -> Option<Spelling> {
        let ruleset = self.ruleset?;
        let alphabet = if self.reading.language.is_some() {
            ruleset.names.own_alphabet()
        } else {
            own_alphabet(ruleset, &self.record)
        };
        // Coordinates say nothing of how their writer would number the ranks in SAN.
        let is_san = |token: &Token| matches!(token.kind, TokenKind::Move(San::Step(step)) if !step.is_coordinates());
        let counts_from_zero = self.reading.first_rank != 1 && self.record.tokens.iter().any(is_san);
        Some(Spelling::new(ruleset, alphabet, if counts_from_zero { 0 } else { 1 }))
    }
}

/// The first of the ruleset's alphabets that has every letter of the record's moves.
pub(super) fn own_alphabet<'r>(ruleset: &'r Ruleset, record: &Record<'_>) -> &'r Alphabet {
    let alphabets = &ruleset.names.alphabets;
    let fits = |alphabet: &&Alphabet| {
        let is_foreign = |letter| !alphabet.has(letter) && ruleset.names.letters.kind(letter).some().is_some();
        let has_foreign = |token: &Token| matches!(token.kind, TokenKind::Move(san) if san.letters().any(is_foreign));
        alphabets.len() == 1 || !record.tokens.iter().any(has_foreign)
    };
    alphabets.iter().find(fits).unwrap_or(&alphabets[0])
}
