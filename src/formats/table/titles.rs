//! The field that one title of a table stands for: by its spelling, by common use, or as the user says.

use std::{str::FromStr, sync::Arc};

use crate::{game::record::is_tag_name, query::Field};

/// The titles of a column of moves, the best first.
pub(super) const MOVES: [&str; 7] = ["movetext", "pgn", "moves", "moves_san", "san_moves", "moves_uci", "uci_moves"];

/// Titles that stand over moves only where the cells bear that out.
pub(super) const PERHAPS_MOVES: [&str; 7] = ["an", "san", "notation", "game", "move_list", "uci", "transcript"];

/// What other programs call a field. These count only in a table that has no column of the field's own name.
const SYNONYMS: [(Field, &[&str]); 8] = [
    (Field::White, &["white_username", "white_name", "white_player", "player_white"]),
    (Field::Black, &["black_username", "black_name", "black_player", "player_black"]),
    (Field::WhiteElo, &["white_rating", "rating_white", "elo_white"]),
    (Field::BlackElo, &["black_rating", "rating_black", "elo_black"]),
    (Field::Result, &["winner"]),
    (Field::Eco, &["opening_eco", "eco_code"]),
    (Field::Opening, &["opening_name"]),
    (Field::Event, &["tournament"]),
];

/// Whether two titles differ only in case, spacing and quotation marks.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    fn letters(title: &str) -> impl Iterator<Item = char> {
        bare(title).chars().filter(|c| !matches!(c, '_' | ' ' | '-' | '.')).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// A title without the spaces, quotation marks and byte order mark around it.
pub(super) fn bare(title: &str) -> &str {
    title.trim_matches(|c: char| c.is_whitespace() || "\u{FEFF}\"".contains(c))
}

/// The field that a title names, in any case and spacing.
pub(crate) fn field_titled(title: &str) -> Option<Field> {
    // Every row of a table is tried as a header, and most show at once that they are none.
    if title.bytes().any(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    let named = Field::NAMED.iter().find(|field| is_same(&field.name(), title)).cloned();
    named.or_else(|| MOVES.iter().any(|name| is_same(name, title)).then_some(Field::Movetext))
}

/// The field that other programs mean by a title.
pub(super) fn synonym(title: &str) -> Option<Field> {
    SYNONYMS.into_iter().find(|(_, names)| names.iter().any(|name| is_same(name, title))).map(|(field, _)| field)
}

/// The tag that a title gives, and whether the title says that it is one, as `tag.NAME` does.
/// None for no title, and for those that pandas gives to its index and to a column that had none.
pub(super) fn tag_titled(title: &str) -> Option<(String, bool)> {
    let prefixed =
        title.split_at_checked(4).filter(|(prefix, name)| prefix.eq_ignore_ascii_case("tag.") && !name.is_empty());
    let name = prefixed.map_or(title, |(_, name)| name);
    if name.is_empty() || name.starts_with("__index_level_") || name.starts_with("Unnamed: ") {
        return None;
    }
    Some((name.replace(|c: char| !is_tag_name(c.encode_utf8(&mut [0; 4])), "_"), prefixed.is_some()))
}

/// Which column of a table is which, as pairs such as `white=Weiss` that are separated by commas.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnMap(Arc<[(Field, String)]>);

impl ColumnMap {
    #[cfg(feature = "parquet")]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn field(&self, title: &str) -> Option<Field> {
        self.0.iter().find(|(_, mapped)| is_same(mapped, title)).map(|(field, _)| field.clone())
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, title)| title.as_str())
    }
}

impl FromStr for ColumnMap {
    type Err = String;

    fn from_str(text: &str) -> Result<ColumnMap, String> {
        let mut pairs: Vec<(Field, String)> = Vec::new();
        for pair in text.split(',') {
            let (name, title) = pair.split_once('=').ok_or("write pairs of FIELD=TITLE, as in white=Weiss")?;
            let name = name.trim();
            let title = title.trim();
            let field = match field_titled(name) {
                Some(field) => field,
                None if name.eq_ignore_ascii_case("fen") => Field::Tag("FEN".into()),
                None => Field::named(name, &["fen"])?,
            };
            if !field.is_read_from_tables() {
                return Err(format!("`{name}` is worked out from the game, so no column can give it"));
            }
            if pairs.iter().any(|(other, other_title)| *other == field || is_same(other_title, title)) {
                return Err(format!("`{}` repeats a field or a title", pair.trim()));
            }
            pairs.push((field, title.into()));
        }
        Ok(ColumnMap(pairs.into()))
    }
}
