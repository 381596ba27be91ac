//! The moves that an electronic board records when the players set the kings in its centre.

use crate::{
    game::{
        diagnostic::Span,
        record::{Known, Token, TokenKind},
        replay::Game,
    },
    repair::edit::{Edit, Repair, comment},
    rules::notation::san::{Marks, San},
};

/// Players tell an electronic board the result by setting both kings on the four centre squares,
/// and the board may take that for one or two more moves.
pub(super) fn is_result_signal(game: &Game<'_>, unplayed: &[&Token]) -> bool {
    let Some(ruleset) = game.ruleset() else { return false };
    let is_central = |at: u8, length: u8| at == length / 2 || at + 1 == length / 2;
    let centres_king = |token: &&Token| {
        let TokenKind::Move(San::Step(step)) = token.kind else { return false };
        step.letter == b'K'
            && !step.marks.has(Marks::CAPTURE)
            && !token.branches
            && is_central(step.file, ruleset.geometry().files)
            && is_central(step.rank.saturating_sub(game.reading.first_rank), ruleset.geometry().ranks)
    };
    game.result().is_some() && matches!(unplayed.len(), 1 | 2) && unplayed.iter().all(centres_king)
}

/// Puts a comment in the place of each of the main line's last moves and its number.
pub(super) fn drop_moves(game: &Game<'_>, unplayed: &[&Token]) -> Vec<Edit> {
    let record = &game.record;
    let drop = |token: &&Token| {
        let before = &record.text[..token.span.start as usize];
        let is_of_number = |c: char| c.is_whitespace() || matches!(c, '.' | '…');
        let digits = before.trim_end_matches(is_of_number).trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = token.number != 0 && digits.ends_with(|c: char| c.is_whitespace() || "})".contains(c));
        let span = Span::new(if is_numbered { digits.len() } else { before.len() }, token.span.end as usize);
        Edit::replace(Repair::KingMove, span, comment(&format!("dropped {}", record.slice(token.span))))
    };
    let counted = (game.plies() as usize + unplayed.len()).to_string();
    let ply_count = record.known(Known::PlyCount).filter(|tag| record.slice(tag.value) == counted);
    let ply_count = ply_count.map(|tag| Edit::replace(Repair::Tag, tag.value, game.plies().to_string()));
    unplayed.iter().map(drop).chain(ply_count).collect()
}
