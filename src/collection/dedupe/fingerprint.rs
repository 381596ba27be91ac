//! What makes a game the game that it is, and one copy of it richer than another.

use std::{cmp::Reverse, hash::Hash};

use super::{facts::Facts, fuzzy::FuzzyKeys};
use crate::{
    collection::{hash::hash, normalize, person::is_unknown},
    game::{
        diagnostic::Code,
        record::{Known, Line, REPAIR_NOTE, TokenKind},
        replay::Game,
    },
    query::Field,
    rules::board::PlayStatus,
    scan::Product,
};

/// The hash of one move.
pub(super) type MoveHash = [u8; 4];

pub(crate) struct Fingerprint {
    /// A hash of the players, the rules and the start. Duplicates share it.
    pub(super) pairing: u64,
    pub(super) letter_sums: [u32; 2],
    pub(super) fuzzy: Option<FuzzyKeys>,
    /// The main line.
    pub(super) moves: Vec<MoveHash>,
    pub(super) facts: Facts,
    pub(super) quality: Quality,
    /// Whether it has notes that no legal move leads to, which cannot be merged.
    pub(super) has_stranded_notes: bool,
    /// `file:line`.
    pub(super) place: String,
}

/// The part of a fingerprint that stays in memory.
#[derive(Clone, Debug)]
pub(super) struct IndexEntry {
    /// Only games that share it are compared.
    pub group: u64,
    /// The hash of its whole main line.
    pub line: u64,
    pub facts: Facts,
    pub quality: Quality,
    /// Its number among all games, in the order of the input.
    pub game: u32,
}

/// Of two copies the greater is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Quality {
    pub plies: u32,
    pub is_valid: bool,
    pub has_result: bool,
    pub notes: Annotations,
    /// The number of its input, so that the earlier one's is greater.
    pub input: Reverse<u32>,
    /// How many tags say anything.
    pub tags: u8,
}

/// Twice the comments, NAGs, variations, moves in them and marks of a forfeit, plus one if no repair has left a comment.
/// They share a number because a [`Quality`] is kept for every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Annotations(pub u16);

impl Annotations {
    fn of(game: &Game<'_>) -> Annotations {
        let record = &game.record;
        let comments = record.tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        let repairs = comments.filter(|token| record.comment(token).starts_with(REPAIR_NOTE)).count();
        let is_marked = game.scored().is_some_and(|result| result.play == PlayStatus::Forfeited);
        let annotations = record.tokens.len().saturating_sub(game.plies() as usize + repairs) + usize::from(is_marked);
        Annotations((2 * annotations + usize::from(repairs == 0)).try_into().unwrap_or(u16::MAX))
    }

    pub fn annotations(self) -> u16 {
        self.0 / 2
    }
}

impl Fingerprint {
    pub fn of(game: &Game<'_>, is_fuzzy: bool) -> Fingerprint {
        let moves = moves(game);
        let start = start(game);
        let tags = game.tags().filter(|(_, value)| value.contains(char::is_alphanumeric)).count();
        let facts = Facts::of(game);
        Fingerprint {
            pairing: pairing(game, start, &moves),
            letter_sums: letter_sums(game),
            fuzzy: is_fuzzy.then(|| FuzzyKeys::of(game, start, &moves)),
            moves,
            facts,
            has_stranded_notes: !game.is_valid()
                && (game.has(Code::UnclosedComment) || has_notes_past_fault(game, game.record.main_line())),
            quality: Quality {
                plies: game.plies(),
                is_valid: game.is_valid(),
                has_result: facts.has_result(),
                notes: Annotations::of(game),
                input: Reverse(0),
                tags: tags.try_into().unwrap_or(u8::MAX),
            },
            place: format!("{}:{}", game.file(), game.line()),
        }
    }

    /// The groups within which it is compared.
    pub(super) fn groups(&self) -> impl Iterator<Item = u64> {
        let fuzzy = self.fuzzy.iter().flat_map(|keys| keys.groups).flatten();
        fuzzy.map(u64::from).chain([self.pairing])
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.moves) + self.place.len()
    }
}

impl Product for Vec<Fingerprint> {
    fn size(&self) -> usize {
        self.iter().map(Fingerprint::size).sum()
    }
}

fn has_notes_past_fault(game: &Game<'_>, line: Line<'_>) -> bool {
    line.moves().any(|(index, notes)| match game.moves[index] {
        Some(_) => notes.variations().any(|variation| has_notes_past_fault(game, variation)),
        None => !notes.is_empty(),
    })
}

/// Moves past a fault count by their text, or games that break alike would pass for one.
fn moves(game: &Game<'_>) -> Vec<MoveHash> {
    let record = &game.record;
    let hash_token = |(index, _): (usize, _)| match game.moves[index] {
        Some(mv) => hash_of_move(mv.packed()),
        None => hash_of_move(record.slice(record.tokens[index].span).trim_end_matches(['+', '#'])),
    };
    let mut moves: Vec<_> = record.main_line().moves().map(hash_token).collect();
    // A copy may be cut off in the middle of a move.
    if game.plies() > 0 && moves.len() == game.plies() as usize + 1 {
        moves.pop();
    }
    moves
}

#[inline]
pub(super) fn hash_of_move(mv: impl Hash) -> MoveHash {
    (hash(mv) as u32).to_le_bytes()
}

/// For each player, a sum over the name's letters. It is quick to make, and games of one pairing share it.
pub(super) fn letter_sums(game: &Game<'_>) -> [u32; 2] {
    let weight = |letter: char| u32::from(letter).wrapping_mul(0x9E37_79B1).rotate_left(13).wrapping_mul(0x85EB_CA6B);
    let add = |sum: u32, letter| sum.wrapping_add(weight(letter));
    [Field::White, Field::Black].map(|field| {
        let name = field.of(game);
        match name.text().unwrap_or_default() {
            name if name.is_ascii() => {
                name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase().into()).fold(0, add)
            }
            name => normalize::letters(name).chars().fold(0, add),
        }
    })
}

/// A hash of the rules and the starting position.
fn start(game: &Game<'_>) -> u64 {
    let rules = game.ruleset().map(|ruleset| ruleset.name()).ok_or_else(|| game.record.value(Known::Variant));
    hash((rules, game.start().map(|board| board.key()).ok_or_else(|| game.record.value(Known::Fen))))
}

fn pairing(game: &Game<'_>, start: u64, moves: &[MoveHash]) -> u64 {
    let letters = |field: Field| normalize::letters(field.of(game).text().unwrap_or_default());
    let players = [Field::White, Field::Black].map(letters);
    let is_nameless = players.iter().any(|name| is_unknown(name));
    // Without names or without moves, a shared beginning proves nothing, so more must agree.
    let whole = (is_nameless || moves.is_empty()).then(|| (letters(Field::Event), moves));
    // The chapters of a repertoire may differ in their variations alone.
    let analysis = is_nameless.then(|| game.moves.iter().flatten().collect::<Vec<_>>());
    let words = (is_nameless && moves.is_empty()).then(|| letters(Field::Movetext));
    hash((players.map(|name| normalize::rotated(&name)), start, whole, analysis, words))
}
