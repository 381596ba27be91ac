//! The forms of a table of openings: columns with tabs, PGN as pgn-extract has it, and Scid's.

use csv::Trim;
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{take_till, take_till1},
    character::complete::{char, multispace1, not_line_ending, space0},
    combinator::recognize,
    multi::many0_count,
    sequence::{delimited, preceded, terminated},
};

use crate::game::{
    record::{Batch, Known, Origin, Record},
    replay::Opening,
};

/// An opening, its moves as PGN, and its line in the file.
pub(super) struct Entry {
    pub opening: Opening,
    pub pgn: String,
    pub line: u64,
}

/// A line, and what is wrong with it.
pub(super) type Fault = (u64, String);

pub(super) fn entries(text: &str) -> Result<Vec<Entry>, Fault> {
    let first = blanks(text).map_or(text, |(rest, _)| rest);
    if first.starts_with(['[', '{', '%', ';']) {
        of_pgn(text)
    } else if scid_entry(first).is_ok() {
        of_scid(text)
    } else {
        of_columns(text)
    }
}

fn of_columns(text: &str) -> Result<Vec<Entry>, Fault> {
    let line_of = |position: Option<&csv::Position>| position.map_or(1, csv::Position::line);
    let fault = |error: csv::Error| (line_of(error.position()), error.to_string());
    let mut table =
        csv::ReaderBuilder::new().delimiter(b'\t').flexible(true).trim(Trim::All).from_reader(text.as_bytes());
    let header = table.headers().map_err(fault)?;
    let column = |name: &str| header.iter().position(|title| title.eq_ignore_ascii_case(name));
    let [Some(eco), Some(name), Some(moves)] = ["eco", "name", "pgn"].map(column) else {
        return Err((
            1,
            "this is neither PGN, nor Scid's table, nor columns eco, name and pgn separated by tabs".into(),
        ));
    };
    let mut entries = Vec::new();
    for row in table.records() {
        let row = row.map_err(fault)?;
        let line = line_of(row.position());
        match [eco, name, moves].map(|column| row.get(column)) {
            _ if row.iter().all(str::is_empty) => {}
            [Some(eco), Some(name), Some(pgn)] => {
                entries.push(Entry { opening: Opening { eco: eco.into(), name: name.into() }, pgn: pgn.into(), line });
            }
            _ => return Err((line, "this row lacks a column".into())),
        }
    }
    Ok(entries)
}

fn of_pgn(text: &str) -> Result<Vec<Entry>, Fault> {
    let mut batch = Batch::default();
    batch.load(text.into());
    batch.locate("".into(), Origin::default());
    let entry = |record: Record<'_>| {
        let line = record.place().line;
        let [eco, family, variation, part] =
            [Known::Eco, Known::Opening, Known::Variation, Known::SubVariation].map(|tag| record.value(tag));
        let eco = eco.ok_or((line, "this opening has no ECO tag".to_owned()))?;
        let mut name = family.unwrap_or_else(|| eco.clone()).into_owned();
        for (separator, more) in [": ", ", "].into_iter().zip([variation, part].iter().flatten()) {
            name.extend([separator, more]);
        }
        Ok(Entry { opening: Opening { eco: eco.into(), name }, pgn: record.text.into(), line })
    };
    batch.records().filter(|record| record.main_line().moves().next().is_some()).map(entry).collect()
}

fn of_scid(text: &str) -> Result<Vec<Entry>, Fault> {
    let mut entries = Vec::new();
    let mut line = 1;
    let mut rest = text;
    let lines_in = |text: &str| text.matches('\n').count() as u64;
    while let Ok((start, skipped)) = blanks(rest)
        && !start.is_empty()
    {
        line += lines_in(skipped);
        let (after, (eco, name, pgn)) =
            scid_entry(start).map_err(|_| (line, "expected a code, a name in quotes, moves and `*`".to_owned()))?;
        entries.push(Entry { opening: Opening { eco: eco.into(), name: name.into() }, pgn: pgn.into(), line });
        line += lines_in(pgn);
        rest = after;
    }
    Ok(entries)
}

/// Spaces, and remarks after `#`.
fn blanks(input: &str) -> IResult<&str, &str, ()> {
    recognize(many0_count(alt((multispace1, preceded(char('#'), not_line_ending))))).parse(input)
}

/// `B01 "Scandinavian" 1.e4 d5 *`
fn scid_entry(input: &str) -> IResult<&str, (&str, &str, &str), ()> {
    let code = terminated(take_till1(|c: char| !c.is_ascii_alphanumeric()), space0);
    let name = delimited(char('"'), take_till(|c| c == '"' || c == '\n'), char('"'));
    (code, name, terminated(take_till(|c| c == '*' || c == '"'), char('*'))).parse(input)
}
