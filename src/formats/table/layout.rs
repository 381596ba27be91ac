//! The columns of a games table as a spreadsheet may have saved it, and the PGN of a row.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::{
    formats::{
        csv::{guard::unguarded, read::Splitter},
        json::read::write_tag,
    },
    game::{
        date::Date,
        record,
        record::{Known, is_tag_name, leading_tags, push_tag, starts_moves, starts_with_tag},
    },
    query::Field,
    rules::{board::Outcome, notation::result},
    words::count,
};

/// How far down the header may stand, below a title.
const LINES_SEARCHED: usize = 20;

/// What other programs may call the column of moves, beyond `moves` and `pgn`.
const MOVES_TITLES: [&str; 6] = ["an", "san", "notation", "game", "movelist", "move_list"];

/// What a table's header says.
#[derive(Debug)]
pub(crate) struct Layout {
    pub delimiter: u8,
    /// None for a column without a title.
    columns: Vec<Option<Field>>,
    /// How many titles are the names of fields.
    named: usize,
    /// How many bytes end with the header, after any byte order mark.
    header_end: usize,
}

impl Layout {
    /// Whether a text with no telling name starts with the header of a games table.
    pub fn is_sure(head: &[u8]) -> bool {
        let lines = |end| head[..end].split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
        let is_named = |layout: &Layout| match (layout.named, layout.columns.len()) {
            // `Moves` or `PGN` alone is as likely a title.
            (_, 1) => {
                lines(layout.header_end).any(|line| bare(&record::decode(line).0).eq_ignore_ascii_case("movetext"))
            }
            (3.., _) | (2, 2) => true,
            _ => layout.has(&Field::Movetext),
        };
        // A title or a line of a comment may look like a short header.
        let is_in_pgn = |layout: &Layout| {
            let has_brace = head[..layout.header_end].contains(&b'{');
            lines(layout.header_end).any(starts_moves)
                || (layout.named < 3 && (has_brace || lines(head.len()).any(starts_with_tag)))
        };
        !head.trim_ascii_start().starts_with(b"[")
            && Layout::search(head).is_some_and(|layout| is_named(&layout) && !is_in_pgn(&layout))
    }

    pub fn find(head: &[u8]) -> Result<Layout, &'static str> {
        let layout = Layout::search(head)
            .ok_or("no line near the top names a column of the games table, such as white, black or movetext")?;
        if ["ply", "san"].iter().all(|name| layout.has(&Field::Tag((*name).into()))) {
            return Err("this is a moves table; only the games table can be read back");
        }
        Ok(layout)
    }

    /// The line and delimiter that name most columns; the first of them if several do.
    fn search(head: &[u8]) -> Option<Layout> {
        let lines = head
            .split_inclusive(|byte| b"\r\n".contains(byte))
            .map(|line| (line, nom::Offset::offset(head, line) + line.len()));
        let lines = lines.filter(|(line, _)| !line.trim_ascii().is_empty()).take(LINES_SEARCHED);
        let layouts = lines.flat_map(|(line, header_end)| {
            b",;\t|".map(|delimiter| {
                let (line, mut splitter) = (record::decode(line).0, Splitter::new(delimiter));
                let titles = splitter.cells(line.trim_end_matches(['\r', '\n']));
                let fields: Vec<_> = titles.iter().map(|title| column(title)).collect();
                let named = fields.iter().flatten().filter(|field| !matches!(field, Field::Tag(_))).count();
                Layout { delimiter, columns: columns(fields, &titles), named, header_end }
            })
        });
        let worth = |layout: &Layout| {
            layout.named
                + layout
                    .columns
                    .iter()
                    .flatten()
                    .filter(|field| matches!(field, Field::Tag(name) if Known::of(name.as_bytes()).is_some()))
                    .count()
        };
        layouts
            .filter(|layout| worth(layout) > 0)
            .reduce(|best, next| if worth(&next) > worth(&best) { next } else { best })
    }

    fn has(&self, field: &Field) -> bool {
        self.columns.iter().flatten().any(|column| column == field)
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Where the rows start in a file's first chunk.
    pub fn body(&self, chunk: &[u8]) -> usize {
        self.header_end + if chunk.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 }
    }

    /// Tables that were joined repeat their header.
    pub fn is_header(&self, cells: &[&str]) -> bool {
        let is_alike = |(cell, field): (&&str, &Option<Field>)| column(cell) == *field || as_tag(cell) == *field;
        cells.len() == self.columns.len() && cells.iter().zip(&self.columns).all(is_alike)
    }

    /// Writes the PGN that a row stands for, and gives its stored ruleset.
    pub fn write(&self, cells: &[&str], pgn: &mut String) -> Result<Option<String>, String> {
        let titled = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if cells.len() < titled || cells.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "it has {}, and the header has {}",
                count(cells.len() as u64, "cell"),
                self.columns.len()
            ));
        }
        // Other titles may stand over the moves, but then the cell must bear that out.
        let holds_moves = |(field, cell): (&Option<Field>, &&str)| {
            let Some(Field::Tag(title)) = field else { return false };
            let cell = cell.trim().as_bytes();
            MOVES_TITLES.iter().any(|known| known.eq_ignore_ascii_case(title))
                && (starts_moves(cell) || starts_with_tag(cell))
        };
        let moves =
            (!self.has(&Field::Movetext)).then(|| self.columns.iter().zip(cells).position(holds_moves)).flatten();
        let filled = || {
            self.columns
                .iter()
                .enumerate()
                .map(|(index, field)| if Some(index) == moves { Some(&Field::Movetext) } else { field.as_ref() })
                .zip(cells)
                .filter_map(|(field, cell)| Some((field?, unguarded(cell.trim()))))
                .filter(|(_, cell)| !cell.is_empty())
        };
        let cell = |wanted: Field| filled().find_map(|(field, cell)| (*field == wanted).then_some(cell));
        // A row of totals or units would pass for a game of no moves.
        let telling = [Field::Movetext, Field::Result, Field::White, Field::Black, Field::Tags];
        if (self.has(&Field::Movetext) || self.has(&Field::Result))
            && !filled().any(|(field, _)| telling.contains(field))
        {
            return Err("it has no players, result or moves".into());
        }
        let mut others: IndexMap<String, serde_json::Value> = match cell(Field::Tags) {
            Some(json) => {
                serde_json::from_str(json).map_err(|error| format!("its `tags` cell is no JSON object: {error}"))?
            }
            None => IndexMap::new(),
        };
        for (field, cell) in filled() {
            let (names, text): (&[&str], _) = match field {
                Field::Tag(name) => (&[name], cell.into()),
                Field::Result => (&["Result"], cell.into()),
                Field::Year if !self.has(&Field::Date) => (&["Date", "UTCDate"], tidied(&Field::Date, cell)),
                Field::Year | Field::Month | Field::Speed => continue,
                _ => (&field.tags().iter().map(|tag| tag.name()).collect::<Vec<_>>(), tidied(field, cell)),
            };
            // `tags` has the exact value where a cell only approximates it. An edited cell wins.
            let is_same = |exact: &str| match field {
                // A tag that names no result left the cell to the marker.
                Field::Result => result::tag_value(exact)
                    .and_then(|marker| marker.outcome)
                    .is_none_or(|outcome| outcome.as_str() == text),
                Field::Year => field.of_tag(exact.into()).to_string() == cell,
                _ => field.of_tag(exact.into()).to_string() == text || exact == text,
            };
            let exact =
                |name: &&str| others.get(*name).and_then(|value| value.as_str().or_else(|| value.get(0)?.as_str()));
            let Some(&name) = names.first() else { continue };
            // A cell may come from a tag that stands in for its own, which `tags` then gives as null.
            if !(others.contains_key(name) && names.iter().filter_map(exact).any(is_same)) {
                others.shift_remove(name);
                push_tag(pgn, name, &text);
            }
        }
        others.iter().try_for_each(|(name, value)| write_tag(pgn, name, value))?;
        pgn.push('\n');
        let is_whole =
            |(field, cell): &(&Field, &str)| **field == Field::Movetext && leading_tags(cell).next().is_some();
        if let Some((_, game)) = filled().find(is_whole) {
            *pgn = with_lacking_tags(game, pgn);
            return Ok(cell(Field::Ruleset).map(String::from));
        }
        let declared = cell(Field::Result).and_then(result::tag_value).and_then(|marker| marker.outcome);
        pgn.push_str(cell(Field::Movetext).unwrap_or(Outcome::marker(declared)));
        Ok(cell(Field::Ruleset).map(String::from))
    }
}

/// A whole game, with those of the other columns' tags that it lacks.
fn with_lacking_tags(game: &str, others: &str) -> String {
    let own: HashSet<_> = leading_tags(game).map(|(name, _)| name.to_ascii_lowercase()).collect();
    let (tags, movetext) = game.split_at(leading_tags(game).last().map_or(0, |(_, range)| range.end));
    let lacking = leading_tags(others).filter(|(name, _)| !own.contains(&name.to_ascii_lowercase()));
    [tags].into_iter().chain(lacking.flat_map(|(_, range)| ["\n", &others[range]])).chain([movetext]).collect()
}

/// What each title stands for. Fields that adli works out are ignored, but in another program's table
/// `Rating` or `Ending` is the user's own, and is kept as a tag.
fn columns(fields: Vec<Option<Field>>, titles: &[&str]) -> Vec<Option<Field>> {
    let is_export = fields
        .iter()
        .flatten()
        .any(|field| matches!(field, Field::File | Field::Ruleset | Field::Valid | Field::FinalFen))
        || titles.iter().any(|title| bare(title).eq_ignore_ascii_case("movetext"));
    let is_read = |field: &Field| match field {
        Field::Tag(_) | Field::Result | Field::Ruleset | Field::Tags | Field::Movetext => true,
        Field::Month | Field::Speed => false,
        _ => !field.tags().is_empty(),
    };
    let settle = |(field, title): (Option<Field>, &&str)| match field {
        Some(field) if !is_export && !is_read(&field) && bare(title) != field.name() => as_tag(title),
        field => field,
    };
    fields.into_iter().zip(titles).map(settle).collect()
}

fn bare(title: &str) -> &str {
    title.trim_matches(|c: char| c.is_whitespace() || "\u{FEFF}\"".contains(c))
}

fn as_tag(title: &str) -> Option<Field> {
    Some(bare(title).replace(|c: char| !is_tag_name(c.encode_utf8(&mut [0; 4])), "_"))
        .filter(|name| !name.is_empty())
        .map(Field::Tag)
}

/// The field that a title names, in any case and spacing. Any other column is kept as a tag.
fn column(title: &str) -> Option<Field> {
    let title = bare(title);
    let squeezed = |name: &str| name.replace(['_', ' ', '-'], "").to_ascii_lowercase();
    let plain = squeezed(title);
    let plain = if matches!(&*plain, "moves" | "pgn") { "movetext" } else { &plain };
    let named = Field::NAMED.iter().find(|field| squeezed(&field.name()) == plain).cloned();
    named.or_else(|| Field::named(title, &[]).ok()).or_else(|| as_tag(title))
}

/// Undoes what a spreadsheet does to dates and numbers. What is in doubt is left for the verdict to name.
fn tidied(field: &Field, cell: &str) -> String {
    let tidy = match field {
        Field::Date => {
            Date::parse(cell).ok().filter(|_| Date::standard(cell.as_bytes()).is_none()).map(|date| date.to_string())
        }
        Field::WhiteElo | Field::BlackElo => {
            let whole =
                [".0", ",0", ".00", ",00"].iter().find_map(|fraction| cell.strip_suffix(fraction)).unwrap_or(cell);
            let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}']).collect();
            Some(groups.concat())
                .filter(|digits| digits.parse::<u16>().is_ok() && groups[1..].iter().all(|group| group.len() == 3))
        }
        _ => None,
    };
    tidy.unwrap_or_else(|| cell.into())
}
