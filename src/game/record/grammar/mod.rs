//! The grammar of a record's tags and words, in nom.

use nom::{
    Offset, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, tag_no_case, take, take_while, take_while1},
    character::complete::{alpha1, digit1, one_of},
    combinator::{not, opt, peek, recognize, value, verify},
    multi::{many0_count, many1_count},
    sequence::{delimited, preceded, terminated},
};

use super::{
    Known, TokenKind,
    tag::{Tag, is_name_byte},
};
use crate::{
    game::diagnostic::Span,
    rules::notation::{
        Parsed,
        descriptive::descriptive,
        glyph, result,
        result::Marker,
        san,
        san::{Marks, San},
        word_end,
    },
};

/// A word of movetext.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Token(TokenKind),
    /// The low 16 bits of a move number.
    Number(u16),
    /// One that is written `12)`.
    Bracketed(u16),
    Marker(Marker),
    /// `ch` or `mate` apart from its move.
    Check(Marks),
    /// `resigns`, perhaps with who does.
    Resigns,
    /// The dots of `1. ... e5`.
    Dots,
    /// `e.p.` apart from its move.
    EnPassant,
    /// A `$` with a number that no glyph has.
    UnknownGlyph,
    /// Punctuation that means nothing.
    Stray,
}

/// Spaces that come with text from web pages and with files that were joined.
const WIDE_SPACES: [&str; 11] = [
    "\u{A0}", "\u{FEFF}", "\u{3000}", "\u{2002}", "\u{2003}", "\u{2009}", "\u{202F}", "\u{200B}", "\u{200E}",
    "\u{200F}", "\u{2028}",
];

/// One space of any kind. Control characters, such as DOS's Ctrl-Z, count.
pub(super) fn space(input: &[u8]) -> Parsed<'_, ()> {
    let wide = || WIDE_SPACES.iter().find_map(|space| input.strip_prefix(space.as_bytes()));
    match input {
        [0..=b' ', rest @ ..] => Ok((rest, ())),
        [0x80..=0xFF, ..] => wide().map(|rest| (rest, ())).ok_or(nom::Err::Error(())),
        _ => Err(nom::Err::Error(())),
    }
}

/// The word that the input starts with. The input starts with no space, bracket or comment.
pub(super) fn word(input: &[u8]) -> (usize, Word) {
    let known = alt((
        // Every game has a move 1, and nothing else starts so.
        preceded(peek(tag("1. ")), number).map(Word::Number),
        result::marker.map(Word::Marker),
        san::san.map(|san| Word::Token(TokenKind::Move(san))),
        number.map(Word::Number),
        terminated(digits, tag(")")).map(Word::Bracketed),
        descriptive.map(|read| Word::Token(TokenKind::Move(San::Descriptive(read.marks)))),
        glyph::nag.map(|nag| Word::Token(TokenKind::Nag(nag))),
        value(Word::UnknownGlyph, (tag("$"), digit1)),
        value(Word::Dots, many1_count(dot)),
        value(Word::EnPassant, san::en_passant),
        san::check_word.map(Word::Check),
        value(Word::Resigns, resigns),
    ));
    let delimiter = alt((space, value((), one_of("{}();["))));
    let unknown = recognize(many1_count(preceded(not(delimiter), take(1usize)))).map(|word: &[u8]| {
        if word.iter().all(u8::is_ascii_punctuation) { Word::Stray } else { Word::Token(TokenKind::Unreadable) }
    });
    // A long rule of dashes or stars is not many null moves or results.
    let rule =
        value(Word::Stray, (alt((tag("----"), tag("**"), tag("=="))), take_while(|byte| b"-*=".contains(&byte))));
    alt((rule, known, unknown)).parse(input).map_or((1, Word::Stray), |(rest, word)| (input.offset(rest), word))
}

/// Whether a text starts as a record in JSON does: with a key for moves, with a list or an object under a key, or with
/// two keys. A comment may quote a word before a colon, but no more.
pub(super) fn starts_json(text: &[u8]) -> bool {
    let spaces = || many0_count(space);
    let string = || {
        delimited(
            tag("\""),
            recognize(many0_count(alt((is_not("\"\\\r\n"), recognize((tag("\\"), take(1usize))))))),
            tag("\""),
        )
    };
    let key = || delimited(spaces(), string(), (spaces(), tag(":"), spaces()));
    let first: Parsed<'_, &[u8]> = preceded(tag("{"), key()).parse(text);
    let Ok((value, name)) = first else { return false };
    let scalar = alt((string(), take_while1(|byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))));
    let second: Parsed<'_, _> = (scalar, spaces(), tag(","), key()).parse(value);
    second.is_ok() || matches!(value, [b'[' | b'{', ..]) || GAME_KEYS.iter().any(|key| key.as_bytes() == name)
}

/// A JSON record of a game has one of these keys.
const GAME_KEYS: [&str; 5] = ["format", "games", "moves", "movetext", "pgn"];

/// Whether a text starts with a JSON record of a game, and not with other data that a program has put in a comment.
pub(super) fn starts_json_game(text: &[u8]) -> bool {
    let head = &text[..text.len().min(4096)];
    let line = &head[..memchr::memchr(b'\n', head).unwrap_or(head.len())];
    starts_json(text) && line.split(|&byte| byte == b'"').any(|word| GAME_KEYS.iter().any(|key| key.as_bytes() == word))
}

/// How the last word of a comment's text would be read among moves. None unless it ends in a figure or a mark.
pub(super) fn last_word(text: &[u8]) -> Option<Word> {
    let last = text.trim_ascii_end().rsplit(|byte| *byte <= b' ' || b".;".contains(byte)).next()?;
    // Most are prose, which the grammar is slow to refuse.
    last.last().is_some_and(|end| end.is_ascii_digit() || b"O+#!?*".contains(end)).then(|| word(last).1)
}

/// Whether a comment's text reads as play going on: it starts with a numbered move, or two moves, and is not prose.
pub(super) fn is_movetext(mut text: &[u8]) -> bool {
    /// So many numbered moves are play, even if a few words among them are in some older notation.
    const NUMBERS_OF_PLAY: usize = 3;
    let mut moves = 0;
    let mut numbers = 0;
    let mut prose = 0;
    let mut is_numbered = false;
    loop {
        text = text.trim_ascii_start();
        if text.is_empty() {
            let is_prose = prose > 0 && (numbers < NUMBERS_OF_PLAY || prose >= moves);
            return moves > usize::from(!is_numbered) && !is_prose;
        }
        let (length, word) = word(text);
        match word {
            Word::Token(TokenKind::Move(San::Null | San::Relative(_) | San::Usi(_))) if moves == 0 => return false,
            Word::Token(TokenKind::Move(san)) if moves == 0 && san.is_only_files() => return false,
            Word::Token(TokenKind::Move(_)) => moves += 1,
            Word::Number(_) => {
                numbers += 1;
                is_numbered |= moves == 0;
            }
            Word::Dots => is_numbered |= moves == 0,
            _ if moves == 0 => return false,
            Word::Token(TokenKind::Unreadable) if !text[..length].iter().any(u8::is_ascii_digit) => prose += 1,
            _ => {}
        }
        text = &text[length..];
    }
}

fn dot(input: &[u8]) -> Parsed<'_, &[u8]> {
    alt((tag("."), tag("…"), tag("．"))).parse(input)
}

/// Digits with their dots, or alone before a space or a move.
fn number(input: &[u8]) -> Parsed<'_, u16> {
    let bare =
        alt((peek(space), value((), peek(san::san)), value((), peek(one_of("{(["))), value((), nom::combinator::eof)));
    terminated(digits, alt((value((), many1_count(dot)), bare))).parse(input)
}

fn digits(input: &[u8]) -> Parsed<'_, u16> {
    let append = |number: u16, digit: &u8| number.wrapping_mul(10).wrapping_add((digit - b'0').into());
    digit1.map(|digits: &[u8]| digits.iter().fold(0, append)).parse(input)
}

fn resigns(input: &[u8]) -> Parsed<'_, ()> {
    let side = alt((tag_no_case("white "), tag_no_case("black ")));
    let word = alt((tag_no_case("resigns"), tag_no_case("resigned")));
    value((), (opt(tag("and ")), opt(side), word, word_end, opt(tag(".")))).parse(input)
}

fn quote(input: &[u8]) -> Parsed<'_, &[u8]> {
    alt((tag("\""), tag("“"), tag("”"), tag("„"), tag("'"))).parse(input)
}

pub(super) fn name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let ascii = take_while1(|byte: u8| byte.is_ascii() && is_name_byte(byte));
    let other = preceded(not(alt((space, value((), quote)))), nom::bytes::complete::take_while_m_n(1, 1, is_name_byte));
    recognize(many1_count(alt((ascii, other)))).parse(input)
}

fn blanks(input: &[u8]) -> Parsed<'_, usize> {
    many0_count(preceded(not(one_of("\r\n")), space)).parse(input)
}

/// The name of a tag, well formed or not, that the input starts with.
pub(super) fn tag_start(input: &[u8]) -> Option<&[u8]> {
    // Most brackets that start no tag show it at once.
    if !matches!(input, [b'[', next, ..] if *next <= b' ' || is_name_byte(*next)) {
        return None;
    }
    let (rest, name) = delimited((tag("["), blanks), name, blanks).parse(input).ok()?;
    let quoted = preceded(many0_count(space), tag("\"")).parse(rest).is_ok() || quote(rest).is_ok();
    (quoted || Known::of(name).is_some()).then_some(name)
}

/// A tag as the standard has it, at `at` in `text`, and where it ends.
pub(super) fn well_formed_tag(text: &[u8], at: usize) -> Option<(Tag, usize)> {
    let spaces = || many0_count(space);
    let escape = recognize((tag("\\"), opt(one_of("\"\\"))));
    let string = delimited(tag("\""), recognize(many0_count(alt((is_not("\"\\\r\n"), escape)))), tag("\""));
    let mut pair = delimited((tag("["), spaces()), (terminated(name, spaces()), string), (spaces(), tag("]")));
    let (rest, (name, value)) = pair.parse(&text[at..]).ok()?;
    Some((new_tag(text, name, value), text.offset(rest)))
}

/// What can be read of any other tag, and where it ends: at a quote and `]`, or with its line.
pub(super) fn malformed_tag(text: &[u8], at: usize) -> (Option<Tag>, usize) {
    let opening = (preceded((tag("["), blanks), opt(name)), blanks, opt(quote)).parse(&text[at..]);
    let Ok((rest, (name, _, opened))) = opening else { return (None, at + 1) };
    let closing = |input| -> Parsed<'_, _> { recognize((opt(quote), blanks, tag("]"))).parse(input) };
    let closes = |length: &usize| {
        let here = &rest[*length..];
        matches!(here[0], b'\r' | b'\n')
            || if opened.is_some() { quote(here).is_ok() && closing(here).is_ok() } else { here[0] == b']' }
    };
    let length = (0..rest.len()).find(closes).unwrap_or(rest.len());
    let mut value = rest[..length].trim_ascii_end();
    let mut end = text.offset(rest) + length;
    match closing(&rest[length..]) {
        Ok((_, closer)) => end += closer.len(),
        Err(_) => value = value.strip_suffix(b"]").or(value.strip_suffix(b"\"")).unwrap_or(value),
    }
    if opened.is_none() {
        value = value.strip_suffix(b"\"").unwrap_or(value);
    }
    (name.map(|name| new_tag(text, name, value)), end)
}

/// A line such as `White: Ash` or `Round: 3`, as at the top of a scoresheet, and where its value ends.
pub(super) fn label(text: &[u8], at: usize) -> Option<(Tag, usize)> {
    let is_in_roster = |name: &[u8]| Known::of(name).is_some_and(|known| Known::ROSTER.contains(&known));
    let name = verify(terminated(alpha1, (blanks, tag(":"), blanks)), is_in_roster);
    let (_, (name, value)) = (name, is_not("\r\n")).parse(&text[at..]).ok()?;
    let value = value.trim_ascii_end();
    // The line may hold both players, or a remark on the position.
    let is_one_value = !value.is_empty()
        && !value.windows(2).any(|pair| pair == b": ")
        && !value.iter().any(|byte| b"[]{}".contains(byte));
    is_one_value.then(|| (new_tag(text, name, value), text.offset(value) + value.len()))
}

/// Where the tag at `at` ends, well formed or not.
pub(super) fn tag_end(text: &[u8], at: usize) -> usize {
    well_formed_tag(text, at).map_or_else(|| malformed_tag(text, at).1, |(_, end)| end)
}

fn new_tag(text: &[u8], name: &[u8], value: &[u8]) -> Tag {
    let span = |part: &[u8]| Span::new(text.offset(part), text.offset(part) + part.len());
    Tag { name: span(name), value: span(value), known: Known::of(name), escaped: value.contains(&b'\\') }
}

#[cfg(test)]
mod tests;
