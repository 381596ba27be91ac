//! What a record leaves unsaid, and the other ways in which it might be read.

use std::borrow::Cow;

use super::resolver::{InputLetters, InputNotation, fen_of};
use crate::{
    game::record::{Known, Record, TokenKind},
    rules::{
        board::{Color, SquareSet},
        notation::{
            language::{LANGUAGES, Language},
            san::{NO_LETTER, San, Step, UNSAID},
            typing::Typing,
        },
        play::{Board, board::AnyPosition, descriptive::KingSides, resolve::MoveReader},
        ruleset::{Letters, Ruleset, at_any_width},
    },
};

/// One way to read a record under a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    /// Which of the ruleset's starting positions a game without a FEN starts from.
    pub start: usize,
    /// None for the ruleset's own letters.
    pub language: Option<&'static Language>,
    /// The number of White's first rank.
    pub first_rank: u8,
    /// Whether castling starts from any file, though the ruleset fixes it.
    pub free_castling: bool,
    /// Whether the pawn's letter means a promoted pawn.
    pub promoted_as_pawn: bool,
    pub notation: InputNotation,
    pub typing: Typing,
}

impl Reading {
    #[inline]
    pub(super) fn usual(letters: InputLetters, notation: InputNotation) -> Reading {
        let language = match letters {
            InputLetters::Fixed(language) if !language.is_english() => Some(language),
            _ => None,
        };
        Reading {
            start: 0,
            language,
            first_rank: 1,
            free_castling: false,
            promoted_as_pawn: false,
            notation,
            typing: Typing::Usual,
        }
    }

    /// What each letter of the moves means.
    #[inline]
    pub fn letters(self, ruleset: &Ruleset) -> Cow<'_, Letters> {
        let laws = ruleset.laws();
        match (self.language, laws.pawn) {
            (Some(language), _) => Cow::Owned(ruleset.names.letters_in(language)),
            (None, Some(pawn))
                if self.promoted_as_pawn
                    && let &[promoted] = laws.choices(pawn) =>
            {
                Cow::Owned(ruleset.names.letters.with_promoted(promoted))
            }
            (None, _) => Cow::Borrowed(&ruleset.names.letters),
        }
    }

    /// Reads moves in this way. `letters` are its [own](Self::letters).
    #[inline]
    pub fn reader<'r>(self, ruleset: &'r Ruleset, letters: &'r Letters) -> MoveReader<'r> {
        MoveReader { ruleset, letters, first_rank: self.first_rank, typing: self.typing }
    }

    /// The same with the typing that a record's moves show, if that is not the usual one. `has_failed` lets weaker
    /// signs count.
    #[cold]
    pub(super) fn as_typed(self, ruleset: &Ruleset, record: &Record<'_>, has_failed: bool) -> Option<Reading> {
        let steps = || {
            record.tokens.iter().filter_map(|token| match token.kind {
                TokenKind::Move(San::Step(step)) if !step.is_coordinates() => Some((step, record.slice(token.span))),
                _ => None,
            })
        };
        let letters = self.letters(ruleset);
        let starts_as_piece = |step: Step| {
            step.letter == NO_LETTER && step.from_file != UNSAID && letters.kind(b'A' + step.from_file).some().is_some()
        };
        let mut capitals = 0;
        let mut small = 0;
        let mut may_be_small = false;
        let mut is_doubled = false;
        let mut is_russian = false;
        for (step, text) in steps() {
            if step.letter == NO_LETTER {
                may_be_small |= starts_as_piece(step);
                is_doubled |= starts_as_piece(step) && step.from_file == step.file;
                small += usize::from(starts_as_piece(step) && step.from_file >= ruleset.geometry().files);
            } else if text.starts_with(|first: char| first.is_ascii_lowercase()) {
                small += 1;
            } else {
                capitals += 1;
                // Where the king has its two letters, a `K` alone is the knight.
                is_russian |= starts_with_russian_letter(text) && (has_failed || step.letter == b'K');
            }
        }
        let typing = if (small > 0 && small >= capitals) || (has_failed && may_be_small && capitals == 0) {
            Some(Typing::SmallLetters)
        } else if is_russian {
            Some(Typing::LookAlikes)
        } else {
            // Where pawns step sideways too, one may need its own file.
            (is_doubled && ruleset.has_modern_pieces()).then_some(Typing::MissedCapitals)
        };
        Some(Reading { typing: typing?, ..self })
    }

    /// The half of the board in which each king starts: in the game's FEN, if that has all the pieces, or else in
    /// the ruleset's starting position.
    pub(super) fn king_sides(self, ruleset: &Ruleset, record: &Record<'_>) -> KingSides {
        let own = Board::start(ruleset, self.start);
        let given = fen_of(record).and_then(|(fen, _)| Board::from_fen(ruleset, &fen).ok());
        let size =
            |board: &Board<'_>| at_any_width!(AnyPosition, &board.position, position => position.occupied().count());
        let start = given.filter(|given| given.move_number() == 1 && size(given) == size(&own)).unwrap_or(own);
        let king = ruleset.laws().king.unwrap_or(ruleset.names.letters.kind(b'K'));
        let is_left = |square| ruleset.geometry().file(square) < ruleset.geometry().files / 2;
        KingSides(Color::BOTH.map(|color| {
            at_any_width!(AnyPosition, &start.position, position => position.pieces(color, king).only().is_some_and(is_left))
        }))
    }

    /// Whether the moves have letters that other programs would read otherwise.
    pub fn has_foreign_letters(self) -> bool {
        self.language.is_some() || self.promoted_as_pawn
    }

    /// The other readings that are worth trying, the likeliest first.
    #[cold]
    pub(super) fn others(
        self,
        ruleset: &Ruleset,
        record: &Record<'_>,
        letters: InputLetters,
        may_shuffle: bool,
    ) -> Vec<Reading> {
        let starts = if record.known(Known::Fen).is_some() { 1 } else { ruleset.start_count() };
        let first_ranks: &[u8] =
            if ruleset.spec.notation.ranks_from_zero && !record.has_own_letters() { &[1, 0] } else { &[1] };
        let castlings: &[bool] = if may_shuffle { &[false, true] } else { &[false] };
        let mut candidates = vec![self.language];
        if matches!(letters, InputLetters::Guessed) {
            candidates.extend(languages(ruleset, record).map(Some));
        }
        let mut readings = Vec::new();
        for language in candidates {
            for &first_rank in first_ranks {
                for &free_castling in castlings {
                    let others =
                        (0..starts).map(|start| Reading { start, language, first_rank, free_castling, ..self });
                    readings.extend(others.filter(|&other| other != self));
                }
            }
        }
        if ruleset.spec.notation.promoted_as_pawn {
            readings.push(Reading { promoted_as_pawn: true, ..self });
        }
        readings
    }

    /// How it differs from the usual reading, to follow "read".
    pub(super) fn describe(self, ruleset: &Ruleset, usual: Reading) -> String {
        let mut differences = Vec::new();
        if self.start != usual.start {
            let placement = ruleset.spec.start[self.start].split(' ').next().unwrap_or_default();
            differences.push(format!("from the starting position {placement}"));
        }
        if self.language != usual.language
            && let Some(language) = self.language
        {
            differences.push(format!("with {} piece letters", language.name));
        }
        if self.first_rank != usual.first_rank {
            differences.push("with ranks numbered from 0".into());
        }
        if self.free_castling {
            differences.push("with castling from any file".into());
        }
        if self.promoted_as_pawn {
            differences.push("with the pawn's letter for a promoted pawn".into());
        }
        crate::words::list(differences, "and")
    }
}

fn starts_with_russian_letter(text: &str) -> bool {
    ["К", "Ф", "Л", "С", "Kp", "Kр"].into_iter().any(|letter| text.starts_with(letter))
}

/// The languages that have a letter which the record uses and the ruleset lacks.
/// Trying any other could hide a typo. Older games have none, as their pieces go by many letters in English alone.
fn languages(ruleset: &Ruleset, record: &Record<'_>) -> impl Iterator<Item = &'static Language> + use<> {
    let lacks = |letter: &u8| ruleset.names.letters.kind(*letter).some().is_none();
    let mut strange = [false; 128];
    if ruleset.has_modern_pieces() {
        for token in record.tokens {
            let TokenKind::Move(san) = token.kind else { continue };
            for letter in san.letters().filter(lacks) {
                strange[usize::from(letter)] = true;
            }
        }
    }
    let is_first_of_its_letters =
        |language: &&Language| LANGUAGES.iter().find(|other| other.pairs().eq(language.pairs())) == Some(language);
    LANGUAGES
        .iter()
        .filter(move |language| language.pairs().any(|(_, letter)| strange[usize::from(letter)]))
        .filter(is_first_of_its_letters)
}
