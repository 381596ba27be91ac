//! Reads JSON records back: one to a line, in an array, or pretty-printed.

use std::{borrow::Cow, io, ops::Range};

use indexmap::IndexMap;
use memchr::{memchr, memchr3, memmem};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use super::source;
use crate::{
    formats::{pgn::push_comment, refuse_newer},
    game::{
        record,
        record::{Batch, DEEPEST_VARIATION, Place, is_tag_name, push_tag},
    },
    rules::{board::Outcome, notation::result},
    words::excerpt,
};

/// Each variation adds an array, a line, an array and a move.
const DEEPEST: usize = 4 * (DEEPEST_VARIATION + 2);

/// What is read of a record. The verdict's fields are worked out afresh.
#[derive(Deserialize)]
#[serde(expecting = "an object with `moves`")]
struct Stored<'a> {
    format: Option<Whole<u32>>,
    #[serde(default, deserialize_with = "unless_blank")]
    ruleset: Option<String>,
    #[serde(default, deserialize_with = "unless_blank")]
    result: Option<String>,
    tags: Option<IndexMap<String, Value>>,
    #[serde(default, deserialize_with = "or_empty")]
    repeated_tags: Vec<(String, Value)>,
    #[serde(default, deserialize_with = "or_empty")]
    nags: Vec<Whole<u8>>,
    #[serde(default, deserialize_with = "or_empty")]
    comments: Vec<String>,
    #[serde(borrow, deserialize_with = "or_empty")]
    moves: Vec<Move<'a>>,
    #[serde(default, deserialize_with = "unless_blank")]
    source: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `moves`")]
struct Line<'a> {
    #[serde(default, deserialize_with = "or_empty")]
    nags: Vec<Whole<u8>>,
    #[serde(default, deserialize_with = "or_empty")]
    comments: Vec<String>,
    #[serde(borrow, deserialize_with = "or_empty")]
    moves: Vec<Move<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `san` or `uci`")]
struct Move<'a> {
    #[serde(borrow, default, deserialize_with = "or_empty")]
    san: Word<'a>,
    #[serde(borrow, default, deserialize_with = "or_empty")]
    uci: Word<'a>,
    #[serde(default, deserialize_with = "or_empty")]
    nags: Vec<Whole<u8>>,
    #[serde(default, deserialize_with = "or_empty")]
    comments: Vec<String>,
    #[serde(borrow, default, deserialize_with = "or_empty")]
    variations: Vec<Line<'a>>,
}

/// Serde borrows a `Cow` only where it is a field of its own.
#[derive(Default, Deserialize)]
struct Word<'a>(#[serde(borrow)] Cow<'a, str>);

/// DuckDB and pandas write null for whatever a record lacks and another has.
fn or_empty<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn unless_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.filter(|text| !text.trim().is_empty()))
}

/// A whole number, which a data frame may have made `1.0` or `"1"`.
#[derive(Clone, Copy)]
struct Whole<T>(T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Whole<T>, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        number
            .filter(|number| *number >= 0.0 && number.fract() == 0.0)
            .and_then(|number| T::try_from(number as u64).ok().map(Whole))
            .ok_or_else(|| D::Error::custom(format!("{} is no format number or NAG", excerpt(&value.to_string()))))
    }
}

/// Whether a text starts as JSON records do, and no PGN does.
pub(crate) fn starts(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let object = head.strip_prefix(b"[").map_or(head, <[u8]>::trim_ascii_start);
    let after_key = || {
        let key = object.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
        Some(key[memchr(b'"', key)? + 1..].trim_ascii_start())
    };
    (head.starts_with(b"[") && object.trim_ascii_end() == b"]")
        || after_key().is_some_and(|rest| rest.starts_with(b":"))
}

/// Where the last record that may be unfinished starts, with its indent.
pub(crate) fn cut(window: &[u8]) -> Option<usize> {
    let last_start = || frames(window).skip(1).last().map(|frame| frame.range.start);
    memmem::rfind(window, b"\n{")
        .map(|at| at + 1)
        .or_else(|| last_start().map(|start| start - indent(window, start).len()))
}

/// The bytes of a record, or of text that stands in place of one.
struct Frame {
    range: Range<usize>,
    depth: usize,
    /// Whether its brackets showed where it ends.
    is_closed: bool,
}

fn frames(text: &[u8]) -> impl Iterator<Item = Frame> {
    let (mut at, mut open) = (0, Vec::new());
    std::iter::from_fn(move || {
        at +=
            text[at..].iter().position(|byte| !byte.is_ascii_whitespace() && !b"[],\x1A\xEF\xBB\xBF".contains(byte))?;
        let frame = if text[at] == b'{' {
            record_frame(text, at, &mut open)
        } else {
            Frame {
                range: at..memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end),
                depth: 0,
                is_closed: false,
            }
        };
        at = frame.range.end;
        Some(frame)
    })
}

/// A lost bracket is made up for where the next one shows that it is lost, so that a broken record
/// costs no other. `open` is room for the brackets that are open.
fn record_frame(text: &[u8], start: usize, open: &mut Vec<u8>) -> Frame {
    // A pretty-printer indents all that is inside a record further than the record.
    let is_pretty = matches!(text.get(start + 1), Some(b'\n' | b'\r'));
    let margin = if is_pretty { indent(text, start) } else { &[] };
    let starts_record =
        |line: &[u8]| line.starts_with(b"{") || line.strip_prefix(margin).is_some_and(|rest| rest.starts_with(b"{"));
    let (mut at, mut depth) = (start + 1, 1);
    open.clear();
    open.push(b'{');
    while let Some(&byte) = text.get(at).filter(|_| !open.is_empty()) {
        at += 1;
        match byte {
            // An object holds another only after a key, so this one has lost its `}`.
            b'{' if open.last() == Some(&b'{') && !text[..at - 1].trim_ascii_end().ends_with(b":") => {
                open.pop();
                at -= 1;
            }
            b'{' | b'[' => {
                open.push(byte);
                depth = depth.max(open.len());
            }
            b'}' => while open.pop() == Some(b'[') {},
            b']' => while open.pop() == Some(b'{') {},
            b'\n' if starts_record(&text[at..]) => break,
            b'"' => {
                at = string_end(text, at);
                // A record of one line that is cut short ends there.
                if text[at - 1] != b'"' && memchr(b'\n', &text[start..at]).is_none() {
                    break;
                }
            }
            _ => {}
        }
    }
    Frame { range: start..start + text[start..at].trim_ascii_end().len(), depth, is_closed: open.is_empty() }
}

/// The blanks before `at`, if nothing else stands before it on its line.
fn indent(text: &[u8], at: usize) -> &[u8] {
    match text[..at].iter().rposition(|byte| !b" \t".contains(byte)) {
        Some(last) if text[last] == b'\n' => &text[last + 1..at],
        Some(_) => &[],
        None => &text[..at],
    }
}

/// Just past the closing quote; or at the line's end, which no string may pass.
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest)).map(|found| at + found) {
        match text[found] {
            b'\\' if text.get(found + 1) != Some(&b'\n') => at = found + 2,
            b'\n' => return found,
            _ => return found + 1,
        }
    }
    text.len()
}

/// Fails only at a record of a newer format, since those after it will be no older.
pub(crate) fn load(chunk: &[u8], batch: &mut Batch) -> io::Result<()> {
    let (mut counted, mut place, mut pgn, mut scratch) = (0, Place::default(), String::new(), Batch::default());
    for Frame { range, depth, is_closed } in frames(chunk) {
        place = place.after(&chunk[counted..range.start]);
        counted = range.start;
        let (text, _) = record::decode(&chunk[range]);
        let stored =
            if depth > DEEPEST { Err("the record is nested too deeply".into()) } else { parse::<Stored<'_>>(&text) };
        // A newer record may have another shape, so its number is looked for even if it did not parse.
        let format = stored.as_ref().map_or_else(
            |_| (depth <= DEEPEST).then(|| parse::<Versioned>(&text))?.ok()?.format,
            |stored| stored.format,
        );
        format
            .map_or(Ok(()), |Whole(format)| refuse_newer(format))
            .inspect_err(|_| batch.end_converted(&chunk[..counted]))?;
        pgn.clear();
        match stored.and_then(|stored| stored.write(&mut pgn, &mut scratch).map(|()| stored.ruleset)) {
            Ok(ruleset) => batch.push_converted(place.line, ruleset, Ok(&pgn)),
            Err(why) => {
                let may_hold_others = !is_closed && text.matches("\"moves\"").nth(1).is_some();
                let others = if may_hold_others {
                    format!("; its end cannot be found, so any other record in these {} bytes is lost too", text.len())
                } else {
                    String::new()
                };
                batch.push_converted(place.line, None, Err(format!("this is no JSON record of a game: {why}{others}")));
            }
        }
    }
    batch.end_converted(chunk);
    Ok(())
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<Whole<u32>>,
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    // The frame's depth has been checked against a limit that fits the deepest variation.
    deserializer.disable_recursion_limit();
    T::deserialize(&mut deserializer).map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        format!(
            "{} (line {} of the record, column {})",
            message.chars().take(160).collect::<String>(),
            error.line(),
            error.column()
        )
    })
}

impl Stored<'_> {
    fn write(&self, pgn: &mut String, scratch: &mut Batch) -> Result<(), String> {
        let no_tags = IndexMap::new();
        let tags = self.tags.as_ref().unwrap_or(&no_tags);
        match &self.source {
            Some(source) if self.tags.is_none() => {
                pgn.push_str(source);
                return Ok(());
            }
            Some(source) => {
                let repeated = self.repeated_tags.iter().map(|(name, value)| (name, value));
                return source::write(pgn, source, tags.iter().chain(repeated), scratch);
            }
            None => {}
        }
        // A second Event must follow the first, or it would start another game.
        let repeated = |is_event| self.repeated_tags.iter().filter(move |(name, _)| (name == "Event") == is_event);
        for (name, value) in tags {
            write_tag(pgn, name, value)?;
            repeated(true).take_while(|_| name == "Event").try_for_each(|(name, value)| write_tag(pgn, name, value))?;
        }
        let has_event = tags.contains_key("Event");
        repeated(true)
            .take_while(|_| !has_event)
            .chain(repeated(false))
            .try_for_each(|(name, value)| write_tag(pgn, name, value))?;
        pgn.push('\n');
        write_line(pgn, &self.nags, &self.comments, &self.moves)?;
        let declared = self
            .result
            .as_deref()
            .map(|text| result::tag_value(text).ok_or_else(|| format!("`{}` is no result", excerpt(text))));
        let tagged = || result::tag_value(tags.get("Result")?.as_str()?);
        pgn.push_str(Outcome::marker(declared.transpose()?.or_else(tagged).and_then(|marker| marker.outcome)));
        Ok(())
    }
}

/// Other programs write numbers for ratings, and a list stands for a repeated tag.
pub(crate) fn write_tag(pgn: &mut String, name: &str, value: &Value) -> Result<(), String> {
    match value {
        _ if !is_tag_name(name) => return Err(format!("`{}` cannot be the name of a tag", excerpt(name))),
        Value::Null => {}
        Value::String(text) => push_tag(pgn, name, text),
        Value::Array(values) => values.iter().try_for_each(|value| write_tag(pgn, name, value))?,
        other => push_tag(pgn, name, &other.to_string()),
    }
    Ok(())
}

fn write_line(pgn: &mut String, nags: &[Whole<u8>], comments: &[String], moves: &[Move<'_>]) -> Result<(), String> {
    write_notes(pgn, nags, comments);
    for mv in moves {
        let word = if mv.san.0.is_empty() { &mv.uci } else { &mv.san }.0.trim();
        if word.is_empty()
            || word.contains(|c: char| c.is_whitespace() || "{}();[%".contains(c))
            || result::tag_value(word).is_some_and(|marker| marker.standard)
        {
            return Err(format!("`{}` is not one move", excerpt(word)));
        }
        pgn.extend([word, " "]);
        write_notes(pgn, &mv.nags, &mv.comments);
        for variation in &mv.variations {
            pgn.push('(');
            write_line(pgn, &variation.nags, &variation.comments, &variation.moves)?;
            pgn.push_str(") ");
        }
    }
    Ok(())
}

fn write_notes(pgn: &mut String, nags: &[Whole<u8>], comments: &[String]) {
    for &Whole(nag) in nags {
        pgn.extend(["$", itoa::Buffer::new().format(nag), " "]);
    }
    for comment in comments {
        push_comment(pgn, comment);
        pgn.push(' ');
    }
}
