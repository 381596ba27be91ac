//! Holds the Result tag, the termination marker and the board against each other.

use super::diagnostics::Diagnostics;
use crate::{
    game::{
        diagnostic::{Code, Span},
        record::{Known, Record},
    },
    rules::{
        board::{Color, Outcome},
        engine::{Ending, Finish, Kinds, NoMen, Stalemate, Tiebreak},
        notation::result,
        play::Board,
        ruleset::Ruleset,
    },
    words::excerpt,
};

/// The result that a record declares. The tag's comes first.
#[inline]
pub(super) fn declared(record: &Record<'_>, report: &mut Diagnostics) -> Option<Outcome> {
    let tag = record.known(Known::Result).and_then(|tag| {
        let text = record.slice(tag.value);
        let span = tag.value;
        let read = result::tag_value(text);
        if read.is_none() {
            report.add(Code::BadResultTag, span, || format!("`{}` is not 1-0, 0-1, 1/2-1/2 or *", excerpt(text)));
        }
        Some((read?, span))
    });
    // A double forfeit has no standard spelling to be held to.
    for (marker, span) in
        tag.into_iter().chain(record.marker()).filter(|(marker, _)| !marker.standard && marker.outcome().is_some())
    {
        report.add(Code::SloppyNotation, span, || {
            format!("the standard writes {} as {}", record.slice(span), Outcome::marker(marker.outcome()))
        });
    }
    let tagged = tag.and_then(|(tag, _)| tag.outcome());
    match record.marker() {
        Some((marker, span)) => {
            if let Some((tagged, marked)) = tagged.zip(marker.outcome()).filter(|(tagged, marked)| tagged != marked) {
                report.add(Code::ResultMismatch, span, || {
                    format!("the Result tag says {tagged}, but the moves end with {marked}")
                });
            }
            tagged.or(marker.outcome())
        }
        None => {
            if record.syntax_errors.iter().all(|syntax_error| {
                !matches!(syntax_error.code, Code::UnclosedComment | Code::GameTooLong | Code::BadRecord)
            }) {
                report.add(Code::MissingMarker, end_of(record), || "the game does not end with a result".into());
            }
            tagged
        }
    }
}

/// The last thing in a record.
fn end_of(record: &Record<'_>) -> Span {
    let end = record.text.len();
    match record.tokens.last() {
        Some(token) if token.span.end as usize == end => token.span,
        _ => Span::new(end.saturating_sub(1), end),
    }
}

/// Reports a declared result that is not the one that the board forces.
#[cold]
pub(super) fn hold_to_board(
    record: &Record<'_>,
    declared: Option<Outcome>,
    finish: Finish,
    board: &Board<'_>,
    plies: u32,
    report: &mut Diagnostics,
) {
    let marker = record.marker().filter(|(marker, _)| marker.outcome() == declared).map(|(_, span)| span);
    let span = marker.or(record.known(Known::Result).map(|tag| tag.value)).unwrap_or_else(|| end_of(record));
    let code = if declared.is_some() { Code::WrongResult } else { Code::OpenResult };
    report.add_with(code, span, (plies > 0).then_some(plies), |diagnostic| {
        let claim = declared.map_or("the result is left open".into(), |declared| format!("the record says {declared}"));
        diagnostic.message = format!("{claim}, but {}", describe(board.ruleset(), finish, board.turn()));
        diagnostic.help = Some(format!("the result on the board is {}", finish.outcome));
        diagnostic.diagram = declared.is_some().then(|| Box::new(board.diagram(&board.own_spelling())));
    });
}

/// How a game ended, where `turn` was to move: "White gave stalemate, which loses in indian-9c".
pub(super) fn describe(ruleset: &Ruleset, Finish { ending, outcome }: Finish, turn: Color) -> String {
    let laws = ruleset.laws();
    let rules = ruleset.name();
    let mover = ruleset.names.side(!turn);
    let is_for_kings = laws.goal.is_some_and(|goal| laws.king.map(Kinds::of) == Some(goal.pieces));
    let tie = match ending {
        Ending::Stalemate if laws.stalemate == Stalemate::Draw || outcome == Outcome::Draw => {
            Some(format!("{mover} gave stalemate"))
        }
        Ending::Bikjang => Some(format!("{mover} passed while the kings faced each other")),
        Ending::BothPassed => Some("both sides passed".into()),
        _ => None,
    };
    let Some(winner) = outcome.winner() else {
        let event = tie.unwrap_or_else(|| match ending {
            Ending::CounterBare => "both kings are bare".into(),
            Ending::GoalReached => format!("both {} reached the goal", if is_for_kings { "kings" } else { "sides" }),
            _ => format!("{ending} befell both sides at once"),
        });
        return format!("{event}, which draws in {rules}");
    };
    let [winner, loser] = [winner, !winner].map(|color| ruleset.names.side(color));
    if let Some(event) = tie {
        let how = if laws.tiebreak == Tiebreak::Points { "on points" } else { "a tie" };
        return format!("{event}, and {winner} wins {how} in {rules}");
    }
    match ending {
        Ending::Checkmate => format!("{winner} gave checkmate"),
        Ending::BareKing | Ending::CounterBare => format!("{winner} bared {loser}'s king, which wins in {rules}"),
        Ending::KingCaptured => format!("{winner} took {loser}'s king"),
        Ending::KingExploded => format!("{winner} blew up {loser}'s king"),
        Ending::GoalReached if is_for_kings => format!("{winner}'s king reached the goal, which wins in {rules}"),
        Ending::GoalReached => format!("{winner} reached the goal, which wins in {rules}"),
        Ending::CheckCount => match laws.check_limit.unwrap_or_default() {
            1 => format!("{winner} gave check, which wins in {rules}"),
            limit => format!("{winner} gave check {limit} times, which wins in {rules}"),
        },
        Ending::NoMen if laws.no_men == NoMen::Wins => format!("{winner} has no pieces left, which wins in {rules}"),
        Ending::NoMen => format!("{loser} has no pieces left"),
        Ending::Stalemate | Ending::Bikjang | Ending::BothPassed => {
            format!("{mover} gave stalemate, which {} in {rules}", if winner == mover { "wins" } else { "loses" })
        }
    }
}
