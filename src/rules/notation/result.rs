//! Results, in the Result tag and as termination markers.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case, take_while_m_n},
    character::complete::{one_of, space0},
    combinator::{not, opt, recognize, value, verify},
    sequence::{delimited, terminated},
};

use super::{Parsed, dash, one_of_table, whole, word_end};
use crate::rules::board::{GameResult, Outcome, PlayStatus};

/// The Termination tag of a game that was not played.
pub(crate) const FORFEIT: &str = "forfeit";

/// A result as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marker {
    /// None for `*`.
    pub result: Option<GameResult>,
    /// Whether it is one of the standard's four spellings.
    pub standard: bool,
}

impl Marker {
    pub fn standard(outcome: Option<Outcome>) -> Marker {
        Marker { result: outcome.map(GameResult::from), standard: true }
    }

    /// None for `*`, and for an arbiter's ruling that gives less than one point in all.
    #[inline]
    pub fn outcome(self) -> Option<Outcome> {
        self.result?.outcome()
    }

    /// Whether the standard's spelling would say less.
    pub fn is_unusual(self) -> bool {
        self.result.is_some_and(|result| !result.is_usual())
    }
}

const STANDARD: &[(&str, Option<Outcome>)] = &[
    ("1-0", Some(Outcome::WhiteWins)),
    ("0-1", Some(Outcome::BlackWins)),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("*", None),
];

/// A termination marker. `0-0` is not among them: only its context tells it from castling.
pub(crate) fn marker(input: &[u8]) -> Parsed<'_, Marker> {
    // Every word that is not remembered is tried as a result first.
    if input.first().is_some_and(|first| first.is_ascii_alphabetic() && *first != b'O') {
        return Err(nom::Err::Error(()));
    }
    let standard = (|input| one_of_table(STANDARD, input)).map(Marker::standard);
    let typed = typed.map(|result| Marker { result: Some(result), standard: false });
    terminated(alt((terminated(standard, not(tag("/2"))), typed)), word_end).parse(input)
}

/// A marker that is glued to a move. It has no space, so that no word's meaning hangs on the next.
pub(super) fn glued(input: &[u8]) -> Parsed<'_, ()> {
    value((), verify(recognize(marker), |text: &[u8]| !text.contains(&b' '))).parse(input)
}

/// A result as people type it, such as `1 : 0` or `½-½`.
fn typed(input: &[u8]) -> Parsed<'_, GameResult> {
    // Games are separated before they are decoded, so Windows-1252's ½ must end one too.
    let half = || alt((tag("1/2"), tag("½"), tag("0.5"), tag("0,5"), tag(&b"\xBD"[..])));
    alt((
        value(GameResult::played(1, 0), (half(), to, not(half()), tag("0"))),
        value(GameResult::played(0, 1), (tag("0"), to, half())),
        // `1 - 0-0` would be a move number and castling.
        value(GameResult::played(2, 0), (tag("1"), to, alt((tag("0"), tag("O"))), not(dash))),
        value(GameResult::played(0, 2), (alt((tag("0"), tag("O"))), to, tag("1"))),
        value(GameResult::played(1, 1), (half(), to, half())),
        value(GameResult::played(1, 1), alt((tag("1/2"), tag("½"), tag(&b"\xBD"[..])))),
    ))
    .parse(input)
}

/// What stands between the two sides' scores. The lone byte is Windows-1252's dash.
fn to(input: &[u8]) -> Parsed<'_, bool> {
    let space = || take_while_m_n(0, 1, |byte| byte == b' ');
    delimited(space(), alt((dash, value(true, alt((tag(":"), tag(&b"\x96"[..])))))), space()).parse(input)
}

/// A forfeit in signs, such as `+/-` or `- - +`; or in figures, such as `1F-0F` or `1-0 (forfeit)`.
fn forfeit(input: &[u8]) -> Parsed<'_, GameResult> {
    let sign = || alt((value(2, tag("+")), value(0, dash)));
    let between = || delimited(space0, alt((to, value(true, tag("/")))), space0);
    let signs = alt(((terminated(sign(), between()), sign()), (terminated(sign(), space0), sign())));
    let lettered = || terminated(alt((value(2, tag("1")), value(0, tag("0")))), one_of("Ff"));
    let word =
        alt((tag_no_case("forfeit"), tag_no_case("ff"), tag_no_case("f"), tag_no_case("def"), tag_no_case("w/o")));
    let worded = terminated(alt((typed, both_lose)), (space0, opt(tag("(")), word, opt(tag(".")), opt(tag(")"))));
    let sides = verify(alt((signs, (terminated(lettered(), to), lettered()))), |&(white, black)| white + black <= 2);
    alt((
        sides.map(|(white, black)| GameResult::forfeited(white, black)),
        worded.map(|result| GameResult { play: PlayStatus::Forfeited, ..result }),
    ))
    .parse(input)
}

fn both_lose(input: &[u8]) -> Parsed<'_, GameResult> {
    value(GameResult::played(0, 0), (tag("0"), to, tag("0"))).parse(input)
}

/// The value of a Result tag, which may also be a forfeit or say that it is unknown.
pub(crate) fn tag_value(text: &str) -> Option<Marker> {
    if let Some(&(_, outcome)) = STANDARD.iter().find(|(spelling, _)| *spelling == text) {
        return Some(Marker::standard(outcome));
    }
    let result = match text.replace('\u{A0}', " ").trim() {
        // Dashes alone fill an empty cell.
        "" | "?" | "--" => None,
        "=-=" | "=" | "draw" | "Draw" => Some(Outcome::Draw.into()),
        text => match whole(marker, text) {
            Some(marker) => marker.result,
            None => Some(whole(forfeit, text).or_else(|| whole(both_lose, text))?),
        },
    };
    Some(Marker { result, standard: false })
}

/// What a Termination tag says of whether its game was played. One that was forfeited on time was.
pub(crate) fn play_in_termination(text: &str) -> Option<PlayStatus> {
    const UNPLAYED: [&str; 6] = ["unplayed", "not played", "walkover", "default", "no show", "no-show"];
    const DURING_PLAY: [&str; 4] = ["time", "illegal", "disconnect", "stall"];
    let text = text.trim();
    if text.eq_ignore_ascii_case("normal") {
        return Some(PlayStatus::Played);
    }
    // Chess.com starts with the winner's name, which may have any word in it.
    let how = text.rsplit(" won ").next().unwrap_or(text);
    let has = |word: &str| how.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    let says_forfeit = has(FORFEIT) && !DURING_PLAY.into_iter().any(has);
    (says_forfeit || UNPLAYED.iter().any(|word| word.eq_ignore_ascii_case(text))).then_some(PlayStatus::Forfeited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_as_arbiters_write_them() {
        let cases = [
            ("1/2-0", "1/2-0"),
            ("0 - ½", "0-1/2"),
            ("0 - 0", "0-0"),
            ("+ - -", "+/-"),
            ("+:-", "+/-"),
            ("+--", "+/-"),
            ("+-", "+/-"),
            ("- - +", "-/+"),
            ("--+", "-/+"),
            ("0F-1F", "-/+"),
            ("1-0\u{A0}ff", "+/-"),
            ("1-0 (forfeit)", "+/-"),
            ("- - -", "-/-"),
            ("-:-", "-/-"),
            ("½-½ ff", "1/2-1/2 ff"),
        ];
        for (text, spelled) in cases {
            let result = tag_value(text).and_then(|marker| marker.result);
            assert_eq!(result.map(|result| result.to_string()).as_deref(), Some(spelled), "{text}");
            assert_eq!(tag_value(spelled).and_then(|marker| marker.result), result);
        }
        for text in ["+/+", "1-1", "2-0", "adj"] {
            assert_eq!(tag_value(text), None, "{text}");
        }
    }

    #[test]
    fn a_loss_on_time_is_no_forfeit() {
        let cases = [
            ("Time forfeit", None),
            ("forfeiter won by resignation", None),
            ("Abandoned", None),
            ("Forfeit", Some(PlayStatus::Forfeited)),
            ("Timeless won by forfeit", Some(PlayStatus::Forfeited)),
            ("Normal", Some(PlayStatus::Played)),
        ];
        for (text, expected) in cases {
            assert_eq!(play_in_termination(text), expected, "{text}");
        }
    }
}
