//! A ruleset as its file gives it, not yet checked. The doc comments become the JSON schema.

use std::mem;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::error::{Fault, reworded};
use crate::rules::{
    board::{DiagramStyle, Shape},
    engine::{Baring, CastlingStyle, ClaimRule, EndingRule, NoMen, Stalemate},
};

/// The newest version of the file format that this release reads.
pub(super) const FORMAT: u32 = 1;

/// An adli ruleset file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "Ruleset"))]
pub(crate) struct Spec {
    /// The version of this file format: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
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
    /// The ruleset to start from: a name, or a path from this file's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<String>,
    /// Inherited pieces to leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    /// The starting positions as FEN, the usual one first. They also give the board's size.
    pub start: Vec<String>,
    /// Where the rules come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The rows of `adli rules show` that the source leaves open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
    /// Remarks for `adli rules show`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The ruleset of a game that declares this one, but castles from another starting position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shuffled: Option<String>,
    /// The pieces, by name.
    pub pieces: IndexMap<String, Piece>,
    pub rules: Rules,
    pub notation: Notation,
    pub diagram: DiagramStyle,
    /// Other letters that records use, by alphabet and then by piece.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub alphabets: IndexMap<String, IndexMap<String, String>>,
}

/// A kind of piece. Squares are as White sees them: `e4`, the rectangle `d1-f3`, or several of either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Piece {
    /// One capital letter.
    pub letter: String,
    /// Other names that it answers to, in searches and in ruleset files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// In Betza notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<String>,
    /// Pieces named `king` and `pawn` have those roles unless this says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The squares that it may not leave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confined_to: Option<String>,
    /// More moves, in Betza notation, that it has on the squares of `extra-moves-from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_moves: Option<String>,
    /// The squares on which it has `extra-moves`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_moves_from: Option<String>,
    /// The squares on which it has its `i` moves. For a pawn, the second rank by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_moves_from: Option<String>,
    /// Too weak to win with nothing but its king.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub minor: bool,
    /// Its drawing in diagrams. By default, the one that its name suggests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// What its disc bears in place of the letter: White's character, then Black's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub characters: Option<[char; 2]>,
}

/// What the rules make of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    /// It is checked, bared and castled.
    King,
    /// It is promoted and taken in passing, and has no letter in moves.
    Pawn,
    Ordinary,
}

/// The rules that are not about one piece's moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Rules {
    /// The pieces that a pawn may become.
    pub promotion: Vec<String>,
    /// The rank from which it must. By default, the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promotion_rank: Option<u8>,
    /// Whether a pawn can be taken on a square that it has just passed.
    pub en_passant: bool,
    pub castling: CastlingStyle,
    /// The piece with whom the king castles. By default, the one with the letter R.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub castling_with: Option<String>,
    /// The king's files after castling short and long. By default, the last but one, and c.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub castling_files: Option<[char; 2]>,
    /// Whether captured pieces change sides and may be put back on the board.
    pub drops: bool,
    /// Whether a capture also removes the captor, and all but pawns beside it.
    pub explosions: bool,
    /// Whether a king must be kept from attack. If not, taking it wins.
    pub king_safety: bool,
    /// Whether the kings may face each other on an open file.
    pub facing_kings: bool,
    /// Whether a move may give check.
    pub giving_check: bool,
    /// Whether a side that can capture must.
    pub forced_capture: bool,
    pub stalemate: Stalemate,
    pub baring: Baring,
    pub no_men: NoMen,
    /// The number of checks that wins. 0 is no limit.
    pub check_limit: u8,
    /// The squares on which either king wins.
    pub goal: String,
    /// Whether Black draws by reaching the goal straight after White.
    pub goal_answerable: bool,
    /// Which ending decides when several apply. Those left out follow in the usual order.
    pub ending_order: Vec<EndingRule>,
    /// The draws that may be claimed.
    pub claims: Vec<ClaimRule>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            promotion: Vec::new(),
            promotion_rank: None,
            en_passant: false,
            castling: CastlingStyle::None,
            castling_with: None,
            castling_files: None,
            drops: false,
            explosions: false,
            king_safety: true,
            facing_kings: true,
            giving_check: true,
            forced_capture: false,
            stalemate: Stalemate::Draw,
            baring: Baring::None,
            no_men: NoMen::None,
            check_limit: 0,
            goal: String::new(),
            goal_answerable: false,
            ending_order: Vec::new(),
            claims: Vec::new(),
        }
    }
}

/// How records of the game are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Notation {
    /// What `--letters` calls the letters under `pieces`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alphabet: Option<String>,
    /// Whether a pawn's moves carry its letter.
    pub pawn_letter: bool,
    /// Whether some records number the ranks from 0.
    pub ranks_from_zero: bool,
    /// Whether moves may be in WXF or Chinese notation.
    pub relative: bool,
    /// Whether a FEN may have the limit of a counting rule in place of its en passant square.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counting_field: bool,
    /// Whether some records give a promoted pawn the pawn's letter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub promoted_as_pawn: bool,
}

/// The JSON schema of a ruleset file.
pub(crate) const SCHEMA: &str = include_str!("../../../grammar/ruleset.schema.json");

impl Piece {
    pub fn role(&self, name: &str) -> Role {
        self.role.unwrap_or(match name {
            "king" => Role::King,
            "pawn" => Role::Pawn,
            _ => Role::Ordinary,
        })
    }
}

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
            start: self.start.clone(),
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
            heir.pieces.shift_remove(name);
            heir.rules.promotion.retain(|choice| self.piece(choice) != Some(name));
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

    /// The key under which an heir's piece goes. Another name of an inherited piece means that piece,
    /// unless the heir gives it a letter that no piece of that name has, or names both.
    fn key_for(&self, name: String, heir: &Spec) -> String {
        let letter = heir.pieces.get(&name).map_or("", |piece| &piece.letter);
        let is_same = |key: &&str| !heir.pieces.contains_key(*key) && ["", &self.pieces[*key].letter].contains(&letter);
        self.piece_named(&name).filter(is_same).map_or(name, String::from)
    }

    pub(super) fn to_table(&self) -> Table {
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
