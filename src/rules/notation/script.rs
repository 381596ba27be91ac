//! How KIF, CSA and USI name pieces, squares and moves.

use super::{
    fen::FenPiece,
    usi::{Address, Usi},
};
use crate::rules::board::Color;

/// The notation of a file of shogi.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Script {
    /// `７六歩(77)`, and KI2's `▲７六歩`.
    Kif,
    /// `+7776FU`.
    Csa,
    /// `7g7f`.
    Usi,
}

/// What one kind of piece is called.
#[derive(Debug)]
pub(crate) struct PieceName {
    /// As White's.
    pub piece: FenPiece,
    pub code: &'static str,
    /// In a move. The first is the one that is written.
    pub words: &'static [&'static str],
    /// In a diagram.
    pub character: char,
}

const fn name(symbol: &[u8], code: &'static str, words: &'static [&'static str], character: char) -> PieceName {
    let piece = FenPiece { letter: symbol[symbol.len() - 1], is_form: symbol.len() > 1, promoted: false };
    PieceName { piece, code, words, character }
}

/// Those that can be held come first, in the order in which a hand is listed.
pub(crate) const PIECES: [PieceName; 14] = [
    name(b"R", "HI", &["飛"], '飛'),
    name(b"B", "KA", &["角"], '角'),
    name(b"G", "KI", &["金"], '金'),
    name(b"S", "GI", &["銀"], '銀'),
    name(b"N", "KE", &["桂"], '桂'),
    name(b"L", "KY", &["香"], '香'),
    name(b"P", "FU", &["歩"], '歩'),
    name(b"K", "OU", &["玉", "王"], '玉'),
    name(b"+R", "RY", &["龍", "竜"], '龍'),
    name(b"+B", "UM", &["馬"], '馬'),
    name(b"+S", "NG", &["成銀", "全"], '全'),
    name(b"+N", "NK", &["成桂", "圭"], '圭'),
    name(b"+L", "NY", &["成香", "杏"], '杏'),
    name(b"+P", "TO", &["と"], 'と'),
];

pub(crate) const WIDE_DIGITS: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
pub(crate) const KANJI_DIGITS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

impl PieceName {
    /// Of either side's piece.
    pub fn of(piece: FenPiece) -> Option<&'static PieceName> {
        PIECES
            .iter()
            .find(|name| name.piece.letter == piece.letter.to_ascii_uppercase() && name.piece.is_form == piece.is_form)
    }
}

impl Script {
    /// A square of a board of at most nine files and ranks.
    pub fn square(self, square: Address) -> String {
        format!("{}{}", self.file(square.file), self.rank(square.rank))
    }

    pub fn file(self, file: u8) -> char {
        if self == Script::Kif { WIDE_DIGITS[usize::from(file - 1)] } else { char::from(b'0' + file) }
    }

    pub fn rank(self, rank: u8) -> char {
        match self {
            Script::Kif => KANJI_DIGITS[usize::from(rank - 1)],
            Script::Csa => char::from(b'0' + rank),
            Script::Usi => char::from(b'a' + rank - 1),
        }
    }

    /// A move of `piece`. `last` is where the move before it ended. None if the script has no name for the piece.
    pub fn spell(self, mv: Usi, piece: FenPiece, last: Option<Address>) -> Option<String> {
        let (from, promotes) = match mv {
            Usi::Step { from, promotes, .. } => (Some(Script::Csa.square(from)), promotes),
            Usi::Drop { .. } => (None, false),
        };
        let to = self.square(mv.to());
        Some(match self {
            Script::Kif => {
                let to = if last == Some(mv.to()) { "同\u{3000}" } else { &to };
                let from = from.map_or("打".into(), |from| format!("({from})"));
                format!("{to}{}{}{from}", PieceName::of(piece)?.words[0], if promotes { "成" } else { "" })
            }
            Script::Csa => {
                let name = PieceName::of(FenPiece { is_form: piece.is_form || promotes, ..piece })?;
                let side = Color::of_letter(piece.letter).pick('+', '-');
                format!("{side}{}{to}{}", from.as_deref().unwrap_or("00"), name.code)
            }
            Script::Usi => {
                let mut text = String::new();
                mv.push_to(&mut text);
                text
            }
        })
    }
}
