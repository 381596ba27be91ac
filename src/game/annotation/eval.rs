//! Evaluations, and what a change in them says of a move.

use std::fmt;

use crate::rules::board::Color;

/// An evaluation from one side: White's, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Eval {
    Centipawns(i32),
    /// Moves to mate, negative when the other side mates.
    Mate(i32),
}

/// How bad a move was, by Lichess's rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub fn as_str(self) -> &'static str {
        match self {
            Judgement::Inaccuracy => "inaccuracy",
            Judgement::Mistake => "mistake",
            Judgement::Blunder => "blunder",
        }
    }

    /// Its glyph: `?!`, `?` or `??`.
    pub fn nag(self) -> u8 {
        match self {
            Judgement::Inaccuracy => 6,
            Judgement::Mistake => 2,
            Judgement::Blunder => 4,
        }
    }

    /// Whether a glyph is that of a judgement.
    pub fn is_nag(nag: u8) -> bool {
        [Judgement::Inaccuracy, Judgement::Mistake, Judgement::Blunder].map(Judgement::nag).contains(&nag)
    }

    /// From the evaluations before and after a move, both from the mover's side.
    pub fn of(before: Eval, after: Eval) -> Option<Judgement> {
        // Letting a mate in or slip matters less when the game is decided without it.
        let by_margin = |centipawns| match centipawns {
            1000.. => Judgement::Inaccuracy,
            701.. => Judgement::Mistake,
            _ => Judgement::Blunder,
        };
        match (before, after) {
            // The chances never fall by 0.1 over fewer centipawns than this.
            (Eval::Centipawns(before), Eval::Centipawns(after)) if before.saturating_sub(after) < 50 => None,
            (Eval::Centipawns(before), Eval::Centipawns(after)) => match chances(before) - chances(after) {
                0.3.. => Some(Judgement::Blunder),
                0.2.. => Some(Judgement::Mistake),
                0.1.. => Some(Judgement::Inaccuracy),
                _ => None,
            },
            (Eval::Centipawns(before), Eval::Mate(..0)) => Some(by_margin(before.saturating_neg())),
            (Eval::Mate(1..), Eval::Centipawns(after)) => Some(by_margin(after)),
            (Eval::Mate(1..), Eval::Mate(..0)) => Some(Judgement::Blunder),
            _ => None,
        }
    }
}

/// Lichess's winning chances, from -1 to 1.
pub(crate) fn chances(centipawns: i32) -> f64 {
    2.0 / (1.0 + (-0.003_682_08 * f64::from(centipawns)).exp()) - 1.0
}

/// As `[%eval]` has it.
impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Eval::Centipawns(score) => write!(f, "{:.2}", f64::from(score) / 100.0),
            Eval::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

impl Eval {
    pub(super) const CAP: i32 = 1000;

    /// Turns an evaluation from White's side into one from `side`'s, or back.
    pub fn for_side(self, side: Color) -> Eval {
        match (side, self) {
            (Color::White, _) => self,
            (Color::Black, Eval::Centipawns(score)) => Eval::Centipawns(score.saturating_neg()),
            (Color::Black, Eval::Mate(moves)) => Eval::Mate(moves.saturating_neg()),
        }
    }

    /// A mate in no moves has no sign, but is the work of whoever just moved.
    pub fn after_move_of(self, mover: Color) -> Eval {
        if self == Eval::Mate(0) { Eval::Mate(mover.pick(1, -1)) } else { self }
    }

    /// Centipawns held to ten pawns either way, a mate counting as that.
    pub(super) fn capped(self) -> i32 {
        match self {
            Eval::Centipawns(score) => score.clamp(-Eval::CAP, Eval::CAP),
            Eval::Mate(moves) => moves.signum() * Eval::CAP,
        }
    }
}
