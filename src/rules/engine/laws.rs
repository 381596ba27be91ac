//! The mechanisms that make up a game, as checked data.
//!
//! Zones are sets of squares as White sees them. Black's are their mirror images.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::rules::board::{Geometry, MovePattern};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Laws {
    pub geometry: Geometry,

    // How pieces move.
    /// In the order of their [`Kind`]s.
    pub pieces: Vec<PieceLaws>,
    pub king: Option<Kind>,
    pub pawn: Option<Kind>,

    // Special moves.
    pub promotion: Vec<Kind>,
    pub promotion_zone: u128,
    pub en_passant: bool,
    pub castling: Option<Castling>,
    pub drops: bool,

    // Effects.
    pub explosions: bool,
    pub check_limit: Option<u8>,

    // Constraints.
    pub king_safety: bool,
    pub facing_kings: bool,
    pub giving_check: bool,
    pub forced_capture: bool,

    // Endings.
    pub stalemate: Stalemate,
    pub baring: Baring,
    pub no_men: NoMen,
    pub goal: Option<Goal>,
    /// When several apply, the first decides.
    pub ending_order: Vec<EndingRule>,
    pub claims: Vec<ClaimRule>,
}

/// How one kind of piece moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PieceLaws {
    /// Each pattern, with the zone from which it may be taken.
    pub patterns: Vec<(MovePattern, u128)>,
    /// The zone that it may not leave.
    pub confined_to: u128,
    /// Too weak to win with nothing but its king.
    pub minor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Castling {
    /// Whether king and partner may start anywhere on the first rank.
    pub free: bool,
    /// Whether a king that starts in the left half castles short to the left, and long to the right.
    pub mirrored: bool,
    /// The king, royal or not.
    pub king: Kind,
    pub partner: Kind,
    /// The king's file after castling short and long.
    pub files: [u8; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    /// The same squares for both kings.
    pub squares: u128,
    /// Whether Black, who moved second, may draw by arriving on the very next move.
    pub answerable: bool,
}

/// Where king and rook must start in order to castle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CastlingStyle {
    /// There is no castling.
    #[default]
    None,
    /// Where the starting position has them.
    Fixed,
    /// Anywhere on the first rank.
    Free,
    /// Where a starting position has them. A king in the left half castles as in a mirror.
    Mirrored,
}

/// What it means to have no legal move while not in check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stalemate {
    #[default]
    Draw,
    StalematedLoses,
    StalematedWins,
    /// The side with fewer pieces wins, and equal numbers draw.
    FewerPiecesWin,
}

/// What it means to take the last piece of the other king.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Baring {
    #[default]
    None,
    Wins,
    /// Baring back on the very next move draws.
    WinsUnlessAnswered,
}

/// What it means to have no pieces left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NoMen {
    #[default]
    None,
    Loses,
    Wins,
}

/// A rule that can end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EndingRule {
    KingLost,
    NoMen,
    Goal,
    CheckLimit,
    Checkmate,
    Baring,
    Stalemate,
}

impl EndingRule {
    pub const USUAL_ORDER: [EndingRule; 7] =
        [Self::KingLost, Self::NoMen, Self::Goal, Self::CheckLimit, Self::Checkmate, Self::Baring, Self::Stalemate];
}

impl Laws {
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.pieces.len()).map(Kind::nth)
    }

    pub fn piece(&self, kind: Kind) -> &PieceLaws {
        &self.pieces[kind.ordinal()]
    }

    /// Whether any piece moves in such a way.
    pub(super) fn has_pattern(&self, is_such: impl Fn(MovePattern) -> bool) -> bool {
        self.pieces.iter().flat_map(|piece| &piece.patterns).any(|&(pattern, _)| is_such(pattern))
    }

    /// Whether legality needs more than a look at the mover's king.
    pub(super) fn has_constraints(&self) -> bool {
        self.explosions || self.forced_capture || !self.giving_check
    }

    /// Whether a move does more than shift and take a piece.
    pub(super) fn has_effects(&self) -> bool {
        self.explosions || self.drops || self.check_limit.is_some()
    }

    /// Whether they have no constraints and no effects, and a piece that stands still gives check only when a line opens.
    pub(super) fn are_plain(&self) -> bool {
        let checks_oddly = |pattern: MovePattern| pattern.passage.is_hop() || pattern.is_leaping_ride();
        !self.has_constraints() && !self.has_effects() && !self.has_pattern(checks_oddly)
    }

    /// Whether a rule can end any game under these laws.
    pub fn has(&self, rule: EndingRule) -> bool {
        match rule {
            EndingRule::KingLost => self.king.is_some() && (self.explosions || !self.king_safety),
            EndingRule::NoMen => self.no_men != NoMen::None,
            EndingRule::Goal => self.goal.is_some(),
            EndingRule::CheckLimit => self.check_limit.is_some(),
            EndingRule::Checkmate => self.king_safety && self.giving_check,
            EndingRule::Baring => self.baring != Baring::None,
            EndingRule::Stalemate => true,
        }
    }
}

/// A rule under which a draw may be claimed. Games may go on past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ClaimRule {
    Repetition,
    PerpetualCheck,
    FiftyMoves,
    InsufficientMaterial,
}
