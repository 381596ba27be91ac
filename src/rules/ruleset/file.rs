//! The text of a ruleset file, and where in it a key stands.

use std::{
    fs, io,
    io::Read,
    path::{Path, PathBuf},
};

use toml::{Table, de::DeTable};

use super::{
    RulesError,
    error::{Fault, reworded},
    keys::Rules,
    spec::{FORMAT, Spec},
};

/// A ruleset file whose keys and values are all known ones.
#[derive(Debug)]
pub(super) struct RulesFile {
    pub path: PathBuf,
    text: String,
    /// What the file itself says, without what it inherits.
    pub own: Spec,
    table: Table,
}

/// The text of a ruleset file of either kind.
pub(super) fn read_text(path: &Path) -> Result<String, RulesError> {
    const LARGEST: u64 = 1 << 20;
    let mut bytes = Vec::new();
    let read =
        fs::File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)).and_then(|length| {
            if length as u64 > LARGEST { Err(io::Error::other("it is too large for a ruleset file")) } else { Ok(()) }
        });
    read.map_err(|source| RulesError::Unreadable { path: path.into(), source })?;
    // TOML must be UTF-8, but editors on Windows save otherwise. A byte order mark overrides either.
    let encoding = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    Ok(encoding.decode(&bytes).0.into())
}

/// Text as editors leave it, with plain line breaks and spaces.
pub(super) fn tidied(text: &str) -> String {
    text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ")
}

/// The names of a file that cannot be parsed, from those of its lines that can. Without them, a game that needs the
/// file could be played under a built-in that it was meant to hide.
pub(super) fn declared_names(path: &Path, text: &str) -> Spec {
    let text = tidied(text);
    let head = text.lines().take_while(|line| !line.trim_start().starts_with('['));
    let keys: Table = head.filter_map(|line| toml::from_str::<Table>(line).ok()).flatten().collect();
    let texts = |key| keys.get(key).and_then(|value| value.clone().try_into().ok()).unwrap_or_default();
    let name = keys.get("name").and_then(toml::Value::as_str).map_or_else(|| name_of(path), String::from);
    Spec { name, aliases: texts("aliases"), aliases_with_fen: texts("aliases-with-fen"), ..Spec::default() }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl RulesFile {
    pub fn parse(path: &Path, text: &str) -> Result<RulesFile, RulesError> {
        let text = tidied(text);
        let invalid = |error: toml::de::Error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            let curly = text.lines().nth(line - 1).is_some_and(|line| line.contains(['“', '”', '‘', '’']));
            let hint = if curly { "; TOML needs straight quotes, and this line has curly ones" } else { "" };
            RulesError::Invalid { path: path.into(), line, message: reworded(error.message()) + hint }
        };
        let table: Table = toml::from_str(&text).map_err(invalid)?;
        let newer = table.get("format").and_then(toml::Value::as_integer).filter(|&format| format > FORMAT.into());
        let (own, fault) = match (newer, toml::from_str(&text)) {
            (None, Ok(own)) => (own, None),
            (None, Err(error)) => (Spec::default(), Some(misplaced_rule(&table).ok_or_else(|| invalid(error))?)),
            (Some(format), _) => {
                let message = format!("format {format} is newer than this adli, which reads format {FORMAT}");
                (Spec::default(), Some(Fault::new(&["format"], message)))
            }
        };
        let mut file = RulesFile { path: path.into(), text, own, table };
        if let Some(fault) = fault {
            return Err(file.locate(fault));
        }
        if file.own.name.is_empty() {
            file.own.name = name_of(path);
            file.table.insert("name".into(), file.own.name.clone().into());
        }
        Ok(file)
    }

    /// The file's spec, laid over its parent's.
    pub fn resolve(&self, parent: &Spec) -> Result<Spec, RulesError> {
        parent.extended(self.table.clone()).map_err(|fault| self.locate(fault))
    }

    /// Puts a fault on the line of its key, or of the nearest key around it that the file has.
    pub fn locate(&self, fault: Fault) -> RulesError {
        let mut offset = 0;
        let mut depth = 0;
        if let Ok(root) = DeTable::parse(&self.text) {
            let mut table = Some(root.get_ref());
            for part in &fault.key {
                let Some((key, value)) = table.and_then(|table| table.iter().find(|(key, _)| key.get_ref() == part))
                else {
                    break;
                };
                offset = key.span().start;
                depth += 1;
                table = value.get_ref().as_table();
            }
        }
        let mut message = fault.message;
        // A key that is missing from a piece of the file's own is not inherited.
        let is_inherited = depth < fault.key.len() && !(depth == 2 && fault.key[2] == "letter");
        if is_inherited && let Some(parent) = &self.own.extends {
            message += &format!(" (`{}` is as in {parent}, which this file extends)", fault.key.join("."));
        }
        RulesError::Invalid { path: self.path.clone(), line: line_at(&self.text, offset), message }
    }
}

/// The first key of `[rules]` that stands outside it.
fn misplaced_rule(table: &Table) -> Option<Fault> {
    let is_rule = |&(key, value): &(&String, &toml::Value)| {
        Table::from_iter([(key.clone(), value.clone())]).try_into::<Rules>().is_ok()
    };
    table.iter().find(is_rule).map(|(key, _)| Fault::new(&[key], format!("`{key}` belongs under [rules]")))
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
