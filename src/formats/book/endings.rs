//! The words with which a book says how a game ended.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    character::complete::{alphanumeric1, one_of},
    combinator::{map_opt, not, opt, value, verify},
    multi::many_m_n,
    sequence::{preceded, terminated},
};

use super::prose;
use crate::rules::{
    board::{Color, Outcome},
    notation::{
        Parsed,
        descriptive::{one_of_phrases, phrase},
        gap, result,
    },
};

/// The words that end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClosingWords {
    Result(Outcome),
    /// `Resigns`, or `and wins`: the side to move has lost.
    MoverLoses,
}

/// What a phrase says of the player who is named before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Resigns,
    Loses,
    Wins,
    Mates,
    Draws,
}

const SIDES: &[(&str, Color)] = &[
    ("white", Color::White),
    ("black", Color::Black),
    ("the first player", Color::White),
    ("the second player", Color::Black),
];

/// Where one phrase starts another, the longer stands first.
const CLAIMS: &[(&str, Claim)] = &[
    ("resigns", Claim::Resigns),
    ("resigned", Claim::Resigns),
    ("surrenders", Claim::Resigns),
    ("surrendered", Claim::Resigns),
    ("gives up", Claim::Resigns),
    ("gave up", Claim::Resigns),
    ("abandons", Claim::Resigns),
    ("abandoned the game", Claim::Resigns),
    ("loses", Claim::Loses),
    ("lost", Claim::Loses),
    ("is mated", Claim::Loses),
    ("was mated", Claim::Loses),
    ("is checkmated", Claim::Loses),
    ("was checkmated", Claim::Loses),
    ("wins", Claim::Wins),
    ("won", Claim::Wins),
    ("mates", Claim::Mates),
    ("mate", Claim::Mates),
    ("checkmates", Claim::Mates),
    ("gives mate", Claim::Mates),
    ("gave mate", Claim::Mates),
    ("gives checkmate", Claim::Mates),
    ("gave checkmate", Claim::Mates),
    ("forces mate", Claim::Mates),
    ("forced mate", Claim::Mates),
    ("announces mate", Claim::Mates),
    ("announced mate", Claim::Mates),
    ("announces checkmate", Claim::Mates),
    ("announced checkmate", Claim::Mates),
    ("drawn game", Claim::Draws),
    ("drawn battle", Claim::Draws),
    ("drawn", Claim::Draws),
    ("draw agreed", Claim::Draws),
    ("draws", Claim::Draws),
    ("draw", Claim::Draws),
    ("declared drawn", Claim::Draws),
    ("agreed drawn", Claim::Draws),
    ("given up as drawn", Claim::Draws),
    ("abandoned as drawn", Claim::Draws),
    ("resigned as drawn", Claim::Draws),
];

/// These may stand before a draw, in a player's place.
const THE_GAME: &[&str] = &["the game was", "the game is", "game"];

/// What may follow a claim and leave it a claim about the whole game, as `wins a pawn` is not.
const MANNERS: &[&str] = &[
    "the game",
    "by force",
    "by perpetual check",
    "by repetition",
    "by agreement",
    "by consent",
    "on time",
    "at once",
    "at this point",
    "easily",
    "here",
    "shortly",
    "next move",
    "in two",
    "in three",
    "in four",
    "in five",
];

/// `Resigns.`, `and White wins`, `Drawn game` or `1-0`, with no more said.
pub(super) fn ending(input: &[u8]) -> Parsed<'_, ClosingWords> {
    let worded = terminated(claim, (opt((gap, phrase(&["the game"]))), stops));
    let marker = map_opt(result::marker, |marker| marker.outcome().map(ClosingWords::Result));
    terminated(alt((worded, marker)), opt(tag("."))).parse(input)
}

/// The same, or a sentence that says more: `And Black mates in two moves`.
pub(super) fn closing_sentence(input: &[u8]) -> Parsed<'_, ClosingWords> {
    let manners = || many_m_n(0, 3, (gap, alt((some_moves, some_square, phrase(MANNERS)))));
    let later = (opt((phrase(&["and"]), gap)), some_moves, opt(tag(",")), gap);
    // Without a manner, `Black mated` may say that Black was mated.
    let mated = terminated(side, (gap, phrase(&["mated"]), gap, alt((some_moves, phrase(MANNERS)))));
    let mated = preceded(opt((phrase(&["and"]), gap)), mated).map(|winner| ClosingWords::Result(Outcome::win(winner)));
    preceded(opt(later), terminated(alt((claim, mated)), (manners(), stops))).parse(input)
}

/// What the paragraph after a game says of its end. Only a resignation counts past the first words, since a win
/// there is likelier that of some analysis.
pub(super) fn told(closing: &str, players: &[Option<String>; 2]) -> Option<ClosingWords> {
    let lines = prose::lines(closing.trim_start()).take_while(|(_, line)| !line.is_empty());
    let paragraph = prose::comment(&Vec::from_iter(lines.map(|(_, line)| line)).join(" "));
    let paragraph = with_sides(&paragraph, players);
    let unnumbered = paragraph.trim_start_matches(|c: char| !c.is_alphabetic());
    if let Ok((_, words)) = closing_sentence(unnumbered.as_bytes()) {
        return Some(words);
    }
    if matches!((phrase(&["mate", "checkmate"]), opt(one_of(".!"))).parse(unnumbered.as_bytes()), Ok(([], _))) {
        return Some(ClosingWords::MoverLoses);
    }
    let resigns = |text: &&[u8]| matches!((side, gap, claimed).parse(text), Ok((_, (_, (), Claim::Resigns))));
    let mut rests = paragraph.match_indices(' ').map(|(at, _)| &paragraph.as_bytes()[at + 1..]);
    // Any later one is of another game, or of analysis.
    closing_sentence(rests.find(resigns)?).ok().map(|(_, words)| words)
}

/// A text with `White` and `Black` in place of the players' names.
fn with_sides(text: &str, players: &[Option<String>; 2]) -> String {
    let mut text = text.to_owned();
    let [Some(white), Some(black)] = players else { return text };
    let surname = |name: &str| name.rsplit(' ').next().unwrap_or(name).to_owned();
    if surname(white) != surname(black) {
        for (name, side) in [(white, "White "), (black, "Black ")] {
            for name in [name.clone(), surname(name)] {
                text = format!(" {text}").replace(&format!(" {name} "), &format!(" {side}"));
            }
        }
    }
    text
}

fn side(input: &[u8]) -> Parsed<'_, Color> {
    one_of_phrases(SIDES, input)
}

fn claimed(input: &[u8]) -> Parsed<'_, Claim> {
    let draw = |input| {
        let mut draws = CLAIMS.iter().filter(|(_, claim)| *claim == Claim::Draws);
        draws.find_map(|&row| one_of_phrases(&[row], input).ok()).ok_or(nom::Err::Error(()))
    };
    alt((preceded((phrase(THE_GAME), gap), draw), |input| one_of_phrases(CLAIMS, input))).parse(input)
}

fn claim(input: &[u8]) -> Parsed<'_, ClosingWords> {
    let words = (opt((phrase(&["and"]), gap)), opt(terminated(side, gap)), claimed);
    map_opt(words, |(and, side, claim)| match (claim, side) {
        (Claim::Draws, _) => Some(ClosingWords::Result(Outcome::Draw)),
        (Claim::Resigns | Claim::Loses, Some(loser)) => Some(ClosingWords::Result(Outcome::win(!loser))),
        (Claim::Wins | Claim::Mates, Some(winner)) => Some(ClosingWords::Result(Outcome::win(winner))),
        (Claim::Resigns | Claim::Wins, None) => Some(ClosingWords::MoverLoses),
        // `Mates` alone may be said of the last move or of the next.
        (Claim::Mates, None) => and.map(|_| ClosingWords::MoverLoses),
        (Claim::Loses, None) => None,
    })
    .parse(input)
}

/// `in three moves`, `after a few more moves` or `on the 40th move`.
fn some_moves(input: &[u8]) -> Parsed<'_, ()> {
    let moves = || (gap, phrase(&["moves", "move"]));
    let words = many_m_n(1, 4, (not(moves()), gap, alphanumeric1, opt((tag("-"), alphanumeric1))));
    value((), (phrase(&["in", "after", "on"]), words, moves())).parse(input)
}

/// `at R7`.
fn some_square(input: &[u8]) -> Parsed<'_, ()> {
    let square =
        verify(alphanumeric1, |word: &[u8]| word[0].is_ascii_alphabetic() && word.iter().any(u8::is_ascii_digit));
    value((), (phrase(&["at", "on"]), gap, square)).parse(input)
}

/// Succeeds unless the sentence goes on, as in `White won the exchange`.
fn stops(input: &[u8]) -> Parsed<'_, ()> {
    not((gap, take_while_m_n(1, 1, |byte: u8| byte.is_ascii_lowercase()))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_in_words() {
        let players = [Some("Mr. Ash".into()), Some("B. Birch".into())];
        let [white, black] = Color::BOTH.map(|winner| Some(ClosingWords::Result(Outcome::win(winner))));
        let draw = Some(ClosingWords::Result(Outcome::Draw));
        for (text, expected) in [
            ("And Black abandons the game.", white),
            ("And Black mates in two moves.", black),
            ("Black mated by force in three moves.", black),
            ("White announced mate in 5 moves.", white),
            ("And after a few more moves, White won.", white),
            ("and mates next move.", Some(ClosingWords::MoverLoses)),
            ("and mate at R7.", Some(ClosingWords::MoverLoses)),
            ("The game was drawn after 73 moves.", draw),
            ("And the game was given up as drawn.", draw),
            ("A blunder. Mr. Ash resigned here.", black),
            ("Birch won easily.", black),
            ("White wins a pawn.", None),
            ("White resigns himself to the loss.", None),
            ("If the rook moves, White wins.", None),
            ("Black mated.", None),
            ("Mates in two.", None),
            ("Mate", Some(ClosingWords::MoverLoses)),
            ("Mate cannot be avoided.", None),
        ] {
            assert_eq!(told(text, &players), expected, "{text}");
        }
    }
}
