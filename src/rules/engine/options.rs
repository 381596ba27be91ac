//! The laws that are one of a few words. A ruleset file has the same words, and their comments go into its schema.

use serde::{Deserialize, Serialize};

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
    Bikjang,
    BothPassed,
    Checkmate,
    Baring,
    Stalemate,
}

impl EndingRule {
    pub const USUAL_ORDER: [EndingRule; 9] = [
        Self::KingLost,
        Self::NoMen,
        Self::Goal,
        Self::CheckLimit,
        Self::Bikjang,
        Self::BothPassed,
        Self::Checkmate,
        Self::Baring,
        Self::Stalemate,
    ];
}

/// When a side may pass. Two passes in a row end the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Passing {
    #[default]
    None,
    Allowed,
    /// Only when it has no other move.
    IfStuck,
}

/// How a king that is in check may move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CheckedKing {
    #[default]
    MovesFreely,
    /// By none of its `i` moves.
    NoFirstMove,
    /// Only to take a lone checker.
    OnlyCaptures,
}

/// What decides a stalemate, a repetition, the move limit, bikjang or two passes, in place of a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tiebreak {
    #[default]
    None,
    /// The `value` of the pieces on the board.
    Points,
    WhiteWins,
    BlackWins,
}

/// What a claim of repetition brings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Repetition {
    #[default]
    Draw,
    /// For the side whose move repeated the position.
    RepeaterLoses,
    RepeaterWins,
    WhiteLoses,
    BlackLoses,
}

/// What it means for the one side that checked throughout a repetition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PerpetualCheck {
    #[default]
    Draw,
    Loses,
}

/// A rule under which a result may be claimed. Games may go on past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ClaimRule {
    Repetition,
    PerpetualCheck,
    PerpetualChase,
    /// Moving one piece to and fro loses.
    Shuttling,
    /// Fifty moves, or as many as `move-limit` says.
    FiftyMoves,
    Counting,
    Impasse,
    InsufficientMaterial,
}
