//! What a problem asks, and how records say it.

use std::fmt;

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case},
    character::complete::{one_of, space0, u32 as number},
    combinator::{all_consuming, opt, value},
    multi::many0_count,
    sequence::{delimited, preceded},
};

use crate::{
    game::replay::Game,
    rules::{
        board::Color,
        engine::{Ending, Finish},
    },
    words::{excerpt, option},
};

/// The endings that count as a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Aim {
    #[default]
    Win,
    Mate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stipulation {
    pub aim: Aim,
    /// The most moves that the side to move may take. None asks what the position is worth.
    pub moves: Option<u32>,
}

impl Aim {
    /// The side that has met the aim in a finished game.
    pub(super) fn winner(self, finish: Finish) -> Option<Color> {
        finish.outcome.winner().filter(|_| self == Aim::Win || finish.ending == Ending::Checkmate)
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Aim::Mate { "mate" } else { "win" })
    }
}

impl Stipulation {
    /// What a record asks of the side to move, with the command line's wishes, `self`, laid over it.
    pub(super) fn of(self, game: &Game<'_>, turn: Color) -> Result<Stipulation, String> {
        let said = |name| game.tag(name).filter(|text| !matches!(text.trim(), "" | "?" | "-"));
        let text = said("Stipulation")
            .or_else(|| said("dm").map(|moves| format!("#{moves}").into()))
            .or_else(|| said("bm").filter(|text| text.starts_with('#')));
        if self.moves.is_some() {
            return Ok(self);
        }
        let Some(text) = text else { return Ok(self) };
        let quoted = excerpt(&text);
        match all_consuming(stipulation).parse(text.trim()) {
            Ok((_, (Some(side), _))) if side != turn => Err(format!("`{quoted}` is asked, but {turn} is to move")),
            Ok((_, (_, own))) if own.moves != Some(0) => {
                Ok(if self.aim == Aim::Mate { Stipulation { aim: self.aim, ..own } } else { own })
            }
            _ => Err(format!(
                "`{quoted}` is no direct mate or win, such as #3 or `win in 3`; {} overrides it",
                option("moves")
            )),
        }
    }
}

fn word<'t>(word: &'static str) -> impl Parser<&'t str, Output = &'t str, Error = nom::error::Error<&'t str>> {
    preceded(space0, tag_no_case(word))
}

/// A stipulation, and the side that it names.
fn stipulation(text: &str) -> IResult<&str, (Option<Color>, Stipulation)> {
    let side = alt((value(Color::White, word("white")), value(Color::Black, word("black"))));
    let to_play = (opt(word("to")), opt((alt((word("play"), word("move"))), opt(word("s")), word("and"))));
    // A study's `+` and `=` ask no more than what the position is worth.
    let aim = alt((
        value(Aim::Mate, alt((word("#"), word("‡"), word("≠"), word("checkmate"), word("mate"), word("m")))),
        value(Aim::Win, alt((word("win"), word("+")))),
    ));
    let moves = delimited((opt(tag("s")), opt(word("in")), space0), number, opt((word("move"), opt(tag("s")))));
    let asked = alt((
        // EPD counts below zero for a side that is being mated.
        value(Stipulation { aim: Aim::Mate, moves: None }, (tag("#-"), number)),
        (aim, opt(moves)).map(|(aim, moves)| Stipulation { aim, moves }),
        value(Stipulation::default(), alt((word("draw"), word("=")))),
    ));
    // Marks for set play and tries may follow.
    let marks = (opt(tag("s")), many0_count(one_of(" .*v√")));
    (opt(side), to_play, asked, marks).map(|(side, _, asked, _)| (side, asked)).parse(text)
}
