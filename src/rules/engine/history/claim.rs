//! The grounds on which a result may be claimed.

use std::fmt;

use crate::rules::board::Outcome;

/// A ground on which a result may be claimed. Games may go on past it.
///
/// ```
/// let mut reader = adli::Reader::new("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// assert_eq!(game.claims(), [adli::Claim::Repetition]);
/// assert_eq!(game.claim_outcome(), Some(adli::Outcome::Draw));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Claim {
    /// The position has come about as often as the rules allow: in chess, for the third time.
    Repetition,
    /// It has, and a side gave check with every move meanwhile.
    PerpetualCheck,
    /// Each side has made fifty moves without a capture or a pawn's move.
    FiftyMoves,
    /// Neither side has the pieces to win.
    InsufficientMaterial,
    /// The position has been repeated, and a side chased the same piece with every move meanwhile.
    PerpetualChase,
    /// As [`FiftyMoves`](Self::FiftyMoves), under rules that have another number.
    MoveLimit,
    /// The moves of an endgame have been counted out, as in makruk.
    Counting,
    /// The side to move has brought its king, and enough besides, into the far zone, as in shogi.
    Impasse,
}

impl Claim {
    /// When claims would give different results, the first of these decides.
    const PRECEDENCE: [Claim; 8] = [
        Claim::Impasse,
        Claim::FiftyMoves,
        Claim::MoveLimit,
        Claim::PerpetualCheck,
        Claim::PerpetualChase,
        Claim::Repetition,
        Claim::Counting,
        Claim::InsufficientMaterial,
    ];

    /// The name that reports give it, such as `fifty-moves`.
    pub fn as_str(self) -> &'static str {
        match self {
            Claim::Repetition => "repetition",
            Claim::PerpetualCheck => "perpetual-check",
            Claim::FiftyMoves => "fifty-moves",
            Claim::InsufficientMaterial => "insufficient-material",
            Claim::PerpetualChase => "perpetual-chase",
            Claim::MoveLimit => "move-limit",
            Claim::Counting => "counting",
            Claim::Impasse => "impasse",
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The claims that hold in a position, in the ruleset's order, each with what it alone would bring.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims(pub(super) Vec<(Claim, Outcome)>);

impl Claims {
    pub fn iter(&self) -> impl Iterator<Item = Claim> {
        self.0.iter().map(|&(claim, _)| claim)
    }

    /// The result that they bring together.
    pub fn outcome(&self) -> Option<Outcome> {
        let of = |wanted| self.0.iter().find(|&&(claim, _)| claim == wanted).map(|&(_, outcome)| outcome);
        Claim::PRECEDENCE.into_iter().find_map(of)
    }

    /// The first that would account for a result.
    pub fn behind(&self, result: Outcome) -> Option<Claim> {
        self.0.iter().find(|&&(_, outcome)| outcome == result).map(|&(claim, _)| claim)
    }
}
