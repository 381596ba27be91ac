//! EPD and lists of FENs: each line is a game with no moves, whose operations are its tags.

use std::{borrow::Cow, io};

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_till1, take_while},
    character::complete::{anychar, char, satisfy},
    combinator::{eof, opt, peek, recognize, verify},
    multi::{many0, many0_count},
    sequence::{delimited, preceded, terminated},
};

use crate::{
    formats::{
        input::{Stream, binary_kind},
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings},
        },
    },
    game::record::{Batch, Builder, Decoded, Known, PassedOver, split::Cut},
    rules::notation::{fen, whole},
};

type Parsed<'t, T> = IResult<&'t str, T, ()>;

/// Far more operations than any program writes, and few enough that a hostile line costs nothing.
const LONGEST_LINE: usize = 1 << 16;
/// The fewest ranks by which text that nothing else marks as EPD is taken for it.
const FEWEST_RANKS: usize = 3;

/// Whether a file's first line, after any comments, starts with a board.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let mut lines = lines(head).map(String::from_utf8_lossy);
    lines.find(|line| !content(line).is_empty()).is_some_and(|line| {
        let board = field(content(&line)).ok().and_then(|(_, board)| fen::parse(board).ok());
        let has_pieces = |board: &fen::Fen<'_>| board.rows.iter().flatten().any(Option::is_some);
        board.is_some_and(|board| board.rows.len() >= FEWEST_RANKS && has_pieces(&board))
    })
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Epd, stream.bytes, settings.chunk_size))
}

struct Epd;

impl TextFormat for Epd {
    fn cut(&self, window: &Window<'_>) -> Cut {
        // A CR at the very end may have its LF still to come.
        let text = window.bytes.strip_suffix(b"\r").unwrap_or(window.bytes);
        memchr::memrchr2(b'\n', b'\r', text).map_or(Cut::Later, |end| Cut::At(end + 1))
    }

    fn load(&self, ChunkText { bytes, breaks_off, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        for line in lines(&bytes) {
            let (written, end) = line.split_at(line.trim_ascii_end().len());
            if breaks_off && end.is_empty() {
                break;
            }
            let written = Decoded::new(written);
            match content(&written.text) {
                "" => batch.pass_over(written.raw, PassedOver::Comment),
                _ if let Some(kind) = binary_kind(written.raw) => {
                    batch
                        .build(&written)
                        .refuse(format!("what starts here is {kind}; save it as a file of its own"))
                        .finish();
                }
                text => build(text, &mut batch.build(&written)).finish(),
            }
            batch.pass_over(end, PassedOver::Blank);
        }
        Ok(())
    }
}

/// Each line with its end.
fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', bytes)
            .map_or(bytes.len(), |end| end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")));
        bytes.split_off(..end).filter(|line| !line.is_empty())
    })
}

/// What a line says. Nothing, if it is blank or a comment.
fn content(line: &str) -> &str {
    let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{1A}' | '\0'));
    if ["#", "%", ";", "//"].iter().any(|mark| line.starts_with(mark)) { "" } else { line }
}

/// Fills a record from one line, or refuses it.
fn build<'r, 'b>(line: &str, record: &'r mut Builder<'b>) -> &'r mut Builder<'b> {
    if line.len() > LONGEST_LINE {
        return record.refuse("the line is longer than 64 KiB");
    }
    let Ok((rest, (position, has_counters))) = position(line) else {
        return record.refuse("the line does not start with a position");
    };
    // Files that were joined may lack a line break between them.
    if let Some(board) = rest.split('"').step_by(2).flat_map(str::split_whitespace).find(|word| is_like_a_board(word)) {
        return record.at_slice(board).refuse("a second position starts on this line; give it a line of its own");
    }
    let (mut operations, remarks) = match operations(rest) {
        Ok(parts) => parts,
        Err(unclosed) => return record.at_slice(unclosed).refuse("a quotation mark is never closed"),
    };
    // The counters of a FEN may be given as operations instead.
    let mut counter = |name| {
        if has_counters {
            return None;
        }
        let index = operations.iter().position(|&(opcode, _)| opcode == name)?;
        Some(operations.remove(index).1)
    };
    let position: Cow<'_, str> = match [counter("hmvc"), counter("fmvn")] {
        [None, None] => position.into(),
        [clock, number] => {
            format!("{position} {} {}", clock.unwrap_or("0".into()), number.unwrap_or("1".into())).into()
        }
    };
    record.tag(Known::SetUp.name(), "1").tag(Known::Fen.name(), &position);
    for (opcode, operands) in &operations {
        // So that `variant` and `event` are the tags that other programs know.
        record.tag(Known::of(opcode.as_bytes()).map_or(opcode, |known| known.name()), operands);
    }
    for remark in remarks {
        record.comment(remark);
    }
    record.result(None)
}

fn is_like_a_board(word: &str) -> bool {
    word.matches('/').count() > FEWEST_RANKS && !word.contains("//")
}

type Operation<'t> = (&'t str, Cow<'t, str>);

/// The operations in what follows a position, and the other text among them, such as the result or the score that a
/// set of training positions gives. The error is an operation whose string is not closed.
fn operations(text: &str) -> Result<(Vec<Operation<'_>>, Vec<&str>), &str> {
    let mut operations = Vec::new();
    let mut remarks = Vec::new();
    // Some suites give one empty field too many.
    let mut rest = text.trim_start().strip_prefix("- ").unwrap_or(text).trim_matches(is_gap);
    while !rest.is_empty() {
        if let Ok((after, operation)) = operation(rest) {
            operations.push(operation);
            rest = after;
        } else {
            let (remark, after) = rest.split_once(';').unwrap_or((rest, ""));
            if remark.starts_with(|first: char| first.is_ascii_alphabetic()) && remark.matches('"').count() % 2 == 1 {
                return Err(remark);
            }
            remarks.push(remark.trim_end());
            rest = after;
        }
        rest = rest.trim_start_matches(is_gap);
    }
    Ok((operations, remarks))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ';'
}

fn space(text: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace).parse(text)
}

fn field(text: &str) -> Parsed<'_, &str> {
    preceded(space, take_till1(|c| is_gap(c) || c == ',')).parse(text)
}

/// As much as is a FEN, and whether it has counters. Only a ruleset can tell whether it is a sound one.
fn position(line: &str) -> Parsed<'_, (&str, bool)> {
    let of = |test: fn(&str) -> bool| opt(verify(field, test));
    let is_checks = |field: &str| field.contains('+') && field.chars().all(|c| c == '+' || c.is_ascii_digit());
    let is_number = |field: &str| field.chars().all(|c| c.is_ascii_digit());
    let named = (
        of(|side| side.len() == 1),
        of(|castling| {
            castling.chars().all(|c| matches!(c.to_ascii_lowercase(), 'a'..='l' | 'q' | '-' | '–')) && castling != "id"
        }),
        of(|square| matches!(square, "-" | "–") || whole(fen::square, square).is_some()),
    );
    let mut fields = (
        verify(field, |board: &str| board.contains('/')),
        named,
        of(is_checks),
        of(is_number),
        of(is_number),
        of(is_checks),
    );
    let (rest, (.., clock, _, _)) = fields.parse(line)?;
    Ok((rest, (&line[..line.len() - rest.len()], clock.is_some())))
}

/// An opcode, and its operands without their quotation marks.
fn operation(text: &str) -> Parsed<'_, (&str, Cow<'_, str>)> {
    let letters = (satisfy(|c| c.is_ascii_alphabetic()), take_while(|c: char| c.is_ascii_alphanumeric() || c == '_'));
    let opcode = terminated(recognize(letters), peek(alt((eof, recognize(satisfy(|c| is_gap(c) || c == '"'))))));
    let operands = many0(preceded(space, alt((string, take_till1(|c| is_gap(c) || c == '"').map(Cow::from)))));
    let joined =
        operands.map(|mut operands| if operands.len() == 1 { operands.remove(0) } else { operands.join(" ").into() });
    delimited(take_while(is_gap), (opcode, joined), (space, alt((tag(";"), eof)))).parse(text)
}

/// A string in straight or curly quotes.
fn string(text: &str) -> Parsed<'_, Cow<'_, str>> {
    let inside = recognize(many0_count(alt((is_not("\"\\"), recognize((char('\\'), anychar))))));
    let curly = delimited(char('“'), take_while(|c| c != '”'), char('”'));
    let unescaped = |text| if str::contains(text, '\\') { unescape(text).into() } else { Cow::from(text) };
    alt((delimited(char('"'), inside, char('"')).map(unescaped), curly.map(Cow::from))).parse(text)
}

/// As in PGN, a backslash escapes only itself and the quotation mark.
fn unescape(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
