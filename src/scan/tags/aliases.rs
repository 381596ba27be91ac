//! Replaces the names of players, events and sites, from a CSV file or one of Scid's spelling files.

use std::{io, path::Path};

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::lifetime::Lifetime;
use crate::{
    formats::csv::Sheet,
    game::record::{Known, OwnedRecord, Record, TagEditor},
    sort::ColdSort,
    words::excerpt,
};

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum NameField {
    Player,
    Event,
    Site,
}

const TAGS: [(Known, NameField); 5] = [
    (Known::White, NameField::Player),
    (Known::Black, NameField::Player),
    (Known::Red, NameField::Player),
    (Known::Event, NameField::Event),
    (Known::Site, NameField::Site),
];

/// By [`NameField`].
#[derive(Default)]
pub(crate) struct Aliases([Spellings; 3]);

#[derive(Default)]
struct Spellings {
    /// The characters that do not count when names are compared.
    ignored: String,
    /// By the [key](Self::key) of the name to be replaced.
    names: HashMap<String, Vec<Alias>>,
}

/// A right spelling.
struct Alias {
    to: String,
    lifetime: Lifetime,
    line: u64,
}

impl Aliases {
    pub fn load(path: &Path) -> io::Result<Aliases> {
        let sheet = Sheet::read(path)?;
        if Aliases::is_scid(&sheet) { Aliases::of_scid(&sheet) } else { Aliases::of_csv(&sheet) }
    }

    pub fn is_scid(sheet: &Sheet) -> bool {
        let first = sheet.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_some_and(|line| line.starts_with('@'))
    }

    /// Whether the file has a row for a name, even one that leaves it as it is.
    pub fn knows(&self, field: NameField, name: &str) -> bool {
        let spellings = &self.0[field as usize];
        spellings.names.contains_key(&spellings.key(name))
    }

    fn of_csv(sheet: &Sheet) -> io::Result<Aliases> {
        let (header, rows) = sheet.table(&["from", "to"])?;
        let columns = ["from", "to", "field"].map(|title| header.column(title));
        let mut aliases = Aliases::default();
        for row in rows {
            let row = row?;
            let [from, to, field] = columns.map(|column| column.and_then(|column| row.get(column)).unwrap_or_default());
            if from.is_empty() || to.is_empty() {
                return Err(sheet.error(row.line, "this row needs a name under both `from` and `to`"));
            }
            let unknown =
                |_| sheet.error(row.line, format!("the field `{}` is not player, event or site", excerpt(field)));
            let field = if field.is_empty() { NameField::Player } else { field.parse().map_err(unknown)? };
            let alias = Alias { to: to.into(), lifetime: Lifetime::default(), line: row.line };
            if let Some(line) = aliases.0[field as usize].add(from, alias) {
                return Err(sheet.error(row.line, format!("line {line} gives `{}` another name", excerpt(from))));
            }
        }
        let circle = |line| sheet.error(line, "these aliases lead in a circle");
        aliases.0.iter_mut().try_for_each(Spellings::follow_chains).map_err(circle)?;
        Ok(aliases)
    }

    /// Reads sections such as `@PLAYER "., "`, in which each right spelling is followed by lines of `= alias`.
    fn of_scid(sheet: &Sheet) -> io::Result<Aliases> {
        let mut aliases = Aliases::default();
        let mut rounds = Spellings::default();
        let mut section = &mut Spellings::default();
        let mut name = None;
        for (number, line) in (1..).zip(sheet.text.lines().map(str::trim)) {
            let (text, remark) = line.split_once('#').unwrap_or((line, ""));
            let text = text.trim();
            if let Some(heading) = line.strip_prefix('@') {
                let title = heading.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
                section = match title.parse::<NameField>() {
                    Ok(field) => &mut aliases.0[field as usize],
                    Err(_) if title == "ROUND" => &mut rounds,
                    Err(_) => return Err(sheet.error(number, "the sections are @PLAYER, @EVENT, @SITE and @ROUND")),
                };
                section.ignored = heading.split('"').nth(1).unwrap_or_default().into();
                name = None;
            } else if let Some(alias) = text.strip_prefix('=') {
                let (to, lifetime) =
                    name.ok_or_else(|| sheet.error(number, "no right spelling stands above this one"))?;
                section.add(alias, Alias { to: String::from(to), lifetime, line: number });
            } else if !text.is_empty() && !text.starts_with(['%', '>']) {
                let lifetime = Lifetime::in_remark(remark);
                name = Some((text, lifetime));
                section.add(text, Alias { to: text.into(), lifetime, line: number });
            }
        }
        Ok(aliases)
    }

    /// None if the record has no name to replace.
    pub fn apply(&self, record: Record<'_>) -> Option<OwnedRecord> {
        let mut editor = None;
        for (tag, field) in TAGS {
            if let Some(name) = record.value(tag).and_then(|name| self.0[field as usize].get(&name, &record)) {
                editor.get_or_insert_with(|| TagEditor::new(record)).set(tag.name(), name);
            }
        }
        editor?.finish()
    }
}

impl Spellings {
    /// A name as it is compared: trimmed, normalised, and without the ignored characters.
    fn key(&self, name: &str) -> String {
        let is_counted = |c: &char| !self.ignored.contains(*c);
        if name.is_ascii() {
            name.trim().chars().filter(is_counted).collect()
        } else {
            name.trim().replace('\u{A0}', " ").nfc().filter(is_counted).collect()
        }
    }

    /// The one right spelling of a name, among those of people who were alive at the game. With several, it is left alone.
    fn get(&self, name: &str, record: &Record<'_>) -> Option<&str> {
        if self.names.is_empty() {
            return None;
        }
        let mut fitting = self.names.get(&self.key(name))?.iter().filter(|alias| alias.lifetime.covers(record));
        let first = fitting.next()?;
        fitting.all(|other| other.to == first.to).then_some(&first.to)
    }

    /// Gives the line of the name's first spelling, if that is another.
    fn add(&mut self, from: &str, alias: Alias) -> Option<u64> {
        let known = self.names.entry(self.key(from)).or_default();
        let conflict = known.first().filter(|first| first.to != alias.to).map(|first| first.line);
        if known.last().is_none_or(|last| last.to != alias.to || last.lifetime != alias.lifetime) {
            known.push(alias);
        }
        conflict
    }

    /// Makes `A,B` and `B,C` lead from A to C, so that a second run changes nothing. Fails with a line of a circle.
    fn follow_chains(&mut self) -> Result<(), u64> {
        let mut starts: Vec<_> = self.names.iter().map(|(key, aliases)| (aliases[0].line, key.clone())).collect();
        starts.cold_sort();
        for (line, start) in starts {
            let mut chain = vec![start];
            let end = loop {
                let last = &chain[chain.len() - 1];
                let to = self.names[last][0].to.clone();
                match self.key(&to) {
                    next if next == *last || !self.names.contains_key(&next) => break to,
                    _ if chain.len() > self.names.len() => return Err(line),
                    next => chain.push(next),
                }
            };
            for key in chain {
                self.names.entry(key).and_modify(|aliases| aliases[0].to.clone_from(&end));
            }
        }
        Ok(())
    }
}
