//! A ruleset as its file gives it, not yet checked, and how one file extends another. The doc comments become the JSON schema.

use std::mem;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{
    error::{Fault, reworded},
    keys::{Notation, Piece, Rules},
};
use crate::rules::board::DiagramStyle;

/// The newest version of the file format that this release reads.
pub(super) const FORMAT: u32 = 1;

/// An adli ruleset file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "Ruleset"))]
pub(crate) struct Spec {
    /// The version of this file format: 1.
    pub format: Option<u32>,
    /// The name in reports and Variant tags. Without one, the file's name serves.
    pub name: String,
    /// Other spellings of the name in Variant tags.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Variant tags that mean these rules from some other position, and so name them only in a game with a FEN.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases_with_fen: Vec<String>,
    /// One line for `adli rules list`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The heading under which that lists it.
    pub family: Option<String>,
    /// The ruleset to start from: a name, or a path from this file's folder.
    pub extends: Option<String>,
    /// Inherited pieces to leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    /// The starting positions as FEN, the usual one first. They also give the board's size.
    pub start: Vec<String>,
    /// Where the rules come from.
    pub source: Option<String>,
    /// The rows of `adli rules show` that the source leaves open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
    /// Remarks for `adli rules show`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The ruleset of a game that declares this one, but castles from another starting position.
    pub shuffled: Option<String>,
    /// The ruleset of a game that declares this one, but whose `KQkq` are rights only under that.
    pub lookalike: Option<String>,
    /// What White and Black are called in messages and diagrams.
    pub sides: Option<[String; 2]>,
    /// The pieces, by name.
    pub pieces: IndexMap<String, Piece>,
    pub rules: Rules,
    pub notation: Notation,
    pub diagram: DiagramStyle,
    /// What engines call these rules. It is not inherited, since an heir's rules are others.
    pub uci: Option<Uci>,
    /// Other letters that records use, by alphabet and then by piece.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub alphabets: IndexMap<String, IndexMap<String, String>>,
}

/// How a ruleset is sent to an engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Uci {
    /// The value of the option `UCI_Variant`.
    pub variant: String,
    /// The alphabet of the engine's positions and moves, if that is not the ruleset's own.
    pub alphabet: Option<String>,
}

/// The JSON schema of a ruleset file.
pub(crate) const SCHEMA: &str = include_str!("../../../grammar/ruleset.schema.json");

impl Spec {
    pub(super) fn answers_to(&self, name: &str) -> bool {
        same_name(&self.name, name) || self.aliases.iter().any(|alias| same_name(alias, name))
    }

    pub(super) fn answers_with_fen_to(&self, name: &str) -> bool {
        self.aliases_with_fen.iter().any(|alias| same_name(alias, name))
    }

    /// The piece that has this name, or else has it among its other names.
    pub(super) fn piece_named(&self, name: &str) -> Option<&str> {
        let by_alias = || self.pieces.iter().find(|(_, piece)| piece.aliases.iter().any(|alias| alias == name));
        self.pieces.get_key_value(name).or_else(by_alias).map(|(name, _)| name.as_str())
    }

    /// The piece that a name or a letter of any alphabet means.
    pub(super) fn piece(&self, name: &str) -> Option<&str> {
        let by_letter = || self.pieces.iter().find(|(_, piece)| piece.letter == name).map(|(name, _)| name);
        let by_alphabet =
            || self.alphabets.values().flatten().find(|(_, letter)| *letter == name).map(|(name, _)| name);
        self.piece_named(name).or_else(|| by_letter().or_else(by_alphabet).map(String::as_str))
    }

    /// This spec with the keys of `changes` laid over it. What names or credits it is not passed on.
    pub(super) fn extended(&self, mut changes: Table) -> Result<Spec, Fault> {
        let mut heir = Spec {
            family: self.family.clone(),
            start: self.start.clone(),
            sides: self.sides.clone(),
            pieces: self.pieces.clone(),
            rules: self.rules.clone(),
            notation: self.notation.clone(),
            diagram: self.diagram,
            alphabets: self.alphabets.clone(),
            ..Spec::default()
        };
        let unreadable = |error: toml::de::Error| Fault::new(&[], reworded(error.message()));
        let own: Spec = changes.clone().try_into().map_err(unreadable)?;
        for name in &own.without {
            let hint = || crate::words::suggestion(name, self.pieces.keys().map(String::as_str));
            let name = self
                .piece(name)
                .ok_or_else(|| Fault::new(&["without"], format!("there is no `{name}` to leave out{}", hint())))?;
            let letter = &self.pieces[name].letter;
            heir.pieces.retain(|other, piece| other != name && piece.unpromoted_letter() != Some(letter));
        }
        let kept: Vec<String> = heir.pieces.keys().cloned().collect();
        for list in heir.lists_of_pieces() {
            list.retain(|item| self.piece(item).is_none_or(|name| kept.iter().any(|other| other == name)));
        }
        if own.rules.promotion_rank.is_some() {
            heir.rules.promotion_zone = None;
        }
        if let Some(Value::Table(pieces)) = changes.get_mut("pieces") {
            *pieces = mem::take(pieces).into_iter().map(|(name, piece)| (heir.key_for(name, &own), piece)).collect();
        }
        let own: Spec = changes.clone().try_into().map_err(unreadable)?;
        // An inherited alphabet gives way to the heir's own pieces.
        let taken = |name: &String, letter: &String| {
            own.pieces.iter().any(|(other, piece)| other != name && piece.letter == *letter)
        };
        heir.alphabets.retain(|_, alphabet| !alphabet.iter().any(|(name, letter)| taken(name, letter)));
        for alphabet in heir.alphabets.values_mut() {
            alphabet.retain(|name, _| heir.pieces.contains_key(name));
        }

        let mut table = heir.to_table();
        overlay(&mut table, changes);
        Ok(Spec { extends: None, without: Vec::new(), ..table.try_into().map_err(unreadable)? })
    }

    /// The value of each key that is a list of pieces.
    fn lists_of_pieces(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        let own = self.pieces.values_mut().filter_map(|piece| piece.promotion.as_mut());
        own.chain([&mut self.rules.promotion]).chain(&mut self.rules.goal_pieces)
    }

    /// Changes the name in each key that names a piece.
    pub(super) fn rename_mentions(&mut self, renamed: impl Fn(&str) -> String) {
        for name in self.lists_of_pieces().flatten() {
            *name = renamed(name);
        }
        let own = self.pieces.values_mut().filter_map(|piece| piece.first_moves_lost_to.as_mut());
        for name in own.chain(&mut self.rules.castling_with) {
            *name = renamed(name);
        }
    }

    /// The key under which an heir's piece goes. Another name of an inherited piece means that piece,
    /// unless the heir gives it a letter that no piece of that name has, or names both.
    fn key_for(&self, name: String, heir: &Spec) -> String {
        let letter = heir.pieces.get(&name).map_or("", |piece| &piece.letter);
        let is_same = |key: &&str| !heir.pieces.contains_key(*key) && ["", &self.pieces[*key].letter].contains(&letter);
        self.piece_named(&name).filter(is_same).map_or(name, String::from)
    }

    pub fn to_table(&self) -> Table {
        Table::try_from(self).expect("a spec holds nothing that TOML lacks")
    }

    /// A file that loads back as the same rules, and extends nothing.
    pub fn to_toml(&self) -> String {
        toml::to_string(&Spec { format: Some(FORMAT), ..self.clone() }).expect("a spec holds nothing that TOML lacks")
    }
}

pub(super) fn overlay(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => overlay(base, changes),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

/// Whether two names differ only in case, spaces, hyphens and underscores.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&c| !c.is_whitespace() && !"-_–".contains(c)).flat_map(char::to_lowercase)
    }
    a == b || letters(a).eq(letters(b))
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;

    #[test]
    fn the_schema_is_the_one_that_the_types_give() {
        let derived = format!("{:#}\n", schemars::schema_for!(Spec).as_value());
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write("grammar/ruleset.schema.json", derived).unwrap();
        } else {
            assert_eq!(SCHEMA, derived, "run `UPDATE_DOCS=1 cargo test --lib the_schema`");
        }
    }
}
