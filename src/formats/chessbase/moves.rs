//! A game's moves, played out as they are decoded.
//!
//! They are stored depth first, the main line first. A mark before a move says that another can take
//! its place, and that one follows when the line has ended.

use std::{ops::Range, sync::LazyLock};

use super::{
    codec::MoveCoding,
    piece_lists::{PieceLists, ShortMove, short_moves, square},
};
use crate::rules::{
    board::{Color, Square, SquareSet, Wing},
    engine::{FastStep, Kind, Move, Piece, Position},
    play::{Board, Spelling, board::AnyPosition, spell},
    ruleset::Ruleset,
};

/// How many positions may wait for another move. A game would need as many plies.
const MOST_BRANCHES: usize = 10_000;

// The codes that are no piece's step.
const PASS: u8 = 0;
const SHORT_CASTLING: u8 = 9;
const LONG_CASTLING: u8 = 10;
const TWO_BYTES: u8 = 235;
const PADDING: u8 = 236;
const BRANCH: u8 = 254;
const END: u8 = 255;

static SHORT_MOVES: LazyLock<Vec<ShortMove>> = LazyLock::new(short_moves);

/// The moves in their stored order, which is how annotations count them.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The SAN of them all.
    pub text: String,
    pub end: EndOfMoves,
}

/// What shows where the moves end. Some stored games lack the last mark.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum EndOfMoves {
    #[default]
    Mark,
    /// The record has no more bytes.
    Record,
    /// A game without variations is followed by bytes that are no move.
    Nonsense,
}

pub(super) struct Node {
    pub text: Range<usize>,
    /// Whether its line goes on, with the next node.
    pub continues: bool,
    /// The next move that can take its place.
    pub alternative: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum MoveError {
    /// The position lacks the right.
    Castling(Color, Wing),
    /// The bytes name no legal move, or end too soon.
    Unplayable,
}

/// Decodes one game's moves.
pub(super) struct MoveDecoder<'p> {
    ruleset: &'p Ruleset,
    spelling: Spelling,
    coding: MoveCoding,
    position: Position<'p, u64>,
    lists: PieceLists,
    bytes: &'p [u8],
    tree: &'p mut Tree,
    /// The positions to come back to, each with the node that was first played from it.
    branches: Vec<(Position<'p, u64>, PieceLists, usize)>,
    /// The node that the next move takes the place of.
    replaced: Option<usize>,
}

/// Whether there is no move to need a position.
pub(super) fn is_empty(coding: MoveCoding, bytes: &[u8]) -> bool {
    bytes.first().is_none_or(|&first| !coding.by_squares && coding.unscramble(first, 0) == END)
}

impl<'p> MoveDecoder<'p> {
    /// Fills an empty tree.
    pub fn play_all(
        board: Board<'p>,
        coding: MoveCoding,
        bytes: &'p [u8],
        tree: &'p mut Tree,
    ) -> Result<(), MoveError> {
        let ruleset = board.ruleset();
        let spelling = board.own_spelling();
        let AnyPosition::Narrow(position) = board.position else { return Err(MoveError::Unplayable) };
        let lists = PieceLists::of(&position);
        let mut decoder = MoveDecoder {
            ruleset,
            spelling,
            coding,
            position,
            lists,
            bytes,
            tree,
            branches: Vec::new(),
            replaced: None,
        };
        let mut has_variations = false;
        decoder.tree.end = loop {
            has_variations |= !decoder.branches.is_empty();
            let is_last_line = decoder.branches.is_empty() && decoder.replaced.is_none();
            let is_spent = decoder.bytes.is_empty();
            match decoder.next() {
                // Bytes after the last line's end are left over from a longer game.
                Ok(true) if !decoder.end_line()? => return Ok(()),
                Ok(_) => {}
                Err(_) if is_spent && is_last_line => break EndOfMoves::Record,
                Err(MoveError::Unplayable) if !has_variations => break EndOfMoves::Nonsense,
                Err(error) => return Err(error),
            }
        };
        decoder.end_line().map(drop)
    }

    /// Takes a move or a mark. True at the end of a line.
    #[inline]
    fn next(&mut self) -> Result<bool, MoveError> {
        if self.coding.by_squares {
            let word = self.word()?;
            if word & 0x8000 != 0 {
                self.branch()?;
            }
            self.play(self.by_squares(word)?);
            return Ok(word & 0x4000 != 0);
        }
        match self.byte()? {
            END => return Ok(true),
            PADDING => {}
            BRANCH => self.branch()?,
            PASS => self.play(self.pass()?),
            SHORT_CASTLING => self.play(self.castle(Wing::Short)?),
            LONG_CASTLING => self.play(self.castle(Wing::Long)?),
            TWO_BYTES => self.word().and_then(|word| self.by_squares(word)).map(|mv| self.play(mv))?,
            code => self.play_short(*SHORT_MOVES.get(usize::from(code)).ok_or(MoveError::Unplayable)?)?,
        }
        Ok(false)
    }

    fn branch(&mut self) -> Result<(), MoveError> {
        if self.awaits_move() || self.branches.len() == MOST_BRANCHES {
            return Err(MoveError::Unplayable);
        }
        self.branches.push((self.position.clone(), self.lists, self.tree.nodes.len()));
        Ok(())
    }

    /// Goes back to the last branch, if there is one.
    fn end_line(&mut self) -> Result<bool, MoveError> {
        if self.awaits_move() {
            return Err(MoveError::Unplayable);
        }
        if let Some(last) = self.tree.nodes.last_mut() {
            last.continues = false;
        }
        let Some((position, lists, node)) = self.branches.pop() else { return Ok(false) };
        self.position = position;
        self.lists = lists;
        self.replaced = Some(node);
        Ok(true)
    }

    fn awaits_move(&self) -> bool {
        self.branches.last().is_some_and(|&(.., node)| node == self.tree.nodes.len())
    }

    #[inline]
    fn byte(&mut self) -> Result<u8, MoveError> {
        let &byte = self.bytes.split_off_first().ok_or(MoveError::Unplayable)?;
        Ok(self.coding.unscramble(byte, self.tree.nodes.len()))
    }

    fn word(&mut self) -> Result<u16, MoveError> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    /// Nearly every move is one for the engine's fast path, which takes it only if SAN needs no origin.
    #[inline]
    fn play_short(&mut self, ShortMove { letter, number, step }: ShortMove) -> Result<(), MoveError> {
        let us = self.position.turn();
        let kind = self.ruleset.names.letters.kind(letter);
        let is_pawn = letter == b'P';
        let from = self.lists.get(us, kind, number).ok_or(MoveError::Unplayable)?;
        let (files, ranks) = if is_pawn && us == Color::Black { (-step.0, -step.1) } else { step };
        let file = (from.0 % 8).wrapping_add_signed(files) % 8;
        let rank = (from.0 / 8).wrapping_add_signed(ranks) % 8;
        let to = Square(rank * 8 + file);
        let taken = self.position.kind_at(to);
        let captures = taken != Kind::NONE;
        let among = if is_pawn { u64::of(from) } else { u64::ALL };
        let fast = FastStep { kind, target: u64::of(to), among, captures, has_rival: false };
        let mut played = None;
        if !self.position.play_plain(fast, &mut played) && !self.position.play_searched(fast, &mut played) {
            return self.step(from, to, None).map(|mv| self.play(mv));
        }
        played.filter(|mv| mv.from == from).ok_or(MoveError::Unplayable)?;
        self.lists.set(us, kind, number, to);
        let start = self.tree.text.len();
        let text = &mut self.tree.text;
        let mut push = |byte: u8| text.push(char::from(byte & 0x7F));
        if !is_pawn || captures {
            push(if is_pawn { b'a' + from.0 % 8 } else { letter });
        }
        if captures {
            push(b'x');
            self.lists.take(&self.position, Piece { color: !us, kind: taken }, to);
        }
        push(b'a' + file);
        push(b'1' + rank);
        self.add_node(start);
        Ok(())
    }

    /// Six bits for each square, and two for a promotion. Chess960 castles from the king's goal to itself.
    fn by_squares(&self, word: u16) -> Result<Move, MoveError> {
        let from = square(word as u8 & 63);
        let to = square((word >> 6) as u8 & 63);
        let is_castling = match self.coding.is_chess960 {
            true => from == to,
            false => self.position.king(self.position.turn()) == Some(from) && from.0.abs_diff(to.0) == 2,
        };
        match to.0 % 8 {
            _ if word & 0xFFF == 0 => self.pass(),
            6 if is_castling => self.castle(Wing::Short),
            2 if is_castling => self.castle(Wing::Long),
            _ => self.step(from, to, Some(b"QRBN"[usize::from(word >> 12 & 3)])),
        }
    }

    /// A promotion needs a letter.
    fn step(&self, from: Square, to: Square, letter: Option<u8>) -> Result<Move, MoveError> {
        let position = &self.position;
        let kind = self.position.kind_at(from).some().ok_or(MoveError::Unplayable)?;
        let mut mv = position.candidates(kind, to, u64::of(from)).next().ok_or(MoveError::Unplayable)?;
        if !position.promotions(mv).is_empty() {
            mv.promotion = self.ruleset.names.letters.kind(letter.ok_or(MoveError::Unplayable)?);
        }
        position.is_legal(mv).then_some(mv).ok_or(MoveError::Unplayable)
    }

    fn castle(&self, wing: Wing) -> Result<Move, MoveError> {
        let mv = self.position.castle(wing).ok().filter(|&mv| self.position.is_legal(mv));
        mv.ok_or(MoveError::Castling(self.position.turn(), wing))
    }

    fn pass(&self) -> Result<Move, MoveError> {
        if self.position.in_check() { Err(MoveError::Unplayable) } else { Ok(Move::NULL) }
    }

    #[inline(never)]
    fn play(&mut self, mv: Move) {
        let start = self.tree.text.len();
        self.lists.follow(&self.position, mv);
        self.spelling.push_move(&mut self.tree.text, &self.position, mv);
        self.position.play(mv);
        self.add_node(start);
    }

    /// For the move that was just played, whose text starts there and lacks only its check mark.
    #[inline]
    fn add_node(&mut self, start: usize) {
        let Tree { nodes, text, .. } = &mut *self.tree;
        if let Some(mark) = spell::mark(&self.position) {
            text.push(mark);
        }
        if let Some(node) = self.replaced.take() {
            nodes[node].alternative = Some(nodes.len());
        }
        nodes.push(Node { text: start..text.len(), continues: true, alternative: None });
    }
}
