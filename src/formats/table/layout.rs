//! What the titles of a games table stand for together, as a spreadsheet or another program may spell them.

use super::{
    published::{Conversion, Published},
    titles::{ColumnMap, MOVES, PERHAPS_MOVES, bare, field_titled, is_same, synonym, tag_titled},
};
use crate::{
    game::record::Known,
    query::Field,
    sort::ColdSort,
    words::{excerpt, list, option, setting},
};

/// How many titles a message quotes.
const TITLES_SHOWN: usize = 8;

/// The columns of a games table.
#[derive(Debug)]
pub(crate) struct Layout {
    pub titles: Vec<String>,
    /// None for a column without a title.
    pub columns: Vec<Option<Field>>,
    /// How many titles stand for fields.
    pub named: usize,
    /// The columns that may hold the moves, the best first.
    pub moves: Vec<usize>,
    pub(super) conversions: Vec<(usize, Conversion)>,
    /// A tag that each game gets.
    pub(super) tag: Option<(&'static str, &'static str)>,
    /// The columns that become tags only because nothing is known of their titles.
    unplaced: Vec<usize>,
}

impl Layout {
    /// A title means what the user says, or else the field that it names, or else what other programs mean by it.
    pub fn new(titles: &[impl AsRef<str>], map: &ColumnMap) -> Layout {
        let is_own_title =
            |title: &str| title.starts_with("tag.") || Field::NAMED.iter().any(|field| field.name() == title);
        Layout::of(titles, map, titles.iter().all(|title| is_own_title(bare(title.as_ref()))))
    }

    /// For a table that adli wrote, and to which the user may have added columns.
    pub fn of_export(titles: &[impl AsRef<str>]) -> Layout {
        Layout::of(titles, &ColumnMap::default(), true)
    }

    fn of(titles: &[impl AsRef<str>], map: &ColumnMap, has_own_titles: bool) -> Layout {
        let titles: Vec<String> = titles.iter().map(|title| bare(title.as_ref()).into()).collect();
        let named: Vec<_> = titles.iter().map(|title| field_titled(title)).collect();
        let is_ours = |field: &Field| matches!(field, Field::File | Field::Ruleset | Field::Valid | Field::FinalFen);
        let is_export = named.iter().flatten().any(is_ours);
        let published = Published::of(&titles);
        let mut layout = Layout {
            columns: titles.iter().map(|title| map.field(title)).collect(),
            named: 0,
            moves: Vec::new(),
            conversions: Vec::new(),
            tag: published.and_then(|published| published.tag),
            unplaced: Vec::new(),
            titles,
        };
        let mapped: Vec<_> = layout.columns.iter().flatten().cloned().collect();
        layout.place_named(&named, &mapped, is_export, has_own_titles);
        if let Some(published) = published {
            layout.place_published(published);
        }
        if !is_export {
            layout.place_synonyms();
        }
        layout.named =
            layout.columns.iter().zip(&named).filter(|(field, name)| field.is_some() || name.is_some()).count();
        layout.place_tags();
        layout.rank_moves();
        layout
    }

    /// Fields that adli works out are ignored, but in another program's table `Rating` or `opponent` is the
    /// user's own, and is left to become a tag.
    fn place_named(&mut self, named: &[Option<Field>], mapped: &[Field], is_export: bool, has_own_titles: bool) {
        let is_export = is_export || self.titles.iter().any(|title| title.eq_ignore_ascii_case("movetext"));
        for ((column, title), field) in self.columns.iter_mut().zip(&self.titles).zip(named) {
            if let (None, Some(field)) = (&column, field)
                && !mapped.contains(field)
                && (is_export || field.is_read_from_tables() || (has_own_titles && *title == field.name()))
            {
                *column = Some(field.clone());
            }
        }
    }

    /// Gives columns the fields that a well-known layout has for their titles.
    fn place_published(&mut self, published: &Published) {
        for &(title, name, conversion) in published.columns {
            let field = Field::named(name, &[]).expect("a published layout names fields");
            let index = self.titles.iter().position(|own| is_same(own, title));
            if let Some(index) = index.filter(|&index| self.columns[index].is_none() && !self.has(&field)) {
                self.columns[index] = Some(field);
                if let Some(conversion) = conversion {
                    self.conversions.push((index, conversion));
                }
            }
        }
    }

    /// Gives columns the fields that other programs mean by their titles.
    fn place_synonyms(&mut self) {
        for index in 0..self.columns.len() {
            if self.columns[index].is_none() {
                self.columns[index] = synonym(&self.titles[index]).filter(|field| !self.has(field));
            }
        }
    }

    /// Makes a tag of each titled column that has no field yet.
    fn place_tags(&mut self) {
        for (index, (column, title)) in self.columns.iter_mut().zip(&self.titles).enumerate() {
            if let (None, Some((name, is_declared))) = (&column, tag_titled(title)) {
                if !is_declared && Known::of(name.as_bytes()).is_none() {
                    self.unplaced.push(index);
                }
                *column = Some(Field::Tag(name));
            }
        }
    }

    /// Lists the columns that may hold the moves, the best first.
    fn rank_moves(&mut self) {
        let rank = |index: usize| {
            let place = |titles: &[&str]| titles.iter().position(|title| is_same(title, &self.titles[index]));
            match &self.columns[index] {
                Some(Field::Movetext) => Some(place(&MOVES).unwrap_or(0)),
                Some(Field::Tag(_)) => place(&PERHAPS_MOVES).map(|place| MOVES.len() + place),
                _ => None,
            }
        };
        let mut moves: Vec<_> = (0..self.columns.len()).filter(|&index| rank(index).is_some()).collect();
        moves.cold_sort_by_key(|&index| rank(index));
        self.moves = moves;
    }

    pub fn has(&self, field: &Field) -> bool {
        self.columns.iter().flatten().any(|column| column == field)
    }

    pub(super) fn has_tag(&self, tag: Known) -> bool {
        let is_it = |field: &Field| matches!(field, Field::Tag(name) if Known::of(name.as_bytes()) == Some(tag));
        self.columns.iter().flatten().any(is_it)
    }

    /// How many titles stand for a field or a tag that adli knows.
    pub fn known(&self) -> usize {
        self.named + Known::ALL.iter().filter(|&&tag| self.has_tag(tag)).count()
    }

    /// Whether it has the moves, or both players.
    pub fn holds_games(&self) -> bool {
        self.has(&Field::Movetext) || (self.has(&Field::White) && self.has(&Field::Black))
    }

    /// Refuses a table that is of something other than games, or that lacks a column which the user has named.
    pub fn check(&self, map: &ColumnMap) -> Result<(), String> {
        if let Some(missing) = map.titles().find(|mapped| !self.titles.iter().any(|title| is_same(title, mapped))) {
            let titles = self.quoted(0..self.titles.len(), "and");
            return Err(format!(
                "{} names `{}`, but the titles are {titles}",
                option("from_columns"),
                excerpt(missing)
            ));
        }
        if ["ply", "san"].iter().all(|name| self.has(&Field::Tag((*name).into()))) {
            return Err("this is a moves table; only the games table can be read back".into());
        }
        // A row of values may have `White` in one cell, but no header has numbers.
        let is_header = self.titles.iter().all(|title| title.parse::<f64>().is_err());
        let has_part = [Field::White, Field::Black, Field::Result].iter().any(|field| self.has(field));
        let has_games = self.holds_games() || (is_header && (has_part || self.has_tag(Known::Fen)));
        let is_all_known = self.known() > 0 && self.unplaced.is_empty();
        if has_games || is_all_known || (self.known() > 0 && !self.moves.is_empty()) {
            return Ok(());
        }
        Err(self.doubt(&["players", "result", "moves"]).unwrap_or_else(|| "this table has no titles".into()))
    }

    /// What to say of a table that does not yield these things, if some column that is not understood might.
    pub(super) fn doubt(&self, missing: &[&str]) -> Option<String> {
        if missing.is_empty() || self.unplaced.is_empty() {
            return None;
        }
        let missing = list(missing, "or");
        let unplaced = self.quoted(self.unplaced.iter().copied(), "or");
        Some(format!(
            "no column is known to give the {missing}; if {unplaced} does, say so with {}",
            setting("from_columns", "FIELD=TITLE")
        ))
    }

    /// The first titles of some columns, as a list for a message.
    fn quoted(&self, columns: impl ExactSizeIterator<Item = usize>, conjunction: &str) -> String {
        let more = (columns.len() > TITLES_SHOWN).then(|| format!("{} more", columns.len() - TITLES_SHOWN));
        let titles = columns.take(TITLES_SHOWN).map(|index| format!("`{}`", excerpt(&self.titles[index])));
        list(titles.chain(more), conjunction)
    }

    /// Whether a column has any bearing on its row's game.
    #[cfg(feature = "parquet")]
    pub fn reads(&self, index: usize) -> bool {
        self.columns[index].as_ref().is_some_and(Field::is_read_from_tables)
    }
}
