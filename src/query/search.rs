//! An expression as a test of plies.

use std::{str::FromStr, sync::Arc};

use super::{
    FilterError, HitScope, Needs, Ply, Prefilter,
    expression::{FieldSource, Scope},
    prepared::Prepared,
};
use crate::{
    game::{cursor::Cursor, record::Record, replay::Game},
    rules::ruleset::Rulesets,
};

/// A test of plies, in the language of `adli find`. Those that pass are its *hits*.
///
/// ```
/// let search: adli::Search = r#"piece == "knight" and attacks(to) & pieces("kr") == 2"#.parse()?;
/// let mut reader = adli::Reader::new("1. Nc3 e5 2. Nd5 Qh4 3. Nxc7+ Kd8 *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// let fork = search.first(&game).unwrap();
/// assert_eq!((fork.ply(), fork.next_san()), (5, Some("Kd8".into())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Search(pub(super) Arc<Prepared>);

impl FromStr for Search {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Search, FilterError> {
        Prepared::new(text, Scope::Ply).map(Arc::new).map(Search)
    }
}

impl Search {
    /// A cursor just after the first hit of the main line.
    pub fn first<'g>(&self, game: &'g Game<'_>) -> Option<Cursor<'g>> {
        self.cursors(game, false).next()
    }

    /// A cursor just after each hit of the main line.
    pub fn all<'g>(&self, game: &'g Game<'_>) -> impl Iterator<Item = Cursor<'g>> + use<'g> {
        self.cursors(game, true)
    }

    fn cursors<'g>(&self, game: &'g Game<'g>, all: bool) -> impl Iterator<Item = Cursor<'g>> + use<'g> {
        let mut plies = Vec::new();
        let mut cursor = game.cursor();
        self.hits(game, HitScope { all, variations: false }, Needs::default(), &mut |ply, _| {
            plies.push(ply.cursor().ply());
        });
        plies.into_iter().filter_map(move |ply| {
            cursor.as_mut()?.seek(ply);
            cursor.clone()
        })
    }

    fn hits(&self, game: &Game<'_>, scope: HitScope, needs: Needs, visit: &mut dyn FnMut(&Ply<'_>, bool)) {
        if game.test(&self.0.test) != Some(false) {
            self.0.run(game, needs, |run| run.hits(scope, &mut |ply, is_variation| visit(ply, is_variation)));
        }
    }
}

/// A search, and which of each game's hits are wanted.
#[derive(Debug)]
pub(crate) struct Finder {
    pub search: Search,
    pub scope: HitScope,
}

impl Finder {
    /// Visits hits in the order of the text, each with whether it is in a variation.
    pub fn hits(&self, game: &Game<'_>, needs: Needs, mut visit: impl FnMut(&Ply<'_>, bool)) {
        self.search.hits(game, self.scope, needs, &mut visit);
    }

    /// Whether a record's tags alone show that it has no hit.
    pub fn rules_out(&self, record: &Record<'_>) -> bool {
        record.test(&self.search.0.test) == Some(false)
    }

    /// Lets a reader leave out the games that can have no hit.
    pub fn add_to(&self, prefilter: &mut Prefilter) {
        prefilter.is_search = true;
        prefilter.expressions.push(self.search.0.clone());
        prefilter.on_main_line.extend((!self.scope.variations).then(|| self.search.0.clone()));
    }

    /// One for each piece that it names, and that no game had.
    pub fn warnings_after_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        self.search.0.warnings_after_scan(rulesets)
    }

    /// One for each ruleset or piece that it names, and that none of these rulesets has.
    pub fn warnings_before_scan(&self, rulesets: &Rulesets) -> Vec<String> {
        self.search.0.warnings_before_scan(rulesets)
    }
}
