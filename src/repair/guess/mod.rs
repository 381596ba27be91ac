//! Restores the lines of a game that do not replay, where one reading of them stands out.

mod evidence;
mod keyboard;
mod king_moves;
mod restorer;
mod search;
mod sheet;
mod wording;
mod written;

pub(super) use self::keyboard::Keyboard;
use self::restorer::{Doubt, Restorer};
use super::edit::Edit;
use crate::game::{diagnostic::Code, replay::Game};

/// Whether a fault lies in the moves.
pub(super) fn is_bad_move(code: Code) -> bool {
    matches!(
        code,
        Code::IllegalMove | Code::AmbiguousMove | Code::UnreadableMove | Code::MoveAfterEnd | Code::MissingMove
    )
}

/// The edits after which every line replays, or else why there are none, to be said of a game that stays as it is.
pub(super) fn guess(game: &Game<'_>, keyboard: &mut Keyboard) -> Result<Vec<Edit>, String> {
    if !game.diagnostics().iter().any(|diagnostic| is_bad_move(diagnostic.code)) {
        return Ok(Vec::new());
    }
    let Some((start, spelling)) = game.start().zip(game.own_spelling()) else { return Ok(Vec::new()) };
    let letters = game.reading.letters(start.ruleset());
    let mut restorer = Restorer::new(game, &start, spelling, &letters, keyboard);
    let record = &game.record;
    let unplayed = record.main_line().moves().skip(game.plies() as usize);
    let unplayed: Vec<_> = unplayed.map(|(index, _)| &record.tokens[index]).collect();
    let restored = if !game.has(Code::MissingMove) && king_moves::is_result_signal(game, &unplayed) {
        restorer.rule_out_earlier_slip(&start).map(|()| king_moves::drop_moves(game, &unplayed))
    } else {
        restorer.restore(&start)
    };
    restored.map_err(|Doubt(why)| why)
}
