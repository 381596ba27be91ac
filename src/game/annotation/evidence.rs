//! What a game's own figures say of their side and their units. None is where they leave it open.

use super::{
    dialect::{Certainty, Dialect, Viewpoint},
    eval::Eval,
    time_control::TimeControl,
};
use crate::rules::board::Color;

/// Whose side the scores are from, given each ply's mover and score as written, capped.
///
/// From White's side, scores keep their sign from ply to ply, and Black's last has the winner's sign.
/// From the mover's, they alternate.
pub(super) fn viewpoint(dialect: Dialect, scores: &[(Color, Option<i32>)], winner: Option<Color>) -> Option<Viewpoint> {
    /// Centipawns by which two engines do not both think themselves ahead.
    const CLEAR: i32 = 150;
    let usual = dialect.viewpoint;
    let other = if usual == Viewpoint::White { Viewpoint::Mover } else { Viewpoint::White };
    let shown = |same_sign: bool| if same_sign { Viewpoint::White } else { Viewpoint::Mover };

    // Each two plies in a row vote, with the smaller score as the weight.
    let votes = (scores.windows(2).filter_map(|pair| pair[0].1.zip(pair[1].1)))
        .map(|(before, after)| (shown(before * after > 0), before.abs().min(after.abs())));
    let sizes = |side| votes.clone().filter(move |&(vote, _)| vote == side).map(|(_, size)| size);
    let weight = |side| sizes(side).map(|size| i64::from(size.min(2 * CLEAR))).sum::<i64>();
    let clear = |side| sizes(side).filter(|&size| size >= CLEAR).count();
    let both_end_winning = votes.clone().rev().take_while(|&vote| vote == (other, Eval::CAP)).count() >= 2;

    let blacks_last = scores.iter().rev().filter(|(mover, _)| *mover == Color::Black).find_map(|&(_, score)| score);
    let by_result = winner
        .zip(blacks_last.filter(|score| score.abs() >= 100))
        .map(|(winner, score)| shown((winner == Color::White) == (score > 0)));

    match (dialect.certainty, by_result) {
        (Certainty::Stated, _) => Some(usual),
        (_, Some(side)) if side == usual => Some(usual),
        (_, Some(_)) if both_end_winning || clear(other) > 2 * clear(usual) => Some(other),
        (Certainty::Fixed, _) => (clear(other) < 8 + 4 * clear(usual)).then_some(usual),
        // With only one side's scores, the result is all the evidence, and a small lead may have been lost.
        (Certainty::Usual, Some(_)) if votes.clone().next().is_none() => {
            blacks_last.is_some_and(|score| score.abs() >= 2 * CLEAR).then_some(other)
        }
        (Certainty::Usual, _) if weight(other) <= 2 * weight(usual) => Some(usual),
        (Certainty::Usual, _) => (by_result.is_some() || clear(other) > 0).then_some(other),
    }
}

/// How many of a move time's units make a second, given the most that either player took over so many moves.
pub(super) fn units_per_second(total: f64, moves: usize, control: Option<TimeControl>) -> Option<f64> {
    let Some(control) = control else { return Some(1.0) };
    // Times are rounded, and some run over.
    let fits = |seconds: f64, control: TimeControl| seconds <= 2.0 * control.allowance(moves) + moves as f64;
    if fits(total, control) {
        Some(1.0)
    } else {
        // It may be the time control that is in another unit.
        (!fits(total, control.in_minutes()) && fits(total / 1000.0, control)).then_some(1000.0)
    }
}

/// The seconds in the last part of clocks such as `1:59`, given the first and the greatest, read as `M:SS`.
pub(super) fn two_part_unit(first: f64, greatest: f64, control: Option<TimeControl>) -> Option<f64> {
    match control {
        Some(control) if control.could_start_at(first) => Some(1.0),
        Some(control) if control.could_start_at(first * 60.0) => Some(60.0),
        // No game on a clock gives ten hours.
        _ => (greatest >= 600.0 || first.fract() != 0.0).then_some(1.0),
    }
}

/// What the clocks of a daily game hold.
#[derive(Clone, Copy)]
pub(super) enum DailyClock {
    TimeLeft,
    /// As in chess.com's newer archives.
    TenthOfTimeSpent,
}

/// Tells the two apart by their size, given the time for each move. No one always moves in the last tenth of it.
pub(super) fn daily_clock(clocks: &[f64], allowance: f64) -> Option<DailyClock> {
    const ENOUGH: usize = 4;
    if clocks.iter().any(|&clock| clock > allowance / 10.0) {
        Some(DailyClock::TimeLeft)
    } else {
        (clocks.len() >= ENOUGH || clocks.iter().any(|clock| clock.fract() != 0.0))
            .then_some(DailyClock::TenthOfTimeSpent)
    }
}

/// Whether one player's times are what a clock had left, and not what each move or all of them took.
pub(super) fn counts_down(times: &[f64], control: Option<TimeControl>) -> bool {
    /// With no time control to start from, so many times must fall in a row.
    const ENOUGH: usize = 6;
    let Some((&first, &last)) = times.first().zip(times.last()) else { return true };
    let rises = |by: f64| times.windows(2).filter(|pair| pair[1] > pair[0] + by).count();
    match control {
        // A new period, or time given by the opponent, is a rise now and then.
        Some(control) => control.could_start_at(first) && rises(control.first().increment + 1.0) <= times.len() / 10,
        None => times.len() >= ENOUGH && last < first && rises(0.0) == 0,
    }
}
