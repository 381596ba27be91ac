//! The rules that end a game, in words.

use super::{movement::squares, words::Words};
use crate::rules::{
    board::Color,
    engine::{Baring, Ending, EndingRule, Goal, NoMen, Stalemate, Tiebreak},
    ruleset::Ruleset,
};

/// The topic of the row that tells of a rule.
pub(crate) fn topic(rule: EndingRule) -> &'static str {
    match rule {
        EndingRule::KingLost => "king lost",
        EndingRule::NoMen => "no men",
        EndingRule::Goal => "goal",
        EndingRule::CheckLimit => "check limit",
        EndingRule::Bikjang => "bikjang",
        EndingRule::BothPassed => "both passed",
        EndingRule::Checkmate => "checkmate",
        EndingRule::Baring => "baring",
        EndingRule::Stalemate => "stalemate",
    }
}

/// The rule that brings an ending about.
pub(crate) fn rule_behind(ending: Ending) -> EndingRule {
    match ending {
        Ending::Checkmate => EndingRule::Checkmate,
        Ending::Stalemate => EndingRule::Stalemate,
        Ending::BareKing | Ending::CounterBare => EndingRule::Baring,
        Ending::KingCaptured | Ending::KingExploded => EndingRule::KingLost,
        Ending::GoalReached => EndingRule::Goal,
        Ending::CheckCount => EndingRule::CheckLimit,
        Ending::NoMen => EndingRule::NoMen,
        Ending::Bikjang => EndingRule::Bikjang,
        Ending::BothPassed => EndingRule::BothPassed,
    }
}

/// What a ruleset makes of a rule.
pub(crate) fn ending(ruleset: &Ruleset, rule: EndingRule) -> String {
    ending_in(&Words::own(ruleset), rule)
}

pub(super) fn ending_in(words: &Words<'_>, rule: EndingRule) -> String {
    let laws = words.laws;
    let text = match rule {
        _ if !laws.has(rule) => "no such rule",
        EndingRule::KingLost if laws.explosions => "blowing up the other king wins",
        EndingRule::KingLost => "taking the king wins",
        EndingRule::NoMen if laws.no_men == NoMen::Wins => "the side with no pieces left wins",
        EndingRule::NoMen => "the side with no pieces left loses",
        EndingRule::Goal => return laws.goal.map(|rule| goal(words, rule)).unwrap_or_default(),
        EndingRule::CheckLimit if laws.check_limit == Some(1) => "giving check wins",
        EndingRule::CheckLimit => return format!("giving check {} times wins", laws.check_limit.unwrap_or_default()),
        EndingRule::Bikjang => return format!("a pass while the kings face each other ends the game: {}", tie(words)),
        EndingRule::BothPassed => return format!("two passes in a row end the game: {}", tie(words)),
        EndingRule::Checkmate => "wins",
        EndingRule::Baring if laws.baring == Baring::Wins => "baring the king wins at once",
        EndingRule::Baring => "baring the king wins, unless it bares back on the very next move: a draw",
        EndingRule::Stalemate => match laws.stalemate {
            Stalemate::Draw => tie(words),
            Stalemate::StalematedLoses => "the stalemated side loses",
            Stalemate::StalematedWins => "the side that inflicts it loses",
            Stalemate::FewerPiecesWin => "the side with fewer pieces wins, and equal numbers draw",
        },
    };
    text.into()
}

/// What comes of what would be a draw.
pub(super) fn tie(words: &Words<'_>) -> &'static str {
    match words.laws.tiebreak {
        Tiebreak::None => "a draw",
        Tiebreak::Points => "decided on points",
        Tiebreak::WhiteWins => "a win for White",
        Tiebreak::BlackWins => "a win for Black",
    }
}

fn goal(words: &Words<'_>, goal: Goal) -> String {
    let laws = words.laws;
    let kinds = match laws.kinds().all(|kind| goal.pieces.has(kind)) {
        true => "piece".into(),
        false => words.list(goal.pieces.iter().map(|kind| words.name(kind)), "or"),
    };
    let [white, black] = Color::BOTH.map(|color| squares(laws.geometry, goal.zone.of(color)));
    let place = if white == black { white } else { format!("{white} (Black: {black})") };
    let safe = if goal.safe { " unattacked" } else { "" };
    let answer = if goal.answerable { "; Black draws by arriving straight after White" } else { "" };
    match goal.count {
        1 => format!("a {kinds} that reaches {place}{safe} wins{answer}"),
        count => format!("having a {kinds} on {count} squares of {place}{safe} wins"),
    }
}
