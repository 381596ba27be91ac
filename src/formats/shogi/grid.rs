//! What stands where, and what is in hand. Unlike a position, it follows any move, legal or not.

use std::{
    ops::{Index, IndexMut},
    sync::{Arc, LazyLock},
};

use crate::rules::{
    board::{Color, Diagram, Figure, Geometry},
    notation::{
        fen::FenPiece,
        script::PIECES,
        usi::{Address, Usi},
    },
    play::Board,
    ruleset::{Ruleset, Rulesets},
};

pub(super) static SHOGI: LazyLock<Arc<Ruleset>> =
    LazyLock::new(|| Rulesets::new().get("shogi").expect("it is built in"));

pub(super) static USUAL: LazyLock<Grid> = LazyLock::new(|| {
    let start = Board::start(&SHOGI, 0);
    Grid::of(&start.diagram(&start.own_spelling())).expect("it has nine files and ranks")
});

/// How many of [`PIECES`] can be held.
pub(super) const HELD: usize = 7;

/// Each handicap's name, and the squares that Gote leaves empty.
const HANDICAPS: [(&str, &[u8]); 17] = [
    ("平手", &[]),
    ("香落ち", &[11]),
    ("右香落ち", &[91]),
    ("両香落ち", &[11, 91]),
    ("角落ち", &[22]),
    ("飛車落ち", &[82]),
    ("飛香落ち", &[82, 11]),
    ("二枚落ち", &[82, 22]),
    ("三枚落ち", &[82, 22, 11]),
    ("四枚落ち", &[82, 22, 11, 91]),
    ("五枚落ち", &[82, 22, 11, 91, 81]),
    ("左五枚落ち", &[82, 22, 11, 91, 21]),
    ("六枚落ち", &[82, 22, 11, 91, 21, 81]),
    ("左七枚落ち", &[82, 22, 11, 91, 21, 81, 31]),
    ("右七枚落ち", &[82, 22, 11, 91, 21, 81, 71]),
    ("八枚落ち", &[82, 22, 11, 91, 21, 81, 31, 71]),
    ("十枚落ち", &[82, 22, 11, 91, 21, 81, 31, 71, 41, 61]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    /// As a diagram is read: from the top, and from the left.
    pub rows: [[Option<FenPiece>; 9]; 9],
    /// By colour, and in the order of [`PIECES`].
    pub hands: [[u8; HELD]; 2],
    pub turn: Color,
    /// Where the last move ended.
    pub last: Option<Address>,
}

/// A piece as a side's.
pub(super) fn owned_by(color: Color, piece: FenPiece) -> FenPiece {
    FenPiece { letter: color.case(piece.letter.to_ascii_uppercase()) as u8, ..piece }
}

/// None for a king.
fn slot_in_hand(letter: u8) -> Option<usize> {
    PIECES[..HELD].iter().position(|name| name.piece.letter == letter.to_ascii_uppercase())
}

impl Grid {
    pub const EMPTY: Grid = Grid { rows: [[None; 9]; 9], hands: [[0; HELD]; 2], turn: Color::White, last: None };

    /// None for a board of another size.
    pub fn of(diagram: &Diagram) -> Option<Grid> {
        let geometry @ Geometry { files: 9, ranks: 9 } = diagram.geometry else { return None };
        let symbol = |figure: &Figure| {
            owned_by(
                figure.color,
                FenPiece { letter: figure.letter, is_form: figure.is_promoted_form, promoted: false },
            )
        };
        let mut grid = Grid { turn: diagram.turn, ..Grid::EMPTY };
        for (square, figure) in geometry.squares().zip(&diagram.cells) {
            grid[Address::of(square, geometry)] = figure.as_ref().map(symbol);
        }
        for (figure, count) in &diagram.pockets {
            grid.give(figure.color, symbol(figure), *count).ok()?;
        }
        Some(grid)
    }

    pub fn of_handicap(name: &str) -> Option<Grid> {
        let name = name.trim_end_matches('ち');
        let (_, missing) = HANDICAPS.iter().find(|(known, _)| known.trim_end_matches('ち') == name)?;
        let mut grid = Grid { turn: if missing.is_empty() { Color::White } else { Color::Black }, ..USUAL.clone() };
        for square in *missing {
            grid[Address { file: square / 10, rank: square % 10 }] = None;
        }
        Some(grid)
    }

    /// The name of the handicap that starts so, or of none.
    pub fn handicap(&self) -> Option<&'static str> {
        HANDICAPS.iter().map(|&(name, _)| name).find(|name| Grid::of_handicap(name).as_ref() == Some(self))
    }

    /// Gives a side some of a piece to hold.
    pub fn give(&mut self, color: Color, piece: FenPiece, amount: u8) -> Result<(), &'static str> {
        let slot = slot_in_hand(piece.letter).filter(|_| !piece.is_form);
        let held = &mut self.hands[color.index()][slot.ok_or("a king or a promoted piece cannot be in hand")?];
        *held = held.saturating_add(amount);
        Ok(())
    }

    pub fn mover_holds(&self, letter: u8) -> bool {
        slot_in_hand(letter).is_some_and(|slot| self.hands[self.turn.index()][slot] > 0)
    }

    /// How many of each piece that can be held there are, on the board and in hand.
    pub fn material(&self) -> [usize; HELD] {
        std::array::from_fn(|index| {
            let pieces = self.rows.as_flattened().iter().flatten();
            let on_board =
                pieces.filter(|piece| piece.letter.eq_ignore_ascii_case(&PIECES[index].piece.letter)).count();
            on_board + self.hands.iter().map(|hand| usize::from(hand[index])).sum::<usize>()
        })
    }

    /// The piece that a move would move, if there is one.
    pub fn mover(&self, mv: Usi) -> Option<FenPiece> {
        match mv {
            Usi::Step { from, .. } => self[from],
            Usi::Drop { letter, .. } => Some(owned_by(self.turn, FenPiece { letter, is_form: false, promoted: false })),
        }
    }

    pub fn play(&mut self, mv: Usi) {
        let mut piece = self.mover(mv);
        match mv {
            Usi::Step { from, promotes, .. } => {
                self[from] = None;
                piece = piece.map(|piece| FenPiece { is_form: piece.is_form || promotes, ..piece });
            }
            Usi::Drop { letter, .. } => self.change_hand(letter, -1),
        }
        if let Some(taken) = std::mem::replace(&mut self[mv.to()], piece) {
            self.change_hand(taken.letter, 1);
        }
        self.last = Some(mv.to());
        self.turn = !self.turn;
    }

    fn change_hand(&mut self, letter: u8, change: i8) {
        if let Some(slot) = slot_in_hand(letter) {
            let held = &mut self.hands[self.turn.index()][slot];
            *held = held.saturating_add_signed(change);
        }
    }

    pub fn fen(&self) -> String {
        let spell_run = |run: &[Option<FenPiece>]| match run[0] {
            Some(piece) => format!("{}{}", if piece.is_form { "+" } else { "" }, char::from(piece.letter)),
            None => run.len().to_string(),
        };
        let rows =
            self.rows.map(|row| row.chunk_by(|one, next| one.or(*next).is_none()).map(spell_run).collect::<String>());
        let hand = |color: Color| {
            let held = PIECES.iter().zip(self.hands[color.index()]);
            held.flat_map(move |(name, count)| std::iter::repeat_n(color.case(name.piece.letter), count.into()))
        };
        let hands: String = Color::BOTH.into_iter().flat_map(hand).collect();
        format!("{}[{hands}] {} - - 0 1", rows.join("/"), self.turn.pick('w', 'b'))
    }

    /// None if the position is impossible.
    pub fn board(&self) -> Option<Board<'static>> {
        Board::from_fen(&SHOGI, &self.fen()).ok()
    }
}

/// For an address on the board.
impl Index<Address> for Grid {
    type Output = Option<FenPiece>;

    fn index(&self, Address { file, rank }: Address) -> &Option<FenPiece> {
        &self.rows[usize::from(rank - 1)][usize::from(9 - file)]
    }
}

impl IndexMut<Address> for Grid {
    fn index_mut(&mut self, Address { file, rank }: Address) -> &mut Option<FenPiece> {
        &mut self.rows[usize::from(rank - 1)][usize::from(9 - file)]
    }
}
