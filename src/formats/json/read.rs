//! Reads JSON values one after another: on lines, pretty-printed, in an array, or under `games`.

use std::{borrow::Cow, io};

use memchr::{memchr, memchr_iter, memmem};
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::{kinds::RecordAdder, record::StoredRecord};
use crate::{
    formats::{
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings, invalid},
        },
        table::titles::ColumnMap,
    },
    game::record::{Batch, Decoded, PassedOver, split::Cut},
};

/// Whether a text starts as JSON records do, and no PGN does.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let object = head.strip_prefix(b"[").map_or(head, <[u8]>::trim_ascii_start);
    let after_key = || {
        let key = after(object, &["{", "\""])?;
        after(&key[memchr(b'"', key)? + 1..], &[":"])
    };
    (head.starts_with(b"[") && object.trim_ascii_end() == b"]") || after_key().is_some()
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let is_array = stream.head[..next_value(&stream.head, 0)].contains(&b'[');
    Ok(chunker::chunks(Json { is_array, map: settings.columns.clone() }, stream.bytes, settings.chunk_size))
}

/// The text after these tokens, if it starts with them.
fn after<'t>(text: &'t [u8], tokens: &[&str]) -> Option<&'t [u8]> {
    tokens.iter().try_fold(text, |text, token| text.trim_ascii_start().strip_prefix(token.as_bytes()))
}

/// Past what stands between records.
fn next_value(text: &[u8], at: usize) -> usize {
    const BETWEEN: [&[&str]; 7] =
        [&[","], &["["], &["]", "}"], &["]"], &["{", "\"games\"", ":", "["], &["\u{FEFF}"], &["\x1A"]];
    let mut rest = &text[at..];
    while let Some(further) = after_wrapper(rest).or_else(|| BETWEEN.iter().find_map(|tokens| after(rest, tokens))) {
        rest = further;
    }
    text.len() - rest.trim_ascii_start().len()
}

/// The text after the end of a list of games, and after the fields that follow the list in its object.
fn after_wrapper(text: &[u8]) -> Option<&[u8]> {
    let mut rest = after(text, &["]"])?;
    loop {
        let key = after(rest, &[","]).map(<[u8]>::trim_ascii_start).filter(|key| key.starts_with(b"\""))?;
        let value = after(&key[value_end(key, 0).ok()?..], &[":"])?;
        rest = &value[value_end(value, 0).ok()?..];
        if let Some(end) = after(rest, &["}"]) {
            return Some(end);
        }
    }
}

/// The text with an empty string for each `NaN`, which Python writes for a missing value though JSON has no such word.
/// Every byte keeps its place.
fn without_nan(text: &[u8]) -> Cow<'_, [u8]> {
    let mut patched = Cow::from(text);
    let mut is_in_string = false;
    let mut searched = 0;
    for at in memmem::find_iter(text, b"NaN") {
        while searched < at {
            match text[searched] {
                b'\\' => searched += 1,
                b'"' => is_in_string = !is_in_string,
                b'\n' => is_in_string = false,
                _ => {}
            }
            searched += 1;
        }
        if !is_in_string {
            patched.to_mut()[at..at + 3].copy_from_slice(b"\"\" ");
        }
    }
    patched
}

/// Where the value at `start` ends.
fn value_end(text: &[u8], start: usize) -> serde_json::Result<usize> {
    let mut values = Deserializer::from_slice(&text[start..]).into_iter::<IgnoredAny>();
    values.next().transpose().map(|_| start + values.byte_offset())
}

/// Where a value with broken syntax is taken to end: before the next line that does not carry it on.
fn broken_end(text: &[u8], start: usize) -> usize {
    let mut breaks = memchr_iter(b'\n', &text[start..]).map(|found| start + found);
    let end = breaks.find(|end| {
        text.get(end + 1).is_none_or(|next| !b" \t\r\n\"]}".contains(next)) || starts_record(&text[end + 1..])
    });
    start + text[start..end.unwrap_or(text.len())].trim_ascii_end().len()
}

/// Whether a line is an indented record of one line.
fn starts_record(line: &[u8]) -> bool {
    line.iter().position(|&byte| byte != b' ').is_some_and(|indent| line[indent..].starts_with(br#"{"format":"#))
}

struct Json {
    /// In an array, nothing shows where a record with broken syntax ends.
    is_array: bool,
    map: ColumnMap,
}

impl TextFormat for Json {
    fn cut(&self, &Window { bytes: text, .. }: &Window<'_>) -> Cut {
        // Within a value, a comma would stand between the two braces; and only a record has a format.
        let is_obvious = |&at: &usize| text[..at].trim_ascii_end().ends_with(b"}") || starts_record(&text[at..]);
        if let Some(at) = memmem::rfind_iter(text, b"\n{").map(|at| at + 1).find(is_obvious) {
            return Cut::At(at);
        }
        let text = &*without_nan(text);
        // The last chunk of an array keeps a record, and with it the closing bracket.
        let mut last = 0;
        let mut start = next_value(text, 0);
        while start < text.len() {
            let end = match value_end(text, start) {
                Ok(end) => end,
                Err(error) if error.is_eof() => break,
                Err(_) if self.is_array => return Cut::At(text.len()),
                Err(_) => broken_end(text, start),
            };
            last = start;
            // The fields that follow a list of games stay with its last record.
            if after(&text[end..], &["]", ",", "\""]).is_some() && after_wrapper(&text[end..]).is_none() {
                break;
            }
            start = next_value(text, end);
        }
        if last > 0 { Cut::At(last) } else { Cut::Later }
    }

    fn load(&self, ChunkText { bytes: raw, ends_file, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        let bytes = without_nan(&raw);
        let text = str::from_utf8(&bytes).unwrap_or_default();
        let mut adder = RecordAdder::new(&self.map);
        let mut done = 0;
        // Broken lines can each run on into all the rest. Up to this offset one did, so lines are read alone.
        let mut chained_until = 0;
        loop {
            let start = next_value(&bytes, done);
            batch.pass_over(&bytes[done..start], PassedOver::Title);
            if start == bytes.len() {
                break;
            }
            let limit = if start < chained_until { broken_end(&bytes, start) } else { bytes.len() };
            // Most records are adli's own, and reading one finds its end.
            let mut values =
                Deserializer::from_str(text.get(start..limit).unwrap_or_default()).into_iter::<StoredRecord<'_>>();
            if let Some(stored) = values.next().and_then(Result::ok).filter(StoredRecord::is_certain) {
                done = start + values.byte_offset();
                RecordAdder::add_stored(&stored, &text[start..done].into(), batch)?;
                continue;
            }
            done = match value_end(&bytes[..limit], start) {
                Ok(end) => end,
                Err(error) if self.is_array => {
                    let why = error.to_string();
                    let why = why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why);
                    return Err(invalid(format!(
                        "the JSON array is damaged ({why}, in line {} of a record)",
                        error.line()
                    )));
                }
                Err(error) => {
                    let lines = bytes[start..].split_inclusive(|&byte| byte == b'\n');
                    let reached: usize = lines.take(error.line().saturating_sub(2)).map(<[u8]>::len).sum();
                    chained_until = chained_until.max(start + reached);
                    broken_end(&bytes, start)
                }
            };
            adder.add(&Decoded { raw: &raw[start..done], ..Decoded::new(&bytes[start..done]) }, batch)?;
        }
        if self.is_array && ends_file && done > 0 && !bytes[done..].contains(&b']') {
            return Err(invalid("the JSON array is cut short"));
        }
        batch.reuse(raw);
        Ok(())
    }
}
