//! A WXF record is lines of a keyword and a value, and then the moves between `START{` and `}END`.
//! A file may also hold the moves alone.

use std::io;

use memchr::memmem;

use crate::{
    formats::{
        assembly::add_result,
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings},
        },
    },
    game::{
        date::Date,
        record::{Batch, Builder, Decoded, PassedOver, split::Cut, starts_moves},
    },
    rules::board::Outcome,
};

pub(crate) fn recognises(head: &[u8]) -> bool {
    is_format_line(head.trim_ascii_start())
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Wxf, stream.bytes, settings.chunk_size))
}

fn is_format_line(text: &[u8]) -> bool {
    text.strip_prefix(b"FORMAT").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"WXF"))
}

/// Where each record starts. Joining files may leave no line break before one.
fn starts(text: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(text, b"FORMAT").filter(|&at| is_format_line(&text[at..]))
}

struct Wxf;

impl TextFormat for Wxf {
    fn cut(&self, window: &Window<'_>) -> Cut {
        chunker::cut_at_last(starts(window.bytes))
    }

    fn load(&self, ChunkText { bytes, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        for whole in chunker::split_at(&bytes, starts(&bytes)) {
            let is_blank = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x1A;
            let text = whole.strip_suffix("\u{FEFF}".as_bytes()).unwrap_or(whole);
            let from = text.iter().position(|byte| !is_blank(byte)).unwrap_or(text.len());
            let to = text.iter().rposition(|byte| !is_blank(byte)).map_or(from, |last| last + 1);
            batch.pass_over(&whole[..from], PassedOver::Blank);
            if from < to {
                let written = Decoded::new(&whole[from..to]);
                let mut record = batch.build(&written);
                if let Err(why) = build(&written.text, &mut record) {
                    record.at(0).refuse(format!("this is no WXF record of a game: {why}"));
                }
                record.finish();
            }
            batch.pass_over(&whole[to..], PassedOver::Blank);
        }
        Ok(())
    }
}

fn build(text: &str, record: &mut Builder<'_>) -> Result<(), &'static str> {
    let (header, moves, rest) = match text.split_once("START{") {
        Some((header, rest)) => {
            let (moves, rest) = rest.split_once("}END").ok_or("its moves do not end with `}END`")?;
            (header, moves, rest)
        }
        None if starts_moves(text.as_bytes()) => ("", text, ""),
        None => return Err("it has no `START{`"),
    };
    if header.contains("DIAGRAM") {
        return Err("a position is read from a FEN line, not from a DIAGRAM");
    } else if !rest.is_empty() {
        return Err("text follows `}END`");
    }
    let outcome = add_tags(header, record)?;
    record.tag("Variant", "xiangqi").pgn(moves);
    if !record.has_result() {
        record.result(outcome);
    }
    Ok(())
}

/// Adds a tag for each line before the moves, and gives the result that they declare.
fn add_tags(header: &str, record: &mut Builder<'_>) -> Result<Option<Outcome>, &'static str> {
    let mut outcome = None;
    for line in header.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()) {
        let (keyword, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !keyword.trim_start_matches('\u{FEFF}').starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Err("a line before `START{` starts with no keyword");
        }
        if value.is_empty() {
            continue;
        }
        // PlayOK adds a player's rating, or the time control, after a semicolon.
        let mut parts = value.split(';').map(str::trim);
        let value = value.trim();
        let first = parts.next().unwrap_or_default();
        let second = parts.next().unwrap_or_default();
        match keyword {
            "FORMAT" => {}
            "RED" | "BLACK" => {
                let [name, rating] = if keyword == "RED" { ["White", "WhiteElo"] } else { ["Black", "BlackElo"] };
                let is_rated = second.parse::<u16>().is_ok() && parts.all(str::is_empty);
                record.tag(name, if is_rated { first } else { value.trim_end_matches([';', ' ']) });
                if is_rated {
                    record.tag(rating, second);
                }
            }
            "RESULT" => {
                outcome = add_result(record, value, |_| None);
            }
            "DATE" => match Date::parse(value) {
                Ok(date) => {
                    record.tag("Date", &date.to_string());
                    for time in value.split_whitespace().filter(|word| word.contains(':')) {
                        record.tag("Time", time);
                    }
                }
                Err(_) => _ = record.tag("Date", value),
            },
            "EVENT" if let Some(control) = time_control(second) => {
                record.tag("Event", first).tag("TimeControl", &control);
            }
            "FEN" => _ = record.tag("SetUp", "1").tag("FEN", value),
            _ => {
                let (initial, others) = keyword.split_at(keyword.ceil_char_boundary(1));
                record.tag(&(initial.to_owned() + &others.to_lowercase()), value);
            }
        }
    }
    Ok(outcome)
}

/// `10m+5s`, in seconds as PGN has it.
fn time_control(text: &str) -> Option<String> {
    let (minutes, increment) = text.split_once('+').unwrap_or((text, "0s"));
    let number = |text: &str, unit| text.strip_suffix(unit)?.parse::<u16>().ok().map(u32::from);
    Some(format!("{}+{}", 60 * number(minutes, 'm')?, number(increment, 's')?))
}
