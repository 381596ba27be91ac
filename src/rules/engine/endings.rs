//! How games end on the board.

use std::{cell::LazyCell, cmp::Ordering, fmt};

use super::{Baring, EndingRule, Move, NoMen, Position, Stalemate, Tiebreak};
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
    /// A king, or whichever piece the rules name, has reached the goal.
    GoalReached,
    /// A side has given its last check.
    CheckCount,
    /// A side has no pieces left.
    NoMen,
    /// The kings faced each other, and the side to move passed.
    Bikjang,
    /// Each side has passed, one after the other.
    BothPassed,
}

impl Ending {
    pub(crate) const ALL: [Ending; 11] = [
        Ending::Checkmate,
        Ending::Stalemate,
        Ending::BareKing,
        Ending::CounterBare,
        Ending::KingCaptured,
        Ending::KingExploded,
        Ending::GoalReached,
        Ending::CheckCount,
        Ending::NoMen,
        Ending::Bikjang,
        Ending::BothPassed,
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
            Ending::Bikjang => "bikjang",
            Ending::BothPassed => "both-passed",
        }
    }
}

impl fmt::Display for Ending {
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
        let at_goal = (self.side(Color::White) & tables.goal[0]) | (self.side(Color::Black) & tables.goal[1]);
        (laws.baring != Baring::None && one_side_lacks(!kings))
            || (laws.no_men != NoMen::None && one_side_lacks(B::ALL))
            || (tables.can_lose_king && one_side_lacks(kings))
            || (at_goal & (kings | tables.goal_for_others)).any()
            || self.state.passes > 0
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
            || self.bikjang().is_some()
            || self.both_passed().is_some()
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
            EndingRule::Bikjang => self.bikjang(),
            EndingRule::BothPassed => self.both_passed(),
            EndingRule::Baring => self.baring(),
            // Once the bared king has replied, the barer has won, whatever that reply did.
            EndingRule::Checkmate | EndingRule::Stalemate if self.is_bare(!us) => None,
            EndingRule::Checkmate => (self.in_check() && *stuck).then(|| won(Ending::Checkmate, !us)),
            EndingRule::Stalemate => (!self.in_check() && *stuck).then(|| match self.laws().stalemate {
                Stalemate::Draw => self.tied(Ending::Stalemate),
                Stalemate::StalematedLoses => won(Ending::Stalemate, !us),
                Stalemate::StalematedWins => won(Ending::Stalemate, us),
                Stalemate::FewerPiecesWin => self
                    .race(Ending::Stalemate, |color| self.side(color).count() < self.side(!color).count())
                    .unwrap_or_else(|| self.tied(Ending::Stalemate)),
            }),
        })
    }

    /// A draw, unless the laws break ties.
    pub(super) fn tie(&self) -> Outcome {
        let laws = self.laws();
        let halves = |color| 2 * self.points(self.side(color));
        match laws.tiebreak {
            Tiebreak::None => Outcome::Draw,
            Tiebreak::WhiteWins => Outcome::WhiteWins,
            Tiebreak::BlackWins => Outcome::BlackWins,
            Tiebreak::Points => match halves(Color::White).cmp(&(halves(Color::Black) + laws.bonus_halves)) {
                Ordering::Greater => Outcome::WhiteWins,
                Ordering::Less => Outcome::BlackWins,
                Ordering::Equal => Outcome::Draw,
            },
        }
    }

    fn tied(&self, ending: Ending) -> Finish {
        Finish { ending, outcome: self.tie() }
    }

    fn bikjang(&self) -> Option<Finish> {
        (self.state.passes > 0 && self.is_bikjang()).then(|| self.tied(Ending::Bikjang))
    }

    fn both_passed(&self) -> Option<Finish> {
        (self.state.passes > 1).then(|| self.tied(Ending::BothPassed))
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
        let king = self.tables.king;
        let has_lost = |color: Color| {
            self.state.crowned[color.index()] && self.pieces(color, king).none() && self.in_hand(color, king) == 0
        };
        self.race(ending, |color| has_lost(!color))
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

    /// The finish in which a side has reached its goal, unless Black may still answer.
    #[inline]
    fn goal(&self) -> Option<Finish> {
        let goal = self.laws().goal?;
        let has_arrived = |color: Color| {
            let pieces = goal.pieces.iter().fold(B::EMPTY, |pieces, kind| pieces | self.pieces(color, kind));
            let there = pieces & self.tables.goal[color.index()];
            match there.count().cmp(&goal.count.into()) {
                Ordering::Less => false,
                Ordering::Equal => !goal.safe || self.attackers(there, self.side(!color)).none(),
                // One capture would still leave enough.
                Ordering::Greater => true,
            }
        };
        let finish = self.race(Ending::GoalReached, has_arrived)?;
        let pending = goal.answerable
            && finish.outcome == Outcome::WhiteWins
            && self.turn() == Color::Black
            && self.king_can_reach_goal();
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
}

fn won(ending: Ending, winner: Color) -> Finish {
    Finish { ending, outcome: Outcome::win(winner) }
}

fn drawn(ending: Ending) -> Finish {
    Finish { ending, outcome: Outcome::Draw }
}
