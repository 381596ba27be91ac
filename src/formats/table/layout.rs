//! What the titles of a games table stand for, as a spreadsheet or another program may spell them.

use crate::{
    game::record::{Known, is_tag_name},
    query::Field,
};

/// The columns of a games table.
#[derive(Debug)]
pub(crate) struct Layout {
    /// None for a column without a title.
    pub columns: Vec<Option<Field>>,
    /// How many titles are the names of fields.
    pub named: usize,
}

impl Layout {
    /// Fields that adli works out are ignored, but in another program's table `Rating` or `Ending` is the
    /// user's own, and is kept as a tag.
    pub fn new(titles: &[impl AsRef<str>]) -> Layout {
        let titles = || titles.iter().map(|title| bare(title.as_ref()));
        let fields: Vec<_> = titles().map(Layout::field).collect();
        let is_ours = |field: &Field| matches!(field, Field::File | Field::Ruleset | Field::Valid | Field::FinalFen);
        let is_export =
            fields.iter().flatten().any(is_ours) || titles().any(|title| title.eq_ignore_ascii_case("movetext"));
        let named = fields.iter().flatten().count();
        let settle = |(field, title): (Option<Field>, &str)| {
            field.filter(|field| is_export || is_read(field) || title == field.name()).or_else(|| as_tag(title))
        };
        Layout { columns: fields.into_iter().zip(titles()).map(settle).collect(), named }
    }

    /// The field that a title names, in any case and spacing.
    pub fn field(title: &str) -> Option<Field> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !b"_ -".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        // Every row of a CSV file is tried as a header, and most show at once that they are none.
        if title.bytes().any(|byte| byte.is_ascii_digit() || byte == b'.') {
            return None;
        }
        let is = |name: &str| letters(name).eq(letters(bare(title)));
        Field::NAMED
            .iter()
            .find(|field| is(&field.name()))
            .cloned()
            .or((is("moves") || is("pgn")).then_some(Field::Movetext))
    }

    pub fn has(&self, field: &Field) -> bool {
        self.columns.iter().flatten().any(|column| column == field)
    }

    /// How many titles name a field or a tag that adli knows.
    pub fn known(&self) -> usize {
        let is_known = |field: &&Field| matches!(field, Field::Tag(name) if Known::of(name.as_bytes()).is_some());
        self.named + self.columns.iter().flatten().filter(is_known).count()
    }

    /// Whether it has the moves, or both players.
    pub fn holds_games(&self) -> bool {
        self.has(&Field::Movetext) || (self.has(&Field::White) && self.has(&Field::Black))
    }

    /// Refuses a table that is of something other than games.
    pub fn check(&self) -> Result<(), &'static str> {
        if ["ply", "san"].iter().all(|name| self.has(&Field::Tag((*name).into()))) {
            Err("this is a moves table; only the games table can be read back")
        } else if self.known() == 0 {
            Err("no title names a column of the games table, such as white, black or movetext")
        } else {
            Ok(())
        }
    }

    /// Whether a column has any bearing on its row's game.
    #[cfg(feature = "parquet")]
    pub fn reads(&self, index: usize) -> bool {
        self.columns[index].as_ref().is_some_and(is_read)
    }
}

fn is_read(field: &Field) -> bool {
    match field {
        Field::Tag(_) | Field::Result | Field::Ruleset | Field::Valid | Field::Tags | Field::Movetext => true,
        // A year stands in for a date.
        Field::Year => true,
        _ => !field.is_derived() && !field.tags().is_empty(),
    }
}

fn bare(title: &str) -> &str {
    title.trim_matches(|c: char| c.is_whitespace() || "\u{FEFF}\"".contains(c))
}

/// pandas gives titles of its own to its index, and to a column that had none.
fn as_tag(title: &str) -> Option<Field> {
    let name =
        title.split_at_checked(4).filter(|(prefix, name)| prefix.eq_ignore_ascii_case("tag.") && !name.is_empty());
    let name = name.map_or(title, |(_, name)| name);
    let is_title = !(name.is_empty() || name.starts_with("__index_level_") || name.starts_with("Unnamed: "));
    is_title.then(|| Field::Tag(name.replace(|c: char| !is_tag_name(c.encode_utf8(&mut [0; 4])), "_")))
}
