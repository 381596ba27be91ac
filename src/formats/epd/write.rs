//! EPD: each position of the main line, with the move that was played from it.

use std::fmt::Write;

use crate::formats::write::style::StyledGame;

pub(crate) fn write(out: &mut String, styled: &StyledGame<'_, '_>) {
    let game = styled.game;
    let (Some(mut cursor), Some(spelling)) = (game.cursor(), &styled.spelling) else { return };
    loop {
        let board = cursor.board();
        board.write_epd(out);
        let (number, halfmoves, ply) = (board.move_number(), board.halfmoves(), cursor.ply());
        write!(out, " fmvn {number}; hmvc {halfmoves}; id \"game {} ply {ply}\";", game.number())
            .expect("a string takes any text");
        if cursor.peek().is_none() {
            return out.push('\n');
        }
        out.push_str(" sm ");
        cursor.write_step(out, spelling);
        out.push_str(";\n");
    }
}
