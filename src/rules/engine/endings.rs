//! How games end, and which draws may be claimed.

use std::{cell::LazyCell, fmt};

use super::{Baring, ClaimRule, EndingRule, Move, NoMen, Position, Stalemate};
use crate::rules::board::{Color, Outcome, SquareSet};

/// Why a game is over on the board.
///
/// ```
/// let position = adli::Position::default().after("f3")?.after("e5")?.after("g4")?.after("Qh4")?;
/// assert_eq!(position.ending(), Some(adli::Ending::Checkmate));
/// # Ok::<(), adli::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move has no move.
    Stalemate,
    /// A king has lost its last piece.
    BareKing,
    /// Both kings have, one move apart.
    CounterBare,
    /// A king was taken.
    KingCaptured,
    /// A king was caught in an explosion.
    KingExploded,
    /// A king has reached the goal.
    GoalReached,
    /// A side has given its last check.
    CheckCount,
    /// A side has no pieces left.
    NoMen,
}

impl Ending {
    pub(crate) const ALL: [Ending; 9] = [
        Ending::Checkmate,
        Ending::Stalemate,
        Ending::BareKing,
        Ending::CounterBare,
        Ending::KingCaptured,
        Ending::KingExploded,
        Ending::GoalReached,
        Ending::CheckCount,
        Ending::NoMen,
    ];

    /// The name that reports give it, such as `bare-king`.
    pub fn as_str(self) -> &'static str {
        match self {
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "stalemate",
            Ending::BareKing => "bare-king",
            Ending::CounterBare => "counter-bare",
            Ending::KingCaptured => "king-captured",
            Ending::KingExploded => "king-exploded",
            Ending::GoalReached => "goal-reached",
            Ending::CheckCount => "check-count",
            Ending::NoMen => "no-men",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A ground on which a draw may be claimed. Games may go on past it.
///
/// ```
/// let mut reader = adli::Reader::new("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// assert_eq!(game.claims(), [adli::Claim::Repetition]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Claim {
    /// The position has come about for the third time.
    Repetition,
    /// It has, and one side gave check with every move meanwhile.
    PerpetualCheck,
    /// Each side has made fifty moves without a capture or a pawn's move.
    FiftyMoves,
    /// Neither side has the pieces to win.
    InsufficientMaterial,
}

impl Claim {
    /// The name that reports give it, such as `fifty-moves`.
    pub fn as_str(self) -> &'static str {
        match self {
            Claim::Repetition => "repetition",
            Claim::PerpetualCheck => "perpetual-check",
            Claim::FiftyMoves => "fifty-moves",
            Claim::InsufficientMaterial => "insufficient-material",
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// An ending with the outcome that it forces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finish {
    pub ending: Ending,
    pub outcome: Outcome,
}

impl<B: SquareSet> Position<'_, B> {
    /// Whether [`Self::is_closed`] is ever true under these laws.
    #[inline]
    pub fn can_close(&self) -> bool {
        self.tables.can_close
    }

    /// Whether the rules forbid any further move, though pieces could still make one.
    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.can_close() && self.may_be_closed() && self.is_closed_in_full()
    }

    /// True of every closed position, and of few others.
    #[inline(always)]
    fn may_be_closed(&self) -> bool {
        let tables = self.tables;
        let laws = self.laws();
        let kings = self.state.by_kind[self.tables.king.slot()];
        let one_side_lacks = |pieces: B| self.state.by_color.iter().any(|&side| (side & pieces).none());
        (laws.baring != Baring::None && one_side_lacks(!kings))
            || (laws.no_men != NoMen::None && one_side_lacks(B::ALL))
            || (tables.can_lose_king && one_side_lacks(kings))
            || (kings & tables.goal).any()
            || self.check_limit().is_some()
    }

    #[inline(never)]
    pub(super) fn is_closed_in_full(&self) -> bool {
        let laws = self.laws();
        // A bared king may reply once even when it is hopeless, since real programs write that.
        let may_reply = laws.baring == Baring::WinsUnlessAnswered && !self.is_bare(!self.turn());
        self.king_lost().is_some()
            || self.no_men().is_some()
            || self.goal().is_some()
            || self.check_limit().is_some()
            || (!may_reply && self.baring().is_some())
    }

    /// What the board forces, if anything.
    pub fn finish(&self) -> Option<Finish> {
        let us = self.turn();
        let stuck = LazyCell::new(|| !self.can_move());
        self.laws().ending_order.iter().find_map(|rule| match rule {
            EndingRule::KingLost => self.king_lost(),
            EndingRule::NoMen => self.no_men(),
            EndingRule::Goal => self.goal(),
            EndingRule::CheckLimit => self.check_limit(),
            EndingRule::Baring => self.baring(),
            // Once the bared king has replied, the barer has won, whatever that reply did.
            EndingRule::Checkmate | EndingRule::Stalemate if self.is_bare(!us) => None,
            EndingRule::Checkmate => (self.in_check() && *stuck).then(|| won(Ending::Checkmate, !us)),
            EndingRule::Stalemate => (!self.in_check() && *stuck).then(|| match self.laws().stalemate {
                Stalemate::Draw => drawn(Ending::Stalemate),
                Stalemate::StalematedLoses => won(Ending::Stalemate, !us),
                Stalemate::StalematedWins => won(Ending::Stalemate, us),
                Stalemate::FewerPiecesWin => self
                    .race(Ending::Stalemate, |color| self.side(color).count() < self.side(!color).count())
                    .unwrap_or(drawn(Ending::Stalemate)),
            }),
        })
    }

    /// The finish in which each side that meets a test wins; both at once draw.
    #[inline]
    fn race(&self, ending: Ending, wins: impl Fn(Color) -> bool) -> Option<Finish> {
        match Color::BOTH.map(wins) {
            [false, false] => None,
            [true, true] => Some(drawn(ending)),
            [white, _] => Some(won(ending, if white { Color::White } else { Color::Black })),
        }
    }

    /// The finish in which a side that started with a king has none.
    #[inline]
    fn king_lost(&self) -> Option<Finish> {
        let ending = if self.laws().explosions { Ending::KingExploded } else { Ending::KingCaptured };
        self.race(ending, |color| self.state.crowned[(!color).index()] && self.pieces(!color, self.tables.king).none())
    }

    /// The finish in which a side has no pieces left.
    #[inline]
    fn no_men(&self) -> Option<Finish> {
        let has_none = |color| self.side(color).none() && self.hand_is_empty(color);
        match self.laws().no_men {
            NoMen::None => None,
            NoMen::Loses => self.race(Ending::NoMen, |color| has_none(!color)),
            NoMen::Wins => self.race(Ending::NoMen, has_none),
        }
    }

    /// The finish in which a king has reached the goal, unless Black may still answer.
    #[inline]
    fn goal(&self) -> Option<Finish> {
        let goal = self.laws().goal?;
        let arrived = |color| (self.pieces(color, self.tables.king) & self.tables.goal).any();
        let finish = self.race(Ending::GoalReached, arrived)?;
        let pending = goal.answerable
            && finish.outcome == Outcome::WhiteWins
            && self.turn() == Color::Black
            && self.king_can_reach(self.tables.goal);
        (!pending).then_some(finish)
    }

    #[inline]
    fn check_limit(&self) -> Option<Finish> {
        let limit = self.laws().check_limit?;
        self.race(Ending::CheckCount, |color| self.checks_given(color) >= limit)
    }

    /// The finish in which a king is bare, unless it may still bare the other.
    fn baring(&self) -> Option<Finish> {
        let us = self.turn();
        let finish = self.race(Ending::BareKing, |color| self.is_bare(!color))?;
        if finish.outcome == Outcome::Draw {
            return Some(drawn(Ending::CounterBare));
        }
        let bares_back = |mv: Move| self.captured(mv).is_some() && self.after(mv).has_only_king(!us);
        let pending = self.laws().baring == Baring::WinsUnlessAnswered && self.is_bare(us) && self.any_move(bares_back);
        (!pending).then_some(finish)
    }

    fn is_bare(&self, color: Color) -> bool {
        self.laws().baring != Baring::None && self.has_only_king(color)
    }

    pub(super) fn has_only_king(&self, color: Color) -> bool {
        self.side(color) == self.pieces(color, self.tables.king) && self.hand_is_empty(color)
    }

    pub(super) fn hand_is_empty(&self, color: Color) -> bool {
        self.state.pockets[color.index()].iter().all(|&held| held == 0)
    }

    /// The draws that may be claimed here, after `moves` from `start`.
    pub fn claims(&self, start: &Self, moves: impl Iterator<Item = Move>) -> Vec<Claim> {
        let laws = self.laws();
        let repeated = LazyCell::new(|| self.third_time(start, moves));
        let claim = |rule: &ClaimRule| match rule {
            ClaimRule::Repetition => repeated.is_some().then_some(Claim::Repetition),
            ClaimRule::PerpetualCheck => (*repeated == Some(true)).then_some(Claim::PerpetualCheck),
            ClaimRule::FiftyMoves => (self.halfmoves() >= 100).then_some(Claim::FiftyMoves),
            ClaimRule::InsufficientMaterial => self.lacks_material().then_some(Claim::InsufficientMaterial),
        };
        laws.claims.iter().filter_map(claim).collect()
    }

    /// If this position has come about three times: whether one side checked throughout.
    fn third_time(&self, start: &Self, moves: impl Iterator<Item = Move>) -> Option<bool> {
        const SHORTEST: u32 = 8;
        if self.halfmoves() < SHORTEST && !self.laws().drops {
            return None;
        }
        let mut position = start.clone();
        // The plies of the last three occurrences, and of each side's last move without check.
        let mut seen = [None, None, position.repeats(self).then_some(0)];
        let mut last_quiet = [0; 2];
        for (ply, mv) in (1u32..).zip(moves) {
            position.play(mv);
            if !position.in_check() {
                last_quiet[(!position.turn()).index()] = ply;
            }
            if position.repeats(self) {
                seen = [seen[1], seen[2], Some(ply)];
            }
        }
        seen[0].map(|first| last_quiet.iter().any(|&quiet| quiet <= first))
    }
}

fn won(ending: Ending, winner: Color) -> Finish {
    Finish { ending, outcome: Outcome::win(winner) }
}

fn drawn(ending: Ending) -> Finish {
    Finish { ending, outcome: Outcome::Draw }
}
