//! EPD: each position of the main line, with the move that was played from it.

use std::fmt::Write;

use crate::{formats::write::style::StyledGame, game::cursor::Cursor, rules::play::Spelling};

pub(crate) fn write_game(out: &mut String, styled: &StyledGame<'_, '_>) {
    let (Some(mut cursor), Some(spelling)) = (styled.game.cursor(), &styled.spelling) else { return };
    while write_and_step(out, &mut cursor, spelling) {}
}

/// Appends the line of a cursor's position, and goes past the next move. False if there is none.
pub(crate) fn write_and_step(out: &mut String, cursor: &mut Cursor<'_>, spelling: &Spelling) -> bool {
    let (board, game, ply) = (cursor.board(), cursor.game().number(), cursor.ply());
    out.push_str(&board.epd());
    write!(out, " fmvn {}; hmvc {}; id \"game {game} ply {ply}\";", board.move_number(), board.halfmoves())
        .expect("a string takes any text");
    let has_move = cursor.peek().is_some();
    if has_move {
        out.push_str(" sm ");
        cursor.write_step(out, spelling);
        out.push(';');
    }
    out.push('\n');
    has_move
}
