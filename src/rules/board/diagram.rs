//! A position as plain data, to be drawn.

use serde::{Deserialize, Serialize};

use super::{Color, Geometry, Square};

/// All that a picture of a position needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagram {
    pub geometry: Geometry,
    pub style: DiagramStyle,
    /// What White and Black are called.
    pub sides: [String; 2],
    /// Two opposite corners of White's palace, if one is to be drawn.
    pub palace: Option<[Square; 2]>,
    /// The number that the record gives White's first rank.
    pub first_rank: u8,
    /// One entry for each square, in square order.
    pub cells: Vec<Option<Figure>>,
    /// Pieces in hand, with how many of each.
    pub pockets: Vec<(Figure, u8)>,
    pub turn: Color,
    /// Squares to draw the eye to, such as those of the last move.
    pub marked: Vec<Square>,
}

/// A piece in a diagram.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Figure {
    pub color: Color,
    /// In upper case. That of a promoted form is the letter of the piece that it was.
    pub letter: u8,
    pub is_promoted_form: bool,
    /// As the ruleset names it.
    pub name: String,
    pub shape: Shape,
    /// What its disc or tile bears in place of the letter.
    pub character: Option<char>,
}

/// How the board is drawn. None of it bears on the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct DiagramStyle {
    pub board: Surface,
    /// Whether a river runs between the two middle ranks.
    pub river: bool,
    /// Whether diagonals cross the squares to which each king is confined.
    pub palaces: bool,
    /// Whether the two long diagonals cross the board.
    pub diagonals: bool,
    /// Whether every piece is a disc, red for White and black for Black.
    pub discs: bool,
    /// The tile that every piece is, in place of a figure or a disc.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Tile>,
}

/// A flat piece that bears a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tile {
    /// Of one colour for both sides, and pointing at the enemy.
    Wedge,
    /// Inscribed in green for White and in red for Black.
    Octagon,
}

/// What the pieces stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Surface {
    /// Light and dark squares.
    #[default]
    Chequered,
    /// Squares of one colour.
    Plain,
    /// The points where lines cross.
    Points,
}

/// The drawing of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shape {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
    Shah,
    Firzan,
    Elephant,
    Archbishop,
    Chancellor,
    Amazon,
    Sage,
    Jester,
    Khon,
    Met,
    Cannon,
    Disc,
}

impl Diagram {
    pub fn side(&self, color: Color) -> &str {
        &self.sides[color.index()]
    }

    pub fn is_dark(&self, square: Square) -> bool {
        let steps = self.geometry.file(square) + self.geometry.rank(square);
        self.style.board == Surface::Chequered && steps.is_multiple_of(2)
    }

    /// The rank, from 0, on White's bank of the river. A board with a middle rank has no room for one.
    pub fn river_bank(&self) -> Option<u8> {
        (self.style.river && self.geometry.ranks.is_multiple_of(2)).then(|| self.geometry.ranks / 2 - 1)
    }
}

impl Figure {
    /// As in FEN: `n`, or `+P`.
    pub fn symbol(&self) -> String {
        format!("{}{}", if self.is_promoted_form { "+" } else { "" }, self.color.case(self.letter))
    }
}

impl Shape {
    /// The shape of a piece whose ruleset gives it only a name.
    pub fn for_name(name: &str) -> Shape {
        const NAMES: [(Shape, &[&str]); 17] = [
            (Shape::King, &["king"]),
            (Shape::Queen, &["queen"]),
            (Shape::Rook, &["rook", "chariot", "rukh"]),
            (Shape::Bishop, &["bishop", "courier"]),
            (Shape::Knight, &["knight", "horse", "faras"]),
            (Shape::Pawn, &["pawn", "soldier", "baidaq"]),
            (Shape::Shah, &["shah", "raja", "general"]),
            (Shape::Firzan, &["firzan", "ferz", "fers", "firz", "adviser", "advisor", "counsellor"]),
            (Shape::Elephant, &["elephant", "alfil", "fil"]),
            (Shape::Archbishop, &["archbishop", "cardinal"]),
            (Shape::Chancellor, &["chancellor", "marshal"]),
            (Shape::Amazon, &["amazon"]),
            (Shape::Sage, &["sage", "man"]),
            (Shape::Jester, &["jester", "wazir"]),
            (Shape::Khon, &["khon"]),
            (Shape::Met, &["met"]),
            (Shape::Cannon, &["cannon"]),
        ];
        let known = NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        known.map_or(Shape::Disc, |&(shape, _)| shape)
    }
}
