//! Rules that a record carries in its own tags: reading them, and writing them.

use toml::{Table, Value};

use super::{
    Ruleset, Rulesets,
    compile::compile,
    keys::Piece,
    spec::{Spec, overlay},
};
use crate::{
    rules::{board::Color, notation, notation::betza},
    words::excerpt,
};

/// The tags that define a game's rules. A missing one is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Headers {
    pub variant: String,
    pub family: String,
    pub pieces: String,
    pub rules: String,
    /// The game's FEN, if it gives a board of another size than the family's.
    pub start: Option<String>,
}

/// The tag that holds a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeaderTag {
    Family,
    Pieces,
    Rules,
}

/// The ruleset that the headers start from: their family, or else the variant if it is known.
pub(crate) fn base(
    rulesets: &Rulesets,
    variant: &str,
    family: &str,
) -> Result<std::sync::Arc<Ruleset>, (HeaderTag, String)> {
    if family.is_empty() {
        let known = rulesets.find(variant).or_else(|| rulesets.find_from_fen(variant));
        return known.unwrap_or_else(|| Ok(Rulesets::usual())).map_err(|error| (HeaderTag::Family, error.to_string()));
    }
    // XBoard's `fairy` is chess with other pieces.
    rulesets.get(family).or_else(|error| {
        if family == "fairy" { Ok(Rulesets::usual()) } else { Err((HeaderTag::Family, error.to_string())) }
    })
}

/// Whether a FEN is of a board that the ruleset lacks.
pub(crate) fn resizes(base: &Ruleset, fen: &str) -> bool {
    let geometry = base.geometry();
    notation::fen::parse(fen).is_ok_and(|fen| {
        let (files, ranks) = fen.size();
        let pocket_row = base.laws().has_hands() && ranks == usize::from(geometry.ranks) + 1;
        files != usize::from(geometry.files) || (ranks != usize::from(geometry.ranks) && !pocket_row)
    })
}

impl Headers {
    /// The ruleset that the tags make of `base`; or the tag at fault, and what is wrong with it.
    pub fn compile(&self, base: &Ruleset) -> Result<Ruleset, (HeaderTag, String)> {
        let mut changes = Table::new();
        // A known variant keeps its own name, however the tag spells it.
        let is_known = self.variant.is_empty() || base.answers_to(&self.variant);
        set(&mut changes, &["name"], if is_known { base.name() } else { &self.variant }.into());
        if let Some(start) = &self.start {
            set(&mut changes, &["start"], vec![start.as_str()].into());
        }
        for entry in entries(&self.pieces) {
            let fault = || (HeaderTag::Pieces, format!("`{}` is not LETTER:BETZA, as in E:D", excerpt(entry)));
            let (letter, moves) = entry.split_once(':').ok_or_else(fault)?;
            let letter = letter.trim().to_ascii_uppercase();
            if self.differs_by_side(base, &letter) {
                let message =
                    format!("the two sides' {} is given different moves, which adli does not cover", excerpt(&letter));
                return Err((HeaderTag::Pieces, message));
            }
            let name = match base.spec.piece(&letter) {
                Some(known) => known,
                None => {
                    set(&mut changes, &["pieces", &letter, "letter"], letter.as_str().into());
                    &letter
                }
            };
            set(&mut changes, &["pieces", name, "moves"], betza::without_castling(moves.trim()).into());
        }
        for entry in entries(&self.rules) {
            let fault = || (HeaderTag::Rules, format!("`{}` is not KEY=VALUE, as in baring=wins", excerpt(entry)));
            let (key, text) = entry.split_once('=').map(|(key, text)| (key.trim(), text.trim())).ok_or_else(fault)?;
            let path = match key.split_once('.') {
                None if matches!(key, "start" | "without") => vec![key],
                None => vec!["rules", key],
                Some(("notation", key)) => vec!["notation", key],
                Some((piece, key)) => vec!["pieces", base.spec.piece(piece).unwrap_or(piece), key],
            };
            set(&mut changes, &path, value(&path, text));
        }
        let compiled = base.spec.extended(changes).and_then(|spec| compile(spec, base.ancestor.clone()));
        compiled.map(|ruleset| Ruleset { from_headers: true, ..ruleset }).map_err(|fault| {
            let in_pieces = fault.key.first().is_some_and(|key| key == "pieces") && !self.pieces.is_empty();
            (if in_pieces || self.rules.is_empty() { HeaderTag::Pieces } else { HeaderTag::Rules }, fault.message)
        })
    }

    /// Whether a small letter, which is Black's piece alone, gives it other moves than White's has.
    fn differs_by_side(&self, base: &Ruleset, capital: &str) -> bool {
        let defined = |wanted: &str| {
            let mut pairs = entries(&self.pieces).filter_map(|entry| entry.split_once(':'));
            pairs.rfind(|(letter, _)| letter.trim() == wanted).map(|(_, moves)| moves)
        };
        let inherited = || base.spec.pieces[base.spec.piece(capital)?].moves.as_deref();
        let patterns = |moves: &str| betza::parse(&betza::without_castling(moves.trim())).unwrap_or_default();
        defined(&capital.to_ascii_lowercase()).zip(defined(capital).or_else(inherited)).is_some_and(|(black, white)| {
            let black = patterns(black);
            let white = patterns(white);
            black.len() != white.len() || black.iter().any(|pattern| !white.contains(pattern))
        })
    }

    /// Headers that define the same rules with no other file. None for a built-in, which needs none.
    pub fn of(ruleset: &Ruleset) -> Option<Headers> {
        let builtins = Rulesets::new();
        let family = ruleset.ancestor.as_ref().and_then(|ancestor| builtins.get(ancestor).ok());
        if family.as_ref().is_some_and(|family| family.spec == ruleset.spec) {
            return None;
        }
        // A letter that the family reads would name the family's piece, and the usual family has fewest.
        let spells_alike = |family: &Ruleset| {
            let alias = |letter: &String| {
                family.spec.piece(letter).is_some_and(|name| family.spec.pieces[name].letter != *letter)
            };
            !ruleset.spec.pieces.values().any(|piece| alias(&piece.letter))
        };
        let own = lettered(&ruleset.spec);
        let own_table = own.to_table();
        let serves =
            |family: &Ruleset| spells_alike(family) && !has_more_keys(&lettered(&family.spec).to_table(), &own_table);
        let family = family.filter(|family| serves(family)).unwrap_or_else(Rulesets::usual);
        let base = lettered(&family.spec);
        let mut pieces = Vec::new();
        let mut rules = Vec::new();
        let gone: Vec<&str> =
            base.pieces.keys().filter(|letter| !own.pieces.contains_key(*letter)).map(String::as_str).collect();
        if !gone.is_empty() {
            rules.push(format!("without={}", gone.join(",")));
        }
        let base_table = base.to_table();
        let section = |table: &Table, path: &[&str]| {
            path.iter().try_fold(table, |table, &key| table.get(key)?.as_table()).cloned().unwrap_or_default()
        };
        let mut differences = |prefix: &str, path: &[&str]| {
            let own = section(&own_table, path);
            let base = section(&base_table, path);
            for (key, value) in own.iter().filter(|&(key, value)| base.get(key) != Some(value)) {
                match key.as_str() {
                    "moves" => pieces.push(format!("{}:{}", prefix.trim_end_matches('.'), text(value))),
                    "letter" | "alphabet" | "shape" | "characters" => {}
                    "role" if base.is_empty() && text(value) == "ordinary" => {}
                    _ => rules.push(format!("{prefix}{key}={}", text(value))),
                }
            }
            // Some flags are written only where they are set.
            let unset = base.iter().filter(|&(key, value)| value.as_bool() == Some(true) && !own.contains_key(key));
            rules.extend(unset.map(|(key, _)| format!("{prefix}{key}=false")));
        };
        for letter in own.pieces.keys() {
            differences(&format!("{letter}."), &["pieces", letter]);
        }
        differences("", &["rules"]);
        differences("notation.", &["notation"]);
        if own.start != base.start {
            rules.push(format!("start={}", own.start.join(",")));
        }
        Some(Headers {
            variant: ruleset.name().into(),
            family: family.name().into(),
            pieces: pieces.join(";"),
            rules: rules.join("; "),
            start: None,
        })
    }
}

/// Whether a family gives a rule, or a piece of the heir's, a key that the heir lacks. Headers can unset only flags.
fn has_more_keys(family: &Table, heir: &Table) -> bool {
    let has_more = |family: &Value, heir: &Value| {
        let mut keys = family.as_table().into_iter().flatten();
        keys.any(|(key, value)| {
            heir.get(key).is_none() && value.as_bool() != Some(true) && !matches!(key.as_str(), "shape" | "characters")
        })
    };
    let mut pieces = heir["pieces"].as_table().into_iter().flatten();
    has_more(&family["rules"], &heir["rules"])
        || pieces.any(|(letter, own)| family["pieces"].get(letter).is_some_and(|inherited| has_more(inherited, own)))
}

/// The spec with each piece named by its letter, as headers name it, and every role spelled out.
fn lettered(spec: &Spec) -> Spec {
    let letter = |name: &str| spec.piece(name).map_or(name, |name| &spec.pieces[name].letter).to_owned();
    let mut lettered = spec.clone();
    lettered.pieces.clear();
    for (name, piece) in &spec.pieces {
        let spelled_out = Piece { role: Some(piece.role(name)), aliases: Vec::new(), ..piece.clone() };
        lettered.pieces.insert(piece.letter.clone(), spelled_out);
    }
    lettered.rename_mentions(letter);
    let own = |c: char| {
        let piece = spec.piece(&c.to_ascii_uppercase().to_string()).map(|name| spec.pieces[name].letter.as_bytes());
        if let Some(&[letter]) = piece { Color::of_letter(c as u8).case(letter) } else { c }
    };
    for start in &mut lettered.start {
        let (board, rest) = start.split_at(start.find(' ').unwrap_or(start.len()));
        *start = board.chars().map(own).chain(rest.chars()).collect();
    }
    lettered
}

fn entries(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(';').map(str::trim).filter(|entry| !entry.is_empty())
}

/// Sets the value at a path of keys, and makes the tables on the way.
fn set(table: &mut Table, path: &[&str], value: Value) {
    if let Value::Table(changes) =
        path.iter().rev().fold(value, |value, &key| Table::from_iter([(key.to_owned(), value)]).into())
    {
        overlay(table, changes);
    }
}

/// A header's text as the TOML value that the key at a path takes. Lists are separated by commas.
fn value(path: &[&str], text: &str) -> Value {
    let single = |text: &str| {
        let number = || text.parse().map(Value::Integer).or_else(|_| text.parse().map(Value::Float));
        let bare = || text.trim_matches(['"', '\'']).into();
        text.parse().map(Value::Boolean).or_else(|_| number()).unwrap_or_else(|_| bare())
    };
    let mut trial = Table::new();
    set(&mut trial, path, Value::Array(Vec::new()));
    // A key that takes a list either takes the empty one, or complains of its length.
    if trial.try_into::<Spec>().is_err_and(|error| !error.message().starts_with("invalid length")) {
        return single(text);
    }
    // A FEN may end in the bracket of its pockets.
    let items = text
        .trim_start_matches('[')
        .split(',')
        .map(|item| if path == ["start"] { item } else { item.trim_end_matches(']') });
    items.map(str::trim).filter(|item| !item.is_empty()).map(single).collect::<Vec<_>>().into()
}

/// A TOML value as a header writes it.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
