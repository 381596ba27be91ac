//! CSA in UTF-8.

use crate::{
    formats::{
        shogi::{
            ending::FOUL,
            grid::{Grid, USUAL},
            headers,
            transcript::{self, Remarks, Transcript},
        },
        write::style::StyledGame,
    },
    rules::{
        board::Color,
        notation::script::{PIECES, PieceName, Script},
    },
};

/// What each game starts with. A file's first leaves it out.
pub(in crate::formats::shogi) const SEPARATOR: &str = "/\n";

pub(crate) fn write_game(out: &mut String, styled: &StyledGame<'_, '_>) {
    let Some(start) = transcript::start(styled) else { return };
    let main = Transcript::main(styled, start.clone(), Script::Csa);
    let (ending, unsaid) = main.ending(styled, |ending| ending.code.is_some() || ending.name == FOUL);

    out.extend([SEPARATOR, "'CSA encoding=UTF-8\nV3.0\n"]);
    let (players, others): (Vec<_>, Vec<_>) =
        headers::of_game(styled, Script::Csa, &unsaid).into_iter().partition(|(key, _)| matches!(&**key, "N+" | "N-"));
    out.extend(players.iter().flat_map(|(key, name)| [key, name.as_str(), "\n"]));
    out.extend(others.iter().flat_map(|(key, value)| ["$", key, ":", value, "\n"]));
    write_position(out, &start);
    write_remarks(out, &main.introduction);
    for spelled in &main.moves {
        out.extend([&spelled.text, "\n"]);
        write_remarks(out, &spelled.remarks);
    }
    if let Some(ending) = ending {
        // The only ending without a code of its own is the last mover's foul.
        out.extend(["%", ending.code.unwrap_or(main.end.turn.pick("-ILLEGAL_ACTION", "+ILLEGAL_ACTION")), "\n"]);
    }
}

fn write_position(out: &mut String, grid: &Grid) {
    if grid == &*USUAL {
        return out.push_str("PI\n+\n");
    }
    for (rank, row) in (1..).zip(&grid.rows) {
        let cells = row.map(|cell| match cell.zip(cell.and_then(PieceName::of)) {
            Some((piece, name)) => format!("{}{}", Color::of_letter(piece.letter).pick('+', '-'), name.code),
            None => " * ".into(),
        });
        *out += &format!("P{rank}{}\n", cells.concat());
    }
    for color in Color::BOTH {
        let held = PIECES.iter().zip(grid.hands[color.index()]);
        let pieces: String = held.map(|(name, count)| format!("00{}", name.code).repeat(count.into())).collect();
        if !pieces.is_empty() {
            out.extend([color.pick("P+", "P-"), &pieces, "\n"]);
        }
    }
    out.push_str(grid.turn.pick("+\n", "-\n"));
}

fn write_remarks(out: &mut String, remarks: &Remarks) {
    out.extend(remarks.elapsed.iter().map(|(seconds, fraction)| format!("T{seconds}{fraction}\n")));
    out.extend(remarks.lines.iter().flat_map(|line| ["'*", line, "\n"]));
}
